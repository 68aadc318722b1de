"""Following objects from frame to frame, and counting those that cross a line."""

from edgecount_runtime.analytics.crossings import Crossing, LineCounter
from edgecount_runtime.analytics.tracker import Tracker, Tracks

__all__ = ["Crossing", "LineCounter", "Tracker", "Tracks"]
