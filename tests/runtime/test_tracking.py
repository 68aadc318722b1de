import numpy as np
import pytest

from edgecount.scenes.traffic import THRESHOLD, Road, SimulatedDetector
from edgecount_runtime import Objects
from edgecount_runtime.analytics import LineCounter, Tracker

ACROSS = [[0, 100], [200, 100]]  # drawn from left to right, so forward is downwards
RATE = 10


def car(y, x=100, score=0.9, class_id=0, size=(20, 40)):
    return Objects.of([x, y], size, [class_id], [score])


def follow(frames, line=ACROSS, times=None):
    tracker, counter = Tracker(0.5, classes=2), LineCounter([line], long_classes=[1])
    crossings = []
    for number, objects in enumerate(frames):
        time = times[number] if times else number / RATE
        crossings += counter.update(tracker.update(objects, time), number, time)
    return crossings + counter.finish()


def directions(frames, **options):
    return [crossing.direction for crossing in follow(frames, **options)]


def test_a_crossing_has_its_direction_and_the_frame_in_which_the_centre_passed():
    (down,) = follow(car(y) for y in range(5, 200, 10))
    assert (down.direction, down.frame, down.time) == (1, 10, 1.0)
    assert directions(car(y) for y in range(195, 0, -10)) == [-1]
    assert directions((car(y) for y in range(5, 200, 10)), line=ACROSS[::-1]) == [-1]
    assert directions(car(y, x=230) for y in range(5, 200, 10)) == []


def test_a_bent_line_counts_once_even_through_its_corner():
    line = [[0, 50], [100, 100], [200, 50]]
    for x in (40, 100, 160):
        assert directions((car(y, x) for y in range(0, 200, 10)), line=line) == [1]


def test_waiting_and_wobbling_on_the_line_counts_once_and_standing_traffic_never():
    wait = list(100 + np.random.default_rng(0).normal(0, 4, 300))
    assert directions(map(car, [*range(40, 100, 5), *wait, *range(100, 180, 5)])) == [1]
    assert directions(map(car, [*range(40, 100, 5), *wait, *range(100, 30, -5)])) == []
    assert directions(map(car, wait)) == []


def test_a_vehicle_that_stands_just_past_the_line_at_the_end_has_crossed():
    assert directions(map(car, [*range(40, 106, 5), *[106] * 50])) == [1]
    assert directions(map(car, [*range(40, 96, 5), *[96] * 50])) == []


def test_turning_back_is_a_second_crossing():
    assert directions(map(car, [*range(40, 160, 4), *[160] * 10, *range(160, 40, -4)])) == [1, -1]


def test_a_vehicle_that_is_hidden_as_it_crosses_counts_once():
    assert directions(Objects.of() if 70 < y < 130 else car(y) for y in range(0, 200, 8)) == [1]


def test_weak_detections_carry_a_track_on_and_never_start_one():
    assert directions(car(y, score=0.9 if y < 20 else 0.2) for y in range(0, 200, 4)) == [1]
    assert directions(car(y, score=0.2) for y in range(0, 200, 4)) == []


def test_a_long_vehicle_seen_as_two_counts_once_and_a_queue_does_not():
    def pair(apart, class_id, aside=0):
        return (
            Objects.concatenate(
                [car(y, class_id=class_id), car(y - apart, 100 + aside, class_id=class_id)]
            )
            for y in range(0, 250, 3)
        )

    assert directions(pair(28, class_id=1)) == [1]
    assert directions(pair(48, class_id=0)) == [1, 1]
    assert directions(pair(0, class_id=1, aside=22)) == [1, 1]


def test_the_class_is_decided_after_the_line_too():
    (crossing,) = follow(car(y, class_id=int(y > 125)) for y in range(60, 300, 10))
    assert crossing.class_id == 1


def test_uneven_times():
    times = np.cumsum(np.random.default_rng(1).choice([0.033, 0.1, 0.3], 30)).tolist()
    assert directions([car(90 * time - 50) for time in times], times=times) == [1]


def test_memory_is_bounded_whatever_is_detected():
    rng, tracker = np.random.default_rng(0), Tracker(0.5)
    for frame in range(4):
        clutter = Objects.of(rng.uniform(0, 9000, (1500, 2)), np.full((1500, 2), 10))
        assert len(tracker.update(clutter, frame / 30)) <= 1000
    assert len(tracker.update(Objects.of(), 1.5)) == 0


@pytest.mark.parametrize(("rate", "view"), [(5, {}), (15, {"yaw": 1.3, "tilt": 0.9})])
def test_generated_traffic_with_queues_occlusion_and_dropped_frames(rate, view):
    road = Road(7, **view)
    moments = list(road.moments(60, rate, dropped=0.1))
    detector, tracker = SimulatedDetector(7, road.size), Tracker(THRESHOLD, classes=3)
    counter = LineCounter([road.line], long_classes=[1, 2])
    for frame, moment in enumerate(moments):
        counter.update(tracker.update(detector.detect(moment), moment.time), frame, moment.time)
    counter.finish()
    truth = [direction for direction, _ in road.crossings(moments).values()]
    assert len(truth) > 40
    assert np.abs(counter.totals[0] - [truth.count(1), truth.count(-1)]).sum() <= 1
