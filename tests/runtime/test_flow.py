"""Lines and bays through `watch`, with the model that finds coloured squares exactly."""

import json
import os
import threading
import time
from contextlib import closing
from dataclasses import replace
from datetime import datetime
from itertools import islice
from pathlib import Path

import numpy as np
import pytest

from edgecount_runtime import EdgecountError, load, watch
from edgecount_runtime.analytics import movement
from edgecount_runtime.analytics.bays import BayDebouncer
from edgecount_runtime.streams import Frame, FrameResult
from edgecount_runtime.system.files import state_folder
from edgecount_runtime.zones import report_zone
from scenery import box
from squares import passing, picture
from support import car_park

SIZE = (192, 192)
RED, GREEN = 0, 1
ROAD_VIDEO = Path(__file__).parents[2] / "docs/pictures/road.mp4"


def feature(kind, coordinates, **properties):
    geometry = {"type": kind, "coordinates": coordinates}
    return {"type": "Feature", "properties": properties, "geometry": geometry}


GATE = feature("LineString", [[0, 96], [192, 96]], name="gate", forward="in")
BAY = feature("Polygon", [box(20, 70, 70, 120)], name="A1", capacity=1)


BLACK = np.zeros((*SIZE, 3), np.uint8)


@pytest.fixture(scope="module")
def counter_for(squares):
    return lambda *features: load(squares, "onnxruntime", scale=1, zones=list(features))


def of_type(records, kind):
    return [record for record in records if record["type"] == kind]


def test_crossings_and_their_totals_for_each_interval(counter_for):
    frames = passing() + passing(-1, GREEN) + passing()[:15]
    records = list(watch(counter_for(GATE), frames, source_fps=10, interval=2))
    assert json.loads(json.dumps(records)) == records
    keys = ("line", "direction", "class", "frame", "elapsed")
    assert [tuple(r[key] for key in keys) for r in of_type(records, "crossing")] == [
        ("gate", "in", "red", 10, 1.0),
        ("gate", "backward", "green", 30, 3.0),
        ("gate", "in", "red", 50, 5.0),
    ]
    flows = of_type(records, "flow")
    assert [(r["start"], r["end"], r["coverage"]) for r in flows] == [
        (0, 2, 1),
        (2, 4, 1),
        (4, 5.5, 1),
    ]
    gates = [flow["lines"]["gate"] for flow in flows]
    assert [(gate["forward"], gate["backward"]) for gate in gates] == [(1, 0), (0, 1), (1, 0)]
    assert gates[1]["classes"] == gates[1]["backward_classes"] == {"red": 0, "green": 1, "blue": 0}
    totals = {"forward": 2, "backward": 1, "forward_name": "in", "backward_name": "backward"}
    assert of_type(records, "count")[-1]["totals"] == {"gate": totals}


def test_zones_do_not_cut_tracks(counter_for):
    records = list(watch(counter_for(GATE, BAY), passing(), source_fps=10))
    assert len(of_type(records, "crossing")) == 1
    assert max(record["count"] for record in of_type(records, "count")) == 0


def test_min_score_changes_no_crossing(squares):
    counter = load(squares, "onnxruntime", scale=1, zones=[GATE], min_score=1.0)
    assert len(of_type(watch(counter, passing(), source_fps=10), "crossing")) == 1


def test_a_gap_lowers_coverage_and_is_never_a_flow_of_zero(counter_for):
    frames = passing() + [BLACK] * 30 + passing()[:10]
    records = watch(counter_for(GATE), frames, source_fps=10, interval=2, every_frame=True)
    flows = of_type(records, "flow")
    assert [flow["coverage"] for flow in flows] == [0.95, 0, 0.5]
    assert [flow["lines"]["gate"]["forward"] for flow in flows] == [1, None, 0]


def test_what_was_counted_is_reported_before_a_source_fails(counter_for, tmp_path):
    (tmp_path / "raw").write_bytes(np.array(passing()).tobytes() + b"rest")
    records = []
    with pytest.raises(EdgecountError, match="ended 4 bytes"):
        records += watch(counter_for(GATE), tmp_path / "raw", raw="rgb:192x192", source_fps=10)
    assert records[-1]["lines"]["gate"]["forward"] == 1


def test_lines_need_the_frames_times(counter_for):
    with pytest.raises(EdgecountError, match="source_fps"):
        watch(counter_for(GATE), passing())


