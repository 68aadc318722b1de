"""A caller's images: listing them, and keeping validation apart from calibration."""

import logging
import os
import tempfile
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Protocol, runtime_checkable

import cv2
import numpy as np

from edgecount_calibration import image_digest
from edgecount_runtime.errors import EdgecountError
from edgecount_runtime.images import IMAGE_SUFFIXES, Image, hold_out, list_images, open_image
from edgecount_runtime.system import PathName, write_file
from edgecount_runtime.video import Frame, read_video

log = logging.getLogger(__name__)

HELD_OUT = 0.3  # more than training holds out, since the gate needs many objects
VIDEO_FRAMES = 60


@runtime_checkable
class Labelled(Protocol):
    """An image with its objects' positions, and the region in which they are labelled."""

    @property
    def image(self) -> Image: ...

    @property
    def points(self) -> np.ndarray: ...

    def region(self) -> np.ndarray | None: ...


Item = Image | Labelled
Images = PathName | Sequence[Item]


def image_of(item: Item) -> Image:
    return item.image if isinstance(item, Labelled) else item


@contextmanager
def listed(images: Images, frames: int = VIDEO_FRAMES) -> Iterator[list[Item]]:
    """A folder's images, one image, a video's evenly spaced frames, or the list itself."""
    if not isinstance(images, str | os.PathLike):
        if not isinstance(images, Collection) or not len(images):
            raise EdgecountError("the list of images is empty; give some from the real scene")
        yield list(images)
        return
    path = Path(images)
    if not path.exists():
        raise EdgecountError(f"{path}: no such file or folder; check the path")
    if path.is_dir():
        if not (found := list_images(path)):
            raise EdgecountError(f"{path} holds no images; give a folder of the real scene")
        yield list(found)
    elif path.suffix.lower() in IMAGE_SUFFIXES:
        yield [path]
    else:
        with tempfile.TemporaryDirectory() as folder:
            yield list(_extract_frames(path, Path(folder), frames))


def check_readable(items: Sequence[Item]) -> None:
    """A bad file should fail now, and not after minutes of work. A data set's were opened."""
    for item in items:
        if not isinstance(item, Labelled):
            with open_image(item):
                pass


def kept_apart(
    fitting: list[Item], judged: list[Item] | None, share: float = HELD_OUT
) -> tuple[list[Item], list[Item]]:
    """The images to calibrate on and those to measure on, with none in both where that can be."""
    if judged is None and len(fitting) < 2:
        raise EdgecountError(
            "there are no images to hold out for measuring drift; add `validation`"
        )
    if judged is not None:
        only_fitting, only_judged = _without(fitting, judged), _without(judged, fitting)
        if len(only_judged) == len(judged):
            return fitting, judged
        if only_fitting or only_judged:
            log.info("Some images were given twice, and will either calibrate or measure drift")
            keep_judged = len(only_fitting) >= len(only_judged)
            return (only_fitting, judged) if keep_judged else (fitting, only_judged)
    rest, held = hold_out(judged or fitting, share)
    log.info("Holding out %d of the images to measure drift on", len(held))
    return _without(rest, held) or rest, held


def not_calibrated_on(judged: list[Item], digests: Collection[str]) -> list[Item]:
    """Those of `judged` that a stored calibration has not seen; all of them if there are none."""
    unseen = [item for item in judged if image_digest(image_of(item)) not in digests]
    if 0 < len(unseen) < len(judged):
        log.info("Leaving out %d images that were calibrated on", len(judged) - len(unseen))
    return unseen or judged


def distinct(items: list[Item]) -> list[Item]:
    """Without copies, which would make a few objects look like enough to judge by."""
    lengths, firsts = Counter(map(_length, items)), dict[int | str, Item]()
    for index, item in enumerate(items):
        may_be_copy = lengths[_length(item)] > 1
        firsts.setdefault(image_digest(image_of(item)) if may_be_copy else index, item)
    if len(firsts) < len(items):
        log.info("Leaving out %d copies of validation images", len(items) - len(firsts))
    return list(firsts.values())


def _without(items: list[Item], others: list[Item]) -> list[Item]:
    """By content. Only files of the same length are read."""
    lengths = {_length(item) for item in items} & {_length(item) for item in others}
    taken = {image_digest(image_of(item)) for item in others if _length(item) in lengths}
    return [
        item
        for item in items
        if _length(item) not in lengths or image_digest(image_of(item)) not in taken
    ]


def _length(item: Item) -> int:
    image = image_of(item)
    return image.nbytes if isinstance(image, np.ndarray) else Path(image).stat().st_size


def _extract_frames(video: Path, folder: Path, most: int) -> list[Path]:
    """The frames that `watch` would see, evenly spaced. To disk, so that memory stays flat."""
    capture = cv2.VideoCapture(str(video.resolve()))
    length = capture.get(cv2.CAP_PROP_FRAME_COUNT)
    capture.release()
    if length < 1:  # a bare stream does not state it
        length = sum(1 for _ in read_video(video, source_fps=1))
    frames = []
    # At one frame a second, the rate is the share of the frames that is taken.
    for frame in read_video(video, min(most / max(length, 1), 1), source_fps=1):
        if isinstance(frame, Frame) and not frame.damaged:
            frames.append(folder / f"{video.stem}-frame-{frame.number}.png")
            write_file(frames[-1], cv2.imencode(".png", frame.pixels)[1].tobytes())
    if not frames:
        raise EdgecountError(f"{video} has no whole frame; give a video or a folder of images")
    return frames
