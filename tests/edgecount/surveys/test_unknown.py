"""What a survey has not seen, or cannot be sure of, is never zero or free."""

import errno
import os

import cv2
import numpy as np
import pytest

from edgecount import survey
from edgecount.apps.surveys import mosaics
from edgecount.scenes.flights import Exposure, write_photo
from edgecount_runtime import EdgecountError, load
from edgecount_runtime.ground import Attitude, LocalFrame
from edgecount_runtime.images import open_image
from scenery import box, write_subtitles, write_video, write_zones
from squares import build_bundle, draw_squares

HOME = LocalFrame(8.55, 47.37)
HEIGHT = 0.1 * 480 * 24 / 34.6  # from which a 24 mm lens gives the squares 0.1 m a pixel


def write_at(path, pixels, place=HOME, height=HEIGHT, heading=0.1, lens=24):
    tags = {"RelativeAltitude": height, "GimbalYawDegree": heading, "GimbalPitchDegree": -90}
    xmp = {f"drone-dji:{name}": value for name, value in tags.items()}
    write_photo(path, pixels, np.array(place), xmp, lens)
    return path


def bays(flight, folder, middles):
    rings = {f"bay {n}": box(x - 1, y - 1, x + 1, y + 1) for n, (x, y) in enumerate(middles)}
    degrees = {name: flight.origin.degrees(ring).tolist() for name, ring in rings.items()}
    return write_zones(folder, degrees, capacity=1)


SPOILT = {
    "black": lambda pixels: pixels * 0,
    "noise": lambda pixels: np.random.default_rng(0).integers(0, 256, pixels.shape, np.uint8),
    "blurred": lambda pixels: cv2.GaussianBlur(pixels, (0, 0), 15),
}


@pytest.mark.parametrize("spoil", SPOILT)
@pytest.mark.slow
def test_photos_that_show_nothing_leave_their_bays_unknown(peaks_bundle, flown, photos, spoil):
    northern = sorted(photos.iterdir())[4:]
    for path in northern:
        with open_image(path) as opened:
            pose, pixels = opened.pose, SPOILT[spoil](opened.pixels())
        write_at(path, pixels, (pose.longitude, pose.latitude), pose.height, pose.heading)
    zones = bays(flown[0], photos, [(0, -10), (-10, 17), (10, 17)])
    result = survey(load(peaks_bundle, threads=1, zones=zones), photos, photos / "out")
    assert [name for name, _ in result.left_out] == [path.name for path in northern]
    assert [zone["coverage"] for zone in result.zones.values()] == [1, 0, 0]
    assert result.spaces["unknown"] == 2


def test_a_bay_with_a_doubtful_object_is_unknown(peaks_bundle, flown, baseline, tmp_path):
    counted, doubtful = (
        flown[0].origin.metres([(item.longitude, item.latitude) for item in items])
        for items in (baseline.objects, baseline.doubtful)
    )
    alone = doubtful[np.linalg.norm(doubtful[:, None] - counted, axis=2).min(axis=1).argmax()]
    zones = bays(flown[0], tmp_path, [alone, counted[0], (26, 0)])
    result = survey(load(peaks_bundle, threads=1, zones=zones), flown[1], tmp_path)
    assert [zone["occupied"] for zone in result.zones.values()] == [None, True, False]
    assert result.spaces == {"capacity": 3, "taken": 1, "free": 1, "unknown": 1}


def test_the_share_with_under_three_views_is_reported(flown, baseline):
    share = np.mean([item.views < 3 for item in baseline.objects])
    assert 0 < baseline.to_record()["under_three_views"] == round(share, 3) < 1
    page = (flown[1].parent / "survey/report.html").read_text(encoding="utf-8")
    assert f"{share:.0%} of the total has under three views" in page


