import re
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection

import pytest
from playwright.sync_api import expect

from hopscope.dashboard.shell import access
from hopscope.lab import guest_links


def test_sign_in_trades_the_token_for_a_cookie_that_scripts_cannot_read(server):
    with server.client() as client:
        assert client.get("/login?token=wrong").status_code == 403
        for guarded in ("/_stcore/metrics", "/media/anything.csv"):
            assert client.get(guarded).status_code == 403
        assert "HttpOnly" in client.get(server.login_url).headers["set-cookie"]
        assert client.get("/_stcore/metrics").status_code == 200
        (name,) = client.cookies
        altered = {"Cookie": f"{name}=X{client.cookies[name][1:]}"}
    with server.client() as stranger:
        assert stranger.get("/_stcore/metrics", headers=altered).status_code == 403


def test_a_guest_whose_link_is_renewed_is_the_same_guest(server, monkeypatch):
    monkeypatch.setenv("HOPSCOPE_HOME", str(server.home))
    first = guest_links.create("A guest")
    with server.client() as guest:
        guest.get(f"/login?token={first.token}")
        before = access.visitor(dict(guest.cookies)).id
        guest_links.revoke(first.token, access.Visitor("researcher"))
        assert access.visitor(dict(guest.cookies)) is None
        guest.get(f"/login?token={guest_links.create('The same guest').token}")
        assert access.visitor(dict(guest.cookies)).id == before


def test_a_guests_upload_is_refused_by_its_size_before_it_arrives(server, monkeypatch):
    monkeypatch.setenv("HOPSCOPE_HOME", str(server.home))
    with server.client() as guest:
        guest.get(f"/login?token={guest_links.create('A guest').token}")
        headers = {
            "Content-Length": str(300 * 2**20),
            "Cookie": "{}={}".format(*next(iter(guest.cookies.items()))),
        }
    with closing(HTTPConnection("127.0.0.1", server.port, timeout=30)) as connection:
        connection.request("PUT", "/_stcore/upload_file/session/file", headers=headers)
        assert connection.getresponse().status == 413


@pytest.mark.browser
def test_the_first_request_after_a_start_opens_no_page(start_server, page):
    page.goto(f"{start_server().url}/sharing")
    expect(page.get_by_text("Open the link that you were sent")).to_be_visible()
    assert "Guest links" not in page.inner_text("body")


@pytest.mark.browser
def test_no_page_contacts_another_host(server, page):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(server.login_url)
    for name in ("playback", "studies", "subsets", "links", "opinions", "sharing", "lab"):
        page.goto(f"{server.url}/{name}")
        expect(page.locator("h1").first).to_be_visible()
        expect(page.get_by_test_id("stApp")).to_have_attribute(
            "data-test-script-state", "notRunning", timeout=300_000
        )
        expect(page.get_by_test_id("stException")).to_have_count(0)
    assert [url for url in asked if not url.startswith((server.url, "data:", "blob:"))] == []


def run(*arguments):
    return subprocess.run([sys.executable, *arguments], capture_output=True, text=True)


def test_help_loads_no_heavy_library():
    result = run("-X", "importtime", "-m", "hopscope", "--help")
    assert "hops" in result.stdout
    assert not re.search(r"\| +(numpy|torch|streamlit|pandas|sqlalchemy)$", result.stderr, re.MULTILINE)


def test_a_port_in_use_gets_one_line(server):
    result = run("-m", "hopscope", "--no-browser", "--port", str(server.port))
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)
    assert "in use" in result.stderr


def test_an_empty_key_file_is_never_used_as_the_key(home):
    """A power cut can leave one, and anybody could work out its tokens."""
    access.researcher_token()
    tokens = set()
    for _ in range(2):
        (home / "secret.key").write_bytes(b"")
        tokens.add(access.researcher_token())
    assert len(tokens) == 2 and access.researcher_token() in tokens
