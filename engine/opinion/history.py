"""A network with its nodes' states over time."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from hopscope.engine.errors import InputError
from hopscope.engine.opinion.network import Network
from hopscope.engine.opinion.states.gaps import MISSING
from hopscope.engine.runtime import cache
from hopscope.engine.wording import listing

__all__ = ["STATE_NAMES", "History", "check_size"]

MAX_STATES = 400_000_000
STATE_NAMES = ("against", "neutral", "for")


@dataclass(frozen=True, eq=False)
class History:
    """A network with its nodes' states over time, as `read` and `simulate` return it.

    It can stand for both the graph and the states in any call that takes the two.

    Parameters
    ----------
    network : Network
        Who influences whom.
    states : numpy.ndarray
        Times × nodes, each −1, 0 or 1. For a scale these are its low, middle and high bands. A gap holds the
        node's last state, or its first if it has not been seen yet.
    times : sequence
        A label for each row of `states`.
    state_names : tuple of str
        What −1, 0 and 1 mean.
    planted : mapping, optional
        In a simulation: the kind and the nodes of each anomaly, by its row of `states`.
    notes : tuple of str
        What the reader assumed or left out.
    full_names : sequence of str, optional
        A name to show for each node, where its id is only a code.
    last_is_partial : bool
        Whether the states came as long rows, and more of them could still follow for the last time.
    observed : numpy.ndarray, optional
        Times × nodes: which states were observed. None if all were.
    values : numpy.ndarray, optional
        Times × nodes: the opinions themselves, where they are ratings or continuous.

    Examples
    --------
    >>> from hopscope.engine import opinion
    >>> history = opinion.simulate(opinion.clustered_network(50, 2), steps=10)
    >>> history.states.shape, len(history.changes)
    ((11, 50), 10)
    """

    network: Network
    states: np.ndarray
    times: Sequence[Any]
    state_names: tuple[str, str, str] = STATE_NAMES
    planted: Mapping[int, tuple[str, np.ndarray]] | None = None
    notes: tuple[str, ...] = ()
    full_names: Sequence[str] | None = None
    last_is_partial: bool = False
    observed: np.ndarray | None = None
    values: np.ndarray | None = None

    @cached_property
    def key(self) -> str:
        """A hash of the network and the observations, for caches."""
        return cache.digest(self.network.key, self.states, self.observed, self.values)

    @property
    def anomalous(self) -> np.ndarray:
        """Whether an anomaly was planted, for each step after the first."""
        return np.isin(np.arange(1, len(self.states)), list(self.planted or ()))

    @cached_property
    def changes(self) -> np.ndarray:
        """The number of nodes whose state changes in each step."""
        return np.array([np.count_nonzero(one != other) for one, other in pairwise(self.states)], dtype=int)

    @cached_property
    def first_seen(self) -> np.ndarray:
        """The row at which each node is first observed; the number of times if it never is."""
        if self.observed is None:
            return np.zeros(len(self.network), dtype=int)
        return np.where(self.observed.any(axis=0), self.observed.argmax(axis=0), len(self.states))

    def cells(self, rows: int | slice = slice(None)) -> np.ndarray:
        """The observations as they were given, with their gaps.

        Parameters
        ----------
        rows : int or slice
            Which times, by position. By default all.

        Returns
        -------
        numpy.ndarray
            States with −128 for a gap, or a scale's values with NaN.

        Examples
        --------
        >>> history = History(Network.from_edges("ab", [[0, 1]]), np.eye(3, 2, -1, np.int8), [0, 1, 2])
        >>> history.cells(1).tolist()
        [1, 0]
        """
        filled, gap = (self.states, MISSING) if self.values is None else (self.values, np.float32("nan"))
        return filled[rows] if self.observed is None else np.where(self.observed[rows], filled[rows], gap)

    def known(self, rows: int | slice = slice(None)) -> np.ndarray:
        """The states as far as they were known at the time.

        Parameters
        ----------
        rows : int or slice
            Which times, by position. By default all.

        Returns
        -------
        numpy.ndarray
            As `states`, with −128 for a node that had not been seen yet.

        Examples
        --------
        >>> states, observed = np.zeros((2, 2), np.int8), np.array([[True, False], [True, True]])
        >>> History(Network.from_edges("ab", [[0, 1]]), states, [0, 1], observed=observed).known(0).tolist()
        [0, -128]
        """
        if self.observed is None:
            return self.states[rows]
        seen = np.arange(len(self.states))[rows, None] >= self.first_seen
        return np.where(seen, self.states[rows], MISSING)

    def anomalous_at(self, times: Iterable[Any] | None) -> np.ndarray:
        """Which steps are anomalous, for `roc`.

        Parameters
        ----------
        times : iterable or None
            The times at which known anomalies end. None takes the planted ones.

        Returns
        -------
        numpy.ndarray
            A bool for each step.

        Examples
        --------
        >>> history = History(Network.from_edges("ab", [[0, 1]]), np.eye(3, 2, -1, np.int8), [0, 1, 2])
        >>> history.anomalous_at([2]).tolist()
        [False, True]
        """
        if times is None:
            return self.anomalous
        return np.isin(np.arange(1, len(self.states)), [self.row_of(time) for time in times])

    def without_last(self) -> "History":
        """The same series, one time shorter.

        Returns
        -------
        History

        Examples
        --------
        >>> history = History(Network.from_edges("ab", [[0, 1]]), np.eye(3, 2, -1, np.int8), [0, 1, 2])
        >>> history.without_last().times
        [0, 1]
        """
        observed, values = (None if rows is None else rows[:-1] for rows in (self.observed, self.values))
        shorter = replace(self, states=self.states[:-1], times=self.times[:-1], last_is_partial=False)
        return replace(shorter, observed=observed, values=values)

    def to_pandas(self) -> pd.DataFrame:
        """The observations as a table.

        Returns
        -------
        pandas.DataFrame
            Times × nodes: the states, or a scale's values. A missing observation is NaN.

        Examples
        --------
        >>> from hopscope.engine import opinion
        >>> opinion.simulate(opinion.clustered_network(50, 2), steps=10).to_pandas().shape
        (11, 50)
        """
        cells = self.states if self.values is None else self.values
        table = pd.DataFrame(cells, pd.Index(self.times, name="time"), pd.Index(self.network.nodes))
        return table if self.observed is None else table.where(self.observed)

    def by_node(self) -> pd.DataFrame:
        """The observations with a row per node, for saving: a spreadsheet has room for more rows than columns.

        Returns
        -------
        pandas.DataFrame
            `node`, then a column for each time.

        Examples
        --------
        >>> history = History(Network.from_edges("ab", [[0, 1]]), np.eye(3, 2, -1, np.int8), [0, 1, 2])
        >>> history.by_node().shape
        (2, 4)
        """
        cells = self.to_pandas().to_numpy().T
        return pd.DataFrame(cells, self.network.labels.rename("node"), self.times).reset_index()

    def planted_table(self) -> pd.DataFrame:
        """The anomalies that were planted.

        Returns
        -------
        pandas.DataFrame
            A row for each: its `time`, `kind` and `nodes`.

        Examples
        --------
        >>> history = History(Network.from_edges("ab", [[0, 1]]), np.eye(3, 2, -1, np.int8), [0, 1, 2])
        >>> len(history.planted_table())
        0
        """
        planted = sorted((self.planted or {}).items())
        rows = [
            (self.times[row], kind, "; ".join(self.network.labels[nodes])) for row, (kind, nodes) in planted
        ]
        return pd.DataFrame(rows, columns=["time", "kind", "nodes"])

    def name_of(self, node: int) -> str:
        """What to call a node, with its full name if it has one.

        Parameters
        ----------
        node : int
            Its position in the network.

        Returns
        -------
        str

        Examples
        --------
        >>> history = History(Network.from_edges("ab", [[0, 1]]), np.eye(3, 2, -1, np.int8), [0, 1, 2])
        >>> history.name_of(1)
        'b'
        """
        label = str(self.network.nodes[node])
        return label if self.full_names is None else f"{self.full_names[node]} ({label})"

    def row_of(self, time: Any) -> int:
        """Where a time stands in the series.

        Parameters
        ----------
        time : object
            One of `times`, which is matched as text.

        Returns
        -------
        int
            Its row of `states`.

        Examples
        --------
        >>> history = History(Network.from_edges("ab", [[0, 1]]), np.eye(3, 2, -1, np.int8), [0, 1, 2])
        >>> history.row_of("2")
        2
        """
        times = [str(known) for known in self.times]
        if str(time) not in times:
            raise InputError(f"There is no time {time}. The times are {listing(times)}.")
        return times.index(str(time))


def check_size(times: int, nodes: int) -> None:
    if times * nodes > MAX_STATES:
        raise InputError(
            f"{times:,} times of {nodes:,} nodes are more than the limit of {MAX_STATES:,} states. "
            "Use coarser times."
        )
