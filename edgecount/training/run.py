"""`train`: from folders of labelled images to a checkpoint."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch

from edgecount.checkpoint import Checkpoint
from edgecount.data import MissingLabels
from edgecount.data.classes import class_words
from edgecount.networks.published.mcnn import Mcnn
from edgecount.networks.widths import gmacs
from edgecount.training.devices import best_device, place
from edgecount.training.distributed import from_main, is_main, process_group
from edgecount.training.kernels import Kernel
from edgecount.training.loop import Schedule, fit
from edgecount.training.mix import Data, PathLike, TrainingData, read_training_data
from edgecount.training.objective import Objective
from edgecount.training.starting import (
    fit_head,
    inherited_gsd,
    load_teacher,
    origin_of,
    starting_point,
    usual_learning_rate,
    with_estimated_labels,
)
from edgecount.training.validation import fit_readouts, mean_errors
from edgecount_runtime.errors import EdgecountError
from edgecount_runtime.system import check_writable_file
from edgecount_runtime.system.arguments import (
    as_path,
    as_paths,
    check_count,
    check_not_negative,
    check_path,
    check_positive,
    check_text,
    check_whole,
)

log = logging.getLogger(__name__)

DEFAULT_MINUTES = 10.0
_CROPS = (64, 2048)
_PRETRAINING = 0.4  # of the budget
_CROWD_LOSS = "bayesian-background"  # the best in benchmarks/losses.py, on our own networks


@dataclass(frozen=True)
class TrainingResult:
    checkpoint: Path | None  # under torchrun, only the first process writes it
    gmacs: float  # per 1280×720 frame
    mae: float | None  # on the validation images; None when there are none
    baseline_mae: float | None  # of always answering with the training mean


def train(
    data: Data,
    output: PathLike,
    *,
    arch: str | None = None,
    init: PathLike = "random",
    minutes: float | None = None,
    steps: int | None = None,
    seed: int = 0,
    rate: float | None = None,
    batch: int = Schedule.batch,
    crop: int = Schedule.crop,
    readout: str | None = None,
    gsd: float | None = None,
    classes: Sequence[str] | None = None,
    missing_labels: MissingLabels = "error",
    teacher: PathLike | None = None,
    unlabelled: Sequence[PathLike] = (),
    loss: str | None = None,
    kernel: str = Kernel.kind,
    consistency: float = 0.0,
    quantization_aware: bool = False,
    imagenet_weights: PathLike | None = None,
) -> TrainingResult:
    """Train a network and write its checkpoint. After a kill, the same call resumes the run.

    Args:
        data: A folder of labelled images, or several. The first one validates. A `MixPart` in
            place of a folder sets its share of the crops, and how they are turned and zoomed.
        output: The checkpoint to write.
        arch: The architecture of a new network; `small` by default.
        init: "random", "imagenet", a checkpoint, or the name of a shipped model.
        minutes: The time to train; 10 by default.
        steps: A number of steps, in place of `minutes`.
        seed: For the weights and the crops.
        rate: The peak learning rate. The default suits `init`.
        batch: Crops in each step.
        crop: The side of each crop, in pixels.
        readout: "sum" or "peaks": how the model will count.
        gsd: The images' metres per pixel. By default it comes from the images, or from `init`.
        classes: The labels to learn from, by name or number. By default, those that `init`
            was told to learn from, or else all.
        missing_labels: An image with no labels is an "error", "empty" of objects, or to "skip".
        teacher: A checkpoint or shipped model to distil from as well.
        unlabelled: Folders of images that only `teacher` labels.
        loss: The density's loss, such as "poisson", "bayesian" or "dm-count".
        kernel: How widely each dot is spread, as "KIND" or "KIND:NUMBER".
        consistency: The weight of a loss for counting otherwise after a small shift, in less
            light or through noise. It makes a step a quarter longer.
        quantization_aware: Tune `init` to drift less in INT8, leaving its counts as they are.
        imagenet_weights: A file for `init="imagenet"`, in place of a download.
    """
    check_budget(minutes, steps, seed, rate)
    check_count("batch", batch)
    _check_crop(crop)
    check_not_negative("consistency", consistency)
    check_positive("gsd", gsd)
    check_path("imagenet_weights", imagenet_weights)
    unlabelled = as_paths("unlabelled", unlabelled)
    for name, value in {"arch": arch, "loss": loss, "kernel": kernel}.items():
        check_text(name, value)
    objective = Objective(
        loss or Objective.loss, Kernel.parse(kernel), quantization_aware, consistency
    )
    _check_teaching(init, teacher, unlabelled, quantization_aware)
    check_writable_file(as_path("output", output))
    torch.manual_seed(seed)
    checkpoint = starting_point(arch, init, imagenet_weights, readout)
    teacher = init if quantization_aware else teacher
    distilled = None if teacher is None else load_teacher(teacher, checkpoint.network)
    origin = origin_of(checkpoint, distilled)
    found = read_data_for(
        checkpoint,
        data,
        classes,
        unlabelled,
        gsd,
        keep_gsd=quantization_aware,
        missing_labels=missing_labels,
    )
    if not quantization_aware:
        fit_head(checkpoint.network, found)
    if loss is None and found.crowds and checkpoint.network.head.has_score:
        objective = replace(objective, loss=_CROWD_LOSS)
    rate = rate or usual_learning_rate(checkpoint.network, init, quantization_aware)
    schedule = Schedule(minutes or DEFAULT_MINUTES, steps, rate, seed, crop, batch)
    schedule = replace(schedule, objective=objective, origin=origin)
    with process_group():
        if init == "random" and isinstance(checkpoint.network, Mcnn):
            _pretrain(checkpoint.network, found, schedule.part(_PRETRAINING), Path(output))
            schedule = schedule.part(1 - _PRETRAINING)
        return run_job(checkpoint, found, schedule, Path(output), distilled)


def check_budget(minutes: float | None, steps: int | None, seed: int, rate: float | None) -> None:
    check_not_negative("minutes", minutes)
    check_whole("steps", steps)
    check_whole("seed", seed)
    check_not_negative("rate", rate)


def _check_crop(crop: int) -> None:
    check_count("crop", crop)
    if not _CROPS[0] <= crop <= _CROPS[1]:
        raise EdgecountError(f"`crop` must be from {_CROPS[0]} to {_CROPS[1]} pixels, not {crop}")


def _check_teaching(
    init: PathLike, teacher: PathLike | None, unlabelled: Sequence[PathLike], aware: bool
) -> None:
    if aware and teacher is not None:
        raise EdgecountError("quantization-aware tuning learns from `init` itself; drop `teacher`")
    if unlabelled and teacher is None and not aware:
        raise EdgecountError("unlabelled images teach nothing by themselves; add `teacher`")
    if aware and init in ("random", "imagenet"):
        raise EdgecountError("quantization-aware tuning needs a trained model; give it as `init`")


def read_data_for(
    checkpoint: Checkpoint,
    data: Data,
    classes: Sequence[str] | None,
    unlabelled: Sequence[PathLike] = (),
    gsd: float | None = None,
    keep_gsd: bool = True,
    missing_labels: MissingLabels = "error",
) -> TrainingData:
    """Read the data at the checkpoint's scale, by default with the classes that it remembers."""
    metadata, network = checkpoint.metadata, checkpoint.network
    metadata.chosen_classes = class_words(classes) or metadata.chosen_classes
    found = read_training_data(
        data,
        metadata.chosen_classes,
        network.head.classes,
        unlabelled,
        remembered=not classes,
        missing_labels=missing_labels,
    )
    if gsd is None and (own := found.own_gsd()) is not None:
        gsd = metadata.gsd or own
        log.info("Training at %.3g m per pixel, by each image's own resolution", gsd)
        found = found.at_gsd(gsd)
    found = with_estimated_labels(found, network)
    metadata.gsd = gsd or (metadata.gsd if keep_gsd else inherited_gsd(metadata, found))
    return found


