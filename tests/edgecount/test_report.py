"""The page and tables that `report` makes of a stream's records."""

import csv
import json
import random
from collections import Counter
from datetime import datetime, timedelta, timezone
from itertools import pairwise

import pytest

import edgecount
from edgecount.apps.reports.sources import read_sources
from edgecount_runtime import EdgecountError
from edgecount_runtime.store import Store
from edgecount_runtime.video import without_secrets
from scenery import write_video
from squares import passing

START = datetime(2026, 7, 1, 7, tzinfo=timezone.utc)
LINE = "=<b>Straße"


def at(seconds, began=0, start=START):
    time = (start + timedelta(seconds=seconds)).isoformat(timespec="milliseconds")
    return {"source": "rtsp://cam", "time": time, "elapsed": seconds - began}


def flow(minute, cars, coverage=1.0):
    classes = {"forward_classes": {"car": cars, "bus": 1}, "backward_classes": {"car": 0, "bus": 0}}
    line = {"forward": cars + 1, "backward": 0, "forward_name": "north", **classes}
    ends = {"start": at(60 * minute)["time"], "end": at(60 * minute + 60)["time"]}
    return {
        "type": "flow",
        **at(60 * minute + 60),
        **ends,
        "coverage": coverage,
        "lines": {LINE: line},
    }


def count(seconds, taken, began=0):
    spaces = {"capacity": 10, "taken": taken, "free": 10 - taken, "unknown": 0}
    zones = {"A1": {"count": 1, "taken": 1, "occupied": taken > 4}}
    about = {"model": "m", "licence": "MIT", "count": taken, "spaces": spaces, "zones": zones}
    return {"type": "count", **at(seconds, began), **about}


def crossing(seconds, track, line, began=0):
    about = {"line": line, "direction": "forward", "track": track, "class": "car"}
    return {"type": "crossing", **at(seconds, began), **about}


@pytest.fixture
def table(tmp_path):
    def make(records, name, time_zone="Europe/London", **options):
        """Text among the records is written as it is."""
        lines = (each if isinstance(each, str) else json.dumps(each) + "\n" for each in records)
        (tmp_path / "r.jsonl").write_text("".join(lines))
        edgecount.report(tmp_path / "r.jsonl", tmp_path, time_zone=time_zone, **options)
        return list(csv.DictReader((tmp_path / name).read_text("utf-8-sig").splitlines()))

    return make


def test_flow_is_regrouped_and_what_nobody_saw_is_empty(table, tmp_path):
    records = [flow(0, 3), flow(1, 5, 0.5), flow(1, 5, 0.5), flow(4, 0)]  # one came twice
    rows = [row for row in table(records, "flow.csv", interval=120) if row["direction"] == "north"]
    keys = ("start", "coverage", "crossings", "classes.car", "classes.bus")
    assert [tuple(row[key] for key in keys) for row in rows] == [
        ("2026-07-01 08:00:00", "0.75", "10", "8", "2"),
        ("2026-07-01 08:02:00", "0.0", "", "", ""),
        ("2026-07-01 08:04:00", "0.5", "1", "0", "1"),
    ]
    page = (tmp_path / "report.html").read_text()
    assert rows[0]["line"] == "'" + LINE and "=&lt;b&gt;Straße" in page and "<b>Str" not in page
    assert "not seen" in page and "seen in part" in page
    with pytest.raises(EdgecountError, match="multiple"):
        table(records, "flow.csv", interval=90)


def test_turns_join_a_tracks_crossings_but_not_across_a_restart(table):
    records = [
        count(0, 1),
        crossing(9, 1, "east"),
        crossing(5, 1, "south"),
        crossing(6, 2, "south"),
    ]
    records += [count(10, 1), count(20, 1, began=20), crossing(25, 2, "west", began=20)]
    assert [(r["from"], r["to"], r["count"]) for r in table(records, "turns.csv")] == [
        ("south", "east", "1")
    ]


def test_going_back_over_one_line_is_no_turn(table):
    back = crossing(9, 1, "south") | {"direction": "backward"}
    assert table([count(0, 1), crossing(5, 1, "south"), back, count(10, 1)], "turns.csv") == []


