"""Telling when frames come too seldom for the traffic, so that crossings are being missed."""

import numpy as np

from edgecount_runtime.analytics.tracker import MOVING, Tracks

NEAR_A_LINE = 3.0  # sizes; traffic farther from every line has no say

_SLOW_STEP = 0.3  # seconds; fast traffic is then never followed, and so never measured
_MOST_DROPPED = 12  # frames in a row; a recording that is piped in too fast has short steps
_FARTHEST = 1.3  # sizes from one frame to the next; beyond that, a neighbour may be nearer
_FOLLOWED = (
    0.25  # what a vehicle that was followed takes off the evidence; a lost one adds 1 or more
)
_ENOUGH, _MOST = 3.0, 5.0


class FrameRateCheck:
    """Weighs the vehicles that were lost against those that were followed.

    An empty road changes nothing, since the next vehicle will fare as the last ones did.
    """

    def __init__(self) -> None:
        self._evidence, self.too_low = 0.0, False

    def update(self, found: Tracks, step: float, dropped: int) -> None:
        """Take the tracks that were found near a line, and the seconds and frames just passed."""
        slow = step > _SLOW_STEP or dropped > _MOST_DROPPED
        lost = np.where(found.confirmed, found.speed * step > _FARTHEST, slow & (found.hits == 1))
        followed = found.confirmed & (found.speed > MOVING) & ~lost
        change = lost.sum() * max(2 * step, 1) - _FOLLOWED * (followed.sum() + (not slow))
        self._evidence = min(max(self._evidence + float(change), 0), _MOST)
        self.too_low = self._evidence >= _ENOUGH or (self.too_low and self._evidence > 0)
