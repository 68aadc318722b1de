"""A copy of the video with what was counted drawn on it."""

import shutil
from collections import deque
from contextlib import ExitStack
from pathlib import Path

import cv2
import numpy as np

from edgecount_runtime.analytics import Tracks
from edgecount_runtime.analytics.stages import FrameResult, Stage
from edgecount_runtime.detection.result import Result
from edgecount_runtime.errors import EdgecountError
from edgecount_runtime.geometry.objects import Objects
from edgecount_runtime.images.arrays import as_bgr
from edgecount_runtime.outputs import drawing
from edgecount_runtime.system.files import WriteError, check_writable_file, replacing
from edgecount_runtime.system.memory import MIB
from edgecount_runtime.system.opencv import silence_opencv
from edgecount_runtime.video.frames import Gap
from edgecount_runtime.zones import ZoneRaster

# OpenCV's wheels hold no H.264 encoder.
_CODECS = {".mp4": "mp4v", ".mkv": "mp4v", ".avi": "MJPG"}
_DEFAULT_RATE = 10.0
_HOTTEST = 0.08  # objects per cell; fixed, so that colours mean the same in every frame
_TRAIL_SECONDS = 2.0


class AnnotatedVideo(Stage):
    """Keeps the size of its first frame, and takes the place of an earlier file when it closes."""

    def __init__(self, path: Path, rate: float | None) -> None:
        if path.suffix.lower() not in _CODECS:
            raise EdgecountError(f"{path}: unknown kind of video; end it in {', '.join(_CODECS)}")
        check_writable_file(path)
        silence_opencv()
        # A frame a minute is meant as a time lapse, and players refuse such rates.
        self._path, self._rate = path, max(rate or _DEFAULT_RATE, 1)
        self._file: _VideoFile | None = None
        self._traced: tuple[ZoneRaster, drawing.Outlines] | None = None
        self._trails: dict[int, deque[tuple[float, float, float]]] = {}  # time, x, y

    def memory(self, width: int, height: int) -> int:
        width, height = self._file.size if self._file else (width, height)
        return 24 * (width + width % 2) * (height + height % 2) + 8 * MIB

    def update(self, seen: FrameResult) -> None:
        result = seen.result
        self._file = self._file or _VideoFile(self._path, self._rate, result.width, result.height)
        size = self._file.size
        picture = cv2.resize(as_bgr(seen.frame.pixels, seen.pixel_format), size)
        zoom = (size[0] / result.width, size[1] / result.height)
        if result.zone_raster:
            if not self._traced or self._traced[0] is not result.zone_raster:
                self._traced = (result.zone_raster, drawing.trace_zones(result.zone_raster, *size))
            drawing.draw_zones(picture, self._traced[1], result.zones)
        if seen.tracks is None:
            _draw_found(picture, result, zoom)
        else:
            self._draw_tracks(picture, seen.tracks, seen.frame.elapsed, zoom)
        drawing.draw_lines(picture, seen.lines, zoom, seen.totals)
        drawing.draw_figures(picture, result)
        self._file.write(picture)

    def reset(self, gap: Gap) -> None:
        if self._file:
            picture = np.full((*self._file.size[::-1], 3), 64, np.uint8)
            drawing.draw_label(picture, "no signal" if gap.frame is None else gap.reason)
            self._file.write(picture)

    def close(self) -> None:
        if self._file:
            self._file.close()

    def _draw_tracks(
        self, picture: np.ndarray, tracks: Tracks, elapsed: float, zoom: tuple[float, float]
    ) -> None:
        tracks = tracks[tracks.confirmed]
        self._trails = {track: self._trails.get(track, deque()) for track in tracks.id.tolist()}
        found = tracks[tracks.seen == elapsed]  # where a hidden one is expected is only a guess
        trails = (self._trails[track] for track in found.id.tolist())
        rows = zip(trails, (found.xy * zoom).tolist(), found.class_id, strict=True)
        for trail, (x, y), class_id in rows:
            trail.append((elapsed, x, y))
            while trail[0][0] < elapsed - _TRAIL_SECONDS:
                trail.popleft()
            path, colour = np.array(trail)[:, 1:].astype(np.int32), drawing.class_colour(class_id)
            cv2.polylines(picture, [path], False, colour, drawing.pen_width(picture), cv2.LINE_AA)
        drawing.draw_objects(picture, Objects.of(found.xy, found.size, found.class_id), zoom)


