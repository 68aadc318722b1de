"""SQLite files that have a format version, and that a kill or a power cut leaves whole."""

import shutil
import sqlite3
from pathlib import Path

from edgecount_runtime.errors import EdgecountError
from edgecount_runtime.system import MIB, WriteError, make_folder

_RESERVE, _RESERVED_SHARE = 512 * MIB, 0.05  # the smaller stays free


def spare_space(folder: Path, share: float = 1.0) -> float:
    """The bytes that are free beyond the reserve, or beyond this share of it."""
    usage = shutil.disk_usage(folder)
    if not usage.total:  # some mounts state no size at all
        return float("inf")
    return usage.free - share * min(_RESERVE, _RESERVED_SHARE * usage.total)


def open_database(path: Path, schema: str, version: int) -> sqlite3.Connection:
    """Each statement commits, and none waits for the disk. Threads must take turns.

    Args:
        path: It is made if need be.
        schema: Statements that make the tables, if they do not exist.
        version: The newest format that the caller reads.
    """
    make_folder(path.parent)
    try:
        database = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
        check_version(database, path, version)
        database.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA cache_size = -256; "
            f"PRAGMA user_version = {version}; {schema}"
        )
    except sqlite3.Error as error:
        raise WriteError(
            f"{path} cannot be opened ({error}); free some space, or remove it if it is damaged"
        ) from error
    return database


def check_version(database: sqlite3.Connection, path: Path, version: int) -> None:
    (stored,) = database.execute("PRAGMA user_version").fetchone()
    if stored > version:
        database.close()
        raise EdgecountError(
            f"{path} has format version {stored}, and this edgecount reads up to {version}; "
            "upgrade edgecount"
        )
