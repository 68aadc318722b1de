"""Counting each object once, where the overlapping tiles of a sliced image see it several times.

A box's fate depends only on the tiles that overlap its own, so the order in which tiles arrive
changes nothing, and only a few rows of them are held.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from edgecount_runtime.bundle.boxes import box_area, box_iou, shared_area
from edgecount_runtime.geometry.objects import Objects
from edgecount_runtime.geometry.tiling import Span, Tile

_NEAR_EDGE = 4  # pixels; a box that ends so near its tile's edge may go on beyond it
_SAME_IOU = 0.45
_PART_OF = 0.7  # of a cut box, which then is only a piece of the box that it lies in
_BLOCK = 128  # boxes that are compared with a neighbour's at once


class _Seen(NamedTuple):
    """One tile's objects, in the whole image's pixels."""

    objects: Objects
    corners: np.ndarray  # 4×N
    cut: np.ndarray
    tier: np.ndarray  # higher for one that counts, and then for one that is whole
    merit: np.ndarray  # within a tier: the score, or the area of a cut box


class Seams:
    """`columns` and `rows` are the spans of an image's tiles, of which `tiles` will be added."""

    def __init__(
        self, columns: Sequence[Span], rows: Sequence[Span], tiles: Sequence[Tile], threshold: float
    ) -> None:
        self._threshold, self._tiles = threshold, set(tiles)
        self._across, self._down = overlapping(columns), overlapping(rows)
        self._size = (columns[-1].core_stop, rows[-1].core_stop)
        self._seen: dict[Tile, _Seen] = {}
        self._parts: dict[Tile, list[Objects]] = defaultdict(list)
        self._added: dict[Tile, int] = defaultdict(int)  # how many of the tiles around each
        self._settled: dict[Tile, int] = defaultdict(int)

    def add(self, tile: Tile, objects: Objects) -> Iterator[tuple[Tile, Objects]]:
        """Take a tile's objects. Yields each core whose objects are thereby final, with them."""
        self._seen[tile] = self._ranked(tile, objects)
        for ready in self._completed(tile, self._added):
            kept = self._without_twins(ready)
            for holder in self._around(ready):
                if (held := _in_core(holder, kept.xy)).any():
                    self._parts[holder].append(kept[held])
            for final in self._completed(ready, self._settled):
                del self._seen[final]
                yield final, Objects.concatenate(self._parts.pop(final, [kept[:0]]))

    def _around(self, tile: Tile) -> list[Tile]:
        """Those that overlap it, and itself."""
        pairs = product(self._across[tile.x], self._down[tile.y])
        return [other for x, y in pairs if (other := Tile(x, y)) in self._tiles]

    def _completed(self, tile: Tile, tally: dict[Tile, int]) -> Iterator[Tile]:
        for other in self._around(tile):
            tally[other] += 1
            if tally[other] == len(self._around(other)):
                del tally[other]
                yield other

    def _ranked(self, tile: Tile, objects: Objects) -> _Seen:
        corners, cut = objects.xyxy.T, np.zeros(len(objects), bool)
        for axis, (span, length) in enumerate(zip(tile, self._size, strict=True)):
            cut |= (span.start > 0) & (corners[axis] < span.start + _NEAR_EDGE)
            cut |= (span.stop < length) & (corners[axis + 2] > span.stop - _NEAR_EDGE)
        tier = 2 * (objects.score > self._threshold) + ~cut
        return _Seen(objects, corners, cut, tier, np.where(cut, box_area(corners), objects.score))

    def _without_twins(self, tile: Tile) -> Objects:
        """An object that no tile sees whole becomes the union of its pieces."""
        own = self._seen[tile]
        kept, grown = np.ones(len(own.cut), bool), own.corners.copy()
        for other in self._around(tile):
            if other == tile:
                continue
            theirs = self._seen[other]
            i, j = _twins(own, theirs, _shared(tile, other))
            level = theirs.tier[j] == own.tier[i]
            ahead = np.greater_equal if other < tile else np.greater
            beaten = np.where(
                level, ahead(theirs.merit[j], own.merit[i]), theirs.tier[j] > own.tier[i]
            )
            kept[i[beaten]] = False
            i, j = (side[level & own.cut[i]] for side in (i, j))
            np.minimum.at(grown[:2].T, i, theirs.corners[:2, j].T)
            np.maximum.at(grown[2:].T, i, theirs.corners[2:, j].T)
        return with_corners(own.objects, grown)[kept]


def overlapping(spans: Sequence[Span]) -> dict[Span, list[Span]]:
    """For each span, those that share pixels with it, itself among them."""
    return {
        span: [
            other
            for other in spans[max(index - 3, 0) : index + 4]
            if other.start < span.stop and span.start < other.stop
        ]
        for index, span in enumerate(spans)
    }


def with_corners(objects: Objects, corners: np.ndarray) -> Objects:
    xy, size = (corners[:2] + corners[2:]).T / 2, (corners[2:] - corners[:2]).T
    return Objects(xy, size.astype(np.float32), objects.class_id, objects.score)


def _shared(tile: Tile, other: Tile) -> np.ndarray:
    starts = [max(a.start, b.start) for a, b in zip(tile, other, strict=True)]
    stops = [min(a.stop, b.stop) for a, b in zip(tile, other, strict=True)]
    return np.array([*starts, *stops], float)[:, None]


def _twins(own: _Seen, theirs: _Seen, shared: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The pairs that are one object. They are compared in the area that both tiles saw."""
    ours, others = (np.flatnonzero(shared_area(each.corners, shared)) for each in (own, theirs))
    low, high = shared[[0, 1, 0, 1], None], shared[[2, 3, 2, 3], None]
    second, pairs = theirs.corners[:, None, others], [np.empty((2, 0), int)]
    for start in range(0, len(ours) if len(others) else 0, _BLOCK):
        block = ours[start : start + _BLOCK]
        first = own.corners[:, block, None]
        same = box_iou(first.clip(low, high), second.clip(low, high)) > _SAME_IOU
        inside = shared_area(first, second)
        same |= own.cut[block, None] & (inside > _PART_OF * box_area(first))
        same |= theirs.cut[others] & (inside > _PART_OF * box_area(second))
        i, j = np.nonzero(same)
        pairs.append(np.stack([block[i], others[j]]))
    i, j = np.concatenate(pairs, axis=1)
    return i, j


def _in_core(tile: Tile, xy: np.ndarray) -> np.ndarray:
    left, top, right, bottom = tile.core_box
    x, y = xy.T
    return (left <= x) & (x < right) & (top <= y) & (y < bottom)