def run_job(
    checkpoint: Checkpoint,
    data: TrainingData,
    schedule: Schedule,
    output: Path,
    teacher: Checkpoint | None,
) -> TrainingResult:
    """Fit the checkpoint's network and its read-outs, save it, and score it."""
    cost, metadata = gmacs(checkpoint.network), checkpoint.metadata
    log.info("Network: %s, %.2f GMAC per 1280×720 frame, on %s", metadata.arch, cost, best_device())
    resume_file, distilled = _resume_file(output), teacher.network if teacher else None
    checkpoint.network = fit(checkpoint.network, data.samples, schedule, resume_file, distilled)
    if not is_main():
        return TrainingResult(None, cost, None, None)
    metadata.peak_threshold = fit_readouts(checkpoint.network, data.first)
    metadata.object_size = data.object_size()
    metadata.provenance |= data.provenance
    if teacher:
        metadata.provenance |= teacher.metadata.provenance
    checkpoint.save(output)
    for file in (resume_file, _resume_file(output, ".columns")):
        file.unlink(missing_ok=True)
    return TrainingResult(output, cost, *_validate(checkpoint, data))


def _pretrain(network: Mcnn, data: TrainingData, schedule: Schedule, output: Path) -> None:
    if from_main(lambda: not _resume_file(output).exists()):
        log.info("Pretraining the columns")
        resume_file = _resume_file(output, ".columns")
        place(network)  # all of it, since its columns are about to move
        network.pretrain(lambda columns: fit(columns, data.samples, schedule, resume_file))


def _resume_file(output: Path, stage: str = "") -> Path:
    return output.with_name(f"{output.name}{stage}.resume")


def _validate(checkpoint: Checkpoint, data: TrainingData) -> tuple[float | None, float | None]:
    if not data.validation:
        log.warning("too few images to hold any out, so accuracy was not measured")
        return None, None
    errors = mean_errors(checkpoint.network, data.validation, checkpoint.metadata.peak_threshold)
    truth = np.array([len(sample.points) for sample in data.validation])
    baseline = np.abs(truth - np.mean([len(sample.points) for sample in data.first])).mean()
    by_readout = ", ".join(f"{error:.2f} by {kind}" for kind, error in errors.items())
    log.info("Validation MAE: %s; %.2f by guessing the training mean", by_readout, baseline)
    mae = errors[checkpoint.metadata.readout]
    if truth.any() and mae > 0.9 * truth.mean():
        log.warning("the network is no better than counting nothing; train longer, or check labels")
    return float(mae), float(baseline)
