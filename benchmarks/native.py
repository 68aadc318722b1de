"""The C library beside the Python runtime, on a stream of 1080p NV12 frames.

    python benchmarks/native.py PROGRAM MODEL [--precision NAME] [--scale F] [--max-memory SIZE]

PROGRAM is edgecount-native. The two processes get the same frames in turns, on one thread each.
Times are the processor's, so a busy machine changes them little.
"""

import argparse
import json
import re
import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np
import psutil
from interleaved import frame

from edgecount_runtime.bundle import open_bundle

WIDTH, HEIGHT = 1920, 1080
RUNS, FRAMES = 5, 24

# The least that a Python program needs, without the command line's imports and stages.
_PYTHON = f"""
import json, sys, numpy, edgecount_runtime
folder, backend, precision, scale = sys.argv[1:]
counter = edgecount_runtime.load(folder, backend, precision, threads=1, scale=float(scale))
counter.engine.streaming = True
pixels = numpy.empty(({HEIGHT} * 3 // 2, {WIDTH}), "uint8")
while sys.stdin.buffer.readinto(pixels):
    print(json.dumps(dict(count=counter.count(pixels, "nv12").count)), flush=True)
"""


class Stream:
    """A process that prints a record for each frame."""

    def __init__(self, command: list[object]) -> None:
        words = list(map(str, command))
        self._process = psutil.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def count(self, pixels: bytes) -> float:
        self._process.stdin.write(pixels)
        self._process.stdin.flush()
        return json.loads(self._process.stdout.readline())["count"]

    def milliseconds(self) -> float:
        return 1000 * sum(self._process.cpu_times()[:2])

    def close(self) -> float:
        """Returns its peak resident memory in MiB."""
        status = Path(f"/proc/{self._process.pid}/status").read_text()
        self._process.communicate()
        return int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) / 1024


def measure(commands: dict[str, list[object]], pixels: bytes) -> dict[str, np.ndarray]:
    """For each command, the medians of its start-up, time for a frame, memory and count."""
    rows: dict[str, list[tuple[float, ...]]] = {name: [] for name in commands}
    for _ in range(RUNS):
        streams = {name: Stream(command) for name, command in commands.items()}
        first = {name: (s.count(pixels), s.milliseconds()) for name, s in streams.items()}
        for _ in range(FRAMES):
            for stream in streams.values():
                stream.count(pixels)
        for name, stream in streams.items():
            count, startup = first[name]
            each = (stream.milliseconds() - startup) / FRAMES
            rows[name].append((startup, each, stream.close(), count))
    return {name: np.median(table, axis=0) for name, table in rows.items()}


def nv12_frame() -> bytes:
    planes = cv2.cvtColor(frame(WIDTH, HEIGHT), cv2.COLOR_RGB2YUV_I420)
    return planes[:HEIGHT].tobytes() + planes[HEIGHT:].reshape(2, -1).T.tobytes()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("program")
    parser.add_argument("model")
    parser.add_argument("--precision", default="int8")
    parser.add_argument("--scale", default="1")
    parser.add_argument("--max-memory", default="96M", help="for the row with a budget")
    arguments = parser.parse_args()
    folder, pixels = open_bundle(arguments.model).folder, nv12_frame()
    print("| runtime | to the first count, ms | each frame, ms | peak memory, MiB | count |")
    print("|---|---|---|---|---|")
    precision, scale = arguments.precision, arguments.scale
    for backend in ("openvino", "onnxruntime"):
        native = [arguments.program, "-", "--raw", f"nv12:{WIDTH}x{HEIGHT}", "-m", folder]
        native += ["--backend", backend, "--precision", precision, "--scale", scale, "--threads", 1]
        native += ["--every-frame"]
        commands = {
            "Python": [sys.executable, "-c", _PYTHON, folder, backend, precision, scale],
            "C": native,
            f"C, `{arguments.max_memory}`": [*native, "--max-memory", arguments.max_memory],
        }
        for name, (startup, each, memory, count) in measure(commands, pixels).items():
            figures = f"{startup:.0f} | {each:.1f} | {memory:.0f} | {count:.3f}"
            print(f"| {backend}, {name} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
