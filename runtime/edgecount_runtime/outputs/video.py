"""A copy of the video with what was counted drawn on it."""

from collections import deque
from pathlib import Path

import cv2
import numpy as np

from edgecount_runtime.analytics import Paths, Tracks
from edgecount_runtime.analytics.speeds import RecentMotions
from edgecount_runtime.analytics.stages import FrameResult
from edgecount_runtime.detection.result import Result
from edgecount_runtime.geometry.objects import Objects
from edgecount_runtime.images.arrays import as_bgr
from edgecount_runtime.outputs import drawing
from edgecount_runtime.outputs.disk import Storage
from edgecount_runtime.outputs.frame_files import FileStage
from edgecount_runtime.outputs.video_files import VideoFiles
from edgecount_runtime.system import MIB
from edgecount_runtime.video.frames import Gap
from edgecount_runtime.zones import ZoneRaster

_DEFAULT_RATE = 10.0
_HOTTEST = 0.08  # objects per cell; fixed, so that colours mean the same in every frame
_TRAIL_SECONDS = 2.0
_SPEED_LAG = 0.5  # seconds; a speed is surer with boxes on both sides of its moment


class AnnotatedVideo(FileStage):
    """Keeps the size of its first frame, and shows a non-commercial `licence` in each.

    `cap` is as for `Storage`.
    """

    name = "video"

    def __init__(
        self, path: Path, rate: float | None, licence: str = "", cap: int | None = None
    ) -> None:
        # A frame a minute is meant as a time lapse, and players refuse such rates.
        self._files = VideoFiles(path, max(rate or _DEFAULT_RATE, 1), cap)
        super().__init__(Storage(path.parent, path.name, cap, grows=True))
        self._licence = licence
        self._size: tuple[int, int] | None = None
        self._traced: tuple[ZoneRaster, drawing.Outlines] | None = None
        self._trails: dict[int, deque[tuple[float, float, float]]] = {}  # time, x, y
        self._motions = RecentMotions()

    def memory(self, width: int, height: int) -> int:
        width, height = self._size or (width, height)
        return 12 * (1 + self._files.encoders) * width * height + 9 * MIB

    def pause(self) -> None:
        self._storage.store(self._files.finish_part)

    def write(self, seen: FrameResult) -> list[Path]:
        result = seen.result
        even = (result.width + result.width % 2, result.height + result.height % 2)
        size = self._size = self._size or even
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
            self._label_tracks(
                picture, seen.tracks, seen.paths or Paths(), seen.frame.elapsed, zoom
            )
        drawing.draw_licence(picture, self._licence)
        drawing.draw_lines(picture, seen.lines, zoom, seen.totals)
        drawing.draw_figures(picture, result)
        return self._files.write(picture)

    def reset(self, gap: Gap) -> None:
        if self._size and self._storage.is_ready():
            picture = np.full((*self._size[::-1], 3), 64, np.uint8)
            drawing.draw_label(picture, "no signal" if gap.frame is None else gap.reason)
            self._storage.store(lambda: self._files.write(picture))

    def close(self) -> None:
        self.pause()
        super().close()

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

    def _label_tracks(
        self,
        picture: np.ndarray,
        tracks: Tracks,
        paths: Paths,
        elapsed: float,
        zoom: tuple[float, float],
    ) -> None:
        """Parked vehicles get no label, which would bury a car park."""
        shown = tracks[tracks.under_way & (tracks.seen == elapsed)]
        motions = self._motions.at(paths, shown.id.tolist(), elapsed - _SPEED_LAG)
        corners = ((shown.xy + shown.size * (-0.5, 0.5)) * zoom).astype(int).tolist()
        for track, (x, y), motion in zip(shown.id.tolist(), corners, motions, strict=True):
            speed = motion.speed if motion else None
            text = f"{track}" if speed is None else f"{track}: {speed:.0f} km/h"
            drawing.draw_label(picture, text, x, y + 2, 1)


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
