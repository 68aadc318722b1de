"""Assessing a staged bundle: measure every variant, apply the gate, and fill in the report."""

import functools
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from importlib import metadata
from typing import NamedTuple

import msgspec
import numpy as np

from edgecount_calibration import (
    Calibration,
    Option,
    Progress,
    Step,
    image_digest,
    image_name,
    silent,
)
from edgecount_export.inputs import Item, Labelled, image_of
from edgecount_export.report.checks import (
    float_warnings,
    label_warnings,
    likeness_warnings,
    seam_warnings,
)
from edgecount_export.report.gate import Gate
from edgecount_export.report.measure import (
    REFERENCE,
    Counted,
    Difference,
    Measurements,
    count_on_blank,
    measure,
    open_variant,
    open_variants,
    seam_error,
)
from edgecount_export.report.schema import LayerRow, Pruning, Report, VariantRow
from edgecount_export.targets import Target
from edgecount_runtime import Counter, count_scenes
from edgecount_runtime.bundle import (
    Bundle,
    Manifest,
    Variant,
    class_limit,
    size_limit,
    unmatched_limit,
)
from edgecount_runtime.diagnostics import FRAME, size_mb, time_variant
from edgecount_runtime.system import describe_hardware

_UNPRUNED = "unpruned"
_THREADS = 1  # so that figures from machines with more or fewer cores compare
_LIBRARIES = ("edgecount", "onnx", "onnxruntime", "openvino", "torch", "numpy")


class Unpruned(NamedTuple):
    bundle: Bundle
    macs: float  # per pixel


@dataclass(frozen=True)
class Staged:
    """A bundle whose files are written, and whose manifest has no outcomes yet."""

    bundle: Bundle
    reference: Variant  # the FP32 file in ONNX Runtime, which need not be among its variants
    calibration: Calibration
    options: Mapping[str, Option]  # by scheme: how its INT8 variants were quantized
    targets: Sequence[Target]
    max_drift: float
    unpruned: Unpruned | None
    notes: Sequence[str] = ()


class Assessment(NamedTuple):
    manifest: Manifest  # with each variant's outcome and self-test results
    report: Report
    worst: list[Difference]


def judge(
    counters: Mapping[str, Counter],
    labels: Sequence[str],
    validation: Sequence[Item],
    max_drift: float,
    calibrated_on: Collection[str],
    progress: Progress = silent,
    counted: Counted | None = None,
) -> tuple[Measurements, Gate]:
    """Gate the counters of these labels against the reference. `calibrated_on` holds digests."""
    found, on_blank = (
        measure(counters, labels, validation, progress, counted),
        functools.cache(count_on_blank),
    )
    # A user's detector is its own reference, even in what it sees in nothing.
    excused = on_blank(counters[REFERENCE]) if found.by_interval else 0
    gate = Gate(
        {label: found.agreement(label) for label in labels},
        {label: max(on_blank(counters[label]) - excused, 0) for label in labels},
        max_drift,
        labelled=int(np.sum(found.labelled)) if found.labelled else None,
        calibrated_on=sum(image_digest(image_of(item)) in calibrated_on for item in validation),
        intervals={label: found.row(label).mean_interval for label in labels if found.by_interval},
        images=len(validation),
    )
    return found, gate


def assess(
    staged: Staged, validation: Sequence[Item], progress: Progress, counted: Counted | None = None
) -> Assessment:
    validation = sorted(validation, key=lambda item: not isinstance(item, Labelled))
    bundle, images = staged.bundle, [image_of(item) for item in validation]
    record, variants = staged.calibration.record, bundle.manifest.variants
    counters = open_variants(bundle, staged.reference, variants)
    if unpruned := staged.unpruned:
        counters[_UNPRUNED] = open_variant(unpruned.bundle, unpruned.bundle.manifest.variants[0])
    labels, seen = [variant.label for variant in variants], record.image_digests
    found, gate = judge(counters, labels, validation, staged.max_drift, seen, progress, counted)
    manifest = _with_outcomes(bundle.manifest, counters, gate, progress)
    seams = None if manifest.exact else seam_error(counters[REFERENCE], images)
    rows = [_row(staged, variant, found, gate) for variant in variants]
    report = Report(
        passed=gate.passed,
        verdict=gate.verdict + _simulation_note(rows),
        warnings=[
            *likeness_warnings(record.tiles, images, found.counts(REFERENCE).sum()),
            *label_warnings(found.blocks[REFERENCE], found.labelled),
            *(float_warnings(rows) if manifest.fixed_input else []),
            *([] if manifest.exact or manifest.fixed_input else seam_warnings(seams)),
            *([f"the gate is undecided, since {gate.doubt}"] if gate.passed is None else []),
        ],
        notes=list(staged.notes),
        max_drift=staged.max_drift,
        variants=rows,
        pruning=_pruning(unpruned, found) if unpruned else None,
        gmacs=_gmacs(sum(staged.calibration.graph.macs.values()), manifest.fixed_input or FRAME),
        frame=FRAME,
        threads=_THREADS,
        readout=manifest.readout,
        scale=manifest.scale,
        found_scale=manifest.found_scale,
        exact=manifest.exact,
        seam_error=seams,
        licence=manifest.licence,
        credits=manifest.credits,
        images=[image_name(images, index) for index in range(len(images))],
        reference_counts=found.row(REFERENCE).counts,
        labelled_counts=[int(blocks.sum()) for blocks in found.labelled] or None,
        calibration_tiles=record.tiles,
        range_methods={scheme: fit.method for scheme, fit in record.fits.items()},
        layers=_layers(staged.calibration),
        hardware=describe_hardware(),
        versions=_versions(),
        classes=[row.name for row in manifest.classes],
        max_class_drift=class_limit(staged.max_drift),
        max_unmatched=unmatched_limit(staged.max_drift),
        max_size_change=size_limit(staged.max_drift),
        sensitivity_tiles={
            scheme: fit.sensitivity_tiles or len(record.tiles)
            for scheme, fit in record.fits.items()
        },
    )
    return Assessment(manifest, report, found.worst)


