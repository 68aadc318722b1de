"""The VGG Image Annotator, version 3: its project file and its JSON export."""

from typing import Any

import msgspec
import numpy as np

from edgecount_runtime.zones.annotation_tools.figures import (
    Figure,
    Kind,
    Page,
    ellipse,
    naming,
    rectangle,
)
from edgecount_runtime.zones.annotation_tools.via import label_among

_POINT, _RECTANGLE, _CIRCLE, _ELLIPSE, _LINE, _POLYLINE, _POLYGON, _EXTREMES = range(1, 9)


class _Attribute(msgspec.Struct):
    aname: str
    options: dict[str, str] = {}


class _File(msgspec.Struct):
    fname: str


class _View(msgspec.Struct):
    fid_list: list[int | str]


class _Region(msgspec.Struct):
    vid: int | str  # its view
    xy: list[float] = []  # the kind of shape, and then its measures; none for a note on the image
    av: dict[str, Any] = {}  # attribute → value


class _Project(msgspec.Struct):
    file: dict[str, _File]
    view: dict[str, _View]
    metadata: dict[str, _Region]
    attribute: dict[str, _Attribute] = {}


def recognises(document: Any) -> bool:
    return isinstance(document, dict) and {"file", "view", "metadata"} <= set(document)


def pages(document: dict[str, Any]) -> list[Page]:
    project = msgspec.convert(document, _Project)
    figures: dict[str, list[Figure]] = {key: [] for key in project.file}
    for key, region in project.metadata.items():
        if not region.xy:
            continue
        with naming(f"region {key}"):
            (file,) = project.view[str(region.vid)].fid_list
            given = [(project.attribute[number], value) for number, value in region.av.items()]
            values = {item.aname: item.options.get(str(value), value) for item, value in given}
            figures[str(file)].append(Figure(*_outline(region.xy), label_among(values), values))
    return [Page(file.fname, figures[key]) for key, file in project.file.items()]


def _outline(xy: list[float]) -> tuple[Kind, np.ndarray]:
    shape, *measures = xy
    if shape == _RECTANGLE:
        x, y, width, height = measures
        return "area", rectangle(x, y, x + width, y + height)
    if shape in (_CIRCLE, _ELLIPSE):
        x, y, radius_x, radius_y = measures if shape == _ELLIPSE else [*measures, *measures[2:]]
        return "area", ellipse(x, y, radius_x, radius_y)
    kinds: dict[float, Kind] = {_POINT: "dots", _POLYGON: "area", _EXTREMES: "extent"}
    kinds |= {_LINE: "line", _POLYLINE: "line"}
    if shape not in kinds:
        raise ValueError(f"shape {shape:g} is not understood")
    return kinds[shape], np.reshape(measures, (-1, 2))
