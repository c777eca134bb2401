"""Each file format as a stream of blocks: DataFrames whose index is the row's number in the file."""

import csv
import datetime
import io
import itertools
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet

from hopscope.engine.errors import InputError
from hopscope.engine.progress import Progress
from hopscope.engine.reading import edge_dicts
from hopscope.engine.reading.layout import SPACES, Layout, find_separator, split_lines
from hopscope.engine.reading.text import first_bytes, open_text, read_line

__all__ = ["BINARY", "Block", "blocks"]

FindLayout = Callable[[list[list[str]]], Layout]
Block = tuple[pd.DataFrame, Layout]

_PARQUET, _WORKBOOKS = b"PAR1", (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
BINARY = (_PARQUET, *_WORKBOOKS)
"""How the formats that are not text begin."""
_NOT_TABLES = {
    "JSON": r'\s*(\[\s*)?\{\s*"',
    "XML or HTML": r"\s*<(\?xml|!doctype|html)",
    "a Pajek file": r"\*(vertices|network)\s",
    "a Matrix Market file": "%%MatrixMarket",
}
_SAMPLE_ROWS = 200
_SAMPLE_CHARACTERS = 1 << 23
_BLOCK_CHARACTERS = 1 << 24
_BLOCK_ROWS = 200_000


def blocks(path: Path, find_layout: FindLayout, progress: Progress) -> Iterator[Block]:
    """The format is told from the file's content, since names often lie."""
    magic = first_bytes(path)
    if magic.startswith(_PARQUET):
        return _parquet(path, progress)
    if magic.startswith(_WORKBOOKS):
        return _workbook(path, find_layout)
    return _delimited(path, find_layout, progress)


def _parquet(path: Path, progress: Progress) -> Iterator[Block]:
    try:
        file = pyarrow.parquet.ParquetFile(path)
        # An index that pandas saved is a column like any other, unless it only numbers the rows.
        fields = [
            f for f in file.schema_arrow if not (f.name.startswith("__index") and pa.types.is_integer(f.type))
        ]
        names = ["index" if field.name == "__index_level_0__" else field.name for field in fields]
        done = 0
        for batch in file.iter_batches(_BLOCK_ROWS, columns=[field.name for field in fields]):
            block = batch.rename_columns(names).to_pandas(ignore_metadata=True, date_as_object=False)
            block.index = pd.RangeIndex(done + 1, done + 1 + len(block))
            done += len(block)
            progress(done / file.metadata.num_rows, f"Reading {path.name}")
            yield block, Layout(names, True, 0, 0)
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"{path.name} is a damaged or incomplete Parquet file.") from error


def _workbook(path: Path, find_layout: FindLayout) -> Iterator[Block]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with path.open("rb") as file:
            book = CalamineWorkbook.from_filelike(file)
            sheets = [book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names]
            # Notes and cover sheets are small; the data are on the fullest one.
            fullest = max(sheets, key=lambda sheet: sheet.height * sheet.width)
            cells = fullest.to_python(skip_empty_area=False)
    except (CalamineError, ValueError) as error:
        raise InputError(
            f"{path.name} is not a workbook that can be read. Unzip it, or save it as CSV."
        ) from error
    rows = [[_cell_text(cell) for cell in row] for row in cells]
    margin = min((next(i for i, cell in enumerate(row) if cell) for row in rows if any(row)), default=0)
    rows = [row[margin:] for row in rows]
    layout = find_layout(rows[:_SAMPLE_ROWS])
    if sum(sheet.height > 1 for sheet in sheets) > 1:
        layout = replace(layout, sheet=fullest.name)
    skipped = layout.rows_before_data
    yield _from_rows(rows[skipped:], skipped + 1, layout, path), layout


def _cell_text(cell: Any) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return cell.isoformat() if isinstance(cell, datetime.date | datetime.time) else str(cell)


