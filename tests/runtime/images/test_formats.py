import struct
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
import pyvips

from edgecount.counting.files import count_files
from edgecount_runtime import ImageError, load
from edgecount_runtime.images import read_image
from scenery import box, write_zones
from support import car_park, save_image

IMAGE = car_park().image[:301, :395]
DEEP = IMAGE.astype(np.uint16) * 257
GREY = cv2.cvtColor(IMAGE, cv2.COLOR_RGB2GRAY)
TILED = {"tile": True, "tile_width": 64, "tile_height": 64}
# What a camera stores for each orientation tag, from the upright image.
STORED = {
    1: lambda a: a,
    2: np.fliplr,
    3: lambda a: np.rot90(a, 2),
    4: np.flipud,
    5: lambda a: a.swapaxes(0, 1),
    6: lambda a: np.rot90(a, 1),
    7: lambda a: np.rot90(a, 2).swapaxes(0, 1),
    8: lambda a: np.rot90(a, -1),
}


@pytest.fixture(scope="module")
def counter(bundle):
    return load(bundle, "onnxruntime", "fp32", tile=320)


def save(path, pixels, **options):
    if path.suffix.lower() == ".bmp" or pixels.dtype == np.uint16:
        if pixels.ndim == 3:
            pixels = pixels[..., [2, 1, 0, 3][: pixels.shape[2]]]
        path.write_bytes(cv2.imencode(path.suffix.lower(), pixels)[1])
        return path
    return save_image(path, pixels, **options)


