"""Fine-tuning and pruning the student, which stays like the starting model in masked places."""

import copy
import logging
import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import msgspec
import numpy as np
import torch

from edgecount.adapting.footage import unlogged
from edgecount.adapting.options import AdaptOptions
from edgecount.adapting.start import StartingModel
from edgecount.adapting.task import LabelTask, digest_of, digest_of_labels
from edgecount.adapting.training_set import PEOPLE, TAUGHT, TrainingSet, write_mix
from edgecount.checkpoint import Checkpoint, load_checkpoint, read_tensors
from edgecount.data import Sample, read_dataset
from edgecount.data.classes import translate_classes
from edgecount.networks.base import CountingNetwork, ObjectHead, TwinHead
from edgecount.pruning import prune
from edgecount.training.loop import Schedule
from edgecount.training.mix import MixPart
from edgecount.training.objective import Objective
from edgecount.training.rounds import averaged
from edgecount.training.run import read_data_for, run_job
from edgecount.training.starting import fit_head, origin_of, usual_learning_rate
from edgecount.training.validation import fit_readouts
from edgecount_runtime import EdgecountError, Objects
from edgecount_runtime.detection import points_within
from edgecount_runtime.images import read_image

log = logging.getLogger(__name__)

_PRUNING_SHARE = 0.4  # of the time
_FEWEST_TO_FIT = 20  # objects
_NEW_TASK_RATE = 0.012  # the features were made for something else, and have far to move


def learn(training_set: TrainingSet, task: LabelTask, options: AdaptOptions, work: Path) -> Path:
    """Train, and return the checkpoint. A run on the same labels goes on where it stopped."""
    labels = [(s.image.name, s.model_labelled, digest_of_labels(s)) for s in training_set.training]
    settings = options.budget(), options.macs, options.readout, options.seed
    start = origin_of(task.start.checkpoint), task.scaling
    run = work / f"training-{digest_of(task.digest, start, labels, settings)}"
    _remove_unusable(work, run)
    mix = write_mix(run / "data", training_set, task, options.seed)
    tuned, pruned = run / "tuned.safetensors", run / "pruned.safetensors"
    # Training describes each folder that it reads, but these are ours and soon gone.
    with unlogged(MixPart.__module__, str(run)):
        if not tuned.is_file():
            _tune(mix, task, options, tuned)
        if task.holds and all(frame.model_labelled for frame in training_set.training):
            tuned = _halfway(tuned, task.start.network)
        _keep_the_count(tuned, mix, task, training_set)
        if not options.macs:
            return tuned
        if not pruned.is_file():
            minutes, steps = options.budget(_PRUNING_SHARE)
            macs, seed = options.macs, options.seed
            prune(tuned, mix, pruned, macs=macs, minutes=minutes, steps=steps, seed=seed)
        _keep_the_count(pruned, mix, task, training_set)
    return pruned


def _remove_unusable(work: Path, run: Path) -> None:
    """Other runs, and those of this one's files that are damaged."""
    for folder in {*work.glob("training-*"), run / "data"} - {run}:
        shutil.rmtree(folder, ignore_errors=True)
    for file in run.glob("*.safetensors*"):
        try:
            read_tensors(file)
        except EdgecountError:
            log.warning("%s is damaged, so that part of the training is done again", file)
            file.unlink()


def _tune(mix: list[MixPart], task: LabelTask, options: AdaptOptions, output: Path) -> None:
    start = task.start.checkpoint
    network = copy.deepcopy(start.network).requires_grad_()
    metadata = msgspec.structs.replace(start.metadata, chosen_classes=None)
    student, metadata.gsd = Checkpoint(network, metadata), task.scaling.model_gsd
    torch.manual_seed(options.seed)
    if task.bundle:
        _rename_classes(network, task.classes)
        metadata.near_pass = False  # it learns the near objects of its one view as they are
    data = read_data_for(student, mix, None)
    fit_head(network, data)
    metadata.readout = options.readout or task.readout
    schedule = Schedule(
        *options.budget(1 - _PRUNING_SHARE if options.macs else 1),
        rate=usual_learning_rate(network, options.init) if task.counts_vehicles else _NEW_TASK_RATE,
        seed=options.seed,
        objective=Objective(by_peaks=metadata.readout == "peaks", hold=task.holds),
        origin=origin_of(start),
    )
    run_job(student, data, schedule, output, start if task.holds else None)


def _halfway(tuned: Path, start: CountingNetwork) -> Path:
    """The mean of the tuned weights and the starting ones (Wortsman et al., 2022).

    On a few frames a network also learns their light and the teacher's mistakes. The mean keeps
    most of the gain, and counts later frames better than either.
    """
    student, path = load_checkpoint(tuned), tuned.with_stem("halfway")
    head = student.network.head
    if (head.outputs, head.classes) != (start.head.outputs, start.head.classes):
        return tuned
    student.network = averaged([student.network, copy.deepcopy(start).cpu()])
    student.save(path)
    return path


def _rename_classes(network: CountingNetwork, classes: Sequence[str]) -> None:
    """Give the head these classes, in this order, keeping what it knows of any of them."""
    old = network.head
    assert isinstance(old, TwinHead)
    network.head = ObjectHead(old.score.in_channels, classes)
    weights, known = network.head.state_dict(), old.state_dict()
    rows = translate_classes(np.arange(len(classes)), classes, old.classes)
    for name in weights.keys() & known.keys():
        if name.startswith("class_logits"):
            weights[name][rows >= 0] = known[name][rows[rows >= 0]]
        else:
            weights[name].copy_(known[name])


def _keep_the_count(path: Path, mix: list[MixPart], task: LabelTask, frames: TrainingSet) -> None:
    """Fit the read-outs on whole frames, unless a person labelled enough to have fitted them.

    Where the doubts are masked only clear cases are left, and any threshold would suit those.
    """
    folders = {Path(part.folder).name: part.folder for part in mix}
    if not (task.holds and task.start.network.head.has_score and next(iter(folders)) == TAUGHT):
        return
    # It is surer of the frames that it learnt than it will be of any others, so held-out ones
    # suit the threshold best. But a person's must stay untouched, to judge by.
    unseen = sum(len(frame.points) for frame in frames.held_out if frame.model_labelled)
    taught = read_dataset(folders[TAUGHT]).split("val" if unseen >= _FEWEST_TO_FIT else "train")
    sets = [[_unmasked(frame, task.start) for frame in taught]]
    if PEOPLE in folders:
        sets.append(read_dataset(folders[PEOPLE]).split("train"))
    student = load_checkpoint(path)
    student.metadata.peak_threshold = fit_readouts(student.network, *sets)
    student.save(path)


def _unmasked(frame: Sample, start: StartingModel) -> Sample:
    """With the starting model's finds as the labels of its masked places."""
    if (region := frame.region()) is None:
        return frame
    found = points_within(start.finds(read_image(frame.image)), ~region)
    objects = Objects.concatenate([frame.objects, found])
    return replace(
        frame, points=objects.xy, sizes=objects.size, class_ids=None, scores=None, mask=None
    )
