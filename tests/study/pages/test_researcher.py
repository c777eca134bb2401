"""The researcher's page, in a browser."""

import pytest
from playwright.sync_api import expect

from hopscope.lab import guest_links
from hopscope.study import exports, studies
from hopscope.study.drafts import Draft

pytestmark = pytest.mark.browser


@pytest.fixture
def researcher(drive):
    class Researcher(drive):
        def press(self, name):
            self.page.get_by_role("button", name=name).last.click()
            return self.settle()

        def turn_to(self, name):
            self.page.get_by_text(name, exact=True).first.click()
            expect(self.settle().page.get_by_test_id("stSkeleton")).to_have_count(0)
            return self

        def box(self, label):
            return self.page.get_by_role("textbox", name=label, exact=True).last

        def type(self, label, text):
            self.box(label).fill(text)
            self.page.keyboard.press("Tab")
            return self.settle()

        def save(self):
            self.page.get_by_role("button", name="Save", exact=True).click()
            expect(self.settle().page.get_by_text("Everything is saved.")).to_be_visible()
            return self

    return lambda page, server: Researcher(page).enter(server, "studies")


@pytest.mark.slow
def test_from_ones_own_network_to_a_live_link_and_back(
    start_server, page, new_page, researcher, visitor, edges_file, caller
):
    server = start_server("--public-url", "http://lab.example.org")
    me = researcher(page, server)
    expect(page.get_by_text("Simulated answers say nothing about people")).to_be_visible()
    expect(page.locator(".js-plotly-plot").first).to_be_visible()

    me.press("New study")
    page.locator('input[type="file"]').set_input_files(edges_file)
    expect(page.get_by_text("6 nodes, 7 possible edges")).to_be_visible()
    me.press("Make the draft")
    preview = visitor(page).place(0, [20]).submit()
    expect(preview.page.locator(".bins .ball.true")).to_have_count(20)

    me.turn_to("Design").type("Title", "My *own* study").save()
    me.turn_to("↳ tasks").press("Add a task").choose("About", "Shortest path").save()
    me.turn_to("Conditions").press("Add a condition").type("Name", "second")
    page.get_by_text("Player presets").click()
    me.choose("View", "matrix").save()
    assert page.locator('[data-testid="stException"]').count() == 0
    version = studies.find("edges").frozen
    assert (
        version.title == "My *own* study" and version.steps["tasks/task-1/second"].player["view"] == "matrix"
    )
    assert version.steps[f"tasks/task-1/{version.conditions[0]}"].questions[0].id == "shortest_path"

    me.turn_to("Launch").press("Go live…")
    expect(page.get_by_role("dialog").get_by_text("plain HTTP")).to_be_visible()
    me.press("Freeze and go live")
    study = studies.find("edges")
    expect(page.get_by_text(f"http://lab.example.org/?study={study.id}", exact=True)).to_be_visible()
    expect(
        visitor(new_page(), study.link(server.url)).page.get_by_role("heading", name="My *own* study")
    ).to_be_visible()

    me.turn_to("Participants")
    caller(study, PROLIFIC_PID="someone").finish()
    expect(page.get_by_text("Completed and not excluded: 1")).to_be_visible()
    me.turn_to("Report")
    expect(page.get_by_text("From 1 live participant")).to_be_visible()
    for chapter in ("Effects", "Best and worst", "Ideal observer", "Planning", "People"):
        assert me.turn_to(chapter).page.locator('[data-testid="stException"]').count() == 0
    me.turn_to("Export")
    with page.expect_download() as download:
        page.get_by_role("link", name="Approval list").click()
    assert download.value.path().read_text() == "someone\n"

    me.turn_to("Participants").turn_to("Exclude, erase or resume a participant").choose(
        "Participant", "1 (someone)"
    )
    me.type("Reason for excluding", "Too fast").press("Exclude")
    assert set(exports.answers(study).excluded) == {"Too fast"}
    me.press("Erase…").press("Erase for good")
    assert exports.answers(study).empty


