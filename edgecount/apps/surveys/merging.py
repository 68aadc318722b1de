"""From what each photo shows to each object once, with the other views of a place as evidence."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from edgecount.apps.surveys.cameras import Cameras
from edgecount_runtime import Objects

_REACH = 2.0  # metres between two sightings of one car, at most; more for a longer vehicle
_NEIGHBOURS, _ROUNDS = 8, 6
_EDGE = 1.5  # metres; nearer to a photo's edge an object is cut off, so missing it says nothing
ENOUGH_VIEWS = 3

FEW_VIEWS = "most photos of the place do not show it"
OTHER_FLIGHT = "the place is counted from another flight"
OTHER_PHOTOS = "the place is counted from photos that could not be matched with these"


class Sighting(NamedTuple):
    photo: int
    xy: tuple[float, float]  # in its pixels


@dataclass(frozen=True)
class Merged:
    ground: np.ndarray  # metres east and north
    length: float  # of its box's longer side in metres, or NaN
    class_id: int
    score: float  # the mean over its sightings
    sightings: list[Sighting]  # the one from most nearly above comes first
    views: int  # photos that show its place
    doubt: str  # why it is not counted, or nothing


def merge(
    cameras: Cameras, found: list[Objects], blocks: np.ndarray, flights: np.ndarray
) -> list[Merged]:
    """`found` holds each photo's objects. Only photos of one block are placed well enough to
    be compared, and only those of one flight show the same moment. Later flights number higher.
    """
    photos = np.repeat(np.arange(len(found)), [len(objects) for objects in found])
    if not len(photos):
        return []
    objects = Objects.concatenate(found)
    ground = cameras.plane(photos).to_ground(objects.xy)
    lengths = objects.size.max(axis=1) * cameras.gsds[photos]
    reaches = np.fmax(_REACH, 0.3 * lengths)
    labels = _cluster(ground, photos, blocks[photos], reaches)
    slants = np.hypot(*(ground - cameras.poses[photos, :2]).T) / cameras.poses[photos, 2]
    # A tall thing leans away from the camera, and one that is cut off has the wrong middle.
    weights = np.where(cameras.inside(photos, ground) > _EDGE, 1, 0.1) / (0.1 + slants**2)
    places = _means(labels, ground, weights)
    order = np.lexsort((-weights, labels))
    members = np.split(order, np.cumsum(np.bincount(labels))[:-1])
    jury = _Jury(cameras, blocks, flights, places)
    scores = _means(labels, objects.score[:, None])[:, 0]
    votes = np.zeros((len(places), objects.class_id.max() + 1))
    np.add.at(votes, (labels, objects.class_id), objects.score * weights)
    sightings = list(map(Sighting, photos.tolist(), map(tuple, objects.xy.tolist())))
    merged = []
    for label, (rows, class_id) in enumerate(zip(members, votes.argmax(axis=1), strict=True)):
        own = [sightings[row] for row in rows.tolist()]
        views, doubt = jury.verdict(label, {sighting.photo for sighting in own})
        length, score = float(lengths[rows[0]]), float(scores[label])
        merged.append(Merged(places[label], length, int(class_id), score, own, views, doubt))
    return merged


def _cluster(
    ground: np.ndarray, photos: np.ndarray, blocks: np.ndarray, reaches: np.ndarray
) -> np.ndarray:
    """Join the nearest sightings first, and never two that one photo shows side by side.

    That rule is what keeps neighbours apart in a packed row, where the reach alone would not.
    """
    labels = np.arange(len(ground))
    seen_by = [{photo} for photo in photos.tolist()]
    # Blocks lie far apart along a third axis.
    points = np.column_stack([ground, blocks * 10 * reaches.max()])
    for share in (0.4, 0.7, *[1] * _ROUNDS):
        parents = list(range(len(seen_by)))
        reach = _means(labels, reaches[:, None])[:, 0] * share
        for a, b in _close_pairs(_means(labels, points), reach):
            a, b = _root(parents, a), _root(parents, b)
            if a != b and seen_by[a].isdisjoint(seen_by[b]):
                parents[b] = a
                seen_by[a] |= seen_by[b]
        roots = [_root(parents, label) for label in range(len(parents))]
        kept, renumbered = np.unique(roots, return_inverse=True)
        if share == 1 and len(kept) == len(parents):
            break
        labels, seen_by = renumbered[labels], [seen_by[root] for root in kept]
    return labels


def _close_pairs(points: np.ndarray, reaches: np.ndarray) -> list[list[int]]:
    """The closest first."""
    distances, nearest = KDTree(points).query(
        points, _NEIGHBOURS, distance_upper_bound=reaches.max()
    )
    own = np.arange(len(points))[:, None]
    rows, ranks = np.nonzero((distances <= reaches[:, None]) & (nearest > own))
    order = np.argsort(distances[rows, ranks], kind="stable")
    return np.column_stack([rows, nearest[rows, ranks]])[order].tolist()


def _root(parents: list[int], label: int) -> int:
    while parents[label] != label:
        parents[label] = parents[parents[label]]
        label = parents[label]
    return label


def _means(labels: np.ndarray, values: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
    weights = np.ones(len(labels)) if weights is None else weights
    sums = np.column_stack([np.bincount(labels, column * weights) for column in values.T])
    return sums / np.bincount(labels, weights)[:, None]


class _Jury:
    """Which photos show each place, and whether enough of them show an object there."""

    def __init__(
        self, cameras: Cameras, blocks: np.ndarray, flights: np.ndarray, places: np.ndarray
    ) -> None:
        self._groups = list(zip(flights.tolist(), blocks.tolist(), strict=True))
        # For each place: photo → (how near the middle, whether clear of the edge).
        self._views: list[dict[int, tuple[float, bool]]] = [{} for _ in places]
        centres, tree = cameras.centres(), KDTree(places)
        radii = np.linalg.norm(cameras.footprints() - centres[:, None], axis=2).max(axis=1)
        for photo, (centre, radius) in enumerate(zip(centres, radii, strict=True)):
            near = np.array(tree.query_ball_point(centre, radius), int)
            inside = cameras.inside(photo, places[near])
            near, clear = near[inside > 0], inside[inside > 0] > _EDGE
            distances = np.hypot(*(places[near] - centre).T).tolist()
            for label, *view in zip(near.tolist(), distances, clear.tolist(), strict=True):
                self._views[label][photo] = (view[0], view[1])

    def verdict(self, label: int, seen: set[int]) -> tuple[int, str]:
        """The number of views, and the doubt if there is one."""
        views = dict.fromkeys(seen, (np.inf, False)) | self._views[label]
        owner = self._owner(views)
        jurors = [
            photo
            for photo, (_, clear) in views.items()
            if self._groups[photo] == owner and (clear or photo in seen)
        ]
        count = len(seen | {photo for photo, (_, clear) in views.items() if clear})
        ayes = len(seen.intersection(jurors))
        if not ayes:
            own_flight = any(self._groups[photo][0] == owner[0] for photo in seen)
            return count, OTHER_PHOTOS if own_flight else OTHER_FLIGHT
        # The best view has the casting vote. A vehicle that moved between two photos then counts
        # once on average, as it would in a mosaic.
        best = min(jurors, key=lambda photo: views[photo][0])
        return count, "" if 2 * ayes + (best in seen) > len(jurors) else FEW_VIEWS

    def _owner(self, views: dict[int, tuple[float, bool]]) -> tuple[int, int]:
        """The flight and block that count a place: with enough views, the latest, the nearest.

        It depends on the place alone, so photos that cannot be compared share out the ground.
        """
        standing: dict[tuple[int, int], tuple[int, int, float]] = {}
        for photo, (distance, clear) in views.items():
            group = self._groups[photo]
            count, flight, nearness = standing.get(group, (0, group[0], -np.inf))
            standing[group] = (min(count + clear, ENOUGH_VIEWS), flight, max(nearness, -distance))
        return max(standing, key=standing.__getitem__)
