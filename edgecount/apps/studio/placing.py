"""Between the coordinates of a zones file and the pixels of an image, as `count` has it."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from edgecount_runtime.ground import GroundPlane
from edgecount_runtime.images import open_image
from edgecount_runtime.zones import Zones


@dataclass(frozen=True)
class Placement:
    size: tuple[int, int]  # of the image
    stretch: tuple[float, float] = (1.0, 1.0)
    on_map: GroundPlane | None = None
    crs: str | None = None

    @classmethod
    def of(cls, zones: Zones | None, crs: str | None, image: Path) -> "Placement":
        """It raises the error that `count` would, if they do not fit this image.

        `crs` is the file's, which says where the first shape of an empty layer belongs.
        """
        with open_image(image) as opened:
            size, ground = (opened.width, opened.height), opened.raster and opened.raster.ground
            if zones and zones.zones:
                zones.place(opened.source(1.0), ground or None)
        if ground and (zones.on_the_ground() if zones else crs):
            return cls(size, on_map=ground, crs=crs)
        if zones is None:
            return cls(size, (1, -1 if crs else 1))
        zones.lines_on(size, image.name)
        zones.projection_on(size, image.name)
        across, down = np.divide(size, zones.size or size)
        return cls(size, (across, -down if zones.y_is_up else down))

    def to_image(self, points: np.ndarray) -> np.ndarray:
        if self.on_map is None:
            return points * self.stretch
        cut_up = self.on_map.ring_pixels(points, self.crs)
        return cut_up[:: len(cut_up) // len(points)]

    def to_file(self, pixels: np.ndarray) -> np.ndarray:
        if self.on_map is None:
            return (pixels / self.stretch).round(2) + 0.0  # which turns −0 into 0
        from edgecount_runtime.ground import reproject  # only maps need rasterio

        degrees = self.on_map.degrees(pixels)
        return (reproject(degrees, "EPSG:4326", self.crs) if self.crs else degrees).round(9)
