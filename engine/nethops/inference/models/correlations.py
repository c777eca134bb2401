"""Measurements × variables: signed correlations or partial correlations, by bootstrap (Epskamp et al. 2018)."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.stats import rankdata

from hopscope.engine.errors import InputError
from hopscope.engine.nethops.graph import Observations, ProbabilisticGraph
from hopscope.engine.nethops.inference.checking import ModelCheck
from hopscope.engine.networks.columns import natural_order
from hopscope.engine.networks.edge_table import EdgeTable
from hopscope.engine.runtime.progress import Progress
from hopscope.engine.wording import counted, listing

__all__ = ["Correlations", "fit_correlations"]

MAX_VARIABLES, MAX_WORK, FEWEST_ROWS = 500, 2e9, 8
RESAMPLES, _SHUFFLES = 300, 40


@dataclass(frozen=True)
class Correlations:
    graph: ProbabilisticGraph
    rates: dict[str, np.ndarray]
    assumptions: tuple[str, ...]
    doubts: tuple[str, ...]
    check: ModelCheck


def fit_correlations(
    table: EdgeTable, partial: bool, threshold: float | None, random: np.random.Generator, progress: Progress
) -> Correlations:
    """Each resample of the rows is one network, with a layer for each sign."""
    nodes = natural_order(table.nodes)
    values, notes = _complete_rows(table, nodes)
    shrinkage = _shrinkage(values) if partial else None
    pairs, name = np.triu_indices(len(nodes), 1), "partial correlation" if partial else "correlation"

    def resampled(data: np.ndarray) -> np.ndarray:
        return _coefficients(data[random.integers(len(data), size=len(data))], shrinkage)[pairs].astype(
            np.float32
        )

    chance = np.abs([resampled(random.permuted(values, axis=0)) for _ in range(_SHUFFLES)])
    assumed = ["The rows are independent measurements, and relations between variables are linear."]
    if threshold is None:
        sizes = np.abs([resampled(values) for _ in range(_SHUFFLES)])
        threshold = _threshold(sizes, chance, 0.1 if partial else 0.2)
    assumed.append(
        f"An edge is a {name} of at least {threshold:g}, of either sign. Its probability is the share of "
        f"{RESAMPLES} resamples of the rows in which it is there."
    )
    if shrinkage is not None:
        assumed.append(f"Correlations are first shrunk towards 0 by {shrinkage:.0%}, to steady them.")

    signs = np.empty((RESAMPLES, len(pairs[0]), 2), dtype=bool)
    for resample in range(RESAMPLES):
        progress(resample / RESAMPLES, "Resampling the rows")
        signs[resample] = resampled(values)[:, None] * [1, -1] >= threshold
    pair, layer = np.nonzero(signs.any(axis=0))
    present = np.ascontiguousarray(signs[:, pair, layer])
    graph = ProbabilisticGraph(
        nodes,
        np.column_stack(pairs)[pair].astype(np.int32),
        present.mean(axis=0),
        False,
        observations=Observations("frame", [str(number + 1) for number in range(RESAMPLES)], present),
        layer_names=["positive", "negative"],
        layers=layer,
        notes=notes,
    )

    real, false = present.sum(axis=1), (chance >= threshold).sum(axis=1)
    doubts = []
    if real.mean() <= 2 * false.mean() and false.any():
        doubts.append(
            "The data cannot identify a network: shuffled columns give at least half as many edges."
        )
    if partial and len(values) <= len(nodes):
        doubts.append(
            f"The data cannot identify partial correlations: there are {len(values):,} rows for {len(nodes):,} "
            "variables, so the result leans on the shrinkage."
        )
    rates = {f"{sign} edges": signs[:, :, own].sum(axis=1) for own, sign in enumerate(graph.layer_names)}
    found, of_ranks = (_coefficients(data, shrinkage)[pairs] for data in (values, rankdata(values, axis=0)))
    check = _check(found, of_ranks, chance, threshold, name)
    return Correlations(graph, rates | {"edges from shuffled columns": false}, (*assumed,), (*doubts,), check)


def _complete_rows(table: EdgeTable, nodes: list[str]) -> tuple[np.ndarray, tuple[str, ...]]:
    """Sorted, so that the order of the file's rows changes nothing."""
    if not 2 <= len(nodes) <= MAX_VARIABLES or len(table.rows.data) * len(nodes) ** 2 > MAX_WORK:
        raise InputError(
            f"{table.name} has {counted(len(nodes), 'column')} of numbers. Correlations take from 2 to "
            f"{MAX_VARIABLES}, with rows × columns² up to {MAX_WORK:,.0f}."
        )
    values = np.column_stack([table.rows.numbers(column, missing_ok=True) for column in nodes])
    whole = values[~np.isnan(values).any(axis=1)]
    if len(whole) < FEWEST_ROWS:
        raise InputError(
            f"{table.name} has {counted(len(whole), 'complete row')}. Correlations need {FEWEST_ROWS}."
        )
    gaps, constant = len(values) - len(whole), np.array(nodes)[np.ptp(whole, axis=0) == 0]
    notes = [f"Left out {counted(gaps, 'row')} with a missing value."] * bool(gaps)
    notes += [f"These never vary, and so have no edges: {listing(constant, 5)}."] * bool(len(constant))
    return whole[np.lexsort(whole.T)], tuple(notes)


