"""How a study ends for a participant, and who is paid what."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from hopscope.study import exports, roster, studies
from hopscope.study.drafts import BUNDLED, Draft
from hopscope.study.running import participation

SONA = "https://example.org/webstudy_credit.aspx?credit_token=secret&survey_code={id}"


def check(purpose, name=None, questions=("sum",), **more):
    asked = [{"id": one, "type": "number", "text": "1 + 2?", "key": 3} for one in questions]
    page = {"kind": "survey", "id": name or purpose, "title": "A check", "purpose": purpose}
    return page | {"questions": asked, **more}


def test_each_way_of_ending_has_its_own_code_and_its_own_pay(storage, launch, caller, fields):
    endings = {"completed": {"code": "A&B", "redirect": "https://example.org/done?cc={code}"}}
    parts = [check("screening"), check("attention"), *fields["parts"]]
    study = launch(parts=parts, recruitment={"quota": 1, "endings": endings, "checks_to_fail": 1})
    ended = {
        "no_consent": caller(study, PROLIFIC_PID="a").answer(consent="I do not agree"),
        "screened_out": caller(study, PROLIFIC_PID="b").answer().answer(sum=4),
        "failed_attention": caller(study, PROLIFIC_PID="c").answer().answer().answer(sum=4),
        "completed": caller(study, PROLIFIC_PID="d").finish(),
        "full": caller(study, PROLIFIC_PID="e"),
    }
    screens = {outcome: one.view["screen"] for outcome, one in ended.items()}
    assert [screen["outcome"] for screen in screens.values()] == list(ended)
    assert len({screen["code"] for screen in screens.values()}) == 5
    assert screens["completed"]["redirect"] == "https://example.org/done?cc=A%26B"
    assert all("return your submission" in screens[outcome]["html"] for outcome in ("no_consent", "full"))
    assert exports.payment_lists(study) == {"approvals.txt": b"d\n", "screened_out.txt": b"b\n"}
    with pytest.raises(participation.NotReached):
        participation.answer(study.id, ended["screened_out"].token, 2, {"sum": 3})


def test_it_takes_two_failed_attention_checks_on_any_pages(launch, caller):
    study = launch(parts=[check("attention", "first", ["a", "b"]), check("attention", "second")])

    def outcome(first, second):
        one = caller(study).answer().answer(**first)
        return one.outcome or one.answer(**second).outcome, one.view["position"]

    assert outcome({"a": 0}, {}) == outcome({}, {"sum": 0}) == ("completed", 3)
    assert outcome({"a": 0}, {"sum": 0}) == ("failed_attention", 3)
    assert outcome({"a": 0, "b": 0}, {}) == ("failed_attention", 2)


@pytest.mark.parametrize("name", BUNDLED)
def test_no_bundled_study_ends_on_one_attention_check(name):
    study = Draft.bundled(name).definition
    checks = [part for part in study.parts if getattr(part, "purpose", "") == "attention"]
    assert study.recruitment.checks_to_fail == 2 and len(checks) != 1


def test_sona_gets_the_participants_own_id_back(launch, caller):
    study = launch(recruitment={"id_parameter": "id", "endings": {"completed": {"redirect": SONA}}})
    assert caller(study, id="47+11").finish().view["screen"]["redirect"].endswith("survey_code=47%2B11")
    assert caller(study).finish().view["screen"]["redirect"] is None
    assert caller(study, id="%SURVEY_CODE%").outcome == "no_id"


def test_the_pilot_link_gives_neither_the_live_code_nor_the_redirect(launch, caller):
    study = launch(recruitment={"endings": {"completed": {"code": "LIVE", "redirect": SONA}}})
    screen = caller(study, pilot=study.pilot_key, PROLIFIC_PID="a").finish().view["screen"]
    assert screen["code"].startswith("PILOT") and screen["redirect"] is None


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"parts": [check("attention")]}, "it has only 1"),
        ({"recruitment": {"endings": {"completed": {"redirect": SONA}}}}, "Turn on require_id"),
        ({"recruitment": {"endings": {"full": {"redirect": SONA.format(id="XXXX")}}}}, "survey_code=XXXX"),
        ({"recruitment": {"endings": {"full": {"redirect": SONA.format(id="{pid}")}}}}, "holds {pid}"),
        ({"recruitment": {"endings": {"completed": {"code": "X"}, "full": {"code": "X"}}}}, "claim full pay"),
    ],
)
def test_an_ending_that_cannot_work_is_warned_of(draft, changes, message):
    assert message in " ".join(draft(**changes).check().warnings)


@pytest.mark.parametrize(("most", "paid"), [(2.25, "1.13"), (2.01, "1.01"), (2, "1.00"), (2000, "1000.00")])
def test_half_a_cent_of_a_bonus_goes_up(draft, caller, fields, most, paid):
    events = [{"statistic": "edge", "nodes": nodes} for nodes in (["007", "No"], ["007", "Zoë"])]
    block = fields["parts"][0] | {"tasks": [{"kind": "probability", "id": "links", "events": events}]}
    rule = {"most": most, "points": 30}
    study = studies.move(draft(parts=[block], recruitment={"bonus": rule}).save(), "live")
    caller(study, PROLIFIC_PID="a").answer().answer(**{"edge 007 No": 50, "edge 007 Zoë": 0})
    assert exports.bonuses(study) == f"a,{paid}\n"


def test_a_pilot_is_paid_what_its_version_promised(draft, caller, fields):
    first = draft(parts=[check("screening"), *fields["parts"]], recruitment={"bonus": {"most": 3, "bins": 9}})
    study = studies.move(first.save(), "pilot")
    caller(study, pilot=study.pilot_key, PROLIFIC_PID="a").finish()
    caller(study, pilot=study.pilot_key, PROLIFIC_PID="b").answer().answer(sum=4)
    promised = exports.payment_lists(study, ["pilot"])
    assert promised["bonuses.txt"].startswith(b"a,") and promised["screened_out.txt"] == b"b\n"
    study = first.with_fields(parts=fields["parts"], recruitment={}).save()
    caller(study, pilot=study.pilot_key, PROLIFIC_PID="c").finish()
    assert exports.payment_lists(study, ["pilot"]) == promised | {"approvals.txt": b"a\nc\n"}


def test_numbers_from_a_table_name_a_participant_or_a_quota(storage, launch, caller):
    caller(study := launch(), PROLIFIC_PID="a").finish()
    number = exports.table(study, "participants").participant.to_numpy("int64")[0]
    assert studies.set_quota(study, number).quota == 1
    roster.exclude(study, number, "An outlier")
    roster.erase(study, number)
    assert exports.answers(study).empty


@pytest.fixture
def platform():
    """A stand-in for a recruiting platform, on loopback. It keeps each request's address and headers."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.requests.append((self.path, self.headers))
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(b'<link rel="icon" href="data:,"><h1>Credit granted</h1>')

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def test_the_browser_goes_back_to_the_platform_once_the_last_answer_is_stored(
    served, launch, visitor, page, platform
):
    endings = {
        "completed": {"code": "A&B", "redirect": f"{platform.url}/credit?cc={{code}}&survey_code={{id}}"}
    }
    parts = [{"kind": "page", "id": "last", "title": "Last", "text": "That is all."}]
    study = launch(parts=parts, recruitment={"require_id": True, "endings": endings})
    one = visitor(page, study.link(served.url, PROLIFIC_PID="zoë+1@x")).submit().at(1)
    page.route("**/answer", lambda route: route.abort())
    one.submit()
    expect(page.get_by_text("waiting to be saved")).to_be_visible()
    assert not platform.requests and not exports.approvals(study)
    page.unroute("**/answer")
    expect(page.get_by_role("heading")).to_have_text("Credit granted")
    ((address, headers),) = platform.requests
    assert address == "/credit?cc=A%26B&survey_code=zo%C3%AB%2B1%40x" and "Referer" not in headers
    assert exports.approvals(study) == "zoë+1@x\n"

    page.clock.install()
    page.go_back()
    expect(page.locator(".code")).to_have_text("A&B")
    page.clock.run_for(10_000)
    page.get_by_role("link", name="Return to the site").click()
    expect(page.get_by_role("heading")).to_have_text("Credit granted")
    assert len(platform.requests) == 2