def test_occupancy_is_weighted_by_time_and_unknown_in_gaps_and_between_runs(table):
    gap = {"type": "gap", **at(60), "count": None, "reason": "the picture is black"}
    records = [count(0, 2), count(45, 6), gap, count(150, 4), count(180, 4)]
    records += [count(240, 9, began=240), count(300, 9, began=240)]
    assert [(row["coverage"], row["mean"]) for row in table(records, "occupancy.csv")] == [
        *(("1.0", "3.0"), ("0.0", ""), ("0.5", "4.0"), ("0.0", ""), ("1.0", "9.0"))
    ]


def seen(seconds, began=0, lines=(LINE,)):
    totals = {name: {"forward": 0, "backward": 0, "forward_name": "north"} for name in lines}
    return count(seconds, 1, began) | {"totals": totals, "classes": {"car": 1, "bus": 0}}


def north(seconds, track, began=0):
    return crossing(seconds, track, LINE, began) | {"direction": "north"}


def cells(rows, *keys):
    return [tuple(row[key] for key in keys) for row in rows if row.get("direction") != "backward"]


def test_a_killed_runs_crossings_and_time_join_those_of_the_next(table):
    killed = [*(seen(second) for second in range(16)), north(3, 1), north(9, 2), '{"type": "cro']
    again = [north(40, 1, began=30), flow(0, 1, 0.5) | at(60, began=30)]  # its bus has no record
    rows = table(killed + again, "flow.csv")
    assert cells(rows, "coverage", "classes.car", "classes.bus") == [("0.7", "3", "1")]
    assert rows[0]["licence"] == "MIT"


def test_the_seconds_whose_crossings_a_kill_may_have_lost_are_not_seen(table):
    rows = table([*(seen(second) for second in range(63)), flow(0, 1)], "flow.csv")
    assert cells(rows, "coverage", "crossings") == [("1.0", "2"), ("0.0", "")]


def test_a_crossing_that_the_clock_puts_beside_its_interval_counts_once(table):
    rows = table([north(60.4, 1), flow(0, 1), flow(1, 0)], "flow.csv")
    assert sum(int(cars) for (cars,) in cells(rows, "classes.car")) == 1


def test_a_line_or_a_class_that_nobody_counted_is_empty(table):
    cars_only = {"forward_classes": {"car": 2}, "backward_classes": {"car": 0}}
    rows = table([flow(0, 3), flow(1, 0) | {"lines": {"new": cars_only}}], "flow.csv")
    assert cells(rows, "direction", "coverage", "crossings", "classes.bus") == [
        *(("north", "1.0", "4", "1"), ("forward", "0.0", "", "")),
        *(("north", "0.0", "", ""), ("forward", "1.0", "2", "")),
    ]


def quarter_hours(first, hours):
    start = datetime.fromisoformat(f"{first}+00:00")
    ends = [at(900 * number, start=start) for number in range(4 * hours + 1)]
    return [
        flow(0, 0) | end | {"start": begin["time"], "end": end["time"]}
        for begin, end in pairwise(ends)
    ]


@pytest.mark.parametrize(
    ("zone", "midnight", "hours"),
    [
        ("Europe/London", "2026-03-28T00:00", 23),
        ("Europe/London", "2026-10-23T23:00", 25),
        ("America/Havana", "2026-10-31T04:00", 25),  # midnight comes twice
        ("America/Santiago", "2026-09-05T04:00", 23),  # and here not at all
        ("Australia/Lord_Howe", "2026-04-03T13:00", 24.5),
    ],
)
def test_days_run_from_midnight_through_a_change_of_summer_time(table, zone, midnight, hours):
    records = quarter_hours(midnight, 73)[: int(4 * (48 + hours))]
    days = cells(table(records, "flow.csv", zone, interval=86400), "crossings", "coverage", "end")
    assert [day[:2] for day in days] == [("96", "1.0"), (f"{4 * hours:g}", "1.0"), ("96", "1.0")]
    assert days[-1][2].endswith(" 00:00:00")
    spans = cells(table(records, "flow.csv", zone, interval=3600), "start", "end")
    assert len(dict(spans)) == len(spans) and all(start != end for start, end in spans)


def test_the_hour_that_comes_twice_states_its_offset(table):
    rows = table(quarter_hours("2026-10-24T23:00", 4), "flow.csv", interval=3600)
    assert [(start[11:], count) for start, count in cells(rows, "start", "crossings")] == [
        (start, "4") for start in ("00:00:00", "01:00:00+01:00", "01:00:00+00:00", "02:00:00")
    ]


