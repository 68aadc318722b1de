"""Counting the validation images with each written variant, through the real runtime.

A simulated variant goes through it too, with ONNX Runtime in the place of its engine.
"""

import heapq
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from edgecount_export.bundle.write import MEASURING_MEMORY
from edgecount_export.inputs import Labelled, image_of
from edgecount_export.report.schema import Row
from edgecount_runtime import Counter, Result, load
from edgecount_runtime.backends import (
    EngineSpec,
    OnnxRuntimeEngine,
    import_onnxruntime,
    open_session,
)
from edgecount_runtime.bundle import Variant, open_bundle
from edgecount_runtime.images import Image, open_source
from edgecount_runtime.inference import Budget
from edgecount_runtime.metrics import accuracy, counted_blocks, drift, point_blocks
from edgecount_runtime.system import parse_size, usable_cores

REFERENCE = "reference"
_WORST_KEPT = 4
_RESAMPLES = 2000
_DIFFERENCE_SIDE = 160  # cells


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
    counts: dict[str, list[float]]
    blocks: dict[str, list[np.ndarray]]
    labelled: list[np.ndarray] = field(default_factory=list)
    worst: list[Difference] = field(default_factory=list)

    def row(self, label: str, reference: str = REFERENCE) -> Row:
        counts, base = np.array(self.counts[label]), np.array(self.counts[reference])
        picks = np.random.default_rng(0).integers(len(base), size=(_RESAMPLES, len(base)))
        errors, totals = (counts - base)[picks], np.maximum(base[picks].sum(axis=1), 1)
        row = Row(
            images=len(counts),
            drift=drift(counts, base),
            mean_interval=_interval(np.abs(errors).sum(axis=1) / totals),
            bias_interval=_interval(errors.sum(axis=1) / totals),
            counts=counts.round(3).tolist(),
        )
        if self.labelled:
            scores = accuracy(self.blocks[label], self.labelled)
            row.mae, row.rmse, row.game = scores.mae, scores.rmse, scores.game
        return row


class _Simulator(OnnxRuntimeEngine):
    def _open(self) -> Any:
        if self.spec.precision != "int8":
            return super()._open()
        # Unfused, since x86's INT8 kernels can saturate on full-range weights and a GPU's cannot.
        level = import_onnxruntime().GraphOptimizationLevel.ORT_ENABLE_BASIC
        return open_session(self.spec.file, self.spec.threads, graph_optimization_level=level)


def open_variant(folder: Path, variant: Variant, tile: int | None = None) -> Counter:
    if variant.measured == "executed":
        backend, precision = variant.backend, variant.precision
        return load(folder, backend, precision, max_memory=MEASURING_MEMORY, tile=tile)
    bundle, budget = open_bundle(folder), Budget(parse_size(MEASURING_MEMORY), spent=0)
    spec = EngineSpec(
        bundle.model_file(variant), variant.precision, bundle.manifest, usable_cores()
    )
    return Counter(bundle, variant, _Simulator(spec), budget, tile, None, None, None)


def measure(
    counters: Mapping[str, Counter], variants: Sequence[str], items: Sequence[Image | Labelled]
) -> Measurements:
    """`counters` holds the reference too. Difference maps are kept for `variants` only."""
    found = Measurements({label: [] for label in counters}, {label: [] for label in counters})
    has_labels = all(isinstance(item, Labelled) for item in items)
    for index, item in enumerate(items):
        results = {label: counter.count(image_of(item)) for label, counter in counters.items()}
        reference = results[REFERENCE]
        for label, result in results.items():
            found.counts[label].append(result.count)
        if has_labels and isinstance(item, Labelled):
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


def empty_scene_count(counter: Counter) -> float:
    side = 512
    noise = np.random.default_rng(0).normal(110, 6, (side, side, 3))
    scenes = (np.zeros_like(noise), np.full_like(noise, 255), noise)
    most = max(unscaled_count(counter, scene.astype(np.uint8)) for scene in scenes)
    return most * 1e6 / side**2


def unscaled_count(counter: Counter, image: Image) -> float:
    return counter.count_source(open_source(image)).count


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
