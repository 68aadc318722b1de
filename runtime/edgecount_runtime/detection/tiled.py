"""Tiled inference: plan an image's tiles, run them, and hand each one's core to the collectors."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product

import numpy as np

from edgecount_runtime.backends.base import Engine, Fill
from edgecount_runtime.bundle.readout import Maps, PeakDecoder, Peaks, class_shares, objects_at
from edgecount_runtime.detection.budget import Budget, Cost, choose_tile
from edgecount_runtime.detection.collectors import Collector, Geometry, TileResult, Totals
from edgecount_runtime.detection.coverage import cell_coverage
from edgecount_runtime.detection.model import Model
from edgecount_runtime.errors import BudgetError, BundleError
from edgecount_runtime.geometry.objects import Objects
from edgecount_runtime.geometry.tiling import Box, Grid, Span, Tile
from edgecount_runtime.images.sources import Source

# For its place in the plan. A gigapixel image under a small budget has tens of thousands.
_BYTES_PER_TILE = 200


@dataclass(slots=True)
class _Job:
    tile: Tile
    wanted: bool  # otherwise it is read only for its pixels, if at all
    opaque: np.ndarray | None = None  # set when it is filled, if some pixels are transparent


def count_tiles(
    model: Model,
    source: Source,
    budget: Budget,
    collectors: Sequence[Collector],
    tile: int | None = None,
) -> int:
    """Run a model over an image within a budget, and return how many tiles that took.

    `tile` is the tiles' side in pixels. By default it is the one that does the least work.
    """
    with model.lock:
        engine, geometry = model.engine, Geometry(source, model.manifest)
        for collector in collectors:
            collector.start(geometry)
        shape, tiles = _plan(engine, geometry, budget, collectors, tile)
        jobs = [_Job(each, collectors[0].accepts(each)) for each in tiles]
        wanted = [job for job in jobs if job.wanted]
        engine.expect(*shape, tiles=len(wanted))
        outputs = engine.run(*shape, _fills(source, jobs, collectors))
        for job, maps in zip(wanted, outputs, strict=True):
            _check_shapes(model, maps, *shape)
            core = _read_core(geometry, job, maps)
            job.opaque = None
            for collector in collectors:
                core = collector.add(core) or core
    return len(wanted)


def check_fits(model: Model, source: Source, budget: Budget, tile: int | None = None) -> None:
    """Raise the BudgetError that a bare count would, without reading a pixel."""
    _plan(model.engine, Geometry(source, model.manifest), budget, [Totals()], tile)


def _plan(
    engine: Engine,
    geometry: Geometry,
    budget: Budget,
    collectors: Sequence[Collector],
    side: int | None,
) -> tuple[tuple[int, int], list[Tile]]:
    """The tiles' shape, and the tiles in reading order. What is left goes to the collectors."""
    source, manifest = geometry.source, geometry.manifest
    grid = Grid(manifest.alignment, manifest.halo)
    area = _area(source, grid, collectors)
    size = (area.right - area.left, area.bottom - area.top)
    cost = _tile_cost(engine, geometry, collectors, grid, size)
    wishes = [collector.optional_memory(budget.room) for collector in collectors]
    try:
        shape = choose_tile(grid, *size, cost, budget, side, spare=sum(wishes))
    except BudgetError as error:
        if engine.close_spares():
            return _plan(engine, geometry, budget, collectors, side)
        worth_advice = source.memory(1, 1) > budget.limit / 4
        advice = f", or {source.advice}" if source.advice and worth_advice else ""
        raise type(error)(f"{source.name}: {error}{advice}") from None
    free = budget.room - cost(*shape)
    for collector, wish in zip(collectors, wishes, strict=True):
        if wish > 0:
            collector.grant(wish * (free / sum(wishes)))
    columns = (_shifted(x, area.left) for x in grid.spans(size[0], shape[0]))
    rows = (_shifted(y, area.top) for y in grid.spans(size[1], shape[1]))
    return shape, source.in_order(Tile(x, y) for y, x in product(rows, columns))


def _area(source: Source, grid: Grid, collectors: Sequence[Collector]) -> Box:
    """With zones, only they and their halo need be looked at; but a picture shows it all."""
    image, extent = Box(0, 0, source.width, source.height), collectors[0].extent()
    if extent is None or any(collector.needs_pixels for collector in collectors):
        return image
    return extent.grown(grid.halo, grid.alignment).within(image) or image


