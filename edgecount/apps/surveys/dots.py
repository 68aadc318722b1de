"""Objects from a density map, for a model that gives no positions of its own."""

import math

import numpy as np

from edgecount_runtime import BudgetError, Counter, Objects, Result

_LEAST = 0.5  # of an object
_USUAL_SIZE = 32  # pixels of an object, at the scale that a model counts at


def objects_of(counter: Counter, result: Result) -> Objects:
    """The model's own if it finds any, and else dots on its density map."""
    if result.objects is not None:
        return result.objects
    if result.density is None:
        raise BudgetError("an image's density map does not fit in memory; raise `max_memory`")
    size = counter.detector.usual_size or _USUAL_SIZE
    dots = dots_of(result.density, result.cell_size, math.ceil(size / counter.detector.stride))
    return dots[dots.score >= (counter.min_score or 0)]


def dots_of(density: np.ndarray, cell_size: tuple[float, float], reach: int) -> Objects:
    """From the densest cell down, each dot takes one object's worth from the cells nearest to it.

    Peaks would not do, since those of a packed row run together. `reach` is in cells, and a dot's
    score is the share of an object that it found there.
    """
    offsets = np.mgrid[-reach : reach + 1, -reach : reach + 1].reshape(2, -1).T
    distances = np.hypot(*offsets.T)
    offsets = offsets[np.argsort(distances, kind="stable")[: (distances <= reach).sum()]]
    left = np.pad(density.clip(0), reach)
    cells = np.argwhere(density >= _LEAST / len(offsets))
    heights = density[tuple(cells.T)]
    places, scores = [], []
    for index in np.argsort(-heights, kind="stable"):
        if left[tuple(cells[index] + reach)] < heights[index] / 2:
            continue
        around = tuple((cells[index] + offsets + reach).T)
        taken = np.diff(left[around].cumsum().clip(max=1), prepend=0)
        if (mass := taken.sum()) >= _LEAST:
            left[around] -= taken
            places.append(cells[index] + 0.5 + taken @ offsets / mass)
            scores.append(mass)
    return Objects.of(np.reshape(places, (-1, 2))[:, ::-1] * cell_size, score=scores)
