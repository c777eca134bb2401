"""Dates and times as people write them. A time with a zone keeps its wall-clock hour.

A column has few shapes, such as `00/00/0000 00:00 PM`. Each shape is parsed once, and that says where the
digits of all its cells lie.
"""

import re

import numpy as np
import pandas as pd
import pyarrow as pa

from hopscope.engine.errors import InputError

__all__ = [
    "MONTHS",
    "RUN_TOGETHER",
    "AmbiguousDates",
    "both_readings",
    "choose_reading",
    "instants",
    "parse_dates",
]

# As in 31122019, which cannot start with its year: no month is 19 or 20. A spreadsheet drops a leading zero.
RUN_TOGETHER = r"^([0-3]?[0-9])([0-3][0-9])((?:19|20)[0-9][0-9])$"
_MONTHS = "january february march april may june july august september october november december"
MONTHS = _MONTHS.split()
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? +)?"
_CLOCK = (
    r"(?P<hour>00?)(?::(?P<minute>00?)(?::(?P<second>00?)(?:[.,](?P<fraction>0{1,6})0*)?)?|(?= ?[ap]\.?m))"
    r"(?: ?(?P<half>[ap])\.?m\.?)?"
)
_ZONE = r"(?: ?(?:z|utc|gmt|[a-z]{1,3}t))?(?: ?[+-]00?(?::?00)?)?(?: ?[(\[][\w /+-]+[)\]])?"
_TIME = rf"(?:(?:t|_|,? +(?:at |- )?){_CLOCK})?{_ZONE}"
_DAY, _NAME, _YEAR = r"(?P<day>00?)(?:st|nd|rd|th|\.)?", r"(?P<name>[a-z]{3,9})\.?", r"(?P<year>0000|00)"
_SHAPES = [
    re.compile((_WEEKDAY + shape).encode())
    for shape in (
        rf"(?P<year>0000)[-/.](?P<month>00?)[-/.](?P<day>00?){_TIME}",
        rf"(?P<either>00?)(?:[-/]|\. ?)(?P<other>00?)(?:[-/]|\. ?){_YEAR}{_TIME}",
        rf"{_DAY}[- /]?{_NAME},?[- /]?{_YEAR}{_TIME}",
        rf"{_NAME}[- /]+{_DAY},?[- /]{_YEAR}{_TIME}",
        rf"{_NAME} +{_DAY} {_CLOCK}{_ZONE} (?P<year>0000)",
        rf"(?P<year>0000)[- /]{_NAME}[- /]{_DAY}{_TIME}",
        rf"(?P<year>0000)(?P<month>00)(?P<day>00)(?:t(?P<hour>00)(?P<minute>00)(?P<second>00)?{_ZONE})?",
        r"(?P<year>0000)[-/](?P<month>00)",
        rf"{_NAME}[- ](?P<year>0000)",
    )
]
_OFFSET = r":\d\d[\w., ]*([+-])(\d\d?):?(\d\d)?"
_WITHOUT_DIGITS = bytes.maketrans(b"123456789", b"0" * 9)
_ADVICE = "Say whether the day or the month comes first."
_SAMPLE = 1000
_NOT_A_DATE = np.datetime64("NaT", "us")


class AmbiguousDates(InputError):
    """Every date fits both day first and month first, so the user has to say which is meant."""

    @property
    def cause(self) -> str:
        """The message without its advice, for a caller that has no such setting."""
        return str(self).removesuffix(f" {_ADVICE}")


def parse_dates(cells: pd.Series, day_first: bool | None = None) -> pd.Series:
    """Times without a zone, with NaT for each cell that is not a date.

    The whole column decides whether the day or the month comes first, unless `day_first` says.

    >>> parse_dates(pd.Series(["31/01/2018 11:05 PM", "01/02/2018", "soon"])).dt.month.tolist()
    [1.0, 2.0, nan]
    """
    return pd.Series(choose_reading(*both_readings(cells), day_first), cells.index, name=cells.name)


def instants(dates: pd.Series, cells: pd.Series) -> np.ndarray:
    """For putting in order: the `dates` that were parsed from `cells`, as microseconds in UTC where they say how.

    When summer time ends, an hour of the wall clock comes twice.

    >>> cells = pd.Series(["2020-10-25T02:30+02:00", "2020-10-25T02:10+01:00"])
    >>> instants(parse_dates(cells), cells).argsort().tolist()
    [0, 1]
    """
    wall_clock = dates.to_numpy("datetime64[us]").view(np.int64)
    if not cells.str.count(_OFFSET).any():
        return wall_clock
    sign, hours, minutes = cells.str.extract(_OFFSET).fillna("0").to_numpy().T
    ahead = np.where(sign == "-", -1, 1) * (hours.astype(np.int64) * 60 + minutes.astype(np.int64))
    return wall_clock - ahead * 60_000_000


