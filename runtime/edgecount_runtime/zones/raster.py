"""Zones as they lie on one image."""

from functools import cached_property

import numpy as np

from edgecount_runtime.geometry.tiling import Box
from edgecount_runtime.zones.runs import Edges, Runs
from edgecount_runtime.zones.shapes import Painted, Polygons, Shape, Zone

_SAMPLES = 64  # along each side of a zone, to tell how much of it is in view


class ZoneRaster:
    """Zones in the pixels of one image, as the network sees it.

    `size_assumed` says that nothing stated the size of the image that they were drawn on.
    """

    def __init__(
        self, zones: list[Zone], width: int, height: int, size_assumed: bool = False
    ) -> None:
        self.size_assumed = size_assumed
        self.zones, self.image = zones, Box(0, 0, width, height)
        self.boxes: dict[str, Box] = {}  # of those in view
        self.outside: list[float] = []  # each zone's share that lies outside the image
        for zone in zones:
            whole = _box(zone.shape)
            if box := whole.within(self.image):
                self.boxes[zone.name] = box
            self.outside.append(0.0 if box == whole else _share_outside(zone.shape, whole, box))

    @cached_property
    def edges(self) -> Edges:
        shapes = enumerate(zone.shape for zone in self.zones)
        return Edges((n, shape.parts) for n, shape in shapes if isinstance(shape, Polygons))

    def extent(self) -> Box:
        left, top, right, bottom = zip(*self.boxes.values(), strict=True)
        return Box(min(left), min(top), max(right), max(bottom))

    def near(self, window: Box) -> list[tuple[Zone, Box]]:
        """The zones whose boxes reach into a window, with the part of it that they may hold."""
        seen = (zone for zone in self.zones if zone.name in self.boxes)
        parts = ((zone, self.boxes[zone.name].within(window)) for zone in seen)
        return [(zone, part) for zone, part in parts if part]

    def touches(self, window: Box) -> bool:
        inside = (self.edges.low >= window[:2]) & (self.edges.high <= window[2:])
        return bool(inside.all(axis=1).any() or self.runs(window).zone.size)

    def runs(self, window: Box) -> Runs:
        """The pixels of a window that each zone holds, from the window's corner."""
        xs = np.arange(window.left, window.right) + 0.5
        ys = np.arange(window.top, window.bottom) + 0.5
        if not self._painted:
            return self.edges.runs(xs, ys)
        each = [Runs.of_mask(shape.holds(xs, ys), number) for number, shape in self._painted]
        return Runs.merged(*map(np.concatenate, zip(self.edges.runs(xs, ys), *each, strict=True)))

    @cached_property
    def _painted(self) -> list[tuple[int, Painted]]:
        shapes = enumerate(zone.shape for zone in self.zones)
        return [(number, shape) for number, shape in shapes if isinstance(shape, Painted)]


def _box(shape: Shape) -> Box:
    left, top, right, bottom = shape.bounds()
    return Box(int(left // 1), int(top // 1), -int(-right // 1), -int(-bottom // 1))


def _share_outside(shape: Shape, whole: Box, seen: Box | None) -> float:
    if seen is None:
        return 1.0
    area = _area(shape, whole)
    # An estimate must not put a zone wholly out of view: a sliver of it may still hold objects.
    return min(max(1 - _area(shape, seen) / area, 0.0), 0.999) if area else 0.0


def _area(shape: Shape, box: Box) -> float:
    steps = (np.arange(_SAMPLES) + 0.5) / _SAMPLES
    width, height = box.right - box.left, box.bottom - box.top
    inside = shape.holds(box.left + width * steps, box.top + height * steps)
    return float(inside.mean()) * width * height
