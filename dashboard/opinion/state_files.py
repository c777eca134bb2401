"""Reading files of states on the page, with a question wherever they can be read in two ways."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd
import streamlit as st

from hopscope.dashboard import describing, picker
from hopscope.dashboard.shell.memory import remembered
from hopscope.dashboard.widgets import forget_on_change, kept, plain
from hopscope.engine.opinion import History, Network
from hopscope.engine.opinion.states import reading, shapes
from hopscope.engine.opinion.states.coding import Coding, UnknownStates
from hopscope.engine.opinion.states.observations import Observations, observations
from hopscope.engine.reports import call
from hopscope.engine.tables.dates import AmbiguousDates
from hopscope.engine.tables.numbers import is_missing
from hopscope.engine.tables.reader import Table

__all__ = [
    "ask_about_dates",
    "choose_coding",
    "choose_shape",
    "day_first",
    "forget_unless",
    "note_reading",
    "read",
]

_STATES = {"−1": -1, "0": 0, "+1": 1}
_DAY_FIRST = "opinion.day_first"
_GAPS = {"Work it out": None, "Not observed": False, "No change": True}
_MOST_LABELS, _MOST_COLUMNS = 12, 1000
_ABOUT_ONE_SERIES = [
    f"opinion.{name}"
    for name in (
        *("simulation", "step", "known", "horizon", "shape", "never", "above", "below", "missing", "scale"),
        *("time_column", "node_column", "state_column", "day_first", "gaps", "start"),
    )
]


def forget_unless(series: object) -> None:
    """Drop the choices that were made about other states than `series`."""
    mapping = [str(key) for key in st.session_state if str(key).startswith("opinion.map.")]
    forget_on_change("opinion:states", series, *_ABOUT_ONE_SERIES, *mapping)


def read(files: Sequence[Path], network: Network, options: Any, previews: Any) -> History | None:
    """The series in these files, or None while a question about them is open."""
    first = _table(files[0], network)
    shape = asked = choose_shape(first.columns, options)
    try:
        if first.has_header:
            shape = picker.reading(shapes.Shape.completed, files[0])(shape, first, network)
    finally:
        with previews:
            picker.preview(first, shape.roles)
    never, order = "", day_first(options)
    if shape.kind == "adoption" or (not first.has_header and len(first.columns) == 2):
        never = st.sidebar.text_input("The time that means “never adopted”", **kept("opinion.never", ""))
    try:
        parts = [
            picker.reading(observations, file)(
                _table(file, network), network, shape, never.strip() or None, order
            )
            for file in files
        ]
        is_adoption = parts[0].shape.kind == "adoption"
        coding = Coding() if is_adoption else choose_coding(parts, options)
        note_reading(files, asked, coding, order, never.strip() or None)
        return picker.reading(_history, *files)(parts, network, vars(coding), order)
    except AmbiguousDates as error:
        ask_about_dates(error)
    except UnknownStates as error:
        st.warning(f"{plain(error)} The choices are in the sidebar.", icon=":material/help:")
    return None


def note_reading(
    files: Sequence[Path], shape: shapes.Shape, coding: Coding, order: bool | None, never: str | None = None
) -> None:
    """Keep the Python that reads these files as the page does."""
    columns = {"shape": shape.kind, "time": shape.time, "node": shape.node, "state": shape.state}
    coded = {name: value for name, value in vars(coding).items() if value not in ({}, [], ())}
    coded["scale"] = coding.scale or None
    read = call("opinion.read", "network", states=files, **columns, **coded, never=never, day_first=order)
    describing.note_step("opinion", f"history = {read}")


def choose_shape(columns: Sequence[str], options: Any) -> shapes.Shape:
    """What the visitor says of the table's shape, and of which of its `columns` is which."""
    kinds = {"": "Work it out", **shapes.SHAPES}
    state = kept("opinion.shape", "")
    with options:
        kind = st.selectbox("The states are", list(kinds), format_func=kinds.__getitem__, **state)
        return shapes.Shape(kind or None, **_columns(columns))


def day_first(options: Any) -> bool | None:
    """The answer to `ask_about_dates`, which from then on can be changed among the options."""
    with options:
        return None if st.session_state.get(_DAY_FIRST) is None else picker.day_first(_DAY_FIRST)


