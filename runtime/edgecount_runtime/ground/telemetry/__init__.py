"""Where the camera is: from an autopilot in flight, or from the log of a recording."""

from edgecount_runtime.ground.telemetry.autopilot import Autopilot, check_address
from edgecount_runtime.ground.telemetry.pose import (
    LOWEST,
    MOST_TILT,
    USUAL_LENS,
    Attitude,
    LocalFrame,
    NoPose,
    Pose,
    focal_pixels,
    rays,
    rotations,
)
from edgecount_runtime.ground.telemetry.subtitles import Cue, FlightLog, find_subtitles

__all__ = [
    "LOWEST",
    "MOST_TILT",
    "USUAL_LENS",
    "Attitude",
    "Autopilot",
    "Cue",
    "FlightLog",
    "LocalFrame",
    "NoPose",
    "Pose",
    "check_address",
    "find_subtitles",
    "focal_pixels",
    "rays",
    "rotations",
]
