"""Records that wait for a broker: crossings and flows on the disk, and counts in memory."""

import json
import logging
import os
import sqlite3
from collections import deque
from collections.abc import Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from edgecount_runtime.errors import one_line
from edgecount_runtime.outputs.database import open_database
from edgecount_runtime.outputs.disk import spare_space
from edgecount_runtime.system import MIB

log = logging.getLogger(__name__)

_LARGEST_SPOOL = 64 * MIB
_SHARE_OF_RESERVE = 0.1  # that the spool leaves free: it goes on when other outputs have paused
_MOST_UNSTORED = 10_000
_FORMAT_VERSION = 1
_SCHEMA = """
CREATE TABLE IF NOT EXISTS records (
    id INTEGER PRIMARY KEY AUTOINCREMENT, run TEXT, type TEXT, json TEXT
);
CREATE INDEX IF NOT EXISTS by_type ON records (type);
"""
_SIZE = """
SELECT (page_count - freelist_count) * page_size
FROM pragma_page_count, pragma_freelist_count, pragma_page_size
"""


class Message(NamedTuple):
    payload: str
    row: int | None = None  # in the spool


class _Waiting(NamedTuple):
    after: int  # the spool's last row when it came
    number: int
    payload: str


def state_folder() -> Path:
    home = os.environ.get("XDG_STATE_HOME") or os.path.expanduser("~/.local/state")  # noqa: PTH111
    return Path(home, "edgecount")


class Spool:
    """Records that stay on the disk until they are delivered.

    Several runs may share one. Each sends its own records, and those that it found at its start.
    """

    def __init__(self, path: Path) -> None:
        self._folder, self._run = path.parent, os.urandom(8).hex()
        self._database = open_database(path, _SCHEMA, _FORMAT_VERSION)
        self.last = self._inherited = self._value("SELECT max(id) FROM records") or 0
        self.dropped = 0

    def add(self, kind: str, payload: str) -> None:
        if spare_space(self._folder, _SHARE_OF_RESERVE) < 0:
            raise OSError("the disk is full")
        while self._value(_SIZE) + len(payload) > _LARGEST_SPOOL and self._drop_oldest():
            self.dropped += 1
        insert = "INSERT INTO records (run, type, json) VALUES (?, ?, ?)"
        self.last = self._database.execute(insert, [self._run, kind, payload]).lastrowid or 0

    def next_after(self, row: int) -> Message | None:
        found = self._ours("json, id", row, "ORDER BY id LIMIT 1")
        return Message(*found) if found else None

    def count_after(self, row: int) -> int:
        return int(self._ours("count(*)", row)[0])

    def remove(self, row: int) -> None:
        self._database.execute("DELETE FROM records WHERE id = ?", [row])

    def close(self) -> None:
        self._database.close()

    def _ours(self, columns: str, after: int, order: str = "") -> Any:
        query = f"SELECT {columns} FROM records WHERE id > ? AND (id <= ? OR run = ?) {order}"
        return self._database.execute(query, [after, self._inherited, self._run]).fetchone()

    def _drop_oldest(self) -> bool:
        """Crossings go first, since their `flow` record still has their number."""
        for kind in ("crossing", "flow"):
            if row := self._value("SELECT min(id) FROM records WHERE type = ?", kind):
                self.remove(row)
                return True
        return False

    def _value(self, query: str, *values: object) -> Any:
        return self._database.execute(query, values).fetchone()[0]


class Outbox:
    """Hands records out in the order in which they came. Threads must take turns.

    Args:
        path: The spool's. What the disk does not take waits in memory.
        most_counts: How many of the newest records of other kinds are kept. A `gap` takes the
            place of those that are dropped, so that the last count before them does not stand.
    """

    def __init__(self, path: Path, most_counts: int) -> None:
        self._path, self._most_counts, self._numbers = path, most_counts, count()
        self._counts: deque[_Waiting] = deque()
        self._unstored: deque[_Waiting] = deque(maxlen=_MOST_UNSTORED)
        self._gap: deque[_Waiting] = deque()  # one at most
        self._sent, self._dropped, self._warned = 0, 0, set[str]()
        self._spool: Spool | None = None
        try:
            self._spool = Spool(path)
        except (OSError, sqlite3.Error) as error:
            self._warn_of_spool(error)

    def add(self, record: Mapping[str, object]) -> None:
        kind, payload = record.get("type"), json.dumps(record)
        waiting = _Waiting(self._spool.last if self._spool else 0, next(self._numbers), payload)
        if kind not in ("crossing", "flow"):
            self._counts.append(waiting)
            if len(self._counts) > self._most_counts:
                self._drop(self._counts.popleft())
        elif not self._store(str(kind), payload):
            self._dropped += len(self._unstored) == _MOST_UNSTORED
            self._unstored.append(waiting)

    def take(self) -> Message | None:
        """The oldest. One from the spool stays there until it is `delivered`."""
        queues = (queue for queue in (self._gap, self._counts, self._unstored) if queue)
        queue, stored = min(queues, key=lambda queue: queue[0], default=None), self._next_stored()
        if stored and stored.row and (queue is None or stored.row <= queue[0].after):
            self._sent = stored.row
            return stored
        return Message(queue.popleft().payload) if queue else None

    def delivered(self, message: Message) -> None:
        if self._spool and message.row:
            with suppress(sqlite3.Error):  # the next run then sends it once more
                self._spool.remove(message.row)

    def close(self) -> int:
        """Returns how many records were never taken."""
        left = self._dropped + len(self._counts) + len(self._unstored)
        if self._spool:
            with suppress(sqlite3.Error):
                left += self._spool.dropped + self._spool.count_after(self._sent)
            self._spool.close()
        self._spool = None
        return left

    def _store(self, kind: str, payload: str) -> bool:
        if self._spool is None:
            return False
        try:
            self._spool.add(kind, payload)
        except (OSError, sqlite3.Error) as error:
            self._warn_of_spool(error)
            return False
        if self._spool.dropped:
            self._warn(f"{self._path} is full, so its oldest crossings are dropped")
        return True

    def _next_stored(self) -> Message | None:
        if self._spool is None or self._sent >= self._spool.last:
            return None
        try:
            stored = self._spool.next_after(self._sent)
        except sqlite3.Error as error:
            self._warn_of_spool(error)
            stored = None
        if stored is None:
            self._sent = self._spool.last
        return stored

    def _drop(self, waiting: _Waiting) -> None:
        self._warn("the MQTT queue is full, so old counts are dropped")
        self._dropped += 1
        if not self._gap and "elapsed" in (record := json.loads(waiting.payload)):
            gap = {"type": "gap", "count": None, "reason": "the MQTT broker was away"}
            keys = ("source", "time", "elapsed", "recorded", "camera")
            gap |= {key: record[key] for key in keys if key in record}
            self._gap.append(waiting._replace(payload=json.dumps(gap)))

    def _warn_of_spool(self, error: Exception) -> None:
        self._warn(
            f"crossings wait for the MQTT broker in memory, where a kill loses them, and not in "
            f"{self._path} ({one_line(error)}); set XDG_STATE_HOME to a folder that has room"
        )

    def _warn(self, message: str) -> None:
        if message not in self._warned:
            log.warning("%s", message)
        self._warned.add(message)
