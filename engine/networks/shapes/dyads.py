"""Pairs of nodes with a column for each kind of tie, in which 0 means that there is none."""

from dataclasses import replace

import numpy as np
import pandas as pd

from hopscope.engine.networks.columns import kind_of, sample, several
from hopscope.engine.networks.edge_table import EdgeTable
from hopscope.engine.networks.indexing import indexed, merged
from hopscope.engine.networks.questions import AmbiguousColumns
from hopscope.engine.networks.roles import Expects
from hopscope.engine.tables.reader import Table
from hopscope.engine.wording import listing

_WORDS = {"true": "1", "yes": "1", "false": "0", "no": "0"}


def as_layers(edges: EdgeTable, expects: Expects) -> EdgeTable:
    """A row for each tie, if the table has such columns. Where it lists every pair, they can be nothing else."""
    if chosen := edges.chosen.get("ties"):
        return _ties(edges, several(edges.rows, chosen))
    is_settled = {"ties", "weight"} & {*edges.chosen} or edges.first_role(
        "probability", "weight", "hyperedge"
    )
    if is_settled or not edges.rows.has_header or not (spare := edges.spare_columns):
        return edges
    top, is_complete = sample(edges.rows), _lists_every_pair(edges, directed=False)
    top = _in_digits(top, spare[:200]) if is_complete else top
    # Among all pairs, a count of 0 marks a missing tie too.
    kinds = ("flags", "integers") if is_complete and expects != "weights" else ("flags",)
    found = {column: kind for column in spare[:200] if (kind := kind_of(top, column)) in kinds}
    zeros = {column: top.labels(column, empty_ok=True) == "0" for column in found}
    ties = [column for column, kind in found.items() if kind == "flags" or zeros[column].any()]
    if not any(zeros[column].any() for column in ties) or all(zeros[column].all() for column in ties):
        return edges
    if is_complete and ties == spare and (len(ties) == 1 or "layer" not in edges.roles):
        return _ties(edges, ties)
    if not is_complete and ties != spare:
        return edges
    raise AmbiguousColumns(
        edges.rows,
        f"In {edges.name}, {listing(ties, 5)} could say which pairs are tied, or only describe the edges.",
        {"0 means no tie": {"ties": ties}, "every row is an edge": {"ties": None}},
    )


def _in_digits(table: Table, columns: list[str]) -> Table:
    """With TRUE and FALSE, or yes and no, as 1 and 0."""
    words = [column for column in columns if kind_of(table, column) == "words"]
    digits = {column: table.labels(column, empty_ok=True).str.lower().replace(_WORDS) for column in words}
    return replace(table, data=table.data.assign(**digits))


def _lists_every_pair(edges: EdgeTable, *, directed: bool) -> bool:
    def pairs_of(size: int) -> int:
        return size * (size - 1) // (1 if directed else 2)

    # A few rows already show that most networks have too many nodes for that.
    if pairs_of(sample(edges.rows).data[edges.roles[edges.end_roles[1]]].nunique() - 1) > len(
        edges.rows.data
    ):
        return False
    rows = indexed(edges)
    size = len(rows.nodes)
    return size > 3 and len(merged(rows.ends, size, directed).ends) == pairs_of(size)


def _ties(edges: EdgeTable, columns: list[str]) -> EdgeTable:
    table, others = _in_digits(edges.rows, columns), edges.rows.data.drop(columns=columns)
    parts = []
    for column in columns:
        values = np.nan_to_num(table.numbers(column, missing_ok=True))
        parts.append(others[values != 0].assign(**{"tie": column, "tie value": values[values != 0]}))
    data, roles = pd.concat(parts), {**edges.roles, "weight": "tie value"}
    if len(columns) > 1:
        roles["layer"] = "tie"
    else:
        data = data.drop(columns="tie")
    if (data["tie value"] == 1).all():
        data, _ = data.drop(columns="tie value"), roles.pop("weight")
    observers = [roles[role] for role in ("perceiver", "frame") if role in roles]
    ties = replace(
        edges,
        rows=replace(table, data=data),
        roles=roles,
        form=f"pairs with their ties under {listing(columns, 5)}",
        nodes=indexed(edges).nodes,
        categories={"tie": columns}
        | {column: table.labels(column).unique().tolist() for column in observers},
        mirrored=True,
    )
    if edges.directed is not None or observers or not _lists_every_pair(edges, directed=True):
        return ties
    # Like a matrix, it is directed unless it is symmetric.
    rows = indexed(ties)
    layers = rows.categories("layer")[1] if "layer" in roles else None
    arcs, pairs = (len(merged(rows.ends, len(rows.nodes), way, layers).ends) for way in (True, False))
    return replace(ties, directed=arcs < 2 * pairs)
