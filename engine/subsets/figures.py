"""The projection and the cards as Plotly figures. Maps are plain polygons, so they need no tile server."""

import html
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go
from plotly.colors import hex_to_rgb

from hopscope.engine.render.theme import NEUTRAL, PALETTE, SEQUENTIAL, styled
from hopscope.engine.subsets.attributes import Attribute
from hopscope.engine.subsets.consistency import Consistency
from hopscope.engine.subsets.explaining import Card
from hopscope.engine.subsets.projection import Projection
from hopscope.engine.subsets.slicing import Slicing
from hopscope.engine.subsets.table import Table

__all__ = [
    "attribute_colour",
    "card_figure",
    "chance_figure",
    "cluster_colour",
    "projection_figure",
    "shades",
]

CARD_HEIGHT = 270
_SYMBOLS = ("circle", "diamond", "square", "triangle-up", "cross", "star")
_MOST_LABELS, _MOST_BARS, _SHADES = 40, 8, 9


def cluster_colour(cluster: int) -> str:
    return NEUTRAL if cluster < 0 else PALETTE[cluster % len(PALETTE)]


def attribute_colour(table: Table, attribute: str) -> str:
    return PALETTE[list(table.attributes).index(attribute) % len(PALETTE)]


def shades(slicing: Slicing) -> list[str]:
    """Each subset in its attribute's colour, from pale to full where the attribute is ordered."""
    attribute = slicing.attribute
    colour = attribute_colour(slicing.table, attribute.name)
    rising = 0.3 + 0.7 * (slicing.bins + 1) / len(attribute.labels)
    return [_faded(colour, strength if attribute.ordered else 0.85) for strength in rising]


def projection_figure(
    projection: Projection,
    *,
    clusters: np.ndarray | None = None,
    shares: np.ndarray | None = None,
    selected: np.ndarray | None = None,
    height: int = 440,
) -> go.Figure:
    """A trace per slicing and a point per subset, coloured by `shares`, or by cluster, or by attribute."""
    points, traces, start = projection.points, [], 0
    largest = np.clip(240 / math.sqrt(len(points)), 7, 30)
    sizes = np.maximum(largest * np.sqrt(points.records / points.records.max()), largest / 3).to_numpy()
    for index, slicing in enumerate(projection.slicings):
        own, start = slice(start, start + len(slicing)), start + len(slicing)
        hover = [
            f"<b>{_text(n, 80)}</b><br>{c:,} records"
            for n, c in zip(_names(slicing), slicing.counts, strict=True)
        ]
        marker: dict[str, Any] = {"color": shades(slicing)}
        if shares is not None:
            marker = {"color": shares[own], "coloraxis": "coloraxis"}
            hover = [
                f"{text}<br>{share:.1%} in range" for text, share in zip(hover, shares[own], strict=True)
            ]
        elif clusters is not None:
            marker = {"color": [cluster_colour(cluster) for cluster in clusters[own]]}
        marker |= {"size": sizes[own], "symbol": _SYMBOLS[index % len(_SYMBOLS)], "opacity": 0.9}
        traces.append(
            go.Scatter(
                x=points.x[own],
                y=points.y[own],
                name=_text(slicing.name, 40),
                mode="markers+text" if len(points) <= _MOST_LABELS else "markers",
                text=[_text(label, 16) for label in slicing.labels],
                textposition="top center",
                textfont={"size": 11},
                hovertext=hover,
                hoverinfo="text",
                cliponaxis=False,
                showlegend=False,
                marker=marker | {"line": {"width": 1, "color": _faded(NEUTRAL, 0.6)}},
                selectedpoints=None if selected is None else np.flatnonzero(selected[own]).tolist(),
                unselected={"marker": {"opacity": 0.25}},
            )
        )
    if len(traces) > 1:  # keys in a neutral colour, since colour may mean the cluster
        traces += [
            go.Scatter(
                x=[None],
                y=[None],
                name=t.name,
                mode="markers",
                marker={"symbol": t.marker.symbol, "color": NEUTRAL, "size": 10},
            )
            for t in traces
        ]
    figure = styled(go.Figure(traces), x=f"{projection.method} 1", y=f"{projection.method} 2", height=height)
    bar = {"tickformat": ".0%", "thickness": 10, "title": {"text": "Records in range", "side": "right"}}
    return figure.update_layout(
        dragmode="lasso",
        hovermode="closest",
        legend={"itemclick": False, "itemdoubleclick": False},
        coloraxis={"colorscale": SEQUENTIAL, "colorbar": bar},
        xaxis={"showticklabels": False, "zeroline": False, "showgrid": False, "showline": True},
        yaxis={
            "showticklabels": False,
            "zeroline": False,
            "showgrid": False,
            "showline": True,
            "scaleanchor": "x",
        },
    )


