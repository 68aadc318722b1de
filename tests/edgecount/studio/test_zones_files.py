"""A user's zones file stays theirs, and the studio lays it on an image as `count` does."""

import codecs
import json

import numpy as np
import pytest

from edgecount.apps.studio.drawing import row_of_bays
from edgecount_runtime import EdgecountError, load
from edgecount_runtime.zones import read_zones
from squares import draw_squares
from support import save_image
from zone_files import BOX, OTHER_TOOLS, QGIS, bays, web_map

SOUTH = [[10, 250], [230, 250], [230, 310], [10, 310]]  # three objects


def shapes(studio):
    return studio.state()["zones"]["shapes"]


def do(studio, kind, number=0, **command):
    known = {"shape": shapes(studio)[number]["id"]} if shapes(studio) else {}
    studio.do({"type": kind, "image": studio.state()["image"], **known, **command})


def draw_south(studio):
    shape = {"shape": "new", "kind": "zone", "name": "south", "corners": SOUTH}
    studio.do({"type": "AddShape", "image": studio.state()["image"], **shape})


def counts(model, image, zones):
    with load(model, zones=zones) as counter:
        return {name: round(zone["count"]) for name, zone in counter.count(image).zones.items()}


SPELLINGS = {
    "plain": str.encode,
    "Notepad": lambda text: codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(),
    "PowerShell": lambda text: text.encode("utf-16"),
}


@pytest.mark.parametrize("spelt", SPELLINGS.values(), ids=SPELLINGS)
@pytest.mark.parametrize("text", [QGIS, web_map()], ids=["QGIS", "web map"])
def test_a_rename_changes_only_that_name(start, park, tmp_path, text, spelt):
    (path := tmp_path / "theirs.geojson").write_bytes(spelt(text))
    do(studio := start(park, zones=path), "DescribeShape", name="sør")
    assert path.read_bytes() == spelt(text.replace('"north"', '"sør"'))
    studio.history.undo()
    assert path.read_bytes() == spelt(text)


def test_a_zone_joins_a_gis_layer_the_same_way_up(start, park, squares, tmp_path):
    (path := tmp_path / "layer.geojson").write_text(QGIS, "utf-8")
    draw_south(studio := start(park, zones=path))
    assert np.allclose(shapes(studio)[0]["rings"][0][:4], BOX)
    assert counts(squares, park / "a.png", path) == {"north": 2, "south": 3}
    assert QGIS.splitlines()[5] in path.read_text("utf-8")
    do(studio, "ClearZones")
    draw_south(studio)
    assert counts(squares, park / "a.png", path) == {"south": 3}
    assert json.loads(path.read_bytes())["name"] == "parkering"


def test_moving_and_deleting_keep_what_else_the_file_says(start, park, tmp_path):
    (path := tmp_path / "lot.json").write_text(web_map())
    studio, before = start(park, zones=path), json.loads(web_map())
    do(studio, "MoveShape", corner=0, by=[-5, 0])
    do(studio, "DescribeShape", classes=["red"])
    do(studio, "RemoveShapes", shapes=[shapes(studio)[1]["id"]])
    after = json.loads(path.read_text())
    north, last = after["features"]
    ring = north["geometry"]["coordinates"][0]
    assert ring[0] == ring[-1] == [5, 10, 12.5] and ring[1] == [150, 10, 12.5]
    assert (north["id"], north["style"], north["bbox"]) == (7, {"fill": "red"}, [5, 10, 150, 70])
    assert north["properties"]["classes"] == "red" and after["metadata"] == before["metadata"]
    assert last["properties"] == {"owner": "council", "name": "zone-3"}  # the name that it had
    with pytest.raises(EdgecountError, match="purple"):
        do(studio, "DescribeShape", classes=["purple"])


