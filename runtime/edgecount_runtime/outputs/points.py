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

from edgecount_runtime.bundle import Bundle
from edgecount_runtime.detection.result import Result
from edgecount_runtime.errors import ImageError
from edgecount_runtime.geometry.objects import Objects
from edgecount_runtime.outputs.geojson import geojson_lines
from edgecount_runtime.outputs.label_notes import LabelNotes
from edgecount_runtime.outputs.text import spreadsheet_text
from edgecount_runtime.system.files import make_folder, replacing

_MILLISECOND, _TICK = 1_000_000, 100  # in nanoseconds; Windows keeps times in ticks


class PointsWriter:
    """Writes each result as NAME.csv, and a GeoTIFF's as NAME.geojson too.

    Unless `overwrite` is set, it replaces only what it wrote itself and nobody has changed since.
    It knows such a file by a checksum of its content, kept in the digits of its modification time
    that are below a millisecond. So the folder needs no list of them, and a file system with
    coarser times errs on the safe side. The folder also gets the `LabelNotes`.
    """

    def __init__(self, folder: Path, bundle: Bundle, overwrite: bool = False) -> None:
        make_folder(folder)
        self._folder, self._overwrite, self._notes = folder, overwrite, LabelNotes(folder, bundle)
        self._classes = bundle.manifest.class_names
        self._about = {"labelled_by": bundle.name, "licence": bundle.manifest.licence}

    def write(self, name: str, result: Result) -> list[Path]:
        """Returns the files. It raises an ImageError, since a batch can go on with other images."""
        path, objects = self._folder / f"{name}.csv", result.objects
        if objects is None:
            raise ImageError(f"{path} is not written: this count has no positions")
        files = {path: partial(object_lines, objects, self._classes)}
        if result.map_points is not None:
            files[self._folder / f"{name}.geojson"] = partial(
                self._geojson, result.map_points, objects
            )
        for path, lines in files.items():
            self._write(name, path, lines)
        return list(files)

    def _geojson(self, degrees: Iterable[Sequence[float]], objects: Objects) -> Iterator[str]:
        def properties(index: int) -> dict[str, object]:
            x, y = objects.xy[index].round(2).tolist()
            sides = objects.size[index].tolist()
            width, height = (round(side, 2) if math.isfinite(side) else None for side in sides)
            name, score = (
                self._classes[objects.class_id[index]],
                round(float(objects.score[index]), 3),
            )
            return {"x": x, "y": y, "class": name, "score": score, "width": width, "height": height}

        return geojson_lines(((at, properties(n)) for n, at in enumerate(degrees)), self._about)

    def _write(self, name: str, path: Path, lines: Callable[[], Iterable[str]]) -> None:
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
            self._notes.cover(name)  # first, so that a kill leaves no label without them


def object_lines(objects: Objects, classes: Sequence[str]) -> Iterator[str]:
    """Our label format. An unknown class or size is left empty."""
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
