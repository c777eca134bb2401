"""A table's rows as pairs of nodes, and what every way of counting them shares."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from hopscope.engine.errors import InputError
from hopscope.engine.nethops.data.reporting import names_own_ties
from hopscope.engine.nethops.inference.tally import Tally
from hopscope.engine.nethops.posterior import keys_of, pairs_of
from hopscope.engine.networks.columns import LAYER_LIKE, natural_order
from hopscope.engine.networks.edge_table import EdgeTable
from hopscope.engine.networks.indexing import indexed
from hopscope.engine.networks.shapes import matrix
from hopscope.engine.wording import counted, listing

__all__ = [
    "MAX_NODES",
    "MAX_PAIRS",
    "Options",
    "Rows",
    "check_size",
    "in_layers",
    "layer_codes",
    "layer_names",
    "with_effort",
]

MAX_NODES, MAX_PAIRS = 10_000, 500_000
_FEW_REPEATS = 0.9
"""The share of distinct rows above which a table is a list of pairs."""


@dataclass(frozen=True)
class Options:
    """See `infer`."""

    model: str
    trials: int | None
    nodes: Collection[str]
    directed: bool | None
    layers: list[str] | None
    effort: bool | None


def layer_names(edges: EdgeTable) -> list[str]:
    """The layers, or a survey's questions."""
    column = _layer_column(edges)
    return natural_order({*edges.rows.labels(column, empty_ok=True).unique()} - {""}) if column else []


def layer_codes(edges: EdgeTable) -> np.ndarray:
    """A number for each row's layer."""
    column = _layer_column(edges)
    return (
        pd.factorize(edges.rows.labels(column, empty_ok=True))[0]
        if column
        else np.zeros(len(edges.rows.data), int)
    )


def in_layers(edges: EdgeTable, chosen: list[str] | None, assumed: list[str]) -> np.ndarray:
    """Which rows are in the `chosen` layers, or in any. Pooling several is added to what is `assumed`."""
    names, column = layer_names(edges), _layer_column(edges)
    if unknown := [name for name in chosen or () if name not in names]:
        raise InputError(f'{edges.name} has no layer "{unknown[0]}". It has: {listing(names) or "none"}.')
    if len(chosen or names) > 1:
        assumed.append(f"These all measure one network: {listing(chosen or names, 8)}.")
    if not chosen or not column:
        return np.ones(len(edges.rows.data), dtype=bool)
    return edges.rows.labels(column, empty_ok=True).isin(chosen).to_numpy()


def _layer_column(edges: EdgeTable) -> str | None:
    if "source" not in edges.roles or "layer" in edges.roles or "layer" in edges.chosen:
        return edges.roles.get("layer")
    return replace(edges.rows, data=edges.rows.data.head(0)[edges.spare_columns]).find(
        *LAYER_LIKE, "question"
    )


def check_size(name: str, nodes: int, pairs: float) -> None:
    if nodes > MAX_NODES or pairs > MAX_PAIRS:
        size = f"{nodes:,} nodes" if nodes > MAX_NODES else f"{pairs:,.0f} observed pairs"
        raise InputError(
            f"{name} has {size}. Inference takes up to {MAX_NODES:,} nodes and {MAX_PAIRS:,} pairs."
        )


def with_effort(tally: Tally, effort: np.ndarray, measure: str) -> Tally:
    """A pair's exposure is the product of its nodes' effort, which is 1 for an average node.

    Effort is read from sightings, so a node with none would count as unwatched, and get ties at random.
    """
    never_seen, effort = (effort == 0).sum(), np.where(effort > 0, effort / effort[effort > 0].mean(), 1)
    assumed = f"Counts grow with effort: the product of {measure}. The rates are for two of average effort."
    if never_seen:
        assumed += f" Average effort also went into the {counted(never_seen, 'node')} never seen."
    exposure = tally.exposure * effort[tally.pairs].prod(axis=1)
    return replace(
        tally, exposure=exposure, sent=effort, received=effort, assumptions=(*tally.assumptions, assumed)
    )


