"""Telling which GPS fixes the photos themselves contradict."""

import math
from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise

import numpy as np

from edgecount.apps.surveys.adjustment import GPS_ERROR
from edgecount.apps.surveys.cameras import Cameras
from edgecount.apps.surveys.folders import site_numbers
from edgecount.apps.surveys.matching import Tie
from edgecount.apps.surveys.photos import SurveyPhoto
from edgecount_runtime.ground import LOWEST, LocalFrame

Matcher = Callable[[SurveyPhoto, SurveyPhoto], np.ndarray | None]  # gives a tie's points

NOISE = 3 * GPS_ERROR  # metres, within which two fixes may be of one place
_FASTEST, _BRISK = 100.0, 20.0  # metres a second, of any drone and of one that maps
# How far the view moves from one photo to the next, in flying heights.
_WOBBLE, _UNMATCHED_MOVE, _CLEAR_MOVE = 0.1, 0.2, 0.5


def without_strays(photos: list[SurveyPhoto], match: Matcher) -> list[SurveyPhoto]:
    """Bring back the few photos that a wrong fix puts far off, where they would count again."""
    sites = site_numbers(photos)
    sizes = np.bincount(sites)
    order = sorted(range(len(photos)), key=lambda n: (photos[n].path.parent, photos[n].order))
    homes: dict[int, SurveyPhoto] = {}
    for pair in pairwise(order):
        few, many = sorted(pair, key=lambda index: sizes[sites[index]])
        stray, home = photos[few], photos[many]
        if 2 * sizes[sites[few]] > sizes[sites[many]] or stray.path.parent != home.path.parent:
            continue
        is_out_of_reach = sizes[sites[few]] == 1 and _least_speed(stray, home) > _FASTEST
        if is_out_of_reach or match(stray, home) is not None:
            homes[sites[few]] = home
    return [
        _beside(homes[site], photo) if site in homes else photo
        for photo, site in zip(photos, sites, strict=True)
    ]


def stuck(positions: np.ndarray, ties: list[Tie], cameras: Cameras) -> np.ndarray:
    """Whether each photo is of a run whose fixes stand still while the view moves on."""
    moves = np.full(len(positions), _UNMATCHED_MOVE)  # from each photo to the next
    for tie in ties:
        if tie.second == tie.first + 1:
            move = _move(tie, cameras)
            moves[tie.first] = move if move > _WOBBLE else 0
    found, start = np.zeros(len(positions), bool), 0
    while start < len(positions):
        away = np.hypot(*(positions[start:] - positions[start]).T)
        length = int(np.argmax(np.append(away, np.inf) > NOISE))
        run = slice(start, start + length)
        # Not even the lowest flight would see so much new ground in so short a way.
        found[run] = moves[run][:-1].sum() > _CLEAR_MOVE + away[:length].max() / LOWEST
        start += length
    return found


def leaps(photos: list[SurveyPhoto]) -> np.ndarray:
    """Whether each fix lies further from the one before and the one after than this flight goes."""
    speeds = np.array([_least_speed(*pair) for pair in pairwise(photos)])
    if not len(speeds):
        return np.zeros(1, bool)
    too_fast = np.pad(speeds > max(_BRISK, 3 * np.median(speeds)), 1, "edge")
    return too_fast[:-1] & too_fast[1:]


def far_off(positions: np.ndarray, fitted: np.ndarray) -> np.ndarray:
    """Whether each fix misses its photo's fitted place by much more than the others do."""
    misses = np.hypot(*(positions - fitted).T)
    return misses > 5 * max(np.median(misses), 2 * GPS_ERROR)


def mirrored(positions: np.ndarray, fitted: np.ndarray) -> bool:
    """Whether one block's fixes are its mirror image, as with latitude and longitude swapped."""
    stated, found = ((part - part.mean(axis=0)) @ (1, 1j) for part in (positions, fitted))
    wide = len(stated) > 3 and np.linalg.eigvalsh(np.cov(positions.T))[0] > NOISE**2
    return bool(wide and abs(stated @ found) > 1.1 * abs(stated @ found.conj()))


def _beside(home: SurveyPhoto, stray: SurveyPhoto) -> SurveyPhoto:
    return replace(stray, longitude=home.longitude, latitude=home.latitude, sound_fix=False)


def _move(tie: Tie, cameras: Cameras) -> float:
    """How far the middle of one photo is from that of the other, in flying heights."""
    here, there = (
        (tie.points[:, side] - cameras.sizes[photo] / 2) @ (1, 1j) / cameras.focal_lengths[photo]
        for side, photo in enumerate(tie[:2])
    )
    return float(abs(np.polyfit(here, there, 1)[1]))


def _least_speed(first: SurveyPhoto, second: SurveyPhoto) -> float:
    if not (first.time and second.time):
        return 0
    seconds = abs(first.time - second.time).total_seconds() + 1  # tags hold whole seconds
    return math.hypot(*LocalFrame(*first.place).metres(second.place)) / seconds
