"""Placing one site's photos on the ground: match neighbours, adjust, and drop what is unsure."""

from collections.abc import Callable, Hashable, Iterable
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.spatial import Delaunay, KDTree

from edgecount.apps.surveys.adjustment import GPS_ERROR, Solution, Tags, adjust
from edgecount.apps.surveys.cameras import Cameras
from edgecount.apps.surveys.matching import Tie
from edgecount.apps.surveys.photos import LeftOut, SurveyPhoto, too_low, too_oblique
from edgecount_runtime.ground import (
    LOWEST,
    MOST_TILT,
    LocalFrame,
    focal_pixels,
)

Pair = tuple[int, int]
Matcher = Callable[[SurveyPhoto, SurveyPhoto], np.ndarray | None]  # gives a tie's points

_USUAL_LENS = 24.0  # mm, 35 mm equivalent: that of most drones
_SECOND_TRIES = 8  # neighbours of a photo whose first matches left it loose


class Placed(NamedTuple):
    frame: LocalFrame
    photos: list[SurveyPhoto]
    cameras: Cameras
    blocks: np.ndarray  # photos with the same number are tied together, directly or not

    def take(self, index: np.ndarray) -> "Placed":
        photos = [self.photos[row] for row in index]
        return Placed(self.frame, photos, self.cameras.take(index), self.blocks[index])


def place(
    photos: list[SurveyPhoto], match: Matcher, advance: Callable[[float], None]
) -> tuple[Placed, list[LeftOut]]:
    """`photos` are in the order of their flights and times. `advance` takes the share done."""
    degrees = np.array([(photo.longitude, photo.latitude) for photo in photos])
    frame = LocalFrame(*degrees[0])
    frame = LocalFrame(*frame.degrees(np.median(frame.metres(degrees), axis=0)).tolist())
    tags = _tags(photos, frame.metres(degrees))
    cameras = _lenses(photos)
    ties = _find_ties(photos, tags.values[:, :2], match, advance)
    solution = adjust(cameras, tags, ties)
    blocks = _blocks(len(photos), solution.ties)
    reasons = _doubts(photos, tags, solution, blocks)
    kept = np.flatnonzero([not reason for reason in reasons])
    placed = Placed(frame, photos, solution.cameras, blocks).take(kept)
    return placed, [LeftOut(s.name, why) for s, why in zip(photos, reasons, strict=True) if why]


def _lenses(photos: list[SurveyPhoto]) -> Cameras:
    focal_lengths = [
        photo.focal_length or focal_pixels(_USUAL_LENS, photo.size) for photo in photos
    ]
    sizes, count = np.array([photo.size for photo in photos], float), len(photos)
    return Cameras(
        np.zeros((count, 6)), np.array(focal_lengths), sizes, np.zeros(count), np.zeros(2)
    )


def _tags(photos: list[SurveyPhoto], positions: np.ndarray) -> Tags:
    values, errors = np.zeros((len(photos), 6)), np.full((len(photos), 6), np.inf)
    values[:, :2], errors[:, :2] = positions, GPS_ERROR
    for row, photo in enumerate(photos):
        if photo.height is not None:
            values[row, 2], errors[row, 2] = photo.height, 0.5 + 0.02 * photo.height
        elif photo.altitude is not None:
            values[row, 2], errors[row, 2] = photo.altitude, 2 * GPS_ERROR
        if photo.heading is not None:
            values[row, 3], errors[row, 3] = np.radians([photo.heading, 5])
        values[row, 4:] = np.radians(photo.pitch_roll or (0, 0))
        errors[row, 4:] = np.radians(3 if photo.pitch_roll else 15)
    levels = _numbered((photo.flight, photo.height is None) for photo in photos)
    level_errors = np.full(levels.max() + 1, np.inf)
    for level, photo in zip(levels, photos, strict=True):
        if photo.height is not None:  # the ground's distance also takes up an error of the lens
            level_errors[level] = photo.height * (0.1 if photo.focal_length else 0.5)
    lenses = _numbered((photo.size, round(photo.focal_length or 0)) for photo in photos)
    return Tags(values, errors, levels, level_errors, lenses)


def _numbered(keys: Iterable[Hashable]) -> np.ndarray:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys])


def _find_ties(
    photos: list[SurveyPhoto],
    positions: np.ndarray,
    match: Matcher,
    advance: Callable[[float], None],
) -> list[Tie]:
    """A few pairs for each photo, and more only where those leave it loose."""

    def tie(pair: Pair) -> list[Tie]:
        points = match(photos[pair[0]], photos[pair[1]])
        return [] if points is None else [Tie(*pair, points)]

    pairs, ties = _neighbours(photos, positions), []
    for done, pair in enumerate(sorted(pairs)):
        advance(done / len(pairs))
        ties += tie(pair)
    blocks = _blocks(len(photos), ties)
    links = np.bincount([end for found in ties for end in found[:2]], minlength=len(photos))
    for a, b in sorted(_nearest(positions, _SECOND_TRIES) - pairs):
        if blocks[a] != blocks[b] or min(links[a], links[b]) < 2:
            for found in tie((a, b)):
                ties.append(found)
                links[[a, b]] += 1
    return ties


