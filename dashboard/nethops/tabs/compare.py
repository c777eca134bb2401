"""Compare: two networks side by side, and how they differ."""

from dataclasses import replace
from typing import Any

import streamlit as st

from hopscope.dashboard.nethops import histogram
from hopscope.dashboard.nethops.tabs import sharing, versus
from hopscope.dashboard.nethops.tabs import subject as subjects
from hopscope.dashboard.nethops.tabs.view import NETHOPS, View, beside, marked, share_bar
from hopscope.dashboard.shell.memory import remembered
from hopscope.dashboard.widgets import errors_shown, plain, progress_bar, table
from hopscope.engine import nethops
from hopscope.engine.nethops.answers import words
from hopscope.engine.nethops.measuring import distribution
from hopscope.engine.reports import About, call

__all__ = ["show"]

_PLAYER = "nethops:compare_player"
_DISTANCES = "Wills and Meyer (2020), Metrics for graph comparison: a practitioner's guide, PLOS ONE 15(2)."
_ROWS = 200


def show(view: View) -> None:
    result, details = st.container(), st.container()
    with result, errors_shown():
        if two := versus.choose(view, details):
            sharing.offer(view, two)
            _compare(view, two)


def _compare(view: View, two: versus.Two) -> None:
    options: dict[str, Any] = {"names": two.names}
    options |= {
        name: view.drawing[name] for name in ("seed", "dependence", "reciprocity") if name in view.drawing
    }
    is_heavy = sum(len(graph.edges) for graph in two.graphs) > 2000

    def compared(name: str, *nodes: str, **more: Any) -> nethops.Comparison:
        with progress_bar() as progress:
            comparing = remembered(nethops.compare, heavy=is_heavy, waiting=progress)
            return comparing(two.graphs[0], two.graphs[1], name, *nodes, progress=progress, **options, **more)

    # What does not depend on the statistic is worked out once.
    overall, playing = (
        compared("edges", draws=2),
        {name: view.drawing[name] for name in ("frames", "seed", "colours")},
    )
    picture, side = beside()
    with picture:
        with progress_bar() as progress:
            hops = remembered(overall.animate)(progress=progress, **playing)
        settings = view.play(hops, _PLAYER)
    with side:
        shared = set(two.graphs[0].nodes) & set(two.graphs[1].nodes)
        subject = subjects.choose(
            view, "nethops.compare_statistic", "density", only_numbers=True, among=shared
        )
        found = compared(*subject.request)
        finding = words.difference(found, view.naming)
        st.markdown(f"**{plain(finding)}**")

    def about(title: str, said: str, line: str, citation: str = NETHOPS, **settings: Any) -> About:
        lines = [
            two.program,
            f"comparison = {call('nethops.compare', 'first', 'second', subject.source, **options)}",
        ]
        doubts = dict.fromkeys(doubt for graph in two.graphs for doubt in graph.doubts)
        own = view.about(
            title, said, [*lines, line], citation, Compared=" and ".join(found.names), **settings
        )
        return replace(own, cautions=tuple(doubts))

    draws, statistic = len(found.differences), words.as_difference(found.statistic)
    title = words.subtraction(found)
    with side:
        only = histogram.show(
            statistic,
            {f"{draws:,} draws of each": found.differences},
            lambda: about(title, finding, "values = comparison.differences", Draws=draws, **subject.settings),
            key="nethops:differences",
            player=_PLAYER,
            frames=len(hops),
            marks=subject.marks,
            identity=[*subject.request, hops.graph.fingerprint],
            title=title,
        )
        st.markdown(plain(distribution.describe(statistic, found.differences, "draws")))
        for note in overall.notes:
            st.caption(plain(note))
    with picture:
        animating = f"hops = {call('comparison.animate', **playing)}"
        view.offer(
            hops,
            marked(settings, hops, subject.marks, only),
            lambda saving: about(
                " and ".join(found.names), finding, f"{animating}\n{saving}", Frames=len(hops)
            ),
            key=_PLAYER,
        )
    if shared:
        _changes(view, overall, about)
    _distances(overall, about)


def _changes(view: View, overall: nethops.Comparison, about: Any) -> None:
    st.subheader("Which edges changed?")
    st.markdown(plain(finding := words.changed(overall, view.naming)))
    if (rows := overall.changes).empty:
        return
    rows = rows.assign(
        **{end: rows[end].map(view.naming) for end in ("source", "target")},
        only_in=rows["only_in"].map(dict(zip(("first", "second"), overall.names, strict=True))),
    )
    number = st.column_config.NumberColumn
    columns = {
        "p_first": number(f"in {overall.names[0]}", format="percent"),
        "p_second": number(f"in {overall.names[1]}", format="percent"),
        "only_in": "only in",
        "probability": share_bar("chance of that"),
    }
    table(
        rows.head(_ROWS),
        "changed-edges",
        key="nethops:changes-table",
        column_config=columns,
        lines=7,
        whole=rows,
        about=lambda: about("Which edges changed?", finding, "table = comparison.changes"),
    )


def _distances(overall: nethops.Comparison, about: Any) -> None:
    st.subheader("How far apart are they?")
    st.markdown(plain(finding := words.distance(overall)))
    meanings = {
        "between": (
            "between them",
            "The mean distance between a draw of each. Nine in ten lie from low to high.",
        ),
        "within": ("uncertainty alone", "The same, between two draws of one network."),
    }
    columns: dict[str, Any] = {
        "distance": st.column_config.TextColumn(
            help="Edit: the pairs that only one of the two joins. Spectral: the Euclidean distance between "
            "the ten largest eigenvalues of the adjacency matrices, with directions dropped."
        )
    }
    for name, (label, meaning) in meanings.items():
        columns[name] = st.column_config.NumberColumn(label, format="%.2f", help=meaning)
        for end in ("low", "high"):
            columns[f"{name}_{end}"] = st.column_config.NumberColumn(f"{label}: {end}", format="%.2f")
    table(
        overall.distances.reset_index(),
        "distances",
        key="nethops:distances-table",
        column_config=columns,
        about=lambda: about("How far apart are they?", finding, "table = comparison.distances", _DISTANCES),
    )
