"""Damaged or unusual pixels give the right count, or a message that names the cause."""

import re
import signal
import struct
import threading

import cv2
import numpy as np
import pytest
import pyvips

from edgecount_runtime import ImageError, load
from edgecount_runtime.images import Scaling, list_images, read_image
from scenery import box, write_zones
from support import car_park, save_image
from tiffs import write_tiff

IMAGE = car_park(656, 560).image
GREY = cv2.cvtColor(IMAGE, cv2.COLOR_RGB2GRAY)[..., None]
JPEG = pyvips.Image.new_from_array(IMAGE).jpegsave_buffer(Q=95)
THIRD, HOLE = len(JPEG) // 3, 20_000
DAMAGED = {
    "zeros": JPEG[:THIRD] + bytes(HOLE) + JPEG[THIRD + HOLE :],
    "a lost part": JPEG[:THIRD] + JPEG[THIRD + HOLE :],
    "a repeat": JPEG[: THIRD + HOLE] + JPEG[THIRD:],
    "half, and an end marker": JPEG[: len(JPEG) // 2] + b"\xff\xd9",
    "a short repeat": JPEG[: THIRD + 1024] + JPEG[THIRD:],
    "half": JPEG[: len(JPEG) // 2],
}


@pytest.fixture(scope="module")
def counter(bundle):
    return load(bundle, "onnxruntime", "fp32", tile=320)


@pytest.fixture(scope="module")
def expected(counter):
    return counter.count(IMAGE).count


def written(path, data):
    path.write_bytes(data)
    return path


def with_a_hole(path):
    data = bytearray(path.read_bytes())
    start, size = len(data) // 3, len(data) // 4
    data[start : start + size] = bytes(size)
    return written(path, data)


def with_stray_bytes(jpeg):
    """In its header. libjpeg remarks on them, and then on nothing else."""
    at = jpeg.index(b"\xff\xdb")
    return jpeg[:at] + bytes(3) + jpeg[at:]


@pytest.mark.parametrize("header", [bytes, with_stray_bytes])
@pytest.mark.parametrize("kind", DAMAGED)
def test_a_damaged_jpeg_is_refused_however_it_is_read(counter, tmp_path, kind, header):
    path = written(tmp_path / "a.jpg", header(DAMAGED[kind]))
    top = write_zones(tmp_path, {"top": box(0, 0, 100, 60)})
    for options in ({}, {"scale": 0.5}, {"zones": top}):
        with pytest.raises(ImageError, match=r"a\.jpg: damaged"):
            counter.count(path, **options)
    with pytest.raises(ImageError, match="damaged"):
        read_image(path)


@pytest.mark.parametrize(
    "data",
    [JPEG[:-2], JPEG + JPEG, JPEG + b"a motion photo" * 9000, JPEG[:-2] + bytes(9000) + JPEG[-2:]],
    ids=["no end marker", "a second picture", "a trailer", "padding"],
)
def test_a_whole_jpeg_counts_whatever_follows_it(tmp_path, data, caplog):
    clean = read_image(written(tmp_path / "clean.jpg", JPEG))
    np.testing.assert_array_equal(read_image(written(tmp_path / "a.jpg", data)), clean)
    assert not caplog.text


@pytest.mark.parametrize("height", [17, 33, 545, 559])
def test_rows_that_shrinking_drops_are_not_taken_for_damage(tmp_path, height):
    path = save_image(tmp_path / "a.jpg", np.tile(IMAGE[:height], (1, 8, 1)), Q=98)
    assert len(read_image(path, Scaling(0.11))) == round(0.11 * height)


def test_stray_bytes_in_a_jpegs_header_are_harmless_where_its_end_can_be_checked(tmp_path):
    stray = read_image(written(tmp_path / "a.jpg", with_stray_bytes(JPEG)))
    np.testing.assert_array_equal(stray, read_image(written(tmp_path / "clean.jpg", JPEG)))
    progressive = pyvips.Image.new_from_array(IMAGE).jpegsave_buffer(interlace=True)
    with pytest.raises(ImageError, match="extraneous bytes"):
        read_image(written(tmp_path / "a.jpg", with_stray_bytes(progressive)))


@pytest.mark.parametrize(("tiled", "hole"), [(False, 600), (True, 4096)])
def test_a_hole_in_a_tiff_of_jpeg_blocks(counter, tmp_path, tiled, hole):
    path = save_image(tmp_path / "a.tif", IMAGE, compression="jpeg", Q=80, tile=tiled)
    data = bytearray(path.read_bytes())
    data[len(data) // 3 : len(data) // 3 + hole] = bytes(hole)
    with pytest.raises(ImageError, match="damaged"):
        counter.count(written(path, data))


@pytest.mark.parametrize("filling", [bytes(3000), b"\xff" * 200], ids=len)
@pytest.mark.parametrize("bigtiff", [False, True])
def test_a_hole_within_one_jpeg_block_is_refused(tmp_path, filling, bigtiff):
    options = {"compression": "jpeg", "Q": 80, "tile": True, "bigtiff": bigtiff}
    path = save_image(tmp_path / "a.tif", IMAGE, **options)
    assert np.abs(read_image(path).astype(int) - IMAGE).mean() < 5
    data = path.read_bytes()
    for scan in list(re.finditer(b"\xff\xda", data))[1:16:7]:
        start = scan.end() + 100
        with pytest.raises(ImageError, match="damaged"):
            read_image(written(path, data[:start] + filling + data[start + len(filling) :]))


@pytest.mark.parametrize("size", [(2**31 - 1, 8), (8, 2**30), (0, 8)])
def test_an_absurd_size_is_refused_in_one_line(tmp_path, capfd, size):
    data = cv2.imencode(".bmp", IMAGE[:8, :8])[1].tobytes()
    with pytest.raises(ImageError, match=r"a\.bmp.*damaged"):
        read_image(written(tmp_path / "a.bmp", data[:18] + struct.pack("<ii", *size) + data[26:]))
    assert not capfd.readouterr().err


@pytest.mark.parametrize("compression", ["deflate", "lzw", "packbits"])
@pytest.mark.parametrize("tiled", [False, True])
def test_a_hole_in_a_lossless_tiff(counter, tmp_path, compression, tiled):
    path = save_image(tmp_path / "a.tif", IMAGE, compression=compression, tile=tiled)
    with pytest.raises(ImageError, match="damaged"):
        counter.count(with_a_hole(path))


@pytest.mark.parametrize("lossless", [False, True])
@pytest.mark.parametrize("filling", [bytes(512), b"\xff" * 4096, JPEG[THIRD:][:4096]], ids=len)
def test_a_hole_in_a_webp_is_refused(tmp_path, lossless, filling):
    path = save_image(tmp_path / "a.webp", IMAGE[:300], Q=95, effort=0, lossless=lossless)
    data = path.read_bytes()
    for start in range(len(data) // 5, len(data) * 4 // 5, len(data) // 7):
        with pytest.raises(ImageError, match="damaged"):
            read_image(written(path, data[:start] + filling + data[start + len(filling) :]))


@pytest.mark.parametrize("options", [{"effort": 3}, {"lossless": True, "effort": 0}])
def test_a_sound_webp_may_hold_long_runs_of_zeros(tmp_path, options):
    pixels = np.pad(IMAGE[:64, :64], ((0, 1500), (0, 1500), (0, 0)))
    path = save_image(tmp_path / "a.webp", pixels, **options)
    assert bytes(100) in path.read_bytes() and read_image(path).shape == pixels.shape


@pytest.mark.parametrize("tiles", [{}, {322: 16, 323: 16, 324: 8, 325: 768}])
def test_a_compression_that_cannot_be_decoded_is_not_black(tmp_path, tiles):
    path = write_tiff(tmp_path / "a.tif", (IMAGE[:16, :16], {259: 34887} | tiles))
    with pytest.raises(ImageError, match="LERC compression cannot be decoded"):
        read_image(path)


def test_packed_samples_are_named(tmp_path):
    with pytest.raises(ImageError, match="packed 12-bit"):
        read_image(write_tiff(tmp_path / "a.tif", (IMAGE, {258: [12] * 3})))


@pytest.mark.parametrize("mark", [{254: 1}, {255: 2}, {}])
def test_a_thumbnail_is_passed_over(counter, expected, tmp_path, mark):
    pages = (IMAGE[::4, ::4], mark), (IMAGE, {}), (0 * IMAGE, {})
    assert counter.count(write_tiff(tmp_path / "a.tif", *pages)).count == expected


def test_a_thumbnail_by_itself_is_refused(counter, tmp_path):
    with pytest.raises(ImageError, match="marked as a thumbnail"):
        counter.count(write_tiff(tmp_path / "a.tif", (IMAGE[::4, ::4], {254: 1})))


@pytest.mark.parametrize(
    ("name", "tags", "kind"),
    [("a.tif", {254: 1, 50706: [1, 4]}, "DNG"), ("a.NEF", {}, "camera raw")],
)
def test_a_raw_file_is_not_counted_from_its_preview(counter, tmp_path, name, tags, kind):
    with pytest.raises(ImageError, match=f"{kind} file.*develop"):
        counter.count(write_tiff(tmp_path / name, (IMAGE[::4, ::4], tags)))


@pytest.mark.parametrize(
    ("name", "brand", "kind"), [("a.jpg", b"heic", "HEIC"), ("a.mp4", b"isom", "video.*watch")]
)
def test_other_formats_are_named(counter, tmp_path, name, brand, kind):
    with pytest.raises(ImageError, match=kind):
        counter.count(written(tmp_path / name, b"\0\0\0\x18ftyp" + brand + bytes(4) + brand * 40))


def test_a_folder_names_what_it_passes_over(tmp_path, caplog):
    for name in ("a.jfif", "b.HEIC", "c.heic", "d.dng", "notes.txt", ".e.dng"):
        (tmp_path / name).touch()
    assert list_images(tmp_path) == [tmp_path / "a.jfif"]
    heic, dng = caplog.messages
    assert "HEIC file" in heic and "1 more" in heic and "d.dng is a DNG file" in dng


@pytest.mark.parametrize("extra", [1, 3])
def test_bands_that_are_not_alpha_hide_nothing(counter, expected, tmp_path, extra):
    pixels = np.dstack([IMAGE, *[np.where(GREY > 100, GREY, 0)] * extra])
    path = write_tiff(tmp_path / "a.tif", (pixels, {338: [0] * extra}))
    assert counter.count(path).count == expected
    np.testing.assert_array_equal(read_image(path), IMAGE)


@pytest.mark.parametrize(
    ("band", "cause"),
    [(0 * GREY, "all of it is transparent"), (np.where(GREY > 100, GREY, 0), "like a picture")],
)
def test_false_alpha_is_refused(counter, tmp_path, band, cause):
    pixels = np.dstack([IMAGE, band])
    for image in (pixels, save_image(tmp_path / "a.png", pixels)):
        with pytest.raises(ImageError, match=cause):
            counter.count(image)


@pytest.mark.parametrize(
    ("level", "beneath"), [(255, IMAGE), (128, IMAGE), (GREY | 1, 0), (GREY | 1, 255)]
)
def test_alpha_that_is_a_mask_or_hides_no_picture_is_obeyed(level, beneath):
    shown = np.broadcast_to(np.arange(656)[:, None] < 400, GREY.shape)
    pixels = np.dstack([np.where(shown, IMAGE, beneath), shown * level]).astype(np.uint8)
    np.testing.assert_array_equal(read_image(pixels), IMAGE * shown)


@pytest.mark.parametrize(
    ("image", "cause"),
    [
        (JPEG, "decode"),
        (np.frombuffer(JPEG, np.uint8), "undecoded"),
        (np.frombuffer(JPEG[:700], np.uint8)[:, None], "undecoded"),
        (IMAGE.reshape(1, -1), "undecoded"),
        (np.frombuffer(JPEG[:30_000], np.uint8).reshape(100, 100, 3), "undecoded"),
        (IMAGE.reshape(-1, 3), "list of pixels"),
        ([[1, 2], [3]], "no array"),
        (None, "NoneType is no image"),
    ],
    ids=["bytes", "flat", "a column", "a row", "reshaped", "a list", "ragged", "none"],
)
def test_what_is_not_pixels_is_refused(counter, image, cause):
    with pytest.raises(ImageError, match=cause):
        counter.count(image)


def test_ctrl_c_while_decoding_is_not_blamed_on_the_file(tmp_path):
    path = save_image(tmp_path / "a.jpg", np.tile(IMAGE, (3, 3, 1)), Q=95, interlace=True)
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        for delay in (0.01, 0.02, 0.03):
            with pytest.raises(KeyboardInterrupt):
                threading.Timer(delay, signal.raise_signal, [signal.SIGINT]).start()
                for _ in range(200):
                    read_image(path)
        assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
    finally:
        signal.signal(signal.SIGINT, previous)
