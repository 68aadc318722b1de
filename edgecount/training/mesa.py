"""The MESA distance of Lempitsky and Zisserman, 2010: the largest error in the count of any box."""

import numpy as np

Box = tuple[slice, slice]  # rows, columns


def worst_box(errors: np.ndarray) -> Box:
    """The box of an H×W map whose sum is farthest from zero: a maximum subarray, in H²W steps."""
    sums = np.pad(errors.cumsum(axis=0, dtype=float).cumsum(axis=1), ((1, 0), (1, 0)))
    worst, top, bottom = 0.0, 0, 0
    for row in range(len(errors)):
        # In a band of rows, the worst box lies between the extremes of the running sum.
        spans = np.ptp(sums[row + 1 :] - sums[row], axis=1)
        if spans.max() > worst:
            worst, top, bottom = spans.max(), row, row + 1 + int(spans.argmax())
    band = sums[bottom] - sums[top]
    return slice(top, bottom), slice(*sorted((int(band.argmin()), int(band.argmax()))))
