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

from edgecount.adapting.comparison import (
    Comparison,
    seen_by_bundle,
    seen_by_start,
    write_comparison,
)
from edgecount.adapting.footage import affordable, files_of, shots_of, varied
from edgecount.adapting.frames import TOO_FEW, fitted, hold_out
from edgecount.adapting.labelling import (
    label_shots,
    read_examples,
    read_given,
    usual_gsd,
)
from edgecount.adapting.lessons import TrainingSet, TrainOptions, learn
from edgecount.adapting.start import DEFAULT_INIT, load_start, work_folder
from edgecount.adapting.subject import LabelTask, TeacherFiles, by_people, choose_subject, digest_of
from edgecount.data import Dataset, Sample, read_dataset
from edgecount.data.folders import child, natural_order
from edgecount.exporting import export
from edgecount.pruning import check_macs, check_reachable
from edgecount.training.mix import PathLike
from edgecount.training.options import TrainingOptions
from edgecount_export import DriftError, Report
from edgecount_export.bundle.publish import publish, staging
from edgecount_export.targets import choose_targets
from edgecount_runtime import BundleError, EdgecountError
from edgecount_runtime.bundle import (
    CHECKPOINT_NAME,
    FEWEST_OBJECTS,
    KINDS,
    Provenance,
    shipped_folder,
)
from edgecount_runtime.system import make_folder, sha256
from edgecount_runtime.system.arguments import check_count, check_not_negative, check_positive
from edgecount_runtime.zones import Zones, read_zones

log = logging.getLogger(__name__)

DEFAULT_MINUTES = 5.0
PAGE_NAME = "comparison.html"
_PIXELS_A_MINUTE = 3e6  # labelled for each minute of training, which a slow CPU does in as long


@dataclass(frozen=True)
class AdaptationResult:
    bundle: Path  # the output, unless a better bundle was there already
    checkpoint: Path
    page: Path  # shows before and after
    labels: Path | None  # the teacher's, if it made any
    comparison: Comparison
    report: Report  # of the drift
    at_output: bool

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
            "improved": self.comparison.improved,
            "verdict": self.comparison.verdict,
            "drift": self.report.verdict,
            "licence": self.report.licence,
            "scale": self.report.scale,
            **msgspec.to_builtins(self.comparison),
        }


def adapt(
    source: PathLike,
    output: PathLike,
    *,
    init: PathLike = DEFAULT_INIT,
    examples: PathLike | None = None,
    zones: PathLike | None = None,
    minutes: float | None = None,
    steps: int | None = None,
    frames: int | None = None,
    scale: float | None = None,
    classes: Sequence[str] | None = None,
    macs: float | None = None,
    readout: str | None = None,
    targets: Sequence[str] | None = None,
    max_drift: float | None = None,
    seed: int = 0,
    teacher: PathLike | None = None,
    backbone: PathLike | None = None,
) -> AdaptationResult:
    """Make a bundle for one scene. After a kill, the same call resumes.

    The labels, the checkpoint and a page of before and after go to the folder `OUTPUT.work`.
    A bundle that is at `output` already is replaced only by a better one: see `passed`.

    Args:
        source: A folder of images or videos, one video, one image of any size, or a data set in
            which some or all images have labels. The teacher labels the others.
        output: The bundle to write.
        init: The checkpoint or shipped model to start from, or a bundle that `adapt` made.
        examples: A few images in which every object is marked. Those objects are counted, in
            place of vehicles.
        zones: A zones file. Only its zones are labelled, learnt and scored.
        minutes: The time to train; 5 by default. Labelling and export come on top.
        steps: A number of steps, in place of `minutes`.
        frames: The most frames for the teacher to label. By default they grow with `minutes`.
        scale: The factor to resize images by. By default it comes from the objects' size.
        classes: Those of the given labels' classes to count, by name or number.
        macs: Prune the network to this share of its work.
        readout: "sum" or "peaks": how the model will count. By default as `init` does.
        targets: The back ends to export for. By default, all that can be.
        max_drift: The gate, as a fraction.
        seed: For the crops.
        teacher: A file that holds another head for vehicles, in place of the shipped one.
        backbone: A file of DINOv2's weights. By default they are downloaded, once.
    """
    check_positive("minutes", minutes)
    effort = TrainOptions(minutes or DEFAULT_MINUTES, steps, macs, readout, seed)
    _check(Path(output), effort, frames, scale, targets, max_drift)
    work, start = work_folder(output), load_start(init)
    if macs:
        check_reachable(start.network, macs, 16)
    given = read_given(Path(source), classes)
    marked = None if examples is None else read_examples(examples, classes)
    areas = None if zones is None else read_zones(zones)
    files = _unlabelled(Path(source), [Path(output), work], given, marked)
    if classes and not (given or marked):
        raise EdgecountError(f"`classes` chooses among your labels, and {source} has none; drop it")
    with tempfile.TemporaryDirectory() as scratch:
        log.info("Step 1 of 4: labelling")
        model_gsd = None if marked else start.metadata.gsd
        shots = shots_of(files, Path(scratch), areas, model_gsd)
        gsd = usual_gsd([*files.values(), *(sample.image for sample in _samples(given))])
        given = given and _fitted(given, areas, model_gsd, Path(scratch))
        images, weights = [shot.image for shot in shots], TeacherFiles(teacher, backbone)
        subject = choose_subject(start, weights, images, given, marked, scale, gsd)
        taught = None
        if shots:
            budget = _PIXELS_A_MINUTE * effort.minutes, subject.factor_of, Path(scratch)
            shots = varied(shots, frames) if frames else affordable(shots, *budget)
            if len(shots) < 2 and not (given or marked):
                raise EdgecountError(TOO_FEW)
            name = digest_of(Path(source).resolve(), subject.digest, zones and sha256(Path(zones)))
            taught = read_dataset(label_shots(shots, subject, work / f"labels-{name}").folder)
        lessons = _lessons(subject, given, taught, marked)

        log.info("Step 2 of 4: training on %d frames", len(lessons.training))
        make_folder(work)
        checkpoint = learn(lessons, subject, effort, work)
        with staging(Path(output)) as staged:
            log.info("Step 3 of 4: exporting")
            report = _export(checkpoint, lessons, subject, staged, targets, max_drift)
            log.info("Step 4 of 4: comparing on %d held-out frames", len(lessons.held_out))
            comparison = _compare(init, subject, staged, Path(output), lessons.held_out, work)
            place = Path(output) if comparison.replaces else work / "rejected"
            report.folder = bundle = publish(staged, place, report.passed)
    at_output = bundle == Path(output)
    kept = work / (CHECKPOINT_NAME if at_output else f"rejected-{CHECKPOINT_NAME}")
    checkpoint.replace(kept)
    shutil.rmtree(checkpoint.parent)
    labels = taught.root if taught else None
    return AdaptationResult(bundle, kept, work / PAGE_NAME, labels, comparison, report, at_output)


