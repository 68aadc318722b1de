"""YOLO's text labels, and the files that describe a YOLO data set."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from edgecount.data.folders import child, entries, split_name
from edgecount.data.labels import Annotation, Annotations
from edgecount.data.text import Line, finite_number, read_lines, read_text
from edgecount_runtime.errors import EdgecountError, one_line

_ROW = "'class x y width height' or 'class x1 y1 x2 y2 x3 y3 ...'"


@dataclass(frozen=True)
class Description:
    """What `data.yaml`, or a plain list of class names, says."""

    names: dict[str, str] = field(default_factory=dict)  # by class number
    key_point_values: int | None = None  # how many numbers follow each box, if it says
    splits: dict[str, list[str]] = field(default_factory=dict)  # folders, or lists of images


def read_rows(path: Path) -> list[tuple[Line, list[float]]]:
    rows = [(line, line.numbers(line.text.split(), _ROW)) for line in read_lines(path)]
    # A tracker ends each row with a confidence and a track's number, which would make a triangle.
    tracked = all(len(row) == 7 and row[6] >= 1 and row[6].is_integer() for _, row in rows)
    return [(line, row[:6]) for line, row in rows] if tracked else rows


def read_yolo(path: Path, key_point_values: int) -> Annotations:
    annotations = []
    for line, row in read_rows(path):
        if key_point_values and len(row[5:]) - key_point_values not in (0, 1):
            raise line.unexpected(f"a box and {key_point_values} numbers for key points")
        is_pose = key_point_values or has_visibility_flags(row)
        annotations.append(_annotation(line, row[:5] if is_pose else row))
    return Annotations.of(annotations, relative=True)


def has_visibility_flags(row: list[float]) -> bool:
    """Each key point may end in 0, 1 or 2 for how visible it is. No polygon's corner lies at 2."""
    flags = set(row[7::3])
    return len(row) % 3 == 2 and 2 in flags and flags <= {0, 1, 2}


def _annotation(line: Line, row: list[float]) -> Annotation:
    number, *values = row
    if len(values) < 4 or len(values) == 7 or number < 0 or not number.is_integer():
        raise line.unexpected(_ROW)
    # Boxes whose line breaks were lost would pass for one polygon with a confidence.
    if len(row) % 10 == 0 and all(value.is_integer() for value in row[::5]):
        raise line.unexpected("each box on a line of its own")
    # An odd value at the end is a confidence, or else a track's number.
    last = values.pop() if len(values) % 2 else 1.0
    key, score = str(int(number)), last if 0 <= last <= 1 else 1.0
    # A box may overhang its image, but not by a whole image: those are pixels.
    if min(values) < -1 or max(values) > 2:
        raise line.unexpected("fractions of the image's size, from 0 to 1")
    if len(values) > 4:
        return Annotation.around(key, values, score)
    x, y, width, height = values
    if min(width, height) < 0:
        raise line.unexpected("a width and height that are not negative")
    return Annotation(key, x, y, width, height, score)


def describe(folders: Iterable[Path]) -> Description:
    """From the first of these folders that has a description."""
    for folder in folders:
        if path := _yaml_file(folder):
            return _read_yaml(path)
        if (path := child(folder, "classes.txt", "obj.names", "_darknet.labels")).is_file():
            return Description({str(n): row.text.strip() for n, row in enumerate(read_lines(path))})
    return Description()


def _yaml_file(folder: Path) -> Path | None:
    """It has one of the usual names, or else is the only one that names classes."""
    if (path := child(folder, "data.yaml", "data.yml", "dataset.yaml")).is_file():
        return path
    files = [p for p in entries(folder) if p.suffix.lower() in (".yaml", ".yml") and p.is_file()]
    naming = [path for path in files if b"\nnames:" in b"\n" + path.read_bytes()]
    return naming[0] if len(naming) == 1 else None


def _read_yaml(path: Path) -> Description:
    try:
        # The base loader keeps every value a string, so a class called "no" is not False.
        document = yaml.load(read_text(path), yaml.BaseLoader) or {}
    except (yaml.YAMLError, RecursionError) as error:
        raise EdgecountError(f"{path}: not valid YAML ({one_line(error)}); correct it") from error
    names = document.get("names", []) if isinstance(document, dict) else None
    if not isinstance(names, list | dict):
        raise EdgecountError(f"{path}: expected a list of classes, such as 'names: [car, bus]'")
    pairs = names.items() if isinstance(names, dict) else enumerate(names)
    return Description(
        {str(number): str(name) for number, name in pairs},
        _key_point_values(path, document["kpt_shape"]) if "kpt_shape" in document else None,
        {
            split: [str(place) for place in (given if isinstance(given, list) else [given])]
            for key, given in document.items()
            if (split := split_name(key)) and given and given not in ("null", "~")
        },
    )


def _key_point_values(path: Path, shape: Any) -> int:
    match [finite_number(str(side)) for side in shape]:
        case [float(points), float(values)] if 0 <= points * values < 1e6:
            return int(points * values)
    raise EdgecountError(f"{path}: kpt_shape is {shape!r}; write it like [17, 3]")
