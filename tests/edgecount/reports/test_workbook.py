"""The workbook and the page of a traffic count, from simulated records."""

import csv
import json
import re
import shutil
import subprocess
from datetime import time
from time import tzset

import openpyxl
import pytest

import edgecount
from edgecount.apps.reports import Correction, CrossingReview
from edgecount.cli.records import print_record
from edgecount_runtime import EdgecountError
from edgecount_runtime.store import Store
from edgecount_runtime.video.clocks import LocalTime
from traffic_records import ARMS, SEVEN, Vehicle, save, simulate

ROAD = {"east": ARMS["east"]}
QUARTERS = (2, 4, 10, 6, 5, 1)  # cars from north to south, so that the peak begins at 07:15
JUNCTION = [
    Vehicle(900 * quarter + 10 * n, "north", "south", speed=30 + 2 * n)
    for quarter, cars in enumerate(QUARTERS)
    for n in range(cars)
]
JUNCTION += [
    Vehicle(1000, "east", "north", "truck"),
    Vehicle(1100, "east", "east"),
    Vehicle(1200, "south", None, "bus"),
    Vehicle(1210, None, "north", "bus"),
]


def make(folder, records, **options):
    edgecount.report(save(folder / "r.jsonl", records), folder, **options)
    return openpyxl.load_workbook(folder / "count.xlsx", data_only=True)


def rows(sheet, *start):
    """What follows in each row that begins with these cells."""
    found = (row[len(start) :] for row in sheet.values if row[: len(start)] == start)
    return [list(row) for row in found]


def total(book, *names):
    return rows(book["Summary"], *names)[-1][:4]


@pytest.fixture(scope="module")
def junction(tmp_path_factory):
    folder = tmp_path_factory.mktemp("junction")
    return folder, make(folder, simulate(JUNCTION, 120, unseen=range(90, 110)))


def test_every_movement_has_its_rows_however_the_arms_were_drawn(junction):
    _, book = junction
    quarters = rows(book["15 minutes"], "north", "south")
    assert [row[3] for row in quarters] == [*QUARTERS, None, 0, 28]
    assert (quarters[1][1], quarters[1][2]) == (time(7, 15), time(7, 30))  # in summer time
    assert quarters[6][6] == "not seen" and quarters[7][8] == pytest.approx(2 / 3)
    assert [row[6] for row in rows(book["Hours"], "north", "south")] == [22, 6, 28]
    for origin in ARMS:
        assert len(rows(book["15 minutes"], origin)) == 5 * 9
    assert total(book, "west", "east") == [0, 0, 0, 0]
    assert total(book, "east", "east (U-turn)") == [1, 0, 0, 1]
    assert total(book, "south", "exit not seen") == total(book, "entry not seen", "north")
    assert total(book, "All vehicles", "entering") == [29, 1, 1, 31]


def test_turns_in_csv_have_their_zeros(junction):
    text = (junction[0] / "turns.csv").read_text("utf-8-sig")
    turns = list(csv.DictReader(text.splitlines()))
    assert len({(row["from"], row["to"]) for row in turns}) == 16
    assert sum(int(row["count"]) for row in turns) == 30


def test_the_peak_hour_has_its_factor_and_its_pcu(junction):
    (peak,) = rows(junction[1]["Summary"], "Peak hour")
    assert peak[1:7] == [time(7, 15), time(8, 15), 28, pytest.approx(30.3), 0.7, 1]


def test_speeds_are_given_in_either_unit(junction, tmp_path):
    assert rows(junction[1]["Speeds"], "With a speed")[0][:2] == [28, 0]
    records = simulate([Vehicle(n, "east", speed=16.09344 * n) for n in range(1, 6)], 1, ROAD)
    speeds = make(tmp_path, records, units="imperial")["Speeds"]
    assert rows(speeds, "Mean")[0][:2] == [pytest.approx(30), None]
    assert rows(speeds, "85th percentile")[0][0] == pytest.approx(44)


def test_the_page_leads_with_the_site_and_the_peak_hours_turns(junction):
    page = (junction[0] / "report.html").read_text()
    pictures = re.findall(r'<svg[^>]* aria-label="([^"]*)"', page)
    assert pictures[:2] == ["The site", "Turning movements"]
    assert len(pictures) == 4  # the flow, and the only arm with speeds
    assert "07:15 to 08:15" in page and ">25</text>" in page and "1 with no movement" in page


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_libreoffice_calculates_the_stored_values_and_follows_a_factor(junction, tmp_path):
    folder, stored = junction
    book = openpyxl.load_workbook(folder / "count.xlsx")  # saving it drops the stored values
    book.save(tmp_path / "same.xlsx")
    book = openpyxl.load_workbook(folder / "count.xlsx")
    book["PCU"]["C5"] = 10
    book.save(tmp_path / "changed.xlsx")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    convert = ["--headless", "--convert-to", "xlsx", "--outdir", "out", "same.xlsx", "changed.xlsx"]
    subprocess.run(["soffice", profile, *convert], cwd=tmp_path, check=True, capture_output=True)
    same, changed = (
        openpyxl.load_workbook(tmp_path / f"out/{name}.xlsx", data_only=True)
        for name in ("same", "changed")
    )
    formulas = [cell for sheet in book for row in sheet for cell in row if cell.data_type == "f"]
    assert len(formulas) > 500
    for cell in formulas:
        ours, theirs = (each[cell.parent.title][cell.coordinate].value for each in (stored, same))
        assert theirs == (pytest.approx(ours) if isinstance(ours, float) else ours), cell.value
    assert rows(changed["Summary"], "Peak hour")[0][4] == 38


