"""The archive for OSF, and its way back. All participants here are simulated or scripted."""

import hashlib
import io
import json
import re
import runpy
import shutil
import subprocess
import zipfile
from pathlib import Path

import pandas as pd
import pytest

from hopscope.engine.errors import InputError
from hopscope.study import archive, exports, preregistration, report, roster, simulation, studies
from hopscope.study.drafts import Draft

TWO = [{"name": "=a"}, {"name": "NA", "player": {"view": "static"}}]
NUMBERS = ["estimate", "low", "high", "p_value", "p_holm", "standard_error", "df"]
MANIFEST = "hopscope/contents.json"


def files_of(packed):
    with zipfile.ZipFile(io.BytesIO(packed)) as zipped:
        return {name: zipped.read(name) for name in zipped.namelist()}


def saved(folder, files):
    (folder / "osf.zip").write_bytes(exports.archive(files))
    return folder / "osf.zip"


def comparable(page):
    """Without the time at which it was made, and the charts' random ids."""
    return re.sub(r"[0-9a-f]{8}-[0-9a-f-]{27}|Made with Hopscope on [^.]*", "", page.partition("<body>")[2])


@pytest.fixture
def small(draft):
    simulation.simulate(study := draft().save(), 1)
    return files_of(archive.pack(study, ["simulated"]))


@pytest.mark.slow
def test_an_imported_archive_gives_the_same_report_and_a_draft(storage, launch, caller, tmp_path):
    plan = {"exclusions": {"least_task_seconds": 15}}
    study = launch(conditions=TWO, analysis=plan, recruitment={"quota": 3})
    for _ in range(2):
        caller(study).finish()
    caller(study).answer().answer()
    simulation.simulate(study, 24, simulation.Crowd(dropout=0.1))
    roster.exclude(study, 5, "A bot")
    roster.erase(study, 6)
    sources = ["live", "simulated"]
    files, before = files_of(archive.pack(study, sources)), report.analyse(study, sources).primary()
    plan, truths = preregistration.recorded(study), exports.table(study, "questions")
    studies.delete(studies.move(study, "closed"))

    imported, replication, _ = archive.load(saved(tmp_path, files))
    analysis = report.analyse(imported, sources)
    assert before.p_value.notna().all() and analysis.primary().equals(before)
    assert comparable(report.to_html(analysis)) == comparable(files["report.html"].decode())
    assert (imported.name, imported.state, preregistration.recorded(imported)) == (study.name, "closed", plan)
    assert hashlib.sha256(files["preregistration.md"]).hexdigest() == plan.sha256
    assert (replication.name, replication.state) == (f"{study.name}-replication", "draft")
    assert exports.table(replication, "questions").equals(truths) and not studies.head_count(replication)
    assert studies.scene(imported.version_id, "net") == studies.scene(replication.version_id, "net")
    assert archive.load(tmp_path / "osf.zip").study.name == f"{study.name}-2"


def test_nothing_that_identifies_or_pays_is_published(launch, caller):
    ending = {"code": "s3cr3t-CODE", "redirect": "https://example.org/?credit=s3cr3t", "text": "Thanks!"}
    study = launch(recruitment={"endings": {"completed": ending}})
    one = caller(study, PROLIFIC_PID="s3cr3t-id", SESSION_ID="s3cr3t-session")
    one.answer().answer().answer().answer().answer(comment="I am Zzyzx Smith")
    caller(study).finish()
    roster.exclude(study, 2, "My cousin Zzyzx")
    files = files_of(archive.pack(study))
    for secret in ("s3cr3t", "Zzyzx", study.id, study.secret):
        assert not [name for name, content in files.items() if secret.encode() in content]
    assert (
        "started" not in files["data/participants.csv"].decode() and b"Thanks!" in files["study/study.yaml"]
    )
    contents = json.loads(files[MANIFEST])
    assert max(row["received"] for row in contents["answers"]) < 1e8 > contents["participants"][0]["started"]

    with_text = files_of(archive.pack(study, free_text=True))
    assert b"I am Zzyzx Smith" in with_text["data/answers.csv"] and b"s3cr3t" not in with_text[MANIFEST]


def test_the_study_file_can_be_checked_and_the_frames_give_the_truth(small, tmp_path):
    zipfile.ZipFile(saved(tmp_path, small)).extractall(tmp_path)
    version = Draft.read(tmp_path / "study" / "study.yaml").check()
    frames = pd.read_csv(
        tmp_path / "frames" / "net.csv", dtype={"source": str}, index_col=["source", "target"]
    )
    (truth,) = version.steps["tasks/link/all"].truths.values()
    assert frames.loc["007", "No"].tolist() == truth.frames


