"""What is made of a stream's objects: tracks, crossings, bays over time, and a camera's health."""

from typing import TYPE_CHECKING

from edgecount_runtime.analytics.crossings import LONGEST_WAIT, Crossing, LineCounter
from edgecount_runtime.analytics.speeds import Paths
from edgecount_runtime.analytics.tracker import Tracker, Tracks
from edgecount_runtime.analytics.vehicles import Vehicles
from edgecount_runtime.system.lazy import lazy_names

if TYPE_CHECKING:
    from edgecount_runtime.analytics.health import blankness

__getattr__ = lazy_names(__name__, {"blankness": "health"})

__all__ = [
    "LONGEST_WAIT",
    "Crossing",
    "LineCounter",
    "Paths",
    "Tracker",
    "Tracks",
    "Vehicles",
    "blankness",
]
