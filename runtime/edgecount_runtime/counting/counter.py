"""The counter: a model, a budget and the settings with which each image is opened and counted."""

import copy
import importlib
import math
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Union

from edgecount_runtime.backends.base import Engine
from edgecount_runtime.bundle.manifest import Bundle, Variant
from edgecount_runtime.counting.collecting import (
    Collection,
    ZoneCounterCache,
    density_writer,
    start_heatmap,
)
from edgecount_runtime.detection.auto_scale import ScaleFinder, Sizes, can_find_scale
from edgecount_runtime.detection.budget import Budget
from edgecount_runtime.detection.collectors import Collector, Geometry
from edgecount_runtime.detection.model import Model
from edgecount_runtime.detection.result import Result
from edgecount_runtime.detection.scale_search import count_at_found_scale
from edgecount_runtime.detection.tiled import check_fits
from edgecount_runtime.errors import EdgecountError
from edgecount_runtime.images.opening import OpenedImage, is_geotiff, open_image
from edgecount_runtime.images.scale import Scale, Scaling
from edgecount_runtime.images.sources import Image, Source
from edgecount_runtime.system.arguments import (
    PathName,
    check_file_name,
    check_fraction,
    check_list,
    check_positive,
    check_text,
)
from edgecount_runtime.system.memory import release_freed_memory

if TYPE_CHECKING:
    from edgecount_runtime.detection.reuse import KeptTiles
    from edgecount_runtime.images.placement import Placement
    from edgecount_runtime.zones import Zones

Size = tuple[int, int]
ZoneSource = Union[PathName, Mapping[str, Any], list[Any], "Zones"]

_ROOMY = 128 << 20  # bytes of room, with which some can be spent on going faster
_OPENCV = 16 << 20  # bytes, about


