"""How many were in view, and how many spaces were taken, over time."""

from array import array
from collections import defaultdict

import msgspec
import numpy as np

from edgecount.apps.reports.records import Count, Zone

TAKEN, IN_VIEW = "taken spaces", "in view"
_SHORTEST_STEP = 0.2  # seconds; shorter ones are averaged, so that a week of frames fits in memory


class Level:
    """A number, with its unknown spaces and its capacity, that holds for stretches of time."""

    def __init__(self) -> None:
        self.capacity = 0  # the last that was stated
        self._steps = array("d")  # start, end, value, unknown, capacity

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


class Occupancy:
    def __init__(self) -> None:
        self.levels: dict[str, Level] = defaultdict(Level)
        self.bays: dict[str, list[float]] = defaultdict(lambda: [0.0, 0.0])  # seconds: taken, seen

    def add(self, record: Count, start: float, end: float) -> None:
        name = TAKEN if record.spaces else IN_VIEW
        self._add_zone(name, record.spaces or Zone(record.count), start, end)
        for name, zone in record.zones.items():
            if zone.occupied is msgspec.UNSET:
                self._add_zone(f"zone {name}", zone, start, end)
                continue
            bay = self.bays[name]
            if zone.occupied is not None:
                bay[0] += zone.occupied * (end - start)
                bay[1] += end - start

    def _add_zone(self, name: str, zone: Zone, start: float, end: float) -> None:
        level = self.levels[name]
        capacity = level.capacity = int(zone.capacity or 0)
        value = zone.count if zone.taken is None else zone.taken
        out_of_view = zone.unknown > 0 and zone.unknown >= capacity
        if value is not None and not out_of_view:
            level.add(start, end, value, zone.unknown, capacity)
