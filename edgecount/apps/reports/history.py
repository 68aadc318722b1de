"""What one camera's records say over time: flow, turning movements and occupancy."""

import json
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

import numpy as np

from edgecount.tables import Record
from edgecount_runtime import EdgecountError
from edgecount_runtime.streams import flow_rows

LONGEST_TURN = 300.0  # seconds from a track's first line to its last, red lights included
TAKEN, IN_VIEW = "taken spaces", "in view"
_CLOCK_SLIP = 2.0  # seconds; when the clock and `elapsed` part by more, it is another run
_SHORTEST_STEP = 0.2  # seconds; shorter ones are averaged, so that a week of frames fits in memory
_LONGEST_LINE = 64 << 20


@dataclass
class Period:
    """The crossings of one `flow` record."""

    start: float
    end: float
    seen: float  # seconds
    counts: Counter[tuple[str, str, str]]  # by line, direction and class


@dataclass(frozen=True)
class Turn:
    """One track, from the first line that it crossed to the last. Each end is a line and a way."""

    time: float
    entered: tuple[str, str]
    left: tuple[str, str]
    class_name: str


@dataclass
class Level:
    """A number that holds from each start to its end, and is unknown in between."""

    capacity: float | None = None
    _steps: "array[float]" = field(default_factory=lambda: array("d"))  # start, end, value

    def add(self, start: float, end: float, value: float) -> None:
        steps = self._steps
        follows = bool(steps) and steps[-2] == start
        if follows and (steps[-1] == value or start - steps[-3] < _SHORTEST_STEP):
            steps[-1] += (value - steps[-1]) * (end - start) / (end - steps[-3])
            steps[-2] = end
        else:
            steps.extend((start, end, value))

    def between(self, edges: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The seconds seen between each two edges, and the mean then, which is NaN if none were."""
        starts, ends, values = np.array(self._steps).reshape(-1, 3).T
        times = np.concatenate([starts, ends])
        order = np.argsort(times, kind="stable")

        def integral(heights: np.ndarray) -> np.ndarray:
            slopes = np.concatenate([heights, -heights])[order].cumsum()[:-1]
            sums = np.append(0, (slopes * np.diff(times[order])).cumsum())
            return np.diff(np.interp(edges, times[order], sums))

        seen = integral(np.ones(len(values)))
        return seen, integral(values) / np.where(seen > 1e-6, seen, np.nan)


class History:
    """One camera's. Times are seconds since the epoch, or a recording's own if it is `recorded`."""

    def __init__(self, name: str) -> None:
        self.name, self.recorded = name, False
        self.first, self.last = np.inf, -np.inf
        self.periods: dict[tuple[float, str], Period] = {}  # MQTT may deliver a record twice
        self.ways: dict[tuple[str, str], None] = {}  # each line and direction, in order
        self.classes: dict[str, None] = {}
        self.turns: list[Turn] = []
        self.levels: dict[str, Level] = defaultdict(Level)
        self.bays: dict[str, list[float]] = defaultdict(lambda: [0.0, 0.0])  # seconds: taken, seen
        self.gaps: dict[str, float] = defaultdict(float)  # seconds, by reason
        self.models: dict[str, str] = {}  # their licences
        self._frame: tuple[float, Record] | None = None  # the last count or gap, and its time
        self._step = 0.0  # seconds from the one before it
        self._tracks: dict[int, list[Record]] = {}  # their crossings

    def add(self, record: Record) -> None:
        if record["type"] in ("count", "gap"):
            self._add_frame(record)
        elif record["type"] == "flow":
            self._add_flow(record)
        elif record["type"] == "crossing":
            self._end_tracks(before=record["elapsed"] - LONGEST_TURN)
            self._tracks.setdefault(record["track"], []).append(record)

    def finish(self) -> None:
        if self.recorded and self._frame and self._step and self.last > self._frame[0]:
            # The last frame of a recording lasts too, as it does in the last `flow` record.
            start, record = self._frame
            self._hold(record, start, min(self.last, start + self._step))
        self._end_tracks(before=np.inf)

    def _add_frame(self, record: Record) -> None:
        """A record holds until the next of its run, since `watch` reports every gap."""
        self.recorded = self.recorded or bool(record.get("recorded"))
        now = self._time(record)
        self._reach(now, now)
        if self._frame:
            then, last = self._frame
            step = record["elapsed"] - last["elapsed"]
            if step < 0 or abs(now - then - step) > _CLOCK_SLIP:
                self._end_tracks(before=np.inf)  # their numbers start again
            elif now > then:
                self._hold(last, then, now)
                self._step = now - then
        self._frame = (now, record)

    def _hold(self, record: Record, start: float, end: float) -> None:
        if record["type"] == "gap":
            self.gaps[record["reason"]] += end - start
            return
        self.models[record["model"]] = record["licence"]
        if spaces := record.get("spaces"):
            self._level(TAKEN, spaces["capacity"]).add(start, end, spaces["taken"])
        else:
            self._level(IN_VIEW, None).add(start, end, record["count"])
        for name, zone in record.get("zones", {}).items():
            if "occupied" not in zone:
                if "capacity" in zone or "taken" not in zone:  # or else it is out of view
                    level = self._level(f"zone {name}", zone.get("capacity"))
                    level.add(start, end, zone.get("taken", zone["count"]))
            elif zone["occupied"] is not None:
                self.bays[name][0] += zone["occupied"] * (end - start)
                self.bays[name][1] += end - start

    def _level(self, name: str, capacity: float | None) -> Level:
        self.levels[name].capacity = capacity
        return self.levels[name]

    def _add_flow(self, record: Record) -> None:
        self.recorded = not isinstance(record["start"], str)
        start, end = _seconds(record["start"]), _seconds(record["end"])
        counts: Counter[tuple[str, str, str]] = Counter()
        for row in flow_rows(record):
            self.ways[row["line"], row["direction"]] = None
            self.classes |= dict.fromkeys(row["classes"])
            counts.update(
                {(row["line"], row["direction"], c): n for c, n in row["classes"].items()}
            )
        self.periods[start, record["time"]] = Period(
            start, end, record["coverage"] * (end - start), counts
        )
        self._reach(start, end)

    def _end_tracks(self, before: float) -> None:
        while self._tracks and next(iter(self._tracks.values()))[0]["elapsed"] < before:
            crossings = self._tracks.pop(next(iter(self._tracks)))
            first, last = (pick(crossings, key=lambda c: c["elapsed"]) for pick in (min, max))
            # Back over the same line is too often a leaving vehicle's track, caught by a new one.
            if first["line"] != last["line"]:
                entered, left = ((each["line"], each["direction"]) for each in (first, last))
                self.turns.append(Turn(self._time(first), entered, left, last["class"]))

    def _time(self, record: Record) -> float:
        return _seconds(record["elapsed" if self.recorded else "time"])

    def _reach(self, start: float, end: float) -> None:
        self.first, self.last = min(self.first, start), max(self.last, end)


def read_histories(path: Path, warnings: list[str]) -> list[History]:
    """One for each camera of a JSON Lines file. Lines that hold no record add a warning."""
    histories: dict[str, History] = {}
    for number, record in _records(path, warnings):
        try:
            name = str(record.get("camera") or record["source"])
            if "elapsed" in record:  # a photo's record has no place in time
                (histories.get(name) or histories.setdefault(name, History(name))).add(record)
        except (KeyError, TypeError, ValueError, AttributeError) as error:
            raise EdgecountError(
                f"{path}, line {number}: not a record as edgecount watch writes it "
                f"({type(error).__name__}: {error}); mend or remove the line"
            ) from error
    for history in histories.values():
        history.finish()
    if not (found := [history for history in histories.values() if history.last >= history.first]):
        raise EdgecountError(f"{path} holds no records of a stream; save edgecount watch --json")
    return found


def _records(path: Path, warnings: list[str]) -> Iterator[tuple[int, Record]]:
    skipped, first = 0, 0
    try:
        with path.open(encoding="utf-8-sig") as file:
            for number, line in enumerate(iter(lambda: file.readline(_LONGEST_LINE), ""), 1):
                if record := _record(line):
                    yield number, record
                elif line.strip():
                    skipped, first = skipped + 1, first or number
    except UnicodeDecodeError as error:
        raise EdgecountError(f"{path} is not UTF-8 text; save it as UTF-8") from error
    except OSError as error:
        raise EdgecountError(f"{path} cannot be read ({error.strerror}); check it") from error
    if skipped:
        warnings.append(
            f"lines that hold no whole record were left out: {skipped}, from line {first}"
        )


def _record(line: str) -> Record | None:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):  # a warning from stderr, or cut off by a power cut
        return None
    return record if isinstance(record, dict) and "type" in record else None


def _seconds(time: str | float) -> float:
    return datetime.fromisoformat(time).timestamp() if isinstance(time, str) else float(time)