def _threshold(sizes: np.ndarray, chance: np.ndarray, least: float) -> float:
    """The lowest at which shuffled columns give a hundredth as many edges as the data, or next to none."""
    candidates = np.arange(round(100 * least), 100) / 100
    real, false = (own.size - np.searchsorted(np.sort(own, axis=None), candidates) for own in (sizes, chance))
    next_to_none = min(0.5 * len(chance), 0.01 * chance.size)
    return float(candidates[false <= np.maximum(real / 100, next_to_none)].min(initial=0.99))


def _standardised(values: np.ndarray) -> np.ndarray:
    varies = np.ptp(values, axis=0) > 0
    return np.divide(
        values - values.mean(axis=0), values.std(axis=0), out=np.zeros(values.shape), where=varies
    )


def _shrinkage(values: np.ndarray) -> float:
    """Ledoit and Wolf's (2004) estimate, and at least enough for any resample to be inverted."""
    from sklearn.covariance import ledoit_wolf_shrinkage

    return float(np.clip(ledoit_wolf_shrinkage(_standardised(values)), 0.001, 0.95))


def _coefficients(values: np.ndarray, shrinkage: float | None) -> np.ndarray:
    """Correlations R, or with a shrinkage s, −P_ij / √(P_ii P_jj) where P is the inverse of (1 − s) R + s I."""
    scores = _standardised(values)
    correlations = scores.T @ scores / len(values)
    if shrinkage is None:
        return correlations
    precision = np.linalg.inv((1 - shrinkage) * correlations + shrinkage * np.eye(len(correlations)))
    return -precision / np.sqrt(np.outer(precision.diagonal(), precision.diagonal()))


def _check(
    found: np.ndarray, of_ranks: np.ndarray, chance: np.ndarray, threshold: float, name: str
) -> ModelCheck:
    """The coefficients' sizes beside those of shuffled columns, and whether the edges hold in ranks too."""
    limits = [0, threshold / 2, threshold, np.inf]
    shuffled = np.array([np.histogram(own, limits)[0] for own in chance])
    low, high = np.quantile(shuffled, [0.05, 0.95], axis=0)
    names = [f"under {threshold / 2:g}", f"{threshold / 2:g} to {threshold:g}", f"{threshold:g} or more"]
    observed = np.histogram(np.abs(found), limits)[0]
    table = pd.DataFrame(
        {name: names, "observed": observed, "expected": shuffled.mean(axis=0), "low": low, "high": high}
    )
    is_edge = np.abs(found) >= threshold
    if not is_edge.any():
        return ModelCheck(
            table, None, None, f"No {name} reaches {threshold:g}, so there is nothing to check."
        )
    lost = (of_ranks * np.sign(found) < np.abs(found) / 2)[is_edge].sum()
    if lost > 0.05 * is_edge.sum():
        verdict = f"{lost:,} of the {is_edge.sum():,} edges lose over half their size in ranks: outliers may make them."
        return ModelCheck(table, None, False, verdict)
    verdict = f"{is_edge.sum() - lost:,} of the {is_edge.sum():,} edges hold in ranks too, so are not from outliers."
    return ModelCheck(table, None, True, verdict)
