"""Attributes: columns encoded once into small integer codes, so that counting is all that is left."""

import calendar
import itertools
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np
import pandas as pd
from pydantic import BaseModel, ConfigDict, Field, FiniteFloat, model_validator

from hopscope.engine.errors import InputError
from hopscope.engine.subsets.data.columns import Column
from hopscope.engine.subsets.data.regions import Outline, Regions
from hopscope.engine.subsets.data.roles import MOST_BINS, Role
from hopscope.engine.subsets.slicing import intervals
from hopscope.engine.tables.ratings import worded_scale

__all__ = ["MISSING", "OTHER", "Attribute", "Cut", "cut_of", "encode", "from_coordinates", "on_map"]

Kind = Literal["category", "number", "time", "region"]
MISSING, OTHER = "(missing)", "(other)"
CATEGORIES, INTERVALS, CELLS_A_SIDE = 250, 20, 15
_FARTHEST = 1e9


@dataclass(frozen=True, eq=False)
class Attribute:
    """Row i is in the bin `labels[codes[i]]`. A code one past the labels leaves the row out.

    `outlines`, for regions, holds each bin's rings, and `place_names` what the map calls it.
    `determines` names the attributes that follow from this one, as a weekday does from a date.
    """

    name: str
    kind: Kind
    labels: list[str]
    codes: np.ndarray
    ordered: bool = True
    outlines: list[Outline] | None = None
    place_names: list[str] | None = None
    determines: tuple[str, ...] = ()

    @property
    def missing_bin(self) -> int | None:
        return len(self.labels) - 1 if self.labels[-1:] == [MISSING] else None


class Cut(BaseModel):
    """How a column of numbers was divided, so that a newer file can get subsets of the same names.

    `edges` lie between a number's intervals, or are the two ends of a coordinate's grid.
    """

    model_config = ConfigDict(extra="forbid", frozen=True)

    kind: Literal["category", "number", "latitude", "longitude"]
    edges: tuple[FiniteFloat, ...] = Field(default=(), max_length=2 * MOST_BINS)
    whole: bool = False

    @model_validator(mode="after")
    def _has_its_edges(self) -> Self:
        if self.kind == "number":
            fits = bool(self.edges) and all(low < high for low, high in itertools.pairwise(self.edges))
        else:
            fits = len(self.edges) == (0 if self.kind == "category" else 2)
        if not fits:
            raise ValueError("its edges do not fit its kind")
        return self


def cut_of(column: Column, role: Role) -> Cut:
    if role.kind not in ("number", "latitude", "longitude"):
        return Cut(kind="category")
    rows, count = column.numbers(), role.bins or INTERVALS
    rows = rows[~np.isnan(rows)]
    if role.kind != "number":
        return Cut(kind=role.kind, edges=intervals.bulk(rows))
    whole = np.array_equal(column.values, np.round(column.values), equal_nan=True)
    if role.spacing == "quantile":
        edges = intervals.quantile_edges(rows, count)
    else:
        edges = intervals.round_edges(*intervals.bulk(rows), count, whole)
    return Cut(kind="number", edges=tuple(edges), whole=whole)


def encode(column: Column, role: Role, cut: Cut | None) -> Iterator[Attribute]:
    if role.kind == "category":
        yield _categories(column, role)
    elif role.kind == "number" and cut:
        bins = np.searchsorted(cut.edges, column.values, side="right").astype(np.int16)
        bins[np.isnan(column.values)] = -1
        yield _attribute(
            column.name, "number", intervals.interval_labels(cut.edges, cut.whole), bins, role, column
        )
    elif role.kind == "date":
        yield from _date_parts(column, role)


def on_map(attribute: Attribute, regions: Regions, found: np.ndarray) -> Attribute:
    """A category as regions, where `found` is the region that each of its labels names, or -1."""
    names = regions.names
    return replace(
        attribute,
        kind="region",
        ordered=False,
        outlines=[regions.drawn[region] if region >= 0 else [] for region in found],
        place_names=[names[r] if r >= 0 else label for r, label in zip(found, attribute.labels, strict=True)],
    )


def from_coordinates(
    name: str, latitude: Column, longitude: Column, role: Role, regions: Regions | tuple[float, ...]
) -> Attribute:
    """Each record's place: the region that it lies in, or its cell of a grid over (west, east, south, north)."""
    x, y = longitude.numbers(), latitude.numbers()
    missing = np.isnan(x) | np.isnan(y)
    if isinstance(regions, Regions):
        bins, labels, outlines = regions.locate(x, y), regions.names, regions.drawn
    elif max(map(abs, regions)) > _FARTHEST:
        raise InputError(f'"{latitude.name}" and "{longitude.name}" are too large to be coordinates.')
    else:
        bins, labels, outlines = _grid(x, y, regions, min(role.bins or CELLS_A_SIDE, 70))
    bins[bins < 0] = len(labels)
    bins[missing] = -1
    attribute = _attribute(name, "region", [*labels, OTHER], bins, role)
    by_label = dict(zip(labels, outlines, strict=True))
    shapes = [by_label.get(label, []) for label in attribute.labels]
    return replace(attribute, ordered=False, outlines=shapes, place_names=attribute.labels)


def _attribute(
    name: str, kind: Kind, labels: list[str], bins: np.ndarray, role: Role, column: Column | None = None
) -> Attribute:
    """`bins` holds -1 where the value is missing. Empty bins go, unless they lie between others in order."""
    used = np.zeros(len(labels) + 1, bool)
    used[bins] = True
    filled = np.flatnonzero(used[:-1])
    if kind in ("number", "time") and len(filled):
        used[filled[0] : filled[-1]] = True
    kept = [label for label, use in zip(labels, used, strict=False) if use]
    recoded = np.append(np.cumsum(used[:-1]) - 1, len(kept)).astype(np.min_scalar_type(len(kept) + 1))
    if used[-1] and role.missing == "bin":
        kept.append(MISSING)
    return Attribute(name, kind, kept, column.by_row(recoded[bins]) if column else recoded[bins])


