"""What each camera's records say over time, whatever kills, restarts and repeats are among them."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain, groupby
from sys import intern
from typing import NamedTuple

from edgecount.apps.reports.occupancy import Occupancy
from edgecount.apps.reports.records import Count, Crossing, Flow, Gap, StreamRecord, Way, seconds
from edgecount_runtime.analytics import LONGEST_WAIT
from edgecount_runtime.video import is_url, without_secrets

_LONGEST_TURN = 300.0  # seconds from a track's first line to its last, red lights included
_LONGEST_STEP = 2.0  # seconds between frames; no track is followed over more
_CLOCK_SLIP = 2.0  # seconds; when the clock and `elapsed` part by more, it is another run
_RUNS_AT_ONCE = 8  # that may write to one file in turns
_MASKED_PATH = re.compile(r"/\*{3}[0-9a-f]+\Z")


@dataclass
class Period:
    """A stretch of time in which lines were watched."""

    start: float
    end: float
    coverage: float
    ways: list[Way] = field(default_factory=list)
    classes: list[str] = field(default_factory=list)


class Passage(NamedTuple):
    """Vehicles of one class that crossed one line."""

    time: float
    way: Way
    class_name: str
    vehicles: int = 1


class Turn(NamedTuple):
    """One track, from the first line that it crossed to the last."""

    time: float
    entered: Way
    left: Way
    class_name: str


@dataclass
class History:
    """One camera's. Times are seconds since the epoch, or a recording's own if it is `recorded`.

    Attributes:
        spans: The starts and ends of the times that there are records of.
        flows: The periods that `flow` records cover.
        unseen: The lengths of those in which nothing was seen.
        tails: Those after a run's last `flow` record, as a kill leaves them.
    """

    name: str
    recorded: bool | None = None
    spans: list[list[float]] = field(default_factory=list)
    flows: list[Period] = field(default_factory=list)
    unseen: set[float] = field(default_factory=set)
    tails: list[Period] = field(default_factory=list)
    ways: dict[Way, None] = field(default_factory=dict)  # in order
    passages: list[Passage] = field(default_factory=list)
    turns: list[Turn] = field(default_factory=list)
    occupancy: Occupancy = field(default_factory=Occupancy)
    gaps: dict[str, float] = field(default_factory=lambda: defaultdict(float))  # seconds by reason
    models: dict[str, str] = field(default_factory=dict)  # their licences

    def reach(self, start: float, end: float) -> None:
        if self.spans and self.spans[-1][0] <= start <= self.spans[-1][1] + _LONGEST_STEP:
            self.spans[-1][1] = max(self.spans[-1][1], end)
        else:
            self.spans.append([start, end])


class _Crossed(NamedTuple):
    track: int
    elapsed: float
    time: float
    line: str
    direction: str
    class_name: str


class _Run:
    """The records of one `watch`, for as long as its clock is not set."""

    def __init__(self, history: History, first: StreamRecord) -> None:
        self.history, self.crossings = history, list[_Crossed]()
        self._time, self._elapsed = first.since_epoch, first.elapsed  # the latest
        self._frame: Count | Gap | None = None
        self._step = 0.0  # seconds from the frame before that one
        self._tail: list[Period] = []
        self._flows_end = float("-inf")

    def slip(self, record: StreamRecord) -> float:
        """How far a record's clock is from this run's. It is endless if `elapsed` began again."""
        clock, own = record.since_epoch - self._time, record.elapsed - self._elapsed
        if own < 0 < clock:
            return float("inf")
        return 0 if self.history.recorded else abs(clock - own)

    def advance(self, record: StreamRecord) -> None:
        if record.elapsed >= self._elapsed:
            self._time, self._elapsed = record.since_epoch, record.elapsed

    def add_frame(self, record: Count | Gap) -> None:
        """A record holds until the next of its run, since `watch` reports every gap."""
        last, history = self._frame, self.history
        if last and record.elapsed < last.elapsed:  # MQTT may deliver a record twice
            return
        self._frame, now = record, record.seconds(history.recorded)
        then = last.seconds(history.recorded) if last else now
        history.reach(then if isinstance(last, Count) and then < now else now, now)
        if isinstance(record, Count):
            history.models[record.model] = record.licence
        if last and now > then:
            self._step = now - then
            self._hold(last, then, now)
            if isinstance(last, Count) and isinstance(record, Count) and record.totals:
                self._watch(record, then, now)

    def add_flow(self, period: Period) -> None:
        self._flows_end = max(self._flows_end, period.end)
        self._tail = [each for each in self._tail if each.end > self._flows_end]

    def finish(self) -> None:
        history, frame = self.history, self._frame
        if history.recorded and isinstance(frame, Gap) and frame.until:
            self._hold(frame, frame.elapsed, max(frame.until, frame.elapsed))
            history.reach(frame.until, frame.until)
        elif history.recorded and frame and self._step and self._flows_end > frame.elapsed:
            # The last frame of a recording lasts too, as it does in the last `flow` record.
            self._hold(frame, frame.elapsed, min(self._flows_end, frame.elapsed + self._step))
        # A kill loses the crossings that were still waiting for their class.
        settled = frame.seconds(history.recorded) - LONGEST_WAIT if frame else 0
        for period in self._tail:
            period.start, period.end = max(period.start, self._flows_end), min(period.end, settled)
        history.tails += [period for period in self._tail if period.end > period.start]
        history.turns += self._turns()

    def passage(self, crossed: _Crossed) -> Passage:
        time = crossed.elapsed if self.history.recorded else crossed.time
        return Passage(time, (crossed.line, crossed.direction), crossed.class_name)

    def _hold(self, record: Count | Gap, start: float, end: float) -> None:
        if isinstance(record, Gap):
            self.history.gaps[record.reason] += end - start
            return
        if record.fault:
            self.history.gaps[record.fault] += end - start
        self.history.occupancy.add(record, start, end)

    def _watch(self, record: Count, start: float, end: float) -> None:
        ways = [(name, way) for name, line in record.totals.items() for way in line.directions()]
        self.history.ways |= dict.fromkeys(ways)
        if record.fault or end - start > _LONGEST_STEP:
            return
        if self._tail and self._tail[-1].end == start:
            self._tail[-1].end = end
        else:
            self._tail.append(Period(start, end, 1.0, ways, list(record.classes)))

    def _turns(self) -> Iterator[Turn]:
        for _, track in groupby(sorted(self.crossings), lambda crossed: crossed.track):
            first, *later = track
            later = [each for each in later if each.elapsed <= first.elapsed + _LONGEST_TURN]
            # Back over the same line is too often a leaving vehicle's track, caught by a new one.
            if later and later[-1].line != first.line:
                entered, left = self.passage(first), self.passage(later[-1])
                yield Turn(entered.time, entered.way, left.way, left.class_name)


class _Camera:
    """Sorts one camera's records into runs.

    Live runs share a history. A recording's time starts again with each run, so each has its own.
    """

    def __init__(self, name: str) -> None:
        self._name = name
        self._histories: list[History] = []
        self._runs: list[_Run] = []
        self._known: set[tuple[object, ...]] = set()  # MQTT may deliver a record twice
        self._totals: list[tuple[History, Period, Passage]] = []  # what `flow` records say

    def add(self, record: StreamRecord) -> None:
        if isinstance(record, Crossing):
            names = map(intern, (record.line, record.direction, record.class_name))
            crossed = _Crossed(record.track, record.elapsed, record.since_epoch, *names)
            if self._is_new(crossed):
                self._run_of(record).crossings.append(crossed)
        elif isinstance(record, Flow):
            if self._is_new((record.start, record.end, record.time, record.elapsed)):
                self._add_flow(record)
        # The gap with which a camera fails for good is timed by the clock, even for a recording.
        elif record.recorded is not None or not (self._runs and self._runs[-1].history.recorded):
            self._run_of(record).add_frame(record)

    def finish(self) -> list[History]:
        for run in self._runs:
            run.finish()
            run.history.passages += map(run.passage, run.crossings)
        self._add_unrecorded()
        for history in self._histories:
            for passage in history.passages:
                history.ways[passage.way] = None
                history.reach(passage.time, passage.time + 1e-5)
        return self._histories

    def _is_new(self, identity: tuple[object, ...]) -> bool:
        is_new = identity not in self._known
        self._known.add(identity)
        return is_new

    def _run_of(self, record: StreamRecord) -> _Run:
        history = self._histories[-1] if self._histories else None
        if history and {history.recorded, record.recorded} == {True, False}:
            history = None
        if history and history.recorded is None:
            history.recorded = record.recorded
        recent = [run for run in self._runs[-_RUNS_AT_ONCE:] if run.history is history]
        run = min(reversed(recent), key=lambda run: run.slip(record), default=None)
        if run is None or run.slip(record) > _CLOCK_SLIP:
            if history is None or history.recorded:
                suffix = f" (run {len(self._histories) + 1})" if self._histories else ""
                history = History(self._name + suffix, record.recorded)
                self._histories.append(history)
            self._runs.append(run := _Run(history, record))
        run.advance(record)
        return run

    def _add_flow(self, record: Flow) -> None:
        run = self._run_of(record)
        period = Period(seconds(record.start), seconds(record.end), record.coverage)
        history, classes = run.history, dict[str, int]()
        for name, line in record.lines.items():
            for direction, counts in line.directions().items():
                history.ways[name, direction] = None
                if counts is None:
                    continue
                period.ways.append((name, direction))
                classes |= counts
                self._totals += [
                    (history, period, Passage(period.start, (name, direction), kind, vehicles))
                    for kind, vehicles in counts.items()
                    if vehicles
                ]
        period.classes = list(classes)
        run.add_flow(period)
        if period.ways:
            history.flows.append(period)
            history.reach(period.start, period.end)
        else:  # nobody looked, perhaps for years
            history.unseen.add(round(period.end - period.start, 6))
            history.reach(period.start, period.start)
            history.reach(period.end, period.end)

    def _add_unrecorded(self) -> None:
        """The crossings that only a `flow` record tells of.

        Each total claims the earliest crossing records of its time that are left. Taking the
        totals in the order in which they end pairs as many as can be paired.
        """
        times: dict[tuple[Way, str], list[float]] = defaultdict(list)
        for passage in sorted(chain(*(each.passages for each in self._histories))):
            times[passage.way, passage.class_name].append(passage.time)
        for history, period, total in sorted(self._totals, key=lambda each: each[1].end):
            left = times[total.way, total.class_name]
            first = bisect_left(left, period.start - _CLOCK_SLIP)
            last = min(bisect_right(left, period.end + _CLOCK_SLIP), first + total.vehicles)
            del left[first:last]
            if missing := total.vehicles - (last - first):
                history.passages.append(total._replace(vehicles=missing))


@lru_cache(256)
def _masked(source: str) -> str:
    """Stored records may show an address's path, which can be a key."""
    return without_secrets(source) if is_url(source) and not _MASKED_PATH.search(source) else source


def make_histories(records: Iterable[StreamRecord]) -> list[History]:
    cameras: dict[str, _Camera] = {}
    for record in records:
        name = record.camera or _masked(record.source)
        (cameras.get(name) or cameras.setdefault(name, _Camera(name))).add(record)
    return [history for camera in cameras.values() for history in camera.finish()]
