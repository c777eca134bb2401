"""Opinions on a rating scale or a continuum: recognising them, and the three bands in which they are drawn."""

import re

import numpy as np

from hopscope.engine.errors import InputError

__all__ = ["bands", "check_range", "doubt_about", "is_rating", "missing_codes"]

_LARGEST = 1e15
_WIDEST_RATING, _SAMPLE = 10, 1_000_000
_MISSING_CODE = re.compile(r"-?9*[789]|-?(77|88)7*8*|-1")


def check_range(numbers: np.ndarray) -> None:
    if (np.abs(numbers) > _LARGEST).any():
        raise InputError(f"An opinion on a scale must lie between {-_LARGEST:g} and {_LARGEST:g}.")


def doubt_about(levels: np.ndarray) -> str:
    """Why these distinct numbers, in rising order, may not be a scale. Empty if they plainly are one."""
    if len(levels) <= 3:
        return "With so few values, they could be codes in any order."
    if len(levels) == 4 and np.isin([-1, 0, 1], levels).all():
        return "The fourth could be a slip."
    if len(codes := missing_codes(levels)):
        return f"{' and '.join(f'{code:g}' for code in codes)} could stand for no answer."
    return ""


def missing_codes(levels: np.ndarray) -> np.ndarray:
    """Of four or more distinct numbers in rising order, those such as 99 or −1 that stand apart at one end."""
    is_code = np.array([bool(_MISSING_CODE.fullmatch(f"{level:g}")) for level in (*levels[:3], *levels[-3:])])
    gaps, span = np.diff(levels), levels[-1] - levels[0]
    for count in (1, 2, 3):
        ends = (
            (is_code[:count], gaps[count - 1], levels[:count]),
            (is_code[-count:], gaps[-count], levels[-count:]),
        )
        for codes, gap, apart in ends:
            if codes.all() and gap > max(np.median(gaps), (span - gap - np.ptp(apart)) / 4):
                return apart
    return levels[:0]


def is_rating(values: np.ndarray) -> bool:
    """Whether these are a few whole numbers, as on a scale from 1 to 7, so that any move is a change of mind."""
    return not values.size or bool(np.ptp(values) <= _WIDEST_RATING and (values % 1 == 0).all())


def bands(values: np.ndarray, observed: np.ndarray | None) -> tuple[np.ndarray, tuple[str, str, str]]:
    """Times × nodes of values as low, middle and high, with the names of those three.

    A rating is cut at 0 if it has both signs, or else midway between its ends. Anything else is cut into thirds.
    """
    given = values.ravel() if observed is None else values[observed]
    sample = given[:: len(given) // _SAMPLE + 1]
    if is_rating(sample):
        low = high = 0 if given.min() < 0 < given.max() else (given.min() + given.max()) / 2
    else:
        low, high = (np.float32(f"{third:.3g}") for third in np.quantile(sample, [1 / 3, 2 / 3]))
    states = (values > high).astype(np.int8) - (values < low)
    if observed is not None:
        states[:, ~observed.any(axis=0)] = 0
    return states, (
        f"below {low:g}",
        f"{low:g}" if low == high else f"{low:g} to {high:g}",
        f"above {high:g}",
    )
