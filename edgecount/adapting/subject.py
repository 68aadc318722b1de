"""What is to be counted, at what scale, and who labels it."""

import hashlib
import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from edgecount.adapting.footage import spread
from edgecount.adapting.frames import FEWEST_TO_JUDGE, hold_out
from edgecount.checkpoint import Checkpoint
from edgecount.data import Dataset, Sample
from edgecount.data.classes import translate_classes
from edgecount.networks import CountingNetwork
from edgecount.scenes import CLASSES
from edgecount.teacher import Backbone, Labels, Teacher, load_backbone, load_head
from edgecount.teacher.backbone import PROVENANCE
from edgecount.teacher.examples import box_size, scale_for, teacher_from_examples
from edgecount.teacher.head import VEHICLES
from edgecount.training.mix import Example, PathLike
from edgecount.training.starting import origin_of
from edgecount.training.validation import predict_maps
from edgecount_runtime import EdgecountError, Objects
from edgecount_runtime.bundle import PeakDecoder, Provenance
from edgecount_runtime.images import Scaling, image_gsd, image_size, read_image
from edgecount_runtime.metrics import match_points
from edgecount_runtime.system import sha256

log = logging.getLogger(__name__)

TEACHER = "edgecount's teacher"
_VEHICLE_SIZE = 32.0  # pixels, at which both the teacher and the student see well
_GOOD_SIZES = (26.0, 48.0)  # resizing blurs, so these are left as they are
_TRIED_FACTORS, _TRIED_FRAMES = (0.25, 0.5, 1.0, 2.0), 4
_MOST_PIXELS = 12e6  # of a frame, once it is enlarged
_CONFIDENT = PeakDecoder(0.35)
_MOST_EXAMPLES = 16  # images that the teacher's head is fitted to


@dataclass(frozen=True)
class TeacherFiles:
    """Where the teacher's weights are. By default the shipped head, and a download."""

    head: PathLike | None = None
    backbone_file: PathLike | None = None

    @cached_property
    def backbone(self) -> Backbone:
        return load_backbone(self.backbone_file)


@dataclass(frozen=True)
class LabelTask:
    """Vehicles, or else whatever is marked in `examples`, whose class ids index `classes`."""

    start: Checkpoint
    files: TeacherFiles
    scaling: Scaling  # as the new bundle will decide it
    classes: tuple[str, ...] = tuple(CLASSES)
    examples: Sequence[Sample] = ()
    credits: Provenance = Provenance()  # noqa: RUF009 (of the examples)

    @property
    def name(self) -> str:
        if self.examples:
            return f"{TEACHER}, fitted to examples of {', '.join(self.classes)}"
        return f"{TEACHER} for vehicles"

    @property
    def provenance(self) -> Provenance:
        if self.examples:
            return PROVENANCE | self.credits
        return self.teacher.head.provenance | self.start.metadata.provenance

    @cached_property
    def digest(self) -> str:
        """It changes with anything that would change the labels."""
        examples = [(sha256(s.image), digest_of_labels(s)) for s in self.examples]
        head = Path(self.files.head or VEHICLES)
        files = not self.examples and head.is_file() and sha256(head), self.files.backbone_file
        return digest_of(origin_of(self.start), self.scaling, self.classes, examples, files)

    @cached_property
    def teacher(self) -> Teacher:
        if not self.examples:
            return Teacher(self.files.backbone, load_head(self.files.head or VEHICLES))
        scaled = [Example.of(s, scale=self.factor_of(s.image)) for s in self.examples]
        return teacher_from_examples(self.files.backbone, scaled, self.classes)

    def factor_of(self, image: Path) -> float:
        gsd, scaling = image_gsd(image), self.scaling
        return gsd / scaling.model_gsd if gsd and scaling.model_gsd else scaling.default

    def pixels(self, image: Path) -> np.ndarray:
        return read_image(image, Scaling(factor=self.factor_of(image)))

    def label(self, pixels: np.ndarray) -> Labels:
        student = self.start.network
        agrees = student.head.has_score and student.head.classes in ((), self.teacher.classes)
        return self.teacher.label(pixels, student if agrees and not self.examples else None)

    def adopt(self, samples: Sequence[Sample], dataset: Dataset) -> list[Sample]:
        """A data set's samples, with their class ids changed to ours."""
        names = _named(dataset.classes) if self.examples else dataset.classes
        return [
            _translated(sample, names, self.classes)
            for sample in samples
            # What a model marked as something else would be taught as the new kind of object.
            if not (self.examples and sample.model_labelled)
            or {*_used([sample], names)} <= {*self.classes}
        ]


