"""Assessing a staged bundle: measure every variant, apply the gate, and fill in the report."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib import metadata
from typing import NamedTuple

import msgspec

from edgecount_calibration import Calibration, Progress, Step, image_digest, image_name
from edgecount_export.inputs import Item, image_of
from edgecount_export.report.checks import (
    blank_frame_warnings,
    label_warnings,
    likeness_warnings,
    limit_warnings,
    seam_warnings,
)
from edgecount_export.report.gate import Gate
from edgecount_export.report.measure import (
    REFERENCE,
    Difference,
    Measurements,
    empty_scene_count,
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
from edgecount_runtime.diagnostics import FRAME, Timing, size_mb, time_variant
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
    targets: Sequence[Target]
    max_drift: float
    unpruned: Unpruned | None


class Assessment(NamedTuple):
    manifest: Manifest  # with each variant's outcome and self-test results
    report: Report
    worst: list[Difference]


def assess(
    staged: Staged, validation: Sequence[Item], timed: bool, progress: Progress
) -> Assessment:
    bundle, images = staged.bundle, [image_of(item) for item in validation]
    variants = {variant.label: variant for variant in bundle.manifest.variants}
    counters = open_variants(bundle, {REFERENCE: staged.reference, **variants})
    if unpruned := staged.unpruned:
        counters[_UNPRUNED] = open_variant(unpruned.bundle, unpruned.bundle.manifest.variants[0])
    found = measure(counters, list(variants), validation, progress)
    labelled = [int(blocks.sum()) for blocks in found.labelled]
    seen = set(staged.calibration.record.image_digests)
    gate = Gate(
        {label: found.agreement(label) for label in variants},
        staged.max_drift,
        labelled=sum(labelled) if labelled else None,
        calibrated_on=sum(image_digest(image) in seen for image in images),
    )
    manifest, blanks = _with_outcomes(bundle.manifest, counters, gate, progress)
    seams = None if manifest.exact else seam_error(counters[REFERENCE], images)
    counters.clear()  # their memory is better spent on the processes that are timed
    timings = _timings(bundle, progress) if timed else {}
    rows = [
        _row(staged, variant, found, gate, blanks[label], timings.get(label))
        for label, variant in variants.items()
    ]
    record, objects = staged.calibration.record, found.counts(REFERENCE).sum()
    report = Report(
        passed=gate.passed,
        verdict=gate.verdict + _simulation_note(rows),
        warnings=[
            *likeness_warnings(record.tiles, images, objects),
            *label_warnings(found.blocks[REFERENCE], found.labelled),
            *limit_warnings(staged.max_drift),
            *blank_frame_warnings(rows),
            *([] if manifest.exact else seam_warnings(seams)),
            *([f"the gate is undecided, since {gate.doubt}"] if gate.passed is None else []),
        ],
        max_drift=staged.max_drift,
        variants=rows,
        pruning=_pruning(unpruned, found) if unpruned else None,
        gmacs=_gmacs(sum(staged.calibration.graph.macs.values())),
        frame=FRAME,
        threads=_THREADS,
        readout=manifest.readout,
        scale=manifest.scale,
        exact=manifest.exact,
        seam_error=seams,
        licence=manifest.licence,
        credits=manifest.credits,
        images=[image_name(images, index) for index in range(len(images))],
        reference_counts=found.row(REFERENCE).counts,
        labelled_counts=labelled or None,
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
) -> tuple[Manifest, dict[str, float]]:
    """The finished manifest, and what each variant counts on a blank frame."""
    replace, step = msgspec.structs.replace, Step(progress, "Self-testing", len(manifest.variants))
    scenes_of, blank_of = functools.cache(count_scenes), functools.cache(empty_scene_count)
    variants, blanks = [], {}
    for variant in manifest.variants:
        counter = counters[variant.label]
        results, blanks[variant.label] = scenes_of(counter), blank_of(counter)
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
    return replace(manifest, variants=variants, self_test=scenes), blanks


def _timings(bundle: Bundle, progress: Progress) -> dict[str, Timing]:
    executed = [variant for variant in bundle.manifest.variants if variant.measured == "executed"]
    step, timings = Step(progress, "Timing", len(executed)), {}
    for variant in executed:
        timings[variant.label] = time_variant(bundle, variant, _THREADS)
        step.advance()
    return timings


def _row(
    staged: Staged,
    variant: Variant,
    found: Measurements,
    gate: Gate,
    on_blank: float,
    timing: Timing | None,
) -> VariantRow:
    graph, agreement = staged.calibration.graph, gate.agreements[variant.label]
    int8_layers, float_layers = set[str](), []
    if variant.precision == "int8":
        target = next(target for target in staged.targets if target.backend == variant.backend)
        int8_layers = target.int8_layers(staged.bundle.model_file(variant), graph)
        fit = staged.calibration.record.fits[target.scheme.name]
        float_layers = fit.option_for(staged.max_drift).float_layers
    return VariantRow(
        **msgspec.structs.asdict(found.row(variant.label)),
        backend=variant.backend,
        precision=variant.precision,
        measured=variant.measured,
        passed=gate.outcome(variant.label),
        int8_mac_share=graph.mac_share(int8_layers),
        float_layers=float_layers,
        latency_ms=timing.latency_ms if timing else None,
        peak_memory_mb=timing.peak_memory_mb if timing else None,
        size_mb=size_mb(staged.bundle.folder, variant),
        empty_scene_count=on_blank,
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


def _gmacs(per_pixel: float) -> float:
    return round(per_pixel * FRAME[0] * FRAME[1] / 1e9, 3)


def _versions() -> dict[str, str]:
    return {
        name: found.version for name in _LIBRARIES for found in metadata.distributions(name=name)
    }
