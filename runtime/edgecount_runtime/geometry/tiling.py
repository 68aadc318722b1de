"""Tile geometry. Pure arithmetic, in pixels of the image as the network sees it."""

import math
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

_SIZE_STEP = 64  # few distinct shapes, since an engine prepares itself for each
_LONGEST_SIDE = 4096


class Box(NamedTuple):
    """Whole pixels; `right` and `bottom` are just outside."""

    left: int
    top: int
    right: int
    bottom: int

    def within(self, other: "Box") -> "Box | None":
        left, top = max(self.left, other.left), max(self.top, other.top)
        right, bottom = min(self.right, other.right), min(self.bottom, other.bottom)
        return Box(left, top, right, bottom) if left < right and top < bottom else None

    def grown(self, margin: int, step: int) -> "Box":
        """With a margin, and then outward to multiples of `step`."""
        left, top = ((edge - margin) // step * step for edge in self[:2])
        right, bottom = (-((-edge - margin) // step) * step for edge in self[2:])
        return Box(left, top, right, bottom)

    def joined(self, other: "Box") -> "Box":
        return Box(*map(min, self[:2], other[:2]), *map(max, self[2:], other[2:]))

    def scaled(self, across: float, down: float) -> "Box":
        """Rounded outward."""
        left, top = math.floor(self.left * across), math.floor(self.top * down)
        return Box(left, top, math.ceil(self.right * across), math.ceil(self.bottom * down))

    def holds(self, xy: np.ndarray) -> np.ndarray:
        """Which of N×2 points lie in it."""
        inside = (xy >= self[:2]) & (xy < self[2:])
        return inside[:, 0] & inside[:, 1]


class Span(NamedTuple):
    """One axis of a tile: what the network sees, and the core whose results are kept."""

    start: int
    stop: int
    core_start: int
    core_stop: int

    def core(self, unit: int = 1) -> slice:
        """The core within the tile, in cells of `unit` pixels. A part-filled cell is kept."""
        return slice(
            (self.core_start - self.start) // unit, -((self.start - self.core_stop) // unit)
        )


class Tile(NamedTuple):
    x: Span
    y: Span

    @property
    def core_box(self) -> Box:
        return Box(self.x.core_start, self.y.core_start, self.x.core_stop, self.y.core_stop)


class Grid(NamedTuple):
    """What a network demands of its tiles. `halo` is a multiple of `alignment`."""

    alignment: int
    halo: int

    @property
    def smallest_tile(self) -> int:
        return 2 * self.halo + self.alignment

    def padded(self, length: int) -> int:
        return round_up(length, self.alignment)

    def fit(self, length: int, side: int) -> int:
        """The tile side to use when `side` is asked for."""
        return min(side - side % self.alignment, self.padded(length))

    def tiles_along(self, length: int, side: int) -> int:
        beyond_first = self.padded(length) - side
        return 1 + -(-beyond_first // (side - 2 * self.halo)) if beyond_first > 0 else 1

    def spans(self, length: int, side: int) -> Iterator[Span]:
        """Cores that cover 0 to `length` once.

        The last tile slides inward to end at the padded edge, so the network pads there as it
        would for the whole image.
        """
        count, core_start = self.tiles_along(length, side), 0
        for index in range(count):
            start = min(index * (side - 2 * self.halo), self.padded(length) - side)
            core_stop = length if index == count - 1 else start + side - self.halo
            yield Span(start, start + side, core_start, core_stop)
            core_start = core_stop

    def tiles(self, width: int, height: int, tile_width: int, tile_height: int) -> list[Tile]:
        rows, columns = self.spans(height, tile_height), self.spans(width, tile_width)
        return [Tile(x, y) for y, x in product(rows, columns)]

    def useful_sides(self, length: int) -> dict[int, int]:
        """For each number of tiles along `length`, the shortest side that gives it.

        No core is narrower than the halo, since nearly all the work would then be wasted.
        """
        step = round_up(_SIZE_STEP, self.alignment)
        shortest = round_up(max(3 * self.halo, self.smallest_tile), step)
        longest = max(_LONGEST_SIDE, 2 * shortest)
        sides = {self.fit(length, side) for side in range(shortest, longest + 1, step)}
        return {self.tiles_along(length, side): side for side in sorted(sides, reverse=True)}


def round_up(value: int, multiple: int) -> int:
    return -(-value // multiple) * multiple
