"""Zones as other tools save them."""

import json
import zipfile

import pytest

import exports
from edgecount_runtime import EdgecountError
from edgecount_runtime.zones import read_zones

CORNERS = [[0, 0], [40, 0], [40, 30]]


@pytest.fixture
def read(tmp_path):
    def from_text(text, name="zones.json"):
        (tmp_path / name).write_text(text if isinstance(text, str) else json.dumps(text))
        return read_zones(tmp_path / name)

    return from_text


@pytest.mark.parametrize(("tool", "name"), exports.DRAWING_TOOLS.items())
def test_shapes_are_named_after_their_labels(read, tool, name):
    car, bus = read(tool(dot=False), name).zones
    assert (car.name, bus.name, car.capacity) == ("car", "bus", None)
    assert [*car.shape.bounds(), *bus.shape.bounds()] == pytest.approx(
        [*exports.BOX, 50, 10, 70, 40]
    )
    with pytest.raises(EdgecountError, match="person has no outline"):
        read(tool(), name)


def test_shapes_labelled_bay_are_bays_and_polylines_are_lines(read):
    text = exports.cvat(dot=False).replace('"car"', '"bay"').replace('"bus"', '"bay"')
    line = '<polyline label="gate" points="0,5;99,5"/>'
    row = '<polygon label="row" points="0,0;9,0;9,9"><attribute name="capacity">12</attribute>'
    zones = read(text.replace("</image>", f"{line}{row}</polygon></image>"), "zones.xml")
    assert [(z.name, z.capacity) for z in zones.zones] == [("bay-1", 1), ("bay-2", 1), ("row", 12)]
    assert ([line.name for line in zones.lines], zones.size) == (["gate"], (100, 50))


@pytest.mark.parametrize(
    ("document", "name", "capacity"),
    [
        ([{"points": CORNERS}], "bay-1", 1),  # Ultralytics' parking tool
        ([CORNERS], "zone-1", None),  # Roboflow's PolygonZone
        ([[{"x": x, "y": y} for x, y in CORNERS]], "zone-1", None),
        (
            {"features": [{"attributes": {"Name": "a"}, "geometry": {"rings": [CORNERS]}}]},
            "a",
            None,
        ),
    ],
)
def test_lists_of_corners(read, document, name, capacity):
    (zone,) = read(document).zones
    assert (zone.name, zone.capacity, zone.shape.bounds()) == (name, capacity, (0, 0, 40, 30))


def test_shapes_on_several_images_are_refused(read):
    both = json.loads(exports.via(dot=False)) | json.loads(exports.via("b.png", dot=False))
    with pytest.raises(EdgecountError, match="shapes on 2 images"):
        read(both)


@pytest.mark.parametrize(
    ("points", "more", "is_zone"),
    [
        ("5,5;90,5;90,45;5,45;6,6", "", True),
        ("5,5;90,5;90,45;5,45", "", False),
        ("5,5;90,5;90,45;5,45;5,5", '<attribute name="forward">in</attribute>', False),
    ],
)
def test_a_polyline_that_was_closed_by_hand_is_a_zone(read, points, more, is_zone):
    line = f'<polyline label="west" points="{points}">{more}</polyline>'
    zones = read(exports.cvat(dot=False).replace("</image>", f"{line}</image>"), "zones.xml")
    assert (len(zones.zones), len(zones.lines)) == ((3, 0) if is_zone else (2, 1))


KML = """<?xml version="1.0"?><kml xmlns="http://www.opengis.net/kml/2.2"><Document><Folder>
<Placemark><name>Gate</name><Point><coordinates>8,47</coordinates></Point></Placemark>
<Placemark><name>Süd</name>
<ExtendedData><Data name="capacity"><value>12</value></Data></ExtendedData><Polygon>
<outerBoundaryIs><LinearRing><coordinates>
  8,47,0 9,47,0 9,48,0 8,47,0
</coordinates></LinearRing></outerBoundaryIs>
<innerBoundaryIs><LinearRing><coordinates>8.5,47.1 8.9,47.1 8.9, 47.5</coordinates></LinearRing>
</innerBoundaryIs></Polygon></Placemark></Folder></Document></kml>"""


def test_kml_and_kmz(read, tmp_path):
    with zipfile.ZipFile(tmp_path / "lot.KMZ", "w") as archive:
        archive.writestr("doc.kml", KML)
    for zones in read(KML, "lot.kml"), read_zones(tmp_path / "lot.KMZ"):
        (zone,) = zones.zones
        assert (zone.name, zone.capacity, zone.shape.bounds()) == ("Süd", 12, (8, 47, 9, 48))
        assert zone.shape.parts[0][1].tolist() == [[8.5, 47.1], [8.9, 47.1], [8.9, 47.5]]


@pytest.mark.parametrize(
    ("text", "name", "cause"),
    [
        ("\0", "lot.shp", "shapefile.*GeoJSON"),
        ("\0", "lot.gpkg", "GeoPackage.*GeoJSON"),
        (KML, "lot.kmz", "KMZ"),
        (KML.replace("9,48", "9;48"), "lot.kml", "placemark 2"),
        (KML.replace("Polygon", "LineString"), "lot.kml", "no polygon"),
    ],
    ids=range(5),
)
def test_a_file_from_a_gis_that_is_not_read_is_named(read, text, name, cause):
    with pytest.raises(EdgecountError, match=cause):
        read(text, name)
