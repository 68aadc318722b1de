"""One pass over an image: plan its tiles, run them, and keep each one's core."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from edgecount_runtime.backends.base import Engine, Fill, Outputs
from edgecount_runtime.bundle.manifest import Manifest
from edgecount_runtime.bundle.readout import locate_peaks
from edgecount_runtime.errors import BudgetError
from edgecount_runtime.images.sources import Source
from edgecount_runtime.inference.budget import Budget, choose_tile
from edgecount_runtime.inference.coverage import cell_coverage
from edgecount_runtime.result import Core
from edgecount_runtime.tiling import Grid, Span, Tile
from edgecount_runtime.zones.placed import Box
from edgecount_runtime.zones.tally import BYTES_PER_PIXEL, Tally

if TYPE_CHECKING:
    from edgecount_runtime.outputs.heatmap import HeatMap


@dataclass(frozen=True)
class Pass:
    manifest: Manifest
    engine: Engine
    source: Source
    tally: Tally | None
    picture: "HeatMap | None"

    @property
    def cell_size(self) -> tuple[float, float]:
        """In pixels of the original."""
        source, stride = self.source, self.manifest.stride
        return (
            stride * source.original_width / source.width,
            stride * source.original_height / source.height,
        )

    def plan(self, budget: Budget, side: int | None, held: int) -> dict[Tile, bool]:
        """The tiles in reading order, and whether each is counted. `held` is spoken for."""
        source, grid = self.source, Grid(self.manifest.alignment, self.manifest.halo)
        area = self._area(grid)
        size = (area.right - area.left, area.bottom - area.top)
        held += sum(part.memory for part in (self.tally, self.picture) if part)
        try:
            shape = choose_tile(grid, *size, lambda *tile: held + self._cost(*tile), budget, side)
        except BudgetError as error:
            worth_advice = source.memory(1, 1) > budget.limit / 4
            advice = f", or {source.advice}" if source.advice and worth_advice else ""
            raise type(error)(f"{source.name}: {error}{advice}") from None
        tiles = (
            Tile(_shifted(x, area.left), _shifted(y, area.top))
            for x, y in grid.tiles(*size, *shape)
        )
        return {tile: not self.tally or self.tally.touches(tile) for tile in source.in_order(tiles)}

    def cores(self, plan: dict[Tile, bool]) -> Iterator[Core]:
        opaque: deque[np.ndarray | None] = deque()  # an engine may fill several tiles ahead
        x, y = next(iter(plan))
        shape = (x.stop - x.start, y.stop - y.start)
        self.engine.expect(*shape, tiles=sum(plan.values()))
        outputs = self.engine.run(*shape, self._fills(plan, opaque))
        counted = (tile for tile in plan if plan[tile])
        pixel_size = np.divide(self.cell_size, self.manifest.stride)
        for tile, maps in zip(counted, outputs, strict=True):
            core = self._core(tile, maps, opaque.popleft())
            yield self.tally.keep_inside(tile, core, pixel_size) if self.tally else core

    def _area(self, grid: Grid) -> Box:
        """With zones, only they and their halo need be looked at; but a picture shows it all."""
        image = Box(0, 0, self.source.width, self.source.height)
        if self.picture or not self.tally:
            return image
        return self.tally.layout.extent().grown(grid.halo, grid.alignment).within(image) or image

    def _cost(self, width: int, height: int) -> float:
        # Each cell is worked on in a few float arrays, and each transparent pixel in masks.
        per_pixel = 48 / self.manifest.stride**2 + 4 * self.source.has_alpha
        per_pixel += BYTES_PER_PIXEL * bool(self.tally)
        tile = self.engine.memory(width, height) + per_pixel * width * height
        return tile + self.source.memory(width, height)

    def _fills(self, plan: dict[Tile, bool], opaque: deque[np.ndarray | None]) -> Iterator[Fill]:
        def fill(tile: Tile, buffer: np.ndarray) -> None:
            opaque.append(self.source.fill(tile, buffer))
            if self.picture:
                self.picture.add_pixels(tile, buffer)

        for tile, counted in plan.items():
            if counted:
                yield partial(fill, tile)
            elif self.picture:
                self.picture.add_pixels(tile, self.source.tile_pixels(tile)[..., :3])

    def _core(self, tile: Tile, maps: Outputs, opaque: np.ndarray | None) -> Core:
        stride, readout = self.manifest.stride, self.manifest.readout
        rows, columns = tile.y.core(stride), tile.x.core(stride)
        cells = readout.cells(maps)[rows, columns]
        if opaque is not None:
            visible = cell_coverage(opaque[tile.y.core(), tile.x.core()], stride)
            cells = cells * (visible >= 0.5 if readout.kind == "peaks" else visible)
        points = None
        if readout.kind == "peaks":
            down, right = np.nonzero(cells)
            points = locate_peaks(maps["score"], down + rows.start, right + columns.start)
            points += (tile.x.start // stride, tile.y.start // stride)
            # The last cell may hang over the edge, and its point must not.
            edge = (self.source.original_width - 0.5, self.source.original_height - 0.5)
            points = np.minimum(points * self.cell_size, edge)
        return Core(tile.y.core_start // stride, tile.x.core_start // stride, cells, points)


def _shifted(span: Span, offset: int) -> Span:
    return Span(*(edge + offset for edge in span))
