"""`label`: the teacher's labels for varied frames, in our own data layout."""

import logging
import shutil
import tempfile
import time
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from edgecount.adapting.bundle_teacher import BundleTeacher, open_teacher
from edgecount.adapting.footage import (
    DEFAULT_FRAMES,
    Shot,
    files_of,
    shots_of,
    spread,
    varied,
    videos_unlogged,
)
from edgecount.adapting.options import LabelOptions
from edgecount.adapting.persistence import distinct, is_fixed, reconcile
from edgecount.adapting.start import StartingModel
from edgecount.adapting.task import TEACHER, LabelTask, choose_task, digest_of, student_task
from edgecount.data import (
    Dataset,
    mark_model_labelled,
    mark_reviewed,
    read_dataset,
    studio_work,
    terms_of,
    write_sample,
)
from edgecount.data.folders import Companions, images_in
from edgecount.data.labelling import read_labelling
from edgecount.data.reader import UnlabelledFolderError
from edgecount.progress import progress_bar
from edgecount.teacher import Labels
from edgecount.training.mix import PathLike
from edgecount_runtime import EdgecountError, Objects
from edgecount_runtime.bundle import Provenance
from edgecount_runtime.detection import points_within
from edgecount_runtime.images import IMAGE_SUFFIXES, image_gsd, image_size
from edgecount_runtime.system import (
    PathName,
    checked,
    make_folder,
    replacing,
    sha256,
    taking,
    write_file,
)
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
    scale: float  # by which the images were resized
    missing: Sequence[str] = ()  # for each video, the parts of it that gave no frames


@taking(LabelOptions)
@checked
def label(source: PathName, output: PathName, **given: Any) -> LabellingResult:
    """Label footage with the teacher. The same call resumes, and no label is ever replaced.

    Args:
        source: A folder of images or videos, one video, or one image of any size.
        output: The data set to write or add to. It is marked as model-labelled.
    """
    options, source, output = LabelOptions(**given), Path(source), Path(output)
    files, start = files_of(source, [output]), StartingModel(options.init)
    teacher = open_teacher(options)
    marked = None if options.examples is None else read_examples(options.examples)
    zones = None if options.zones is None else read_zones(options.zones)
    make_folder(output)
    with tempfile.TemporaryDirectory() as scratch:
        model_gsd, missing = None if marked else start.metadata.gsd, list[str]()
        shots = shots_of(files, Path(scratch), zones, model_gsd, missing)
        shots, gsd = varied(shots, options.frames or DEFAULT_FRAMES), usual_gsd([*files.values()])
        if teacher:
            task = student_task(start, teacher, shots, options.scale, gsd)
        else:
            task = choose_task(start, options, [shot.image for shot in shots], None, marked, gsd)
        result = label_shots(shots, task, output, footage_terms(source, files))
    return replace(result, missing=missing)


def footage_terms(source: Path, files: dict[str, Path]) -> Provenance:
    return terms_of(source if source.is_dir() else source.parent, list(files.values()))


def read_examples(folder: PathLike, classes: Sequence[str] | None = None) -> Dataset:
    folder = studio_work(Path(folder))
    if folder.is_file():
        raise EdgecountError(f"{folder} is a file, and `examples` is a folder; {_HOW_TO_MARK}")
    try:
        return read_dataset(folder, classes, missing_labels="skip")
    except UnlabelledFolderError:
        raise EdgecountError(f"{folder} holds no labels; {_HOW_TO_MARK}") from None


def read_given(
    folder: Path, classes: Sequence[str] | None = None, counted: Sequence[str] | None = None
) -> Dataset | None:
    """The images of a folder that have labels already, if any have.

    Unless `classes` chooses, the labels are those of the classes that a model has `counted`.
    """
    if not folder.is_dir():
        return None
    try:
        with videos_unlogged():
            return read_dataset(folder, classes, missing_labels="skip", default_classes=counted)
    except UnlabelledFolderError:
        return None


def usual_gsd(files: Sequence[Path]) -> float | None:
    images = [path for path in spread(files, 20) if path.suffix.lower() in IMAGE_SUFFIXES]
    known = [gsd for image in images if (gsd := image_gsd(image))]
    return float(np.median(known)) if known else None


def label_shots(
    shots: Sequence[Shot], task: LabelTask, folder: Path, terms: Provenance
) -> LabellingResult:
    """`terms` are the footage's own licences and credits."""
    _check_same_task(folder, task)
    new = _without_labels(shots, folder)
    if kept := len(shots) - len(new):
        log.info("Keeping the labels that %d of the %d frames have already", kept, len(shots))
    objects = doubts = 0
    if new:
        unfinished, bundle = folder / _UNFINISHED, task.bundle
        labels = _ask_bundle(new, bundle) if bundle else _ask_teacher(new, task, unfinished)
        _mark(folder, task.name, task.provenance | terms)
        for shot, own in zip(new, labels, strict=True):
            _write(folder, shot, own, task)
            objects, doubts = objects + len(own.objects), doubts + len(own.doubts)
    shutil.rmtree(folder / _UNFINISHED, ignore_errors=True)
    return LabellingResult(folder, len(new), kept, objects, doubts, task.scaling.default)