def test_the_years_before_a_clock_was_set_are_one_empty_row(table):
    rows = table([quarter_hours("1970-01-02T00:00", 1)[0], flow(0, 1)], "flow.csv")
    assert cells(rows, "coverage", "crossings") == [("1.0", "1"), ("0.0", ""), ("0.0667", "2")]


def test_unknown_spaces_are_not_free(table, tmp_path):
    def hidden(seconds, taken, unknown):
        zone = {"count": taken, "capacity": 10, "taken": taken, "unknown": unknown}
        return count(seconds, taken) | {"spaces": zone, "zones": {"lot": zone}}

    rows = table([hidden(0, 5, 5), hidden(60, 0, 10), hidden(120, 0, 10)], "occupancy.csv")
    assert cells(rows, "coverage", "mean", "capacity", "free", "unknown") == 2 * [
        *(("1.0", "5.0", "10", "0.0", "5.0"), ("0.0", "", "10", "", ""))
    ]
    assert "unknown spaces" in (tmp_path / "report.html").read_text()


def test_a_flow_of_no_length_is_not_taken_for_seen_time(table, tmp_path):
    record = flow(0, 3) | {"start": at(2)["time"], "end": at(2)["time"]}
    table([record], "flow.csv")
    assert "0.0% of the period" in (tmp_path / "report.html").read_text()


def test_the_page_names_a_fault_among_the_gaps(table, tmp_path):
    table([seen(0), seen(1) | {"fault": "camera moved"}, seen(2)], "flow.csv")
    assert "<td>camera moved<td>1 s" in (tmp_path / "report.html").read_text()


def test_what_a_moving_camera_crossed_is_left_out(table, caplog):
    moving = crossing(30, 1, LINE) | {"direction": "north", "fault": "camera moved"}
    rows = table([moving, flow(0, 0, 0.5)], "flow.csv")
    assert [(row["crossings"], row["classes.car"]) for row in rows] == [("1", "0"), ("0", "0")]
    assert "1 crossings are left out" in caplog.text


def test_a_store_with_any_sector_wiped_gives_all_its_crossings_or_is_refused(tmp_path):
    with Store(path := tmp_path / "site.db", keep=1e6) as store:
        for record in (seen(0), *(crossing(n, n, "gate") for n in range(1, 60)), seen(60)):
            store.add(record)
    whole, refused = path.read_bytes(), 0
    for at_byte in range(4096, len(whole), 512):
        path.write_bytes(whole[:at_byte] + bytes(512) + whole[at_byte + 512 :])
        try:
            assert len(read_sources([path]).histories[0].passages) == 59
        except EdgecountError:
            refused += 1
    assert refused


def test_a_camera_that_moved_and_the_missing_end_of_a_recording_are_not_seen(table):
    frames = [seen(second) | {"recorded": True} for second in range(5)]
    moved = {
        "fault": "camera moved",
        "count": None,
        "spaces": None,
        "zones": {"lot": {"count": None}},
    }
    frames[2:] = [frame | moved for frame in frames[2:]]
    cut = {"type": "gap", **at(5), "reason": "cut off", "recorded": True, "until": 10}
    assert cells(table([*frames, cut], "flow.csv"), "end", "coverage") == [("10.0", "0.1")]
    rows = table([*frames, cut], "occupancy.csv")
    assert cells(rows, "coverage", "mean") == [("0.2", "1.0"), ("0.0", ""), ("0.0", "")]


def test_time_that_two_runs_saw_is_covered_once(table, caplog):
    runs = [count(0, 2), count(0, 4, began=-500), count(60, 2), count(60, 4, began=-500)]
    assert cells(table(runs, "occupancy.csv"), "coverage", "mean") == [("1.0", "3.0")]
    assert "the same time" in caplog.text


def test_a_recording_that_was_counted_twice_is_not_added_to_itself(table):
    def run(began):
        frames = [seen(began + second, began) | {"recorded": True} for second in range(5)]
        return [*frames, north(began + 2, 1, began)]

    assert cells(table(run(0) + run(100), "flow.csv"), "camera", "coverage", "crossings") == [
        *(("rtsp://cam", "0.25", "1"), ("rtsp://cam (run 2)", "0.25", "1"))  # both were killed
    ]


def test_a_file_name_that_is_no_text_is_escaped(table):
    rows = table([flow(0, 1) | {"source": "caf\udce9.mp4"}], "flow.csv")
    assert rows[0]["camera"] == r"caf\udce9.mp4"


