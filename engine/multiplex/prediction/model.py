"""A fitted model: scores, probabilities and the likeliest links."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from hopscope.engine.arguments import real_number, whole_number
from hopscope.engine.errors import InputError
from hopscope.engine.multiplex.network import Multiplex
from hopscope.engine.multiplex.prediction.strata import Stratum
from hopscope.engine.runtime.progress import Progress, silent

__all__ = ["MAX_TOP", "Model"]

MAX_TOP = 100_000
_WIDENING = (2000, 20_000)


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """A trained and calibrated method, from `fit` or `forecast`.

    Attributes
    ----------
    net : Multiplex
        The network whose pairs it scores.
    strata : tuple
        A scorer and a calibration for each kind of pair that could be a link.
    has_probabilities : bool
        Whether enough was stated about the missing data.
    notes : tuple of str
        What it made of the attributes, the weights and your statements.
    doubts : tuple of str
        Where the data speak against those statements.

    Examples
    --------
    >>> from hopscope.engine import multiplex
    >>> net = multiplex.examples.department()
    >>> multiplex.fit(net).has_probabilities
    False
    """

    net: Multiplex
    strata: tuple[Stratum, ...]
    has_probabilities: bool
    notes: tuple[str, ...] = ()
    doubts: tuple[str, ...] = ()

    def __repr__(self) -> str:
        return (
            f"<Model of {self.net.summary}, {'with' if self.has_probabilities else 'without'} probabilities>"
        )

    @property
    def expected_links(self) -> float:
        """How many links the model expects among the pairs that it ranks: the sum of their probabilities."""
        self._require_probabilities()
        return self._totals[1]

    def score(self, pairs: pd.DataFrame) -> np.ndarray:
        """How many times likelier each pair is to be a link than the average pair that could be one.

        This needs no statement about how many links are missing.

        Parameters
        ----------
        pairs : DataFrame
            The columns layer, source and target, by label. With one layer, that column may be left out.

        Returns
        -------
        ndarray
            Infinite for an observed edge, and 0 for a pair that cannot be a link.

        Examples
        --------
        >>> from hopscope.engine import multiplex
        >>> net = multiplex.examples.department()
        >>> model = multiplex.fit(net)
        >>> bool((model.score(model.top(5)) > 10).all())
        True
        """
        located = self.net.locate(pairs)
        return np.where(self.net.has(located), np.inf, self._calibrated(located) / self._average)

    def probability(self, pairs: pd.DataFrame) -> np.ndarray:
        """The chance that each pair is a link, given what you told `fit` about the missing data.

        Parameters
        ----------
        pairs : DataFrame
            The columns layer, source and target, by label. With one layer, that column may be left out.

        Returns
        -------
        ndarray
            1 for an observed edge, and 0 for a pair that cannot be a link.

        Examples
        --------
        >>> from hopscope.engine import multiplex
        >>> net = multiplex.examples.department()
        >>> multiplex.fit(net, missing_share=0.2).probability(net.to_pandas().head(2)).tolist()
        [1.0, 1.0]
        """
        return self._chances(self.net.locate(pairs))

    def top(
        self,
        count: int = 100,
        *,
        layer: str | Sequence[str] | None = None,
        node: str | None = None,
        reasons: bool = False,
        progress: Progress = silent,
    ) -> pd.DataFrame:
        """The likeliest links that are not observed.

        Parameters
        ----------
        count : int, default 100
            How many to list, up to 100,000.
        layer : str or list of str, optional
            Only in these layers.
        node : str, optional
            Only the links of this node.
        reasons : bool, default False
            Add up to three facts that speak for each link.
        progress : callable, optional
            Called with the share done and what is being done.

        Returns
        -------
        DataFrame
            The layer, source and target, with their "probability". A model without probabilities gives the
            "rank", the "score" as in `score`, and the "recall": the share of these layers' missing links that
            score at least as high, as measured on edges hidden in training. It is not this link's chance. One node
            has too few hidden edges for a recall.

        Examples
        --------
        >>> from hopscope.engine import multiplex
        >>> net = multiplex.examples.department()
        >>> multiplex.fit(net).top(2, layer="lunch")["layer"].tolist()
        ['lunch', 'lunch']
        """
        count = whole_number(count, "The number of links", 0, MAX_TOP)
        centre = None if node is None else int(self.net.index("node", [str(node)])[0])
        found = [stratum.best(self._layers(layer), centre, count, progress) for stratum in self.strata]
        values = np.concatenate(
            [own.calibration(best["scores"]) for own, best in zip(self.strata, found, strict=True)]
        )
        order = np.argsort(-values, kind="stable")[:count]
        pairs = np.vstack([best["pairs"] for best in found])[order]
        table = self.net.to_pandas(pairs)
        if self.has_probabilities:
            table["probability"] = values[order]
        else:
            table.insert(0, "rank", np.arange(1, len(table) + 1))
            table["score"] = values[order] / self._average
            held = self.strata[-1].arrays
            is_hidden = held["held_is_edge"] & np.isin(held["held_pairs"][:, 0], self._layers(layer))
            if node is None and is_hidden.any():
                hidden = np.sort(self.strata[-1].calibration(held["held_scores"][is_hidden]))
                table["recall"] = 1 - np.searchsorted(hidden, values[order] * (1 - 1e-9)) / len(hidden)
        if reasons:
            sentences = np.empty(len(pairs), dtype=object)
            for stratum in self.strata:
                if (own := stratum.holds(pairs)).any():
                    sentences[own] = stratum.explain(pairs[own])
            table["reasons"] = pd.array(sentences, dtype="str")
        return table

    def uncertain_edges(self, layers: Sequence[str] | None = None, *, least: float = 0.01) -> pd.DataFrame:
        """The observed and the predicted edges as a probabilistic graph, which NetHOPs reads.

        Parameters
        ----------
        layers : list of str, optional
            Only these layers.
        least : float, default 0.01
            Leave out predictions below this probability. A layer gives at most its best 20,000.

        Returns
        -------
        DataFrame
            Layer, source, target and probability, which is 1 for an observed edge. A node that has no edge
            gets a row with only a source.

        Examples
        --------
        >>> from hopscope.engine import multiplex
        >>> net = multiplex.examples.department()
        >>> from hopscope.engine import nethops
        >>> edges = multiplex.fit(net, missing_share=0.2).uncertain_edges(["co-author"])
        >>> len(nethops.from_pandas(edges).nodes)
        54
        """
        self._require_probabilities()
        least = real_number(least, "The least probability", 0, 1)
        observed, parts = self.net.to_pandas().assign(probability=1.0), []
        for layer in self._layers(layers):
            for count in _WIDENING:
                predicted = self.top(count, layer=self.net.layers[layer])
                if len(predicted) < count or predicted["probability"].iloc[-1] < least:
                    break
            parts += [observed[self.net.edges[:, 0] == layer], predicted[predicted["probability"] >= least]]
        edges = pd.concat(parts, ignore_index=True)
        nodes = self.net.labels("node")
        alone = nodes[~nodes.isin(edges["source"]) & ~nodes.isin(edges["target"])]
        if alone.empty:
            return edges
        # Nullable, or the empty cells would turn integer labels into floats.
        nullable = {name: "Int64" for name, kind in edges.dtypes.items() if kind == np.int64}
        return pd.concat([edges.astype(nullable), pd.DataFrame({"source": alone})], ignore_index=True)

    def _chances(self, pairs: np.ndarray) -> np.ndarray:
        self._require_probabilities()
        return self._calibrated(pairs) + self.net.has(pairs)

    def _calibrated(self, pairs: np.ndarray) -> np.ndarray:
        """Proportional to the probabilities, and equal to them if there are any. 0 outside every stratum."""
        values = np.zeros(len(pairs))
        for stratum in self.strata:
            own = stratum.holds(pairs)
            values[own] = stratum.calibration(stratum.scorer.scores(pairs[own]))
        return values

    @cached_property
    def _totals(self) -> tuple[float, float]:
        count, total = np.sum([stratum.totals() for stratum in self.strata], axis=0)
        return float(count), float(total)

    @property
    def _average(self) -> float:
        count, total = self._totals
        return total / count if total else 1.0

    def _layers(self, names: Any) -> np.ndarray:
        if names is None:
            return np.arange(len(self.net.layers))
        several = names if pd.api.types.is_list_like(names) else [names]
        if not len(found := pd.unique(self.net.index("layer", [str(name) for name in several]))):
            raise InputError("Name at least one layer.")
        return found

    def _require_probabilities(self) -> None:
        if not self.has_probabilities:
            raise InputError(
                "The data cannot tell how many links are missing, so there are no probabilities until you say: "
                "give fit a missing_share, such as 0.1, or the nonrespondents. score() needs neither."
            )
