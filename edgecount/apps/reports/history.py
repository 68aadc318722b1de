"""What each camera's records say over time, whatever kills, restarts and repeats are among them."""

import logging
import math
import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain
from sys import intern
from typing import NamedTuple

from edgecount.apps.reports.occupancy import Occupancy
from edgecount.apps.reports.records import (
    Count,
    Crossing,
    Flow,
    Gap,
    StreamRecord,
    View,
    Way,
    seconds,
)
from edgecount_runtime.analytics import CAMERA_MOVED, LONGEST_WAIT
from edgecount_runtime.video import is_url, without_secrets

log = logging.getLogger(__name__)

_LONGEST_STEP = 2.0  # seconds between frames; no track is followed over more
_CLOCK_SLIP = 2.0  # seconds; when the clock and `elapsed` part by more, it is another run
_RUNS_AT_ONCE = 8  # that may write to one file in turns
_MASKED_PATH = re.compile(r"/\*{3}[0-9a-f]+\Z")


@dataclass
class Period:
    """A stretch of time in which lines were watched.

    It is `lumped` if some of its crossings have no record, and so no time of their own.
    """

    start: float
    end: float
    coverage: float
    ways: list[Way] = field(default_factory=list)
    classes: list[str] = field(default_factory=list)
    lumped: bool = False

    def narrow(self, first: float, last: float) -> None:
        """Say that all that was seen of it lies between two times."""
        start, end = max(self.start, first), min(self.end, last)
        if start < end and not self.lumped:
            self.coverage = min(self.coverage * (self.end - self.start) / (end - start), 1)
            self.start, self.end = start, end


class Passage(NamedTuple):
    """One vehicle over one line, or those of a class that only a `flow` record tells of.

    Attributes:
        vehicle: It is the same at every line, and empty with no `record`.
    """

    time: float
    way: Way
    class_name: str
    vehicles: int = 1
    vehicle: str = ""
    record: Crossing | None = None


class Lapse(NamedTuple):
    """A gap or a fault."""

    start: float
    end: float
    reason: str


@dataclass
class History:
    """One camera's. Times are seconds since the epoch, or with `own_time` a recording's own.

    Attributes:
        is_named: Whether a list of cameras gave its name, which is otherwise its source's.
        clock: Where a recording's clock came from.
        window: The start and the end of what is asked about.
        spans: The starts and ends of the times that there are records of.
        flows: The periods that `flow` records cover.
        intervals: Their starts and lengths, as `watch` gave them.
        unseen: The lengths of those in which nothing was seen.
        tails: Those after a run's last `flow` record, as a kill leaves them.
    """

    name: str
    own_time: bool | None = None
    is_named: bool = False
    clock: str | None = None
    time_zone: str | None = None
    utc_offset: str | None = None
    window: tuple[float, float] = (-math.inf, math.inf)
    spans: list[list[float]] = field(default_factory=list)
    flows: list[Period] = field(default_factory=list)
    intervals: list[tuple[float, float]] = field(default_factory=list)
    unseen: set[float] = field(default_factory=set)
    tails: list[Period] = field(default_factory=list)
    ways: dict[Way, None] = field(default_factory=dict)  # in order
    passages: list[Passage] = field(default_factory=list)
    views: list[View] = field(default_factory=list)
    occupancy: Occupancy = field(default_factory=Occupancy)
    lapses: list[Lapse] = field(default_factory=list)
    models: dict[str, str] = field(default_factory=dict)  # their licences

    @property
    def is_recording(self) -> bool:
        return bool(self.own_time or self.clock)

    @property
    def periods(self) -> list[Period]:
        return self.flows + self.tails

    def reach(self, start: float, end: float) -> None:
        if self.spans and self.spans[-1][0] <= start <= self.spans[-1][1] + _LONGEST_STEP:
            self.spans[-1][1] = max(self.spans[-1][1], end)
        else:
            self.spans.append([start, end])

    def lapse(self, start: float, end: float, reason: str) -> None:
        if self.lapses and self.lapses[-1][1:] == (start, reason):
            start = self.lapses.pop().start
        self.lapses.append(Lapse(start, end, reason))

    def extend(self, later: "History") -> None:
        """Add what a later recording of the same lines holds."""
        for name in ("spans", "flows", "intervals", "tails", "passages", "views", "lapses"):
            getattr(self, name).extend(getattr(later, name))
        self.unseen |= later.unseen
        self.models |= later.models
        for name, level in later.occupancy.levels.items():
            self.occupancy.levels[name].extend(level)

    def asked_for(self, start: float, end: float) -> bool:
        """Whether any of this time is in the window."""
        return start < self.window[1] and (end > self.window[0] or start == self.window[0])


