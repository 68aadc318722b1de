"""Whatever befalls a stream, each crossing is totalled once, and each second is seen or is not."""

import csv
import json
import random
import time
from datetime import datetime
from itertools import pairwise

import pytest

import edgecount
from edgecount_runtime import load
from edgecount_runtime.analytics.flow import Flow
from edgecount_runtime.analytics.health import CameraHealth
from edgecount_runtime.streams import Frame, Gap, flow_rows
from edgecount_runtime.streams.session import Session
from edgecount_runtime.video import VideoSource
from squares import passing, picture

LINE = {"type": "LineString", "coordinates": [[0, 96], [192, 96]]}
VEHICLES = [passing()[5:15], passing(-1, colour=1)[5:15]]
STEP, YEAR = 0.1, 365 * 86400
CLOCKS_GO_BACK = datetime.fromisoformat("2026-10-25T01:00:00+00:00").timestamp()  # in Europe


@pytest.fixture(scope="module")
def counter(squares):
    return load(squares, "onnxruntime", scale=1, zones=LINE)


def watched(counter, items, recorded, interval=2):
    feed = VideoSource("camera", "rgb", rate=1 / STEP if recorded else None)
    flow = Flow(counter.detector, counter.zones, feed, interval)
    session = Session(counter, feed, [flow], CameraHealth("rgb", None), reuse=False)
    return list(session.records(item for item in items))


def eventful(rng, started, recorded):
    """Traffic, with one mishap after each vehicle or in the middle of it."""
    elapsed, number = 0.0, 0
    for _ in range(4):
        pictures = rng.choice(VEHICLES)[: rng.choice([6, 10, 10])]
        mishap = rng.choice(["none", "black", "stall", "gap", "jump"])
        if mishap == "black":
            pictures = pictures + [0 * picture()] * rng.randint(1, 12)
        for pixels in pictures:
            yield Frame(pixels, number, elapsed, started + (number / 1000 if recorded else elapsed))
            elapsed, number = elapsed + STEP, number + 1
        seconds = rng.choice([0.3, 1.5, 7, 500])
        if mishap == "stall":
            elapsed += seconds
        elif mishap in ("gap", "jump") and recorded:
            yield Gap("a pause", elapsed, started + number / 1000, until=elapsed + seconds)
            elapsed += seconds
        elif mishap == "gap":
            yield Gap("lost", elapsed + seconds, started + elapsed + seconds)
            elapsed += seconds + STEP
        elif mishap == "jump":
            started += rng.choice([-1, 1]) * (seconds + 2)


def of_type(records, kind):
    return [record for record in records if record["type"] == kind]


def check_whole_run(records, recorded):
    flows = of_type(records, "flow")
    totals = sum(row["crossings"] or 0 for flow in flows for row in flow_rows(flow))
    assert totals == len(of_type(records, "crossing"))
    assert all(0 <= flow["coverage"] <= 1 for flow in flows)
    if recorded:
        last = [record for record in records if record["type"] in ("count", "gap")][-1]
        assert flows[0]["start"] == 0 and flows[-1]["end"] >= last.get("until", last["elapsed"])
        assert all(before["end"] == after["start"] for before, after in pairwise(flows))
        seen = sum(flow["coverage"] * (flow["end"] - flow["start"]) for flow in flows)
        longest_stalls = 4 * 1.5  # that tracks are followed over
        assert seen <= len(of_type(records, "count")) * STEP + longest_stalls + 0.01


@pytest.mark.parametrize("seed", range(10))
def test_report_totals_exactly_the_crossings_that_were_recorded(counter, seed, tmp_path):
    rng, recorded = random.Random(seed), seed % 2
    started, text, crossings = CLOCKS_GO_BACK - 3, "", 0
    for _ in range(3):
        items = list(eventful(rng, started, recorded))
        records = watched(counter, items, recorded)
        check_whole_run(records, recorded)
        kept = records[: rng.choice([len(records), rng.randrange(20, len(records))])]
        text += "".join(json.dumps(record) + "\n" for record in kept)
        if len(kept) < len(records):  # it was killed, perhaps as it wrote
            text += json.dumps(records[len(kept)])[: rng.choice([0, 40])]
        crossings += len(of_type(kept, "crossing"))
        started = items[-1].time + rng.choice([0.5, 30] if recorded else [-20, 0.5, 30])
    (tmp_path / "records.jsonl").write_text(text)
    edgecount.report(tmp_path / "records.jsonl", tmp_path, 60, "Europe/London")
    with (tmp_path / "flow.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert sum(int(row["crossings"] or 0) for row in rows) == crossings > 0
    assert all(0 <= float(row["coverage"] or 0) <= 1 for row in rows)


def frames_from(elapsed, started=0.0):
    steps = enumerate(VEHICLES[0])
    return [Frame(each, n, elapsed + n * STEP, started + elapsed + n * STEP) for n, each in steps]


def figures(records):
    return [
        (flow["start"], flow["end"], flow["coverage"], next(flow_rows(flow))["crossings"])
        for flow in of_type(records, "flow")
    ]


def test_a_jump_of_a_year_is_one_unseen_interval(counter):
    items = [*frames_from(0), Gap("a pause", 1, 0, until=YEAR), *frames_from(YEAR)]
    records = watched(counter, items, recorded=True)
    assert figures(records) == [(0, 2, 0.5, 1), (2, YEAR, 0, None), (YEAR, YEAR + 1, 1, 1)]
    assert of_type(records, "gap")[0]["until"] == YEAR


def test_the_rest_of_a_cut_off_recording_is_unknown(counter):
    records = watched(counter, [*frames_from(0), Gap("cut off", 1, 0, until=6)], recorded=True)
    assert figures(records) == [(0, 2, 0.5, 1), (2, 4, 0, None), (4, 6, 0, None)]


@pytest.fixture
def in_london(monkeypatch):
    monkeypatch.setenv("TZ", "Europe/London")
    time.tzset()
    yield
    monkeypatch.undo()
    time.tzset()


def test_summer_time_does_not_touch_a_camera_s_intervals(counter, in_london):
    items = frames_from(0, CLOCKS_GO_BACK - 1) + frames_from(1, CLOCKS_GO_BACK - 1)
    assert [
        (start[11:], end[11:], crossings)
        for start, end, _, crossings in figures(watched(counter, items, False, interval=3600))
    ] == [
        ("00:00:00.000+00:00", "01:00:00.000+00:00", 1),
        ("01:00:00.000+00:00", "02:00:00.000+00:00", 1),
    ]
