"""Zones as a file gives them, and as they lie on one image."""

import logging
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from edgecount_runtime.errors import ImageError
from edgecount_runtime.images.sources import Source
from edgecount_runtime.tiling import Box
from edgecount_runtime.zones.shapes import Polygons, Shape

if TYPE_CHECKING:
    from edgecount_runtime.geo.ground import Ground

log = logging.getLogger(__name__)

Size = tuple[int, int]
_SAME_SHAPE = 0.02  # 1920×1080 is often coded as 1920×1088


@dataclass(frozen=True)
class Zone:
    name: str
    shape: Shape
    capacity: float | None = None


class Layout:
    """Zones in the pixels of one image, as the network sees it."""

    def __init__(self, zones: list[Zone], width: int, height: int) -> None:
        self.zones, self.image = zones, Box(0, 0, width, height)
        boxes = {zone.name: _box(zone.shape).within(self.image) for zone in zones}
        self.boxes = {name: box for name, box in boxes.items() if box}  # those in view

    def extent(self) -> Box:
        left, top, right, bottom = zip(*self.boxes.values(), strict=True)
        return Box(min(left), min(top), max(right), max(bottom))

    def near(self, window: Box) -> list[tuple[Zone, Box]]:
        """The zones whose boxes reach into a window, with the part of it that they may hold."""
        seen = (zone for zone in self.zones if zone.name in self.boxes)
        parts = ((zone, self.boxes[zone.name].within(window)) for zone in seen)
        return [(zone, part) for zone, part in parts if part]

    def touches(self, window: Box) -> bool:
        return any(pixels_of(zone, part).any() for zone, part in self.near(window))

    def report(self, counts: dict[str, float]) -> dict[str, dict[str, float]]:
        """A zone out of view has no free spaces to report: nobody looked."""
        return {
            zone.name: occupancy(counts.get(zone.name, 0.0), zone.capacity)
            if zone.name in self.boxes
            else {"count": 0.0}
            for zone in self.zones
        }


@dataclass(frozen=True)
class Zones:
    path: Path
    zones: list[Zone]
    size: Size | None = None  # of the image that they were drawn on, if that is known
    crs: str | None = None  # named by the file; by default pixels, or degrees on a GeoTIFF
    _last: dict[tuple[int, ...], Layout] = field(default_factory=dict, init=False, compare=False)

    def drawn_on(self, size: Size) -> "Zones":
        return self if self.size else replace(self, size=size)

    def place(self, source: Source, ground: "Ground | None" = None) -> Layout:
        original = (source.original_width, source.original_height)
        if ground and self._on_the_ground():
            return self._laid_out(self._projected(ground), original, source)
        key = (*original, source.width, source.height)
        if key not in self._last:  # frames of one size share a layout
            self._check_pixels(source)
            self._last.clear()
            self._last[key] = self._laid_out(self.zones, self.size or original, source)
        return self._last[key]

    def _on_the_ground(self) -> bool:
        return self.crs is not None or (
            self.size is None and all(_could_be_degrees(zone.shape) for zone in self.zones)
        )

    def _projected(self, ground: "Ground") -> list[Zone]:
        return [
            replace(zone, shape=zone.shape.moved(lambda ring: ground.ring_pixels(ring, self.crs)))
            for zone in self.zones
            if isinstance(zone.shape, Polygons)
        ]

    def _check_pixels(self, source: Source) -> None:
        if self.crs or any(_under_a_pixel(zone.shape) for zone in self.zones):
            raise ImageError(
                f"{source.name}: {self.path} seems to hold map coordinates or fractions, "
                "and this image is no GeoTIFF on a map; give the zones in pixels"
            )
        width, height = source.original_width, source.original_height
        if self.size and not same_shape(self.size, (width, height)):
            raise ImageError(
                f"{source.name}: {width}×{height} is not the shape of the "
                f"{self.size[0]}×{self.size[1]} image that {self.path} is for; draw the zones again"
            )

    def _laid_out(self, zones: list[Zone], size: Size, source: Source) -> Layout:
        stretch = (source.width / size[0], source.height / size[1])
        zones = [replace(zone, shape=zone.shape.stretched(*stretch)) for zone in zones]
        layout = Layout(zones, source.width, source.height)
        if not layout.boxes:
            raise ImageError(
                f"{source.name}: no zone of {self.path} lies in the image; "
                "give x, y in pixels, or longitude, latitude for a GeoTIFF"
            )
        if unseen := [zone.name for zone in zones if zone.name not in layout.boxes]:
            log.warning("%s: these zones lie outside it: %s", source.name, ", ".join(unseen))
        return layout


def pixels_of(zone: Zone, window: Box) -> np.ndarray:
    xs, ys = np.arange(window.left, window.right), np.arange(window.top, window.bottom)
    return zone.shape.holds(xs + 0.5, ys + 0.5)


def occupancy(count: float, capacity: float | None) -> dict[str, float]:
    count = max(count, 0.0)
    if capacity is None:
        return {"count": count}
    free = max(capacity - count, 0.0)
    return {"count": count, "capacity": capacity, "free": free, "occupancy": count / capacity}


def same_shape(first: Size, second: Size) -> bool:
    return abs(first[0] * second[1] / (first[1] * second[0]) - 1) <= _SAME_SHAPE


def _box(shape: Shape) -> Box:
    left, top, right, bottom = shape.bounds()
    return Box(int(np.floor(left)), int(np.floor(top)), int(np.ceil(right)), int(np.ceil(bottom)))


def _could_be_degrees(shape: Shape) -> bool:
    left, top, right, bottom = np.abs(shape.bounds())
    return bool(max(left, right) <= 180 and max(top, bottom) <= 90)


def _under_a_pixel(shape: Shape) -> bool:
    if not isinstance(shape, Polygons):
        return False
    left, top, right, bottom = shape.bounds()
    return max(right - left, bottom - top) <= 1