def test_a_key_in_old_records_is_masked_and_their_camera_stays_one(table, tmp_path):
    old, new = "rtmp://cam/live/hunter2", without_secrets("rtmp://cam/live/hunter2")
    rows = table([flow(0, 1) | {"source": old}, flow(1, 1) | {"source": new}], "flow.csv")
    assert {row["camera"] for row in rows} == {new}
    assert "hunter2" not in str(rows) + (tmp_path / "report.html").read_text()


@pytest.mark.parametrize("seed", range(20))
def test_any_mix_of_kills_repeats_and_clock_changes_keeps_the_total(table, seed):
    rng, log, total, now = random.Random(seed), [], 0, 0
    for _ in range(5):
        now += rng.choice([0, 7, 500, -90, 10**8])
        began, cars, records = now, Counter(), []
        for track in range(rng.randrange(150)):
            now += 1
            records.append(seen(now, began))
            if rng.random() < 0.2:
                records.append(north(now - 0.5, track, began))
                cars[(now - 0.5) // 60] += 1
            if now % 60 == 0:
                record = flow(now // 60 - 1, cars[now // 60 - 1]) | at(now, began)
                record["lines"][LINE]["forward_classes"]["bus"] = 0
                records.append(record)
        total += cars.total()
        log += [*records, *records[-rng.randrange(1, 9) :], '{"type": "crossing", "so\0\0']
    rows = table(log, "flow.csv")
    assert sum(int(row["crossings"] or 0) for row in rows) == total > 0
    assert all(0 <= float(row["coverage"]) <= 1 for row in rows + table(log, "occupancy.csv"))


@pytest.mark.parametrize("interval", [1e12, 1e-300])
def test_an_interval_of_no_use_is_refused(table, interval):
    with pytest.raises(EdgecountError, match="to a year"):
        table([count(0, 1)], "flow.csv", interval=interval)


def test_from_a_recording_to_its_page_on_the_command_line(cli, squares, tmp_path):
    video = write_video(tmp_path / "road.avi", passing() + passing(-1, 1))
    (tmp_path / "line.json").write_text(
        '{"type": "LineString", "coordinates": [[0, 96], [192, 96]]}'
    )
    flags = ["-m", squares, "--scale", 1, "--zones", tmp_path / "line.json", "--interval", 2]
    text = "warning: from stderr\n" + cli("watch", video, *flags, "--json").stdout + '{"type": "cou'
    (tmp_path / "r.jsonl").write_text(text, encoding="utf-8-sig", newline="\r\n")
    done = cli("report", tmp_path / "r.jsonl", "-o", tmp_path / "out")
    assert done.returncode == 0 and "left out: 2, from line 1" in done.stderr
    rows = csv.DictReader((tmp_path / "out" / "flow.csv").read_text("utf-8-sig").splitlines())
    assert [(row["start"], row["direction"], row["crossings"]) for row in rows] == [
        *(("0.0", "forward", "1"), ("0.0", "backward", "0")),
        *(("2.0", "forward", "0"), ("2.0", "backward", "1")),
    ]
    rows = csv.DictReader((tmp_path / "out" / "occupancy.csv").read_text("utf-8-sig").splitlines())
    assert [row["coverage"] for row in rows] == ["1.0", "1.0"]  # its last frame included
    page = (tmp_path / "out" / "report.html").read_text()
    assert "not seen" not in page and "the rest" not in page


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"type,source\ncount,a\n", "watch --json"),
        (json.dumps(count(0, 1)).encode("utf-16"), "UTF-8"),
        (b'{"type": "flow", "source": "a", "elapsed": 1}', "line 1"),
        (json.dumps(crossing(0, 1, "a")).replace('"line"', '"lane"').encode(), "line 1.*'line'"),
        (json.dumps(count(0, 1) | {"elapsed": float("nan")}).encode(), "line 1"),
        (json.dumps(count(0, 1) | {"time": "9999-12-31T23:00:00-05:00"}).encode(), "line 1"),
        (json.dumps(count(0, 1) | {"time": "\ud800"}).encode(), "line 1"),
        (json.dumps(flow(0, 1) | {"end": at(-60)["time"]}).encode(), "ends before"),
    ],
)
def test_other_files_are_refused(tmp_path, content, cause):
    (tmp_path / "r").write_bytes(content)
    with pytest.raises(EdgecountError, match=cause):
        edgecount.report(tmp_path / "r", tmp_path / "out")
    assert not (tmp_path / "out").exists()