def digest_of(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:10]


def digest_of_labels(sample: Sample) -> str:
    objects = sample.objects
    arrays = objects.xy, objects.size, objects.class_id, sample.ignored
    return digest_of([array.tobytes() for array in arrays], sample.mask and sha256(sample.mask))


def by_people(dataset: Dataset | None) -> list[Sample]:
    """Of the images that may be learnt from, those that a person labelled or reviewed."""
    if dataset is None:
        return []
    samples = [s for name, split in dataset.splits.items() if name != "test" for s in split]
    return [sample for sample in samples if not sample.model_labelled]


def choose_subject(
    start: Checkpoint,
    files: TeacherFiles,
    frames: Sequence[Path],
    given: Dataset | None,
    examples: Dataset | None,
    scale: float | None,
    gsd: float | None,
) -> LabelTask:
    """Vehicles, unless there are examples, or the labels that were given show something else.

    `frames` are the images with no labels, and `gsd` their metres per pixel if a file says so.
    """
    if examples is not None:
        marked = by_people(examples)
        if not any(len(sample.points) for sample in marked):
            raise EdgecountError(
                f"{examples.root} holds no object that a person marked; dot every object in one "
                "to three of its images, and mark those as reviewed"
            )
        return _other_things(start, files, examples, marked, scale, gsd, files.backbone)
    labelled = [s for split in given.splits.values() for s in split] if given else []
    factor = scale or _vehicle_scale(start, [*frames, *(s.image for s in labelled)], labelled, gsd)
    model_gsd = gsd / factor if gsd else start.metadata.gsd
    vehicles = LabelTask(start, files, Scaling(model_gsd=model_gsd, exported=factor))
    if given is not None and not _shows_vehicles(given, by_people(given) or labelled, vehicles):
        log.info("The labels mark something other than vehicles, so that is what will be counted")
        marked, backbone = by_people(given) or labelled, files.backbone if frames else None
        if frames and len(marked) >= FEWEST_TO_JUDGE:  # the teacher must not see the judges
            marked = hold_out(marked, examples=0)[0]
        return _other_things(start, files, given, marked, scale, gsd, backbone)
    if given is None and not _are_vehicles(start.network.head.classes):
        raise EdgecountError(
            f"`init` counts {', '.join(start.network.head.classes)}, and the teacher knows only "
            "vehicles; add `examples`"
        )
    return vehicles


def _other_things(
    start: Checkpoint,
    files: TeacherFiles,
    dataset: Dataset,
    marked: Sequence[Sample],
    scale: float | None,
    gsd: float | None,
    backbone: Backbone | None,
) -> LabelTask:
    names = _named(dataset.classes)
    classes = _used(marked, names) or _named(())
    chosen = [_translated(sample, names, classes) for sample in spread(marked, _MOST_EXAMPLES)]
    filled = spread([sample for sample in marked if len(sample.points)], _MOST_EXAMPLES)
    factor = scale or _tidy(scale_for(filled, backbone), filled[0].image)
    gsd = image_gsd(filled[0].image) or gsd
    scaling = Scaling(model_gsd=gsd / factor if gsd else None, exported=factor)
    return LabelTask(start, files, scaling, classes, chosen, dataset.provenance)


