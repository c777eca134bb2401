"""Dates that are kept as numbers, counted from a start."""

from typing import NamedTuple

import numpy as np

__all__ = ["DAY_NUMBERS", "DAY_WORDS", "UNIX_MILLISECONDS", "UNIX_SECONDS", "Epoch"]

DAY_WORDS = {"date", "day", "datum", "datetime"}
"""In a column's name, these say that its numbers may be dates."""


class Epoch(NamedTuple):
    """A count of units of `microseconds` since `start`. Dates that people bring lie from `low` to `high`."""

    name: str
    start: str
    microseconds: float
    low: float
    high: float

    def fits(self, numbers: np.ndarray) -> bool:
        """Whether all that are not NaN could be dates."""
        return bool(self.low <= np.nanmin(numbers) and np.nanmax(numbers) < self.high)

    def dates(self, numbers: np.ndarray) -> np.ndarray:
        """Rounded to the second, or a spreadsheet's 15:00 could fall just short of its hour.

        >>> str(DAY_NUMBERS.dates(np.array([45658.625]))[0])
        '2025-01-01T15:00:00.000000'
        """
        return np.datetime64(self.start, "us") + np.round(numbers * self.microseconds, -6).astype("m8[us]")


DAY_NUMBERS = Epoch("a spreadsheet's day numbers", "1899-12-30", 86_400e6, 25_569, 60_000)
UNIX_SECONDS = Epoch("seconds since 1970, in UTC", "1970-01-01", 1e6, 6e8, 3e9)
UNIX_MILLISECONDS = Epoch("milliseconds since 1970, in UTC", "1970-01-01", 1e3, 6e11, 3e12)
