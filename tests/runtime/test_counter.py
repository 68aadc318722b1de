import shutil
from pathlib import Path

import numpy as np
import pytest

from edgecount_runtime import EdgecountError, ImageError, load
from edgecount_runtime.bundle.manifest import open_bundle
from support import CPU_BACKENDS, car_park, save_image

WHOLE = 4096


def seeded_cases():
    rng = np.random.default_rng(0)
    cases = [(1, 1, 208), (7, 9, 208), (257, 257, 256), (321, 17, 320), (641, 479, 300)]
    for _ in range(7):
        cases.append((*rng.integers(1, 560, 2).tolist(), int(rng.integers(240, 420))))
    return cases


@pytest.mark.parametrize("backend", CPU_BACKENDS)
def test_tiled_density_equals_whole_image_density(bundle, backend):
    whole, most_tiles = load(bundle, backend, "fp32", tile=WHOLE), 0
    for width, height, tile in seeded_cases():
        image = car_park(656, 560).image[:height, :width]
        expected, got = whole.count(image), load(bundle, backend, "fp32", tile=tile).count(image)
        assert expected.tiles == 1
        assert got.density.shape == (-(-height // 8), -(-width // 8))
        np.testing.assert_allclose(got.density, expected.density, rtol=0, atol=1e-5)
        assert got.count == pytest.approx(got.density.sum(), rel=1e-5)
        most_tiles = max(most_tiles, got.tiles)
    assert most_tiles >= 9 and expected.count > 1


@pytest.mark.parametrize("backend", CPU_BACKENDS)
@pytest.mark.parametrize("precision", ["fp32", "int8"])
def test_counts_the_cars(bundle, backend, precision):
    scene = car_park(656, 560)
    count = load(bundle, backend, precision).count(scene.image).count
    assert count == pytest.approx(len(scene.boxes), rel=0.15)


@pytest.mark.parametrize("scale", [1, 0.8, 1.3])
def test_points_do_not_depend_on_the_tiling(peaks_bundle, scale):
    image = car_park(656, 560).image
    whole, tiled = (
        load(peaks_bundle, precision="fp32", tile=tile, scale=scale).count(image)
        for tile in (WHOLE, 288)
    )
    assert tiled.tiles > 4 and tiled.count == len(tiled.points) == whole.count > 20
    np.testing.assert_allclose(tiled.points, whole.points, atol=1e-2)


def test_points_lie_on_the_cars_in_original_pixels(peaks_bundle):
    scene = car_park(656, 560)
    doubled = scene.image.repeat(2, axis=0).repeat(2, axis=1)
    result = load(peaks_bundle, scale=0.5).count(doubled)
    distances = np.linalg.norm(result.points[:, None] - 2 * scene.boxes[:, :2], axis=2).min(axis=1)
    assert (result.width, result.height) == (1312, 1120)
    assert np.median(distances) < 8


@pytest.mark.parametrize(
    ("name", "options"),
    [("a.png", {}), ("strips.tif", {}), ("tiles.tif", {"tile": True}), ("é [1].PNG", {})],
)
def test_a_streamed_file_counts_as_its_pixels_do(bundle, tmp_path, name, options):
    image, counter = car_park(656, 560).image[:551, :645], load(bundle, tile=320)
    result = counter.count(save_image(tmp_path / name, image, **options))
    np.testing.assert_array_equal(result.density, counter.count(image).density)


def test_a_result_outlives_the_next_count(bundle):
    counter = load(bundle)
    first = counter.count(car_park().image)
    kept = first.density.copy()
    assert counter.count(np.zeros_like(car_park().image)).count < first.count / 20
    np.testing.assert_array_equal(first.density, kept)


@pytest.mark.parametrize("backend", CPU_BACKENDS)
def test_threads_do_not_change_the_count(bundle, backend):
    one, two = (load(bundle, backend, threads=n).count(car_park().image).count for n in (1, 2))
    assert one == pytest.approx(two, rel=1e-5)


@pytest.mark.parametrize("suffix", [".jpg", ".png", ".tif"])
def test_a_truncated_file_is_an_error_and_the_counter_goes_on(bundle, tmp_path, suffix):
    counter, path = load(bundle), save_image(tmp_path / f"cut{suffix}", car_park().image)
    expected = counter.count(path).count
    whole = path.read_bytes()
    path.write_bytes(whole[: len(whole) * 2 // 3])
    with pytest.raises(ImageError, match="truncated"):
        counter.count(path)
    path.write_bytes(whole)
    assert counter.count(path).count == expected


def test_the_heat_map_is_hot_where_the_cars_are(bundle, tmp_path):
    from edgecount_runtime.images import read_image

    image = np.full((304, 800, 3), 90, np.uint8)
    image[:, 400:] = car_park().image
    load(bundle, tile=320).count(image, heatmap=tmp_path / "heat.jpg")
    change = np.abs(read_image(tmp_path / "heat.jpg").astype(int) - image)
    assert change[60:, :360].mean() < 1 and change[:, 400:].mean() > 8


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"tile": 64}, "the smallest is `tile="),
        ({"scale": 0}, "above zero"),
        ({"threads": 0}, "1 or more"),
        ({"backend": "tflite"}, "unknown back end"),
        ({"max_memory": "lots"}, "not a size"),
        ({"gsd": "0.1"}, "`gsd` must be a number"),
        ({"tile": 300.0}, "`tile` must be a whole number"),
        ({"threads": True}, "`threads` must be a whole number"),
        ({"min_score": 50}, "`min_score` must be a number from 0 to 1"),
        ({"device": 0}, "`device` must be text"),
        ({"cache_dir": 7}, "`cache_dir` must be a path"),
    ],
)
def test_bad_options(bundle, options, message):
    with pytest.raises(EdgecountError, match=message):
        load(bundle, **options)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"gsd": "0.1"}, "`gsd` must be a number"),
        ({"scale": float("nan")}, "`scale` must be a number"),
        ({"heatmap": True}, "`heatmap` must be a path"),
        ({"heatmap": "out/"}, "`heatmap` must be a path that names a file"),
        ({"scale": 2, "gsd": 0.1}, "`scale` and `gsd`"),
        ({"collectors": [print]}, "`collectors` must be"),
        ({"zones": 3}, "zones"),
    ],
)
def test_bad_arguments_of_a_count(bundle, options, message):
    with pytest.raises(EdgecountError, match=message):
        load(bundle).count(car_park().image, **options)


