"""Judging a staged bundle: measure every variant, apply the gate, and fill in the report."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

import msgspec

from edgecount_calibration.file import Calibration
from edgecount_calibration.tiles import image_name, spread
from edgecount_export.inputs import Labelled, image_of
from edgecount_export.report.checks import calibration_warnings
from edgecount_export.report.measure import (
    REFERENCE,
    Measurements,
    empty_scene_count,
    measure,
    open_variant,
    unscaled_count,
)
from edgecount_export.report.schema import (
    FEWEST_OBJECTS,
    LayerRow,
    Pruning,
    Report,
    VariantRow,
    verdict,
)
from edgecount_export.targets import Target
from edgecount_runtime import Counter
from edgecount_runtime.bundle import Manifest, Variant
from edgecount_runtime.diagnostics import FRAME, size_mb, time_variant
from edgecount_runtime.images import Image
from edgecount_runtime.metrics import Drift, drift
from edgecount_runtime.system import describe_hardware

log = logging.getLogger(__name__)

_UNPRUNED = "unpruned"
_THREADS = 1  # so that figures from machines with more or fewer cores compare
_MOST_ON_BLANK = 0.5  # per megapixel, which is one object in a Full HD frame
_LIBRARIES = ("edgecount", "onnx", "onnxruntime", "openvino", "torch", "numpy")


@dataclass
class Judge:
    folder: Path
    manifest: Manifest
    reference: Counter
    calibration: Calibration
    targets: Sequence[Target]
    max_drift: float
    unpruned: tuple[Counter, float] | None  # its counter, and its MACs per pixel
    timed: bool

    def judge(self, validation: Sequence[Image | Labelled]) -> tuple[Report, Measurements]:
        """Also writes each variant's outcome and self-test counts into the manifest."""
        variants = self.manifest.variants
        log.info("Measuring %d variants on %d images", len(variants), len(validation))
        counters = {variant.label: open_variant(self.folder, variant) for variant in variants}
        others = {REFERENCE: self.reference} | (
            {_UNPRUNED: self.unpruned[0]} if self.unpruned else {}
        )
        found = measure(counters | others, list(counters), validation)
        for scene in self.manifest.self_test:
            scene.count = unscaled_count(self.reference, self.folder / scene.file)
        rows = [self._judge_variant(v, counters[v.label], found) for v in variants]
        self.manifest.write(self.folder)
        return self._report(rows, found, [image_of(item) for item in validation]), found

    def _judge_variant(self, variant: Variant, counter: Counter, found: Measurements) -> VariantRow:
        row, graph = found.row(variant.label), self.calibration.graph
        target = next(target for target in self.targets if target.backend == variant.backend)
        if _objects(found) >= FEWEST_OBJECTS:
            variant.passed = row.drift.mean <= self.max_drift
        scenes = (self.folder / scene.file for scene in self.manifest.self_test)
        variant.self_test_counts = [unscaled_count(counter, scene) for scene in scenes]
        files, int8 = [self.folder / name for name in variant.files], variant.precision == "int8"
        option = self.calibration.record.fits[target.scheme.name].option_for(self.max_drift)
        timing = None
        if variant.measured == "executed" and self.timed:
            timing = time_variant(self.folder, variant.backend, variant.precision, _THREADS)
        return VariantRow(
            **msgspec.structs.asdict(row),
            backend=variant.backend,
            precision=variant.precision,
            measured=variant.measured,
            passed=variant.passed,
            int8_mac_share=graph.mac_share(target.int8_layers(files[0], graph)) if int8 else 0.0,
            float_layers=option.float_layers if int8 else [],
            latency_ms=timing.latency_ms if timing else None,
            peak_memory_mb=timing.peak_memory_mb if timing else None,
            size_mb=size_mb(self.folder, variant),
            empty_scene_count=empty_scene_count(counter),
        )

    def _report(self, rows: list[VariantRow], found: Measurements, images: list[Image]) -> Report:
        manifest, record, objects = self.manifest, self.calibration.record, _objects(found)
        passed, text = verdict(rows, self.max_drift, objects, bool(found.labelled))
        warnings = calibration_warnings(self.calibration, images, objects)
        if (on_blank := max(row.empty_scene_count for row in rows)) > _MOST_ON_BLANK:
            warnings.append(
                f"it counts {on_blank:.1f} objects per megapixel on a blank frame, as a covered "
                "camera sends; train on some blank frames too"
            )
        if passed is None:
            warnings.append(f"fewer than {FEWEST_OBJECTS} objects to judge on; validate on more")
        if simulated := [row.label for row in rows if row.measured != "executed"]:
            text += (
                f" Simulated in ONNX Runtime: {', '.join(simulated)};"
                " run edgecount verify on the device."
            )
        seams = None if manifest.exact else self._seam_error(images)
        if seams:
            warnings.append(
                f"tiling is not exact for this network: it moves counts {seams.mean:.2%}"
            )
        return Report(
            passed=passed,
            verdict=text,
            warnings=warnings,
            max_drift=self.max_drift,
            variants=rows,
            pruning=self._pruning(found),
            gmacs=_gmacs(sum(self.calibration.graph.macs.values())),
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
            labelled_counts=[int(blocks.sum()) for blocks in found.labelled] or None,
            calibration_tiles=record.tiles,
            range_methods={scheme: fit.method for scheme, fit in record.fits.items()},
            layers=self._layers(),
            hardware=describe_hardware(),
            versions=_versions(),
        )

    def _pruning(self, found: Measurements) -> Pruning | None:
        if not self.unpruned:
            return None
        before, after = found.row(_UNPRUNED, _UNPRUNED), found.row(REFERENCE, _UNPRUNED)
        return Pruning(_gmacs(self.unpruned[1]), before, after)

    def _layers(self) -> list[LayerRow]:
        graph, fits = self.calibration.graph, self.calibration.record.fits
        return [
            LayerRow(name, graph.mac_share([name]), {s: fits[s].sensitivity[name] for s in fits})
            for name in next(iter(fits.values())).layers
        ]

    def _seam_error(self, images: Sequence[Image]) -> Drift:
        """Small tiles against tiles that hold an ordinary photo whole."""
        variant, counts = self.manifest.variants[0], []
        for side in (2 * self.manifest.halo + 256, 2 * self.manifest.halo + 4096):
            counter = open_variant(self.folder, variant, tile=side)
            counts.append([counter.count(image).count for image in spread(images, 20)])
        return drift(*counts)


def _objects(found: Measurements) -> float:
    """By the labels where they show more, so that a model that finds nothing is still judged."""
    return max(sum(found.counts[REFERENCE]), sum(blocks.sum() for blocks in found.labelled))


def _gmacs(per_pixel: float) -> float:
    return round(per_pixel * FRAME[0] * FRAME[1] / 1e9, 3)


def _versions() -> dict[str, str]:
    return {
        name: found.version for name in _LIBRARIES for found in metadata.distributions(name=name)
    }
