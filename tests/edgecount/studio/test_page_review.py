"""Correcting a survey and crossings in a real browser."""

import csv
import json
import random
import re
import shutil
from contextlib import ExitStack

import numpy as np
import openpyxl
import pytest
from playwright.sync_api import expect

import edgecount
from browsing import click, press, saved, says, shows
from edgecount.apps.reports import Correction, CrossingReview
from edgecount.apps.studio.review.follower import Follower
from edgecount.apps.studio.review.routes import review_routes
from edgecount.apps.studio.review.sources import mosaic_for, subject_of
from edgecount.scenes.flights import write_photo
from edgecount_runtime import EdgecountError, load
from squares import draw_squares
from support import save_image
from traffic_records import Vehicle, save, simulate

pytest.importorskip("scipy")

CHOSEN = "#crops [aria-current=true]"


@pytest.fixture
def review(site):
    """Opens a source, and gives its page."""

    def opened(source):
        subject = subject_of(source, for_images=False)
        subject.pause = 0.02
        page = site.open(review_routes(subject, stack.enter_context(Follower(subject))))
        page.wait_for_selector(CHOSEN)
        return page

    with ExitStack() as stack:
        yield opened


@pytest.fixture(scope="module")
def surveyed(squares, tmp_path_factory):
    """Three photos of one place, with 24 squares. The first shows one more, which is doubtful."""
    folder, image = tmp_path_factory.mktemp("surveyed"), draw_squares(400, 400)[0]
    texture = np.random.default_rng(0).integers(0, 13, (50, 50, 1), np.uint8)
    texture = texture.repeat(8, 0).repeat(8, 1)
    tags = {"RelativeAltitude": 33.3, "GimbalYawDegree": 0.01, "GimbalPitchDegree": -90}
    xmp = {f"drone-dji:{name}": value for name, value in tags.items()}
    (folder / "photos").mkdir()
    for number in range(3):
        place = np.array([8.55 + number * 1e-7, 47.37])
        write_photo(folder / f"photos/{number}.jpg", np.maximum(image, texture), place, xmp)
        image[160:240, 160:240] = 0
    result = edgecount.survey(load(squares, threads=1), folder / "photos", folder / "site")
    assert (result.count, len(result.doubtful)) == (24, 1)
    return folder


@pytest.fixture
def folder(surveyed, tmp_path):
    return shutil.copytree(surveyed / "site", tmp_path / "site")


def objects(folder):
    points = json.loads((folder / "objects.geojson").read_text())["features"]
    return {point["properties"]["id"]: point["properties"] for point in points}


def agrees(page, folder, count):
    saved(page)
    shows(page, "#total", str(count))
    assert len(objects(folder)) == count
    assert f"<b>{count}</b> counted" in (folder / "report.html").read_text(encoding="utf-8")


def on_map(folder, id):
    revision = edgecount.SurveyReview(folder).revision()
    item = revision.objects[id - 1].item
    return revision.findings.overview.maps[0].pixels((item.longitude, item.latitude))


def is_shown(page, selector):
    expect(page.locator(selector).first).not_to_have_js_property("naturalWidth", 0)


def test_a_survey_s_objects_are_accepted_rejected_reclassed_and_added(review, folder):
    page, name = review(folder), "<img src=x onerror=a()>"
    says(page, CHOSEN, "doubtful")
    for picture in ("#crops img", "#large", ".leaflet-image-layer"):
        is_shown(page, picture)
    press(page, "a")
    agrees(page, folder, 25)
    assert objects(folder)[25]["review"] == "accepted"

    click(page, on_map(folder, 7))
    says(page, "#item-name", "7 ")
    page.click("#reject")
    agrees(page, folder, 24)
    assert 7 not in objects(folder)

    press(page, "m")
    click(page, on_map(folder, 9) + 80, on_map(folder, 9) - 80)
    agrees(page, folder, 25)
    page.fill("#new-class input", name)
    press(page, "Enter")
    says(page, "#classes", name)
    agrees(page, folder, 25)
    assert objects(folder)[26]["class"] == name
    assert on_map(folder, 26) == pytest.approx(on_map(folder, 9) + 80, abs=3)
    is_shown(page, "#large")

    press(page, "r")
    agrees(page, folder, 24)
    page.reload()
    page.click("#undo")
    agrees(page, folder, 25)
    says(page, "#item-name", "added")
    press(page, "Home", "c")
    agrees(page, folder, 24)
    press(page, "Control+z")
    agrees(page, folder, 25)
    press(page, "Control+Shift+z")
    agrees(page, folder, 24)
    with page.expect_download() as download:
        page.click("text=objects.kml")
    assert download.value.path().read_text(encoding="utf-8").count("<Placemark>") == 24


