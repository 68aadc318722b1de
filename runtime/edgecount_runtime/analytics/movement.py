"""Noticing that the camera has moved, so that lines and bays no longer lie where they should."""

import logging
import math

import cv2
import numpy as np

from edgecount_runtime.analytics.health import sampled_grey
from edgecount_runtime.analytics.stages import FrameResult, Stage

log = logging.getLogger(__name__)

_EVERY = 0.5  # seconds
_MOST_SHIFT = 0.015  # of the width; a pole sways by less
_SURE = 0.15  # the least peak of a phase correlation that is a match
_MAJORITY = 6  # of nine parts of the picture; a passing bus moves fewer
_LASTING = 3  # checks in a row; traffic that fills the view soon stops matching, unlike scenery
_SIZE = (256, 192)


class MovementCheck(Stage):
    """Compares nine overlapping parts of the view with how they first looked."""

    def __init__(self, name: str) -> None:
        self._name, self._next, self._shifted_for = name, 0.0, 0
        self._first: list[np.ndarray] = []
        self._window = cv2.createHanningWindow((_SIZE[0] // 2, _SIZE[1] // 2), cv2.CV_32F)

    def update(self, seen: FrameResult) -> None:
        if seen.frame.elapsed < self._next:
            return
        self._next = seen.frame.elapsed + _EVERY
        parts = self._parts(sampled_grey(seen.frame.pixels, seen.pixel_format))
        matches = [cv2.phaseCorrelate(*pair) for pair in zip(self._first, parts, strict=False)]
        shifts = [math.hypot(*shift) / _SIZE[0] for shift, peak in matches if peak > _SURE]
        shifted = sum(shift > _MOST_SHIFT for shift in shifts) >= _MAJORITY
        self._shifted_for = self._shifted_for + 1 if shifted else 0
        if len(shifts) < _MAJORITY:  # the light has changed too much to compare
            self._first = parts
        elif self._shifted_for >= _LASTING:
            log.warning(
                "%s: the camera has moved, and lines and bays stay where they were drawn; "
                "keep it still, or draw them again",
                self._name,
            )
            self._first, self._next = [], seen.frame.elapsed + 600

    def _parts(self, grey: np.ndarray) -> list[np.ndarray]:
        small = cv2.resize(grey, _SIZE, interpolation=cv2.INTER_AREA).astype(np.float32)
        height, width = self._window.shape
        parts = (
            small[top : top + height, left : left + width]
            for top in (0, height // 2, height)
            for left in (0, width // 2, width)
        )
        return [(part - part.mean()) * self._window for part in parts]
