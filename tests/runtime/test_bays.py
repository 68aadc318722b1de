import numpy as np
import pytest

from car_park_geometry import pole_view
from edgecount_runtime import Objects, load
from edgecount_runtime.zones import Bays, read_zones
from scenery import box
from squares import draw_squares


def as_bays(outlines):
    return read_zones([{"points": np.array(outline).tolist()} for outline in outlines])


def occupied(outlines, vehicles):
    bays = Bays(as_bays(outlines).zones)
    return list(bays.assign([bays.claims(vehicles)]).values())


@pytest.mark.parametrize(("height", "pitch"), [(8, 25), (12, 35), (40, 90)])
def test_rows_seen_from_a_pole_with_vans_and_passing_cars(height, pitch):
    rng = np.random.default_rng(100)
    views = [pole_view(rng, height, pitch, jitter=0.03) for _ in range(4)]
    states = np.concatenate([occupied(bays, vehicles) for bays, _, vehicles in views])
    truth, unknown = np.concatenate([taken for _, taken, _ in views]), np.equal(states, None)
    assert len(states) > 200 and (states.astype(bool) == truth).mean() >= 0.98
    assert unknown.mean() <= (0 if pitch == 90 else 0.05)


def test_a_van_takes_the_bay_under_it_and_not_the_one_that_it_hides():
    far, near = box(0, 100, 100, 120), box(0, 120, 100, 140)
    van = Objects.of([[50, 115]], [[90, 46]])
    assert occupied([far, near], van) == [None, True]


def test_a_bay_is_hidden_only_by_what_would_hide_a_vehicle_in_it():
    """Each car covers the ground of the bay behind it, but not the roof of a car there."""
    bays = [box(left, top, left + 40, top + 20) for top in (100, 120) for left in (0, 50, 100, 150)]
    xy, sizes = [[20, 116], [70, 116], [120, 116], [170, 104]], [[36, 44]] * 3 + [[38, 68]]
    assert occupied(bays, Objects.of(xy, sizes)) == [False, False, False, None] + [True] * 4


@pytest.mark.parametrize("tile", [None, 88])
def test_a_hidden_bay_has_no_count_and_is_not_free(squares, tile):
    image = np.zeros((160, 160, 3), np.uint8)
    image[64:96, 64:96, 0] = 255
    zones = as_bays([box(66, 66, 76, 72), box(20, 20, 30, 26)])
    result = load(squares, "onnxruntime", tile=tile).count(image, zones=zones)
    unknown = {"capacity": 1, "taken": 0, "unknown": 1, "in_view": 0}
    assert result.zones["bay-1"] == unknown | {"count": None, "occupied": None}
    assert result.spaces == {"capacity": 2, "taken": 0, "free": 1, "unknown": 1}


def test_bays_that_were_drawn_around_the_vehicles():
    bays = [box(0, top, 30, top + 20) for top in range(0, 100, 20)]
    cars = Objects.of([[15, 10], [15, 50]], [[60, 44]] * 2)
    assert occupied(bays, cars) == [True, False, True, False, False]


def test_a_vehicle_takes_one_bay_at_most_and_one_in_the_aisle_none():
    bays = [box(left, 0, left + 25, 50) for left in (0, 25, 50)]
    astride, passing = [24, 25], [62, 66]
    cars = Objects.of([astride, passing], [[18, 42], [42, 18]])
    assert occupied(bays, cars) == [True, False, False]
    assert occupied(bays, Objects.of()) == [False] * 3


def test_the_second_of_two_vehicles_on_one_bay_takes_the_next():
    bays = [box(left, 0, left + 25, 50) for left in (0, 25, 50)]
    assert occupied(bays, Objects.of([[12, 25], [24, 25]])) == [True, True, False]


@pytest.mark.parametrize("tile", [None, 200])
def test_bays_through_the_counter(squares, tile):
    image, truth = draw_squares()
    image[:80, 80:240] = image[160:240, :80] = 0
    cells = [(left, top) for top in range(0, 320, 80) for left in range(0, 480, 80)]
    outlines = [box(left + 4, top + 4, left + 76, top + 76) for left, top in cells]
    zones = as_bays([*outlines, box(460, 0, 560, 70), box(600, 0, 660, 70)])
    result = load(squares, "onnxruntime", tile=tile).count(image, zones=zones)
    states = [zone["occupied"] for zone in result.zones.values()]
    assert states == [number not in (1, 2, 12) for number in range(len(truth))] + [None, None]
    assert result.spaces == {"capacity": 26, "taken": 21, "free": 3, "unknown": 2}


def test_a_bay_under_transparent_pixels_is_unknown(squares):
    image = np.full((80, 160, 4), (0, 0, 0, 255), np.uint8)
    image[:, 80:, 3], image[8:16, 8:16, :3] = 0, 19  # a faint mark, or it would show nothing
    zones = as_bays([box(0, 0, 80, 80), box(80, 0, 160, 80)])
    result = load(squares, "onnxruntime").count(image, zones=zones)
    assert [zone["occupied"] for zone in result.zones.values()] == [False, None]


def test_a_faint_peak_takes_a_bay_only_if_the_density_bears_it_out(squares):
    """Both squares score under the threshold of 0.3, and the second mostly misses its bay."""
    image = np.zeros((80, 240, 3), np.uint8)
    image[26:46, 26:46, 0] = image[26:46, 186:206, 0] = 60
    zones = as_bays([box(4, 4, 76, 76), box(192, 32, 200, 40)])
    result = load(squares, "onnxruntime").count(image, zones=zones)
    assert not len(result.objects)
    assert [zone["occupied"] for zone in result.zones.values()] == [True, False]