def _categories(column: Column, role: Role) -> Attribute:
    present, most = np.flatnonzero(~column.missing), role.bins or CATEGORIES
    bins = np.full(len(column.values), -1)
    if len(present) > most:
        bins[present] = most - 1
        present = np.sort(present[np.argsort(-column.frequencies[present], kind="stable")[: most - 1]])
    in_calendar = _calendar_order(column.values[present]) if column.content == "text" else None
    order = column.order or _rating_order(column)
    if in_calendar is not None:
        present = present[in_calendar]
    elif order:
        present = present[np.argsort(pd.Index(order).get_indexer(column.values[present]))]
    bins[present] = np.arange(len(present))
    if column.content == "number":
        labels = intervals.distinct_texts(column.values[present].tolist(), ".16g")
    else:
        labels = pd.Series(column.values[present]).astype("str").tolist()
        labels = [f"{label} " if label in (MISSING, OTHER) else label for label in labels]
    attribute = _attribute(column.name, "category", [*labels, OTHER], bins, role, column)
    if in_calendar is not None:
        return replace(attribute, kind="time")
    return replace(attribute, ordered=(column.content != "text" or bool(order)) and len(labels) <= 24)


def _rating_order(column: Column) -> tuple[str, ...]:
    """Its values from "strongly disagree" up, if they are all such answers."""
    answers = column.values[~column.missing].tolist() if column.content == "text" else []
    ranks = worded_scale([answer.lower() for answer in answers])
    return tuple(sorted(answers, key=lambda answer: ranks[answer.lower()])) if ranks else ()


def _calendar_order(labels: np.ndarray) -> np.ndarray | None:
    """The order of labels that all name weekdays, or all name months."""
    for names in (calendar.day_name, calendar.month_name[1:]):
        places = {spelling.lower(): at for at, name in enumerate(names) for spelling in (name, name[:3])}
        if all(label.lower() in places for label in labels):
            return np.argsort([places[label.lower()] for label in labels])
    return None


def _date_parts(column: Column, role: Role) -> Iterator[Attribute]:
    missing = column.missing
    # The calendar is consulted once for each distinct hour, not for each record.
    hour_of, hours = pd.factorize(column.values.view(np.int64) // 3_600_000_000)
    absent = np.zeros(len(hours), bool)
    absent[hour_of[missing]] = True
    times = pd.DatetimeIndex(np.where(absent, hours[~absent][0], hours).astype("datetime64[h]"))
    first_year = times.year.min()
    parts: dict[str, tuple[Callable[[], pd.Index], list[str]]] = {
        "hour": (lambda: times.hour, [str(hour) for hour in range(24)]),
        "weekday": (lambda: times.day_of_week, list(calendar.day_name)),
        "day": (lambda: times.day - 1, [str(day) for day in range(1, 32)]),
        "week": (lambda: times.isocalendar().week - 1, [str(week) for week in range(1, 54)]),
        "month": (lambda: times.month - 1, list(calendar.month_name)[1:]),
        "year": (lambda: times.year - first_year, [str(y) for y in range(first_year, times.year.max() + 1)]),
    }
    days = times.to_numpy().astype("datetime64[D]")
    if days.min() < days.max() < days.min() + MOST_BINS:
        dates = np.arange(days.min(), days.max() + 1).astype(str).tolist()
        parts["date"] = (lambda: pd.Index((days - days.min()).astype(int)), dates)
    for part in filter(parts.__contains__, dict.fromkeys(role.parts)):
        values, labels = parts[part]
        bins = np.where(absent, -1, np.asarray(values(), dtype=int))
        if len(np.unique(bins[~absent])) > 1 or (part != "hour" and not absent.any()):
            attribute = _attribute(f"{column.name}:{part}", "time", labels, bins, role)
            coarser = (f"{column.name}:{other}" for other in parts if part == "date" and other != "hour")
            yield replace(attribute, codes=column.by_row(attribute.codes[hour_of]), determines=tuple(coarser))


def _grid(
    x: np.ndarray, y: np.ndarray, extent: tuple[float, ...], side: int
) -> tuple[np.ndarray, list[str], list[Outline]]:
    """Cells that are square on the ground."""
    west, east, south, north = extent
    squeeze = max(math.cos(math.radians((south + north) / 2)), 0.1)
    height = max(north - south, (east - west) * squeeze, 1e-6) / side * (1 + 1e-9)
    width, digits = height / squeeze, max(0, 1 - math.floor(math.log10(height)))
    across = np.floor((x.clip(-2 * _FARTHEST, 2 * _FARTHEST) - west) / width)
    up = np.floor((y.clip(-2 * _FARTHEST, 2 * _FARTHEST) - south) / height)
    inside = (across >= 0) & (across < side) & (up >= 0) & (up < side)
    corners = np.array([[0, 0], [1, 0], [1, 1], [0, 1], [0, 0]])
    rings = [
        (corners + np.array([i, j])) * (width, height) + (west, south) for j, i in np.ndindex(side, side)
    ]
    labels = [f"{y:.{digits}f}, {x:.{digits}f}" for x, y in (ring[:4].mean(axis=0) for ring in rings)]
    return np.where(inside, up * side + across, -1).astype(np.int16), labels, [[ring] for ring in rings]