def _neighbours(photos: list[SurveyPhoto], positions: np.ndarray) -> set[Pair]:
    """The next photo, and those all around, in its own flight and among all flights.

    A triangulation reaches the next strip however close together the photos of one strip are.
    """
    flights = np.array([photo.flight for photo in photos])
    pairs = {pair for pair in pairwise(range(len(photos))) if flights[pair[0]] == flights[pair[1]]}
    groups = [np.flatnonzero(flights == flight) for flight in np.unique(flights)]
    for group in groups + [np.arange(len(photos))] * (len(groups) > 1):
        if len(group) > 3:
            triangles = np.sort(group[Delaunay(positions[group], qhull_options="QJ").simplices])
            for a, b, c in triangles.tolist():
                pairs |= {(a, b), (a, c), (b, c)}
    return pairs


def _nearest(positions: np.ndarray, count: int) -> set[Pair]:
    ranks = list(range(1, min(count + 1, len(positions)) + 1))
    nearest = KDTree(positions).query(positions, ranks)[1].tolist()
    return {(min(a, b), max(a, b)) for a, row in enumerate(nearest) for b in row if a != b}


def _blocks(count: int, ties: list[Tie]) -> np.ndarray:
    ends = np.array([tie[:2] for tie in ties], int).reshape(-1, 2)
    graph = sparse.coo_matrix((np.ones(len(ends)), tuple(ends.T)), (count, count))
    return connected_components(graph, directed=False)[1]


def _doubts(
    photos: list[SurveyPhoto], tags: Tags, solution: Solution, blocks: np.ndarray
) -> list[str]:
    """For each photo, why its place is not known well enough, or nothing."""
    heights, tilts = solution.cameras.poses[:, 2], solution.cameras.tilts
    flights = np.array([photo.flight for photo in photos])
    stated = np.isfinite(tags.errors)
    by_gps = _placed_by_gps(tags.values[:, :2], solution.cameras, blocks)
    ground_known = np.isfinite(tags.level_errors[tags.levels])
    ground_known |= _group_means(by_gps & stated[:, 2], tags.levels) > 0
    has_height = by_gps | (_group_means(stated[:, 2] & ground_known, blocks) > 0)
    has_heading = by_gps | (_group_means(stated[:, 3], blocks) > 0)
    # Views of the horizon match one another too, and a few of them may pass for downward ones.
    tilt_stated = np.array([photo.pitch_roll is not None for photo in photos])
    downward = tilt_stated | (has_height & has_heading & (tilts <= MOST_TILT))
    looks_down = tilt_stated | (_group_means(downward, flights) >= 0.5)
    usual = {
        own: np.median(heights[has_height & (flights == own)]) for own in set(flights[has_height])
    }

    def doubt(index: int) -> str:
        if not has_heading[index]:
            return "neither its tags nor its neighbours give a heading; it may be oblique or alone"
        if not has_height[index]:
            return "its tags give no height above the ground, nor do its neighbours; give `height`"
        if tilts[index] > MOST_TILT + 5 * tilt_stated[index]:
            return too_oblique(tilts[index])
        if not looks_down[index]:
            return "it does not say where the camera pointed, and most of its flight is oblique"
        if heights[index] < max(LOWEST, usual[flights[index]] / 4):
            return too_low(heights[index])
        return ""

    return [doubt(index) for index in range(len(photos))]


def _placed_by_gps(positions: np.ndarray, cameras: Cameras, blocks: np.ndarray) -> np.ndarray:
    """Whether each photo's block is wide enough, and fits its positions well enough, for them
    to give its size and heading.
    """
    middles = np.column_stack([_group_means(axis, blocks) for axis in positions.T])
    spreads = np.sqrt(_group_means(((positions - middles) ** 2).sum(axis=1), blocks))
    misses = _group_means(np.hypot(*(positions - cameras.poses[:, :2]).T), blocks)
    wide = spreads * np.sqrt(np.bincount(blocks)[blocks]) >= 8 * np.maximum(misses, GPS_ERROR)
    return wide & (misses < _group_means(cameras.poses[:, 2], blocks) / 3)


def _group_means(values: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """For each photo, the mean over its group."""
    return np.bincount(groups, values)[groups] / np.bincount(groups)[groups]
