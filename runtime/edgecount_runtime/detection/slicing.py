"""The detector for a user's own network, which takes one size of image and gives boxes."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np

from edgecount_runtime.backends.base import Fill, Outputs
from edgecount_runtime.backends.pool import EnginePool
from edgecount_runtime.bundle.boxes import FAINTEST, Boxes
from edgecount_runtime.bundle.classes import ObjectClass
from edgecount_runtime.bundle.manifest import Bundle
from edgecount_runtime.detection.budget import Budget
from edgecount_runtime.detection.coverage import cell_coverage
from edgecount_runtime.detection.detector import Collector, Geometry, Rescale, TileResult
from edgecount_runtime.detection.gpu_frames import GpuFrame
from edgecount_runtime.detection.seams import Seams, overlapping, with_corners
from edgecount_runtime.detection.tiled import Run, Tiler
from edgecount_runtime.errors import BundleError, ImageError
from edgecount_runtime.geometry.objects import Objects
from edgecount_runtime.geometry.tiling import Grid, Span, Tile
from edgecount_runtime.images.sources import Source

_BYTES_PER_CANDIDATE = 600  # for NMS, should a fifth of them be over the threshold
_BYTES_PER_TILE = 300  # for its place in the plan
# What `Seams` holds of a tile with 300 candidates, for the five rows of tiles that may wait.
_BYTES_PER_COLUMN = 5 * 300 * 110


class BoxDetector:
    """A `Detector`. An image that does not fit its input is sliced."""

    names_classes = counts_objects = has_sizes = True
    usual_size: float | None = None
    least_size: float | None = None
    reach = 0

    def __init__(self, bundle: Bundle, pool: EnginePool) -> None:
        manifest = self._manifest = bundle.manifest
        assert isinstance(manifest.readout, Boxes)
        self._readout, self._folder, self._pool = manifest.readout, bundle.folder, pool
        self._tiler = Tiler(pool, manifest.grid, False, 0)
        self.name, self.stride = bundle.name, manifest.stride
        self.classes: Sequence[ObjectClass] = manifest.class_table
        self.threshold: float | None = manifest.readout.threshold

    def detect(
        self,
        source: Source,
        collectors: Sequence[Collector],
        budget: Budget,
        rescale: Rescale | None = None,
    ) -> int:
        columns, rows = spans_of(self._readout, self._manifest.grid, source)
        frame = GpuFrame.of(self._pool.engine, source, budget)
        self._plan(source, collectors, budget, len(columns), len(rows))
        tiles = source.in_order(Tile(x, y) for y, x in product(rows, columns))
        wanted = _wanted(tiles, columns, rows, collectors[0])
        run = frame.run if frame else self._run
        outputs = self._checked(source, run(source, tiles, set(wanted), collectors))
        geometry = Geometry(source, self)
        cores: Iterator[TileResult]
        if len(tiles) == 1:
            cores = (self._whole(geometry, *output) for output in outputs)
        else:
            cores = self._sliced(
                geometry, outputs, Seams(columns, rows, wanted, self._readout.threshold)
            )
        for core in cores:
            for collector in collectors:
                core = collector.add(core) or core
        return len(wanted)

    def check_fits(self, source: Source, budget: Budget) -> None:
        columns, rows = spans_of(self._readout, self._manifest.grid, source)
        self._plan(source, [], budget, len(columns), len(rows))

    def _plan(
        self,
        source: Source,
        collectors: Sequence[Collector],
        budget: Budget,
        across: int,
        down: int,
    ) -> None:
        width, height = self._readout.width, self._readout.height
        per_pixel = 4 * source.has_alpha + sum(each.bytes_per_pixel for each in collectors)
        needed = self._pool.engine.memory(width, height) + per_pixel * width * height
        needed += source.memory(min(width, source.width), min(height, source.height))
        needed += _BYTES_PER_CANDIDATE * self._readout.candidates + _BYTES_PER_TILE * across * down
        needed += _BYTES_PER_COLUMN * max(across, down) + sum(each.memory for each in collectors)
        self._tiler.choose(source, collectors, budget, (width, height), lambda *_: needed, None)

    def _run(
        self,
        source: Source,
        tiles: Sequence[Tile],
        wanted: Collection[Tile],
        collectors: Sequence[Collector],
    ) -> Run:
        """Each wanted tile, its outputs, and its opaque pixels if any are not."""
        opaque: dict[Tile, np.ndarray | None] = {}

        def fill(tile: Tile, buffer: np.ndarray) -> None:
            pixels, opaque[tile] = letterbox(self._readout, source, tile, buffer)
            for collector in collectors:
                collector.add_pixels(tile, pixels)

        def fills() -> Iterator[Fill]:
            for tile in tiles:
                if tile in wanted:
                    yield partial(fill, tile)
                    continue
                for viewer in (each for each in collectors if each.needs_pixels):
                    viewer.add_pixels(tile, source.tile_pixels(tile)[..., :3])

        outputs = self._pool.engine.run(self._readout.width, self._readout.height, fills())
        for tile, maps in zip((each for each in tiles if each in wanted), outputs, strict=True):
            yield tile, maps, opaque.pop(tile)

    def _checked(self, source: Source, outputs: Run) -> Run:
        for tile, maps, opaque in outputs:
            self._check(source, maps)
            yield tile, maps, opaque

    def _check(self, source: Source, maps: Outputs) -> None:
        for name, channels in self._manifest.channels.items():
            if maps[name].shape != (channels, self._readout.candidates):
                raise BundleError(
                    f"{self._folder} is damaged (its manifest does not describe the model's "
                    f"'{name}'); copy or export it again"
                )
        if np.isnan(maps["scores"].max()):
            raise ImageError(f"{source.name}: the model's output is not finite; export it again")

    def _whole(
        self, geometry: Geometry, tile: Tile, maps: Outputs, opaque: np.ndarray | None
    ) -> TileResult:
        """Faint candidates are many, so they are decoded only for a collector that asks."""

        def locate(threshold: float) -> Objects:
            found = self._decode(geometry.source, tile, maps, opaque, max(threshold, FAINTEST))
            return _in_original(found, geometry)

        found, visible = locate(self._readout.threshold), self._visible(tile, opaque)
        return TileResult.of_objects(geometry, tile, found, locate, visible)

    def _sliced(
        self,
        geometry: Geometry,
        outputs: Run,
        seams: Seams,
    ) -> Iterator[TileResult]:
        visible = {}
        for tile, maps, opaque in outputs:
            visible[tile] = self._visible(tile, opaque)
            found = self._decode(geometry.source, tile, maps, opaque, FAINTEST)
            for core, objects in seams.add(tile, found):
                locate = partial(_above, _in_original(objects, geometry))
                counted = locate(self._readout.threshold)
                yield TileResult.of_objects(geometry, core, counted, locate, visible.pop(core))

    def _decode(
        self, source: Source, tile: Tile, maps: Outputs, opaque: np.ndarray | None, threshold: float
    ) -> Objects:
        """In the resized image's pixels, and cut to the part of it that the tile holds."""
        found, size = self._readout.objects(maps, threshold), _size_of(source, tile)
        corner = self._readout.corner(source.width, source.height)
        corners = (found.xyxy.astype(float) - (*corner, *corner)).clip(0, (*size, *size))
        found = with_corners(found, corners.T)
        found = found[found.size.min(axis=1) > 0]
        if opaque is not None:
            found = found[opaque[tuple(found.xy[:, ::-1].astype(int).T)]]
        return found.shifted((tile.x.start, tile.y.start))

    def _visible(self, tile: Tile, opaque: np.ndarray | None) -> np.ndarray | None:
        if opaque is None:
            return None
        return cell_coverage(opaque[tile.y.core(), tile.x.core()], self.stride)


