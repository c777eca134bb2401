"""A bipartite network's layout: one row for each side."""

import numpy as np

from hopscope.engine.nethops.statistics import Frames

__all__ = ["two_row_layouts"]

_SWEEPS = 8
_ROW_GAP = 0.9


def two_row_layouts(frames: Frames, sides: np.ndarray, start: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The reference and the frames' layouts, by the barycentre method (Sugiyama et al. 1981) from `start`."""
    reference = _ordered(frames.edges, frames.present.mean(axis=0), sides, start, _SWEEPS)
    own = [_ordered(frames.edges, present.astype(float), sides, reference, 2) for present in frames.present]
    x = np.array([reference, *own])
    points = np.stack([x, np.broadcast_to((0.5 - sides) * _ROW_GAP, x.shape)], axis=-1).astype(np.float32)
    return points[0], points[1:]


def _ordered(
    edges: np.ndarray, weights: np.ndarray, sides: np.ndarray, x: np.ndarray, sweeps: int
) -> np.ndarray:
    x = x.astype(float)
    here, there, weights = edges.ravel(), edges[:, ::-1].ravel(), np.repeat(weights, 2)
    inertia = 1e-3  # a node with no edge stays where it is
    for sweep in range(2 * sweeps):
        pulled = np.bincount(here, weights * x[there], len(x)) + inertia * x
        wanted = pulled / (np.bincount(here, weights, len(x)) + inertia)
        row = np.flatnonzero(sides == sweep % 2)
        x[row[np.argsort(wanted[row], kind="stable")]] = (2 * np.arange(len(row)) + 1) / max(len(row), 1) - 1
    return x
