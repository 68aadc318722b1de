"""Objects as label files, which a person may correct, and which must then never be replaced."""

import csv
import io
import math
import os
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np

from edgecount_runtime.bundle.manifest import Manifest
from edgecount_runtime.detection.result import Result
from edgecount_runtime.errors import ImageError
from edgecount_runtime.geometry.objects import Objects
from edgecount_runtime.outputs.geojson import geojson_lines
from edgecount_runtime.outputs.text import spreadsheet_text
from edgecount_runtime.system.files import make_folder, replacing

_MILLISECOND, _TICK = 1_000_000, 100  # in nanoseconds; Windows keeps times in ticks


class PointsWriter:
    """Writes each result as NAME.csv, and a GeoTIFF's as NAME.geojson too.

    Unless `overwrite` is set, it replaces only what it wrote itself and nobody has changed since.
    It knows such a file by a checksum of its content, kept in the digits of its modification time
    that are below a millisecond. So the folder holds nothing but labels, and a file system with
    coarser times errs on the safe side.
    """

    def __init__(self, folder: Path, manifest: Manifest, overwrite: bool = False) -> None:
        make_folder(folder)
        self._folder, self._overwrite = folder, overwrite
        self._classes = manifest.class_names if manifest.format_version > 1 else None

    def write(self, name: str, result: Result) -> None:
        """Raises an ImageError, since a batch can go on with its other images."""
        path, objects = self._folder / f"{name}.csv", result.objects
        if objects is None:
            raise ImageError(f"{path} is not written: the objects need a larger `max_memory`")
        if self._classes:
            self._write(path, partial(object_lines, objects, self._classes))
        else:
            self._write(path, partial(point_lines, objects.xy))
        if result.map_points is not None:
            lines = partial(geojson_lines, result.map_points, objects, self._classes)
            self._write(self._folder / f"{name}.geojson", lines)

    def _write(self, path: Path, lines: Callable[[], Iterable[str]]) -> None:
        if not self._overwrite and path.is_file():
            stored = _checksum(path)
            if path.stat().st_mtime_ns % _MILLISECOND != _stamp(stored):
                if stored == _crc(line.encode() for line in lines()):
                    return
                raise ImageError(
                    f"{path} may hold corrected labels, so it is left as it is; "
                    "write to another folder, or give `overwrite=True`"
                )
        with replacing(path) as scratch:
            with scratch.open("w", encoding="utf-8", newline="") as file:
                file.writelines(lines())
            written = scratch.stat().st_mtime_ns
            stamped = written - written % _MILLISECOND + _stamp(_checksum(scratch))
            with suppress(OSError):  # some shares refuse, and the file is then a stranger's
                os.utime(scratch, ns=(stamped, stamped))


def point_lines(points: np.ndarray) -> Iterator[str]:
    """Our label format with positions only, to a hundredth of a pixel."""
    yield "x,y\n"
    for x, y in points:
        yield f"{x:.2f},{y:.2f}\n"


def object_lines(objects: Objects, classes: Sequence[str]) -> Iterator[str]:
    """Our label format in full. An unknown class or size is left empty."""
    yield "x,y,class,score,width,height\n"
    names = [_field(name) for name in classes]
    rows = zip(objects.xy, objects.size, objects.class_id, objects.score, strict=True)
    for (x, y), size, class_id, score in rows:
        name = names[class_id] if names and class_id >= 0 else ""
        width, height = (f"{side:.2f}" if math.isfinite(side) else "" for side in size)
        yield f"{x:.2f},{y:.2f},{name},{score:.3f},{width},{height}\n"


def _field(name: str) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="").writerow([spreadsheet_text(name)])
    return text.getvalue()


def _stamp(checksum: int) -> int:
    """Never 0, which is what every file has where times are coarse."""
    return _TICK * (1 + checksum % (_MILLISECOND // _TICK - 1))


def _checksum(path: Path) -> int:
    with path.open("rb") as file:
        return _crc(file)


def _crc(parts: Iterable[bytes]) -> int:
    checksum = 0
    for part in parts:
        checksum = zlib.crc32(part, checksum)
    return checksum
