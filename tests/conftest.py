"""Fixtures for every test: a private home, the published data, a real server and a browser."""

import math
import os
import re
import secrets
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import httpx
import pytest
import sqlalchemy as sa
from filelock import FileLock
from hypothesis import settings
from playwright.sync_api import expect, sync_playwright
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

settings.register_profile("quick", max_examples=30, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")

DATA = Path(os.environ.get("HOPSCOPE_DATASETS") or Path(__file__).parents[2] / "shared" / "data")
PYTHON = os.environ.get("HOPSCOPE_TEST_PYTHON", sys.executable)  # CI also serves the installed wheel


def pytest_make_parametrize_id(val, argname):
    """Archives hold the time of their making, and all workers must agree on the tests' names."""
    return argname if isinstance(val, bytes) else None


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "browser" in item.fixturenames:
            item.add_marker("browser")
        if "warm" in item.fixturenames:  # it starts a server
            item.add_marker("slow")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOPSCOPE_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("HOPSCOPE_DATASETS", str(DATA))
    monkeypatch.delenv("HOPSCOPE_DATABASE_URL", raising=False)
    return tmp_path / "home"


@pytest.fixture(autouse=True)
def main_module(monkeypatch):
    """AppTest leaves its script as the main module, which each later worker process would run."""
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])


@pytest.fixture(scope="session")
def data():
    if not DATA.is_dir():
        pytest.skip("Set HOPSCOPE_DATASETS to the folder of published data sets.")
    return DATA


@pytest.fixture(scope="session")
def cases():
    if not (folder := DATA.parent / "cases").is_dir():
        pytest.skip("Needs the folder `cases`, beside the published data sets.")
    return folder


@pytest.fixture
def postgres_url():
    """A new, empty Postgres database."""
    if not (admin_url := os.environ.get("HOPSCOPE_TEST_POSTGRES_URL")):
        pytest.skip("Set HOPSCOPE_TEST_POSTGRES_URL to a Postgres role that may create databases.")
    admin = sa.create_engine(admin_url, isolation_level="AUTOCOMMIT", poolclass=sa.NullPool)
    name = f"hopscope_{secrets.token_hex(6)}"
    with admin.connect() as connection:
        connection.exec_driver_sql(f"CREATE DATABASE {name} ENCODING 'UTF8' TEMPLATE template0")
    yield sa.make_url(admin_url).set(database=name).render_as_string(hide_password=False)
    with admin.connect() as connection:
        connection.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")


class Server:
    """`hopscope serve` in a process of its own, on a free loopback port."""

    def __init__(self, home, *arguments, **environment):
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]
        self.home, self.arguments = Path(home), arguments
        self.url = f"http://127.0.0.1:{self.port}"
        self.environment = {"HOPSCOPE_HOME": str(home), "HOPSCOPE_DATASETS": str(DATA), **environment}
        self.home.mkdir(parents=True, exist_ok=True)
        self.log = self.home / f"server-{self.port}.log"

    def start(self):
        command = [PYTHON, "-m", "hopscope", "serve", "--no-browser", "--port", str(self.port)]
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [*command, *self.arguments],
                env=os.environ | self.environment,
                cwd=self.home,
                stdout=log,
                stderr=log,
            )
        deadline = time.monotonic() + 120
        while not self._listening():
            assert self.process.poll() is None and time.monotonic() < deadline, self.log.read_text()
            time.sleep(0.1)
        self.login_url = self.url + re.search(r"/login\?token=\S+", self.log.read_text()).group()
        return self

    def _listening(self):
        # A bare connection, so that a test's own request is the first that the server sees.
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def kill(self):
        self.process.kill()
        self.process.wait()

    def client(self, link=None):
        """An HTTP client, signed in by `link` if there is one."""
        client = httpx.Client(base_url=self.url, trust_env=False, timeout=60)
        if link:
            client.get(link)
        return client


@pytest.fixture(scope="session")
def warm(tmp_path_factory):
    """Gives a home the built-in examples' results, which are computed once for all the workers."""
    own = tmp_path_factory.getbasetemp()
    prepared = (own.parent if "PYTEST_XDIST_WORKER" in os.environ else own) / "prepared"
    with FileLock(prepared.with_suffix(".lock")):
        if not prepared.exists():
            environment = os.environ | {"HOPSCOPE_HOME": str(prepared)}
            subprocess.run([PYTHON, "-m", "hopscope", "prepare"], env=environment, cwd=own, check=True)

    def warmed(home):
        shutil.copytree(prepared / "cache", home / "cache", dirs_exist_ok=True)
        return home

    return warmed


@pytest.fixture
def start_server(home, warm):
    """Starts servers on this test's home: `start_server("--share", HOPSCOPE_DATABASE_URL=...)`."""
    started = []

    def start(*arguments, **environment):
        started.append(Server(warm(home), *arguments, **environment))
        return started[-1].start()

    yield start
    for server in started:
        server.kill()


@pytest.fixture(scope="session")
def server(tmp_path_factory, warm):
    """One server for all the tests that need no restart."""
    running = Server(warm(tmp_path_factory.mktemp("server"))).start()
    yield running
    running.kill()


