import csv

import cv2
import pytest
import pyvips

from edgecount_runtime import EdgecountError, ImageError, load
from edgecount_runtime.images import Scaling, open_image, read_image
from scenery import box, trained_at, write_zones
from support import car_park, save_image

IMAGE = car_park().image
DOUBLE = cv2.resize(IMAGE, None, fx=2, fy=2, interpolation=cv2.INTER_CUBIC)


@pytest.fixture(scope="module")
def model(bundle, tmp_path_factory):
    return trained_at(bundle, 0.1, tmp_path_factory.mktemp("scale"))


@pytest.fixture(scope="module")
def counter(model):
    return load(model, "onnxruntime", "fp32")


def drone_photo(path, height=46.24, pitch=-90, **exif):
    """By default at 0.05 m per pixel."""
    photo = pyvips.Image.new_from_array(DOUBLE).copy()
    tags = {
        "ifd2-FocalLengthIn35mmFilm": "40",
        "ifd2-DateTimeOriginal": "2024:05:06 07:08:09",
        "ifd3-GPSLatitude": "33/1 30/1 0/1",
        "ifd3-GPSLatitudeRef": "S",
        "ifd3-GPSLongitude": "151/1 15/1 36/1",
        "ifd3-GPSLongitudeRef": "E",
    }
    for tag, value in (tags | exif).items():
        photo.set_type(pyvips.GValue.gstr_type, f"exif-{tag}", value)
    xmp = (
        f'<rdf:Description drone-dji:RelativeAltitude="{height:+}">'
        f"<drone-dji:GimbalPitchDegree>{pitch}</drone-dji:GimbalPitchDegree></rdf:Description>"
    )
    photo.set_type(pyvips.GValue.blob_type, "xmp-data", xmp.encode())
    photo.jpegsave(str(path), Q=95)
    return path


def test_a_declared_distance_undoes_the_size(counter, model, caplog):
    expected = counter.count(IMAGE).count
    results = [
        load(model, "onnxruntime", "fp32", gsd=0.05, tile=t).count(DOUBLE) for t in (None, 288)
    ]
    assert results[0].count == pytest.approx(expected, rel=0.05) and not caplog.text
    assert results[1].count == pytest.approx(results[0].count, rel=1e-4) and results[1].tiles > 1
    assert {(r.scale, r.gsd, r.gsd_source, r.width) for r in results} == {(0.5, 0.05, "given", 800)}
    assert counter.count(IMAGE[::2, ::2], gsd=0.2).scale == 2
    assert "smaller than the model learnt" in caplog.text


@pytest.mark.parametrize("factor", [2, 4])
def test_a_jpeg_shrunk_while_decoding_counts_the_same(counter, tmp_path, factor):
    large = cv2.resize(IMAGE, (400 * factor + 3, 304 * factor + 1), interpolation=cv2.INTER_CUBIC)
    result = counter.count(save_image(tmp_path / "a.jpg", large, Q=95), gsd=0.09 / factor)
    expected = counter.count(large, gsd=0.09 / factor)
    assert result.count == pytest.approx(expected.count, rel=0.03)
    assert abs(result.density - expected.density).sum() < 0.2 * expected.count


def test_a_downward_photo_gives_its_scale_place_and_time(counter, tmp_path):
    result = counter.count(drone_photo(tmp_path / "a.jpg"))
    assert (result.gsd, result.scale) == pytest.approx((0.05, 0.5), rel=1e-3)
    assert result.photo == {"latitude": -33.5, "longitude": 151.26, "time": "2024-05-06T07:08:09"}
    assert result.count == pytest.approx(counter.count(IMAGE).count, rel=0.05)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"pitch": -45}, "oblique"),
        ({"height": -3}, "take-off"),
        ({"ifd2-FocalLengthIn35mmFilm": "0"}, "lens"),
    ],
)
def test_an_unknown_scale_is_not_guessed(counter, tmp_path, caplog, settings, cause):
    result = counter.count(drone_photo(tmp_path / "a.jpg", **settings))
    assert (result.gsd, result.scale) == (None, 1) and cause in caplog.text


