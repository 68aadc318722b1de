"""`calibrate` and `export`: from a network and images to a measured bundle."""

import logging
import math
import os
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

import msgspec

from edgecount_calibration import (
    SCHEMES,
    Calibration,
    Graph,
    Option,
    Progress,
    Scheme,
    Step,
    is_calibration_file,
    load_calibration,
    silent,
    spread,
)
from edgecount_export.bundle.publish import publish, staging
from edgecount_export.bundle.write import (
    write_detector_bundle,
    write_float_bundle,
    write_self_test,
    write_variants,
)
from edgecount_export.detector.file import DetectorFile, OpenedDetector, is_detector
from edgecount_export.detector.self_test import THUMBNAILS_NOTE, thumbnails
from edgecount_export.fitting import Fitter
from edgecount_export.inputs import (
    HELD_OUT,
    VIDEO_FRAMES,
    Images,
    Item,
    check_readable,
    distinct,
    image_of,
    kept_apart,
    listed,
    not_calibrated_on,
)
from edgecount_export.network.licence import provenance_of, stamp
from edgecount_export.network.spec import Model, Network
from edgecount_export.report.assess import Assessment, Staged, Unpruned, add_timings, assess
from edgecount_export.report.gate import GateError
from edgecount_export.report.html import write_report
from edgecount_export.report.measure import Counted
from edgecount_export.report.schema import Report
from edgecount_export.targets import Target, choose_targets
from edgecount_runtime import EdgecountError
from edgecount_runtime.bundle import FEWEST_OBJECTS, Bundle
from edgecount_runtime.images import Image, Scaling, open_image
from edgecount_runtime.system import NotNegative, PathName, Positive, check_writable_file, checked

log = logging.getLogger(__name__)

# A detector's gate goes by an interval, which takes many objects to narrow.
_DETECTOR_FRAMES, _DETECTOR_HELD_OUT = 300, 0.6
_DETECTOR_AIM, _SAFER = 0.7, 0.8
_MOST_TILES_JUDGED, _FEWEST_IMAGES_JUDGED = 300, 10
_DETECTOR_NEEDS_IMAGES = (
    "a detector has no calibration file; run edgecount export on it, with images for `calibration`"
)


class DriftError(GateError):
    """A variant failed the gate. The bundle was written all the same, and `report` says where."""

    def __init__(self, report: Report) -> None:
        super().__init__(report.verdict)
        self.report = report


@checked
def calibrate(
    model: "Model | Network",
    images: Images,
    output: PathName,
    *,
    scale: Positive | None = None,
    ranges: str = "auto",
    progress: Progress = silent,
) -> None:
    """Write a calibration file, with which `export` serves any target and limit without images.

    Args:
        model: A `torch.nn.Module`, the path of an ONNX file, or a `Network` that describes one.
        images: Images of the real scene: a folder, a video, or a list of paths or RGB arrays.
        output: The file to write.
        scale: Resize the images by this factor, unless they state their own ground resolution.
            By default each gets the scale that counting it would find.
        ranges: How to set the activations' ranges: "mse", "percentile", "minmax", "entropy", or
            "auto" to try them in turn until one is enough.
        progress: Is called with each step's title and the share of it that is done.
    """
    network = _as_source(model)
    if isinstance(network, DetectorFile):
        raise EdgecountError(_DETECTOR_NEEDS_IMAGES)
    check_writable_file(Path(output))
    with listed(images) as items, tempfile.TemporaryDirectory() as scratch:
        check_readable(items)
        graph = network.graph()
        bundle = write_float_bundle(Path(scratch, "model"), network, graph, scale)
        fitter = Fitter(bundle, graph, [image_of(item) for item in items], ranges, progress)
        fitted = fitter.fit(SCHEMES, None)
    fitted.save(Path(output))


