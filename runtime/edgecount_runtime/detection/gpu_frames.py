"""Counting an NV12 frame whose tiles the engine makes itself, just as the CPU would."""

import logging
from collections.abc import Collection, Iterator, Sequence
from functools import cache, partial

import numpy as np

from edgecount_runtime.backends.base import Engine, Outputs
from edgecount_runtime.backends.frames import FrameEngine, PeakMaps
from edgecount_runtime.bundle.boxes import Boxes
from edgecount_runtime.bundle.manifest import Manifest
from edgecount_runtime.bundle.readout import Peaks
from edgecount_runtime.detection.budget import Budget
from edgecount_runtime.detection.detector import Collector
from edgecount_runtime.geometry.tiling import Box, Tile
from edgecount_runtime.images.resizing import nv12_halvings, nv12_taps
from edgecount_runtime.images.sources import Source

log = logging.getLogger(__name__)

# Of the model's threshold, and under what a tracker asks for. For fainter ones, maps are copied.
_FAINTEST_SHARE = 1 / 3


class GpuFrame:
    """One frame on the GPU, for every pass over it."""

    def __init__(self, engine: Engine, frames: FrameEngine) -> None:
        self._engine, self._frames, manifest = engine, frames, engine.spec.manifest
        readout, near = manifest.readout, manifest.near_pass
        self._boxes = readout if isinstance(readout, Boxes) else None
        self._padding = self._boxes.padding if self._boxes else 0
        self._faintest = None
        if isinstance(readout, Peaks) and readout.threshold > 0:
            self._faintest = min(_FAINTEST_SHARE * readout.threshold, near.threshold if near else 1)

    @classmethod
    def of(cls, engine: Engine, source: Source, budget: Budget) -> "GpuFrame | None":
        """None for another kind of image, or an engine that cannot take it."""
        if (planes := source.nv12_planes()) is None:
            return None
        frames = engine.frames((source.original_width, source.original_height), budget.room)
        if frames is None or not all(frames.agrees.values()):
            return None
        frames.load(planes)
        return cls(engine, frames)

    def run(
        self,
        source: Source,
        tiles: Sequence[Tile],
        wanted: Collection[Tile],
        collectors: Sequence[Collector],
    ) -> Iterator[tuple[Tile, Outputs, None]]:
        """Each wanted tile and its outputs, for this frame at the scale of `source`."""
        stored, target = _sizes(source)
        self._frames.halve(nv12_halvings(stored, target))
        for tile in tiles:
            read = cache(partial(source.tile_pixels, tile))
            for collector in collectors:
                if tile in wanted or collector.needs_pixels:
                    collector.offer_pixels(tile, read)
            if tile in wanted:
                yield tile, self._outputs(source, tile), None

    def _outputs(self, source: Source, tile: Tile) -> Outputs:
        """No export has run these graphs on this GPU, so the first tile of each size is checked."""
        (stored, target), agrees = _sizes(source), self._frames.agrees
        window, seen = self._place(source, tile)
        shape = (window.bottom - window.top, window.right - window.left, 3)

        def fill(buffer: np.ndarray) -> None:
            buffer[:], pixels = self._padding, source.tile_pixels(tile)
            top, left = seen.top - window.top, seen.left - window.left
            buffer[top:, left:][: pixels.shape[0], : pixels.shape[1]] = pixels

        if all(agrees.values()):
            rows, columns = nv12_taps(stored, target, window, seen)
            maps = self._frames.run(rows, columns, self._padding, self._faintest)
            if (key := (*stored, *target)) not in agrees:
                fill(expected := np.empty(shape, np.uint8))
                same_pixels = np.array_equal(self._frames.pixels(), expected)
                agrees[key] = same_pixels and _has_peaks(maps, self._engine.spec.manifest)
            if agrees[key]:
                return maps
            log.warning(
                "the GPU's pixels or peaks differ from the CPU's, so the CPU prepares NV12 frames; "
                "the counts are right, but please report it with edgecount checkup"
            )
        return next(self._engine.run(shape[1], shape[0], [fill]))

    def _place(self, source: Source, tile: Tile) -> tuple[Box, Box]:
        """Where the network's input lies on the resized image, and the part that shows it."""
        x, y = tile
        seen = Box(x.start, y.start, min(x.stop, source.width), min(y.stop, source.height))
        if self._boxes is None:
            return Box(x.start, y.start, x.stop, y.stop), seen
        left, top = self._boxes.corner(source.width, source.height)
        left, top = x.start - left, y.start - top
        return Box(left, top, left + self._boxes.width, top + self._boxes.height), seen


def _sizes(source: Source) -> tuple[tuple[int, int], tuple[int, int]]:
    return (source.original_width, source.original_height), (source.width, source.height)


def _has_peaks(maps: Outputs, manifest: Manifest) -> bool:
    """Whether they hold the peaks of the whole maps, and no others."""
    if not isinstance(maps, PeakMaps):
        return True
    whole, locator = maps.whole(), manifest.object_locator
    assert locator
    peaks = locator.above(maps.faintest).peaks(whole, manifest.stride)
    read = (name for name in ("score", "offset", "log_size", "class_logits") if name in maps)
    return all(np.array_equal(maps[n], np.where(peaks, whole[n], 0), equal_nan=True) for n in read)
