"""One image's way to its Result: open it, find its scale, run the detector, read the collectors."""

import logging
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from edgecount_runtime.counting.options import CountOptions
from edgecount_runtime.detection.auto_scale import ScaleFinder, Sizes
from edgecount_runtime.detection.budget import ROOMY, Budget
from edgecount_runtime.detection.collectors import (
    AllObjects,
    DensityMap,
    MinScore,
    ObjectList,
    Totals,
)
from edgecount_runtime.detection.detector import Collector, Detector, Geometry
from edgecount_runtime.detection.focus import Focus, SizesWithin
from edgecount_runtime.detection.model import Model
from edgecount_runtime.detection.result import Result
from edgecount_runtime.detection.scale_search import count_at_found_scale
from edgecount_runtime.errors import ImageError
from edgecount_runtime.geometry.tiling import Box
from edgecount_runtime.ground import size_error
from edgecount_runtime.images.opening import OpenedImage, is_geotiff, open_image
from edgecount_runtime.images.scale import Scale
from edgecount_runtime.images.sources import Image, Source
from edgecount_runtime.system.options import PathName

if TYPE_CHECKING:
    from edgecount_runtime.outputs.heatmap import HeatMap
    from edgecount_runtime.zones.counts import ZoneCounter

log = logging.getLogger(__name__)

_JUDGED_SIDE = 640  # pixels
_OPENCV = 16 << 20  # bytes, about
_BY_HEIGHT = ("file", "photo")  # what fixed a drone photo's scale, and its origin


class Wanted(NamedTuple):
    """What a caller wants of one image beside its count, as `Counter.count` describes."""

    heatmap: PathName | None = None
    density: PathName | None = None
    collectors: Sequence[Collector] = ()
    objects: bool = True
    area: Box | None = None  # all that the collectors need see, and without zones all that is seen


@dataclass
class State:
    """What is carried from one image to the next. Only a stream has a `finder`."""

    is_stream: bool = False
    finder: ScaleFinder | None = None
    zone_counter: "ZoneCounter | None" = None  # it serves the next image, if the zones lie alike


