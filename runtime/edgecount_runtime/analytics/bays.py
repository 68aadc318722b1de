"""Spaces over time: one is taken or freed only when the change has lasted."""

import math
from dataclasses import dataclass, replace

from edgecount_runtime.analytics.stages import CAMERA_MOVED, FrameResult, Request, Stage
from edgecount_runtime.detection.result import Record
from edgecount_runtime.system.times import iso_time
from edgecount_runtime.video import Frame, Gap

DEFAULT_HOLD = 5.0
_FRAMES_PER_HOLD, _LEAST_RATE = 5, 1.0  # the latter in frames a second


@dataclass
class _State:
    taken: int
    since: float | str
    way: int = 0  # of the change that is building up: +1 for more taken, -1 for fewer
    lead: float = 0.0  # seconds of frames that showed it, less those of frames that did not
    began: float | str = 0.0
    showing: bool = False  # whether the last frame showed it
    hidden_for: float = 0.0  # seconds since it was last in sight


class BayDebouncer(Stage):
    """Holds each zone's `taken`, and a bay's `occupied`, and gives a bay its `since`.

    Args:
        hold: The seconds by which frames that show a change must outweigh those that do not.
        own_time: Whether `since` is a recording's own time in seconds, and not the clock's.
    """

    every_frame = False

    def __init__(self, hold: float, own_time: bool) -> None:
        self._hold, self._own_time = hold, own_time
        self._states: dict[str, _State] = {}
        self._elapsed, self._after_gap = 0.0, False

    def prepare(self, frame: Frame, request: Request) -> None:
        # One frame's slip, if it were repeated, would last long enough to be believed.
        request.reuse &= not any(state.way or state.hidden_for for state in self._states.values())

    def reset(self, gap: Gap) -> None:
        self._after_gap = True

    def update(self, seen: FrameResult) -> None:
        step, self._elapsed = seen.frame.elapsed - self._elapsed, seen.frame.elapsed
        if (
            seen.fault == CAMERA_MOVED
        ):  # as at a gap, since it may be only a bus that fills the view
            self._elapsed, self._after_gap = self._elapsed - step, True
            zones = {name: _since_unknown(zone) for name, zone in seen.result.zones.items()}
            seen.result = replace(seen.result, zones=zones)
            seen.rate = seen.rate or _LEAST_RATE
            return
        if self._after_gap:
            if step > self._hold:  # a car may have left, and another have come
                self._states.clear()
            step, self._after_gap = 0.0, False
        now = self._stamp(seen.frame)
        zones = {
            name: self._steadied(name, zone, step, now) if "taken" in zone else zone
            for name, zone in seen.result.zones.items()
        }
        seen.result = replace(seen.result, zones=zones)
        if seen.rate is None:  # lines come first, and their frames must not depend on a bay
            seen.rate = max(_FRAMES_PER_HOLD / self._hold, _LEAST_RATE) if self._hold else math.inf

    def _steadied(self, name: str, zone: Record, step: float, now: float | str) -> Record:
        if zone["count"] is None:
            return self._hidden(name, zone, step)
        state = self._states.get(name) or _State(zone["taken"], now)
        if state.taken != zone["taken"] or state.way:
            state = self._weighed(state, zone["taken"], step, now)
        self._states[name], state.hidden_for = state, 0.0
        if "occupied" in zone:
            return zone | _bay_keys(state)
        return zone | {"taken": min(state.taken, int(zone["capacity"]) - zone.get("unknown", 0))}

    def _hidden(self, name: str, zone: Record, step: float) -> Record:
        """A bay keeps its state behind a passing bus, since no change could have lasted yet."""
        if state := self._states.get(name):
            state.hidden_for, state.showing = state.hidden_for + step, False
            if "occupied" in zone and state.hidden_for < self._hold:
                return {key: zone[key] for key in zone if key != "unknown"} | _bay_keys(state)
            del self._states[name]
        return _since_unknown(zone)

    def _weighed(self, state: _State, taken: int, step: float, now: float | str) -> _State:
        """Only the time between two frames that agree speaks for a change."""
        way = (taken > state.taken) - (taken < state.taken)
        if way == state.way:
            state.lead += step if state.showing else 0
        elif state.way and state.lead > step:
            state.lead -= step
        else:
            state.way, state.lead, state.began = way, 0.0, now
        state.showing = bool(way) and way == state.way
        return _State(taken, state.began) if state.showing and state.lead >= self._hold else state

    def _stamp(self, frame: Frame) -> float | str:
        return round(frame.elapsed, 6) if self._own_time else iso_time(frame.time)


def _since_unknown(zone: Record) -> Record:
    return zone | {"since": None} if "occupied" in zone else zone


def _bay_keys(state: _State) -> Record:
    return {"taken": state.taken, "occupied": state.taken > 0, "since": state.since}
