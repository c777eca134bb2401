"""The monitor for a series that is still growing."""

from typing import Any

import numpy as np
import pandas as pd

from hopscope.engine.errors import InputError
from hopscope.engine.opinion.anomalies.calibration import FEWEST_STEPS, OPENING, Calibration
from hopscope.engine.opinion.anomalies.explanations import explain
from hopscope.engine.opinion.anomalies.scoring import SIGNALS, Finding, Scorer
from hopscope.engine.opinion.history import STATE_NAMES, History
from hopscope.engine.opinion.network import Graph, as_network
from hopscope.engine.opinion.states.arrays import State, cells_of
from hopscope.engine.opinion.states.gaps import carry_forward, is_change_log, is_gap
from hopscope.engine.runtime.heavy_queue import TURNS
from hopscope.engine.runtime.progress import Progress, silent
from hopscope.engine.wording import listing

__all__ = ["COLUMNS", "Monitor"]

COLUMNS = [
    *("score", "p_value", "alarm", "reason", "calibrating", "changes", *SIGNALS, "explanation", "nodes"),
    *("counted", "involved"),
]


class Monitor:
    """`monitor` for a series that is still growing: it takes one time's states after another.

    From the 51st on, a step is judged once, by the steps before it. The first 50 are judged by one another, so
    their rows in `table` can change until all 50 have come.

    Parameters
    ----------
    graph : networkx.Graph or Network
        Who influences whom.
    false_alarm_rate : float
        The share of ordinary steps that may alarm, from 0.001 to 0.5.
    state_names : tuple of str
        What the explanations call −1, 0 and 1.
    scale : bool, optional
        Whether the opinions are on a scale. By default the first time's values say.

    Examples
    --------
    >>> import networkx as nx
    >>> live = Monitor(nx.path_graph(3))
    >>> live.update([1, 0, 0], "Monday")
    >>> live.update([1, 1, 0], "Tuesday")["explanation"]
    'One node changed: too few to judge.'
    """

    def __init__(
        self,
        graph: Graph,
        false_alarm_rate: float = 0.05,
        state_names: tuple[str, str, str] = STATE_NAMES,
        *,
        scale: bool | None = None,
    ) -> None:
        self.network, self.state_names, self._is_scale = as_network(graph), state_names, scale
        self._calibration = Calibration(false_alarm_rate)
        self.steps: list[dict[str, Any]] = []
        self._scorer: Scorer | None = None
        self._times: list[Any] = []
        self._marks: list[int] = []
        self._given: list[np.ndarray] = []
        self._logged: np.ndarray | None = None
        """The last state, while `update` is given only the nodes that change."""

    def update(self, state: State, time: Any = None) -> dict[str, Any] | None:
        """Judge the step to a new time's states.

        Parameters
        ----------
        state : Series, mapping or sequence
            Each node's state, or its value on a scale. A node that is left out, or NaN, was not observed; but
            if only the nodes that change are ever given, the rest have not changed.
        time : object, optional
            Its label. By default times are numbered from 0.

        Returns
        -------
        dict or None
            The step's row, as in `monitor`, with its `time`. The first state is no step, and gives None.

        Examples
        --------
        >>> import networkx as nx
        >>> live = Monitor(nx.path_graph(3))
        >>> live.update([1, 0, 0])
        >>> live.update({1: 1})["changes"]
        1
        """
        cells = cells_of(self.network, state, self._is_scale)
        if len(self._times) <= OPENING:
            self._reconsider_gaps(cells)
        if self._logged is not None:
            cells = self._logged = carry_forward(cells[None].copy(), self._logged)[0]
        self._take(cells, len(self._times) if time is None else time, is_last=True)
        return self.steps[-1] if self.steps else None

    def continues(self, history: History) -> bool:
        """Whether a series starts with the very observations that this monitor has seen.

        Parameters
        ----------
        history : History
            The series.

        Returns
        -------
        bool
            If so, `catch_up` can take it.

        Examples
        --------
        >>> from hopscope.engine import opinion
        >>> history = opinion.simulate(opinion.clustered_network(100, 2), steps=10)
        >>> live = Monitor(history.network)
        >>> _ = live.catch_up(history.without_last())
        >>> live.continues(history)
        True
        """
        rows = range(min(len(self._marks), len(history.states)))
        marks = [_mark(history.cells(row), history.times[row]) for row in rows]
        return history.network.key == self.network.key and marks == self._marks

    def catch_up(self, history: History, progress: Progress = silent) -> list[dict[str, Any]]:
        """Judge those steps of a series that are new to this monitor.

        Parameters
        ----------
        history : History
            The whole series so far. What was seen before must not have changed.
        progress : callable, optional
            Called with the share done and what is being done.

        Returns
        -------
        list of dict
            The rows of the new steps, after those of any opening steps that were judged again.

        Examples
        --------
        >>> from hopscope.engine import opinion
        >>> history = opinion.simulate(opinion.clustered_network(100, 2), steps=10)
        >>> len(Monitor(history.network).catch_up(history))
        10
        """
        if history.network.key != self.network.key:
            strangers = history.network.labels.difference(self.network.labels)
            raise InputError(
                f"The network has changed since the monitor started. New nodes: {listing(strangers) or 'none'}."
            )
        if not self.continues(history):
            raise InputError("States that were already judged have changed. Start the monitor again.")
        known, rows = len(self.steps), range(len(self._times), len(history.states))
        with TURNS.taken(self.network.is_large and len(rows) > 25, progress):
            for row in rows:
                if row % 25 == 0:
                    progress(row / len(history.states), "Judging each step")
                self._take(history.cells(row), history.times[row], is_last=row == rows[-1])
        return self.steps[0 if rows and known < OPENING else known :]

    def table(self) -> pd.DataFrame:
        """The steps so far.

        Returns
        -------
        pandas.DataFrame
            Just what `monitor` gives for the same series.

        Examples
        --------
        >>> from hopscope.engine import opinion
        >>> history = opinion.simulate(opinion.clustered_network(100, 2), steps=10)
        >>> live = Monitor(history.network)
        >>> _ = live.catch_up(history.without_last())
        >>> len(live.table())
        9
        """
        return pd.DataFrame(self.steps, columns=["time", *COLUMNS]).set_index("time")

    def _reconsider_gaps(self, cells: np.ndarray) -> None:
        """Only a few times show whether a gap means "no change". If that answer changes, start again."""
        self._given.append(cells)
        if len(self._given) != len(self._times) + 1:
            return  # `catch_up` took some times, and has settled it
        is_log = any(is_gap(row).any() for row in self._given) and is_change_log(np.array(self._given))
        if is_log != (self._logged is not None):
            earlier, times = np.array(self._given[:-1]), self._times
            self._logged = carry_forward(earlier)[-1] if is_log else None
            self._scorer, self._times, self._marks = None, [], []
            for row, time in zip(earlier, times, strict=True):
                self._take(row, time, is_last=False)

    def _take(self, cells: np.ndarray, time: Any, is_last: bool) -> None:
        self._times.append(time)
        self._marks.append(_mark(cells, time))
        if self._scorer is None:
            self._scorer = Scorer(self.network, cells, self._calibration)
            self._is_scale = self._scorer.is_scale
            return
        finding = self._scorer.add(cells)
        if finding.row > OPENING:
            self.steps.append(self._row(finding, self._scorer))
        elif is_last or finding.row == OPENING:
            self._scorer.judge_opening()
            self.steps = [self._row(finding, self._scorer) for finding in self._scorer.findings]

    def _row(self, finding: Finding, scorer: Scorer) -> dict[str, Any]:
        told, calibrating = explain(finding, scorer, self.state_names), len(self._times) <= FEWEST_STEPS
        involved = [self.network.nodes[node] for node in told.involved.tolist()]
        return {
            "time": self._times[finding.row],
            "score": float(finding.score),
            "p_value": np.nan if calibrating else float(finding.p_value),
            "alarm": bool(finding.p_value <= self._calibration.rate),
            "reason": finding.reason,
            "calibrating": calibrating,
            "changes": len(finding.nodes),
            **{name: float(signal) for name, signal in finding.signals.items()},
            "explanation": told.sentence,
            "nodes": involved[: told.behind],
            "counted": told.counted,
            "involved": involved,
        }


def _mark(cells: np.ndarray, time: Any) -> int:
    return hash((cells.tobytes(), str(time)))