def test_live_intervals_follow_the_clock_also_when_it_is_set(counter_for, monkeypatch):
    real, shift = time.time, [1000 * 900 + 100 - time.time()]
    monkeypatch.setattr(time, "time", lambda: real() + shift[0])

    def camera():
        yield picture()
        shift[0] += 1e9  # as when a device with no battery first reaches a time server
        yield picture()

    flows, stop = [], threading.Event()
    for record in watch(counter_for(GATE), camera, live=False, interval=900, stop=stop):
        flows += of_type([record], "flow")
        if record.get("frame") == 1:
            stop.set()
    ends = [[datetime.fromisoformat(f[k]).timestamp() for k in ("start", "end")] for f in flows]
    assert ends[0] == [900_000, 900_900] and len(ends) == 2 and ends[1][0] % 900 == 0
    assert all(flow["coverage"] < 0.1 for flow in flows)


def faults(records):
    return [record.get("fault") for record in of_type(records, "count")]


def test_too_few_frames_are_marked_and_lower_the_coverage(counter_for, caplog):
    records = list(watch(counter_for(GATE), passing() * 2, source_fps=10))
    assert not any(faults(records)) and not caplog.text
    records = list(watch(counter_for(GATE), passing()[::7] * 7, source_fps=1.5))
    assert set(faults(records)[5:]) == {"too few frames"} and records[-1]["coverage"] < 0.25
    assert caplog.text.count("frame rate, 1.5 a second, is too low") == 1


def test_frames_too_far_apart_to_follow_anything_give_no_figures(counter_for):
    *frames, flow = watch(counter_for(GATE, BAY), passing()[:4], source_fps=0.4)
    assert (flow["coverage"], flow["lines"]["gate"]["forward"]) == (0, None)
    assert frames[-1]["fault"] == "too few frames" and frames[-1]["spaces"]["free"] == 1


def test_slow_traffic_needs_few_frames(counter_for):
    *records, flow = watch(counter_for(GATE), passing(), source_fps=2)
    assert not any(faults(records))
    assert (flow["coverage"], flow["lines"]["gate"]["forward"]) == (1, 1)


def test_fast_traffic_far_from_the_line_lowers_no_coverage(counter_for):
    line = feature("LineString", [[20, 0], [20, 192]])
    assert list(watch(counter_for(line), passing()[::7] * 7, source_fps=1.5))[-1]["coverage"] == 1


PARKED = picture((45, 95, RED))
MOVES = {
    "panned": np.roll(PARKED, 20, axis=1),
    "tilted": np.roll(PARKED, -20, axis=0),
    "turned away": np.rot90(PARKED).copy(),
    "zoomed": PARKED[48:144, 48:144].repeat(2, 0).repeat(2, 1),
}


@pytest.mark.parametrize("move", MOVES)
def test_a_moved_camera_is_unknown_until_it_is_back(counter_for, move, caplog):
    row = feature("Polygon", [box(0, 0, 192, 192)], name="row", capacity=4)
    frames = [PARKED] * 4 + [MOVES[move]] * 8 + [PARKED] * 4
    *records, flow = watch(counter_for(GATE, BAY, row), frames, source_fps=2, smooth=1, interval=8)
    records = of_type(records, "count")
    assert faults(records) == [None] * 4 + ["camera moved"] * 8 + [None] * 4
    spaces = [tuple(r["spaces"][key] for key in ("taken", "free", "unknown")) for r in records]
    assert spaces == [(2, 3, 0)] * 4 + [(0, 0, 5)] * 8 + [(2, 3, 0)] * 4
    assert [r["count"] is None for r in records] == [bool(fault) for fault in faults(records)]
    assert flow["coverage"] == 3.5 / 8 and caplog.text.count("the camera has moved") == 1


@pytest.fixture
def restarted(squares, tmp_path):
    """Runs one camera over some frames, and gives the unknown spaces in each."""

    def run(frames, features=(BAY,), killed=False):
        path = tmp_path / "bays.json"
        path.write_text(json.dumps(features))
        counter = load(squares, "onnxruntime", scale=1, zones=path)
        records = watch(counter, lambda: frames, live=False, hold=0)
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(movement, "_EVERY", 0)
            patch.setattr(movement, "_LASTING", 0)
            if killed:
                patch.delattr(movement.MovementCheck, "close")
            with closing(records):
                counts = islice((each for each in records if each["type"] == "count"), len(frames))
                return {record["spaces"]["unknown"] for record in counts}

    return run


