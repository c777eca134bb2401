"""What each column stands for: a first guess, which the user can change."""

import re
from typing import Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from hopscope.engine.subsets.data.columns import MOST_DISTINCT, Column
from hopscope.engine.tables.header import name_words

__all__ = ["DATE_PARTS", "MOST_BINS", "Role", "guess", "possible_kinds"]

Kind = Literal["category", "number", "date", "latitude", "longitude", "left out"]
DatePart = Literal["hour", "weekday", "day", "week", "month", "year", "date"]
DATE_PARTS: tuple[DatePart, ...] = ("hour", "weekday", "day", "week", "month", "year", "date")
MOST_BINS = 5_000

_ID_WORDS = {"id", "uuid", "key", "index", "unnamed", "row", "no", "nr", "number"}
_CODE_WORDS = {"id", "code", "zip", "zipcode", "postcode", "fips", "ward", "district", "beat", "precinct"}
_CODE_WORDS |= {"tract", "region", "zone", "type", "class", "category", "group", "community", "county"}


class Role(BaseModel):
    """How a column becomes attributes.

    Parameters
    ----------
    kind : {"category", "number", "date", "latitude", "longitude", "left out"}
        What the column stands for.
    bins : int, optional
        The most categories, past which the rarest fold into "(other)"; or about how many intervals a number is
        cut into; or how many cells a side a map has. By default 250, 20 and 15.
    spacing : {"equal", "quantile"}
        Whether a number's intervals are equally wide, or hold equally many records.
    parts : tuple of {"hour", "weekday", "day", "week", "month", "year", "date"}
        A date's attributes. "day" is the day of the month, and "date" the calendar date.
    missing : {"bin", "drop"}
        Whether records with no value get a bin of their own, or are left out of this attribute's counts.

    Examples
    --------
    >>> import pandas as pd
    >>> from hopscope.engine import subsets
    >>> halves = subsets.Role(kind="number", bins=2, spacing="quantile")
    >>> subsets.from_pandas(pd.DataFrame({"Age": [20, 21, 30, 80]}), roles={"Age": halves}).slice("Age").labels
    ['20 to 29', '30 or more']
    """

    model_config = ConfigDict(extra="forbid", frozen=True)

    kind: Kind
    bins: int | None = Field(default=None, ge=2, le=MOST_BINS)
    spacing: Literal["equal", "quantile"] = "equal"
    parts: tuple[DatePart, ...] = ("hour", "weekday", "month", "year", "date")
    missing: Literal["bin", "drop"] = "bin"


def possible_kinds(column: Column) -> list[Kind]:
    category: list[Kind] = [] if column.codes is None else ["category"]
    if column.content == "number":
        return ["number", *category, "latitude", "longitude", "left out"]
    if column.content == "text":
        return [*category, "left out"]
    return ["date", *category, "left out"]


def guess(column: Column) -> tuple[Role, str | None]:
    """The column's likely role, and a note where that may surprise."""
    present = ~column.missing
    values = column.values[present]
    words = name_words(column.name) or [""]

    def left_out(reason: str) -> tuple[Role, str]:
        return Role(kind="left out"), f'"{column.name}" is left out: {reason}.'

    if column.content == "text" and column.codes is None:
        return left_out(f"with over {MOST_DISTINCT:,} different values, it looks like an id or free text")
    if len(values) == 0:
        return left_out("it is empty")
    if len(column.values) == 1:
        return Role(kind="category"), f'"{column.name}" is the same in every record, so it is not a feature.'
    if column.content == "clock":
        return Role(kind="date", parts=("hour",)), None
    if column.content == "date":
        return Role(kind="date"), None
    frequencies = column.frequencies[present if column.codes is not None else slice(len(values))]
    records = frequencies.sum()
    if column.content == "text":
        if len(values) == records >= 10 or len(values) > max(50, records / 2):
            return left_out("most of its values differ, so it looks like an id or free text")
        return Role(kind="category"), None

    low, high = float(values.min()), float(values.max())
    if not np.array_equal(values, np.round(values)):
        if {"lat", "latitude"} & set(words) and low >= -90 and high <= 90:
            return Role(kind="latitude"), None
        if {"lon", "lng", "long", "longitude"} & set(words) and low >= -180 and high <= 360:
            return Role(kind="longitude"), None
        return Role(kind="number"), None
    named_code = words[-1] in _CODE_WORDS or re.fullmatch(r"[A-Z]*ID", column.name) or "community" in words
    if len(values) == records >= 10:
        counts_up = high - low + 1 == records and (column.codes is not None or (np.diff(values) == 1).all())
        numbers_rows = counts_up and (low in (0, 1) or records >= 100)  # 20 ages in a row are no id
        if numbers_rows or named_code or (words[-1] in _ID_WORDS and column.codes is not None):
            return left_out("it looks like an id")
    if named_code and (column.codes is None or len(values) > max(50, records / 2)):
        return left_out("it looks like an id")
    if column.codes is not None and (named_code or _is_jagged(values, frequencies)):
        return Role(kind="category"), f'"{column.name}" is read as codes, not as a quantity.'
    return Role(kind="category" if len(values) <= 12 or words[-1] == "hour" else "number"), None


def _is_jagged(values: np.ndarray, frequencies: np.ndarray) -> bool:
    """Neighbouring values of a quantity are about equally common. Neighbouring codes are not."""
    if not 12 < len(values) <= 300 or float(values[-1]) - float(values[0]) > 1.1 * len(values):
        return False
    roots = np.sqrt(frequencies)
    # Each is twice a variance. Counting noise alone gives 0.5, and codes in no order give `overall`.
    between_neighbours, overall = np.median(np.diff(roots) ** 2) / 0.455, 2 * roots.var()
    return bool(between_neighbours > max(5, 0.3 * overall))
