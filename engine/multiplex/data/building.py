"""Edge tables as one multiplex network."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from hopscope.engine.multiplex.data import listings
from hopscope.engine.multiplex.network import Multiplex
from hopscope.engine.networks import node_tables
from hopscope.engine.networks.columns import natural_order
from hopscope.engine.networks.edge_table import EdgeTable
from hopscope.engine.networks.indexing import Indexed, Merged, indexed, merged
from hopscope.engine.networks.node_tables import LABEL, LATITUDE, LONGITUDE, Keyed, NodeTable
from hopscope.engine.tables.epochs import DAY_NUMBERS, DAY_WORDS
from hopscope.engine.tables.header import name_words, plain_name
from hopscope.engine.tables.labels import doubts
from hopscope.engine.tables.numbers import parse_numbers
from hopscope.engine.tables.times import starts_again, time_numbers

__all__ = ["build", "two_sides"]

# A list with no header has its labels in the second column.
_NOT_ATTRIBUTES = {*map(plain_name, (*LABEL, *LONGITUDE, *LATITUDE, "id", "bipartite", "column 2"))}
_MORE_THAN_SLIPS = 0.02
_FEWEST_SIGNS = 3
_MOST_PERIODS = 60


@dataclass(frozen=True)
class _Part:
    """One table's rows, with their layers and weights."""

    rows: Indexed
    layer_names: list[str]
    layers: np.ndarray
    weights: np.ndarray | None


def build(
    tables: Sequence[EdgeTable],
    directed: bool | None,
    nodes: Sequence[NodeTable] = (),
    layers: Sequence[NodeTable] = (),
) -> Multiplex:
    """See `multiplex.read`. A table with no layers of its own is one layer, called after it."""
    tables = [_with_used_roles(edges, len(tables) > 1) for edges in tables]
    is_open = directed is None and all(edges.directed is None for edges in tables)
    if directed is None:
        directed = any(edges.directed for edges in tables)
        tables = [_both_ways(edges) if directed and edges.directed is False else edges for edges in tables]
    parts = [_part(edges) for edges in tables]
    node_lists, label_of = _node_labels(parts, nodes)
    layer_lists, name_of = _layer_names(parts, layers)
    labels, names = list(label_of.values()), list(dict.fromkeys(name_of.values()))
    ends = _joined([_renumbered(part.rows.ends, part.rows.nodes, label_of, labels) for part in parts])
    layer = _joined([_renumbered(part.layers, part.layer_names, name_of, names) for part in parts])
    weights = None
    if any(part.weights is not None for part in parts):
        weights = _joined([np.full(len(p.layers), np.nan) if p.weights is None else p.weights for p in parts])
    found = merged(ends, len(labels), directed, layer, weights, mirrored=any(t.mirrored for t in tables))
    is_timed = "time" in tables[0].roles
    is_log = is_timed and len(names) > _MOST_PERIODS
    if is_open and (is_log or found.both_ways >= _FEWEST_SIGNS):
        arcs = merged(ends, len(labels), True, layer, weights)
        # A message and its reply seldom share a time, so a log is also judged with its times pooled.
        readings = [arcs, _pooled(arcs, len(labels))] if is_log else [arcs]
        if note := next(filter(None, (_sign_of_direction(one, len(labels)) for one in readings)), ""):
            directed, found = True, replace(arcs, notes=(note, *arcs.notes))

    attributes = node_tables.attributes(tables, node_lists, list(label_of))
    sides = node_tables.declared_sides(attributes)
    notes = [note for part in parts for note in (*part.rows.edges.notes(directed), *part.rows.notes)]
    if sides is None and (sides := two_sides(len(labels), ends)) is not None:
        notes.append("No node is both a source and a target, so the network is taken as bipartite.")
    if len(parts) == 1 and tables[0].is_file and not _layer_role(tables[0]):
        notes.append("All the edges form one layer.")
    notes += [note for one in (*node_lists, *layer_lists) for note in one.table.notes]
    return Multiplex(
        tuple(labels),
        tuple(names),
        np.column_stack([found.layers, found.ends]),
        directed,
        listings.places(node_lists, list(label_of)),
        is_timed,
        (*notes, *found.notes, *doubts(names, "layers"), *doubts(labels, "nodes")),
        weights=None if found.values is None or (found.values == 1).all() else found.values,
        attributes=attributes[[column for column in attributes if plain_name(column) not in _NOT_ATTRIBUTES]],
        sides=sides,
    )


