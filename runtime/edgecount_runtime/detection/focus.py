"""Running the network on only a part of a frame."""

from collections.abc import Callable

import numpy as np

from edgecount_runtime.detection.auto_scale import Sizes
from edgecount_runtime.detection.detector import Collector, Geometry, TileResult
from edgecount_runtime.geometry.tiling import Box, Tile


class Focus(Collector):
    """As the first collector, it asks for the tiles of `area`, and for those that `zones` want.

    `area` is in pixels of the original. Every object whose centre it holds is found as it would
    be in the whole image.
    """

    def __init__(self, area: Box, zones: Collector | None) -> None:
        self._area, self._zones = area, zones

    def start(self, geometry: Geometry) -> None:
        self._box = self._area.scaled(*1 / geometry.pixel_size).grown(geometry.detector.reach, 1)

    def extent(self) -> Box:
        zones = self._zones.extent() if self._zones else None
        return self._box.joined(zones or self._box)

    def accepts(self, tile: Tile) -> bool:
        return bool(tile.core_box.within(self._box) or (self._zones and self._zones.accepts(tile)))


class SizesWithin(Sizes):
    """Only of the objects in `area`, so that they do not show which other tiles were run."""

    def __init__(self, area: Box) -> None:
        super().__init__()
        self._area = area

    def add_pixels(self, tile: Tile, pixels: np.ndarray) -> None:
        """Only a search needs the sharpness, and it looks at whole frames."""

    def offer_pixels(self, tile: Tile, read: Callable[[], np.ndarray]) -> None:
        """Likewise."""

    def add(self, core: TileResult) -> None:
        assert core.objects is not None
        objects = core.objects[self._area.holds(core.objects.xy)]
        self.include(objects, len(objects))
