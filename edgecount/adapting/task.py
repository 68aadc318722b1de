"""What is to be counted, at what scale, and who labels it."""

import hashlib
import logging
import statistics
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np

from edgecount.adapting.bundle_teacher import BundleTeacher
from edgecount.adapting.footage import Shot, spread
from edgecount.adapting.frames import FEWEST_TO_JUDGE, judging_split
from edgecount.adapting.options import LabelOptions
from edgecount.adapting.review import Review, sides
from edgecount.adapting.start import StartingModel, are_vehicles
from edgecount.checkpoint import peak_decoder
from edgecount.data import Dataset, Sample
from edgecount.data.classes import translate_classes
from edgecount.scenes import CLASSES
from edgecount.teacher import Backbone, Labels, Teacher, load_backbone, load_head
from edgecount.teacher.backbone import PROVENANCE
from edgecount.teacher.examples import box_size, scale_for, teacher_from_examples
from edgecount.teacher.head import VEHICLES
from edgecount.teacher.labelling import DOUBTFUL
from edgecount.training.mix import Example, PathLike
from edgecount.training.starting import origin_of
from edgecount.training.validation import predict_maps
from edgecount_runtime import EdgecountError, Objects
from edgecount_runtime.bundle import Provenance, objects_at
from edgecount_runtime.images import Scaling, image_gsd, image_size, read_image
from edgecount_runtime.metrics import match_points
from edgecount_runtime.system import sha256

log = logging.getLogger(__name__)

TEACHER = "edgecount's teacher"
_VEHICLE_SIZE = 32.0  # pixels, at which both the teacher and the student see well
_GOOD_SIZES = (26.0, 48.0)  # resizing blurs, so these are left as they are
_WORKABLE_SIZES = (16.0, 64.0)  # of a person's boxes, for the starting model's scale to stay
_STUDENT_SIZES = (16.0, 28.0)  # the least for a bundle's small objects, and for its usual ones
_TRIED_FRAMES, _SAMPLED_FRAMES = 5, 24
_MOST_PIXELS = 12e6  # of a frame, once it is enlarged
_PIXEL_LIMIT, _SIDE_LIMIT = 50e6, 16  # of a frame at a scale that the user or a file gave
# The percentile of a scene's sizes under which no object is added. The starting model finds only
# some of its smallest vehicles, whereas a person means to mark them all.
_FAR_FOR_START, _FAR_FOR_PEOPLE = 25, 5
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
    """Vehicles, what `bundle` counts, or what is marked in `examples`. Ids index `classes`."""

    start: StartingModel
    files: TeacherFiles
    scaling: Scaling  # as the new bundle will decide it
    classes: tuple[str, ...] = tuple(CLASSES)
    examples: Sequence[Sample] = ()
    credits: Provenance = Provenance()  # noqa: RUF009 (of the examples)
    review: Review | None = None  # without one, the teacher labels alone
    crowds: bool = False  # whether the examples are of a crowd, too dense to count one by one
    bundle: BundleTeacher | None = None  # which then takes the place of our own teacher

    @property
    def readout(self) -> str:
        return "peaks" if self.bundle else "sum" if self.crowds else self.start.readout

    @property
    def counts_vehicles(self) -> bool:
        """Whether generated vehicles can be taught among its classes."""
        known = translate_classes(np.arange(len(CLASSES)), CLASSES, self.classes)
        return not self.examples and bool((known >= 0).all())

    @property
    def holds(self) -> bool:
        """Whether the starting model counts the same things, so that it can settle doubts."""
        return not (self.examples or self.bundle) and self.start.counts_vehicles

    @property
    def name(self) -> str:
        if self.bundle:
            return f"{TEACHER}, the bundle {self.bundle.name} of {', '.join(self.classes)}"
        if self.examples:
            return f"{TEACHER}, fitted to examples of {', '.join(self.classes)}"
        return f"{TEACHER} for vehicles"

    @property
    def provenance(self) -> Provenance:
        if self.bundle:
            return self.bundle.provenance
        if self.examples:
            return PROVENANCE | self.credits
        return self.teacher.head.provenance | self.start.metadata.provenance

    @cached_property
    def digest(self) -> str:
        """It changes with anything that would change the labels."""
        if self.bundle:
            return digest_of(self.bundle.digest, self.classes)
        examples = [(sha256(s.image), digest_of_labels(s)) for s in self.examples]
        head = Path(self.files.head or VEHICLES)
        files = not self.examples and head.is_file() and sha256(head), self.files.backbone_file
        start = origin_of(self.start.checkpoint)
        return digest_of(start, self.scaling, self.classes, examples, files, self.review)

    @cached_property
    def teacher(self) -> Teacher:
        if not self.examples:
            return Teacher(self.files.backbone, load_head(self.files.head or VEHICLES))
        scaled = [Example.of(s, scale=self.factor_of(s.image)) for s in self.examples]
        return teacher_from_examples(self.files.backbone, scaled, self.classes)

    def factor_of(self, image: Path) -> float:
        gsd, scaling = image_gsd(image), self.scaling
        factor = gsd / scaling.model_gsd if gsd and scaling.model_gsd else scaling.default
        width, height = (side * factor for side in image_size(image))
        too_small = factor < 1 and min(width, height) < _SIDE_LIMIT
        if too_small or width * height > _PIXEL_LIMIT:
            raise EdgecountError(
                f"at a scale of {factor:.3g}, {image.name} would be {width:.6g}×{height:.6g} "
                f"pixels, which is too {'small' if too_small else 'large'} to label; give a "
                f"`scale` at which its objects are about {_VEHICLE_SIZE:.0f} pixels long"
            )
        return factor

    def teacher_factor_of(self, image: Path) -> float:
        return self.factor_of(image) * (self.review.zoom if self.review else 1)

    def pixels(self, image: Path) -> np.ndarray:
        return read_image(image, Scaling(factor=self.factor_of(image)))

    def label(self, pixels: np.ndarray) -> Labels:
        if self.review is None:
            return self.teacher.label(pixels)
        network, zoom = self.start.network, self.review.zoom
        weakest = peak_decoder(network, min(DOUBTFUL, self.review.threshold))
        peaks = weakest.objects(predict_maps(network, pixels), network.stride)
        peaks.class_id[:] = translate_classes(peaks.class_id, network.head.classes, self.classes)
        size = [max(round(side * zoom), 1) for side in pixels.shape[1::-1]]
        how = cv2.INTER_AREA if zoom < 1 else cv2.INTER_CUBIC
        labels = self.review(peaks, self.teacher.maps(cv2.resize(pixels, size, interpolation=how)))
        for objects in labels:
            objects.xy.clip(0, np.array(pixels.shape[1::-1]) - 0.01, out=objects.xy)
        return labels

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


