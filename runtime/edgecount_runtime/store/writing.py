"""Writing a store: each record goes to its camera's run, and what is too old goes out."""

import logging
import math
import sqlite3
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from edgecount_runtime.errors import EdgecountError
from edgecount_runtime.store.runs import Run
from edgecount_runtime.store.spool import LASTING, Spool
from edgecount_runtime.system import PathName, Positive, WriteError, checked, make_folder
from edgecount_runtime.system.options import FileName

log = logging.getLogger(__name__)

DEFAULT_KEEP = 90.0  # days

_HOUR, _DAY = 3600.0, 86400.0
_OF_CAMERAS = "stream IN (SELECT id FROM streams WHERE origin IS NULL)"
_OF_THEIR_ZONES = f"zone IN (SELECT id FROM zones WHERE {_OF_CAMERAS})"
_FORGET = (
    f"DELETE FROM states WHERE {_OF_THEIR_ZONES} AND start < ?1 AND end < ?1",
    f"DELETE FROM gaps WHERE {_OF_CAMERAS} AND start < ?1 AND end < ?1",
    f"DELETE FROM records WHERE {_OF_CAMERAS} AND time < ?1",
    f"DELETE FROM zones WHERE {_OF_CAMERAS} AND removed < ?1",
    "UPDATE streams SET start = min(?1, seen) WHERE origin IS NULL AND start < ?1",
)
# A camera may have been seen last by a clock that was years behind, so its rows decide.
_HAS_EXPIRED = """CASE WHEN origin IS NULL THEN seen ELSE written END < ?1
    AND (origin IS NOT NULL OR NOT EXISTS (SELECT 1 FROM records WHERE stream = streams.id)
    AND NOT EXISTS (SELECT 1 FROM zones JOIN states ON zone = zones.id
        WHERE stream = streams.id AND end >= ?1))"""
_OLDEST = f"""SELECT min(time) FROM (
    SELECT min(end) AS time FROM states WHERE {_OF_THEIR_ZONES}
    UNION SELECT min(end) FROM gaps WHERE {_OF_CAMERAS}
    UNION SELECT min(time) FROM records WHERE {_OF_CAMERAS})"""


