"""`adapt`: label, fine-tune, export, and compare with what was there before."""

import logging
import math
import shutil
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import msgspec

from edgecount.adapting.bundle_teacher import open_teacher
from edgecount.adapting.comparison import Comparison, compare
from edgecount.adapting.footage import (
    DENSELY,
    Sampling,
    Shot,
    affordable,
    files_of,
    shots_of,
    varied,
)
from edgecount.adapting.frames import TOO_FEW, fitted
from edgecount.adapting.labelling import (
    footage_terms,
    label_shots,
    read_examples,
    read_given,
    usual_gsd,
)
from edgecount.adapting.options import AdaptOptions
from edgecount.adapting.start import StartingModel, work_folder
from edgecount.adapting.task import LabelTask, by_people, choose_task, digest_of, student_task
from edgecount.adapting.training_set import TrainingSet, gather
from edgecount.adapting.tuning import learn
from edgecount.data import Dataset, Sample, read_dataset, studio_work
from edgecount.data.folders import child
from edgecount.exporting import export
from edgecount.pruning import check_macs, check_reachable
from edgecount_export import DriftError, Report
from edgecount_export.bundle.publish import publish, staging
from edgecount_export.targets import choose_targets
from edgecount_runtime import EdgecountError
from edgecount_runtime.bundle import CHECKPOINT_NAME, FEWEST_OBJECTS
from edgecount_runtime.system import PathName, checked, make_folder, sha256, taking
from edgecount_runtime.zones import Zones, read_zones

log = logging.getLogger(__name__)

_PAGE_NAME = "comparison.html"
_PIXELS_A_MINUTE = 3e6  # labelled for each minute of training, which a slow CPU does in as long


@dataclass(frozen=True)
class AdaptationResult:
    bundle: Path  # the output, unless the new model is worse than `init` or the bundle there
    checkpoint: Path
    page: Path  # shows before and after
    labels: Path | None  # the teacher's, if it made any
    comparison: Comparison
    report: Report  # of the drift
    at_output: bool
    missing: Sequence[str]  # for each video, the parts of it that gave no frames

    @property
    def passed(self) -> bool:
        """Whether the new bundle is at the output, and did not fail the drift gate."""
        return self.at_output and self.report.passed is not False

    def record(self) -> dict[str, Any]:
        """What `adapt --json` prints."""
        paths = {name: getattr(self, name) for name in ("bundle", "checkpoint", "page", "labels")}
        return {
            "type": "adapt",
            **{name: path and str(path) for name, path in paths.items()},
            "passed": self.passed,
            "outcome": self.comparison.outcome,
            "improved": self.comparison.improved,
            "verdict": self.comparison.verdict,
            "drift": self.report.verdict,
            "licence": self.report.licence,
            "scale": self.report.scale,
            "missing": list(self.missing),
            **msgspec.to_builtins(self.comparison),
        }


@taking(AdaptOptions)
@checked
def adapt(source: PathName, output: PathName, **given: Any) -> AdaptationResult:
    """Make a bundle for one scene. After a kill, the same call resumes.

    The labels, the checkpoint and a page of before and after go to the folder `OUTPUT.work`. So
    does a model that is worse than `init` on a person's labels, or no better than a bundle that is
    at `output` already: see `passed`.

    Args:
        source: A folder of images or videos, one video, one image of any size, or a data set in
            which some or all images have labels. The teacher labels the others.
        output: The bundle to write.
    """
    options, output, work = AdaptOptions(**given), Path(output), work_folder(output)
    start, missing = StartingModel(options.init), list[str]()
    _check(output, start, options)
    with tempfile.TemporaryDirectory() as scratch:
        task, training_set, labels = _label(
            studio_work(Path(source)), output, start, options, Path(scratch), missing
        )
        log.info("Step 2 of 4: training on %d frames", len(training_set.training))
        make_folder(work)
        checkpoint = learn(training_set, task, options, work)
        with staging(output) as staged:
            log.info("Step 3 of 4: exporting")
            report = _export(checkpoint, training_set, task, staged, options)
            log.info("Step 4 of 4: comparing on %d held-out frames", len(training_set.held_out))
            comparison = compare(task, staged, output, training_set, work / _PAGE_NAME)
            place = output if comparison.replaces else work / "rejected"
            report.folder = bundle = publish(staged, place, report.passed)
    at_output = bundle == output
    kept = work / (CHECKPOINT_NAME if at_output else f"rejected-{CHECKPOINT_NAME}")
    checkpoint.replace(kept)
    shutil.rmtree(checkpoint.parent)
    page = work / _PAGE_NAME
    return AdaptationResult(bundle, kept, page, labels, comparison, report, at_output, missing)