@checked
def export(
    model: "Model | Network | DetectorFile",
    calibration: Images,
    output: PathName,
    *,
    validation: Images | None = None,
    targets: Sequence[str] | None = None,
    max_drift: NotNegative | None = None,
    scale: Positive | None = None,
    ranges: str = "auto",
    self_test: Sequence[Image] | None = None,
    compact: bool = False,
    timed: bool = True,
    progress: Progress = silent,
) -> Report:
    """Write a bundle, and report how far each of its variants drifts from FP32.

    Args:
        model: A `torch.nn.Module`, the path of an ONNX file, or a `Network` that describes one.
            Or a `DetectorFile`, as which the path of a detector is taken too.
        calibration: A file that `calibrate` wrote, or images of the real scene: a folder, a
            video, or a list of paths or RGB arrays.
        output: The bundle's folder. A bundle there is replaced, unless it did better at the gate.
        validation: The images to measure on. By default some of `calibration` are held out. Items
            that have `image`, `points` and `region()` are labelled, and give the accuracy too.
        targets: Any of "onnx", "openvino" and "tensorrt". By default all that can be written.
        max_drift: The gate's limit, as a fraction. By default 0.01, or 0.02 when counting objects.
        scale: Resize images by this factor, now and when counting, unless they state their own
            ground resolution. By default each gets the scale that counting it would find.
        ranges: As for `calibrate`.
        self_test: A few images to copy into the bundle, for `verify`. By default two are drawn.
        compact: Let OpenVINO's float variants share the ONNX files, for a smaller bundle.
        timed: Measure latency and memory, which is of no use on a busy machine.
        progress: Is called with each step's title and the share of it that is done.

    Returns:
        The report. Its `folder` is where the bundle went, and its `passed` is None if the
        validation images could not decide.

    Raises:
        DriftError: A variant failed the gate.
    """
    chosen, source = choose_targets(targets, compact), _as_source(model)
    # Reading its classes refuses a file that will not do, before any image is read.
    has_boxes = isinstance(source, DetectorFile) and bool(source.names)
    frames, share = (
        (_DETECTOR_FRAMES, _DETECTOR_HELD_OUT) if has_boxes else (VIDEO_FRAMES, HELD_OUT)
    )
    with ExitStack() as stack:
        stored = _stored_calibration(calibration)
        if stored and has_boxes:
            raise EdgecountError(_DETECTOR_NEEDS_IMAGES)
        fitting = [] if stored else stack.enter_context(listed(calibration, frames))
        given = None if validation is None else stack.enter_context(listed(validation, frames))
        check_readable([*fitting, *(given or []), *(self_test or [])])
        if stored and given:
            judged = not_calibrated_on(given, stored.record.image_digests)
        else:
            fitting, judged = kept_apart(fitting, given, share)
        folder, images = stack.enter_context(staging(Path(output))), list(map(image_of, fitting))
        if isinstance(source, DetectorFile):
            start = _start_detector(
                folder, source.open(images, scale, progress), images, scale, self_test
            )
            judged = _affordable(start.bundle, judged) if given is None else judged
        else:
            start = _start_network(folder, source, stored, scale, self_test)
        bundle = start.bundle
        for target in chosen:
            target.suit(start.graph)
        limit = bundle.manifest.readout.max_drift if max_drift is None else max_drift
        draft = _Draft(start, chosen, limit, distinct(judged), progress)
        fitter = Fitter(bundle, start.graph, images, ranges, progress)
        manifest, report, worst = _fit_and_gate(draft, fitter, stored)
        if timed:
            add_timings(report, replace(bundle, manifest=manifest), progress)
        manifest.write(folder)
        write_report(folder, report, worst)
        report.folder = publish(folder, Path(output), report.passed)
    for warning in report.warnings:
        log.warning("%s", warning)
    if report.passed is False:
        raise DriftError(report)
    return report


class _Start(NamedTuple):
    """A bundle that so far has only its FP32 file and its self-test scenes."""

    bundle: Bundle
    graph: Graph
    unpruned: Unpruned | None = None
    notes: Sequence[str] = ()


def _start_network(
    folder: Path,
    network: Network,
    stored: Calibration | None,
    scale: float | None,
    self_test: Sequence[Image] | None,
) -> _Start:
    graph = network.graph()
    if stored:
        scale = _check_stored(stored, network, graph, scale)
        stamp(stored.graph.model, provenance_of(graph.model))
        graph = stored.graph
    bundle = write_float_bundle(folder, network, graph, scale)
    bundle.manifest.self_test = write_self_test(folder, self_test)
    return _Start(bundle, graph, _unpruned(network, folder, scale))


def _start_detector(
    folder: Path,
    detector: OpenedDetector,
    images: Sequence[Image],
    scale: float | None,
    self_test: Sequence[Image] | None,
) -> _Start:
    bundle, notes = write_detector_bundle(folder, detector, scale is not None), detector.notes
    if not self_test:
        self_test, notes = [thumbnails(bundle, images)], [*notes, THUMBNAILS_NOTE]
    bundle.manifest.self_test = write_self_test(folder, self_test)
    for note in notes:
        log.info("%s", note)
    return _Start(bundle, detector.graph, notes=notes)


