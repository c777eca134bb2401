"""The stack's learner: boosted trees and a logistic regression, whose logits are averaged.

Three such pairs are trained, each without a third of the node pairs. Their mean predicts, and each one's
scores for the third that it never saw calibrate it. The result is plain arrays, which can be cached.
"""

from typing import Any

import numpy as np
from numba import njit
from threadpoolctl import threadpool_limits

from hopscope.engine.cache import Arrays
from hopscope.engine.multiplex.settings import Settings
from hopscope.engine.progress import Progress

__all__ = ["learn", "predict"]

_MEMBERS = 3
_BINS = 64
_NEGATIVE_WEIGHT = 10  # against the edges' 1: the true ratio would leave low scores too coarse to rank
_BLOCK = 512


def learn(
    names: list[str],
    table: np.ndarray,
    pairs: np.ndarray,
    is_edge: np.ndarray,
    weights: np.ndarray,
    settings: Settings,
    seed: int,
    progress: Progress,
) -> Arrays:
    """From a table of features × pairs. The result also holds each pair's "held_scores"."""
    from sklearn.ensemble import HistGradientBoostingClassifier
    from sklearn.linear_model import LogisticRegression

    model = _scaling(table)
    standard = _standardised(model, table).T
    cuts = [_cuts(values, is_edge) for values in table]
    binned = np.array([np.searchsorted(*both) for both in zip(cuts, table, strict=True)], dtype=float).T
    scale = _NEGATIVE_WEIGHT * is_edge.sum() / max(weights[~is_edge].sum(), 1)
    balanced = np.where(is_edge, weights / max(weights[is_edge].sum(), 1) * is_edge.sum(), weights * scale)
    # Both directions of a pair, in every layer, stay with one member.
    node_pairs = np.unique(pairs[:, 1:].min(axis=1) << 32 | pairs[:, 1:].max(axis=1), return_inverse=True)[1]
    group = np.random.default_rng(seed).integers(_MEMBERS, size=len(pairs))[node_pairs]

    members, held_scores = [], np.zeros(len(pairs))
    for member in range(_MEMBERS):
        progress(member / _MEMBERS, "Learning which features matter")
        used = group != member
        if is_edge[used].all() or not is_edge[used].any():
            continue
        boosted = HistGradientBoostingClassifier(
            max_iter=settings.trees,
            max_leaf_nodes=settings.leaves,
            learning_rate=0.07,
            l2_regularization=10,
            max_features=0.3,
            max_bins=_BINS,
            monotonic_cst=[int(name.endswith("+")) for name in names],
            early_stopping=False,
            random_state=(seed + member) % 2**32,
        )
        linear = LogisticRegression(C=0.05, solver="newton-cholesky", tol=1e-3)
        with threadpool_limits(1):  # faster at this size, and safe when another program has a core
            boosted.fit(binned[used], is_edge[used], sample_weight=balanced[used])
            linear.fit(standard[used].astype(float), is_edge[used], sample_weight=balanced[used])
        members.append(_exported(boosted, linear, cuts))
        held_scores[~used] = predict(model | _averaged(members[-1:], len(names)), table[:, ~used])
    typical = np.median(table[:, ~is_edge], axis=1) if not is_edge.all() else np.zeros(len(names))
    return model | _averaged(members, len(names)) | {"held_scores": held_scores, "typical": typical}


def predict(model: Arrays, table: np.ndarray) -> np.ndarray:
    """Logits for a table of features × pairs."""
    trees = _sum_of_trees(np.ascontiguousarray(table), model["nodes"], model["numbers"])
    linear = np.einsum("f,fp->p", model["coefficients"], _standardised(model, table))
    return (trees + linear + model["intercept"]) / 2