class _Run:
    """The records of one `watch`, for as long as its clock is not set."""

    def __init__(self, history: History, first: StreamRecord) -> None:
        self.history, self._crossings = history, list[Crossing]()
        self._time, self._elapsed = first.since_epoch, first.elapsed  # the latest
        self._frame: Count | Gap | None = None
        self._step = 0.0  # seconds from the frame before that one
        self._tail: list[Period] = []
        self._flows: list[Period] = []
        self._flows_end = float("-inf")
        self._began = self._ended = math.inf  # by its frames

    def slip(self, record: StreamRecord) -> float:
        """How far a record's clock is from this run's. It is endless if `elapsed` began again."""
        clock, own = record.since_epoch - self._time, record.elapsed - self._elapsed
        if own < 0 < clock:
            return float("inf")
        return 0 if self.history.own_time else abs(clock - own)

    def advance(self, record: StreamRecord) -> None:
        if record.elapsed >= self._elapsed:
            self._time, self._elapsed = record.since_epoch, record.elapsed

    def add_frame(self, record: Count | Gap) -> None:
        """A record holds until the next of its run, since `watch` reports every gap."""
        last, history = self._frame, self.history
        if last and record.elapsed < last.elapsed:  # MQTT may deliver a record twice
            return
        self._frame, now = record, record.seconds(history.own_time)
        then = last.seconds(history.own_time) if last else now
        self._began = min(self._began, now)
        history.reach(then if isinstance(last, Count) and then < now else now, now)
        if isinstance(record, Count):
            history.models[record.model] = record.licence
        if last and now > then:
            self._step = now - then
            self._hold(last, then, now)
            if isinstance(last, Count) and isinstance(record, Count) and record.totals:
                self._watch(record, then, now)

    def add_flow(self, period: Period) -> None:
        self._flows.append(period)
        self._flows_end = max(self._flows_end, period.end)
        self._tail = [each for each in self._tail if each.end > self._flows_end]

    def add_crossing(self, record: Crossing) -> None:
        for key in ("source", "line", "direction", "class_name"):
            setattr(record, key, intern(getattr(record, key)))
        self._crossings.append(record)

    def finish(self, number: int) -> None:
        history, frame = self.history, self._frame
        last = self._ended = frame.seconds(history.own_time) if frame else 0
        if history.is_recording and isinstance(frame, Gap) and frame.until:
            self._ended += max(frame.until - frame.elapsed, 0)
            history.reach(self._ended, self._ended)
        elif history.is_recording and self._flows_end > last:
            # The last frame of a recording lasts too, as it does in the last `flow` record.
            self._ended = min(self._flows_end, last + self._step)
        if frame and self._ended > last:
            self._hold(frame, last, self._ended)
        # A kill loses the crossings that were still waiting for their class.
        for period in self._tail:
            period.start = max(period.start, self._flows_end)
            period.end = min(period.end, last - LONGEST_WAIT)
        history.tails += [period for period in self._tail if period.end > period.start]
        for record in self._crossings:
            time, way = record.seconds(history.own_time), (record.line, record.direction)
            # A recording's ids are the same on a rerun, and so may be another recording's too.
            vehicle = f"{history.name}:{number}:{record.vehicle or record.track}"
            history.passages.append(Passage(time, way, record.class_name, 1, vehicle, record))

    def trim_flows(self) -> None:
        """A recording's first and last follow the clock, and reach beyond the recording."""
        if self.history.clock and self._frame:
            for period in self._flows[:1] + self._flows[-1:]:
                period.narrow(self._began, self._ended)

    def _hold(self, record: Count | Gap, start: float, end: float) -> None:
        if isinstance(record, Gap):
            self.history.lapse(start, end, record.reason)
            return
        if record.fault:
            self.history.lapse(start, end, record.fault)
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


