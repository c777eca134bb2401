"""Whether two uncertain networks differ."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from hopscope.engine.arguments import seed_of, whole_number
from hopscope.engine.errors import InputError
from hopscope.engine.graphs.counter_random import mix
from hopscope.engine.nethops import animation
from hopscope.engine.nethops.answers import differences, words
from hopscope.engine.nethops.answers.differences import Sides
from hopscope.engine.nethops.answers.sampling import Network, Sampler, checked_draws, ordered_statistic
from hopscope.engine.nethops.edge_models import Dependence, Model
from hopscope.engine.nethops.graph import ProbabilisticGraph
from hopscope.engine.nethops.hops import Hops
from hopscope.engine.nethops.limits import MAX_CELLS, MAX_FRAMES, usual_frames
from hopscope.engine.nethops.measuring.statistics import Measure, Statistic
from hopscope.engine.networks.columns import natural_order
from hopscope.engine.runtime.progress import Progress, part, silent
from hopscope.engine.wording import counted, listing

__all__ = ["LAYER", "Comparison", "compare", "split", "split_names"]

LAYER = "layer"
_SECONDS, _FEWEST_DRAWS, _MOST_DRAWS = 1, 400, 4000


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """A statistic in draws from each of two networks, and how else the two differ.

    `compare` makes one. Printed, it gives the answer in words.

    Attributes
    ----------
    first, second : ndarray
        The statistic in each draw.
    names : tuple of str
        What the two networks are called.
    statistic : Statistic
    nodes : tuple of str
        Those that the statistic is about.
    sides : Sides
        What the draws come from.

    Examples
    --------
    >>> from hopscope.engine import nethops
    >>> club = nethops.DATASETS["karate"].load()
    >>> len(nethops.compare(club, club, "density").differences)
    4000
    """

    first: np.ndarray
    second: np.ndarray
    names: tuple[str, str]
    statistic: Statistic
    nodes: tuple[str, ...]
    sides: Sides

    def __repr__(self) -> str:
        return words.difference(self)

    @cached_property
    def differences(self) -> np.ndarray:
        """The first less the second, in each draw. It is not finite where either has no path, or no value."""
        with np.errstate(invalid="ignore"):
            apart = self.first - self.second
        return np.where(np.isfinite(apart) & np.isclose(self.first, self.second, 1e-9, 0), 0.0, apart)

    @property
    def p_greater(self) -> float:
        """The chance that the statistic is greater in the first. No path is longer than any path."""
        return float(np.mean(self.differences > 0))

    @property
    def p_less(self) -> float:
        """The chance that it is greater in the second. In the draws that are left, neither is greater."""
        return float(np.mean(self.differences < 0))

    @cached_property
    def changes(self) -> pd.DataFrame:
        """The edges that most likely changed, from the surest.

        A pair has its probability in each network, `p_first` and `p_second`, and the `probability` that it is
        `only_in` the one that gives it more. Pairs that have the same in both are left out.
        """
        return differences.changes(self.sides)

    @cached_property
    def distances(self) -> pd.DataFrame:
        """The "edit" and "spectral" distances `between` a draw of each, and `within` one network's own draws.

        The second is what uncertainty alone gives. Nine in ten lie from each mean's `_low` to its `_high`. The edit
        distance counts the pairs that only one joins, and needs shared nodes. The spectral distance is the Euclidean
        one between the ten largest eigenvalues of the adjacency matrices, with directions dropped.
        """
        return differences.distances(self.sides)

    @property
    def notes(self) -> list[str]:
        """What to bear in mind, such as nodes that only one network has."""
        notes = ["Each draw takes both networks from the same sample."] * self.sides.are_paired
        notes += [
            f"In {name}: {doubt}"
            for name, side in zip(self.names, self.sides, strict=True)
            for doubt in side.graph.doubts
        ]
        if not self.sides.shared:
            return [*notes, "The two share no node, so no edge can be compared."]
        if alone := len(self.sides.nodes) - self.sides.shared:
            notes.append(
                f"{counted(alone, 'node')} {'is' if alone == 1 else 'are'} in only one of the networks. Each is "
                "measured on its own nodes, and the edges of a node that it lacks count as absent."
            )
        for name, side in zip(self.names, self.sides, strict=True):
            if side.graph.layer_names and (idle := int((side.graph.expected_degree() == 0).sum())):
                notes.append(
                    f"A layer keeps every node, so {name} has {counted(idle, 'node')} with no possible edge."
                )
        return notes

    def animate(self, frames: int | None = None, **options: Any) -> Hops:
        """Both networks side by side on one layout, as two layers. Frame i shows the draws behind `differences[i]`.

        Parameters
        ----------
        frames : int, optional
            By default 150, or fewer for large networks.
        **options
            Those of `animate`, such as `progress`.

        Returns
        -------
        Hops
            It plays in a notebook, and can be saved. Its communities and statistics are of the two together.

        Examples
        --------
        >>> from hopscope.engine import nethops
        >>> clubs = nethops.split(nethops.DATASETS["karate"].load(), "club")
        >>> nethops.compare(*clubs.values(), "density", names=list(clubs)).animate(20).graph.layer_names
        ['Mr. Hi', 'Officer']
        """
        most = min(MAX_CELLS // max(sum(side.shape[1] for side in self.sides), 1), MAX_FRAMES)
        if frames is None:
            usual = [usual_frames(side.graph, animation.DEFAULT_FRAMES) for side in self.sides]
            frames = min(
                most, *(own if own == animation.DEFAULT_FRAMES else max(own // 2, 1) for own in usual)
            )
        count = whole_number(frames, "The number of frames", 1, most)
        hops = animation.animate(differences.side_by_side(self.sides, self.names, count), **options)
        has = np.array([np.isin(hops.nodes, side.graph.nodes) for side in self.sides])
        return replace(hops, frame_names=[], layer_nodes=None if has.all() else has)


def compare(
    first: Network,
    second: Network,
    statistic: Measure = "density",
    *nodes: object,
    names: Sequence[str] = ("the first", "the second"),
    draws: int | None = None,
    seed: int | None = 0,
    dependence: Dependence | None = None,
    reciprocity: float = 1.0,
    progress: Progress = silent,
) -> Comparison:
    """Do two networks differ? Draw from each, and measure the difference that their uncertainty allows.

    The draws are independent, unless both networks are parts of the same ready samples. Nodes are matched by label.

    Parameters
    ----------
    first, second : ProbabilisticGraph or Hops
        Two files, or two layers, periods or groups from `split`. An animation brings its model of dependence.
    statistic : str or callable, default "density"
        A key of `STATISTICS`, or your own function, as in `Hops.statistic`.
    *nodes : str or int
        The labels of the nodes that the statistic is about, if any.
    names : pair of str, optional
        What to call the networks.
    draws : int, optional
        From each. By default 4,000, or down to 400 where that is slow.
    seed : int or None, default 0
    dependence, reciprocity : optional
        How edges depend on each other in both, as in `animate`.
    progress : callable, optional
        Called with the share done and what is being done.

    Returns
    -------
    Comparison
        With `differences`, `p_greater`, `changes` and `distances`. Its `animate` plays the two side by side.

    Examples
    --------
    >>> from hopscope.engine import nethops
    >>> club = nethops.DATASETS["karate"].load()
    >>> nethops.compare(club, nethops.settle(club, absent=[(1, 2)]), "edge", 1, 2).p_less
    0.0

    References
    ----------
    Wills and Meyer (2020), "Metrics for graph comparison: a practitioner's guide", PLOS ONE 15(2).
    """
    seed, measure = seed_of(seed), ordered_statistic(statistic, len(nodes))
    model = None if dependence is None else Model(dependence, reciprocity)
    one, other = Sampler.of(first, mix(seed, 1), model), Sampler.of(second, mix(seed, 2), model)
    if isinstance(names, str) or len(names) != 2:
        raise InputError("Give two names, one for each network.")
    called = str(names[0]), str(names[1]) + " (2)" * (str(names[0]) == str(names[1]))
    if one.graph.directed != other.graph.directed:
        raise InputError(f"Only {called[other.graph.directed]} is directed. Read both networks the same way.")
    for side, name in zip((one, other), called, strict=True):
        if lacking := [node for node in nodes if str(node) not in side.graph.nodes]:
            raise InputError(f'There is no node called "{lacking[0]}" in {name}.')
    if one.whole and other.whole and one.whole.names is other.whole.names and one.graph is not other.graph:
        other = replace(other, seed=one.seed)
    if draws is None:
        draws = min(
            measure.draws_within(_SECONDS, *s.shape, _FEWEST_DRAWS, _MOST_DRAWS) for s in (one, other)
        )
    values = [
        np.concatenate([found for _, found in side.measured(measure, nodes, checked_draws(draws), half)])
        for side, half in ((one, part(progress, 0, 0.5)), (other, part(progress, 0.5, 1)))
    ]
    return Comparison(values[0], values[1], called, measure, tuple(map(str, nodes)), Sides(one, other))


def split(
    graph: ProbabilisticGraph, by: str = LAYER, names: Sequence[object] | None = None
) -> dict[str, ProbabilisticGraph]:
    """One network for each layer, period or group, for `compare`.

    Parameters
    ----------
    graph : ProbabilisticGraph
        For periods, read their column as the layers: ``columns={"layer": "year"}``.
    by : str, default "layer"
        "layer", or a node attribute. A layer keeps every node. A group has its own nodes and the edges among them.
    names : list of str, optional
        The layers or groups that are wanted. By default all.

    Returns
    -------
    dict of str to ProbabilisticGraph

    Examples
    --------
    >>> from hopscope.engine import nethops
    >>> nethops.split(nethops.DATASETS["karate"].load(), "club")["Officer"]
    <ProbabilisticGraph: 17 nodes, 32 possible edges>
    """
    known = split_names(graph, by)
    wanted = known if names is None else [str(name) for name in names]
    if unknown := [name for name in wanted if name not in known]:
        raise InputError(f'There is no {by} called "{unknown[0]}". They are: {listing(known, 20)}.')
    if by == LAYER and graph.layer_names:
        return {name: graph.only_layers(name) for name in wanted}
    return {name: graph.subgraph(np.array(graph.nodes)[graph.attributes[by] == name]) for name in wanted}


def split_names(graph: ProbabilisticGraph, by: str) -> list[str]:
    if by == LAYER and graph.layer_names:
        return graph.layer_names
    if by in graph.attributes:
        return natural_order(set(graph.attributes[by]) - {""})
    ways = [LAYER] * bool(graph.layer_names) + list(graph.attributes)
    there = (
        f"It can be split by: {listing(ways, 20)}." if ways else "It has no layers, and no node attributes."
    )
    raise InputError(f'The network has no "{by}". {there}')
