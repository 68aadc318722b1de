"""Shapes as runs of pixels along rows, so that a thousand small zones cost as one large one does.

A pixel belongs where its centre lies, whatever the tiling.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from edgecount_runtime.geometry.tiling import Box


class Runs(NamedTuple):
    """Parallel arrays, in order of zone, row and start. A zone's runs never overlap."""

    zone: np.ndarray
    row: np.ndarray
    start: np.ndarray
    stop: np.ndarray  # just outside

    @classmethod
    def merged(
        cls, zone: np.ndarray, row: np.ndarray, start: np.ndarray, stop: np.ndarray
    ) -> "Runs":
        """From runs in any order, which may overlap or be empty."""
        kept = start < stop
        if not kept.any():
            return cls(*np.zeros((4, 0), int))
        rows, width = int(row.max()) + 1, int(stop.max()) + 1
        lines = ((zone * rows + row) * width)[kept]
        # Runs are joined until a gap, whichever start belongs to whichever stop.
        starts, stops = np.sort(lines + start[kept]), np.sort(lines + stop[kept])
        gaps = starts[1:] > stops[:-1]
        starts, stops = starts[np.append(True, gaps)], stops[np.append(gaps, True)]
        lines = starts // width
        zone = lines // rows
        return cls(zone, lines - zone * rows, starts - lines * width, stops - lines * width)

    @classmethod
    def of_mask(cls, mask: np.ndarray, zone: int) -> "Runs":
        rows, columns = np.nonzero(np.diff(mask, axis=1, prepend=False, append=False))
        return cls(np.full(len(rows) // 2, zone), rows[::2], columns[::2], columns[1::2])

    def union(self) -> "Runs":
        """All zones as zone 0."""
        if not self.zone.size or self.zone[0] == self.zone[-1]:
            return self._replace(zone=np.zeros_like(self.zone))
        return Runs.merged(np.zeros_like(self.zone), *self[1:])

    def cut_to(self, box: Box) -> "Runs":
        """What lies in a box, from its corner."""
        start, stop = np.maximum(self.start, box.left), np.minimum(self.stop, box.right)
        kept = (start < stop) & (self.row >= box.top) & (self.row < box.bottom)
        return Runs(
            self.zone[kept], self.row[kept] - box.top, start[kept] - box.left, stop[kept] - box.left
        )

    def mask(self, rows: int, columns: int) -> np.ndarray:
        _, row, start, stop = self.union()
        flips = np.zeros((rows, columns + 1), bool)
        flips[row, start] = flips[row, stop] = True
        return np.logical_xor.accumulate(flips, axis=1, out=flips)[:, :-1]

    def cell_pixels(self, stride: int) -> tuple[np.ndarray, ...]:
        """For each cell that a zone touches: the zone, the row, the column, the pixels inside."""
        if not self.zone.size:
            return tuple(np.zeros((4, 0), int))
        # Each zone gets a grid of its own, as large as it needs, and these lie end to end.
        firsts = np.flatnonzero(np.diff(self.zone, prepend=-1))
        lengths = np.diff(firsts, append=len(self.zone))
        row, start, stop = self.row // stride, self.start // stride, self.stop // stride
        top, left = row[firsts], np.minimum.reduceat(start, firsts)
        width = np.maximum.reduceat(stop, firsts) + 2 - left
        sizes = (row[firsts + lengths - 1] + 1 - top) * width
        offsets = np.cumsum(sizes) - sizes
        lines = np.repeat(offsets - top * width - left, lengths) + row * np.repeat(width, lengths)
        # A run steps the coverage up over two cells where it starts, and down where it stops.
        steps = np.zeros(sizes.sum())
        for sign, cell, pixel in ((1, start, self.start), (-1, stop, self.stop)):
            places, late = lines + cell, pixel - cell * stride
            steps += sign * np.bincount(places, stride - late, len(steps))
            steps += sign * np.bincount(places + 1, late, len(steps))
        pixels = np.cumsum(steps, out=steps)
        (places,) = np.nonzero(pixels)
        grid = np.repeat(np.arange(len(sizes)), sizes)[places]
        rows, columns = np.divmod(places - offsets[grid], width[grid])
        return self.zone[firsts][grid], rows + top[grid], columns + left[grid], pixels[places]


class Edges:
    """The edges of several zones' polygons. A polygon is an outline and then its holes."""

    def __init__(self, zones: Iterable[tuple[int, Sequence[Sequence[np.ndarray]]]]) -> None:
        polygons = [(number, polygon) for number, parts in zones for polygon in parts]
        rings = [ring for _, polygon in polygons for ring in polygon]
        corners = np.concatenate([np.zeros((0, 2)), *rings])
        lengths = np.array([len(ring) for ring in rings], int)
        following = np.arange(1, len(corners) + 1)
        following[np.cumsum(lengths) - 1] -= lengths
        # Always from the upper end, so that two zones round their shared edge the same way.
        rising = (corners[:, 1] > corners[following, 1])[:, None]
        self._upper = np.where(rising, corners[following], corners)
        self._lower = np.where(rising, corners, corners[following])

        self._zone = np.array([number for number, _ in polygons], int)
        sizes = np.array([sum(map(len, polygon)) for _, polygon in polygons], int)
        self._polygon = np.repeat(np.arange(len(polygons)), sizes)
        firsts = np.cumsum(sizes) - sizes
        self.low = np.minimum.reduceat(corners, firsts)  # the corners of each polygon's box
        self.high = np.maximum.reduceat(corners, firsts)

    def rows_crossed(self, height: int) -> float:
        """By all of the edges together, in an image of this height."""
        return float((self._lower[:, 1].clip(0, height) - self._upper[:, 1].clip(0, height)).sum())

    def runs(self, xs: np.ndarray, ys: np.ndarray) -> Runs:
        """On the grid of points at these ascending coordinates, as indices into them."""
        if not (len(xs) and len(ys)):
            return Runs(*np.zeros((4, 0), int))
        near = ((self.high[:, 0] >= xs[0]) & (self.low[:, 0] <= xs[-1]))[self._polygon]
        (x0, y0), (x1, y1) = self._upper[near].T, self._lower[near].T
        edge, row = ranges(np.searchsorted(ys, y0), np.searchsorted(ys, y1))
        x = x0[edge] + (ys[row] - y0[edge]) * (x1 - x0)[edge] / (y1 - y0)[edge]
        # A row enters and leaves a polygon by turns.
        width = len(xs) + 1
        lines = self._polygon[near][edge] * len(ys) + row
        crossings = np.sort(lines * width + np.searchsorted(xs, x))
        lines = crossings[::2] // width
        polygon = lines // len(ys)
        start, stop = crossings[::2] - lines * width, crossings[1::2] - lines * width
        return Runs.merged(self._zone[polygon], lines - polygon * len(ys), start, stop)


def ranges(first: np.ndarray, stop: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Every whole number of each range, after the index of the range that it is from."""
    counts = stop - first
    owner = np.repeat(np.arange(len(counts)), counts)
    return owner, np.arange(len(owner)) + (stop - np.cumsum(counts))[owner]