def test_a_held_key_or_a_double_click_judges_one(review, folder):
    page = review(folder)
    for key in ("a", "r", "2"):
        for _ in range(4):
            page.keyboard.down(key)
        page.keyboard.up(key)
    page.dblclick("#reject")
    for _ in range(4):
        page.keyboard.down("Enter")
    saved(page)
    shows(page, "#checked", "5")


def test_changes_wait_for_the_connection_and_for_the_disk(review, site, folder):
    page = review(folder)
    site.context.set_offline(True)
    press(page, "ArrowRight", "r", "r")
    says(page, "#saved", "2 changes are not saved")
    site.context.set_offline(False)
    agrees(page, folder, 22)

    (folder / "report.html").unlink()
    (folder / "report.html").mkdir()
    press(page, "r")
    says(page, "#saved", "the report is not updated")
    says(page, "#files-status", "report.html is a folder")
    (folder / "report.html").rmdir()
    agrees(page, folder, 21)


def test_a_rerun_is_followed_and_what_fits_nothing_is_shown(review, squares, surveyed, folder):
    page = review(folder)
    press(page, "r", "r")
    agrees(page, folder, 23)
    edgecount.survey(load(squares, threads=1), surveyed / "photos/2.jpg", folder)
    press(page, "r")
    says(page, "#toast", "changed since")
    says(page, "#unmatched", "rejected at latitude")
    shows(page, "#total", "23")
    page.click("text=Forget")
    expect(page.locator("#lost")).to_be_hidden()
    agrees(page, folder, 23)
    assert not edgecount.SurveyReview(folder).unmatched


def test_the_page_and_the_files_agree_through_random_work(review, site, folder):
    page, rng = review(folder), random.Random(1)
    keys = ["a", "r", "r", "c", "1", "3", "u", "ArrowLeft", "Control+z", "Control+y"]
    for turn in range(6):
        site.context.set_offline(turn == 2)
        press(page, *rng.choices(keys, k=5))
        site.context.set_offline(False)
        if turn % 2:
            page.reload()
            page.wait_for_selector(CHOSEN)
        saved(page)
        stored = edgecount.SurveyReview(folder)
        agrees(page, folder, stored.survey.count)
        rejected = sum(item.review == "rejected" for item in stored.objects)
        expect(page.locator("#crops [data-status=rejected]")).to_have_count(rejected)


def test_a_survey_takes_the_zones_that_are_drawn_on_its_mosaic(start, squares, surveyed, folder):
    pytest.importorskip("rasterio")
    zones = folder / "lots.geojson"
    studio = start(mosaic_for(zones, folder), zones=zones)
    corners = on_map(folder, 9) + np.array([[-40, -40], [40, -40], [40, 40], [-40, 40]])
    zone = {"shape": "1", "kind": "zone", "name": "lot", "corners": corners.tolist()}
    studio.do({"type": "AddShape", "image": studio.state()["image"], **zone})
    before = edgecount.SurveyReview(folder).objects[8]
    result = edgecount.survey(load(squares, threads=1, zones=zones), surveyed / "photos", folder)
    assert [(item.latitude, item.zones) for item in result.objects] == [(before.latitude, ["lot"])]


@pytest.fixture
def records(tmp_path):
    """80 cars from north to south, of which two come together; each crossing has a crop."""
    vehicles = [Vehicle(seconds, "north", "south") for seconds in [*range(5, 795, 10), 405.2]]
    rows = simulate(vehicles, 15)
    crop = save_image(tmp_path / "crops/a.jpg", draw_squares(80, 80)[0])
    for row in rows:
        row |= {"crop": f"crops/{crop.name}"} if row["type"] == "crossing" else {}
    return save(tmp_path / "records.jsonl", rows)


