"""`calibrate` and `export`: from a network and images to a measured bundle."""

import logging
import os
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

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
)
from edgecount_export.bundle.publish import publish, staging
from edgecount_export.bundle.write import write_float_bundle, write_self_test, write_variants
from edgecount_export.fitting import Fitter
from edgecount_export.inputs import (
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
from edgecount_export.report.schema import Report
from edgecount_export.targets import Target, choose_targets
from edgecount_runtime import EdgecountError
from edgecount_runtime.bundle import Bundle
from edgecount_runtime.images import Image
from edgecount_runtime.system import NotNegative, PathName, Positive, check_writable_file, checked

log = logging.getLogger(__name__)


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
    network = _as_network(model)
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
    model: "Model | Network",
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
        calibration: A file that `calibrate` wrote, or images of the real scene: a folder, a
            video, or a list of paths or RGB arrays.
        output: The bundle's folder. A bundle there is replaced, unless it did better at the gate.
        validation: The images to measure on. By default some of `calibration` are held out. Items
            that have `image`, `points` and `region()` are labelled, and give the accuracy too.
        targets: Any of "onnx", "openvino" and "tensorrt". By default all that can be written.
        max_drift: The gate's limit, as a fraction. By default 0.01, or 0.02 when counting peaks.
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
    network, chosen = _as_network(model), choose_targets(targets, compact)
    limit = network.readout.max_drift if max_drift is None else max_drift
    with ExitStack() as stack:
        stored = _stored_calibration(calibration)
        fitting = [] if stored else stack.enter_context(listed(calibration))
        given = None if validation is None else stack.enter_context(listed(validation))
        check_readable([*fitting, *(given or []), *(self_test or [])])
        if stored and given:
            judged = not_calibrated_on(given, stored.record.image_digests)
        else:
            fitting, judged = kept_apart(fitting, given)
        folder, graph = stack.enter_context(staging(Path(output))), network.graph()
        if stored:
            scale = _check_stored(stored, network, graph, scale)
            stamp(stored.graph.model, provenance_of(graph.model))
            graph = stored.graph
        bundle = write_float_bundle(folder, network, graph, scale)
        bundle.manifest.self_test = write_self_test(folder, self_test)
        draft = _Draft(
            bundle, chosen, limit, distinct(judged), _unpruned(network, folder, scale), progress
        )
        fitter = Fitter(bundle, graph, [image_of(item) for item in fitting], ranges, progress)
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


@dataclass(frozen=True)
class _Draft:
    """A bundle that so far has only its FP32 file, and what its variants will be judged by."""

    bundle: Bundle
    targets: Sequence[Target]
    max_drift: float
    validation: Sequence[Item]
    unpruned: Unpruned | None
    progress: Progress

    def attempt(self, fitted: Calibration, options: Mapping[str, Option]) -> Assessment:
        """Write every variant, with each scheme's INT8 as `options` says, and gate them."""
        step, variants = Step(self.progress, "Writing the variants", len(self.targets)), []
        for target in self.targets:
            int8 = fitted.quantize(target.scheme, options[target.scheme.name])
            variants += write_variants(self.bundle.folder, target, fitted.graph, int8)
            step.advance()
        plain = self.bundle.manifest
        manifest = msgspec.structs.replace(
            plain,
            variants=variants,
            max_drift=self.max_drift,
            found_scale=None if plain.fixed_scale else fitted.record.found_scale,
        )
        bundle, (reference,) = replace(self.bundle, manifest=manifest), plain.variants
        staged = Staged(
            bundle, reference, fitted, options, self.targets, self.max_drift, self.unpruned
        )
        return assess(staged, self.validation, self.progress)


def _fit_and_gate(draft: _Draft, fitter: Fitter, stored: Calibration | None) -> Assessment:
    """The tiles flatter a fit, above all where they are few, so one that fails is searched on.

    The validation images choose nothing: the second try is the best on the tiles, and the last.
    """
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


def _as_network(model: "Model | Network") -> Network:
    return model if isinstance(model, Network) else Network(model)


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