def _scaling(table: np.ndarray) -> Arrays:
    """Each feature is taken as asinh(value / unit): a logarithm that allows for zeros."""
    units = [np.quantile(values[values > 0], 0.2) if values.any() else 1 for values in table[:, ::3]]
    unit = np.array(units, dtype=np.float32)[:, None]
    logs = np.arcsinh(table / unit)
    spread = logs.std(axis=1, keepdims=True)
    return {"unit": unit, "mean": logs.mean(axis=1, keepdims=True), "spread": np.maximum(spread, 0.05)}


def _standardised(model: Arrays, table: np.ndarray) -> np.ndarray:
    return (np.arcsinh(table / model["unit"]) - model["mean"]) / model["spread"]


def _cuts(values: np.ndarray, is_edge: np.ndarray) -> np.ndarray:
    """Where trees may split: at quantiles of the edges and of the non-edges, so that both are resolved."""
    levels = np.linspace(0, 1, _BINS // 2, endpoint=False)[1:]
    sides = [np.sort(side) for side in (values[is_edge], values[~is_edge]) if len(side)]
    return np.unique(
        np.concatenate([[values.min()], *(side[(levels * len(side)).astype(int)] for side in sides)])
    )


def _exported(boosted: Any, linear: Any, cuts: list[np.ndarray]) -> Arrays:
    """Tree nodes as rows of (index in its tree, feature or -1 for a leaf, left, right), and their numbers.

    A node's number is its threshold, or a leaf's value. scikit-learn has no public view of these trees.
    """
    trees = [predictors[0].nodes for predictors in boosted._predictors]
    index, nodes = np.concatenate([np.arange(len(tree)) for tree in trees]), np.concatenate(trees)
    feature = np.where(nodes["is_leaf"], -1, nodes["feature_idx"])
    numbers = [
        value if column < 0 else cuts[column][int(threshold)]
        for column, threshold, value in zip(feature, nodes["num_threshold"], nodes["value"], strict=True)
    ]
    return {
        "nodes": np.column_stack([index, feature, nodes["left"], nodes["right"]]).astype(np.int32),
        "numbers": np.array(numbers, dtype=np.float32),
        "coefficients": linear.coef_[0],
        "intercept": linear.intercept_[0] + boosted._baseline_prediction.item(),
    }


def _averaged(members: list[Arrays], features: int) -> Arrays:
    """One model that gives the members' mean. With no members, as in a tiny network, it gives 0."""
    count = max(len(members), 1)
    nodes = np.vstack([np.empty((0, 4), dtype=np.int32), *(member["nodes"] for member in members)])
    numbers = np.concatenate([np.empty(0, dtype=np.float32), *(member["numbers"] for member in members)])
    return {
        "nodes": nodes,
        "numbers": np.where(nodes[:, 1] < 0, numbers / count, numbers),
        "coefficients": sum((member["coefficients"] for member in members), np.zeros(features)) / count,
        "intercept": np.array(sum(member["intercept"] for member in members) / count),
    }


@njit(cache=True, nogil=True)
def _sum_of_trees(table: np.ndarray, nodes: np.ndarray, numbers: np.ndarray) -> np.ndarray:
    """Moves a block of pairs down each tree one node at a time, which vectorises where branching would not."""
    total = np.zeros(table.shape[1])
    at, summed = np.zeros(_BLOCK, np.int32), np.zeros(_BLOCK, np.float32)
    for start in range(0, table.shape[1], _BLOCK):
        size = min(_BLOCK, table.shape[1] - start)
        summed[:] = 0
        for node in range(len(nodes)):
            index, feature, left, right = nodes[node, 0], nodes[node, 1], nodes[node, 2], nodes[node, 3]
            number = numbers[node]
            if index == 0:
                at[:] = 0
            if feature < 0:
                for pair in range(size):
                    summed[pair] += number if at[pair] == index else np.float32(0)
            else:
                values = table[feature, start : start + size]
                for pair in range(size):
                    child = left if values[pair] <= number else right
                    at[pair] = child if at[pair] == index else at[pair]
        total[start : start + size] = summed[:size]
    return total
