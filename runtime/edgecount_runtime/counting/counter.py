"""The counter: a model, a budget, and the options with which each image is counted."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from edgecount_runtime.backends.base import Engine
from edgecount_runtime.counting.options import CountOptions, LoadOptions, ZoneSource
from edgecount_runtime.counting.pipeline import Pipeline, State, Wanted
from edgecount_runtime.detection.budget import Budget
from edgecount_runtime.detection.detector import Collector
from edgecount_runtime.detection.model import Model
from edgecount_runtime.detection.result import Result
from edgecount_runtime.errors import EdgecountError
from edgecount_runtime.images.scale import Scaling
from edgecount_runtime.images.sources import Image
from edgecount_runtime.system.options import (
    FileName,
    Positive,
    Share,
    Text,
    checked,
    wrong_argument,
)

if TYPE_CHECKING:
    from edgecount_runtime.zones import Zones


class Counter:
    """A model that is ready to count, made by `load`.

    Threads that share a counter take turns, and so do counters that share a model. `close`, or the
    end of a `with` block, frees the engine's memory at once.
    """

    def __init__(self, model: Model, budget: Budget, options: CountOptions) -> None:
        self.model, self.budget, self.options = model, budget, options
        self.bundle, self.variant, self.detector = model.bundle, model.variant, model.detector()
        self.loaded_with = LoadOptions()  # a site loads its cameras' own models alike
        self._state = State()

    def __enter__(self) -> "Counter":
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        """Free the engine. Results stay valid, and counting again is an error."""
        self._state = State()
        self.model.close()

    def describe(self) -> dict[str, str]:
        """What is counting, under the keys of the JSON output."""
        return self.model.describe()

    @property
    def engine(self) -> Engine:
        return self.model.pool.engine

    @property
    def classes(self) -> list[str]:
        """The names that an object's `class_id` refers to."""
        return [row.name for row in self.detector.classes]

    @property
    def zones(self) -> "Zones | None":
        return self.options.zones

    @property
    def scaling(self) -> Scaling:
        return self.options.scaling

    @property
    def min_score(self) -> float | None:
        return self.options.min_score

    @checked
    def count(
        self,
        image: Image,
        pixel_format: str = "rgb",
        *,
        gsd: Positive | None = None,
        scale: Positive | None = None,
        zones: ZoneSource | None = None,
        min_score: Share | None = None,
        heatmap: FileName | None = None,
        density: FileName | None = None,
        objects: bool = True,
        collectors: Sequence[Collector] = (),
        name: Text | None = None,
    ) -> Result:
        """Count the objects in one image of any size.

        Args:
            image: A file's path, or a uint8 array of height × width × channels.
            pixel_format: An array's: "rgb", "bgr" as OpenCV gives, "grey", "nv12" or "i420".
            gsd: This image's metres per pixel, in place of the counter's scale.
            scale: Resize this image by this factor, in place of the counter's scale.
            zones: Count only in these, in place of the counter's: a file, or GeoJSON as a dict.
            min_score: Leave out weaker objects, in place of the counter's.
            heatmap: A picture of what was counted, to write as JPEG, or as PNG if named so.
            density: A GeoTIFF of objects per cell to write, if the image is one.
            objects: False keeps only the counts, for a map with more objects than memory holds.
            collectors: They get each tile's result as it arrives, before any zones are applied.
            name: What messages call an array.

        Raises:
            ImageError: This image cannot be counted, though others may be.
            BudgetError: It does not fit in `max_memory`. The message says what would do.
        """
        if not isinstance(collectors, list | tuple) or not all(
            isinstance(each, Collector) for each in collectors
        ):
            raise wrong_argument("collectors", "a list of Collector", collectors)
        options = self.options.at_scale(scale, gsd).within(zones)
        options = options if min_score is None else replace(options, min_score=min_score)
        pipeline = Pipeline(self.model, self.budget, options, self._state)
        wanted = Wanted(heatmap, density, collectors, objects)
        return pipeline.count(image, pixel_format, name or "array", wanted)

    def check_finds_points(self) -> None:
        """Raise an EdgecountError if the model gives no positions."""
        if self.detector.threshold is None:
            raise EdgecountError(
                f"{self.bundle.name} sums a density map and finds no positions; "
                "drop `points`, or export it again from a checkpoint that has a score map"
            )
