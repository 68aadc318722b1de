"""Zones as other tools save them."""

import json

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