class _Camera:
    """Sorts one camera's records into runs.

    Runs share a history, but a recording that is counted again has a new one. With no clock, its
    time starts again with each run, so that goes for every run.
    """

    def __init__(self, name: str, only: History | None = None) -> None:
        self._name, self._only = name, only
        self._histories = [only] if only else []
        self._runs: list[_Run] = []
        self._left_out = 0
        self._known: set[tuple[object, ...]] = set()  # MQTT may deliver a record twice
        self._totals: list[tuple[History, Period, Passage]] = []  # what `flow` records say

    def add(self, record: StreamRecord) -> None:
        if isinstance(record, Crossing) and record.fault == CAMERA_MOVED:
            self._left_out += 1
        elif isinstance(record, Crossing):
            when = (record.track, record.elapsed, record.since_epoch)
            if self._is_new((*when, intern(record.line), intern(record.direction))):
                self._run_of(record).add_crossing(record)
        elif isinstance(record, View):
            self._run_of(record).history.views.append(record)
        elif isinstance(record, Flow):
            if self._is_new((record.start, record.end, record.time, record.elapsed)):
                self._add_flow(record)
        # The gap with which a camera fails for good is timed by the clock, even for a recording.
        elif record.recorded is not None or not (
            self._runs and self._runs[-1].history.is_recording
        ):
            self._run_of(record).add_frame(record)

    def finish(self) -> list[History]:
        if self._left_out:
            log.warning(
                "%s: %d crossings are left out, since the camera was moving; "
                "if its lines are meant as parts of the picture, count again with --count-blind",
                *(self._name, self._left_out),
            )
        for number, run in enumerate(self._runs):
            run.finish(number)
        self._add_unrecorded()
        for run in self._runs:
            run.trim_flows()
        for history in self._histories:
            history.occupancy.finish()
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
        if history and {history.own_time, record.own_time} == {True, False}:
            history = None
        is_first = isinstance(record, Count) and record.clock and record.frame == 0
        if is_first and not self._is_new((record.since_epoch,)):
            history, self._known = None, {(record.since_epoch,)}
        if history and history.own_time is None:
            history.own_time = record.own_time
        recent = [run for run in self._runs[-_RUNS_AT_ONCE:] if run.history is history]
        run = min(reversed(recent), key=lambda run: run.slip(record), default=None)
        if run is None or run.slip(record) > _CLOCK_SLIP:
            if history is None or (history.own_time and not self._only):
                history = History(self._name, record.own_time, bool(record.camera))
                self._histories.append(history)
            self._runs.append(run := _Run(history, record))
        run.advance(record)
        run.history.clock = record.clock or run.history.clock
        run.history.time_zone = record.time_zone or run.history.time_zone
        run.history.utc_offset = record.utc_offset or run.history.utc_offset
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
            history.intervals.append((period.start, round(period.end - period.start, 6)))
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
        for passage in chain(*(each.passages for each in self._histories)):
            times[passage.way, passage.class_name].append(passage.time)
        for each in times.values():
            each.sort()
        for history, period, total in sorted(self._totals, key=lambda each: each[1].end):
            left = times[total.way, total.class_name]
            first = bisect_left(left, period.start - _CLOCK_SLIP)
            last = min(bisect_right(left, period.end + _CLOCK_SLIP), first + total.vehicles)
            del left[first:last]
            if missing := total.vehicles - (last - first):
                history.passages.append(total._replace(vehicles=missing))
                period.lumped = True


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


def one_history(name: str, own_time: bool, records: Iterable[StreamRecord]) -> History:
    """Of records that are known to be one stream's, as a store's are."""
    camera = _Camera(name, History(name, own_time))
    for record in records:
        camera.add(record)
    return camera.finish()[0]
