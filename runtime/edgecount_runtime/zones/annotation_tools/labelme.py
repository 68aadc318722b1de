"""LabelMe's JSON, a file for each image."""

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
    stated_size,
)


class _Shape(msgspec.Struct):
    label: str
    points: list[tuple[float, float]]
    shape_type: str | None = None  # early versions drew only polygons
    group_id: int | None = None


def recognises(document: Any) -> bool:
    return isinstance(document, dict) and isinstance(document.get("shapes"), list)


def pages(document: dict[str, Any]) -> list[Page]:
    figures = []
    for number, given in enumerate(document["shapes"], 1):
        with naming(f"shape {number}"):
            shape = msgspec.convert(given, _Shape, strict=False)
            group = "" if shape.group_id is None else str(shape.group_id)
            figures.append(Figure(*_outline(shape), shape.label.strip(), given, group))
    size = stated_size(document.get("imageWidth"), document.get("imageHeight"))
    return [Page(str(document.get("imagePath", "")), figures, size)]


def _outline(shape: _Shape) -> tuple[Kind, np.ndarray]:
    match shape.shape_type or "polygon", shape.points:
        case "rectangle", [first, second]:
            return "area", rectangle(*first, *second)
        case "circle", [centre, edge]:
            return "area", ellipse(*centre, math.dist(centre, edge), math.dist(centre, edge))
        case "polygon" | "rectangle" | "oriented_rectangle" | "rotation", [_, _, _, *_]:
            return "area", np.array(shape.points)
        case "line" | "linestrip", [_, _, *_]:
            return "line", np.array(shape.points)
        case "point" | "points", _:
            return "dots", np.array(shape.points)
        case "mask", [_, _]:
            return "extent", np.array(shape.points)
    raise ValueError(f"a {shape.shape_type!r} of {len(shape.points)} points is not understood")