@pytest.fixture(scope="module")
def sized(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sized") / "model"
    return load(build_bundle(folder, gsd=0.1, object_size=(12, 20, 28)), threads=1)


def test_the_scale_of_a_lone_photo_is_never_assumed(sized, tmp_path):
    image, truth = draw_squares()
    high = write_at(tmp_path / "high.jpg", image, height=3 * HEIGHT)
    with pytest.raises(EdgecountError, match=r"objects' sizes .* not 100 m; give `height`"):
        survey(sized, high, tmp_path)
    assert survey(sized, high, tmp_path, height=HEIGHT).count == len(truth)

    no_lens = write_at(tmp_path / "no lens.jpg", image, lens=0)
    with pytest.raises(EdgecountError, match="give `focal_length`"):
        survey(sized, no_lens, tmp_path)
    assert survey(sized, no_lens, tmp_path, focal_length=24).count == len(truth)


def test_the_total_of_one_photo_is_the_count_of_a_model_that_counts_peaks(counter, flown, tmp_path):
    photo = flown[1] / "DJI_0002.JPG"
    assert survey(counter, photo, tmp_path).count == counter.count(photo).count > 50


def test_a_position_without_its_hemisphere_is_refused(counter, flown, tmp_path):
    pyvips = pytest.importorskip("pyvips")
    image = pyvips.Image.new_from_file(flown[1] / "DJI_0001.JPG").copy()
    image.remove("exif-ifd3-GPSLongitudeRef")
    image.jpegsave(tmp_path / "a.jpg")
    with pytest.raises(EdgecountError, match="north or south, east or west"):
        survey(counter, tmp_path / "a.jpg", tmp_path)


def test_a_file_of_positions_is_checked_against_the_tags(sized, tmp_path):
    write_at(tmp_path / "a.jpg", draw_squares()[0])
    (tmp_path / "geo.txt").write_text("EPSG:4326\na.jpg 47.37 8.55")
    with pytest.raises(EdgecountError, match="has latitude first"):
        survey(sized, tmp_path, tmp_path / "out")
    (tmp_path / "geo.txt").write_text("EPSG:4326\na.jpg 14.55 47.37")
    assert "453 km from" in survey(sized, tmp_path, tmp_path / "out").warnings[0]


def test_a_full_disk_names_the_file(sized, tmp_path, monkeypatch):
    def add(*_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(mosaics, "as_jpeg", add)
    with pytest.raises(EdgecountError, match=r"findings\.sqlite cannot be written .* free some"):
        survey(sized, write_at(tmp_path / "a.jpg", draw_squares()[0]), tmp_path)


@pytest.fixture
def video(flown, tmp_path):
    """Six seconds along the middle of the car park."""
    flight, rng = flown[0], np.random.default_rng(0)
    track = [Exposure(x, 0, 27.7, Attitude(90)) for x in np.linspace(-24, 24, 60)]
    path = write_video(tmp_path / "a.avi", [flight.photograph(rng, at) for at in track])
    write_subtitles(path.with_suffix(".SRT"), [(*HOME.degrees(at[:2]), 27.7, 90) for at in track])
    return path


def test_the_missing_part_of_a_cut_video_is_named_by_every_run(counter, video, tmp_path):
    os.truncate(video, video.stat().st_size // 2)
    first, second = (survey(counter, video, tmp_path) for _ in range(2))
    assert first.left_out == second.left_out and first.warnings == second.warnings
    start, end = map(float, first.left_out[-1].source.removeprefix("a.avi#t=").split(","))
    assert (start, end) == pytest.approx((3, 6), abs=0.4)
    assert "parts of a.avi are left out" in first.warnings[0]


def test_a_video_whose_gps_is_stuck_is_not_taken_for_one_photo(counter, video, tmp_path):
    write_subtitles(video.with_suffix(".SRT"), [(*HOME, 27.7, 90)] * 60)
    with pytest.raises(EdgecountError, match="GPS position is stuck"):
        survey(counter, video, tmp_path)


@pytest.mark.slow
def test_damaged_progress_is_made_again(counter, video, tmp_path):
    whole, steps = survey(counter, video, tmp_path), tmp_path / ".progress/steps.sqlite"
    frame = sorted(steps.parent.glob("*/*.jpg"))[1]
    for path, start in [
        (steps, steps.stat().st_size // 8192 * 4096 + 99),
        (steps, 0),
        (frame, 5000),
    ]:
        with path.open("r+b") as file:
            file.seek(start)
            file.write(bytes(500))
        again = survey(counter, video, tmp_path)
        assert again.objects == whole.objects and not again.left_out