def card_figure(card: Card, colours: Sequence[str]) -> go.Figure:
    """Lines for time and numbers, bars for categories and a map for regions. `colours` has one per node."""
    if card.by and card.by.outlines:
        figure = _map(card, card.by, colours)
    elif card.by and card.by.kind in ("time", "number"):
        figure = _lines(card, card.by, colours)
    else:
        figure = _bars(card, colours)
    return figure.update_layout(showlegend=False, margin={"t": 8}, font={"size": 11})


def chance_figure(result: Consistency) -> go.Figure:
    counts, edges = np.histogram(result.by_chance, 40)
    bars = go.Bar(x=(edges[1:] + edges[:-1]) / 2, y=counts, marker_color=NEUTRAL, name="Random groups")
    figure = styled(
        go.Figure(bars), x="Spread within the group (less is more alike)", y="Random groups", height=260
    )
    return figure.add_vline(result.spread, line_color=PALETTE[5], annotation_text="This group")


def _quantity(card: Card) -> tuple[str, str]:
    """The title of the axis of values, and their format."""
    return (
        ("Share of records", ".1~%")
        if card.is_distribution
        else (_text(card.feature.split(" by ")[0], 30), ",.4~r")
    )


def _lines(card: Card, by: Attribute, colours: Sequence[str]) -> go.Figure:
    title, style = _quantity(card)
    x, labels, bands, lines = np.arange(len(by.labels)), [_text(label, 30) for label in by.labels], [], []
    for profile in card.profiles:
        colour, known = colours[profile.node], ~np.isnan(profile.values + profile.spread)
        high, low = profile.values + profile.spread, profile.values - profile.spread
        low = low.clip(min=0) if card.is_distribution else low
        around = {"x": np.r_[x[known], x[known][::-1]], "y": np.r_[high[known], low[known][::-1]]}
        bands.append(
            go.Scatter(**around, mode="none", fill="toself", fillcolor=_faded(colour, 0.13), hoverinfo="skip")
        )
        lines.append(
            go.Scatter(
                x=x,
                y=profile.values,
                text=labels,
                name=_text(profile.name, 30),
                mode="lines+markers" if len(x) <= 12 else "lines",
                line={"color": colour, "width": 2},
                hovertemplate=f"%{{text}}: %{{y:{style}}}",
            )
        )
    figure = styled(go.Figure(bands + lines), x=_text(by.name, 40), y=title, height=CARD_HEIGHT)
    short = [
        label[:3] if by.kind == "time" and label.isalpha() else label.split(" to ")[0] for label in labels
    ]
    every = math.ceil(len(x) / 8)
    return figure.update_layout(
        xaxis={"tickvals": x[::every], "ticktext": short[::every], "showgrid": False},
        yaxis={"tickformat": style},
    )


