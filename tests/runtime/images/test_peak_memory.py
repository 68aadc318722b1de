"""The budget that an error advises is accepted, and the kernel's own peak stays under it."""

import re
import subprocess
import sys

import cv2
import numpy as np
import pytest

from edgecount_runtime.backends.selection import preferred_backends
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
    if path.suffix == ".bmp":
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