def test_the_user_overrules_the_photo(model, counter, tmp_path, caplog):
    photo = drone_photo(tmp_path / "a.jpg")
    assert counter.count(photo, gsd=0.025).scale == 0.25 and not caplog.text
    assert load(model, "onnxruntime", scale=0.2).count(photo).scale == 0.2
    assert "outside the sizes" in caplog.text


def test_the_command_reports_all_of_it_as_csv(cli, model, tmp_path):
    zones = write_zones(tmp_path, {"@all": box(0, 0, 800, 608)}, capacity=500)
    flags = ["--gsd", 0.04, "--zones", zones, "--backend", "onnxruntime", "--csv"]
    done = cli("count", drone_photo(tmp_path / "a.jpg"), "-m", model, *flags)
    (row,) = csv.DictReader(done.stdout.splitlines())
    assert (row["gsd"], row["gsd_source"], row["latitude"]) == ("0.04", "given", "-33.5")
    assert float(row["'@all.free"]) == pytest.approx(500 - float(row["count"]))
    assert float(row["scale"]) == pytest.approx(0.4)


def test_a_model_that_states_no_distance(bundle, tmp_path):
    counter = load(trained_at(bundle, None, tmp_path), "onnxruntime")
    result = counter.count(drone_photo(tmp_path / "a.jpg"))
    assert (result.scale, result.gsd_source) == (1, "photo")
    with pytest.raises(EdgecountError, match="give `scale`"):
        counter.count(IMAGE, gsd=0.1)


@pytest.mark.parametrize("options", [{"gsd": 5}, {"gsd": 0}, {"gsd": 0.1, "scale": 1}])
def test_impossible_distances(model, options):
    with pytest.raises(EdgecountError, match=r"metres|above zero|only one"):
        load(model, "onnxruntime", **options)


def test_a_real_dji_photo(real_data, counter):
    result = counter.count(real_data / "samples/dji/DJI_0025.JPG")
    # From the maker's figures: a 6.17 mm sensor behind a 3.61 mm lens, 40 m up.
    assert result.gsd == pytest.approx(40 * 6.17 / 3.61 / 4000, rel=0.02)
    assert (result.photo["latitude"], result.photo["longitude"]) == pytest.approx(
        (46.84277, -91.99383)
    )


@pytest.mark.parametrize(
    ("scaling", "factor", "fixed_by"),
    [
        (Scaling(), 1, None),
        (Scaling(exported=0.7), 0.7, "export"),
        (Scaling(model_gsd=0.1, exported=0.7), 0.5, "file"),
        (Scaling(1, model_gsd=0.1), 1, "argument"),
        (Scaling(gsd=0.025, model_gsd=0.1), 0.25, "argument"),
    ],
)
def test_the_decision_says_what_fixed_it(tmp_path, scaling, factor, fixed_by):
    with open_image(drone_photo(tmp_path / "a.jpg"), scaling) as opened:
        assert opened.scale.fixed_by == fixed_by
        assert opened.pixels().shape == (round(608 * factor), round(800 * factor), 3)


def test_a_camera_that_changes_resolution_keeps_its_objects_size():
    for scaling in (Scaling(), Scaling(1), Scaling(gsd=0.1, model_gsd=0.1)):
        assert read_image(DOUBLE, scaling.zoomed(0.5)).shape == IMAGE.shape
        with pytest.raises(ImageError, match="resolution"):
            read_image(IMAGE, scaling.zoomed(9))


def test_a_scale_that_the_model_cannot_use_is_named(bundle, tmp_path, caplog):
    load(trained_at(bundle, None, tmp_path), "onnxruntime").count(drone_photo(tmp_path / "a.jpg"))
    assert "0.05 m per pixel" in caplog.text