@pytest.mark.parametrize("move", MOVES)
def test_a_camera_that_has_moved_is_still_unknown_after_a_kill(restarted, move, caplog):
    assert restarted([PARKED] * 12 + [MOVES[move]] * 6, killed=True) == {0, 1}
    assert restarted([MOVES[move]] * 4) == {1}
    assert caplog.text.count("the camera has moved") == 2
    redrawn = feature("Polygon", [box(40, 70, 90, 120)], name="A1", capacity=1)
    assert restarted([MOVES[move]] * 4, [redrawn]) == {0}
    assert restarted([PARKED] * 4) == {0}


@pytest.mark.parametrize("features", [(BAY,), (BAY, GATE)])
@pytest.mark.parametrize("pixels", [6, 20])
def test_a_shift_between_two_runs_is_a_move(restarted, features, pixels):
    assert restarted([PARKED] * 12, features) == {0}
    for _ in range(2):
        assert restarted([np.roll(PARKED, pixels, axis=1)] * 4, features) == {1}


def test_a_view_that_looks_different_after_a_long_stop_has_not_moved_for_that(restarted):
    assert restarted([PARKED] * 12) == {0}
    for view in (state_folder() / "views").iterdir():
        os.utime(view, (0, 0))
    assert restarted([car_park(*SIZE).image] * 4) == {0}


@pytest.mark.parametrize("move", MOVES)
def test_any_move_during_a_short_stop_is_found(restarted, move):
    assert restarted([PARKED] * 12) == {0}
    assert restarted([MOVES[move]] * 4) == {1}


def test_a_crossing_that_a_moved_camera_sees_is_not_counted(counter_for):
    frames = passing()[:17] + [np.roll(frame, 24, axis=1) for frame in passing() * 2]
    records = list(watch(counter_for(GATE), frames, source_fps=10, every_frame=True))
    assert [crossing["frame"] for crossing in of_type(records, "crossing")] == [10]
    assert {r["frame"] for r in records if "fault" in r} == set(range(17, 57))
    assert records[-1]["lines"]["gate"]["forward"] == 1 and records[-1]["coverage"] < 0.3


def test_a_camera_that_never_rests_counts_in_the_picture_and_marks_it(counter_for):
    frames = [np.roll(picture(), 4 * n, axis=0) for n in range(40)]
    for frame, with_car in zip(frames[20:], passing(), strict=True):
        np.copyto(frame, with_car, where=with_car != picture())
    *records, flow = watch(counter_for(GATE), frames, source_fps=10, every_frame=True)
    assert [(r["frame"], r["fault"]) for r in of_type(records, "crossing")] == [
        (30, "camera moved")
    ]
    assert not flow["lines"]["gate"]["forward"] and flow["coverage"] < 0.15
    *records, flow = watch(counter_for(GATE), frames, source_fps=10, count_blind=True)
    assert not any(faults(records)) and len(of_type(records, "crossing")) == 1
    assert flow["coverage"] == 1


def drifting(frames, shifts):
    return [np.roll(frame, down, axis=0) for frame, down in zip(frames, shifts, strict=True)]


