"""Whatever goes wrong in the browser or the server, every answer is stored once and the right task shows."""

import time

import pytest
import sqlalchemy as sa
from playwright.sync_api import expect

from hopscope.study import roster
from hopscope.study.storage import database, schema

pytestmark = pytest.mark.browser

LIKELIER = "There is a link between node e and node f."
ENTERED = [
    {"consent": "I agree to take part"},
    {"isolates": {"lowest": 1, "counts": [12, 0, 8]}},
    {"edge 007 No": 37},
    {"likelier": LIKELIER},
    {"comment": None},
]
DRAFT = "JSON.parse(localStorage[Object.keys(localStorage).find((key) => key.endsWith(':draft'))] ?? null)"
WAITING = "Your answer is waiting to be saved"


@pytest.fixture
def begin(launch, visitor, page):
    """Opens a study, and fills in its first task without submitting."""

    def at_first_task(server, **changes):
        study = launch(**changes)
        one = visitor(page, study.link(server.url, PROLIFIC_PID="p1")).at(0).submit()
        return study, one.at(1).place(1, [12, 0, 8])

    return at_first_task


@pytest.fixture
def finish(stored):
    """Goes on from the second task, which must be showing, and checks what was stored."""

    def from_second_task(study, one):
        one.at(2)
        assert [row.answer for row in stored(study)] == ENTERED[:2]
        one.enter("edge 007 No", 37).submit().at(3).choose("likelier", LIKELIER).submit().at(4).submit()
        expect(one.page.locator(".code")).to_have_text(study.code(study.frozen, "completed"))
        assert [(row.participant, row.answer) for row in stored(study)] == [(1, answer) for answer in ENTERED]

    return from_second_task


def test_reload_mid_task(served, begin, finish, stored):
    study, one = begin(served)
    one.page.wait_for_function(f"{DRAFT}?.log.seconds > 1.2")
    one.page.reload()
    expect(one.at(1).page.locator(".ball")).to_have_count(20)
    finish(study, one.submit())
    log = stored(study)[1].log
    assert log["reloads"] == 1 and log["seconds"] > 1.2 and len(log["frames"]) >= 2


def test_back_then_submit_again(served, begin, finish):
    study, one = begin(served)
    with one.page.expect_request("**/answer") as sent:
        one.submit().at(2)
    one.page.go_back()
    one.page.go_forward()
    one.at(2)
    # The page cannot show the old task again, so its submission is replayed as it was.
    replay = one.page.request.fetch(sent.value)
    assert replay.json()["position"] == 2
    finish(study, one)


def test_a_second_tab_follows_the_first(served, begin, finish, visitor):
    study, one = begin(served)
    other = visitor(one.page.context.new_page(), one.page.url).at(1)
    one.page.bring_to_front()
    one.submit().at(2)
    other.page.bring_to_front()
    finish(study, other)
    expect(one.page.locator(".code")).to_be_visible()


def test_a_stale_second_tab_cannot_change_an_answer(served, begin, finish, visitor):
    study, one = begin(served)
    stale = one.page.context.new_page()
    stale.add_init_script("addEventListener('storage', (event) => event.stopImmediatePropagation())")
    other = visitor(stale, one.page.url).at(1)
    one.submit().at(2)
    other.place(5, [20]).submit()
    expect(stale.get_by_text("your first answer stands")).to_be_visible()
    finish(study, other)


def test_a_double_click_skips_nothing(served, launch, visitor, page, fields, stored, begin, finish):
    text = {"kind": "page", "title": "A small study", "text": "Do take part."}
    study = launch(parts=[text | {"id": "one"}, text | {"id": "two"}])
    one = visitor(page, study.link(served.url)).at(0)
    one.submit_button.dblclick(delay=120)
    expect(one.at(1).submit_button).to_be_enabled()
    assert one.at(1) and len(stored(study)) == 1

    study, one = begin(served)
    one.submit_button.dblclick()
    finish(study, one)


