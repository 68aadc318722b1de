"""Occupancy, stays, turnover and overstays, from records and from a store alike."""

import csv
from itertools import islice

import pytest

import edgecount
from edgecount_runtime.store import Store
from edgecount_runtime.zones import spaces
from traffic_records import SEVEN, iso, save

# The minutes in which each bay is taken. Both cameras see Gate.
TAKEN = {
    "lot10": {"B1": [(0, 50)], "Gate": [(100, 160)]},
    "lot2": {"A1": [(10, 40), (60, 240)], "A2": [(250, 290)], "Gate": [(100, 160)]},
}
GAPS = {"lot10": range(0), "lot2": [120, 121, *range(260, 280)]}


def frames():
    for minute in range(301):
        for camera, bays in TAKEN.items():
            head = {"source": "rtsp://cam", "camera": camera, "recorded": False}
            head |= {"time": iso(SEVEN + 60 * minute), "elapsed": 60 * minute}
            if minute in GAPS[camera]:
                yield {"type": "gap", **head, "count": None, "reason": "no signal"}
                continue
            taken = {bay: any(a <= minute < b for a, b in stays) for bay, stays in bays.items()}
            zones = {
                bay: {"count": int(is_taken), "capacity": 1, "taken": int(is_taken)}
                | {"occupied": is_taken}
                for bay, is_taken in taken.items()
            }
            about = {"model": "m", "licence": "MIT", "zones": zones, "spaces": spaces(zones)}
            yield {"type": "count", **head, "count": sum(taken.values()), **about}


@pytest.fixture(scope="module", params=["records.jsonl", "site.db"])
def source(request, tmp_path_factory):
    path = tmp_path_factory.mktemp("site") / request.param
    if path.suffix == ".jsonl":
        return save(path, frames())
    with Store(path, keep=1e6) as store:
        for record in frames():
            store.add(record)
    return path


def table(folder, name):
    return list(csv.DictReader((folder / name).read_text("utf-8-sig").splitlines()))


def test_the_site_comes_first_and_a_shared_bay_counts_once(source, tmp_path):
    edgecount.report(source, tmp_path, time_zone="Europe/London")
    rows = table(tmp_path, "bays.csv")
    assert [(row["camera"], row["bay"]) for row in rows] == [
        *(("", ""), ("lot2", ""), ("lot10", ""), ("lot2 + lot10", "Gate")),
        *(("lot2", "A1"), ("lot2", "A2"), ("lot10", "B1")),
    ]
    site = {key: float(value) for key, value in list(rows[0].items())[3:]}
    known = 4 * 300 - 2 * 22
    assert site["capacity"] == 4 and site["unknown_share"] == round(44 / 1200, 4)
    assert site["occupancy"] == round((50 + 60 + 30 + 178 + 20) / known, 4)
    # Two minutes out of sight break no stay, and twenty do. B1's car was there at the start.
    assert (site["arrivals"], site["whole_stays"], site["mean_stay_minutes"]) == (4, 3, 90)
    assert site["turnover_per_day"] == round(4 * 1440 / known, 2)
    (overstay,) = table(tmp_path, "overstays.csv")
    assert list(overstay.values())[1:5] == [
        "A1",
        "2026-07-01 08:00:00",
        "2026-07-01 11:00:00",
        "180.0",
    ]
    page = (tmp_path / "report.html").read_text()
    assert page.index("<h1>The site") < page.index("<h1>lot2") < page.index("<h1>lot10")


def test_time_that_was_asked_for_and_not_seen_is_unknown(source, tmp_path):
    times = {"start": "2026-07-01T10:00", "end": "2026-07-01T14:00"}
    edgecount.report(source, tmp_path, time_zone="Europe/London", max_stay=0.4, **times)
    rows = {row["bay"]: row for row in table(tmp_path, "bays.csv")}
    assert (rows["B1"]["occupancy"], rows["B1"]["unknown_hours"]) == ("0.0", "2.0")
    assert (rows["A1"]["arrivals"], rows["A1"]["overstays"], rows["A1"]["occupancy"]) == (
        "0",
        "1",
        "0.6",
    )


def test_a_clock_that_began_in_1970_and_a_camera_that_never_counted(tmp_path):
    with Store(tmp_path / "site.db") as store:
        for record in islice(frames(), 4):
            store.add(record | {"time": iso(record["elapsed"])})
        for record in frames():
            store.add(record)
        store.add({"type": "gap", "camera": "east", "time": iso(SEVEN), "reason": "no zones"})
    edgecount.report(tmp_path / "site.db", tmp_path)
    assert table(tmp_path, "bays.csv")[0]["whole_stays"] == "3"
    assert len(table(tmp_path, "occupancy.csv")) == 3 * (1 + 1 + 300)  # the years are one row
    assert "incomplete: east counted nothing" in (tmp_path / "report.html").read_text()
