"""A table of states in any of the four shapes, as cells by time and node."""

import re
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from hopscope.engine.errors import InputError
from hopscope.engine.opinion.history import check_size
from hopscope.engine.opinion.network import Network
from hopscope.engine.opinion.states import scales
from hopscope.engine.opinion.states.shapes import SHAPES, Shape, loosely
from hopscope.engine.runtime import cache
from hopscope.engine.tables.dates import AmbiguousDates, instants, parse_dates
from hopscope.engine.tables.labels import as_labels, plain_text
from hopscope.engine.tables.numbers import is_missing, parse_numbers
from hopscope.engine.tables.reader import Table
from hopscope.engine.tables.times import sort_keys
from hopscope.engine.wording import counted, listing

__all__ = ["Observations", "observations", "time_keys"]

_CELLS_AT_ONCE = 4_000_000
_MOST_UNDATED = 366
"""More times than this are dates or running numbers, which have an order of their own."""
_NEVER = ("never", "inf", "not adopted")


@dataclass(frozen=True, eq=False)
class Observations:
    """A file's cells by time and node, before they are coded as states."""

    source: str
    shape: Shape
    times: pd.Index
    nodes: pd.Index
    codes: np.ndarray
    """Times × nodes: an index into `values`, or −1 where the file has nothing."""
    values: list[str]
    notes: tuple[str, ...]

    @cached_property
    def identity(self) -> str:
        return cache.digest(
            self.source, self.times.tolist(), self.nodes.tolist(), self.codes, self.values, self.notes
        )


def observations(
    table: Table, network: Network, shape: Shape, never: object = None, day_first: bool | None = None
) -> Observations:
    if not table.has_header and len(table.columns) > 3:
        table, shape = _named(table, network, shape)
    shape = shape.completed(table, network)
    unused = [column for column in table.columns if column not in shape.roles]
    if not table.has_header:
        roles = ", ".join(f"{column} as the {role}" for column, role in shape.roles.items())
        table = replace(table, notes=(*table.notes, f"{table.name} has no header. Read {roles}."))
    elif shape.kind in ("long", "adoption") and unused:
        roles = ", ".join(f'{role} from "{column}"' for column, role in shape.roles.items())
        note = f"Read {table.name} as {SHAPES[shape.kind].lower()}: {roles}. Not used: {listing(unused, 5)}."
        table = replace(table, notes=(*table.notes, note))
    if shape.kind == "adoption":
        return _adoptions(table, shape, never, day_first)
    return _long(table, shape) if shape.kind == "long" else _wide(table, shape, network)


def _named(table: Table, network: Network, shape: Shape) -> tuple[Table, Shape]:
    """A table with no header: a bare matrix in the network's order, or nodes followed by their states."""
    rows, columns = table.data.shape
    if table.labels(table.columns[0], empty_ok=True).is_unique and rows > 3:
        return table, shape
    if len(network) not in (rows, columns) or (rows == columns and not shape.kind):
        raise InputError(
            f"{table.name} does not name its nodes. Add their ids as a header or a first column."
        )
    down = shape.kind == "nodes" or columns != len(network)
    data = (table.data.T if down else table.data).set_axis(network.labels, axis=1)
    note = f"{table.name} names no nodes, so they are taken in the network's order: {listing(network.labels, 3)}."
    return replace(Table.from_pandas(data, table.name), notes=(*table.notes, note)), Shape("times")


