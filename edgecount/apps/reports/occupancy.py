"""How many were in view, and how many spaces were taken, over time."""

import math
from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime

import msgspec
import numpy as np

from edgecount.apps.reports.records import Count, Zone
from edgecount_runtime.store import State

TAKEN, IN_VIEW = "taken spaces", "in view"
_SHORTEST_STEP = 0.2  # seconds; shorter ones are averaged, so that a week of frames fits in memory

_Figures = tuple[float, int, int]  # taken, unknown, capacity


class _Growing(msgspec.Struct, order=True):
    start: float
    end: float
    figures: _Figures


class Level:
    """A number, with its unknown spaces and its capacity, that holds for stretches of time."""

    def __init__(self) -> None:
        self.capacity = 0  # the last that was stated
        self._steps = array("d")  # start, end, value, unknown, capacity

    @classmethod
    def of_spaces(cls, states: Sequence[State], capacity: int) -> "Level":
        """The sum of zones. A space is unknown whenever it has no state."""
        level = cls()
        level.capacity = capacity
        if states:
            starts, ends, taken, known = state_columns(states)
            times, places = np.unique(np.append(starts, ends), return_inverse=True)
            taken, known = (
                np.bincount(places, np.append(each, -each)).cumsum()[:-1] for each in (taken, known)
            )
            whole = np.maximum(known, capacity)
            steps = np.column_stack([times[:-1], times[1:], taken, whole - known, whole])
            level._steps.frombytes(steps[known > 0].tobytes())
        return level

    def add(self, start: float, end: float, *figures: float) -> None:
        steps = self._steps
        if steps and steps[-4] == start:
            last, began = steps[-3:].tolist(), steps[-5]
            if last == list(figures) or start - began < _SHORTEST_STEP:
                share, steps[-4] = (end - start) / (end - began), end
                for index, old, new in zip((-3, -2, -1), last, figures, strict=True):
                    steps[index] = old + share * (new - old)
                return
        steps.extend((start, end, *figures))

    def extend(self, later: "Level") -> None:
        self._steps.extend(later._steps)

    def seconds_seen_twice(self) -> float:
        starts, ends = np.sort(np.array(self._steps).reshape(-1, 5)[:, :2], axis=0).T
        return float((ends[:-1] - starts[1:]).clip(0).sum())

    def between(self, edges: np.ndarray) -> tuple[np.ndarray, list[np.ndarray]]:
        """The share seen between each two edges, and each figure's mean then, or NaN.

        Time that two runs saw is seen once, and has the mean of both.
        """
        if not self._steps:
            return np.zeros(len(edges) - 1), [np.full(len(edges) - 1, np.nan)] * 3
        starts, ends, *figures = np.array(self._steps).reshape(-1, 5).T
        order = np.argsort(np.concatenate([starts, ends]), kind="stable")
        times = np.concatenate([starts, ends])[order]

        def added(heights: np.ndarray) -> np.ndarray:
            return np.concatenate([heights, -heights])[order].cumsum()[:-1]

        def integral(heights: np.ndarray) -> np.ndarray:
            return np.diff(
                np.interp(edges, times, np.append(0, (heights * np.diff(times)).cumsum()))
            )

        runs = added(np.ones(len(starts)))
        seen, weights = integral(runs > 0), (runs > 0) / np.maximum(runs, 1)
        known = np.where(seen > 1e-6, seen, np.nan)
        means = [integral(added(each) * weights).clip(0) / known for each in figures]
        return (seen / np.diff(edges)).clip(0, 1), means


def state_columns(states: Sequence[State]) -> np.ndarray:
    """Their starts, their ends, the spaces that were taken, and those that were known."""
    rows = ((s.start, s.end, s.value, (s.capacity or 0) - s.unknown) for s in states)
    return np.fromiter(rows, (float, 4), len(states)).T


class Occupancy:
    """One camera's, from its frames or from a store.

    Attributes:
        levels: The whole view's, and each zone's that is no bay.
        capacities: Of the zones that have one, bays included.
        states: Theirs, by zone and then by time.
    """

    def __init__(self) -> None:
        self.levels: dict[str, Level] = defaultdict(Level)
        self.capacities: dict[str, int] = {}
        self.states: list[State] = []
        self._growing: dict[str, list[_Growing]] = defaultdict(list)

    def add(self, record: Count, start: float, end: float) -> None:
        name = TAKEN if record.spaces else IN_VIEW
        self._add_zone(name, record.spaces or Zone(record.count), start, end)
        for name, zone in record.zones.items():
            if zone.occupied is not msgspec.UNSET:
                self.capacities[name] = 1
                if zone.occupied is not None:
                    self._grow(name, (int(zone.occupied), 0, 1), start, end, zone.since)
                continue
            self._add_zone(f"zone {name}", zone, start, end)
            if (capacity := int(zone.capacity or 0)) and zone.taken is not None:
                self.capacities[name] = capacity
                if zone.unknown < capacity:
                    self._grow(name, (zone.taken, int(zone.unknown), capacity), start, end)

    def finish(self) -> None:
        self.states += (s for name, each in self._growing.items() for s in _states(name, each))
        self._growing.clear()

    def add_stored(self, zones: dict[str, int | None], states: Sequence[State]) -> None:
        self.capacities = {name: capacity for name, capacity in zones.items() if capacity}
        self.states = [state for state in states if state.capacity]
        if self.capacities:
            self.levels[TAKEN] = Level.of_spaces(self.states, sum(self.capacities.values()))
        for state in states:
            if state.capacity != 1:
                level = self.levels[f"zone {state.zone}" if state.zone else IN_VIEW]
                level.capacity = state.capacity or 0
                level.add(state.start, state.end, state.value, state.unknown, level.capacity)

    def _grow(
        self, name: str, figures: _Figures, start: float, end: float, since: object = None
    ) -> None:
        growing = self._growing[name]
        if growing and (last := growing[-1]).end == start:
            if last.figures == figures:
                last.end = end
                return
            # A change is told once it has lasted, with the time at which it began.
            began = since.timestamp() if isinstance(since, datetime) else since
            if isinstance(began, float) and last.start < began < start:
                start = last.end = began
        growing.append(_Growing(start, end, figures))

    def _add_zone(self, name: str, zone: Zone, start: float, end: float) -> None:
        level = self.levels[name]
        capacity = level.capacity = int(zone.capacity or 0)
        value = zone.count if zone.taken is None else zone.taken
        out_of_view = zone.unknown > 0 and zone.unknown >= capacity
        if value is not None and not out_of_view:
            level.add(start, end, value, zone.unknown, capacity)


def _states(zone: str, grown: list[_Growing]) -> Iterator[State]:
    """Where two runs saw one time, the earlier keeps it."""
    kept = [_Growing(-math.inf, -math.inf, (0, 0, 0))]
    for each in sorted(grown):
        last = kept[-1]
        if each.start <= last.end and each.figures == last.figures:
            last.end = max(last.end, each.end)
        elif each.end > last.end:
            kept.append(_Growing(max(each.start, last.end), each.end, each.figures))
    kept.append(_Growing(math.inf, math.inf, (0, 0, 0)))
    for last, each, following in zip(kept, kept[1:], kept[2:], strict=False):
        changes = (last.end == each.start, each.end == following.start)
        yield State(zone, each.start, each.end, *each.figures, *changes)