@pytest.mark.parametrize(
    ("name", "pixels", "options", "same_as"),
    [
        ("a.PNG", IMAGE, {"interlace": True}, IMAGE),
        ("é [1].BMP", IMAGE, {}, IMAGE),
        ("a.webp", IMAGE, {"lossless": True, "effort": 0}, IMAGE),
        ("strips.tif", IMAGE, {"compression": "lzw"}, IMAGE),
        ("tiles.TIFF", IMAGE, TILED, IMAGE),
        ("five-bands.tif", np.dstack([IMAGE, GREY | 1, GREY]), {}, IMAGE),
        ("deep.png", DEEP, {}, IMAGE),
        ("deep.tif", DEEP, {}, IMAGE),
        ("grey.png", GREY, {}, GREY),
        ("grey.bmp", GREY, {}, GREY),
        ("deep-grey.png", GREY.astype(np.uint16) * 257, {}, GREY),
        ("grey-alpha.png", np.dstack([GREY, np.full_like(GREY, 255)]), {}, GREY),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_same_pixels_give_the_same_count(counter, tmp_path, name, pixels, options, same_as):
    result = counter.count(save(tmp_path / name, pixels, **options))
    np.testing.assert_array_equal(result.density, counter.count(same_as).density)


def test_a_palette(counter, tmp_path):
    path = save_image(tmp_path / "a.png", IMAGE, palette=True, effort=1)
    assert counter.count(path).count == counter.count(cv2.imread(str(path)), "bgr").count > 5


def test_lossy_copies_agree_over_a_set(counter, tmp_path):
    scenes = [car_park(seed=seed).image for seed in range(3)]
    expected = sum(counter.count(scene).count for scene in scenes)
    for name, options in [
        ("a.jpg", {}),
        ("a.jpeg", {"interlace": True}),
        ("a.webp", {"effort": 0}),
    ]:
        paths = (save_image(tmp_path / name, scene, Q=90, **options) for scene in scenes)
        assert sum(counter.count(path).count for path in paths) == pytest.approx(expected, rel=0.03)


@pytest.mark.parametrize("profile", [False, True])
def test_cmyk(counter, tmp_path, profile):
    if profile:
        inks = pyvips.Image.new_from_array(IMAGE, interpretation="srgb").icc_transform("cmyk")
        shown = inks.icc_transform("srgb", embedded=True).numpy()  # inks cannot make every colour
    else:  # as Pillow and ImageMagick convert
        inks, shown = np.dstack([255 - IMAGE, np.zeros_like(GREY)]), IMAGE
        inks = pyvips.Image.new_from_array(inks, interpretation="cmyk")
    path = tmp_path / "a.jpg"
    inks.jpegsave(str(path), Q=95)
    assert np.abs(read_image(path) - shown.astype(int)).mean() < 3
    assert counter.count(path).count == pytest.approx(counter.count(shown).count, rel=0.03)


@pytest.mark.parametrize("name", ["a.png", "a.tif", "a.bmp"])
def test_what_is_transparent_counts_nothing(counter, tmp_path, name):
    pixels = np.dstack([IMAGE, np.full_like(GREY, 255)])
    pixels[:, 200:, 3] = 0
    path = save(tmp_path / name, pixels)
    if name == "a.bmp" and struct.unpack_from("<I", path.read_bytes(), 14)[0] < 56:
        pytest.skip("this OpenCV writes BMP without an alpha mask")
    result = counter.count(path)
    assert not result.density[:, 25:].any() and result.count == counter.count(pixels).count > 5


@pytest.mark.parametrize(
    ("name", "options", "tolerance"),
    [("a.jpg", {"Q": 98}, 0.03), ("a.tif", {}, 1e-5), ("tiles.tif", TILED, 1e-5)],
)
def test_zones_refer_to_the_upright_image(bundle, tmp_path, name, options, tolerance):
    zones = write_zones(tmp_path, {"corner": box(170, 120, 395, 301)})
    counter = load(bundle, "onnxruntime", "fp32", zones=zones, tile=272)
    expected = counter.count(IMAGE).count
    for tag, store in STORED.items():
        image = pyvips.Image.new_from_array(np.ascontiguousarray(store(IMAGE))).copy()
        image.set_type(pyvips.GValue.gint_type, "orientation", tag)
        image.write_to_file(str(tmp_path / name), **options)
        result = counter.count(tmp_path / name)
        assert (result.width, result.height) == (395, 301)
        assert result.zones["corner"]["count"] == pytest.approx(expected, rel=tolerance), tag
    assert expected > 3


@pytest.mark.parametrize("scale", [1, 0.8])
def test_pixel_formats(bundle, scale):
    counter, rgb = load(bundle, "onnxruntime", "fp32", scale=scale, tile=288), car_park().image
    expected = counter.count(rgb).count
    assert counter.count(rgb[..., ::-1], "bgr").count == expected != counter.count(rgb, "bgr").count
    assert counter.count(GREY, "grey").count == counter.count(np.dstack([GREY] * 3)).count
    i420 = cv2.cvtColor(rgb, cv2.COLOR_RGB2YUV_I420)
    nv12 = np.vstack([i420[:304], i420[304:].reshape(2, -1).T.reshape(-1, 400)])
    assert counter.count(nv12, "nv12").count == counter.count(i420, "i420").count
    assert counter.count(nv12, "nv12").count == pytest.approx(expected, rel=0.03)


@pytest.mark.parametrize(
    ("pixels", "pixel_format", "cause"),
    [
        (IMAGE / 255, "rgb", "ambiguous"),
        (IMAGE.transpose(2, 0, 1), "rgb", "height × width"),
        (GREY, "nv12", "even width"),
        (IMAGE, "yuv", "choose from"),
    ],
)
def test_unclear_arrays_are_refused(counter, pixels, pixel_format, cause):
    with pytest.raises(ImageError, match=cause):
        counter.count(pixels, pixel_format)


@pytest.mark.parametrize(
    ("side", "cause"),
    [(30_000, "max_memory.*tiled TIFF"), (200_000, "gigapixels"), (900, "truncated")],
)
def test_a_bitmap_is_judged_by_its_header(counter, tmp_path, side, cause):
    data = bytearray(save(tmp_path / "a.bmp", IMAGE).read_bytes())
    struct.pack_into("<ii", data, 18, side, side)
    (tmp_path / "a.bmp").write_bytes(data)
    with pytest.raises(ImageError, match=cause):
        counter.count(tmp_path / "a.bmp")


def test_a_picture_object_is_taken_only_in_a_clear_mode(counter):
    def picture(mode):
        """What Pillow shows to numpy."""
        return SimpleNamespace(__array_interface__=GREY.__array_interface__, mode=mode, convert=1)

    assert counter.count(picture("L")).count == counter.count(GREY).count
    with pytest.raises(ImageError, match="convert"):
        counter.count(picture("P"))


def test_a_folder_with_stray_files(counter, tmp_path):
    folder = tmp_path / "vol été"
    for name in ("A 1.JPG", "deeper/b.png", "A 1.heatmap.jpg"):
        save_image(folder / name, IMAGE)
    for name in ("Thumbs.db", "._A 1.JPG", ".DS_Store", "flight.srt"):
        (folder / name).write_bytes(b"\0\5\26\7")
    records = list(count_files(counter, [folder]))
    assert [(r["type"], r["source"][len(str(folder)) :]) for r in records] == [
        ("count", "/A 1.JPG"),
        ("count", "/deeper/b.png"),
    ]
