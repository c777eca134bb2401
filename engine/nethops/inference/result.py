"""The result of `infer`."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from hopscope.engine.errors import InputError
from hopscope.engine.nethops.data import storing
from hopscope.engine.nethops.graph import ProbabilisticGraph
from hopscope.engine.nethops.inference.checking import ModelCheck
from hopscope.engine.nethops.inference.shapes import MODELS
from hopscope.engine.networks.columns import SOURCE, TARGET
from hopscope.engine.runtime import outputs
from hopscope.engine.tables.reader import Table
from hopscope.engine.tables.spreadsheet import to_csv

__all__ = ["Inferred"]

_BOOTSTRAP = "Epskamp, Borsboom and Fried (2018), Behavior Research Methods 50(1)."
_CITATIONS = {
    "trials": "Newman (2018), Nature Physics 14(6).",
    "counts": "Young, Cantwell and Newman (2020), Journal of Complex Networks 8(6).",
    "reports": "Butts (2003), Social Networks 25(2); De Bacco et al. (2023), JRSS A 186(3).",
    "correlation": _BOOTSTRAP,
    "partial_correlation": _BOOTSTRAP,
}


@dataclass(frozen=True, eq=False, repr=False)
class Inferred:
    """A network inferred from raw observations, with what the model assumed and how well it fits.

    Attributes
    ----------
    model : str
        "trials", "counts", "reports", "correlation" or "partial_correlation".
    shape : str
        What the table was taken for.
    assumptions : tuple of str
        In words.
    rates : DataFrame
        A row for each fitted rate, by name: its `estimate`, and a 90% interval from `low` to `high`.
    reporters : DataFrame or None
        For "reports", each reporter's hit rate and false-alarm rate, with their intervals.
    uses_structure : bool
        Whether the network's own structure informed the prior.

    Examples
    --------
    >>> from hopscope.engine import nethops
    >>> seen = pd.DataFrame({"source": ["Ann", "Ann", "Bo"], "target": ["Bo", "Cy", "Di"], "count": [5, 1, 4]})
    >>> list(nethops.infer(seen, trials=5).rates.index)
    ['hit rate', 'false-alarm rate', 'share of pairs that are tied']
    """

    _graph: ProbabilisticGraph
    model: str
    shape: str
    assumptions: tuple[str, ...]
    rates: pd.DataFrame
    reporters: pd.DataFrame | None
    uses_structure: bool
    _every_pair: ProbabilisticGraph
    _check: Callable[[], ModelCheck]

    def __repr__(self) -> str:
        return f"<Inferred: {self._graph.summary()}, from {self.shape}>" + "".join(
            f"\n{one}" for one in self.doubts
        )

    @cached_property
    def graph(self) -> ProbabilisticGraph:
        """For `animate`: each frame draws the rates first, and then the edges. Its doubts include a failed `check`."""
        if self.check.passed is not False:
            return self._graph
        failed = "The model fits its data poorly, so the probabilities are surer than they should be."
        return replace(self._graph, doubts=(*self.doubts, failed))

    @cached_property
    def check(self) -> ModelCheck:
        """The data beside what the fitted model predicts: a `table`, a `p_value`, `passed` and a `verdict`."""
        return self._check()

    @property
    def doubts(self) -> tuple[str, ...]:
        """Why the data cannot identify the model. Empty if they can."""
        return self._graph.doubts

    @property
    def citation(self) -> str:
        """The model's paper."""
        return _CITATIONS[self.model]

    def probability(self, pairs: pd.DataFrame | Iterable[tuple[object, object]]) -> np.ndarray:
        """The chance that each pair is tied, whether it was seen or not, and whether or not the frames draw it.

        Parameters
        ----------
        pairs : DataFrame or list of pairs
            The nodes' labels, in the columns "source" and "target", or else in the first two.

        Returns
        -------
        ndarray
            For correlations, the chance of an edge of either sign.

        Examples
        --------
        >>> from hopscope.engine import nethops
        >>> seen = pd.DataFrame({"source": ["Ann", "Ann", "Bo"], "target": ["Bo", "Cy", "Di"], "count": [5, 1, 4]})
        >>> inferred = nethops.infer(seen, trials=5)
        >>> (inferred.probability([("Bo", "Ann"), ("Cy", "Di")]) > 0.5).tolist()
        [True, False]
        """
        table = Table.from_pandas(pairs if isinstance(pairs, pd.DataFrame) else pd.DataFrame(list(pairs)))
        if not len(table.data):
            return np.empty(0)
        named = [table.find(*SOURCE), table.find(*TARGET)]
        if len(columns := [*filter(None, named)] if all(named) else table.columns[:2]) < 2:
            raise InputError('The pairs need two columns, "source" and "target".')
        ends = []
        for column in columns:
            codes, labels = pd.factorize(table.labels(column))
            ends.append(np.array([self._graph.index(label) for label in labels])[codes])
        return self._every_pair.pair_probability(np.column_stack(ends))

    def edges_table(self) -> pd.DataFrame:
        """The table's own pairs and the likeliest of the others, from the most probable.

        Returns
        -------
        DataFrame
            With source, target and probability, and for correlations the sign as "layer". It lacks the least
            likely pairs and the uncertainty in the rates, which `graph` has.

        Examples
        --------
        >>> from hopscope.engine import nethops
        >>> seen = pd.DataFrame({"source": ["Ann", "Ann", "Bo"], "target": ["Bo", "Cy", "Di"], "count": [5, 1, 4]})
        >>> nethops.infer(seen, trials=5).edges_table().iloc[0, :2].tolist()
        ['Ann', 'Bo']
        """
        graph = self._graph
        table = pd.DataFrame(np.array(graph.nodes)[graph.edges], columns=["source", "target"])
        if graph.layers is not None:
            table["layer"] = np.array(graph.layer_names)[graph.layers]
        table["probability"] = graph.probability
        return table.sort_values("probability", ascending=False, kind="stable", ignore_index=True)

    def summary(self) -> str:
        """The model, its assumptions, its rates and its check, as text.

        Returns
        -------
        str

        Examples
        --------
        >>> from hopscope.engine import nethops
        >>> seen = pd.DataFrame({"source": ["Ann", "Ann", "Bo"], "target": ["Bo", "Cy", "Di"], "count": [5, 1, 4]})
        >>> "Trials are independent" in nethops.infer(seen, trials=5).summary()
        True
        """
        rates = [
            f"  {row.Index}: {row.estimate:.3g} ({row.low:.3g} to {row.high:.3g})"
            for row in self.rates.itertuples()
        ]
        return "\n".join(
            [
                f"Inferred {self.graph.summary()}, from {self.shape}.",
                f"Model: {MODELS[self.model].lower()}. {self.citation}",
                "It assumes:",
                *(f"  {assumption}" for assumption in self.assumptions),
                "Fitted, with 90% intervals:",
                *rates,
                *self.doubts,
                self.check.verdict,
            ]
        )

    def save(self, file: str | Path) -> None:
        """Write the network to a file, whole or not at all.

        Parameters
        ----------
        file : str or Path
            Ending in .npz for all of `graph`, which `read`, the page and studies take; or in .csv for `edges_table`.

        Examples
        --------
        >>> import tempfile
        >>> from hopscope.engine import nethops
        >>> seen = pd.DataFrame({"source": ["Ann", "Ann", "Bo"], "target": ["Bo", "Cy", "Di"], "count": [5, 1, 4]})
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     nethops.infer(seen, trials=5).save(f"{folder}/ties.npz")
        ...     nethops.read(f"{folder}/ties.npz").nodes
        ['Ann', 'Bo', 'Cy', 'Di']
        """
        path = Path(file)
        if not (is_whole := path.suffix.lower() == storing.SUFFIX) and path.suffix.lower() != ".csv":
            raise InputError(f"An inferred network is saved as {storing.SUFFIX} or .csv, not as {path.name}.")
        outputs.save(path, [storing.to_bytes(self.graph) if is_whole else to_csv(self.edges_table())])
