"""The detector for our own networks, which give maps of density, scores, sizes and classes."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from edgecount_runtime.backends.frames import Outputs, down_to
from edgecount_runtime.backends.pool import EnginePool
from edgecount_runtime.bundle.classes import ObjectClass
from edgecount_runtime.bundle.manifest import Bundle
from edgecount_runtime.bundle.readout import (
    MAX_OFFSET,
    Maps,
    Peaks,
    class_shares,
    objects_at,
)
from edgecount_runtime.detection.budget import Budget
from edgecount_runtime.detection.coverage import cell_coverage
from edgecount_runtime.detection.detector import Collector, Geometry, Rescale, TileResult
from edgecount_runtime.detection.gpu_frames import GpuFrame
from edgecount_runtime.detection.near import NEAR_SCALE, suits_near_pass, with_near
from edgecount_runtime.detection.tiled import Tiler
from edgecount_runtime.errors import BudgetError, BundleError, ImageError
from edgecount_runtime.geometry.objects import Objects
from edgecount_runtime.geometry.tiling import Tile
from edgecount_runtime.images.sources import Source


class MapDetector:
    """A `Detector`."""

    def __init__(self, bundle: Bundle, pool: EnginePool) -> None:
        manifest = self._manifest = bundle.manifest
        self._folder, self._locator = bundle.folder, manifest.object_locator
        self.name, self.stride = bundle.name, manifest.stride
        self.classes: Sequence[ObjectClass] = manifest.class_table
        self.names_classes = bool(manifest.classes)
        self.threshold = self._locator.threshold if self._locator else None
        self.counts_objects = isinstance(manifest.readout, Peaks)
        self.has_sizes = "log_size" in manifest.channels
        sizes = manifest.object_size
        self.least_size = sizes[0] if sizes else None
        self.usual_size = sizes[1] if sizes else None
        self.reach = round(MAX_OFFSET + 0.5) * manifest.stride * ("offset" in manifest.channels)
        # Each cell is worked on in a few float arrays.
        per_cell = 48 + 16 * max(sum(manifest.channels.values()) - 2, 0)
        per_pixel = per_cell / manifest.stride**2
        self._tiler = Tiler(pool, manifest.grid, manifest.exact, per_pixel)

    def detect(
        self,
        source: Source,
        collectors: Sequence[Collector],
        budget: Budget,
        rescale: Rescale | None = None,
    ) -> int:
        geometry, tiles, near = Geometry(source, self), 0, None
        tiler = replace(self._tiler, frame=GpuFrame.of(self._tiler.engine, source, budget))
        if self._manifest.near_pass and rescale and suits_near_pass(source):
            try:
                near = self._find_near(tiler, geometry, rescale, collectors, budget)
            except BudgetError:
                self._tiler.plan(source, collectors, budget)  # its advice is the larger
                raise
        for tile, maps, opaque in tiler.run(source, collectors, budget):
            self._check(source, tile, maps)
            core, tiles = self._read_core(geometry, tile, maps, opaque), tiles + 1
            core = with_near(core, near, geometry) if near else core
            for collector in collectors:
                core = collector.add(core) or core
        return tiles

    def check_fits(self, source: Source, budget: Budget) -> None:
        self._tiler.plan(source, [], budget)

    def _find_near(
        self,
        tiler: Tiler,
        full: Geometry,
        rescale: Rescale,
        collectors: Sequence[Collector],
        budget: Budget,
    ) -> Objects | None:
        rule, source = self._manifest.near_pass, rescale(NEAR_SCALE * full.source.scale)
        assert rule
        if source.needs_opencv:
            budget.load_opencv()
        budget = budget.holding(int(sum(collector.memory for collector in collectors)))
        geometry, parts = Geometry(source, self), []
        least = math.log(0.99 * rule.least_size * min(full.pixel_size / geometry.pixel_size))
        for tile, maps, opaque in tiler.run_aside(source, budget):
            self._check(source, tile, maps)
            if not ((maps["log_size"] > least) & (maps["score"] > rule.threshold)).any():
                continue  # most frames show nothing near, and reading objects takes longer
            found = self._read_core(geometry, tile, maps, opaque).locate(rule.threshold)
            parts.append(found[(found.size / full.pixel_size).max(axis=1) > rule.least_size])
        return Objects.concatenate(parts) if parts else None

    def _check(self, source: Source, tile: Tile, maps: Maps) -> None:
        rows, columns = ((span.stop - span.start) // self.stride for span in (tile.y, tile.x))
        for name, channels in self._manifest.channels.items():
            if maps[name].shape != (channels, rows, columns):
                raise BundleError(
                    f"{self._folder} is damaged (its manifest does not describe the model's "
                    f"'{name}'); copy or export it again"
                )
        if not np.isfinite(maps[self._manifest.readout.output].sum()):
            raise ImageError(f"{source.name}: the model's output is not finite; export it again")

    def _read_core(
        self, geometry: Geometry, tile: Tile, maps: Outputs, opaque: np.ndarray | None
    ) -> TileResult:
        rows, columns, visible = tile.y.core(self.stride), tile.x.core(self.stride), None
        if opaque is not None:
            visible = cell_coverage(opaque[tile.y.core(), tile.x.core()], self.stride)

        def peaks_above(threshold: float) -> np.ndarray:
            assert self._locator
            decoder = self._locator.above(threshold)
            peaks = decoder.peaks(down_to(maps, threshold), self.stride)[rows, columns]
            return peaks if visible is None else peaks & (visible >= 0.5)

        def locate(threshold: float) -> Objects:
            places = np.argwhere(peaks_above(threshold))
            return _objects(geometry, tile, down_to(maps, threshold), places)

        corner = (tile, tile.y.core_start // self.stride, tile.x.core_start // self.stride)
        if self.counts_objects:
            assert self.threshold is not None
            cells = peaks_above(self.threshold)
            places = np.argwhere(cells)
            counted = _objects(geometry, tile, maps, places)
            return TileResult(
                *corner, cells.astype(np.float32), counted, locate, places, None, visible
            )
        cells = maps["density"][0, rows, columns]
        cells = cells if visible is None else cells * visible
        objects = None if self.threshold is None else locate(self.threshold)
        shares = class_shares({name: values[:, rows, columns] for name, values in maps.items()})
        return TileResult(*corner, cells, objects, locate, None, shares, visible)


def _objects(geometry: Geometry, tile: Tile, maps: Maps, peaks: np.ndarray) -> Objects:
    """`peaks` are rows and columns of the tile's core. The result is in pixels of the original."""
    source, stride = geometry.source, geometry.detector.stride
    rows, columns = peaks[:, 0] + tile.y.core(stride).start, peaks[:, 1] + tile.x.core(stride).start
    found = objects_at(maps, rows, columns, stride)
    xy = (found.xy + np.array([tile.x.start, tile.y.start])) * geometry.pixel_size
    # The last cell may hang over the edge, and its object must not.
    xy = xy.clip(0, (source.original_width - 0.5, source.original_height - 0.5))
    size = found.size * geometry.pixel_size.astype(np.float32)
    return Objects(xy, size, found.class_id, found.score)
