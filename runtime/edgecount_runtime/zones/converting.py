"""Zones that were drawn in other tools, turned into GeoJSON."""

import math
from collections import Counter
from typing import Any

import numpy as np

from edgecount_runtime.errors import EdgecountError
from edgecount_runtime.zones.annotation_tools import Figure, Page
from edgecount_runtime.zones.geojson import lower_keys

_BAY = "bay"  # a shape with this label holds one vehicle
_CLOSED = 0.2  # of a polyline's lesser extent: ends that are nearer were meant to meet


def from_pages(pages: list[Page]) -> dict[str, Any]:
    """An annotation tool's export. Shapes are named after their labels, and numbered if need be."""
    drawn = [page for page in pages if page.figures]
    if len(drawn) != 1:
        raise EdgecountError(f"it has shapes on {len(drawn)} images; draw the zones on one")
    figures = drawn[0].figures or []
    totals, seen = Counter(figure.label for figure in figures), Counter[str]()
    features = []
    for figure in figures:
        seen[figure.label] += 1
        numbered = f"{figure.label}-{seen[figure.label]}"
        name = figure.label and (numbered if totals[figure.label] > 1 else figure.label)
        features.append(_from_figure(figure, name))
    return {"features": features, "image_size": drawn[0].size}


def from_corner_lists(content: Any) -> Any:
    """Ultralytics' parking tool and Roboflow's PolygonZone. Anything else is returned as it is."""
    match content:
        case [{"points": _}, *_]:
            return [
                _polygon(bay.get("points"), {"name": f"{_BAY}-{number}", "capacity": 1} | bay)
                for number, bay in enumerate(map(lower_keys, content), 1)
            ]
        case [[[_, _] | {"x": _}, *_], *_]:
            return [_polygon(corners, {}) for corners in content]
        case [[int() | float(), _] | {"x": _}, *_]:
            return _polygon(content, {})
    return content


def _from_figure(figure: Figure, name: str) -> dict[str, Any]:
    given = {key: value for key, value in lower_keys(figure.properties).items() if value}
    properties = {"capacity": 1 if figure.label.lower() == _BAY else None} | given
    if given.get("name", figure.label) == figure.label:
        properties["name"] = name
    if figure.kind == "area" or (figure.kind == "line" and _is_outline(figure, properties)):
        return _polygon(figure.points.tolist(), properties)
    if figure.kind == "line":
        line = {"type": "LineString", "coordinates": figure.points.tolist()}
        return {"properties": properties, "geometry": line}
    raise EdgecountError(f"{name or 'a shape'} has no outline; draw it as a polygon or a line")


def _is_outline(line: Figure, properties: dict[str, Any]) -> bool:
    """A polyline that was closed by hand. One that names its directions is still meant to count."""
    gap, across = math.dist(line.points[0], line.points[-1]), np.ptp(line.points, axis=0).min()
    has_directions = "forward" in properties or "backward" in properties
    return len(line.points) > 3 and gap < _CLOSED * across and not has_directions


def _polygon(corners: Any, properties: dict[str, Any]) -> dict[str, Any]:
    if isinstance(corners, list):
        corners = [[c.get("x"), c.get("y")] if isinstance(c, dict) else c for c in corners]
    return {"properties": properties, "geometry": {"type": "Polygon", "coordinates": [corners]}}
