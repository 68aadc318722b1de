"""Tiled inference: plan an image's tiles within the budget, and run them on an engine."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import product

import numpy as np

from edgecount_runtime.backends.base import Engine, Fill, Outputs, Shape
from edgecount_runtime.backends.pool import EnginePool
from edgecount_runtime.detection.budget import Budget, Cost, choose_tile
from edgecount_runtime.detection.detector import Collector
from edgecount_runtime.detection.gpu_frames import GpuFrame
from edgecount_runtime.errors import BudgetError
from edgecount_runtime.geometry.tiling import Box, Grid, Span, Tile
from edgecount_runtime.images.sources import Source

# For its place in the plan. A gigapixel image under a small budget has tens of thousands.
_BYTES_PER_TILE = 200

Run = Iterator[tuple[Tile, Outputs, np.ndarray | None]]


@dataclass(slots=True)
class _Job:
    tile: Tile
    wanted: bool  # otherwise it is read only for its pixels, if at all
    opaque: np.ndarray | None = None  # set when it is filled, if some pixels are transparent


@dataclass(frozen=True)
class Tiler:
    """What every kind of detector shares. The tiles' side is the engine's, if its spec has one.

    Attributes:
        pool: Its engine runs the tiles, and its spare ones go if their memory is needed.
        grid: What the network demands of its tiles.
        exact: Whether its outputs are the same wherever the tiles lie.
        bytes_per_pixel: What reading a tile's outputs takes.
        frame: The image, if the engine holds it and makes its own tiles.
    """

    pool: EnginePool
    grid: Grid
    exact: bool
    bytes_per_pixel: float
    frame: GpuFrame | None = None

    @property
    def engine(self) -> Engine:
        return self.pool.engine

    def run(self, source: Source, collectors: Sequence[Collector], budget: Budget) -> Run:
        """Each tile that the collectors want, its outputs, and its opaque pixels if any are not."""
        yield from self._run(source, collectors, *self.plan(source, collectors, budget))

    def _run(
        self, source: Source, collectors: Sequence[Collector], shape: Shape, tiles: list[Tile]
    ) -> Run:
        jobs = [_Job(each, collectors[0].accepts(each)) for each in tiles]
        wanted = [job for job in jobs if job.wanted]
        if self.frame:
            yield from self.frame.run(source, tiles, {job.tile for job in wanted}, collectors)
            return
        self.engine.expect(*shape, tiles=len(wanted))
        outputs = self.engine.run(*shape, _fills(source, jobs, collectors))
        for job, maps in zip(wanted, outputs, strict=True):
            yield job.tile, maps, job.opaque
            job.opaque = None

    def run_aside(self, source: Source, budget: Budget) -> Run:
        """All tiles of a small image. With room, the engine stays ready for the large one's."""
        budget_aside = budget.holding(int(self.pool.spare_memory))
        if companion := self.engine.companion(budget_aside.room):
            engine, overhead = companion
            aside = replace(self, pool=EnginePool(engine))
            budget_aside = budget_aside.holding(int(overhead))
            with suppress(BudgetError):
                return aside._run(source, [Collector()], *aside.plan(source, [], budget_aside))
        return self.run(source, [Collector()], budget)

    def plan(
        self, source: Source, collectors: Sequence[Collector], budget: Budget
    ) -> tuple[Shape, list[Tile]]:
        """The tiles' shape, and the tiles in reading order. What is left goes to the collectors."""
        grid, area = self.grid, self._area(source, collectors)
        size = (area.right - area.left, area.bottom - area.top)
        cost = self._cost(source, collectors, size)
        shape = self.choose(source, collectors, budget, size, cost, self.engine.spec.tile)
        columns = (_shifted(x, area.left) for x in grid.spans(size[0], shape[0]))
        rows = (_shifted(y, area.top) for y in grid.spans(size[1], shape[1]))
        return shape, source.in_order(Tile(x, y) for y, x in product(rows, columns))

    def choose(
        self,
        source: Source,
        collectors: Sequence[Collector],
        budget: Budget,
        size: Shape,
        cost: Cost,
        side: int | None,
    ) -> Shape:
        """The tiles' shape for an area of this size. `cost` leaves out the spare engines."""
        wishes = [collector.optional_memory(budget.room) for collector in collectors]
        left = budget.holding(int(self.pool.spare_memory))
        try:
            shape = choose_tile(self.grid, *size, cost, left, side, sum(wishes))
        except BudgetError as error:
            if self.pool.close_spares():
                return self.choose(source, collectors, budget, size, cost, side)
            worth_advice = source.memory(1, 1) > budget.limit / 4
            advice = f", or {source.advice}" if source.advice and worth_advice else ""
            raise type(error)(f"{source.name}: {error}{advice}") from None
        free = left.room - cost(*shape)
        for collector, wish in zip(collectors, wishes, strict=True):
            if wish > 0:
                collector.grant(wish * (free / sum(wishes)))
        return shape

    def _area(self, source: Source, collectors: Sequence[Collector]) -> Box:
        """With zones, only they and their halo need be looked at; but a picture shows it all."""
        image = Box(0, 0, source.width, source.height)
        extent = collectors[0].extent() if collectors and self.exact else None
        if extent is None or any(collector.needs_pixels for collector in collectors):
            return image
        return extent.grown(self.grid.halo, self.grid.alignment).within(image) or image

    def _cost(self, source: Source, collectors: Sequence[Collector], size: Shape) -> Cost:
        per_pixel = self.bytes_per_pixel + 4 * source.has_alpha  # in masks
        per_pixel += sum(collector.bytes_per_pixel for collector in collectors)
        held = sum(collector.memory for collector in collectors)

        def cost(width: int, height: int) -> float:
            tile = self.engine.memory(width, height) + per_pixel * width * height
            tiles = self.grid.tiles_along(size[0], width) * self.grid.tiles_along(size[1], height)
            return held + _BYTES_PER_TILE * tiles + tile + source.memory(width, height)

        return cost


def _fills(source: Source, jobs: list[_Job], collectors: Sequence[Collector]) -> Iterator[Fill]:
    viewers = [collector for collector in collectors if collector.needs_pixels]

    def fill(job: _Job, buffer: np.ndarray) -> None:
        job.opaque = source.fill(job.tile, buffer)
        for collector in collectors:
            collector.add_pixels(job.tile, buffer)

    for job in jobs:
        if job.wanted:
            yield partial(fill, job)
            continue
        for viewer in viewers:
            viewer.add_pixels(job.tile, source.tile_pixels(job.tile)[..., :3])


def _shifted(span: Span, offset: int) -> Span:
    return Span(*(edge + offset for edge in span))
