"""From pixels that have their scale to a Result: choose the collectors, run them, and read them."""

import math
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from edgecount_runtime.detection.budget import Budget
from edgecount_runtime.detection.collectors import (
    Collector,
    DensityMap,
    Geometry,
    ObjectList,
    Totals,
)
from edgecount_runtime.detection.model import Model
from edgecount_runtime.detection.result import Result
from edgecount_runtime.detection.tiled import count_tiles
from edgecount_runtime.errors import ImageError
from edgecount_runtime.system.arguments import PathName

if TYPE_CHECKING:
    from edgecount_runtime.images.placement import Placement
    from edgecount_runtime.outputs.heatmap import HeatMap
    from edgecount_runtime.zones import Zones
    from edgecount_runtime.zones.counts import ZoneCounter


class ZoneCounterCache:
    """The zones' collector for the last image, which serves the next if they lie alike on it."""

    def __init__(self) -> None:
        self._last: ZoneCounter | None = None

    def get(
        self, zones: "Zones | None", geometry: Geometry, raster: "Placement | None"
    ) -> "ZoneCounter | None":
        if zones is None or not zones.zones:
            return None
        from edgecount_runtime.zones.counts import ZoneCounter

        layout = zones.place(geometry.source, raster.ground if raster else None)
        if self._last is None or self._last.layout is not layout:
            self._last = ZoneCounter(layout, geometry.manifest)
        return self._last

    def clear(self) -> None:
        self._last = None


class Collection:
    """The collectors of one image, in the order in which each tile's core passes through them."""

    def __init__(
        self,
        geometry: Geometry,
        before_zones: Sequence[Collector],
        tally: "ZoneCounter | None",
        within_zones: Sequence[Collector | None],
        min_score: float | None,
    ) -> None:
        self._geometry, self._tally = geometry, tally
        self._totals, self._density = Totals(), DensityMap()
        self._found = ObjectList(min_score) if geometry.manifest.object_locator else None
        chain = [*before_zones, tally, self._totals, self._density, self._found, *within_zones]
        self._chain = [collector for collector in chain if collector is not None]

    def run(self, model: Model, budget: Budget, tile: int | None, started: float) -> Result:
        """`started` is when the work on this image began, by `time.perf_counter`."""
        geometry, source, tally = self._geometry, self._geometry.source, self._tally
        tiles = count_tiles(model, source, budget, self._chain, tile)
        source.finish()
        if not math.isfinite(self._totals.sum):
            raise ImageError(f"{source.name}: the model's output is not finite; export it again")
        objects = self._found.objects if self._found else None
        return Result(
            count=self._totals.count,
            width=source.original_width,
            height=source.original_height,
            scale=source.scale,
            tiles=tiles,
            cell_size=geometry.cell_size,
            density=self._density.density,
            points=None if objects is None else objects.xy,
            zones=tally.report() if tally else {},
            objects=objects,
            classes=self._totals.classes,
            readout=geometry.manifest.readout,
            layout=tally.layout if tally else None,
            seconds=time.perf_counter() - started,
        )


@contextmanager
def density_writer(
    path: PathName | None, raster: "Placement | None", geometry: Geometry
) -> Iterator[Collector | None]:
    """The collector that writes a GeoTIFF's density to `path`, if there is a path."""
    if path is None:
        yield None
        return
    if raster is None:
        name = geometry.source.name
        raise ImageError(f"{name} is no GeoTIFF, so its density has no place on a map")
    from edgecount_runtime.outputs.density import density_file

    with density_file(Path(path), raster, geometry.shape, geometry.cell_size) as file:
        yield file


def start_heatmap() -> "HeatMap":
    from edgecount_runtime.outputs.heatmap import HeatMap  # OpenCV is slow to import

    return HeatMap()
