"""Count error against labels, drift against FP32, and the frame that costs are stated for."""

from collections.abc import Sequence

import msgspec
import numpy as np

from edgecount_runtime.bundle.boxes import box_iou
from edgecount_runtime.detection.coverage import cell_coverage, points_within
from edgecount_runtime.detection.result import Result
from edgecount_runtime.errors import BudgetError
from edgecount_runtime.geometry.objects import Objects

FRAME = (1280, 720)  # width and height, for every figure of MACs, latency and memory
GAME_LEVELS = 4
_BLOCKS = 2 ** (GAME_LEVELS - 1)
_SMALL_COUNT = 10  # one object in an image of two is no 50% fault


class Drift(msgspec.Struct):
    """Fractions of the reference count."""

    mean: float
    bias: float
    worst: float


class Accuracy(msgspec.Struct):
    mae: float
    rmse: float
    mean_error: float
    nae: float | None  # over the images that hold objects; None when none does
    game: list[float]  # levels 0 to 3


def drift(counts: Sequence[float] | np.ndarray, reference: Sequence[float] | np.ndarray) -> Drift:
    errors = np.subtract(counts, reference, dtype=float)
    total = max(float(np.sum(reference)), 1.0)  # keeps empty scenes finite
    worst = np.abs(errors) / np.maximum(reference, _SMALL_COUNT)
    return Drift(
        float(np.abs(errors).sum() / total), float(errors.sum() / total), float(worst.max())
    )


def match_points(
    found: np.ndarray, reference: np.ndarray, max_distance: float | np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Pair N×2 points with M×2 points one to one, nearest first. Returns the pairs' two indices.

    `max_distance` is one for all, or one for each reference point.
    """
    limits = np.broadcast_to(max_distance, len(reference))
    by_x = np.argsort(reference[:, 0])
    xs = reference[by_x, 0]
    firsts = np.searchsorted(xs, found[:, 0] - limits.max(initial=0))
    lasts = np.searchsorted(xs, found[:, 0] + limits.max(initial=0), "right")
    near = []
    for index, (first, last) in enumerate(zip(firsts, lasts, strict=True)):
        others = by_x[first:last]
        distances = np.linalg.norm(reference[others] - found[index], axis=1)
        close = distances <= limits[others]
        near += [
            (d, index, other) for d, other in zip(distances[close], others[close], strict=True)
        ]
    pairs: dict[int, int] = {}
    taken = set()
    for _, index, other in sorted(near):
        if index not in pairs and other not in taken:
            pairs[index] = other
            taken.add(other)
    return np.array(list(pairs), int), np.array(list(pairs.values()), int)


def match_boxes(found: Objects, reference: Objects) -> tuple[np.ndarray, np.ndarray]:
    """Likewise for boxes, of which a pair has an IoU over a half."""
    i, j = match_points(found.xy, reference.xy, reference.size.max(axis=1) / 2)
    same = box_iou(found.xyxy[i].T, reference.xyxy[j].T) > 0.5
    return i[same], j[same]


def accuracy(counted: Sequence[np.ndarray], labelled: Sequence[np.ndarray]) -> Accuracy:
    """From each image's 8×8 block counts, as `counted_blocks` and `point_blocks` give them."""
    block_errors = np.subtract(counted, labelled)
    errors, truth = block_errors.sum(axis=(1, 2)), np.sum(labelled, axis=(1, 2))
    relative = np.abs(errors[truth > 0]) / truth[truth > 0]
    return Accuracy(
        mae=float(np.abs(errors).mean()),
        rmse=float(np.sqrt((errors**2).mean())),
        mean_error=float(errors.mean()),
        nae=float(relative.mean()) if len(relative) else None,
        game=[_game(block_errors, 2**level) for level in range(GAME_LEVELS)],
    )


def _game(block_errors: np.ndarray, parts: int) -> float:
    merged = block_errors.reshape(-1, parts, _BLOCKS // parts, parts, _BLOCKS // parts)
    return float(np.abs(merged.sum(axis=(2, 4))).sum(axis=(1, 2)).mean())


def point_blocks(points: np.ndarray, width: int, height: int) -> np.ndarray:
    return np.histogram2d(points[:, 1], points[:, 0], _BLOCKS, [(0, height), (0, width)])[0]


def counted_blocks(result: Result, region: np.ndarray | None) -> np.ndarray:
    """A result's count in 8×8 blocks of the image, leaving out what lies outside `region`."""
    if result.counts_objects and result.points is not None:
        return point_blocks(points_within(result.points, region), result.width, result.height)
    if result.density is None:
        raise BudgetError(
            f"the density map of a {result.width}×{result.height} image does not fit the "
            "memory budget, and GAME needs it; raise `max_memory`"
        )
    density, (cell_width, cell_height) = result.density, result.cell_size
    if region is not None:
        density = density * cell_coverage(region, cell_width, cell_height)
    down = _shares(density.shape[0], cell_height, result.height)
    return down @ density @ _shares(density.shape[1], cell_width, result.width).T


def _shares(cells: int, cell_size: float, length: int) -> np.ndarray:
    """Blocks × cells: how much of each cell lies in each block."""
    starts = np.arange(cells) * cell_size
    sizes = np.minimum(starts + cell_size, length) - starts
    edges = np.linspace(0, length, _BLOCKS + 1)[:, None]
    return np.diff(((edges - starts) / sizes).clip(0, 1), axis=0)
