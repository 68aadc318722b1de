"""Which crossings are one vehicle's, though its track may have broken between two lines.

In a junction a vehicle may wait behind a bus for longer than any track lasts. So a track that
comes to its first line takes over from one that has crossed a single line, if it began where that
one was lost or was heading, and went the same way.

A vehicle may also be hidden just as it crosses a line. So a new track that carries on from a lost
one is traced back to where that ended, and the line counter sees the step between them.
"""

from dataclasses import dataclass

import numpy as np

from edgecount_runtime.analytics.crossings import Crossing
from edgecount_runtime.analytics.tracker import MOVING, Tracks

_REMEMBERED = 120.0  # seconds after a track was last found: a long red light
_LONGEST_RUN = 4.0  # seconds that a hidden vehicle is taken to drive on
# Distances are in the vehicle's own sizes.
_LEAST_SPEED = 1.0  # a second, at which one that was lost in a queue may have moved off
_BESIDE, _WIDENING = 0.6, 0.3  # off its way, and more for each size along it
_SAME_WAY = 0.3  # the cosine between two headings


@dataclass
class _Journey:
    """One track's, since it got under way."""

    origin: np.ndarray
    first_heading: np.ndarray
    began: float
    xy: np.ndarray  # when it was last found, like all that follow
    size: np.ndarray
    course: np.ndarray  # when it last moved
    time: float = 0.0
    others: dict[int, np.ndarray] | None = None  # where the other tracks were
    has_heir: bool = False
    vehicle: str | None = None
    entry: tuple[int, int] | None = None  # its line and direction, while it has crossed no other


class Vehicles:
    def __init__(self) -> None:
        self._journeys: dict[int, _Journey] = {}  # by track

    def update(self, tracks: Tracks, time: float) -> dict[int, np.ndarray]:
        """Take a frame's tracks, before its crossings. Returns origins for `Tracker.trace_back`."""
        found = tracks[tracks.under_way & (tracks.seen == time)]
        places = dict(zip(found.id.tolist(), found.xy, strict=True))
        moving = np.hypot(*(found.course / found.size).T) > MOVING
        new = [track for track in places if track not in self._journeys]
        for row, (track, xy) in enumerate(places.items()):
            if not (journey := self._journeys.get(track)):
                origin, heading = found.origin[row], xy - found.origin[row]
                journey = _Journey(origin, heading, time, xy, found.size[row], heading)
                self._journeys[track] = journey
            journey.xy, journey.size, journey.time, journey.others = (
                xy,
                found.size[row],
                time,
                places,
            )
            if moving[row]:
                journey.course = found.course[row]
        alive = set(tracks.id.tolist())
        for track, journey in list(self._journeys.items()):
            if track not in alive and time - journey.time > _REMEMBERED:
                del self._journeys[track]
        return {track: lost.xy for track in new if (lost := self._inherited(track, alive))}

    def _inherited(self, track: int, alive: set[int]) -> _Journey | None:
        """The ended journey that a new track carries on, unless a living one explains it better."""
        later = self._journeys[track]
        others = ((n, each) for n, each in self._journeys.items() if n != track)
        misses = ((_miss(each, track, later), n) for n, each in others if not each.has_heir)
        miss, best = min(misses, default=(np.inf, track))
        if miss > 1 or best in alive:
            return None
        self._journeys[best].has_heir = True
        return self._journeys[best]

    def reset(self) -> None:
        """Nothing is known of what happened during a gap."""
        self._journeys.clear()

    def name(self, crossing: Crossing, own: str) -> str:
        """The name of the vehicle's first crossing. `own` is this one's."""
        journey, way = self._journeys.get(crossing.track), (crossing.line, crossing.direction)
        if journey is None:
            return own
        if journey.vehicle:
            journey.entry = None
            return journey.vehicle
        open_ones = (each for each in self._journeys.values() if each.entry not in (None, way))
        misses = [(_miss(each, crossing.track, journey), each) for each in open_ones]
        miss, earlier = min(misses, key=lambda pair: pair[0], default=(np.inf, journey))
        if miss <= 1:
            journey.vehicle, earlier.entry = earlier.vehicle, None
        else:
            journey.vehicle, journey.entry = own, way
        return journey.vehicle or own


def _miss(earlier: _Journey, track: int, later: _Journey) -> float:
    """How far one track began from another's way. Up to 1, they may be one vehicle."""
    size = (earlier.size + later.size) / 2
    course = earlier.course / size
    speed = np.hypot(*course)
    ahead = course / speed
    if earlier.others and track in earlier.others:  # a lorry, seen as two
        start, heading, run = earlier.others[track], later.course / size, 0.0
    elif later.began > earlier.time:
        start, heading = later.origin, later.first_heading / size
        run = max(speed, _LEAST_SPEED) * min(later.began - earlier.time, _LONGEST_RUN)
    else:
        return np.inf
    if heading @ ahead < _SAME_WAY * np.hypot(*heading):
        return np.inf
    offset = (start - earlier.xy) / size
    along = np.clip(offset @ ahead, 0, run)
    return float(np.hypot(*(offset - along * ahead)) / (_BESIDE + _WIDENING * along))
