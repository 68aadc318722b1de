"""Placing one site's photos on the ground: match neighbours, adjust, and drop what is unsure."""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.spatial import Delaunay, KDTree

from edgecount.apps.surveys import fixes
from edgecount.apps.surveys.adjustment import GPS_ERROR, Solution, Tags, adjust
from edgecount.apps.surveys.cameras import Cameras
from edgecount.apps.surveys.fixes import Matcher
from edgecount.apps.surveys.folders import linked_groups
from edgecount.apps.surveys.matching import Tie
from edgecount.apps.surveys.photos import LeftOut, SurveyPhoto, too_low, too_oblique
from edgecount.apps.surveys.tags import group_means, lenses_of, on_the_ground, spreads, tags_of
from edgecount_runtime.ground import LOWEST, MOST_TILT, LocalFrame

Pair = tuple[int, int]

_SECOND_TRIES = 8  # neighbours of a photo whose first matches left it loose
_FEWEST_FIXES = 0.25  # the share of a block's photos that must have a sound one


class Placed(NamedTuple):
    frame: LocalFrame
    photos: list[SurveyPhoto]
    cameras: Cameras
    blocks: np.ndarray  # photos with the same number are tied together, directly or not
    measured: np.ndarray  # whether GPS gives each photo's scale, and not just its stated height

    @property
    def flights(self) -> np.ndarray:
        return np.array([photo.flight for photo in self.photos])

    @property
    def loose(self) -> np.ndarray:
        """Whether each photo matches no other, and is placed by its tags alone."""
        return np.bincount(self.blocks)[self.blocks] == 1

    def without(self, reasons: list[str]) -> tuple["Placed", list[LeftOut]]:
        """Leave out each photo that has a reason."""
        kept = np.flatnonzero([not reason for reason in reasons])
        photos, cameras = [self.photos[row] for row in kept], self.cameras.take(kept)
        pairs = zip(self.photos, reasons, strict=True)
        left_out = [LeftOut(photo.name, reason) for photo, reason in pairs if reason]
        return Placed(self.frame, photos, cameras, self.blocks[kept], self.measured[kept]), left_out


def place(
    photos: list[SurveyPhoto],
    match: Matcher,
    height: float | None,
    advance: Callable[[float], None],
) -> tuple[Placed, list[LeftOut]]:
    """`photos` are in the order of their flights and times. `advance` takes the share done."""
    degrees = np.array([photo.place for photo in photos])
    frame = LocalFrame(*degrees[0])
    frame = LocalFrame(*frame.degrees(np.median(frame.metres(degrees), axis=0)).tolist())
    positions, lenses = frame.metres(degrees), lenses_of(photos)

    def fit(positions: np.ndarray, sound: np.ndarray, ties: list[Tie]) -> tuple[Tags, Solution]:
        tags = tags_of(photos, positions, sound, _blocks(len(photos), ties), height)
        return tags, adjust(lenses, tags, ties)

    ties = _find_ties(photos, positions, match, advance)
    sound = ~fixes.stuck(positions, ties, lenses) & [photo.sound_fix for photo in photos]
    # With no match, only the flight's pace can tell that a fix is wrong.
    sound &= ~fixes.leaps(photos) | np.isin(range(len(photos)), [tie[:2] for tie in ties])
    tags, solution = fit(positions, sound, ties)
    fitted = solution.cameras.poses[:, :2]
    sound[sound] = ~fixes.far_off(positions[sound], fitted[sound]) if sound.any() else False
    if sound.any() and not sound.all():  # their true neighbours are known only now
        positions = np.where(sound[:, None], positions, fitted)
        tags, solution = fit(positions, sound, _find_ties(photos, positions, match, lambda _: None))
    cameras, blocks = solution.cameras, _blocks(len(photos), solution.ties)
    by_gps = _placed_by_gps(positions, sound, cameras, blocks)
    with_height = np.isfinite(tags.errors[:, 2])
    measured = by_gps | (with_height & (group_means(by_gps & with_height, tags.levels) > 0))
    placed = Placed(frame, photos, cameras, blocks, group_means(measured, blocks) > 0)
    reasons = zip(
        _fix_faults(placed, positions, sound), _pose_faults(placed, tags, by_gps), strict=True
    )
    return placed.without([of_fix or of_pose for of_fix, of_pose in reasons])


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
    return linked_groups(count, [tie[:2] for tie in ties])