def _check(output: Path, start: StartingModel, options: AdaptOptions) -> None:
    """All that would otherwise fail only after minutes of work."""
    if options.macs is not None:
        check_macs(options.macs)
        check_reachable(start.network, options.macs, 16)
    if options.readout == "peaks" and not start.network.head.has_score:
        raise EdgecountError(f"{start.name} gives no score map; use the sum read-out")
    if options.teacher and Path(options.teacher).resolve() == output.resolve():
        raise EdgecountError(f"{output} is the teacher, and would be replaced; write elsewhere")
    choose_targets(options.targets, False)
    with staging(output):
        pass


def _label(
    source: Path,
    output: Path,
    start: StartingModel,
    options: AdaptOptions,
    scratch: Path,
    missing: list[str],
) -> tuple[LabelTask, TrainingSet, Path | None]:
    """What to count, the labelled frames, and the folder of those that the teacher labelled."""
    work, teacher = work_folder(output), open_teacher(options, options.classes)
    given = (
        read_given(source, counted=teacher.classes)
        if teacher
        else read_given(source, options.classes)
    )
    marked = None if options.examples is None else read_examples(options.examples, options.classes)
    zones = None if options.zones is None else read_zones(options.zones)
    files = _unlabelled(source, [output, work], given, marked)
    if options.classes and not (given or marked or teacher):
        raise EdgecountError(f"`classes` chooses among your labels, and {source} has none; drop it")
    log.info("Step 1 of 4: labelling")
    model_gsd = None if marked else start.metadata.gsd
    shots = shots_of(files, scratch, zones, model_gsd, missing, DENSELY if teacher else Sampling())
    if teacher and not shots:
        raise EdgecountError(f"{source} has no image without labels to teach on; drop `teacher`")
    if min(len(shots), options.frames or 2) < 2 and not (given or marked):
        raise EdgecountError(TOO_FEW)
    gsd = usual_gsd([*files.values(), *(sample.image for sample in _samples(given))])
    given = given and _fitted(given, zones, model_gsd, scratch)
    if teacher:
        task = student_task(start, teacher, shots, options.scale, gsd)
    else:
        task = choose_task(start, options, [shot.image for shot in shots], given, marked, gsd)
    if not shots:
        return task, gather(task, given, None, marked), None
    name = digest_of(source.resolve(), task.digest, options.zones and sha256(Path(options.zones)))
    folder, terms = work / f"labels-{name}", footage_terms(source, files)
    label_shots(_chosen(shots, task, options, scratch), task, folder, terms)
    return task, gather(task, given, read_dataset(folder), marked), folder


def _chosen(shots: list[Shot], task: LabelTask, options: AdaptOptions, scratch: Path) -> list[Shot]:
    if options.frames or task.bundle:
        return varied(shots, options.frames or DENSELY.most)
    minutes, _ = options.budget()
    return affordable(shots, _PIXELS_A_MINUTE * minutes, task.teacher_factor_of, scratch)


def _samples(dataset: Dataset | None) -> list[Sample]:
    return [sample for split in dataset.splits.values() for sample in split] if dataset else []


def _unlabelled(
    source: Path, outputs: Sequence[Path], given: Dataset | None, examples: Dataset | None
) -> dict[str, Path]:
    if given and not (list(given.splits) == ["all"] and child(source, "images").is_dir()):
        return {}
    done = {sample.image.resolve() for sample in _samples(given)}
    files = {
        name: path for name, path in files_of(source, outputs).items() if path.resolve() not in done
    }
    # An example that is among the footage too must not be labelled again, or held out.
    copies = {(sample.image.stat().st_size, sha256(sample.image)) for sample in by_people(examples)}
    sizes = {size for size, _ in copies}
    return {
        name: path
        for name, path in files.items()
        if (size := path.stat().st_size) not in sizes or (size, sha256(path)) not in copies
    }


def _fitted(dataset: Dataset, zones: Zones | None, gsd: float | None, scratch: Path) -> Dataset:
    def parts(sample: Sample) -> list[Sample]:
        return fitted(sample, zones, gsd, scratch / digest_of(sample.image))

    splits = {name: [p for s in split for p in parts(s)] for name, split in dataset.splits.items()}
    return replace(dataset, splits=splits)


def _export(
    checkpoint: Path,
    training_set: TrainingSet,
    task: LabelTask,
    folder: Path,
    options: AdaptOptions,
) -> Report:
    fitting, judged = [frame.image for frame in training_set.training], training_set.held_out
    # The report would pass the teacher's labels off as the truth. Drift needs no labels, so
    # where the held-out frames show too few objects, some that were learnt from will do too.
    few = sum(len(frame.points) for frame in judged) < 1.2 * FEWEST_OBJECTS
    kept = math.ceil(len(fitting) / 3) if few else len(fitting)
    pictures = fitting[kept:] + [frame.image for frame in judged]
    try:
        return export(
            checkpoint,
            fitting[:kept],
            folder,
            validation=pictures if few or judged[0].model_labelled else judged,
            targets=options.targets,
            max_drift=options.max_drift,
            scale=task.scaling.default,
            timed=False,  # this machine is not the device, where `bench` does that
        )
    except DriftError as error:
        return error.report
