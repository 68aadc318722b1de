"""Counting one image: choose its scale, place its zones, and reduce results as they arrive."""

import copy
import importlib
import os
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from edgecount_runtime.backends.base import Engine
from edgecount_runtime.bundle.manifest import Bundle, Variant
from edgecount_runtime.errors import EdgecountError, ImageError
from edgecount_runtime.images.opening import Opened, is_geotiff, open_image
from edgecount_runtime.images.scale import Scale, Scaling
from edgecount_runtime.images.sources import Image, Source
from edgecount_runtime.inference.budget import Budget
from edgecount_runtime.inference.tiled import Pass
from edgecount_runtime.result import Collector, Result, Totals
from edgecount_runtime.system.memory import release_freed_memory, resident_memory
from edgecount_runtime.zones import Zones, read_zones
from edgecount_runtime.zones.placed import Size, same_shape
from edgecount_runtime.zones.tally import Tally

if TYPE_CHECKING:
    from edgecount_runtime.geo.rasters import Raster
    from edgecount_runtime.outputs.heatmap import HeatMap

PathName = str | os.PathLike[str]

_DENSITY_SHARE = 0.1  # of the room in the budget; a larger map would squeeze the tiles
_ROOMY = 128 << 20


class Counter:
    """Made by `load`. It reuses its buffers, so give each thread a counter of its own."""

    def __init__(
        self,
        bundle: Bundle,
        variant: Variant,
        engine: Engine,
        budget: Budget,
        tile: int | None,
        scale: float | None,
        gsd: float | None,
        zones: PathName | None,
    ) -> None:
        self.bundle, self.variant, self.engine = bundle, variant, engine
        self._manifest, self._budget, self._tile = bundle.manifest, budget, tile
        self.scaling = Scaling.of(bundle, scale, gsd)
        self._charged: frozenset[str] = frozenset()
        self._array_name = "array"
        self._tally: Tally | None = None
        self.zones: Zones | None = None
        if zones is not None:
            with self.charging("zones"):
                self.zones = read_zones(zones)
                release_freed_memory()

    @property
    def scale(self) -> float:
        """For images that do not give their own ground sample distance."""
        return self.scaling.default

    @property
    def spare_memory(self) -> int:
        """What may go to reading the next image meanwhile, and still leave room for good tiles."""
        roomy = self._tile is None and self._budget.room >= _ROOMY
        return self._budget.room // 5 if roomy and self.engine.spec.threads > 1 else 0

    def describe(self) -> dict[str, str]:
        """What is counting, under the keys of the JSON output."""
        return {
            "model": self.bundle.name,
            "model_sha256": self.variant.sha256,
            "licence": self._manifest.licence,
            "backend": self.variant.backend,
            "precision": self.variant.precision,
        }

    def count(
        self,
        image: Image,
        pixel_format: str = "rgb",
        gsd: float | None = None,
        *,
        heatmap: PathName | None = None,
        density: PathName | None = None,
    ) -> Result:
        """Count a file, or a uint8 array. `gsd` is this image's metres per pixel.

        `heatmap` names a JPEG to write, and `density` a GeoTIFF, if the image is one.
        """
        scaling = self.scaling if gsd is None else Scaling.of(self.bundle, gsd=gsd)
        if heatmap is not None or pixel_format != "rgb":
            self.load_opencv()
        with ExitStack() as stack:
            with self.charging("gdal" if is_geotiff(image) else None):
                opened = stack.enter_context(
                    open_image(image, scaling, pixel_format, self._array_name)
                )
            return self.count_opened(opened, opened.scale, heatmap, density)

    def count_opened(
        self, opened: Opened, scale: Scale, heatmap: PathName | None, density: PathName | None
    ) -> Result:
        result = self.count_source(opened.source(), heatmap, opened.raster, density)
        ground, points = opened.raster and opened.raster.ground, result.points
        return replace(
            result,
            gsd=scale.gsd,
            gsd_source=scale.origin,
            photo=opened.photo,
            map_points=ground.degrees(points) if ground and points is not None else None,
        )

    def count_source(
        self,
        source: Source,
        heatmap: PathName | None = None,
        raster: "Raster | None" = None,
        density: PathName | None = None,
    ) -> Result:
        started, stride = time.perf_counter(), self._manifest.stride
        picture = None if heatmap is None else _start_heatmap(source, stride)
        tally = self._start_tally(source, raster)
        run = Pass(self._manifest, self.engine, source, tally, picture)
        cells = (-(-source.height // stride), -(-source.width // stride))
        map_bytes = 4 * cells[0] * cells[1]
        keep_map = map_bytes <= _DENSITY_SHARE * self._budget.room
        plan = run.plan(self._budget, self._tile, keep_map * map_bytes)
        totals = Totals(cells if keep_map else None)
        with _density_files(density, raster, run, cells) as files:
            collectors: list[Collector] = [totals, *files, *([picture] if picture else [])]
            for core in run.cores(plan):
                for collector in collectors:
                    collector.add(core)
        if not np.isfinite(totals.count):
            raise ImageError(f"{source.name}: the model's output is not finite; export it again")
        result = Result(
            count=max(totals.count, 0.0),  # a user's network may give negative density
            width=source.original_width,
            height=source.original_height,
            scale=source.scale,
            tiles=sum(plan.values()),
            seconds=time.perf_counter() - started,
            cell_size=run.cell_size,
            density=totals.density,
            points=totals.points() if self._finds_points else None,
            zones=tally.report() if tally else {},
            _layout=tally.layout if tally else None,
        )
        if picture and heatmap is not None:
            picture.save(Path(heatmap), result)
        return result

    def check_finds_points(self) -> None:
        if not self._finds_points:
            raise EdgecountError(
                f"{self.bundle.name} sums a density map and finds no positions; "
                "drop --points, or export it with --readout peaks"
            )

    def load_opencv(self) -> None:
        with self.charging("opencv"):
            importlib.import_module("cv2")

    @contextmanager
    def charging(self, what: str | None) -> Iterator[None]:
        """Take what the block leaves in memory out of the budget, the first time for `what`."""
        if what is None or what in self._charged:
            yield
            return
        before = resident_memory()
        try:
            yield
        finally:
            self._charged |= {what}
            self._spend(max(resident_memory() - before, 0))

    def holding(self, size: int) -> "Counter":
        """A view of this counter, for a caller that holds this many bytes of its budget."""
        view = copy.copy(self)
        view._spend(size)
        return view

    def for_frames(self, name: str, first: Size, size: Size, held: int) -> "Counter":
        """A view of this counter for a stream that began at one size and is now at another.

        What the user gave in pixels was meant for the first. `held` is the stream's own memory.
        """
        view, scaling = self.holding(held), self.scaling
        view._array_name, view.zones = name, self.zones and self.zones.drawn_on(first)
        if size != first and same_shape(size, first):
            view.scaling = scaling.zoomed(first[0] / size[0])
        return view

    @property
    def _finds_points(self) -> bool:
        return self._manifest.readout.kind == "peaks"

    def _spend(self, size: int) -> None:
        self._budget = replace(self._budget, spent=self._budget.spent + size)

    def _start_tally(self, source: Source, raster: "Raster | None") -> Tally | None:
        if self.zones is None:
            return None
        layout = self.zones.place(source, raster.ground if raster else None)
        if self._tally is None or self._tally.layout is not layout:
            self._tally = Tally(layout, self._manifest.stride, self._finds_points)
        self._tally.start()
        return self._tally


@contextmanager
def _density_files(
    path: PathName | None, raster: "Raster | None", run: Pass, cells: tuple[int, int]
) -> Iterator[list[Collector]]:
    if path is None:
        yield []
        return
    if raster is None:
        raise ImageError(f"{run.source.name} is no GeoTIFF, so its density has no place on a map")
    from edgecount_runtime.geo.density import density_file

    with density_file(Path(path), raster, cells, run.cell_size) as file:
        yield [file]


def _start_heatmap(source: Source, stride: int) -> "HeatMap":
    from edgecount_runtime.outputs.heatmap import HeatMap  # OpenCV is slow to import

    return HeatMap(source, stride)
