"""A camera in the air: its pose gives each frame a scale, and each object a place on the Earth."""

import logging
import math
from abc import ABC, abstractmethod
from dataclasses import replace
from pathlib import Path

from edgecount_runtime.analytics.stages import FrameResult, Request, Stage
from edgecount_runtime.counting.counter import Counter
from edgecount_runtime.errors import EdgecountError
from edgecount_runtime.ground.telemetry import (
    LOWEST,
    MOST_TILT,
    USUAL_LENS,
    Attitude,
    Autopilot,
    FlightLog,
    NoPose,
    Pose,
    find_subtitles,
    focal_pixels,
)
from edgecount_runtime.images.arrays import frame_size
from edgecount_runtime.video.frames import Frame, Gap, VideoSource

log = logging.getLogger(__name__)

_MOST_ENLARGED = 4
_STEADY = 0.03  # the scale follows only a larger change, since each new size costs the engine time
_FIRST_WAIT = 3.0  # seconds; an autopilot announces itself once a second


def aerial_stage(
    counter: Counter, feed: VideoSource, mavlink: str | None, focal_length: float | None
) -> Stage | None:
    """For an autopilot if one is named, or else for the flight log beside a recording."""
    if mavlink:
        return _InFlight(counter, feed, focal_length, mavlink)
    subtitles = find_subtitles(Path(feed.name)) if feed.recorded else None
    try:
        if subtitles:
            return _Recorded(counter, feed, focal_length, FlightLog(subtitles))
    except EdgecountError as error:  # they may be ordinary subtitles
        log.info("%s", error)
    if focal_length:
        raise EdgecountError(
            "`focal_length` needs the camera's height; give `mavlink`, "
            "or put a drone's .SRT file beside its video"
        )
    return None


class _Aerial(Stage, ABC):
    """A frame with no sound pose says why in `telemetry`, and is counted as if none were known."""

    def __init__(self, counter: Counter, feed: VideoSource, focal_length: float | None) -> None:
        self._feed, self._lens, self._warned_of_lens = feed, focal_length, False
        scaling = counter.scaling
        self._model_gsd = None if scaling.factor or scaling.gsd else scaling.model_gsd
        self._pose: Pose | None = None
        self._status, self._scale, self._focal_length = "ok", math.inf, math.nan

    @abstractmethod
    def _pose_of(self, frame: Frame) -> tuple[Pose, float | None]:
        """With the lens, if that is stated. Raises `NoPose`."""

    def prepare(self, frame: Frame, request: Request) -> None:
        self._pose = None
        try:
            pose, lens = self._pose_of(frame)
            size = frame_size(frame.pixels, self._feed.pixel_format)
            self._focal_length = focal_pixels(self._lens or lens or self._usual_lens(), size)
            _check_view(pose)
            if self._model_gsd:
                request.scale = self._steady(pose.gsd(self._focal_length) / self._model_gsd)
        except NoPose as fault:
            if fault.status != self._status:
                log.warning("%s: %s, so frames get no scale or place", self._feed.name, fault)
            self._status = fault.status
            return
        if self._status != "ok":
            log.info("%s: frames get their scale and place again", self._feed.name)
        self._pose, self._status = pose, "ok"

    def update(self, seen: FrameResult) -> None:
        seen.keys["telemetry"] = self._status
        pose, result = self._pose, seen.result
        if pose is None:
            return
        seen.keys |= {"latitude": round(pose.latitude, 8), "longitude": round(pose.longitude, 8)}
        seen.keys["camera_height"] = round(pose.height, 2)
        if has_heading := math.isfinite(pose.attitude.heading):
            seen.keys["heading"] = round(pose.attitude.heading % 360, 1)
        if result.gsd is None:
            result = replace(result, gsd=pose.gsd(self._focal_length), gsd_source="telemetry")
        if has_heading and result.points is not None:
            places = pose.locate(result.points, (result.width, result.height), self._focal_length)
            result = replace(result, map_points=places)
            seen.keys["map_points"] = places.round(8).tolist()
        seen.result = result

    def _steady(self, scale: float) -> float:
        if scale > _MOST_ENLARGED:
            raise NoPose("too high", "from this height objects are too small for the model")
        if abs(self._scale / scale - 1) > _STEADY:
            self._scale = scale
        return self._scale

    def _usual_lens(self) -> float:
        if not self._warned_of_lens:
            log.warning("the lens is taken to be %g mm; give `focal_length`", USUAL_LENS)
        self._warned_of_lens = True
        return USUAL_LENS


class _InFlight(_Aerial):
    def __init__(
        self, counter: Counter, feed: VideoSource, focal_length: float | None, address: str
    ) -> None:
        super().__init__(counter, feed, focal_length)
        with counter.charging("mavlink"):
            self._autopilot = Autopilot(address)
        self._autopilot.wait_for_pose(_FIRST_WAIT)

    def _pose_of(self, frame: Frame) -> tuple[Pose, None]:
        return self._autopilot.pose_at(frame.time), None

    def update(self, seen: FrameResult) -> None:
        super().update(seen)
        self._autopilot.send_count(seen.result.count)

    def reset(self, gap: Gap) -> None:
        self._autopilot.send_count(math.nan)  # or a ground station would go on showing the last

    def close(self) -> None:
        self._autopilot.close()


class _Recorded(_Aerial):
    def __init__(
        self, counter: Counter, feed: VideoSource, focal_length: float | None, flight: FlightLog
    ) -> None:
        super().__init__(counter, feed, focal_length)
        self._flight = flight
        self._assumed = Attitude(heading=math.nan) if counter.scaling.nadir else None

    def _pose_of(self, frame: Frame) -> tuple[Pose, float | None]:
        cue = self._flight.at(frame.elapsed)
        if cue is None:
            raise NoPose("stale", "the .SRT file gives no position for this part")
        if cue.height is None:
            raise NoPose("missing", "the .SRT file gives no height")
        if not (attitude := cue.attitude or self._assumed):
            raise NoPose("missing", "the .SRT file gives no camera angles, and `nadir` is not set")
        return Pose(cue.longitude, cue.latitude, cue.height, attitude), cue.focal_length


def _check_view(pose: Pose) -> None:
    if pose.height < LOWEST:
        raise NoPose("too low", f"the camera is only {pose.height:.1f} m above the take-off point")
    if (tilt := pose.attitude.tilt) > MOST_TILT:
        raise NoPose("oblique", f"the view is oblique ({tilt:.0f}° from straight down)")
