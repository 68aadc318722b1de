"""Parts of an image, as weights on the cells of a density map."""

from typing import TypeVar

import numpy as np

from edgecount_runtime.geometry.objects import Objects

Points = TypeVar("Points", np.ndarray, Objects)


def cell_coverage(region: np.ndarray, width: float, height: float | None = None) -> np.ndarray:
    """The share of each cell's pixels that lie in `region`, an H×W array of booleans.

    Cells are `width` by `height` pixels, or square. Their edges need not be whole numbers.
    """
    rows, heights = _cuts(region.shape[0], height or width)
    columns, widths = _cuts(region.shape[1], width)
    # Row by row, since numpy would first copy the whole region into a wider type.
    bands = (region[row : row + size].sum(axis=0) for row, size in zip(rows, heights, strict=True))
    inside = np.array([np.add.reduceat(band, columns) for band in bands])
    return (inside / np.outer(heights, widths)).astype(np.float32)


def _cuts(length: int, cell: float) -> tuple[np.ndarray, np.ndarray]:
    starts = (np.arange(np.ceil(length / cell - 1e-9)) * cell).astype(int)
    return starts, np.maximum(np.diff(starts, append=length), 1)


def points_within(points: Points, region: np.ndarray | None) -> Points:
    """Of N×2 places or of objects, those in `region`. One past the edge counts as on the edge."""
    if region is None:
        return points
    xy = points.xy if isinstance(points, Objects) else points
    columns, rows = xy.clip(0, np.array(region.shape[::-1]) - 1).astype(int).T
    return points[region[rows, columns]]
