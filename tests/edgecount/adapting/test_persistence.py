import cv2
import numpy as np

from edgecount.adapting.persistence import distinct, is_fixed, reconcile
from edgecount.teacher import Labels
from edgecount_runtime import Objects
from support import car_park


def grey(seed):
    return cv2.cvtColor(car_park(seed=seed).image, cv2.COLOR_RGB2GRAY)


def test_a_fixed_camera_is_told_from_a_moving_one_whatever_the_light():
    assert is_fixed([(grey(0) * light).astype(np.uint8) for light in (1, 0.8, 0.5, 0.3)])
    assert not is_fixed([np.roll(grey(0), 9 * step, axis=1) for step in range(4)])
    assert not is_fixed([grey(seed) for seed in range(4)])


def test_a_place_that_looks_the_same_gets_the_same_label():
    parked, marking, leaving = (40, 40), (120, 40), (200, 40)
    frames = [np.random.default_rng(0).integers(0, 255, (80, 240), np.uint8) for _ in range(8)]
    for frame in frames[6:]:
        frame[:, 160:] = frame[:, :80]

    def found(number):
        places = [parked] * (number != 3) + [marking] * (number == 5) + [leaving] * (number < 6)
        return Labels(Objects.of(places, score=[0.45] * len(places)), Objects.of())

    labels = reconcile([found(number) for number in range(8)], frames)
    for number, own in enumerate(labels):
        assert sorted(map(tuple, own.objects.xy)) == [parked] + [leaving] * (number < 6)
        assert not len(own.doubts)


def test_a_doubt_that_never_moves_stays_masked():
    doubt = Labels(Objects.of(), Objects.of([(40, 40)], score=[0.9]))
    labels = reconcile([doubt] * 4, [grey(0)] * 4)
    assert [(len(own.objects), len(own.doubts)) for own in labels] == [(0, 1)] * 4


def test_one_vehicle_gets_one_box_and_close_dots_all_stay():
    places, sizes = [(50, 50), (52, 58), (70, 50)], [(60, 80), (60, 80), (20, 20)]
    boxes = Objects.of(places, sizes, score=[0.4, 0.6, 0.5])
    assert distinct(boxes).xy.tolist() == [[52, 58], [70, 50]]
    assert len(distinct(Objects.of(places))) == 3 and not len(distinct(Objects.of()))