class Store(Spool):
    """A site's history: changes of state, crossings, flows and gaps. `StoreReader` reads it.

    When the disk is nearly full, the cameras' oldest hours make way. If there are none, it pauses.

    Args:
        path: An SQLite file, which is made if need be. One process at a time may write it.
        keep: The days after which history is deleted. A recording's begin when it is counted.
            A pause in the writing counts as a day at most, so a wrong clock cannot empty it.
    """

    largest = math.inf
    remedy = "free some space, or keep it on another disk. Counting goes on"

    @checked
    def __init__(self, path: FileName, keep: Positive = DEFAULT_KEEP) -> None:
        self._claim = _claim(Path(path))
        try:
            super().__init__(Path(path))
        except BaseException:
            self._claim.close()
            raise
        self._keep, self._pruned_at = keep * _DAY, -math.inf
        self._runs: dict[str, Run] = {}  # by camera
        self._absence = "edgecount was not running"
        self._warned = False

    def __enter__(self) -> "Store":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        with self._lock:
            with suppress(sqlite3.Error), self._transaction():  # else it is as after a kill
                while self._runs:
                    self._runs.popitem()[1].end()
            super().close()
            self._claim.close()

    def capacities(self, camera: str) -> dict[str, int]:
        """Of the zones that a camera last had."""
        query = """SELECT zones.name, capacity FROM zones JOIN streams ON stream = streams.id
            WHERE streams.name = ? AND origin IS NULL AND removed IS NULL AND capacity"""
        with self._lock, suppress(sqlite3.Error):
            return dict(self._database.execute(query, [camera]))
        return {}

    def _write(self, record: Mapping[str, Any], topic: str | None, is_due: bool) -> None:
        kind, name = record.get("type"), record.get("camera") or record.get("source", "")
        run = self._runs.get(name)
        if kind in ("count", "gap") or (kind in LASTING and not run):
            absence = self._absence
            if run and not run.goes_on(record):
                self._runs.pop(name).end()
                absence = "the camera was started anew, or the clock was set"
            if name not in self._runs:
                self._runs[name] = Run(self._database, name, record, absence)
            run = self._runs[name]
        if not run:
            return
        if kind in LASTING:
            run.keep(record)
            super()._write(record, topic, is_due)
        elif kind in ("count", "gap") and (change := run.follow(record)) and topic:
            self._post(change, topic)
        if is_due:
            for each in self._runs.values():
                each.save()
        self._prune(time.time() if run.recorded else run.seen)

    def _is_final(self, record: Mapping[str, Any]) -> bool:
        run = self._runs.get(record.get("camera") or record.get("source", ""))
        return bool(run and run.recorded and record.get("type") == "crossing")

    def _fail(self, error: Exception) -> None:
        super()._fail(error)
        self._runs.clear()  # they would hold what was rolled back
        self._absence = "the store could not be written, or edgecount was not running"

    def _prune(self, now: float) -> None:
        period, execute = min(_HOUR, self._keep / 4), self._database.execute
        if abs(now - self._pruned_at) < period:
            return
        self._pruned_at = now
        execute("INSERT OR IGNORE INTO ticks VALUES (?)", [now - now % period])
        if (limit := self._expiry(now)) is None:
            return
        self._forget_before(limit)
        self._runs = {  # a camera may have left the list
            name: run for name, run in self._runs.items() if run.recorded or run.seen >= limit
        }
        in_use = ", ".join(str(run.stream) for run in self._runs.values())
        execute(f"DELETE FROM streams WHERE id NOT IN ({in_use}) AND {_HAS_EXPIRED}", [limit])
        execute("DELETE FROM outbox WHERE written < ?", [limit])
        execute("DELETE FROM ticks WHERE time < ?", [limit - _DAY])

    def _expiry(self, now: float) -> float | None:
        """The time before which history goes, if it reaches back so far.

        A long pause cannot be told from a clock that is wrong, so it counts as a short one.
        """
        left, longest = self._keep, min(_DAY, self._keep / 4)
        query = "SELECT time FROM ticks WHERE time <= ? ORDER BY time DESC"
        for (tick,) in self._database.execute(query, [now]).fetchall():
            if (step := min(now - tick, longest)) >= left:
                return now - left
            now, left = tick, left - step
        return None

    def _forget_before(self, limit: float) -> None:
        for statement in _FORGET:
            self._database.execute(statement, [limit])

    def _drop_oldest(self, for_good: bool) -> bool:
        """The newest day stays: a store that is too small for it would only turn over."""
        newest = self._value("SELECT max(seen) FROM streams WHERE origin IS NULL")
        if (oldest := self._value(_OLDEST)) is None or oldest + _HOUR > newest - _DAY:
            return False
        if not self._warned:
            log.warning("%s: the disk is nearly full, so the oldest history makes way", self.path)
        self._warned = True
        self._forget_before(oldest + _HOUR)
        return True


def _claim(path: PathName) -> sqlite3.Connection:
    """A lock that ends with the process. Two writers would each store the same crossings."""
    lock = Path(f"{Path(path).resolve()}.lock")
    make_folder(lock.parent)
    if Path(path).is_dir():
        raise EdgecountError(f"{path} is a folder; name a file for the store, such as site.db")
    try:
        claim = sqlite3.connect(lock, timeout=1, isolation_level=None, check_same_thread=False)
        claim.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
    except sqlite3.Error as error:
        if "locked" in str(error):
            raise EdgecountError(
                f"another edgecount is writing to {path}; stop it, or name another `store`"
            ) from error
        raise WriteError(f"{path} cannot be written ({error}); check its folder") from error
    return claim
