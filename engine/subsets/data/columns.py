"""A table's columns, held compactly as its parts stream by: each distinct value once, and a code per row."""

import functools
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from hopscope.engine.errors import InputError
from hopscope.engine.tables import dates, epochs
from hopscope.engine.tables.header import name_words
from hopscope.engine.tables.labels import as_labels, doubts
from hopscope.engine.tables.numbers import is_missing, parse_numbers

__all__ = ["MOST_DISTINCT", "Collector", "Column", "Content"]

Content = Literal["text", "number", "date", "clock"]
MOST_DISTINCT = 20_000
_SHARE_THAT_MUST_PARSE = 0.95
_CLOCK = r"(?i)\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?:\W?[ap]\.?m\.?)?"
_DATE_WORDS = epochs.DAY_WORDS | {"timestamp"}
# Dates kept as numbers are known by a word in the column's name.
_EPOCH_WORDS = {
    epochs.DAY_NUMBERS: _DATE_WORDS,
    epochs.UNIX_SECONDS: _DATE_WORDS | {"time", "created"},
    epochs.UNIX_MILLISECONDS: _DATE_WORDS | {"time", "created"},
}
_TRUTH = {"true": 1.0, "yes": 1.0, "y": 1.0, "t": 1.0, "false": 0.0, "no": 0.0, "n": 0.0, "f": 0.0}


@dataclass(frozen=True, eq=False)
class Column:
    """Row i holds `values[codes[i]]`. Where too many differ there are no codes, and it holds `values[i]`.

    Missing is NaN, NaT or "". Text with too many distinct values keeps none. `order` is that of text
    which declares one, as value labels do.
    """

    name: str
    content: Content
    values: np.ndarray
    codes: np.ndarray | None
    notes: tuple[str, ...] = ()
    order: tuple[str, ...] = ()

    @functools.cached_property
    def frequencies(self) -> np.ndarray:
        """How many rows hold each of `values`."""
        if self.codes is None:
            return np.broadcast_to(1, len(self.values))
        return np.bincount(self.codes, minlength=len(self.values))

    @property
    def missing(self) -> np.ndarray:
        return self.values == "" if self.content == "text" else np.isnan(self.values)

    @property
    def is_numeric(self) -> bool:
        """Whether it has a mean: it holds numbers, or yes and no."""
        if self.content == "text":
            return 0 < len(self.values) < 9 and all(v.lower() in _TRUTH for v in self.values if v)
        return self.content == "number"

    def by_row(self, per_value: np.ndarray) -> np.ndarray:
        return per_value if self.codes is None else per_value[self.codes]

    def numbers(self) -> np.ndarray:
        if self.content == "text":
            return self.by_row(np.array([_TRUTH.get(value.lower(), np.nan) for value in self.values]))
        return self.by_row(self.values)


