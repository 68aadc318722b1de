"""What the model found, kept so that a survey can be corrected without its photos."""

import json
import sqlite3
import threading
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import msgspec
import numpy as np

from edgecount.apps.surveys.cameras import Cameras
from edgecount.apps.surveys.photos import LeftOut
from edgecount.apps.surveys.results import SurveyObject
from edgecount.apps.surveys.sites import Grid
from edgecount_runtime import EdgecountError
from edgecount_runtime.bundle import ObjectClass
from edgecount_runtime.ground import LocalFrame
from edgecount_runtime.system import WriteError, replacing

FILE = "findings.sqlite"
FORMAT_VERSION = 1

Ring = list[tuple[float, float]]

_SCHEMA = f"""
PRAGMA user_version = {FORMAT_VERSION};
PRAGMA journal_mode = OFF;
CREATE TABLE survey (json TEXT);
CREATE TABLE objects (json TEXT);
CREATE TABLE pictures (name TEXT PRIMARY KEY, content BLOB);
"""


class Found(NamedTuple):
    item: SurveyObject  # as the model and the other photos judged it
    site: int
    length: float  # in metres, or 0 where the model gives no boxes
    within: tuple[int, ...]  # the zones around it, whichever classes they count


class Shot(NamedTuple):
    """What tells a photo from those of another flight, which have the same names."""

    name: str
    time: datetime | None
    size: tuple[int, int]


@dataclass
class SiteMap:
    """Outlines are in the pixels of `grid`. An orthomosaic has no `shots`."""

    frame: LocalFrame
    grid: Grid
    footprints: list[tuple[str, Ring, bool]]  # a name, an outline, and whether it matches no other
    holes: list[Ring]
    summary: dict[str, Any]
    shots: list[Shot]
    camera_arrays: dict[str, list[Any]]

    @cached_property
    def cameras(self) -> Cameras:
        return Cameras(**{name: np.array(rows) for name, rows in self.camera_arrays.items()})

    def pixels(self, degrees: Any) -> np.ndarray:
        return self.grid.pixels(self.frame.metres(degrees))

    def degrees(self, pixels: Any) -> np.ndarray:
        return self.frame.degrees(self.grid.ground(np.asarray(pixels)))


class StoredZone(NamedTuple):
    name: str
    parts: list[list[Ring]]  # in longitude and latitude
    capacity: int | float | None
    classes: tuple[str, ...] | None
    coverage: float


@dataclass
class Overview:
    """All of a run but its objects and its pictures."""

    title: str
    model: dict[str, str]
    classes: list[ObjectClass]
    maps: list[SiteMap]
    zones: list[StoredZone]
    left_out: list[LeftOut]
    warnings: list[str]


def save_findings(
    folder: Path,
    overview: Overview,
    objects: Iterable[Found],
    pictures: Iterable[tuple[str, bytes]],
) -> None:
    """The pictures are "crop ID", "map SITE" and "seen SITE". They are not held in memory."""
    with replacing(folder / FILE) as scratch:
        try:
            with closing(sqlite3.connect(scratch)) as database, database:
                database.executescript(_SCHEMA)
                database.execute("INSERT INTO survey VALUES (?)", _row(overview))
                database.executemany("INSERT INTO objects VALUES (?)", map(_row, objects))
                database.executemany("INSERT INTO pictures VALUES (?, ?)", pictures)
        except sqlite3.Error as error:
            raise WriteError(
                f"{folder / FILE} cannot be written ({error}); free some space, or write elsewhere"
            ) from error


class Findings:
    """One run's file. It stays open, so that a later run cannot mix its pictures in."""

    def __init__(self, folder: Path) -> None:
        self._path, self._lock = folder / FILE, threading.Lock()
        address = f"{self._path.resolve().as_uri()}?immutable=1"
        try:
            self._database = sqlite3.connect(address, uri=True, check_same_thread=False)
            (version,) = self._database.execute("PRAGMA user_version").fetchone()
            if version > FORMAT_VERSION:
                raise EdgecountError(
                    f"{self._path} has format version {version}, and this edgecount reads up to "
                    f"{FORMAT_VERSION}; upgrade edgecount"
                )
            (self.overview,) = self._read("SELECT json FROM survey", Overview)
            self.objects: list[Found] = self._read("SELECT json FROM objects ORDER BY rowid", Found)
        except (sqlite3.Error, ValueError, msgspec.ValidationError) as error:
            raise self._damaged(error) from error

    def __del__(self) -> None:
        if hasattr(self, "_database"):
            self._database.close()

    def picture(self, name: str) -> bytes:
        query = "SELECT content FROM pictures WHERE name = ?"
        try:
            with self._lock:
                row = self._database.execute(query, (name,)).fetchone()
        except sqlite3.Error as error:
            raise self._damaged(error) from error
        if row is None:
            raise self._damaged(f"it has no {name}")
        return row[0]

    def pixels(self, name: str) -> np.ndarray:
        """A picture in BGR, or in grey if it was stored so."""
        pixels = cv2.imdecode(np.frombuffer(self.picture(name), np.uint8), cv2.IMREAD_UNCHANGED)
        if pixels is None:
            raise self._damaged(f"its {name} cannot be decoded")
        return pixels

    def _read(self, query: str, kind: type) -> list[Any]:
        return [
            msgspec.convert(json.loads(text), kind) for (text,) in self._database.execute(query)
        ]

    def _damaged(self, cause: object) -> EdgecountError:
        return EdgecountError(
            f"{self._path} cannot be read ({cause}); run the survey into that folder again, "
            "which keeps its corrections"
        )


def as_jpeg(bgr: np.ndarray) -> bytes:
    options = (cv2.IMWRITE_JPEG_QUALITY, 80, cv2.IMWRITE_JPEG_OPTIMIZE, 1)
    return cv2.imencode(".jpg", bgr, options)[1].tobytes()


def _row(value: object) -> tuple[str]:
    """Through `json`, since a file's name need not be Unicode."""
    return (json.dumps(msgspec.to_builtins(value)),)
