"""The store's tables, and opening a file of them."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from msgspec import DecodeError

from edgecount_runtime.errors import EdgecountError
from edgecount_runtime.store.database import check_version, open_database
from edgecount_runtime.system import PathName

FORMAT_VERSION = 1
WHOLE_FRAME = ""  # in place of a zone's name
# What comes of a damaged page, and of a damaged value, which SQLite passes on as it is.
DAMAGE = (sqlite3.Error, DecodeError, ValueError, TypeError, OverflowError, RecursionError)

_APPLICATION = int.from_bytes(b"ecnt", "big")
# Times are seconds since the epoch, or a recording's own where its stream has no clock.
_SCHEMA = f"""
PRAGMA wal_autocheckpoint = 128;
PRAGMA journal_size_limit = 524288;
BEGIN;
PRAGMA application_id = {_APPLICATION};
CREATE TABLE IF NOT EXISTS streams (
    id INTEGER PRIMARY KEY, name TEXT NOT NULL, has_clock INTEGER NOT NULL,
    origin REAL, -- the time of a recording's first frame, and null for a camera
    start REAL NOT NULL, seen REAL NOT NULL, -- the times of its first and its last frame or gap
    written REAL NOT NULL, -- when a recording was counted, which is what it ages from
    model TEXT, licence TEXT
);
CREATE TABLE IF NOT EXISTS files ( -- those of recordings, so that none is counted twice
    digest TEXT PRIMARY KEY, stream INTEGER NOT NULL REFERENCES streams ON DELETE CASCADE,
    start REAL NOT NULL
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS by_stream ON files (stream, start);
CREATE TABLE IF NOT EXISTS zones (
    id INTEGER PRIMARY KEY, stream INTEGER NOT NULL REFERENCES streams ON DELETE CASCADE,
    name TEXT NOT NULL, capacity INTEGER, added REAL NOT NULL, removed REAL
);
CREATE TABLE IF NOT EXISTS states ( -- where there is none, the zone is unknown
    zone INTEGER NOT NULL REFERENCES zones ON DELETE CASCADE,
    start REAL NOT NULL, end REAL, -- with no end, it holds until its stream's `seen`
    value NUMERIC NOT NULL, unknown INTEGER NOT NULL,
    began INTEGER NOT NULL, ended INTEGER NOT NULL, -- whether the change at that end was seen
    PRIMARY KEY (zone, start)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS gaps (
    stream INTEGER NOT NULL REFERENCES streams ON DELETE CASCADE,
    start REAL NOT NULL, end REAL, reason TEXT NOT NULL,
    PRIMARY KEY (stream, start)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS records (
    stream INTEGER NOT NULL REFERENCES streams ON DELETE CASCADE,
    time REAL NOT NULL, key TEXT NOT NULL, type TEXT NOT NULL, json TEXT NOT NULL,
    UNIQUE (stream, time, key)
);
CREATE TABLE IF NOT EXISTS ticks ( -- the hours in which it was written, by which history ages
    time REAL PRIMARY KEY
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS outbox ( -- what an MQTT broker has yet to acknowledge
    id INTEGER PRIMARY KEY AUTOINCREMENT, run TEXT NOT NULL, topic TEXT NOT NULL,
    written REAL NOT NULL, type TEXT NOT NULL, json TEXT NOT NULL
);
CREATE INDEX IF NOT EXISTS by_topic ON outbox (topic);
CREATE INDEX IF NOT EXISTS by_type ON outbox (type);
COMMIT;
PRAGMA foreign_keys = ON;
"""


def is_store(path: PathName) -> bool:
    """Whether it is an SQLite file, and not one of records."""
    with suppress(OSError):
        if Path(path).is_file():  # a pipe would lose what is read from it
            with Path(path).open("rb") as file:
                return file.read(16) == b"SQLite format 3\0"
    return False


def open_to_write(path: Path) -> sqlite3.Connection:
    """It is made if need be. Another program's file is refused, and left as it is."""
    if path.exists() and path.stat().st_size:
        open_to_read(path, may_be_empty=True).close()
    return open_database(path, _SCHEMA, FORMAT_VERSION)


def open_to_read(path: Path, may_be_empty: bool = False) -> sqlite3.Connection:
    path = path.resolve()
    # Reading makes a log beside the file. With none there, nothing is writing to it.
    is_frozen = not os.access(path.parent, os.W_OK) and not Path(f"{path}-wal").exists()
    address = f"{path.as_uri()}?mode=ro&immutable={int(is_frozen)}"
    with reading(path):
        database = sqlite3.connect(address, uri=True, isolation_level=None)
        (application,) = database.execute("PRAGMA application_id").fetchone()
        (tables,) = database.execute("SELECT count(*) FROM sqlite_master").fetchone()
    check_version(database, path, FORMAT_VERSION)
    if application != _APPLICATION and (tables or not may_be_empty):
        database.close()
        raise EdgecountError(f"{path} is no store of edgecount's; name another file")
    return database


@contextmanager
def reading(path: Path) -> Iterator[None]:
    try:
        yield
    except DAMAGE as error:
        cause = str(error).replace("`", "'")
        raise EdgecountError(
            f"{path} cannot be read as a store ({cause:.200}); "
            "check the name, or move it away if damaged"
        ) from error
