"""Counting the frames of one stream, with what is carried from each to the next."""

import time
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from edgecount_runtime.counting.counter import Counter
from edgecount_runtime.counting.pipeline import Pipeline, State, Wanted
from edgecount_runtime.detection.auto_scale import ScaleFinder
from edgecount_runtime.detection.budget import Budget
from edgecount_runtime.detection.result import Result
from edgecount_runtime.detection.stillness import Stillness
from edgecount_runtime.geometry.tiling import Box
from edgecount_runtime.zones.placed import same_shape

Size = tuple[int, int]

_AROUND_ZONES = 32  # of the network's pixels, in which a change may move an object into a zone


class StreamCounter:
    """Remembers the scale that it found, and the last result, for frames that show no change.

    Zones and scales that were given in pixels are meant for the stream's first size.
    """

    def __init__(self, counter: Counter, name: str) -> None:
        self._counter, self._name = counter, name
        self._first: Size | None = None
        self._held, self._options, self._state = 0, counter.options, State()
        self._last: Result | None = None
        self._stillness = Stillness()
        self.size: Size | None = None

    @property
    def budget(self) -> Budget:
        return self._counter.budget.holding(self._held)

    def fit(self, size: Size, held: int) -> None:
        """Get ready for frames of this size. `held` is the stream's own memory, in bytes."""
        self._held = held
        if size == self.size:
            return
        counter, first = self._counter, self._first or size
        scaling, zones, state = counter.scaling, counter.zones, State(is_stream=True)
        if same_shape(size, first):
            scaling = scaling.zoomed(first[0] / size[0])
        if scaling.automatic:
            state.finder = ScaleFinder.of(counter.detector, size, scaling.default)
        zones = zones and zones.drawn_on(first)
        self._options = replace(counter.options, scaling=scaling, zones=zones)
        self._first, self.size, self._state, self._last = first, size, state, None

    def count(
        self,
        pixels: np.ndarray,
        pixel_format: str = "rgb",
        wanted: Wanted = Wanted(),  # noqa: B008 (it is a tuple)
        scale: float | None = None,
        gsd: float | None = None,
        elapsed: float | None = None,
    ) -> Result:
        """As `Counter.count`, for a frame of the size that `fit` was last given.

        Given the frame's `elapsed` seconds, it repeats the last result if nothing that bears on it
        has changed. Collectors, or a word on the scale, always have the frame counted.
        """
        started, last, self._last = time.perf_counter(), self._last, None  # the count may fail
        is_still = partial(self._is_still, pixels, pixel_format, wanted, elapsed or 0.0)
        may_repeat = elapsed is not None and not (wanted.collectors or scale or gsd)
        if not may_repeat:
            self._stillness.forget()
        elif last and is_still(last):
            self._last = last
            return _copy(last, tiles=0, reused=1.0, seconds=time.perf_counter() - started)
        options = self._options.at_scale(scale, gsd)
        pipeline = Pipeline(self._counter.model, self.budget, options, self._state)
        result = pipeline.count(pixels, pixel_format, self._name, wanted)
        if elapsed is None:
            return result
        if may_repeat and not last:
            self._stillness.forget()
            is_still(result)  # so that the next frame has one to be compared with
        self._last = result
        return _copy(result)

    def _is_still(
        self, pixels: np.ndarray, pixel_format: str, wanted: Wanted, elapsed: float, last: Result
    ) -> bool:
        area, raster = Box(0, 0, last.width, last.height), last.zone_raster
        if raster:
            around = raster.extent().grown(_AROUND_ZONES, 1).scaled(1 / last.scale, 1 / last.scale)
            area = around.within(area) or area
        elif wanted.area:
            return True  # whoever asked for the area has judged it, and wants nothing
        return self._stillness.holds(pixels, pixel_format, elapsed, area, last.scale)


def _copy(result: Result, **changes: Any) -> Result:
    """Its figures go into a record, which is the caller's to change."""
    zones = {
        name: zone | {"classes": dict(zone["classes"])} if "classes" in zone else dict(zone)
        for name, zone in result.zones.items()
    }
    return replace(result, zones=zones, classes=dict(result.classes), **changes)
