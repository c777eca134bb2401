"""Whole studies in a browser."""

import io
import json
import zipfile

import pandas as pd
import pytest
from playwright.sync_api import expect

from hopscope.study import exports, studies
from hopscope.study.drafts import Draft

pytestmark = pytest.mark.browser

SCREENING = {
    "isolate": "A node with no link",
    "degree": 3,
    "path": 3,
    "density": "20%",
    "community": "A group with more links inside it than chance would give",
    "direction": "Whoever is asked by the most people",
    "chance": 30,
}
# For each task: the balls as (lowest, counts), and their emd and emd_stacked as worked out on paper.
# A truth moved by k has both distances k. In 01, three balls go from heights 18-20 at 3 to heights 1-3 at 4:
# 3 × (1 + 17) / 20. In 04, two go from heights 19-20 at 2 to heights 1-2 at 3: 2 × (1 + 18) / 20.
BALLS = {
    "01-communities": (3, [20], 0.15, 2.7),
    "02-communities": (4, [1, 4, 7, 5, 2, 1], 1, 1),
    "03-isolates": (0, [4, 6, 7, 2, 1], 0, 0),
    "04-path": (1, [0, 20, 0], 0.1, 1.9),
    "05-path": (2, [2, 8, 8, 2], 0.55, 1.7),
    "08-density": (37, [1, 1, 2, 5, 3, 4, 2, 2], 10, 10),
    "09-density": (5, [3, 4, 5, 6, 2], 2, 2),
}
# For each question: the answer, and in how many of the 150 frames the event happens.
PERCENTS = {
    "05-path": {"no_path": (50, 76)},
    "06-stability": {"blue 12": (90, 143), "blue 17": (100, 128), "green 10": (0, 110), "green 16": (58, 87)},
    "07-stability": {"blue 13": (50, 82), "blue 15": (70, 113), "green 7": (45, 73), "green 21": (60, 87)},
    "10-links": {"edge 5 20": (40, 69), "edge 10 16": (45, 61)},
    "11-links": {"edge 2 18": (50, 67), "edge 7 14": (20, 38)},
}
CHOICES = {
    "10-links": ("There is a link from node 10 to node 16.", False),
    "11-links": ("There is a link from node 2 to node 18.", True),
}
COMMENT = '=1+1, "quoted"\nand a second line'


def test_the_whole_nethops_study(data, served, visitor, page):
    study = studies.move(Draft.bundled("nethops").under_free_name().save(), "live")
    tasks = sorted({*BALLS, *PERCENTS})
    one = visitor(page, study.link(served.url)).at(0)
    one.submit().at(1)
    for question, answer in SCREENING.items():
        (one.choose if isinstance(answer, str) else one.enter)(question, answer)
    one.submit().at(2).submit().at(3).place(2, [10, 10]).submit().at(4)
    expect(page.locator(".bins .ball.true")).to_have_count(20)
    one.submit().at(5).enter("edge 1 32", 10).submit().at(6).submit()
    for position, task in enumerate(tasks, 7):
        one.at(position)
        if task in BALLS:
            one.place(*BALLS[task][:2])
        for question, (answer, _) in PERCENTS.get(task, {}).items():
            one.enter(question, answer)
        if task in CHOICES:
            one.choose("likelier", CHOICES[task][0])
        expect(page.get_by_label("Anchoring α")).to_be_hidden()
        one.submit()
    one.at(18).submit().at(19)
    page.get_by_role("slider", name="Anchoring α").fill("0.35")
    one.place(3, [17, 3])
    for position in range(19, 30):
        one.at(position).submit()
    one.at(30).enter("years", 4.5).choose("tuning", "A lot").question("comments").locator("textarea").fill(
        COMMENT
    )
    expect(one.submit().page.locator(".code")).to_be_visible()

    reply = served.client(served.login_url).get(f"/research/{study.id}/data.zip")
    files = zipfile.ZipFile(io.BytesIO(reply.content))
    answers, events = (pd.read_csv(files.open(f"{name}.csv")) for name in ("answers", "events"))
    assert list(answers.position.unique()) == list(range(31))
    assert list(answers[answers.part == "screening"].answer) == list(map(str, SCREENING.values()))
    assert list(answers[answers.part == "questionnaire"].answer) == ["4.5", "A lot", f"'{COMMENT}"]
    for block, balls in (("preset", BALLS), ("tuned", BALLS | {"01-communities": (3, [17, 3], 0, 0)})):
        rows = answers[answers.part == block]
        assert len(rows) == 7 + 13 + 2 and (rows.seconds > 0).all() and (rows.frames_seen > 0).all()
        for row in rows.itertuples():
            if row.type == "balls":
                lowest, counts, *scores = balls[row.task]
                assert json.loads(row.answer) == {str(v): n for v, n in enumerate(counts, lowest) if n}
                assert (row.lowest, row.highest) == (lowest, lowest + len(counts) - 1)
                assert [row.emd, row.emd_stacked] == pytest.approx(scores)
            elif row.type == "percent":
                answer, frames = PERCENTS[row.task][row.question]
                assert (row.answer, row.signed_error) == (str(answer), pytest.approx(answer - frames / 1.5))
            else:
                assert (row.answer, row.correct) == CHOICES[row.task]
    assert events[["part", "control", "value"]].to_numpy().tolist() == [["tuned", "alpha", 0.35]]
    assert list(answers[answers.task == "01-communities"].alpha) == [0.8, 0.35]
    assert set(answers.window_width) == {1366} and not answers.reduced_motion.any()


