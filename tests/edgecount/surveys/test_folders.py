"""Folders as pilots really have them."""

import shutil
from datetime import datetime

import numpy as np
import pytest

from edgecount import survey
from edgecount.apps.surveys.photos import read_photo
from edgecount.apps.surveys.positions import read_positions
from edgecount.scenes.flights import write_photo
from edgecount_runtime import Counter, EdgecountError
from edgecount_runtime.ground import LocalFrame
from edgecount_runtime.images import read_image
from support import save_image


def dji(height=28.0, pitch=-90.0):
    angles = {"GimbalYawDegree": 10.0, "GimbalPitchDegree": pitch, "GimbalRollDegree": 0.0}
    return {f"drone-dji:{k}": v for k, v in (angles | {"RelativeAltitude": height}).items()}


def test_every_stray_file_is_named_and_none_changes_the_total(counter, flown, baseline, photos):
    first, here = photos / "DJI_0001.JPG", np.array(flown[0].origin)
    pixels = read_image(first)
    write_photo(photos / "take-off.jpg", pixels, here, dji(height=1.5))
    write_photo(photos / "horizon.jpg", pixels, here, dji(pitch=-30))
    write_photo(photos / "indoors.jpg", pixels, None, dji())
    write_photo(photos / "DJI_0001_T.JPG", pixels, here, dji())
    write_photo(photos / "cut.jpg", pixels, here + 1e-5, dji())
    (photos / "cut.jpg").write_bytes((photos / "cut.jpg").read_bytes()[:9000])
    for name in ("empty.jpg", "DJI_0001.DNG", "clip.MP4", "._DJI_0001.JPG", "notes.txt"):
        (photos / name).touch()
    for folder in ("backup", "101MEDIA"):
        (photos / folder).mkdir()
    shutil.copy(first, photos / "backup")
    shutil.move(photos / "DJI_0005.JPG", photos / "101MEDIA")
    shutil.copy(photos / "101MEDIA/DJI_0005.JPG", photos / "DJI_0005 (1).JPG")

    result = survey(counter, photos, photos / "out")
    reasons = {
        **{"take-off.jpg": "1.5 m up", "horizon.jpg": "oblique (60°", "indoors.jpg": "no GPS"},
        **{"DJI_0001_T.JPG": "thermal", "DJI_0001.DNG": "RAW twin", "clip.MP4": "a video"},
        **{"backup/DJI_0001.JPG": "same shot as DJI_0001.JPG", "cut.jpg": "", "empty.jpg": ""},
        "DJI_0005 (1).JPG": "same shot as 101MEDIA/DJI_0005.JPG",
    }
    assert dict(result.left_out).keys() == reasons.keys()
    page = (photos / "out/report.html").read_text(encoding="utf-8")
    for name, reason in result.left_out:
        assert reasons[name] in reason and name in page
    assert result.count == baseline.count and "101MEDIA/DJI_0005.JPG" in result.photos


def test_two_sites_add_up_and_two_flights_do_not(fly, counter, flown, baseline, photos):
    ground = flown[0].ground
    fly(photos / "evening", ground, seed=1, start=datetime(2025, 6, 1, 18))
    fly(photos / "depot", ground, origin=LocalFrame(8.6, 47.37))
    result = survey(counter, photos, photos / "out")
    assert sorted(site["flights"] for site in result.sites) == [1, 2]
    for site in result.sites:
        assert site["count"] == pytest.approx(baseline.count, rel=0.05)
    assert "2 separate sites" in result.warnings[0] and "2 flights" in " ".join(result.warnings)


def test_photos_without_tags_are_placed_by_a_file_of_positions(counter, flown, baseline, tmp_path):
    flight, folder = flown
    lines, paths = ["EPSG:4326"], sorted(folder.iterdir())
    # Other tests film from this flight too, which adds to its log.
    for path, exposure in zip(paths, flight.taken[: len(paths)], strict=True):
        save_image(tmp_path / f"my {path.stem}.png", read_image(path), strip=True)
        lines.append("my {}.png {} {}".format(path.stem, *flight.origin.degrees(exposure[:2])))
    with pytest.raises(EdgecountError, match="no GPS position; give one in a `positions` file"):
        survey(counter, tmp_path, tmp_path / "out")
    (tmp_path / "geo.txt").write_text("\r\n".join(lines), encoding="utf-8-sig")
    result = survey(counter, tmp_path, tmp_path / "out", height=28)
    assert result.count == pytest.approx(baseline.count, rel=0.03) and not result.left_out


def test_positions_may_be_projected_and_hold_angles(tmp_path):
    pytest.importorskip("rasterio")
    path = tmp_path / "geo.txt"
    path.write_text("WGS84 UTM 32N\n# a comment\nA.JPG 500000 0 120.5 30 2 -1 0.1 0.2\n")
    position = read_positions(path)["a.jpg"]
    assert position[:3] == pytest.approx((9, 0, 120.5)) and position.attitude == (30, 2, -1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no positions"),
        ("EPSG:4326\na.jpg 8,5 47,3", "line 2: not a photo's name"),
        ("EPSG:4326\na.jpg 500000 5200000", "not on the Earth"),
        ("EPSG:4326\na.jpg 8 47\nA.JPG 8 47", "line 3: A.JPG comes twice"),
    ],
)
def test_a_faulty_file_of_positions_is_refused(tmp_path, text, message):
    (tmp_path / "geo.txt").write_text(text)
    with pytest.raises(EdgecountError, match=message):
        read_positions(tmp_path / "geo.txt")


def test_other_makers_camera_tags_give_the_pose(tmp_path):
    tags = {"AboveGroundAltitude": 55, "Yaw": 120, "Pitch": 3, "Roll": -4}
    xmp = {f"Camera:{name}": value for name, value in tags.items()}
    write_photo(tmp_path / "a.jpg", np.zeros((30, 40, 3), np.uint8), np.array([-70.5, -33.25]), xmp)
    photo = read_photo("a.jpg", tmp_path / "a.jpg")
    assert (photo.longitude, photo.latitude, photo.height) == pytest.approx((-70.5, -33.25, 55))
    assert (photo.heading, *photo.pitch_roll) == pytest.approx((120, 3, -4))


def test_an_interrupted_survey_resumes(counter, baseline, photos, tmp_path, monkeypatch):
    counted, count = [], Counter.count

    def until_the_fifth(self, path, **options):
        counted.append(path.name)
        if len(counted) == 5:
            raise KeyboardInterrupt
        return count(self, path, **options)

    monkeypatch.setattr(Counter, "count", until_the_fifth)
    with pytest.raises(KeyboardInterrupt):
        survey(counter, photos, tmp_path / "out")
    assert not (tmp_path / "out/objects.geojson").exists()
    assert survey(counter, photos, tmp_path / "out").objects == baseline.objects
    assert len(counted) == len(baseline.photos) + 1

    changed = photos / "DJI_0002.JPG"
    changed.write_bytes(changed.read_bytes() + b"\0")
    survey(counter, photos, tmp_path / "out")
    assert counted[len(baseline.photos) + 1 :] == [changed.name]


def test_nothing_to_survey_is_an_error(counter, tmp_path):
    with pytest.raises(EdgecountError, match="no such file or folder"):
        survey(counter, tmp_path / "typo", tmp_path / "out")
    with pytest.raises(EdgecountError, match="holds no photos"):
        survey(counter, tmp_path, tmp_path / "out")
