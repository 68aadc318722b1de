"""Lines and bays through `watch`, with the model that finds coloured squares exactly."""

import json
import threading
import time
from datetime import datetime
from pathlib import Path

import numpy as np
import pytest

from edgecount_runtime import EdgecountError, load, watch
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
    flows = of_type(watch(counter_for(GATE), frames, source_fps=10, interval=2), "flow")
    assert [flow["coverage"] for flow in flows] == [0.95, 0, 0.5]
    assert [flow["lines"]["gate"]["forward"] for flow in flows] == [1, None, 0]


def test_what_was_counted_is_reported_before_a_source_fails(counter_for, tmp_path, caplog):
    (tmp_path / "raw").write_bytes(np.array(passing()).tobytes() + b"rest")
    records = []
    with pytest.raises(EdgecountError, match="ended 4 bytes"):
        records.extend(watch(counter_for(GATE), tmp_path / "raw", raw="rgb:192x192"))
    assert records[-1]["lines"]["gate"]["forward"] == 1 and "source_fps" in caplog.text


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


def test_warnings_of_a_low_rate_and_of_a_camera_that_moves(counter_for, caplog):
    list(watch(counter_for(GATE), passing() * 2, source_fps=10))
    assert not caplog.text
    list(watch(counter_for(GATE), (passing() * 3)[::3], source_fps=2))
    assert "frame rate, 2 a second, is too low" in caplog.text and "moved" not in caplog.text
    view = car_park().image
    list(watch(counter_for(GATE), [view[:192, x : x + 192] for x in range(20)], source_fps=10))
    assert caplog.text.count("the camera has moved") == 1


def test_traffic_that_fills_the_view_is_not_a_camera_that_moves(counter_for, caplog):
    list(watch(counter_for(GATE), ROAD_VIDEO))
    assert "moved" not in caplog.text


def test_lines_need_a_model_that_finds_positions(bundle):
    with pytest.raises(EdgecountError, match="cannot count lines"):
        watch(load(bundle, "onnxruntime", zones=[GATE]), [picture()])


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


def test_a_bay_out_of_view_is_unknown(counter_for):
    hidden = feature("Polygon", [box(300, 70, 350, 120)], name="B1", capacity=1)
    (record,) = watch(counter_for(BAY, hidden), [picture()], smooth=1)
    assert record["spaces"] == {"capacity": 2, "taken": 0, "free": 1, "unknown": 1}
    assert record["zones"]["B1"]["occupied"] is record["zones"]["B1"]["since"] is None
