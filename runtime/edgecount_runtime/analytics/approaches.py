"""How much of the picture, and how many frames, the tracker needs for the traffic at the lines.

Both follow from the last vehicles that came near a line. So they depend on the traffic alone, and
an empty road changes nothing, since the next vehicle will be like the last ones.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from edgecount_runtime.analytics.tracker import Tracks
from edgecount_runtime.geometry.tiling import Box

_REMEMBERED, _FEWEST = 16, 3  # vehicles; with fewer than that, nothing is known of the traffic
_LEAST_RATE = 5.0  # frames a second
_LEAST_RATE_FOR_SPEEDS = 10.0
# Sizes that the fastest vehicle may go between frames. A new track has no speed to be led by.
_STRIDE, _STRIDE_OF_NEWCOMERS = 1.0, 0.6
_LEAST_MARGIN = 128  # of the network's pixels, around the lines
_MARGIN_SIZES = 1.5
_MARGIN_SECONDS, _MARGIN_SECONDS_FOR_SPEEDS = 0.5, 1.5


class _Vehicle(NamedTuple):
    speed: float  # in its own sizes a second
    margin: float  # pixels


class Approaches:
    """With `for_speeds`, each vehicle is followed for longer, and more closely."""

    def __init__(self, for_speeds: bool) -> None:
        self._seconds = _MARGIN_SECONDS_FOR_SPEEDS if for_speeds else _MARGIN_SECONDS
        self._least_rate = _LEAST_RATE_FOR_SPEEDS if for_speeds else _LEAST_RATE
        self._vehicles: dict[int, _Vehicle] = {}  # by track, the newest last
        self._has_newcomer = False

    def update(self, found: Tracks) -> None:
        """Take the tracks that a frame showed near a line."""
        self._has_newcomer = not found.confirmed.all()
        margins = np.maximum(
            _MARGIN_SIZES * found.size.max(axis=1), self._seconds * np.hypot(*found.velocity.T)
        )
        speeds = found.speed
        for row in np.flatnonzero(found.under_way):
            self._vehicles[int(found.id[row])] = _Vehicle(float(speeds[row]), float(margins[row]))
        self._vehicles = dict(sorted(self._vehicles.items())[-_REMEMBERED:])

    def rate(self, period: float) -> float:
        """Frames a second to take, of those that come `period` seconds apart."""
        fastest = max((vehicle.speed for vehicle in self._vehicles.values()), default=0)
        if self._has_newcomer and len(self._vehicles) < _FEWEST:
            return math.inf
        stride = _STRIDE_OF_NEWCOMERS if self._has_newcomer else _STRIDE
        rate = _doubled(self._least_rate, fastest / stride)
        # To leave out fewer than every other frame saves little, and makes some steps too long.
        return rate if 0 < rate * period < 0.55 else math.inf

    def area(self, lines: Sequence[np.ndarray], frame: Box, scale: float) -> Box:
        """One box around all the lines, so that a vehicle keeps its track from one to the next."""
        if len(self._vehicles) < _FEWEST:
            return frame
        needed = max(vehicle.margin for vehicle in self._vehicles.values())
        corners = np.concatenate(lines)
        box = Box(*map(math.floor, corners.min(axis=0)), *map(math.ceil, corners.max(axis=0)))
        margin = math.ceil(_doubled(_LEAST_MARGIN / scale, needed))
        return box.grown(margin, 1).within(frame) or frame


def _doubled(least: float, needed: float) -> float:
    """Few distinct values: a slower rate's frames are among a faster one's, and an engine must
    prepare itself for each shape."""
    return least * 2 ** math.ceil(math.log2(max(needed / least, 1)))
