"""The button that adds a player, chart or table to a report. Nothing is worked out until it is clicked.

Each function draws one small button where it is called. `key` is that of the thing itself. It starts with the page's
name and a colon, and must be the same whenever the page has the same state, since a refresh finds it by its key.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import streamlit as st

from hopscope.dashboard.shell import access, uploads
from hopscope.engine import reports
from hopscope.engine.reports import About, Item, making

if TYPE_CHECKING:
    import pandas as pd
    import plotly.graph_objects as go

    from hopscope.engine.render.scene import Scene
    from hopscope.engine.render.settings import PlayerSettings

__all__ = ["REFRESHING", "Offer", "chart", "offer", "player", "table"]

Describe = Callable[[], About]
REFRESHING = "report:refreshing"
"""In the session's state, the key of the thing that is to replace the item that its page was opened from."""


@dataclass(frozen=True)
class Offer:
    key: str
    make: Callable[[int], Item]
    """From the number of rows to show, which only a table heeds."""
    rows: int = 0
    study: str | None = None
    """For a study's result, the study's mark from before its answers were read."""
    state: Mapping[str, Any] | None = None
    """The view, where that is not all that its page keeps."""

    @property
    def page(self) -> str:
        return self.key.partition(":")[0]


def player(scene: "Scene", settings: "PlayerSettings", about: Describe, *, key: str) -> None:
    """`key` is the player's own, so that the item gets the frame and the zoom that show at the click."""
    from hopscope.dashboard.player import on_screen

    def make(_: int) -> Item:
        return reports.player(scene, _credited(about, key), on_screen(key, settings).settings)

    with st.container(key=f"snapshot-report-{key}", width="content"):
        offer(Offer(key, make))


def chart(figure: "go.Figure | Callable[[], go.Figure]", about: Describe, *, key: str) -> None:
    """A function gives the figure only when it is asked for."""
    offer(
        Offer(key, lambda _: reports.chart(figure() if callable(figure) else figure, _credited(about, key)))
    )


def table(rows: "pd.DataFrame", about: Describe, *, key: str, total: int = 0, **options: Any) -> None:
    """`options` are those given to `st.dataframe`, which say what columns show, and how.

    `total` is how many rows there are, if the page has only the first.
    """

    def make(lines: int) -> Item:
        shown, formats = _as_shown(rows, options.get("column_order"), options.get("column_config") or {})
        top = making.shown_rows(shown, lines, formats).model_copy(update={"total": total or len(rows)})
        return making.described(_credited(about, key), table=top)

    offer(Offer(key, make, len(rows)))


def offer(offered: Offer) -> None:
    work = st.session_state.get(f"{offered.page}:open")
    if not access.current().has_all_pages or getattr(work, "link", None):
        return  # a guest link's view saves nothing
    private = offered.study is None and uploads.shows_study_data()
    is_clicked = st.button(
        "Add to report",
        icon=":material/post_add:",
        type="tertiary",
        key=f"{offered.key}:report",
        disabled=private,
        help="A study's results go into a report from the study's own page." if private else None,
    )
    # A view that has become an analysis has been changed, and is no longer the item's.
    is_wanted = st.session_state.get(REFRESHING) == offered.key and not getattr(work, "id", None)
    if not private and (is_clicked or is_wanted):
        from hopscope.dashboard.reports import taking

        (taking.ask if is_clicked else taking.refresh)(offered)


def _credited(about: Describe, key: str) -> About:
    from hopscope.dashboard import picker

    said = about()
    citations = dict.fromkeys(filter(None, [said.citation, picker.credit(key.partition(":")[0])]))
    return replace(said, citation="\n\n".join(citations))


def _as_shown(
    rows: "pd.DataFrame", order: Sequence[str] | None, config: Mapping[str, Any]
) -> tuple["pd.DataFrame", dict[str, str]]:
    """The columns that `st.dataframe` would show, under their labels, and their formats by label."""
    labels, formats = {}, {}
    for name in (name for name in order or rows.columns if name in rows):
        column = config.get(name, {})
        column = {"label": column} if isinstance(column, str) else column
        if column is None or column.get("hidden"):
            continue
        labels[name], kind = column.get("label") or str(name), column.get("type_config") or {}
        if form := kind.get("format") or ("percent" if kind.get("type") == "progress" else None):
            formats[labels[name]] = form.replace("%,", "%")
    return rows[list(labels)].rename(columns=labels), formats
