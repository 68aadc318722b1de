"""16-bit images that fill little of their range count as their 8-bit pictures do."""

import cv2
import numpy as np
import pytest
import pyvips

from edgecount_runtime import load
from edgecount_runtime.images import read_image
from support import car_park

IMAGE = car_park(656, 560).image
DEEP = IMAGE.astype(np.uint16)
GREY = cv2.cvtColor(IMAGE, cv2.COLOR_RGB2GRAY)
HEAT = 29_000 + 8 * GREY.astype(np.uint16)


def save(path, pixels, **options):
    kind = "rgb16" if pixels.ndim == 3 else "grey16"
    pyvips.Image.new_from_array(pixels, interpretation=kind).write_to_file(path, **options)
    return path


def with_patch(pixels, level, rows, columns):
    changed = pixels.copy()
    changed[:rows, :columns] = level
    return changed


@pytest.mark.parametrize("factor", [1, 4, 16, 64, 128, 256, 257])
def test_fewer_bits_give_the_same_picture(tmp_path, factor):
    np.testing.assert_array_equal(read_image(save(tmp_path / "a.tif", DEEP * factor)), IMAGE)


def test_a_dull_picture_that_was_widened_stays_dull(tmp_path):
    path = save(tmp_path / "a.tif", (100 + DEEP // 8) * 257)
    np.testing.assert_array_equal(read_image(path), 100 + IMAGE // 8)


def test_alpha_of_eight_bits_among_sixteen_is_opaque(tmp_path):
    pixels = np.dstack([DEEP * 16, np.full_like(HEAT, 255)])
    np.testing.assert_array_equal(read_image(save(tmp_path / "a.png", pixels)), IMAGE)


@pytest.mark.parametrize(
    "heat",
    [
        HEAT,
        7000 + GREY.astype(np.uint16),
        with_patch(HEAT, 0, 8, 656),
        with_patch(HEAT, 60_000, 2, 2),
        with_patch(HEAT, 60_000, 12, 12),
    ],
    ids=["plain", "14 bits", "a border", "hot pixels", "a fire"],
)
def test_a_thermal_image_gets_its_contrast(tmp_path, heat):
    levels = read_image(save(tmp_path / "a.tif", heat))[20:, :, 0].ravel()
    assert np.corrcoef(levels, GREY[20:].ravel())[0, 1] > 0.999
    assert 0.4 < levels.std() / GREY[20:].std() < 1.5


def test_a_thermal_image_counts_the_same_in_any_format_and_tiling(bundle, tmp_path):
    blocks = {"tile": True, "tile_width": 128, "tile_height": 128}
    paths = save(tmp_path / "a.png", HEAT), save(tmp_path / "a.tif", HEAT, **blocks)
    whole, tiled = (load(bundle, "onnxruntime", "fp32", tile=tile) for tile in (None, 320))
    count = whole.count(paths[0]).count
    assert count == pytest.approx(whole.count(GREY).count, rel=0.1)
    assert tiled.count(paths[1]).count == pytest.approx(count, rel=1e-4)


def test_the_noise_of_a_flat_scene_is_not_blown_up(tmp_path):
    noise = np.random.default_rng(0).integers(29_000, 29_004, (64, 64), np.uint16)
    assert np.ptp(read_image(save(tmp_path / "a.tif", noise))) <= 12


def test_a_small_site_in_an_empty_mosaic_is_found(tmp_path):
    mosaic = np.zeros((2000, 2000), np.uint16)
    mosaic[40:120, 40:120] = HEAT[:80, :80]
    assert np.ptp(read_image(save(tmp_path / "a.tif", mosaic))[40:120, 40:120]) > 128
