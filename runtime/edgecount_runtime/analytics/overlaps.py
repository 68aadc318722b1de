"""Finding which boxes overlap, without a table of every pair."""

import numpy as np

_BLOCK = 256  # boxes that are compared with the others at once


def boxes_around(xy: np.ndarray, reach: np.ndarray | float) -> np.ndarray:
    """N×4, as left, top, right and bottom."""
    return np.hstack([xy - reach, xy + reach])


def overlapping(boxes: np.ndarray, others: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rows in `boxes` and in `others` of each pair that overlaps or touches, in any order."""
    pairs = [np.zeros((2, 0), int)]
    from_left = np.argsort(boxes[:, 0])
    for start in range(0, len(boxes), _BLOCK):
        rows = from_left[start : start + _BLOCK]
        left, top, right, bottom = boxes[rows].T[..., None]
        columns = np.flatnonzero((others[:, 0] <= right.max()) & (others[:, 2] >= left.min()))
        near = others[columns].T
        meet = (left <= near[2]) & (right >= near[0]) & (top <= near[3]) & (bottom >= near[1])
        row, column = np.nonzero(meet)
        pairs.append(np.array([rows[row], columns[column]]))
    rows, columns = np.concatenate(pairs, axis=1)
    return rows, columns
