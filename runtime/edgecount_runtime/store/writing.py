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
            if run and not run.goes_on(record):
                self._runs.pop(name).end()
            if name not in self._runs:
                self._runs[name] = Run(self._database, name, record, self._absence)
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
        if abs(now - self._pruned_at) < min(_HOUR, self._keep / 4):
            return
        self._pruned_at, execute = now, self._database.execute
        self._forget_before(now - self._keep)
        self._runs = {  # a camera may have left the list
            name: run
            for name, run in self._runs.items()
            if run.recorded or run.seen >= now - self._keep
        }
        in_use = ", ".join(str(run.stream) for run in self._runs.values())
        execute(
            f"DELETE FROM streams WHERE id NOT IN ({in_use}) "
            "AND CASE WHEN origin IS NULL THEN seen ELSE written END < ?",
            [now - self._keep],
        )
        execute("DELETE FROM outbox WHERE written < ?", [time.time() - self._keep])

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
