"""Adding up crossings for each interval, with the share of it that was seen."""

import math
from collections import Counter, deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from edgecount_runtime.analytics.crossings import Crossing
from edgecount_runtime.analytics.speeds import speed_figures
from edgecount_runtime.detection.result import Record
from edgecount_runtime.system.times import iso_time
from edgecount_runtime.zones import Line

DEFAULT_INTERVAL = 60.0
_MOST_SKIPPED = 100  # intervals in a row that nobody saw; more than these are reported as one


@dataclass
class Interval:
    """Its ends are seconds of a recording, or since the epoch."""

    start: float
    end: float
    seen: float = 0.0  # seconds
    counts: Counter[tuple[int, int, int]] = field(default_factory=Counter)  # line, way, class
    speeds: dict[tuple[int, int], list[float]] = field(default_factory=dict)  # by line and way

    def describe(self, lines: Sequence[Line], classes: Sequence[str], own_time: bool) -> Record:
        start, end = (round(at, 6) if own_time else iso_time(at) for at in (self.start, self.end))
        coverage = round(min(self.seen / max(self.end - self.start, 1e-9), 1), 4)
        figures = {
            line.name: self._figures(number, classes, seen=coverage > 0)
            | {"forward_name": line.forward, "backward_name": line.backward}
            for number, line in enumerate(lines)
        }
        return {"start": start, "end": end, "coverage": coverage, "lines": figures}

    def _figures(self, line: int, classes: Sequence[str], seen: bool) -> Record:
        forward, backward = (
            {name: self.counts[line, way, class_id] for class_id, name in enumerate(classes)}
            for way in (1, -1)
        )
        figures = {
            "forward": sum(forward.values()),
            "backward": sum(backward.values()),
            "classes": {name: forward[name] + backward[name] for name in classes},
            "forward_classes": forward,
            "backward_classes": backward,
            "forward_speed": speed_figures(self.speeds.get((line, 1), [])),
            "backward_speed": speed_figures(self.speeds.get((line, -1), [])),
        }
        return (
            figures if seen or figures["forward"] or figures["backward"] else dict.fromkeys(figures)
        )


class Intervals:
    """Those that are still open. Times are given as elapsed seconds.

    Args:
        seconds: The length of each.
        offset: From elapsed seconds to the time at whose multiples of `seconds` they begin.
        phase: From that time to the local clock's, if they are to begin at its multiples instead.
    """

    def __init__(self, seconds: float, offset: float, phase: float = 0.0) -> None:
        self._seconds, self.offset, self._phase = seconds, offset, phase
        self._open: deque[Interval] = deque()
        self._number = 0  # of the newest one

    def reach(self, elapsed: float, seen_since: float | None) -> None:
        """Time has come this far, and all of it after `seen_since` was seen."""
        now = elapsed + self.offset
        number = math.floor((now + self._phase) / self._seconds + 1e-9)
        first = self._number + 1 if self._open else number
        edges = (
            [first, number, number + 1]
            if number - first > _MOST_SKIPPED
            else range(first, number + 2)
        )
        times = (edge * self._seconds - self._phase for edge in edges)
        self._open += (Interval(*ends) for ends in pairwise(times))
        self._number = max(number, first - 1)
        if seen_since is not None:
            for interval in self._open:
                start = max(interval.start, seen_since + self.offset)
                interval.seen += max(min(interval.end, now) - start, 0)

    def add(self, crossing: Crossing) -> None:
        at = crossing.time + self.offset + 1e-9
        interval = next((each for each in self._open if at < each.end), self._open[-1])
        interval.counts[crossing.line, crossing.direction, crossing.class_id] += 1
        if crossing.speed is not None:
            interval.speeds.setdefault((crossing.line, crossing.direction), []).append(
                crossing.speed
            )

    def close(self, before: float) -> list[Interval]:
        """Hand over those that have ended by this time."""
        closed = []
        while len(self._open) > 1 and self._open[0].end <= before + self.offset + 1e-9:
            closed.append(self._open.popleft())
        return closed

    def close_all(self) -> list[Interval]:
        closed, self._open = list(self._open), deque()
        return closed

    def cut(self, elapsed: float, step: float, seen: bool, shorten: bool = True) -> None:
        """A recording ends, whose last frame lasted for `step` seconds.

        The last interval ends with it, or without `shorten` keeps its length and loses coverage.
        """
        if self._open:
            last, now = self._open[-1], elapsed + self.offset
            end = min(last.end, now + step)
            last.seen += seen * (end - now)
            if end - last.start < 1e-6 and last.start and not last.counts:
                self._open.pop()
            elif shorten:
                last.end = end


def flow_rows(record: Mapping[str, Any]) -> Iterator[Record]:
    """A `flow` record as a row for each line and direction, with its figures."""
    shared = {key: value for key, value in record.items() if key != "lines"}
    for name, line in record["lines"].items():
        for way in ("forward", "backward"):
            figures = {"crossings": line[way], "classes": line.get(f"{way}_classes") or {}}
            speed = line.get(f"{way}_speed") or {}
            figures |= {"mean_speed": speed.get("mean"), "p85_speed": speed.get("p85")}
            figures |= {"measured": speed.get("measured")}
            yield shared | {"line": name, "direction": line.get(f"{way}_name", way)} | figures
