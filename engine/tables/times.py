"""Putting times in order: numbers, dates, or names such as "week 9" and "March"."""

import re
from itertools import pairwise

import numpy as np
import pandas as pd

from hopscope.engine.errors import InputError
from hopscope.engine.tables.dates import MONTHS, RUN_TOGETHER, AmbiguousDates, instants, parse_dates
from hopscope.engine.tables.numbers import parse_numbers
from hopscope.engine.wording import listing

__all__ = ["order_of", "sequence_keys", "sort_keys", "starts_again", "time_numbers", "unordered_note"]

_NUMBER = re.compile(r"(?:(?<!\w)-)?\d+(?:\.\d+)?")  # the dash of "wave-2" is no sign
# Months, hours, weeks, years of two digits and days: the last counts before a restart, and the highest after it.
_CYCLES = (((12,), 1), ((23,), 0), (range(50, 54), 2), ((99,), 0), (range(355, 367), 7))
_UNITS = ("year|yr|y", "semester|term|quarter", "month", "week|wk", "day", "hour")
_UNIT_RANKS = {word: rank for rank, words in enumerate(_UNITS) for word in words.split("|")}


def sort_keys(times: pd.Index) -> np.ndarray | None:
    """A number for each time, equal for two spellings of one time. None where the names have no order."""
    if isinstance(times, pd.DatetimeIndex | pd.PeriodIndex | pd.TimedeltaIndex):
        return times.asi8
    text = pd.Series([str(time) for time in times], dtype="str")
    if not text.str.fullmatch(RUN_TOGETHER).all():
        if pd.api.types.is_numeric_dtype(times):
            return times.to_numpy()
        if np.isfinite(numbers := time_numbers(text)).all():
            return numbers

    try:
        dates = parse_dates(text)
    except AmbiguousDates as error:
        raise InputError(f"{error.cause} Write the times year first, as in 2020-01-31.") from error
    if dates.notna().all():
        return instants(dates, text)
    return _months(text) if text.str.fullmatch("[A-Za-z]{3,9}").all() else _numbered(text)


def sequence_keys(times: pd.Index, keys: np.ndarray | None) -> np.ndarray | None:
    """The `sort_keys` of times that a file lists in sequence, where its order may say more than their names."""
    if keys is None or (np.diff(keys) >= 0).all():
        return keys
    text = times.astype("str").unique()
    if text.str.fullmatch(r"[Tt]-\d+").all() and (np.diff(keys) < 0).all():
        return None  # a countdown, or the latest first
    if not starts_again(text):
        return keys
    leading = np.array([count[0] for count in _counts(text)])
    if leading[0] - leading[-1] <= max(np.diff(leading).max(), 1):  # sorting would leave no hole either
        last = int(np.diff(leading).argmin())
        raise InputError(
            f'The time "{text[last + 1]}" comes after "{text[last]}". If the count starts again there, add the '
            "year or the date, as in 2020-W01. If it does not, list the times in their order."
        )
    return keys + (keys < keys[0]) * (np.ptp(keys) + 1)


def starts_again(names: pd.Index) -> bool:
    """Whether these times rise as they stand, but for one restart of their count, as in weeks 51, 52, 1 and 2."""
    has_year = names.str.contains(r"\d{4}|\d[-/.]\w+[-/.]\d").any()
    # In alphabetical order, w1_mood follows w12_mood.
    if len(names) < 3 or has_year or names.is_monotonic_increasing or not all(counts := _counts(names)):
        return False
    falls = [(before[0], after[0]) for before, after in pairwise(counts) if after < before]
    if len(falls) != 1 or counts[-1] >= counts[0]:
        return False
    return any(falls[0][0] in ends and falls[0][1] <= start for ends, start in _CYCLES)


def _counts(names: pd.Index | pd.Series) -> list[tuple[int, ...]]:
    return [tuple(map(int, re.findall(r"\d+", name))) for name in names]


def _months(text: pd.Series) -> np.ndarray | None:
    numbers = {month[:length]: number for number, month in enumerate(MONTHS) for length in (3, 4, 9)}
    if (months := text.str.lower().map(numbers)).isna().any():
        return None
    steps = np.diff(months, prepend=months.iloc[0]) % 12
    # November, December, January are in order as they stand.
    return steps.cumsum() if steps.sum() < 12 and steps.max() <= 6 else months.to_numpy()


