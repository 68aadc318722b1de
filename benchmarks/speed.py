"""Milliseconds of CPU time to count a frame, a photo and a large image.

    python benchmarks/speed.py MODEL

Everything is in INT8 on one thread, unless its line says otherwise.
"""

import subprocess
import sys
import tempfile
from functools import partial

import cv2
import numpy as np
from interleaved import frame, race, streaming

from edgecount_runtime import load

BACKENDS = ("openvino", "onnxruntime")
FRAME, LARGE = "a 1280×720 frame of a stream", "20 megapixels, tiled under 256M"


def measure(model: str, backend: str, photo: str) -> dict[str, float]:
    image, loaded = frame(), partial(load, model, backend, precision="int8", threads=1)
    frames = {
        FRAME: streaming(loaded(scale=1), image),
        "the same in FP32": streaming(loaded(scale=1, precision="fp32"), image),
        "the same as a JPEG": partial(loaded(scale=1).count, photo),
        "that JPEG with the automatic scale": partial(loaded().count, photo),
    }
    # Of 256M, the interpreter and the libraries would take about 100M on the command line.
    tiled = loaded(scale=1, max_memory="156M")
    command = [sys.executable, "-m", "edgecount", "count", photo, "-m", model, "--backend", backend]
    start = partial(subprocess.run, [*command, "--threads", "1"], check=True, capture_output=True)
    slow = {
        LARGE: partial(tiled.count, np.tile(image, (6, 5, 1))[:3648, :5472].copy()),
        "from starting Python to the first count": start,
    }
    slow["twenty frames"] = lambda: [frames[FRAME]() for _ in range(20)]
    times = race(frames, rounds=31) | race(slow, rounds=3)
    per_pixel = times.pop("twenty frames") / (20 * 1280 * 720)
    return times | {"a tiled pixel over a frame's": times[LARGE] / (3648 * 5472) / per_pixel}


def main(model: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        cv2.imwrite(photo := f"{folder}/photo.jpg", frame()[..., ::-1])
        columns = [measure(model, backend, photo) for backend in BACKENDS]
    print("| ms |", " | ".join(BACKENDS), "|")
    for name in columns[0]:
        print(f"| {name} |", " | ".join(f"{column[name]:.2f}" for column in columns), "|")


if __name__ == "__main__":
    main(sys.argv[1])
