"""An adjacency matrix, with or without labels. Different labels on its two sides make it bipartite."""

from dataclasses import replace

import numpy as np
import pandas as pd

from hopscope.engine.errors import InputError
from hopscope.engine.networks.columns import SOURCE, TARGET, UNNAMED, Columns, natural_order
from hopscope.engine.networks.edge_table import EdgeTable
from hopscope.engine.tables.header import plain_name
from hopscope.engine.tables.labels import as_labels
from hopscope.engine.tables.numbers import is_missing, parse_numbers
from hopscope.engine.tables.reader import Table

FORM = "a matrix"


def read(table: Table, given: Columns) -> EdgeTable | None:
    """The cells that are not zero or empty, as edges. It is undirected if symmetric or half empty."""
    if not table.has_header and given.get("source") in table.columns:
        return None
    height, width = table.data.shape
    if not height or (height > 1000 and width <= 4):
        return None
    is_edge_list = table.find(*SOURCE[:5]) or table.find(*TARGET[:5]) or given.get("source") in table.columns
    if is_edge_list and height != width - 1:
        return None
    names, first = table.columns, table.labels(table.columns[0], empty_ok=True).tolist()
    heads = _as_rows_are_named(table, first)
    if is_edge_list and set(first) != set(heads):
        return None
    blank_corner = table.has_header and bool(UNNAMED.fullmatch(names[0]))
    if table.has_header and (set(first) == set(heads) or (blank_corner and _numeric(table, names[1:3]))):
        if blank_corner and set(first) != set(heads) and _is_numbered_edge_list(table, first):
            return None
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
    nodes = list(dict.fromkeys([*columns, *rows]))
    row_nodes, symmetric = pd.Index(nodes).get_indexer(rows), True
    is_pair = row_nodes[:, None] != np.arange(len(columns))
    is_gap = np.isnan(values) & is_pair & (values[is_pair] == 0).any()
    if set(rows) == set(columns):
        square = values[:, row_nodes]
        upper = np.triu(np.ones(square.shape, dtype=bool), 1)
        halves = square[upper], square.T[upper]
        symmetric = np.array_equal(np.nan_to_num(halves[0]), np.nan_to_num(halves[1])) or any(
            np.isnan(half).all() for half in halves
        )
        if symmetric:  # either of a pair's cells may hold its value
            is_gap[:, row_nodes] &= is_gap[:, row_nodes].T
    row, column = np.nonzero(np.nan_to_num(values))
    sources, targets = (pd.array(labels, dtype="str") for labels in (rows, columns))
    found = {"source": sources[row], "target": targets[column], "value": values[row, column]}
    listed = replace(
        table, data=pd.DataFrame(found, table.data.index[row]), has_header=True, verbatim=("source", "target")
    )
    roles = {"source": "source", "target": "target", "weight": "value"}
    kinds = {} if set(rows) == set(columns) else {"target": columns}
    row, column = np.nonzero(is_gap)
    gaps = np.column_stack([row_nodes[row], column]) if len(row) else None
    return EdgeTable(listed, roles, FORM, not symmetric, nodes, mirrored=True, categories=kinds, gaps=gaps)


def _as_rows_are_named(table: Table, rows: list[str]) -> list[str]:
    """The header after its corner. It may differ from `rows` in case, or as R rewrites names: X1, V1, Ann.Lee."""
    heads = as_labels(pd.Series(table.columns[1:], dtype="str")).tolist()
    if len(heads) == len(rows) and set(heads) != set(rows):
        if all(
            plain_name(head) in (plain_name(row), f"x{plain_name(row)}")
            for head, row in zip(heads, rows, strict=True)
        ):
            return rows
        if heads == [f"V{i + 1}" for i in range(len(rows))] and (
            len(rows) > 4 or _has_no_node_ids(replace(table, data=table.data.iloc[:, 1:]))
        ):
            return rows
    spelling = {label.casefold(): label for label in rows} | {label: label for label in rows}
    return [spelling.get(head) or spelling.get(head.casefold(), head) for head in heads]


def _is_numbered_edge_list(table: Table, rows: list[str]) -> bool:
    """Edges between numbered nodes, saved with their row numbers, look like a narrow bipartite matrix."""
    height, width = table.data.shape
    if width <= 4 < height and rows == [str(int(rows[0] != "0") + i) for i in range(height)]:
        return True
    if not 3 <= width <= 6 or not all(map(str.isdecimal, rows)):
        return False
    ends = pd.concat([table.labels(column, empty_ok=True) for column in table.columns[1:3]])
    return bool(ends.str.isdecimal().all() and not ends.isin(["0", "1"]).all())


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