def _numbered(text: pd.Series) -> np.ndarray | None:
    """Names that differ only in their numbers: t9, t10, or 2020-W9, 2020-W10."""
    patterns = {_NUMBER.sub("#", name).lower() for name in text}
    numbers = [_NUMBER.findall(name) for name in text]
    if len(patterns) == 1 and all(len(found) == 1 for found in numbers):
        return time_numbers(pd.Series([number for (number,) in numbers], dtype="str"))
    counts = _counts(text)
    one_pattern = text.str.replace(r"\d+", "#", regex=True).str.lower().nunique() == 1
    is_day_and_month = text.str.fullmatch(r"\d\d?/\d\d?|\d\d?\.\d\d?\.").all()  # either may come first
    if not one_pattern or not counts[0] or is_day_and_month:
        return None
    if text.str.fullmatch(r"(?:[QqHh][1-4]\W+(?:FY)?|[1-4][QqH]\W*)\d\d").all():  # Q4-20
        years = np.unique([year for _, year in counts])
        # The first is the one after the longest gap, so 00 follows 99.
        first = years[np.diff(years, prepend=years[-1] - 100).argmax()]
        counts = [((year - first) % 100, part) for part, year in counts]
    elif (places := _largest_first(text.iloc[0], counts)) is None:
        return None
    else:
        counts = [tuple(count[place] for place in places) for count in counts]
    rank = {count: position for position, count in enumerate(sorted(set(counts)))}
    return np.array([rank[count] for count in counts])


def _largest_first(name: str, counts: list[tuple[int, ...]]) -> list[int] | None:
    """The places of a name's numbers, from the largest unit down. None where the list contradicts its names."""
    words = re.findall(r"([^\W\d_]*)[\W_]*\d+", name.lower())
    places = list(range(len(words)))
    if all(word in _UNIT_RANKS for word in words):  # day 3, week 1
        return sorted(places, key=lambda place: _UNIT_RANKS[words[place]])
    if counts[0][0] < 1000 <= counts[0][-1] or _UNIT_RANKS.get(words[-1]) == 0:  # Q4 2020, Q4 Y1
        return [places[-1], *places[:-1]]
    backwards = [count[::-1] for count in counts]  # trial 2 block 1, trial 1 block 2
    return None if all(words) and backwards == sorted(backwards) and counts != sorted(counts) else places


def time_numbers(times: pd.Series) -> np.ndarray:
    """`parse_numbers` for putting times in order, where 2020.10 can be the period after 2020.9, and so can 10.2020.

    >>> time_numbers(pd.Series(["2020.10", "2020.9", "2020.1"])).argsort().tolist()
    [2, 1, 0]
    >>> time_numbers(pd.Series(["2020.5", "2020.25", "2020.75"])).argsort().tolist()
    [1, 0, 2]
    """
    if len(times) and times.str.fullmatch(r"(?:0?[1-9]|1[0-2])\.(?:19|20)[0-9]{2}").all():
        times = times.str.replace(r"(\d+)\.(\d+)", lambda match: f"{match[2]}.{match[1]:0>2}", regex=True)
    elif len(times) and times.str.fullmatch(r"[0-9]+[.,][1-9][0-9]{0,2}").all():
        whole, part = times.str.split(r"[.,]", regex=True, expand=True).to_numpy(dtype=float).T
        # No program writes the decimals .9 and .10 side by side, and no year has a fraction of only .11 or .12.
        has_zero = ((part >= 10) & (part % 10 == 0)).any()
        if part.min() < 10 and (has_zero or (whole.min() >= 1000 and part.max() <= 12)):
            return whole + part / 1000
    return parse_numbers(times)


def order_of(times: pd.Index) -> np.ndarray:
    """The positions of `times` from first to last. Names with no order of their own stay as they come."""
    keys = sequence_keys(times, sort_keys(times)) if len(times) else None
    return np.arange(len(times)) if keys is None else np.argsort(keys, kind="stable")


def unordered_note(times: pd.Index) -> str:
    """What to say of times that have no keys."""
    return f"The times are neither numbers nor dates, so they keep the file's order: {listing(times, 4)}."
