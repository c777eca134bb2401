"""Telling which of the four shapes a table of states has, and which column is which."""

import functools
import re
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from hopscope.engine.errors import InputError
from hopscope.engine.networks import columns as networks
from hopscope.engine.opinion.network import Network
from hopscope.engine.opinion.states.column_names import ADOPTION, NODE, STATE, TIME
from hopscope.engine.opinion.states.wide_files import NODE_COLUMN, Turned, read_turned
from hopscope.engine.runtime.progress import Progress, silent
from hopscope.engine.tables import reader
from hopscope.engine.tables.reader import Table
from hopscope.engine.tables.text import encoding_notes, file_path
from hopscope.engine.wording import listing

__all__ = ["SHAPES", "Shape", "loosely", "read_table"]

SHAPES = {
    "times": "A row per time, a column per node",
    "nodes": "A row per node, a column per time",
    "long": "Rows of time, node and state",
    "adoption": "Each node's time of adoption",
}


@dataclass(frozen=True)
class Shape:
    """One of `SHAPES`, and the columns that it needs. What is None is worked out."""

    kind: str | None = None
    time: str | None = None
    node: str | None = None
    state: str | None = None

    @property
    def roles(self) -> dict[str, str]:
        named = {self.time: "time", self.node: "node", self.state: "state"}
        return {column: role for column, role in named.items() if column}

    def completed(self, table: Table, network: Network) -> "Shape":
        if self.kind not in (None, *SHAPES):
            raise InputError(f'There is no shape "{self.kind}". Choose from {", ".join(SHAPES)}.')
        if isinstance(table, Turned):
            return Shape("nodes", node=NODE_COLUMN)
        if table.data.empty:
            raise InputError(f"{table.name} has no rows of states.")
        time, node, state = (name and table.require(name) for name in (self.time, self.node, self.state))
        known = loosely(network.labels).unique()
        fits = _fits(table, known, time)
        kind, chosen = self.kind or (node and state and "long") or None, node
        node = node or max(fits, key=fits.__getitem__)
        if kind is None and not chosen:
            across = _overlap(pd.Index(table.columns), known, spare=1) if table.has_header else 0
            if max(across, fits[node]) <= 0:
                raise InputError(
                    f"Neither the header of {table.name} nor its first columns name any of the network's nodes, "
                    f"which are {listing(network.labels, 4)}."
                )
            starts_with_time = table.find(*TIME) == table.columns[0]
            if across == fits[node] and not starts_with_time:
                raise InputError(
                    f"Both the rows and the columns of {table.name} could be the nodes. "
                    'Call its first column "time" or "node".'
                )
            kind = "times" if across >= fits[node] else None
        if kind == "times":
            ends = pd.Index([*table.columns[:3], table.columns[-1]]).unique()  # Parquet puts an index last
            others = replace(table, data=table.data[ends[~loosely(ends).isin(known)]])
            return Shape(kind, time or others.find(*TIME, "index") or others.find(table.columns[0]))

        rest = replace(table, data=table.data.drop(columns=node))
        if not rest.columns:
            raise InputError(f"{table.name} has one column. It needs times and states beside the nodes.")
        kind = kind or _kind_by_rows(rest, table.labels(node), bool(time), bool(state))
        if kind == "nodes":
            return Shape(kind, node=node)
        if kind == "adoption":
            return Shape(kind, time or rest.find(*ADOPTION, *TIME) or rest.columns[-1], node)
        time = time or rest.find(*TIME)
        state = state or rest.find(*STATE)
        spare = [column for column in rest.columns if column not in (time, state)]
        if len(spare) != (time is None) + (state is None) and None in (time, state):
            raise InputError(
                f"Say which columns of {table.name} hold the time and the state: {listing(rest.columns)}."
            )
        return Shape(kind, time or spare[0], node, state or spare[-1])


