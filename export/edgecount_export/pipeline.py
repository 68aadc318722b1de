"""`calibrate` and `export`: from a network and images to a measured bundle."""

import logging
import os
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

from edgecount_calibration.file import Calibration, load_calibration
from edgecount_calibration.graph.graph import Graph
from edgecount_calibration.search import calibrate_graph
from edgecount_export.bundle.publish import publish, staging
from edgecount_export.bundle.write import Facts, start_bundle, write_self_test, write_variants
from edgecount_export.inputs import (
    Images,
    Labelled,
    Model,
    PathLike,
    image_of,
    listed,
    model_graph,
)
from edgecount_export.network.wrap import Convention
from edgecount_export.report.checks import check_same_model
from edgecount_export.report.gate import Judge
from edgecount_export.report.html import write_report
from edgecount_export.report.schema import Report
from edgecount_export.targets import choose_targets
from edgecount_runtime import Counter, EdgecountError
from edgecount_runtime.bundle import SUM, Locator, Readout
from edgecount_runtime.images import Image, check_scale, open_source
from edgecount_runtime.system import check_writable_file

log = logging.getLogger(__name__)

# A peak that crosses the threshold moves the count by a whole object, so peaks get more room.
DEFAULT_MAX_DRIFT = {"sum": 0.01, "peaks": 0.02}
_HELD_OUT = 0.3


class DriftError(EdgecountError):
    """A variant failed the gate. The report was written all the same."""

    def __init__(self, report: Report) -> None:
        super().__init__(report.verdict)
        self.report = report


@dataclass(frozen=True)
class Network:
    """A model, with how to feed it and read it. A bare module or file gets the defaults."""

    model: Model
    convention: Convention = field(default_factory=Convention)
    readout: Readout = SUM
    facts: Facts = field(default_factory=Facts)
    unpruned: "Network | None" = None
    outputs: Sequence[str] = ("density",)
    classes: Sequence[str] = ()
    locator: Locator | None = None

    def graph(self) -> Graph:
        outputs = list(dict.fromkeys([*self.outputs, self.readout.output]))
        return model_graph(self.model, self.convention, outputs)


def calibrate(
    model: "Model | Network",
    images: Images,
    output: PathLike,
    *,
    scale: float = 1.0,
    ranges: str = "auto",
) -> None:
    """Write a calibration file that serves every target."""
    network = _as_network(model)
    check_writable_file(Path(output))
    with listed(images) as items:
        pictures = [image_of(item) for item in items]
        calibrate_graph(network.graph(), network.readout, pictures, scale, ranges).save(
            Path(output)
        )


def export(
    model: "Model | Network",
    calibration: Images,
    output: PathLike,
    *,
    validation: Images | None = None,
    targets: Sequence[str] | None = None,
    max_drift: float | None = None,
    scale: float | None = None,
    ranges: str = "auto",
    self_test: Sequence[Image] | None = None,
    compact: bool = False,
    timed: bool = True,
) -> Report:
    """Write a bundle and its drift report. `max_drift` is a fraction; missing it raises DriftError.

    `calibration` is images, a video, or a file that `calibrate` wrote. Without `timed`, the
    report has no latency or memory, which suits a machine that is busy with other work.
    """
    network, chosen = _as_network(model), choose_targets(targets, compact)
    limit = DEFAULT_MAX_DRIFT[network.readout.kind] if max_drift is None else max_drift
    with ExitStack() as stack:
        stored = _stored_calibration(calibration)
        scale = (stored.record.scale if stored else 1.0) if scale is None else scale
        check_scale(scale)
        fitting = [] if stored else stack.enter_context(listed(calibration))
        judged = (
            _hold_out(fitting) if validation is None else stack.enter_context(listed(validation))
        )
        for item in judged:
            open_source(image_of(item))  # a bad file should fail now, not after calibrating
        folder, graph = stack.enter_context(staging(Path(output))), network.graph()
        if stored:
            check_same_model(stored, graph, network.readout, scale)
            if stored.graph.outputs != graph.outputs:
                log.warning("this calibration is for the count alone; calibrate again for objects")
            graph = stored.graph
        schemes = list(dict.fromkeys(target.scheme for target in chosen))
        pictures = [image_of(item) for item in fitting]
        fitted = stored or calibrate_graph(graph, network.readout, pictures, scale, ranges, schemes)

        manifest, reference = start_bundle(
            folder, graph, network.readout, scale, network.facts, network.classes, network.locator
        )
        for target in chosen:
            option = fitted.record.fits[target.scheme.name].option_for(limit)
            int8 = fitted.quantize(target.scheme, option)
            manifest.variants += write_variants(folder, target, graph, int8)
        manifest.self_test = write_self_test(folder, self_test)
        manifest.write(folder)

        unpruned = _unpruned(network.unpruned, folder, scale) if network.unpruned else None
        judge = Judge(folder, manifest, reference, fitted, chosen, limit, unpruned, timed)
        report, measurements = judge.judge(judged)
        write_report(folder, report, measurements.worst)
        report.folder = publish(folder, Path(output), failed=report.passed is False)
    for warning in report.warnings:
        log.warning("%s", warning)
    if report.passed is False:
        raise DriftError(report)
    return report


def _as_network(model: "Model | Network") -> Network:
    return model if isinstance(model, Network) else Network(model)


def _stored_calibration(source: Images) -> Calibration | None:
    if not isinstance(source, str | os.PathLike) or not Path(source).is_file():
        return None
    with Path(source).open("rb") as file:
        is_zip = file.read(2) == b"PK"
    return load_calibration(Path(source)) if is_zip else None


def _hold_out(items: list[Image | Labelled]) -> list[Image | Labelled]:
    """Take a contiguous block off the end of `items`, since neighbouring frames are alike."""
    if len(items) < 2:
        raise EdgecountError(
            "there are no images to hold out for measuring drift; add --validation"
        )
    first = len(items) - max(round(_HELD_OUT * len(items)), 1)
    held, items[first:] = items[first:], []
    log.info("Holding out the last %d images to measure drift on", len(held))
    return held


def _unpruned(network: Network, staged: Path, scale: float) -> tuple[Counter, float]:
    graph = network.graph()
    beside = staged.with_name(f"{staged.name}.unpruned")
    return start_bundle(beside, graph, network.readout, scale, Facts())[1], sum(graph.macs.values())
