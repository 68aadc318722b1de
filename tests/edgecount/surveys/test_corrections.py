"""A person's corrections of a survey, through reruns; and its GeoTIFF and KML."""

import csv
import json
import shutil
import sqlite3
from xml.etree import ElementTree

import numpy as np
import pytest

from edgecount import SurveyReview, survey
from edgecount.apps.reports import Correction
from edgecount.apps.surveys.photos import read_photo
from edgecount.scenes.flights import Exposure, write_photo
from edgecount_runtime import EdgecountError, load
from edgecount_runtime.ground import Attitude, LocalFrame
from scenery import box, write_subtitles, write_video, write_zones
from squares import draw_squares

HOME = LocalFrame(8.55, 47.37)
HEIGHT = 0.1 * 480 * 24 / 34.6  # from which a 24 mm lens gives the squares 0.1 m a pixel
ACCEPTED, REJECTED = Correction("accepted"), Correction("rejected")
KML = {"": "http://www.opengis.net/kml/2.2"}


def write_squares(path, place=HOME, pitch=-90):
    """24 squares, 8 m apart. The one in the north-west does not pass a `min_score` of 0.9."""
    image, truth = draw_squares(faintest=250)
    image[:80, :80] = image[:80, :80] * 0.7
    tags = {"RelativeAltitude": HEIGHT, "GimbalYawDegree": 0.01, "GimbalPitchDegree": pitch}
    write_photo(path, image, np.array(place), {f"drone-dji:{k}": v for k, v in tags.items()})
    return (truth.xy - (240, 160)) * (0.1, -0.1)


def places(items, frame=HOME):
    return frame.metres([(item.longitude, item.latitude) for item in items]).reshape(-1, 2)


def nearest(review, metres):
    return review.objects[np.hypot(*(places(review.objects) - metres).T).argmin()]


def written(folder):
    """The objects' ids and classes, on which every file must agree."""
    points = json.loads((folder / "objects.geojson").read_text())["features"]
    found = [(str(each["properties"]["id"]), each["properties"]["class"]) for each in points]
    with (folder / "objects.csv").open(encoding="utf-8") as file:
        assert [(row["id"], row["class"].lstrip("'")) for row in csv.DictReader(file)] == found
    marks = ElementTree.parse(folder / "objects.kml").findall(".//Placemark", KML)
    assert [mark.findtext("name", namespaces=KML) for mark in marks] == [
        f"{name} {id}" for id, name in found
    ]
    assert [
        json.loads(f"[{mark.findtext('.//coordinates', namespaces=KML)}]") for mark in marks
    ] == [each["geometry"]["coordinates"] for each in points]
    assert f"<b>{len(found)}</b> counted" in page_of(folder)
    return dict(found)


def page_of(folder):
    return (folder / "report.html").read_text(encoding="utf-8")


@pytest.fixture
def rerun(squares, tmp_path):
    """Surveys the photo of squares, into the folder that holds it."""
    write_squares(tmp_path / "a.jpg")
    return lambda **options: survey(load(squares, threads=1, **options), tmp_path, tmp_path)


@pytest.fixture
def copied(flown, baseline, tmp_path):
    return SurveyReview(shutil.copytree(flown[1].parent / "survey", tmp_path / "site"))


def test_every_file_follows_and_the_report_says_what_changed(rerun, tmp_path):
    before, review, name = rerun(), SurveyReview(tmp_path), "=<b>&van"
    assert len(written(tmp_path)) == 24 and before.corrected is None
    review.correct(1, REJECTED)
    review.correct(2, Correction("accepted", name))
    added = review.add(*HOME.degrees((0, 0)), before.objects[0].class_name.upper())
    found = written(tmp_path)
    assert "1" not in found and found["2"] == name and added.id == 25
    assert found["25"] == before.objects[0].class_name and review.survey.classes[name] == 1
    assert review.survey.to_record()["corrections"] == {
        **{"model_count": 24, "checked": 3, "accepted": 0},
        **{"rejected": 1, "added": 1, "reclassed": 1, "unmatched": 0},
    }
    assert "What a person changed" in page_of(tmp_path) and name not in page_of(tmp_path)
    again = rerun()
    assert again.objects == review.survey.objects and not again.left_out
    for id in (25, 2, 1):
        review.correct(id, None)
    assert review.survey.objects == before.objects and "a person" not in page_of(tmp_path)


