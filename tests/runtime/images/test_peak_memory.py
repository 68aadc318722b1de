"""The budget that an error advises is accepted, and the kernel's own peak stays under it."""

import re
import subprocess
import sys

import cv2
import numpy as np
import pytest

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


@pytest.mark.parametrize(
    ("name", "backend"),
    [(name, backend) for name in CASES for backend in CPU_BACKENDS],
)
def test_the_advised_budget_holds(bundle, tmp_path_factory, name, backend):
    size, options, flags = CASES[name]
    path = tmp_path_factory.getbasetemp() / f"peak-{name}"
    if not path.exists():
        write(path, size, options)
    if "strip" in name:  # the strip is held whole at any scale, and counting it all takes long
        flags = ["--scale", "0.25"]

    def count(budget):
        command = [sys.executable, "-c", MEASURED, "count", path, "-m", bundle, *flags]
        command += ["--backend", backend, "--threads", "1", "--max-memory", f"{budget}M"]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    advised = int(re.search(r"--max-memory (\d+)M", count(1).stderr)[1])
    done = count(advised)
    assert done.returncode == 0, done.stderr
    assert int(re.search(r"VmHWM:\s*(\d+)", done.stdout)[1]) <= advised * 1024