def _with_outcomes(
    manifest: Manifest, counters: Mapping[str, Counter], gate: Gate, progress: Progress
) -> Manifest:
    replace, step = msgspec.structs.replace, Step(progress, "Self-testing", len(manifest.variants))
    scenes_of, variants = functools.cache(count_scenes), []
    for variant in manifest.variants:
        results = scenes_of(counters[variant.label])
        variants.append(
            replace(
                variant,
                passed=gate.outcome(variant.label),
                self_test_counts=[result.count for result in results],
                self_test_results=results,
            )
        )
        step.advance()
    in_float = zip(manifest.self_test, scenes_of(counters[REFERENCE]), strict=True)
    scenes = [replace(scene, count=result.count) for scene, result in in_float]
    return replace(manifest, variants=variants, self_test=scenes)


def add_timings(report: Report, bundle: Bundle, progress: Progress) -> None:
    both = zip(report.variants, bundle.manifest.variants, strict=True)
    executed = [(row, variant) for row, variant in both if variant.measured == "executed"]
    step = Step(progress, "Timing", len(executed))
    for row, variant in executed:
        timing = time_variant(bundle, variant, _THREADS)
        row.latency_ms, row.peak_memory_mb = timing.latency_ms, timing.peak_memory_mb
        step.advance()


def _row(staged: Staged, variant: Variant, found: Measurements, gate: Gate) -> VariantRow:
    graph, agreement = staged.calibration.graph, gate.agreements[variant.label]
    int8_layers, float_layers = set[str](), []
    if variant.precision == "int8":
        target = next(target for target in staged.targets if target.backend == variant.backend)
        int8_layers = target.int8_layers(staged.bundle.model_file(variant), graph)
        float_layers = staged.options[target.scheme.name].float_layers
    return VariantRow(
        **msgspec.structs.asdict(found.row(variant.label)),
        backend=variant.backend,
        precision=variant.precision,
        measured=variant.measured,
        passed=gate.outcome(variant.label),
        int8_mac_share=graph.mac_share(int8_layers),
        float_layers=float_layers,
        size_mb=size_mb(staged.bundle.folder, variant),
        empty_scene_count=gate.on_blank[variant.label] * 1e6 / (FRAME[0] * FRAME[1]),
        classes=agreement.classes,
        objects=agreement.objects,
    )


def _simulation_note(rows: Sequence[VariantRow]) -> str:
    simulated = ", ".join(row.label for row in rows if row.measured != "executed")
    note = f" Simulated in ONNX Runtime: {simulated}; run edgecount verify on the device."
    return note if simulated else ""


def _pruning(unpruned: Unpruned, found: Measurements) -> Pruning:
    before, after = found.row(_UNPRUNED, _UNPRUNED), found.row(REFERENCE, _UNPRUNED)
    return Pruning(_gmacs(unpruned.macs), before, after)


def _layers(calibration: Calibration) -> list[LayerRow]:
    graph, fits = calibration.graph, calibration.record.fits
    return [
        LayerRow(name, graph.mac_share([name]), {s: fits[s].sensitivity[name] for s in fits})
        for name in next(iter(fits.values())).layers
    ]


def _gmacs(per_pixel: float, size: tuple[int, int] = FRAME) -> float:
    return round(per_pixel * size[0] * size[1] / 1e9, 3)


def _versions() -> dict[str, str]:
    return {
        name: found.version for name in _LIBRARIES for found in metadata.distributions(name=name)
    }
