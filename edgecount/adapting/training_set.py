"""The frames to learn from and to be judged on, and what the student must not forget."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np

from edgecount.adapting.frames import FEWEST_TO_JUDGE, judging_split
from edgecount.adapting.task import LabelTask, by_people
from edgecount.data import Dataset, Sample, write_sample
from edgecount.data.classes import UNKNOWN_CLASS
from edgecount.data.credits import add_credits
from edgecount.data.folders import natural_order
from edgecount.scenes import write_scenes
from edgecount.scenes.write import GENERATED
from edgecount.training.augment import blank
from edgecount.training.mix import MixPart
from edgecount_runtime import Objects
from edgecount_runtime.bundle import Provenance

PEOPLE, TAUGHT = "people", "teacher"  # the folders of the mix that hold the frames
_PERSON_WEIGHT = 4  # one of a person's frames is shown as often as so many of the teacher's
# Generated vehicles stand everywhere, which keeps a bay that was always empty from becoming blind.
_REHEARSAL_SHARE, _REHEARSAL_SCENES, _REHEARSAL_SIDE = 0.14, 40, 384
_STUDENT_ZOOM = (0.8, 1.4)  # a bundle's many frames show the sizes that the camera will see
_BLANK_SHARE, _BLANKS, _BLANK_SIDE = 0.08, 24, 256


@dataclass(frozen=True)
class TrainingSet:
    training: list[Sample]
    held_out: list[Sample]  # all by a person, or all by a model
    provenance: Provenance


def gather(
    task: LabelTask, given: Dataset | None, taught: Dataset | None, marked: Dataset | None
) -> TrainingSet:
    """The examples made the teacher, so they are learnt from and never judged on."""
    examples = task.adopt(by_people(marked), marked) if marked else []
    shown = {sample.image.resolve() for sample in examples}
    frames: list[Sample] = []
    held: list[Sample] = []
    for dataset in filter(None, (given, taught)):
        for name, split in dataset.splits.items():
            own = task.adopt([s for s in split if s.image.resolve() not in shown], dataset)
            if name == "val" and "train" in dataset.splits:
                held += own
            elif name != "test":
                frames += own
    frames.sort(key=lambda sample: natural_order(Path(sample.group, sample.image.name)))
    if not held:
        frames, held = judging_split(frames, len(examples))
    held = [sample for sample in held if not sample.model_labelled] or held
    provenance = Provenance()
    for dataset in filter(None, (given, taught, marked)):
        provenance |= dataset.provenance
    return TrainingSet(examples + frames, held, provenance)


def write_mix(folder: Path, training_set: TrainingSet, task: LabelTask, seed: int) -> list[MixPart]:
    """The frames at the student's scale. The first part fits the read-outs, and is validated."""
    people = [sample for sample in training_set.training if not sample.model_labelled]
    taught = [sample for sample in training_set.training if sample.model_labelled]
    if task.review and task.start.network.head.classes == task.classes:
        # These classes are mostly its own guesses, and learning them would wipe out the rare ones.
        taught = [replace(s, class_ids=np.full(len(s.points), UNKNOWN_CLASS)) for s in taught]
    groups = [(PEOPLE, people, _PERSON_WEIGHT * len(people)), (TAUGHT, taught, len(taught))]
    if len(people) < FEWEST_TO_JUDGE:
        groups.reverse()
    total, mix = sum(weight for *_, weight in groups), list[MixPart]()
    zoom = _STUDENT_ZOOM if task.bundle else None
    for name, samples, weight in (group for group in groups if group[1]):
        _write_scaled(folder / name / "train", samples, task)
        if not mix:
            _write_scaled(folder / name / "val", training_set.held_out, task)
        add_credits(folder / name, training_set.provenance)
        mix.append(MixPart(folder / name, weight / total, zoom=zoom, validates=not mix))
    mix.append(MixPart(_write_blanks(folder / "blanks"), _BLANK_SHARE, validates=False))
    if not task.counts_vehicles:
        return mix
    size = (_REHEARSAL_SIDE, _REHEARSAL_SIDE)
    scenes = write_scenes(folder / "scenes", _REHEARSAL_SCENES, size=size, seed=seed)
    return [*mix, MixPart(scenes, _REHEARSAL_SHARE, validates=False)]


def _write_blanks(folder: Path) -> Path:
    """Training draws a few blank crops itself, but too few in a run as short as this."""
    rng = np.random.default_rng(0)
    for number in range(_BLANKS):
        write_sample(folder, f"{number:02d}", blank(_BLANK_SIDE, rng), Objects.of())
    add_credits(folder, GENERATED)
    return folder


def _write_scaled(folder: Path, samples: Sequence[Sample], task: LabelTask) -> None:
    for number, sample in enumerate(samples):
        pixels, region = task.pixels(sample.image), sample.region()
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
        write_sample(folder, f"{number:05d}", pixels, objects, task.classes, region=region)
