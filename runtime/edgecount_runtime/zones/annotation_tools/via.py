"""The VGG Image Annotator, versions 1 and 2: its JSON export and its project file."""

import math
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

# Users name the attributes themselves.
_CLASS_ATTRIBUTES = ("class", "label", "category", "type", "name")


class _Region(msgspec.Struct):
    shape_attributes: dict[str, Any]
    region_attributes: dict[str, Any] = {}


class _File(msgspec.Struct):
    filename: str
    regions: list[_Region] | dict[str, _Region]


def recognises(document: Any) -> bool:
    if not isinstance(document, dict):
        return False
    first = next(iter(document.values()), None)
    return "_via_img_metadata" in document or (isinstance(first, dict) and "regions" in first)


def pages(document: dict[str, Any]) -> list[Page]:
    files = msgspec.convert(document.get("_via_img_metadata", document), dict[str, _File])
    found = []
    for file in files.values():
        regions = file.regions.values() if isinstance(file.regions, dict) else file.regions
        figures = []
        for number, region in enumerate(regions, 1):
            with naming(f"image {file.filename}, region {number}"):
                attributes = region.region_attributes
                kind, points = _outline(region.shape_attributes)
                figures.append(Figure(kind, points, label_among(attributes), attributes))
        found.append(Page(file.filename, figures))
    return found


def label_among(attributes: dict[str, Any]) -> str:
    """The attribute that is named like a class, or else the only one."""
    given = {name.strip().lower(): value for name, value in attributes.items()}
    given.pop("capacity", None)
    named = [given[name] for name in _CLASS_ATTRIBUTES if given.get(name)]
    value = next(iter(named or (given.values() if len(given) == 1 else [])), "")
    if isinstance(value, dict):  # tick boxes
        value = next((option for option, ticked in value.items() if ticked), "")
    return str(value).strip()


def _outline(shape: dict[str, Any]) -> tuple[Kind, np.ndarray]:
    def numbers(*names: str) -> list[float]:
        return [float(shape[name]) for name in names]

    match name := shape["name"]:
        case "rect":
            x, y, width, height = numbers("x", "y", "width", "height")
            return "area", rectangle(x, y, x + width, y + height)
        case "circle":
            return "area", ellipse(*numbers("cx", "cy", "r", "r"))
        case "ellipse":
            x, y, radius_x, radius_y = numbers("cx", "cy", "rx", "ry")
            degrees = math.degrees(float(shape.get("theta", 0)))
            return "area", ellipse(x, y, radius_x, radius_y, degrees)
        case "polygon" | "polyline":
            corners = np.array([shape["all_points_x"], shape["all_points_y"]], float).T
            return "area" if name == "polygon" else "line", corners
        case "point":
            return "dots", np.array([numbers("cx", "cy")])
    raise ValueError(f"the shape {name!r} is not understood")