def flows(folder):
    with (folder / "flow.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    names = [name for name in rows[0] if name.startswith("classes.")]
    return {name[8:]: sum(int(row[name] or 0) for row in rows) for name in names}


def words(workbook, sheet):
    rows = openpyxl.load_workbook(workbook)[sheet].iter_rows(values_only=True)
    return " ".join(str(cell) for row in rows for cell in row if cell)


def test_the_workbook_follows_the_crossings_with_its_own_options(review, records, tmp_path):
    out = tmp_path / "count"
    edgecount.report(records, out, title="Mill Lane")
    page = review(records)
    shows(page, "#total", "160")
    shows(page, "#item-name", "07:06:45 car: doubtful")
    is_shown(page, "#large")
    frame, picture = (page.locator(f"{CHOSEN} {tag}").bounding_box() for tag in ("figure", "img"))
    assert (picture["x"], picture["width"]) == (frame["x"], frame["width"])
    press(page, "r", "2")
    saved(page)
    # The class is the vehicle's, so its other crossing follows.
    assert flows(out) == {"car": 157, "truck": 2, "bus": 0}
    shows(page, "#classes output", ["157", "2", "0"])
    expect(page.locator("#crops li", has_text="truck")).to_have_count(2)
    assert "rejected" in words(out / "count.xlsx", "Corrections")
    assert "Mill Lane" in words(out / "count.xlsx", "Summary")

    (out / "count.xlsx").write_bytes(b"with a person's own factors")
    page.reload()
    page.wait_for_selector(CHOSEN)
    press(page, "Control+z")
    says(page, "#files", "count.edited-1.xlsx")
    saved(page)
    assert flows(out)["car"] == 159 and (out / "count.edited-1.xlsx").stat().st_size == 27


def test_crossings_are_paged_and_filtered_and_get_a_report(review, records):
    page = review(records)
    expect(page.locator("#crops li")).to_have_count(60)
    press(page, "n", "n")
    expect(page.locator("#page-number")).to_have_value("3")
    page.select_option("#order", "time")
    says(page, "#item-name", "07:00:05")
    press(page, "a", "r", "Home", "u")
    says(page, "#item-name", "07:00:15")
    saved(page)
    assert flows(records.with_name("records.jsonl.report"))["car"] == 159
    page.select_option("#filter", "changed")
    shows(page, "#crops li", [re.compile("07:00:10.*rejected")])
    page.select_option("#filter", "doubtful")
    page.select_option("#way", "south, backward")
    expect(page.locator("#crops li")).to_have_count(2)


def test_a_report_that_a_kill_left_behind_catches_up(records, tmp_path):
    edgecount.report(records, tmp_path / "count")
    assert not subject_of(tmp_path / "count", False).is_stale()
    stored = CrossingReview(records)
    stored.correct(stored.crossings[0].id, Correction("rejected"))
    with Follower(subject_of(tmp_path / "count/count.xlsx", False)):
        pass
    assert flows(tmp_path / "count")["car"] == 159


def test_what_cannot_be_opened_gets_a_remedy(folder, records, park, tmp_path):
    assert subject_of(park, False) is None
    with pytest.raises(EdgecountError, match="leave those out"):
        subject_of(folder, True)
    (folder / "findings.sqlite").unlink()  # as the first release left it
    with pytest.raises(EdgecountError, match=r"run edgecount survey PHOTOS -o \S+site again"):
        edgecount.open_studio(folder)
    edgecount.report(records, tmp_path / "count")
    records.rename(tmp_path / "moved.jsonl")
    with pytest.raises(EdgecountError, match=r"records\.jsonl, which is not there"):
        edgecount.open_studio(tmp_path / "count")
    (tmp_path / "count/.report.json").unlink()
    with pytest.raises(EdgecountError, match="run edgecount report RECORDS"):
        edgecount.open_studio(tmp_path / "count")
    with pytest.raises(EdgecountError, match="holds no crossings"):
        edgecount.open_studio(save(records, simulate([], 1)))
