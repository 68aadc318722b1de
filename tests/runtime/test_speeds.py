"""Speeds, tracks, crops and the names of crossings."""

import base64
import csv
from itertools import islice
from pathlib import Path

import cv2
import numpy as np
import pytest

from detectors import build_detector_bundle
from edgecount_runtime import EdgecountError, Objects, load, watch
from edgecount_runtime.analytics import LineCounter, Paths, Tracker, Vehicles
from edgecount_runtime.ground import Attitude, LocalFrame, PointsPlane, Pose
from edgecount_runtime.streams import resuming
from scenery import write_subtitles, write_video
from squares import build_bundle, passing, picture

SIZE = (1280, 720)
CAMERA = Pose(0, 0, 8, Attitude(0, 68)).plane(SIZE, 900)
CORNERS = np.array([[-6.0, 14], [6, 14], [6, 35], [-6, 35]])
CAR, LORRY = (4.4, 1.8, 1.4), (11, 2.5, 4)
GATE = {"id": "gate", "type": "LineString", "coordinates": [[0, 96], [192, 96]]}
GROUND = [{"pixel": [x, y], "metres": [x / 10, -y / 10]} for x in (0, 190) for y in (0, 190)]
ZONES = {"image_size": [192, 192], "ground": GROUND, "features": [GATE]}
SPEED = 28.8  # km/h: 8 pixels in a tenth of a second, at 0.1 m each


def box_of(block, place, heading):
    """As a detector gives it, cut off at the picture's edge."""
    corners = (np.argwhere(np.ones((2, 2, 2))) - (0.5, 0.5, 0)) * block
    flat = corners[:, :2] @ (1, 1j) * np.exp(1j * heading) + place
    seen = CAMERA.projection(SIZE) @ [flat.real, flat.imag, corners[:, 2], np.ones(8)]
    pixels = (seen[:2] / seen[2]).T.clip(0, SIZE)
    return Objects.of([(pixels.min(axis=0) + pixels.max(axis=0)) / 2], [np.ptp(pixels, axis=0)])


def measured(block, place, heading, times):
    """At time 0, for a block that is then at `place`, at 36 km/h."""
    projection = PointsPlane(CAMERA.to_pixels(CORNERS), CORNERS).projection(SIZE)
    tracker, paths = Tracker(0.5, 1, SIZE), Paths()
    for time in times:
        found = box_of(block, place + 10 * time * np.exp(1j * heading), heading)
        paths.add(tracker.update(found, time), time, SIZE, projection)
    return paths.motion(1, 0)


@pytest.mark.parametrize("block", [CAR, LORRY])
@pytest.mark.parametrize("heading", [0, 0.8, np.pi / 2, -np.pi / 2, np.pi])
def test_a_tall_vehicle_is_measured_on_the_road_at_uneven_times(block, heading):
    times = np.cumsum(np.random.default_rng(0).choice([0.033, 0.067, 0.15], 40)) - 1.5
    motion = measured(block, 30j, heading, times)
    assert motion.speed == pytest.approx(36, rel=0.02)
    np.testing.assert_allclose(motion.place, [0, 30], atol=0.5)


def test_a_track_that_is_too_short_or_too_far_has_no_speed():
    assert measured(CAR, 30j, 0, [0, 0.03, 0.06]) is None
    assert measured(CAR, 30j, np.pi / 2, np.arange(5) / 30).speed is None
    assert measured(CAR, 250j, np.pi / 2, np.arange(-10, 10) / 10).speed is None


def vehicles_of(places):
    """The vehicle of each crossing of x = 200 and x = 600, for one object a frame or none."""
    tracker, vehicles = Tracker(0.5, 1, (900, 400)), Vehicles()
    counter, names = LineCounter([[[x, 0], [x, 400]] for x in (200, 600)]), []
    for frame, xy in enumerate([*places, *[None] * 20]):
        tracks = tracker.update(Objects.of([xy], [(40, 40)]) if xy else Objects.of(), frame / 10)
        origins = vehicles.update(tracks, frame / 10)
        for crossing in counter.update(tracks, frame, frame / 10):
            names.append(vehicles.name(crossing, f"c{len(names)}"))
        tracker.trace_back(origins)
    return names


