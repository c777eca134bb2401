"""As many networks as a question needs, with no layouts."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from hopscope.engine.arguments import whole_number
from hopscope.engine.errors import InputError
from hopscope.engine.graphs.communities import partition_frames
from hopscope.engine.nethops.edge_models import Model
from hopscope.engine.nethops.graph import Observations, ProbabilisticGraph
from hopscope.engine.nethops.hops import Hops
from hopscope.engine.nethops.limits import MAX_EDGES, MAX_NODES, TooLargeError
from hopscope.engine.nethops.measuring.frames import Frames
from hopscope.engine.nethops.measuring.statistics import Measure, Statistic, find_statistic
from hopscope.engine.runtime.progress import Progress, silent

__all__ = ["Network", "Sampler", "checked_draws", "ordered_statistic"]

Network = ProbabilisticGraph | Hops
_CELLS_AT_ONCE = 4_000_000
_MOST_DRAWS = 1_000_000


@dataclass(frozen=True, eq=False)
class Sampler:
    """An endless sequence of networks. Ready samples come round again, each time in a new order."""

    graph: ProbabilisticGraph
    model: Model
    seed: int

    @classmethod
    def of(cls, network: Network, seed: int, model: Model | None = None) -> "Sampler":
        """An animation brings its model of dependence with it."""
        graph = getattr(network, "graph", network)
        if not isinstance(graph, ProbabilisticGraph):
            raise InputError(f"A {type(network).__name__} is not an uncertain network. See nethops.read.")
        graph, model = graph.with_pairs(), model or (network.model if isinstance(network, Hops) else Model())
        model.check(graph)
        if len(graph.nodes) > MAX_NODES or len(graph.edges) > MAX_EDGES:
            raise TooLargeError(
                f"A network of {graph.summary()} is past the limits of {MAX_NODES:,} and {MAX_EDGES:,}. "
                "Take a part of it: a component, a neighbourhood or the top nodes."
            )
        are_samples = graph.observations and graph.observations.kind == "frame"
        return cls(graph, Model("perceiver") if are_samples else model, seed)

    @property
    def whole(self) -> Observations | None:
        """The networks that are taken whole, in turn, if edges are not drawn one by one."""
        return self.graph.observations if self.model.dependence == "perceiver" else None

    @property
    def shape(self) -> tuple[int, int]:
        """The nodes, and the edges that a frame is chosen from."""
        unlisted = self.graph.expected_degree().sum() / 2 - self.graph.probability.sum()
        return len(self.graph.nodes), len(self.graph.edges) + max(round(unlisted), 0)

    def probability(self, pairs: np.ndarray) -> np.ndarray:
        graph = self.graph if self.whole else replace(self.graph, observations=None)
        return graph.pair_probability(pairs)

    def take(self, start: int, stop: int) -> Frames:
        return Frames.of(*self.model.sample(self.graph, self.seed, start, stop))

    def measured(
        self, statistic: Statistic, nodes: tuple[object, ...], count: int, progress: Progress = silent
    ) -> Iterator[tuple[Frames, np.ndarray]]:
        """The first `count` networks in batches, each with the statistic's values."""
        indices, (n, m) = [self.graph.index(node) for node in nodes], self.shape
        # Each frame of an inferred graph adds columns of its own.
        step = min(
            _CELLS_AT_ONCE // (n + m), int((_CELLS_AT_ONCE / max(m - len(self.graph.edges), 1)) ** 0.5)
        )
        for start in range(0, count, max(step, 1)):
            progress(start / count, "Drawing networks")
            stop = min(start + max(step, 1), count)
            frames = self.take(start, stop)
            if statistic.needs_communities:
                frames = replace(frames, communities=self._communities(frames, start, stop))
            yield frames, statistic.compute(frames, *indices).astype(float)

    def _communities(self, frames: Frames, start: int, stop: int) -> np.ndarray:
        if self.whole is None or self.whole.communities is None:
            return partition_frames(frames.n, frames.edges, frames.present, frames.directed, self.seed)
        given = self.whole.communities[self.model.perceivers(self.graph, self.seed, start, stop)]
        return np.array([np.unique_inverse(labels).inverse_indices for labels in given])


def ordered_statistic(name: Measure, nodes: int) -> Statistic:
    """A statistic whose values can be subtracted."""
    if (statistic := find_statistic(name, nodes)).kind == "colour":
        raise InputError('A colour is not a number. Ask about "same_community" instead.')
    return statistic


def checked_draws(draws: int) -> int:
    return whole_number(draws, "The number of draws", 2, _MOST_DRAWS)
