"""What is made of a stream's objects: tracks, crossings, bays over time, and a camera's health."""

from edgecount_runtime.analytics.crossings import LONGEST_WAIT, Crossing, LineCounter
from edgecount_runtime.analytics.speeds import Paths
from edgecount_runtime.analytics.stages import CAMERA_MOVED
from edgecount_runtime.analytics.tracker import Tracker, Tracks
from edgecount_runtime.analytics.vehicles import Vehicles

__all__ = [
    "CAMERA_MOVED",
    "LONGEST_WAIT",
    "Crossing",
    "LineCounter",
    "Paths",
    "Tracker",
    "Tracks",
    "Vehicles",
]
