"""Spaces over time: one is taken or freed only when the change has lasted."""

from dataclasses import dataclass, replace

from edgecount_runtime.analytics.stages import FrameResult, Stage
from edgecount_runtime.detection.result import Record
from edgecount_runtime.outputs.times import iso_time
from edgecount_runtime.video.frames import Frame, Gap

DEFAULT_HOLD = 5.0


@dataclass
class _State:
    taken: int
    since: float | str
    way: int = 0  # of the change that is building up: +1 for more taken, -1 for fewer
    lead: float = 0.0  # seconds of frames that showed it, less those of frames that did not
    began: float | str = 0.0
    showing: bool = False  # whether the last frame showed it


class BayDebouncer(Stage):
    """Holds each zone's `taken`, and a bay's `occupied`, and gives a bay its `since`.

    Args:
        hold: The seconds by which frames that show a change must outweigh those that do not.
        own_time: Whether `since` is a recording's own time in seconds, and not the clock's.
    """

    def __init__(self, hold: float, own_time: bool) -> None:
        self._hold, self._own_time = hold, own_time
        self._states: dict[str, _State] = {}
        self._elapsed, self._after_gap = 0.0, False

    def reset(self, gap: Gap) -> None:
        self._after_gap = True

    def update(self, seen: FrameResult) -> None:
        step, self._elapsed = seen.frame.elapsed - self._elapsed, seen.frame.elapsed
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

    def _steadied(self, name: str, zone: Record, step: float, now: float | str) -> Record:
        if zone.get("occupied", False) is None:
            self._states.pop(name, None)
            return zone | {"since": None}
        state = self._states.get(name) or _State(zone["taken"], now)
        if state.taken != zone["taken"] or state.way:
            state = self._weighed(state, zone["taken"], step, now)
        self._states[name] = state
        if "occupied" in zone:
            steady = {"taken": state.taken, "occupied": state.taken > 0, "since": state.since}
            return zone | steady
        in_view = zone.get("capacity", 0) and zone["capacity"] - zone.get("unknown", 0)
        return zone | {"taken": min(state.taken, int(in_view))}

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
