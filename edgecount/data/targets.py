"""The maps that a network is taught to draw."""

import numpy as np

from edgecount.data.classes import UNKNOWN_CLASS
from edgecount_runtime import Objects

LEAST_SHOWN = 0.3  # of a box, for an object at the picture's edge to count
_DOT_SIGMA = 0.8  # cells, for labels that give no size
_SHARPEST = 0.1  # cells: all of the mass is in one
_WIDEST = 4.0  # cells. With less, a near vehicle's centre is too uncertain to get a high score.


def usual_sigmas(count: int, sizes: np.ndarray | None, stride: int) -> np.ndarray:
    """In pixels: from the boxes' sizes, kept to what the cells can show, or else one for all."""
    if sizes is None:
        return np.full(count, _DOT_SIGMA * stride)
    sigmas = (0.13 * np.sqrt(sizes.prod(axis=1))).clip(0.55 * stride, _WIDEST * stride)
    return np.nan_to_num(sigmas, nan=_DOT_SIGMA * stride)


def draw_targets(
    points: np.ndarray, sigmas: np.ndarray, labelled: np.ndarray, stride: int
) -> tuple[np.ndarray, np.ndarray]:
    """Density and score maps, shaped like `labelled`, which marks the cells that count.

    Each dot's Gaussian is scaled over the labelled cells that it covers, so it adds exactly 1 to
    the density at any border and stride. In the score map its own cell is exactly 1.
    """
    density = np.zeros(labelled.shape, np.float32)
    score = np.zeros(labelled.shape, np.float32)
    for (x, y), sigma in zip(points / stride, np.maximum(sigmas / stride, _SHARPEST), strict=True):
        rows, down = _bell(y, sigma, labelled.shape[0])
        columns, across = _bell(x, sigma, labelled.shape[1])
        kernel = np.outer(down, across)
        np.maximum(score[rows, columns], kernel, out=score[rows, columns])
        kept = kernel * labelled[rows, columns]
        kept = kept if kept.any() else kernel
        density[rows, columns] += kept / kept.sum()
    return density, score


def draw_attributes(
    objects: Objects, sigmas: np.ndarray, labelled: np.ndarray, stride: int
) -> np.ndarray:
    """Six maps: a weight, the offset's x and y, the log of the width and height, and the class.

    A cell describes the object whose Gaussian is highest there, since a peak may land a cell away
    from the centre. An object's weights add up to at most 1. Sizes are NaN where not known.
    """
    maps = np.zeros((6, *labelled.shape), np.float32)
    maps[5] = UNKNOWN_CLASS
    highest = np.zeros(labelled.shape, np.float32)
    centres, spreads = objects.xy / stride, np.maximum(sigmas / stride, _SHARPEST)
    facts = np.column_stack([np.log(np.maximum(objects.size, 1)), objects.class_id])
    for (x, y), sigma, fact in zip(centres, spreads, facts, strict=True):
        rows, down = _bell(y, sigma, labelled.shape[0])
        columns, across = _bell(x, sigma, labelled.shape[1])
        kernel = np.outer(down, across)
        own = np.empty((6, *kernel.shape), np.float32)
        own[0] = kernel / kernel.sum()
        own[1] = x - 0.5 - np.arange(columns.start, columns.stop)
        own[2] = (y - 0.5 - np.arange(rows.start, rows.stop))[:, None]
        own[3:] = fact[:, None, None]
        np.copyto(maps[:, rows, columns], own, where=kernel > highest[rows, columns])
        np.maximum(highest[rows, columns], kernel, out=highest[rows, columns])
    return maps


def _bell(centre: float, sigma: float, length: int) -> tuple[slice, np.ndarray]:
    reach = int(2.5 * sigma + 0.5)
    cell = min(int(centre), length - 1)
    start, stop = max(cell - reach, 0), min(cell + reach + 1, length)
    values = np.exp(-0.5 * ((np.arange(start, stop) + 0.5 - centre) / sigma) ** 2)
    return slice(start, stop), values / values.max()
