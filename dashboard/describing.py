"""Describing a page's result for a report, with a program that reads the same data and works it out again."""

from collections.abc import Mapping, Sequence
from typing import Any

import streamlit as st

from hopscope.dashboard import picker
from hopscope.engine.reports import About

__all__ = ["described", "note_reading", "note_step"]


def note_reading(page: str, variable: str, *lines: str) -> None:
    """Keep the Python that reads the page's data into `variable`. A data set needs no `lines`.

    Call it on each run, beside the reading itself. With own files and no `lines`, there is no program.
    """
    if dataset := picker.chosen_dataset(page):
        lines = (f"{variable} = next(one for one in {page}.DATASETS if one.key == {dataset.key!r}).load()",)
    st.session_state[f"{page}:python"] = lines


def note_step(page: str, *lines: str) -> None:
    """Add what the page then does to its data."""
    if before := st.session_state[f"{page}:python"]:
        st.session_state[f"{page}:python"] = (*before, *lines)


def described(
    page: str,
    title: str,
    finding: str,
    lines: Sequence[str],
    settings: Mapping[str, Any],
    *,
    seed: int | None,
    citation: str,
    simulated: bool = False,
) -> About:
    """`lines` go on from the reading, and set `result`. Imports among them move to the top."""
    reading = st.session_state[f"{page}:python"]
    every = [f"from hopscope.engine import {page}", *reading, *lines, "print(result)"]
    imports = {line for line in every if line.startswith(("from ", "import "))}
    program = [*sorted(imports), "", *(line for line in every if line not in imports)]
    return About(
        title,
        finding,
        {name: value for name, value in settings.items() if value not in (None, "")},
        seed,
        citation,
        "\n".join(program) if reading else "",
        simulated or picker.is_simulated(page),
    )
