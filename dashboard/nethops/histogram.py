"""A statistic's distribution beside the player. It follows the player in the browser, with no rerun."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
import streamlit as st

from hopscope.dashboard import components
from hopscope.dashboard.reports import adding
from hopscope.dashboard.widgets import actions, chart, csv_button
from hopscope.engine.nethops.measuring import distribution
from hopscope.engine.nethops.measuring.statistics import Statistic
from hopscope.engine.render.theme import NEUTRAL, PALETTE
from hopscope.engine.reports import About

if TYPE_CHECKING:
    import plotly.graph_objects as go

__all__ = ["offer_figure", "show"]


def show(
    statistic: Statistic,
    series: dict[str, np.ndarray],
    about: Callable[[], About],
    *,
    key: str,
    player: str,
    frames: int,
    marks: dict[str, Any],
    identity: list[str],
    title: str | None = None,
) -> tuple[int, ...] | None:
    """The first of `series` has bars, and starts with the values of the `player`'s `frames`.

    The player is told to highlight `marks`. A bar that was clicked stays so for as long as `identity` does,
    and its frames are returned.
    """
    bins, title = distribution.bins(statistic, *series.values()), title or statistic.title
    shares = dict(zip(series, bins.shares(), strict=True))
    colours = None
    if statistic.kind == "colour":
        colours = [NEUTRAL if value < 0 else PALETTE[int(value) % len(PALETTE)] for value in bins.values]
    chosen = st.session_state.get("nethops.bar") or {}
    bar = chosen["name"] if chosen.get("of") == identity else None

    def keep() -> None:
        st.session_state["nethops.bar"] = {"of": identity, "name": str(st.session_state[key]["bar"]["name"])}

    def figure() -> "go.Figure":
        from hopscope.engine.nethops.answers import figures

        return figures.histogram(bins.names, shares, title, colours)

    components.mount(
        "histogram",
        key=key,
        on_bar_change=keep,
        data={
            "player": player,
            "title": title,
            "names": bins.names,
            "series": [{"name": name, "shares": own.tolist()} for name, own in shares.items()],
            "frameBins": bins.indices[0][:frames].tolist(),
            "colours": colours,
            "marks": marks,
            "chosen": bar,
        },
    )
    with offer_figure(figure, about, key):
        csv_button(
            lambda: pd.DataFrame({statistic.name: bins.names, **shares}), statistic.name, key=f"{key}:csv"
        )
    is_chosen = np.array(bins.names)[bins.indices[0][:frames]] == bar
    return tuple(np.flatnonzero(is_chosen).tolist()) or None


def offer_figure(figure: Callable[[], "go.Figure"], about: Callable[[], About], key: str) -> Any:
    """The row of buttons beneath a chart that the browser draws. Its files are made from `figure`."""
    with (row := actions(key)):
        menu = st.popover(
            "SVG, PNG", icon=":material/image:", type="tertiary", key=f"{key}:menu", on_change="rerun"
        )
        if menu.open:
            with menu:
                chart(figure(), key=f"{key}:chart", width=640)
        adding.chart(figure, about, key=key)
    return row
