"""A copy of the video with what was counted drawn on it."""

from pathlib import Path

import cv2
import numpy as np

from edgecount_runtime.errors import EdgecountError
from edgecount_runtime.images.arrays import as_bgr
from edgecount_runtime.outputs.drawing import (
    Outlines,
    draw_label,
    draw_zones,
    format_count,
    trace_zones,
)
from edgecount_runtime.result import Record, Result
from edgecount_runtime.system.files import check_writable_file
from edgecount_runtime.system.opencv import silence_opencv
from edgecount_runtime.zones import Layout

# OpenCV's wheels hold no H.264 encoder.
_CODECS = {".mp4": "mp4v", ".mkv": "mp4v", ".avi": "MJPG"}
_DEFAULT_RATE = 10.0
_HOTTEST = 0.08  # objects per cell; fixed, so that colours mean the same in every frame


class AnnotatedVideo:
    """Keeps the size of its first frame."""

    def __init__(self, path: Path, rate: float | None) -> None:
        if path.suffix.lower() not in _CODECS:
            raise EdgecountError(f"{path}: unknown kind of video; end it in {', '.join(_CODECS)}")
        check_writable_file(path)
        silence_opencv()
        # A frame a minute is meant as a time lapse, and players refuse such rates.
        self._path, self._rate = path, max(rate or _DEFAULT_RATE, 1)
        self._writer: cv2.VideoWriter | None = None
        self._size = (0, 0)
        self._traced: tuple[Layout, Outlines] | None = None

    def add(self, frame: np.ndarray, pixel_format: str, result: Result, record: Record) -> None:
        writer = self._writer = self._writer or self._open(result.width, result.height)
        picture = cv2.resize(as_bgr(frame, pixel_format), self._size)
        zoom = np.divide(self._size, (result.width, result.height))
        if result.points is not None:
            for x, y in (result.points * zoom).astype(int).tolist():
                cv2.circle(picture, (x, y), 6, (255, 255, 255), -1, cv2.LINE_AA)
                cv2.circle(picture, (x, y), 4, (0, 0, 255), -1, cv2.LINE_AA)
        elif result.density is not None:
            _tint(picture, result.density, zoom * result.cell_size)
        if result.layout:
            if not self._traced or self._traced[0] is not result.layout:
                self._traced = (result.layout, trace_zones(result.layout, *self._size))
            draw_zones(picture, self._traced[1], record["zones"])
        draw_label(picture, format_count(record["count"]))
        writer.write(picture)

    def add_gap(self) -> None:
        if self._writer:
            picture = np.full((self._size[1], self._size[0], 3), 64, np.uint8)
            draw_label(picture, "no signal")
            self._writer.write(picture)

    def close(self) -> None:
        if self._writer:
            self._writer.release()

    def _open(self, width: int, height: int) -> cv2.VideoWriter:
        self._size = (width + width % 2, height + height % 2)  # encoders need even sides
        codec = cv2.VideoWriter.fourcc(*_CODECS[self._path.suffix.lower()])
        name = str(self._path.absolute())
        writer = cv2.VideoWriter(name, cv2.CAP_FFMPEG, codec, round(self._rate, 2), self._size)
        if not writer.isOpened():
            raise EdgecountError(f"{self._path} cannot be written; try another folder, or .avi")
        return writer


def _tint(picture: np.ndarray, density: np.ndarray, cell_size: np.ndarray) -> None:
    levels = (density * (255 / _HOTTEST)).clip(0, 255).astype(np.uint8)
    full = cv2.resize(levels, None, fx=cell_size[0], fy=cell_size[1])
    height, width = np.minimum(full.shape, picture.shape[:2])
    part, full = picture[:height, :width], full[:height, :width]
    # Towards red: less of blue and green, and more of red.
    part[:] = cv2.subtract(part, cv2.merge([full // 2] * 3))
    part[..., 2] = cv2.add(part[..., 2], full)