class Counter:
    """A model that is ready to count, made by `load`.

    Threads that share a counter take turns. `close`, or the end of a `with` block, frees the
    engine's memory at once.
    """

    def __init__(
        self,
        bundle: Bundle,
        variant: Variant,
        engine: Engine,
        budget: Budget,
        tile: int | None = None,
        scale: float | None = None,
        gsd: float | None = None,
        zones: ZoneSource | None = None,
        min_score: float | None = None,
    ) -> None:
        self.bundle, self.variant, self.model = bundle, variant, Model(bundle, variant, engine)
        self.budget, self.tile, self.min_score = budget, tile, min_score
        self.scaling = replace(
            Scaling.of(bundle), factor=scale, gsd=gsd, automatic=can_find_scale(bundle.manifest)
        )
        self._array_name = "array"
        # What a view for a stream carries from one frame to the next.
        self._finder: ScaleFinder | None = None
        self._kept: KeptTiles | None = None
        self._tallies = ZoneCounterCache()  # which views of this counter share
        self.zones: Zones | None = None
        if zones is not None:
            with budget.charging("zones"):
                self.zones = _read_zones(zones)
                release_freed_memory()

    def __enter__(self) -> "Counter":
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        """Free the engine. Results stay valid, and counting again is an error."""
        self.model.close()
        self._tallies.clear()
        release_freed_memory()

    def describe(self) -> dict[str, str]:
        """What is counting, under the keys of the JSON output."""
        return self.model.describe()

    @property
    def engine(self) -> Engine:
        return self.model.engine

    @property
    def classes(self) -> list[str]:
        """The names that an object's `class_id` refers to."""
        return self.model.manifest.class_names

    @property
    def scale(self) -> float:
        """For images that do not give their own ground sample distance."""
        return self.scaling.default

    @property
    def finds_scale(self) -> bool:
        """Whether an image that does not give its scale gets one from its objects' sizes."""
        scaling = self.scaling
        return scaling.automatic and not (scaling.factor or scaling.gsd or scaling.exported)

    def count(
        self,
        image: Image,
        pixel_format: str = "rgb",
        gsd: float | None = None,
        *,
        heatmap: PathName | None = None,
        density: PathName | None = None,
        zones: ZoneSource | None = None,
        scale: float | None = None,
        min_score: float | None = None,
        collectors: Sequence[Collector] = (),
        name: str | None = None,
    ) -> Result:
        """Count the objects in one image of any size.

        Args:
            image: A file's path, or a uint8 array of height × width × channels.
            pixel_format: An array's: "rgb", "bgr" as OpenCV gives, "grey", "nv12" or "i420".
            gsd: This image's metres per pixel, in place of the counter's scale.
            heatmap: A picture of what was counted, to write as JPEG, or as PNG if named so.
            density: A GeoTIFF of objects per cell to write, if the image is one.
            zones: Count only in these, in place of the counter's: a file, or GeoJSON as a dict.
            scale: Resize this image by this factor, in place of the counter's scale.
            min_score: Leave weaker objects out of `objects` and `points`. No count changes.
            collectors: They get each tile's result as it arrives, before any zones are applied.
            name: What messages call an array.

        Raises:
            ImageError: This image cannot be counted, though others may be.
            BudgetError: It does not fit in `max_memory`. The message says what would do.
        """
        check_file_name("heatmap", heatmap)
        check_file_name("density", density)
        check_fraction("min_score", min_score)
        check_text("name", name)
        check_list("collectors", collectors, Collector)
        with self.model.lock, ExitStack() as stack:
            if heatmap is not None or pixel_format != "rgb":
                self.load_opencv()
            scaling = self._scaling_for(scale, gsd)
            with self.charging("gdal" if is_geotiff(image) else None):
                opened = stack.enter_context(
                    open_image(image, scaling, pixel_format, name or self._array_name)
                )
            view = copy.copy(self)
            view.scaling = scaling
            view.zones = self.zones if zones is None else _read_zones(zones)
            view.min_score = self.min_score if min_score is None else min_score
            return view.count_opened(opened, opened.scale, heatmap, density, collectors)

    def count_opened(
        self,
        opened: OpenedImage,
        scale: Scale,
        heatmap: PathName | None = None,
        density: PathName | None = None,
        collectors: Sequence[Collector] = (),
    ) -> Result:
        """`count`, for an image that is open already."""

        def count(factor: float, sizes: Sizes | None) -> Result:
            source = opened.source(scale.factor * factor)
            return self.count_source(source, heatmap, opened.raster, density, collectors, sizes)

        def look(factor: float, sizes: Sizes, held: int) -> Result:
            source, view = opened.source(scale.factor * factor), self.holding(held)._aside()
            if source.needs_opencv and "cv2" not in sys.modules:
                # It would stay loaded if the look were refused, and crowd out the count itself.
                check_fits(view.model, source, view.budget.holding(_OPENCV), self.tile)
            return view.count_source(source, raster=opened.raster, within_zones=sizes)

        with self.model.lock:
            if self.scaling.automatic and scale.fixed_by is None:
                size = (opened.width, opened.height)
                finder = self._finder or ScaleFinder.of(self.model.manifest, size, self.scale)
                plain = heatmap is None and density is None and not collectors
                result = count_at_found_scale(finder, count, look, looks_serve=plain)
            else:
                result = count(1.0, None)
        ground, points = opened.raster.ground if opened.raster else None, result.points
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
        raster: "Placement | None" = None,
        density: PathName | None = None,
        collectors: Sequence[Collector] = (),
        within_zones: Collector | None = None,
    ) -> Result:
        """`count`, for pixels that have their scale already.

        `within_zones` is one more collector, which gets only what the zones hand on.
        """
        started, geometry = time.perf_counter(), Geometry(source, self.model.manifest)
        picture = None if heatmap is None else start_heatmap()
        with self.model.lock, density_writer(density, raster, geometry) as file:
            if source.needs_opencv:
                self.load_opencv()
            tally = self._tallies.get(self.zones, geometry, raster)
            others = [within_zones, file, picture]
            collection = Collection(geometry, collectors, tally, others, self.min_score)
            reusing = self._kept.before(self.engine) if self._kept else None
            model = self.model.on(reusing) if reusing else self.model
            result = collection.run(model, self.budget, self.tile, started)
        if reusing:
            result = replace(result, reused=reusing.reused)
        if picture and heatmap is not None:
            picture.save(Path(heatmap), result, None if raster else self.zones)
        return result

    def check_finds_points(self) -> None:
        """Raise an EdgecountError if the model gives no positions."""
        if self.model.manifest.object_locator is None:
            raise EdgecountError(
                f"{self.bundle.name} sums a density map and finds no positions; "
                "drop `points`, or export it again from a checkpoint that has a score map"
            )

    def at_fixed_scale(self) -> "Counter":
        """A view of this counter that never looks for a scale, for comparing and timing."""
        view = copy.copy(self)
        view.scaling = replace(self.scaling, automatic=False)
        return view

    def holding(self, size: int) -> "Counter":
        """A view of this counter, for a caller that holds this many bytes of its budget."""
        view = copy.copy(self)
        view.budget = self.budget.holding(size)
        return view

    def on(self, engine: Engine, budget: Budget) -> "Counter":
        """A counter with these settings, which can run on another engine while this one does."""
        view = copy.copy(self)
        view.model, view.budget = Model(self.bundle, self.variant, engine), budget
        view.zones, view._tallies = self.zones and replace(self.zones), ZoneCounterCache()
        return view

    def for_frames(
        self, name: str, first: Size, size: Size, held: int, reuse: bool = False
    ) -> "Counter":
        """A view of this counter for a stream that began at one size and is now at another.

        What the user gave in pixels was meant for the first. `held` is the stream's own memory.
        The view remembers the scale that it found. With `reuse` it keeps each frame's maps too,
        and runs the network only where the next frame differs.
        """
        from edgecount_runtime.zones.placed import same_shape

        view, scaling = self.holding(held), self.scaling
        view._array_name, view.zones = name, self.zones and self.zones.drawn_on(first)
        if size != first and same_shape(size, first):
            view.scaling = scaling.zoomed(first[0] / size[0])
        if view.finds_scale:
            view._finder = ScaleFinder.of(self.model.manifest, size, view.scale)
        if reuse:
            from edgecount_runtime.detection.reuse import KeptTiles  # it imports OpenCV

            view._kept = KeptTiles(self.model.manifest, math.prod(size) * view.scale**2)
            view.budget = view.budget.holding(view._kept.memory)
        return view

    @property
    def spare_memory(self) -> int:
        """What may go to reading the next image meanwhile, and still leave room for good tiles."""
        roomy = self.tile is None and self.budget.room >= _ROOMY
        return self.budget.room // 5 if roomy and self.engine.spec.threads > 1 else 0

    def charging(self, what: str | None) -> AbstractContextManager[None]:
        """Take what the block leaves in memory out of the budget, the first time for `what`."""
        return self.budget.charging(what)

    def load_opencv(self) -> None:
        """Import OpenCV, and charge its memory to the budget."""
        with self.charging("opencv"):
            importlib.import_module("cv2")

    def _aside(self) -> "Counter":
        """A view for a look at another scale, which leaves the engine ready for the next image."""
        view, overhead = copy.copy(self), int(self.engine.aside_overhead())
        view._kept = None
        if self.budget.room - overhead >= _ROOMY:
            view.model = self.model.on(self.engine.aside())
            view.budget = self.budget.holding(overhead)
        return view

    def _scaling_for(self, scale: float | None, gsd: float | None) -> Scaling:
        if scale is None and gsd is None:
            return self.scaling
        check_positive("scale", scale)
        check_positive("gsd", gsd)
        return replace(self.scaling, factor=scale, gsd=gsd, zoom=1.0)


def _read_zones(zones: ZoneSource) -> "Zones":
    from edgecount_runtime.zones import read_zones  # a fifth of the runtime's time to import

    return read_zones(zones)
