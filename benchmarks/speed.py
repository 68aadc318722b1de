"""The runtime's speed, as ratios from interleaved runs. Close other programs first.

    python benchmarks/speed.py MODEL SCRATCH_FOLDER [--pruned BUNDLE]

Everything is in INT8 on one thread, unless its line says otherwise.
"""

import argparse
import json
import subprocess
import sys
from functools import partial
from pathlib import Path

import cv2
import numpy as np
import torch
from interleaved import frame, race, streaming

from edgecount.networks.base import conv_block
from edgecount_export import export
from edgecount_runtime import Counter, load

BACKENDS = ("openvino", "onnxruntime")


def wide_stack(folder: Path) -> Path:
    """Wide 3×3 convolutions, on which an engine is at its best."""
    if not folder.exists():
        layers = [conv_block(3, 128, 8, 8, 0), *(conv_block(128, 128) for _ in range(6))]
        network = torch.nn.Sequential(*layers, torch.nn.Conv2d(128, 1, 1), torch.nn.Softplus())
        images = [frame(256, 256)] * 2
        export(network, images, folder, targets=["onnx", "openvino"], max_drift=1, timed=False)
    return folder


def gmacs(counter: Counter) -> float:
    return json.loads((counter.bundle.folder / "report.json").read_bytes())["gmacs"]


def one_frame(model: str, backend: str, stack: Path, pruned: str | None) -> dict[str, float]:
    image, loaded = frame(), partial(load, backend=backend, precision="int8", threads=1)
    counters = {"int8": loaded(model), "fp32": loaded(model, precision="fp32")}
    counters |= {"stack": loaded(stack)} | ({"pruned": loaded(pruned)} if pruned else {})
    calls = {name: streaming(counter, image) for name, counter in counters.items()}
    alignment = counters["int8"].bundle.manifest.alignment
    padded = np.pad(image, ((0, -len(image) % alignment), (0, 0), (0, 0)))
    ms = race(calls | {"bare": partial(counters["int8"].engine._infer, padded[None])}, rounds=31)
    rates = {name: gmacs(counters[name]) / ms[name] for name in ("int8", "stack")}
    return {
        "1280×720, ms": ms["int8"],
        "FP32 / INT8": ms["fp32"] / ms["int8"],
        "whole call / bare engine": ms["int8"] / ms["bare"],
        "MAC rate / wide stack's": rates["int8"] / rates["stack"],
    } | ({"unpruned / pruned": ms["int8"] / ms["pruned"]} if pruned else {})


def large_images(model: str, backend: str) -> dict[str, float]:
    """Of 256M, the interpreter and the libraries would take about 100M on the command line."""
    small, loaded = frame(), partial(load, model, backend, "int8", threads=1)
    one, tiled = streaming(loaded(), small), partial(loaded, max_memory="156M")
    images = {"20 MP": np.tile(small, (5, 4, 1)), "200 MP": np.tile(small, (18, 12, 1))}
    calls = {name: streaming(tiled(), image) for name, image in images.items()}
    unused = [tiled() for _ in range(6)]
    calls["a first 20 MP"] = lambda: unused.pop().count(images["20 MP"])
    images["a first 20 MP"] = images["20 MP"]
    ms = race(calls | {"frames": lambda: [one() for _ in range(20)]}, rounds=5)
    per_value = ms["frames"] / 20 / small.size
    return {
        f"time per pixel, {name} / one frame": ms[name] / image.size / per_value
        for name, image in images.items()
    }


def cold_start(model: str, backend: str, scratch: Path) -> dict[str, float]:
    cv2.imwrite(str(scratch / "frame.jpg"), frame())
    run = partial(subprocess.run, check=True, capture_output=True)
    count = ["-m", "edgecount", "count", scratch / "frame.jpg", "-m", model, "--backend", backend]
    commands = {"ours": count, "torch": ["-c", "import torch"]}
    ms = race({name: partial(run, [sys.executable, *rest]) for name, rest in commands.items()}, 3)
    return {"first count / import torch": ms["ours"] / ms["torch"]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("model")
    parser.add_argument("scratch", type=Path)
    parser.add_argument("--pruned", help="the same model, pruned")
    arguments = parser.parse_args()
    model, scratch = arguments.model, arguments.scratch
    scratch.mkdir(parents=True, exist_ok=True)
    stack = wide_stack(scratch / "wide-stack")
    columns = [
        one_frame(model, backend, stack, arguments.pruned)
        | large_images(model, backend)
        | cold_start(model, backend, scratch)
        for backend in BACKENDS
    ]
    print("| measure |", " | ".join(BACKENDS), "|")
    for name in columns[0]:
        print(f"| {name} |", " | ".join(f"{column[name]:.2f}" for column in columns), "|")


if __name__ == "__main__":
    main()