@pytest.mark.parametrize(
    ("later", "names"),
    [
        ([(x, 100) for x in range(420, 700, 10)], ["c0", "c0"]),
        ([(x, 220) for x in range(420, 700, 10)], ["c0", "c1"]),  # on another road
        ([(x, 100) for x in range(420, 100, -10)], ["c0", "c1"]),  # oncoming
        ([(x, 100) for x in range(100, 700, 10)], ["c0", "c1", "c1"]),  # the next one
    ],
)
def test_a_vehicle_that_was_long_hidden_keeps_its_name(later, names):
    assert vehicles_of([(x, 100) for x in range(100, 380, 10)] + [None] * 50 + later) == names


@pytest.mark.parametrize(
    ("lost_at", "lane", "names"),
    [
        (180, 100, ["c0", "c0"]),
        (180, 220, ["c0"]),  # another vehicle, from a side road
        (240, 100, ["c0", "c0"]),  # it was counted before it was lost
    ],
)
def test_a_vehicle_that_is_hidden_as_it_crosses_counts_once(lost_at, lane, names):
    before, after = range(60, lost_at, 10), range(270, 700, 10)
    places = [(x, 100) for x in before] + [None] * 30 + [(x, lane) for x in after]
    assert vehicles_of(places) == names


def run(squares, frames, zones=ZONES, loading=None, **options):
    with load(squares, "onnxruntime", zones=zones, **(loading or {"scale": 1})) as counter:
        records = list(watch(counter, frames, source_fps=10, **options))
    return {r["type"]: [each for each in records if each["type"] == r["type"]] for r in records}


def test_crossings_and_flows_have_speeds(squares):
    records = run(squares, passing())
    assert records["crossing"][0]["speed"] == pytest.approx(SPEED, abs=0.2)
    gate, speed = records["flow"][0]["lines"]["gate"], records["crossing"][0]["speed"]
    assert gate["forward_speed"] == {"mean": speed, "p85": speed, "measured": 1}
    assert gate["backward_speed"] == {"mean": None, "p85": None, "measured": 0}


def test_a_gsd_gives_speeds_and_nothing_gives_none(squares, tmp_path):
    bundle = build_bundle(tmp_path, gsd=0.1)
    assert run(bundle, passing(), [GATE], {"gsd": 0.1})["crossing"][0]["speed"] == SPEED
    records = run(squares, passing(), [GATE])
    assert records["crossing"][0]["speed"] is None and records["count"][0]["zones_size_assumed"]


def test_a_detector_keeps_its_scale_and_takes_a_gsd_for_its_metres(tmp_path):
    bundle, image = build_detector_bundle(tmp_path), np.tile(picture((96, 96, 0)), (2, 3, 1))
    plain, given = (load(bundle, "onnxruntime", gsd=gsd).count(image) for gsd in (None, 0.1))
    assert (given.scale, given.gsd, given.count) == (plain.scale, 0.1, plain.count)


def test_a_drones_own_motion_is_taken_out(squares, tmp_path):
    """It flies north over a parked car, which so moves down the picture."""
    height, home = 0.1 * 192 * 24 / 34.6, LocalFrame(8.55, 47.37)
    video, path = write_video(tmp_path / "a.avi", passing()), tmp_path / "tracks.csv"
    fixes = [(*home.degrees([0, 0.8 * frame]), height, 0) for frame in range(20)]
    write_subtitles(video.with_suffix(".SRT"), fixes)
    with load(squares, "onnxruntime", scale=1) as counter:
        list(watch(counter, video, tracks=path))
    with path.open() as file:
        rows = list(csv.DictReader(file))[5:15]
    assert rows and all(float(row["speed"]) < 2 for row in rows)
    assert [float(row["north"]) for row in rows] == pytest.approx([7.6] * 10, abs=1)


def test_tracks_and_crops_go_on_after_a_kill(squares, tmp_path, monkeypatch):
    monkeypatch.setattr(resuming, "_EVERY", 0)
    video = write_video(tmp_path / "a.avi", passing() + [picture()] * 5)
    with load(squares, "onnxruntime", scale=1, zones=ZONES) as counter:
        for name, lengths in (("whole", [None]), ("killed", [15, 6, None])):
            files = {"output": "records.jsonl", "tracks": "tracks.csv", "crops": "crops"}
            files = {option: tmp_path / name / file for option, file in files.items()}
            for length in lengths:
                records = watch(counter, video, start="2026-03-02T07:00Z", **files)
                list(islice(records, length))
                records.close()
    (crop,) = (tmp_path / "whole/crops").glob("*.jpg")
    for file in ("tracks.csv", f"crops/{crop.name}"):
        assert (tmp_path / "killed" / file).read_bytes() == (tmp_path / "whole" / file).read_bytes()