def _delimited(path: Path, find_layout: FindLayout, progress: Progress) -> Iterator[Block]:
    with open_text(path) as (text, raw):
        sample = _sample(text, path)
        top = "".join(line[:100] for line in sample[:3])
        for kind, start in _NOT_TABLES.items():
            if re.match(start, top, re.IGNORECASE):
                raise InputError(f"{path.name} is {kind}, not a table. Save it as CSV.")
        if sample and edge_dicts.LINE.fullmatch(sample[0]):
            edges = edge_dicts.read(path)
            yield edges, Layout(list(edges.columns), True, 0, 0)
            return
        separator = find_separator(sample)
        lines = iter(sample)
        try:
            layout = find_layout(list(split_lines(sample, separator)))
            list(itertools.islice(split_lines(lines, separator), layout.rows_before_data))
            number, chunk = layout.rows_before_data + 1, "".join(lines)
            while chunk := _whole_rows(chunk + text.read(_BLOCK_CHARACTERS), text, path):
                block = _from_regular_text(chunk, separator, number, layout)
                if block is None:
                    block = _from_rows(_strict_rows(chunk, separator, number, path), number, layout, path)
                number, chunk = number + len(block), ""
                progress(raw.tell() / path.stat().st_size, f"Reading {path.name}")
                yield block, layout
        except csv.Error as error:
            raise InputError(
                f"{path.name} is not a table: a quotation mark near its top is never closed."
            ) from error


def _sample(text: io.TextIOWrapper, path: Path) -> list[str]:
    """The first lines, and fewer of them if they are very long."""
    lines: list[str] = []
    size = 0
    while len(lines) < _SAMPLE_ROWS and size < _SAMPLE_CHARACTERS and (line := read_line(text, path)):
        lines.append(line)
        size += len(line)
    return lines


def _whole_rows(chunk: str, text: io.TextIOWrapper, path: Path) -> str:
    """`chunk`, carried on to the end of a line that is not inside quotes."""
    lines = [chunk + read_line(text, path)]
    quotes = lines[0].count('"') if '"' in lines[0] else 0
    while quotes % 2 and len(lines) < 10_000 and (line := read_line(text, path)):
        lines.append(line)
        quotes += line.count('"')
    return "".join(lines)


def _from_regular_text(chunk: str, separator: str, number: int, layout: Layout) -> pd.DataFrame | None:
    """Arrow's fast parser, or None where the rows are uneven or oddly quoted and need a closer look."""
    if '"' in chunk and (chunk.count('"') % 2 or f'{separator} "' in chunk):
        return None
    if separator == SPACES and any(gap in chunk for gap in ("  ", "\t", "\n ", " \n", " \r")):
        return None
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(chunk.encode()),
            pyarrow.csv.ReadOptions(column_names=layout.names, block_size=1 << 22),
            pyarrow.csv.ParseOptions(
                delimiter=separator, newlines_in_values='"' in chunk, ignore_empty_lines=False
            ),
            pyarrow.csv.ConvertOptions(
                check_utf8=False, column_types=dict.fromkeys(layout.names, pa.large_string())
            ),
        )
    except pa.ArrowInvalid:
        return None
    return table.to_pandas().set_axis(pd.RangeIndex(number, number + len(table)))


def _strict_rows(chunk: str, separator: str, number: int, path: Path) -> Iterator[list[str]]:
    # The end mark comes back as a row of its own unless an open quote swallows it.
    rows = split_lines(itertools.chain(io.StringIO(chunk, newline=""), ["\x03"]), separator)
    try:
        for row in rows:
            if row == ["\x03"]:
                return
            if row and row[-1].endswith("\x03"):
                break
            yield row
            number += 1
    except csv.Error:
        pass
    raise InputError(f"{path.name}, row {number}: a quotation mark is opened and never closed.")


def _from_rows(rows: Iterable[list[str]], number: int, layout: Layout, path: Path) -> pd.DataFrame:
    width = len(layout.names)
    cells: list[str] = []
    for offset, row in enumerate(rows):
        if len(row) != width:
            if row and (row[0] == "#" or row[0].startswith("# ")):
                row = []
            if any(cell.strip() for cell in row[width:]):
                raise InputError(
                    f"{path.name}, row {number + offset}: it has {len(row)} cells, but the table has {width} "
                    "columns. Put quotes around a cell that contains the separator."
                )
            row = [*row, *[""] * width][:width]
        cells += row
    grid = np.array(cells, dtype=object).reshape(-1, width)
    return pd.DataFrame(grid, pd.RangeIndex(number, number + len(grid)), layout.names, dtype="str")
