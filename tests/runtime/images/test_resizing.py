import sys

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from edgecount_runtime.geometry.tiling import Span, Tile
from edgecount_runtime.images import Scaling, open_image, read_image
from edgecount_runtime.images.resizing import Resizer, _warp_rounds_up
from support import car_park, save_image

NOISE = np.random.default_rng(0).integers(0, 256, (300, 400, 3), np.uint8)


def as_documented(pixels, width, height):
    """The arithmetic of docs/reference.md, in whole numbers."""
    pixels = pixels.astype(np.int64)
    while pixels.shape[1] >= 2 * width and len(pixels) >= 2 * height:
        even = pixels[: len(pixels) // 2 * 2, : pixels.shape[1] // 2 * 2]
        pixels = (even[::2, ::2] + even[::2, 1::2] + even[1::2, ::2] + even[1::2, 1::2] + 2) >> 2
    for size in (height, width):
        last = len(pixels) - 1
        place = np.clip((np.arange(size) + 0.5) * len(pixels) / size - 0.5, 0, last)
        index = place.astype(int)
        weight = 8 * np.rint((place - index) * 32).astype(int)[:, None, None]
        pixels = pixels[index] * (256 - weight) + pixels[np.minimum(index + 1, last)] * weight
        pixels = pixels.swapaxes(0, 1)
    return (pixels + 32768) >> 16


@pytest.mark.parametrize("factor", [0.5, 0.25, 0.8, 0.4, 2 / 3, 0.49, 0.11, 0.003, 1.7])
def test_the_filter_is_the_documented_one(factor):
    """To the last level: rounding halves the other way moves an INT8 count by up to 1%."""
    pixels = NOISE[:299] if factor == 0.11 else NOISE
    resized = read_image(pixels, Scaling(factor))
    np.testing.assert_array_equal(resized, as_documented(pixels, *resized.shape[1::-1]))


@pytest.fixture(params=[True, False], ids=["with IPP", "as on Arm"])
def either_opencv(request):
    before = cv2.ipp.useIPP()
    cv2.ipp.setUseIPP(request.param and before)
    _warp_rounds_up.cache_clear()
    yield
    cv2.ipp.setUseIPP(before)
    _warp_rounds_up.cache_clear()


@pytest.mark.usefixtures("either_opencv")
@pytest.mark.parametrize("channels", [1, 3, 4])
@pytest.mark.parametrize("target", [(320, 192), (384, 230), (336, 202), (178, 107), (624, 374)])
def test_a_plane_and_a_picture_with_alpha_get_the_documented_filter(channels, target):
    pixels = np.random.default_rng(0).integers(0, 256, (288, 480, channels), np.uint8)

    def read(left, top, width, height):
        return pixels[top : top + height, left : left + width]

    resized = Resizer((480, 288), target).window(read, 0, 0, *target)
    np.testing.assert_array_equal(resized, as_documented(pixels, *target))


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(
    st.sampled_from([1, 0.5, 0.25, 0.8, 0.4]) | st.floats(0.05, 2.5),
    st.sampled_from(["rgb", "bgr", "grey", "nv12", "i420"]),
    st.lists(st.floats(0, 0.99), min_size=4, max_size=4),
)
def test_a_window_is_a_part_of_the_whole(factor, pixel_format, shares):
    frame = NOISE if pixel_format in ("rgb", "bgr") else NOISE[..., 0]
    with open_image(frame, Scaling(factor), pixel_format) as opened:
        whole, source = opened.pixels(), opened.source()
    left, right = sorted(int(share * source.width) for share in shares[:2])
    top, bottom = sorted(int(share * source.height) for share in shares[2:])
    window = source.window(left, top, right + 1 - left, bottom + 1 - top)
    np.testing.assert_array_equal(window, whole[top : bottom + 1, left : right + 1])
    for step in (1, 2):  # planar frames take another way where all edges are even
        x, y = (
            Span(*(e // step * step for e in (a, b + 2, a, b + 2)))
            for a, b in ((left, right), (top, bottom))
        )
        buffer = np.ones((y.stop - y.start, x.stop - x.start, 3), np.uint8)
        source.fill(Tile(x, y), buffer)
        padded = np.pad(whole, ((0, 2), (0, 2), (0, 0)))
        np.testing.assert_array_equal(buffer, padded[y.start : y.stop, x.start : x.stop])


@pytest.mark.parametrize("factor", [0.02, 0.3, 0.5, 1.4])
@pytest.mark.parametrize("name", ["a.png", "tiles.tif"])
def test_a_file_is_resized_as_its_array_is(tmp_path, name, factor):
    path = save_image(tmp_path / name, NOISE, **({"tile": True} if name == "tiles.tif" else {}))
    scaling = Scaling(factor)
    np.testing.assert_array_equal(read_image(path, scaling), read_image(NOISE, scaling))


@pytest.mark.parametrize("factor", [0.8, 0.9])
def test_a_strip_wider_than_opencv_takes(factor):
    wide = np.tile(NOISE[:5], (1, 100, 1))
    resized = read_image(wide, Scaling(factor))
    np.testing.assert_array_equal(resized, as_documented(wide, round(40_000 * factor), 4))


@pytest.mark.parametrize("factor", [1, 0.5, 0.37])
def test_planar_frames_show_the_same_picture(factor):
    rgb = car_park().image
    i420 = cv2.cvtColor(rgb, cv2.COLOR_RGB2YUV_I420)
    converted = cv2.cvtColor(i420, cv2.COLOR_YUV2RGB_I420)
    with open_image(i420, Scaling(factor), "i420") as opened:
        difference = np.abs(opened.pixels().astype(int) - read_image(converted, Scaling(factor)))
    assert difference.mean() <= (0 if factor == 1 else 3)


@pytest.mark.parametrize("factor", [0.985, 1.0004, 1.02])
def test_a_scale_near_one_leaves_the_pixels_alone(factor):
    np.testing.assert_array_equal(read_image(NOISE, Scaling(factor)), NOISE)


@pytest.mark.parametrize("channels", [3, 4])
@pytest.mark.parametrize("factor", [0.51, 2 / 3, 0.77, 1.3, 2])
def test_a_small_file_gets_the_same_pixels_without_opencv(tmp_path, monkeypatch, factor, channels):
    pixels = np.random.default_rng(0).integers(1, 256, (300, 400, channels), np.uint8)
    path = save_image(tmp_path / "a.png", pixels)
    monkeypatch.delitem(sys.modules, "cv2")
    with open_image(path, Scaling(factor)) as opened:
        resized = opened.source().whole()
    assert "cv2" not in sys.modules
    np.testing.assert_array_equal(resized, as_documented(pixels, *resized.shape[1::-1]))
