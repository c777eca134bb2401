"""Around User studies: the address holds what shows, and unsaved edits outlast the session."""

from collections.abc import Callable

import streamlit as st

from hopscope.dashboard.reports import returning
from hopscope.dashboard.study.editing import unsaved
from hopscope.dashboard.widgets import errors_shown

__all__ = ["draw"]

# `study` itself is the participant's parameter.
_NAMED = ("name", "tab")
_OF_RESULTS = {"chapter": "Result", "participants": "", "unfinished": False, "outcome": "", "covers": ""}
"""What decides the numbers that show, with the value that the address leaves out."""
_LAST_ADDRESS = "study:address"


def draw(render: Callable[[], None]) -> None:
    asked = {name: st.query_params[name] for name in (*_NAMED, *_OF_RESULTS) if name in st.query_params}
    if asked and asked != st.session_state.get(_LAST_ADDRESS):  # a reload, Back or a link, and not a click
        named = _OF_RESULTS | asked | {"unfinished": "unfinished" in asked}
        st.session_state.update({f"study.{name}": value for name, value in named.items()})
        st.session_state[_LAST_ADDRESS] = asked
        for subject in ("study:counted", "study:analysed"):  # or `forget_on_change` would drop these choices
            st.session_state.pop(subject, None)
    unsaved.keep()
    notice = st.container()
    with errors_shown():
        render()
    with notice:
        returning.notice("study", is_as_opened=False)  # no result of a study comes later
    unsaved.keep()
    if (shown := _address()) != st.query_params.to_dict():
        st.query_params.from_dict(shown)
    st.session_state[_LAST_ADDRESS] = shown


def _address() -> dict[str, str]:
    usual = dict.fromkeys(_NAMED) | (
        _OF_RESULTS if st.session_state.get("study.tab") in ("Report", "Export") else {}
    )
    values = {name: st.session_state.get(f"study.{name}", value) for name, value in usual.items()}
    return {name: str(value) for name, value in values.items() if value != usual[name]}
