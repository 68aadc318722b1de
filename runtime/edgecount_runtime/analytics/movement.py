"""Following a camera that drifts or sways, and noticing one that has moved away."""

import logging
import math
from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from edgecount_runtime.analytics.health import sampled_grey, without_captions
from edgecount_runtime.analytics.home_view import HomeView, HomeViewFile
from edgecount_runtime.analytics.stages import CAMERA_MOVED, FrameResult, Stage
from edgecount_runtime.zones import Zone, report_zone

log = logging.getLogger(__name__)

_EVERY = 0.5  # seconds
_LASTING = 1.0  # seconds until a move is believed; a bus that fills the view soon passes
_FADING = 3.0  # seconds of faint matches that are a change of light, and no passing vehicle
_SIZE = (256, 192)
_LEAST_SHIFT = 0.5  # pixels of that size; less is noise, which must not add up over months
_MOST_SHIFT = 0.015 * _SIZE[0]  # that a line or a zone may lie off its ground
_FARTHEST = 0.08 * _SIZE[0]  # that a view is followed; beyond, its parts overlap too little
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

    If it `follows`, a small shift that the parts agree on is no move for lines and tracks, which
    go with it. Zones stay where they were drawn in the picture, so for them it still is one.

    A camera that moves away without ever having rested is roving, and has no ground to keep to.

    With a `home`, it starts from the reference of the camera's last run.
    """

    every_frame = False

    def __init__(
        self, name: str, zones: Sequence[Zone], follows: bool, home: HomeViewFile | None = None
    ) -> None:
        self._name, self._zones, self._follows, self._home = name, zones, follows, home
        # The view's shift since the start, and what that was when the reference was taken.
        self._shift = self._base = np.zeros(2)
        self._window = cv2.createHanningWindow((_SIZE[0] // 2, _SIZE[1] // 2), cv2.CV_32F)
        self._reference: list[np.ndarray] = []
        self._has_landmarks = False  # a later frame has matched the reference
        self._first_at = 0.0  # when the first reference was taken
        self._has_rested = self._warned = False
        self._next, self._displaced_since, self._moved = 0.0, math.inf, False
        self._fading_since = math.inf
        self._lookout: int | None = None  # the part that matched best, in place, at the last check
        self._lookout_at = np.zeros(2)  # its shift then
        self._picture = b""  # what the reference was cut from
        if home and (last := home.read(_SIZE[0] * _SIZE[1])):
            small = np.frombuffer(last.picture, np.uint8).reshape(_SIZE[::-1])
            self._adopt([self._part(small, number) for number in range(9)], small)
            self._base, self._shift = np.array(last.base), np.array(last.shift)
            # Once the light may have changed, a view that is not found has not moved for that.
            self._moved, self._has_landmarks = last.moved, last.moved or home.is_recent()
            self._has_rested = True
            self._displaced_since = -math.inf if last.moved else math.inf

    def update(self, seen: FrameResult) -> None:
        grey, elapsed = seen.grey, seen.frame.elapsed
        grey = sampled_grey(seen.frame.pixels, seen.pixel_format) if grey is None else grey
        middle = without_captions(grey)
        small = cv2.resize(middle, _SIZE, interpolation=cv2.INTER_AREA)
        if elapsed >= self._next or self._is_in_doubt(small):
            self._next = elapsed + _EVERY
            self._check(small, elapsed)
            self._remember()
        covered = seen.result.width, seen.result.height * len(middle) / len(grey)
        is_lost = self._displaced_since <= elapsed
        seen.shift = None if is_lost else np.rint(self._shift / _SIZE * covered)
        if self._moved and not self._has_rested:
            seen.shift, seen.is_roving = np.zeros(2), True
        if is_lost or (self._zones and math.hypot(*self._shift) > _MOST_SHIFT):
            unknown = {zone.name: report_zone(zone.capacity, 0, hidden=1) for zone in self._zones}
            seen.fault, seen.result = CAMERA_MOVED, replace(seen.result, zones=unknown)
            if unknown:  # the frame's count is that of its zones
                seen.keys |= {"count": None, "classes": {}}

    def close(self) -> None:
        self._remember(at_once=True)

    def _remember(self, at_once: bool = False) -> None:
        if self._home and self._has_rested and (self._has_landmarks or self._moved):
            base, shift = (each.round(1).tolist() for each in (self._base, self._shift))
            self._home.write(HomeView(self._picture, base, shift, self._moved), at_once)

    def _is_in_doubt(self, small: np.ndarray) -> bool:
        if self._displaced_since < math.inf:
            return not self._moved
        if (number := self._lookout) is None:
            return False
        shift, _ = cv2.phaseCorrelate(self._reference[number], self._part(small, number))
        return math.dist(shift, self._lookout_at) > _LEAST_SHIFT

    def _check(self, small: np.ndarray, elapsed: float) -> None:
        parts = [self._part(small, number) for number in range(9)]
        if not self._reference:
            self._lookout, self._first_at = 0, elapsed
            self._adopt(parts, small)
            return
        matches = [cv2.phaseCorrelate(*pair) for pair in zip(self._reference, parts, strict=True)]
        shifts, peaks = map(np.array, zip(*matches, strict=True))
        sure = peaks > _SURE
        if self._follows:
            self._follow(shifts, sure)
        # Even a faint peak is telling if it lies just where it should.
        in_place = _are_near(shifts, self._shift - self._base)
        peaks *= in_place * (np.arange(9) != _MIDDLE)
        self._lookout = int(peaks.argmax()) if peaks.max() > 0 else None
        self._lookout_at = shifts[peaks.argmax()]
        kept, shifted = in_place.sum(), (sure & ~in_place).sum()
        if self._moved:
            if kept >= _HALF:
                log.info("%s: the camera is back in place", self._name)
                self._moved, self._displaced_since, self._warned = False, math.inf, False
            else:
                self._note_displaced(elapsed)
        elif shifted >= _MOST or (self._has_landmarks and kept <= _FEW):
            self._note_displaced(elapsed)
        else:
            self._displaced_since = math.inf
            self._has_landmarks |= kept >= _HALF
            if kept >= _HALF and (seconds := elapsed - self._first_at) >= _EVERY - 1e-6:
                self._has_rested |= math.hypot(*self._shift) <= _MOST_SHIFT * seconds
            fading = (sure & in_place).sum() <= _FEW and not shifted
            self._fading_since = min(self._fading_since, elapsed) if fading else math.inf
            if elapsed - self._fading_since >= _FADING - 1e-6 or not self._has_landmarks:
                self._has_landmarks &= kept >= _HALF
                self._adopt(parts, small)

    def _follow(self, shifts: np.ndarray, sure: np.ndarray) -> None:
        median = np.median(shifts[sure], axis=0) if sure.any() else np.zeros(2)
        shift = self._base + median * (math.hypot(*median) > _LEAST_SHIFT)
        agree, stay = _are_near(shifts, median), _are_near(shifts, self._shift - self._base)
        enough = _HALF if self._moved else _MOST  # as many as bring a moved camera back
        is_agreed = agree.sum() >= enough and (sure & agree).sum() > _FEW
        # A near vehicle may lead most parts, but leaves some of the ground in place.
        if is_agreed and (stay & ~agree).sum() < _FEW and math.hypot(*shift) <= _FARTHEST:
            self._shift = shift
        elif _are_near(shifts, 0).sum() > stay.sum():
            self._shift = self._base  # what it followed was a vehicle that filled the view

    def _adopt(self, parts: list[np.ndarray], small: np.ndarray) -> None:
        """A plain view is no reference: all that shows in it is the traffic, which does move."""
        alike = np.convolve(np.bincount(small.ravel()), np.ones(_PLAIN_LEVELS)).max()
        self._reference, self._base, self._lookout_at = parts, self._shift, np.zeros(2)
        self._fading_since, self._picture = math.inf, small.tobytes()
        if alike > _PLAIN_SHARE * small.size:
            self._reference, self._lookout, self._has_landmarks = [], None, False

    def _note_displaced(self, elapsed: float) -> None:
        self._displaced_since = min(self._displaced_since, elapsed)
        self._moved = elapsed - self._displaced_since >= _LASTING - 1e-6
        if self._moved and not self._warned:
            self._warned = True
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


def _are_near(shifts: np.ndarray, shift: np.ndarray | float) -> np.ndarray:
    return np.hypot(*(shifts - shift).T) <= _MOST_SHIFT
