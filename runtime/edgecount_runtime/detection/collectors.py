"""Collectors reduce each tile's result as it arrives, so that no whole map need be held."""

import logging
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from edgecount_runtime.bundle.manifest import Manifest
from edgecount_runtime.errors import EdgecountError
from edgecount_runtime.geometry.objects import Objects
from edgecount_runtime.geometry.tiling import Box, Tile
from edgecount_runtime.images.sources import Source
from edgecount_runtime.system.arguments import check_fraction
from edgecount_runtime.system.memory import format_size

log = logging.getLogger(__name__)

# Shares of the room in the budget. More would squeeze the tiles.
_DENSITY_SHARE, _OBJECTS_SHARE = 0.1, 0.25
_BYTES_PER_OBJECT = 80  # 32 to hold it, and the rest while the objects are joined and sorted
_PIXELS_PER_OBJECT = 512  # denser than a full car park
_ALWAYS_KEPT = 4096  # objects, which fit in the margin of any estimate
_PARTS_JOINED = 256  # at a time, since the arrays of one tile cost as much as twenty objects


@dataclass(frozen=True)
class Geometry:
    """How the cells of a network's maps lie on one image."""

    source: Source
    manifest: Manifest

    @property
    def shape(self) -> tuple[int, int]:
        """The rows and columns of the whole map."""
        stride = self.manifest.stride
        return -(-self.source.height // stride), -(-self.source.width // stride)

    @property
    def cell_size(self) -> tuple[float, float]:
        """In pixels of the original."""
        source, stride = self.source, self.manifest.stride
        return (
            stride * source.original_width / source.width,
            stride * source.original_height / source.height,
        )

    @property
    def pixel_size(self) -> np.ndarray:
        """The width and height of one of the network's pixels, in pixels of the original."""
        return np.divide(self.cell_size, self.manifest.stride)


@dataclass(frozen=True)
class TileResult:
    """The part of one tile's result that is kept. It is valid until the next one arrives."""

    tile: Tile
    row: int  # of its first cell, in the whole map
    column: int
    cells: np.ndarray  # objects per cell
    shares: np.ndarray | None  # classes × rows × columns, adding up to 1 in each cell
    objects: Objects | None  # in pixels of the upright original
    object_cells: np.ndarray | None  # N×2: each object's row and column in `cells`
    locate: Callable[[float], Objects]  # all of the core's objects above another threshold
    visible: np.ndarray | None = None  # each cell's share that is not transparent, if any is


class Collector:
    """Receives every core of an image, in whatever order the file gives them.

    Cores pass through a list of collectors in order, and one may hand on less than it got, as
    zones do. So the first of the list decides which tiles need be run at all.
    """

    memory: float = 0  # bytes that it needs for this image, known after `start`
    bytes_per_pixel: float = 0  # and for each pixel of a tile, while it works on one
    needs_pixels = False  # whether `add_pixels` is called, for every tile

    def start(self, geometry: Geometry) -> None:
        """An image begins. Forget the last one."""

    def optional_memory(self, room: int) -> float:
        """Bytes that it would like to have, out of so many, but can do without."""
        return 0

    def grant(self, memory: float) -> None:
        """Its part of what the tiles leave free, which may be more or less than it would like."""

    def extent(self) -> Box | None:
        """The part of the image that it accepts tiles from, if that is not all of it."""
        return None

    def accepts(self, tile: Tile) -> bool:
        """False for a tile of which it would hand on nothing."""
        return True

    def add_pixels(self, tile: Tile, pixels: np.ndarray) -> None:
        """The tile's RGB pixels, as the network sees them."""

    def add(self, core: TileResult) -> TileResult | None:
        """Take a core. Return another one to change what the later collectors get."""
        return None


class Totals(Collector):
    """The count, and each class's part of it."""

    def start(self, geometry: Geometry) -> None:
        self._names = geometry.manifest.class_names
        self._classes = np.zeros(len(self._names))
        self.sum = 0.0

    def add(self, core: TileResult) -> None:
        self.sum += float(core.cells.sum(dtype=np.float64))
        if core.shares is not None:
            self._classes += (core.cells * core.shares).sum(axis=(1, 2), dtype=np.float64)

    @property
    def count(self) -> float:
        return max(self.sum, 0.0)  # a user's network may give negative density

    @property
    def classes(self) -> dict[str, float]:
        """They add up to `count`, which rounding or a negative density would otherwise spoil."""
        if len(self._names) == 1:
            return {self._names[0]: self.count}
        parts = self._classes.clip(0)
        shares = parts / parts.sum() if parts.any() else parts
        return dict(zip(self._names, (shares * self.count).tolist(), strict=True))


class DensityMap(Collector):
    """The whole map of objects per cell, if there is room for it."""

    density: np.ndarray | None = None

    def start(self, geometry: Geometry) -> None:
        self._shape, self.density = geometry.shape, None
        self._size = 4 * self._shape[0] * self._shape[1]

    def optional_memory(self, room: int) -> float:
        return self._size if self._size <= _DENSITY_SHARE * room else 0

    def grant(self, memory: float) -> None:
        if memory >= self._size:
            self.density = np.zeros(self._shape, np.float32)

    def add(self, core: TileResult) -> None:
        if self.density is not None:
            rows, columns = core.cells.shape
            self.density[core.row :, core.column :][:rows, :columns] = core.cells


class ObjectList(Collector):
    """The objects that reach it with at least `min_score`, for as long as the budget holds them."""

    def __init__(self, min_score: float | None = None) -> None:
        check_fraction("min_score", min_score)
        self.min_score = min_score or 0.0
        self.found = self._capacity = self._joined = 0
        self._parts: list[Objects] = []
        self._sorted: Objects | None = None

    def start(self, geometry: Geometry) -> None:
        self._source, self._parts, self._sorted = geometry.source, [], None
        self.found, self._capacity, self._joined = 0, _ALWAYS_KEPT, 0

    def optional_memory(self, room: int) -> float:
        expected = self._source.width * self._source.height / _PIXELS_PER_OBJECT
        return min(expected * _BYTES_PER_OBJECT, _OBJECTS_SHARE * room)

    def grant(self, memory: float) -> None:
        self._capacity = _ALWAYS_KEPT + int(memory // _BYTES_PER_OBJECT)

    def add(self, core: TileResult) -> None:
        if core.objects is not None:
            self._keep(core.objects[core.objects.score >= self.min_score])

    @property
    def objects(self) -> Objects | None:
        """Sorted by y and then x, so that the order does not show the tiling.

        None, with a warning, if they were too many for the budget.
        """
        if self.found > self._capacity:
            log.warning(
                "%s: the positions of its %d objects do not fit in the memory budget, so only the "
                "counts are kept; raise `max_memory` by %s",
                self._source.name,
                self.found,
                format_size(self.found * _BYTES_PER_OBJECT / _OBJECTS_SHARE),
            )
            return None
        if self._sorted is None:
            joined = Objects.concatenate(self._parts)
            self._parts.clear()
            self._sorted = joined[np.lexsort(joined.xy.T)]
        return self._sorted

    def _keep(self, objects: Objects) -> None:
        self.found += len(objects)
        if self.found > self._capacity:
            self._parts.clear()
        elif len(objects):
            self._parts.append(objects)
        if len(self._parts) >= self._joined + _PARTS_JOINED:
            self._parts[self._joined :] = [Objects.concatenate(self._parts[self._joined :])]
            self._joined += 1


class AllObjects(ObjectList):
    """Every object whose score is above `min_score`, which may be below the model's threshold.

    Given to `Counter.count`, it comes before the zones, and so sees the whole image.
    """

    def start(self, geometry: Geometry) -> None:
        if geometry.manifest.object_locator is None:
            raise EdgecountError("this model finds no positions; export it again")
        super().start(geometry)

    def add(self, core: TileResult) -> None:
        self._keep(core.locate(self.min_score))