@pytest.mark.parametrize(("name", "text"), OTHER_TOOLS.values(), ids=OTHER_TOOLS)
def test_another_tools_file_is_edited_in_a_copy(start, park, squares, tmp_path, name, text):
    (path := tmp_path / name).write_text(text)
    studio, copy = start(park, zones=path), path.with_suffix(".edited.geojson")
    assert np.allclose(shapes(studio)[0]["rings"][0][:4], BOX) and not copy.exists()
    theirs = counts(squares, park / "a.png", path)
    draw_south(studio)
    assert path.read_text() == text
    assert counts(squares, park / "a.png", copy) == theirs | {"south": 3}
    assert shapes(start(park, zones=path))[-1]["name"] == "south"
    path.write_text(text + "\n")  # the tool has saved it again
    assert len(shapes(start(park, zones=path))) == 1 and len(read_zones(copy).zones) == 2


def test_a_mask_is_traced(start, park, squares, tmp_path):
    mask = np.zeros((320, 480, 3), np.uint8)
    mask[:240, :240, 0] = 255
    mask[80:160, 80:160] = 0
    path = save_image(tmp_path / "lot.png", mask)
    (tmp_path / "lot.png.json").write_text('{"red": {"name": "ring", "capacity": 9}}')
    draw_south(studio := start(park, zones=path))
    assert shapes(studio)[0]["capacity"] == 9
    assert counts(squares, park / "a.png", studio.zones.path) == {"ring": 8, "south": 3}


@pytest.mark.parametrize("form", ["kml", "utm"])
def test_zones_on_a_map_stay_in_its_coordinates(start, squares, tmp_path, form):
    rasterio, warp = pytest.importorskip("rasterio"), pytest.importorskip("rasterio.warp")
    place, image = rasterio.Affine(0.1, 0, 500_000, 0, -0.1, 6_651_000), tmp_path / "map.tif"
    with rasterio.open(image, "w", "GTiff", 480, 320, 3, "EPSG:32633", place, "uint8") as file:
        file.write(draw_squares(faintest=250)[0].transpose(2, 0, 1))
    ring = [(500_000 + x / 10, 6_651_000 - y / 10) for x, y in (*BOX, BOX[0])]
    if form == "kml":
        degrees = zip(*warp.transform("EPSG:32633", "EPSG:4326", *np.transpose(ring)), strict=True)
        (path := tmp_path / "lot.kml").write_text(
            '<kml xmlns="http://www.opengis.net/kml/2.2"><Placemark><name>north</name><Polygon>'
            "<outerBoundaryIs><LinearRing><coordinates>"
            + " ".join(f"{east},{north},0" for east, north in degrees)
            + "</coordinates></LinearRing></outerBoundaryIs></Polygon></Placemark></kml>"
        )
    else:
        shape = {"type": "Polygon", "coordinates": [ring]}
        crs = {"type": "name", "properties": {"name": "urn:ogc:def:crs:EPSG::32633"}}
        layer = {"crs": crs, "features": [{"properties": {"name": "north"}, "geometry": shape}]}
        (path := tmp_path / "lot.geojson").write_text(json.dumps(layer))
    draw_south(studio := start(image, zones=path))
    do(studio, "MoveShape", corner=1, by=[3, 0])
    assert np.allclose(shapes(studio)[0]["rings"][0][:2], [[10, 10], [153, 10]], atol=0.02)
    assert counts(squares, image, studio.zones.path) == {"north": 2, "south": 3}


def test_a_damaged_file_is_never_written_over(start, park, tmp_path):
    (path := tmp_path / "lot.geojson").write_text(bays(2))
    do(studio := start(park, zones=path), "DescribeShape", name="first")
    path.write_text(damaged := bays(2)[:-9])
    assert "not JSON" in studio.state()["zones"]["error"]
    for attempt in (
        lambda: draw_south(studio),
        studio.history.undo,
        lambda: start(park, zones=path),
    ):
        with pytest.raises(EdgecountError, match=r"not JSON|another program"):
            attempt()
    assert path.read_text() == damaged


def test_bays_narrow_with_distance():
    row = row_of_bays([(0, 0), (300, 40), (300, 60), (0, 100)], 3)
    assert (np.diff(row[:, 1, 0] - row[:, 0, 0]) < 0).all()
    assert row[0, 0].tolist() == [0, 0] and row[-1, 2].tolist() == [300, 60]
