"""A text file with thousands of nodes side by side, read as if it had a row for each.

A table costs time and memory for each column, so 300 rows of 100,000 are far dearer than 100,000 rows of 300.
"""

import csv
import itertools
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute

from hopscope.engine.errors import InputError
from hopscope.engine.opinion.network import Network
from hopscope.engine.opinion.states.column_names import NODE, TIME
from hopscope.engine.runtime.progress import Progress
from hopscope.engine.tables.formats import BINARY
from hopscope.engine.tables.reader import MAX_CELLS, Table
from hopscope.engine.tables.separators import find_separator, split_lines
from hopscope.engine.tables.text import first_bytes, open_text, read_line

__all__ = ["NODE_COLUMN", "Turned", "read_turned"]

NODE_COLUMN = "node"
MANY_NODES = 2000


class Turned(Table):
    """A row per node and a column per time, from a file that has them the other way round."""


def read_turned(path: Path, network: Network, progress: Progress) -> Turned | None:
    """None unless the file is text whose columns are `MANY_NODES` or more of the network's nodes."""
    if len(network) < MANY_NODES or first_bytes(path).startswith(BINARY):
        return None
    with open_text(path) as (text, raw), suppress(csv.Error):  # the usual reader names the broken row
        lines = iter(lambda: read_line(text, path), "")
        top = list(itertools.islice(lines, 10))
        if max(map(len, top), default=0) < 2 * MANY_NODES:
            return None
        separator = find_separator([max(top, key=len)[:5000]])
        rows = enumerate(split_lines(itertools.chain(top, lines), separator), start=1)
        header = next((row for _, row in itertools.islice(rows, 10) if sum(map(bool, row)) >= MANY_NODES), [])
        nodes = pd.Series(header, dtype="str").str.strip()
        if (named := len(network.labels.intersection(nodes))) < MANY_NODES:
            return None
        # pandas and R number the rows, before the column of times.
        skipped = int(nodes[1].lower() in TIME and nodes[1] not in network.labels)
        corner = None if nodes[skipped] in network.labels else nodes[skipped].lower()
        if corner in NODE:
            return None
        nodes = nodes[skipped + (corner is not None) :].reset_index(drop=True)
        columns = {}
        for time, cells in _timed(rows, skipped, len(nodes), corner is not None, path.name):
            columns[time] = cells
            progress(raw.tell() / path.stat().st_size, f"Reading {path.name}")
        # Numbered times look like ids. The usual reader weighs the two readings.
        if corner in TIME or len(network.labels.intersection(list(columns))) < named:
            return Turned(path.name, pd.DataFrame({NODE_COLUMN: nodes, **columns}, copy=False))
    return None


def _timed(
    rows: Iterable[tuple[int, list[str]]], skipped: int, nodes: int, has_corner: bool, name: str
) -> Iterator[tuple[str, pd.Series]]:
    """Each row's time, with a number if it is repeated, and its states."""
    seen = Counter[str]()
    for count, (number, row) in enumerate(((n, row[skipped:]) for n, row in rows if any(row)), start=1):
        # R leaves the corner out, so its rows are one cell longer than its header.
        has_time = has_corner or len(row) == nodes + 1
        if len(row) != nodes + has_time or (has_time and not row[0].strip()):
            raise InputError(f"{name}, row {number}: it needs a time and {nodes:,} cells of states.")
        if count * nodes > MAX_CELLS:
            raise InputError(f"{name} has more than {MAX_CELLS:,} cells, the limit for this kind of input.")
        time = row[0].strip() if has_time else str(count)
        seen[time] += 1
        cells = pyarrow.compute.utf8_trim_whitespace(pa.array(row[has_time:], pa.large_string()))
        yield time if seen[time] == 1 else f"{time} ({seen[time]})", cells.to_pandas()