def _bars(card: Card, colours: Sequence[str]) -> go.Figure:
    title, style = _quantity(card)
    values = np.nan_to_num([profile.values for profile in card.profiles])
    labels = card.by.labels if card.by else [""]
    # Of many categories, those shown are where the nodes differ most.
    interest = np.ptp(values, axis=0) if len(values) > 1 else np.abs(values[0])
    shown = np.sort(np.argsort(-interest, kind="stable")[:_MOST_BARS])
    if card.by and not card.by.ordered:
        shown = shown[np.argsort(-values.mean(axis=0)[shown], kind="stable")]
    bars = [
        go.Bar(
            y=np.arange(len(shown)),
            x=profile.values[shown],
            orientation="h",
            name=_text(profile.name, 30),
            marker_color=colours[profile.node],
            hovertext=[_text(labels[index], 80) for index in shown],
            hovertemplate=f"%{{hovertext}}: %{{x:{style}}}",
        )
        for profile in card.profiles
    ]
    of = f" ({len(shown)} of {len(labels)})" if len(shown) < len(labels) else ""
    figure = styled(
        go.Figure(bars), x=title, y=_text(card.by.name, 24) + of if card.by else "Node", height=CARD_HEIGHT
    )
    ticks = {"tickvals": np.arange(len(shown)), "ticktext": [_text(labels[index], 16) for index in shown]}
    return figure.update_layout(
        yaxis={**ticks, "autorange": "reversed", "showgrid": False, "tickfont": {"size": 10}},
        xaxis={"tickformat": style, "nticks": 4},
    )


def _map(card: Card, by: Attribute, colours: Sequence[str]) -> go.Figure:
    """One node's values, or for each region the node that is highest there, as strong as its lead."""
    outlines = by.outlines or []
    drawn = np.flatnonzero([bool(outline) for outline in outlines])
    values = np.array([profile.values for profile in card.profiles])[:, drawn]
    ranked = np.sort(np.where(np.isnan(values), -np.inf, values), axis=0)
    leader = np.where(np.isnan(values), -np.inf, values).argmax(axis=0)
    with np.errstate(invalid="ignore"):
        lead = ranked[-1] - (ranked[-2] if len(values) > 1 else np.nanmin(values, initial=0))
    lead = np.nan_to_num(lead, posinf=0, neginf=0)
    shade = np.round(np.sqrt(lead / (lead.max() or 1)) * _SHADES).astype(int)

    traces = []
    for node, strength in sorted(set(zip(leader, shade, strict=True))):
        rings = [
            ring for region in drawn[(leader == node) & (shade == strength)] for ring in outlines[region]
        ]
        x, y = np.vstack([np.vstack([ring, [np.nan, np.nan]]) for ring in rings]).T.astype(np.float32)
        fill = _faded(colours[card.profiles[node].node], strength / _SHADES)
        line = {"width": 0.5, "color": _faded(NEUTRAL, 0.7)}
        traces.append(
            {
                "x": x,
                "y": y,
                "mode": "lines",
                "fill": "toself",
                "fillcolor": fill,
                "line": line,
                "hoverinfo": "skip",
            }
        )
    centres = np.array([max(outlines[region], key=len).mean(axis=0) for region in drawn])
    figures = "{:.2%}" if card.is_distribution else "{:,.4g}"
    hover = [
        f"<b>{_text((by.place_names or by.labels)[region], 60)}</b>"
        + "".join(f"<br>{_text(p.name, 30)}: {figures.format(p.values[region])}" for p in card.profiles)
        for region in drawn
    ]
    traces.append(
        {
            "x": centres[:, 0],
            "y": centres[:, 1],
            "mode": "markers",
            "opacity": 0,
            "hovertext": hover,
            "hoverinfo": "text",
        }
    )
    figure = styled(go.Figure(traces), x="Longitude", y="Latitude", height=CARD_HEIGHT)
    stretch = 1 / max(math.cos(math.radians(centres[:, 1].mean())), 0.1)
    quiet = {"showgrid": False, "zeroline": False, "nticks": 4}
    return figure.update_layout(xaxis=quiet, yaxis=quiet | {"scaleanchor": "x", "scaleratio": stretch})


def _names(slicing: Slicing) -> list[str]:
    places = slicing.attribute.place_names or slicing.attribute.labels
    pairs = zip(slicing.labels, (places[index] for index in slicing.bins), strict=True)
    return [label if label == place else f"{place} ({label})" for label, place in pairs]


def _text(text: str, length: int) -> str:
    """Users' text, shortened, in a form that Plotly shows as it is."""
    text = " ".join(text.split())
    text = text if len(text) <= length else text[: length - 1] + "…"
    return html.escape(text, quote=False).replace("$", "&#36;").replace("%{", "%&#123;")


def _faded(colour: str, opacity: float) -> str:
    return "rgba({}, {}, {}, {:.2f})".format(*hex_to_rgb(colour), opacity)
