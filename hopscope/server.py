"""Starting the web server, with safe settings."""

import gc
import logging
import os
import socket
import sys
import threading
import time
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any
from urllib.parse import urlsplit

import streamlit as st
from starlette.middleware import Middleware
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from hopscope import app
from hopscope.dashboard import access, uploads
from hopscope.dashboard.study import routes as study_routes
from hopscope.engine.errors import InputError
from hopscope.engine.render import theme
from hopscope.engine.turns import TURNS
from hopscope.study import studies

__all__ = ["run"]

_QUIET_SECONDS, _COLLECTION_SECONDS = 30, 60
SETTINGS: dict[str, Any] = {
    "browser.gatherUsageStats": False,
    "client.allowedOrigins": [],
    "client.showErrorDetails": "none",
    "client.showErrorLinks": False,
    "client.toolbarMode": "minimal",
    "global.developmentMode": False,
    "global.disableWidgetStateDuplicationWarning": True,
    "logger.hideWelcomeMessage": True,  # the message asks an outside service for this machine's address
    "logger.level": "warning",
    "runner.postScriptGC": False,  # a collection after every rerun is most of its cost
    "server.enableAgentApi": False,
    "server.fileWatcherType": "none",
    "server.headless": True,
    "server.maxUploadSize": 2000,
}


def run(*, port: int, share: bool, public_url: str | None, open_browser: bool) -> None:
    address = "0.0.0.0" if share else "127.0.0.1"
    _check_port(address, port)
    local_url = f"http://localhost:{port}"
    public_url = _checked(public_url or (f"http://{socket.gethostname()}:{port}" if share else local_url))
    os.environ["HOPSCOPE_PUBLIC_URL"] = public_url
    _put_participants_first()
    login = f"/login?token={access.researcher_token()}"
    print(f"Sign in to Hopscope at\n\n    {local_url}{login}\n", flush=True)
    if public_url != local_url:
        print(f"or, from another machine, at\n\n    {public_url}{login}\n", flush=True)
    print(
        "That link opens everything, study data too: keep it to yourself. Ctrl+C stops the server.",
        flush=True,
    )

    @asynccontextmanager
    async def lifespan(_: st.App) -> AsyncIterator[None]:
        threading.Thread(target=_prepare, daemon=True).start()
        threading.Thread(target=_collect_garbage, daemon=True).start()
        if open_browser:
            threading.Timer(0.5, webbrowser.open, [local_url + login]).start()
        yield

    settings = SETTINGS | _theme() | {"server.address": address, "server.port": port}
    # A proxy may pass on a Host of its own; this admits pages that came from the public address.
    settings["server.corsAllowedOrigins"] = ["{0.scheme}://{0.netloc}".format(urlsplit(public_url))]
    st.App(app.main, routes=app.routes(), middleware=[Middleware(_Gate)], lifespan=lifespan).run(
        config=settings
    )


def _put_participants_first() -> None:
    at_once = os.environ.get("HOPSCOPE_HEAVY_JOBS") or "2"
    if not at_once.isdecimal() or int(at_once) < 1:
        raise InputError(f'HOPSCOPE_HEAVY_JOBS must be a whole number from 1 up, not "{at_once}".')
    TURNS.at_once = int(at_once)
    # Saving an answer needs the interpreter back dozens of times, and an analysis would keep it 5 ms each time.
    sys.setswitchinterval(0.0005)
    # POT would import torch, for arrays that Hopscope never gives it.
    os.environ.setdefault("POT_BACKEND_DISABLE_PYTORCH", "1")


def _prepare() -> None:
    """Open the database and warm the pages up, but not while participants are at work."""
    try:
        has_live_study = any(study.state == "live" for study in studies.listed())
    except InputError as error:
        logging.getLogger(__name__).warning(error)
        has_live_study = True
    if has_live_study:
        study_routes.note_participant()  # some may be about to reconnect

    def wait_for_quiet(done: float, doing: str) -> None:
        while study_routes.quiet_seconds() < _QUIET_SECONDS:
            time.sleep(1)

    app.warm_up(wait_for_quiet)


def _collect_garbage() -> None:
    """A session that has ended holds its results in cycles, which Python seldom looks for in a large heap."""
    while True:
        time.sleep(_COLLECTION_SECONDS)
        gc.collect()


class _Gate:
    """Asks for sign-in on those of Streamlit's own routes that take or give data."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        guarded = ("/media/", "/_stcore/metrics", "/_stcore/upload_file")
        if scope["type"] == "http" and scope["path"].startswith(guarded):
            request = HTTPConnection(scope)
            visitor = access.visitor(request.cookies)
            if visitor is None or ("metrics" in scope["path"] and not visitor.is_researcher):
                return await PlainTextResponse("Sign in first.", 403)(scope, receive, send)
            if scope["method"] == "PUT" and not visitor.is_researcher:
                megabytes = float(request.headers.get("content-length", "inf")) / 2**20
                if megabytes > uploads.MOST_GUEST_MB + 1:  # the form around the file has some size too
                    return await PlainTextResponse("The file is too large.", 413)(scope, receive, send)
        await self.app(scope, receive, send)


def _check_port(address: str, port: int) -> None:
    try:
        socket.create_server((address, port)).close()
    except OSError as error:
        raise InputError(f"Port {port} is in use or not allowed. Choose another with --port.") from error


def _checked(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.query or parts.fragment:
        raise InputError(f'--public-url must look like https://lab.example.org/hopscope, not "{url}".')
    return url.rstrip("/")


def _theme() -> dict[str, Any]:
    settings: dict[str, Any] = {
        "theme.baseFontSize": 15,
        "theme.headingFontSizes": ["1.9rem", "1.4rem", "1.15rem", "1rem"],
        "theme.paddingTop": "1rem",
        "theme.chartCategoricalColors": list(theme.PALETTE),
        "theme.chartSequentialColors": list(theme.SEQUENTIAL),
    }
    for mode, colours in (("light", theme.LIGHT), ("dark", theme.DARK)):
        settings |= {
            f"theme.{mode}.primaryColor": theme.ACCENT,
            f"theme.{mode}.backgroundColor": colours["background"],
            f"theme.{mode}.secondaryBackgroundColor": colours["panel"],
            f"theme.{mode}.textColor": colours["text"],
            f"theme.{mode}.borderColor": colours["border"],
        }
    return settings
