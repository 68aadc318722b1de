import json

import pytest

from edgecount_runtime import EdgecountError, ImageError, load
from edgecount_runtime.zones import Zones, read_zones
from scenery import box
from support import car_park


def feature(kind, coordinates, **properties):
    geometry = {"type": kind, "coordinates": coordinates}
    return {"type": "Feature", "properties": properties, "geometry": geometry}


GATE = feature("LineString", [[0, 50], [60, 40], [60, 40], [200, 50]], name="gate", forward="in")
LOT = feature("Polygon", [box(0, 0, 90, 90)], name="lot", capacity=4)


@pytest.mark.parametrize("sign", [1, -1])
def test_lines_are_placed_in_a_frame_s_pixels(sign):
    corners = [[x, sign * y] for x, y in GATE["geometry"]["coordinates"]]
    gate = feature("MultiLineString", [corners], **GATE["properties"])
    (line,) = read_zones({"features": [gate], "image_size": [200, 100]}).lines_on((400, 200))
    assert (line.name, line.forward, line.backward) == ("gate", "in", "backward")
    assert line.points.tolist() == [[0, 100], [120, 80], [400, 100]]


def test_a_file_of_only_lines_counts_the_whole_image(bundle):
    counter = load(bundle, "onnxruntime")
    result = counter.count(car_park().image, zones=[GATE])
    assert result.count == counter.count(car_park().image).count and not result.zones


def test_geojson_survives_a_round_trip():
    document = {"type": "FeatureCollection", "image_size": [200, 100], "features": [LOT, GATE]}
    written = json.loads(json.dumps(Zones.from_geojson(document).to_geojson()))
    assert written["features"][0] == LOT and written["image_size"] == [200, 100]
    assert Zones.from_geojson(written).to_geojson() == written
    assert [line.forward for line in Zones.from_geojson(written).lines] == ["in"]


@pytest.mark.parametrize(
    ("features", "cause"),
    [
        ([GATE, GATE], "2 lines are named 'gate'"),
        ([feature("LineString", [[1, 1], [1, 1]])], "no length"),
        ([feature("LineString", [[1, 1], [9, 1]], forward="a", backward="a")], "both directions"),
        ([feature("MultiLineString", [[[1, 1], [9, 1]]] * 2)], "several parts"),
        ([LOT, feature("Point", [1, 1])], "feature 2: the geometry is a Point"),
    ],
)
def test_faults_are_named(features, cause):
    with pytest.raises(EdgecountError, match=cause):
        read_zones(features)


@pytest.mark.parametrize(
    ("corners", "cause"),
    [([[0, 500], [200, 500]], "lies outside"), ([[0.1, 0.5], [0.9, 0.5]], "fractions")],
)
def test_a_line_that_nothing_could_cross_is_refused(corners, cause):
    with pytest.raises(ImageError, match=cause):
        read_zones(feature("LineString", corners)).lines_on((200, 100))
