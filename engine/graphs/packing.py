"""Setting the separate parts of a drawing side by side."""

import numpy as np

__all__ = ["side_by_side"]

_GAP, _ASPECT = 0.8, 1.6


def side_by_side(points: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """A shift for each part, whose points begin at `starts`, that puts them in columns, the widest first."""
    low, high = np.minimum.reduceat(points, starts), np.maximum.reduceat(points, starts)
    sizes = high - low + _GAP
    height = max(sizes[:, 1].max(), np.sqrt(sizes.prod(axis=1).sum() / _ASPECT))
    centres = np.zeros_like(sizes)
    column: list[int] = []
    left = width = filled = 0.0
    for part in np.argsort(-sizes[:, 0].round(2), kind="stable").tolist():
        if column and filled + sizes[part, 1] > height:
            centres[column, 1] -= filled / 2
            column, left, filled = [], left + width, 0.0
        width = width if column else sizes[part, 0]
        centres[part] = left + width / 2, filled + sizes[part, 1] / 2
        filled += sizes[part, 1]
        column.append(part)
    centres[column, 1] -= filled / 2
    centres[:, 0] -= (left + width) / 2
    return centres - (low + high) / 2
