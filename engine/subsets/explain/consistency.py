"""A permutation test of whether a group's subsets are more like each other than like the rest."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from hopscope.engine.arguments import seed_of, whole_number
from hopscope.engine.errors import InputError
from hopscope.engine.subsets.projection.inputs import scaled
from hopscope.engine.subsets.slicing.records import Group

__all__ = ["Consistency", "consistency_test"]

_SIZE_RATIO, _MOST_PERMUTATIONS, _AT_ONCE, _MOST_COMPONENTS = 3, 1_000_000, 500, 500


@dataclass(frozen=True, eq=False)
class Consistency:
    """The result of `consistency_test`.

    Parameters
    ----------
    separation : float
        The mean squared distance from the group's subsets to the others, less that among themselves.
    by_chance : ndarray
        The same for each random group.
    possible_groups : int
        How many groups those trades can form. `p_value` cannot fall much below its inverse.

    Examples
    --------
    >>> import numpy as np
    >>> Consistency(3.0, np.array([0.0, 1.0, -1.0]), 100).p_value
    0.25
    """

    separation: float
    by_chance: np.ndarray
    possible_groups: int

    @property
    def p_value(self) -> float:
        """The share of all groups, the real one among them, that stand at least as far apart."""
        as_far = (self.by_chance >= self.separation - 1e-9).sum()
        return float((1 + as_far) / (1 + len(self.by_chance)))


def consistency_test(
    group: Group,
    *,
    features: Sequence[str] | None = None,
    held_out: bool = True,
    permutations: int = 9_999,
    seed: int | None = 0,
) -> Consistency:
    """Test whether a group's subsets are more like each other than like the rest of their slicing.

    The group is set against random groups, on the subsets' distributions. Large subsets look alike just for
    being less noisy. So subsets that trade places are first cut down at random to the same number of
    records, and a member trades only with those that have at least a third of its own. With over 500
    subsets and as many bins, distances are taken on 500 principal components.

    Parameters
    ----------
    group : Group
        At least two subsets of one slicing, but not all of them. One from `Projection.group` needs a projection
        with `hold_out`.
    features : list of str, optional
        The attributes to judge on. By default, every one that was not sliced on.
    held_out : bool
        Whether to use only the records that `project(..., hold_out=True)` did not see. Pass False for a group
        that was chosen before looking at the data.
    permutations : int
        How many random groups to draw.
    seed : int or None
        The same seed gives the same result, and None a new one.

    Returns
    -------
    Consistency

    Examples
    --------
    >>> from hopscope.engine import subsets
    >>> evening = subsets.simulated_trips(20_000).slice("Start:hour").select([20, 21, 22, 23])
    >>> subsets.consistency_test(evening, held_out=False).p_value < 0.05
    True

    References
    ----------
    Clarke (1993), "Non-parametric multivariate analyses of changes in community structure", Australian Journal
    of Ecology 18, 117–143, likewise permutes distances between groups against those within.
    """
    if (
        not isinstance(group, Group)
        or not group.adds_up
        or not 2 <= len(group.labels) < len(group.members[0][0])
    ):
        raise InputError(
            "The test needs a group of at least two subsets from one slicing, but not all of them."
        )
    if held_out and group.saw_all:
        raise InputError(
            "This group was picked from a projection of all the records, so it would pass even in noise. "
            "Pick it from project(..., hold_out=True)."
        )
    (slicing, positions), random = group.members[0], np.random.default_rng(seed_of(seed))
    permutations = whole_number(permutations, "permutations", 1, _MOST_PERMUTATIONS)
    tested = slicing.halves[1] if held_out else slicing
    member = np.isin(np.arange(len(slicing)), positions)
    classes = _size_classes(tested.counts.to_numpy(), member)
    counted = [each for each in tested.cube.patterns(slicing.unmasked(features)) if each.kind == "counts"]
    if not counted:
        raise InputError("The test needs at least one feature that is a distribution.")
    thinned = scaled([replace(each, values=_thinned(each.values, classes, random)) for each in counted])
    values = np.hstack([np.zeros((len(slicing), 1)), *thinned.values()])
    if min(values.shape) > _MOST_COMPONENTS:
        values = _principal_components(values, random)
    elif values.shape[1] > len(values):
        values = np.linalg.qr(values.T).R.T  # the same distances, in fewer columns

    inside, outside = len(positions), len(slicing) - len(positions)
    norms, total = (values**2).sum(axis=1), values.sum(axis=0)

    def separations(groups: np.ndarray) -> np.ndarray:
        """Mean ‖x − y‖² is mean ‖x‖² + mean ‖y‖² − 2 x̄·ȳ between two sets, and twice the variance within one."""
        squares, sums = groups @ norms, groups @ values
        between = squares / inside + (norms.sum() - squares) / outside
        between -= 2 * (sums * (total - sums)).sum(axis=1) / (inside * outside)
        return between - 2 * (squares - (sums**2).sum(axis=1) / inside) / (inside - 1)

    by_chance = []
    for done in range(0, permutations, _AT_ONCE):
        drawn = np.tile(member, (min(_AT_ONCE, permutations - done), 1))
        for each in classes:
            drawn[:, each] = random.permuted(drawn[:, each], axis=1)
        by_chance.append(separations(drawn))
    possible = math.prod(math.comb(len(each), int(member[each].sum())) for each in classes)
    return Consistency(float(separations(member[None])[0]), np.concatenate(by_chance), possible)


def _principal_components(values: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """The leading ones, by subspace iteration. They are blind to the group, so the test stays exact."""
    centred = (values - values.mean(axis=0)).astype(np.float32)
    basis = random.standard_normal((values.shape[1], _MOST_COMPONENTS), np.float32)
    for _ in range(2):
        basis = np.linalg.qr(centred.T @ (centred @ basis)).Q
    return (centred @ basis).astype(float)


def _size_classes(sizes: np.ndarray, member: np.ndarray) -> list[np.ndarray]:
    """The subsets that may trade places: members of like size, and others that can be cut down to that size."""
    smallest: list[int] = []
    for size in np.unique(sizes[member]):
        if not smallest or size > _SIZE_RATIO * smallest[-1]:
            smallest.append(size)
    reached = np.searchsorted(smallest, np.where(member, sizes, _SIZE_RATIO * sizes), side="right")
    return [np.flatnonzero(reached == index) for index in range(1, len(smallest) + 1)]


def _thinned(counts: np.ndarray, classes: list[np.ndarray], random: np.random.Generator) -> np.ndarray:
    thinned = counts.copy()
    sizes = counts.sum(axis=1)
    for subsets in classes:
        filled = subsets[sizes[subsets] > 0]  # one subset that lacks the feature must not empty its class
        least = sizes[filled].min(initial=sizes.max())
        for subset in filled:
            thinned[subset] = random.multivariate_hypergeometric(counts[subset], least)
    return thinned
