import numpy as np
import pytest

from edgecount.scenes import draw_scene, painter, props
from edgecount.scenes.camera import Camera
from edgecount.scenes.night import lamplit
from edgecount.scenes.vehicles import vehicle
from edgecount_runtime.errors import EdgecountError


def draw(seed, **options):
    return draw_scene(np.random.default_rng(seed), 160, 96, **options)


def test_the_seed_decides_the_scene():
    first, again, other = (draw(seed, easy=True) for seed in (1, 1, 2))
    assert np.array_equal(first.image, again.image)
    assert np.array_equal(first.boxes, again.boxes)
    assert not np.array_equal(first.image, other.image)


@pytest.mark.parametrize(
    "options", [{"easy": True}, {"oblique": 0}, {"oblique": 1}, {"roadside": True, "hard": True}]
)
def test_centres_lie_in_the_image(options):
    scenes = [draw(seed, car_length=30, **options) for seed in range(4)]
    assert {(s.image.shape, s.image.dtype.name) for s in scenes} == {((96, 160, 3), "uint8")}
    boxes = np.concatenate([scene.boxes for scene in scenes])
    assert len(boxes) > 5
    assert (boxes >= 0).all() and (boxes[:, :2] < (160, 96)).all()


@pytest.mark.parametrize("length", [20, 40])
def test_cars_have_the_length_asked_for(length):
    boxes = np.concatenate([draw(seed, car_length=length, easy=True).boxes for seed in range(4)])
    assert np.median(boxes[:, 2:].max(axis=1)) == pytest.approx(length, rel=0.15)


@pytest.mark.parametrize("tilt", [0, 0.9])
def test_a_box_fits_the_painted_vehicle(tilt):
    rng = np.random.default_rng(0)
    camera = Camera(128, 128, 60, yaw=0.4, tilt=tilt, distance=3)
    things, boxes = painter.arrange(camera, [vehicle(rng).placed(0.5, -1, 0.3)])
    boxes = boxes[:, :4]
    ground = np.full((128, 128, 3), (255, 0, 255), np.uint8)
    image = painter.paint_things(rng, ground, camera, things, painter.pick_light(rng))
    rows, columns = np.nonzero((image != ground).any(axis=2))
    x, y, width, height = boxes[0]
    painted = [columns.min(), rows.min(), columns.max() + 1, rows.max() + 1]
    edges = [x - width / 2, y - height / 2, x + width / 2, y + height / 2]
    assert painted == pytest.approx(edges, abs=2)


def test_only_a_visible_vehicle_is_labelled():
    rng = np.random.default_rng(0)
    camera = Camera(256, 256, 20, yaw=0, tilt=0.9, distance=3)
    behind, before = (vehicle(rng).placed(0, y) for y in (7, -12))
    house = props.building(rng, 20, 8, 12)
    things, boxes = painter.arrange(camera, [behind, house, before])
    assert [thing.vehicle for thing in things] == [False, True]
    assert len(boxes) == 1 and boxes[0, 1] > 128


@pytest.mark.parametrize(("heading", "red"), [(-np.pi / 2, False), (np.pi / 2, True)])
def test_by_night_a_car_comes_with_white_lamps_and_goes_with_red(heading, red):
    camera = Camera(256, 256, 90, yaw=0, tilt=1.2, distance=5)
    car, black = vehicle(np.random.default_rng(0)).placed(0, 0, heading), np.zeros((256, 256, 3))
    nights = [lamplit(np.random.default_rng(seed), black, camera, [car]) for seed in range(9)]
    x, y = camera.project(np.array([0.65, -2.1, 0.7])).astype(int)  # the end that faces the camera
    colour = np.median([night[y, x] for night in nights], axis=0)
    assert colour[0] > 100 and (colour[0] > 3 * colour[1]) == red


def test_an_impossible_size_is_refused():
    with pytest.raises(EdgecountError, match="positive size"):
        draw_scene(np.random.default_rng(0), 0, 64)