def test_zones_and_bays_follow(rerun, tmp_path):
    x, y = write_squares(tmp_path / "a.jpg")[8]
    outlines = {"taken": box(x - 1, y - 1, x + 1, y + 1), "free": box(-1, -1, 1, 1)}
    degrees = {name: HOME.degrees(ring).tolist() for name, ring in outlines.items()}
    result, review = rerun(zones=write_zones(tmp_path, degrees, 1)), SurveyReview(tmp_path)
    assert [zone["occupied"] for zone in result.zones.values()] == [True, False]
    review.correct(result.objects[0].id, REJECTED)
    assert review.survey.spaces["free"] == 2 and "2 of 2 spaces are free" in page_of(tmp_path)
    assert review.add(*HOME, "van").zones == ["free"]
    assert not review.add(*HOME.degrees((8, 0)), "van").zones
    assert [zone["occupied"] for zone in review.survey.zones.values()] == [False, True]
    assert review.survey.zones["free"]["classes"]["van"] == len(written(tmp_path)) == 1
    assert rerun().count == 24 - 1 + 2


def test_a_model_that_finds_more_or_less_changes_no_verdict(rerun, tmp_path):
    assert rerun(min_score=0.9).count == 23
    review = SurveyReview(tmp_path)
    review.add(*HOME.degrees((-20.3, 12.2)), "van")
    better = rerun()
    assert better.count == 24 and better.classes["van"] == 1 and not better.corrected.added

    faint = nearest(review, (-20, 12))
    review.correct(faint.id, ACCEPTED)
    worse = rerun(min_score=0.9)
    assert worse.count == 24 and "counted as added: 1" in worse.warnings[-1]

    rerun()
    review.correct(faint.id, REJECTED)
    worse = rerun(min_score=0.9)
    assert worse.count == 23 and "not applied: 1" in worse.warnings[-1]
    assert "rejected at latitude 47.370" in page_of(tmp_path)
    assert rerun().count == 23 and not review.unmatched
    rerun(min_score=0.9)
    review.forget(*review.unmatched)
    assert rerun().count == 24


def test_corrections_move_with_a_flight_that_is_placed_anew(counter, photos, baseline, copied):
    """By 12 m, which is several bays. The photos have other names, and one is gone."""
    doubtful, (rejected, reclassed) = baseline.doubtful[0], baseline.objects[30:32]
    copied.correct(doubtful.id, ACCEPTED, write=False)
    copied.correct(rejected.id, REJECTED, write=False)
    copied.correct(reclassed.id, Correction("accepted", "van"), write=False)
    grid = np.mgrid[-15:15, -15:15].reshape(2, -1).T
    empty = grid[np.hypot(*(grid[:, None] - places(copied.objects)).T).min(axis=0).argmax()]
    added = copied.add(*HOME.degrees(empty), "bus")
    assert len(written(copied.folder)) == baseline.count + 1

    shift, lines = (11, -5), ["EPSG:4326"]
    for path in sorted(photos.iterdir())[1:]:
        place = HOME.degrees(HOME.metres(read_photo("", path).place) + shift)
        lines.append(f"{path.rename(path.with_stem(f'x{path.stem}')).name} {place[0]} {place[1]}")
    (photos / "DJI_0001.JPG").unlink()
    (photos / "geo.txt").write_text("\n".join(lines))
    changes = survey(counter, photos, copied.folder).corrected
    assert not changes.unmatched and changes.checked == 4
    now = [*changes.rejected, *changes.reclassed, changes.added[-1]]
    moved = places(now) - places([rejected, reclassed, added])
    assert np.abs(moved - shift).max() < 1.5 and np.ptp(moved, axis=0).max() < 0.6


def test_another_flight_s_objects_are_not_corrected(rerun, tmp_path):
    rerun()
    SurveyReview(tmp_path).correct(1, REJECTED)
    SurveyReview(tmp_path).add(*HOME, "van")
    (tmp_path / "a.jpg").unlink()
    write_squares(tmp_path / "b.jpg", HOME.degrees((500, 0)))
    result = rerun()
    assert result.count == 24 and len(result.corrected.unmatched) == 2


