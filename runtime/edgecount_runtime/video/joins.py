"""Where two files meet. Their times are whole seconds, and only their pictures tell more."""

import logging
from collections import deque
from contextlib import closing, suppress
from pathlib import Path

import cv2
import numpy as np

from edgecount_runtime.errors import EdgecountError
from edgecount_runtime.video.cards import SLACK, Clip
from edgecount_runtime.video.files import timed_pictures
from edgecount_runtime.video.frames import Timed

log = logging.getLogger(__name__)

_THUMBNAIL = (96, 54)
_NOISE = 6  # grey levels by which two encodings of one picture may differ there
_LEAST_CHANGE = 100  # summed over the thumbnail; less is a still scene
_MOST_DRIFT = 10.0  # seconds that a recorder's clock may gain on its frames while traffic moves
_OTHER_VIEW = 10  # grey levels, over most of the picture


class Join:
    """Watches a file's pictures for the first picture of the next one.

    Args:
        following: The next file.
        due: The elapsed seconds at which that says that it begins.
    """

    def __init__(self, following: Path, due: float) -> None:
        self._due, self._first = due, _first_thumbnail(following)
        self._best, self._best_at, self._seen_until = np.inf, 0.0, 0.0
        self._last: deque[np.ndarray] = deque(maxlen=4)

    def see(self, item: Timed, ends_at: float) -> None:
        """`ends_at` is when this file is expected to end."""
        is_near = abs(item.elapsed - self._due) <= SLACK
        is_last = ends_at - item.elapsed <= 5 * (item.end - item.elapsed)
        if self._first is None or not (is_near or is_last):
            return
        if (pixels := item.picture.convert()) is not None:
            self._last.append(_thumbnail(pixels))
            self._seen_until = item.end
            if is_near and (change := _change(self._last[-1], self._first)) < self._best:
                self._best, self._best_at = change, item.elapsed

    def start(self, end: float, pause: float) -> float:
        """When the next file begins, if this one ended at `end`.

        `pause` is the time between the two by their own times alone, which is free of the drift
        that builds up over many files.
        """
        stated = end if abs(self._due - end) <= SLACK else self._due
        if self._first is None or len(self._last) < 2:
            return stated
        step = max(map(_change, self._last, list(self._last)[1:]))
        jump = _change(self._last[-1], self._first)
        if jump > 2 * step + _LEAST_CHANGE:
            return self._best_at if self._best < jump / 4 else stated
        if stated < end == self._seen_until and jump + _LEAST_CHANGE < self._best:
            return end  # it goes on from the last picture, so its time is that of a later saving
        # Drift is made good where nothing moves, since that costs no crossing.
        if step > _LEAST_CHANGE and abs(pause) <= SLACK and abs(self._due - end) < _MOST_DRIFT:
            return end
        return self._best_at if stated < end and self._best < jump / 4 else stated


def without_repeats(clips: list[Clip]) -> list[Clip]:
    """Without copies, excerpts, and the smaller streams that some cameras record as well."""
    kept: list[Clip] = []
    for clip in clips:
        if not (kept and _overlaps(kept[-1], clip)):
            kept.append(clip)
            continue
        last = kept[-1]
        _check_one_camera(last, clip)
        if _covers(clip, last) and _pixels(clip) > _pixels(last):
            kept[-1], clip, last = clip, last, clip
        if _covers(last, clip):
            log.info("%s is left out, since %s shows the same time", clip.path, last.path)
        else:
            kept.append(clip)
    return kept


def _overlaps(first: Clip, second: Clip) -> bool:
    """By most of the shorter one."""
    if second.start is None or not first.length:
        return False
    return first.end - second.start > max(SLACK, min(first.length, second.length) / 2)


def _covers(clip: Clip, other: Clip) -> bool:
    if clip.start is None or other.start is None or (other.timing and not other.length):
        return False
    if other.source == "tag" and other.start != clip.start and _pixels(other) == _pixels(clip):
        return False  # the tags may be those of a later saving, which only the pictures show
    slack = 2 * SLACK if _pixels(clip) > _pixels(other) else 0.5
    return clip.start - slack <= other.start and other.end <= clip.end + slack


def _pixels(clip: Clip) -> int:
    return clip.timing.size[0] * clip.timing.size[1] if clip.timing else 0


def _check_one_camera(clip: Clip, other: Clip) -> None:
    first, second = _first_thumbnail(clip.path), _first_thumbnail(other.path)
    if first is None or second is None or np.median(cv2.absdiff(first, second)) < _OTHER_VIEW:
        return
    if cv2.matchTemplate(first, second, cv2.TM_CCOEFF_NORMED).item() < 0.7:  # it is not the light
        raise EdgecountError(
            f"{clip.path} and {other.path} show two views at one time; "
            "give the files of one camera, as with a pattern such as *F.MP4"
        )


def _first_thumbnail(path: Path) -> np.ndarray | None:
    with suppress(EdgecountError, OSError), closing(timed_pictures(path)) as items:
        for item in items:
            if isinstance(item, Timed) and (pixels := item.picture.convert()) is not None:
                return _thumbnail(pixels)
    return None


def _thumbnail(pixels: np.ndarray) -> np.ndarray:
    sample = cv2.resize(pixels, (4 * _THUMBNAIL[0], 4 * _THUMBNAIL[1]))
    return cv2.resize(sample, _THUMBNAIL, interpolation=cv2.INTER_AREA)


def _change(first: np.ndarray, second: np.ndarray) -> float:
    return float(np.maximum(cv2.absdiff(first, second).astype(int) - _NOISE, 0).sum())
