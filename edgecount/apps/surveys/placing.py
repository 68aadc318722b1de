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
from edgecount.apps.surveys.shots import LeftOut, Shot, too_low, too_oblique
from edgecount_runtime.ground import (
    LOWEST,
    MOST_TILT,
    LocalFrame,
    focal_pixels,
)

Pair = tuple[int, int]
Matcher = Callable[[Shot, Shot], np.ndarray | None]  # gives a tie's points

_USUAL_LENS = 24.0  # mm, 35 mm equivalent: that of most drones
_SECOND_TRIES = 8  # neighbours of a photo whose first matches left it loose


class Placed(NamedTuple):
    frame: LocalFrame
    shots: list[Shot]
    cameras: Cameras
    blocks: np.ndarray  # photos with the same number are tied together, directly or not

    def take(self, index: np.ndarray) -> "Placed":
        shots = [self.shots[row] for row in index]
        return Placed(self.frame, shots, self.cameras.take(index), self.blocks[index])


def place(
    shots: list[Shot], match: Matcher, advance: Callable[[float], None]
) -> tuple[Placed, list[LeftOut]]:
    """`shots` are in the order of their flights and times. `advance` takes the share done."""
    degrees = np.array([(shot.longitude, shot.latitude) for shot in shots])
    frame = LocalFrame(*degrees[0])
    frame = LocalFrame(*frame.degrees(np.median(frame.metres(degrees), axis=0)).tolist())
    tags = _tags(shots, frame.metres(degrees))
    cameras = _lenses(shots)
    ties = _find_ties(shots, tags.values[:, :2], match, advance)
    solution = adjust(cameras, tags, ties)
    blocks = _blocks(len(shots), solution.ties)
    reasons = _doubts(shots, tags, solution, blocks)
    kept = np.flatnonzero([not reason for reason in reasons])
    placed = Placed(frame, shots, solution.cameras, blocks).take(kept)
    return placed, [LeftOut(s.name, why) for s, why in zip(shots, reasons, strict=True) if why]


def _lenses(shots: list[Shot]) -> Cameras:
    focal_lengths = [shot.focal_length or focal_pixels(_USUAL_LENS, shot.size) for shot in shots]
    sizes, count = np.array([shot.size for shot in shots], float), len(shots)
    return Cameras(
        np.zeros((count, 6)), np.array(focal_lengths), sizes, np.zeros(count), np.zeros(2)
    )


def _tags(shots: list[Shot], positions: np.ndarray) -> Tags:
    values, errors = np.zeros((len(shots), 6)), np.full((len(shots), 6), np.inf)
    values[:, :2], errors[:, :2] = positions, GPS_ERROR
    for row, shot in enumerate(shots):
        if shot.height is not None:
            values[row, 2], errors[row, 2] = shot.height, 0.5 + 0.02 * shot.height
        elif shot.altitude is not None:
            values[row, 2], errors[row, 2] = shot.altitude, 2 * GPS_ERROR
        if shot.heading is not None:
            values[row, 3], errors[row, 3] = np.radians([shot.heading, 5])
        values[row, 4:] = np.radians(shot.pitch_roll or (0, 0))
        errors[row, 4:] = np.radians(3 if shot.pitch_roll else 15)
    levels = _numbered((shot.flight, shot.height is None) for shot in shots)
    level_errors = np.full(levels.max() + 1, np.inf)
    for level, shot in zip(levels, shots, strict=True):
        if shot.height is not None:  # the ground's distance also takes up an error of the lens
            level_errors[level] = shot.height * (0.1 if shot.focal_length else 0.5)
    lenses = _numbered((shot.size, round(shot.focal_length or 0)) for shot in shots)
    return Tags(values, errors, levels, level_errors, lenses)


def _numbered(keys: Iterable[Hashable]) -> np.ndarray:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys])


def _find_ties(
    shots: list[Shot],
    positions: np.ndarray,
    match: Matcher,
    advance: Callable[[float], None],
) -> list[Tie]:
    """A few pairs for each photo, and more only where those leave it loose."""

    def tie(pair: Pair) -> list[Tie]:
        points = match(shots[pair[0]], shots[pair[1]])
        return [] if points is None else [Tie(*pair, points)]

    pairs, ties = _neighbours(shots, positions), []
    for done, pair in enumerate(sorted(pairs)):
        advance(done / len(pairs))
        ties += tie(pair)
    blocks = _blocks(len(shots), ties)
    links = np.bincount([end for found in ties for end in found[:2]], minlength=len(shots))
    for a, b in sorted(_nearest(positions, _SECOND_TRIES) - pairs):
        if blocks[a] != blocks[b] or min(links[a], links[b]) < 2:
            for found in tie((a, b)):
                ties.append(found)
                links[[a, b]] += 1
    return ties


def _neighbours(shots: list[Shot], positions: np.ndarray) -> set[Pair]:
    """The next photo, and those all around, in its own flight and among all flights.

    A triangulation reaches the next strip however close together the photos of one strip are.
    """
    flights = np.array([shot.flight for shot in shots])
    pairs = {pair for pair in pairwise(range(len(shots))) if flights[pair[0]] == flights[pair[1]]}
    groups = [np.flatnonzero(flights == flight) for flight in np.unique(flights)]
    for group in groups + [np.arange(len(shots))] * (len(groups) > 1):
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


def _doubts(shots: list[Shot], tags: Tags, solution: Solution, blocks: np.ndarray) -> list[str]:
    """For each photo, why its place is not known well enough, or nothing."""
    heights, tilts = solution.cameras.poses[:, 2], solution.cameras.tilts
    flights = np.array([shot.flight for shot in shots])
    stated = np.isfinite(tags.errors)
    by_gps = _placed_by_gps(tags.values[:, :2], solution.cameras, blocks)
    ground_known = np.isfinite(tags.level_errors[tags.levels])
    ground_known |= _group_means(by_gps & stated[:, 2], tags.levels) > 0
    has_height = by_gps | (_group_means(stated[:, 2] & ground_known, blocks) > 0)
    has_heading = by_gps | (_group_means(stated[:, 3], blocks) > 0)
    # Views of the horizon match one another too, and a few of them may pass for downward ones.
    tilt_stated = np.array([shot.pitch_roll is not None for shot in shots])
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

    return [doubt(index) for index in range(len(shots))]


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
