"""Records that wait for a broker: those that last on the disk, and counts in memory."""

import json
import logging
import sqlite3
from collections import deque
from collections.abc import Mapping
from contextlib import suppress
from itertools import count
from typing import NamedTuple

from edgecount_runtime.errors import EdgecountError
from edgecount_runtime.store.spool import LASTING, Spool, payload
from edgecount_runtime.system.files import state_folder

log = logging.getLogger(__name__)

_MOST_UNSTORED = 10_000


class Message(NamedTuple):
    payload: str
    row: int | None = None  # in the spool


class _Waiting(NamedTuple):
    after: int  # the spool's last row when it came
    number: int
    payload: str


def own_spool(name: str) -> Spool | None:
    """For a run that has no store."""
    try:
        return Spool(state_folder() / name)
    except (OSError, EdgecountError) as error:
        log.warning("crossings wait for MQTT in memory, where a kill loses them, since %s", error)
        return None


class Outbox:
    """Hands one topic's records out in the order in which they came. Threads must take turns.

    Args:
        spool: What it does not take waits in memory.
        topic: The records'.
        most_counts: How many of the newest counts and gaps are kept. A `gap` takes the place of
            those that are dropped, so that the last count before them does not stand.
    """

    def __init__(self, spool: Spool | None, topic: str, most_counts: int) -> None:
        self._spool, self._topic, self._most_counts = spool, topic, most_counts
        self._counts: deque[_Waiting] = deque()
        self._unstored: deque[_Waiting] = deque(maxlen=_MOST_UNSTORED)
        self._gap: deque[_Waiting] = deque()  # one at most
        self._numbers, self._sent, self._dropped, self._warned = count(), 0, 0, False

    def store(self, record: Mapping[str, object]) -> None:
        """Every record goes to the spool, which keeps what it has a use for."""
        stored = self._spool and self._spool.add(record, self._topic)
        if not stored and record.get("type") in LASTING:
            self._dropped += len(self._unstored) == _MOST_UNSTORED
            self._unstored.append(self._waiting(record))

    def hold(self, record: Mapping[str, object]) -> None:
        """Keep a record that the next one outdates."""
        self._counts.append(self._waiting(record))
        if len(self._counts) > self._most_counts:
            self._drop(self._counts.popleft())

    def take(self) -> Message | None:
        """The oldest. One from the spool stays there until it is `delivered`."""
        queues = (queue for queue in (self._gap, self._counts, self._unstored) if queue)
        queue, stored = min(queues, key=lambda queue: queue[0], default=None), self._next_stored()
        if stored and (queue is None or stored[1] <= queue[0].after):
            self._sent = stored[1]
            return Message(*stored)
        return Message(queue.popleft().payload) if queue else None

    def delivered(self, message: Message) -> None:
        if self._spool and message.row:
            self._spool.remove(message.row)

    def untaken(self) -> int:
        left = self._dropped + len(self._counts) + len(self._unstored)
        if self._spool:
            with suppress(sqlite3.Error):
                left += self._spool.dropped + self._spool.count_after(self._topic, self._sent)
        return left

    def _waiting(self, record: Mapping[str, object]) -> _Waiting:
        after = self._spool.last if self._spool else 0
        return _Waiting(after, next(self._numbers), payload(record))

    def _next_stored(self) -> tuple[str, int] | None:
        if self._spool:
            with suppress(sqlite3.Error):  # it stays there, and the next record brings another try
                return self._spool.next_after(self._topic, self._sent)
        return None

    def _drop(self, waiting: _Waiting) -> None:
        if not self._warned:
            log.warning("the MQTT queue is full, so old counts are dropped")
        self._dropped, self._warned = self._dropped + 1, True
        if not self._gap and "elapsed" in (record := json.loads(waiting.payload)):
            gap = {"type": "gap", "count": None, "reason": "the MQTT broker was away"}
            keys = ("source", "time", "elapsed", "recorded", "clock", "camera")
            gap |= {key: record[key] for key in keys if key in record}
            self._gap.append(waiting._replace(payload=json.dumps(gap)))