def test_lines_stay_on_their_ground_while_the_camera_drifts(counter_for):
    frames = drifting(passing() * 2, [n // 4 for n in range(40)])
    *records, flow = watch(counter_for(GATE), frames, source_fps=10, every_frame=True)
    assert [crossing["frame"] for crossing in of_type(records, "crossing")] == [10, 30]
    assert not any(faults(records)) and flow["coverage"] == 1


def test_a_swaying_camera_does_not_carry_a_parked_car_over_a_line(counter_for):
    frames = drifting([picture((95, 90, RED))] * 40, ([0, 4, 8, 12, 12, 8, 4, 0, -6, -6] * 4))
    *records, flow = watch(counter_for(GATE), frames, source_fps=5, every_frame=True)
    assert not of_type(records, "crossing") and flow["coverage"] == 1


@pytest.mark.parametrize("features", [(BAY,), (BAY, GATE)])
def test_a_nudge_makes_bays_unknown_and_spares_lines(counter_for, features):
    frames = drifting(passing() * 2, [0] * 20 + [6] * 20)
    records = list(watch(counter_for(*features), frames, source_fps=10, every_frame=True))
    counts = of_type(records, "count")
    assert [r["spaces"]["unknown"] for r in counts] == [0] * 20 + [1] * 20
    assert faults(counts) == [None] * 20 + ["camera moved"] * 20
    if GATE in features:
        assert ["fault" in r for r in of_type(records, "crossing")] == [False] * 2
        assert records[-1]["coverage"] == 1


def test_a_line_that_drifts_out_of_the_picture_is_unseen(counter_for):
    line = feature("LineString", [[0, 186], [192, 186]])
    *records, flow = watch(counter_for(line), drifting([PARKED] * 3, [0, 4, 8]), source_fps=2)
    assert faults(of_type(records, "count")) == [None, None, "camera moved"]
    assert flow["coverage"] < 1


def test_sway_light_and_traffic_are_not_a_camera_that_moves(counter_for):
    view = car_park().image
    frames = [np.roll(view, n % 3, axis=1) // (1 + n // 4) for n in range(12)]
    assert faults(watch(counter_for(BAY), frames, source_fps=2, hold=0)) == [None] * 12
    assert "camera moved" not in faults(watch(counter_for(BAY), ROAD_VIDEO, fps=2))


def test_a_change_of_shape_gives_gaps_until_it_changes_back(counter_for):
    frames = passing() + [picture()[:100]] * 20 + passing()
    *records, flow = watch(counter_for(GATE), frames, source_fps=10, every_frame=True)
    assert [gap["frame"] for gap in of_type(records, "gap")] == list(range(20, 40))
    assert (flow["coverage"], flow["lines"]["gate"]["forward"]) == (0.65, 2)


def test_lines_need_a_model_that_finds_positions(bundle):
    with pytest.raises(EdgecountError, match="cannot count lines"):
        watch(load(bundle, "onnxruntime", zones=[GATE]), [picture()], source_fps=10)


def bay_states(counter, pattern, **options):
    """A frame a second: # shows a car in the bay, . shows none, and _ is black."""
    frames = {"#": picture((45, 95, RED)), ".": picture(), "_": BLACK}
    records = list(watch(counter, [frames[each] for each in pattern], source_fps=1, **options))
    signs = {(1, 0, 0): "#", (0, 1, 0): ".", (0, 0, 1): "_"}
    totals = (tuple(r["spaces"][key] for key in ("taken", "free", "unknown")) for r in records)
    return "".join(signs[each] for each in totals), records


@pytest.mark.parametrize(
    ("shown", "reported", "since"),
    [
        ("..##....#...", "............", 0),  # cars drive past
        ("..######", ".....###", 2),
        ("##.##..####", "###########", 0),  # it is missed now and then
        ("..###.#####", "........###", 2),  # and also while it arrives
        ("##_#", "##_#", 0),
        ("##_____..", "##_____..", 7),  # nothing is assumed after a long gap
    ],
)
def test_a_bay_changes_only_when_the_change_has_lasted(counter_for, shown, reported, since):
    states, records = bay_states(counter_for(BAY), shown, hold=3)
    bay = records[-1]["zones"]["A1"]
    assert (states, bay["since"], bay["occupied"]) == (reported, since, reported[-1] == "#")


def test_no_hold_and_a_larger_zone(counter_for):
    assert bay_states(counter_for(BAY), ".#.", hold=0)[0] == ".#."
    row = feature("Polygon", [box(0, 0, 192, 192)], name="row", capacity=4)
    one, two = picture((45, 95, RED)), picture((45, 95, RED), (140, 95, RED))
    records = watch(counter_for(row), [one, two, one, two, two, two], source_fps=1, hold=2)
    assert [record["spaces"]["free"] for record in records] == [3, 3, 3, 3, 3, 2]


def test_a_hidden_bay_keeps_its_state_only_for_the_hold(counter_for):
    result, debouncer = counter_for(BAY).count(PARKED), BayDebouncer(hold=3, own_time=True)
    hidden, states = replace(result, zones={"A1": report_zone(1, 0, hidden=1)}), []
    for second, sign in enumerate("#??#????#"):
        frame = Frame(PARKED, second, second, 0)
        debouncer.update(seen := FrameResult(frame, "rgb", hidden if sign == "?" else result))
        states.append((seen.result.spaces["unknown"], seen.result.zones["A1"]["since"]))
    assert states == [(0, 0)] * 6 + [(1, None)] * 2 + [(0, 8)]


def test_a_bay_out_of_view_is_unknown(counter_for):
    hidden = feature("Polygon", [box(300, 70, 350, 120)], name="B1", capacity=1)
    (record,) = watch(counter_for(BAY, hidden), [picture()], smooth=1)
    assert record["spaces"] == {"capacity": 2, "taken": 0, "free": 1, "unknown": 1}
    assert record["zones"]["B1"]["occupied"] is record["zones"]["B1"]["since"] is None
