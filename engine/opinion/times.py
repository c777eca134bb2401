"""Putting times in order: numbers, dates, or names such as "week 9"."""

import re

import numpy as np
import pandas as pd

from hopscope.engine.errors import InputError
from hopscope.engine.reading.numbers import parse_numbers

__all__ = ["order_of", "sort_keys"]


def sort_keys(times: pd.Index) -> np.ndarray | None:
    """A number for each time, equal for two spellings of one time. None where the names have no order."""
    if pd.api.types.is_numeric_dtype(times):
        return times.to_numpy()
    if isinstance(times, pd.DatetimeIndex | pd.PeriodIndex | pd.TimedeltaIndex):
        return times.asi8
    text = pd.Series([str(time) for time in times], dtype="str")
    if np.isfinite(numbers := parse_numbers(text)).all():
        return numbers

    from hopscope.engine.reading.dates import AmbiguousDates, parse_dates

    try:
        dates = parse_dates(text)
    except AmbiguousDates as error:
        raise InputError(f"{error.cause} Write the times year first, as in 2020-01-31.") from error
    if dates.notna().all():
        return pd.DatetimeIndex(dates).asi8
    # Names that differ only in their numbers, the largest unit first: t9, t10, or 2020-W9, 2020-W10.
    counts = [tuple(map(int, re.findall(r"\d+", name))) for name in text]
    one_pattern = text.str.replace(r"\d+", "#", regex=True).str.lower().nunique() == 1
    if not one_pattern or not counts[0]:
        return None
    if counts[0][0] < 1000 <= counts[0][-1]:  # Q4 2020
        counts = [(count[-1], *count[:-1]) for count in counts]
    rank = {count: position for position, count in enumerate(sorted(set(counts)))}
    return np.array([rank[count] for count in counts])


def order_of(times: pd.Index) -> np.ndarray:
    """The positions of `times` from first to last. Names with no order of their own stay as they come."""
    keys = sort_keys(times) if len(times) else None
    return np.arange(len(times)) if keys is None else np.argsort(keys, kind="stable")