def _named(classes: Sequence[str]) -> tuple[str, ...]:
    """Without a name of its own, a new kind of object would be reported as a car."""
    if len(classes) < 2 and all(map(str.isdigit, classes)):
        return ("object",)
    return tuple(f"class-{name}" if name.isdigit() else name for name in classes)


def _used(samples: Sequence[Sample], names: Sequence[str]) -> tuple[str, ...]:
    used = {n for s in samples if s.class_ids is not None for n in s.class_ids.tolist() if n >= 0}
    return tuple(names[number] for number in sorted(used))


def _translated(sample: Sample, names: Sequence[str], classes: Sequence[str]) -> Sample:
    if len(classes) == 1:
        return replace(sample, class_ids=np.zeros(len(sample.points), int))
    ids = np.full(len(sample.points), -1) if sample.class_ids is None else sample.class_ids
    return replace(sample, class_ids=translate_classes(ids, names, classes))


def _are_vehicles(names: Sequence[str]) -> bool:
    words = [name for name in names if not name.isdigit() and name.casefold() != "vehicle"]
    return bool((translate_classes(np.arange(len(words)), words, CLASSES) >= 0).all())


def _shows_vehicles(dataset: Dataset, labelled: Sequence[Sample], vehicles: LabelTask) -> bool:
    """By the classes' names, or where there are none, by whether the student knows the objects."""
    names = _used(labelled, dataset.classes)
    filled = spread([sample for sample in labelled if len(sample.points)], _TRIED_FRAMES)
    if not filled or not all(map(str.isdigit, names)):
        return _are_vehicles(names)
    known = 0
    for sample in filled:
        found = _confident(vehicles.start.network, vehicles.pixels(sample.image))
        points = sample.points * vehicles.factor_of(sample.image)
        known += len(match_points(found.xy, points, _VEHICLE_SIZE / 2)[0])
    share = known / sum(len(sample.points) for sample in filled)
    return share > 0.25 and _are_vehicles(vehicles.start.network.head.classes)


def _vehicle_scale(
    start: Checkpoint, frames: Sequence[Path], labelled: Sequence[Sample], gsd: float | None
) -> float:
    if gsd and start.metadata.gsd:
        return gsd / start.metadata.gsd
    size = box_size(labelled) if labelled else None
    size = size or _seen_size(start.network, spread(frames, _TRIED_FRAMES))
    if size is None or _GOOD_SIZES[0] <= size <= _GOOD_SIZES[1]:
        return 1.0
    return _tidy(_VEHICLE_SIZE / size, frames[0])


def _seen_size(student: CountingNetwork, frames: Sequence[Path]) -> float | None:
    """The middle size of what the student is sure of, at any of several scales."""
    if "log_size" not in student.head.outputs:
        return None
    found = Objects.concatenate(
        _confident(student, read_image(frame, Scaling(factor=factor))).scaled(1 / factor)
        for frame in frames
        for factor in _TRIED_FACTORS
        if factor <= _largest_factor(frame)
    )
    if not len(found):
        return None
    sizes = np.sqrt(found.size.prod(axis=1))
    weights = np.cumsum(found.score[sizes.argsort()] ** 2)
    return float(np.sort(sizes)[np.searchsorted(weights, weights[-1] / 2)])


def _confident(student: CountingNetwork, pixels: np.ndarray) -> Objects:
    if not student.head.has_score:
        return Objects.of()
    return _CONFIDENT.objects(predict_maps(student, pixels), student.stride)


def _largest_factor(image: Path) -> float:
    return float(np.sqrt(_MOST_PIXELS / np.prod(image_size(image))))


def _tidy(factor: float, image: Path) -> float:
    """In steps of a fifth, so that one more label seldom changes the scale."""
    factor = min(factor, max(_largest_factor(image), 1.0), 4.0)
    return round(float(2 ** (np.round(4 * np.log2(factor)) / 4)), 3)
