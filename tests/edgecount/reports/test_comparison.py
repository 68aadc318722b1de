"""Records against a manual count, in the forms that people save."""

import json
import math

import pytest

import edgecount
from edgecount_runtime import EdgecountError
from traffic_records import ARMS, Vehicle, save, simulate

VEHICLES = [Vehicle(10 * n, "east", "west") for n in range(10)]
VEHICLES += [Vehicle(950, "east", "west", "bus"), Vehicle(960, "east", "west")]


@pytest.fixture(scope="module")
def records(tmp_path_factory):
    path = tmp_path_factory.mktemp("records") / "r.jsonl"
    lines = {name: ARMS[name] for name in ("east", "west")}
    return save(path, simulate(VEHICLES, 45, lines, unseen=range(30, 45)))


@pytest.fixture
def compare(records, tmp_path):
    def run(text, **options):
        (tmp_path / "manual.csv").write_text(text, "utf-8-sig", newline="\r\n")
        return edgecount.compare_counts(records, tmp_path / "manual.csv", **options)

    return run


@pytest.mark.parametrize(
    "text",
    [
        "start,from,to,class,count\n07:00,east,west,car,12\n07:15,east,west,car,1\n"
        "07:15,east,west,bus,1",
        "Mill Lane;;;\n;;;\nTime;Cars;Buses;Total\n07:00 - 07:15;12;;12\n07:15 - 07:30;1;1;2\n"
        "Total;13;1;14",
        "Date,From,To,Arm,Direction,Car,Bus\n01/07/2026,7:00 AM,7:14 AM,East,In,12,0\n"
        ",7:15 AM,7:29 AM,,,1,1\n,,,,,13,1",
        "start\tEast to West car\tEast to West bus\n2026-07-01T06:00:00Z\t12\t0\n"
        "2026-07-01T02:15:00-04:00\t1\t1",
        "Time ending,car,bus,notes\n0715,12,0,rain\n0730,1.0,1.0",
        "start,car,bus\n7/1/2026 7:00,12,0\n46204.3020833,1,1",
    ],
)
def test_every_form_gives_the_same_errors(compare, text):
    result = compare(text)
    first = next(row for row in result.intervals if row["class"] == "all")
    assert (first["start"], first["end"]) == ("2026-07-01 07:00:00", "2026-07-01 07:15:00")
    assert first["geh"] == pytest.approx(math.sqrt(2 * (48 - 40) ** 2 / (48 + 40)), abs=0.005)
    summary = result.summary
    assert (summary["manual"], summary["counted"], summary["error"]) == (14, 12, -2)
    assert {name: row["error"] for name, row in summary["classes"].items()} == {"car": -2, "bus": 0}


def test_what_was_not_seen_is_no_error(compare):
    result = compare("start,count\n07:00,10\n07:15,2\n07:30,50")
    assert (result.summary["error"], result.summary["left_out"]) == (0, 1)
    assert (result.intervals[-1]["counted"], result.intervals[-1]["geh"]) == (None, None)


def test_a_scheme_joins_the_classes_of_both_counts(compare, tmp_path, caplog):
    text = "start,car,LGV,PSV\n07:00,7,3,0\n07:15,1,0,1"
    assert compare(text).summary["error"] == 0 and "no class LGV, PSV" in caplog.text
    (tmp_path / "scheme.csv").write_text("car,Light\nLGV,Light\nbus,PSV\ntruck,HGV")
    classes = compare(text, scheme=tmp_path / "scheme.csv").summary["classes"]
    assert {name: row["error"] for name, row in classes.items()} == {"Light": 0, "PSV": 0}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("07:00,3", "no row of headings"),
        ("start,count\n07:00,many", "line 2: 'many'"),
        ("start,count\n07:00,2.5", "no whole number"),
        ("start,count\nsoon,2", "not a time"),
        ("start,count\n07:00,2\n7010-01-01 07:15,2", "line 3: .* is not a time"),
        (f"start,count\n7:{'9' * 40},2", "not a time"),
        ("start,count\n07:00,2\n07:00,3", "line 2 has this interval"),
        ("start,line,count\n07:00,north,2", "no 'north'"),
        ("start,Pkw,bus\n07:00,2,1", "'Pkw' is no class"),
        ("start,car,bus,total\n07:00,2,1,4", "add up to 3"),
        ("start,count\n2026-07-02 07:00,2", "no interval that the records saw"),
    ],
)
def test_what_is_unclear_is_refused(compare, text, cause):
    with pytest.raises(EdgecountError, match=cause):
        compare(text)


def test_a_recording_with_no_clock_is_compared_by_its_own_time(tmp_path):
    records = simulate([Vehicle(10, "east"), Vehicle(70, "east"), Vehicle(80, "east")], 2)
    for record in records:
        record.pop("clock", None)
        if record["type"] == "flow":
            record |= {"start": record["elapsed"] - 60, "end": record["elapsed"]}
    paths = save(tmp_path / "r.jsonl", records), tmp_path / "manual.csv"
    for first, second in (("0", "60"), ("0:00", "0:01"), ("0:00", "1:00"), ("0:00:00", "0:01:00")):
        paths[1].write_text(f"start,count\n{first},1\n{second},2")
        assert [row["error"] for row in edgecount.compare_counts(*paths).intervals] == [0, 0]
    paths[1].write_text("start,count\n01:00,2")
    with pytest.raises(EdgecountError, match="no clock"):
        edgecount.compare_counts(*paths)


def test_the_command_prints_the_comparison(cli, records, tmp_path):
    (tmp_path / "manual.csv").write_text("start,car,bus\n07:00,12,0\n07:15,1,1")
    command = ("evaluate", records, "--truth", tmp_path / "manual.csv")
    assert "10/12" in cli(*command).stdout
    assert json.loads(cli(*command, "--json").stdout)["relative_error"] == round(-2 / 14, 4)
