"""What node attributes say about a pair: who links to whom, by kind, in each layer."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from hopscope.engine.errors import InputError
from hopscope.engine.multiplex.network import Multiplex
from hopscope.engine.multiplex.sparse_products import reciprocal
from hopscope.engine.tables.numbers import is_missing, parse_numbers
from hopscope.engine.wording import listing

__all__ = ["Attribute", "Mixing", "attribute_columns", "notes", "usable"]

MAX_ATTRIBUTES = 16
_MOST_CATEGORIES = 60
_MOST_NUMBERED_CATEGORIES = 8
_QUANTILES = 5
_PRIOR = 2.0


@dataclass(frozen=True, eq=False)
class Attribute:
    name: str
    cells: np.ndarray
    values: np.ndarray
    """A number's quantile from 0 to 1, or a category's code. NaN where unknown."""
    is_number: bool
    kinds: np.ndarray
    """A small code: the number's quintile, or the category. 0 holds the unknown and the rarest."""


def usable(net: Multiplex) -> list[Attribute]:
    """The first `MAX_ATTRIBUTES` that group the nodes. Names and constants do not."""
    found = (_attribute(str(name), cells) for name, cells in net.attributes.items())
    return [attribute for attribute in found if attribute][:MAX_ATTRIBUTES]


def notes(net: Multiplex, method: str, *, used: bool) -> list[str]:
    """What a method makes of the attributes and weights."""
    names = [attribute.name for attribute in usable(net)]
    extras = ["the weights"] * net.is_weighted
    extras += [f"the attribute{'s' * (len(names) > 1)} {listing(names, MAX_ATTRIBUTES)}"] * bool(names)
    found = []
    if extras:
        found.append(
            f"Uses {' and '.join(extras)}."
            if used
            else f"{method} ignores {' and '.join(extras)}. The stack uses them."
        )
    if used and (others := [str(name) for name in net.attributes if name not in names]):
        why = f"past the limit of {MAX_ATTRIBUTES} attributes, or " * (len(names) == MAX_ATTRIBUTES)
        found.append(
            f"Leaves out {listing(others, 5)}: {why}the same for all nodes or different for nearly all."
        )
    return found


def _attribute(name: str, cells: pd.Series) -> Attribute | None:
    known = cells.where(~is_missing(cells))
    try:
        numbers = pd.Series(parse_numbers(cells), cells.index)
    except InputError:
        numbers = pd.Series(np.nan, cells.index)
    if numbers.count() == known.count() and numbers.nunique() > _MOST_NUMBERED_CATEGORIES:
        quantile = numbers.rank(pct=True).to_numpy()
        kinds = np.nan_to_num(np.ceil(_QUANTILES * quantile)).astype(np.int64)
        return Attribute(name, cells.to_numpy(), quantile, True, kinds)
    counts = known.value_counts()
    if len(counts) < 2 or 2 * counts[counts > 1].sum() < counts.sum():
        return None
    codes = counts.index.get_indexer(known)
    kinds = np.where(codes < _MOST_CATEGORIES, codes + 1, 0)
    return Attribute(name, cells.to_numpy(), np.where(codes < 0, np.nan, codes), False, kinds)