def test_boxes_that_load_after_a_rerun_keep_their_values(served, page, researcher, draft):
    written = draft()
    study, waiting = written.save(), []
    for script in ("TextArea", "NumberInput"):
        page.route(f"**/{script}*.js", lambda route: waiting.append(route))
    me = researcher(page, served).choose("Study", study.name).click("Design", "radio")
    me.type("Title", "Renamed").page.get_by_text("Networks", exact=True).click()
    me.settle().click("Undo").click("Redo")
    assert len(waiting) == 2
    for route in waiting:
        route.continue_()
    expect(page.get_by_role("spinbutton", name="Frames")).to_have_value("60")
    me.turn_to("Title and consent").save()
    assert Draft.stored(studies.find(study.name)).definition == written.definition.model_copy(
        update={"title": "Renamed"}
    )


def test_typing_is_never_lost_and_a_double_click_removes_one_task(served, page, new_page, researcher, draft):
    name = draft().save().name
    me, other = (
        researcher(one, served).choose("Study", name).turn_to("Design") for one in (page, new_page())
    )
    me.box("Consent").fill("Typed, and the box not left")
    other.type("Title", "From the other tab").save()
    me.save().box("Consent").fill("Typed, then straight to Preview")
    expect(me.turn_to("Preview").page.get_by_text("changes that are not saved")).to_be_visible()
    me.turn_to("Design").turn_to("↳ tasks").box("Note").fill("A note")
    me.choose("Task", "2. link").page.get_by_role("button", name="Remove", exact=False).last.click()
    confirm = page.get_by_role("button", name="Remove the task “link”")
    me.settle()
    confirm.dblclick(delay=150)
    expect(me.settle().page.get_by_text("Remove the task")).to_have_count(0)
    page.keyboard.press("Escape")  # the second click may have opened a menu underneath
    me.save()
    saved = Draft.stored(studies.find(name)).definition
    assert (saved.title, saved.consent) == ("From the other tab", "Typed, then straight to Preview")
    assert [(task.id, task.note) for task in saved.blocks[0].tasks] == [
        ("isolates", "A note"),
        ("likelier", ""),
    ]


def test_an_uploaded_study_file_is_checked_and_becomes_a_draft(served, page, researcher, draft, edges_file):
    path, source = edges_file.with_name("study.yaml"), draft(name="uploaded").source
    path.write_text(source.replace("title: A small", "titel: A small"), encoding="utf-8")
    me = researcher(page, served).press("New study").turn_to("From a study file")
    page.locator('input[type="file"]').set_input_files([path, edges_file])
    expect(page.get_by_text("line 3, titel")).to_be_visible()
    path.write_text(source, encoding="utf-8")
    page.locator('input[type="file"]').set_input_files(path)
    me.press("Make the draft")
    expect(page.get_by_text("How many nodes in a network have no link")).to_be_visible()
    assert Draft.stored(studies.find("uploaded")).source == source


def test_the_page_is_closed_to_strangers_and_guests_from_the_first_request_on(launch, start_server, new_page):
    study = launch(name="secret-name")
    server = start_server()
    stranger, guest = new_page(), new_page()
    stranger.goto(f"{server.url}/studies")
    expect(stranger.get_by_text("Open the link that you were sent")).to_be_visible()
    guest.goto(f"{server.url}/login?token={guest_links.create('A guest').token}")
    guest.goto(f"{server.url}/studies")
    expect(guest.get_by_role("link", name="NetHOPs").first).to_be_visible()
    for page in (stranger, guest):
        assert "secret-name" not in page.content()
    stranger.goto(f"{server.url}/studies?study={study.id}")
    expect(stranger.get_by_role("button", name="I agree to take part")).to_be_attached()
    assert "secret-name" not in stranger.content()
