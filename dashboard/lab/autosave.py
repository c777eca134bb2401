"""Storing an analysis as it changes. Nothing is stored until the visitor changes something."""

import threading
import time
from dataclasses import dataclass, field
from pathlib import PurePath

import streamlit as st

from hopscope.dashboard import picker
from hopscope.dashboard.shell import navigation
from hopscope.dashboard.shell.catalogue import PAGES
from hopscope.lab import analyses, files, page_state
from hopscope.lab.page_state import State
from hopscope.lab.permissions import Visitor
from hopscope.study.storage import database

__all__ = ["Work", "after_run", "before_run", "save", "shown_state", "title"]

_ADDRESS_LAG_SECONDS = 3


@dataclass
class Work:
    """What one page of one session has open: a saved analysis, a guest link's view, or neither yet."""

    page: str
    id: str | None = None
    link: str | None = None
    version: int = 0
    seen: str | None = None
    """The state as last saved, or as first drawn. None until then."""
    title: str = ""
    """The name that its data gave it when it was last saved."""
    is_changing: bool = False
    """Whether the visitor has changed something since the page was last drawn to its end."""
    failure: str = ""
    overtaken: str | None = None
    """The analysis that this is a copy of, because somebody else saved that one first."""
    left: tuple[str | None, float] = (None, 0)
    # A run that is being stopped may still be saving when the next one starts.
    lock: threading.Lock = field(default_factory=threading.Lock)

    def has_just_left(self, identifier: str) -> bool:
        """Whether a browser that names this analysis has merely not yet heard of the move to another.

        Once it has named the new one, it has heard, and naming the old one means Back.
        """
        if identifier == self.id:
            self.left = (None, 0)
        return self.left[0] == identifier and time.monotonic() - self.left[1] < _ADDRESS_LAG_SECONDS


def shown_state(page: str) -> State:
    """What the page keeps, less any file that it remembers but is not showing."""
    state = navigation.state_of(page)
    if state.get(f"{page}.data") == picker.OWN_FILES:
        return state
    showing = [f"{page}.{box}.uploads" for box in PAGES[page].side_boxes]
    return {key: value for key, value in state.items() if key in showing or not key.endswith(".uploads")} | {
        key: "" for key in page_state.SERVER_PATHS if state.get(key)
    }


def title(page: str, state: State) -> str:
    """A name for an analysis, from its data."""
    if state.get(f"{page}.data") != picker.OWN_FILES:
        return picker.dataset_title(page) or PAGES[page].title
    data = (upload for box in PAGES[page].data_boxes for upload in state.get(f"{page}.{box}.uploads", ()))
    names = [upload.name for upload in map(files.find, data) if upload]
    # A network's companions, such as its node table, tend to add to its name.
    stems = [PurePath(name).stem.strip() for name in (*page_state.server_paths(state), *names)]
    return min(filter(None, stems), key=len, default="Untitled")


def before_run(work: Work, visitor: Visitor) -> None:
    """Store what the visitor has just changed, in case drawing it takes longer than they stay."""
    if page_state.dumps(shown_state(work.page)) != work.seen:
        work.is_changing = True
        save(work, visitor)


def after_run(work: Work, visitor: Visitor, *, is_first: bool) -> None:
    """Store what the page made of the change. Defaults that it filled in unasked are no change."""
    state = shown_state(work.page)
    if not (work.is_changing or is_first or work.seen is None):
        before = page_state.loads(work.seen)
        compared = state if work.id else {key: value for key, value in state.items() if key in before}
        work.is_changing = page_state.dumps(compared) != work.seen
    if work.is_changing:
        save(work, visitor)
    else:
        work.seen = page_state.dumps(state)
    work.is_changing = bool(work.failure)


def save(work: Work, visitor: Visitor) -> None:
    with work.lock:
        state = shown_state(work.page)
        try:
            text, name = page_state.dumps(state), title(work.page, state)
            is_stored = work.id and (text, name) == (work.seen, work.title)
            note = None if is_stored else _store(work, visitor, state, name)
        except database.Unavailable as error:
            work.failure = str(error)
            return
        work.seen, work.title, work.failure = text, name, ""
    if note:
        st.toast(note, icon=":material/history:", duration="long")


def _store(work: Work, visitor: Visitor, state: State, name: str) -> str | None:
    """Gives what to tell the visitor, if they are now in another analysis."""
    note = None
    if work.id and _has_other_data(work, state):
        note = "Other data, so this is a new analysis. The one before is kept on Home."
    elif work.id:
        try:
            work.version = analyses.save(work.id, visitor, work.version, state, name)
            return None
        except analyses.ChangedMeanwhile:
            work.overtaken = work.id
            _move(work, analyses.duplicate(work.id, visitor, state))
            return None
        except analyses.Unshareable:
            note = "This data cannot be shared, so this is a new, private analysis."
    _move(work, analyses.create(visitor, work.page, name, state))
    return note


def _has_other_data(work: Work, state: State) -> bool:
    """Whether data that it was made on has left the page, which would take its settings with it."""

    def data(of: State) -> list[set[str]]:
        boxes = [set(of.get(f"{work.page}.{box}.uploads", ())) for box in PAGES[work.page].data_boxes]
        return [*boxes, set(page_state.server_paths(of))]

    pairs = zip(data(page_state.loads(work.seen) if work.seen else {}), data(state), strict=True)
    return any(before and before.isdisjoint(now) for before, now in pairs)


def _move(work: Work, identifier: str) -> None:
    work.left, work.id, work.version = (work.id, time.monotonic()), identifier, 1
