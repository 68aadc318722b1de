"""Reading zones from GeoJSON, or from a mask image."""

import json
import math
import os
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np

from edgecount_runtime.errors import EdgecountError, one_line
from edgecount_runtime.images import IMAGE_SUFFIXES
from edgecount_runtime.zones.masks import read_painted
from edgecount_runtime.zones.placed import Size, Zone, Zones
from edgecount_runtime.zones.shapes import Polygons, Shape

_FARTHEST = 1e9  # beyond any image or map


class _Fault(Exception):
    """What is wrong with part of a file, and the remedy."""


def read_zones(file: str | os.PathLike[str]) -> Zones:
    path = Path(file)
    if not path.is_file():
        raise EdgecountError(f"{path}: no such file; give zones as GeoJSON or as a mask image")
    try:
        zones = _from_mask(path) if path.suffix.lower() in IMAGE_SUFFIXES else _from_geojson(path)
        name, times = Counter(zone.name for zone in zones.zones).most_common(1)[0]
        if times > 1:
            raise _Fault(f"{times} zones are named {name!r}; rename them, or make a MultiPolygon")
    except _Fault as fault:
        raise EdgecountError(f"{path}: {fault}") from None
    return zones


def _from_mask(path: Path) -> Zones:
    shapes, size = read_painted(path)
    notes_path = path.with_name(path.name + ".json")
    notes = _lower_keys(_read_json(notes_path)) if notes_path.is_file() else {}
    if unknown := notes.keys() - shapes.keys():
        raise _Fault(
            f"it holds no {min(unknown)!r}, which {notes_path.name} describes; "
            f"choose from: {', '.join(shapes)}"
        )
    alone = list(shapes) == ["white"]
    zones = [
        _zone(shape, _lower_keys(notes.get(colour)), path.stem if alone else colour)
        for colour, shape in shapes.items()
    ]
    return Zones(path, zones, size)


def _from_geojson(path: Path) -> Zones:
    content = _read_json(path)
    document = _lower_keys(content)
    features = content if isinstance(content, list) else document.get("features", [document])
    if not isinstance(features, list) or not features:
        raise _Fault("it holds no features; give a GeoJSON FeatureCollection of polygons")
    zones = [_feature(_lower_keys(item), number) for number, item in enumerate(features, 1)]
    crs = _lower_keys(_lower_keys(document.get("crs")).get("properties")).get("name")
    return Zones(path, zones, _image_size(document.get("image_size")), crs and str(crs))


def _read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise EdgecountError(
            f"{path}: not JSON ({one_line(error, 100)}); save it as GeoJSON in UTF-8"
        ) from error


def _lower_keys(mapping: Any) -> dict[str, Any]:
    """GIS programs export `Name` and `CAPACITY` too."""
    if not isinstance(mapping, dict):
        return {}
    return {key.strip().lower(): value for key, value in mapping.items()}


def _feature(feature: dict[str, Any], number: int) -> Zone:
    try:
        shape = _polygons(_lower_keys(feature.get("geometry", feature)))
        name = str(feature.get("id", f"zone-{number}"))
        return _zone(shape, _lower_keys(feature.get("properties")), name)
    except _Fault as fault:
        raise _Fault(f"feature {number}: {fault}") from None


def _zone(shape: Shape, properties: dict[str, Any], default_name: str) -> Zone:
    name = properties.get("name")
    name = "" if name is None else str(name).strip()
    return Zone(name or default_name, shape, _capacity(properties.get("capacity")))


def _capacity(value: Any) -> float | None:
    if value is None or value == "":
        return None
    try:
        capacity = float(str(value))
    except ValueError:
        capacity = math.nan
    # Whole numbers only, which also keeps "1.200" from being read as 1.2.
    if not (capacity >= 1 and capacity.is_integer()) or (isinstance(value, str) and "." in value):
        raise _Fault(f"the capacity is {value!r}; give a whole number above zero, or leave it out")
    return int(capacity)


def _polygons(geometry: dict[str, Any]) -> Polygons:
    kind, coordinates = str(geometry.get("type")), geometry.get("coordinates")
    if kind.lower() not in ("polygon", "multipolygon"):
        found = f"a {kind}" if "type" in geometry else "missing"
        raise _Fault(f"the geometry is {found}; give a GeoJSON Polygon or MultiPolygon")
    parts: Any = [coordinates] if kind.lower() == "polygon" else coordinates
    try:
        polygons = Polygons([[_ring(ring) for ring in part] for part in parts])
        polygons.bounds()
    except (TypeError, ValueError, LookupError):
        raise _Fault(
            "the coordinates are not rings of corners; write them like [[[0, 0], [9, 0], [9, 9]]]"
        ) from None
    return polygons


def _ring(corners: Any) -> np.ndarray:
    ring = np.array([[corner[0], corner[1]] for corner in corners], float)
    if not all(isinstance(corner, list) for corner in corners):
        raise TypeError
    if not (np.abs(ring) < _FARTHEST).all():
        raise _Fault("a coordinate is not a finite number on any map; correct it")
    if len(ring) < 3 or np.linalg.matrix_rank(ring - ring[0]) < 2:
        raise _Fault("the polygon has no area; give three or more corners that are not in a line")
    return ring


def _image_size(size: Any) -> Size | None:
    match size:
        case None:
            return None
        case [int() | float(), int() | float()] if all(1 <= side < _FARTHEST for side in size):
            return round(size[0]), round(size[1])
    raise _Fault(f"image_size is {size!r}; write it like [1920, 1080]")
