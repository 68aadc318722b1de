"""Reading a store, also while it is being written."""

import json
import math
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from edgecount_runtime.store.format import open_to_read, reading
from edgecount_runtime.store.states import Seconds, Spaces, State, disjoint, site_spaces
from edgecount_runtime.system import PathName

_ZONES = """
SELECT id, name, capacity FROM zones
WHERE stream = ? AND (removed IS NULL OR removed > ?) AND added <= ? ORDER BY id
"""
_STATES = """
SELECT ?1, start, max(coalesce(end, ?2), start), value, unknown, ?3, began, ended FROM states
WHERE zone = ?4 AND start < ?6
AND start >= coalesce((SELECT max(start) FROM states WHERE zone = ?4 AND start <= ?5), ?5)
AND coalesce(end, ?2) >= ?5 ORDER BY start
"""
_Zone = tuple[int, str, Spaces | None]


class Stream(NamedTuple):
    """One camera over all its runs, or one recording.

    Its times are seconds since the epoch, or a recording's own where it has no clock.
    """

    id: int
    name: str
    recorded: bool
    has_clock: bool
    start: Seconds
    end: Seconds
    model: str | None
    licence: str | None


class Gap(NamedTuple):
    start: Seconds
    end: Seconds
    reason: str


class _Record(msgspec.Struct):
    type: str


class StoreReader:
    """A store as it was when it was opened. What overlaps `start` to `end` is given unclipped."""

    def __init__(self, path: PathName) -> None:
        self._path = Path(path)
        self._database = open_to_read(self._path)
        self._database.execute("BEGIN")

    def __enter__(self) -> "StoreReader":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._database.close()

    def check(self) -> None:
        """Read all of it, since a query passes over some damaged pages without a word."""
        with reading(self._path):
            (found,) = self._database.execute("PRAGMA quick_check(1)").fetchone()
            if found != "ok":
                raise ValueError("some of its pages are damaged")

    def streams(self, start: float = -math.inf, end: float = math.inf) -> list[Stream]:
        query = """SELECT id, name, origin IS NOT NULL, has_clock, start, seen, model, licence
            FROM streams WHERE seen >= ? AND start < ? ORDER BY name, start, id"""
        streams = list(self._rows(Stream, query, start, end))
        with reading(self._path):
            if any(stream.end < stream.start for stream in streams):
                raise ValueError("a stream ends before it starts")
        return streams

    def zones(
        self, stream: Stream, start: float = -math.inf, end: float = math.inf
    ) -> dict[str, int | None]:
        """Their capacities, by name. Those that were never seen in this time are among them."""
        rows = self._rows(_Zone, _ZONES, stream.id, start, end)
        return {name: capacity for _, name, capacity in rows}

    def states(
        self, stream: Stream, start: float = -math.inf, end: float = math.inf
    ) -> list[State]:
        """Each zone's, in order of time. Time in which it was unknown has none."""
        zones: dict[str, list[State]] = defaultdict(list)
        for zone, name, capacity in list(self._rows(_Zone, _ZONES, stream.id, start, end)):
            zones[name] += self._rows(State, _STATES, name, stream.end, capacity, zone, start, end)
        return [state for states in zones.values() for state in disjoint(states)]

    def gaps(self, stream: Stream, start: float = -math.inf, end: float = math.inf) -> list[Gap]:
        """The times of `gap` records and of faults, and those in which nothing was running."""
        query = """SELECT start, coalesce(end, ?1) AS until, reason FROM gaps
            WHERE stream = ?2 AND until > max(start, ?3) AND start < ?4 ORDER BY start"""
        return list(self._rows(Gap, query, stream.end, stream.id, start, end))

    def records(
        self, stream: Stream, start: float = -math.inf, end: float = math.inf
    ) -> Iterator[dict[str, Any]]:
        """Its crossings, flows and views, as they came. A flow's time is its start."""
        query = """SELECT json FROM records
            WHERE stream = ? AND time >= ? AND time < ? ORDER BY rowid"""
        with reading(self._path):
            for (text,) in self._rows(tuple[str], query, stream.id, start, end):
                msgspec.convert(record := json.loads(text), _Record)
                yield record

    def site(
        self, start: float = -math.inf, end: float = math.inf
    ) -> tuple[dict[str, int], list[State]]:
        """`site_spaces` of all that was watched by the clock."""
        cameras: dict[str, tuple[dict[str, int | None], list[State]]] = {}
        for stream in self.streams(start, end):
            if stream.has_clock:
                zones, states = cameras.setdefault(stream.name, ({}, []))
                zones |= self.zones(stream, start, end)
                states += self.states(stream, start, end)
        return site_spaces(cameras)

    def _rows(self, kind: Any, query: str, *values: object) -> Iterator[Any]:
        """SQLite lets a column hold anything, and does not notice a value that is damaged."""
        with reading(self._path):
            for row in self._database.execute(query, values):
                yield msgspec.convert(row, kind, strict=False)
