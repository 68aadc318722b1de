"""Zones and lines as a file gives them, and placing them on an image."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from edgecount_runtime.errors import EdgecountError, ImageError
from edgecount_runtime.ground import GroundPlane, GroundPointError, PointsPlane
from edgecount_runtime.images.sources import Source
from edgecount_runtime.zones.geojson import Drawing, format_geojson, parse_geojson
from edgecount_runtime.zones.raster import ZoneRaster
from edgecount_runtime.zones.shapes import Line, Polygons, Shape, Size, Zone, counted_classes

log = logging.getLogger(__name__)

_SAME_SHAPE = 0.02  # 1920×1080 is often coded as 1920×1088
_FARTHEST = 1.1  # of a side; zones that reach further were drawn on a larger image
_MOST_NAMES = 8  # in one warning


@dataclass(frozen=True)
class Zones:
    """What a zones file holds, in its own coordinates. `read_zones` makes it.

    Attributes:
        path: The file; None for zones that were given in memory.
        zones: Each with a name, a shape and perhaps a capacity.
        size: The width and height of the image that they were drawn on, if that is known.
        crs: The coordinate system that the file names. By default pixels, or degrees on a GeoTIFF.
        lines: The counting lines.
        size_assumed: Whether `size` is only that of a stream's first frame.
        ground: The plane that its ground points give, in the pixels of `size`.
    """

    path: Path | None
    zones: list[Zone]
    size: Size | None = None
    crs: str | None = None
    lines: list[Line] = field(default_factory=list)
    size_assumed: bool = False
    ground: PointsPlane | None = None
    # Without a size, that of the first image that they were laid on. Copies share it.
    _first: list[Size] = field(default_factory=list, compare=False, repr=False)
    _last: dict[tuple[int, ...], ZoneRaster] = field(
        default_factory=dict, init=False, compare=False
    )

    @classmethod
    def from_geojson(cls, document: Any) -> "Zones":
        """From parsed GeoJSON: a FeatureCollection, a feature, a geometry or a list of them."""
        try:
            zones, lines, size, crs, ground = parse_geojson(document)
        except GroundPointError:
            raise  # it tells an editor which point to show
        except EdgecountError as fault:
            raise EdgecountError(f"the GeoJSON: {fault}") from None
        return cls(None, zones, size, crs, lines, ground=ground)

    def to_geojson(self) -> dict[str, Any]:
        """A FeatureCollection for `json.dump`. Zones that were painted in a mask have none."""
        return format_geojson(Drawing(self.zones, self.lines, self.size, self.crs, self.ground))

    def check_classes(self, names: Sequence[str]) -> None:
        """Refuse a zone or line that counts a class which is not among a model's `names`."""
        try:
            counted_classes([*self.zones, *self.lines], names)
        except EdgecountError as fault:
            raise EdgecountError(f"{self._origin}: {fault}") from None

    def drawn_on(self, size: Size) -> "Zones":
        """These zones, taken to be drawn on an image of this size unless they name one."""
        if self.size:
            return self
        self._assume_size("the video", size)
        return replace(self, size=size, size_assumed=True)

    def place(self, source: Source, ground: GroundPlane | None = None) -> ZoneRaster:
        original = (source.original_width, source.original_height)
        if ground and self.on_the_ground():
            return self._laid_out(self._projected(ground), original, source, on_map=True)
        key = (*original, source.width, source.height)
        if key not in self._last:  # frames of one size share a raster
            self._check_pixels(source.name, original)
            self._last.clear()
            self._last[key] = self._laid_out(self.zones, self.size or original, source)
        return self._last[key]

    def lines_on(self, size: Size, name: str = "the frame") -> list[Line]:
        """The counting lines in the pixels of an image of this width and height."""
        if not self.lines:
            return []
        self._check_pixels(name, size)
        stretch = np.divide(size, self.size or size) * (1, -1 if self.y_is_up else 1)
        lines = [replace(line, points=line.points * stretch) for line in self.lines]
        for line in lines:
            if (line.points.max(axis=0) <= 0).any() or (line.points.min(axis=0) >= size).any():
                raise ImageError(
                    f"{name}: the line {line.name!r} of {self._origin} lies outside its "
                    f"{size[0]}×{size[1]} pixels; move the line, or give the file an image_size"
                )
        return lines

    def projection_on(self, size: Size, name: str = "the frame") -> np.ndarray | None:
        """As `GroundPlane.projection`, for an image of this size, if there are ground points."""
        if self.ground is None:
            return None
        self._check_pixels(name, size)
        drawn_on = self.size or size
        stretch = np.divide(size, drawn_on) * (1, -1 if self.y_is_up else 1)
        pixels = self.ground.pixels * stretch
        for point in np.flatnonzero((np.abs(pixels / size - 0.5) > _FARTHEST - 0.5).any(axis=1)):
            raise ImageError(
                f"{name}: ground point {point + 1} of {self._origin} lies outside its "
                f"{size[0]}×{size[1]} pixels; move the point, or correct the file's image_size"
            )
        plane = PointsPlane(self.ground.pixels * np.sign(stretch), self.ground.metres)
        return np.diag([*np.abs(stretch), 1]) @ plane.projection(drawn_on)

    @property
    def _origin(self) -> str:
        return str(self.path or "the GeoJSON")

    @cached_property
    def y_is_up(self) -> bool:
        """A GIS hangs a plain photo below its origin, so what is drawn on it has a negative y."""
        heights = [edge for zone in self.zones for edge in zone.shape.bounds()[1::2]]
        heights += [y for line in self.lines for y in line.points[:, 1]]
        heights += self.ground.pixels[:, 1].tolist() if self.ground else []
        if is_up := bool(max(heights) < -0.2 * min(heights)):
            log.warning("%s lies above the image, so its y is taken to point up", self._origin)
        return is_up

    def on_the_ground(self) -> bool:
        """Whether, on a map, they are in its coordinates and not in its pixels."""
        return self.crs is not None or (
            self.size is None and all(_could_be_degrees(zone.shape) for zone in self.zones)
        )

    def _projected(self, ground: GroundPlane) -> list[Zone]:
        return [
            replace(zone, shape=zone.shape.moved(lambda ring: ground.ring_pixels(ring, self.crs)))
            for zone in self.zones
            if isinstance(zone.shape, Polygons)
        ]

    def _check_pixels(self, name: str, size: Size) -> None:
        tiny = any(_under_a_pixel(zone.shape) for zone in self.zones) or any(
            np.ptp(line.points, axis=0).max() <= 1 for line in self.lines
        )
        # A GIS names its project's coordinate system even over a plain photo.
        if tiny or (self.crs and not self.y_is_up):
            raise ImageError(
                f"{name}: {self._origin} seems to hold map coordinates or fractions, "
                "and this image is no GeoTIFF on a map; give the zones in pixels"
            )
        if not self.size:
            self._assume_size(name, size)
        elif not same_shape(self.size, size):
            raise ImageError(
                f"{name}: {size[0]}×{size[1]} is not the shape of the {self.size[0]}×"
                f"{self.size[1]} image that {self._origin} is for; draw the zones again"
            )

    def _assume_size(self, name: str, size: Size) -> None:
        """Zones in pixels fit only one size of image, and the first one's is the best guess."""
        remedy = "give it an image_size, or give `zones_size`"
        if not self._first and self.path:
            message = "%s has no image_size, so it is taken to be drawn on %d×%d pixels; if not, %s"
            log.warning(message, self.path, *size, remedy)
        if not self._first:
            self._first.append(size)
        first = self._first[0]
        fault = (
            f"{name}: it is {size[0]}×{size[1]}, and {self._origin} was taken to be drawn on "
            f"{first[0]}×{first[1]}; {remedy}"
        )
        if size[0] != first[0] and size[1] != first[1]:
            raise ImageError(fault)
        if size != first:  # cropped or padded at one edge, which leaves the pixels where they were
            log.warning("%s", fault)

    def _laid_out(
        self, zones: list[Zone], size: Size, source: Source, on_map: bool = False
    ) -> ZoneRaster:
        across, down = source.width / size[0], source.height / size[1]
        down *= -1 if not on_map and self.y_is_up else 1
        zones = [replace(zone, shape=zone.shape.stretched(across, down)) for zone in zones]
        assumed = self.size_assumed or not (on_map or self.size)
        raster = ZoneRaster(zones, source.width, source.height, assumed)
        if not raster.boxes:
            raise ImageError(
                f"{source.name}: no zone of {self._origin} lies in the image; "
                "give x, y in pixels, or longitude, latitude for a GeoTIFF"
            )
        right, bottom = np.max([zone.shape.bounds()[2:] for zone in zones], axis=0)
        if assumed and self.path and max(right / source.width, bottom / source.height) > _FARTHEST:
            raise ImageError(
                f"{source.name}: the zones of {self.path} reach well outside its {size[0]}×"
                f"{size[1]} pixels; give the size that they were drawn on, as `zones_size`"
            )
        shares = list(zip((zone.name for zone in zones), raster.outside, strict=True))
        if names := [name for name, share in shares if share == 1]:
            log.warning("%s: these zones lie outside it: %s", source.name, _listed(names))
        if names := [name for name, share in shares if 0.5 <= share < 1]:
            message = "%s: these zones lie mostly outside it, and only what is in view counts: %s"
            log.warning(message, source.name, _listed(names))
        return raster


def same_shape(first: Size, second: Size) -> bool:
    return abs(first[0] * second[1] / (first[1] * second[0]) - 1) <= _SAME_SHAPE


def _listed(names: list[str]) -> str:
    more = len(names) - _MOST_NAMES
    return ", ".join(names[:_MOST_NAMES]) + (f" and {more} more" if more > 0 else "")


def _could_be_degrees(shape: Shape) -> bool:
    left, top, right, bottom = np.abs(shape.bounds())
    return bool(max(left, right) <= 180 and max(top, bottom) <= 90)


def _under_a_pixel(shape: Shape) -> bool:
    if not isinstance(shape, Polygons):
        return False
    left, top, right, bottom = shape.bounds()
    return max(right - left, bottom - top) <= 1
