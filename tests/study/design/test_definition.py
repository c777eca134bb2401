import base64
import io
import json
import re
from pathlib import Path

import networkx as nx
import pytest
from PIL import Image

from hopscope.engine import nethops
from hopscope.engine.errors import InputError
from hopscope.engine.render.settings import PlayerSettings
from hopscope.study import drafts, studies
from hopscope.study.design import reference, study_file, wording
from hopscope.study.drafts import Draft

YAML = """\
name: mine
title: Mine
consent: Yes
networks:
  net: {file: edges.csv}
parts:
  - kind: block
    id: tasks
    tasks:
      - kind: probability
        id: link
        events:
          - {statistic: edge, nodes: [007, No]}
"""


def only(**task):
    return [{"kind": "block", "id": "tasks", "tasks": [{"id": "one", **task}]}]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_labels_stay_as_typed_however_the_file_was_saved(edges_file, encoding):
    path = edges_file.with_name("study.yaml")
    path.write_bytes(YAML.replace("\n", "\r\n").encode(encoding))
    step = Draft.read(path).check().steps["tasks/link/all"]
    assert step.questions[0].text == "There is a link between node 007 and node No."
    assert step.player["highlight_edges"] == [["007", "No"]]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("title:", "titel:", 'line 2, titel: there is no such field here; perhaps you meant "title"'),
        ("title: Mine\n", "", "title: this is required"),
        (
            "id: link",
            "id: link\n        player: {alpha: 2}",
            "line 12, parts › 1 › tasks › 1 › player › alpha: ",
        ),
        ("kind: probability", "kind: guess", "line 10, parts › 1 › tasks › 1: kind should be one of"),
        ("title: Mine", "title: Mine\ntitle: Again", 'line 3: "title" is given twice'),
        ("  net: {", "\tnet: {", "line 5: indent with spaces"),
        ("title: Mine", "title: Mine: a study", "line 2: put text that holds a colon in quotes"),
        ("name: mine", "name: my study", "line 1, name: use up to 60 letters"),
        ("id: link", "id: link\n        network: other", 'task "link" needs a network, one of: net'),
        ("name: mine", "name: mine\nformat: 2", "format: it is from a newer Hopscope"),
        ("consent: Yes", "consent: &a [*a]", "cannot be read as YAML"),
        ("edges.csv", '""', "line 5, networks › net: give either dataset or file"),
        (YAML, "just words", "is not a study"),
    ],
)
def test_a_mistake_is_named_with_its_line(old, new, message):
    with pytest.raises(InputError, match=re.escape(message)) as raised:
        study_file.parse(YAML.replace(old, new))
    assert "\n" not in str(raised.value)


def test_aliases_cannot_blow_up():
    levels = "".join(f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 12))
    with pytest.raises(InputError, match="more than 100,000 values"):
        study_file.parse("a0: &a0 x\n" + levels)


def test_a_study_reads_only_the_files_that_came_with_it(edges_file):
    source = YAML.replace("edges.csv", str(edges_file))
    with pytest.raises(InputError, match=r"needs the file edges\.csv"):
        Draft(study_file.parse(source), source, {}).check()


@pytest.mark.parametrize("key", drafts.BUNDLED)
def test_bundled_studies_are_sound_and_survive_being_written_out(request, key):
    if key not in ("demo", "crossed"):
        request.getfixturevalue("data")
    bundled = Draft.bundled(key)
    version = bundled.check()
    assert not version.refusals and all("machine-translated" in text for text in version.warnings)
    source = study_file.dump(bundled.definition)
    assert Draft(study_file.parse(source), source, bundled.files).check() == version


def test_every_statistic_has_wording():
    assert {*wording.COUNTS, *wording.EVENTS} == set(nethops.STATISTICS)


COLOUR = [{"statistic": "colour", "nodes": ["d"], "colour": 1}]


@pytest.mark.parametrize(
    ("task", "message"),
    [
        ({"kind": "probability", "events": COLOUR, "player": {"view": "static"}}, "static view cannot show"),
        (
            {"kind": "probability", "events": COLOUR, "player": {"colours": False}},
            "colours, which are turned off",
        ),
        (
            {"kind": "distribution", "statistic": "edges", "bin_width": 0.01},
            "bins apart, and 50 fit. Set bin_width: 1",
        ),
    ],
)
def test_going_live_refuses_a_task_that_cannot_be_done(draft, task, message):
    study = draft(parts=only(**task)).save()
    for state in ("pilot", "live"):
        with pytest.raises(InputError, match=message):
            studies.move(study, state)


