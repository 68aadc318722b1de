"""Video that is written in place and in parts, so that a kill leaves what was recorded."""

import logging
import os
import time
from contextlib import suppress
from itertools import chain
from pathlib import Path

import cv2
import numpy as np

from edgecount_runtime.errors import EdgecountError
from edgecount_runtime.outputs.disk import dates
from edgecount_runtime.system import MIB, WriteError, check_writable_file, flush, writing
from edgecount_runtime.system.opencv import silence_opencv

log = logging.getLogger(__name__)

# OpenCV's wheels hold no H.264 encoder.
_CODECS = {".mp4": "mp4v", ".mkv": "mp4v", ".avi": "MJPG"}
_LARGEST_PART = 2048 * MIB  # memory cards take no file of twice that
_PARTS_IN_CAP = 16
_LONGEST_PART = 3600.0  # seconds, under a cap


class VideoFiles:
    """The first part has the name `path` if that is free. All others have a date in theirs.

    An .mp4 cannot be played until it is closed, and OpenCV writes no other kind of .mp4. So until
    then each has a twin, NAME.unfinished.mkv. `cap` is as for `Storage`.
    """

    def __init__(self, path: Path, rate: float, cap: int | None) -> None:
        if path.suffix.lower() not in _CODECS:
            raise EdgecountError(f"{path}: unknown kind of video; end it in {', '.join(_CODECS)}")
        check_writable_file(path)
        silence_opencv()
        self._path, self._rate, self._cap = path, round(rate, 2), cap
        self._writers: dict[Path, cv2.VideoWriter] = {}  # the open part, and then its twin
        self._parts, self._began = 0, 0.0
        self.encoders = 2 if path.suffix.lower() == ".mp4" else 1

    def write(self, picture: np.ndarray) -> list[Path]:
        """Returns the files that have changed. Pictures must have one size, with even sides."""
        finished = self.finish_part() if self._writers and self._is_full() else []
        if not self._writers:
            self._begin_part(picture.shape[1], picture.shape[0])
        for writer in self._writers.values():
            writer.write(picture)
        return [*finished, *self._writers]

    def finish_part(self) -> list[Path]:
        writers, self._writers = self._writers, {}
        for writer in writers.values():
            writer.release()
        paths = list(writers)
        for path in paths[:1]:
            _check_whole(path)
        for twin in paths[1:]:
            twin.unlink(missing_ok=True)
        return paths

    def _is_full(self) -> bool:
        if not (part := next(iter(self._writers))).exists():  # somebody has moved it away
            return True
        size = part.stat().st_size
        if self._cap is None:
            return size >= _LARGEST_PART
        is_old = time.monotonic() - self._began >= _LONGEST_PART
        return is_old or size >= min(self._cap / _PARTS_IN_CAP, _LARGEST_PART)

    def _begin_part(self, width: int, height: int) -> None:
        part = _claim(self._path, dated=self._parts > 0)
        if part != self._path and not self._parts:
            log.info("%s exists, so this run's video is %s", self._path, part.name)
        self._parts, self._began = self._parts + 1, time.monotonic()
        twins = [_claim(part.with_suffix(".unfinished.mkv"))] if self.encoders > 1 else []
        for path in (part, *twins):
            codec = cv2.VideoWriter.fourcc(*_CODECS[path.suffix.lower()])
            name = str(path.absolute())
            writer = cv2.VideoWriter(name, cv2.CAP_FFMPEG, codec, self._rate, (width, height))
            if not writer.isOpened():
                for each in (part, *twins):
                    each.unlink(missing_ok=True)
                self._writers = {}
                raise WriteError(f"{path} cannot be written; try another folder, or .avi")
            self._writers[path] = writer


def _claim(path: Path, dated: bool = False) -> Path:
    """Make an empty file under the first name that is free, even if another run looks for one."""
    names = (path.with_stem(f"{path.stem}.{date}") for date in dates())
    for name in chain([] if dated else [path], names):
        with suppress(FileExistsError):
            name.touch(exist_ok=False)
            break
    return name


def _check_whole(path: Path) -> None:
    """OpenCV does not report a failed write. What made one fail would refuse one more byte too."""
    size = path.stat().st_size
    with writing(path, path):
        with path.open("ab") as file:
            file.write(b"\0")
        os.truncate(path, size)
        flush(path)
