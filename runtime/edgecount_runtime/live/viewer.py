"""A camera's latest frame, which becomes a picture only when the page asks for one."""

import os
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from edgecount_runtime.analytics.stages import FrameResult, Stage
from edgecount_runtime.detection.result import Record
from edgecount_runtime.geometry.objects import Objects
from edgecount_runtime.images.arrays import as_bgr, frame_size
from edgecount_runtime.zones import Line, ZoneRaster

_QUALITY = 75
_TRACED = 1920  # pixels on the longer side, at most


class _Seen(NamedTuple):
    pixels: np.ndarray
    pixel_format: str
    objects: Objects | None
    zones: ZoneRaster | None
    bays: list[str]
    lines: Sequence[Line]
    number: int

    @property
    def size(self) -> tuple[int, int]:
        return frame_size(self.pixels, self.pixel_format)


class Viewer(Stage):
    """The picture shows the objects. The page draws zones and lines, so that they stay sharp."""

    every_frame = False

    def __init__(self) -> None:
        self._run = os.urandom(4).hex()
        self._seen: _Seen | None = None
        self._drawn: tuple[int, int, bytes] | None = None  # the frame's number, and the width

    def memory(self, width: int, height: int) -> int:
        return 7 * width * height  # the frame, and the picture that is made of it

    def update(self, seen: FrameResult) -> None:
        result, last = seen.result, self._seen
        bays = last.bays if last else [name for name, z in result.zones.items() if "occupied" in z]
        shown = (result.objects, result.zone_raster, bays, seen.lines)
        self._seen = _Seen(seen.frame.pixels, seen.pixel_format, *shown, seen.frame.number)

    def describe(self) -> Record:
        """`layout` changes when the shapes do, and `frame` when the picture does."""
        if not (seen := self._seen):
            return {}
        width, height = seen.size
        layout = f"{self._run}-{width}x{height}"
        return {"width": width, "height": height, "layout": layout, "frame": seen.number}

    def picture(self, width: int) -> bytes | None:
        """A JPEG of at most this width."""
        import cv2

        from edgecount_runtime.outputs.drawing import draw_objects

        if not (seen := self._seen):
            return None
        full, drawn = seen.size, self._drawn
        size = (min(width, full[0]), max(round(min(width / full[0], 1) * full[1]), 1))
        if drawn and drawn[:2] == (seen.number, size[0]):
            return drawn[2]
        picture = cv2.resize(as_bgr(seen.pixels, seen.pixel_format), size)
        if seen.objects is not None:
            draw_objects(picture, seen.objects, (size[0] / full[0], size[1] / full[1]))
        jpeg = cv2.imencode(".jpg", picture, (cv2.IMWRITE_JPEG_QUALITY, _QUALITY))[1].tobytes()
        self._drawn = (seen.number, size[0], jpeg)
        return jpeg

    def shapes(self) -> Record | None:
        """In the frame's pixels. A bay has its place among the letters of the overview."""
        import cv2

        from edgecount_runtime.outputs.drawing import trace_zones

        if not (seen := self._seen):
            return None
        (width, height), places = seen.size, {name: n for n, name in enumerate(seen.bays)}
        zoom = min(_TRACED / max(width, height), 1)
        size = (round(width * zoom), round(height * zoom))
        zones = [
            {"name": name, "bay": places.get(name)}
            | {"rings": [(cv2.approxPolyDP(r, 1, True)[:, 0] / zoom + 0.5).tolist() for r in rings]}
            for name, rings in (trace_zones(seen.zones, *size) if seen.zones else {}).items()
        ]
        lines = [{"name": line.name, "points": line.points.tolist()} for line in seen.lines]
        return {"zones": zones, "lines": lines} | self.describe()