@dataclass(frozen=True)
class Pipeline:
    """A model, and the budget, options and state with which it counts."""

    model: Model
    budget: Budget
    options: CountOptions
    state: State

    def count(self, image: Image, pixel_format: str, name: str, wanted: Wanted) -> Result:
        with self.model.lock, ExitStack() as stack:
            if wanted.heatmap is not None or pixel_format != "rgb":
                self.budget.load_opencv()
            with self.budget.charging("gdal" if is_geotiff(image) else None):
                opening = open_image(image, self.options.scaling, pixel_format, name)
                opened = stack.enter_context(opening)
            return self.count_opened(opened, wanted)

    def count_opened(self, opened: OpenedImage, wanted: Wanted) -> Result:
        scale = opened.scale
        with self.model.lock:
            if self.options.scaling.automatic and scale.fixed_by is None:
                result = self._count_at_found_scale(opened, wanted)
            elif self.options.scaling.automatic and (scale.fixed_by, scale.origin) == _BY_HEIGHT:
                result, scale = self._count_by_height(opened, wanted)
            else:
                result = self._count(opened, opened.source(), wanted)
        if result.count < 0.5 and result.spaces and not (opened.raster or self.state.is_stream):
            result = self._unless_blank(opened, result)
        ground, points = opened.raster.ground if opened.raster else None, result.points
        return replace(
            result,
            gsd=scale.gsd,
            gsd_source=scale.origin,
            photo=opened.photo,
            ground=ground,
            map_points=ground.degrees(points) if ground and points is not None else None,
        )

    def _unless_blank(self, opened: OpenedImage, result: Result) -> Result:
        """In a photo that shows nothing, no space is free. A stream has its own check."""
        self.budget.load_opencv()
        from edgecount_runtime.images.blank import SMALLEST, blankness
        from edgecount_runtime.zones import report_zone

        factor = min(_JUDGED_SIDE / max(opened.width, opened.height), 1)
        grey = opened.source(factor).whole()[..., :3].mean(axis=2).astype("uint8")
        if min(grey.shape) < SMALLEST or not (reason := blankness(grey)):
            return result
        log.warning("%s: %s", opened.name, reason)
        zones = result.zones.items()
        unknown = {name: report_zone(zone.get("capacity"), 0, hidden=1) for name, zone in zones}
        return replace(result, zones=unknown)

    def _count_by_height(self, opened: OpenedImage, wanted: Wanted) -> tuple[Result, Scale]:
        """A drone states its height above take-off, and the ground may lie far from that level.

        Where the objects' sizes show a gross error, the photo is counted again without it.
        """
        scale, scaling, threshold = (
            opened.scale,
            self.options.scaling,
            self.model.detector().threshold,
        )
        assert scale.gsd and threshold is not None
        found = AllObjects(threshold)
        checking = wanted._replace(collectors=[found, *wanted.collectors])
        result = self._count(opened, opened.source(), checking)
        error = size_error(found.objects.size, scale.gsd, scaling.object_size, scaling.model_gsd)
        if error is None or error == 1:
            return result, scale
        del result  # so that the second count has the whole budget
        scale = scale._replace(factor=scale.factor / error, gsd=scale.gsd / error, origin="objects")
        result = self._count(opened, opened.source(scale.factor), wanted)
        return replace(result, scale_source="objects"), scale

    def _count_at_found_scale(self, opened: OpenedImage, wanted: Wanted) -> Result:
        default = opened.scale.factor

        def count(factor: float, sizes: Sizes | None) -> Result:
            return self._count(opened, opened.source(default * factor), wanted, sizes)

        def look(factor: float, sizes: Sizes, held: int) -> Result:
            source, (model, budget) = opened.source(default * factor), self._for_a_look(held)
            if source.needs_opencv and "cv2" not in sys.modules:
                # It would stay loaded if the look were refused, and crowd out the count itself.
                model.detector().check_fits(source, budget.holding(_OPENCV))
            plain = Wanted(objects=wanted.objects)
            return self._run(model.detector(), budget, opened, source, plain, sizes)

        size = (opened.width, opened.height)
        finder = self.state.finder or ScaleFinder.of(self.model.detector(), size, default)
        looks_serve = wanted.heatmap is None and wanted.density is None and not wanted.collectors
        inexact = not self.model.bundle.manifest.exact  # its count must not follow the budget
        area = wanted.area
        if area and not wanted.collectors:  # only zones need it, and they must not move the scale
            source = None if finder.factor == 1 else "objects"
            return replace(count(finder.factor, None), scale_source=source)
        part = SizesWithin(area) if area and area != (0, 0, *size) else None
        return count_at_found_scale(finder, count, look, looks_serve, inexact, part)

    def _for_a_look(self, held: int) -> tuple[Model, Budget]:
        """With room for it, a second engine, which leaves the first ready for the next image."""
        pool, budget = self.model.pool, self.budget.holding(held)
        overhead = int(pool.secondary_overhead())
        if budget.room - overhead < ROOMY:
            return self.model, budget
        return self.model.on(pool.secondary()), budget.holding(overhead)

    def _count(
        self, opened: OpenedImage, source: Source, wanted: Wanted, sizes: Sizes | None = None
    ) -> Result:
        return self._run(self.model.detector(), self.budget, opened, source, wanted, sizes)

    def _run(
        self,
        detector: Detector,
        budget: Budget,
        opened: OpenedImage,
        source: Source,
        wanted: Wanted,
        sizes: Sizes | None,
    ) -> Result:
        started, geometry = time.perf_counter(), Geometry(source, detector)
        if source.needs_opencv:
            budget.load_opencv()
        picture = None if wanted.heatmap is None else _start_heatmap()
        zones, totals, density = self._zone_counter(geometry, opened), Totals(), DensityMap()
        has_objects = detector.threshold is not None and (wanted.objects or picture)
        found = ObjectList() if has_objects else None
        strong = MinScore(self.options.min_score) if self.options.min_score else None
        # What crosses a line must not depend on a zone, and it does depend on the scale.
        has_lines = self.options.zones and self.options.zones.lines
        focus = Focus(wanted.area, zones) if wanted.area else None
        first = [focus, *wanted.collectors, *([sizes, zones] if has_lines else [zones, sizes])]
        licence = self.model.bundle.manifest.licence
        with _density_file(wanted.density, opened, geometry, licence) as file:
            chain = [*first, strong, totals, density, found, file, picture]
            tiles = _collect(geometry, [each for each in chain if each is not None], budget, opened)
        result = Result(
            count=totals.count,
            width=source.original_width,
            height=source.original_height,
            scale=source.scale,
            tiles=tiles,
            cell_size=geometry.cell_size,
            density=density.density,
            objects=found.objects if found else None,
            zones=zones.report() if zones else {},
            classes=totals.classes,
            counts_objects=detector.counts_objects,
            zone_raster=zones.raster if zones else None,
            seconds=time.perf_counter() - started,
        )
        if picture and wanted.heatmap is not None:
            in_pixels = None if opened.raster else self.options.zones
            lines = in_pixels.lines_on((result.width, result.height)) if in_pixels else []
            picture.save(Path(wanted.heatmap), result, licence, lines)
        return result

    def _zone_counter(self, geometry: Geometry, opened: OpenedImage) -> "ZoneCounter | None":
        zones, min_score, last = self.options.zones, self.options.min_score, self.state.zone_counter
        if zones is None or not zones.zones:
            return None
        from edgecount_runtime.zones.counts import ZoneCounter

        raster = zones.place(geometry.source, opened.raster.ground if opened.raster else None)
        if last is None or last.raster is not raster or last.min_score != min_score:
            bundle = None if opened.raster else self.model.bundle  # on a map no bay is hidden
            self.state.zone_counter = ZoneCounter(raster, geometry.detector, min_score, bundle)
        return self.state.zone_counter


def _collect(
    geometry: Geometry, collectors: Sequence[Collector], budget: Budget, opened: OpenedImage
) -> int:
    for collector in collectors:
        collector.start(geometry)
    # From above nothing is near, and a roof in a smaller copy would pass for a van.
    rescale = None if opened.scale.gsd else opened.source
    tiles = geometry.detector.detect(geometry.source, collectors, budget, rescale)
    geometry.source.finish()
    for collector in collectors:
        collector.finish()
    return tiles


@contextmanager
def _density_file(
    path: PathName | None, opened: OpenedImage, geometry: Geometry, licence: str
) -> Iterator[Collector | None]:
    if path is None:
        yield None
        return
    if opened.raster is None:
        raise ImageError(f"{opened.name} is no GeoTIFF, so its density has no place on a map")
    from edgecount_runtime.outputs.density import density_file

    with density_file(Path(path), opened.raster, geometry, licence) as file:
        yield file


def _start_heatmap() -> "HeatMap":
    from edgecount_runtime.outputs.heatmap import HeatMap  # OpenCV is slow to import

    return HeatMap()