@pytest.fixture(scope="session")
def browser():
    chromium = os.environ.get("HOPSCOPE_CHROMIUM") or shutil.which("chromium")
    if not chromium:
        pytest.skip("Put chromium on PATH, or name it in HOPSCOPE_CHROMIUM.")
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


class Reruns:
    """Whether the server still owes a page a run of its script, as told by the messages on its websocket."""

    def __init__(self):
        self.state, self.lapses = "answered", math.inf

    @property
    def are_answered(self):
        return self.state == "answered" or time.monotonic() > self.lapses

    @classmethod
    def watch(cls, page):
        if not hasattr(page, "reruns"):
            page.reruns = cls()
            page.on("websocket", page.reruns.listen)
        return page

    def listen(self, socket):
        socket.on("framesent", self.sent)
        socket.on("framereceived", self.received)
        self.state = "answered"

    def sent(self, payload):
        message = BackMsg.FromString(payload)
        if message.HasField("rerun_script") and not message.rerun_script.is_auto_rerun:
            # Streamlit never answers a click in a fragment that is gone, such as a second one in a dialog.
            may_lapse = message.rerun_script.fragment_id
            self.state, self.lapses = "asked", time.monotonic() + 10 if may_lapse else math.inf

    def received(self, payload):
        message = ForwardMsg.FromString(payload)
        if message.HasField("new_session"):
            self.state, self.lapses = "running", math.inf
        elif self.state == "running" and message.HasField("script_finished"):
            self.state = (
                "asked" if message.script_finished == message.FINISHED_EARLY_FOR_RERUN else "answered"
            )


# True once three frames in a row have had no script running, and nothing unfolding or fading.
AT_REST = """async () => {
  const moving = (animation) => animation.playState === "running" && animation.effect.getTiming().iterations < Infinity;
  for (let frame = 0; frame < 3; frame++) {
    await new Promise(requestAnimationFrame);
    if (!document.querySelector("[data-test-script-state=notRunning]")) return false;
    if (document.getAnimations().some(moving)) return false;
  }
  return true;
}"""


@pytest.fixture
def new_page(browser):
    """Opens pages, each in a browser profile of its own. A script error in any of them fails the test."""
    contexts, errors = [], []

    def open_page(**options):
        contexts.append(browser.new_context(**{"viewport": {"width": 1366, "height": 768}, **options}))
        contexts[-1].set_default_timeout(60_000)
        contexts[-1].on("weberror", lambda event: errors.append(event.error))
        return Reruns.watch(contexts[-1].new_page())

    yield open_page
    for context in contexts:
        context.close()
    assert not errors


@pytest.fixture
def page(new_page):
    return new_page()


class App:
    """A Hopscope page in a browser, driven as a visitor would."""

    def __init__(self, page):
        self.page = Reruns.watch(page)

    def open(self, url):
        self.page.goto(url)
        self.page.locator("h1").first.wait_for()
        return self.settle()

    def enter(self, server, name):
        """Sign in as the researcher, straight onto one page."""
        self.page.request.get(server.login_url, max_redirects=0)
        return self.open(f"{server.url}/{name}")

    def settle(self):
        """Wait until the server has answered all that was done so far, and the page has stopped moving."""
        deadline = time.monotonic() + 300
        while not (self.page.evaluate(AT_REST) and self.page.reruns.are_answered):
            assert time.monotonic() < deadline, f"The page never came to rest: {self.page.reruns.state}."
        assert not self.page.get_by_test_id("stException").count()
        return self

    def choose(self, label, option):
        box = self.page.get_by_role("combobox", name=label).first
        box.scroll_into_view_if_needed()
        self.settle()  # the list closes if the page scrolls under it, as it does while a section unfolds
        box.click()
        box.fill(option)
        self.page.get_by_role("option", name=option).first.click()
        return self.settle()

    def click(self, name, role="button"):
        self.page.get_by_role(role, name=name).first.click()
        return self.settle()

    def download(self, name):
        with self.page.expect_download() as started:
            self.page.get_by_role("button", name=name).click()
        return started.value.path()

    def put(self, label, path):
        box = self.page.get_by_test_id("stFileUploader").filter(has_text=label)
        box.locator("input[type=file]").set_input_files(path)

    def upload(self, label, path):
        self.put(label, path)
        self.page.get_by_role("button", name=Path(path).name).first.wait_for()
        expect(self.page.get_by_test_id("stFileChipIconSpinner")).to_have_count(0)
        return self.settle()

    def share(self):
        """The guest link to the view that is showing."""
        self.click("Share this view").click("Make a link")
        link = self.page.get_by_text("/login?token=").inner_text()
        self.page.keyboard.press("Escape")
        return link.replace("localhost", "127.0.0.1")


@pytest.fixture
def drive():
    """`App`, for a page that is open already."""
    return App


@pytest.fixture
def visit(new_page):
    """Opens the addresses in turn, in a browser profile of their own."""

    def open_app(*urls, **options):
        app = App(new_page(**options))
        for url in urls:
            app.open(url)
        return app

    return open_app
