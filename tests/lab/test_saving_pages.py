"""Saving as you go, in a browser."""

import re

import pytest
from playwright.sync_api import expect

from hopscope.lab import analyses, members
from hopscope.lab.permissions import OWNER, Visitor

TIES = "source,target,p\na,b,0.5\nb,c,0.5\n"


def saved():
    return analyses.listed(Visitor(OWNER))


def stored_value(app, key, value):
    """Wait until the newest analysis holds it."""
    for _ in range(600):
        if saved() and analyses.load(saved()[0].id, Visitor(OWNER))[0].get(key) == value:
            return app.settle()
        app.page.evaluate("new Promise(requestAnimationFrame)")
    raise AssertionError(f"{key} was not saved.")


def nethops(app, folder):
    (folder / "ties.csv").write_text(TIES)
    app.choose("Network", "Your own files").upload("Network file", folder / "ties.csv")
    app.choose("Statistic", "Isolates").page.get_by_label("Anchoring α").fill("0.3")
    stored_value(app, "nethops.player", {"alpha": 0.3, "first_frame": 0})

    def check(page):
        expect(page.get_by_text("3 nodes, 2 possible edges").first).to_be_visible()
        expect(page.locator(".x-title")).to_have_text("Isolates")
        expect(page.get_by_label("Anchoring α")).to_have_value("0.3")

    return check


def subsets(app, folder):
    rows = (f"kind {row % 9},{'xyz'[row % 7 % 3]},{row % 11}\n" for row in range(400))
    (folder / "table.csv").write_text("Kind,Place,Size\n" + "".join(rows))
    app.choose("Data", "Your own files").upload("Table", folder / "table.csv")
    app.page.locator(".cells > *").first.click()
    expect(app.page.locator(".cells .chosen")).to_have_count(1)
    app.settle().click("Slice by Size")
    expect(app.page.locator(".tree")).to_contain_text("by Size")
    tree = app.click("Records", "radio").page.locator(".tree").text_content()

    def check(page):
        expect(page.locator(".tree")).to_have_text(tree)
        expect(page.get_by_role("radio", name="Records")).to_be_checked()

    return check


def studies(app, _):
    app.click("Design", "radio").page.get_by_role("textbox", name="Title").first.fill("Typed, and not saved")
    app.page.keyboard.press("Enter")
    expect(app.page.get_by_text("Not saved yet")).to_be_visible()
    app.settle()
    return lambda page: expect(page.get_by_role("textbox", name="Title").first).to_have_value(
        "Typed, and not saved"
    )


def tab(name):
    def change(app, _):
        app.click(name, "radio")
        return lambda page: expect(page.get_by_role("radio", name=name).first).to_be_checked()

    return change


CHANGES = {
    "playback": nethops,
    "subsets": subsets,
    "links": tab("Layers"),
    "opinions": tab("Forecast"),
    "studies": studies,
}


@pytest.mark.slow
@pytest.mark.parametrize("address", CHANGES)
def test_a_page_comes_back_after_a_reload_back_and_a_killed_server(start_server, visit, tmp_path, address):
    server = start_server()
    app = visit().enter(server, address)
    assert saved() == []  # looking is not work
    check = CHANGES[address](app, tmp_path)
    url = app.page.url
    check(app.open(url).page)
    app.click("Sharing", "link").page.go_back()
    check(app.settle().page)

    server.kill()
    expect(app.page.get_by_test_id("stApp")).not_to_have_attribute("data-test-connection-state", "CONNECTED")
    server.start()
    expect(app.page.get_by_test_id("stApp")).to_have_attribute("data-test-connection-state", "CONNECTED")
    check(app.settle().page)
    check(visit(server.login_url, url).page)
    assert app.page.url == url and len(saved()) == (address != "studies")


