"""Knowing a recording's files by their content, so that a rerun replaces what it counts again."""

import hashlib
import json
import math
from collections.abc import Callable, Mapping
from pathlib import Path
from sqlite3 import Cursor
from typing import Any

Execute = Callable[..., Cursor]

_SAMPLE = 1 << 16  # bytes
_ROUNDING = 0.002  # seconds; records state milliseconds
ITS_ZONES = "zone IN (SELECT id FROM zones WHERE stream = ?1)"


def file_of(record: Mapping[str, Any]) -> str:
    return str(record.get("file") or record.get("source", ""))


def rewind(
    execute: Execute, first: Mapping[str, Any], now: float, origin: float | None
) -> int | None:
    """The stream that this run counts again or goes on with, emptied from `now` on.

    `origin` is the clock's time of the recording's start, if that is known.
    """
    query = """SELECT id, origin, has_clock, files.start, seen FROM files
        JOIN streams ON id = stream WHERE digest = ?"""
    if not (found := execute(query, [_digest(first)]).fetchone()):
        return None
    stream, its_origin, has_clock, start, seen = found
    same_clock = has_clock == (origin is not None) and abs(its_origin - (origin or 0)) < _ROUNDING
    if not same_clock or now < start - _ROUNDING:
        return None
    _erase(execute, stream, now - _ROUNDING, math.inf)
    if not first.get("elapsed"):  # a flow begins with its interval, before the first frame
        execute("DELETE FROM records WHERE stream = ?", [stream])
        execute("DELETE FROM zones WHERE stream = ?", [stream])
    cut(execute, stream, min(seen, now))
    return int(stream)


def enter(execute: Execute, record: Mapping[str, Any], stream: int, now: float) -> None:
    """This file begins now. Another recording that held it gives that part up."""
    if not (digest := _digest(record)):
        return
    query = "SELECT stream, start FROM files WHERE digest = ?"
    other, start = execute(query, [digest]).fetchone() or (stream, now)
    if other != stream:
        query = "SELECT min(start) FROM files WHERE stream = ? AND start > ?"
        (end,) = execute(query, [other, start]).fetchone()
        _erase(execute, other, start, math.inf if end is None else end)
        if end is None:
            cut(execute, other, start)
            execute("UPDATE streams SET seen = min(seen, ?) WHERE id = ?", [start, other])
        lacks_files = "NOT EXISTS (SELECT 1 FROM files WHERE stream = ?1)"
        execute(f"DELETE FROM streams WHERE id = ?1 AND {lacks_files}", [other])
    execute("INSERT OR IGNORE INTO files VALUES (?, ?, ?)", [digest, stream, now])


def cut(execute: Execute, stream: int, end: float) -> None:
    """End the states and the gap that were open at this time, or lasted beyond it."""
    lasts, values = "(end IS NULL OR end > ?2 AND start < ?2)", [stream, end]
    ending = "SET end = max(start, ?2)"
    execute(f"UPDATE states {ending}, ended = 0 WHERE {ITS_ZONES} AND {lasts}", values)
    execute(f"UPDATE gaps {ending} WHERE stream = ?1 AND {lasts}", values)


def _erase(execute: Execute, stream: int, start: float, end: float) -> None:
    for rows in (
        f"states WHERE {ITS_ZONES} AND start >= ?2 AND start < ?3",
        "gaps WHERE stream = ?1 AND start >= ?2 AND start < ?3",
        "files WHERE stream = ?1 AND start >= ?2 AND start < ?3",
        "records WHERE stream = ?1 AND time >= ?2 AND time < ?3",
    ):
        execute(f"DELETE FROM {rows}", [stream, start, end])


def _digest(record: Mapping[str, Any]) -> str | None:
    """Frames from a pipe or a program are known only by their clock, if they have one."""
    path, digest = Path(file_of(record)), hashlib.sha256(json.dumps(record.get("camera")).encode())
    try:
        if not path.is_file():
            raise FileNotFoundError
        with path.open("rb") as file:
            size = file.seek(0, 2)
            for part in range(8):
                file.seek(max(size - _SAMPLE, 0) * part // 7)
                digest.update(file.read(_SAMPLE))
        digest.update(str(size).encode())
    except (OSError, ValueError):
        if "clock" not in record:
            return None
        digest.update(json.dumps([str(path), record["time"]]).encode())
    return digest.hexdigest()[:32]