def ask_about_dates(error: AmbiguousDates) -> None:
    st.warning(plain(error.cause), icon=":material/help:")
    picker.day_first(_DAY_FIRST)


def _columns(columns: Sequence[str]) -> dict[str, str | None]:
    if not 0 < len(columns) <= _MOST_COLUMNS:
        return {}
    return {
        role: st.selectbox(
            f"The {role} column",
            columns,
            index=None,
            placeholder="Work it out",
            **kept(f"opinion.{role}_column", None),
        )
        for role in ("time", "node", "state")
    }


def choose_coding(parts: Sequence[Observations], options: Any) -> Coding:
    gaps = options.selectbox(
        "A gap in the states means", list(_GAPS), **kept("opinion.gaps", next(iter(_GAPS)))
    )
    return replace(_values_coding(parts, options), changes_only=_GAPS[gaps])


def _values_coding(parts: Sequence[Observations], options: Any) -> Coding:
    """Values that speak for themselves need nothing. For others the choices stand open in the sidebar."""
    labels, is_numeric, known, is_scale = remembered(_survey)(parts)
    place = options if known or is_scale else st.sidebar.container(border=True)
    with place:
        st.markdown("**Which values are which state?**")
        is_mapped = len(labels) <= _MOST_LABELS and not (is_numeric and known)
        if is_scale:
            st.caption("They are read as a scale. Choose here only to have three states instead.")
        mapping = _mapping(labels, known) if is_mapped else {}
        missing = st.multiselect(
            "Values that mean no answer",
            list(dict.fromkeys([*labels, *st.session_state.get("opinion.missing", [])])),
            accept_new_options=True,
            placeholder="None",
            **kept("opinion.missing", []),
        )
        if not is_numeric or known:
            return Coding({} if mapping == known else mapping, missing=missing)
        if not is_scale and st.checkbox("The numbers are a scale", **kept("opinion.scale", False)):
            return Coding(missing=missing, scale=True)
        above, below = (
            st.number_input(label, value=None, format="%g", placeholder="No threshold", **kept(key, None))
            for label, key in (("+1 above", "opinion.above"), ("−1 below", "opinion.below"))
        )
    unmapped = [label for label in labels if label not in mapping and label not in missing]
    if mapping and unmapped and above is None and below is None:
        raise UnknownStates(f"Say which state each of these is, too: {', '.join(unmapped)}.")
    return Coding(mapping, above, below, missing)


def _survey(parts: Sequence[Observations]) -> tuple[list[str], bool, dict[str, int], bool]:
    """The values (or a few more than can be mapped), whether all are numbers, and what they say unaided.

    That is each one's state, or else whether they are a scale.
    """
    text = pd.Series(reading.values_of(parts), dtype="str")
    text = text[~is_missing(text)]
    is_numeric = bool(text.str.contains(r"^[^a-zA-Z]*\d").all())
    labels = text.sort_values(
        key=(lambda cells: pd.to_numeric(cells, errors="coerce")) if is_numeric else None
    )
    ends = list(dict.fromkeys([*labels.iloc[:_MOST_LABELS], *labels.iloc[-3:]]))
    try:
        cells = Coding().apply(labels.tolist(), "").cells
    except UnknownStates:
        return ends, is_numeric, {}, False
    if cells.dtype.kind == "f" or not len(cells):
        return ends, is_numeric, {}, True
    return ends, is_numeric, dict(zip(labels, cells.tolist(), strict=True)), False


def _mapping(labels: list[str], known: dict[str, int]) -> dict[str, int]:
    mapping = {}
    for label in labels:
        state = kept(f"opinion.map.{label}", list(_STATES)[known[label] + 1] if label in known else None)
        if chosen := st.segmented_control(plain(label), list(_STATES), **state):
            mapping[label] = _STATES[chosen]
    return mapping


def _table(path: Path, network: Network) -> Table:
    return picker.reading(shapes.read_table, path)(path, network)


def _history(
    parts: list[Observations], network: Network, coding: dict[str, Any], order: bool | None
) -> History:
    return reading.to_history(parts, network, Coding(**coding), order)
