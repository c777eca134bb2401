"""Following a file of states on the server while another program adds to it."""

import weakref
from pathlib import Path
from typing import Any

import streamlit as st

from hopscope.dashboard import picker
from hopscope.dashboard.opinion import state_files
from hopscope.dashboard.shell import access
from hopscope.dashboard.widgets import kept, memo
from hopscope.engine.errors import InputError
from hopscope.engine.opinion import History, Network
from hopscope.engine.opinion.states import reading, shapes
from hopscope.engine.opinion.states.coding import Coding
from hopscope.engine.opinion.states.following import GrowingFile
from hopscope.engine.opinion.states.observations import Observations, observations
from hopscope.engine.tables.dates import AmbiguousDates

__all__ = ["chosen_path", "is_followed", "latest"]

_PATH, _LATEST = "opinion.follow", "opinion:latest"


def chosen_path() -> str:
    """The file to follow, if any. Only the researcher may name one on the server."""
    if access.current().is_researcher:
        return st.text_input(
            "Follow a growing file of states",
            placeholder="Its path on this server",
            help="In place of uploaded states. New steps appear as another program writes them.",
            **kept(_PATH),
        ).strip()
    if st.session_state.get(_PATH, "").strip():
        raise InputError(
            "This view followed a file on the server, and holds no copy of it. Ask for a new link."
        )
    return ""


def is_followed(history: History) -> bool:
    """Whether it is the series so far of a growing file."""
    return st.session_state.get(_LATEST, lambda: None)() is history


def latest(path: str, network: Network, options: Any) -> History | None:
    """The file's complete steps so far. The page is drawn again when more arrive."""
    columns: list[str] = memo("opinion:followed columns", path, list)
    shape, order = state_files.choose_shape(columns, options), state_files.day_first(options)
    seen: list[Observations] = memo("opinion:followed cells", (path, shape), list)
    coding = state_files.choose_coding(seen, options) if seen else Coding()

    def read(snapshot: Path) -> History:
        table = shapes.read_table(snapshot, network)
        if not columns:  # they could not be offered until the file had some
            columns[:] = table.columns
            st.rerun()
        part = observations(table, network, shape, day_first=order)
        # The choices of coding depend on the values, so they are drawn anew while there are few to list.
        is_new = not seen or (len(seen[0].values) < 20 and not set(part.values) <= set(seen[0].values))
        if is_new:
            seen[:] = [part]
            st.rerun()
        return reading.to_history([part], network, coding, order)

    state_files.note_reading([Path(path)], shape, coding, order)
    settings = (path, network.identity, shape, repr(coding), order)
    file = memo("opinion:followed", settings, lambda: GrowingFile(picker.server_path(path), read))
    try:
        history = file.latest()
    except AmbiguousDates as error:
        state_files.ask_about_dates(error)
        return None

    @st.fragment(run_every=2)
    def watch() -> None:
        if file.has_changed():
            st.rerun()

    watch()
    if history is None:
        st.info("Waiting for the file's first steps.", icon=":material/hourglass:")
    else:
        st.session_state[_LATEST] = weakref.ref(history)
    return history
