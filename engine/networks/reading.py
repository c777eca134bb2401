"""The way in: any file, DataFrame or networkx graph becomes an `EdgeTable`."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd
from pandas.api.types import is_numeric_dtype, is_string_dtype

from hopscope.engine.networks import formats, graphs, node_tables
from hopscope.engine.networks.columns import Columns, checked, has_ends
from hopscope.engine.networks.edge_table import EDGE_LIST, EdgeTable
from hopscope.engine.networks.roles import Expects, with_roles
from hopscope.engine.networks.shapes import SHAPES, dyads, matrix, string_scores
from hopscope.engine.tables.reader import Table

if TYPE_CHECKING:
    import networkx as nx

__all__ = ["from_networkx", "from_pandas", "interpret", "opened_from_pandas", "read"]


def read(path: Path, columns: Columns | None = None, expects: Expects = None) -> EdgeTable:
    return interpret(formats.open_file(path), columns, expects)


def from_pandas(frame: pd.DataFrame, columns: Columns | None = None, expects: Expects = None) -> EdgeTable:
    return replace(interpret(opened_from_pandas(frame), columns, expects), is_file=False)


def opened_from_pandas(frame: pd.DataFrame) -> EdgeTable:
    """A DataFrame is a matrix if its index has its columns' labels, or if it holds only numbers beside names."""
    table = Table.from_pandas(frame)
    # Three edges in three unnamed columns have the same labels on both sides too.
    is_square = (
        len(frame) == len(frame.columns) > 0
        and set(frame.index) == set(frame.columns)
        and (table.has_header or frame.index.name or matrix.read(table, {}))
    )
    is_bipartite = (
        is_string_dtype(frame.index)
        and (frame.columns.name or not frame.index.name)  # as crosstab leaves it, or a file's blank corner
        and all(map(is_numeric_dtype, frame.dtypes))
        and not has_ends(table)
    )
    if is_square or is_bipartite:
        table = Table.from_pandas(frame.rename_axis("column 1").reset_index())
    return EdgeTable(table, is_file=False)


def from_networkx(
    graph: "nx.Graph",
    columns: Columns | None = None,
    expects: Expects = None,
    labels: Mapping[Any, str] | None = None,
) -> EdgeTable:
    """The nodes keep the names that they have in the graph, unless they are given `labels`."""
    opened = graphs.edge_table(graph, "The graph", "a networkx graph", labels)
    return replace(interpret(opened, {"label": None, **(columns or {})}, expects), is_file=False)


def interpret(opened: EdgeTable, columns: Columns | None = None, expects: Expects = None) -> EdgeTable:
    """A file that has been opened, with a row for each edge and a role for each column that matters.

    It is a step of its own so that a page can try other `columns` without reading the file again.
    """
    given = checked(columns)
    if not opened.roles:
        shaped = (shape.read(opened.rows, given) for shape in SHAPES)
        opened = next(filter(None, shaped), opened)
    edges = with_roles(opened, given, expects)
    if edges.form == EDGE_LIST:
        edges = string_scores.scaled(dyads.as_layers(edges, expects))
    return node_tables.with_names(edges)
