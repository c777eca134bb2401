"""A researcher's own image, video or page, in place of the player."""

import base64
import io
import json
from pathlib import Path

import pytest
from PIL import Image
from playwright.sync_api import expect

from hopscope.engine.errors import InputError
from hopscope.study import drafts, exports, report, studies
from hopscope.study.drafts import Draft
from hopscope.study.running import participation

TEMPLATE = (Path(drafts.__file__).with_name("bundled") / "view.html").read_bytes()
STOPPED = "The picture has stopped working"


def png(colour):
    Image.new("RGB", (8, 8), colour).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


@pytest.fixture
def showing(draft, fields):
    """A study whose one condition shows these files: the first, with the others as its assets."""

    def made(files, stimulus=None, tasks=slice(1, 2), **changes):
        first, *assets = files
        conditions = [{"name": "own", "stimulus": stimulus or {"file": first, "assets": assets}}]
        block = fields["parts"][0] | {"tasks": fields["parts"][0]["tasks"][tasks]}
        plain = draft(conditions=conditions, parts=[block], **changes)
        return studies.move(Draft.of(plain.fields, plain.files | files).save(), "live")

    return made


@pytest.fixture
def at_task(served, visitor, page):
    return lambda study: visitor(page, study.link(served.url)).at(0).submit().at(1)


def events(study):
    table = exports.table(study, "events")
    return list(zip(table.control, map(json.loads, table.value), strict=True))


def test_each_task_gets_its_own_image_once_it_is_reached(showing, caller):
    files = {"a.png": png("red"), "b.png": png("blue")}
    study = showing(files, {"file": "a.png", "files": {"link": "figures/b.png"}}, slice(2))
    first, second = (step.stimulus.key for step in study.frozen.steps.values() if step.task)
    one = caller(study).answer()
    with pytest.raises(participation.NotReached):
        participation.scene(study.id, one.token, second)
    for key, content in zip((first, second), files.values(), strict=True):
        assert base64.b64decode(participation.scene(study.id, one.token, key).split(b",")[1]) == content
        one.answer()
    assert set(exports.answers(study)["view"].dropna()) == {"image"}


def test_a_study_with_a_page_opens_again_from_its_own_files(showing, tmp_path):
    files = {"view.html": b'<script src="lib/draw.js"></script>', "draw.js": b"draw()"}
    study = showing(files, {"file": "mine/view.html", "assets": ["mine/lib/draw.js"]})
    for name, content in Draft.stored(study).as_files().items():
        (tmp_path / name).write_bytes(content)
    assert Draft.read(tmp_path / "study.yaml").check().steps == study.frozen.steps


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"view.html": b'<script src="https://example.org/d3.js"></script>'}, "A frozen page has no network"),
        ({"view.html": b'<link rel="stylesheet" href="style.css">'}, "add that file to its assets"),
        ({"view.html": "é".encode("latin-1")}, "as UTF-8"),
        ({"view.html": b'"a.js"', "a.js": b'import "./b.js"', "b.js": b'import "./a.js"'}, "name each other"),
        ({"film.mp4": b"not a film"}, "no MP4 or WebM"),
        ({"figure.png": b"not an image"}, "no image"),
        ({"figure.pdf": b"%PDF"}, "cannot be shown"),
    ],
)
def test_a_picture_that_would_be_broken_is_refused(showing, files, message):
    with pytest.raises(InputError, match=message):
        showing(files)


def test_the_template_draws_the_frozen_frames_and_logs_what_happens(served, showing, at_task, stored):
    one = at_task(study := showing({"view.html": TEMPLATE}, player={"seconds": 0.1, "playing": False}))
    inside = one.page.frame_locator("iframe")
    expect(inside.locator("circle.asked")).to_have_count(2)
    has_the_link = inside.locator("line.asked.present").count()
    inside.locator("circle").first.click()
    one.enter("edge 007 No", 40).submit().at(2)
    (frame,) = stored(study)[1].log["frames"]
    assert has_the_link == study.frozen.steps["tasks/link/own"].truths["edge 007 No"].frames[frame]
    assert events(study) == [("page:hover", "007"), ("click", "007")]
    assert exports.answers(study).iloc[1][["view", "frames_seen", "picture_problems"]].tolist() == [
        "page",
        1,
        0,
    ]


def test_a_page_gets_its_assets_and_nothing_of_the_site(served, showing, at_task):
    script = """
      import { word } from "./lib/word.js";
      const tried = async (attempt) => { try { return await attempt(); } catch { return "refused"; } };
      hopscope.onStart(async () => {
        hopscope.log("assets", [word, await (await fetch("data.csv")).text(), getComputedStyle(document.body).color]);
        const attempts = [() => localStorage.length, () => document.cookie, () => parent.localStorage.length];
        hopscope.log("site", await Promise.all([...attempts, () => fetch("participate/x/door")].map(tried)));
      });"""
    files = {
        "view.html": '<link rel=stylesheet href=look.css><script type="module" src="main.js"></script><body>'
    }
    files |= {
        "main.js": script,
        "word.js": "export const word = 'Zoë';",
        "data.csv": "1,2",
        "look.css": "body{color:red}",
    }
    one = at_task(study := showing({name: text.encode() for name, text in files.items()}))
    one.enter("edge 007 No", 40).submit().at(2)
    logged = dict(events(study))
    assert (logged["page:assets"], logged["page:site"]) == (["Zoë", "1,2", "rgb(255, 0, 0)"], ["refused"] * 4)