def _fits(table: Table, known: pd.Index, time: str | None) -> dict[str, float]:
    """How much each likely column looks like the one that holds the nodes."""
    columns = table.columns if len(table.columns) <= 12 else [*table.columns[:3], table.columns[-1]]
    few = replace(table, data=table.data[columns])
    fits = {}
    for column in columns:
        cells = pd.Index(few.labels(column, empty_ok=True).unique())
        only_states = len(known) > 3 and cells.isin(["-1", "0", "1", ""]).all()
        fits[column] = 0.0 if only_states else _overlap(cells, known)
    if named := few.find(*NODE):
        fits[named] += 0.5
    elif not table.has_header and len(columns) == 3 and fits[columns[1]]:
        fits[columns[1]] += 0.5  # time, node, state
    if (named := time or few.find(*TIME)) in fits:
        fits[str(named)] -= 1
    return fits


def _kind_by_rows(rest: Table, nodes: pd.Series, has_time: bool, has_state: bool) -> str:
    if len(rest.columns) == 1:
        return "nodes" if has_state or rest.find(*STATE) else "adoption"
    if rest.find(*ADOPTION) and nodes.is_unique and not has_state:
        return "adoption"
    has_waves = sum(bool(re.search(r"\d", column)) for column in rest.columns) > len(rest.columns) / 2
    if has_waves and rest.has_header and nodes.is_unique and not (has_time or has_state):
        return "nodes"
    has_time, has_state = has_time or bool(rest.find(*TIME)), has_state or bool(rest.find(*STATE))
    if (has_time and has_state) or (len(rest.columns) < 12 and nodes.nunique() < 0.9 * len(nodes)):
        return "long"
    if len(rest.columns) == 2 and not (rest.has_header or nodes.is_unique):
        return "long"
    return "adoption" if has_time and nodes.is_unique else "nodes"


def loosely(ids: pd.Index) -> pd.Index:
    """Ids without what spreadsheets and R do to them: leading zeros, a decimal point, letter case."""
    return ids.astype("str").str.lower().str.replace(r"^x?0*(\d+)(?:\.0+)?$", r"\1", regex=True)


def _overlap(ids: pd.Index, known: pd.Index, spare: int = 0) -> float:
    ids = loosely(ids).unique()
    shared = int((known.get_indexer(ids) >= 0).sum())
    return shared / (len(known) + max(len(ids) - shared - spare, 0))


def _without_row_numbers(table: Table) -> Table:
    """An unnamed first column holds the times or the nodes, unless the next one is named as that."""
    second = replace(table, data=table.data.iloc[:, 1:2])
    if (
        len(table.columns) < 3
        or not second.find(*TIME, *NODE[:-2])
        or not (first := networks.row_names(table))
    ):
        return table
    rest = replace(table, data=table.data.drop(columns=first))
    # Beside a time, it may still be the nodes, as in "", week, state.
    may_be_nodes = table.find(*NODE) == first or (len(rest.columns) == 2 and not rest.find(*NODE))
    return rest if table.labels(first, empty_ok=True).is_unique and not may_be_nodes else table


def read_table(path: str | Path, network: Network, progress: Progress = silent) -> Table:
    """A file of states. A first row of ids or years looks like data, so the network helps to find the header."""
    path = file_path(path)
    if turned := read_turned(path, network, progress):
        return replace(turned, notes=encoding_notes(path))
    known = (*TIME, *NODE, *STATE, *ADOPTION)
    read = functools.partial(reader.read, path, several_columns=True, progress=progress)
    table = read(known=[name for name in known if len(name) > 1])
    if table.has_header or table.data.empty:
        return _without_row_numbers(table)
    first = [str(cell) for cell in table.data.iloc[0]]
    starts_with_name = bool(table.data.iloc[:1, :1].isin(known).any(axis=None)) or (
        bool(re.search(r"[^\W\d]", first[0])) and first[0] not in network.labels and len(first) > 3
    )
    down, across = (len(network.labels.intersection(cells)) for cells in (table.data.iloc[:, 0], first))
    is_node_row = first[0] in network.labels and down > across
    if is_node_row and not starts_with_name:
        return table
    if starts_with_name or (len(first) > 3 and len(set(first[1:])) == len(first) - 1):
        data = table.data.iloc[1:].set_axis([first[0] or "column 1", *first[1:]], axis=1)
        if not data.columns.has_duplicates:
            return replace(table, data=data, has_header=True)
        return read(header=True)
    if (
        len(first) > 3
        and len(set(first)) > len(first) / 2
        and pd.Index(first).isin(network.labels).mean() > 0.5
    ):
        return read(header=True)
    return table
