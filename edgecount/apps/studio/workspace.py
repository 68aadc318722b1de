"""The folder that the studio works in, and how a source's images get there."""

import logging
import os
import re
import threading
import time
from contextlib import closing
from pathlib import Path

from edgecount.adapting import save_jpeg
from edgecount.apps.studio.companion import companion, other_labels
from edgecount.data import images_in, studio_folder, studio_work
from edgecount_runtime import EdgecountError
from edgecount_runtime.images import IMAGE_SUFFIXES
from edgecount_runtime.system import PathName
from edgecount_runtime.video import Frame, Sampler, is_url, open_feed, read_feed, without_secrets

log = logging.getLogger(__name__)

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
        if (work := studio_work(source)) not in (source, studio_folder(source)):
            source = work.parents[1].with_suffix("")  # a split's work is with that of its whole set
        self.name = source.name
        if source.is_file() and source.suffix.lower() not in IMAGE_SUFFIXES:
            self.video = source
        has_work = studio_work(source) == studio_folder(source)
        self.root = source if not has_work and _is_editable(source) else companion(source)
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
    return suffixes == {".csv"} or (not suffixes and other_labels(folder) is None)
