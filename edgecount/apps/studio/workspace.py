"""The data set that the studio shows, and each image's labels as a person edits them."""

import hashlib
import logging
import shutil
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from edgecount.adapting import files_of, video_frames
from edgecount.data import (
    Dataset,
    UnlabelledFolderError,
    add_credits,
    images_in,
    listed_classes,
    mark_model_labelled,
    mark_reviewed,
    read_dataset,
    read_labelling,
    read_mask,
    read_points,
    write_labels,
    write_sample,
)
from edgecount_runtime import EdgecountError, Objects
from edgecount_runtime.bundle import Provenance
from edgecount_runtime.images import IMAGE_SUFFIXES, image_size
from edgecount_runtime.system import make_folder

log = logging.getLogger(__name__)

_VIDEO_FRAMES = 120
_MOST_MASKED = 200e6  # pixels: a mask is as large as its image, and is held whole


class StaleError(EdgecountError):
    """Something else has changed a file since it was read."""


@dataclass(frozen=True)
class Edit:
    """One image's labels. Class ids index `classes`, and -1 is no class."""

    objects: Objects
    classes: Sequence[str]
    reviewed: bool
    region: np.ndarray | None = None  # false where ignored, at any size; None leaves the mask alone


class Workspace:
    """A data set in our own layout. Any other source gets one beside it, as `NAME.studio`."""

    def __init__(self, source: Path) -> None:
        self.source = source = source.resolve()
        is_video = source.is_file() and source.suffix.lower() not in IMAGE_SUFFIXES
        self.video = source if is_video else None
        self.root = source if _is_editable(source) else _companion(source)
        every, allowed = images_in(self.root / "images"), (source, self.root)
        self.images = {
            name: path
            for name, path in every.items()
            if any(map(path.resolve().is_relative_to, (*allowed, (self.root / "images").resolve())))
        }
        if outside := len(every) - len(self.images):
            log.warning(
                "%d images are links to files outside %s, and are left out", outside, source
            )
        self._lock = threading.Lock()

    def classes(self) -> list[str]:
        return listed_classes(self.root)

    def states(self) -> dict[str, str]:
        """Each image is "unlabelled", "labelled" by a model, or "reviewed"."""
        labelling = read_labelling(self.root)

        def state(name: str, image: Path) -> str:
            if not self._labels(name).is_file():
                return "unlabelled"
            return "labelled" if labelling and labelling.covers(image) else "reviewed"

        return {name: state(name, image) for name, image in self.images.items()}

    def read(self, name: str) -> tuple[Edit | None, str]:
        """An image's labels, if it has any, and the revision that `save` must be given."""
        with self._lock:
            if not self._labels(name).is_file():
                return None, self._revision(name)
            given = read_points(self._labels(name))
            classes = list(dict.fromkeys(filter(None, given.keys)))
            objects, mask = given.objects, self._mask(name)
            objects.class_id[:] = [classes.index(key) if key else -1 for key in given.keys]
            region = read_mask(mask) if mask.is_file() else None
            return Edit(objects, classes, self._is_reviewed(name), region), self._revision(name)

    def save(self, name: str, edit: Edit, revision: str, model: str, terms: Provenance) -> str:
        """Write an image's labels, and return their new revision.

        Until they are reviewed they count as those of `model`, whose dots they began as.
        """
        image = self.images[name]
        region = None if edit.region is None else _full_size(edit.region, image)
        with self._lock:
            if revision != self._revision(name):
                raise StaleError(f"{image.name} was changed elsewhere; this is the newer version")
            if not read_labelling(self.root):
                earlier = [key for key, state in self.states().items() if state == "reviewed"]
                mark_model_labelled(self.root, model)
                for key in earlier:
                    mark_reviewed(self.root, self.images[key])
            if not self._labels(name).is_file() and (edit.objects.score < 1).any():
                add_credits(self.root, terms)
            write_labels(self.root, name, image, edit.objects, edit.classes, region=region)
            mark_reviewed(self.root, image, edit.reviewed)
            return self._revision(name)

    def _is_reviewed(self, name: str) -> bool:
        labelling = read_labelling(self.root)
        return not (labelling and labelling.covers(self.images[name]))

    def _revision(self, name: str) -> str:
        """A mask counts only beside labels, since one image's first mask gives all a white one."""
        labels = self._labels(name)
        if not labels.is_file():
            return ""
        mask = self._mask(name)
        painted = mask.read_bytes() if mask.is_file() and not read_mask(mask).all() else b""
        return revision_of(labels.read_bytes() + painted + bytes([self._is_reviewed(name)]))

    def _labels(self, name: str) -> Path:
        return self.root / "labels" / f"{name}.csv"

    def _mask(self, name: str) -> Path:
        return self.root / "masks" / f"{name}.png"


