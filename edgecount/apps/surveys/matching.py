"""Finding the same spots of ground in two photos."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

SIDE = 800  # photos are matched at this many pixels on their long side
_FEATURES, _GRID = 1000, 8
_FEWEST_FEATURES, _PIXELS_EACH = 400, 300  # matching grows with their square, so few for few pixels
# A spot on one of a row of like cars resembles the next car too. It is used only if its best
# match is this much better than its second best, which leaves what is unique.
_RATIO = 0.8
_TOLERANCE = 4 / SIDE  # of the long side
_FEWEST = 12
_KEPT = 12


class Features(NamedTuple):
    points: np.ndarray  # N×2, in pixels of the original
    descriptors: np.ndarray


class Tie(NamedTuple):
    """The same few spots in two photos, spread over their overlap."""

    first: int
    second: int
    points: np.ndarray  # _KEPT×2×2: for each spot, its pixel in the first and in the second


def find_features(picture: np.ndarray, size: tuple[int, int]) -> Features:
    """`picture` is a reduced RGB copy of a photo of this `size`."""
    grey = cv2.createCLAHE(2.0, (4, 4)).apply(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY))
    wanted = int(np.clip(grey.size / _PIXELS_EACH, _FEWEST_FEATURES, _FEATURES))
    orb = cv2.ORB.create(3 * wanted, nlevels=4, edgeThreshold=19, fastThreshold=15)
    corners = orb.detect(grey)
    if corners:
        corners, descriptors = orb.compute(grey, _spread(corners, grey.shape)[:wanted])
    if not corners:
        return Features(np.zeros((0, 2), np.float32), np.zeros((0, 32), np.uint8))
    points = (_places(corners) + 0.5) * np.divide(size, grey.shape[::-1])
    return Features(points.astype(np.float32), descriptors)


def match(first: Features, second: Features, side: int) -> np.ndarray | None:
    """A tie's points, or None. `side` is the second photo's long side. No tag is relied on."""
    if min(len(first.points), len(second.points)) < _FEWEST:
        return None
    distances, nearest = cv2.batchDistance(
        first.descriptors, second.descriptors, cv2.CV_32S, normType=cv2.NORM_HAMMING, K=2
    )
    distinct = np.flatnonzero(distances[:, 0] < _RATIO * distances[:, 1])
    distinct = distinct[np.argsort(distances[distinct, 0], kind="stable")]
    distinct = distinct[np.sort(np.unique(nearest[distinct, 0], return_index=True)[1])]
    if len(distinct) < _FEWEST:
        return None
    here, there = first.points[distinct], second.points[nearest[distinct, 0]]
    agreeing = _on_one_plane(here, there, _TOLERANCE * side)
    pairs = np.stack([here, there], axis=1)[agreeing]
    # One corner is found at several scales, and one car has many: neither makes an overlap.
    if len(pairs) < _FEWEST or len(np.unique(pairs[:, 1] // (side / 40), axis=0)) < _FEWEST * 0.7:
        return None
    return pairs[_far_apart(pairs[:, 0])]


def _on_one_plane(here: np.ndarray, there: np.ndarray, tolerance: float) -> np.ndarray:
    """A rough similarity first: it needs two right matches by luck, and a homography four."""
    _, rough = cv2.estimateAffinePartial2D(here, there, ransacReprojThreshold=8 * tolerance)
    near = np.flatnonzero(rough)
    if len(near) < _FEWEST:
        return near
    homography, _ = cv2.findHomography(here[near], there[near], cv2.RANSAC, tolerance, maxIters=300)
    if homography is None:
        return near[:0]
    errors = cv2.perspectiveTransform(here[None], homography)[0] - there
    return np.flatnonzero(np.hypot(*errors.T) < tolerance)


def _places(corners: Sequence[cv2.KeyPoint]) -> np.ndarray:
    return np.asarray(cv2.KeyPoint.convert(corners))


def _spread(corners: Sequence[cv2.KeyPoint], shape: tuple[int, ...]) -> list[cv2.KeyPoint]:
    """First the strongest of each part of the picture, or the cars would take them all."""
    column, row = (_places(corners) * _GRID // shape[::-1]).astype(int).T
    cells = row * _GRID + column
    order = np.lexsort(([-corner.response for corner in corners], cells))
    ranks = np.arange(len(order)) - np.searchsorted(cells[order], cells[order])
    return [corners[index] for index in order[np.argsort(ranks, kind="stable")]]


def _far_apart(points: np.ndarray) -> list[int]:
    places = points[:, 0] + 1j * points[:, 1]
    chosen, gaps = [0], np.abs(places - places[0])
    while len(chosen) < _KEPT:
        chosen.append(int(gaps.argmax()))
        gaps = np.minimum(gaps, np.abs(places - places[chosen[-1]]))
    return chosen
