"""The routes that sign people in, and the owner's backup."""

import hmac
import html
import tempfile
from collections.abc import Callable, Iterator
from datetime import date
from pathlib import Path
from string import Template
from typing import IO

from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response, StreamingResponse
from starlette.routing import Route

from hopscope.dashboard.shell import access
from hopscope.dashboard.shell.catalogue import PAGES
from hopscope.engine.render import theme
from hopscope.engine.runtime import home
from hopscope.lab import backup, devices, guest_links, members, names
from hopscope.lab.permissions import OWNER, Visitor
from hopscope.study import activity, studies
from hopscope.study.storage import database

__all__ = ["endpoint", "invitation_address", "link_address", "notice", "routes"]

_NOTICE = Template(Path(__file__).with_name("notice.html").read_text(encoding="utf-8"))


def routes() -> list[Route]:
    return [
        Route("/login", endpoint(_login)),
        Route("/join", endpoint(_join), methods=["GET", "POST"]),
        Route("/backup.zip", endpoint(_backup)),
    ]


def link_address(token: str) -> str:
    return f"{access.public_url()}/login?token={token}"


def invitation_address(token: str) -> str:
    return f"{access.public_url()}/join?token={token}"


def endpoint(handle: Callable[[Request, Visitor | None], Response]) -> Callable[[Request], Response]:
    def respond(request: Request) -> Response:
        try:
            response = handle(request, access.visitor(request.cookies))
        except database.Unavailable:
            response = notice("Try again in a moment", "The lab's database cannot be used just now.", 503)
        response.headers["Cache-Control"] = "no-store"
        return response

    return respond


def _login(request: Request, known: Visitor | None) -> Response:
    token = request.query_params.get("token", "")
    known = known or Visitor(access.guest_id(request.cookies) or names.new_token())
    if hmac.compare_digest(token.encode(), access.researcher_token().encode()):
        device = known.device if known.is_researcher else members.sign_in_owner(_browser(request))
        return _signed_in(request, "./", OWNER, [], device)
    if link := guest_links.find(token):
        if link.page == "reports":  # a document, which needs no cookie
            return RedirectResponse(f"./report?view={token}", 303)
        tokens = [*(other.token for other in known.links if other.token != token), token]
        destination = f"./{PAGES[link.page].address}?view={token}" if link.page else "./"
        return _signed_in(request, destination, known.id, tokens, known.device)
    return notice(
        "This link does not work",
        "It is incomplete, has expired or has been revoked. Ask for a new one.",
        403,
    )


def _join(request: Request, known: Visitor | None) -> Response:
    """Mail and chat programs open links to preview them, so only a click uses an invitation up."""
    token = request.query_params.get("token", "")
    if request.method == "POST":
        if joined := members.accept(token, _browser(request), access.guest_id(request.cookies)):
            if known and known.device:
                devices.sign_out(known, known.device)
            return _signed_in(request, "./", joined[0], [], joined[1])
    elif name := members.invited_by(token):
        text = "This link works once, so open it in the browser that you will work in. There is no password."
        if known and known.is_member and known.name != name:
            text = f"This browser is signed in as {known.name}. If the invitation is not for you, just send it on."
        return notice(f"Welcome, {name}", text, 200, button=f"Sign in as {name}")
    if known and known.is_member:  # they have come back by the link that brought them
        return RedirectResponse("./", 303)
    return notice(
        "This invitation does not work",
        "It has been used or has expired. Ask the lab's owner for a new one.",
        403,
    )


def _backup(request: Request, known: Visitor | None) -> Response:
    if known is None or not known.is_researcher:
        return notice("For the lab's owner", "Only the lab's owner can download a backup.", 403)
    parts = _backed_up(tempfile.TemporaryFile(dir=home.folder()))  # noqa: SIM115 (closed once it is sent)
    for study in studies.listed():
        activity.note(study.id, "exported", "in a backup of the lab, with external ids", who=known.name)
    headers = {
        "Content-Disposition": f'attachment; filename="hopscope-{date.today()}.zip"',
        "Content-Encoding": "identity",  # or it would be compressed a second time
    }
    return StreamingResponse(parts, headers=headers, media_type="application/zip")


def _backed_up(file: IO[bytes]) -> Iterator[bytes]:
    """The backup is made at once, so that a failure is an error and not half a download."""
    backup.write(file)
    file.seek(0)

    def parts() -> Iterator[bytes]:
        with file:
            yield from iter(lambda: file.read(2**20), b"")

    return parts()


def _signed_in(
    request: Request, destination: str, identity: str, tokens: list[str], device: str | None
) -> Response:
    # A relative address keeps working behind a proxy that adds a path prefix.
    response = RedirectResponse(destination, 303)
    access.set_cookie(request, response, identity, tokens, device)
    return response


def _browser(request: Request) -> str:
    return request.headers.get("user-agent", "")


def notice(title: str, text: str, status: int, button: str = "") -> Response:
    # A second click would cancel the reply to the first, which carries the cookie.
    form = '<form method="post" onsubmit="this.go.disabled = true"><button name="go">{}</button></form>'
    page = _NOTICE.substitute(
        title=html.escape(title),
        text=html.escape(text),
        form=form.format(html.escape(button)) if button else "",
        accent=theme.ACCENT,
    )
    return HTMLResponse(page, status, {"Referrer-Policy": "no-referrer", "X-Frame-Options": "DENY"})
