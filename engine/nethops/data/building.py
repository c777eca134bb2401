"""An edge table as a probabilistic graph: independent edges, whole observed networks, or hyperedges."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Literal

import numpy as np
import pandas as pd

from hopscope.engine.errors import InputError
from hopscope.engine.nethops.data.reporting import names_own_ties
from hopscope.engine.nethops.data.weights import RULES, NotProbabilitiesError, apply_rule
from hopscope.engine.nethops.graph import Observations, ProbabilisticGraph
from hopscope.engine.nethops.limits import MAX_CELLS, MAX_EDGES
from hopscope.engine.networks.columns import natural_order
from hopscope.engine.networks.edge_table import EdgeTable
from hopscope.engine.networks.indexing import coded, indexed, merged
from hopscope.engine.tables.labels import doubts
from hopscope.engine.wording import counted, listing

__all__ = ["build"]


def build(
    edges: EdgeTable,
    directed: bool | None,
    more_nodes: Iterable[str],
    rule: str | None,
    trials: float | None,
    mu: float | None,
) -> ProbabilisticGraph:
    """See `nethops.read`."""
    rows = _Rows(edges, more_nodes)
    kind: Literal["perceiver", "frame"] = "perceiver" if "perceiver" in edges.roles else "frame"
    directed = edges.directed if directed is None else directed
    if "hyperedge" in edges.roles:
        graph = _hypergraph(rows, _probabilities(rows, rule, trials, mu))
    elif kind in edges.roles:
        graph = _observed(rows, kind, directed)
    else:
        graph = _independent(rows, _probabilities(rows, rule, trials, mu), bool(directed))
    return replace(graph, notes=(*edges.notes(graph.directed), *rows.notes))


class _Rows:
    """The rows that name an edge, with their ends and layers as indices, and the notes made along the way."""

    def __init__(self, edges: EdgeTable, more_nodes: Iterable[str]) -> None:
        ends = ("node", "node") if "hyperedge" in edges.roles else None
        self.all, self.listed = edges, indexed(edges, more_nodes, end_roles=ends)
        self.table, self.nodes, self.ends = self.listed.edges.rows, self.listed.nodes, self.listed.ends
        self.value_column = edges.roles.get("probability") or edges.roles.get("weight")
        self.notes = [*doubts(self.nodes, "nodes"), *self.listed.notes]
        self.layer_names: list[str] = []
        self.layers = None
        if "layer" in edges.roles and not ends:
            self.layer_names, self.layers = self.categories("layer")
            self.notes += doubts(self.layer_names, "layers")

    def categories(self, role: str, order: list[str] | None = None) -> tuple[list[str], np.ndarray]:
        names, codes = self.listed.categories(role)
        order = order or natural_order(names)
        return order, pd.Index(order, dtype="str").get_indexer(names)[codes]

    def note(self, count: int, sentence: str, thing: str) -> None:
        if count:
            self.notes.append(sentence.format(counted(count, thing)))

    def both(self, rows: tuple[int, int]) -> str:
        return f"{self.table.name}, {' and '.join(dict.fromkeys(map(self.listed.place, rows)))}"

    def graph(
        self, edges: np.ndarray, layers: np.ndarray, probability: np.ndarray, directed: bool
    ) -> ProbabilisticGraph:
        targets = np.zeros(len(self.nodes), dtype=bool)
        targets[self.ends[:, 1]] = True
        bipartite = len(edges) and not targets[self.ends[:, 0]].any()
        return ProbabilisticGraph(
            self.nodes,
            edges,
            probability,
            directed,
            layer_names=self.layer_names,
            layers=layers if self.layer_names else None,
            sides=targets.astype(np.int8) if bipartite else None,
        )


def _probabilities(rows: _Rows, rule: str | None, trials: float | None, mu: float | None) -> np.ndarray:
    column, table = rows.value_column, rows.table
    if not len(rows.ends):
        return np.empty(0)
    if column is None:
        if rule is not None:
            raise InputError(
                f'{table.name} has no weights for the rule "{rule}". Its columns are: {listing(table.columns, 50)}.'
            )
        rows.notes.append("There are no probabilities, so every edge is certain.")
        return np.ones(len(rows.ends))
    if not rows.all.has_row_numbers and (missing := table.data[column].isna().to_numpy()).any():
        raise rows.listed.error(int(missing.argmax()), f'it has no "{column}".')
    values = table.numbers(column)
    if (values < 0).any():
        row = int((values < 0).argmax())
        raise rows.listed.error(row, f"{values[row]:g} is negative, so it cannot be a probability.")
    if "hyperedge" not in rows.all.roles:
        values = np.where(rows.ends[:, 0] == rows.ends[:, 1], 0, values)
    if rule is not None:
        probability = apply_rule(values, rule, trials, mu)
        rows.notes.append(f"Assumed that p = {RULES[rule]}. That is a choice: the data do not test it.")
    elif rows.all.scale != 1 and values.max() > 1:
        probability = values / rows.all.scale
        rows.notes.append(f'Divided "{column}" by {rows.all.scale:,g}.')
    else:
        probability = values
    if (probability > 1).any():
        row = int((probability > 1).argmax())
        if rule is not None:
            raise rows.listed.error(row, f"{values[row]:g} is more than the {trials:g} trials.")
        raise NotProbabilitiesError(
            f"{table.name}, {rows.listed.place(row)}: {values[row]:.10g} is not a probability from 0 to 1. If these "
            f"are counts, infer the probabilities from them. Or choose a rule to assume: "
            f"{', '.join(f'{key} ({how})' for key, how in RULES.items())}."
        )
    return probability


def _independent(rows: _Rows, probability: np.ndarray, directed: bool) -> ProbabilisticGraph:
    found = merged(rows.ends, len(rows.nodes), directed, rows.layers, probability, mirrored=rows.all.mirrored)
    if found.conflict:
        a, b = found.conflict
        tail, head = (rows.nodes[end] for end in rows.ends[a])
        is_turned = rows.ends[a, 0] != rows.ends[b, 0]
        advice = " If the direction matters, read the network as directed." * int(is_turned)
        raise InputError(
            f"{rows.both(found.conflict)}: {tail} and {head} are listed twice, with the "
            f"probabilities {probability[a]:.10g} and {probability[b]:.10g}.{advice}"
        )
    rows.notes += found.notes
    if rows.value_column is None and len(rows.ends) > 2 * len(found.ends):
        rows.notes.append("If each row is an observation, infer the network from them instead.")
    assert found.values is not None
    # A graph's edges are sorted by their ends first.
    order = np.lexsort(found.ends.T[::-1]) if len(rows.layer_names) > 1 else slice(None)
    return rows.graph(found.ends[order], found.layers[order], found.values[order], directed)


def _observed(rows: _Rows, kind: Literal["perceiver", "frame"], directed: bool | None) -> ProbabilisticGraph:
    names = _observers(rows, kind)
    _, observer = rows.categories(kind, names)
    reported = rows.ends[:, 0] != rows.ends[:, 1]
    rows.note(int((~reported).sum()), "Dropped {}.", "self-loop")
    if rows.value_column:
        values = rows.table.numbers(rows.value_column)
        reported &= values != 0
        if not np.isin(values, (0, 1)).all():
            rows.notes.append(f'Every "{rows.value_column}" other than 0 counts as an edge.')
    size, depth = len(rows.nodes), max(len(rows.layer_names), 1)
    observer, ends = observer[reported], rows.ends[reported].astype(np.int64)
    layers = 0 if rows.layers is None else rows.layers[reported]
    if directed is None and not (directed := kind == "perceiver"):
        arcs, pairs = (len(merged(ends, size, way, observer * depth + layers).ends) for way in (True, False))
        directed = pairs < arcs < 2 * pairs
    ends = ends if directed else np.sort(ends, axis=1)
    distinct, edge = np.unique((ends[:, 0] * size + ends[:, 1]) * depth + layers, return_inverse=True)
    if len(names) * len(distinct) > 4 * MAX_CELLS:
        raise InputError(
            f"{rows.table.name} has {len(names):,} {kind}s of {len(distinct):,} edges; "
            f"their product may be at most {4 * MAX_CELLS:,}."
        )
    present = np.zeros((len(names), len(distinct)), dtype=bool)
    present[observer, edge] = True
    edges = np.column_stack(np.divmod(distinct // depth, size)).astype(np.int32)
    if kind == "perceiver" and names_own_ties(rows.all):
        # Only a tie's two ends could report it, so nobody's report is a whole network.
        asked = np.isin(rows.nodes, names)[edges].sum(axis=1)
        rows.notes.append(
            "People report only their own ties. Assumed that a tie's probability is the share of its ends who "
            "report it, of those who were asked. To allow for ties that nobody named, infer the network."
        )
        reports = present.sum(axis=0)
        return rows.graph(edges, distinct % depth, reports / np.maximum(asked, reports), directed)
    graph = rows.graph(edges, distinct % depth, present.sum(axis=0) / len(names), directed)
    return replace(graph, observations=Observations(kind, names, present))


def _observers(rows: _Rows, kind: str) -> list[str]:
    """Every perceiver or frame, with those that have no edges."""
    table, column = rows.all.rows, rows.all.roles[kind]
    labels, codes = coded(table, column)
    if "" in labels:
        table.labels(column)  # names the row
    # A stray word among numbers would be one more observer, and lower every probability.
    words = codes[~np.asarray(labels.str.fullmatch("[0-9]+"))[codes]]
    if 0 < len(words) < 0.1 * len(codes) and len(set(words)) == len(words):
        raise table.error(
            int((codes == words[0]).argmax()),
            f'"{column}" holds "{labels[words[0]]}", where the others are numbers.',
        )
    names = natural_order({*labels.tolist(), *rows.all.categories.get(column, ())})
    rows.notes += doubts(names, f"{kind}s")
    return _with_empty_frames(names, rows) if kind == "frame" else names


def _with_empty_frames(names: list[str], rows: _Rows) -> list[str]:
    """A sample with no edges leaves no rows, only a gap in the numbering."""
    if not all(name.isdecimal() and name == str(int(name)) for name in names):
        return names
    numbers = [int(name) for name in names]
    if numbers[0] > 1 or numbers[-1] > 2 * len(names) or 1 not in np.diff(numbers):
        return names
    every = [str(number) for number in range(numbers[0], numbers[-1] + 1)]
    rows.note(len(every) - len(names), "Counted {} with no rows as having no edges.", "frame")
    return every


def _hypergraph(rows: _Rows, probability: np.ndarray) -> ProbabilisticGraph:
    names, hyperedge = rows.categories("hyperedge")
    first = np.unique(hyperedge, return_index=True)[1][hyperedge]
    if (differs := np.abs(probability - probability[first]) > 1e-12).any():
        a, b = int(first[differs.argmax()]), int(differs.argmax())
        raise InputError(
            f'{rows.both((a, b))}: the hyperedge "{names[hyperedge[a]]}" has '
            f"two probabilities, {probability[a]:.10g} and {probability[b]:.10g}."
        )
    members = pd.DataFrame({"hyperedge": hyperedge, "node": rows.ends[:, 0], "p": probability})
    members = members[members.p > 0].drop_duplicates(["hyperedge", "node"])
    sizes = members.groupby("hyperedge").size()
    if (count := int((sizes * (sizes - 1) // 2).sum())) > 10 * MAX_EDGES:
        raise InputError(
            f"The hyperedges of {rows.table.name} join {count:,} pairs; the limit is {10 * MAX_EDGES:,}."
        )
    rows.note(int((sizes == 1).sum()), "Left out {} with only one member.", "hyperedge")
    pairs = members.merge(members[["hyperedge", "node"]], on="hyperedge")
    pairs = pairs[pairs.node_x < pairs.node_y].sort_values(["node_x", "node_y", "hyperedge"])
    edges = np.ascontiguousarray(pairs[["node_x", "node_y"]].to_numpy(np.int32))
    return ProbabilisticGraph(
        rows.nodes, edges, pairs.p.to_numpy(), False, hyperedges=pairs.hyperedge.to_numpy()
    )
