import json
import re
import subprocess
import sys

import cv2
import numpy as np
import pytest

from edgecount.counting.files import count_files
from edgecount_runtime import EdgecountError, ImageError, load
from edgecount_runtime.images import Scaling, read_image
from scenery import box, trained_at, write_zones
from support import car_park

rasterio = pytest.importorskip("rasterio")
warp = pytest.importorskip("rasterio.warp")

IMAGE = np.maximum(car_park().image, 1)  # zero is kept for no-data
UTM, WEST, NORTH = "EPSG:32633", 500_000, 6_651_000  # near 60° north, on the zone's meridian
TILED = {"tiled": True, "blockxsize": 128, "blockysize": 128}


@pytest.fixture(scope="module")
def model(peaks_bundle, tmp_path_factory):
    return trained_at(peaks_bundle, 0.1, tmp_path_factory.mktemp("geo"))


def on_map(pixels, crs="EPSG:4326"):
    """Where pixels of IMAGE lie, at 0.1 m each."""
    x, y = np.asarray(pixels, float).T
    return np.column_stack(warp.transform(UTM, crs, WEST + x / 10, NORTH - y / 10))


def write_geotiff(path, pixels, crs=UTM, mask=None, **profile):
    """Covers the same ground whatever its size and projection."""
    height, width, bands = pixels.shape
    (left, top), (right, bottom) = on_map([[0, 0], [400, 304]], crs)
    place = rasterio.Affine((right - left) / width, 0, left, 0, (bottom - top) / height, top)
    with rasterio.open(
        path, "w", "GTiff", width, height, bands, crs, place, pixels.dtype, **profile
    ) as file:
        file.write(pixels.transpose(2, 0, 1))
        if mask is not None:
            file.write_mask(mask)
    return path


@pytest.mark.parametrize(
    "profile", [TILED | {"compress": "zstd", "bigtiff": "yes"}, {"endianness": "big"}]
)
@pytest.mark.parametrize("scale", [1, 0.37, 1.3])
def test_the_same_pixels_give_the_same_map(bundle, tmp_path, profile, scale):
    pixels = np.tile(IMAGE, (2, 3, 1)) if scale < 1 else IMAGE
    counter = load(bundle, "onnxruntime", "fp32", scale=scale, tile=None if scale < 1 else 320)
    result = counter.count(write_geotiff(tmp_path / "a.tif", pixels, **profile))
    np.testing.assert_allclose(result.density, counter.count(pixels).density, atol=1e-3)
    assert result.gsd_source == "geotiff"


@pytest.mark.parametrize("kind", ["nodata", "alpha", "mask", "16-bit"])
def test_no_data_counts_nothing(bundle, tmp_path, kind):
    valid = np.full(IMAGE.shape[:2], 255, np.uint8)
    valid[:, 200:] = 0
    rgba = np.dstack([IMAGE, valid])
    pixels, profile = {
        "nodata": (IMAGE * (valid > 0)[..., None], {"nodata": 0}),
        "alpha": (rgba, {"photometric": "RGB", "alpha": "yes"}),
        "mask": (IMAGE, {"mask": valid}),
        "16-bit": (rgba.astype(np.uint16) * 257, {"photometric": "RGB", "alpha": "yes"}),
    }[kind]
    counter = load(bundle, "onnxruntime", scale=1)
    path = write_geotiff(tmp_path / "a.tif", pixels, **profile)
    result = counter.count(path, density=tmp_path / "d.tif")
    assert not result.density[:, 25:].any() and result.count == counter.count(rgba).count > 5
    with rasterio.open(tmp_path / "d.tif") as density:
        seen = density.read_masks(1) > 0
    assert seen[:, :25].all() and not seen[:, 25:].any()


@pytest.mark.parametrize(
    ("crs", "size"), [(UTM, (400, 304)), ("EPSG:3857", (800, 608)), ("EPSG:4326", (800, 304))]
)
def test_zones_points_and_density_land_in_the_right_place(model, tmp_path, crs, size):
    pixels = cv2.resize(IMAGE, size, interpolation=cv2.INTER_CUBIC)
    path = write_geotiff(tmp_path / "site.tif", pixels, crs, **TILED)
    outline = on_map(box(-20, -20, 260, 200)).tolist()
    counter = load(model, "onnxruntime", zones=write_zones(tmp_path, {"a": outline}), tile=288)
    (record,) = count_files(counter, [path], heatmaps=tmp_path, points=tmp_path)
    everywhere = load(model, "onnxruntime").count(IMAGE).points
    assert record["gsd"] == pytest.approx(40 / size[0], rel=0.005)
    assert record["count"] == pytest.approx((everywhere < (260, 200)).all(axis=1).sum(), abs=2)

    features = json.loads((tmp_path / "site.geojson").read_text())["features"]
    found = np.array([feature["geometry"]["coordinates"] for feature in features])
    metres = np.column_stack(warp.transform("EPSG:4326", UTM, *found.T))
    nearest = np.linalg.norm(metres[:, None] - on_map(everywhere, UTM), axis=2).min(axis=1)
    assert len(found) == record["zones"]["a"]["count"] > 5 and np.median(nearest) < 0.1
    with rasterio.open(tmp_path / "site.density.tif") as density:
        under_points = density.sample(zip(*warp.transform("EPSG:4326", crs, *found.T), strict=True))
        assert density.crs == crs and density.read().sum() == sum(under_points) == len(found)