def revision_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def _full_size(region: np.ndarray, image: Path) -> np.ndarray:
    width, height = image_size(image)
    if width * height > _MOST_MASKED:
        raise EdgecountError(f"{image.name} is too large for a mask; draw zones on it instead")
    resized = cv2.resize(region.view(np.uint8), (width, height), interpolation=cv2.INTER_NEAREST)
    return resized.view(bool)


def _is_editable(folder: Path) -> bool:
    """Whether saving here would leave no file of another tool's behind, or out of date."""
    labels, masks = (folder.glob(f"{name}/**/[!.]*.*") for name in ("labels", "masks"))
    if not (folder / "images").is_dir() or any(path.suffix != ".png" for path in masks):
        return False
    suffixes = {path.suffix for path in labels}
    return suffixes == {".csv"} or (not suffixes and _other_labels(folder) is None)


def _other_labels(folder: Path) -> Dataset | None:
    try:
        return read_dataset(folder, missing_labels="skip") if folder.is_dir() else None
    except UnlabelledFolderError:
        return None


def _companion(source: Path) -> Path:
    root = source.with_name(f"{source.name}.studio")
    if (root / "images").is_dir():
        return root
    files, dataset = files_of(source), _other_labels(source)
    log.info("Your work is saved in %s", root)
    with _building(root) as folder:
        if dataset:
            _copy(dataset, folder)
        elif source.is_dir() and any(
            path.suffix.lower() in IMAGE_SUFFIXES for path in files.values()
        ):
            (folder / "images").symlink_to(Path("..", source.name))
        elif source.suffix.lower() in IMAGE_SUFFIXES:
            make_folder(folder / "images")
            (folder / "images" / source.name).symlink_to(Path("..", "..", source.name))
        else:
            for name, video in files.items():
                video_frames(name, video, folder / "images", _VIDEO_FRAMES)
    return root


@contextmanager
def _building(root: Path) -> Iterator[Path]:
    if root.exists():
        raise EdgecountError(f"{root} is in the way, and holds no images; move it")
    unfinished = root.with_name(f".{root.name}")
    shutil.rmtree(unfinished, ignore_errors=True)
    make_folder(unfinished)
    try:
        yield unfinished
        unfinished.rename(root)
    finally:
        shutil.rmtree(unfinished, ignore_errors=True)


def _copy(dataset: Dataset, root: Path) -> None:
    """Images with no labels come too, since they are what is left to do."""
    labelled = set()
    for split, samples in dataset.splits.items():
        for sample in samples:
            name = Path("" if split == "all" else split, sample.group, sample.image.stem).as_posix()
            objects, region = sample.objects, sample.region()
            write_sample(root, name, sample.image, objects, dataset.classes, region=region)
            labelled.add(sample.image)
    if list(dataset.splits) == ["all"] and (dataset.root / "images").is_dir():
        for name, image in images_in(dataset.root / "images").items():
            if image not in labelled:
                make_folder((root / "images" / name).parent)
                shutil.copyfile(image, root / "images" / f"{name}{image.suffix}")
    add_credits(root, dataset.provenance)
    if dataset.labelled_by:
        mark_model_labelled(root, dataset.labelled_by)
