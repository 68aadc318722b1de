"""Following objects from frame to frame, and counting those that cross a line."""

from edgecount_runtime.tracking.crossings import Crossing, LineCounter
from edgecount_runtime.tracking.tracker import Tracker, Tracks

__all__ = ["Crossing", "LineCounter", "Tracker", "Tracks"]
