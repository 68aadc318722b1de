"""What a survey writes, from photos, a GeoTIFF and a video."""

import csv
import json
import re

import numpy as np
import pytest

from edgecount import survey
from edgecount.scenes.flights import Exposure
from edgecount_runtime import BudgetError, EdgecountError, load
from edgecount_runtime.ground import Attitude
from edgecount_runtime.metrics import match_points
from scenery import box, write_subtitles, write_video, write_zones
from squares import draw_squares


def features(path):
    return json.loads(path.read_text(encoding="utf-8"))["features"]


def places(flight, result):
    return flight.origin.metres([(item.longitude, item.latitude) for item in result.objects])


def test_the_command_prints_what_it_writes(cli, peaks_bundle, baseline, photos, tmp_path):
    (photos / "DJI_0003.JPG").rename(photos / "=<b>3.JPG")
    (photos / "<script>.jpg").touch()
    done = cli("survey", photos, "-o", tmp_path / "out", "-m", peaks_bundle, "--json")
    left_out, record = map(json.loads, done.stdout.splitlines())
    assert (left_out["type"], left_out["source"]) == ("left_out", "<script>.jpg")
    assert "Surveying: 50%" in done.stderr and done.stderr.count("m per pixel") == 1
    assert record["type"] == "survey" and record["photos"] == len(baseline.photos)

    points = features(tmp_path / "out/objects.geojson")
    assert len(points) == record["count"] == sum(record["classes"].values()) == baseline.count
    assert len(features(tmp_path / "out/doubtful.geojson")) == record["doubtful"]
    assert points[0]["geometry"]["coordinates"] == pytest.approx([8.55, 47.37], abs=1e-3)
    assert {"class", "score", "photos"} <= points[0]["properties"].keys()
    with (tmp_path / "out/objects.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == len(points) and not any(row["photos"].startswith("=") for row in rows)

    collection = json.loads((tmp_path / "out/objects.geojson").read_text())
    assert collection["licence"] == rows[0]["licence"] == record["licence"]

    page = (tmp_path / "out/report.html").read_text(encoding="utf-8")
    assert page.count("<figure") == record["count"] + record["doubtful"]
    assert "<script>.jpg" not in page and "<b>3" not in page and "&lt;script&gt;.jpg" in page
    assert all(link.startswith(("#", "data:")) for link in re.findall('(?:src|href)="(.*?)"', page))


def test_objects_lie_where_the_whole_scene_has_them(counter, flown, baseline):
    whole = flown[0].metres(counter.count(flown[0].ground).points)
    assert len(match_points(places(flown[0], baseline), whole, 1.5)[0]) > 0.9 * len(whole) > 50


def test_a_model_that_only_sums_surveys_too(bundle, flown, tmp_path):
    counter = load(bundle, threads=1)
    whole = counter.count(flown[0].ground).count
    assert survey(counter, flown[1], tmp_path).count == pytest.approx(whole, rel=0.1)


def test_zones_and_bays_are_in_degrees(peaks_bundle, flown, baseline, tmp_path):
    flight, found = flown[0], places(flown[0], baseline)
    x, y = found[found[:, 0] > 5][0]
    outlines = {
        "west": box(-26, -22, 0, 22),
        "taken": box(x - 1, y - 1, x + 1, y + 1),
        "beyond": box(300, 0, 303, 5),
    }
    degrees = {name: flight.origin.degrees(ring).tolist() for name, ring in outlines.items()}
    counter = load(peaks_bundle, threads=1, zones=write_zones(tmp_path, degrees, capacity=1))
    result = survey(counter, flown[1], tmp_path)
    west = ((found > (-26, -22)) & (found < (0, 22))).all(axis=1).sum()
    assert (result.zones["west"]["count"], result.count) == (west, west + 1)
    assert [zone["occupied"] for zone in result.zones.values()] == [True, True, None]
    assert result.spaces == {"capacity": 3, "taken": 2, "free": 0, "unknown": 1}
    assert result.zones["beyond"]["count"] is None
    assert result.warnings[-1].endswith("may hold more: beyond")


def test_zones_with_latitude_first_are_refused(peaks_bundle, flown, tmp_path):
    zones = write_zones(tmp_path, {"lot": box(47.369, 8.549, 47.371, 8.551)})
    with pytest.raises(EdgecountError, match="longitude and then latitude"):
        survey(load(peaks_bundle, threads=1, zones=zones), flown[1], tmp_path)


def test_a_hole_in_the_coverage_is_reported(fly, counter, flown, tmp_path):
    flight = fly(tmp_path, flown[0].ground, size=(160, 120), overlap=(0.3, 0.3), gps_error=0.1)
    for path, exposure in zip(sorted(tmp_path.iterdir()), flight.taken, strict=True):
        if np.hypot(*exposure[:2]) < 9:
            path.unlink()
    result = survey(counter, tmp_path, tmp_path / "out")
    assert result.sites[0]["holes"] == 1 and "holes" in result.warnings[0]


def test_a_budget_that_is_too_small_names_one_that_does(peaks_bundle, flown, baseline, tmp_path):
    counter = load(peaks_bundle, threads=1)
    counter.budget.limit = counter.budget.spent + (20 << 20)
    with pytest.raises(BudgetError) as refusal:
        survey(counter, flown[1], tmp_path)
    counter.budget.limit = int(re.search(r'max_memory="(\d+)M"', str(refusal.value))[1]) << 20
    assert survey(counter, flown[1], tmp_path).count == baseline.count


def test_a_geotiff_gives_the_same_outputs(squares, tmp_path):
    rasterio, warp = pytest.importorskip("rasterio"), pytest.importorskip("rasterio.warp")
    image, truth = draw_squares()
    place = rasterio.Affine(0.1, 0, 500_000, 0, -0.1, 6_651_000)
    path = tmp_path / "ortho.tif"
    with rasterio.open(path, "w", "GTiff", 480, 320, 3, "EPSG:32633", place, "uint8") as file:
        file.write(image.transpose(2, 0, 1))
    result = survey(load(squares, threads=1), path, tmp_path / "out")
    assert list(result.classes.values()) == np.bincount(truth.class_id).tolist()
    expected = np.column_stack(
        warp.transform(
            "EPSG:32633", "EPSG:4326", *(truth.xy * (0.1, -0.1) + (500_000, 6_651_000)).T
        )
    )
    found = [
        point["geometry"]["coordinates"] for point in features(tmp_path / "out/objects.geojson")
    ]
    assert len(match_points(np.array(found), expected, 1e-7)[0]) == len(truth)
    assert (tmp_path / "out/report.html").read_text(encoding="utf-8").count("<figure") == len(truth)


@pytest.mark.parametrize("gimbal", [True, False])
def test_a_video_is_surveyed_by_its_subtitles(counter, flown, tmp_path, gimbal):
    flight, rng = flown[0], np.random.default_rng(0)
    track = [Exposure(x, 0, 27.7, Attitude(90)) for x in np.linspace(-30, 30, 30)]
    video = write_video(tmp_path / "DJI_0007.avi", [flight.photograph(rng, at) for at in track])
    with pytest.raises(EdgecountError, match=r"no DJI_0007\.SRT beside it"):
        survey(counter, video, tmp_path / "out")
    fixes = [(*flight.origin.degrees(rng.normal(at[:2], 0.5)), at.height, 90) for at in track]
    write_subtitles(video.with_suffix(".SRT"), fixes, gimbal)
    result = survey(counter, video, tmp_path / "out")
    assert 5 < len(result.photos) < 15 and result.photos[0] == "DJI_0007.avi#t=0.00"
    assert result.count == pytest.approx(counter.count(flight.ground).count, rel=0.1)
