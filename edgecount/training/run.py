"""`train`: from folders of labelled images to a checkpoint."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch

from edgecount.checkpoint import Checkpoint
from edgecount.data import MissingLabels, Sample, read_dataset
from edgecount.data.classes import class_words
from edgecount.networks.published.mcnn import Mcnn
from edgecount.networks.widths import gmacs
from edgecount.training.devices import best_device, place
from edgecount.training.distributed import from_main, is_main, process_group
from edgecount.training.kernels import Kernel
from edgecount.training.loop import Schedule, fit
from edgecount.training.mix import Data, PathLike, TrainingData, read_training_data
from edgecount.training.objective import Objective
from edgecount.training.options import Round, TrainingOptions, read_settings, settings_file
from edgecount.training.rounds import fit_rounds, forget_runs, resume_file
from edgecount.training.starting import (
    fit_head,
    inherited_gsd,
    load_teacher,
    origin_of,
    set_near_pass,
    starting_point,
    usual_learning_rate,
    usual_readout,
    with_estimated_labels,
)
from edgecount.training.validation import fit_readouts, mean_errors
from edgecount_runtime.system import PathName, as_paths, check_writable_file, checked, taking

log = logging.getLogger(__name__)

DEFAULT_MINUTES = 10.0
_PRETRAINING = 0.4  # of the budget
_CROWD_LOSS = "bayesian-background"  # the best on ShanghaiTech B's validation images, with `nano`


@dataclass(frozen=True)
class TrainingResult:
    checkpoint: Path | None  # under torchrun, only the first process writes it
    gmacs: float  # per 1280×720 frame
    mae: float | None  # on the validation images; None when there are none
    baseline_mae: float | None  # of always answering with the training mean


@taking(TrainingOptions)
@checked
def train(data: Data, output: PathName, **given: Any) -> TrainingResult:
    """Train a network and write its checkpoint. After a kill, the same call resumes the run.

    Args:
        data: A folder of labelled images, or several. The first one validates. A `MixPart` in
            place of a folder sets its share of the crops, and how they are turned and zoomed.
            Or a TOML file of options, with the parts as `[[data]]`.
        output: The checkpoint to write.
    """
    file = settings_file(data)
    data, options = read_settings(file, given) if file else (data, TrainingOptions(**given))
    init, aware, output = options.init, options.quantization_aware, Path(output)
    objective = Objective(
        options.loss or Objective.loss, Kernel.parse(options.kernel), aware, options.consistency
    )
    check_writable_file(output)
    torch.manual_seed(options.seed)
    checkpoint = starting_point(options.arch, init, options.imagenet_weights, options.readout)
    network, teacher = checkpoint.network, init if aware else options.teacher
    distilled = None if teacher is None else load_teacher(teacher, network)
    origin = origin_of(checkpoint, distilled)
    found = read_data_for(
        checkpoint,
        data,
        options.classes,
        as_paths("unlabelled", options.unlabelled),
        options.gsd,
        keep_gsd=aware,
        missing_labels=options.missing_labels,
    )
    fit_on = [read_dataset(folder).split("all") for folder in as_paths("fit_on", options.fit_on)]
    is_new = init in ("random", "imagenet")
    before = None if is_new or not found.validation else _error_before(checkpoint, found)
    if not aware:
        fit_head(network, found)
    if options.readout is None and is_new:
        checkpoint.metadata.readout = usual_readout(network, found)
    if options.near_pass is not None:
        set_near_pass(checkpoint, options.near_pass)
    if options.loss is None and found.crowds and network.head.has_score:
        objective = replace(objective, loss=_CROWD_LOSS)
    objective = replace(objective, by_peaks=checkpoint.metadata.readout == "peaks")
    rate = options.rate or usual_learning_rate(network, init, aware)
    minutes = options.minutes or DEFAULT_MINUTES
    schedule = Schedule(
        minutes, options.steps, rate, options.seed, options.crop, options.batch, objective, origin
    )
    with process_group():
        if init == "random" and isinstance(network, Mcnn):
            _pretrain(network, found, schedule.part(_PRETRAINING), output)
            schedule = schedule.part(1 - _PRETRAINING)
        result = run_job(checkpoint, found, schedule, output, distilled, options.rounds, fit_on)
    if before is not None and result.mae is not None and result.mae > before:
        message = "the validation MAE rose from %.2f to %.2f; keep `init`, or train longer"
        log.warning(message, before, result.mae)
    return result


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
    rounds: Sequence[Round] = (),
    fit_on: Sequence[Sequence[Sample]] = (),
) -> TrainingResult:
    """Fit the checkpoint's network and its read-outs, save it, and score it."""
    cost, metadata = gmacs(checkpoint.network), checkpoint.metadata
    log.info("Network: %s, %.2f GMAC per 1280×720 frame, on %s", metadata.arch, cost, best_device())
    distilled = teacher.network if teacher else None
    checkpoint.network = fit_rounds(
        checkpoint.network, data.samples, schedule, rounds, output, distilled
    )
    if not is_main():
        return TrainingResult(None, cost, None, None)
    metadata.peak_threshold = fit_readouts(checkpoint.network, *fit_on or [data.first])
    metadata.object_size = data.object_size()
    metadata.provenance |= data.provenance
    if teacher:
        metadata.provenance |= teacher.metadata.provenance
    checkpoint.save(output)
    forget_runs(output)
    return TrainingResult(output, cost, *_validate(checkpoint, data))


def _pretrain(network: Mcnn, data: TrainingData, schedule: Schedule, output: Path) -> None:
    if from_main(lambda: not resume_file(output).exists()):
        log.info("Pretraining the columns")
        own = resume_file(output, "columns")
        place(network)  # all of it, since its columns are about to move
        network.pretrain(lambda columns: fit(columns, data.samples, schedule, own))


def _error_before(start: Checkpoint, data: TrainingData) -> float:
    errors = mean_errors(start.network, data.validation, start.metadata.peak_threshold)
    log.info("Validation MAE before training: %s", _by_readout(errors))
    return float(errors[start.metadata.readout])


def _validate(checkpoint: Checkpoint, data: TrainingData) -> tuple[float | None, float | None]:
    if not data.validation:
        log.warning("too few images to hold any out, so accuracy was not measured")
        return None, None
    errors = mean_errors(checkpoint.network, data.validation, checkpoint.metadata.peak_threshold)
    truth = np.array([len(sample.points) for sample in data.validation])
    baseline = np.abs(truth - np.mean([len(sample.points) for sample in data.first])).mean()
    log.info(
        "Validation MAE: %s; %.2f by guessing the training mean", _by_readout(errors), baseline
    )
    log.info("It counts by %s", checkpoint.metadata.readout)
    mae = errors[checkpoint.metadata.readout]
    if truth.any() and mae > 0.9 * truth.mean():
        log.warning("the network is no better than counting nothing; train longer, or check labels")
    return float(mae), float(baseline)


def _by_readout(errors: dict[str, float]) -> str:
    return ", ".join(f"{error:.2f} by {kind}" for kind, error in errors.items())