def _fix_faults(placed: Placed, positions: np.ndarray, sound: np.ndarray) -> list[str]:
    """For each photo, why GPS does not tell where its block lies, or nothing."""
    reasons = {}
    for block in np.unique(placed.blocks):
        own = placed.blocks == block
        if sound[own].mean() < _FEWEST_FIXES:
            reasons[block] = (
                "its GPS position is stuck or wrong, and it matches too few photos with a sound "
                "one; give a `positions` file"
            )
        elif fixes.mirrored(positions[own], placed.cameras.poses[own, :2]):
            reasons[block] = (
                "the GPS positions are a mirror image of what the photos show; "
                "give a `positions` file with longitude and then latitude, each with its sign"
            )
    return [reasons.get(block, "") for block in placed.blocks]


def _pose_faults(placed: Placed, tags: Tags, by_gps: np.ndarray) -> list[str]:
    """For each photo, why its height or attitude is unknown or will not do, or nothing."""
    photos, blocks, flights = placed.photos, placed.blocks, placed.flights
    heights, tilts = placed.cameras.poses[:, 2], placed.cameras.tilts
    stated = np.isfinite(tags.errors)
    above_ground = stated[:, 2] & np.isfinite(tags.level_errors[tags.levels])
    has_lens = np.array([photo.focal_length is not None for photo in photos])
    has_height = placed.measured | (group_means(above_ground, blocks) > 0)
    has_scale = placed.measured | (group_means(above_ground & has_lens, blocks) > 0)
    has_heading = by_gps | (group_means(stated[:, 3], blocks) > 0)
    # Views of the horizon match one another too, and a few of them may pass for downward ones.
    tilt_stated = np.array([photo.pitch_roll is not None for photo in photos])
    downward = tilt_stated | (has_height & has_heading & (tilts <= MOST_TILT))
    looks_down = tilt_stated | (group_means(downward, flights) >= 0.5)
    grounded = on_the_ground(photos, tags.values[:, :2], blocks)
    usual = {
        own: np.median(heights[has_height & (flights == own)]) for own in set(flights[has_height])
    }

    def fault(index: int, stated_height: float) -> str:
        if grounded[index]:
            return too_low(stated_height)
        if not has_heading[index]:
            return "neither its tags nor its neighbours give a heading; it may be oblique or alone"
        if not has_height[index]:
            return "its tags give no height above the ground, nor do its neighbours; give `height`"
        if tilts[index] > MOST_TILT + 5 * tilt_stated[index]:
            return too_oblique(tilts[index])
        if not looks_down[index]:
            return "it does not say where the camera pointed, and most of its flight is oblique"
        if not has_scale[index]:
            return "its tags give no lens, and its neighbours no scale; give `focal_length`"
        if heights[index] >= max(LOWEST, usual[flights[index]] / 4):
            return ""
        if stated_height > 2 * heights[index]:
            return (
                f"it states a height of {stated_height:.0f} m, but the GPS positions lie so close "
                f"that it would be {heights[index]:.1f} m up; give a `positions` file"
            )
        return too_low(heights[index])

    return [fault(index, photo.height or 0) for index, photo in enumerate(photos)]


def _placed_by_gps(
    positions: np.ndarray, sound: np.ndarray, cameras: Cameras, blocks: np.ndarray
) -> np.ndarray:
    """Whether each photo's block is wide enough, and fits its sound fixes well enough, for them
    to give its size and heading.
    """
    groups = 2 * blocks + sound
    misses = group_means(np.hypot(*(positions - cameras.poses[:, :2]).T), groups)
    lever = spreads(positions, groups) * np.sqrt(np.bincount(groups)[groups])
    wide = lever >= 8 * np.maximum(misses, GPS_ERROR)
    fits = misses < group_means(cameras.poses[:, 2], groups) / 3
    return group_means(sound & wide & fits, blocks) > 0
