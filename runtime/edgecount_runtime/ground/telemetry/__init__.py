"""Where the camera is: from an autopilot in flight, or from the log of a recording.

pymavlink is imported only when an `Autopilot` is made.
"""

from edgecount_runtime.ground import Attitude, LocalFrame, focal_pixels, rays, rotations
from edgecount_runtime.ground.telemetry.autopilot import Autopilot, NoPose, check_address
from edgecount_runtime.ground.telemetry.gimbals import GimbalFrame
from edgecount_runtime.ground.telemetry.subtitles import Cue, FlightLog, find_subtitles

__all__ = [
    "Attitude",
    "Autopilot",
    "Cue",
    "FlightLog",
    "GimbalFrame",
    "LocalFrame",
    "NoPose",
    "check_address",
    "find_subtitles",
    "focal_pixels",
    "rays",
    "rotations",
]
