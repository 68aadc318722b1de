"""Noticing that the camera has moved, so that lines and zones no longer lie where they should."""

import logging
import math
from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from edgecount_runtime.analytics.health import sampled_grey, without_captions
from edgecount_runtime.analytics.stages import CAMERA_MOVED, FrameResult, Stage
from edgecount_runtime.zones import Zone, report_zone

log = logging.getLogger(__name__)

_EVERY = 0.5  # seconds
_LASTING = 1.0  # seconds until a move is believed; a bus that fills the view soon passes
_SIZE = (256, 192)
_MOST_SHIFT = 0.015 * _SIZE[0]  # a pole sways by less
_SURE = 0.15  # the least peak of a phase correlation that is a match
_PLAIN_SHARE, _PLAIN_LEVELS = 0.85, 7  # so much of a view within so few grey levels is plain
# Of the nine parts of the picture:
_MOST = 6  # a passing bus moves fewer
_HALF = 5
_MIDDLE = 4  # which a zoom leaves in place
_FEW = 2  # may match by chance, or lie on the axis of a turn or a zoom


class MovementCheck(Stage):
    """Marks the frames of a camera that has moved, and makes their zones unknown.

    Nine overlapping parts of the view are compared with a reference. The camera has moved when
    most of them are found elsewhere, or when a view that it has kept is no longer found at all.
    That is costly, so between such checks one part keeps watch, and calls for one at once.
    """

    every_frame = False

    def __init__(self, name: str, zones: Sequence[Zone]) -> None:
        self._name, self._zones = name, zones
        self._window = cv2.createHanningWindow((_SIZE[0] // 2, _SIZE[1] // 2), cv2.CV_32F)
        self._reference: list[np.ndarray] = []
        self._has_landmarks = False  # a later frame has matched the reference
        self._next, self._displaced_since, self._moved = 0.0, math.inf, False
        self._lookout: int | None = None  # the part that matched best, in place, at the last check

    def update(self, seen: FrameResult) -> None:
        grey, elapsed = seen.grey, seen.frame.elapsed
        grey = sampled_grey(seen.frame.pixels, seen.pixel_format) if grey is None else grey
        small = cv2.resize(without_captions(grey), _SIZE, interpolation=cv2.INTER_AREA)
        if elapsed >= self._next or self._is_in_doubt(small):
            self._next = elapsed + _EVERY
            self._check(small, elapsed)
        if self._displaced_since <= elapsed:
            unknown = {zone.name: report_zone(zone.capacity, 0, hidden=1) for zone in self._zones}
            seen.fault, seen.result = CAMERA_MOVED, replace(seen.result, zones=unknown)
            if unknown:  # the frame's count is that of its zones
                seen.keys |= {"count": None, "classes": {}}

    def _is_in_doubt(self, small: np.ndarray) -> bool:
        if self._displaced_since < math.inf:
            return not self._moved
        if (number := self._lookout) is None:
            return False
        shift, _ = cv2.phaseCorrelate(self._reference[number], self._part(small, number))
        return math.hypot(*shift) > _MOST_SHIFT

    def _check(self, small: np.ndarray, elapsed: float) -> None:
        parts = [self._part(small, number) for number in range(9)]
        if not self._reference:
            self._lookout = 0
            self._adopt(parts, small)
            return
        matches = [cv2.phaseCorrelate(*pair) for pair in zip(self._reference, parts, strict=True)]
        # Even a faint peak is telling if it lies just where it should.
        in_place = np.array([math.hypot(*shift) <= _MOST_SHIFT for shift, _ in matches])
        sure = np.array([peak > _SURE for _, peak in matches])
        peaks = np.array([peak for _, peak in matches]) * in_place * (np.arange(9) != _MIDDLE)
        self._lookout = int(peaks.argmax()) if peaks.max() > 0 else None
        kept, shifted = in_place.sum(), (sure & ~in_place).sum()
        if self._moved:
            if kept >= _HALF:
                log.info("%s: the camera is back in place", self._name)
                self._moved, self._displaced_since = False, math.inf
        elif shifted >= _MOST or (self._has_landmarks and kept <= _FEW):
            self._note_displaced(elapsed)
        else:
            self._displaced_since = math.inf
            self._has_landmarks |= kept >= _HALF
            fading = (sure & in_place).sum() <= _FEW and not shifted
            if fading or not self._has_landmarks:  # the light, or what is parked, has changed
                self._has_landmarks &= kept >= _HALF
                self._adopt(parts, small)

    def _adopt(self, parts: list[np.ndarray], small: np.ndarray) -> None:
        """A plain view is no reference: all that shows in it is the traffic, which does move."""
        alike = np.convolve(np.bincount(small.ravel()), np.ones(_PLAIN_LEVELS)).max()
        self._reference = parts
        if alike > _PLAIN_SHARE * small.size:
            self._reference, self._lookout, self._has_landmarks = [], None, False

    def _note_displaced(self, elapsed: float) -> None:
        self._displaced_since = min(self._displaced_since, elapsed)
        self._moved = elapsed - self._displaced_since >= _LASTING - 1e-6
        if self._moved:
            log.warning(
                "%s: the camera has moved, or its view is blocked, so its zones and lines are "
                "unknown; move it back, or draw them again and restart",
                self._name,
            )

    def _part(self, small: np.ndarray, number: int) -> np.ndarray:
        height, width = self._window.shape
        top, left = number // 3 * height // 2, number % 3 * width // 2
        part = small[top : top + height, left : left + width].astype(np.float32)
        return (part - part.mean()) * self._window
