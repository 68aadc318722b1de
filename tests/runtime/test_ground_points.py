"""Ground points and class filters in zones files."""

import numpy as np
import pytest

from edgecount_runtime import EdgecountError, load
from edgecount_runtime.bundle.readout import Peaks
from edgecount_runtime.ground import Attitude, GroundPointError, PointsPlane, Pose
from edgecount_runtime.zones import Zones, read_zones
from squares import build_bundle, draw_squares

SIZE, PEAKS = (1280, 720), Peaks(0.3, 1)
METRES = np.array([[-5.0, 12], [6, 13], [7, 40], [-6, 36], [2, 18], [-1, 29]])


def camera(pitch=65, height=9, heading=0):
    return Pose(0, 0, height, Attitude(heading, pitch)).plane(SIZE, 1000)


def document(metres=METRES, **members):
    pairs = zip(camera().to_pixels(METRES).tolist(), metres.tolist(), strict=False)
    return {"image_size": SIZE, "ground": [{"pixel": p, "metres": m} for p, m in pairs], **members}


@pytest.mark.parametrize("count", [4, 6])
@pytest.mark.parametrize("mirror", [1, -1])
def test_points_give_the_ground_and_the_camera(count, mirror):
    true, far = camera(heading=10), np.array([530000, 180000])
    metres = METRES * (mirror, 1) + far
    plane = PointsPlane(true.to_pixels(METRES)[:count], metres[:count])
    np.testing.assert_allclose(plane.to_ground(true.to_pixels(METRES)), metres, atol=1e-6)
    assert np.isnan(plane.to_ground(np.array([[640.0, -300]]))).all()
    roof = plane.projection(SIZE) @ [*metres[4], 4, 1]
    expected = true.projection(SIZE) @ [*METRES[4], 4, 1]
    np.testing.assert_allclose(roof[:2] / roof[2], expected[:2] / expected[2], atol=0.1)


@pytest.mark.parametrize("count", [5, 6])
@pytest.mark.parametrize("wrong", range(5))
def test_the_point_that_disagrees_is_named(count, wrong):
    metres = METRES[:count].copy()
    metres[wrong, 0] += 4
    with pytest.raises(GroundPointError, match=f"ground point {wrong + 1}, .* disagrees") as raised:
        Zones.from_geojson(document(metres))
    assert raised.value.point == wrong


def test_careless_clicks_are_no_disagreement():
    rng = np.random.default_rng(0)
    for _ in range(30):
        pixels = camera().to_pixels(METRES) + rng.normal(0, 1.5, METRES.shape)
        assert PointsPlane(pixels, METRES + rng.normal(0, 0.1, METRES.shape)).errors.max() < 1


@pytest.mark.parametrize(
    ("metres", "fault"),
    [
        ([[0, 12], [0.1, 20], [0, 40], [7, 30]], "point 2, .* nearly in a line"),
        ([[0, 12], [0.1, 20], [0, 40], [0.2, 30]], "nearly in a line"),
        ([[0, 12], [5, 20], [0, 40], [5, 20]], "point 4, .* same place as point 2"),
        ([[0, 12], [5, 20], [0, 40]], "there are 3 ground points"),
        ([[0, 12], [5, 20], [0, 40], [np.nan, 1]], "point 4 is not a finite"),
    ],
)
def test_points_that_fix_no_plane_are_refused(metres, fault):
    with pytest.raises(GroundPointError, match=fault):
        PointsPlane(camera().to_pixels(np.array(metres)), metres)


def test_longitude_and_latitude_are_not_taken_for_metres():
    with pytest.raises(GroundPointError, match="not degrees"):
        PointsPlane(camera().to_pixels(METRES), METRES / 111e3 + (-0.1, 51.5))


def test_one_lane_is_wide_enough():
    metres = np.array([[0, 12], [3.5, 12], [3.5, 72], [0, 72]])
    assert PointsPlane(camera().to_pixels(metres), metres).errors.max() < 1e-6


def test_swapped_corners_are_refused():
    with pytest.raises(GroundPointError, match="swapped"):
        Zones.from_geojson(document(METRES[[1, 0, 2, 3]]))


@pytest.mark.parametrize("ground", ["x", [1], [{"pixel": [1, 2]}], {"a": 1}, [{"pixel": "ab"}]])
def test_malformed_ground_is_refused(ground):
    with pytest.raises(EdgecountError, match="ground point 1 lacks"):
        read_zones({"ground": ground})


def test_the_grid_is_in_round_metres_and_before_the_camera():
    metres = np.array([[-2.0, 1], [2, 1], [7, 90], [-6, 90]])
    plane = PointsPlane(camera().to_pixels(metres), metres)
    step, lines = plane.grid()
    ends = plane.to_ground(lines) / step
    assert step == 10 and len(lines) > 10
    assert (np.abs(ends - ends.round()) < 1e-6).all(axis=1).any(axis=1).all()


def box(name, left, right, **properties):
    ring = [[left, 0], [right, 0], [right, 320], [left, 320]]
    geometry = {"type": "Polygon", "coordinates": [ring]}
    return {"properties": {"name": name, **properties}, "geometry": geometry}


def test_ground_and_classes_survive_saving():
    line = {"geometry": {"type": "LineString", "coordinates": [[0, 5], [9, 5]]}}
    features = [box("a", 0, 9, classes="car, bus"), line | {"properties": {"classes": ["van"]}}]
    zones = read_zones(read_zones(document(features=features)).to_geojson())
    assert (zones.zones[0].classes, zones.lines[0].classes) == (("car", "bus"), ("van",))
    np.testing.assert_array_equal(zones.ground.metres, METRES)


@pytest.mark.parametrize("readout", ["sum", "objects"])
def test_a_zone_counts_only_its_classes(tmp_path, readout):
    image, truth = draw_squares()
    left = truth.xy[:, 0] < 240
    zones = [box("a", 0, 240, classes=["Red"]), box("b", 240, 480, classes=["green", "blue"])]
    expected = [(left & (truth.class_id == 0)).sum(), (~left & (truth.class_id > 0)).sum()]
    changes = {"readout": PEAKS} if readout == "objects" else {}
    with load(build_bundle(tmp_path, **changes), zones=zones, threads=1) as counter:
        result = counter.count(image)
        with pytest.raises(EdgecountError, match=r"'pink'.* choose from: red, green, blue"):
            counter.count(image, zones=[box("a", 0, 240, classes=["pink"])])
    assert [zone["count"] for zone in result.zones.values()] == pytest.approx(expected, abs=0.01)
    assert result.count == pytest.approx(sum(expected), abs=0.01) == len(result.objects)
    assert result.classes["red"] == pytest.approx(expected[0], abs=0.01)


def test_spaces_are_taken_by_what_parks_or_by_the_named_classes(tmp_path):
    image = np.zeros((320, 480, 3), np.uint8)
    for x in (80, 240, 400):
        image[150:170, x - 10 : x + 10, 1] = 250
    zones = [box("park", 0, 160, capacity=5), box("rack", 160, 320, capacity=1, classes=["bike"])]
    zones += [box("stop", 320, 480, capacity=1, classes=["bus"])]
    bundle = build_bundle(tmp_path, classes=["car", "bike", "bus"], readout=PEAKS)
    with load(bundle, zones=zones, threads=1) as counter:
        found = counter.count(image).zones
    assert [(zone["count"], zone["taken"]) for zone in found.values()] == [(1, 0), (1, 1), (0, 0)]
