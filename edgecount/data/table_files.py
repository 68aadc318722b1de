"""CSV files that label many images at once: VIA's, and the TensorFlow form that Roboflow writes."""

import json
from collections import defaultdict
from pathlib import Path
from typing import Any

from edgecount.data.text import Row, read_table
from edgecount_runtime.zones.annotation_tools import (
    Export,
    Figure,
    Page,
    naming,
    parse_export,
    rectangle,
)

_CORNERS = ("xmin", "ymin", "xmax", "ymax")
_Record = tuple[Row, dict[str, str]]


def read_table_export(path: Path) -> Export | None:
    """None if the header is of neither kind."""
    (header, *rows), separator = read_table(path)
    names = [name.lower().lstrip("#") for name in header.fields]
    records = [(row, dict(zip(names, row.fields, strict=False))) for row in rows]
    if {"filename", "region_shape_attributes"} <= set(names):
        return parse_export({"_via_img_metadata": _as_via_json(records)}, str(path))
    if not {"filename", *_CORNERS} <= set(names):
        return None
    if long := [row for row in rows if len(row.fields) > len(names)]:
        raise long[0].line.unexpected(f"the {len(names)} columns {separator.join(names)!r}")
    return Export("Roboflow CSV", _boxes(records), [])


def _as_via_json(records: list[_Record]) -> dict[str, Any]:
    files: dict[str, Any] = {}
    for row, cells in records:
        try:
            name = cells["filename"]
            shape = json.loads(cells["region_shape_attributes"])
            attributes = json.loads(cells.get("region_attributes") or "{}")
        except (KeyError, ValueError, RecursionError):
            raise row.line.unexpected("a file's name and a shape, as VIA writes them") from None
        regions = files.setdefault(name, {"filename": name, "regions": []})["regions"]
        if shape != {}:  # which is the one row of an image with no regions
            regions.append({"shape_attributes": shape, "region_attributes": attributes})
    return files


def _boxes(records: list[_Record]) -> list[Page]:
    figures: defaultdict[str, list[Figure]] = defaultdict(list)
    sizes = {}
    for row, cells in records:
        name, line = cells.get("filename", ""), row.line
        corners = line.numbers((cells.get(key, "") for key in _CORNERS), "four corners in pixels")
        with naming(f"{line.path}, line {line.number}"):
            figures[name].append(Figure("area", rectangle(*corners), cells.get("class", "")))
        if cells.get("width") and cells.get("height"):
            width, height = line.numbers((cells["width"], cells["height"]), "the image's size")
            sizes[name] = (int(width), int(height))
    return [Page(name, boxes, sizes.get(name)) for name, boxes in figures.items()]
