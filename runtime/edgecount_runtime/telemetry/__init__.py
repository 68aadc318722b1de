"""Where the camera is: from an autopilot in flight, or from the log of a recording.

pymavlink is imported only when an `Autopilot` is made.
"""

from edgecount_runtime.ground import LocalFrame
from edgecount_runtime.telemetry.autopilot import Autopilot, NoPose, check_address
from edgecount_runtime.telemetry.gimbals import GimbalFrame
from edgecount_runtime.telemetry.subtitles import Cue, FlightLog, find_subtitles

__all__ = [
    "Autopilot",
    "Cue",
    "FlightLog",
    "GimbalFrame",
    "LocalFrame",
    "NoPose",
    "check_address",
    "find_subtitles",
]
