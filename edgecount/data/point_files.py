"""Our own label format: a CSV file with a row for each object, in pixels."""

import math
import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from edgecount.data.labels import NO_CLASS, Annotation, Annotations
from edgecount.data.text import Row, finite_number, read_table
from edgecount_runtime import Objects
from edgecount_runtime.errors import EdgecountError
from edgecount_runtime.outputs import object_lines
from edgecount_runtime.system import write_file

_GUARD = re.compile(r"^'(?=[=+\-@])")  # what keeps a spreadsheet from running a name as a formula


def write_points(path: str | Path, points: ArrayLike) -> None:
    """Write N×2 `points` as CSV, to a hundredth of a pixel. The folders of `path` are made."""
    rows = np.asarray(points, float)
    if rows.size and (rows.shape[1:] != (2,) or not np.isfinite(rows).all()):
        raise ValueError(f"points must be N×2 finite numbers; these have shape {rows.shape}")
    write_file(Path(path), "x,y\n" + "".join(f"{x:.2f},{y:.2f}\n" for x, y in rows.reshape(-1, 2)))


def objects_csv(objects: Objects, classes: Sequence[str]) -> str:
    if not np.isfinite(objects.xy).all():
        raise EdgecountError("a position in `objects` is not a finite number; correct it")
    if classes and (objects.class_id >= len(classes)).any():
        raise EdgecountError(f"`objects` has class ids past the {len(classes)} of `classes`")
    return "".join(object_lines(objects, classes))


def read_points(path: Path) -> Annotations:
    rows, separator = read_table(path)
    if not rows:
        return Annotations()
    # numpy.savetxt starts its header with "# ".
    names = [name.lower().removeprefix("# ") for name in rows[0].fields]
    if names.count("x") == names.count("y") == 1:
        rows = rows[1:]
    elif len(names) == 2 and finite_number(names[0].replace(",", ".")) is not None:
        names = ["x", "y"]
    else:
        raise rows[0].line.unexpected("a header that names one column x and one y")
    if separator != ",":
        _check_no_thousands(rows, names)
    annotations = Annotations.of([_annotation(row, names, separator) for row in rows])
    return annotations if rows or "width" in names else Annotations()


def _check_no_thousands(rows: list[Row], names: list[str]) -> None:
    """Where the comma may be the decimal mark, 1.024 may be a thousand and 24."""
    columns = names.index("x"), names.index("y")
    cells = [(row.line, cell) for row in rows for n in columns for cell in row.fields[n : n + 1]]
    for mark in ".,":
        marked = [(line, cell) for line, cell in cells if mark in cell]
        # Without plain numbers beside it, 12.345 is just a position near the corner.
        pattern = r"[1-9]\d?.\d{3}" if len(marked) < len(cells) else r"[1-9].\d{3}"
        if marked and all(re.fullmatch(pattern, cell) for _, cell in marked):
            line, cell = marked[0]
            raise line.error(f"{cell} may have a thousands separator; save the file without them")


def _annotation(row: Row, names: list[str], separator: str) -> Annotation:
    line = row.line
    if not max(names.index("x"), names.index("y")) < len(row.fields) <= len(names):
        raise line.unexpected(f"the {len(names)} columns {separator.join(names)!r}")
    cells = dict(zip(names, row.fields, strict=False))

    def numbers(columns: Sequence[str], expected: str) -> list[float]:
        values = [cells.get(column, "") for column in columns]
        if separator != ",":  # spreadsheets use another where the comma is the decimal mark
            values = [value.replace(",", ".") for value in values]
        return line.numbers(values, expected)

    x, y = numbers(("x", "y"), "x and y as plain numbers, such as 1024.5")
    width = height = math.nan
    if {"width", "height"} <= set(names) and (cells.get("width") or cells.get("height")):
        width, height = numbers(("width", "height"), "width and height as numbers, or both empty")
        if min(width, height) < 0:
            raise line.unexpected("a width and height that are not negative")
    (score,) = numbers(["score"], "the score as a number, or empty") if cells.get("score") else [1]
    key = _GUARD.sub("", cells.get("class", NO_CLASS))
    return Annotation(key, x, y, width, height, score)
