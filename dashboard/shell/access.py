"""Who is visiting. Sign-in is always on, because a tunnel makes every visitor look local."""

import hashlib
import hmac
import os
import secrets
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import datetime

import streamlit as st
from filelock import FileLock
from itsdangerous import BadData, URLSafeTimedSerializer
from starlette.requests import Request
from starlette.responses import Response

from hopscope.engine.runtime import home
from hopscope.lab import devices, guest_links, members
from hopscope.lab.permissions import OWNER, Forbidden, Visitor

__all__ = [
    "Visitor",
    "acting",
    "current",
    "guest_id",
    "public_url",
    "researcher_token",
    "secret",
    "set_cookie",
    "visiting",
    "visitor",
]

_COOKIE_SECONDS = 400 * 86400  # the most that browsers allow; devices and links expire by themselves
_MOST_LINKS_IN_A_COOKIE = 50
_this_run: ContextVar[Visitor | None] = ContextVar("visitor", default=None)


def secret(purpose: str) -> str:
    """A key for one purpose. All come from one file, so they survive a restart."""
    path = home.folder() / "secret.key"

    def is_missing() -> bool:
        return not path.exists() or not path.stat().st_size  # anybody could work from an empty key

    if is_missing():
        with FileLock(path.with_suffix(".lock")):
            if is_missing():
                with home.replacing(path) as file:
                    file.write(secrets.token_hex(32).encode())
    return hmac.new(path.read_bytes(), purpose.encode(), "sha256").hexdigest()


def researcher_token() -> str:
    return secret("researcher")[:40]


def public_url() -> str:
    """The address that every link starts with, without a final slash."""
    return os.environ.get("HOPSCOPE_PUBLIC_URL", "http://localhost:8501").rstrip("/")


def visitor(cookies: Mapping[str, str], *, note_use: bool = True) -> Visitor | None:
    """Whom the cookie stands for at this moment, by the database. Without `note_use`, nothing is written."""
    if (held := _held(cookies)) is None:
        return None
    identity, tokens, device, signed = held
    links = guest_links.working(tokens)
    if identity == OWNER and device is None:  # release 0.1 signed the owner in for 90 days, with no device
        if time.time() - signed.timestamp() > 90 * 86400:
            return None
        device = hashlib.sha256(f"{signed}".encode()).hexdigest()[:32]
        if note_use and devices.member_name(OWNER, device) is None:
            members.sign_in_owner("", device)
    if device is None:
        return Visitor(identity, links) if links else None
    name = devices.member_name(identity, device, note_use=note_use)
    return Visitor(identity, links, name, device) if name else None


def guest_id(cookies: Mapping[str, str]) -> str | None:
    """Whose work this browser did as a guest, even if its links have lapsed. By itself it opens nothing."""
    identity, _, device, _ = _held(cookies) or (None, [], None, None)
    return identity if identity != OWNER and device is None else None


def _held(cookies: Mapping[str, str]) -> tuple[str, list[str], str | None, datetime] | None:
    """The cookie's identity, links and device, and when it was signed."""
    cookie = cookies.get(_cookie_name(), "")
    try:
        (identity, tokens, *rest), signed = _signer().loads(cookie, _COOKIE_SECONDS, return_timestamp=True)
    except BadData:
        return None
    return identity, tokens, rest[0] if rest else None, signed


@contextmanager
def visiting(found: Visitor) -> Iterator[None]:
    """Around one run of a page, which so looks its visitor up once. Callbacks and dialogs look again."""
    before = _this_run.set(found)
    try:
        yield
    finally:
        _this_run.reset(before)


def current() -> Visitor:
    """The visitor of the page that is being drawn. Nothing more is drawn for anyone else."""
    if (found := _this_run.get() or visitor(st.context.cookies)) is None:
        st.stop()
    return found


def acting() -> Visitor:
    """The visitor as they stand now, for a callback, which runs before the page has asked who is there.

    It only reads, and so may be asked inside a transaction that writes.
    """
    if (found := visitor(st.context.cookies, note_use=False)) is None:
        raise Forbidden("You are no longer signed in.")
    return found


def set_cookie(
    request: Request, response: Response, identity: str, tokens: list[str], device: str | None
) -> None:
    response.set_cookie(
        _cookie_name(),
        _signer().dumps([identity, tokens[-_MOST_LINKS_IN_A_COOKIE:], device]),
        max_age=_COOKIE_SECONDS,
        httponly=True,
        samesite="lax",
        secure=request.headers.get("x-forwarded-proto", request.url.scheme) == "https",
    )


def _signer() -> URLSafeTimedSerializer:
    return URLSafeTimedSerializer(secret("cookie"))


def _cookie_name() -> str:
    # Browsers share cookies between ports, so two homes on one machine need two names.
    return f"hopscope_{secret('cookie name')[:8]}"