def test_by_keyboard_alone(served, launch, visitor, page, stored):
    study = launch()
    page.add_init_script("delete String.prototype.toWellFormed")  # as in a browser from before October 2023
    one = visitor(page, study.link(served.url))
    balls = "Tab 1 Tab 3 Tab 1 0 ArrowUp ArrowRight ArrowRight 2 9 PageDown + ArrowLeft 4 Tab Tab"
    pages = ["Tab", balls, "Tab 6 5 Tab", "Tab ArrowDown Tab", "Tab O k Tab"]
    for position, keys in enumerate(pages):
        expect(one.at(position).submit_button).to_be_enabled()
        for key in [*keys.split(), "Enter"]:
            page.keyboard.press(key)
    expect(page.locator(".code")).to_be_visible()
    assert [row.answer for row in stored(study)][1:] == [
        {"isolates": {"lowest": 1, "counts": [11, 4, 5]}},
        {"edge 007 No": 65},
        {"likelier": "There is a link between node e and node f."},
        {"comment": "Ok"},
    ]


def test_by_touch_on_a_tablet_and_not_on_a_phone(served, launch, visitor, new_page, stored):
    def touching(width, height):
        size = {"width": width, "height": height}
        return visitor(
            new_page(viewport=size, screen=size, has_touch=True, is_mobile=True), study.link(served.url)
        )

    study = launch()
    expect(touching(390, 844).page.get_by_text("open this link on a computer or a tablet")).to_be_visible()
    one = touching(820, 1180).at(0)
    one.submit_button.tap()
    one.at(1).page.get_by_label("Lowest").fill("0")
    one.page.get_by_label("Highest").fill("3")
    box, session = one.page.locator(".bins").bounding_box(), one.page.context.new_cdp_session(one.page)
    for kind, column, balls in [("Start", 0, 3), ("Move", 1, 9), ("Move", 2, 7)]:
        x, y = (
            box["x"] + box["width"] * (column + 0.5) / 4,
            box["y"] + box["height"] * (1 - (balls - 0.5) / 20),
        )
        session.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": [{"x": x, "y": y}]})
        expect(one.page.get_by_label(f"Balls at {column}")).to_have_attribute("aria-valuenow", str(balls))
    one.page.wait_for_timeout(
        400
    )  # lifting at once is a fling, and Chromium spends the next tap on stopping it
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    one.submit_button.tap()
    expect(one.page.get_by_text("Please place all 20 balls: 1 to go.")).to_be_visible()
    one.page.get_by_label("Add a ball").tap()
    one.submit_button.tap()
    one.at(2)
    assert stored(study)[1].answer == {"isolates": {"lowest": 0, "counts": [3, 9, 8, 0]}}
    assert list(exports.table(study, "participants").device) == ["tablet"]


def test_viewing_times_and_window_size_are_kept_to(served, launch, visitor, page, stored):
    study = launch(viewing={"least_seconds": 2, "most_seconds": 4}, player={"seconds": 0.2})
    page.clock.install()
    one = visitor(page, study.link(served.url)).at(0).submit().at(1)
    expect(page.get_by_text("Please keep looking")).to_be_visible()
    expect(one.submit_button).to_be_disabled()
    page.set_viewport_size({"width": 600, "height": 768})
    expect(page.get_by_text("make the window larger")).to_be_visible()
    expect(page.locator("canvas")).to_have_count(0)
    page.clock.run_for(500)
    page.set_viewport_size({"width": 1366, "height": 768})
    expect(page.get_by_text("The viewing time is over")).to_be_visible()
    page.reload()
    expect(page.get_by_text("The viewing time is over")).to_be_visible()
    one.place(0, [20]).submit().at(2)
    log = stored(study)[1].log
    assert 4 <= log["viewed_seconds"] <= log["seconds"] - 0.5
    assert log["frames"] == [(log["first_frame"] + step) % 60 for step in range(len(log["frames"]))]


def test_whoever_keeps_working_keeps_their_place(served, launch, visitor, page, caller):
    study = launch(recruitment={"quota": 1, "idle_minutes": 0.07})
    visitor(page, study.link(served.url)).at(0).submit().at(1)
    for step in range(5):  # each takes a quarter of the idle time
        with page.expect_response("**/state"):
            page.mouse.move(100 + step, 100)
    assert caller(study).outcome == "full"


def test_a_picture_that_is_scrolled_out_of_sight_is_not_being_viewed(
    served, launch, visitor, new_page, stored
):
    study = launch(screen={"least_width": 340, "least_height": 300}, player={"view": "static"})
    page = new_page(viewport={"width": 400, "height": 400}, color_scheme="dark")
    page.clock.install()
    one = visitor(page, study.link(served.url)).at(0).submit().at(1)
    expect(one.submit_button).to_be_enabled()
    one.place(0, [20])
    page.evaluate("""() => new Promise((done) => {
      scrollTo(0, document.body.scrollHeight);
      new IntersectionObserver(([entry]) => entry.isIntersecting || done()).observe(document.querySelector(".picture"));
    })""")
    page.clock.fast_forward(600_000)
    one.submit().at(2)
    log = stored(study)[1].log
    assert log["seconds"] > 600 and log["viewed_seconds"] < 300 and log["dark_mode"]
