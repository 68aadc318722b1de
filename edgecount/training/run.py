"""`train`: from folders of labelled images to a checkpoint."""

import logging
import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch

from edgecount.checkpoint import Checkpoint
from edgecount.data import Sample, read_dataset, summarize, training_split
from edgecount.networks.published.mcnn import Mcnn
from edgecount.networks.widths import gmacs
from edgecount.training.devices import best_device
from edgecount.training.distributed import ALONE, Team, joined
from edgecount.training.kernels import Kernel
from edgecount.training.loop import Schedule, fit
from edgecount.training.objective import Objective
from edgecount.training.starting import load_teacher, starting_point, usual_rate
from edgecount.training.validation import fit_readouts, mean_errors
from edgecount_runtime.bundle.provenance import Provenance
from edgecount_runtime.errors import EdgecountError
from edgecount_runtime.images import image_size, list_images
from edgecount_runtime.system.files import check_writable_file

log = logging.getLogger(__name__)

PathLike = str | os.PathLike[str]
DEFAULT_MINUTES = 10.0
_PRETRAINING = 0.4  # of the budget
_CROWD_LOSS = "bayesian-background"  # the best in benchmarks/losses.py, on our own networks


@dataclass(frozen=True)
class TrainingResult:
    checkpoint: Path | None  # under torchrun, only the first process writes it
    gmacs: float  # per 1280×720 frame
    mae: float | None  # on the validation images; None when there are none
    baseline_mae: float | None  # of always answering with the training mean


@dataclass(frozen=True)
class TrainingData:
    """The first data set is the one that matters: it alone fits the read-outs and validates."""

    samples: list[Sample]
    first: list[Sample]
    validation: list[Sample]
    provenance: Provenance
    crowds: bool


def train(
    data: PathLike | Sequence[PathLike],
    output: PathLike,
    *,
    arch: str | None = None,
    init: PathLike = "random",
    minutes: float | None = None,
    steps: int | None = None,
    seed: int = 0,
    rate: float | None = None,
    batch: int = Schedule.batch,
    readout: str | None = None,
    gsd: float | None = None,
    classes: Sequence[str] | None = None,
    teacher: PathLike | None = None,
    unlabelled: Sequence[PathLike] = (),
    loss: str | None = None,
    kernel: str = Kernel.kind,
    quantization_aware: bool = False,
    imagenet_weights: PathLike | None = None,
) -> TrainingResult:
    """Train a network and write its checkpoint. After a kill, the same call resumes the run."""
    objective = Objective(loss or Objective.loss, Kernel.parse(kernel), quantization_aware)
    if quantization_aware and teacher is not None:
        raise EdgecountError("quantization-aware tuning learns from --init itself; drop --teacher")
    if unlabelled and teacher is None and not quantization_aware:
        raise EdgecountError("unlabelled images teach nothing by themselves; add --teacher")
    if quantization_aware and init in ("random", "imagenet"):
        raise EdgecountError("quantization-aware tuning needs a trained model; give it as --init")
    torch.manual_seed(seed)
    checkpoint = starting_point(arch, init, imagenet_weights, readout)
    # New images have their own scale, so the starting point's is not inherited.
    checkpoint.metadata.gsd = gsd
    teacher = init if quantization_aware else teacher
    tutor = None if teacher is None else load_teacher(teacher, checkpoint.network)
    found = read_training_data(data, classes)
    for folder in unlabelled:
        found.samples.extend(_unlabelled_samples(Path(folder)))
    if loss is None and found.crowds and checkpoint.network.head.has_score:
        objective = replace(objective, loss=_CROWD_LOSS)
    rate = rate or usual_rate(checkpoint.network, init, quantization_aware)
    schedule = Schedule(minutes or DEFAULT_MINUTES, steps, rate, seed, batch=batch)
    schedule = replace(schedule, objective=objective)
    check_writable_file(Path(output))
    with joined() as team:
        if init == "random" and isinstance(checkpoint.network, Mcnn):
            _pretrain(checkpoint.network, found, schedule.part(_PRETRAINING), Path(output), team)
            schedule = schedule.part(1 - _PRETRAINING)
        return run_job(checkpoint, found, schedule, Path(output), tutor, team)


def read_training_data(
    data: PathLike | Sequence[PathLike], classes: Sequence[str] | None
) -> TrainingData:
    parts, crowds, provenance = [], [], Provenance()
    for root in [data] if isinstance(data, str | os.PathLike) else data:
        dataset = read_dataset(Path(root), classes)
        parts.append(training_split(dataset))
        crowds.append(dataset.crowds)
        provenance |= dataset.provenance
        log.info("%s (%s): training on %s", root, dataset.layout, summarize(parts[-1][0]))
    samples = [sample for training, _ in parts for sample in training]
    if not any(len(sample.points) for sample in samples):
        raise EdgecountError(
            "the training images hold no labelled object; check labels and classes"
        )
    return TrainingData(samples, *parts[0], provenance, crowds[0])


def run_job(
    checkpoint: Checkpoint,
    data: TrainingData,
    schedule: Schedule,
    output: Path,
    teacher: Checkpoint | None,
    team: Team = ALONE,
) -> TrainingResult:
    """Fit the checkpoint's network and its read-outs, save it, and score it."""
    cost, metadata = gmacs(checkpoint.network), checkpoint.metadata
    log.info("Network: %s, %.2f GMAC per 1280×720 frame, on %s", metadata.arch, cost, best_device())
    resume_file, tutor = _resume_file(output), teacher.network if teacher else None
    checkpoint.network = fit(checkpoint.network, data.samples, schedule, resume_file, tutor, team)
    if not team.leads:
        return TrainingResult(None, cost, None, None)
    metadata.peak_threshold = fit_readouts(checkpoint.network, data.first)
    # Dots have no size, so the other folders' boxes stand in.
    metadata.object_size = summarize(data.first).object_size or summarize(data.samples).object_size
    metadata.provenance |= data.provenance
    if teacher:
        metadata.provenance |= teacher.metadata.provenance
    checkpoint.save(output)
    for file in (resume_file, _resume_file(output, ".columns")):
        file.unlink(missing_ok=True)
    return TrainingResult(output, cost, *_validate(checkpoint, data))


def _pretrain(
    network: Mcnn, data: TrainingData, schedule: Schedule, output: Path, team: Team
) -> None:
    if team.from_leader(lambda: not _resume_file(output).exists()):
        log.info("Pretraining the columns")
        resume_file = _resume_file(output, ".columns")
        network.pretrain(
            lambda columns: fit(columns, data.samples, schedule, resume_file, team=team)
        )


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


def _unlabelled_samples(folder: Path) -> list[Sample]:
    samples = []
    for path in list_images(folder):
        width, height = image_size(path)
        everything = np.array([[0, 0, width, height]])
        samples.append(Sample(path, width, height, np.zeros((0, 2)), ignored=everything))
    if not samples:
        raise EdgecountError(f"{folder} holds no images; check the path")
    return samples