def test_a_path_that_no_frame_has_is_refused_and_a_single_bin_is_warned_of(fields):
    files = {"edges.csv": b"source,target,p\na,b,1\nc,d,0.5\n"}
    task = {"kind": "distribution", "statistic": "shortest_path"}
    apart, joined = (
        Draft.of(fields | {"parts": only(**task, nodes=nodes)}, files).check()
        for nodes in (["a", "c"], ["a", "b"])
    )
    assert "No frame has a path" in apart.refusals[0]
    assert not joined.refusals and "in one bin" in joined.warnings[0]


@pytest.mark.parametrize(
    ("task", "message"),
    [
        ({"statistic": "degree", "nodes": ["x"]}, 'Task "one": The network has no node called "x"'),
        ({"statistic": "edge", "nodes": ["d", "e"]}, "is not a count"),
        (
            {"statistic": "degree", "nodes": ["d"], "player": {"highlight_nodes": ["e"]}},
            "Highlights come from",
        ),
        ({"statistic": "edges", "player": {"only": [0]}}, "scored on the whole network in every frame"),
    ],
)
def test_a_task_that_does_not_fit_its_network_is_named(draft, task, message):
    with pytest.raises(InputError, match=message):
        draft(parts=only(kind="distribution", **task)).check()


def test_conditions_share_their_truths_and_lock_what_they_set(draft, fields):
    conditions = [{"name": "still", "player": {"view": "static"}}, {"name": "loose", "player": {"alpha": 0}}]
    fields["parts"][0]["controls"] = "free"
    steps = draft(conditions=conditions, parts=fields["parts"]).check().steps
    still, loose = steps["tasks/isolates/still"], steps["tasks/isolates/loose"]
    assert still.truths == loose.truths
    assert {"alpha", "view", "path"} <= set(loose.player["hidden"]) and "hulls" not in loose.player["hidden"]
    assert not loose.player["reveal_probability"]


def test_markup_in_a_researchers_text_is_only_markdown(draft):
    html = (
        draft(consent="**Bold** <script>alert(1)</script> [x](javascript:alert(1))")
        .check()
        .steps["(consent)"]
        .html
    )
    assert "<strong>Bold</strong>" in html and "<script" not in html and "href" not in html


def test_a_view_becomes_a_draft_that_can_go_live():
    graph = nethops.from_networkx(nx.les_miserables_graph(), "weight", rule="exponential")
    settings = PlayerSettings(
        alpha=0.3, labels=False, path=("Cosette", "Javert"), highlight_edges=[("Marius", "Eponine")]
    )
    study = drafts.from_network(graph, settings, name="Les Misérables", frames=40, seed=5)
    assert (study.name, drafts.free_name("les miserables")) == ("les-miserables", "les-miserables-2")
    steps, hops = studies.move(study, "live").frozen.steps, nethops.animate(graph, 40, 5)
    assert steps["tasks/path/all"].player["alpha"] == 0.3
    truth = steps["tasks/links/all"].truths["edge Marius Eponine"]
    assert truth.answer == pytest.approx(100 * hops.statistic("edge", "Marius", "Eponine").mean())


@pytest.mark.parametrize(
    ("key", "view", "options"),
    [
        ("teams", "animated", {}),
        ("southern-women", "static", {"layout": "two_rows"}),
        ("karate", "matrix", {}),
    ],
)
def test_any_kind_of_network_and_view_becomes_a_draft(key, view, options):
    study = drafts.from_network(nethops.DATASETS[key].load(), PlayerSettings(view=view), frames=30, **options)
    assert not study.frozen.refusals
    assert Draft.stored(study).save().version_id == study.version_id


def test_the_reference_page_is_current():
    page = Path(__file__).parents[3] / "docs" / "study-file.md"
    assert page.read_text(encoding="utf-8") == reference.markdown(), (
        "Run python -m hopscope.study.design.reference"
    )


def check(purpose="screening", allowed_wrong=0, **question):
    question = {"id": "age", "type": "number", "text": "Age?", **question}
    survey = {"kind": "survey", "id": "check", "title": "Check", "questions": [question]}
    return [survey | {"purpose": purpose, "allowed_wrong": allowed_wrong}]


@pytest.mark.parametrize(
    "question", [{"key": 12, "highest": 10}, {"key": -1, "lowest": 0}, {"key": "nan"}, {"key": "inf"}]
)
def test_a_key_that_nobody_can_enter_is_refused(draft, question):
    assert "cannot be entered" in draft(parts=check(**question)).check().refusals[0]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"parts": check(key=3, allowed_wrong=1)}, "Nobody can fail it"),
        ({"screen": {"devices": ["desktop", "phone"]}}, "no phone has a window of 700 × 500"),
        ({"networks": {"net": {"dataset": "karate", "rule": "max"}}, "parts": check(key=3)}, "rule"),
    ],
)
def test_a_setting_that_does_nothing_is_warned_of(draft, changes, message):
    assert message in " ".join(draft(**changes).check().warnings)