@pytest.mark.parametrize("network", ["edges.csv", "answers.csv"])
def test_an_export_carries_its_network(draft, tmp_path, network):
    own = draft()
    study = Draft.of(
        own.fields | {"networks": {"net": {"file": network}}}, {network: own.files["edges.csv"]}
    ).save()
    zipfile.ZipFile(saved(tmp_path, exports.files(study))).extractall(tmp_path)
    assert Draft.read(next(tmp_path.rglob("study.yaml"))).check() == study.frozen
    assert (tmp_path / "answers.csv").read_text("utf-8-sig").startswith("participant,")


@pytest.fixture(params=["between", pytest.param("mixed", marks=pytest.mark.slow)])
def scripts(request, draft, fields, tmp_path):
    changes = {"conditions": TWO}
    if request.param == "mixed":
        tasks = [task | {"id": f"{task['id']}{n}"} for n in (1, 2) for task in fields["parts"][0]["tasks"]]
        views = {"name": "view", "design": "within", "levels": [{"name": name} for name in "xyz"]}
        changes = {
            "factors": [views, {"name": "group", "levels": TWO}],
            "parts": [{"kind": "block", "id": "tasks", "tasks": tasks}],
            "analysis": {"covers": "similar_tasks", "unfinished": True},
        }
    simulation.simulate(study := draft(**changes).save(), 24, simulation.Crowd(noise=25, dropout=0.15))
    zipfile.ZipFile(io.BytesIO(archive.pack(study, ["simulated"]))).extractall(tmp_path)
    return tmp_path / "analysis", report.analyse(study, ["simulated"]).primary()[NUMBERS].to_numpy()


@pytest.mark.slow
def test_the_python_script_gives_the_main_result(scripts, monkeypatch):
    folder, expected = scripts
    monkeypatch.syspath_prepend(folder)
    found = runpy.run_path(folder / "analysis.py")["main"](folder)
    assert found[NUMBERS].to_numpy() == pytest.approx(expected, rel=1e-3)


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")
def test_the_r_script_gives_the_main_result(scripts):
    folder, expected = scripts
    printed = subprocess.run(["Rscript", "analysis.R"], cwd=folder, check=True, stdout=subprocess.PIPE).stdout
    assert pd.read_csv(io.BytesIO(printed))[NUMBERS].to_numpy() == pytest.approx(expected, rel=5e-3)


def test_an_archive_that_was_packed_again_in_a_folder_is_imported(small, tmp_path):
    path = saved(tmp_path, {f"my study/{name}": content for name, content in small.items()})
    assert studies.head_count(archive.load(path).study) == {"simulated": 1}


def test_an_archives_pages_run_no_script(small, tmp_path):
    contents = json.loads(small[MANIFEST])
    (version,) = contents["versions"].values()
    version["frozen"]["steps"]["(consent)"]["html"] = '<p>Hello <img src="x" onerror="steal()" alt="you"></p>'
    study = archive.load(saved(tmp_path, small | {MANIFEST: json.dumps(contents).encode()})).study
    assert study.frozen.steps["(consent)"].html == '<p>Hello <img alt="you"></p>'


def test_a_file_that_is_no_whole_archive_is_refused_and_leaves_nothing(small, tmp_path):
    contents, before = json.loads(small[MANIFEST]), studies.listed()

    def changed(**fields):
        return exports.archive(small | {MANIFEST: json.dumps(contents | fields).encode()})

    cases = [
        (b"name: demo", "not a study's archive"),
        (exports.archive({"answers.csv": b"1"}), "not a study's archive"),
        (exports.archive(small)[:5000], "damaged"),
        (exports.archive({name: one for name, one in small.items() if "scenes" not in name}), "damaged"),
        (changed(format=2), "newer Hopscope"),
        (changed(answers=[contents["answers"][0] | {"step": "nowhere"}]), "damaged"),
        (changed(answers=contents["answers"] * 2), "do not fit together"),
    ]
    for content, message in cases:
        (tmp_path / "bad.zip").write_bytes(content)
        with pytest.raises(InputError, match=message):
            archive.load(tmp_path / "bad.zip")
    assert studies.listed() == before


def test_an_archive_of_the_first_format_still_opens():
    """It was packed from 12 simulated participants. Its report.html is left out, for size."""
    path = Path(__file__).with_name("archive_1.zip")
    study, replication, _ = archive.load(path)
    expected = pd.read_csv(io.BytesIO(files_of(path.read_bytes())["analysis/result.csv"]))[NUMBERS]
    assert report.analyse(study, ["simulated"]).primary()[NUMBERS].to_numpy() == pytest.approx(
        expected, rel=1e-3
    )
    assert "loose − still" in preregistration.recorded(study).text and not replication.frozen.refusals