def choose_task(
    start: StartingModel,
    options: LabelOptions,
    frames: Sequence[Path],
    given: Dataset | None,
    examples: Dataset | None,
    gsd: float | None,
) -> LabelTask:
    """Vehicles, unless there are examples, or the labels that were given show something else.

    `frames` are the images with no labels, and `gsd` their metres per pixel if a file says so.
    """
    files, scale = TeacherFiles(options.teacher, options.backbone), options.scale
    if examples is not None:
        marked = by_people(examples)
        if not any(len(sample.points) for sample in marked):
            raise EdgecountError(
                f"{examples.root} holds no object that a person marked; dot every object in one "
                "to three of its images, and mark those as reviewed"
            )
        return _other_things(start, files, examples, marked, scale, gsd, files.backbone)
    labelled = [s for split in given.splits.values() for s in split] if given else []
    people = spread([s for s in by_people(given) if len(s.points)], _MOST_EXAMPLES)
    images = spread([*frames, *(sample.image for sample in labelled)], _TRIED_FRAMES)
    factor = scale or _vehicle_scale(start, images, people, gsd)
    model_gsd = gsd / factor if gsd else start.metadata.gsd
    vehicles = LabelTask(start, files, Scaling(model_gsd=model_gsd, exported=factor))
    if given is not None and not _shows_vehicles(given, by_people(given) or labelled, vehicles):
        log.info("The labels mark something other than vehicles, so that is what will be counted")
        marked, backbone = by_people(given) or labelled, files.backbone if frames else None
        if frames and len(marked) >= FEWEST_TO_JUDGE:  # the teacher must not see the judges
            marked = judging_split(marked, examples=0)[0]
        return _other_things(start, files, given, marked, scale, gsd, backbone)
    if given is None and not start.counts_vehicles:
        raise EdgecountError(
            f"`init` counts {', '.join(start.network.head.classes)}, and the teacher knows only "
            "vehicles; add `examples`"
        )
    if not (frames and vehicles.holds and start.network.head.has_score):
        return vehicles
    return replace(vehicles, review=_review(vehicles, images, people, may_zoom=scale is None))


