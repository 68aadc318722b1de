"""Counting the validation images with each written variant, through the real runtime.

A simulated variant goes through it too, with ONNX Runtime in the place of its engine.
"""

import heapq
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from operator import methodcaller

import numpy as np

from edgecount_calibration import Progress, Step, box_tiles, silent, spread
from edgecount_export.inputs import Item, Labelled, image_of
from edgecount_export.report.gate import UNSEEN_FLIPS
from edgecount_export.report.schema import Row
from edgecount_runtime import Counter, LoadOptions, Result, load_variant
from edgecount_runtime.bundle import BOX_STRIDE, Boxes, Bundle, Variant
from edgecount_runtime.detection import Grid
from edgecount_runtime.images import Image, open_image
from edgecount_runtime.metrics import (
    FRAME,
    Agreement,
    Drift,
    Prediction,
    accuracy,
    compare,
    counted_blocks,
    drift,
    point_blocks,
)

REFERENCE = "reference"
# Enough that every variant gets the same tiles, which matters where tiling is not exact.
_MEMORY = "16G"
_MOST_PIXELS_HELD = 50_000_000
_WORST_KEPT = 4
_RESAMPLES = 2000
_DIFFERENCE_SIDE = 160  # cells
_SEAM_IMAGES = 20
_COARSEST_CELL = 32  # pixels; a shift by less would change the count without any seam
_SMALL_CORE, _LARGE_CORE = 256, 4096  # pixels; the larger holds an ordinary photo whole

Counted = dict[int, dict[tuple[str, str], Result]]  # by image, and by a variant's label and digest


@dataclass(frozen=True)
class Difference:
    """Where one variant disagreed with the reference on one image."""

    size: float
    index: int
    label: str
    count: float
    reference: float
    cells: np.ndarray


@dataclass
class Measurements:
    """By each counter's label, and then by image. Blocks are of the labelled images only."""

    findings: dict[str, list[Prediction]]
    blocks: dict[str, list[np.ndarray]]
    labelled: list[np.ndarray] = field(default_factory=list)
    worst: list[Difference] = field(default_factory=list)
    by_interval: bool = False  # the gate goes by it, so it must allow for flips that were not seen

    def counts(self, label: str) -> np.ndarray:
        return np.array([each.total for each in self.findings[label]])

    def agreement(self, label: str) -> Agreement:
        return compare(self.findings[label], self.findings[REFERENCE])

    def row(self, label: str, reference: str = REFERENCE) -> Row:
        counts, base = self.counts(label), self.counts(reference)
        picks = np.random.default_rng(0).integers(len(base), size=(_RESAMPLES, len(base)))
        errors, totals = (counts - base)[picks], np.maximum(base[picks].sum(axis=1), 1)
        row = Row(
            images=len(counts),
            drift=drift(counts, base),
            mean_interval=_interval(np.abs(errors).sum(axis=1) / totals),
            bias_interval=_interval(errors.sum(axis=1) / totals),
            counts=counts.round(3).tolist(),
        )
        if self.by_interval and not label.endswith(("fp32", REFERENCE)):
            low, high = row.mean_interval
            row.mean_interval = (low, max(high, min(UNSEEN_FLIPS / max(float(base.sum()), 1), 1)))
        if self.labelled:
            scores = accuracy(self.blocks[label], self.labelled)
            row.mae, row.rmse, row.game = scores.mae, scores.rmse, scores.game
        return row


def open_variant(
    bundle: Bundle, variant: Variant, tile: int | None = None, find_scale: bool = False
) -> Counter:
    """Open a bundle's variant as the gate does: in ONNX Runtime if its back end is only simulated.

    `tile` is the tiles' side, and `find_scale` turns the automatic scale on.
    """
    options, simulated = LoadOptions(max_memory=_MEMORY, tile=tile), variant.measured != "executed"
    counter = load_variant(bundle, variant, options, simulated=simulated, find_scale=find_scale)
    counter.engine.alternating = True  # or each new size of image would start the engine again
    return counter


def open_variants(
    bundle: Bundle, reference: Variant, variants: Sequence[Variant]
) -> dict[str, Counter]:
    """Variants that are one file in one engine share a counter, and so are counted once."""
    counters = {REFERENCE: open_variant(bundle, reference, find_scale=True)}
    opened = {(reference.backend, reference.sha256): counters[REFERENCE]}
    for variant in variants:
        key = (variant.backend if variant.measured == "executed" else "onnxruntime", variant.sha256)
        if key not in opened:
            opened[key] = open_variant(bundle, variant)
        counters[variant.label] = opened[key]
    return counters


