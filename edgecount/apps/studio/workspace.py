"""The folder that the studio works in, and how a source's images get there."""

import logging
import os
import re
import shutil
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from edgecount.adapting import files_of, save_jpeg, video_frames
from edgecount.data import (
    Dataset,
    StudioNotes,
    UnlabelledFolderError,
    add_credits,
    fingerprint,
    images_in,
    mark_model_labelled,
    read_dataset,
    studio_folder,
    studio_work,
    write_sample,
)
from edgecount_runtime import EdgecountError
from edgecount_runtime.images import IMAGE_SUFFIXES
from edgecount_runtime.system import PathName, make_folder
from edgecount_runtime.video import Frame, Sampler, is_url, open_feed, read_feed, without_secrets

log = logging.getLogger(__name__)

_VIDEO_FRAMES = 120
_CAMERA_TIMEOUT = 10.0  # seconds


class Workspace:
    """A data set in our own layout.

    Any other folder or file gets one beside it, as `NAME.studio`, and a camera gets one in the
    current folder.
    """

    def __init__(self, source: PathName) -> None:
        text = os.fspath(source)
        self.camera = text if is_url(text) or text.startswith(("/dev/video", "/dev/v4l/")) else None
        self.video: Path | None = None
        self.images: dict[str, Path] = {}
        if self.camera:
            self._open_camera(self.camera)
        else:
            self._open_files(Path(text).resolve(), without_secrets(text))

    def image(self, name: str) -> Path:
        if name not in self.images:
            raise EdgecountError(f"there is no image {name!r}; load the page again")
        return self.images[name]

    def take_frame(self) -> str:
        """Add what the camera shows now to the images, and return its name."""
        if self.camera is None:
            raise EdgecountError("frames are taken from a camera; open the studio on its address")
        name = time.strftime("%Y-%m-%d-%H%M%S")
        if name not in self.images:
            path = save_jpeg(self.root / "images" / f"{name}.jpg", _frame_of(self.camera).pixels)
            self.images = self.images | {name: path}  # other threads may be going through them
        return name

    def _open_camera(self, address: str) -> None:
        self.name = without_secrets(address)
        words = re.findall(r"[\w.]+", self.name.split("://")[-1])
        self.root = Path(f"camera-{'-'.join(words)}.studio").resolve()
        if (self.root / "images").is_dir():
            self.images = images_in(self.root / "images")
        try:
            self.take_frame()
        except EdgecountError as error:
            if not self.images:
                raise
            log.warning("%s. Its earlier frames are shown.", error)
        log.info("Your work is saved in %s", self.root)

    def _open_files(self, source: Path, given: str) -> None:
        if not source.exists():
            raise EdgecountError(
                f"{given}: no such file or folder; give images, a video or a camera's address"
            )
        if studio_folder(source) == source and source.with_suffix("").exists():
            source = source.with_suffix("")
        self.name = source.name
        if source.is_file() and source.suffix.lower() not in IMAGE_SUFFIXES:
            self.video = source
        has_work = studio_work(source) == studio_folder(source)
        self.root = source if not has_work and _is_editable(source) else _companion(source)
        every = images_in(self.root / "images")
        allowed = source, self.root, (self.root / "images").resolve()
        self.images = {
            name: path
            for name, path in every.items()
            if any(map(path.resolve().is_relative_to, allowed))
        }
        if outside := len(every) - len(self.images):
            log.warning(
                "%d images are links to files outside %s, and are left out", outside, source
            )


def _frame_of(camera: str) -> Frame:
    feed, reason = open_feed(camera, "bgr", None, _CAMERA_TIMEOUT), "its frames are damaged"
    with closing(read_feed(feed, True, Sampler(None), _CAMERA_TIMEOUT, threading.Event())) as items:
        for item in items:
            if not isinstance(item, Frame):
                reason = item.reason
                break
            if not item.damaged:
                return item
            if item.elapsed > _CAMERA_TIMEOUT:
                break
    raise EdgecountError(f"{feed.name} gave no frame ({reason}); check the camera and its address")


def _is_editable(folder: Path) -> bool:
    """Whether saving here would leave no file of another tool's behind, or out of date."""
    labels, masks = (folder.glob(f"{name}/**/[!.]*.*") for name in ("labels", "masks"))
    if not (folder / "images").is_dir() or any(path.suffix != ".png" for path in masks):
        return False
    suffixes = {path.suffix for path in labels}
    return suffixes == {".csv"} or (not suffixes and _other_labels(folder) is None)


def _other_labels(folder: Path) -> Dataset | None:
    try:
        if folder.is_dir():
            return read_dataset(folder, missing_labels="skip", studio=False)
    except UnlabelledFolderError:
        pass
    return None


def _companion(source: Path) -> Path:
    root = studio_folder(source)
    if (images := root / "images").is_symlink() and not images.exists():
        raise EdgecountError(
            f"the images of {root} were in {images.readlink()}, which is gone; "
            f"put their folder beside it as {root.stem}"
        )
    if not images.is_dir():
        _build(source, root)
    log.info("Your work is saved in %s", root)
    return root


def _build(source: Path, root: Path) -> None:
    files, dataset = files_of(source), _other_labels(source)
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


@contextmanager
def _building(root: Path) -> Iterator[Path]:
    if root.exists():
        raise EdgecountError(f"{root} has no folder of images; put it back there as images/")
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
    labelled, reviewed = set(), []
    for split, samples in dataset.splits.items():
        for sample in samples:
            name = Path("" if split == "all" else split, sample.group, sample.image.stem).as_posix()
            objects, region = sample.objects, sample.region()
            write_sample(root, name, sample.image, objects, dataset.classes, region=region)
            labelled.add(sample.image)
            if not sample.model_labelled:
                reviewed.append(root / "images" / f"{name}{sample.image.suffix}")
    if list(dataset.splits) == ["all"] and (dataset.root / "images").is_dir():
        for name, image in images_in(dataset.root / "images").items():
            if image not in labelled:
                make_folder((root / "images" / name).parent)
                shutil.copyfile(image, root / "images" / f"{name}{image.suffix}")
    add_credits(root, dataset.provenance)
    if dataset.labelled_by:
        mark_model_labelled(root, dataset.labelled_by, reviewed=reviewed)
    StudioNotes(copied=fingerprint(dataset)).write(root)
