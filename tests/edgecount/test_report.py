"""The page and tables that `report` makes of a stream's records."""

import csv
import json
from datetime import datetime, timedelta, timezone

import pytest

import edgecount
from edgecount_runtime import EdgecountError
from scenery import write_video
from squares import passing

START = datetime(2026, 7, 1, 7, tzinfo=timezone.utc)
LINE = "=<b>Straße"


def at(seconds, began=0):
    time = (START + timedelta(seconds=seconds)).isoformat(timespec="milliseconds")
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
    def make(records, name, **options):
        (tmp_path / "r.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
        edgecount.report(tmp_path / "r.jsonl", tmp_path, time_zone="Europe/London", **options)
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
    ],
)
def test_other_files_are_refused(tmp_path, content, cause):
    (tmp_path / "r").write_bytes(content)
    with pytest.raises(EdgecountError, match=cause):
        edgecount.report(tmp_path / "r", tmp_path / "out")
    assert not (tmp_path / "out").exists()