def _tile_cost(
    engine: Engine,
    geometry: Geometry,
    collectors: Sequence[Collector],
    grid: Grid,
    size: tuple[int, int],
) -> Cost:
    source, manifest = geometry.source, geometry.manifest
    # Each cell is worked on in a few float arrays, and each transparent pixel in masks.
    per_cell = 48 + 16 * max(sum(manifest.channels.values()) - 2, 0)
    per_pixel = per_cell / manifest.stride**2 + 4 * source.has_alpha
    per_pixel += sum(collector.bytes_per_pixel for collector in collectors)
    held = sum(collector.memory for collector in collectors)

    def cost(width: int, height: int) -> float:
        tile = engine.memory(width, height) + per_pixel * width * height
        plan = (
            _BYTES_PER_TILE * grid.tiles_along(size[0], width) * grid.tiles_along(size[1], height)
        )
        return held + plan + tile + source.memory(width, height)

    return cost


def _fills(source: Source, jobs: list[_Job], collectors: Sequence[Collector]) -> Iterator[Fill]:
    viewers = [collector for collector in collectors if collector.needs_pixels]

    def fill(job: _Job, buffer: np.ndarray) -> None:
        job.opaque = source.fill(job.tile, buffer)
        for viewer in viewers:
            viewer.add_pixels(job.tile, buffer)

    for job in jobs:
        if job.wanted:
            yield partial(fill, job)
            continue
        for viewer in viewers:
            viewer.add_pixels(job.tile, source.tile_pixels(job.tile)[..., :3])


def _check_shapes(model: Model, maps: Maps, width: int, height: int) -> None:
    stride = model.manifest.stride
    for name, channels in model.manifest.channels.items():
        if maps[name].shape != (channels, height // stride, width // stride):
            raise BundleError(
                f"{model.bundle.folder} is damaged (its manifest does not describe the model's "
                f"'{name}'); copy or export it again"
            )


def _read_core(geometry: Geometry, job: _Job, maps: Maps) -> TileResult:
    manifest, tile = geometry.manifest, job.tile
    stride, readout, locator = manifest.stride, manifest.readout, manifest.object_locator
    rows, columns = tile.y.core(stride), tile.x.core(stride)
    cells, visible = readout.cells(maps)[rows, columns], None
    if job.opaque is not None:
        visible = cell_coverage(job.opaque[tile.y.core(), tile.x.core()], stride)
        cells = cells * readout.weights(visible)

    def peaks_above(threshold: float) -> np.ndarray:
        assert locator
        peaks = PeakDecoder(threshold, locator.radius).peaks(maps)[rows, columns]
        return np.argwhere(peaks if visible is None else peaks & (visible >= 0.5))

    def locate(threshold: float) -> Objects:
        return _objects(geometry, tile, maps, peaks_above(threshold))

    objects = peaks = None
    if locator:
        peaks = np.argwhere(cells) if isinstance(readout, Peaks) else peaks_above(locator.threshold)
        objects = _objects(geometry, tile, maps, peaks)
    shares = class_shares({name: values[:, rows, columns] for name, values in maps.items()})
    row, column = tile.y.core_start // stride, tile.x.core_start // stride
    return TileResult(tile, row, column, cells, shares, objects, peaks, locate, visible)


def _objects(geometry: Geometry, tile: Tile, maps: Maps, peaks: np.ndarray) -> Objects:
    """`peaks` are rows and columns of the tile's core. The result is in pixels of the original."""
    source, stride = geometry.source, geometry.manifest.stride
    rows, columns = peaks[:, 0] + tile.y.core(stride).start, peaks[:, 1] + tile.x.core(stride).start
    found = objects_at(maps, rows, columns, stride)
    xy = (found.xy + np.array([tile.x.start, tile.y.start])) * geometry.pixel_size
    # The last cell may hang over the edge, and its object must not.
    xy = xy.clip(0, (source.original_width - 0.5, source.original_height - 0.5))
    size = found.size * geometry.pixel_size.astype(np.float32)
    return Objects(xy, size, found.class_id, found.score)


def _shifted(span: Span, offset: int) -> Span:
    return Span(*(edge + offset for edge in span))
