"""The fixed network on which states change."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd
from scipy import sparse

from hopscope.engine.errors import InputError
from hopscope.engine.networks.indexing import Merged, merged
from hopscope.engine.runtime import cache
from hopscope.engine.wording import listing

if TYPE_CHECKING:
    import networkx as nx

__all__ = ["MAX_EDGES", "MAX_NODES", "Arcs", "Graph", "Network", "as_network", "of_distinct_edges"]

MAX_NODES = 2_000_000
MAX_EDGES = 20_000_000
Graph: TypeAlias = "Network | nx.Graph"


class Arcs(NamedTuple):
    """Node i's arcs are `starts[i]:starts[i + 1]`. An arc's share is its normalised in-weight."""

    starts: np.ndarray
    ends: np.ndarray
    shares: np.ndarray


@dataclass(frozen=True, eq=False)
class Network:
    """Nodes, and who influences whom: an arc runs from the sender to the receiver.

    `read_network`, `as_network` and `Network.from_edges` make one.

    Parameters
    ----------
    nodes : sequence
        The nodes' names, in the order of every array of states.
    matrix : scipy.sparse.csr_array
        Weights, with a row for each sender. Symmetric unless `directed`.
    directed : bool, default False
        Whether influence runs one way only.
    notes : tuple of str
        How the file was read, and what was left out.

    Examples
    --------
    >>> network = Network.from_edges(["Ann", "Bo", "Cy"], np.array([[0, 1], [1, 2]]))
    >>> len(network), len(network.edges)
    (3, 2)
    """

    nodes: Sequence[Any]
    matrix: sparse.csr_array
    directed: bool = False
    notes: tuple[str, ...] = ()

    @classmethod
    def from_edges(
        cls,
        nodes: Sequence[Any],
        edges: np.ndarray,
        weights: np.ndarray | None = None,
        directed: bool = False,
    ) -> "Network":
        """Build a network from arrays. Self-loops and edges of weight 0 are dropped.

        Parameters
        ----------
        nodes : sequence
            The nodes' names.
        edges : ndarray
            A row of two positions in `nodes` for each edge: the sender and the receiver.
        weights : ndarray, optional
            Each edge's weight, by default 1. An edge that is listed twice keeps the larger.
        directed : bool, default False
            Whether influence runs one way only.

        Returns
        -------
        Network

        Examples
        --------
        >>> Network.from_edges("ab", np.array([[0, 1], [1, 0]]), np.array([2, 3])).matrix.toarray().tolist()
        [[0.0, 3.0], [3.0, 0.0]]
        """
        if not len(nodes):
            raise InputError("The network has no nodes.")
        weights = None if weights is None else np.asarray(weights, dtype=float)
        if weights is not None and not (np.isfinite(weights) & (weights >= 0)).all():
            raise InputError(
                "Edge weights say how strong an influence is: they cannot be negative or missing."
            )
        ends = np.asarray(edges, dtype=np.int64).reshape(-1, 2)
        return of_distinct_edges(nodes, merged(ends, len(nodes), directed, values=weights), directed)

    def __len__(self) -> int:
        return len(self.nodes)

    @cached_property
    def labels(self) -> pd.Index:
        """The nodes as text, by which they are matched with states."""
        labels = pd.Index([str(node) for node in self.nodes], dtype="str")
        if labels.has_duplicates:
            raise InputError(f"Two nodes of the network are both called {labels[labels.duplicated()][0]}.")
        return labels

    @cached_property
    def arcs(self) -> np.ndarray:
        """Sender and receiver of each entry of `matrix`: an undirected edge is there both ways."""
        senders = np.repeat(np.arange(len(self), dtype=np.int32), np.diff(self.matrix.indptr))
        return np.column_stack([senders, self.matrix.indices])

    @cached_property
    def edges(self) -> np.ndarray:
        return self.arcs if self.directed else self.arcs[self.arcs[:, 0] < self.arcs[:, 1]]

    @cached_property
    def outgoing(self) -> Arcs:
        heard = self.matrix.sum(axis=0)
        return Arcs(self.matrix.indptr, self.matrix.indices, self.matrix.data / heard[self.matrix.indices])

    @cached_property
    def incoming(self) -> Arcs:
        starts, ends, shares = self.outgoing
        turned = sparse.csr_array((shares, ends, starts), self.matrix.shape).T.tocsr()
        return Arcs(turned.indptr, turned.indices, turned.data)

    @property
    def is_large(self) -> bool:
        """Whether analysing it is heavy work, which waits its turn on a server."""
        return self.matrix.nnz > 100_000

    @cached_property
    def key(self) -> str:
        """A hash of the structure, for caches."""
        return cache.digest(self.matrix.indptr, self.matrix.indices, self.matrix.data, self.directed)

    @cached_property
    def identity(self) -> str:
        """A hash of the structure and the nodes' names."""
        return cache.digest(self.key, "\0".join(self.labels.tolist()))

    @cached_property
    def communities(self) -> np.ndarray:
        """Each node's community, by modularity, whatever the arcs' directions."""

        def compute() -> cache.Arrays:
            from hopscope.engine.graphs.communities import partition

            edges = Network.from_edges(self.nodes, self.edges).edges if self.directed else self.edges
            return {"labels": np.asarray(partition(len(self), edges, seed=0), dtype=np.int64)}

        return cache.cached("opinion-communities", self.key, compute)["labels"]

    def positions_of(self, nodes: Iterable[Any]) -> np.ndarray:
        """Find nodes in this network's arrays.

        Parameters
        ----------
        nodes : iterable
            Their names. One that the network lacks is an error.

        Returns
        -------
        ndarray
            Their positions.

        Examples
        --------
        >>> Network.from_edges(["Ann", "Bo"], np.array([[0, 1]])).positions_of(["Bo"]).tolist()
        [1]
        """
        names = pd.Index([str(node) for node in nodes], dtype="str")
        positions = self.labels.get_indexer(names)
        if (positions < 0).any():
            raise InputError(f"These nodes are not in the network: {listing(names[positions < 0])}.")
        return positions

    def reversed(self) -> "Network":
        """Turn every arc round, for edges that point from a listener to a speaker, as nominations and follows do.

        Returns
        -------
        Network

        Examples
        --------
        >>> Network.from_edges(["Ann", "Bo"], np.array([[0, 1]]), directed=True).reversed().edges.tolist()
        [[1, 0]]
        """
        return Network(self.nodes, self.matrix.T.tocsr(), self.directed, self.notes)

    def with_isolated(self, nodes: Sequence[Any]) -> "Network":
        """Add nodes that have no edges.

        Parameters
        ----------
        nodes : sequence
            Their names. They come after the others.

        Returns
        -------
        Network

        Examples
        --------
        >>> Network.from_edges(["Ann", "Bo"], np.array([[0, 1]])).with_isolated(["Cy"]).nodes
        ['Ann', 'Bo', 'Cy']
        """
        matrix = self.matrix.copy()
        matrix.resize((len(self) + len(nodes),) * 2)
        return Network([*self.nodes, *nodes], matrix, self.directed, self.notes)


