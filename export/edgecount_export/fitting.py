"""Fitting INT8 to images at the scale at which the finished bundle will count them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import msgspec

from edgecount_calibration import (
    MOST_IMAGES,
    Calibration,
    Graph,
    Progress,
    Scheme,
    Step,
    calibrate_graph,
    silent,
    spread,
)
from edgecount_export.report.measure import open_variant
from edgecount_runtime import Counter
from edgecount_runtime.bundle import Bundle
from edgecount_runtime.images import Image, open_image


@dataclass
class Fitter:
    """`bundle` holds the FP32 file of `graph` as its only variant."""

    bundle: Bundle
    graph: Graph
    images: Sequence[Image]
    ranges: str
    progress: Progress

    def fit(self, schemes: Sequence[Scheme], max_drift: float | None) -> Calibration:
        """The search stops once it is well inside `max_drift`. Without one it tries everything."""
        manifest = self.bundle.manifest
        return calibrate_graph(
            self.graph,
            manifest.readout,
            self.images,
            self._counter.scaling,
            self.ranges,
            schemes,
            locator=manifest.object_locator,
            found_scales=self._scales,
            max_drift=max_drift,
            progress=self.progress,
        )

    def searched_on(self, earlier: Calibration, schemes: Sequence[Scheme]) -> Calibration:
        """With the whole search for these schemes, in place of one that stopped early."""
        further = self.fit(schemes, None)
        fits = earlier.record.fits | further.record.fits
        record = msgspec.structs.replace(earlier.record, fits=fits)
        return replace(earlier, record=record, layers=earlier.layers | further.layers)

    @cached_property
    def _counter(self) -> Counter:
        return open_variant(self.bundle, self.bundle.manifest.variants[0], find_scale=True)

    @cached_property
    def _scales(self) -> dict[int, float]:
        return find_scales(self._counter, self.images, self.progress)


def find_scales(
    counter: Counter, images: Sequence[Image], progress: Progress = silent
) -> dict[int, float]:
    """By index, what it finds for the images that calibration draws on and nothing gives a scale.

    An image with no objects says nothing of the scene's scale, and is left out.
    """
    if not counter.scaling.automatic or counter.scaling.exported:
        return {}
    indices, scales = spread(range(len(images)), MOST_IMAGES), {}
    step = Step(progress, "Finding the scale", len(indices))
    for index in indices:
        with open_image(images[index], counter.scaling) as opened:
            is_free = opened.scale.fixed_by is None
        if is_free and round((result := counter.count(images[index])).count):
            scales[index] = result.scale
        step.advance()
    return scales
