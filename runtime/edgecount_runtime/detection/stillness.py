"""Telling that part of a fixed camera's picture has not changed, so that its last result stands."""

import math

import numpy as np

from edgecount_runtime.geometry.tiling import Box
from edgecount_runtime.images.arrays import PLANAR_FORMATS, checked_frame, planes

_BLOCK = 8  # of the network's pixels a side, whose mean is compared
# Levels of 255 in Y, Cr and Cb. Video stores colour coarsely, so a block's is the noisier.
_TOLERANCE = (10, 15, 15)
_REFRESH = 5.0  # seconds, so that what stays below the tolerance cannot leave a stale result


class Stillness:
    """Compares each frame with the one that was counted last, so a slow drift adds up."""

    def __init__(self) -> None:
        self._blocks: np.ndarray | None = None
        self._view: tuple[Box, float] | None = None
        self._since = -math.inf

    def forget(self) -> None:
        """A frame is counted without being looked at here."""
        self._blocks = None

    def holds(
        self, pixels: np.ndarray, pixel_format: str, elapsed: float, area: Box, scale: float
    ) -> bool:
        """Whether `area` is as it was. If it is not, the caller must count this frame."""
        blocks = _block_means(checked_frame(pixels, pixel_format), pixel_format, area, scale)
        is_recent = 0 <= elapsed - self._since < _REFRESH - 1e-3
        if is_recent and self._view == (area, scale) and _are_alike(blocks, self._blocks):
            return True
        self._blocks, self._view, self._since = blocks, (area, scale), elapsed
        return False


def _are_alike(blocks: np.ndarray, others: np.ndarray | None) -> bool:
    import cv2

    if others is None or others.shape != blocks.shape:
        return False
    tolerance = _TOLERANCE[: blocks.shape[2]]
    return bool(cv2.inRange(cv2.absdiff(blocks, others), (0,) * len(tolerance), tolerance).all())


def _block_means(pixels: np.ndarray, pixel_format: str, area: Box, scale: float) -> np.ndarray:
    """Rows × columns × brightness and two colours. Each is the mean of sixteen of its pixels."""
    import cv2

    sides = (area.right - area.left, area.bottom - area.top)
    columns, rows = (math.ceil(side * scale / _BLOCK) for side in sides)

    def means(plane: np.ndarray, step: int = 1) -> np.ndarray:
        left, top, right, bottom = area.grown(0, step)
        part = plane[top // step : bottom // step, left // step : right // step]
        samples = cv2.resize(part, (2 * columns, 2 * rows), interpolation=cv2.INTER_LINEAR)
        return np.atleast_3d(cv2.resize(samples, (columns, rows), interpolation=cv2.INTER_AREA))

    if pixel_format in PLANAR_FORMATS:
        brightness, *colours = planes(pixels, pixel_format)
        return np.dstack([means(brightness), *(means(plane, 2) for plane in colours)])
    if pixels.shape[2] == 1:
        return means(pixels)
    code = cv2.COLOR_BGR2YCrCb if pixel_format == "bgr" else cv2.COLOR_RGB2YCrCb
    return cv2.cvtColor(means(pixels), code)