def of_distinct_edges(nodes: Sequence[Any], edges: Merged, directed: bool) -> Network:
    size = len(nodes)
    if size > MAX_NODES or len(edges.ends) > MAX_EDGES:
        raise InputError(f"A network can have at most {MAX_NODES:,} nodes and {MAX_EDGES:,} edges.")
    weights = np.ones(len(edges.ends)) if edges.values is None else edges.values
    matrix = sparse.csr_array((weights, tuple(edges.ends.T)), (size, size))
    return Network(list(nodes), matrix if directed else (matrix + matrix.T).tocsr(), directed)


def as_network(graph: Graph) -> Network:
    """Convert a networkx graph once, to spare each later call from doing it.

    Parameters
    ----------
    graph : networkx.Graph or Network
        Its edges may have the attribute "weight". A `Network` is returned as it is.

    Returns
    -------
    Network
        With the graph's own nodes, in its order.

    Examples
    --------
    >>> import networkx as nx
    >>> as_network(nx.path_graph(3)).edges.tolist()
    [[0, 1], [1, 2]]
    """
    if isinstance(graph, Network):
        return graph
    if not hasattr(graph, "is_directed"):
        raise InputError(f"The network must be a networkx graph, not a {type(graph).__name__}.")
    index = {node: position for position, node in enumerate(graph)}
    rows = [
        (index[one], index[other], weight) for one, other, weight in graph.edges(data="weight", default=1)
    ]
    try:
        table = np.array(rows, dtype=float).reshape(-1, 3)
    except (TypeError, ValueError) as error:
        raise InputError('The edges\' "weight" attribute must be a number.') from error
    return Network.from_edges(list(index), table[:, :2], table[:, 2], graph.is_directed())
