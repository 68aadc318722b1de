"""Every kind of ground plane answers the same questions."""

import math
import subprocess
import sys

import numpy as np
import pytest

from edgecount_runtime import EdgecountError
from edgecount_runtime.ground import Attitude, GroundPlane, LocalFrame, Pose, size_error

HOME, SIZE = LocalFrame(9, 0), (400, 300)
PIXELS = np.array([[0, 0], [200, 150], [390, 20.5]])


def from_camera():
    return Pose(*HOME, 30, Attitude(0)).plane(SIZE, 300)


def from_map():
    pytest.importorskip("rasterio")
    from edgecount_runtime.ground import MapPlane

    step = 0.1 * 0.9996  # UTM's own metres are shorter on its meridian
    return MapPlane(
        "map", "EPSG:32632", (step, 0, 500_000 - 200 * step, 0, -step, 150 * step), SIZE
    )


@pytest.mark.parametrize("make", [from_camera, from_map])
def test_a_camera_and_a_map_of_the_same_ground_agree(make):
    plane, metres = make(), (PIXELS - (200, 150)) * (0.1, -0.1)
    assert plane.frame == pytest.approx(HOME, abs=1e-9)
    np.testing.assert_allclose(plane.to_ground(PIXELS), metres, atol=1e-4)
    np.testing.assert_allclose(plane.to_pixels(metres), PIXELS, atol=1e-3)
    np.testing.assert_allclose(plane.degrees(PIXELS), HOME.degrees(metres), atol=1e-9, rtol=0)
    np.testing.assert_allclose(plane.ring_pixels(HOME.degrees(metres))[::16], PIXELS, atol=1e-3)
    assert plane.pixel_size(10, 10) == pytest.approx((0.1, 0.1), rel=1e-5)


@pytest.mark.parametrize(
    ("attitude", "east_north"),
    [
        (Attitude(0, 45, 0), (0, 50)),  # nose up, so the belly looks ahead
        (Attitude(0, 0, 45), (-50, 0)),  # right wing down, so it looks left
        (Attitude.of_gimbal(90, -45, 0), (50, 0)),
        (Attitude.of_gimbal(90, 10, 0), (math.nan, math.nan)),  # the sky
    ],
)
def test_the_middle_of_the_picture_follows_the_attitude(attitude, east_north):
    place = Pose(*HOME, 50, attitude).plane(SIZE, 300).degrees(np.array([[200, 150]]))
    assert HOME.metres(place)[0] == pytest.approx(east_north, abs=1e-3, nan_ok=True)


class Stretch(GroundPlane):
    def to_ground(self, pixels):
        return pixels * (0.1, 0.2)

    def to_pixels(self, ground):
        return ground / (0.1, 0.2)


@pytest.mark.parametrize("plane", [Stretch(), Pose(*HOME, 30, Attitude(math.nan)).plane(SIZE, 300)])
def test_ground_with_no_place_on_the_earth_gives_distances_but_no_degrees(plane):
    assert plane.pixel_size(5, 5)[0] == pytest.approx(0.1)
    with pytest.raises(EdgecountError, match="no place on the Earth"):
        plane.degrees(PIXELS)


@pytest.mark.parametrize(
    ("count", "gsd", "expected"),
    [(9, 0.1, 1), (9, 0.15, 1), (9, 0.4, 4), (9, 0.025, 0.25), (3, 0.4, None)],
)
def test_objects_tell_a_gross_error_of_scale(count, gsd, expected):
    assert size_error(np.full((count, 2), 30), gsd, (20, 30, 40), 0.1) == pytest.approx(expected)


def test_the_optional_libraries_are_imported_only_when_they_are_used():
    program = "import sys, edgecount_runtime.telemetry; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "numpy" in loaded and not {"rasterio", "pymavlink"} & set(loaded)
