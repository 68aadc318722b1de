"""Counts, speed and peak memory of an earlier release's bundles: with its code, and with this.

    python benchmarks/release.py CHECKOUT IMAGES [--models NAME...] [--rounds N]

CHECKOUT is the release's source tree. The two take turns, on one thread. Times are the CPU's, and
each figure is the least of its rounds, so a busy machine changes them little.
"""

import argparse
import json
import os
import subprocess
import sys
from itertools import product
from pathlib import Path

HERE = Path(__file__).parents[1]
# It runs under both versions, so it uses only what the release offered.
FRAMES = """
import sys, time, pyvips, edgecount_runtime
counter = edgecount_runtime.load(sys.argv[1], sys.argv[2], threads=1)
frame = pyvips.Image.thumbnail(sys.argv[3], 1280, height=720, size="force").numpy()
times = []
for _ in range(20):
    started = time.process_time()
    counter.count(frame)
    times.append(time.process_time() - started)
print(1000 * min(times))
"""


def run(tree: Path, *arguments: object) -> tuple[str, float, float]:
    """What Python printed with this tree's code, its CPU seconds, and its peak in MiB."""
    path = os.pathsep.join(str(tree / part) for part in ("", "runtime", "calibration", "export"))
    command = [sys.executable, *map(str, arguments)]
    options = {"cwd": tree, "env": os.environ | {"PYTHONPATH": path}, "text": True}
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, **options
    ) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"this failed in {tree}: {' '.join(command)}")
    return output, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def measure(tree: Path, bundle: Path, backend: str, images: Path) -> tuple[list[float], dict]:
    flags = ("-m", bundle, "--backend", backend, "--threads", 1, "--json")
    output, seconds, peak = run(tree, "-m", "edgecount", "count", images, *flags)
    records = [json.loads(line) for line in output.splitlines()]
    frame_ms = float(run(tree, "-c", FRAMES, bundle, backend, records[0]["source"])[0])
    figures = {"1280×720, ms": frame_ms, "the command, s": seconds, "its peak, MiB": peak}
    return [record["count"] for record in records], figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("checkout", type=Path)
    parser.add_argument("images", type=Path)
    parser.add_argument("--models", nargs="+", default=["vehicles", "vehicles-nano"])
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    release, images = arguments.checkout.resolve(), arguments.images.resolve()
    for model, backend in product(arguments.models, ("openvino", "onnxruntime")):
        bundle = release / "runtime/edgecount_runtime/models" / model
        runs = [
            measure(tree, bundle, backend, images) for tree in (release, HERE) * arguments.rounds
        ]
        moved = max(abs(old - new) for old, new in zip(runs[0][0], runs[1][0], strict=True))
        parts = [f"counts move by {moved:.2g} at most"]
        for name in runs[0][1]:
            old, new = (min(figures[name] for _, figures in runs[side::2]) for side in (0, 1))
            parts.append(f"{name}: {old:.4g} → {new:.4g}")
        print(f"{model}, {backend}:", "; ".join(parts), flush=True)


if __name__ == "__main__":
    main()
