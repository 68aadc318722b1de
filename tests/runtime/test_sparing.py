"""Doing less gives what counting all of every frame gives."""

import json
import time

import numpy as np
import pytest

from detectors import build_detector_bundle
from edgecount_runtime import Stage, load, watch
from edgecount_runtime.bundle import Peaks
from scenery import box
from squares import build_bundle

WIDTH, HEIGHT, RATE = 128, 640, 25
GROUND = np.random.default_rng(0).integers(0, 2, (80, 16, 1)).repeat(8, 0).repeat(8, 1) * 18
LINE = {"geometry": {"type": "LineString", "coordinates": [[0, 200], [WIDTH, 200]]}}


def zone(name, *corners, **properties):
    geometry = {"type": "Polygon", "coordinates": [box(*corners)]}
    return {"properties": {"name": name, **properties}, "geometry": geometry}


BAY = zone("bay", 60, 540, 120, 600, capacity=1)


def picture(*places):
    pixels = GROUND.repeat(3, axis=2).astype(np.uint8)
    for x, y in places:
        pixels[max(round(y) - 10, 0) : max(round(y) + 10, 0), x - 10 : x + 10, 0] = 250
    return pixels


def road(seconds, speed=60, others=lambda at: ()):
    """A square passes the line every 90 px, at `speed` px a second, on the picture's upper half."""
    for number in range(round(seconds * RATE)):
        at = number / RATE
        ys = (170 + speed * at) % 90 + 90 * np.arange(-1, 5)
        yield picture(*((96, y) for y in ys), *others(at))


@pytest.fixture(scope="module")
def bundle(tmp_path_factory):
    return build_bundle(tmp_path_factory.mktemp("peaks"), readout=Peaks(0.3, radius=1))


def run(bundle, frames, zones=None, pixel_format="rgb", **options):
    counter = load(bundle, "onnxruntime", zones=zones, threads=1)
    return list(watch(counter, frames, pixel_format, **{"source_fps": RATE} | options))


def of_type(records, kind):
    return [record for record in records if record["type"] == kind]


def crossings(records):
    keys = ("direction", "track", "class", "frame")
    return [[record[key] for key in keys] for record in of_type(records, "crossing")]


def test_lines_take_a_part_of_some_frames_and_say_so(bundle):
    spared, whole = (run(bundle, road(3), [LINE], every_frame=every) for every in (False, True))
    assert len(crossings(spared)) == len(crossings(whole)) == 2
    flows = [of_type(records, "flow")[0] for records in (spared, whole)]
    assert all(flows[0][key] == flows[1][key] for key in ("start", "end", "coverage", "lines"))
    counts, every = of_type(spared, "count"), of_type(whole, "count")
    assert len(every) == 75 > 2 * len(counts) and "reused" not in every[0]
    assert all(record["count"] in (None, every[record["frame"]]["count"]) for record in counts)
    assert (counts[-1]["frame"], counts[-1]["count"], counts[-1]["classes"]) == (74, None, {})
    assert not any("fault" in record or record["dropped"] for record in counts)


def test_fast_traffic_gets_more_frames(bundle):
    records = run(bundle, road(2, speed=200), [LINE])
    assert len(crossings(records)) == 5 and len(of_type(records, "count")) > 40


def test_a_crossing_in_the_last_frame_is_counted(bundle):
    assert len(crossings(run(bundle, road(2.2), [LINE]))) == 2


def test_a_zone_elsewhere_changes_no_crossing_and_is_counted(bundle):
    def parked(at):
        return [(90, 570)] * (at > 1)

    alone, both = (run(bundle, road(3, 60, parked), z, hold=0.5) for z in ([LINE], [LINE, BAY]))
    assert crossings(alone) == crossings(both) != []
    frames = [[record["frame"] for record in of_type(each, "count")] for each in (alone, both)]
    assert frames[0] == frames[1]
    last = of_type(both, "count")[-1]
    assert last["count"] == 1 and last["zones"]["bay"]["occupied"]