class Mixing:
    """The mixing matrix of one attribute (Newman 2003), for each layer and for each node's own ties.

    A lift is (observed + 2) / (expected + 2), where the expectation keeps every degree and ignores the attribute.
    """

    def __init__(self, net: Multiplex, attribute: Attribute) -> None:
        self.net, self.attribute = net, attribute
        (layers, n), kinds = net.shape, attribute.kinds
        self._size = size = int(kinds.max()) + 1
        edges = net.edges if net.directed else np.vstack([net.edges, net.edges[:, [0, 2, 1]]])
        layer, source, target = edges.T
        cells = (layer * size + kinds[source]) * size + kinds[target]
        counts = np.bincount(cells, minlength=layers * size**2).reshape(layers, size, size)
        totals = np.array([counts.sum(axis=2), counts.sum(axis=1)])
        self._shares = totals / np.maximum(totals.sum(axis=2, keepdims=True), 1)
        self._lift = (counts + _PRIOR) / (totals[0][:, :, None] * self._shares[1][:, None] + _PRIOR)
        self._degrees = [np.bincount(layer * n + end, minlength=layers * n) for end in (source, target)]
        self._own = [
            sparse.csr_array((np.ones(len(edges)), (layer * n + end, kinds[other])), shape=(layers * n, size))
            for end, other in ((source, target), (target, source))
        ]
        # Nodes with no ties at all may be unobserved, so they do not count against their kind.
        members = np.array([np.bincount(kinds[np.unique(end)], minlength=size) for end in (source, target)])
        mean = totals.sum(axis=2, keepdims=True) * reciprocal(members.sum(axis=1))[:, None, None]
        self._activity = (totals + _PRIOR * mean + 0.1) / ((members[:, None] + _PRIOR) * mean + 0.1)

    def lift(self, pairs: np.ndarray) -> np.ndarray:
        kinds = self.attribute.kinds
        return self._lift[pairs[:, 0], kinds[pairs[:, 1]], kinds[pairs[:, 2]]]

    def likeness(self, pairs: np.ndarray) -> np.ndarray:
        """1 for one category or equal numbers, down to 0. A half where a value is unknown."""
        apart = np.abs(np.subtract(*self.attribute.values[pairs[:, 1:].T]))
        return np.nan_to_num(1 - np.minimum(apart, 1), nan=0.5)

    def preference(self, pairs: np.ndarray) -> np.ndarray:
        """How much more than their own kinds the two ends favour each other's kind."""
        layer, kinds, lift = pairs[:, 0], self.attribute.kinds, self.lift(pairs)
        result = np.ones(len(pairs))
        for side, (end, other) in enumerate((pairs[:, 1:].T, pairs[:, :0:-1].T)):
            rows = layer * len(self.net.nodes) + end
            expected = self._degrees[side][rows] * self._shares[1 - side, layer, kinds[other]] * lift
            result *= ((self._own[side][rows, kinds[other]] if len(pairs) else 0) + _PRIOR) / (
                expected + _PRIOR
            )
        return result

    def activity(self, pairs: np.ndarray) -> np.ndarray:
        """How much more than the average node the source's kind sends, times the same for receiving."""
        kinds = self.attribute.kinds
        return (
            self._activity[0, pairs[:, 0], kinds[pairs[:, 1]]]
            * self._activity[1, pairs[:, 0], kinds[pairs[:, 2]]]
        )

    def fact(self, pair: np.ndarray) -> str:
        """Why the attribute speaks for a pair whose lift is above 1."""
        name = self.attribute.name
        one, other = (re.sub(r"^(-?\d+)\.0$", r"\1", cell) for cell in self.attribute.cells[pair[1:]])
        if one == other:
            return f"both have {name} {one}"
        if self.attribute.is_number:
            return f"{name} around {one} often links to around {other}"
        return f"{name} {one} often links to {name} {other}"


def attribute_columns(mixings: list[Mixing], pairs: np.ndarray) -> dict[str, np.ndarray]:
    """Each attribute's features, and their products over the attributes, as naive Bayes would take them."""
    columns = {}
    for index, mixing in enumerate(mixings):
        columns[f"attributes: likeness {index}"] = mixing.likeness(pairs)
    for measure in (Mixing.lift, Mixing.preference, Mixing.activity) if mixings else ():
        each = [measure(mixing, pairs) for mixing in mixings]
        columns |= {f"attributes: {measure.__name__} {index}+": values for index, values in enumerate(each)}
        columns[f"attributes: {measure.__name__}+"] = np.prod(each, axis=0).clip(1e-6, 1e6)
    return columns
