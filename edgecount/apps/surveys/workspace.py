"""The slow steps for each photo, kept in the output folder so that a survey can resume."""

import functools
import hashlib
import io
import math
import sqlite3
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from edgecount.apps.surveys import matching
from edgecount.apps.surveys.dots import objects_of
from edgecount.apps.surveys.photos import SurveyPhoto
from edgecount_runtime import Counter, EdgecountError, ImageError, Objects
from edgecount_runtime.images import Scaling, blankness, read_image
from edgecount_runtime.system import make_folder

Arrays = dict[str, np.ndarray]

_FEATURES_HELD = 200  # photos; about 40 kB each
_VERSION = 2  # of what is stored, and of the methods that make it
_GSD_STEP = 1.02  # so that a photo placed a little differently need not be counted again
_SEAL = hashlib.sha256().digest_size


class Workspace:
    def __init__(self, folder: Path, database: sqlite3.Connection) -> None:
        self._folder, self._database = folder, database
        self._committed = time.monotonic()
        self.counted = 0  # photos that were counted in this run, and not in an earlier one
        self.features = functools.lru_cache(_FEATURES_HELD)(self._features)

    def match(self, first: SurveyPhoto, second: SurveyPhoto) -> np.ndarray | None:
        def find() -> dict[str, Any]:
            points = matching.match(self.features(first), self.features(second), max(second.size))
            return {} if points is None else {"points": points}

        key = f"tie {file_key(first.path)} {file_key(second.path)}"
        return self.recall(key, find).get("points")

    def count(self, counter: Counter, path: Path, gsd: float | None) -> Objects:
        """At this ground sample distance, unless the counter was given a scale or can use none."""
        scaling = counter.scaling
        if gsd is None or scaling.factor or scaling.gsd or not scaling.model_gsd:
            gsd = None
        else:
            gsd = _GSD_STEP ** round(math.log(gsd, _GSD_STEP))

        def count() -> dict[str, Any]:
            objects = objects_of(counter, counter.count(path, gsd=gsd))
            self.counted += 1
            return asdict(objects)

        how = (counter.variant.sha256, counter.bundle.manifest, scaling, counter.min_score, gsd)
        return Objects(**self.recall(f"objects {file_key(path)} {how}", count))

    def folder_for(self, key: str) -> Path:
        return self._folder / _digest(key)[:16]

    def recall(
        self,
        key: str,
        make: Callable[[], Mapping[str, Any]],
        is_sound: Callable[[Arrays], bool] = lambda _: True,
    ) -> Arrays:
        """What an earlier run stored under this key, if that is still whole, or else new arrays."""
        query = "SELECT CAST(arrays AS BLOB) FROM steps WHERE key = ?"
        row = self._database.execute(query, (_digest(key),)).fetchone()
        packed = row[0][_SEAL:] if row and row[0] else b""
        if packed and row[0] == _sealed(packed):
            arrays: dict[str, Any] = dict(np.load(io.BytesIO(packed)))
            if is_sound(arrays):
                return arrays
        arrays = {name: np.asarray(value) for name, value in make().items()}
        np.savez(file := io.BytesIO(), **arrays)
        self._database.execute(
            "REPLACE INTO steps VALUES (?, ?)", (_digest(key), _sealed(file.getvalue()))
        )
        if time.monotonic() - self._committed > 1:
            self._database.commit()
            self._committed = time.monotonic()
        return arrays

    def _features(self, photo: SurveyPhoto) -> matching.Features:
        def find() -> dict[str, Any]:
            picture = reduced(photo, matching.SIDE / max(photo.size))
            if fault := blankness(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)):
                raise ImageError(fault)
            return matching.find_features(picture, photo.size)._asdict()

        return matching.Features(**self.recall(f"features {file_key(photo.path)}", find))


@contextmanager
def open_workspace(output: Path) -> Iterator[Workspace]:
    folder = output / ".progress"
    make_folder(folder)
    try:
        _drop_if_damaged(folder / "steps.sqlite")
        with closing(sqlite3.connect(folder / "steps.sqlite")) as database:
            database.execute("CREATE TABLE IF NOT EXISTS steps (key TEXT PRIMARY KEY, arrays BLOB)")
            try:
                yield Workspace(folder, database)
            finally:
                database.commit()
    except sqlite3.Error as error:
        raise EdgecountError(
            f"{folder}: {error}; check that the disk has room and that no other survey writes "
            "there, or delete that folder to start afresh"
        ) from error


def _drop_if_damaged(path: Path) -> None:
    """All that it holds can be made again."""
    with closing(sqlite3.connect(path)) as database:
        try:
            whole = database.execute("PRAGMA quick_check(1)").fetchone() == ("ok",)
        except sqlite3.OperationalError:  # it is locked, or the disk is at fault
            raise
        except (sqlite3.DatabaseError, UnicodeError):
            whole = False
    if not whole:
        path.unlink()


def reduced(photo: SurveyPhoto, factor: float) -> np.ndarray:
    """The upright photo in RGB, never enlarged."""
    return read_image(photo.path, Scaling(factor=min(factor, 1.0)))


def file_key(path: Path) -> str:
    status = path.stat()
    return f"{path.resolve()} {status.st_size} {status.st_mtime_ns}"


def _sealed(packed: bytes) -> bytes:
    return hashlib.sha256(packed).digest() + packed


def _digest(key: str) -> str:
    return hashlib.sha256(f"{_VERSION} {key}".encode(errors="backslashreplace")).hexdigest()
