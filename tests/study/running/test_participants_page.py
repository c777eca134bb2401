"""The participant's page itself: its weight, the browsers that it runs in, and who can use it."""

from urllib.parse import urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

WCAG_21_AA = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"]}


def test_the_first_screen_is_three_small_requests(served, launch, visitor, page):
    study, requests = launch(), []
    page.on("request", lambda request: request.url.startswith("http") and requests.append(request))
    page.on("websocket", requests.append)
    visitor(page, study.link(served.url)).at(0)
    assert [urlsplit(one.url).path.rpartition("/")[2] for one in requests] == ["", "door", "join"]
    assert sum(sum(one.sizes().values()) for one in requests) < 150_000


@pytest.mark.parametrize("study", ["", "a/b", "0123456789abcdef."])
def test_a_damaged_link_is_explained(served, page, study):
    page.goto(f"{served.url}/?study={study}")
    expect(page.get_by_text("Check that the link is complete")).to_be_visible()


def test_a_browser_that_cannot_run_the_study_is_told_before_consent(served, launch, new_page):
    link, lacking, without_modules = launch().link(served.url), new_page(), new_page()
    lacking.add_init_script("delete Array.prototype.findLast")
    html = served.client().get(link).text.replace('type="module"', 'type="unknown"')
    without_modules.route(link, lambda route: route.fulfill(body=html, content_type="text/html"))
    for page in (lacking, without_modules):
        page.goto(link)
        expect(page.get_by_role("heading")).to_have_text("This browser cannot run the study")
    without_scripts = new_page(java_script_enabled=False)
    without_scripts.goto(link)
    assert "Please turn on JavaScript" in without_scripts.inner_text("body")


@pytest.mark.slow
@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_every_kind_of_page_passes_axe_cores_checks(served, launch, visitor, new_page, fields, scheme):
    def check():
        expect(one.submit_button.or_(page.locator(".code"))).to_be_enabled()
        results = Axe().run(page, options=WCAG_21_AA)
        assert results.response["passes"] and not results.violations_count, results.generate_report()

    block, survey = fields["parts"]
    block |= {"practice": True, "confidence": True, "controls": "free"}
    survey["questions"] += [{"id": "age", "type": "number", "text": "Age?"}]
    ending = {"text": "[More](https://example.org)", "redirect": None}
    consent = "Do [read](https://example.org) this.\n\n| a | b |\n|---|---|\n| 1 | 2 |"
    study = launch(parts=[block, survey], consent=consent, recruitment={"endings": {"completed": ending}})
    one = visitor(page := new_page(color_scheme=scheme), study.link(served.url))
    answers = {
        1: lambda: one.submit().place(0, [5, 15]),
        3: lambda: one.enter("edge 007 No", 40),
        5: lambda: one.question("likelier").get_by_role("radio").first.check(),
        7: lambda: one.submit(),
    }
    for position in range(9):
        one.at(position)
        answers.get(position, lambda: None)()
        if position in (1, 3, 5):
            page.get_by_role("button", name="More").click()
            check()
            one.choose("confidence", "Very")
        check()
        if position == 7:
            one.enter("age", 30)
        if position < 8:
            one.submit()


@pytest.mark.slow
@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_every_widget_passes_axe_cores_checks(served, launch, visitor, new_page, every_widget, scheme):
    def check():
        expect(one.submit_button).to_be_enabled()
        results = Axe().run(page, options=WCAG_21_AA)
        assert results.response["passes"] and not results.violations_count, results.generate_report()

    one = visitor(page := new_page(color_scheme=scheme), launch(parts=every_widget).link(served.url))
    one.submit().at(1)
    check()
    one.question("slider").get_by_role("slider").press("End")
    one.choose("several", "Green").question("nodes").get_by_role("combobox").select_option("d")
    for name in ("Blue", "Red", "Green"):
        one.question("ranking").get_by_role("button", name=name).click()
    for row in one.question("grid").get_by_role("radiogroup").all():
        row.get_by_role("radio", name="Partly").check()
    one.question("decision").get_by_role("radio").first.check()
    check()
    one.submit().at(2)
    check()
