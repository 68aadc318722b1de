"""`label`: the teacher's labels for varied frames, in our own data layout."""

import logging
import shutil
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from edgecount.adapting.footage import DEFAULT_FRAMES, Shot, files_of, shots_of, spread, varied
from edgecount.adapting.persistence import distinct, is_fixed, reconcile
from edgecount.adapting.start import DEFAULT_INIT, load_start
from edgecount.adapting.subject import TEACHER, LabelTask, TeacherFiles, choose_subject, digest_of
from edgecount.data import Dataset, mark_model_labelled, mark_reviewed, read_dataset, write_sample
from edgecount.data.labelling import read_labelling
from edgecount.data.reader import UnlabelledFolderError
from edgecount.progress import progress_bar
from edgecount.teacher import Labels
from edgecount.training.mix import PathLike
from edgecount_runtime import EdgecountError, Objects
from edgecount_runtime.images import IMAGE_SUFFIXES, image_gsd, image_size
from edgecount_runtime.system import make_folder, replacing, sha256
from edgecount_runtime.system.arguments import check_count, check_positive
from edgecount_runtime.zones import read_zones

log = logging.getLogger(__name__)

_UNFINISHED = ".unfinished"  # holds each frame's labels until all frames can be compared
_COMPARED_SIDE = 1280  # the longer side at which frames are compared with each other
_HOW_TO_MARK = "dot the objects in edgecount studio, and give the folder that it saves them in"


@dataclass(frozen=True)
class LabellingResult:
    folder: Path
    images: int  # that this call labelled
    kept: int  # that had labels already
    objects: int
    doubts: int  # places that were masked
    scale: float  # by which the teacher resized the images


def label(
    source: PathLike,
    output: PathLike,
    *,
    examples: PathLike | None = None,
    init: PathLike = DEFAULT_INIT,
    frames: int = DEFAULT_FRAMES,
    zones: PathLike | None = None,
    scale: float | None = None,
    teacher: PathLike | None = None,
    backbone: PathLike | None = None,
) -> LabellingResult:
    """Label footage with the teacher. The same call resumes, and no label is ever replaced.

    Args:
        source: A folder of images or videos, one video, or one image of any size.
        output: The data set to write or add to. It is marked as model-labelled.
        examples: A few images in which every object is marked. Those objects are labelled, in
            place of vehicles.
        init: The model that gives a second opinion on vehicles.
        frames: The most frames to label. The most varied ones are chosen.
        zones: A zones file. What lies outside its zones is masked.
        scale: The factor to resize images by. By default it comes from the objects' size.
        teacher: A file that holds another head for vehicles, in place of the shipped one.
        backbone: A file of DINOv2's weights. By default they are downloaded, once.
    """
    check_count("frames", frames)
    check_positive("scale", scale)
    files, start = files_of(Path(source), [Path(output)]), load_start(init)
    marked = None if examples is None else read_examples(examples)
    make_folder(Path(output))
    with tempfile.TemporaryDirectory() as scratch:
        areas = None if zones is None else read_zones(zones)
        model_gsd = None if marked else start.metadata.gsd
        shots = varied(shots_of(files, Path(scratch), areas, model_gsd), frames)
        images, weights = [shot.image for shot in shots], TeacherFiles(teacher, backbone)
        gsd = usual_gsd(list(files.values()))
        subject = choose_subject(start, weights, images, None, marked, scale, gsd)
        return label_shots(shots, subject, Path(output))


def read_examples(folder: PathLike, classes: Sequence[str] | None = None) -> Dataset:
    if Path(folder).is_file():
        raise EdgecountError(f"{folder} is a file, and `examples` is a folder; {_HOW_TO_MARK}")
    try:
        return read_dataset(Path(folder), classes, missing_labels="skip")
    except UnlabelledFolderError:
        raise EdgecountError(f"{folder} holds no labels; {_HOW_TO_MARK}") from None


def read_given(folder: Path, classes: Sequence[str] | None = None) -> Dataset | None:
    """The images of a folder that have labels already, if any have."""
    try:
        return read_dataset(folder, classes, missing_labels="skip") if folder.is_dir() else None
    except UnlabelledFolderError:
        return None


def usual_gsd(files: Sequence[Path]) -> float | None:
    images = [path for path in spread(files, 20) if path.suffix.lower() in IMAGE_SUFFIXES]
    known = [gsd for image in images if (gsd := image_gsd(image))]
    return float(np.median(known)) if known else None


def label_shots(shots: Sequence[Shot], subject: LabelTask, folder: Path) -> LabellingResult:
    given = read_given(folder)
    _check_same_subject(folder, given, subject)
    new = [shot for shot in shots if not _is_labelled(shot, folder)]
    if kept := len(shots) - len(new):
        log.info("Keeping the labels that %d of the %d frames have already", kept, len(shots))
    labels = _ask_teacher(new, subject, folder / _UNFINISHED) if new else []
    if new:
        _mark(folder, given, subject)
    for shot, own in zip(new, labels, strict=True):
        _write(folder, shot, own, subject)
    shutil.rmtree(folder / _UNFINISHED, ignore_errors=True)
    objects, doubts = (sum(len(own[part]) for own in labels) for part in (0, 1))
    return LabellingResult(folder, len(new), kept, objects, doubts, subject.scaling.default)