def _factorised(table: Table, columns: list[str]) -> tuple[np.ndarray, list[str]]:
    """Columns × rows of indices into the distinct cells."""
    codes, known = np.empty((len(columns), len(table.data)), dtype=np.int32), pd.Index([], dtype="str")
    width = max(_CELLS_AT_ONCE // len(table.data), 1)
    for start in range(0, len(columns), width):
        block = table.data[columns[start : start + width]]
        if all(isinstance(kind, np.dtype) and kind.kind in "if" for kind in set(block.dtypes)):
            cells = pd.Series(block.to_numpy().ravel("F"))  # Parquet's numbers, with no step for each column
        else:
            cells = pd.concat([column for _, column in block.items()], ignore_index=True)
        found, distinct = pd.factorize(cells, use_na_sentinel=False)
        values = pd.Index(as_labels(pd.Series(distinct)))
        known = known.append(values).unique()
        codes[start : start + width] = known.get_indexer(values)[found].reshape(-1, len(table.data))
    return codes, known.tolist()


def _wide(table: Table, shape: Shape, network: Network) -> Observations:
    key, notes = shape.time or shape.node, table.notes
    columns = [column for column in table.columns if column != key]
    if shape.kind == "nodes":
        dated = [column for column in columns if re.search(r"\d", column)]
        if len(columns) / 2 < len(dated) < len(columns):
            others = [column for column in columns if column not in dated]
            columns, notes = dated, (*notes, f"Left out of {table.name}, as no times: {listing(others)}.")
    elif strangers := set(columns) - set(network.labels):
        # A column that is no node and holds no states, such as a remark, is none of the series.
        known = _factorised(table, [column for column in columns if column not in strangers])[1]
        held = {*known, "-1", "0", "1", ""}
        others = [
            column
            for column in columns
            if column in strangers and not set(table.labels(column, empty_ok=True)) <= held
        ]
        if 0 < len(others) <= 5 and not loosely(pd.Index(others)).isin(loosely(network.labels)).any():
            columns = [column for column in columns if column not in others]
            notes += (f"Left out of {table.name}, as no nodes of the network: {listing(others)}.",)
    if not columns:
        raise InputError(f"{table.name} has no states.")
    codes, values = _factorised(table, columns)
    # The table reader numbers a repeated column, as in "a (2)".
    header = pd.Index(plain_text(pd.Series(columns, dtype="str")))
    plain = header.str.replace(r" \(\d+\)$", "", regex=True)
    header = header.where(header.get_indexer(plain) < 0, plain)
    side = pd.Index(table.labels(key)) if key else pd.RangeIndex(1, len(table.data) + 1).astype("str")
    times, nodes, codes = (header, side, codes) if shape.kind == "nodes" else (side, header, codes.T)
    if nodes.has_duplicates:
        raise InputError(f"{table.name} lists the node {nodes[nodes.duplicated()][0]} twice.")
    return Observations(table.name, shape, times, nodes, codes, values, notes)


def _long(table: Table, shape: Shape) -> Observations:
    rows, times = pd.factorize(table.labels(str(shape.time)))
    columns, nodes = pd.factorize(table.labels(str(shape.node)))
    if len(times) <= _MOST_UNDATED and (order := _listed_order(rows, columns, len(times))) is not None:
        rows, times = np.argsort(order)[rows], times[order]
    (cells,), values = _factorised(table, [str(shape.state)])
    check_size(len(times), len(nodes))
    given = np.flatnonzero(~np.append(np.array(values) == "", True)[cells])
    codes = np.full((len(times), len(nodes)), -1, dtype=np.int32)
    codes[rows[given], columns[given]] = cells[given]
    if len(clashes := given[codes[rows[given], columns[given]] != cells[given]]):
        first = clashes[0]
        raise table.error(
            first,
            f"the time {times[rows[first]]} is repeated for the node {nodes[columns[first]]}, with another state.",
        )
    return Observations(table.name, shape, times, nodes, codes, values, table.notes)


def _listed_order(times: np.ndarray, nodes: np.ndarray, count: int) -> np.ndarray | None:
    """The order in which each node lists its times, if all agree and it is not that of their first mention.

    In rows that go node by node, a time that the first node missed is mentioned late.
    """
    is_step = (nodes[1:] == nodes[:-1]) & (times[1:] != times[:-1])
    before, after = np.divmod(pd.unique(times[:-1][is_step] * count + times[1:][is_step]), count)
    if (before < after).all():
        return None
    import networkx as nx

    steps = nx.DiGraph(zip(before.tolist(), after.tolist(), strict=True))
    steps.add_nodes_from(range(count))
    if not nx.is_directed_acyclic_graph(steps):
        return None
    return np.array(list(nx.lexicographical_topological_sort(steps)))


def _adoptions(table: Table, shape: Shape, never: object, day_first: bool | None) -> Observations:
    nodes, when = pd.Index(table.labels(str(shape.node))), table.labels(str(shape.time), empty_ok=True)
    if nodes.has_duplicates:
        raise table.error(
            int(nodes.duplicated().argmax()), f"the node {nodes[nodes.duplicated()][0]} is listed twice."
        )
    left_out = loosely(pd.Index([*_NEVER, *([] if never is None else [never])], dtype="str"))
    adopted = ~(is_missing(when) | loosely(pd.Index(when)).isin(left_out))
    which, names = pd.factorize(when[adopted])
    if not len(names):
        raise InputError(f'Nobody in {table.name} has a time of adoption in "{shape.time}".')
    if (keys := time_keys(names, day_first)) is None:
        raise InputError(
            f"The times of adoption in {table.name} are neither numbers nor dates: {listing(names, 6)}."
        )
    if never is None and adopted.all() and (code := _never(names, keys, which)):
        found = _adoptions(table, shape, code, day_first)
        note = (
            f'Every node has a time of adoption, so {code} is read as "never adopted": '
            f"{counted(int((when == code).sum()), 'node')}. If they did adopt then, set the time for never to none."
        )
        return replace(found, notes=(*found.notes, note))
    steps, first = np.unique(keys, return_index=True)
    times = list(names[first])
    # A period in which nobody adopted is still a step.
    are_counted = len(steps) > 1 and names.str.fullmatch(r"-?\d{1,6}").all()
    if are_counted and len(every := _every_period(steps.astype(np.int64))) <= 10 * len(steps):
        steps, times = every, [str(int(step)) for step in every]
    check_size(len(steps) + 1, len(nodes))
    start = np.full(len(nodes), len(steps) + 1)
    start[adopted] = np.searchsorted(steps, keys)[which] + 1
    codes = (np.arange(len(steps) + 1)[:, None] >= start).astype(np.int8)
    return Observations(table.name, shape, pd.Index(["start", *times]), nodes, codes, ["0", "1"], table.notes)


def _every_period(times: np.ndarray) -> np.ndarray:
    """From the first to the last of these rising numbers, at their own pace. 202001 follows 201912, or 201952."""
    years, parts = np.divmod(times, 100)
    is_dated = years[0] >= 1900 and years[-1] < 2100 and parts.min() >= 1 and parts.max() <= 53
    per_year = 100 if not is_dated else 12 if parts.max() <= 12 else max(parts.max(), 52)
    counts = years * per_year + parts - 1
    every = np.arange(counts[0], counts[-1] + 1, np.gcd.reduce(np.diff(counts)))
    return every // per_year * 100 + every % per_year + 1


def _never(names: pd.Index, keys: np.ndarray, which: np.ndarray) -> str | None:
    """The time that looks like a code: one such as 99 that stands apart, or a 0 or a last one that holds the rest."""
    order = np.argsort(keys)
    numbers, counts = parse_numbers(pd.Series(names))[order], np.bincount(which)[order]
    codes = scales.missing_codes(numbers) if len(names) > 3 and not np.isnan(numbers).any() else numbers[:0]
    if len(codes) == 1 and not 0 <= codes[0] < 10:  # a late adopter in period 9 is no code
        return names[order[numbers == codes[0]][0]]
    most, is_crowded = counts.argmax(), len(names) > 2 and counts.max() > 2 * np.sort(counts)[-2]
    return names[order[most]] if is_crowded and (most == len(names) - 1 or numbers[most] == 0) else None


def time_keys(times: pd.Index, day_first: bool | None) -> np.ndarray | None:
    """`sort_keys`, where `day_first` settles dates that fit both orders. Without it they raise `AmbiguousDates`."""
    try:
        return sort_keys(times)
    except InputError as error:
        if not isinstance(error.__cause__, AmbiguousDates):
            raise
    dates = parse_dates(cells := pd.Series(times), day_first)
    if dates.hasnans:
        raise InputError(f"Among times that are dates is {listing(times[dates.isna()])}, which is none.")
    return instants(dates, cells)