def spans_of(readout: Boxes, grid: Grid, source: Source) -> tuple[list[Span], list[Span]]:
    """The columns and rows of an image's tiles."""

    def spans(length: int, side: int) -> list[Span]:
        if length <= side:
            return [Span(0, length, 0, length)]
        return list(grid.spans(length, grid.fit(length, side)))

    return spans(source.width, readout.width), spans(source.height, readout.height)


def letterbox(
    readout: Boxes, source: Source, tile: Tile, buffer: np.ndarray
) -> tuple[np.ndarray, np.ndarray | None]:
    """Fill the network's input. Returns the tile's part of it, and what `Source.fill` does."""
    (left, top), (width, height) = (
        readout.corner(source.width, source.height),
        _size_of(source, tile),
    )
    band = buffer[top : top + height]
    buffer[:top] = buffer[top + height :] = readout.padding
    band[:, :left] = band[:, left + width :] = readout.padding
    pixels = band[:, left : left + width]
    return pixels, source.fill(tile, pixels)


def _size_of(source: Source, tile: Tile) -> tuple[int, int]:
    x, y = tile
    return min(x.stop, source.width) - x.start, min(y.stop, source.height) - y.start


def _wanted(
    tiles: list[Tile], columns: list[Span], rows: list[Span], first: Collector
) -> list[Tile]:
    """Those that the first collector accepts, and their neighbours, which may see into them."""
    accepted = [tile for tile in tiles if first.accepts(tile)]
    if len(accepted) == len(tiles):
        return tiles
    across, down = overlapping(columns), overlapping(rows)
    near = {Tile(*pair) for x, y in accepted for pair in product(across[x], down[y])}
    return [tile for tile in tiles if tile in near]


def _in_original(objects: Objects, geometry: Geometry) -> Objects:
    factor = geometry.pixel_size
    return replace(objects, xy=objects.xy * factor, size=objects.size * factor.astype(np.float32))


def _above(objects: Objects, threshold: float) -> Objects:
    return objects[objects.score > threshold]
