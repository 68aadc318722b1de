"""Zones and counting lines as GeoJSON."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from edgecount_runtime.errors import EdgecountError
from edgecount_runtime.ground import PointsPlane
from edgecount_runtime.zones.annotation_tools.figures import FARTHEST
from edgecount_runtime.zones.shapes import Line, Polygons, Shape, Size, Zone

_SEQUENCES = (list, tuple, np.ndarray)


class Drawing(NamedTuple):
    """What a zones file holds."""

    zones: list[Zone]
    lines: list[Line]
    size: Size | None = None
    crs: str | None = None
    ground: PointsPlane | None = None


def parse_geojson(content: Any) -> Drawing:
    """Errors say what is wrong and where, and leave it to the caller to name the file."""
    document = lower_keys(content)
    size = checked_size(document.get("image_size"))
    ground = _ground(document.get("ground"), size)
    alone = [] if ground and not document.keys() & {"geometry", "coordinates"} else [document]
    listed = document.get("features", document.get("geometries", alone))
    features = content if isinstance(content, list | tuple) else listed
    if not isinstance(features, list | tuple) or not (features or ground):
        raise EdgecountError("it holds no features; give a GeoJSON FeatureCollection of polygons")
    parsed = [_feature(lower_keys(item), number) for number, item in enumerate(features, 1)]
    zones = [item for item in parsed if isinstance(item, Zone)]
    lines = [item for item in parsed if isinstance(item, Line)]
    check_names(zones, "zones", "rename them, or make a MultiPolygon")
    check_names(lines, "lines", "rename them")
    crs = lower_keys(lower_keys(document.get("crs")).get("properties")).get("name")
    return Drawing(zones, lines, size, str(crs) if crs else None, ground)


def format_geojson(drawing: Drawing) -> dict[str, Any]:
    features = [*map(_zone_feature, drawing.zones), *map(_line_feature, drawing.lines)]
    document: dict[str, Any] = {"type": "FeatureCollection"}
    if drawing.size:
        document["image_size"] = list(drawing.size)
    if drawing.crs:
        document["crs"] = {"type": "name", "properties": {"name": drawing.crs}}
    if ground := drawing.ground:
        pairs = zip(ground.pixels.tolist(), ground.metres.tolist(), strict=True)
        document["ground"] = [{"pixel": pixel, "metres": metres} for pixel, metres in pairs]
    return document | {"features": features}


def lower_keys(mapping: Any) -> dict[str, Any]:
    """GIS programs export `Name` and `CAPACITY` too."""
    mapping = getattr(mapping, "__geo_interface__", mapping)
    if not isinstance(mapping, Mapping):
        return {}
    return {str(key).strip().lower(): value for key, value in mapping.items()}


def named_zone(shape: Shape, properties: dict[str, Any], default_name: str) -> Zone:
    name = _text(properties.get("name")) or default_name
    capacity, truth = _capacity(properties.get("capacity")), _text(properties.get("truth"))
    return Zone(name, shape, capacity, _classes(properties), truth)


def check_names(items: Sequence[Zone | Line], kind: str, remedy: str) -> None:
    if cut := next((item.name for item in items if "\0" in item.name), None):
        raise EdgecountError(f"the name {cut!r} holds a NUL character; remove it")
    for name, times in Counter(item.name for item in items).most_common(1):
        if times > 1:
            raise EdgecountError(f"{times} {kind} are named {name!r}; {remedy}")


def _feature(feature: dict[str, Any], number: int) -> Zone | Line:
    properties = lower_keys(feature.get("properties", feature.get("attributes")))
    name = _text(properties.get("name")) or _text(feature.get("id"))
    try:
        kind, coordinates = _geometry(lower_keys(feature.get("geometry", feature)))
        match kind.lower(), coordinates:
            case "polygon", rings:
                return named_zone(_polygons([rings]), properties, name or f"zone-{number}")
            case "multipolygon", parts:
                return named_zone(_polygons(parts), properties, name or f"zone-{number}")
            # QGIS saves each line of a shapefile as a MultiLineString.
            case ("linestring", corners) | ("multilinestring", [corners]):
                return _line(corners, properties, name or f"line-{number}")
            case "multilinestring", _:
                raise EdgecountError("the line is in several parts; draw it as one LineString")
            case _:
                found = f"a {kind}" if kind else "missing"
                raise EdgecountError(
                    f"the geometry is {found}; give a GeoJSON Polygon, MultiPolygon or LineString"
                )
    except EdgecountError as fault:
        raise EdgecountError(f"feature {number}: {fault}") from None


def _geometry(geometry: dict[str, Any]) -> tuple[str, Any]:
    # ArcGIS writes its own form of JSON unless it is told otherwise.
    for key, kind in (("rings", "polygon"), ("paths", "multilinestring")):
        if key in geometry:
            return kind, geometry[key]
    return _text(geometry.get("type")), geometry.get("coordinates")


def _text(value: Any) -> str:
    return "" if value is None else str(value).strip()


def _capacity(value: Any) -> float | None:
    if not _text(value):
        return None
    try:
        capacity = float(str(value))
    except ValueError:
        capacity = math.nan
    # Whole numbers only, which also keeps "1.200" from being read as 1.2.
    if not (capacity >= 1 and capacity.is_integer()) or (isinstance(value, str) and "." in value):
        raise EdgecountError(
            f"the capacity is {value!r}; give a whole number above zero, or leave it out"
        )
    return int(capacity)


def _classes(properties: dict[str, Any]) -> tuple[str, ...] | None:
    """A GIS or an annotation tool has only text to keep a list in, and leaves it empty for all."""
    value = properties.get("classes")
    names = value.split(",") if isinstance(value, str) else () if value is None else value
    if not isinstance(names, list | tuple) or not all(isinstance(name, str) for name in names):
        raise EdgecountError(f'the classes are {value!r}; write them like ["car", "bus"]')
    return tuple(filter(None, map(str.strip, names))) or None


def _ground(points: Any, size: Size | None) -> PointsPlane | None:
    if points is None or (isinstance(points, list) and not points):
        return None
    pixels, metres = [], []
    for number, point in enumerate(points if isinstance(points, list | tuple) else [None], 1):
        match lower_keys(point):
            case {"pixel": [_, _] as pixel, "metres": [_, _] as place}:
                pixels.append(pixel)
                metres.append(place)
            case _:
                raise EdgecountError(
                    f"ground point {number} lacks its pixel or its metres; "
                    'write a list of points like {"pixel": [320, 200], "metres": [3.5, 20]}'
                )
    return PointsPlane(pixels, metres, size)


def _polygons(parts: Any) -> Polygons:
    try:
        polygons = Polygons([[_ring(ring) for ring in part] for part in parts])
        if not (polygons.parts and all(polygons.parts)):
            raise ValueError
    except (TypeError, ValueError, LookupError, OverflowError):
        raise EdgecountError(
            "the coordinates are not rings of corners; write them like [[[0, 0], [9, 0], [9, 9]]]"
        ) from None
    return polygons


def _ring(corners: Any) -> np.ndarray:
    ring = _corners(corners)
    if len(ring) < 3 or _in_a_line(ring):
        raise EdgecountError(
            "the polygon has no area; give three or more corners that are not in a line"
        )
    return np.array(ring)


def _in_a_line(corners: list[tuple[float, float]]) -> bool:
    (x0, y0), (x1, y1) = corners[0], max(corners, key=partial(math.dist, corners[0]))
    slack = 1e-12 * ((x1 - x0) ** 2 + (y1 - y0) ** 2)
    return all(abs((x - x0) * (y1 - y0) - (y - y0) * (x1 - x0)) <= slack for x, y in corners)


def _line(corners: Any, properties: dict[str, Any], name: str) -> Line:
    try:
        points = np.array(_corners(corners)).reshape(-1, 2)
    except (TypeError, ValueError, LookupError, OverflowError):
        raise EdgecountError(
            "the geometry is a LineString, but not a list of corners like [[0, 5], [9, 5]]"
        ) from None
    # A double click leaves a corner twice, and a segment of no length has no direction.
    points = points[np.diff(points, axis=0, prepend=np.nan).any(axis=1)]
    if len(points) < 2:
        raise EdgecountError("the line has no length; give two or more different corners")
    forward, backward = (_text(properties.get(way)) or way for way in ("forward", "backward"))
    if forward == backward:
        raise EdgecountError(f"both directions are named {forward!r}; rename one")
    return Line(name, points, forward, backward, _classes(properties))


def _corners(corners: Any) -> list[tuple[float, float]]:
    """In plain Python, which for a thousand small rings is several times as fast as arrays."""
    points = []
    for corner in corners:
        if not isinstance(corner, _SEQUENCES):
            raise TypeError
        x, y = float(corner[0]), float(corner[1])
        if not (abs(x) < FARTHEST and abs(y) < FARTHEST):
            raise EdgecountError("a coordinate is not a finite number on any map; correct it")
        points.append((x, y))
    return points


def checked_size(size: Any) -> Size | None:
    match size:
        case None:
            return None
        case [int() | float(), int() | float()] if all(1 <= side < FARTHEST for side in size):
            return round(size[0]), round(size[1])
    raise EdgecountError(f"image_size is {size!r}; write it like [1920, 1080]")


def _zone_feature(zone: Zone) -> dict[str, Any]:
    if not isinstance(zone.shape, Polygons):
        raise EdgecountError(f"{zone.name} is painted in a mask, and has no outline for GeoJSON")
    parts = [[_closed(ring) for ring in part] for part in zone.shape.parts]
    kind, coordinates = ("Polygon", parts[0]) if len(parts) == 1 else ("MultiPolygon", parts)
    capacity = {} if zone.capacity is None else {"capacity": zone.capacity}
    return _as_feature(kind, coordinates, {"name": zone.name, **capacity}, zone.classes)


def _line_feature(line: Line) -> dict[str, Any]:
    properties = {"name": line.name, "forward": line.forward, "backward": line.backward}
    return _as_feature("LineString", line.points.tolist(), properties, line.classes)


def _as_feature(
    kind: str, coordinates: Any, properties: dict[str, Any], classes: Sequence[str] | None
) -> dict[str, Any]:
    properties |= {"classes": list(classes)} if classes else {}
    geometry = {"type": kind, "coordinates": coordinates}
    return {"type": "Feature", "properties": properties, "geometry": geometry}


def _closed(ring: np.ndarray) -> list[list[float]]:
    corners = ring.tolist()
    return corners if corners[0] == corners[-1] else [*corners, corners[0]]