class Collector:
    """Takes one column part by part. What it holds is decided as late as memory allows."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.content: Content | None = None
        self.distinct = pd.Series([], dtype="str")
        self.codes: list[np.ndarray] = []
        self.parts: list[tuple[np.ndarray, np.ndarray]] = []
        self.unread = 0
        self.epoch: epochs.Epoch | None = None
        self.order: tuple[str, ...] = ()

    @property
    def bytes(self) -> int:
        return sum(codes.nbytes for codes in self.codes) + sum(values.nbytes for values, _ in self.parts)

    def add(self, cells: pd.Series) -> None:
        with self._named_in_errors():
            self._add(cells)

    def _add(self, cells: pd.Series) -> None:
        if self.content == "text":
            return
        if isinstance(cells.dtype, pd.CategoricalDtype) and cells.cat.ordered:
            self.order = tuple(dict.fromkeys(as_labels(pd.Series(cells.cat.categories))))
        cells = _plain(cells)
        if self.content is not None:
            self.parts.append(self._parsed(cells))
            return
        if len(self.distinct) == 0 and cells.iloc[: 2 * MOST_DISTINCT].nunique() > MOST_DISTINCT:
            self.distinct = cells.iloc[: 2 * MOST_DISTINCT].reset_index(drop=True)
        else:
            codes, values = pd.factorize(cells, use_na_sentinel=False)
            known = [self.distinct] if len(self.distinct) else []
            merged, distinct = pd.factorize(pd.concat([*known, pd.Series(values)]), use_na_sentinel=False)
            self.distinct = pd.Series(distinct)
            if len(distinct) <= MOST_DISTINCT:
                self.codes.append(merged[len(merged) - len(values) :].astype(_code_type(distinct))[codes])
                return
        self.content = self._content()
        if self.content != "text" and self.codes:
            self._add(self.distinct.take(np.concatenate(self.codes)))
        self.codes = []
        self._add(cells)

    def finish(self, day_first: bool | None) -> Column:
        with self._named_in_errors():
            return self._finish(day_first)

    @contextmanager
    def _named_in_errors(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            raise type(error)(f'"{self.name}": {error}') from error

    def _finish(self, day_first: bool | None) -> Column:
        codes, notes = None, []
        if self.content == "text":
            values = np.array([], dtype=object)
        elif self.content is not None:
            one, other = zip(*self.parts, strict=True)
            values = np.concatenate(one)
            if any(a is not b for a, b in self.parts):
                values = dates.choose_reading(values, np.concatenate(other), day_first)
        else:
            codes, self.content = np.concatenate(self.codes), self._content()
            if self.content == "text":
                values = as_labels(self.distinct).to_numpy(dtype=object)
            else:
                values = dates.choose_reading(*self._parsed(self.distinct), day_first)
                self.unread = self.unread and int(
                    (np.isnan(values) & ~is_missing(self.distinct))[codes].sum()
                )
            # Spellings of one value, such as 7 and 7.0, become one.
            values, merged = np.unique(values, return_inverse=True)
            codes = merged.astype(_code_type(values))[codes]
        if self.unread:
            cells = f"{self.unread:,} cell{'s' * (self.unread > 1)}"
            notes.append(f'"{self.name}": {cells} with no {self.content} in, counted as missing.')
        if self.epoch:
            notes.append(f'"{self.name}" is read as {self.epoch.name}.')
        if self.content == "text":
            notes += doubts(values, f'values of "{self.name}"')
        self.codes, self.parts = [], []
        return Column(
            self.name, self.content, values, codes, tuple(notes), self.order if self.content == "text" else ()
        )

    def _content(self) -> Content:
        cells = self.distinct
        if cells.dtype.kind == "M":
            return "date"
        frequencies = np.ones(len(cells))
        if self.codes and len(cells) <= MOST_DISTINCT:
            frequencies += np.bincount(np.concatenate(self.codes[:5]), minlength=len(cells))
        present = ~is_missing(cells)
        cells, frequencies = cells[present], frequencies[present]

        def mostly(parsed: np.ndarray) -> bool:
            # One stray spelling is a typing error, but many are codes such as 041A.
            few_kinds = parsed.mean() >= _SHARE_THAT_MUST_PARSE or (~parsed).sum() <= 2 < parsed.sum() / 5
            return bool(few_kinds and frequencies[parsed].sum() >= _SHARE_THAT_MUST_PARSE * frequencies.sum())

        if cells.empty:
            return "text"
        numbers, words = _numbers(cells), set(name_words(self.name))
        numeric = mostly(~np.isnan(numbers))
        if not numeric or words & _DATE_WORDS:
            one, other = dates.both_readings(cells.astype("Int64") if _whole(cells) else cells)
            if mostly(~np.isnat(one) | ~np.isnat(other)):
                return "date"
        if numeric:
            for epoch, names in _EPOCH_WORDS.items():
                if words & names and epoch.fits(numbers):
                    self.epoch = epoch
                    return "date"
            return "text" if _are_codes(cells, numbers) else "number"
        return "clock" if mostly(cells.str.fullmatch(_CLOCK).to_numpy()) else "text"

    def _parsed(self, cells: pd.Series) -> tuple[np.ndarray, np.ndarray]:
        """The cells as values, twice over, since a date can have two readings."""
        if self.content == "number":
            one = other = _numbers(cells)
        elif self.epoch:
            one = other = self.epoch.dates(_numbers(cells))
        else:
            cells = cells.astype("Int64") if _whole(cells) else cells
            one, other = dates.both_readings("2000-01-01 " + cells if self.content == "clock" else cells)
        self.unread += int((~is_missing(cells[np.isnan(one) & np.isnan(other)])).sum())
        return one, other


def _numbers(cells: pd.Series) -> np.ndarray:
    values = parse_numbers(cells)
    return np.where(np.isfinite(values), values, np.nan)


def _are_codes(cells: pd.Series, numbers: np.ndarray) -> bool:
    """Whether digits would be lost as numbers: the zero of 02139, or the end of an 18-digit id."""
    if cells.dtype.kind == "f":
        return False
    text = cells[~np.isnan(numbers)].astype("str").str.strip()
    is_long = np.nanmax(np.abs(numbers)) >= 2**53 and text.str.fullmatch(r"-?\d+").all()
    return bool(is_long or text.str.fullmatch(r"0\d{2,}").any())


def _plain(cells: pd.Series) -> pd.Series:
    """A column of any pandas type as numbers, times or text."""
    if isinstance(cells.dtype, pd.CategoricalDtype):
        categories = _plain(pd.Series(cells.cat.categories))
        return categories.reindex(cells.cat.codes.to_numpy())
    if cells.dtype.kind == "M":
        return pd.Series(dates.both_readings(cells)[0])
    if cells.dtype.kind == "m":
        return cells.dt.total_seconds()
    if cells.dtype.kind == "b":
        return pd.Series(["False", "True", ""]).take(cells.to_numpy(dtype=np.int8, na_value=2))
    if cells.dtype.kind in "iu":
        return cells.astype("UInt64" if cells.dtype.kind == "u" else "Int64")
    if cells.dtype.kind == "f":
        return pd.Series(cells.to_numpy(dtype=float, na_value=np.nan))
    return cells.astype("str")


def _whole(cells: pd.Series) -> bool:
    return cells.dtype.kind == "f" and bool(((cells.dropna() % 1 == 0) & (cells.dropna().abs() < 1e15)).all())


def _code_type(values: np.ndarray) -> np.dtype:
    return np.min_scalar_type(len(values))
