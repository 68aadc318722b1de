"""From a recording's time stamps, which pause, restart and stray, to a time that only goes on."""

import time
from collections import deque
from collections.abc import Iterator
from statistics import median_low

from edgecount_runtime.video.frames import Gap, Picture

_LEAST_JUMP = 0.5  # seconds; less is a camera's jitter, or frames out of order
_LEAST_PAUSE = 2.5  # frames
_SLOWEST = 2.0  # seconds; a frame as far as this from both neighbours stands between two pauses
_REORDERED = 18  # frames by which a decoder's error can come before the hole that it leaves
_WAITING_PACE = 0.9  # of time that is ahead of the stamps, so that they catch up


class Timeline:
    """Pauses keep their length. Where stamps start afresh, as in joined files, time runs on.

    Args:
        period: Seconds from one frame to the next, until the stamps show it.
    """

    def __init__(self, period: float) -> None:
        self._steps = deque([period], maxlen=9)
        self._elapsed, self._stamp, self._offset = -period, 0.0, 0.0
        self._since_loss = _REORDERED
        self._hole, self._since_hole = (0.0, 0.0), _REORDERED  # the stamps around the last damage

    @property
    def period(self) -> float:
        return median_low(self._steps)

    @property
    def end(self) -> float:
        """When the last picture ends."""
        return self._elapsed + self.period

    def timed(self, pictures: Iterator[Picture]) -> Iterator[tuple[Picture, float] | Gap]:
        """Each picture with its elapsed seconds, and a gap wherever some are missing."""
        picture = next(pictures, None)
        while picture:
            following, before = None, self._stamp
            self._since_hole += 1
            # After damage, a decoder may give up frames whose time has been reported as unseen.
            if self._since_hole < _REORDERED and self._hole[0] < picture.stamp < self._hole[1]:
                passed = picture.lost + 1
                if picture := next(pictures, None):
                    picture.lost += passed
                continue
            if not -_LEAST_JUMP <= picture.stamp - self._stamp <= self.period + self._least_pause:
                picture.convert()  # only the next stamp tells what this one means
                following = next(pictures, None)
            self._since_loss = 0 if picture.lost else self._since_loss + 1
            elapsed = self._place(picture.stamp, following)
            next_step = following.stamp - picture.stamp if following else 0
            if gap := self._gap_before(elapsed, next_step):
                if self._since_loss < _REORDERED:
                    self._hole, self._since_hole = (before, self._stamp), 0
                yield gap
            else:
                self._steps.append(elapsed - self._elapsed)
            self._elapsed = elapsed
            yield picture, elapsed
            picture = following or next(pictures, None)

    @property
    def _least_pause(self) -> float:
        return max(_LEAST_JUMP, _LEAST_PAUSE * max(self.period, self._steps[-1]))

    def _place(self, stamp: float, following: Picture | None) -> float:
        starts_afresh = following and 0 < following.stamp < self._stamp - _LEAST_JUMP
        if stamp == 0 < self._stamp and not starts_afresh:  # it has none, as in a shared MPG packet
            self._stamp += self.period
            return self.end
        if following and 0 < following.stamp - self._stamp <= 2 * self.period + self._least_pause:
            if not self._stamp < stamp < following.stamp:  # this stamp alone is wrong
                return self.end
        elif stamp < self._stamp - _LEAST_JUMP:
            self._offset = self.end - stamp
        step, self._stamp = min(stamp - self._stamp, self.period), stamp
        if stamp + self._offset > self._elapsed + 1e-6:
            return max(stamp + self._offset, 0)
        return self._elapsed + _WAITING_PACE * step if step > 0 else self.end

    def _gap_before(self, elapsed: float, next_step: float) -> Gap | None:
        missing = elapsed - self.end
        if self._since_loss < _REORDERED and missing > self.period / 2:
            reason = f"{missing:.3g} s of the recording cannot be decoded"
        # If the next step is as long, the rate has dropped.
        elif missing > max(self._least_pause, _LEAST_PAUSE * min(next_step, _SLOWEST)):
            reason = f"the recording has no frames for {missing:.1f} s"
        else:
            return None
        return Gap(reason, self.end, time.time(), until=elapsed)