@pytest.mark.browser
def test_back_undoes_a_click_that_began_before_the_pages_scripts_had_come(server, visit):
    app, held = visit(), []
    app.page.route("**/address.js", lambda route: held.append(route))
    page = app.enter(server, "lab").page
    page.get_by_role("link", name="Sharing").hover()
    page.mouse.down()
    while not held:
        app.settle()
    held[0].continue_()
    page.wait_for_function("Object.hasOwn(history, 'pushState')")
    page.mouse.up()
    page.wait_for_url("**/sharing")
    page.go_back()
    assert page.url == f"{server.url}/lab"


@pytest.mark.slow
def test_other_data_starts_another_analysis_and_home_manages_them(start_server, visit, tmp_path):
    app = visit().enter(start_server(), "playback")
    check, page = nethops(app, tmp_path), app.page
    app.choose("Network", "Les Mis").choose("Statistic", "Density")
    assert [one.name[:4] for one in saved()] == ["Les ", "ties"]
    page.go_back()
    check(page)

    app.settle().page.locator(".st-key-share").get_by_role("button", name="ties").click()
    app.click("New analysis")
    expect(page.get_by_text("34 nodes").first).to_be_visible()
    expect(page.get_by_label("Anchoring α")).to_have_value("0.8")
    assert len(saved()) == 2 and "analysis" not in app.settle().page.url
    app.choose("Network", "Your own files").choose("Earlier uploads", "ties.csv")
    expect(page.get_by_text("3 nodes, 2 possible edges").first).to_be_visible()

    newest = saved()[0]

    def manage(action):
        page.locator(f".st-key-row-{newest.id}").get_by_role("button", name="Manage").click()
        return app.click(action, "menuitem")

    app.click("Home", "link")
    expect(page.locator("[class*=st-key-row-]").first).to_have_class(re.compile(newest.id))
    manage("Rename")
    page.get_by_role("textbox", name="Name", exact=True).fill("*Second* try")
    app.click("Rename")
    expect(page.get_by_role("link", name="*Second* try")).to_have_count(1)
    manage("Move to bin")
    expect(page.get_by_role("link", name="*Second* try")).to_have_count(0)
    app.click("Bin", "radio").click("Manage").click("Restore", "menuitem").click("Recent", "radio")
    page.get_by_label("Search").first.fill("TIES nethops")
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Manage")).to_have_count(1)
    check(app.click("ties", "link").page)


@pytest.mark.slow
def test_two_people_in_one_analysis_lose_nothing(start_server, visit):
    server = start_server()
    owner = visit(server.login_url, f"{server.url}/lab")
    owner.page.get_by_label("Invite a colleague").fill("Ann")
    owner.page.get_by_role("button", name="Invite").dblclick()
    invitation = (
        owner.settle().page.get_by_text("/join?token=").inner_text().replace("localhost", "127.0.0.1")
    )
    ann = visit()
    ann.page.goto(invitation)
    ann.click("Sign in as Ann")
    assert visit().page.goto(invitation).status == 403

    owner.click("NetHOPs", "link").choose("Statistic", "Isolates")
    expect(ann.open(owner.page.url).page.get_by_text("is not shared with you")).to_be_visible()
    owner.click("Share this view").page.get_by_text("Everybody in the lab").click()
    owner.settle().page.keyboard.press("Escape")
    ann.click("Home", "link").click("Zachary", "link")
    owner.settle().choose("Statistic", "Density")
    ann.choose("Statistic", "Components")
    expect(ann.page.get_by_text("Owner changed")).to_be_visible()
    assert ann.page.url != owner.page.url
    for app, statistic in (
        (owner, "Density"),
        (visit().enter(server, owner.page.url.split("/")[-1]), "Density"),
        (ann, "Components"),
    ):
        expect(app.page.locator(".x-title")).to_contain_text(statistic)
    ann.click("Open the other version")
    expect(ann.page.locator(".x-title")).to_contain_text("Density")

    members.remove(Visitor(OWNER), members.listed()[1].id)
    ann.settle().choose("Statistic", "Isolates")
    expect(ann.page.get_by_text("Open the link that you were sent")).to_be_visible()
    assert {analyses.load(one.id, Visitor(OWNER))[0]["nethops.statistic"] for one in saved()} == {
        "density",
        "components",
    }
