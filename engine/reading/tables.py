"""The one table reader: CSV, TSV, text separated by spaces, gzip, Excel and Parquet."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from hopscope.engine.errors import InputError
from hopscope.engine.progress import Progress, silent
from hopscope.engine.reading import formats
from hopscope.engine.reading.layout import Layout, find_layout, plain_name
from hopscope.engine.reading.numbers import is_missing, parse_numbers

__all__ = ["MAX_CELLS", "SUFFIXES", "Table", "read", "stream"]

SUFFIXES = ("csv", "tsv", "txt", "gz", "xlsx", "xls", "ods", "parquet", "parq")
MAX_CELLS = 60_000_000


@dataclass(frozen=True)
class Table:
    """Rows of a file, indexed by their row number in it, with no empty rows.

    Cells are text as typed, less the spaces around it; only Parquet keeps its own types. Columns with no
    header are called "column 1", "column 2" and so on. `notes` say what the reader left out.
    """

    name: str
    data: pd.DataFrame
    has_header: bool = True
    notes: tuple[str, ...] = ()

    @classmethod
    def from_pandas(cls, frame: pd.DataFrame, name: str = "The table") -> "Table":
        return cls(name, frame.rename(columns=str).set_axis(pd.RangeIndex(1, len(frame) + 1)))

    @property
    def columns(self) -> list[str]:
        return list(self.data.columns)

    def find(self, *names: str) -> str | None:
        """The column called by the first of `names` that is there, whatever its case or punctuation."""
        by_name = {plain_name(column): column for column in reversed(self.columns)}
        for name in names:
            if name in self.data.columns:
                return name
            if plain_name(name) and plain_name(name) in by_name:
                return by_name[plain_name(name)]
        return None

    def require(self, *names: str) -> str:
        """Like `find`, but a missing column is an error."""
        if (column := self.find(*names)) is None:
            there = ", ".join(self.columns[:12]) + (", …" if len(self.columns) > 12 else "")
            raise InputError(f'{self.name} has no "{names[0]}" column. Its columns are: {there}.')
        return column

    def error(self, position: int, cause: str) -> InputError:
        """An error that names the file's row at `position`, counted from 0 among the table's rows."""
        return InputError(f"{self.name}, row {self.data.index[position]}: {cause}")

    def labels(self, column: str, *, empty_ok: bool = False) -> pd.Series:
        """A column of names as text: `007` and `NA` stay as they are, and accents have one encoding."""
        cells = self.data[column]
        text = cells.astype("str").fillna("")
        if text.str.endswith(".0").any() and text.str.fullmatch(r"(-?[0-9]+\.0)?").all():
            text = text.str.removesuffix(".0")  # ids that a gap in the column turned into floats
        if not text.str.isascii().all():
            text = text.str.normalize("NFC")
        if not empty_ok and (empty := (text == "").to_numpy()).any():
            raise self.error(int(empty.argmax()), f'"{column}" is empty.')
        return text

    def numbers(self, column: str, *, missing_ok: bool = False) -> np.ndarray:
        """A column as finite floats. Text is an error, and so is a missing value unless `missing_ok`."""
        cells = self.data[column]
        try:
            values = parse_numbers(cells)
        except InputError as error:
            raise InputError(f'{self.name}, "{column}": {error}') from error
        bad = np.flatnonzero(~np.isfinite(values))
        if missing_ok:
            bad = bad[~is_missing(cells.iloc[bad])]
        if len(bad):
            cell = cells.iloc[bad[0]]
            found = (
                "is empty" if pd.isna(cell) or cell == "" else f'holds "{" ".join(str(cell).split())[:60]}"'
            )
            raise self.error(int(bad[0]), f'"{column}" {found}, where a number is needed.')
        return values


def stream(
    path: str | Path, *, header: bool | None = None, known: Collection[str] = (), progress: Progress = silent
) -> Iterator[Table]:
    """The file in consecutive parts, for tables too large to hold as text. See `read`."""
    path = Path(path)

    def layout_of(rows: list[list[str]]) -> Layout:
        if (layout := find_layout(rows, header, known)) is None:
            raise InputError(f"{path.name} is empty.")
        found.append(layout)
        return layout

    found: list[Layout] = []
    layout = None
    for block, layout in formats.blocks(path, layout_of, progress):
        yield _table(path, _trimmed(block), layout)
    if layout is None:
        if not found:
            raise InputError(f"{path.name} is empty.")
        yield _table(path, pd.DataFrame(columns=found[0].names, dtype="str"), found[0])


def read(
    path: str | Path, *, header: bool | None = None, known: Collection[str] = (), progress: Progress = silent
) -> Table:
    """A whole file. A title above the table, comments and empty rows are passed over.

    `header` says whether the first row names the columns. Left as None, it is worked out from the cells and
    from `known`, the column names that the caller expects.
    """
    parts, cells = [], 0
    for part in stream(path, header=header, known=known, progress=progress):
        parts.append(part)
        cells += part.data.size
        if cells > MAX_CELLS:
            raise InputError(
                f"{part.name} has more than {MAX_CELLS:,} cells, the limit for this kind of input."
            )
    return parts[0] if len(parts) == 1 else _joined(parts)


def _joined(parts: list[Table]) -> Table:
    notes = tuple(dict.fromkeys(note for part in parts for note in part.notes))
    return replace(parts[0], data=pd.concat(part.data for part in parts), notes=notes)


def _table(path: Path, data: pd.DataFrame, layout: Layout) -> Table:
    skipped = f"{layout.title_rows} line{'s' * (layout.title_rows > 1)} above the table"
    notes = (f"Passed over {skipped} in {path.name}.",) if layout.title_rows else ()
    if layout.has_header and _ends_in_totals(data):
        data, notes = (
            data.iloc[:-1],
            (*notes, f"Left out row {data.index[-1]} of {path.name}, which holds totals."),
        )
    return Table(path.name, data, layout.has_header, notes)


def _ends_in_totals(data: pd.DataFrame) -> bool:
    """Whether the last row is the word "Total", which no other row starts with, and then only numbers."""
    if len(data) < 2 or plain_name(str(word := data.iloc[-1, 0])) not in ("total", "totals", "grandtotal"):
        return False
    rest = data.iloc[-1, 1:].astype("str").fillna("")
    return (data.iloc[:, 0] == word).sum() == 1 and not rest.str.contains("[A-Za-z]").any()


def _trimmed(block: pd.DataFrame) -> pd.DataFrame:
    columns, empty = {}, np.ones(len(block), dtype=bool)
    for name, cells in block.items():
        is_text = isinstance(cells.dtype, pd.StringDtype)
        columns[name] = cells.str.strip() if is_text else cells
        if empty.any():
            empty &= ((columns[name] == "") | cells.isna() if is_text else cells.isna()).to_numpy()
    block = pd.DataFrame(columns, copy=False)
    if len(block) and str(block.iloc[-1, 0]) == "```":
        empty[-1] = True  # the end of a table pasted from Markdown
    return block[~empty] if empty.any() else block
