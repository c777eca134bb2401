"""Networks in tables: which columns hold an edge's ends, and matrices turned into edge lists."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from hopscope.engine.errors import InputError
from hopscope.engine.reading.numbers import is_missing, parse_numbers
from hopscope.engine.reading.tables import Table

__all__ = ["NODE", "SOURCE", "TARGET", "Matrix", "as_matrix", "end_columns", "natural_order"]

NODE = ("node", "id", "node id", "vertex", "name", "actor", "label")
SOURCE = (
    "source",
    "from",
    "src",
    "sender",
    "ego",
    "node1",
    "node a",
    "source id",
    "origin",
    "tail",
    "u",
    "i",
)
TARGET = (
    "target",
    "to",
    "dst",
    "receiver",
    "alter",
    "node2",
    "node b",
    "target id",
    "destination",
    "head",
    "v",
    "j",
)


def natural_order(labels: Iterable[str]) -> list[str]:
    """The distinct labels, sorted as people would: 2 before 10. No order of a file's rows changes it."""

    def key(label: str) -> tuple[str, str]:
        return re.sub("[0-9]+", lambda digits: digits[0].zfill(24), label), label

    return sorted(set(labels), key=key)


def end_columns(table: Table, taken: Iterable[str] = ()) -> tuple[str, str]:
    """The columns of each edge's source and target: by name, or else the first two that are not `taken`."""
    if table.find(*SOURCE) or table.find(*TARGET):
        return table.require(*SOURCE), table.require(*TARGET)
    free = [column for column in table.columns if column not in taken]
    if free and table.has_header and free[0] == "column 1":
        free = free[1:]  # row numbers, as R and pandas write them
    if len(free) < 2:
        table.require(*(TARGET if free else SOURCE))
    return free[0], free[1]


@dataclass(frozen=True)
class Matrix:
    """An adjacency matrix, or with different labels on its two sides, a bipartite network's."""

    edges: Table
    """The cells that are not zero or empty, as source, target and value, indexed by their row in the file."""
    rows: list[str]
    columns: list[str]
    symmetric: bool
    """Whether it equals its transpose, or has one half left empty."""


def as_matrix(table: Table) -> Matrix | None:
    """The table as a matrix, with or without labels. None if it is some other kind of table."""
    height, width = table.data.shape
    if not height or (height > 1000 and width <= 4) or table.find(*SOURCE[:5]) or table.find(*TARGET[:5]):
        return None
    names, first = table.columns, table.labels(table.columns[0], empty_ok=True).tolist()
    # A header may be in other letter case than the rows' labels.
    spelling = {label.casefold(): label for label in first} | {label: label for label in first}
    heads = [spelling.get(name) or spelling.get(name.casefold(), name) for name in names[1:]]
    blank_corner = table.has_header and names[0] == "column 1"
    if table.has_header and (set(first) == set(heads) or (blank_corner and _numeric(table, names[1:3]))):
        if (
            blank_corner
            and width <= 4 < height
            and first == [str(int(first[0] != "0") + i) for i in range(height)]
        ):
            return None  # an edge list with row numbers
        rows, columns, cells = table.labels(names[0]).tolist(), heads, names[1:]
    elif height == width and _numeric(table, names[:3]) and (height > 4 or _has_no_node_ids(table)):
        rows = columns = names if table.has_header else [str(i + 1) for i in range(height)]
        cells = names
    else:
        return None
    if (repeated := pd.Series(rows).duplicated()).any():
        raise table.error(
            int(repeated.argmax()), f'the matrix has a row called "{rows[repeated.argmax()]}" already.'
        )
    if set(rows) != set(columns) and (shared := set(rows) & set(columns)):
        odd = natural_order((set(rows) | set(columns)) - shared)[0]
        raise InputError(f'{table.name}: "{odd}" names a row or a column of the matrix, but not both.')
    values = _values(table, cells)
    symmetric = False
    if set(rows) == set(columns):
        square = values[:, pd.Index(columns).get_indexer(rows)]
        upper = np.triu(np.ones(square.shape, dtype=bool), 1)
        halves = square[upper], square.T[upper]
        symmetric = np.array_equal(*map(np.nan_to_num, halves)) or any(
            np.isnan(half).all() for half in halves
        )
    row, column = np.nonzero(np.nan_to_num(values))
    edges = {"source": np.array(rows)[row], "target": np.array(columns)[column], "value": values[row, column]}
    listed = replace(table, data=pd.DataFrame(edges, table.data.index[row]), has_header=True)
    return Matrix(listed, rows, columns, symmetric)


def _numeric(table: Table, columns: list[str]) -> bool:
    cells = pd.concat([table.data[column].iloc[:50].astype("str") for column in columns or table.columns])
    return bool((is_missing(cells) | cells.str.match("[-+.,\u2212]?[0-9]")).mean() > 0.8)


def _has_no_node_ids(table: Table) -> bool:
    """A small square of numbers could also be a few edges between numbered nodes."""
    values = np.nan_to_num(parse_numbers(pd.Series(table.data.to_numpy().ravel(), dtype="str")))
    values = values.reshape(table.data.shape)
    return bool(not values.diagonal().any() or values.max() <= 1)


def _values(table: Table, columns: list[str]) -> np.ndarray:
    # As one column, so that the whole matrix decides what a comma means.
    cells = pd.concat([table.data[column].astype("str") for column in columns])
    codes, distinct = pd.factorize(cells.fillna(""))
    values = parse_numbers(pd.Series(distinct))
    if (bad := ~np.isfinite(values) & ~is_missing(pd.Series(distinct))).any():
        column, row = divmod(int(bad[codes].argmax()), len(table.data))
        cell = table.data[columns[column]].iloc[row]
        raise table.error(row, f'"{columns[column]}" holds "{cell}", where a number is needed.')
    return values[codes].reshape(len(columns), -1).T