def _check_same_task(folder: Path, task: LabelTask) -> None:
    given, labelling = read_given(folder), read_labelling(folder)
    if given and (list(given.splits) != ["all"] or not (folder / "labels").is_dir()):
        raise EdgecountError(f"{folder} is a data set in another layout; write to a new folder")
    if labelling and (author := labelling.labelled_by).startswith(TEACHER) and author != task.name:
        raise EdgecountError(f"{folder} was labelled by {author}; write to a new folder")


def _without_labels(shots: Sequence[Shot], folder: Path) -> list[Shot]:
    """The shots that have no label file. One that has only its label file gets its image back."""
    labels = Companions(folder / "labels", (".csv", ".txt"))
    with videos_unlogged():
        copies = images_in(folder / "images")
    for shot in shots:
        if (copy := copies.get(shot.name)) and sha256(copy) != sha256(shot.image):
            raise EdgecountError(f"{copy} is another image of the same name; write to a new folder")
    for shot in shots:
        if labels.get(shot.name) and shot.name not in copies:
            _restore(shot, folder)
    return [shot for shot in shots if not labels.get(shot.name)]


def _restore(shot: Shot, folder: Path) -> None:
    mask = folder / "masks" / f"{shot.name}.png"
    if (folder / "masks").is_dir() and not mask.is_file():  # every labelled image then needs one
        white = np.full(image_size(shot.image)[::-1], 255, np.uint8)
        write_file(mask, cv2.imencode(".png", white)[1].tobytes())
    write_file(folder / "images" / f"{shot.name}{shot.image.suffix}", shot.image.read_bytes())


def _mark(folder: Path, name: str, provenance: Provenance) -> None:
    """Labels that were there before any model's are a person's."""
    given = None if read_labelling(folder) else read_given(folder)
    earlier = given.split("all") if given else []
    mark_model_labelled(folder, name, provenance)
    for sample in earlier:
        mark_reviewed(folder, sample.image)


def _ask_bundle(shots: Sequence[Shot], teacher: BundleTeacher) -> Iterator[Labels]:
    """It has no doubts: the student is to count what it counts, and nothing else."""
    log.info("Labelling %d frames with %s", len(shots), teacher.name)
    with teacher.counter() as counter, progress_bar("Labelling") as show:
        for done, shot in enumerate(shots, 1):
            yield Labels(teacher.finds(counter, shot)[0], Objects.of())
            show(done / len(shots), f"{done} of {len(shots)}")


def _ask_teacher(shots: Sequence[Shot], task: LabelTask, unfinished: Path) -> list[Labels]:
    """Each frame's labels, in its own pixels."""
    factors = [task.factor_of(shot.image) for shot in shots]  # refuses any that is past use
    log.info("Labelling %d frames at scale %.3g", len(shots), np.median(factors))
    task.teacher  # noqa: B018 (fitting it has progress bars of its own)
    labels, greys, seconds = [], [], []
    with progress_bar("Labelling") as show:
        for done, shot in enumerate(shots, 1):
            started, pixels, window = time.monotonic(), task.pixels(shot.image), shot.extent()
            saved = unfinished / f"{digest_of(task.digest, sha256(shot.image), window)}.npz"
            if (own := _load(saved)) is None:
                own = _label_window(pixels, image_size(shot.image), window, task)
                _save(saved, own)
                seconds.append(time.monotonic() - started)
            labels.append(own)
            greys.append(_grey(pixels))
            left = (len(shots) - done) * float(np.mean(seconds or [0]))
            show(done / len(shots), f"{done} of {len(shots)}, {left / 60:.1f} minutes left")
    # A dot has no size. Its place may be mostly ground, and then empty frames would outvote it.
    if "log_size" in task.teacher.head.head.outputs:
        labels = _over_time(labels, greys, {image_size(shot.image) for shot in shots})
    return [Labels(distinct(own.objects), own.doubts) for own in labels]


def _label_window(
    pixels: np.ndarray, size: tuple[int, int], window: Sequence[int], task: LabelTask
) -> Labels:
    """`window` is left, top, width and height in the original, whose size is `size`."""
    across, down = np.divide(pixels.shape[1::-1], size)
    left, top, width, height = np.multiply(window, (across, down) * 2).round()
    found = task.label(pixels[int(top) : int(top + height), int(left) : int(left + width)])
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


def _load(path: Path) -> Labels | None:
    """None if the frame was not labelled yet, or if its file is damaged."""
    try:
        with path.open("rb") as file, np.load(file) as tables:
            return Labels(*(Objects.of(t[:, :2], t[:, 2:4], *t[:, 4:].T) for t in tables.values()))
    except (OSError, EOFError, TypeError, ValueError, zipfile.BadZipFile):
        return None


def _write(folder: Path, shot: Shot, labels: Labels, task: LabelTask) -> None:
    size, factor = image_size(shot.image), task.factor_of(shot.image)
    # Drawn at the student's scale, where a doubt about a dot has its usual size.
    drawn = _scaled(labels, factor).region((round(size[1] * factor), round(size[0] * factor)))
    region = cv2.resize(drawn.view(np.uint8), size, interpolation=cv2.INTER_NEAREST).view(bool)
    objects = labels.objects
    if (wanted := shot.wanted()) is not None:
        region &= wanted
        objects = points_within(objects, wanted)
    write_sample(folder, shot.name, shot.image, objects, task.classes, region=region)
