"""`calibrate` and `export`: from a network and images to a measured bundle."""

import logging
import os
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import msgspec

from edgecount_calibration import (
    SCHEMES,
    Calibration,
    Graph,
    Progress,
    Scheme,
    Step,
    calibrate_graph,
    is_calibration_file,
    load_calibration,
    silent,
)
from edgecount_export.bundle.publish import publish, staging
from edgecount_export.bundle.write import write_float_bundle, write_self_test, write_variants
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
from edgecount_export.network.spec import Model, Network
from edgecount_export.report.assess import Staged, Unpruned, assess
from edgecount_export.report.html import write_report
from edgecount_export.report.schema import Report
from edgecount_export.targets import Target, choose_targets
from edgecount_runtime import EdgecountError
from edgecount_runtime.images import Image, Scaling
from edgecount_runtime.system import check_writable_file
from edgecount_runtime.system.arguments import PathName, check_path, check_positive

log = logging.getLogger(__name__)


class DriftError(EdgecountError):
    """A variant failed the gate. The bundle was written all the same, and `report` says where."""

    def __init__(self, report: Report) -> None:
        super().__init__(report.verdict)
        self.report = report


def calibrate(
    model: "Model | Network",
    images: Images,
    output: PathName,
    *,
    scale: float = 1.0,
    ranges: str = "auto",
    progress: Progress = silent,
) -> None:
    """Write a calibration file, with which `export` serves any target and limit without images.

    Args:
        model: A `torch.nn.Module`, the path of an ONNX file, or a `Network` that describes one.
        images: Images of the real scene: a folder, a video, or a list of paths or RGB arrays.
        output: The file to write.
        scale: Resize the images by this factor, unless they state their own ground resolution.
        ranges: How to set the activations' ranges: "mse", "percentile", "minmax", "entropy", or
            "auto" to try them in turn until one is enough.
        progress: Is called with each step's title and the share of it that is done.
    """
    check_path("output", output)
    check_positive("scale", scale)
    network = _as_network(model)
    check_writable_file(Path(output))
    with listed(images) as items:
        check_readable(items)
        fitted = _calibrate(network, network.graph(), items, scale, ranges, SCHEMES, None, progress)
    fitted.save(Path(output))


def export(
    model: "Model | Network",
    calibration: Images,
    output: PathName,
    *,
    validation: Images | None = None,
    targets: Sequence[str] | None = None,
    max_drift: float | None = None,
    scale: float | None = None,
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
            ground resolution.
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
    check_path("output", output)
    check_positive("scale", scale)
    network, chosen = _as_network(model), choose_targets(targets, compact)
    limit = _limit(network, max_drift)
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
        schemes = list(dict.fromkeys(target.scheme for target in chosen))
        fitted = stored or _calibrate(
            network, graph, fitting, scale, ranges, schemes, limit, progress
        )
        staged = _stage(folder, network, fitted, scale, chosen, limit, self_test, progress)
        manifest, report, worst = assess(staged, distinct(judged), timed, progress)
        manifest.write(folder)
        write_report(folder, report, worst)
        report.folder = publish(folder, Path(output), report.passed)
    for warning in report.warnings:
        log.warning("%s", warning)
    if report.passed is False:
        raise DriftError(report)
    return report


def _as_network(model: "Model | Network") -> Network:
    return model if isinstance(model, Network) else Network(model)


def _limit(network: Network, max_drift: float | None) -> float:
    if max_drift != 0:
        check_positive("max_drift", max_drift)
    return network.readout.max_drift if max_drift is None else max_drift


def _calibrate(
    network: Network,
    graph: Graph,
    items: Sequence[Item],
    scale: float | None,
    ranges: str,
    schemes: Sequence[Scheme],
    max_drift: float | None,
    progress: Progress,
) -> Calibration:
    """The images are resized by the same rule as the finished bundle will resize them by."""
    facts = network.facts
    scaling = Scaling(model_gsd=facts.gsd, exported=scale, object_size=facts.object_size)
    return calibrate_graph(
        graph,
        network.readout,
        [image_of(item) for item in items],
        scaling,
        ranges,
        schemes,
        locator=network.object_locator,
        max_drift=max_drift,
        progress=progress,
    )


def _stored_calibration(source: Images) -> Calibration | None:
    if isinstance(source, str | os.PathLike) and is_calibration_file(Path(source)):
        return load_calibration(Path(source))
    return None


def _check_stored(
    stored: Calibration, network: Network, graph: Graph, scale: float | None
) -> float | None:
    """Refuse a calibration that is for something else. Returns the scale to export with."""
    record = stored.record
    if record.readout.kind != network.readout.kind or scale not in (None, record.scale):
        raise EdgecountError(
            f"the calibration is for the {record.readout.kind} read-out at scale "
            f"{record.scale:g}; export with those, or calibrate again"
        )
    has_unnamed_classes = "class_logits" in set(stored.graph.outputs) - set(graph.outputs)
    if has_unnamed_classes or not stored.is_for(graph):
        raise EdgecountError("the calibration was made for another model; calibrate this one")
    if set(graph.outputs) - set(stored.graph.outputs):
        log.warning("this calibration file is for the count alone; calibrate again to get objects")
    return scale or (None if record.scale == 1 else record.scale)


def _stage(
    folder: Path,
    network: Network,
    fitted: Calibration,
    scale: float | None,
    targets: Sequence[Target],
    limit: float,
    self_test: Sequence[Image] | None,
    progress: Progress,
) -> Staged:
    step, graph = Step(progress, "Writing the variants", len(targets)), fitted.graph
    bundle, variants = write_float_bundle(folder, network, graph, scale), []
    for target in targets:
        option = fitted.record.fits[target.scheme.name].option_for(limit)
        variants += write_variants(folder, target, graph, fitted.quantize(target.scheme, option))
        step.advance()
    scenes, (reference,) = write_self_test(folder, self_test), bundle.manifest.variants
    manifest = msgspec.structs.replace(
        bundle.manifest, variants=variants, self_test=scenes, max_drift=limit
    )
    unpruned = _unpruned(network, folder, scale)
    return Staged(replace(bundle, manifest=manifest), reference, fitted, targets, limit, unpruned)


def _unpruned(network: Network, staged: Path, scale: float | None) -> Unpruned | None:
    if network.unpruned is None:
        return None
    source = replace(network.unpruned, facts=network.facts)  # so that it resizes images alike
    graph, beside = source.graph(), staged.with_name(f"{staged.name}.unpruned")
    return Unpruned(write_float_bundle(beside, source, graph, scale), sum(graph.macs.values()))
