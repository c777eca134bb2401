"""Watch: the animation, beside one statistic's distribution."""

from collections.abc import Callable
from typing import Any

import numpy as np
import streamlit as st

from hopscope.dashboard.nethops import handover, histogram
from hopscope.dashboard.nethops.tabs import subject as subjects
from hopscope.dashboard.nethops.tabs.subject import Subject
from hopscope.dashboard.nethops.tabs.view import PLAYER, View, beside, marked, share_bar
from hopscope.dashboard.shell import access
from hopscope.dashboard.shell.memory import remembered
from hopscope.dashboard.widgets import plain, progress_bar, table
from hopscope.engine import nethops
from hopscope.engine.nethops.answers import words
from hopscope.engine.nethops.edge_models import Model
from hopscope.engine.nethops.measuring import distribution
from hopscope.engine.nethops.measuring.representative import Check
from hopscope.engine.percentages import percent
from hopscope.engine.reports import About
from hopscope.engine.runtime.progress import Progress

__all__ = ["describing", "distribution_of", "show"]


def show(view: View) -> None:
    picture, side = beside()
    with picture:
        settings = view.play(hops := view.animate())
    with side:
        subject = subjects.choose(view, "nethops.statistic", "edges")
        with progress_bar() as progress:
            check, series = _measured(hops, subject.request, progress=progress)
        own, *others = series.values()
        finding = words.answer(subject.statistic, own, subject.names)
        st.markdown(f"**{plain(finding)}**")
        only = distribution_of(view, hops, subject, series, finding, subject.marks)
        if subject.statistic.kind not in ("event", "colour"):
            st.markdown(plain(distribution.describe(subject.statistic, own)))
        if len(others) > 1:
            st.markdown(
                plain(f"With independent edges: {distribution.describe(subject.statistic, others[1])}")
            )
        warning = ":orange[:material/warning:] " if check and not check.representative else ""
        st.caption(warning + plain(distribution.verdict(subject.statistic, check)))
    settings = marked(settings, hops, subject.marks, only)
    with picture, view.offer(hops, settings, describing(view, hops, finding), statistic=subject.request):
        if access.current().is_member:
            handover.offer_study(hops, view.name, view.drawing, view.appearance, settings)
    _stability(view, hops)


def describing(view: View, hops: nethops.Hops, finding: str, *lines: str) -> Callable[[str], About]:
    """For `View.offer`."""
    return lambda saving: view.about(view.name, finding, [view.animating, *lines, saving], Frames=len(hops))


def distribution_of(
    view: View,
    hops: nethops.Hops,
    subject: Subject,
    series: dict[str, np.ndarray],
    finding: str,
    marks: dict[str, Any],
) -> tuple[int, ...] | None:
    """Gives the frames of the bar that was clicked, if any."""

    def about() -> About:
        lines = [view.animating, f"values = hops.statistic({subject.source})"]
        return view.about(subject.statistic.title, finding, lines, Frames=len(hops), **subject.settings)

    return histogram.show(
        subject.statistic,
        series,
        about,
        key="nethops:histogram",
        player=PLAYER,
        frames=len(hops),
        marks=marks,
        identity=[*subject.request, hops.graph.fingerprint],
    )


@remembered
def _measured(
    hops: nethops.Hops, request: tuple[str, ...], *, progress: Progress
) -> tuple[Check | None, dict[str, np.ndarray]]:
    check = nethops.check(hops, *request, progress=progress)
    series = {f"These {len(hops)} frames": hops.statistic(*request)}
    if check:
        series[f"{len(check.draws):,} more draws"] = check.draws
    if hops.model.dependence != "independent":
        series["If independent"] = nethops.draws(hops, *request, model=Model(), progress=progress)
    return check, series


def _stability(view: View, hops: nethops.Hops) -> None:
    st.subheader("How settled is each node?")
    st.caption(
        "The nodes at the top change community most often from frame to frame, so theirs is most in doubt."
    )
    bars = {
        "in usual community": share_bar(),
        "stability": st.column_config.NumberColumn(
            "the paper's stability",
            help="One more than the most frames that a node spends tied to one neighbour in its own community. "
            "It is low wherever ties are uncertain, even if the community is not.",
        ),
    }
    rows = remembered(hops.stability_table)()
    rows = rows.assign(node=rows["node"].map(view.naming))

    def about() -> About:
        node, share = rows.iloc[0][["node", "in usual community"]]
        finding = (
            f"The least settled node, {node}, is in its usual community in {percent(share)} of networks."
        )
        lines = [view.animating, "table = hops.stability_table()"]
        return view.about("How settled is each node?", finding, lines, Frames=len(hops))

    table(rows, "stability", key="nethops:stability-table", column_config=bars, lines=7, about=about)
