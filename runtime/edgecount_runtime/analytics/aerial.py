"""A camera in the air: its pose gives each frame a scale, and each object a place on the Earth."""

import logging
import math
from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from pathlib import Path

from edgecount_runtime.analytics.stages import FrameResult, Request, Stage
from edgecount_runtime.detection.budget import Budget
from edgecount_runtime.detection.result import Result
from edgecount_runtime.errors import EdgecountError
from edgecount_runtime.ground import LOWEST, MOST_TILT, Attitude, Pose, focal_pixels, size_error
from edgecount_runtime.images.arrays import frame_size
from edgecount_runtime.images.scale import Scaling
from edgecount_runtime.telemetry import (
    Autopilot,
    FlightLog,
    GimbalFrame,
    NoPose,
    find_subtitles,
)
from edgecount_runtime.video.frames import Frame, Gap, VideoSource

log = logging.getLogger(__name__)

_MOST_ENLARGED = 4
_STEADY = 0.03  # the scale follows only a larger change, since each new size costs the engine time
_FIRST_WAIT = 3.0  # seconds; an autopilot announces itself once a second


def aerial_stage(
    scaling: Scaling,
    budget: Budget,
    feed: VideoSource,
    mavlink: str | None,
    focal_length: float | None,
    height: float | None,
    gimbal: int | None,
    gimbal_frame: GimbalFrame | None,
) -> Stage | None:
    """For an autopilot if one is named, or else for the flight log beside a recording."""
    if mavlink:
        if not focal_length:
            raise EdgecountError("an autopilot does not tell the lens; give `focal_length` too")
        with budget.charging("mavlink"):
            autopilot = Autopilot(mavlink, gimbal=gimbal, gimbal_frame=gimbal_frame)
        autopilot.wait_for_pose(_FIRST_WAIT)
        return _InFlight(scaling, feed, focal_length, height, autopilot)
    if gimbal is not None or gimbal_frame:
        raise EdgecountError("`gimbal` and `gimbal_frame` are for an autopilot; give `mavlink`")
    flights = {}
    for path in feed.files:
        try:
            if subtitles := find_subtitles(path):
                flights[path] = FlightLog(subtitles)
        except EdgecountError as error:  # they may be ordinary subtitles
            log.info("%s", error)
    if flights:
        return _Recorded(scaling, feed, focal_length, height, flights)
    if focal_length or height:
        raise EdgecountError(
            "`focal_length` and `height` need the camera's pose; give `mavlink`, "
            "or put a drone's .SRT file beside its video"
        )
    return None


