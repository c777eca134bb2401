"""A network whose edges are uncertain."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd

from hopscope.engine.arguments import whole_number
from hopscope.engine.errors import InputError
from hopscope.engine.nethops.posterior import Posterior, keys_of, pairs_of, positions_in
from hopscope.engine.runtime.cache import digest

__all__ = ["Observations", "ProbabilisticGraph"]

_PLAUSIBLE = 0.1


@dataclass(frozen=True, eq=False)
class Observations:
    """Whole networks that the user supplied: one for each perceiver, or ready samples from any model."""

    kind: Literal["perceiver", "frame"]
    names: list[str]
    present: np.ndarray
    """Observations × edges."""
    communities: np.ndarray | None = None
    layouts: np.ndarray | None = None
    reference: np.ndarray | None = None


@dataclass(frozen=True, eq=False)
class ProbabilisticGraph:
    """A fixed set of nodes with a probability on each edge.

    The readers make one. Nodes and edges are always in one sorted order, so a file's order changes nothing.

    Attributes
    ----------
    nodes : list of str
        The labels.
    edges : ndarray of int, edges × 2
        Indices into `nodes`. An undirected edge has its smaller index first. A pair has more than one row
        only if several layers or hyperedges join it.
    probability : ndarray
        One for each edge.
    directed : bool
    attributes : DataFrame
        A row of text for each node, if there are any.
    observations : Observations or None
        The perceivers' networks or ready samples that the probabilities come from.
    layer_names : list of str
    layers : ndarray of int, or None
        Each edge's index into `layer_names`.
    hyperedges : ndarray of int, or None
        The hyperedge that each edge belongs to. A hyperedge joins every pair of its members.
    sides : ndarray of int, or None
        0 or 1 for each node of a bipartite network.
    notes : tuple of str
        What the reader merged or left out.
    posterior : Posterior or None
        From `infer`: the uncertainty in the fitted rates, and the small probabilities of the pairs that have no
        row in `edges`.
    doubts : tuple of str
        From `infer`: why the data cannot identify the model, if so.

    Examples
    --------
    >>> from hopscope.engine import nethops
    >>> graph = nethops.DATASETS["karate"].load()
    >>> graph
    <ProbabilisticGraph: 34 nodes, 78 possible edges>
    """

    nodes: list[str]
    edges: np.ndarray
    probability: np.ndarray
    directed: bool
    attributes: pd.DataFrame = field(default_factory=pd.DataFrame)
    observations: Observations | None = None
    layer_names: list[str] = field(default_factory=list)
    layers: np.ndarray | None = None
    hyperedges: np.ndarray | None = None
    sides: np.ndarray | None = None
    notes: tuple[str, ...] = ()
    posterior: Posterior | None = None
    doubts: tuple[str, ...] = ()

    def __repr__(self) -> str:
        return f"<ProbabilisticGraph: {self.summary()}>"

    def summary(self) -> str:
        """The network's size, in words.

        Returns
        -------
        str

        Examples
        --------
        >>> from hopscope.engine import nethops
        >>> graph = nethops.DATASETS["karate"].load()
        >>> graph.summary()
        '34 nodes, 78 possible edges'
        """
        count, kind = len(self.edges), "arc" if self.directed else "edge"
        if self.hyperedges is not None:
            count, kind = len(np.unique(self.hyperedges)), "hyperedge"
        layers = f" in {len(self.layer_names)} layers" if len(self.layer_names) > 1 else ""
        nodes = len(self.nodes)
        amount = f"{count:,} possible"
        if self.posterior:  # every pair is possible
            count = round(self.expected_degree().sum() / 2)
            amount = f"about {count:,}"
        return f"{nodes:,} node{'s' * (nodes != 1)}, {amount} {kind}{'s' * (count != 1)}{layers}"

    @cached_property
    def fingerprint(self) -> str:
        """A hash of all that the frames depend on."""
        if (own := self.with_pairs()) is not self:
            return own.fingerprint
        given = [list(vars(part).values()) for part in (self.observations, self.posterior) if part]
        shape = [self.edges, self.probability, self.directed, self.layers, self.hyperedges, self.sides]
        return digest(len(self.nodes), shape, given)

    def index(self, label: object) -> int:
        """Find a node by its label.

        Parameters
        ----------
        label : str or int
            The node's label.

        Returns
        -------
        int
            Its position in `nodes`.

        Examples
        --------
        >>> from hopscope.engine import nethops
        >>> graph = nethops.DATASETS["karate"].load()
        >>> graph.index(34)
        33
        """
        if str(label) not in self._positions:
            raise InputError(f'The network has no node called "{label}".')
        return self._positions[str(label)]

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {label: position for position, label in enumerate(self.nodes)}

    def expected_degree(self) -> np.ndarray:
        """Each node's mean number of edges. A pair that is joined in several layers or hyperedges counts once.

        Returns
        -------
        ndarray
            In the order of `nodes`.

        Examples
        --------
        >>> from hopscope.engine import nethops
        >>> graph = nethops.DATASETS["karate"].load()
        >>> graph.expected_degree().shape
        (34,)
        """
        pairs, probability = self.edges, self.probability
        if self.layers is not None or self.hyperedges is not None:
            pairs = pairs_of(np.unique(keys_of(pairs, len(self.nodes))), len(self.nodes))
            probability = self.pair_probability(pairs)
        listed = np.bincount(pairs.ravel(), np.repeat(probability, 2), len(self.nodes))
        if self.posterior is None:
            return listed
        return listed + self.posterior.unlisted_degree(self.edges, self.directed, self.sides)

    def pair_probability(self, pairs: np.ndarray) -> np.ndarray:
        """The chance that a frame joins each pair, in any layer, whether or not it has a row in `edges`.

        Parameters
        ----------
        pairs : ndarray of int, pairs × 2
            Indices into `nodes`.

        Returns
        -------
        ndarray

        Examples
        --------
        >>> from hopscope.engine import nethops
        >>> ties = pd.DataFrame({"source": ["Ada", "Bo"], "target": ["Bo", "Cy"], "p": [0.5, 0.25]})
        >>> nethops.from_pandas(ties).pair_probability([[1, 0], [0, 2]]).tolist()
        [0.5, 0.0]
        """
        size, own = len(self.nodes), self.probability
        keys = keys_of(pairs, size, self.directed)
        listed, first = np.unique(keys_of(self.edges, size), return_index=True)
        if len(listed) < len(own) and self.observations:
            own = np.logical_or.reduceat(self.observations.present, first, axis=1).mean(axis=0)
        elif len(listed) < len(own):
            own = 1 - np.multiply.reduceat(1 - own, first)
        rows = positions_in(listed, keys)
        others = (
            self.posterior.unlisted_probability(pairs_of(keys, size), self.sides) if self.posterior else 0
        )
        return np.where(rows >= 0, np.append(own, 0)[rows], others)

    def with_pairs(self, pairs: np.ndarray | None = None) -> "ProbabilisticGraph":
        """An inferred graph in which these pairs have rows in `edges`, so that their probability can be changed.

        Rows that are there only because some frames hold them are dropped. Other graphs come back as they are.

        Parameters
        ----------
        pairs : ndarray of int, pairs × 2, optional
            Indices into `nodes`.

        Returns
        -------
        ProbabilisticGraph

        Examples
        --------
        >>> from hopscope.engine import nethops
        >>> graph = nethops.DATASETS["karate"].load()
        >>> graph.with_pairs([[0, 33]]) is graph
        True
        """
        if self.posterior is None:
            return self
        own = self
        if self.posterior.is_added.any():
            own = self._part(np.ones(len(self.nodes), dtype=bool), ~self.posterior.is_added)
        if pairs is None:
            return own
        return own._widened(keys_of(pairs, len(self.nodes), self.directed), is_added=False)

    def _widened(self, keys: np.ndarray, *, is_added: bool) -> "ProbabilisticGraph":
        assert self.posterior is not None
        size, posterior = len(self.nodes), self.posterior
        listed = keys_of(self.edges, size)
        new = np.unique(keys[(positions_in(listed, keys) < 0) & (keys // size != keys % size)])
        places, pairs = np.searchsorted(listed, new), pairs_of(new, size)
        return replace(
            self,
            edges=np.insert(self.edges, places, pairs, axis=0),
            probability=np.insert(
                self.probability, places, posterior.unlisted_probability(pairs, self.sides)
            ),
            posterior=replace(
                posterior,
                loadings=np.insert(posterior.loadings, places, 0, axis=0),
                is_added=np.insert(posterior.is_added, places, is_added),
            ),
        )

    def subgraph(self, nodes: Iterable[object]) -> "ProbabilisticGraph":
        """Some of the nodes, with the edges among them.

        Parameters
        ----------
        nodes : list of str or int
            Their labels.

        Returns
        -------
        ProbabilisticGraph

        Examples
        --------
        >>> from hopscope.engine import nethops
        >>> nethops.DATASETS["karate"].load().subgraph([1, 2, 3])
        <ProbabilisticGraph: 3 nodes, 3 possible edges>
        """
        if not (kept := [self.index(node) for node in nodes]):
            raise InputError("A part of a network needs at least one node.")
        return self._part(np.isin(np.arange(len(self.nodes)), kept))

    @property
    def _links(self) -> np.ndarray:
        """The edges that hold a part together. In an inferred graph, every pair is possible."""
        own = self.with_pairs()
        return own.edges[own.probability >= _PLAUSIBLE] if own.posterior else own.edges

    def component(self, rank: int = 1) -> "ProbabilisticGraph":
        """One connected part, with every possible edge counted and directions dropped.

        In an inferred graph, only edges with a probability of at least 0.1 count.

        Parameters
        ----------
        rank : int, default 1
            1 is the largest part, 2 the second largest, and so on.

        Returns
        -------
        ProbabilisticGraph

        Examples
        --------
        >>> from hopscope.engine import nethops
        >>> graph = nethops.DATASETS["karate"].load()
        >>> len(graph.component().nodes)
        34
        """
        from hopscope.engine.graphs.adjacency import as_edges, components

        labels = components(len(self.nodes), as_edges(self._links))
        by_size = np.argsort(-np.bincount(labels), kind="stable")
        rank = whole_number(rank, "The component", 1, len(by_size))
        return self._part(labels == by_size[rank - 1])

    def neighbourhood(self, node: object, hops: int = 2) -> "ProbabilisticGraph":
        """The part around one node.

        Parameters
        ----------
        node : str or int
            The label of the node at the centre.
        hops : int, default 2
            How many possible edges away to go, in either direction. In an inferred graph, only edges with a
            probability of at least 0.1 count.

        Returns
        -------
        ProbabilisticGraph

        Examples
        --------
        >>> from hopscope.engine import nethops
        >>> graph = nethops.DATASETS["karate"].load()
        >>> len(graph.neighbourhood(1, hops=1).nodes)
        17
        """
        near, links = np.arange(len(self.nodes)) == self.index(node), self._links
        for _ in range(min(whole_number(hops, "The number of hops"), len(self.nodes))):
            near[links[near[links].any(axis=1)]] = True
        return self._part(near)

    def top_nodes(self, count: int) -> "ProbabilisticGraph":
        """The nodes of highest expected degree, with the edges among them.

        Parameters
        ----------
        count : int
            How many nodes to keep.

        Returns
        -------
        ProbabilisticGraph

        Examples
        --------
        >>> from hopscope.engine import nethops
        >>> graph = nethops.DATASETS["karate"].load()
        >>> len(graph.top_nodes(10).nodes)
        10
        """
        count = whole_number(count, "The number of nodes", 1)
        top = np.argsort(-self.expected_degree().round(9), kind="stable")[:count]
        return self._part(np.isin(np.arange(len(self.nodes)), top))

    def only_layers(self, names: str | list[str]) -> "ProbabilisticGraph":
        """All the nodes, with the edges of some layers.

        Parameters
        ----------
        names : str or list of str
            The layers to keep.

        Returns
        -------
        ProbabilisticGraph

        Examples
        --------
        >>> from hopscope.engine import nethops
        >>> ties = pd.DataFrame({"layer": ["work", "lunch"], "source": "Ada", "target": ["Bo", "Cy"], "p": 0.5})
        >>> nethops.from_pandas(ties).only_layers(["work"])
        <ProbabilisticGraph: 3 nodes, 1 possible edge>
        """
        names = [names] if isinstance(names, str) else [str(name) for name in names]
        if unknown := [name for name in names if name not in self.layer_names]:
            raise InputError(f'The network has no layer called "{unknown[0]}".')
        if self.layers is None:
            return self
        kept = np.isin(self.layer_names, names)
        part = self._part(np.ones(len(self.nodes), dtype=bool), kept[self.layers])
        assert part.layers is not None
        kept_names = [name for name in self.layer_names if name in names]
        return replace(part, layer_names=kept_names, layers=(np.cumsum(kept) - 1)[part.layers])

    def _part(self, nodes: np.ndarray, edges: np.ndarray | bool = True) -> "ProbabilisticGraph":
        edges = nodes[self.edges].all(axis=1) & edges

        def cut(array: np.ndarray | None, keep: np.ndarray, axis: int = 0) -> np.ndarray | None:
            return None if array is None else array.compress(keep, axis)

        given = self.observations and replace(
            self.observations,
            present=self.observations.present[:, edges],
            communities=cut(self.observations.communities, nodes, 1),
            layouts=cut(self.observations.layouts, nodes, 1),
            reference=cut(self.observations.reference, nodes),
        )
        return replace(
            self,
            nodes=[label for label, kept in zip(self.nodes, nodes, strict=True) if kept],
            edges=(np.cumsum(nodes, dtype=np.int32) - 1)[self.edges[edges]],
            probability=self.probability[edges],
            attributes=self.attributes[nodes].reset_index(drop=True)
            if len(self.attributes)
            else self.attributes,
            observations=given,
            layers=cut(self.layers, edges),
            hyperedges=cut(self.hyperedges, edges),
            sides=cut(self.sides, nodes),
            posterior=self.posterior and self.posterior.part(nodes, edges),
        )