def _check_same_subject(folder: Path, given: Dataset | None, subject: LabelTask) -> None:
    if given and (list(given.splits) != ["all"] or not (folder / "labels").is_dir()):
        raise EdgecountError(f"{folder} is a data set in another layout; write to a new folder")
    if given and given.labelled_by.startswith(TEACHER) and given.labelled_by != subject.name:
        raise EdgecountError(f"{folder} was labelled by {given.labelled_by}; write to a new folder")


def _is_labelled(shot: Shot, folder: Path) -> bool:
    copy = folder / "images" / f"{shot.name}{shot.image.suffix}"
    if copy.is_file() and sha256(copy) != sha256(shot.image):
        raise EdgecountError(f"{copy} is another image of the same name; write to a new folder")
    labels = (folder / "labels" / f"{shot.name}{suffix}" for suffix in (".csv", ".txt"))
    return copy.is_file() and any(map(Path.is_file, labels))


def _mark(folder: Path, given: Dataset | None, subject: LabelTask) -> None:
    """Labels that were there before any model's are a person's."""
    earlier = given.split("all") if given and not read_labelling(folder) else []
    mark_model_labelled(folder, subject.name, subject.provenance)
    for sample in earlier:
        mark_reviewed(folder, sample.image)


def _ask_teacher(shots: Sequence[Shot], subject: LabelTask, unfinished: Path) -> list[Labels]:
    """Each frame's labels, in its own pixels."""
    log.info("Labelling %d frames at scale %.3g", len(shots), subject.scaling.default)
    subject.teacher  # noqa: B018 (fitting it has progress bars of its own)
    labels, greys, seconds = [], [], []
    with progress_bar("Labelling") as show:
        for done, shot in enumerate(shots, 1):
            started, pixels, window = time.monotonic(), subject.pixels(shot.image), shot.extent()
            saved = unfinished / f"{digest_of(subject.digest, sha256(shot.image), window)}.npz"
            if not saved.is_file():
                _save(saved, _label_window(pixels, image_size(shot.image), window, subject))
                seconds.append(time.monotonic() - started)
            labels.append(_load(saved))
            greys.append(_grey(pixels))
            left = (len(shots) - done) * float(np.mean(seconds or [0]))
            show(done / len(shots), f"{done} of {len(shots)}, {left / 60:.1f} minutes left")
    # A dot has no size. Its place may be mostly ground, and then empty frames would outvote it.
    if "log_size" in subject.teacher.head.head.outputs:
        labels = _over_time(labels, greys, {image_size(shot.image) for shot in shots})
    return [Labels(distinct(own.objects), own.doubts) for own in labels]


def _label_window(
    pixels: np.ndarray, size: tuple[int, int], window: Sequence[int], subject: LabelTask
) -> Labels:
    """`window` is left, top, width and height in the original, whose size is `size`."""
    across, down = np.divide(pixels.shape[1::-1], size)
    left, top, width, height = np.multiply(window, (across, down) * 2).round()
    found = subject.label(pixels[int(top) : int(top + height), int(left) : int(left + width)])
    return Labels(*(part.shifted((left, top)).scaled((1 / across, 1 / down)) for part in found))


def _grey(pixels: np.ndarray) -> np.ndarray:
    factor = min(1.0, _COMPARED_SIDE / max(pixels.shape))
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    return cv2.resize(grey, None, fx=factor, fy=factor, interpolation=cv2.INTER_AREA)


def _over_time(
    labels: list[Labels], greys: list[np.ndarray], sizes: set[tuple[int, int]]
) -> list[Labels]:
    if len(sizes) > 1 or not is_fixed(greys):
        return labels
    log.info("The camera is fixed, so each place is compared across the frames")
    factor = greys[0].shape[1] / sizes.pop()[0]
    pooled = reconcile([_scaled(own, factor) for own in labels], greys)
    return [_scaled(own, 1 / factor) for own in pooled]


def _scaled(labels: Labels, factor: float) -> Labels:
    return Labels(*(part.scaled(factor) for part in labels))


def _save(path: Path, labels: Labels) -> None:
    tables = (np.column_stack([o.xy, o.size, o.class_id, o.score]) for o in labels)
    with replacing(path) as scratch:
        np.savez(scratch, *tables)


def _load(path: Path) -> Labels:
    with np.load(path) as tables:
        return Labels(*(Objects.of(t[:, :2], t[:, 2:4], *t[:, 4:].T) for t in tables.values()))


def _write(folder: Path, shot: Shot, labels: Labels, subject: LabelTask) -> None:
    size, factor = image_size(shot.image), subject.factor_of(shot.image)
    # Drawn at the teacher's scale, where a doubt about a dot has its usual size.
    drawn = _scaled(labels, factor).region((round(size[1] * factor), round(size[0] * factor)))
    region = cv2.resize(drawn.view(np.uint8), size, interpolation=cv2.INTER_NEAREST).view(bool)
    objects = labels.objects
    if (wanted := shot.wanted()) is not None:
        region &= wanted
        objects = objects[wanted[tuple(objects.xy.astype(int).T[::-1])]]
    write_sample(folder, shot.name, shot.image, objects, subject.classes, region=region)
