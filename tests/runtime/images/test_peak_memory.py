"""The budget that an error advises is accepted, and the kernel's own peak stays under it."""

import json
import re
import shutil
import subprocess
import sys

import cv2
import numpy as np
import pytest

from edgecount_runtime.backends.selection import preferred_backends
from squares import build_bundle, draw_squares
from support import CPU_BACKENDS, car_park, save_image

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")

WIDE, SQUARE = (24_000, 300), (3200, 2400)
BLOCKS = {"tile": True, "tile_width": 2048, "tile_height": 2048, "compression": "jpeg"}
CASES = {  # the size, the options for saving it, and count's own
    "wide.jpg": (WIDE, {}, []),
    "shrunk.jpg": (WIDE, {}, ["--scale", "0.7"]),
    "progressive.jpg": (SQUARE, {"interlace": True}, []),
    "wide.png": (WIDE, {"compression": 0}, []),
    "one-strip.tif": ((4400, 4000), {"compression": "packbits", "tile_height": 4000}, []),
    "blocks.tif": (SQUARE, BLOCKS, []),
    "deep.png": (SQUARE, {}, ["--scale", "0.25"]),
    "a.webp": (SQUARE, {"effort": 0}, ["--scale", "0.25"]),
    "a.bmp": (SQUARE, {}, ["--scale", "0.25"]),
    "one-strip-geo.tif": ((4400, 4000), {"compress": "packbits", "blockysize": 4000}, []),
}
MEASURED = (
    "import atexit; atexit.register(lambda: print(open('/proc/self/status').read()));"
    "import edgecount.__main__"
)


def write(path, size, options):
    width, height = size
    pixels = np.tile(car_park().image, (-(-height // 304), width // 400, 1))[:height]
    if "deep" in path.name:
        cv2.imwrite(str(path), pixels * np.uint16(16), [cv2.IMWRITE_PNG_COMPRESSION, 0])
    elif path.suffix == ".bmp":
        cv2.imwrite(str(path), pixels)
    elif "geo" in path.name:
        rasterio = pytest.importorskip("rasterio")
        place = rasterio.Affine(0.02, 0, 500_000, 0, -0.02, 5_000_000)
        shape = (width, height, 3, "EPSG:32633", place, "uint8")
        with rasterio.open(path, "w", "GTiff", *shape, **options) as file:
            file.write(pixels.transpose(2, 0, 1))
    else:
        save_image(path, pixels, **options)


def count(budget, *arguments):
    command = [sys.executable, "-c", MEASURED, "count", *arguments, "--max-memory", f"{budget}M"]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def advice(budget, *arguments):
    return int(re.search(r"--max-memory (\d+)M", count(budget, *arguments).stderr)[1])


def check_holds(budget, *arguments):
    done = count(budget, *arguments)
    assert done.returncode == 0, done.stderr
    assert int(re.search(r"VmHWM:\s*(\d+)", done.stdout)[1]) <= budget * 1024
    return done


@pytest.mark.parametrize("backend", CPU_BACKENDS)
@pytest.mark.parametrize("name", CASES)
def test_the_advised_budget_holds(bundle, tmp_path_factory, name, backend):
    size, options, flags = CASES[name]
    path = tmp_path_factory.getbasetemp() / f"peak-{name}"
    if not path.exists():
        write(path, size, options)
    if "strip" in name:  # the strip is held whole at any scale, and counting it all takes long
        flags = ["--scale", "0.25"]

    arguments = (path, "-m", bundle, "--backend", backend, "--threads", "1", *flags)
    check_holds(advice(1, *arguments), *arguments)


@pytest.mark.skipif("openvino" not in CPU_BACKENDS, reason="needs both back ends")
def test_a_budget_too_small_for_openvino_runs_onnx_runtime(bundle, tmp_path):
    if preferred_backends()[1] != "openvino":
        pytest.skip("ONNX Runtime comes first here")
    write(tmp_path / "tiles.tif", SQUARE, {"tile": True})
    done = check_holds(128, tmp_path / "tiles.tif", "-m", bundle)
    assert "using onnxruntime int8, since OpenVINO does not fit" in done.stderr
    write(tmp_path / "wide.jpg", WIDE, {})
    arguments = (tmp_path / "wide.jpg", "-m", bundle)
    assert not check_holds(advice(128, *arguments), *arguments).stderr


def test_reading_ahead_stays_within_the_budget(bundle, tmp_path):
    for number, size in enumerate([(1600, 1200), (2000, 900), SQUARE, (1600, 1200)]):
        write(tmp_path / f"{number}.jpg", size, {})
    check_holds(230, tmp_path, "-m", bundle, "--backend", "onnxruntime", "--threads", "2")


def test_objects_that_would_overflow_the_budget_are_counted_but_not_listed(peaks_bundle, tmp_path):
    """Every cell is an object here, so a small image has as many as a gigapixel one."""
    model = shutil.copytree(peaks_bundle, tmp_path / "model")
    manifest = json.loads((model / "manifest.json").read_text())
    manifest["readout"] = {"kind": "peaks", "threshold": -1, "radius": 0}
    (model / "manifest.json").write_text(json.dumps(manifest))
    write(tmp_path / "a.jpg", (4000, 8000), {})
    arguments = (tmp_path / "a.jpg", "-m", model, "--backend", "onnxruntime", "--json")
    done = check_holds(advice(30, *arguments), *arguments)
    assert json.loads(done.stdout.splitlines()[0])["count"] == 500 * 1000
    listing = (*arguments, "--points", tmp_path / "points.csv")
    budget = advice(30, *listing)
    refused = count(budget, *listing)
    assert refused.returncode and "500000 objects do not fit" in refused.stderr
    assert int(re.search(r"VmHWM:\s*(\d+)", refused.stdout)[1]) <= budget * 1024


@pytest.mark.parametrize("backend", CPU_BACKENDS)
def test_the_budget_holds_with_several_engines(tmp_path, backend):
    """One for each of two threads, and theirs for the automatic scale."""
    model = build_bundle(tmp_path / "model", surest_side=12)
    far = draw_squares(400, 240, sides=(8, 10), faintest=220)[0]
    save_image(tmp_path / "photos" / "0.png", far.repeat(3, axis=0).repeat(3, axis=1))
    for number in range(1, 24):
        save_image(tmp_path / "photos" / f"{number}.png", np.zeros((64, 64, 3), np.uint8))
    done = check_holds(
        350, tmp_path / "photos", "-m", model, "--backend", backend, "--threads", "2"
    )
    assert done.stdout.count("scale 0.333") == 1