def test_ground_points_follow_a_stream_of_another_size(squares):
    ground = [point | {"pixel": [2 * side for side in point["pixel"]]} for point in GROUND]
    line = GATE | {"coordinates": [[0, 192], [384, 192]]}
    zones = {"image_size": [384, 384], "ground": ground, "features": [line]}
    assert run(squares, passing(), zones)["crossing"][0]["speed"] == pytest.approx(SPEED, abs=0.2)


def test_a_line_counts_only_its_classes(squares):
    line = GATE | {"properties": {"classes": ["green"]}}
    records = run(squares, passing() + passing(-1, 1) + [picture()] * 15, [line])
    assert [crossing["class"] for crossing in records["crossing"]] == ["green"]
    for figures in (records["flow"][0]["lines"]["gate"], records["count"][-1]["totals"]["gate"]):
        assert (figures["forward"], figures["backward"]) == (0, 1)
    with pytest.raises(EdgecountError, match="choose from: red, green, blue"):
        run(squares, passing(), [GATE | {"properties": {"classes": ["van"]}}])


def test_traffic_on_a_plain_road_is_no_camera_that_moves(squares):
    frames = [picture((50, 20 + 8 * n, 0), (140, 20 + 8 * n, 1)) for n in range(20)]
    records = run(squares, [frame * (frame > 20) for frame in frames], count_blind=True)
    assert len(records["crossing"]) == 2 and records["flow"][0]["coverage"] == 1


def test_ids_are_distinct_and_a_rerun_gives_them_again(squares, tmp_path):
    abreast = [picture((40, 20 + 8 * n, 0), (140, 20 + 8 * n, 1)) for n in range(20)]
    first = run(squares, abreast + [picture()] * 15 + abreast)["crossing"]
    again = run(squares, abreast + [picture()] * 15 + abreast, crops=tmp_path)["crossing"]
    ids = [crossing["id"] for crossing in first]
    assert len(set(ids)) == 4 and ids == [crossing["id"] for crossing in again]
    assert run(squares, passing(1, 2))["crossing"][0]["id"] not in ids  # another recording's
    for crossing in again:
        crop = cv2.imread(crossing["crop"])
        assert Path(crossing["crop"]) == tmp_path / f"{crossing['id']}.jpg"
        assert crop[128, 128, ::-1].argmax() == ["red", "green"].index(crossing["class"])


def test_crops_stay_within_the_disks_limit(squares, tmp_path):
    frames = (passing() + [picture()] * 13) * 5
    crossings = run(squares, frames, crops=tmp_path, max_disk="64K")["crossing"]
    assert [Path(each["crop"]).exists() for each in crossings] == [False] * 2 + [True] * 3
    with pytest.raises(EdgecountError, match="with a line"):
        run(squares, frames, None, crops=tmp_path)


def test_tracks_are_written_in_pixels_and_metres_and_never_over_others(squares, tmp_path):
    path = tmp_path / "tracks.csv"
    records = run(squares, passing(), ZONES | {"features": []}, tracks=path)
    assert list(records) == ["count"]
    run(squares, passing(), None, tracks=path)
    with path.open() as file, next(tmp_path.glob("tracks.*.csv")).open() as other:
        rows, plain = list(csv.DictReader(file)), list(csv.DictReader(other))
    assert [int(row["frame"]) for row in rows] == list(range(20))
    middle = [float(rows[10][key]) for key in ("x", "y", "width", "east", "north", "speed")]
    assert middle == pytest.approx([140, 100, 20, 14, -10, SPEED], abs=0.7)
    assert (plain[10]["class"], plain[10]["y"], plain[10]["east"]) == ("red", "100.0", "")


def test_a_run_begins_with_a_view_of_its_lines(squares):
    (view,) = run(squares, passing())["view"]
    gate = view["lines"]["gate"]
    assert (gate["points"], gate["metres"]) == (GATE["coordinates"], [[0, -9.6], [19.2, -9.6]])
    assert view["classes"] == gate["classes"] == ["red", "green", "blue"]
    shown = cv2.imdecode(np.frombuffer(base64.b64decode(view["picture"]), np.uint8), 1)
    assert shown.shape == (192, 192, 3) and shown[20, 140].argmax() == 2


def test_the_view_fits_a_line_of_the_journal(squares):
    noise = np.random.default_rng(0).integers(0, 255, (640, 640, 3), np.uint8)
    (view,) = run(squares, [noise], count_blind=True)["view"]
    assert len(view["picture"]) <= 40_000
