"""SQLite files that have a format version, and that a kill or a power cut leaves whole."""

import sqlite3
from pathlib import Path

from edgecount_runtime.errors import EdgecountError
from edgecount_runtime.system import WriteError, make_folder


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
        (stored,) = database.execute("PRAGMA user_version").fetchone()
        if stored > version:
            database.close()
            raise EdgecountError(
                f"{path} has format version {stored}, and this edgecount reads up to {version}; "
                "upgrade edgecount"
            )
        database.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA cache_size = -256; "
            f"PRAGMA user_version = {version}; {schema}"
        )
    except sqlite3.Error as error:
        raise WriteError(
            f"{path} cannot be opened ({error}); free some space, or remove it if it is damaged"
        ) from error
    return database