def both_readings(cells: pd.Series) -> tuple[np.ndarray, np.ndarray]:
    """The cells read month first and day first: one array twice, if no cell leaves that open."""
    if pd.api.types.is_datetime64_any_dtype(cells):
        times = cells.dt.tz_localize(None).to_numpy("datetime64[us]")
        return times, times
    text = cells.astype("str").fillna("").str.strip()
    if not text.str.isascii().all():
        text = text.str.replace("[\u00a0\u202f]", " ", regex=True)
    filled = text.iloc[np.flatnonzero(text != "")[:_SAMPLE]]
    if filled.str.fullmatch(RUN_TOGETHER).mean() > 0.5:  # a few counts of seconds match by chance
        text = text.str.replace(RUN_TOGETHER, r"\1/\2/\3", regex=True)
    column = pa.chunked_array(pa.array(text)).cast(pa.large_binary()).combine_chunks()
    _, offsets, content = column.buffers()
    content = content.to_pybytes()
    shapes = pa.Array.from_buffers(
        pa.large_binary(),
        len(column),
        [None, offsets, pa.py_buffer(content.translate(_WITHOUT_DIGITS))],
        offset=column.offset,
    ).dictionary_encode()
    starts, characters = np.frombuffer(offsets, np.int64)[column.offset :], np.frombuffer(content, np.uint8)
    shape_of = shapes.indices.to_numpy()
    order = np.argsort(shape_of.astype(np.min_scalar_type(len(shapes.dictionary))), kind="stable")
    ends = np.cumsum([0, *np.bincount(shape_of)])

    month_first = day_first = np.full(len(column), _NOT_A_DATE)
    for index, shape in enumerate(shapes.dictionary.to_pylist()):
        match = next(filter(None, (pattern.fullmatch(shape.lower()) for pattern in _SHAPES)), None)
        if match:
            rows = order[ends[index] : ends[index + 1]]
            one, other = _read_shape(match, characters, starts[rows])
            if other is not one and day_first is month_first:
                day_first = month_first.copy()
            month_first[rows], day_first[rows] = one, other
    return month_first, day_first


def choose_reading(by_month: np.ndarray, by_day: np.ndarray, day_first: bool | None = None) -> np.ndarray:
    """The one of `both_readings` that `day_first` names, or else the one that the dates themselves show."""
    if day_first is not None or by_day is by_month:
        return by_day if day_first else by_month
    only_month, only_day = np.isnat(by_day) & ~np.isnat(by_month), np.isnat(by_month) & ~np.isnat(by_day)
    fewer, more = sorted((only_month.sum(), only_day.sum()))
    if fewer * 100 > more:  # fewer than that are typing errors
        one, other = pd.Timestamp(by_month[only_month.argmax()]), pd.Timestamp(by_day[only_day.argmax()])
        raise InputError(
            f"Some dates have the month first ({one:%m/%d/%Y}) and some the day ({other:%d/%m/%Y}). "
            "Write them all one way."
        )
    if more:
        return by_day if only_day.sum() == more else by_month
    if (differ := by_month.view(np.int64) != by_day.view(np.int64)).any():
        one, other = pd.Timestamp(by_month[differ.argmax()]), pd.Timestamp(by_day[differ.argmax()])
        raise AmbiguousDates(
            f"{one:%m/%d/%Y} could be {one.day} {one:%B} or {other.day} {other:%B}, and no date settles it. "
            + _ADVICE
        )
    return by_month


def _read_shape(
    match: re.Match[bytes], characters: np.ndarray, starts: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    fields = {name: text for name, text in match.groupdict().items() if text}

    def number(field: str, default: int = 0) -> np.ndarray:
        value = np.full(len(starts), 0 if field in fields else default, np.int32)
        for place in range(*match.span(field)) if field in fields else ():
            value = value * 10 + (characters[place:].take(starts) - ord("0"))
        return value

    year, hour, minute, second = map(number, ("year", "hour", "minute", "second"))
    if len(fields["year"]) == 2:
        year += np.where(year < 69, 2000, 1900)
    valid = (year >= 1000) & (year < 3000) & (minute < 60) & (second <= 60)
    if "half" in fields:
        valid &= (hour <= 12) | (fields["half"] == b"p") & (hour < 24)
        hour = hour % 12 + 12 * (fields["half"] == b"p")
    valid &= (hour < 24) | (hour == 24) & (minute + second == 0)
    fraction = number("fraction") * 10 ** (6 - len(fields.get("fraction", b"")))
    clock = ((hour * 3600 + minute * 60 + second).astype(np.int64) * 10**6 + fraction).view("timedelta64[us]")

    def times(month: np.ndarray, day: np.ndarray) -> np.ndarray:
        fits = valid & (month >= 1) & (month <= 12) & (day >= 1)
        where, months = pd.factorize(np.where(fits, (year - 1970) * 12 + month - 1, 0))
        first, following = (
            (months + step).astype("datetime64[M]").astype("datetime64[D]") for step in (0, 1)
        )
        date = first[where] + (day - 1)
        return np.where(fits & (date < following[where]), date + clock, _NOT_A_DATE)

    if "either" in fields:
        either, other = number("either"), number("other")
        return times(either, other), times(other, either)
    name = fields.get("name", b"?").decode()
    named = next((index for index, month in enumerate(MONTHS, 1) if month.startswith(name)), 0)
    reading = times(number("month", named), number("day", 1))
    return reading, reading