@dataclass
class _Aerial(Stage, ABC):
    """A frame with no sound pose says why in `telemetry`, and is counted as if none were known."""

    scaling: Scaling
    feed: VideoSource
    lens: float | None  # the user's word, like `height`
    height: float | None

    def __post_init__(self) -> None:
        self._view: tuple[Pose, float] | NoPose  # the pose and the focal length in pixels
        self._status, self._scale, self._size_error = "ok", math.inf, 1.0

    @abstractmethod
    def _pose_of(self, frame: Frame) -> tuple[Pose, float | None]:
        """With the lens, if that is stated. Raises `NoPose`."""

    def prepare(self, frame: Frame, request: Request) -> None:
        try:
            self._view = pose, focal_length = self._view_of(frame)
            scaling = self.scaling
            if scaling.model_gsd and not (scaling.factor or scaling.gsd) and self._size_error == 1:
                request.scale = self._steady(pose.gsd(focal_length) / scaling.model_gsd)
        except NoPose as fault:
            self._view = fault

    def update(self, seen: FrameResult) -> None:
        if isinstance(self._view, NoPose):
            self._report(seen, self._view)
        elif fault := self._contradiction(seen.result, *self._view):
            self._report(seen, fault)
        else:
            self._report(seen, None)
            _place(seen, *self._view)

    def _view_of(self, frame: Frame) -> tuple[Pose, float]:
        pose, stated_lens = self._pose_of(frame)
        pose = pose._replace(height=self.height or pose.height)
        if math.isnan(pose.height):
            raise NoPose("missing", "no height above the ground is stated; give `height`")
        if pose.height < LOWEST:
            raise NoPose("too low", f"the camera is {pose.height:.1f} m above the take-off point")
        if (tilt := pose.attitude.tilt) > MOST_TILT:
            raise NoPose("oblique", f"the view is oblique ({tilt:.0f}° from straight down)")
        if not (lens := self.lens or stated_lens):
            raise NoPose("no lens", "the lens is not stated, or is zoomed; give `focal_length`")
        return pose, focal_pixels(lens, frame_size(frame.pixels, self.feed.pixel_format))

    def _contradiction(self, result: Result, pose: Pose, focal_length: float) -> NoPose | None:
        """The last frame that showed enough objects decides, but the user's word stands."""
        if result.objects is not None and not self.height:
            scaling, gsd = self.scaling, pose.gsd(focal_length)
            error = size_error(result.objects.size, gsd, scaling.object_size, scaling.model_gsd)
            self._size_error = error or self._size_error
        if self._size_error == 1:
            return None
        return NoPose(
            "wrong height",
            f"by the objects' sizes the camera is about {pose.height / self._size_error:.0f} m up, "
            f"not {pose.height:.0f} m; give `height`, or check `focal_length`",
        )

    def _report(self, seen: FrameResult, fault: NoPose | None) -> None:
        status = seen.keys["telemetry"] = fault.status if fault else "ok"
        if fault and status != self._status:
            log.warning("%s: frames get no scale or place, since %s", self.feed.name, fault)
        elif status != self._status:
            log.info("%s: frames get their scale and place again", self.feed.name)
        self._status = status

    def _steady(self, scale: float) -> float:
        if scale > _MOST_ENLARGED:
            raise NoPose("too high", "from this height objects are too small for the model")
        if abs(self._scale / scale - 1) > _STEADY:
            self._scale = scale
        return self._scale


@dataclass
class _InFlight(_Aerial):
    autopilot: Autopilot

    def _pose_of(self, frame: Frame) -> tuple[Pose, None]:
        return self.autopilot.pose_at(frame.time), None

    def update(self, seen: FrameResult) -> None:
        super().update(seen)
        self.autopilot.send_count(seen.result.count)

    def reset(self, gap: Gap) -> None:
        self.autopilot.send_count(math.nan)  # or a ground station would go on showing the last

    def close(self) -> None:
        self.autopilot.close()


@dataclass
class _Recorded(_Aerial):
    flights: dict[Path, FlightLog]  # by video

    def _pose_of(self, frame: Frame) -> tuple[Pose, float | None]:
        path, began = frame.origin or (self.feed.files[0], 0.0)
        cue = self.flights[path].at(frame.elapsed - began) if path in self.flights else None
        if cue is None:
            raise NoPose("stale", "the .SRT file gives no position for this part")
        if not (cue.attitude or self.scaling.nadir):
            raise NoPose("missing", "the .SRT file gives no camera angles, and `nadir` is not set")
        height = math.nan if cue.height is None else cue.height
        attitude = cue.attitude or Attitude(heading=math.nan)
        return Pose(cue.longitude, cue.latitude, height, attitude), cue.focal_length


def _place(seen: FrameResult, pose: Pose, focal_length: float) -> None:
    """Give a frame its scale, and if the heading is known, its objects their coordinates."""
    plane = pose.plane((seen.result.width, seen.result.height), focal_length)
    result = replace(seen.result, ground=plane)
    seen.keys |= {"latitude": round(pose.latitude, 8), "longitude": round(pose.longitude, 8)}
    seen.keys["camera_height"] = round(pose.height, 2)
    if result.gsd is None:
        result = replace(result, gsd=pose.gsd(focal_length), gsd_source="telemetry")
    if plane.frame:
        seen.keys["heading"] = round(pose.attitude.heading % 360, 1)
    if plane.frame and result.points is not None:
        places = plane.degrees(result.points)
        result = replace(result, map_points=places)
        seen.keys["map_points"] = places.round(8).tolist()
    seen.result = result