def test_zones_in_a_named_projection_or_in_pixels(model, tmp_path):
    path, outline = write_geotiff(tmp_path / "a.tif", IMAGE), box(0, 0, 260, 200)
    named = {"crs": {"properties": {"name": "urn:ogc:def:crs:EPSG::3857"}}}
    first, second = (
        load(model, "onnxruntime", zones=write_zones(tmp_path, {"a": ring}, **members)).count(path)
        for ring, members in [(outline, {}), (on_map(outline, "EPSG:3857").tolist(), named)]
    )
    assert first.zones == second.zones and first.count > 5
    swapped = write_zones(tmp_path, {"a": on_map(outline)[:, ::-1].tolist()})
    with pytest.raises(ImageError, match="longitude"):
        load(model, "onnxruntime", zones=swapped).count(path)


def test_bad_files_and_a_missing_extra(model, tmp_path, monkeypatch):
    counter, path = load(model, "onnxruntime"), write_geotiff(tmp_path / "a.tif", IMAGE)
    with pytest.raises(ImageError, match="float32 samples"):
        counter.count(write_geotiff(tmp_path / "heights.tif", IMAGE.astype(np.float32)))
    path.write_bytes(path.read_bytes()[:200_000])
    with pytest.raises(ImageError, match="truncated"):
        counter.count(path)
    monkeypatch.setitem(sys.modules, "rasterio", None)
    with pytest.raises(ImageError, match=r'pip install "\.\[geo\]"'):
        counter.count(path)


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")
def test_a_mosaic_larger_than_the_budget(model, tmp_path):
    path, side = tmp_path / "large.tif", 9000  # 243 MB of pixels, nearly all left unwritten
    place = rasterio.Affine(0.01, 0, WEST, 0, -0.01, NORTH)
    with rasterio.open(
        path, "w", "GTiff", side, side, 3, UTM, place, "uint8", tiled=True, sparse_ok=True
    ) as file:
        large = cv2.resize(IMAGE[:200, :200], None, fx=10, fy=10)
        file.write(large.transpose(2, 0, 1), window=((7000, 9000), (7000, 9000)))
    script = (
        "import atexit; atexit.register(lambda: print(open('/proc/self/status').read()));"
        "import edgecount.__main__"
    )
    flags = ["--backend", "onnxruntime", "--max-memory", "210M", "--heatmap", tmp_path, "--json"]
    command = [sys.executable, "-c", script, "count", path, "-m", model, *flags]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert int(re.search(r"VmHWM:\s*(\d+)", output)[1]) <= 210 * 1024
    with rasterio.open(tmp_path / "large.density.tif") as density:
        assert density.read().sum() == json.loads(output.splitlines()[0])["count"] > 0


def test_a_geotiff_at_the_models_resolution_is_not_resampled(model, tmp_path):
    counter = load(model, "onnxruntime", "fp32")
    result = counter.count(write_geotiff(tmp_path / "a.tif", IMAGE))
    assert result.gsd != 0.1 and result.scale == 1
    np.testing.assert_array_equal(result.density, counter.count(IMAGE).density)


def test_overviews_stand_in_for_the_full_resolution(model, tmp_path):
    large = cv2.resize(IMAGE, None, fx=4.5, fy=4.5, interpolation=cv2.INTER_CUBIC)
    path, counter = write_geotiff(tmp_path / "a.tif", large, **TILED), load(model, "onnxruntime")
    expected = counter.count(path)
    with rasterio.open(path, "r+") as file:
        file.build_overviews([2, 4, 8], rasterio.enums.Resampling.average)
        file.write(np.zeros_like(large).transpose(2, 0, 1))  # so only an overview has cars
    result = counter.count(path)
    assert result.count == pytest.approx(expected.count, rel=0.02) and result.width == 1800


@pytest.mark.parametrize("scale", [0.5, 0.25])
def test_a_jagged_overview_is_never_counted_as_it_is(tmp_path, scale):
    path = write_geotiff(tmp_path / "a.tif", IMAGE, **TILED)
    with rasterio.open(path, "r+") as file:
        file.build_overviews([2, 4], rasterio.enums.Resampling.nearest)
    with rasterio.open(path, **{"overview_level": 0} if scale < 0.5 else {}) as file:
        twice_as_fine = file.read().transpose(1, 2, 0).copy()
    averaged = read_image(twice_as_fine, Scaling(0.5))
    np.testing.assert_array_equal(read_image(path, Scaling(scale)), averaged)