def _pooled(arcs: Merged, size: int) -> Merged:
    """The arcs as one layer, each weighing as many layers as hold it."""
    keys, counts = np.unique(arcs.ends.astype(np.int64) @ [size, 1], return_counts=True)
    return merged(
        np.column_stack(np.divmod(keys, size)), size, True, np.zeros_like(keys), counts.astype(float)
    )


def _sign_of_direction(arcs: Merged, size: int) -> str:
    """Why the rows must be arcs, if they must. A list of undirected edges names each one once, or each twice.

    A few exceptions to either habit are slips, and are merged with a note.
    """
    source, target = arcs.ends.T
    keys, reverses = ((arcs.layers * size + a) * size + b for a, b in ((source, target), (target, source)))
    reverse = np.searchsorted(keys, reverses).clip(max=len(keys) - 1)
    is_mutual = keys[reverse] == reverses
    values = np.zeros(len(keys)) if arcs.values is None else arcs.values
    is_unequal = is_mutual & ~np.isclose(values, values[reverse], rtol=1e-3, equal_nan=True)
    # By layer, because layers from different sources may each have a habit of their own.
    by_layer = [np.bincount(arcs.layers, pairs) for pairs in (is_mutual / 2, ~is_mutual, is_unequal / 2)]
    mutual, one_way, unequal = (int(counts.sum()) for counts in by_layer)
    signs = np.minimum(by_layer[0], by_layer[1] + by_layer[2]).sum()
    if signs < max(_MORE_THAN_SLIPS * (mutual + one_way), _FEWEST_SIGNS):
        return ""
    contrast = f"and {one_way:,} one way" if one_way >= unequal else f"{unequal:,} of them with two weights"
    return (
        f"{mutual:,} pairs are listed both ways, {contrast}, so the network is taken as directed. "
        "If the order of the two ends means nothing, read it as undirected."
    )


def two_sides(n: int, ends: np.ndarray) -> np.ndarray | None:
    """For rows of source and target as they were listed: 0 for a source, 1 for a target and −1 for neither.

    None unless they are plainly two kinds: no node is both, and each kind has several nodes with several
    partners, which a few stars or pairs do not.
    """
    if (np.bincount(ends[:, 0], minlength=n) * np.bincount(ends[:, 1], minlength=n)).any():
        return None
    distinct = np.unique(ends[:, 0].astype(np.int64) * n + ends[:, 1])
    sent, received = (np.bincount(end, minlength=n) for end in np.divmod(distinct, n))
    if min((sent > 1).sum(), (received > 1).sum()) < 2:
        return None
    return np.select([sent > 0, received > 0], [0, 1], -1)


def _node_labels(parts: list[_Part], given: Sequence[NodeTable]) -> tuple[list[Keyed], dict[str, str]]:
    """The lists of nodes, and labels by id, sorted so that the order of a file's rows cannot change a result."""
    if not given and len(parts) == 1:
        return [], {node: node for node in parts[0].rows.nodes}
    ids = {node for part in parts for node in part.rows.nodes}
    renamed = {old: name for part in parts for old, name in part.rows.edges.ids.items()}
    lists = node_tables.keyed(given, ids, parts[0].rows.edges.chosen.get("key"), renamed)
    listed = listings.names(lists, [(part.rows, part.rows.nodes, part.rows.ends) for part in parts])
    id_of = {node: node for node in ids - listed.keys()} | {label: node for node, label in listed.items()}
    return lists, {id_of[label]: label for label in natural_order(id_of)}


