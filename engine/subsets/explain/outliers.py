"""The subsets that stand out, where standing out is news."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from hopscope.engine.arguments import whole_number
from hopscope.engine.errors import InputError
from hopscope.engine.subsets.explain.chance import distance_by_chance
from hopscope.engine.subsets.projection.embedding import listed
from hopscope.engine.subsets.slicing.attributes import Attribute
from hopscope.engine.subsets.slicing.measures import Measure
from hopscope.engine.subsets.slicing.records import Group, Slicing

__all__ = ["unusual"]

_MOST_COUNTS = 100_000_000
_COLUMNS = ["slicing", "subset", "records", "score", "distance", "feature", "bin", "share", "share_elsewhere"]
_NEGLIGIBLE = 0.01
"""A distance that is added to both sides of a ratio, so that trifles among near-equal subsets are no news."""


def unusual(
    slicings: Slicing | Sequence[Slicing], *, min_size: int = 100, features: Sequence[str] | None = None
) -> pd.DataFrame:
    """Rank subsets by how much further they lie from the others than the subsets of their slicing usually do.

    Every airport has a distance of its own, so that one has is no news, whereas most days are alike, so that
    a storm is. A feature that the subset all but determines, or that determines it, is passed over.

    Parameters
    ----------
    slicings : Slicing or list of Slicing
        Where to look. To search every attribute, pass `[table.slice(name) for name in table.varying]`.
    min_size : int
        The fewest records that a subset needs to be listed.
    features : list of str, optional
        The attributes to judge on. By default, every one that was not sliced on.

    Returns
    -------
    DataFrame
        A row per subset, by falling `score`: 0 where it is no further off than usual, 0.5 where twice as far.
        `distance` is the mean over features of the total variation distance to the other subsets' records,
        less what chance gives. `feature` and `bin` are what stands out most, with the bin's `share` here and
        its `share_elsewhere`. A finding that two slicings make of the very same records is listed once.

    Examples
    --------
    >>> from hopscope.engine import subsets
    >>> found = subsets.unusual(subsets.simulated_trips(20_000).slice("Age"))
    >>> found.loc[0, ["subset", "feature", "bin"]].tolist()
    ['15 to 19', 'Purpose', 'School']
    """
    searched, min_size = listed(slicings), whole_number(min_size, "min_size")
    if not all(isinstance(each, Slicing) for each in searched):
        raise InputError("Give a slicing to search, or a list of them.")
    if sum(len(each) * _bins(each, features) for each in searched) > _MOST_COUNTS:
        raise InputError(
            f"These slicings and features pass the limit of {_MOST_COUNTS:,} counts. "
            "Search fewer attributes, or judge on fewer features."
        )
    found = [(row, slicing) for slicing in searched for row in _findings(slicing, min_size, features)]
    found.sort(key=lambda finding: (-finding[0]["score"], -finding[0]["distance"]))
    return pd.DataFrame(_each_once(found), columns=_COLUMNS)


def _bins(slicing: Slicing, features: Sequence[str] | None) -> int:
    measures = (Measure.named(name, slicing.table) for name in slicing.unmasked(features))
    return sum(len(measure.by.labels) for measure in measures if measure.by)


def _findings(slicing: Slicing, min_size: int, features: Sequence[str] | None) -> list[dict]:
    sizes = slicing.counts.to_numpy()
    patterns = slicing.cube.patterns(slicing.unmasked(features))
    counted = [
        (slicing.table.attribute(f.name), f.values) for f in patterns if f.kind == "counts" and f.values.any()
    ]
    if len(slicing) < 2 or not counted or sizes.max() < min_size:
        return []
    peers = sizes >= min(min_size, np.median(sizes))
    measured = np.array([_deviation(counts) for _, counts in counted])
    usual = np.median(measured[:, 0, peers], axis=1)
    # Where most subsets share under half of their distribution with the rest, that is what defines them.
    kept = [
        index
        for index, (by, counts) in enumerate(counted)
        if not (_is_tied(by, counts) or (usual[index] > 0.5 and peers.sum() > 2))
    ] or list(range(len(counted)))
    distances, errors, bins, here, elsewhere = measured[kept].swapaxes(0, 1)
    distance = distances.mean(axis=0).clip(min=0)
    at_least = (distance - 2 * np.sqrt((errors**2).sum(axis=0)) / len(kept)).clip(min=0)
    upper_quartile = np.quantile(distance[peers], 0.75, method="lower")
    scores = (1 - (upper_quartile + _NEGLIGIBLE) / (at_least + _NEGLIGIBLE)).clip(min=0)
    reasons = (distances - 2 * errors - usual[kept, None] * (peers.sum() > 2)).argmax(axis=0)
    rows = []
    for subset in np.flatnonzero(sizes >= min_size):
        at, by = (reasons[subset], subset), counted[kept[reasons[subset]]][0]
        cells = (slicing.name, slicing.labels[subset], sizes[subset], scores[subset], distance[subset])
        reason = (by.name, by.labels[int(bins[at])], here[at], elsewhere[at])
        rows.append(dict(zip(_COLUMNS, (*cells, *reason), strict=True)))
    return rows


def _deviation(counts: np.ndarray) -> tuple[np.ndarray, ...]:
    """For each subset: its distance from the others beyond chance, the error of that, and the bin most in excess."""
    others = counts.sum(axis=0) - counts
    here, elsewhere = (each / np.maximum(each.sum(axis=1, keepdims=True), 1) for each in (counts, others))
    chance, error = distance_by_chance(counts, others)
    distance = (np.abs(here - elsewhere).sum(axis=1) / 2 - chance) * (counts.any(axis=1) & others.any(axis=1))
    bins, rows = (here - elsewhere).argmax(axis=1), np.arange(len(counts))
    return distance, error, bins, here[rows, bins], elsewhere[rows, bins]


def _is_tied(by: Attribute, counts: np.ndarray) -> bool:
    """Whether the bin gives the subset away, as a street does its district, or the subset its bin."""
    present = counts[:, : by.missing_bin]
    return bool(present.any()) and (_predictability(present.T) > 0.8 or _predictability(present) > 0.95)


def _predictability(counts: np.ndarray) -> float:
    """Goodman and Kruskal's λ: the share of errors in guessing the column that knowing the row removes."""
    errors = counts.sum() - counts.sum(axis=0).max()
    return float(1 - (counts.sum() - counts.max(axis=1).sum()) / errors) if errors else 0.0


def _each_once(found: list[tuple[dict, Slicing]]) -> list[dict]:
    """Two columns may say one thing, such as the hour and the time of departure."""
    first: dict[tuple, tuple[str, Slicing]] = {}
    rows = []
    for row, slicing in found:
        summary = (slicing.table, row["records"], row["feature"], row["bin"], row["share"])
        label, earlier = first.setdefault(summary, (row["subset"], slicing))
        may_repeat = earlier is not slicing and row["score"] > 0
        if not (may_repeat and _hold_the_same(earlier.select(label), slicing.select(row["subset"]))):
            rows.append(row)
    return rows


def _hold_the_same(one: Group, other: Group) -> bool:
    return len(Group([*one.members, *other.members])) == len(one) == len(other)
