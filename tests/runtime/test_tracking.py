import numpy as np
import pytest

from edgecount.scenes.traffic import THRESHOLD, Road, SimulatedDetector
from edgecount_runtime import Objects
from edgecount_runtime.analytics import LineCounter, Tracker
from edgecount_runtime.analytics.frame_rate import FrameRateCheck
from edgecount_runtime.analytics.overlaps import boxes_around, overlapping

ACROSS = [[0, 100], [200, 100]]  # drawn from left to right, so forward is downwards
RATE = 10
SIZE = (400, 400)


def car(y, x=100, score=0.9, class_id=0, size=(20, 40)):
    return Objects.of([x, y], size, [class_id], [score])


def follow(frames, line=ACROSS, times=None):
    tracker, counter = Tracker(0.5, 2, SIZE), LineCounter([line], long_classes=[1])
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


def test_a_crowd_elsewhere_changes_no_crossing():
    places = np.argwhere(np.ones((60, 50))) * 12.0 + (500, 0)
    crowd = Objects.of(places, np.full(places.shape, 10))
    alone = [car(y, score=0.6) for y in range(45, 160, 10)]
    (crossing,) = follow(Objects.concatenate([crowd, each]) for each in alone)
    assert (crossing.direction, crossing.frame) == (1, follow(alone)[0].frame)


def test_false_detections_are_soon_forgotten():
    rng, tracker = np.random.default_rng(0), Tracker(0.5, 1, (9000, 9000))
    for frame in range(10):
        clutter = Objects.of(rng.uniform(0, 9000, (1500, 2)), np.full((1500, 2), 10))
        assert len(tracker.update(clutter, frame / RATE)) <= 4 * len(clutter)
    assert len(tracker.update(Objects.of(), 2.5)) == 0


def test_overlapping_finds_every_pair():
    rng = np.random.default_rng(0)
    a, b = (
        boxes_around(rng.uniform(0, 500, (n, 2)), rng.uniform(0, 20, (n, 2))) for n in (600, 90)
    )
    meet = ((a[:, None, :2] <= b[:, 2:]) & (a[:, None, 2:] >= b[:, :2])).all(axis=2)
    assert sorted(np.transpose(overlapping(a, b)).tolist()) == np.argwhere(meet).tolist()


NOTHING = [Objects.of()]


@pytest.mark.parametrize("inset", [0, 3, 15, 40])
@pytest.mark.parametrize("pixels_a_frame", [3, 25])
def test_a_line_at_the_edge_counts_what_comes_and_goes(inset, pixels_a_frame):
    """The vehicle is found only while its centre is 18 pixels or more inside the picture."""
    drive = NOTHING + [car(y) for y in range(18, 383, pixels_a_frame)] + 5 * NOTHING
    for y in (inset, 400 - inset):
        line = [[0, y], [400, y]]
        assert directions(drive, line=line) == [1]
        assert directions(drive[::-1], line=line) == [-1]


def test_nothing_is_assumed_of_what_starts_or_stops_at_the_edge():
    line, drive = [[0, 5], [400, 5]], [car(y) for y in range(18, 200, 6)]
    assert directions(drive, line=line) == []  # it was past the line when the stream began
    assert directions(drive[::-1], line=line) == []  # and here the stream ends first
    assert directions(NOTHING + [car(18)] * 30 + NOTHING * 20, line=line) == []
    assert directions(NOTHING + drive[10:], line=line) == []  # it pulled out of a bay


@pytest.mark.parametrize("end", [382, 250], ids=["over the edge", "into a tunnel"])
@pytest.mark.parametrize(("lane", "pixels_a_frame"), [(100, 4), (100, 10), (126, 2), (126, 10)])
@pytest.mark.parametrize("pause", [0, 3, 9])
def test_a_leaving_vehicle_s_track_never_passes_to_an_arriving_one(
    end, lane, pixels_a_frame, pause
):
    way = range(end, end - 130, -pixels_a_frame)
    frames = [car(y) for y in way[::-1]] + pause * NOTHING + [car(y, lane, class_id=1) for y in way]
    leaving, arriving = follow(frames, line=[[0, end - 80], [400, end - 80]])
    assert (leaving.direction, leaving.class_id) == (1, 0)
    assert (arriving.direction, arriving.class_id) == (-1, 1)
    assert leaving.track != arriving.track


def test_a_recording_that_is_piped_in_too_fast_has_too_few_frames():
    tracker, check = Tracker(0.5, 1, SIZE), FrameRateCheck()
    for number, y in enumerate([10, 130, 250, 370]):
        tracks = tracker.update(car(y), number / 50)
        check.update(tracks[tracks.seen == number / 50], 1 / 50, dropped=30)
    assert check.too_low


def test_a_vehicle_keeps_its_track_round_a_corner():
    angles = np.linspace(0, np.pi, 40)
    frames = [car(70 + 80 * np.sin(a), 200 - 80 * np.cos(a), size=(30, 30)) for a in angles]
    down, up = follow(frames, line=[[0, 100], [400, 100]])
    assert (down.direction, up.direction, down.track) == (1, -1, up.track)


@pytest.mark.parametrize(("rate", "view"), [(5, {}), (15, {"yaw": 1.3, "tilt": 0.9})])
def test_generated_traffic_with_queues_occlusion_and_dropped_frames(rate, view):
    road = Road(7, **view)
    moments = list(road.moments(60, rate, dropped=0.1))
    detector, tracker = SimulatedDetector(7, road.size), Tracker(THRESHOLD, 3, road.size)
    counter = LineCounter([road.line], long_classes=[1, 2])
    for frame, moment in enumerate(moments):
        counter.update(tracker.update(detector.detect(moment), moment.time), frame, moment.time)
    counter.finish()
    truth = [direction for direction, _ in road.crossings(moments).values()]
    assert len(truth) > 40
    assert np.abs(counter.totals[0] - [truth.count(1), truth.count(-1)]).sum() <= 1