def test_corrections_of_an_orthomosaic_survive_another_export(squares, tmp_path):
    rasterio, image = pytest.importorskip("rasterio"), draw_squares()[0]
    source = tmp_path / "mosaic.tif"  # the user's, with the name of ours

    def surveyed(left, west):
        place = rasterio.Affine(0.1, 0, west + left / 10, 0, -0.1, 6_651_000)
        size = (480 - left, 320, 3)
        with rasterio.open(source, "w", "GTiff", *size, "EPSG:32633", place, "uint8") as file:
            file.write(image[:, left:].transpose(2, 0, 1))
        content, result = source.read_bytes(), survey(load(squares, threads=1), tmp_path, tmp_path)
        assert source.read_bytes() == content
        assert sorted(path.name for path in tmp_path.glob("*.tif")) == ["mosaic-2.tif", source.name]
        return result

    first = surveyed(0, 500_000)
    frame = LocalFrame(first.objects[0].longitude, first.objects[0].latitude)
    item = first.objects[places(first.objects, frame)[:, 0].argmax()]
    SurveyReview(tmp_path).correct(item.id, REJECTED)
    second = surveyed(80, 500_004)
    assert second.count == 19
    moved = places(second.corrected.rejected, frame) - places([item], frame)
    assert moved[0] == pytest.approx((4, 0), abs=0.1)


def test_a_video_s_survey_is_corrected_without_its_frames(counter, flown, tmp_path):
    flight, rng, out = flown[0], np.random.default_rng(0), tmp_path / "out"
    track = [Exposure(x, 0, 27.7, Attitude(90)) for x in np.linspace(-10, 10, 10)]
    video = write_video(tmp_path / "a.avi", [flight.photograph(rng, at) for at in track])
    write_subtitles(video.with_suffix(".SRT"), [(*HOME.degrees(at[:2]), 27.7, 90) for at in track])
    before = survey(counter, video, out)
    shutil.rmtree(out / ".progress")
    SurveyReview(out).correct(9, REJECTED)
    fixes = [(*HOME.degrees((at.east, 7)), 27.7, 90) for at in track]
    write_subtitles(video.with_suffix(".SRT"), fixes)
    moved = places(survey(counter, video, out).corrected.rejected) - places([before.objects[8]])
    assert moved[0] == pytest.approx((0, 7), abs=0.3)


@pytest.mark.parametrize("place", [HOME, LocalFrame(-70.6, -33.4)])
def test_the_mosaic_lies_where_the_ground_is(squares, tmp_path, place):
    rasterio = pytest.importorskip("rasterio")
    truth = write_squares(tmp_path / "a.jpg", place)
    result = survey(load(squares, threads=1), tmp_path / "a.jpg", tmp_path / "out")
    with rasterio.open(tmp_path / "out/mosaic.tif") as file:
        assert file.crs.to_epsg() == 4326 and file.colorinterp[3].name == "alpha"
        assert all(pixel[:3].max() > 150 for pixel in file.sample(place.degrees(truth)))
    # Counted as any other GeoTIFF, it gives the same places.
    again = survey(load(squares, threads=1, scale=0.5), tmp_path / "out/mosaic.tif", tmp_path / "2")
    apart = places(again.objects, place)[:, None] - places(result.objects, place)
    assert again.count == 24 and np.hypot(*apart.T).min(axis=0).max() < 0.1


def test_what_cannot_be_corrected_is_refused_with_a_remedy(rerun, tmp_path):
    rerun()
    review = SurveyReview(tmp_path)
    with pytest.raises(EdgecountError, match="no photo shows"):
        review.add(HOME.latitude, HOME.longitude, "car")
    with pytest.raises(EdgecountError, match="`id` must be"):
        review.correct(0, REJECTED)
    for text, cause in {'{"format_version": 2}': "upgrade", '{"format': "damaged"}.items():
        (tmp_path / "corrections.json").write_text(text)
        for attempt in (rerun, lambda: review.correct(1, REJECTED)):
            with pytest.raises(EdgecountError, match=cause):
                attempt()
        assert (tmp_path / "corrections.json").read_text() == text
    database = sqlite3.connect(tmp_path / "findings.sqlite")
    database.execute("PRAGMA user_version = 2")
    database.close()
    with pytest.raises(EdgecountError, match="upgrade"):
        SurveyReview(tmp_path)
    (tmp_path / "findings.sqlite").write_text("half")
    with pytest.raises(EdgecountError, match="run the survey into that folder again"):
        SurveyReview(tmp_path)


def test_an_oblique_flight_is_refused_with_a_remedy(rerun, tmp_path):
    write_squares(tmp_path / "a.jpg", pitch=-40)
    with pytest.raises(EdgecountError, match=r"oblique \(50°.* make an orthomosaic"):
        rerun()
