"""Reading zones: from GeoJSON, from another tool's file, or from a mask image."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from edgecount_runtime.errors import EdgecountError
from edgecount_runtime.images import IMAGE_SUFFIXES
from edgecount_runtime.zones.annotation_tools.files import parse_export, read_json, read_xml
from edgecount_runtime.zones.converting import from_corner_lists, from_pages
from edgecount_runtime.zones.geojson import (
    check_names,
    checked_size,
    lower_keys,
    named_zone,
    parse_geojson,
)
from edgecount_runtime.zones.kml import from_kml, read_kmz
from edgecount_runtime.zones.masks import read_painted
from edgecount_runtime.zones.placed import Zones
from edgecount_runtime.zones.shapes import Size

ZonesLike = str | os.PathLike[str] | Mapping[str, Any] | list[Any] | Zones

_GIS_FORMATS = {
    **dict.fromkeys([".shp", ".shx", ".dbf", ".prj"], "part of a shapefile"),
    **{".gpkg": "a GeoPackage", ".dxf": "a DXF drawing", ".gml": "GML", ".gpx": "GPX"},
    ".zip": "a ZIP archive, perhaps of a shapefile",
}


def read_zones(file: ZonesLike, size: Size | None = None) -> Zones:
    """Read zones and counting lines.

    Args:
        file: The path of GeoJSON, KML, KMZ or a mask image, or of what CVAT, Label Studio, LabelMe,
            VIA, Roboflow's PolygonZone or Ultralytics' parking tool saved. Or such JSON, parsed.
        size: The width and height of the image that they were drawn on, in place of the file's.
    """
    zones = _read(file)
    return zones if size is None else replace(zones, size=checked_size(size))


def _read(file: ZonesLike) -> Zones:
    if isinstance(file, Zones):
        return file
    if not isinstance(file, str | os.PathLike):
        return _from_document(file, None)
    path = Path(file)
    if not os.path.isfile(path):  # noqa: PTH113 (it takes any text, even GeoJSON given as a path)
        raise EdgecountError(f"{path}: no such file; give zones as GeoJSON or as a mask image")
    suffix = path.suffix.lower()
    if suffix in IMAGE_SUFFIXES:
        return _from_mask(path)
    if suffix in _GIS_FORMATS:
        raise EdgecountError(
            f"{path} is {_GIS_FORMATS[suffix]}, which is not read; export the layer as GeoJSON "
            "or KML, as with: ogr2ogr -t_srs EPSG:4326 zones.geojson FILE"
        )
    if suffix in (".kml", ".kmz"):
        document = read_xml(path) if suffix == ".kml" else read_kmz(path)
        with _faults_of(str(path)):
            return Zones(path, parse_geojson(from_kml(document)).zones)
    if suffix == ".xml":
        return _from_document(read_xml(path), path)
    return _from_document(read_json(path, "save it as GeoJSON in UTF-8"), path)


def _from_document(content: Any, path: Path | None) -> Zones:
    origin = str(path or "`zones`")
    export = parse_export(content, origin)
    with _faults_of(origin):
        drawing = parse_geojson(from_pages(export.pages) if export else from_corner_lists(content))
    return Zones(
        path, drawing.zones, drawing.size, drawing.crs, drawing.lines, ground=drawing.ground
    )


def _from_mask(path: Path) -> Zones:
    shapes, size = read_painted(path)
    notes_path = path.with_name(path.name + ".json")
    notes = lower_keys(read_json(notes_path)) if notes_path.is_file() else {}
    with _faults_of(str(path)):
        if unknown := notes.keys() - shapes.keys():
            raise EdgecountError(
                f"it holds no {min(unknown)!r}, which {notes_path.name} describes; "
                f"choose from: {', '.join(shapes)}"
            )
        alone = list(shapes) == ["white"]
        zones = [
            named_zone(shape, lower_keys(notes.get(colour)), path.stem if alone else colour)
            for colour, shape in shapes.items()
        ]
        check_names(zones, "zones", "rename them, or paint them in one colour")
    return Zones(path, zones, size)


@contextmanager
def _faults_of(origin: str) -> Iterator[None]:
    try:
        yield
    except EdgecountError as fault:
        raise EdgecountError(f"{origin}: {fault}") from None
