"""Finding which boxes overlap, without a table of every pair."""

import numpy as np

_BLOCK = 256  # boxes that are compared with the others at once


def boxes_around(xy: np.ndarray, reach: np.ndarray | float) -> np.ndarray:
    """N×4, as left, top, right and bottom."""
    return np.concatenate([xy - reach, xy + reach], axis=1)


def overlapping(boxes: np.ndarray, others: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rows in `boxes` and in `others` of each pair that overlaps or touches, in any order."""
    if len(boxes) <= _BLOCK:
        left, top, right, bottom = boxes.T[..., None]
        meet = (left <= others[:, 2]) & (right >= others[:, 0])
        rows, columns = np.nonzero(meet & (top <= others[:, 3]) & (bottom >= others[:, 1]))
        return rows, columns
    pairs = []
    for block in np.array_split(np.argsort(boxes[:, 0]), len(boxes) // _BLOCK + 1):
        left, right = boxes[block, 0].min(), boxes[block, 2].max()
        near = np.flatnonzero((others[:, 0] <= right) & (others[:, 2] >= left))
        rows, columns = overlapping(boxes[block], others[near])
        pairs.append([block[rows], near[columns]])
    rows, columns = np.concatenate(pairs, axis=1)
    return rows, columns
