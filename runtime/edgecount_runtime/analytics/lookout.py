"""Getting the tracker its objects with as little work as the traffic allows."""

from collections.abc import Sequence

from edgecount_runtime.analytics.approaches import Approaches
from edgecount_runtime.analytics.stages import FrameResult, Request
from edgecount_runtime.analytics.tracker import MOVING, Tracks
from edgecount_runtime.detection.collectors import AllObjects
from edgecount_runtime.detection.stillness import Stillness
from edgecount_runtime.geometry.objects import Objects
from edgecount_runtime.geometry.tiling import Box
from edgecount_runtime.images.arrays import frame_size
from edgecount_runtime.video import Frame
from edgecount_runtime.zones import Line


class Lookout:
    """It judges its own part of the picture alone, so what it gives does not depend on a zone."""

    def __init__(self, min_score: float, pixel_format: str, for_speeds: bool) -> None:
        self._found, self._pixel_format = AllObjects(min_score), pixel_format
        self._approaches, self._stillness = Approaches(for_speeds), Stillness()
        self._frame = self._area = Box(0, 0, 0, 0)
        self._scale, self._is_quiet = 1.0, False

    def prepare(self, frame: Frame, request: Request, lines: Sequence[Line]) -> None:
        self._frame = self._area = Box(0, 0, *frame_size(frame.pixels, self._pixel_format))
        if not request.whole:
            corners = [line.points for line in lines]
            self._area = self._approaches.area(corners, self._frame, self._scale)
        request.area, view = self._area, (self._area, self._scale)
        if not (request.reuse and self._is_quiet):
            self._stillness.forget()
        elif self._stillness.holds(frame.pixels, self._pixel_format, frame.elapsed, *view):
            return
        self._is_quiet = False  # until this frame has been counted
        request.collectors.append(self._found)

    @property
    def objects(self) -> Objects:
        """Those of the last frame that was counted for it."""
        objects = self._found.objects
        return objects if self._area == self._frame else objects[self._area.holds(objects.xy)]

    def update(self, seen: FrameResult, tracks: Tracks, near: Tracks, period: float) -> None:
        """`near` are the tracks just found near a line, and `period` the source's, in seconds."""
        self._scale, self._is_quiet = seen.result.scale, not (tracks.speed > MOVING).any()
        self._approaches.update(near)
        seen.rate = self._approaches.rate(period)
        if self._area != self._frame and not seen.result.zones:
            seen.keys |= {"count": None, "classes": {}}
