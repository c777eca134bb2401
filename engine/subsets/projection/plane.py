"""Subsets as points in a plane, their clusters, and each one's nearest neighbours."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from hopscope.engine.arguments import whole_number
from hopscope.engine.errors import InputError
from hopscope.engine.runtime.heavy_queue import TURNS
from hopscope.engine.runtime.progress import Progress, part, silent
from hopscope.engine.subsets.projection.embedding import (
    DIMENSIONS,
    PENALTY,
    Inputs,
    Subsets,
    checked_training,
    listed,
    squared_distances,
)
from hopscope.engine.subsets.projection.inputs import Kind
from hopscope.engine.subsets.projection.layout import (
    MOST_POINTS_FOR_PCA,
    find_clusters,
    lay_out,
    thread_pools,
)
from hopscope.engine.subsets.slicing.records import Group, Slicing

__all__ = ["CLUSTERINGS", "MODES", "Projection", "project"]

Mode = Literal["network", "any-feature"]
MODES = ("network", "any-feature")
CLUSTERINGS = ("k-means", "hierarchical", "density")


@dataclass(frozen=True, eq=False)
class Projection:
    """Subsets as points in a plane, as `project` gives them.

    Parameters
    ----------
    inputs : Inputs
        The scaled features.
    slicings : list of Slicing
        Whose subsets the points are, in order. Empty for arrays.
    squared : callable
        Gives the squared distances between all subsets, before the projection.
    positions : ndarray
        Subsets × 2.
    mode : {"network", "any-feature"}
        What counted as alike.
    held_out : bool
        Whether half of the records were kept back for `consistency_test`.

    Examples
    --------
    >>> from hopscope.engine import subsets
    >>> days = subsets.project(subsets.simulated_trips(20_000).slice("Start:weekday"), mode="any-feature")
    >>> days.points.columns.tolist()
    ['slicing', 'subset', 'records', 'x', 'y']
    """

    inputs: Inputs
    slicings: list[Slicing]
    squared: Callable[[], np.ndarray]
    positions: np.ndarray
    mode: Mode
    held_out: bool

    @property
    def method(self) -> str:
        """How the points were laid out: "PCA" or "t-SNE"."""
        return "PCA" if len(self.positions) <= MOST_POINTS_FOR_PCA else "t-SNE"

    @property
    def could_be_chance(self) -> bool:
        """Whether the subsets differ no more than random samples would, so that the picture may be all noise."""
        return self.inputs.could_be_chance

    @functools.cached_property
    def points(self) -> pd.DataFrame:
        """A row per subset: its slicing, label, number of records and position."""
        described = [
            pd.DataFrame({"slicing": each.name, "subset": each.labels, "records": each.counts.to_numpy()})
            for each in self.slicings
        ]
        numbered = pd.DataFrame({"subset": [str(index) for index in range(len(self.positions))]})
        points = pd.concat(described or [numbered], ignore_index=True)
        return points.assign(x=self.positions[:, 0], y=self.positions[:, 1])

    def group(self, points: Sequence[int] | np.ndarray, name: str | None = None) -> Group:
        """Take the subsets at some points together, as a lasso does.

        Parameters
        ----------
        points : array of int or bool
            Rows of `points`, or a mask over them.
        name : str, optional
            What to call the group. By default, its first labels.

        Returns
        -------
        Group

        Examples
        --------
        >>> from hopscope.engine import subsets
        >>> days = subsets.project(subsets.simulated_trips(20_000).slice("Start:weekday"), mode="any-feature")
        >>> days.group(days.clusters() == 1).labels
        ['Saturday', 'Sunday']
        """
        if not self.slicings:
            raise InputError("Only the subsets of a table can be grouped, not rows of arrays.")
        chosen = np.zeros(len(self.positions), bool)
        try:
            chosen[np.asarray(points)] = True
        except IndexError as error:
            raise InputError(f"Give row numbers below {len(chosen):,}, or a mask of that length.") from error
        masks = np.split(chosen, np.cumsum([len(each) for each in self.slicings])[:-1])
        members = [(s, np.flatnonzero(mask)) for s, mask in zip(self.slicings, masks, strict=True)]
        return Group(members, name, saw_all=not self.held_out)

    def share(self, attribute: str, bins: Sequence[str]) -> np.ndarray:
        """Measure each subset on some bins of an attribute, as Highlight does.

        Parameters
        ----------
        attribute : str
            The attribute's name.
        bins : list of str
            Some of its labels.

        Returns
        -------
        ndarray
            For each point, the share of its records that lie in those bins. Records that are held out do not count.

        Examples
        --------
        >>> from hopscope.engine import subsets
        >>> days = subsets.project(subsets.simulated_trips(20_000).slice("Start:weekday"), mode="any-feature")
        >>> days.share("Start:weekday", ["Monday"]).tolist()
        [1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]
        """
        bins = [bins] if isinstance(bins, str) else list(map(str, bins))
        if not self.slicings or not set(bins) <= set(self.slicings[0].table.attribute(attribute).labels):
            raise InputError(f'"{attribute}" does not have all of the bins {", ".join(bins)}.')
        # A group that was picked by its colour must not have seen the records that will test it.
        shown = [each.halves[0] if self.held_out else each for each in self.slicings]
        inside = [
            each.feature(attribute)[list(bins)].sum(axis=1) / each.counts.clip(lower=1) for each in shown
        ]
        return np.concatenate(inside)

    def clusters(self, method: str = "k-means", size: int | None = None) -> np.ndarray:
        """Cluster the points as they are drawn.

        A "(missing)" subset with under a tenth of the median subset's records is put in no cluster.

        Parameters
        ----------
        method : {"k-means", "hierarchical", "density"}
            "hierarchical" is Ward's method, and "density" is HDBSCAN.
        size : int, optional
            The number of clusters. By default clear islands are the clusters, or else the best number by
            silhouette is taken. For "density" it is the fewest points that make a cluster.

        Returns
        -------
        ndarray of int
            Each point's cluster, numbered from 0 with the largest first, or -1 for none.

        Examples
        --------
        >>> from hopscope.engine import subsets
        >>> days = subsets.project(subsets.simulated_trips(20_000).slice("Start:weekday"), mode="any-feature")
        >>> days.clusters("hierarchical", 2).tolist()
        [0, 0, 0, 0, 0, 1, 1]
        """
        if method not in CLUSTERINGS:
            raise InputError(f'There is no clustering "{method}". There are: {", ".join(CLUSTERINGS)}.')
        size = None if size is None else whole_number(size, "The size of a clustering", 2)
        labels = np.full(len(self.positions), -1)
        strays = [s.cube.is_gap & (10 * s.counts < s.counts.median()).to_numpy() for s in self.slicings]
        clustered = ~np.concatenate(strays) if strays else slice(None)
        positions = self.positions[clustered]
        labels[clustered] = self.inputs.cached(
            "clusters", (positions, method, size), lambda: find_clusters(positions, method, size)
        )
        names, first, sizes = np.unique(labels[labels >= 0], return_index=True, return_counts=True)
        renumbered = np.full(len(labels) + 1, -1)
        renumbered[names[np.lexsort((first, -sizes))]] = np.arange(len(names))
        return renumbered[labels]

    def neighbours(self, subset: str | int, count: int = 10) -> pd.DataFrame:
        """Find the subsets nearest to one, and the feature that makes each near.

        Parameters
        ----------
        subset : str or int
            Its label, or its row in `points`.
        count : int
            How many to list.

        Returns
        -------
        DataFrame
            Nearest first. `distance` is taken before the projection, as a multiple of the median distance
            between subsets, and `nearest_on` names the feature.

        Examples
        --------
        >>> from hopscope.engine import subsets
        >>> days = subsets.project(subsets.simulated_trips(20_000).slice("Start:weekday"), mode="any-feature")
        >>> days.neighbours("Sunday", 1).subset.item()
        'Saturday'
        """
        count, is_label = whole_number(count, "count"), isinstance(subset, str)
        matches = (
            np.flatnonzero(self.points.subset == subset) if is_label else [whole_number(subset, "subset")]
        )
        if len(matches) != 1 or not 0 <= matches[0] < len(self.positions):
            raise InputError(f'"{subset}" names no subset, or several. Give a row number of the points.')
        point, squared = matches[0], self.squared()
        order = np.argsort(squared[point], kind="stable")
        nearest = order[order != point][:count]
        typical = np.median(squared[squared > 0]) if squared.any() else 1
        return (
            self.points.drop(columns=["x", "y"])
            .iloc[nearest]
            .assign(distance=np.sqrt(squared[point, nearest] / typical))
            .assign(nearest_on=self._pulls(point).iloc[nearest].idxmax(axis=1))
        )

    def _pulls(self, point: int) -> pd.DataFrame:
        """How much nearer than usual each feature brings each subset, in the terms that the mode adds up."""
        gaps = pd.DataFrame(
            {
                n: pd.DataFrame((x - x[point]) ** 2).mean(axis=1) * x.shape[1]
                for n, x in self.inputs.features.items()
            },
            index=range(len(self.positions)),
        )
        pulls = gaps.mean() - gaps
        if self.mode == "any-feature":
            pulls = -(gaps / gaps.median() + 0.01).apply(np.log) * list(map(self.inputs.weight, gaps))
        return pulls.assign(**{"": -np.inf})  # for subsets that share no feature


def project(
    subsets: Subsets,
    *,
    mode: Mode = "network",
    features: Sequence[str] | None = None,
    kind: Kind = "counts",
    dimensions: int = DIMENSIONS,
    penalty: float = PENALTY,
    hold_out: bool = False,
    seed: int | None = 0,
    progress: Progress = silent,
) -> Projection:
    """Lay subsets out so that those that behave alike are close: by PCA up to 30 of them, and then t-SNE.

    Parameters
    ----------
    subsets : Slicing, list of Slicing, or list of arrays
        Several slicings are taken together. Arrays are one per feature, with a row per subset; a row of NaN is
        a feature that the subset lacks.
    mode : {"network", "any-feature"}
        "network" weighs all features, through `embed`. "any-feature" also brings together subsets that agree
        closely on just one.
    features : list of str, optional
        Attributes, "records", or aggregates. By default, every attribute that was not sliced on.
    kind : {"counts", "values"}
        What arrays hold.
    dimensions : int
        The length of each subset's vector, from 2 to 32.
    penalty : float
        The weight decay λ, from 0 to 100. A larger one keeps only the strongest patterns.
    hold_out : bool
        Whether to use only half of the records, and keep the rest for `consistency_test`.
    seed : int or None
        The same seed gives the same result, and None a new one.
    progress : callable, optional
        Called with the share done and what is being done.

    Returns
    -------
    Projection

    Examples
    --------
    >>> from hopscope.engine import subsets
    >>> trips = subsets.simulated_trips(5000)
    >>> subsets.project([trips.slice("Purpose"), trips.slice("Start:weekday")]).positions.shape
    (13, 2)

    References
    ----------
    "Exploring Multi-dimensional Data via Subset Embedding" (2021).
    """
    if mode not in MODES:
        raise InputError(f'There is no mode "{mode}". There are: {", ".join(MODES)}.')
    given, training = listed(subsets), checked_training(dimensions, penalty, seed)
    slicings = [each for each in given if isinstance(each, Slicing)]
    if hold_out and not slicings:
        raise InputError("Only slicings of a table have records to hold out.")
    with thread_pools("numpy").limit(limits=1):
        inputs = Inputs([each.halves[0] for each in slicings] if hold_out else given, features, kind)

        made: list[np.ndarray] = []

        def squared(progress: Progress = silent) -> np.ndarray:
            """Subsets × subsets is slow to make, and a cached layout needs it only for neighbours."""
            if made:
                return made[0]
            with TURNS.taken(inputs.is_large, progress):
                if mode == "network":
                    made.append(squared_distances(inputs.embed(*training, progress)))
                else:
                    made.append(inputs.any_feature(progress))
            return made[0]

        def compute() -> np.ndarray:
            return lay_out(squared(part(progress, 0, 0.6)), part(progress, 0.6, 1))

        positions = inputs.cached("projection", (mode, *training), compute, progress)
    return Projection(inputs, slicings, squared, positions, mode, hold_out)