@pytest.mark.parametrize("profile", [TILED, {"nbits": 12}, {"nodata": 4095}])
def test_twelve_bits_in_sixteen_are_the_same_picture(tmp_path, profile):
    path = write_geotiff(tmp_path / "a.tif", IMAGE * np.uint16(16), **profile)
    np.testing.assert_array_equal(read_image(path), IMAGE)


def test_a_thermal_map_is_stretched_as_any_image_is_whatever_its_no_data(tmp_path):
    heat = 29_000 + 8 * IMAGE[..., :1].astype(np.uint16)
    cv2.imwrite(str(tmp_path / "a.png"), heat[:, :320])
    heat[:, 320:] = 9999
    stretched = read_image(write_geotiff(tmp_path / "a.tif", heat, nodata=9999, **TILED))
    np.testing.assert_array_equal(stretched[:, :320], read_image(tmp_path / "a.png"))


def test_infrared_that_gdal_marked_as_alpha_is_refused(model, tmp_path):
    pixels = np.dstack([IMAGE, IMAGE[..., 0] // 2 * (IMAGE[..., 0] > np.median(IMAGE[..., 0]))])
    with pytest.raises(ImageError, match="alpha looks like a picture"):
        load(model, "onnxruntime").count(write_geotiff(tmp_path / "a.tif", pixels))


def test_grey_whose_zero_is_white(tmp_path):
    path = write_geotiff(tmp_path / "a.tif", ~IMAGE[..., :1], photometric="miniswhite")
    np.testing.assert_array_equal(read_image(path)[..., 2], IMAGE[..., 0])


@pytest.mark.parametrize("where", ["header", "picture"])
def test_a_hole_in_jpeg_blocks(model, tmp_path, where):
    path = write_geotiff(tmp_path / "a.tif", IMAGE, compress="jpeg", photometric="ycbcr", **TILED)
    data = bytearray(path.read_bytes())
    start = data.index(b"\xff\xda", len(data) // 3) + (0 if where == "header" else 100)
    data[start : start + 300] = bytes(300)
    path.write_bytes(data)
    with pytest.raises(ImageError, match="damaged"):
        load(model, "onnxruntime").count(path)


@pytest.mark.parametrize(
    ("name", "driver", "kept"),
    [("a.png", "PNG", "a.png.aux.xml"), ("a.png", "PNG", "a.wld"), ("a.tif", "GTiff", "a.tfw")],
)
def test_georeferencing_beside_the_file(model, tmp_path, caplog, name, driver, kept):
    double = cv2.resize(IMAGE, None, fx=2, fy=2, interpolation=cv2.INTER_CUBIC)
    inside, path = write_geotiff(tmp_path / "inside.tif", double), tmp_path / name
    options = {"profile": "baseline", "tfw": "yes"} if driver == "GTiff" else {}
    options |= {"worldfile": "yes"} if kept == "a.wld" else {}
    pytest.importorskip("rasterio.shutil").copy(inside, path, driver=driver, **options)
    for file in tmp_path.glob("a.*"):
        if file.name not in (name, kept):
            file.unlink()
    counter = load(model, "onnxruntime", "fp32")
    if not kept.endswith("xml"):
        assert counter.count(path).scale == 1 and "0.05 map units" in caplog.text
        (tmp_path / "a.prj").write_text(rasterio.CRS.from_string(UTM).to_wkt(version="WKT1_ESRI"))
    result, expected = counter.count(path, density=tmp_path / "d.tif"), counter.count(inside)
    assert (result.gsd, result.gsd_source) == (pytest.approx(expected.gsd), "sidecar")
    np.testing.assert_allclose(result.map_points, expected.map_points, atol=1e-8, rtol=0)


def test_the_command_says_where_each_map_s_scale_came_from(cli, model, tmp_path):
    inside, beside = write_geotiff(tmp_path / "a.tif", IMAGE), tmp_path / "b.png"
    pytest.importorskip("rasterio.shutil").copy(inside, beside, driver="PNG")
    first, second = cli("count", inside, beside, "-m", model).stdout.splitlines()
    assert "0.1 m/px by its projection" in first
    assert "0.1 m/px by the georeferencing beside it" in second


@pytest.mark.parametrize("room", [1000, 100_000])
def test_a_disk_that_fills_leaves_the_earlier_density(model, tmp_path, room):
    resource = pytest.importorskip("resource")
    path, density = write_geotiff(tmp_path / "a.tif", IMAGE), tmp_path / "d.tif"
    counter = load(model, "onnxruntime")
    counter.count(path, density=density)
    earlier, limits = density.read_bytes(), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
    try:
        with pytest.raises(EdgecountError, match=r"d\.tif cannot be written"):
            counter.count(path, density=density)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert density.read_bytes() == earlier and len(list(tmp_path.iterdir())) == 2