class _VideoFile:
    """OpenCV does not report a failed write, so the disk is watched and the file read back."""

    def __init__(self, path: Path, rate: float, width: int, height: int) -> None:
        self.size = (width + width % 2, height + height % 2)  # encoders need even sides
        self._path, self._frames, self._failed = path, 0, False
        codec = cv2.VideoWriter.fourcc(*_CODECS[path.suffix.lower()])
        with ExitStack() as stack:
            scratch = stack.enter_context(replacing(path))
            self._name, self._folder = str(scratch.absolute()), scratch.parent
            self._writer = cv2.VideoWriter(
                self._name, cv2.CAP_FFMPEG, codec, round(rate, 2), self.size
            )
            if not self._writer.isOpened():
                raise WriteError(f"{path} cannot be written; try another folder, or .avi")
            self._replacement = stack.pop_all()

    def write(self, picture: np.ndarray) -> None:
        self._writer.write(picture)
        self._frames += 1
        usage = shutil.disk_usage(self._folder)
        if usage.total and not usage.free:  # some mounts state no size at all
            self._failed = True
            raise self._error("the disk is full")

    def close(self) -> None:
        with self._replacement:
            self._writer.release()
            if self._failed or not self._is_whole():
                raise self._error("the disk is full" if self._failed else "is the disk full?")

    def _is_whole(self) -> bool:
        """A header may state every frame though the last were never written."""
        written = cv2.VideoCapture(self._name, cv2.CAP_FFMPEG)
        slack = self._frames // 10_000  # some containers keep a duration, and no number of frames
        stated = written.get(cv2.CAP_PROP_FRAME_COUNT)
        written.set(cv2.CAP_PROP_POS_FRAMES, self._frames - 1 - slack)
        whole = abs(stated - self._frames) <= slack and written.grab()
        written.release()
        return whole

    def _error(self, cause: str) -> WriteError:
        remedy = "free some space, or write to another disk"
        return WriteError(f"{self._path} cannot be written ({cause}); {remedy}")


def _draw_found(picture: np.ndarray, result: Result, zoom: tuple[float, float]) -> None:
    objects, pen = result.objects, drawing.pen_width(picture)
    if objects is None:
        if result.density is not None:
            _tint(picture, result.density, np.multiply(zoom, result.cell_size))
    elif len(result.classes) > 1 or np.isfinite(objects.size).all():
        drawing.draw_objects(picture, objects, zoom)
    else:
        for x, y in (objects.xy * zoom).astype(int).tolist():
            cv2.circle(picture, (x, y), 4 + 2 * pen, (255, 255, 255), -1, cv2.LINE_AA)
            cv2.circle(picture, (x, y), 3 + pen, (0, 0, 255), -1, cv2.LINE_AA)


def _tint(picture: np.ndarray, density: np.ndarray, cell_size: np.ndarray) -> None:
    levels = (density * (255 / _HOTTEST)).clip(0, 255).astype(np.uint8)
    full = cv2.resize(levels, None, fx=cell_size[0], fy=cell_size[1])
    height, width = np.minimum(full.shape, picture.shape[:2])
    part, full = picture[:height, :width], full[:height, :width]
    # Towards red: less of blue and green, and more of red.
    part[:] = cv2.subtract(part, cv2.merge([full // 2] * 3))
    part[..., 2] = cv2.add(part[..., 2], full)