def test_a_short_count_of_one_line_has_no_peak_and_no_empty_chart(tmp_path):
    book = make(tmp_path, simulate([Vehicle(5, "east"), Vehicle(20, None, "east")], 1, ROAD))
    assert book.sheetnames == ["Summary", "15 minutes", "Hours", "Peak hour", "PCU", "Coverage"]
    assert total(book, "All vehicles", "both ways") == [2, 0, 0, 2]
    page = (tmp_path / "report.html").read_text()
    assert "no whole hour was seen" in page and page.count("<svg") == 2


def test_a_class_that_a_line_does_not_count_is_no_zero(tmp_path):
    records = simulate([Vehicle(5, "east", kind="bus")], 1, ROAD)
    records[1]["lines"]["east"]["classes"] = ["bus"]
    assert total(make(tmp_path, records), "east", "backward") == [None, None, 0, 0]


@pytest.mark.parametrize(
    ("early", "peak"),
    [(1, [time(7, 15), time(8, 15), 1, 1, 0.25]), (50, [time(7), time(8), 50, 50, None])],
)
def test_an_hour_with_a_gap_is_the_peak_only_if_it_is_busier_even_so(tmp_path, early, peak):
    cars = [Vehicle(n, "east") for n in range(early)] + [Vehicle(4000, "east")]
    book = make(tmp_path, simulate(cars, 75, ROAD, unseen=range(5, 10)))
    assert rows(book["Summary"], "Peak hour")[0][1:6] == peak
    assert ("07:00 to 08:00, 92% seen" in (tmp_path / "report.html").read_text()) == (early > 1)


@pytest.mark.parametrize(
    ("start", "zone"), [("07:00+05:30", "UTC"), ("07:00-04:00", "UTC"), ("07:00", "Asia/Tokyo")]
)
def test_the_report_has_the_time_that_watch_was_given_on_any_machine(
    tmp_path, monkeypatch, start, zone
):
    with monkeypatch.context() as counting_machine:
        counting_machine.setenv("TZ", zone)
        tzset()
        clock = LocalTime(None, f"2026-07-01T{start}").given
        keys = clock.to_record()
    tzset()
    records = simulate([Vehicle(5, "east")], 1, ROAD, start=clock.start)
    book = make(tmp_path, [each | {"time_zone": None} | keys for each in records])
    assert rows(book["15 minutes"], "east", "forward")[0][1:4] == [time(7), time(7, 15), 1]


def test_names_stay_text(tmp_path):
    name = "=1+1</text>&"
    text = json.dumps(simulate(JUNCTION[:3], 1)).replace("north", name).replace("truck", "@SUM(A1)")
    make(tmp_path, json.loads(text), title="http://example.com")
    cells = [c for s in openpyxl.load_workbook(tmp_path / "count.xlsx") for row in s for c in row]
    named = [cell for cell in cells if re.search(r"1\+1|@SUM|example", str(cell.value))]
    assert len(named) > 20 and all(cell.data_type == "s" and not cell.hyperlink for cell in named)
    assert name not in (tmp_path / "report.html").read_text()


def test_a_scheme_maps_classes_and_gives_factors(tmp_path):
    scheme = tmp_path / "scheme.csv"
    scheme.write_text(
        "class;survey class;PCU\nTrucks;Heavy;2,5\nbus;heavy\ncar;Light\nbicycle;Cycle\n",
        "utf-8-sig",
    )
    book = make(tmp_path, simulate(JUNCTION, 90), scheme=scheme)
    assert rows(book["PCU"], "Class")[0][:2] == ["Heavy", "Light"]
    assert total(book, "All vehicles", "entering") == [2, 29, 31, 34]
    assert rows(book["Summary"], "Not counted")[0][0].startswith("Cycle, for which")


@pytest.mark.parametrize("text", ["", "car\n", "car,A,x\n", "car,A\ncar,B\n", "car,A,1\nbus,A,2\n"])
def test_a_scheme_that_is_unclear_is_refused(tmp_path, text):
    (tmp_path / "scheme.csv").write_text(text)
    with pytest.raises(EdgecountError, match=r"scheme\.csv"):
        make(tmp_path, simulate([], 1), scheme=tmp_path / "scheme.csv")


