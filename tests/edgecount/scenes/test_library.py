from dataclasses import replace

import cv2
import numpy as np
import pytest

from edgecount.data import Sample
from edgecount.scenes import Library, draw_scene
from edgecount.scenes.camera import Camera
from edgecount.scenes.skins import Skins
from edgecount.scenes.vehicles import vehicle
from edgecount_runtime.bundle.provenance import Provenance

GREY = 120
UPRIGHT = [(40, 60, 20, 44), (100, 60, 20, 44)]


@pytest.fixture
def photo(tmp_path):
    def make(boxes):
        """Grey ground with a magenta car, striped with glass, in each box."""
        image = np.full((320, 320, 3), GREY, np.uint8)
        for x, y, width, height in boxes:
            car = image[y - height // 2 : y + height // 2, x - width // 2 : x + width // 2]
            car[:] = (255, 0, 255)
            car[::4] = (60, 0, 60)
        cv2.imwrite(str(tmp_path / "photo.png"), image)
        boxes = np.array(boxes, float)
        return Sample(tmp_path / "photo.png", 320, 320, boxes[:, :2], boxes[:, 2:])

    return make


def cars_of(sample):
    library = Library()
    library.add_cars([sample], Provenance())
    return library.cars


def ground_of(sample):
    library = Library()
    library.add_ground([sample], Provenance())
    return library.ground


def test_only_whole_free_standing_cars_are_cut(photo):
    diagonal, at_edge = (200, 60, 40, 40), (10, 150, 20, 44)
    overlapping = [(200, 150, 20, 44), (210, 150, 20, 44)]
    cars = cars_of(photo([*UPRIGHT, diagonal, at_edge, *overlapping]))
    assert [car.shape for car in cars] == [(20, 44, 3)] * 2
    assert all((car[..., 1] == 0).all() for car in cars)


def test_an_oblique_view_gives_no_cars(photo):
    assert cars_of(photo([(40, 40, 14, 30), (100, 250, 30, 64)])) == []


def test_ground_holds_no_vehicle(photo):
    (patch,) = ground_of(photo(UPRIGHT))
    assert len(patch) > 150 and (patch == GREY).all()


def test_ground_keeps_away_from_a_dot_among_boxes(photo):
    sample = photo(UPRIGHT)
    (patch,) = ground_of(replace(sample, sizes=np.array([[np.nan] * 2, [20, 44]])))
    assert (patch == GREY).all()


def test_a_skin_shows_in_the_box_of_the_vehicle_that_wears_it():
    picture, skins = np.full((200, 200, 3), (255, 0, 255), np.uint8), Skins()
    picture[::8] = 0
    for angle in range(0, 180, 10):
        skins.add(picture, cv2.ellipse2Poly((100, 100), (70, 34), angle, 0, 360, 20))
    scenes = [
        draw_scene(np.random.default_rng(seed), 256, 256, 40, oblique=0, library=library)
        for seed in range(4)
        for library in [Library(skins={0: skins})]
    ]
    shown = [
        scene.image[int(y), int(x)].astype(int)
        for scene in scenes
        for x, y, *_ in scene.boxes[scene.class_ids == 0]
    ]
    assert len(shown) > 30
    assert np.mean([green < 0.6 * min(red, blue) for red, green, blue in shown]) > 0.6


def test_a_vehicle_in_glare_gives_no_skin():
    skins, camera = Skins(), Camera(256, 256, 40, 0, 0, 3)
    skins.add(
        np.full((99, 99, 3), 200, np.uint8), cv2.ellipse2Poly((50, 50), (45, 20), 0, 0, 360, 20)
    )
    drawn = vehicle(np.random.default_rng(0))
    assert skins.worn_by(np.random.default_rng(0), camera, drawn) is drawn


def test_ground_comes_only_from_the_labelled_part(photo):
    sample = photo(UPRIGHT)
    assert ground_of(replace(sample, ignored=np.array([[80, 100, 160, 220]]))) == []


def test_pasted_cars_are_labelled(photo):
    sample, library = photo(UPRIGHT), Library()
    library.add_cars([sample], Provenance())
    library.add_ground([sample], Provenance())
    magenta = 0
    for seed in range(6):
        rng = np.random.default_rng(seed)
        scene = draw_scene(rng, 128, 128, 30, dense=1, oblique=0, library=library)
        red, green, blue = scene.image[tuple(scene.boxes[:, 1::-1].astype(int).T)].T.astype(int)
        magenta += (np.minimum(red, blue) > green + 50).sum()
    assert magenta > 10