class Rows:
    """The rows of the chosen layers that name a pair of different nodes."""

    def __init__(self, edges: EdgeTable, options: Options) -> None:
        self.edges, self.options, self.roles, self.assumed = edges, options, edges.roles, list[str]()
        who = self.roles.get("perceiver") if options.model == "reports" else None
        self.is_own = not who or names_own_ties(edges)
        self.reporters = (
            natural_order({*edges.rows.labels(who, empty_ok=True).unique()} - {""}) if who else []
        )
        self.listed = indexed(
            edges, [*options.nodes, *self.reporters * self.is_own], only_of_edges=("count",)
        )
        self.nodes, self.size, ends = self.listed.nodes, len(self.listed.nodes), self.listed.ends
        check_size(edges.name, self.size, 0)
        self.notes = list(self.listed.notes)
        self.kept = (ends[:, 0] != ends[:, 1]) & in_layers(self.listed.edges, options.layers, self.assumed)
        if (loops := (ends[:, 0] == ends[:, 1]).sum()) and edges.form != matrix.FORM:
            self.notes.append(f"Dropped {counted(loops, 'self-loop')}.")
        self.ends = ends[self.kept]
        self.directed = bool(edges.directed if options.directed is None else options.directed)
        if not len(self.ends):
            raise InputError(
                f"{edges.name} has no pair that was ever seen, so there is nothing to infer from."
            )

    def numbers(self, role: str, *, whole: bool = True) -> np.ndarray | None:
        if not (column := self.roles.get(role)):
            return None
        values = self.listed.edges.rows.numbers(column)
        if (odd := ((values < 0) | (values > 1e9) | (whole & (values % 1 != 0))) & self.kept).any():
            wanted = "a whole number" if whole else "a number"
            cause = (
                f'"{column}" holds {values[odd.argmax()]:g}, where {wanted} from 0 to a billion is needed.'
            )
            raise self.listed.error(int(odd.argmax()), cause)
        return values[self.kept]

    def summed(self, values: np.ndarray, *, once: bool = False) -> tuple[np.ndarray, np.ndarray]:
        keys, pair = np.unique(keys_of(self.ends, self.size, self.directed), return_inverse=True)
        totals = np.bincount(pair, values)
        return keys, np.minimum(totals, 1) if once else totals

    def summed_with(
        self, counts: np.ndarray, exposure: np.ndarray | None
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray | None]:
        """Each pair's totals. A table that lists all its pairs both ways, alike, is a symmetric matrix."""
        if not (is_mirrored := self.is_mirrored(counts)):
            self.find_direction(layer_codes(self.listed.edges)[self.kept])
        share = 0.5 if is_mirrored and not self.directed else 1
        keys, totals = self.summed(counts * share)
        if repeats := round(len(counts) * share) - len(keys):
            self.notes.append(f"Added {counted(repeats, 'row')} to an earlier one for the same pair.")
        return keys, totals, None if exposure is None else self.summed(exposure * share)[1]

    def is_mirrored(self, counts: np.ndarray) -> bool:
        """Whether every pair has the same total both ways."""
        arcs, arc = np.unique(keys_of(self.ends, self.size), return_inverse=True)
        turned, totals = keys_of(pairs_of(arcs, self.size)[:, ::-1], self.size), np.bincount(arc, counts)
        back = np.argsort(turned)
        return bool((arcs == turned[back]).all() and (totals == totals[back]).all())

    def find_direction(self, lists: np.ndarray) -> None:
        """Take the ties as directed if a pair comes both ways in one of the `lists`, which number the rows.

        Where many pairs come several times, the rows are sightings, and the order of their ends may mean nothing.
        """
        arcs, turned = (
            lists * self.size**2 + keys_of(ends, self.size) for ends in (self.ends, self.ends[:, ::-1])
        )
        is_open = self.options.directed is None and self.edges.directed is None
        are_pairs = len(np.unique(arcs)) > _FEW_REPEATS * len(arcs)
        if is_open and are_pairs and np.isin(arcs, turned).any():
            self.directed = True
            self.assumed.append("Ties have a direction, since some pairs are listed both ways.")

    def tally(
        self,
        keys: np.ndarray,
        counts: np.ndarray,
        exposure: np.ndarray | None,
        others: float | None,
        unit: str,
    ) -> Tally:
        """`others` is the exposure of the pairs that the table lacks, if it is known."""
        sides = self._sides(len(keys))
        if others is None:
            assert exposure is not None
            # A table that lists pairs which were never seen lists every pair that was measured.
            lists_misses = ((counts == 0) & (exposure > 0)).any()
            others = 0 if lists_misses else float(np.quantile(exposure, 0.5, method="lower"))
        exposure = np.full(len(keys), float(others)) if exposure is None else exposure
        is_uneven = (exposure != 1).any()
        if len(gaps := np.setdiff1d(self._gaps(), keys)):
            order = np.argsort(keys := np.r_[keys, gaps])
            keys, counts, exposure = (
                keys[order],
                np.r_[counts, 0 * gaps][order],
                np.r_[exposure, 0 * gaps][order],
            )
            self.assumed.append(f"Empty cells mean not measured, for {counted(len(gaps), 'pair')}.")
        sent, pairs = np.full(self.size, float(others)), pairs_of(keys, self.size)
        directed = self.directed and sides is None
        tally = Tally(self.nodes, directed, sides, pairs, counts, exposure, sent, np.ones(self.size))
        amount = counted(int(others), unit) if unit == "trial" else f"an effort of {others:g}"
        if tally.all_pairs > len(keys) and (unit == "trial" or is_uneven):
            missing = f"had {amount}, and were never seen" if others else "were never measured"
            self.assumed.append(f"The {tally.all_pairs - len(keys):,} pairs that the table lacks {missing}.")
        return replace(tally, assumptions=(*self.assumed,))

    def _gaps(self) -> np.ndarray:
        """The keys of a matrix's pairs that have only empty cells."""
        if self.edges.gaps is None:
            return np.empty(0, np.int64)
        ends = pd.Index(self.nodes).get_indexer(pd.Index(self.edges.nodes))[self.edges.gaps]
        keys, cells = np.unique(keys_of(ends, self.size, self.directed), return_counts=True)
        return keys if self.directed or self.edges.categories else keys[cells == 2]

    def _sides(self, pairs: int) -> np.ndarray | None:
        """0 for sources and 1 for targets, in a matrix of two kinds, or where too many pairs have no node as both."""
        is_source, is_target = (np.bincount(end, minlength=self.size) > 0 for end in self.ends.T)
        if self.edges.form == matrix.FORM and (columns := self.edges.categories.get("target")):
            is_target = np.isin(self.nodes, columns)
        elif self.directed or (is_source & is_target).any() or pairs < 1.2 * (is_source | is_target).sum():
            return None
        self.assumed.append(
            "No node is both a source and a target, so ties run only between those two kinds."
        )
        return is_target.astype(np.int8)
