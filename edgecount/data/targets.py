"""The maps that a network is taught to draw."""

import numpy as np

_DOT_SIGMA = 0.8  # cells, for labels that give no size
_SHARPEST = 0.1  # cells: all of the mass is in one


def usual_sigmas(count: int, sizes: np.ndarray | None, stride: int) -> np.ndarray:
    """In pixels: from the boxes' sizes, kept to what the cells can show, or else one for all."""
    if sizes is None:
        return np.full(count, _DOT_SIGMA * stride)
    return (0.13 * np.sqrt(sizes.prod(axis=1))).clip(0.55 * stride, 2.0 * stride)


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


def _bell(centre: float, sigma: float, length: int) -> tuple[slice, np.ndarray]:
    reach = int(2.5 * sigma + 0.5)
    cell = min(int(centre), length - 1)
    start, stop = max(cell - reach, 0), min(cell + reach + 1, length)
    values = np.exp(-0.5 * ((np.arange(start, stop) + 0.5 - centre) / sigma) ** 2)
    return slice(start, stop), values / values.max()
