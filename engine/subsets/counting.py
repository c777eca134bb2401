"""The data cube: exact counts of records by subset and bin."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numba
import numpy as np

from hopscope.engine.subsets.attributes import Attribute
from hopscope.engine.threads import thread_count

__all__ = ["cross_counts", "cross_sums"]

_ROWS_WORTH_THREADS = 500_000


def cross_counts(
    groups: np.ndarray, count: int, attributes: Sequence[Attribute], rows: np.ndarray | None
) -> list[np.ndarray]:
    """For each attribute, the records in each of `count` groups and each of its bins.

    `groups` has an entry for each of `rows`, or for all rows. Its value `count` leaves a record out.
    """

    def tally(pair: Sequence[Attribute]) -> list[np.ndarray]:
        codes = [attribute.codes if rows is None else attribute.codes.take(rows) for attribute in pair]
        cubes = [np.zeros((count + 1, len(attribute.labels) + 1), np.uint32) for attribute in pair]
        spare = cubes[1] if len(pair) == 2 else np.zeros_like(cubes[0])
        _tally_two(groups, codes[0], codes[-1], cubes[0], spare)
        return [cube[:-1, :-1].astype(np.int64) for cube in cubes]

    pairs = [attributes[start : start + 2] for start in range(0, len(attributes), 2)]
    with ThreadPoolExecutor(thread_count()) as pool:
        tallied = (pool.map if len(groups) >= _ROWS_WORTH_THREADS else map)(tally, pairs)
        return [cube for cubes in tallied for cube in cubes]


def cross_sums(
    groups: np.ndarray, count: int, codes: np.ndarray, bins: int, values: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The sum of `values` in each group and bin, and how many were not missing."""
    sums, counts = np.zeros((2, count + 1, bins + 1))
    _add(groups, codes, values, sums, counts)
    return sums[:-1, :-1], counts[:-1, :-1]


@numba.njit(cache=True, nogil=True)
def _tally_two(
    groups: np.ndarray, one: np.ndarray, other: np.ndarray, one_cube: np.ndarray, other_cube: np.ndarray
) -> None:
    """Sorted records hit one counter again and again, and each hit waits for the last. Working on two
    attributes in four distant stretches of the table keeps eight additions under way at once."""
    quarter = np.uint64(len(groups) // 4)
    for start in range(quarter):
        for stretch in range(4):
            row = np.uint64(start) + np.uint64(stretch) * quarter
            group = groups[row]
            one_cube[group, one[row]] += np.uint32(1)
            other_cube[group, other[row]] += np.uint32(1)
    for last in range(len(groups) // 4 * 4, len(groups)):
        one_cube[groups[last], one[last]] += np.uint32(1)
        other_cube[groups[last], other[last]] += np.uint32(1)


@numba.njit(cache=True, nogil=True)
def _add(
    groups: np.ndarray, codes: np.ndarray, values: np.ndarray, sums: np.ndarray, counts: np.ndarray
) -> None:
    for row in range(len(groups)):
        if not np.isnan(values[row]):
            sums[groups[row], codes[row]] += values[row]
            counts[groups[row], codes[row]] += 1