def _affordable(bundle: Bundle, held_out: list[Item]) -> list[Item]:
    """Each slice runs in every variant, so only so many of them are measured unless asked for."""
    with open_image(image_of(held_out[0]), Scaling.of(bundle)) as opened:
        source, (width, height) = opened.source(), bundle.manifest.fixed_input or (1, 1)
    tiles = math.ceil(source.width / width) * math.ceil(source.height / height)
    return spread(held_out, max(_MOST_TILES_JUDGED // tiles, _FEWEST_IMAGES_JUDGED))


@dataclass(frozen=True)
class _Draft:
    """A bundle without variants, and what they will be judged by."""

    start: _Start
    targets: Sequence[Target]
    max_drift: float
    validation: Sequence[Item]
    progress: Progress
    counted: Counted = field(default_factory=dict)

    def attempt(self, fitted: Calibration, options: Mapping[str, Option]) -> Assessment:
        """Write every variant, with each scheme's INT8 as `options` says, and gate them."""
        start = self.start
        step, variants = Step(self.progress, "Writing the variants", len(self.targets)), []
        for target in self.targets:
            int8 = fitted.quantize(target.scheme, options[target.scheme.name])
            variants += write_variants(start.bundle.folder, target, fitted.graph, int8)
            step.advance()
        plain = start.bundle.manifest
        manifest = msgspec.structs.replace(
            plain,
            variants=variants,
            max_drift=self.max_drift,
            found_scale=None if plain.fixed_scale else fitted.record.found_scale,
        )
        bundle, (reference,) = replace(start.bundle, manifest=manifest), plain.variants
        staged = Staged(
            bundle,
            reference,
            fitted,
            options,
            self.targets,
            self.max_drift,
            start.unpruned,
            start.notes,
        )
        return assess(
            staged, self.validation, self.progress, self.counted if plain.fixed_input else None
        )


def _fit_and_gate(draft: _Draft, fitter: Fitter, stored: Calibration | None) -> Assessment:
    """The tiles flatter a fit, above all where they are few, so one that fails is searched on.

    The validation images choose nothing: the second try is the best on the tiles, and the last.
    """
    if draft.start.bundle.manifest.fixed_input:
        return _fit_and_gate_detector(draft, fitter)
    fitted = stored or fitter.fit(_schemes(draft.targets), draft.max_drift)
    options = {name: fit.option_for(draft.max_drift) for name, fit in fitted.record.fits.items()}
    first = draft.attempt(fitted, options)
    if not (failed := _schemes(_failed_by_rounding(first.report, draft.targets))):
        return first
    log.info("INT8 failed the gate, so the search goes on")
    fitted = stored or fitter.searched_on(fitted, failed)
    safest = options | {each.name: fitted.record.fits[each.name].option_for(0) for each in failed}
    if safest == options:
        return first
    second = draft.attempt(fitted, safest)
    second.report.attempts = 2
    return second


def _fit_and_gate_detector(draft: _Draft, fitter: Fitter) -> Assessment:
    """It aims well inside the limit, which the drift's whole interval must keep to.

    A variant that drifts more than that on the validation images gets one more try, with more of
    its layers in float.
    """
    aim = _DETECTOR_AIM * draft.max_drift
    fitted = fitter.fit(_schemes(draft.targets), aim)
    options = {name: fit.option_for(aim) for name, fit in fitted.record.fits.items()}
    first, safer = draft.attempt(fitted, options), dict(options)
    rows = {row.label: row for row in first.report.variants}
    for target in draft.targets:
        row, name = rows.get(f"{target.backend} int8"), target.scheme.name
        is_near = (
            row and row.objects and row.objects.count >= FEWEST_OBJECTS and row.drift.mean > aim
        )
        if row and (row.passed is False or (row.passed is None and is_near)):
            share = min(_SAFER * aim / max(row.drift.mean, 1e-9), _SAFER)
            safer[name] = fitted.record.fits[name].option_for(share * options[name].drift)
    if safer == options:
        return first
    log.info("INT8 did not pass the gate, so more layers stay in float")
    second = draft.attempt(fitted, safer)
    second.report.attempts = 2
    return second


def _as_source(model: "Model | Network | DetectorFile") -> Network | DetectorFile:
    if isinstance(model, str | os.PathLike) and is_detector(model):
        return DetectorFile(model)
    return model if isinstance(model, Network | DetectorFile) else Network(model)


def _schemes(targets: Sequence[Target]) -> list[Scheme]:
    return list(dict.fromkeys(target.scheme for target in targets))


def _failed_by_rounding(report: Report, targets: Sequence[Target]) -> list[Target]:
    """Where FP32 fails too, the fault is the model's, and no calibration mends it."""
    failed = {row.label for row in report.variants if row.passed is False}
    return [
        t for t in targets if f"{t.backend} int8" in failed and f"{t.backend} fp32" not in failed
    ]


def _stored_calibration(source: Images) -> Calibration | None:
    if isinstance(source, str | os.PathLike) and is_calibration_file(Path(source)):
        return load_calibration(Path(source))
    return None


def _check_stored(
    stored: Calibration, network: Network, graph: Graph, scale: float | None
) -> float | None:
    """Refuse a calibration that is for something else. Returns the scale to export with."""
    record = stored.record
    fitted_at = record.found_scale or record.scale
    if record.readout.kind != network.readout.kind or (scale and abs(scale / fitted_at - 1) > 0.02):
        raise EdgecountError(
            f"the calibration is for the {record.readout.kind} read-out at scale "
            f"{fitted_at:.3g}; export with those, or calibrate again"
        )
    has_unnamed_classes = "class_logits" in set(stored.graph.outputs) - set(graph.outputs)
    if has_unnamed_classes or not stored.is_for(graph):
        raise EdgecountError("the calibration was made for another model; calibrate this one")
    if set(graph.outputs) - set(stored.graph.outputs):
        log.warning("this calibration file is for the count alone; calibrate again to get objects")
    return scale or (record.scale if record.fixed_scale or record.scale != 1 else None)


def _unpruned(network: Network, staged: Path, scale: float | None) -> Unpruned | None:
    if network.unpruned is None:
        return None
    source = replace(network.unpruned, facts=network.facts)  # so that it resizes images alike
    graph, beside = source.graph(), staged.with_name(f"{staged.name}.unpruned")
    return Unpruned(write_float_bundle(beside, source, graph, scale), sum(graph.macs.values()))