@pytest.mark.parametrize("lost", ["request", "reply"])
def test_the_connection_is_cut_while_submitting(served, begin, finish, stored, lost):
    study, one = begin(served)

    def cut(route):
        if lost == "reply":
            route.fetch()
        route.abort()

    one.page.route("**/answer", cut)
    expect(one.submit().page.get_by_text(WAITING)).to_be_visible()
    assert one.at(1) and len(stored(study)) == 1 + (lost == "reply")
    one.page.reload()
    expect(one.page.get_by_text(WAITING)).to_be_visible()
    one.page.unroute_all(behavior="ignoreErrors")
    finish(study, one)


def test_the_server_is_killed_and_restarted(storage, start_server, begin, finish):
    server = start_server()
    study, one = begin(server)
    server.kill()
    expect(one.place(1, [12, 0, 8]).submit().page.get_by_text(WAITING)).to_be_visible()
    server.start()
    finish(study, one)


def test_the_database_fails_and_comes_back(start_server, begin, finish, postgres_url, monkeypatch):
    monkeypatch.setenv("HOPSCOPE_DATABASE_URL", postgres_url)
    study, one = begin(start_server())
    name = sa.make_url(postgres_url).database
    admin = sa.make_url(postgres_url).set(database="postgres")
    with sa.create_engine(admin, isolation_level="AUTOCOMMIT", poolclass=sa.NullPool).connect() as connection:
        connection.exec_driver_sql(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
        connection.exec_driver_sql(
            f"SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = '{name}'"
        )
        expect(one.submit().page.get_by_text(WAITING)).to_be_visible()
        connection.exec_driver_sql(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
    finish(study, one)


def test_a_return_the_next_day(served, begin, finish, new_page, visitor, caller):
    study, one = begin(served, recruitment={"quota": 2})
    one.submit().at(2)
    link, profile = one.page.url, one.page.context.storage_state()
    one.page.close()
    people = schema.participants
    with database.writing() as connection:
        connection.execute(
            sa.update(people).where(people.c.study_id == study.id).values(last_seen=time.time() - 86400)
        )
    assert caller(study).view["position"] == 0
    finish(study, visitor(new_page(storage_state=profile), link))


def test_another_browser_needs_the_researchers_link(served, begin, finish, new_page, visitor):
    study, one = begin(served)
    one.submit().at(2)
    other = visitor(new_page(), one.page.url)
    expect(other.page.get_by_text("You have already started this study")).to_be_visible()
    other.page.goto(roster.resume_link(study, 1, served.url))
    other.at(2).page.goto(one.page.url)
    finish(study, other)


@pytest.mark.parametrize("position", [0, 1])
def test_an_answer_left_waiting_by_the_first_release_arrives(
    served, launch, caller, page, visitor, stored, position
):
    one = caller(study := launch(), PROLIFIC_PID="p1")
    for _ in range(position):
        one.answer()
    waiting = {"position": position, "answer": ENTERED[position], "log": {"seconds": 7}}
    left = {f"hopscope:{study.id}::p1": one.token, f"hopscope:{one.token}:outbox": waiting}
    page.goto(f"{served.url}/participate/{study.id}/door")
    page.evaluate(
        "(left) => Object.keys(left).forEach((key) => localStorage[key] = JSON.stringify(left[key]))", left
    )
    visitor(page, study.link(served.url, PROLIFIC_PID="p1")).at(position + 1)
    assert (stored(study)[-1].answer, stored(study)[-1].log) == (ENTERED[position], {"seconds": 7})


def test_the_code_and_the_redirect_wait_for_the_last_answer(served, launch, visitor, page, fields, stored):
    ending = {"code": "DONE42", "redirect": f"{served.url}/_stcore/health?cc={{code}}"}
    study = launch(parts=fields["parts"][1:], recruitment={"endings": {"completed": ending}})
    page.clock.install()
    one = visitor(page, study.link(served.url)).at(0).submit().at(1)
    page.route("**/answer", lambda route: route.fulfill(status=502, body="<html>Bad gateway</html>"))
    expect(one.submit().page.get_by_text(WAITING)).to_be_visible()
    page.clock.run_for(3500)
    assert page.get_by_text("DONE42").count() == 0 and "study=" in page.url and len(stored(study)) == 1
    page.unroute_all(behavior="ignoreErrors")
    expect(page.get_by_text("DONE42")).to_be_visible()
    assert len(stored(study)) == 2
    page.wait_for_url("**/health?cc=DONE42")
