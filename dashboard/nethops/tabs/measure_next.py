"""Measure next: the pairs that would tell most, and what follows from setting them."""

from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from hopscope.dashboard.nethops.tabs import settled, watch
from hopscope.dashboard.nethops.tabs import subject as subjects
from hopscope.dashboard.nethops.tabs.subject import Subject
from hopscope.dashboard.nethops.tabs.view import View, beside, marked, share_bar
from hopscope.dashboard.shell.memory import remembered
from hopscope.dashboard.widgets import plain, progress_bar, table
from hopscope.engine import nethops
from hopscope.engine.nethops.answers import words
from hopscope.engine.percentages import percent
from hopscope.engine.reports import About

__all__ = ["show"]

_SOBOL = (
    "Sobol' (2001), Global sensitivity indices for nonlinear mathematical models and their Monte Carlo estimates, "
    "Mathematics and Computers in Simulation 55."
)
_ROWS = 200


def show(view: View) -> None:
    picture, side = beside()
    with picture:
        settings = view.play(hops := view.animate())
    with side:
        subject = subjects.choose(view, "nethops.next_statistic", "shortest_path", only_numbers=True)
        with progress_bar() as progress:
            ranking = remembered(nethops.measure_next, heavy=len(hops.graph.edges) > 500, waiting=progress)(
                hops, *subject.request, seed=hops.seed, details=True, progress=progress
            )
        advice = words.next_pair(ranking, subject.statistic, subject.nodes, view.naming, view.graph.directed)
        st.markdown(f"**{plain(advice)}**")
        marks = subject.marks
        if best := words.best_pair(ranking):
            marks |= {"highlight_edges": [best]}
            with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
                st.markdown("If it is", width="content")
                settled.buttons(view, *best, key="best")
        finding, only = _result(view, hops, subject, marks)
    with picture:
        settings = marked(settings, hops, marks, only)
        view.offer(hops, settings, watch.describing(view, hops, finding), statistic=subject.request)
    if len(ranking):
        if ranking.attrs["variance"]:
            _ranking(view, subject, ranking, advice)
        _any_pair(view, ranking)


def _result(
    view: View, hops: nethops.Hops, subject: Subject, marks: dict[str, Any]
) -> tuple[str, tuple[int, ...] | None]:
    """The finding, and the frames of the bar that was clicked."""
    series = {f"These {len(hops)} frames": remembered(hops.statistic)(*subject.request)}
    if view.graph is not view.unsettled:
        series["Before"] = remembered(view.animate(view.unsettled).statistic)(*subject.request)
    now, *before = (words.answer(subject.statistic, own, subject.names) for own in series.values())
    st.markdown(plain(now))
    only = watch.distribution_of(view, hops, subject, series, now, marks)
    if before:
        st.caption(plain(f"Before: {before[0]}"))
    return now, only


def _ranking(view: View, subject: Subject, ranking: pd.DataFrame, advice: str) -> None:
    st.subheader("The pairs that would tell most")
    draws = ranking.attrs["draws"]
    st.caption(f"Each pair's gain is for that pair alone, estimated from {draws:,} networks.")
    whole = ranking.assign(**{end: ranking[end].map(view.naming) for end in ("source", "target")})
    number = st.column_config.NumberColumn
    form = "percent" if subject.statistic.kind in ("share", "event") else "%.3g"
    no_path = " No path counts as one step more than the longest." * (
        subject.statistic.name == "shortest_path"
    )
    columns = {
        "gain": number(format="%.3g", help="The variance that settling the pair removes, on average."),
        "probability": number(format="percent"),
        "share": share_bar("share of variance"),
        "if_present": number("mean if present", format=form, help=f"The statistic's mean.{no_path}"),
        "if_absent": number("mean if absent", format=form),
    }

    def about() -> About:
        asking = (
            f"table = nethops.measure_next(hops, {subject.source}, seed={view.drawing['seed']}, details=True)"
        )
        lines = [view.animating, asking]
        return view.about("What to measure next", advice, lines, _SOBOL, Draws=draws, **subject.settings)

    key = "nethops:next-table"
    table(
        whole.head(_ROWS), "measure-next", key=key, column_config=columns, lines=7, whole=whole, about=about
    )


def _any_pair(view: View, ranking: pd.DataFrame) -> None:
    st.subheader("Set any pair")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        source, target = (
            subjects.node_box(view, label, f"nethops:{end}", view.graph.nodes, ranking[end].iloc[0])
            for label, end in (("Source", "source"), ("Target", "target"))
        )
        pair = np.array([[view.graph.index(source), view.graph.index(target)]])
        chance = 0.0 if source == target else float(view.graph.pair_probability(pair)[0])
        settled.buttons(view, source, target, key="any", disabled=chance in (0, 1))
    st.caption(
        f"Its probability is {percent(chance)}." + " Only an uncertain pair can be set." * (chance in (0, 1))
    )