@pytest.mark.parametrize("paths", [["a.jpg", "b.jpg"], [Path("a.jpg")]])
def test_a_list_of_paths_is_sent_to_count_each(bundle, paths):
    with pytest.raises(EdgecountError, match=r"paths, not pixels.*count_each"):
        load(bundle).count(paths)


def test_what_is_no_model_is_refused():
    with pytest.raises(EdgecountError, match="`model` must be"):
        load(None)


@pytest.mark.skipif("openvino" not in CPU_BACKENDS, reason="needs OpenVINO")
def test_a_cache_folder_that_cannot_be_made_is_our_error(bundle):
    with pytest.raises(EdgecountError, match="cannot be made"):
        load(bundle, "openvino", cache_dir=bundle / "manifest.json" / "cache")


@pytest.mark.parametrize(
    ("exact", "passed", "precision", "warning"),
    [
        (False, True, "fp32", "`tile` changes its counts"),
        (True, None, "int8", "undecided"),
        (True, None, "fp32", None),
        (True, True, "int8", None),
    ],
)
def test_a_count_that_is_in_doubt_says_so(
    bundle, tmp_path, caplog, exact, passed, precision, warning
):
    copy = shutil.copytree(bundle, tmp_path / "copy")
    manifest = open_bundle(copy).manifest
    manifest.exact = exact
    for variant in manifest.variants:
        variant.passed = passed
    manifest.write(copy)
    load(copy, precision=precision, tile=512).count(car_park().image)
    assert warning in caplog.text if warning else not caplog.text