def _layer_names(parts: list[_Part], given: Sequence[NodeTable]) -> tuple[list[Keyed], dict[str, str]]:
    """The lists of layers, and names by id: as listed or declared, or else by number or first appearance."""
    ids = pd.Series([name for part in parts for name in part.layer_names], dtype="str")
    lists = node_tables.keyed(given, set(ids.tolist()))
    layered = [part for part in parts if _layer_role(part.rows.edges)]
    listed = listings.names(lists, [(part.rows, part.layer_names, part.layers) for part in layered])
    is_in_order = len(layered) < len(parts) or any(part.rows.edges.categories for part in parts)
    if not is_in_order and starts_again(pd.Index(ids.unique())):
        # Unless the rows go time by time, the first pair may just have missed the first times.
        if not all((np.diff(part.layers) >= 0).all() for part in parts):
            ids = pd.Series(natural_order(set(ids)), dtype="str")
    elif not is_in_order and ids.str.fullmatch(r"-?\d+(\.\d+)?").all():
        ids = ids.iloc[np.argsort(time_numbers(ids), kind="stable")]
    return lists, listed | {layer: listed.get(layer, layer) for layer in ids.tolist()}


def _layer_role(edges: EdgeTable) -> str | None:
    return edges.first_role("layer", "time")


def _with_used_roles(edges: EdgeTable, is_one_of_several: bool) -> EdgeTable:
    """Times stand in for layers only where there are no others, unless the user chose them."""
    unused = ["perceiver", "frame", *["probability"] * ("weight" in edges.roles)]
    if edges.chosen.get("time"):
        unused.append("layer")
    elif "layer" in edges.roles or is_one_of_several:
        unused.append("time")
    return edges.without(*unused)


def _both_ways(edges: EdgeTable) -> EdgeTable:
    """An undirected layer among directed ones."""
    return edges if edges.mirrored else edges.with_both_ways(np.ones(len(edges.rows.data), dtype=bool))


def _part(edges: EdgeTable) -> _Part:
    rows = indexed(edges, only_of_edges=("probability", "weight", "layer"))
    value = edges.first_role("weight", "probability")
    weights = rows.edges.rows.numbers(edges.roles[value], missing_ok=True) if value else None
    if role := _layer_role(edges):
        names, layers = rows.categories(role)
        if role == "time" and (dates := _spreadsheet_dates(column := edges.roles[role], names)):
            note = f'"{column}" is read as {DAY_NUMBERS.name}.'
            names, rows = dates, replace(rows, notes=(*rows.notes, note))
        return _Part(rows, names, layers, weights)
    name = Path(edges.name.removesuffix(".gz")).stem if edges.is_file else "links"
    return _Part(rows, [name], np.zeros(len(rows.ends), dtype=np.int32), weights)


def _spreadsheet_dates(column: str, times: list[str]) -> list[str]:
    """The dates that the times stand for, if they are day numbers. Under another name, they could be seconds."""
    if DAY_WORDS.isdisjoint(name_words(column)):
        return []
    numbers = parse_numbers(pd.Series(times, dtype="str"))
    if not (len(times) and np.isfinite(numbers).all() and DAY_NUMBERS.fits(numbers)):
        return []
    return pd.DatetimeIndex(DAY_NUMBERS.dates(numbers)).astype("str").tolist()


def _renumbered(
    positions: np.ndarray, ids: list[str], label_of: dict[str, str], labels: list[str]
) -> np.ndarray:
    """Positions among one table's `ids`, as positions among the network's `labels`."""
    if (own := [label_of[one] for one in ids]) == labels:
        return positions
    return pd.Index(labels, dtype="str").get_indexer(own).astype(np.int32)[positions]


def _joined(arrays: list[np.ndarray]) -> np.ndarray:
    return arrays[0] if len(arrays) == 1 else np.concatenate(arrays)
