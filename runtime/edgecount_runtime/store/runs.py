"""One camera's unbroken run of records, as rows of a store."""

import json
import math
import sqlite3
import time
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from edgecount_runtime.store import recordings
from edgecount_runtime.store.format import WHOLE_FRAME

Record = Mapping[str, Any]
Figures = tuple[int, int]  # the spaces that are taken, and those that are unknown

_CLOCK_STEP = 2.0  # seconds; when the clock and `elapsed` part by more, the clock was set
_MINUTE = 60.0
_ROUNDING = 0.002  # seconds; records state milliseconds
_NAMING = ("camera", "source", "time", "elapsed", "recorded", "spaces")  # a change's keys
# By a clock that is behind, it would be removed before its own history, and take that with it.
_REMOVE_ZONE = """UPDATE zones SET removed = max(?1, coalesce(
    (SELECT max(end) FROM states WHERE zone = ?2), ?1)) WHERE id = ?2"""


class _Held(NamedTuple):
    start: float
    figures: Figures


@dataclass
class _Mean:
    """A count since `start`. Each frame's holds until the next."""

    start: float
    latest: float
    area: float = 0.0


class Run:
    """Takes up a camera's or a recording's stream where `first` is.

    `absence` is the reason for the gap since a camera's last run.
    """

    def __init__(
        self, database: sqlite3.Connection, name: str, first: Record, absence: str
    ) -> None:
        self._execute = database.execute
        self.recorded = bool(first.get("recorded")) or not isinstance(first.get("start", ""), str)
        self._has_clock = not self.recorded or "clock" in first
        self.seen = self._saved = self._time(first)
        self._elapsed, self._file = first.get("elapsed", 0.0), recordings.file_of(first)
        if self.recorded:
            origin = self.seen - self._elapsed if self._has_clock else None
            found = recordings.rewind(self._execute, first, self.seen, origin)
            self.stream = found or self._new_stream(name, origin or 0.0)
            recordings.enter(self._execute, first, self.stream, self.seen)
        else:
            self.stream = self._resume_camera(name, absence) or self._new_stream(name, None)
        query = "SELECT name, id, capacity FROM zones WHERE stream = ? AND removed IS NULL"
        self._zones = {row[0]: row[1:] for row in self._execute(query, [self.stream])}
        self._held: dict[str, _Held] = {}
        self._means: dict[str, _Mean] = {}
        self._trouble: str | None = None
        self._model: str | None = None
        self._pictured = self._troubled_at = -math.inf
        self._is_new, self._has_frames = True, False
        self.save()

    def goes_on(self, record: Record) -> bool:
        """Whether this frame or gap follows the last, by the same clock."""
        passed = record.get("elapsed", 0.0) - self._elapsed
        # After a run of one frame, the next run's first frame may come at the same `elapsed`.
        begins = record.get("frame") == 0 and (passed < 0 or self._has_frames)
        if begins or passed < -_CLOCK_STEP:
            return False
        if self.recorded or record.get("recorded"):
            return self.recorded == bool(record.get("recorded"))
        return "elapsed" not in record or abs(self._time(record) - self.seen - passed) < _CLOCK_STEP

    def follow(self, record: Record) -> dict[str, Any] | None:
        """Take a frame or a gap. Returns a `change` record, if the state has changed."""
        now = max(self._time(record), self.seen)
        for mean in self._means.values():
            mean.area += mean.latest * (now - self.seen)
        if now // _MINUTE != self.seen // _MINUTE:
            self._end_means(now)
        self.seen, self._elapsed = now, record.get("elapsed", 0.0)
        self._has_frames |= "frame" in record
        if self.recorded and "file" in record and record["file"] != self._file:
            self._file = record["file"]
            recordings.enter(self._execute, record, self.stream, now)
        changed = self._follow_zones(record)
        trouble = record.get("reason") or record.get("fault")
        is_news = self._follow_trouble(trouble) or bool(changed) or self._is_new
        if until := record.get("until"):
            self.seen += max(until - self._elapsed, 0)
        if is_news or self.seen - self._saved >= _MINUTE:
            self.save()
        if not is_news:
            return None
        self._is_new = False
        change = {"type": "change"} | {key: record[key] for key in _NAMING if key in record}
        return change | {"zones": changed} | ({"reason": trouble} if trouble else {})

    def keep(self, record: Record) -> None:
        """Take a crossing, a flow or a view. One that is there already is replaced."""
        kind, at = record["type"], self._time(record)
        key = f"{record.get('track')} {record.get('line')} {record.get('direction')}"
        if kind == "flow":  # after a restart, two runs each tell of their part of one interval
            at, key = _seconds(record["start"]), "" if self.recorded else record["time"]
        if kind == "view" and not self.recorded:  # a picture an hour would outweigh all else
            if at - self._pictured < 24 * 60 * _MINUTE:
                return
            self._pictured = at
        row = [self.stream, at, key, kind, json.dumps(record, separators=(",", ":"))]
        self._execute("INSERT OR REPLACE INTO records VALUES (?, ?, ?, ?, ?)", row)
        self.save()

    def save(self) -> None:
        """Note how far it has come. After a kill, the states that are open end here."""
        update = "UPDATE streams SET seen = ?1, start = min(start, ?1), written = ?2 WHERE id = ?3"
        self._execute(update, [self.seen, time.time(), self.stream])
        self._saved = self.seen

    def end(self) -> None:
        self._end_means(self.seen)
        self.save()

    def _new_stream(self, name: str, origin: float | None) -> int:
        row = [_text(name), self._has_clock, origin, self.seen, time.time()]
        insert = "INSERT INTO streams VALUES (NULL, ?1, ?2, ?3, ?4, ?4, ?5, NULL, NULL)"
        return self._execute(insert, row).lastrowid or 0

    def _resume_camera(self, name: str, absence: str) -> int | None:
        query = "SELECT id, seen FROM streams WHERE name = ? AND origin IS NULL"
        if not (found := self._execute(query, [_text(name)]).fetchone()):
            return None
        stream, seen = found
        recordings.cut(self._execute, stream, seen)
        # What was written by a clock that was ahead must not cover the time that is to come.
        now = [stream, self.seen]
        self._execute("UPDATE gaps SET end = ?2 WHERE stream = ?1 AND start < ?2 AND end > ?2", now)
        self._execute("UPDATE zones SET added = ?2 WHERE stream = ?1 AND added > ?2", now)
        # A device with no battery may have run for a while by a clock that was years behind.
        query = f"SELECT max(end) FROM states WHERE {recordings.ITS_ZONES} AND end <= ?2"
        seen = max(seen, self._execute(query, now).fetchone()[0] or seen)
        if seen < self.seen:
            row = [stream, seen, self.seen, absence]
            self._execute("INSERT OR REPLACE INTO gaps VALUES (?, ?, ?, ?)", row)
        return int(stream)

    def _follow_trouble(self, trouble: str | None) -> bool:
        if trouble == self._trouble:
            return False
        if self._trouble:
            update = "UPDATE gaps SET end = ? WHERE stream = ? AND start = ?"
            self._execute(update, [self.seen, self.stream, self._troubled_at])
        if trouble:
            row = [self.stream, self.seen, _text(trouble)]
            self._execute("INSERT OR REPLACE INTO gaps VALUES (?, ?, NULL, ?)", row)
        self._trouble, self._troubled_at = trouble, self.seen
        return True

    def _follow_zones(self, record: Record) -> dict[str, Record]:
        """Returns the zones whose spaces have changed."""
        zones = record.get("zones") or {}
        if record["type"] == "count":
            zones = zones if "spaces" in record else zones | {WHOLE_FRAME: record}
            self._follow_layout(record, zones)
        changed = {}
        for name, (_, capacity) in self._zones.items():
            zone = zones.get(name)
            if not capacity:
                self._follow_count(name, zone.get("count") if zone else None)
                continue
            held, unknown = self._held.get(name), zone.get("unknown", 0) if zone else capacity
            figures = (zone["taken"], unknown) if zone and unknown < capacity else None
            if figures != (held and held.figures):
                self._change(name, figures, self._since(record, zone))
            elif not self._is_new:
                continue
            changed[name] = _described(capacity, figures, zone)
        return changed

    def _follow_layout(self, record: Record, zones: Mapping[str, Record]) -> None:
        """Zones and the model change only between runs, so the first frame tells."""
        if self._model is not None and zones.keys() == self._zones.keys():
            return
        self._model = _text(record.get("model", ""))
        row = [self._model, record.get("licence"), self.stream]
        self._execute("UPDATE streams SET model = ?, licence = ? WHERE id = ?", row)
        sizes = {name: int(zone.get("capacity") or 0) or None for name, zone in zones.items()}
        for name, (number, capacity) in list(self._zones.items()):
            if sizes.get(name, 0) != capacity:
                self._follow_count(name, None)
                self._change(name, None, self.seen)
                self._execute(_REMOVE_ZONE, [self.seen, number])
                del self._zones[name]
        for name, capacity in sizes.items():
            if name not in self._zones:
                row = [self.stream, _text(name), capacity, self.seen]
                added = self._execute("INSERT INTO zones VALUES (NULL, ?, ?, ?, ?, NULL)", row)
                self._zones[name] = (added.lastrowid, capacity)

    def _change(self, name: str, figures: Figures | None, since: float) -> None:
        zone, held = self._zones[name][0], self._held.pop(name, None)
        start = since if held and figures and since > held.start else self.seen
        if held:
            update = "UPDATE states SET end = ?, ended = ? WHERE zone = ? AND start = ?"
            self._execute(update, [start, bool(figures), zone, held.start])
        if not figures:
            return
        if not held and since < start - _ROUNDING and self._take_up(name, figures, since):
            return
        row = [zone, start, *figures, bool(held)]
        self._execute("INSERT OR REPLACE INTO states VALUES (?, ?, NULL, ?, ?, ?, 0)", row)
        self._held[name] = _Held(start, figures)

    def _take_up(self, name: str, figures: Figures, since: float) -> bool:
        """A bay keeps its `since` over a gap too short for a change, so its stay goes on."""
        zone = self._zones[name][0]
        query = "SELECT max(start), value, end FROM states WHERE zone = ? AND start <= ?"
        start, value, end = self._execute(query, [zone, since + _ROUNDING]).fetchone()
        if value != figures[0] or (end is not None and end < since - _ROUNDING):
            return False
        self._execute("DELETE FROM states WHERE zone = ? AND start > ?", [zone, start])
        update = "UPDATE states SET end = NULL, ended = 0 WHERE zone = ? AND start = ?"
        self._execute(update, [zone, start])
        self._held[name] = _Held(start, figures)
        return True

    def _follow_count(self, name: str, count: float | None) -> None:
        if count is not None:
            self._means.setdefault(name, _Mean(self.seen, count)).latest = count
        elif name in self._means:
            self._write_mean(name, self._means.pop(name), self.seen)

    def _end_means(self, now: float) -> None:
        for name, mean in self._means.items():
            self._write_mean(name, mean, now)
            mean.start, mean.area = now, 0.0

    def _write_mean(self, name: str, mean: _Mean, end: float) -> None:
        if end > mean.start:
            row = [self._zones[name][0], mean.start, end, round(mean.area / (end - mean.start), 3)]
            self._execute("INSERT OR REPLACE INTO states VALUES (?, ?, ?, ?, 0, 0, 0)", row)

    def _since(self, record: Record, zone: Record | None) -> float:
        since = zone.get("since") if zone else None
        return self.seen if since is None else min(_seconds(since), self.seen)

    def _time(self, record: Record) -> float:
        return _seconds(record["time" if self._has_clock else "elapsed"])


def _described(capacity: int, figures: Figures | None, zone: Record | None) -> Record:
    taken, unknown = figures or (0, capacity)
    if capacity > 1:
        return {"taken": taken, "free": capacity - taken - unknown, "unknown": unknown}
    return {"occupied": figures and taken > 0, "since": zone.get("since") if zone else None}


def _seconds(stated: str | float) -> float:
    return datetime.fromisoformat(stated).timestamp() if isinstance(stated, str) else stated


def _text(name: str) -> str:
    """A file's name may hold bytes that are no text, which SQLite refuses."""
    return name.encode(errors="replace").decode()