def _check(
    output: Path,
    effort: TrainOptions,
    frames: int | None,
    scale: float | None,
    targets: Sequence[str] | None,
    max_drift: float | None,
) -> None:
    """All that would otherwise fail only after minutes of work."""
    TrainingOptions(minutes=effort.minutes, steps=effort.steps, seed=effort.seed)
    check_positive("scale", scale)
    check_count("frames", frames)
    check_not_negative("max_drift", max_drift)
    if effort.macs is not None:
        check_macs(effort.macs)
    if (readout := effort.readout) not in (None, *KINDS):
        raise EdgecountError(f"unknown read-out '{readout}'; choose from: {', '.join(KINDS)}")
    choose_targets(targets, False)
    with staging(output):
        pass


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


def _lessons(
    subject: LabelTask, given: Dataset | None, taught: Dataset | None, marked: Dataset | None
) -> TrainingSet:
    """The examples made the teacher, so they are learnt from and never judged on."""
    examples = subject.adopt(by_people(marked), marked) if marked else []
    shown = {sample.image.resolve() for sample in examples}
    frames: list[Sample] = []
    held: list[Sample] = []
    for dataset in filter(None, (given, taught)):
        for name, split in dataset.splits.items():
            own = subject.adopt([s for s in split if s.image.resolve() not in shown], dataset)
            if name == "val" and "train" in dataset.splits:
                held += own
            elif name != "test":
                frames += own
    frames.sort(key=lambda sample: natural_order(Path(sample.group, sample.image.name)))
    if not held:
        frames, held = hold_out(frames, len(examples))
    held = [sample for sample in held if not sample.model_labelled] or held
    provenance = Provenance()
    for dataset in filter(None, (given, taught, marked)):
        provenance |= dataset.provenance
    return TrainingSet(examples + frames, held, provenance)


def _fitted(dataset: Dataset, zones: Zones | None, gsd: float | None, scratch: Path) -> Dataset:
    def parts(sample: Sample) -> list[Sample]:
        return fitted(sample, zones, gsd, scratch / digest_of(sample.image))

    splits = {name: [p for s in split for p in parts(s)] for name, split in dataset.splits.items()}
    return replace(dataset, splits=splits)


def _export(
    checkpoint: Path,
    lessons: TrainingSet,
    subject: LabelTask,
    folder: Path,
    targets: Sequence[str] | None,
    max_drift: float | None,
) -> Report:
    fitting, judged = [frame.image for frame in lessons.training], lessons.held_out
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
            targets=targets,
            max_drift=max_drift,
            scale=subject.scaling.default,
            timed=False,  # this machine is not the device, where `bench` does that
        )
    except DriftError as error:
        return error.report


def _compare(
    init: PathLike, subject: LabelTask, new: Path, output: Path, frames: list[Sample], work: Path
) -> Comparison:
    if shipped_folder(init):
        before = seen_by_bundle(str(init), str(init), frames)
    else:
        before = seen_by_start(subject, Path(init).name, frames)
    after = seen_by_bundle(new, new.name, frames)
    try:
        earlier = seen_by_bundle(output, f"the earlier {new.name}", frames).score
    except BundleError:  # there is none, or none worth keeping
        earlier = None
    comparison = Comparison(
        "teacher" if frames[0].model_labelled else "people",
        [frame.image.name for frame in frames],
        [len(frame.points) for frame in frames],
        *(before.score, after.score, earlier),
    )
    write_comparison(work / PAGE_NAME, comparison, frames, before, after)
    return comparison
