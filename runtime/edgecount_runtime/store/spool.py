"""The part of a store that MQTT sends from, and what keeps a store off the disk's last space."""

import json
import logging
import os
import sqlite3
import threading
import time
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from edgecount_runtime.errors import one_line
from edgecount_runtime.store.database import spare_space
from edgecount_runtime.store.format import DAMAGE, open_to_write, reading
from edgecount_runtime.system import MIB

log = logging.getLogger(__name__)

LASTING = ("crossing", "flow", "view")  # the records that the next frame does not outdate

_SHARE_OF_RESERVE = 0.5  # that is left free, so a store goes on when video has paused
_LOG_SIZE = MIB  # what SQLite's own log may yet take
_FREE_PAGES = 16  # with these inside it, a file takes the next record without growing
_PAUSE = 10.0  # seconds after a failure
_LONGEST_UNSAVED = 10.0  # seconds that a power cut may take. A kill takes no record.
# Stamped by a clock that is behind, a record would seem old as soon as that is set right.
_POST = """INSERT INTO outbox VALUES
    (NULL, ?, ?, max(?, (SELECT coalesce(max(time), 0) FROM ticks)), ?, ?)"""
_OURS = "FROM outbox WHERE topic = ? AND id > ? AND (id <= ? OR run = ?)"


class Spool:
    """Records that stay on the disk until they are delivered. Any thread may call it.

    Several runs may share one. Each sends its own records, and those that it found at its start.

    Attributes:
        last: The newest row that this run knows of.
        dropped: How many records made way for newer ones before they were delivered.
        failing: Whether it cannot be written at present.
    """

    largest: float = 64 * MIB
    remedy = "free some space, or set XDG_STATE_HOME to a folder that has room"

    def __init__(self, path: Path) -> None:
        self.path, self._run, self._lock = path, os.urandom(8).hex(), threading.RLock()
        self._database = open_to_write(path)
        with reading(path):
            self.last = self._inherited = self._value("SELECT max(id) FROM outbox") or 0
        self.dropped, self.failing = 0, False
        self._saved_at, self._paused_until, self._checked = time.monotonic(), 0.0, -1

    def add(self, record: Mapping[str, Any], topic: str | None = None) -> bool:
        """Take a record as `watch` yields it, and say whether that worked. It never raises.

        With a `topic`, what must not be lost waits there for an `MqttPublisher`.
        """
        with self._lock:
            if time.monotonic() < self._paused_until:
                return False
            try:
                self._commit(record, topic)
            except (OSError, *DAMAGE) as error:
                self._fail(error)
                return False
            if self.failing:
                log.info("%s is being written again", self.path)
            self.failing = False
            return True

    def next_after(self, topic: str, row: int) -> tuple[str, int] | None:
        """The payload and the row of the next record that waits."""
        found: tuple[str, int] | None = self._ours("json, id", topic, row, "ORDER BY id LIMIT 1")
        return found

    def count_after(self, topic: str, row: int) -> int:
        return int(self._ours("count(*)", topic, row)[0])

    def remove(self, row: int) -> None:
        with self._lock, suppress(sqlite3.Error):  # the next run then sends it once more
            self._database.execute("DELETE FROM outbox WHERE id = ?", [row])

    def redirect(self, topic: str, in_use: Collection[str]) -> bool:
        """Move what waits for a topic that is no longer in use to this one. Whether any did."""
        values = [self._run, topic, json.dumps([topic, *in_use])]
        orphans = "FROM outbox WHERE topic NOT IN (SELECT value FROM json_each(?3))"
        with self._lock, suppress(sqlite3.Error), self._transaction() as execute:
            copies = f"SELECT NULL, ?1, ?2, written, type, json {orphans} ORDER BY id"
            execute(f"INSERT INTO outbox {copies}", values)
            execute(f"DELETE {orphans}", values)
            self.last = self._value("SELECT max(id) FROM outbox") or self.last
            return self.count_after(topic, 0) > 0
        return False

    def close(self) -> None:
        with self._lock:
            self._database.close()

    def _commit(self, record: Mapping[str, Any], topic: str | None) -> None:
        if self._checked != self._database.total_changes:
            self._make_room()
            self._checked = self._database.total_changes
        # A recording that goes on after a power cut would not give its older crossings again.
        is_due = time.monotonic() - self._saved_at >= _LONGEST_UNSAVED or self._is_final(record)
        with self._transaction():
            self._write(record, topic, is_due)
        if is_due:
            self._database.execute("PRAGMA wal_checkpoint")
            self._saved_at = time.monotonic()

    def _is_final(self, record: Mapping[str, Any]) -> bool:
        return False

    def _write(self, record: Mapping[str, Any], topic: str | None, is_due: bool) -> None:
        if topic and record.get("type") in LASTING:
            self._post(record, topic)

    def _post(self, record: Mapping[str, Any], topic: str) -> None:
        row = [self._run, topic, time.time(), record["type"], payload(record)]
        added = self._database.execute(_POST, row)
        self.last = added.lastrowid or self.last

    def _fail(self, error: Exception) -> None:
        if not self.failing:
            is_sound = isinstance(error, OSError | sqlite3.OperationalError)
            remedy = self.remedy if is_sound else "it is damaged, so move it away and restart"
            log.warning("%s cannot be written (%s); %s", self.path, one_line(error), remedy)
        self.failing, self._paused_until, self._checked = True, time.monotonic() + _PAUSE, -1

    def _make_room(self) -> None:
        """Where the file may not grow, new records take the pages of the oldest."""
        size = self._value("PRAGMA page_count") * self._value("PRAGMA page_size")
        if size < self.largest and spare_space(self.path.parent, _SHARE_OF_RESERVE) > _LOG_SIZE:
            return
        while self._value("PRAGMA freelist_count") < _FREE_PAGES:
            with self._transaction():
                if not self._drop_oldest(for_good=size >= self.largest):
                    raise OSError("the disk is nearly full")

    def _drop_oldest(self, for_good: bool) -> bool:
        """A disk may have room again soon, so only the file's own limit costs what waits.

        Crossings go first, since their `flow` record still has their number.
        """
        oldest = "SELECT id FROM outbox WHERE type = ? ORDER BY id LIMIT 16"
        for kind in ("crossing", "view", "flow") if for_good else ():
            query = f"DELETE FROM outbox WHERE id IN ({oldest})"
            if dropped := self._database.execute(query, [kind]).rowcount:
                if not self.dropped:
                    log.warning("%s is full, so its oldest crossings are dropped", self.path)
                self.dropped += dropped
                return True
        return False

    @contextmanager
    def _transaction(self) -> Iterator[Any]:
        with self._database:  # commits, or rolls back
            self._database.execute("BEGIN")
            yield self._database.execute

    def _ours(self, columns: str, topic: str, after: int, order: str = "") -> Any:
        with self._lock:
            values = [topic, after, self._inherited, self._run]
            return self._database.execute(f"SELECT {columns} {_OURS} {order}", values).fetchone()

    def _value(self, query: str, *values: object) -> Any:
        return self._database.execute(query, values).fetchone()[0]


def payload(record: Mapping[str, Any]) -> str:
    """A record as MQTT carries it. No picture leaves the device that way."""
    return json.dumps({key: value for key, value in record.items() if key != "picture"})