def test_a_bay_is_counted_while_the_lines_are_still(bundle):
    frames = [picture()] * 25 + [picture((90, 570))] * 50
    counts = of_type(run(bundle, frames, [LINE, BAY], hold=1), "count")
    assert counts[3]["reused"] == 1 and counts[-1]["zones"]["bay"]["since"] == 1


def test_a_box_detector_is_spared_too(tmp_path):
    bundle = build_detector_bundle(tmp_path)
    spared, whole = (run(bundle, road(3), [LINE], every_frame=every) for every in (False, True))
    assert len(crossings(spared)) == len(crossings(whole)) == 2
    assert len(of_type(spared, "count")) < 40


def test_bays_take_five_frames_a_hold_and_count_only_changes(bundle):
    frames = [picture()] * 100 + [picture((90, 570))] * 200
    counts = of_type(run(bundle, frames, [BAY]), "count")
    assert [record["frame"] for record in counts] == [*range(0, 300, RATE), 299]
    assert [record["zones"]["bay"]["occupied"] for record in counts] == [False] * 9 + [True] * 4
    assert counts[-1]["zones"]["bay"]["since"] == 4
    # While the change waits out its hold, each frame is counted afresh.
    assert [record["tiles"] for record in counts] == [1, 0, 0, 0, *[1] * 7, 0, 0]


def test_a_camera_whose_frames_are_not_needed_is_not_lost(bundle):
    def camera():
        for _ in range(60):
            time.sleep(0.02)
            yield picture()

    records = run(bundle, camera(), [BAY], source_fps=None, live=True, timeout=0.8)
    assert not of_type(records, "gap") and len(records) < 20


@pytest.mark.parametrize("options", [{"points": True}, {"stages": [Stage()]}])
def test_what_shows_whole_frames_gets_them_all(bundle, options):
    counts = of_type(run(bundle, road(1), [LINE], **options), "count")
    assert len(counts) == RATE and all(record["count"] >= 4 for record in counts)


def test_a_null_count_is_not_smoothed(bundle):
    last = of_type(run(bundle, road(3), [LINE], smooth=1), "count")[-1]
    assert last["count"] is last["raw_count"] is None


def test_noise_is_no_change_and_a_slow_dusk_is(bundle):
    scene, rng = picture((96, 96))[:192] + np.uint8([0, 120, 120]), np.random.default_rng(0)
    noisy = (scene + rng.normal(0, 6, (3, *scene.shape))).clip(0, 255).astype(np.uint8)
    assert [record["reused"] for record in run(bundle, list(noisy))] == [0, 1, 1]
    dusk = [(scene * (1 - step / 100)).astype(np.uint8) for step in range(20)]
    assert 2 <= [record["reused"] for record in run(bundle, dusk)].count(0) <= 5


def test_a_change_below_the_tolerance_is_counted_in_the_end(bundle):
    frames = [picture((96, 96))[:192] // 3 * 3 for _ in range(7)]
    for number, frame in enumerate(frames):
        frame[86:106, 86:106, 0] = 84 if number else 70  # either side of the model's threshold
    counts = [record["count"] for record in run(bundle, frames, source_fps=1, count_blind=True)]
    assert counts == [0] * 5 + [1] * 2


@pytest.mark.parametrize("pixel_format", ["nv12", "i420"])
def test_a_change_of_colour_alone_is_a_change(bundle, pixel_format):
    frames = np.full((3, 288, 192), 128, np.uint8)
    frames[2, 200:216] = 200
    records = run(bundle, list(frames), None, pixel_format, count_blind=True)
    assert [record["reused"] for record in records] == [0, 1, 0]


def test_a_repeated_record_is_the_callers_own(bundle):
    counter = load(bundle, "onnxruntime", zones=[zone("all", 0, 0, 128, 192)])
    texts = []
    for record in watch(counter, [picture((96, 96))[:192]] * 3, source_fps=RATE):
        texts.append(json.dumps(record["zones"]))
        record["zones"]["all"]["classes"].clear()
    assert len(set(texts)) == 1 and len(texts) == 3