def test_two_events_never_share_a_name(fields):
    files = {"edges.csv": b"source,target,p\nAnn Lee,Bo,0.2\nAnn,Lee Bo,0.9\n"}
    events = [{"statistic": "edge", "nodes": pair} for pair in (["Ann Lee", "Bo"], ["Ann", "Lee Bo"])]
    version = Draft.of(fields | {"parts": only(kind="probability", events=events)}, files).check()
    first, second = version.steps["tasks/one/all"].truths.values()
    assert first.answer < 40 and second.answer > 70


def test_a_study_written_as_json_keeps_its_emoji(fields):
    assert study_file.parse(json.dumps(fields | {"title": "Hello 👋"})).title == "Hello 👋"


def test_a_change_that_would_stop_a_pilot_is_not_saved(draft):
    sound = draft()
    pilot = studies.move(sound.save(), "pilot")
    broken = sound.with_fields(parts=only(kind="distribution", statistic="edges", bin_width=0.01))
    with pytest.raises(InputError, match=r"pilot of .* could not go on\. Task .* bins apart"):
        broken.save()
    assert studies.find(pilot.name) == pilot
    studies.move(pilot, "draft")
    assert broken.save().frozen.refusals


def test_a_save_replaces_only_the_version_that_it_was_made_from(draft):
    first = draft()
    seen = first.save().version_id
    first.with_fields(title="Theirs").save(replacing=seen)
    with pytest.raises(InputError, match="changed elsewhere"):
        first.with_fields(title="Mine").save(replacing=seen)
    assert studies.listed()[0].title == "Theirs"


def png(size=4):
    Image.new("RGB", (size, size), "red").save(buffer := io.BytesIO(), "PNG")
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("path", "written"),
    [("figure.png", "figure.png"), ("art/Zoë 1.png", "<art/Zoë 1.png>"), ("../a b.png", "../a%20b.png")],
)
def test_an_image_is_frozen_with_the_study_and_goes_into_its_download(draft, edges_file, path, written):
    folder, shown = edges_file.parent / "study", f"![A figure]({written})"
    (folder / "art").mkdir(parents=True)
    (folder / path).write_bytes(png())
    texts = {"consent": shown, "recruitment": {"endings": {"completed": {"text": shown}}}}
    source = draft(networks={"net": {"file": "../edges.csv", "frames": 60}}, **texts).source
    (folder / "study.yaml").write_text(source, encoding="utf-8")
    study = studies.move(Draft.read(folder / "study.yaml").save(), "live")
    (folder / path).unlink()
    tag = f'<img src="data:image/png;base64,{base64.b64encode(png()).decode()}" alt="A figure" />'
    assert tag in study.frozen.steps["(consent)"].html and tag in study.frozen.endings["completed"]
    for name, content in Draft.stored(study).as_files().items():
        (folder / "art" / name).write_bytes(content)
    assert Draft.read(folder / "art" / "study.yaml").check().steps == study.frozen.steps


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({}, "did not come with the study"),
        ({"f.png": b"%PDF-1.4"}, "no image that browsers show"),
        ({"f.png": png(400)[:200]}, "no image that browsers show"),
        ({"f.png": png() + bytes(2**21)}, "larger than 2 MB"),
    ],
    ids=["missing", "a PDF", "cut short", "large"],
)
def test_an_image_that_would_be_broken_keeps_the_study_from_opening(draft, files, message):
    sound = draft(consent="![](f.png)")
    (refusal,) = Draft.of(sound.fields, sound.files | files).check().refusals
    assert message in refusal


def test_what_is_not_frozen_or_leads_nowhere_is_warned_of(draft):
    text = "![](https://example.org/f.png) [form](form.pdf) [us](mailto:a@example.org) `![](code.png)`"
    version = draft(consent=text).check()
    assert not version.refusals and len(version.warnings) == 2
    assert "another site" in version.warnings[0] and '"form.pdf" leads nowhere' in version.warnings[1]


def test_two_paths_are_never_taken_for_one_file():
    source = YAML.replace("{file: edges.csv}", "{file: a/edges.csv, nodes: b/edges.csv}")
    with pytest.raises(InputError, match="would be taken for one file"):
        Draft.parse(source, {})
