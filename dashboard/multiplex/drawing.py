"""A layer's observed edges and predicted links, on a layout or a map that all the layers share."""

from dataclasses import dataclass

import numpy as np
import plotly.graph_objects as go

from hopscope.engine.graphs.layout import stress_layout
from hopscope.engine.multiplex import Multiplex
from hopscope.engine.render import theme
from hopscope.engine.render.theme import chart_text
from hopscope.engine.runtime import cache

__all__ = ["MOST_NAMED", "Canvas", "canvas", "layer_figure"]

PREDICTED = theme.PALETTE[5]
_MOST_NODES = 1200
_MOST_EDGES = 8000
_NEIGHBOURHOOD = 400
MOST_NAMED, _ALL_NAMED = 80, 40
_STRENGTHS = (0.1, 0.3, 0.6)


@dataclass(frozen=True, eq=False)
class Canvas:
    positions: np.ndarray
    """Nodes × 2, NaN for those that are not drawn."""
    is_map: bool
    note: str = ""


def canvas(net: Multiplex, predicted: np.ndarray) -> Canvas:
    """Every node with an edge or a prediction; in a large network, the ends of `predicted` and their neighbours."""
    drawn, note = np.union1d(np.flatnonzero(net.degrees.any(axis=0)), predicted[:, 1:]), ""
    if len(drawn) > _MOST_NODES or net.layer_sizes.max() > _MOST_EDGES:
        ends = list(dict.fromkeys(predicted[:, 1:].ravel().tolist()))[: _NEIGHBOURHOOD // 2] or drawn[:1]
        closeness = net.union[ends].sum(axis=0)
        closeness[ends] = np.inf
        drawn = np.sort(np.argsort(-closeness)[: min(_NEIGHBOURHOOD, np.count_nonzero(closeness))])
        note = f"Only the {len(drawn):,} nodes nearest to the likeliest links are drawn."
    positions = np.full((len(net.nodes), 2), np.nan)
    if net.coordinates is not None and np.isfinite(net.coordinates[drawn]).mean() > 0.9:
        positions[drawn] = net.coordinates[drawn]
        if unplaced := int(np.isnan(positions[drawn]).any(axis=1).sum()):
            note = f"{note} Nodes without coordinates ({unplaced:,}) are not drawn."
        return Canvas(positions, True, note)
    edges = np.column_stack(net.union[drawn][:, drawn].nonzero())
    laid_out = cache.cached(
        "multiplex-layout", (len(drawn), edges), lambda: {"xy": stress_layout(len(drawn), edges)}
    )
    positions[drawn] = laid_out["xy"]
    return Canvas(positions, False, note)


def _worth_naming(nodes: np.ndarray, predicted: np.ndarray, focus: int | None) -> np.ndarray:
    """All of a few nodes. Of more, whose names would cover each other, the ends of the likeliest links."""
    likeliest = list(dict.fromkeys(predicted.ravel().tolist()))[: _ALL_NAMED // 2]
    return (len(nodes) <= _ALL_NAMED) | np.isin(nodes, likeliest) | (nodes == focus)


def layer_figure(
    net: Multiplex,
    view: Canvas,
    layer: int,
    predicted: np.ndarray,
    boldness: np.ndarray,
    captions: np.ndarray,
    *,
    title: str,
    focus: int | None,
    height: int,
) -> go.Figure:
    """`predicted` has a source and a target in each row. Each has a `boldness` from 0 to 1, and a caption.

    `title` is text for Plotly.
    """
    xy, names = view.positions, np.array(net.nodes, dtype=object)
    placed = np.isfinite(xy).all(axis=1)
    observed = net.edges[net.edges[:, 0] == layer, 1:]
    observed = observed[placed[observed].all(axis=1)][:_MOST_EDGES]
    visible = placed[predicted].all(axis=1)
    predicted, captions = predicted[visible], captions[visible]
    lines = theme.strokes(xy[observed], theme.NEUTRAL, 0.8, 0.5 if len(observed) < 500 else 0.3)
    strength = np.digitize(boldness[visible], _STRENGTHS)
    for level in np.unique(strength):
        lines += theme.strokes(xy[predicted[strength == level]], PREDICTED, 1 + 0.6 * level, 0.5 + level / 6)
    figure = go.Figure(layout={"shapes": lines})

    nodes, arrow = np.flatnonzero(placed), "→" if net.directed else "–"
    active = net.degrees[layer, nodes] > 0
    size = 7 if len(nodes) <= MOST_NAMED else 4
    labels = [chart_text(name) for name in names[nodes]]
    named = height > 400 and len(nodes) <= MOST_NAMED
    figure.add_scatter(
        x=xy[nodes, 0],
        y=xy[nodes, 1],
        mode="markers+text" if named else "markers",
        text=np.where(_worth_naming(nodes, predicted, focus), labels, "") if named else labels,
        hovertext=labels if named else None,
        textposition="top center",
        textfont={"size": 11},
        hoverinfo="text",
        cliponaxis=False,
        marker={
            "size": np.where(active, size, size - 2),
            "color": np.where(active, theme.ACCENT, "rgba(138, 148, 163, 0.45)"),
            "line": {"width": 0},
            "opacity": 1,
        },
    )
    along = xy[predicted[:, 1]] - xy[predicted[:, 0]]
    middle = xy[predicted[:, 0]] + along * (0.7 if net.directed else 0.5)
    figure.add_scatter(
        x=middle[:, 0],
        y=middle[:, 1],
        mode="markers",
        hoverinfo="text",
        text=[
            chart_text(f"{source} {arrow} {target}: {caption}")
            for (source, target), caption in zip(names[predicted], captions, strict=True)
        ],
        marker={
            "color": PREDICTED,
            "size": 8,
            "opacity": float(net.directed),
            "symbol": "triangle-up",
            "angle": np.degrees(np.arctan2(*along.T)),
        },
    )
    if focus is not None and placed[focus]:
        ring = {"size": 14, "symbol": "circle-open", "color": theme.HIGHLIGHT, "line": {"width": 2}}
        figure.add_scatter(x=xy[[focus], 0], y=xy[[focus], 1], mode="markers", marker=ring, hoverinfo="skip")

    theme.styled(figure, x="Longitude", y="Latitude", height=height)
    stretch = 1 / np.cos(np.radians(np.clip(np.nanmean(xy[:, 1]), -80, 80))) if view.is_map else 1
    figure.update_layout(showlegend=False, margin={"l": 0, "r": 0, "t": 62, "b": 0}, hovermode="closest")
    figure.layout.title = {
        "text": title,
        "subtitle": {
            "text": f"{len(predicted):,} predicted, in orange",
            "font": {"color": theme.NEUTRAL, "size": 12},
        },
        "font": {"size": 15},
        "x": 0,
        "y": 1,
        "yanchor": "top",
        "pad": {"t": 16},
    }
    figure.update_xaxes(visible=view.is_map, zeroline=False, showgrid=True)
    figure.update_yaxes(
        visible=view.is_map, zeroline=False, showgrid=True, scaleanchor="x", scaleratio=stretch
    )
    return figure
