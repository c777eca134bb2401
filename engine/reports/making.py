"""Making an item of a player, chart or table. It keeps what is shown, and nothing that lay behind."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from hopscope import __version__
from hopscope.engine.percentages import percent
from hopscope.engine.render.settings import PlayerSettings
from hopscope.engine.reports.about import About
from hopscope.engine.reports.items import Item, Player, Table

if TYPE_CHECKING:
    import pandas as pd
    import plotly.graph_objects as go

    from hopscope.engine.render.scene import Scene

__all__ = ["chart", "described", "player", "shown_figure", "shown_rows", "table"]

_UNSEEN = ("hovertext", "hovertemplate", "hoverinfo", "hoverlabel", "ids", "meta", "uid")
_UNSEEN_IN_LAYOUT = ("meta", "updatemenus", "sliders", "uirevision", "selectionrevision", "datarevision")


def player(scene: "Scene", about: About, settings: PlayerSettings | None = None) -> Item:
    """A live player, for a report.

    Attributes that only hovering shows stay behind. So do the nodes' names if labels are off or show something
    else, and their colours if those are off.

    Parameters
    ----------
    scene : Scene
        Such as `Hops.scene` gives.
    about : About
        What it shows.
    settings : PlayerSettings, optional
        How the player starts.

    Returns
    -------
    Item

    Examples
    --------
    >>> from hopscope.engine import nethops
    >>> hops = nethops.animate(nethops.DATASETS["karate"].load(), frames=5)
    >>> player(hops.scene(), About("The club", "It has two sides.")).player.settings.view
    'animated'
    """
    settings = (settings or PlayerSettings()).suited_to(scene).for_nodes(scene.labels)
    shown, hidden = replace(scene, details={}), set(settings.hidden)
    if not settings.labels:
        shown = replace(shown, labels=[str(number + 1) for number in range(len(scene.labels))], captions=None)
        hidden |= {"labels", "search"}
    elif scene.captions is not None:
        shown = replace(shown, labels=_told_apart(scene.captions))
    if not settings.colours:
        shown, hidden = replace(shown, colours=None, legend=(), legend_title=""), hidden | {"colours"}
    name = dict(zip(scene.labels, shown.labels, strict=True))
    renamed = {
        "highlight_nodes": tuple(name[node] for node in settings.highlight_nodes),
        "highlight_edges": tuple((name[one], name[other]) for one, other in settings.highlight_edges),
        "path": settings.path and (name[settings.path[0]], name[settings.path[1]]),
        "hidden": tuple(sorted(hidden)),
    }
    return described(
        about, player=Player(scene=shown.to_bytes(), settings=settings.model_copy(update=renamed))
    )


def chart(figure: "go.Figure", about: About) -> Item:
    """A chart, for a report. What only hovering shows stays behind, and so do hidden traces.

    Parameters
    ----------
    figure : plotly.graph_objects.Figure
        The chart.
    about : About
        What it shows.

    Returns
    -------
    Item

    Examples
    --------
    >>> import plotly.graph_objects as go
    >>> figure = go.Figure(go.Bar(y=[3, 1], hovertext=["Ann", "Bo"]))
    >>> chart(figure, About("Ties", "One has three.")).chart["data"]
    [{'y': [3, 1], 'type': 'bar'}]
    """
    return described(about, chart=shown_figure(figure))


def table(
    rows: "pd.DataFrame", about: About, *, lines: int = 10, formats: Mapping[str, str] | None = None
) -> Item:
    """The top of a table, for a report. Later rows and the index stay behind.

    Parameters
    ----------
    rows : pandas.DataFrame
        The table, with only the columns to show.
    about : About
        What it shows.
    lines : int, default 10
        How many rows to show.
    formats : mapping, optional
        By column, "percent" or a format such as "%.2f". Other numbers get three significant digits.

    Returns
    -------
    Item

    Examples
    --------
    >>> import pandas as pd
    >>> rows = pd.DataFrame({"node": ["Ann", "Bo"], "chance": [0.42, 0.1]})
    >>> table(rows, About("Chances", "Ann leads."), lines=1, formats={"chance": "percent"}).table.rows
    [['Ann', '42%']]
    """
    return described(about, table=shown_rows(rows, lines, formats))


def described(about: About, **parts: Any) -> Item:
    settings = {str(name): _in_words(value) for name, value in about.settings.items() if value is not None}
    fields: dict[str, Any] = vars(about) | {"settings": settings, "software": f"Hopscope {__version__}"}
    return Item(**fields, **parts)


def shown_figure(figure: "go.Figure") -> dict[str, Any]:
    whole = json.loads(figure.to_json())
    layout = {name: value for name, value in whole["layout"].items() if name not in _UNSEEN_IN_LAYOUT}
    for annotation in layout.get("annotations", ()):
        annotation.pop("hovertext", None)
    return {"data": [_shown_trace(trace) for trace in whole["data"] if _is_drawn(trace)], "layout": layout}


def shown_rows(rows: "pd.DataFrame", lines: int, formats: Mapping[str, str] | None = None) -> Table:
    from hopscope.engine.tables.spreadsheet import to_csv

    top = rows.head(lines)
    columns = [_cells(cells, (formats or {}).get(str(name))) for name, cells in top.items()]
    return Table(
        columns=[str(name) for name in top.columns],
        rows=[list(row) for row in zip(*columns, strict=True)],
        numeric=[kind.kind in "iuf" for kind in top.dtypes],
        total=len(rows),
        csv=to_csv(top),
    )


def _is_drawn(trace: dict[str, Any]) -> bool:
    """Points without opacity are there only to be hovered over or clicked."""
    is_bait = trace.get("mode") == "markers" and trace.get("marker", {}).get("opacity") == 0
    return trace.get("visible", True) is True and trace.get("opacity") != 0 and not is_bait


def _shown_trace(trace: dict[str, Any]) -> dict[str, Any]:
    template = str(trace.get("texttemplate", ""))
    if trace["type"].startswith("scatter"):
        writes_text = "text" in trace.get("mode", "")
    else:
        writes_text = trace.get("textposition") != "none" and (trace["type"] != "heatmap" or bool(template))
    unseen = set(_UNSEEN)
    if not writes_text or (template and "%{text" not in template):
        unseen.add("text")
    if not (writes_text and "%{customdata" in template):
        unseen.add("customdata")
    return {name: value for name, value in trace.items() if name not in unseen}


def _told_apart(captions: Sequence[str]) -> list[str]:
    if max(Counter(captions).values(), default=1) == 1:
        return list(captions)
    return [f"{caption} ({number})" for number, caption in enumerate(captions, 1)]


def _cells(column: "pd.Series", form: str | None) -> list[str]:
    values = column.astype("str") if column.dtype.kind in "mM" else column  # which leaves out a time of 00:00
    return [
        "" if gap else _cell(value, form) for value, gap in zip(values.tolist(), column.isna(), strict=True)
    ]


def _cell(value: Any, form: str | None) -> str:
    if isinstance(value, bool) or not isinstance(value, int | float):
        return _in_words(value)
    if form == "percent":
        return percent(value)
    if form and "%" in form:
        return form % value
    if isinstance(value, int):
        return f"{value:,}" if form else str(value)  # a year or an id takes no comma
    return f"{value:.3g}" if abs(value) < 100 else f"{value:,.0f}"


def _in_words(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list | tuple):
        return ", ".join(map(_in_words, value))
    return f"{value:g}" if isinstance(value, float) else str(value)
