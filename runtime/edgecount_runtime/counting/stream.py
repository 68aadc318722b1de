"""Counting the frames of one stream, with what is carried from each to the next."""

import math
from dataclasses import replace

from edgecount_runtime.counting.counter import Counter
from edgecount_runtime.counting.pipeline import Pipeline, State, Wanted
from edgecount_runtime.detection.auto_scale import ScaleFinder
from edgecount_runtime.detection.budget import Budget
from edgecount_runtime.detection.result import Result
from edgecount_runtime.images.sources import Image
from edgecount_runtime.zones.placed import same_shape

Size = tuple[int, int]


class StreamCounter:
    """Remembers the scale that it found. With `reuse` it keeps each frame's maps too, and runs the
    network only where the next frame differs.

    Zones and scales that were given in pixels are meant for the stream's first size.
    """

    def __init__(self, counter: Counter, name: str, reuse: bool = False) -> None:
        self._counter, self._name, self._reuse = counter, name, reuse
        self._first: Size | None = None
        self._held, self._options, self._state = 0, counter.options, State()
        self.size: Size | None = None

    @property
    def budget(self) -> Budget:
        kept = self._state.kept
        return self._counter.budget.holding(self._held + (kept.memory if kept else 0))

    def fit(self, size: Size, held: int) -> None:
        """Get ready for frames of this size. `held` is the stream's own memory, in bytes."""
        self._held = held
        if size == self.size:
            return
        counter, first = self._counter, self._first or size
        scaling, zones, state = counter.scaling, counter.zones, State()
        if same_shape(size, first):
            scaling = scaling.zoomed(first[0] / size[0])
        if scaling.automatic:
            state.finder = ScaleFinder.of(counter.detector, size, scaling.default)
        if self._reuse:
            from edgecount_runtime.detection.reuse import KeptTiles  # it imports OpenCV

            state.kept = KeptTiles(counter.bundle.manifest, math.prod(size) * scaling.default**2)
        zones = zones and zones.drawn_on(first)
        self._options = replace(counter.options, scaling=scaling, zones=zones)
        self._first, self.size, self._state = first, size, state

    def count(
        self,
        pixels: Image,
        pixel_format: str = "rgb",
        wanted: Wanted = Wanted(),  # noqa: B008 (it is a tuple)
        scale: float | None = None,
        gsd: float | None = None,
    ) -> Result:
        """As `Counter.count`, for a frame of the size that `fit` was last given."""
        options = self._options.at_scale(scale, gsd)
        pipeline = Pipeline(self._counter.model, self.budget, options, self._state)
        return pipeline.count(pixels, pixel_format, self._name, wanted)