def measure(
    counters: Mapping[str, Counter],
    variants: Sequence[str],
    items: Sequence[Item],
    progress: Progress = silent,
    counted: Counted | None = None,
) -> Measurements:
    """`counters` holds the reference too, which chooses each image's scale for all.

    Difference maps are kept for `variants` only. `counted` saves counting twice with one file.
    """
    found = Measurements({label: [] for label in counters}, {label: [] for label in counters})
    first = counters[REFERENCE]
    found.by_interval = isinstance(first.bundle.manifest.readout, Boxes)
    others = set(counters.values()) - {first}
    step = Step(progress, "Measuring drift", len(items) * (1 + len(others)))
    for index, item in enumerate(items):
        kept = {} if counted is None else counted.setdefault(index, {})
        pixels = _shared_pixels(image_of(item), first)
        count = _counting(image_of(item), pixels, None)
        if first.scaling.automatic:
            count = methodcaller("count", image_of(item))
        reference = _once(kept, first, count)
        step.advance()
        found_scale = reference.scale if reference.scale_source == "objects" else None
        by_counter, count = {first: reference}, _counting(image_of(item), pixels, found_scale)
        for counter in others:
            by_counter[counter] = _once(kept, counter, count)
            step.advance()
        results = {label: by_counter[counter] for label, counter in counters.items()}
        for label, result in results.items():
            found.findings[label].append(Prediction.of(result))
        if isinstance(item, Labelled):
            region = item.region()
            found.labelled.append(point_blocks(item.points, reference.width, reference.height))
            for label, result in results.items():
                found.blocks[label].append(counted_blocks(result, region))
        label = max(variants, key=lambda name: abs(results[name].count - reference.count))
        if difference := _difference(index, label, results[label], reference):
            found.worst = heapq.nlargest(
                _WORST_KEPT, [*found.worst, difference], key=lambda d: d.size
            )
    return found


def _once(
    kept: dict[tuple[str, str], Result], counter: Counter, count: Callable[[Counter], Result]
) -> Result:
    key = (counter.variant.label, counter.variant.sha256)
    if key not in kept:
        kept[key] = count(counter)
    return kept[key]


def _shared_pixels(image: Image, first: Counter) -> np.ndarray | None:
    """A photo that needs no resizing is decoded once for all variants, which changes no count.

    A near pass does resize it, and a JPEG's decoder does that a little otherwise.
    """
    with open_image(image, first.scaling) as opened:
        is_resized = opened.scale.factor != 1 or first.bundle.manifest.near_pass
        if is_resized or opened.raster or opened.width * opened.height > _MOST_PIXELS_HELD:
            return None
        source = opened.source()
        return None if source.has_alpha else source.whole()


def _counting(
    image: Image, pixels: np.ndarray | None, found_scale: float | None
) -> Callable[[Counter], Result]:
    if found_scale is None and pixels is not None:
        return methodcaller("count", pixels, scale=1)
    return methodcaller("count", image, scale=found_scale)


def count_on_blank(counter: Counter) -> float:
    """The most objects that it counts in a frame of black, of white or of grey noise."""
    noise = _grey_noise(*counter.bundle.manifest.fixed_input or FRAME)
    scenes = (np.zeros_like(noise), np.full_like(noise, 255), noise)
    return max(counter.count(scene, scale=1).count for scene in scenes)


@lru_cache(maxsize=1)  # drawing it takes longer than counting it
def _grey_noise(width: int, height: int) -> np.ndarray:
    return np.random.default_rng(0).normal(110, 6, (height, width, 3)).astype(np.uint8)


def seam_error(reference: Counter, images: Sequence[Image]) -> Drift | None:
    """Small tiles against large ones. None if no image that holds objects could be cut up."""
    bundle, manifest = reference.bundle, reference.bundle.manifest
    if isinstance(manifest.readout, Boxes):
        return _slicing_error(reference, manifest.readout, images)
    smallest = Grid(manifest.alignment, manifest.halo).smallest_tile
    whole = open_variant(bundle, reference.variant, 2 * manifest.halo + _LARGE_CORE)
    pairs = []
    for image in spread(images, _SEAM_IMAGES):
        large = whole.count(image)
        half = round(max(large.width, large.height) * large.scale / 2)
        tile = max(2 * manifest.halo + min(_SMALL_CORE, half // 2), smallest)
        small = open_variant(bundle, reference.variant, tile).count(image)
        if small.tiles > large.tiles and (small.count or large.count):
            pairs.append((small.count, large.count))
    return drift(*zip(*pairs, strict=True)) if pairs else None


def _slicing_error(reference: Counter, readout: Boxes, images: Sequence[Image]) -> Drift | None:
    """A detector sees only so much at once, so that is counted whole, and across four slices."""
    sides, overlap = np.array([readout.height, readout.width]), 2 * reference.bundle.manifest.halo
    before = (sides - overlap) // 2 // _COARSEST_CELL * _COARSEST_CELL
    margins = [
        *zip(before, sides // BOX_STRIDE * BOX_STRIDE * 2 - overlap - sides - before, strict=True),
        (0, 0),
    ]
    pairs: list[list[float]] = []
    for image in spread(images, _SEAM_IMAGES):
        with open_image(image, reference.scaling) as opened:
            (whole,) = box_tiles(opened.source(), readout, 1, seed=len(pairs))[0].values()
        across = np.pad(whole, margins, constant_values=readout.padding)
        pairs.append([reference.count(pixels, scale=1).count for pixels in (across, whole)])
    return drift(*zip(*pairs, strict=True)) if np.any(pairs) else None


def _interval(samples: np.ndarray) -> tuple[float, float]:
    low, high = np.quantile(samples, [0.025, 0.975])
    return float(low), float(high)


def _difference(index: int, label: str, result: Result, reference: Result) -> Difference | None:
    if result.density is None or reference.density is None:
        return None
    cells = result.density - reference.density
    merged = -(-max(cells.shape) // _DIFFERENCE_SIDE)
    for axis in (0, 1):
        cells = np.add.reduceat(cells, np.arange(0, cells.shape[axis], merged), axis=axis)
    size = abs(result.count - reference.count)
    return Difference(size, index, label, result.count, reference.count, cells)
