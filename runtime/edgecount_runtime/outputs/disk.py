"""The disk policy of a stream's files: a cap, oldest out first, and never the last free space."""

import logging
import os
import sqlite3
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from datetime import datetime, timezone
from itertools import count
from pathlib import Path

from edgecount_runtime.errors import one_line
from edgecount_runtime.store.database import open_database, spare_space
from edgecount_runtime.system import MIB, WriteError, make_folder

log = logging.getLogger(__name__)

DEFAULT_MAX_DISK = "4G"
_OWN_DOING = 32 * MIB  # a reserve that is short by more was not taken by one frame's files
_CLUSTER = 32 << 10  # what the smallest file takes on a memory card
_PAUSE = 60.0  # seconds
_LONGEST_UNSAVED = 600e9  # nanoseconds

_LEDGER, _FORMAT_VERSION = ".edgecount-files.sqlite", 1
_SCHEMA = """
CREATE TABLE IF NOT EXISTS files (
    kind BLOB, name BLOB PRIMARY KEY, size INTEGER, modified INTEGER
);
CREATE INDEX IF NOT EXISTS by_age ON files (kind);
"""


def dates() -> Iterator[str]:
    """Names for what is made now, to try in turn."""
    now = datetime.now(timezone.utc).strftime("%Y%m%dT%H%M%SZ")
    return (f"{now}_{number:03d}" if number else now for number in count())


class Storage:
    """The files of one output. When they cannot be written it pauses, and counting goes on.

    Args:
        folder: The files are in or below it.
        kind: The output's name, which is the same from run to run.
        cap: The bytes that they may take, with those of earlier runs. With None, as for a
            recording, none is ever deleted, and `close` raises an error if one is missing.
        grows: Whether its files are added to for a time, as video is.
    """

    def __init__(self, folder: Path, kind: str, cap: int | None, grows: bool = False) -> None:
        make_folder(folder)
        self._folder, self._kind, self._cap, self._grows = folder, kind, cap, grows
        self._ledger: _Ledger | None = None
        self._in_use: Sequence[Path] = ()
        self._trouble, self._paused_until, self._missing = "", 0.0, ""

    def is_ready(self) -> bool:
        return time.monotonic() >= self._paused_until and self._attempt(self._make_room)

    def store(self, write: Callable[[], Sequence[Path]]) -> bool:
        """Whether `write` worked. It returns the files that it has made or added to."""

        def write_and_enter() -> None:
            self._in_use = write()
            if self._ledger:
                for path in self._in_use:
                    self._ledger.enter(path)

        return self._attempt(write_and_enter)

    def close(self) -> None:
        if self._ledger:
            self._ledger.close()
        if self._missing and self._cap is None:
            raise WriteError(self._missing)

    def _make_room(self) -> None:
        make_folder(self._folder)
        spare = spare_space(self._folder)
        if self._cap is not None:
            ledger = self._ledger = self._ledger or _Ledger(self._folder, self._kind, self._grows)
            # On a disk that is smaller than the cap, each new file takes the place of an old one.
            short = -spare if spare > -_OWN_DOING else 0
            if ledger.delete_oldest(max(ledger.size - self._cap, short), self._in_use):
                spare = spare_space(self._folder)
        if spare < 0:
            self._in_use = ()
            raise OSError("the disk is nearly full")

    def _attempt(self, action: Callable[[], None]) -> bool:
        try:
            action()
        except (OSError, sqlite3.Error) as error:
            cause = getattr(error, "strerror", None) or one_line(error)
            trouble = (
                str(error)
                if isinstance(error, WriteError)
                else f"{self._folder}: {self._kind} cannot be written ({cause}); "
                "free some space, or write to another disk"
            )
            if trouble != self._trouble:
                log.warning("%s. Counting goes on", trouble)
            self._trouble = self._missing = trouble
            self._paused_until = time.monotonic() + _PAUSE
            return False
        return True


class _Ledger:
    """The files that we wrote, oldest first. One that has changed since is no longer ours."""

    def __init__(self, folder: Path, kind: str, grows: bool) -> None:
        self._folder, self._kind, self._grows = folder, os.fsencode(kind), grows
        self._database = open_database(folder / _LEDGER, _SCHEMA, _FORMAT_VERSION)
        sizes = self._database.execute("SELECT size FROM files WHERE kind = ?", [self._kind])
        self.size = sum(_on_disk(size) for (size,) in sizes)

    def enter(self, path: Path) -> None:
        name, state = os.fsencode(path.relative_to(self._folder)), _state(path)
        query = "SELECT size, modified FROM files WHERE name = ?"
        if (known := self._database.execute(query, [name]).fetchone()) == state:
            return
        if known:
            self._forget(name, known[0])
        if state:
            row = [self._kind, name, *state]
            self._database.execute("INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?)", row)
            self.size += _on_disk(state[0])

    def delete_oldest(self, size: float, in_use: Collection[Path]) -> bool:
        """Give up at least this many bytes, if there are so many. Returns whether any went."""
        before = self.size
        query = "SELECT name, size, modified FROM files WHERE kind = ? ORDER BY rowid LIMIT 1"
        while before - self.size < size:
            row = self._database.execute(query, [self._kind]).fetchone()
            if row is None or (path := self._folder / os.fsdecode(row[0])) in in_use:
                break
            if self._is_ours(_state(path), row[1:]):
                path.unlink()
                if path.parent != self._folder:
                    with suppress(OSError):  # a run's folder goes with its last file
                        path.parent.rmdir()
            self._forget(*row[:2])
        return self.size < before

    def close(self) -> None:
        self._database.close()

    def _is_ours(self, state: tuple[int, int] | None, entered: tuple[int, int]) -> bool:
        # After a power cut, a file that was growing differs from its last entry on the disk.
        if self._grows and state:
            return abs(state[1] - entered[1]) < _LONGEST_UNSAVED
        return state == entered

    def _forget(self, name: bytes, size: int) -> None:
        self._database.execute("DELETE FROM files WHERE name = ?", [name])
        self.size -= _on_disk(size)


def _state(path: Path) -> tuple[int, int] | None:
    with suppress(FileNotFoundError):
        status = path.lstat()
        return status.st_size, status.st_mtime_ns
    return None


def _on_disk(size: int) -> int:
    return -(-size // _CLUSTER) * _CLUSTER