def test_a_time_is_chosen_by_the_sites_clock(tmp_path):
    book = make(tmp_path, simulate(JUNCTION, 90), start="2026-07-01T07:30", end="2026-07-01 08:00")
    assert [row[3] for row in rows(book["15 minutes"], "north", "south")] == [10, 6, 16]
    for start, cause in (("2027-01-01", "no records of that time"), ("today", "not a time")):
        with pytest.raises(EdgecountError, match=cause):
            edgecount.report(tmp_path / "r.jsonl", tmp_path, start=start)


def test_two_cards_of_one_site_are_one_count(tmp_path):
    cars = [Vehicle(5, "north", "south")]
    late = save(tmp_path / "a.jsonl", simulate(cars, 15, start=SEVEN + 1800, source="late"))
    edgecount.report([late, save(tmp_path / "b.jsonl", simulate(cars, 15))], tmp_path)
    book = openpyxl.load_workbook(tmp_path / "count.xlsx", data_only=True)
    assert [row[3] for row in rows(book["15 minutes"], "north", "south")] == [1, None, 1, 2]


def test_a_recording_that_was_counted_again_is_not_added_to_itself(tmp_path):
    book = make(tmp_path, simulate(JUNCTION[:2], 1) + simulate(JUNCTION[:1], 1, first_track=7))
    assert [rows(book[f"Summary {n}"], "All vehicles")[0][4] for n in (1, 2)] == [2, 1]


def test_a_store_gives_the_same_count(junction, tmp_path):
    with Store(tmp_path / "site.db") as store:
        for record in simulate(JUNCTION, 120, unseen=range(90, 110)):
            store.add(record)
    edgecount.report(tmp_path / "site.db", tmp_path, time_zone="Europe/London")
    book = openpyxl.load_workbook(tmp_path / "count.xlsx", data_only=True)
    assert list(book["15 minutes"].values) == list(junction[1]["15 minutes"].values)


def test_corrections_are_applied_and_survive_a_rerun(tmp_path):
    cars = [Vehicle(10 * n, "north", "south") for n in range(1, 4)]
    review = CrossingReview(save(tmp_path / "r.jsonl", simulate(cars, 1)))
    first, second, third, _, fifth, _ = (crossing.id for crossing in review.crossings)
    for each in (first, second, fifth):
        review.correct(each, Correction("rejected"))
    review.correct(third, Correction("accepted", "van"))
    assert review.correct(fifth, None) == Correction("rejected")
    again = simulate([car._replace(seconds=car.seconds + 0.2) for car in cars], 1, first_track=40)
    book = make(tmp_path, again)
    assert rows(book["Summary"], "north", "south")[0][:5] == [1, 0, 0, 1, 2]
    assert [row[5] for row in book["Corrections"].values][4:] == 2 * ["rejected"] + 2 * ["van"]
    assert "checked 3 of the crossings, rejected 2" in (tmp_path / "report.html").read_text()
    assert len(CrossingReview(tmp_path / "r.jsonl").corrections) == 3


def test_a_rejected_double_does_not_take_the_real_vehicle_with_it(tmp_path, caplog):
    twice = [Vehicle(10, "east"), Vehicle(10.2, "east")]
    review = CrossingReview(save(tmp_path / "r.jsonl", simulate(twice, 1, ROAD)))
    review.correct(review.crossings[1].id, Correction("rejected"))
    book = make(tmp_path, simulate([Vehicle(10.1, "east")], 1, ROAD))
    assert total(book, "east", "forward")[3] == 1 and "not applied: 1" in caplog.text
    assert CrossingReview(tmp_path / "r.jsonl").unmatched == 1


def test_crops_are_found_beside_records_that_were_moved(tmp_path):
    (tmp_path / "crops").mkdir()
    (tmp_path / "crops/c1.jpg").touch()
    records = simulate([Vehicle(1, "east"), Vehicle(2, "east")], 1, ROAD)
    for number, record in enumerate((r for r in records if r["type"] == "crossing"), 1):
        record |= {"id": f"c{number}", "crop": f"/elsewhere/crops/c{number}.jpg"}
    review = CrossingReview(save(tmp_path / "r.jsonl", records))
    assert [crossing.crop for crossing in review.crossings] == [tmp_path / "crops/c1.jpg", None]
    review.path.write_text('{"format_version": 2}')
    with pytest.raises(EdgecountError, match="upgrade"):
        review.correct(review.crossings[0].id, Correction("accepted"))


def test_a_workbook_is_neither_the_folder_nor_a_table(junction, tmp_path):
    records, book = junction[0] / "r.jsonl", junction[0] / "count.xlsx"
    with pytest.raises(EdgecountError, match="is a folder"):
        edgecount.report(records, tmp_path / "count.xlsx")
    with pytest.raises(EdgecountError, match="save its sheet as CSV"):
        edgecount.compare_counts(records, book)


def test_watch_prints_a_flow_by_the_sites_clock(capsys):
    (flow,) = (each for each in simulate([], 1, {}) if each["type"] == "flow")
    print_record(flow)
    assert "2026-07-01 07:00:00+01:00 to" in capsys.readouterr().out
