"""The contract between a model and all that uses its objects: zones, bays, tracks and pictures."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Protocol

import numpy as np

from edgecount_runtime.bundle.classes import ObjectClass
from edgecount_runtime.detection.budget import Budget
from edgecount_runtime.geometry.objects import Objects
from edgecount_runtime.geometry.tiling import Box, Tile
from edgecount_runtime.images.sources import Source

Rescale = Callable[[float], Source]  # opens the same image at a scale


class Detector(Protocol):
    """From an image to its objects, and to a density map where the model has one.

    It hands them over tile by tile, so that an image of any size fits the budget.

    Attributes:
        name: What messages call it.
        classes: The table that an object's `class_id` refers to. It is never empty.
        names_classes: False where that table is only the one class "object".
        threshold: The score above which a candidate is an object. None if it finds no positions.
        counts_objects: Whether the count is the number of objects, and not a density map's sum.
        has_sizes: Whether its objects have a width and a height.
        usual_size: The median side of the objects that it learnt, if that is known.
        least_size: Likewise the side that only a twentieth of them were under.
        stride: The side of the cells in which its count is mapped.
        reach: How far outside a tile's core the objects of that core may lie.

    Lengths are in pixels of the image as it was resized for the model.
    """

    name: str
    classes: Sequence[ObjectClass]
    names_classes: bool
    threshold: float | None
    counts_objects: bool
    has_sizes: bool
    usual_size: float | None
    least_size: float | None
    stride: int
    reach: int

    def detect(
        self,
        source: Source,
        collectors: Sequence["Collector"],
        budget: Budget,
        rescale: Rescale | None = None,
    ) -> int:
        """Pass each tile's result through collectors that have started. Returns how many ran.

        It first grants them what its tiles leave of the budget, which a `Tiler` does for it.
        `rescale` is given where some objects may be much nearer than the rest.
        """

    def check_fits(self, source: Source, budget: Budget) -> None:
        """Raise the BudgetError that `detect` would for a bare count, without reading a pixel."""


@dataclass(frozen=True)
class Geometry:
    """How a detector's cells lie on one image."""

    source: Source
    detector: Detector

    @property
    def shape(self) -> tuple[int, int]:
        """The rows and columns of the whole map."""
        stride = self.detector.stride
        return -(-self.source.height // stride), -(-self.source.width // stride)

    @property
    def cell_size(self) -> tuple[float, float]:
        """In pixels of the original."""
        source, stride = self.source, self.detector.stride
        return (
            stride * source.original_width / source.width,
            stride * source.original_height / source.height,
        )

    @cached_property
    def pixel_size(self) -> np.ndarray:
        """The width and height of one of the network's pixels, in pixels of the original."""
        return np.divide(self.cell_size, self.detector.stride)


@dataclass(frozen=True)
class TileResult:
    """What lies in one tile's core. It is valid until the next one arrives."""

    tile: Tile
    row: int  # of its first cell, in the whole map
    column: int
    cells: np.ndarray  # the count in each cell
    objects: Objects | None  # in pixels of the upright original
    locate: Callable[[float], Objects]  # all of the core's objects above another threshold
    object_cells: np.ndarray | None = None  # N×2 rows and columns, if the objects are the count
    shares: np.ndarray | None = None  # if not: classes × rows × columns, adding up to 1 in a cell
    visible: np.ndarray | None = None  # each cell's share that is opaque and in a zone, if not all

    @classmethod
    def of_objects(
        cls,
        geometry: Geometry,
        tile: Tile,
        objects: Objects,
        locate: Callable[[float], Objects],
        visible: np.ndarray | None = None,
    ) -> "TileResult":
        """For a detector that counts objects, and knows no cell but that of each one's centre."""
        stride = geometry.detector.stride
        first = np.array([tile.y.core_start, tile.x.core_start]) // stride
        shape = np.array([span.core(stride).stop - span.core(stride).start for span in tile[::-1]])
        places = (
            ((objects.xy // geometry.cell_size)[:, ::-1] - first).clip(0, shape - 1).astype(int)
        )
        row, column = first.tolist()
        return cls(
            tile, row, column, _mapped(places, shape), objects, locate, places, None, visible
        )

    def keeping(self, kept: np.ndarray) -> "TileResult":
        """With only the objects that `kept` marks. Where they are the count, that falls too."""
        assert self.objects is not None
        if self.object_cells is None:
            return replace(self, objects=self.objects[kept])
        places = self.object_cells[kept]
        cells = _mapped(places, np.array(self.cells.shape))
        return replace(self, objects=self.objects[kept], object_cells=places, cells=cells)


class Collector:
    """Receives every core of an image, in whatever order the file gives them.

    Cores pass through a list of collectors in order, and one may hand on less than it got, as
    zones do. So the first of the list decides which tiles need be run at all.
    """

    memory: float = 0  # bytes that it needs for this image, known after `start`
    bytes_per_pixel: float = 0  # and for each pixel of a tile, while it works on one
    needs_pixels = False  # whether `add_pixels` must be called for the tiles that are not run, too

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
        """The tile's RGB pixels, as the network sees them. They come before its core."""

    def offer_pixels(self, tile: Tile, read: Callable[[], np.ndarray]) -> None:
        """In place of `add_pixels` where a GPU made the tile, which `read` has to make again."""
        if type(self).add_pixels is not Collector.add_pixels:
            self.add_pixels(tile, read())

    def add(self, core: TileResult) -> TileResult | None:
        """Take a core. Return another one to change what the later collectors get."""
        return None

    def finish(self) -> None:
        """The last core has come. Raise an ImageError if what was collected is not whole."""


def _mapped(places: np.ndarray, shape: np.ndarray) -> np.ndarray:
    cells = np.zeros(shape, np.float32)
    np.add.at(cells, tuple(places.T), 1)
    return cells
