"""Placing and merging, with each photo's objects worked out from where it was really taken."""

import numpy as np
import pytest

from edgecount import survey
from edgecount.apps.surveys import merging, review, run
from edgecount.apps.surveys.cameras import Cameras
from edgecount.apps.surveys.dots import dots_of
from edgecount.apps.surveys.workspace import Workspace
from edgecount.scenes import draw_scene
from edgecount_runtime import Objects
from edgecount_runtime.ground import focal_pixels
from edgecount_runtime.metrics import match_points


def cameras(poses, size=(400, 304)):
    """From rows of east, north, height and three angles in degrees."""
    poses, count = np.array(poses, float), len(poses)
    poses[:, 3:] = np.radians(poses[:, 3:])
    lenses = np.full(count, focal_pixels(24, size))
    return Cameras(poses, lenses, np.tile(size, (count, 1)), np.zeros(count), np.zeros(2))


def sightings(views, photo, ground):
    ground = np.reshape(ground, (-1, 2))
    return views.plane(photo).to_pixels(ground[views.inside(photo, ground) > 0])


@pytest.mark.parametrize("slope", [0, 0.05])
@pytest.mark.slow
def test_a_packed_car_park_is_counted_once_despite_gps_and_compass(
    fly, counter, tmp_path, monkeypatch, slope
):
    scene = draw_scene(np.random.default_rng(0), 720, 560, 45, dense=1, oblique=0)
    flight = fly(tmp_path, scene.image, overlap=(0.7, 0.6), terrain=lambda east, _: slope * east)
    truth, rng = flight.metres(scene.boxes[:, :2]), np.random.default_rng(0)
    poses = [(x, y, z - slope * x, *attitude) for x, y, z, attitude in flight.taken]
    views = cameras(poses)
    views.slope[0] = slope

    def count(self, counter, path, gsd):
        """A twentieth are missed, and each photo has a false count of its own."""
        xy = sightings(views, int(path.stem[4:]) - 1, truth)
        xy = rng.normal(xy[rng.random(len(xy)) > 0.05], 2)
        return Objects.of([*xy, rng.uniform((0, 0), flight.size)])

    monkeypatch.setattr(Workspace, "count", count)
    monkeypatch.setattr(run, "draw_sites", lambda *_: ())  # half of the time, and not read
    monkeypatch.setattr(review, "write_report", lambda *_: None)
    result = survey(counter, tmp_path, tmp_path / "out")
    found = flight.origin.metres([(item.longitude, item.latitude) for item in result.objects])
    assert len(truth) > 60 and not result.left_out and not result.warnings
    assert result.count == pytest.approx(len(truth), rel=0.03)
    assert len(match_points(found, truth, 1.5)[0]) >= 0.95 * len(truth)


def merged(places, flights=None):
    """`places` holds, for each of a row of photos, where it shows objects."""
    views = cameras([(x, 0, 30, 0, 0, 0) for x in range(len(places))])
    found = [Objects.of(sightings(views, photo, ground)) for photo, ground in enumerate(places)]
    zeros = np.zeros(len(places), int)
    return merging.merge(views, found, zeros, zeros if flights is None else np.array(flights))


def test_what_one_photo_of_six_shows_is_doubtful():
    parked, shadow = merged([[(0, 0), (5, 5)], *[[(0, 0)]] * 5])
    assert (len(parked.sightings), parked.views, parked.doubt) == (6, 6, "")
    assert (len(shadow.sightings), shadow.views, shadow.doubt) == (1, 6, merging.FEW_VIEWS)


def test_a_moving_vehicle_is_not_counted_at_each_place():
    objects = merged([[(4 * step - 8, 3)] for step in range(6)])
    assert [item.doubt for item in objects] == [merging.FEW_VIEWS] * 6


def test_neighbours_closer_than_the_reach_stay_apart():
    objects = merged([[(0, 0), (1.5, 0), (3, 0)]] * 4)
    assert sorted(item.ground[0] for item in objects) == pytest.approx([0, 1.5, 3], abs=0.01)


def test_the_later_flight_counts_the_ground_that_both_cover():
    gone, came = merged([[(0, 0)]] * 3 + [[(0, 6)]] * 3, flights=[0, 0, 0, 1, 1, 1])
    assert (gone.doubt, came.doubt) == (merging.OTHER_FLIGHT, "")


def test_a_row_whose_density_runs_together_gets_a_dot_for_each_object():
    density = np.zeros((9, 40))
    density[4, 5:35] = 1 / 3
    dots = dots_of(density, (8, 4), reach=3)
    assert sorted(dots.xy[:, 0] / 8) == pytest.approx(np.arange(6.5, 35, 3))
    assert dots.xy[:, 1] == pytest.approx(18)
    assert len(dots_of(np.zeros((9, 9)), (8, 8), reach=3)) == 0
