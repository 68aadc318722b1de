"""Training the student on the labelled frames, with what it must not forget mixed in."""

import logging
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import msgspec
import numpy as np

from edgecount.adapting.frames import FEWEST_TO_JUDGE
from edgecount.adapting.subject import LabelTask, digest_of, digest_of_labels
from edgecount.data import Sample, write_sample
from edgecount.data.credits import add_credits
from edgecount.pruning import prune
from edgecount.scenes import write_scenes
from edgecount.training.augment import blank
from edgecount.training.mix import MixPart
from edgecount.training.run import train
from edgecount_runtime import Objects
from edgecount_runtime.bundle import Provenance

_PERSON_WEIGHT = 4  # one of a person's frames is shown as often as so many of the teacher's
# Generated vehicles stand everywhere, which keeps a bay that was always empty from becoming blind.
_REHEARSAL_SHARE, _REHEARSAL_SCENES, _REHEARSAL_SIDE = 0.14, 40, 384
_BLANK_SHARE, _BLANKS, _BLANK_SIDE = 0.08, 24, 256
_PRUNING_SHARE = 0.4  # of the time
_NEW_SUBJECT_RATE = 0.012  # the features were made for something else, and have far to move


@dataclass(frozen=True)
class TrainingSet:
    training: list[Sample]
    held_out: list[Sample]  # all by a person, or all by a model
    provenance: Provenance


@dataclass(frozen=True)
class TrainOptions:
    minutes: float
    steps: int | None = None
    macs: float | None = None
    readout: str | None = None
    seed: int = 0

    def part(self, share: float) -> dict[str, float | int | None]:
        steps = None if self.steps is None else round(self.steps * share)
        return {"minutes": self.minutes * share, "steps": steps, "seed": self.seed}


def learn(lessons: TrainingSet, subject: LabelTask, effort: TrainOptions, work: Path) -> Path:
    """Train, and return the checkpoint. A run with the same lessons goes on where it stopped."""
    labels = [(s.image.name, s.model_labelled, digest_of_labels(s)) for s in lessons.training]
    run = work / f"training-{digest_of(subject.digest, labels, effort)}"
    for stale in set(work.glob("training-*")) - {run}:
        shutil.rmtree(stale)
    start = run / "start.safetensors"
    shutil.rmtree(run / "data", ignore_errors=True)
    mix = _write_mix(run / "data", lessons, subject, effort.seed)
    metadata = msgspec.structs.replace(
        subject.start.metadata, gsd=subject.scaling.model_gsd, chosen_classes=None
    )
    replace(subject.start, metadata=metadata).save(start)
    with _no_word_of(run):
        return _train(mix, start, metadata.gsd, bool(subject.examples), effort)


def _train(
    mix: list[MixPart], start: Path, gsd: float | None, is_new: bool, effort: TrainOptions
) -> Path:
    tuned, pruned = start.with_stem("tuned"), start.with_stem("pruned")
    if not tuned.is_file():
        train(
            mix,
            tuned,
            init=start,
            readout=effort.readout,
            gsd=gsd,
            rate=_NEW_SUBJECT_RATE if is_new else None,
            **effort.part(1 - _PRUNING_SHARE if effort.macs else 1),  # type: ignore[arg-type]
        )
    if effort.macs and not pruned.is_file():
        prune(tuned, mix, pruned, macs=effort.macs, **effort.part(_PRUNING_SHARE))  # type: ignore[arg-type]
    return pruned if effort.macs else tuned


@contextmanager
def _no_word_of(folder: Path) -> Iterator[None]:
    """Training describes each folder that it reads, but these are ours and soon gone."""
    log = logging.getLogger(MixPart.__module__)

    def is_wanted(record: logging.LogRecord) -> bool:
        return record.levelno > logging.INFO or str(folder) not in record.getMessage()

    log.addFilter(is_wanted)
    try:
        yield
    finally:
        log.removeFilter(is_wanted)


def _write_mix(folder: Path, lessons: TrainingSet, subject: LabelTask, seed: int) -> list[MixPart]:
    """The frames at the student's scale. The first part fits the read-outs, and is validated."""
    people = [sample for sample in lessons.training if not sample.model_labelled]
    taught = [sample for sample in lessons.training if sample.model_labelled]
    groups = [("people", people, _PERSON_WEIGHT * len(people)), ("teacher", taught, len(taught))]
    if len(people) < FEWEST_TO_JUDGE:
        groups.reverse()
    total, mix = sum(weight for *_, weight in groups), list[MixPart]()
    for name, samples, weight in (group for group in groups if group[1]):
        _write_scaled(folder / name / "train", samples, subject)
        if not mix:
            _write_scaled(folder / name / "val", lessons.held_out, subject)
        add_credits(folder / name, lessons.provenance)
        mix.append(MixPart(folder / name, weight / total, validates=not mix))
    mix.append(MixPart(_write_blanks(folder / "blanks"), _BLANK_SHARE, validates=False))
    if subject.examples:
        return mix
    size = (_REHEARSAL_SIDE, _REHEARSAL_SIDE)
    scenes = write_scenes(folder / "scenes", _REHEARSAL_SCENES, size=size, seed=seed)
    return [*mix, MixPart(scenes, _REHEARSAL_SHARE, validates=False)]


def _write_blanks(folder: Path) -> Path:
    """Training draws a few blank crops itself, but too few in a run as short as this."""
    rng = np.random.default_rng(0)
    for number in range(_BLANKS):
        write_sample(folder, f"{number:02d}", blank(_BLANK_SIDE, rng), Objects.of())
    return folder


def _write_scaled(folder: Path, samples: Sequence[Sample], subject: LabelTask) -> None:
    for number, sample in enumerate(samples):
        pixels, region = subject.pixels(sample.image), sample.region()
        height, width = pixels.shape[:2]
        objects = sample.objects.scaled((width / sample.width, height / sample.height))
        if region is not None and region.any():
            kept = cv2.resize(region.view(np.uint8), (width, height))
            # Crops of nothing but masked ground would teach nothing, and cost as much.
            left, top, across, down = cv2.boundingRect(cv2.dilate(kept, np.ones((65, 65))))
            window = np.s_[top : top + down, left : left + across]
            pixels, region, objects = pixels[window], kept[window], objects.shifted((-left, -top))
        elif region is not None:
            region = np.zeros((height, width), bool)
        write_sample(folder, f"{number:05d}", pixels, objects, subject.classes, region=region)