def student_task(
    start: StartingModel,
    teacher: BundleTeacher,
    shots: Sequence[Shot],
    scale: float | None,
    gsd: float | None,
) -> LabelTask:
    """To count what a bundle counts, in frames as small as its objects allow."""
    if not start.network.head.has_score:
        raise EdgecountError(f"{start.name} gives no score map, so it can learn no classes")
    found, own = teacher.sample(spread(shots, _SAMPLED_FRAMES))
    sizes = sides(found)[sides(found) > 0]
    if scale is None and len(sizes):
        small, usual = np.percentile(sizes, [10, 50])
        # Beyond the teacher's own scale there is only detail that it did not see either.
        scale = min(_stepped(max(_STUDENT_SIZES[0] / small, _STUDENT_SIZES[1] / usual)), own)
    factor = scale or own
    scaling = Scaling(model_gsd=gsd / factor if gsd else None, exported=factor)
    return LabelTask(start, TeacherFiles(), scaling, teacher.classes, bundle=teacher)


def _other_things(
    start: StartingModel,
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
    return LabelTask(
        start, files, scaling, classes, chosen, dataset.provenance, crowds=dataset.crowds
    )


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


def _shows_vehicles(dataset: Dataset, labelled: Sequence[Sample], vehicles: LabelTask) -> bool:
    """By the classes' names, or where there are none, by whether the student knows the objects."""
    names = _used(labelled, dataset.classes)
    filled = spread([sample for sample in labelled if len(sample.points)], _TRIED_FRAMES)
    if not filled or not all(map(str.isdigit, names)):
        return are_vehicles(names)
    known = 0
    for sample in filled:
        found = vehicles.start.finds(vehicles.pixels(sample.image))
        points = sample.points * vehicles.factor_of(sample.image)
        known += len(match_points(found.xy, points, _VEHICLE_SIZE / 2)[0])
    share = known / sum(len(sample.points) for sample in filled)
    return share > 0.25 and vehicles.start.counts_vehicles


def _vehicle_scale(
    start: StartingModel, images: Sequence[Path], people: Sequence[Sample], gsd: float | None
) -> float:
    """The starting model's own, unless a person's boxes are far from suiting it.

    Enlarged, the frames would show it far vehicles that it has never counted.
    """
    if gsd and start.metadata.gsd:
        return gsd / start.metadata.gsd
    with start.counter() as counter:
        own = statistics.median_low(counter.count(image).scale for image in images)
    size = box_size(people) if people else None
    if size is None or _WORKABLE_SIZES[0] <= size * own <= _WORKABLE_SIZES[1]:
        return own
    return _factor_for(size, people[0].image)


def _review(
    task: LabelTask, images: Sequence[Path], people: Sequence[Sample], may_zoom: bool
) -> Review:
    """From the sizes of the vehicles that the starting model finds here, or a person marked."""
    threshold = task.start.metadata.peak_threshold
    if "log_size" not in task.start.network.head.outputs:
        return Review(threshold, 0.0, 1.0)
    found = sides(Objects.concatenate(task.start.finds(task.pixels(image)) for image in images))
    marked = [size for sample in people for size in _marked_sizes(task, sample)]
    sizes, far = (marked, _FAR_FOR_PEOPLE) if marked else (found.tolist(), _FAR_FOR_START)
    if not sizes:
        return Review(threshold, _GOOD_SIZES[0], 1.0)
    factor = task.factor_of(images[0])
    zoom = _factor_for(float(np.median(sizes)), images[0], factor) if may_zoom else 1.0
    return Review(threshold, _stepped(float(np.percentile(sizes, far))), zoom)


def _marked_sizes(task: LabelTask, sample: Sample) -> np.ndarray:
    """In the student's pixels. A dot is as large as the starting model takes it to be."""
    network, objects = task.start.network, sample.objects.scaled(task.factor_of(sample.image))
    if (sides(objects) > 0).all():
        return sides(objects)
    maps = predict_maps(network, task.pixels(sample.image))
    cells = (objects.xy // network.stride).clip(0, np.array(maps["score"].shape[:0:-1]) - 1)
    columns, rows = cells.astype(int).T
    return sides(objects_at(maps, rows, columns, network.stride))


def _factor_for(size: float, image: Path, resized: float = 1.0) -> float:
    """What brings vehicles of this size to the best one, in an image that was `resized` before."""
    if _GOOD_SIZES[0] <= size <= _GOOD_SIZES[1]:
        return 1.0
    return _tidy(_VEHICLE_SIZE / size, image, resized)


def _tidy(factor: float, image: Path, resized: float = 1.0) -> float:
    largest = float(np.sqrt(_MOST_PIXELS / np.prod(image_size(image)))) / resized
    return _stepped(min(factor, max(largest, 1.0), 4.0))


def _stepped(value: float) -> float:
    """In steps of a fifth, so that one more label seldom changes what the teacher is asked."""
    return round(float(2 ** (np.round(4 * np.log2(value)) / 4)), 3)