@pytest.mark.parametrize(
    ("script", "problem", "stops"),
    [
        ("hopscope.onStart(() => { throw new Error('Oops'); })", "error: Oops", True),
        ("onerror = () => true; undefinedName", "error: Uncaught ReferenceError", False),
        (
            "hopscope.showing(-1); parent.postMessage(null, '*'); hopscope.log('half', '\\ud83d')",
            "nonsense",
            False,
        ),
        ("for (let i = 0; i < 5000; i++) hopscope.log('many', 'x'.repeat(250))", "flood", True),
        pytest.param(
            "onload = () => setTimeout(() => { for (;;); }, 500)", "hang", True, marks=pytest.mark.slow
        ),
    ],
)
def test_a_broken_page_costs_no_answer_and_shows_in_the_log(
    served, showing, at_task, stored, script, problem, stops
):
    one = at_task(study := showing({"view.html": f"<script>{script}</script>".encode()}))
    if stops:
        expect(one.page.get_by_text(STOPPED)).to_be_visible()
    one.enter("edge 007 No", 40).submit().at(2)
    assert stored(study)[1].answer == {"edge 007 No": 40} and exports.answers(study).picture_problems[1] > 0
    assert any(control == "problem" and value.startswith(problem) for control, value in events(study))


def test_a_page_that_took_the_tab_with_it_is_not_run_again_unasked(
    served, showing, at_task, new_page, visitor
):
    one = at_task(study := showing({"view.html": TEMPLATE}))
    expect(one.submit_button).to_be_enabled()
    profile = one.page.context.storage_state()  # as a tab that is killed leaves it
    expect(one.page.reload() and one.page.frame_locator("iframe").locator("svg")).to_be_visible()
    again = visitor(new_page(storage_state=profile), one.page.url).at(1)
    again.page.get_by_role("button", name="Try the picture again").click()
    expect(again.page.frame_locator("iframe").locator("svg")).to_be_visible()
    again.enter("edge 007 No", 40).submit().at(2)
    assert [control for control, _ in events(study)][:2] == ["problem", "retry"]


@pytest.mark.slow
def test_an_image_and_a_video_show_for_their_viewing_time(served, showing, at_task, page, stored):
    film = page.evaluate("""async () => {
      const canvas = document.createElement("canvas"), context = canvas.getContext("2d");
      const recorder = new MediaRecorder(canvas.captureStream(), { mimeType: "video/webm" });
      setInterval(() => context.fillRect(300 * Math.random(), 0, 9, 9), 30);
      const parts = [];
      recorder.start(200);
      while (parts.length < 4) parts.push((await new Promise((resolve) => (recorder.ondataavailable = resolve))).data);
      return [...new Uint8Array(await new Blob(parts).arrayBuffer())];
    }""")
    stimulus = {"file": "a.png", "files": {"likelier": "film.webm"}, "description": "Error bars"}
    study = showing(
        {"a.png": png("red"), "film.webm": bytes(film)}, stimulus, slice(1, 3), viewing={"least_seconds": 1}
    )
    expect((one := at_task(study)).page.get_by_alt_text("Error bars")).to_be_visible()
    one.enter("edge 007 No", 40).submit().at(2)
    page.wait_for_function("document.querySelector('video')?.currentTime > 0")
    one.question("likelier").get_by_role("radio").first.check()
    one.submit().at(3)
    assert all(row.log["viewed_seconds"] >= 1 for row in stored(study)[1:]) and not events(study)


def test_answers_to_a_picture_that_was_replaced_during_the_pilot_are_not_pooled(draft, caller):
    plain = draft(conditions=[{"name": "own", "stimulus": {"file": "a.png"}}])
    for colour in ("red", "blue"):
        study = studies.move(Draft.of(plain.fields, plain.files | {"a.png": png(colour)}).save(), "pilot")
        caller(study, pilot=study.pilot_key).finish()
    assert set(report.analyse(study, ["pilot"]).tasks.participant) == {2}


def test_a_small_file_with_a_vast_image_is_refused_unread(draft):
    Image.new("1", (6000, 6000)).save(file := io.BytesIO(), "PNG")
    plain = draft(consent="![A figure](vast.png)")
    version = Draft.of(plain.fields, plain.files | {"vast.png": file.getvalue()}).check()
    assert version.refusals == ['The image "vast.png" has over 25 megapixels. Save it smaller.']
