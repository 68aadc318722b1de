"""Google Earth's KML and KMZ files, turned into GeoJSON."""

import zipfile
from pathlib import Path
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from edgecount_runtime.errors import EdgecountError, one_line
from edgecount_runtime.system.memory import MIB
from edgecount_runtime.zones.annotation_tools.figures import naming

_MOST_UNPACKED = 64 * MIB


def read_kmz(path: Path) -> Element:
    """A KMZ is a ZIP archive, whose first KML file is the document."""
    try:
        with zipfile.ZipFile(path) as archive:
            names = (name for name in archive.namelist() if name.lower().endswith(".kml"))
            with archive.open(next(names, "doc.kml")) as file:
                return ElementTree.fromstring(file.read(_MOST_UNPACKED))
    except Exception as error:  # zipfile and its codecs share no base class for a damaged file
        raise EdgecountError(
            f"{path}: no KML can be read from this KMZ ({one_line(error, 100)}); save it again"
        ) from error


def from_kml(document: Element) -> dict[str, Any]:
    """Each placemark with polygons is a zone. Pins and paths, which mark no area, are left out."""
    features = []
    for number, placemark in enumerate(document.iterfind(".//{*}Placemark"), 1):
        with naming(f"placemark {number}"):
            parts = [_rings(polygon) for polygon in placemark.iterfind(".//{*}Polygon")]
        if parts:
            geometry = {"type": "MultiPolygon", "coordinates": parts}
            features.append({"properties": _properties(placemark), "geometry": geometry})
    if not features:
        raise EdgecountError("this KML holds no polygon; draw each zone as one, and not as a path")
    return {"features": features}


def _rings(polygon: Element) -> list[list[list[float]]]:
    sides = ("outerBoundaryIs", "innerBoundaryIs")
    rings = [ring for side in sides for ring in polygon.iterfind(f"{{*}}{side}//{{*}}coordinates")]
    corners = ((ring.text or "").replace(", ", ",").split() for ring in rings)
    return [
        [[float(part) for part in corner.split(",")[:2]] for corner in ring] for ring in corners
    ]


def _properties(placemark: Element) -> dict[str, Any]:
    """Google Earth writes fields as Data, and a GIS as SimpleData."""
    fields = {data.get("name", ""): data.text for data in placemark.iterfind(".//{*}SimpleData")}
    for data in placemark.iterfind(".//{*}Data"):
        fields[data.get("name", "")] = data.findtext("{*}value")
    return fields | ({"name": name} if (name := placemark.findtext("{*}name")) else {})
