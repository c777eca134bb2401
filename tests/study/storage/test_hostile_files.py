"""What fuzzing found, and files that are small on disk and vast once read."""

import json
import zipfile
from pathlib import Path

import pytest

from hopscope.engine.errors import InputError
from hopscope.study import archive, studies
from hopscope.study.archive import prose
from hopscope.study.drafts import Draft

LAUGHS = ", ".join(f"&a{level} [{','.join([f'*a{level - 1}'] * 9)}]" for level in range(1, 12))
REFUSED = {
    "cannot be read as YAML": 'a: "\\U99999999"',
    "if it holds ? , :": "a: {text: How old are you?, id: age}",
    "more than 100,000 values": "a: [" + "1," * 900_000 + "]",
    "levels deep": "a: " + "[" * 500 + "]" * 500,
    "its aliases make it over": "a: &a " + "x" * 1000 + "\nb: [" + "*a," * 3000 + "]",
    "if it starts with {": f"? [&a0 [1], {LAUGHS}]\n: 1",
}


@pytest.mark.parametrize("message", REFUSED)
def test_a_study_file_is_refused_with_its_reason(message):
    with pytest.raises(InputError) as refusal:
        Draft.parse(REFUSED[message], {})
    assert message in str(refusal.value)


@pytest.mark.parametrize("text", ["a\x85b", "a\u2028b\n c", " x\n\n", "a\r\nb", "null"])
def test_any_text_survives_being_written_as_yaml(draft, text):
    assert Draft.parse(draft(consent=text).source, {}).definition.consent == text


def test_text_counts_each_time_that_it_is_shown(draft):
    task = {"kind": "distribution", "statistic": "edges", "note": "x" * 450_000}
    block = {"kind": "block", "id": "tasks", "tasks": [task | {"id": "long"}]}
    repeats = [{"kind": "block", "id": f"again-{number}", "repeat": "tasks"} for number in range(10)]
    with pytest.raises(InputError, match="50 MB of images and text"):
        draft(parts=[block, *repeats], conditions=[{"name": f"c{n}"} for n in range(12)]).check()


def test_a_bogus_comment_is_read_as_a_browser_reads_it(draft):
    assert prose.cleaned("<![x y>seen") == "seen"
    plain = draft(conditions=[{"name": "own", "stimulus": {"file": "a.html"}}])
    with pytest.raises(InputError, match=r"loads b\.js"):
        Draft.of(plain.fields, plain.files | {"a.html": b"<![x y><script src=b.js></script>"}).check()


def test_an_archive_with_countless_balls_is_damaged(tmp_path):
    with zipfile.ZipFile(Path(__file__).with_name("archive_1.zip")) as whole:
        files = {name: whole.read(name) for name in whole.namelist()}
    contents = json.loads(files["hopscope/contents.json"])
    next(row for row in contents["answers"] if "isolates" in row["answer"])["answer"]["isolates"][
        "counts"
    ] = [2**70]
    with zipfile.ZipFile(tmp_path / "forged.zip", "w") as forged:
        for name, content in (files | {"hopscope/contents.json": json.dumps(contents)}).items():
            forged.writestr(name, content)
    with pytest.raises(InputError, match="damaged"):
        archive.load(tmp_path / "forged.zip")
    assert not studies.listed()
