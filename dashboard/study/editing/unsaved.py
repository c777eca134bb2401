"""Unsaved edits between sessions. A member's tabs edit apart, and what is kept for them holds the edits of all."""

import copy
from functools import partial
from typing import Any

import streamlit as st

from hopscope.dashboard.shell import access
from hopscope.dashboard.study.editing import merging
from hopscope.lab import study_edits

__all__ = ["UNSAVED", "keep", "with_step"]

UNSAVED = "study.unsaved"
"""The page state that holds what is not saved yet, by study."""
_KEPT = "study:kept edits"

Edits = dict[str, Any]
"""One study's entry in `UNSAVED`, as `WorkingCopy` writes it."""


def keep() -> None:
    """Store what this tab has changed since the last call. The first call takes up what earlier sessions left."""
    visitor = access.current()
    if _KEPT not in st.session_state:
        st.session_state[_KEPT] = study_edits.load(visitor)
        st.session_state[UNSAVED] = st.session_state[_KEPT] | st.session_state.get(UNSAVED, {})
    now, before = st.session_state[UNSAVED], st.session_state[_KEPT]
    for study in {*now, *before}:
        if now.get(study) != before.get(study):
            step = partial(with_step, before=before.get(study), after=now.get(study))
            study_edits.change(visitor, study, step)
            before[study] = copy.deepcopy(now.get(study))


def with_step(stored: Edits | None, before: Edits | None, after: Edits | None) -> Edits | None:
    """What is stored, with one tab's step from `before` to `after`. None is a tab with nothing unsaved."""
    if stored is None or stored == before:
        return after
    theirs, base = stored["now"], (after or before or stored)["base"]
    first, last = (edits["now"] if edits else base for edits in (before, after))

    def settle(_: merging.Place, mine: Any, other: Any) -> Any:
        return other if after is None or mine is None else mine

    # Each session gives the items of lists identities of its own.
    start = merging.identified(first["fields"], theirs["fields"])
    end = merging.renumbered(last["fields"], first["fields"], start)
    fields = merging.merged(start, end, theirs["fields"], settle)
    # YAML that cannot be read yet is kept as it was typed. Other YAML holds only while it says the same.
    texts = [theirs] * (theirs["source"] != first["source"]) + [last | {"fields": end}, stored["base"]]
    holding = (state for state in texts if state["mistake"] or state["fields"] == fields)
    now = next(holding, {"source": None, "mistake": None}) | {"fields": fields}
    if before and after and after["version_id"] != before["version_id"] == stored["version_id"]:
        # The step took in a saved version, which is then no unsaved edit.
        base = base | {"fields": merging.identified(base["fields"], fields)}
        stored = stored | {"base": base, "version_id": after["version_id"]}
    if now == stored["base"]:
        return None
    return stored | {"now": now, "uploaded": stored["uploaded"] | (after or stored)["uploaded"]}
