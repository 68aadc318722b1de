"""YOLO's boxes with key points and its polygons are both rows of numbers. This tells them apart."""

from collections.abc import Iterable
from itertools import islice
from pathlib import Path

import numpy as np

from edgecount.data.yolo_files import has_visibility_flags, read_rows

_ROWS, _CORNERS = 200, 500  # the most that are looked at
_SLACK = 0.6  # of a box's side, from its centre


def key_point_values(paths: Iterable[Path]) -> int:
    """How many numbers follow each box, in a set that does not say. Raises if it cannot be told.

    A single row is often both, so the first rows of the set decide together.
    """
    found = list(islice((pair for path in paths for pair in read_rows(path)), _ROWS))
    found = [(line, row) for line, row in found if len(row) > 6]
    rows = [row for _, row in found]
    if len(set(map(len, rows))) != 1:  # every object has the same key points
        return 0
    if all(map(has_visibility_flags, rows)):
        return 0  # each row tells for itself
    if any(map(has_visibility_flags, rows)):
        return len(rows[0]) - 5
    poses = [line for line, row in found if _is_pose(np.array(row[1:]))]
    if 3 * len(poses) >= len(rows):
        raise poses[0].error(
            "this looks like a box with key points, and would be misread as a polygon; in "
            "data.yaml give kpt_shape, such as [17, 3], or [0, 0] if the rows are polygons"
        )
    return 0


def _is_pose(values: np.ndarray) -> bool:
    """Whether the points lie in the box, while as corners they make no sensible outline."""
    centre, size, rest = values[:2], values[2:4], values[4:]

    def within(points: np.ndarray) -> bool:
        labelled = points[points.any(axis=1)]  # a hidden one is written as zeros
        return bool((abs(labelled - centre) <= _SLACK * size).all())

    # A confidence may follow each point, and the row.
    readings = [rest[: len(rest) // n * n].reshape(-1, n) for n in (2, 3) if len(rest) % n < 2]
    if not any(within(points[:, :2]) for points in readings):
        return False
    # The box's size would be a corner far from all the others.
    return not within(size[None]) or _crosses_itself(values[: len(values) // 2 * 2].reshape(-1, 2))


def _crosses_itself(corners: np.ndarray) -> bool:
    starts = corners[:_CORNERS] @ (1, 1j)
    edges = np.roll(starts, -1) - starts
    sides = ((starts - starts[:, None]) * edges[:, None].conj()).imag  # of each corner, by edge
    parted = sides * np.roll(sides, -1, axis=1) < -1e-12
    return bool((parted & parted.T).any())
