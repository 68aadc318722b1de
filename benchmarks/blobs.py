"""Count overlapping blobs by detection, by density, by regression, and with our INT8 network.

    python benchmarks/blobs.py

Each line gives the MAE at 400 blobs: its range over five seeds, and the network's on the first.
"""

import tempfile
from pathlib import Path

import cv2
import numpy as np

import edgecount
from edgecount.data import write_points
from edgecount.studies.classical import GlobalRegression, MesaDensity, PeakDetector, RidgeDensity
from edgecount_runtime import load

SIDE, SIGMA = 128, 2.5
COUNTS = (10, 25, 50, 100, 200, 400)
OVERLAPS = {"additive": (np.sum, 5.0), "max": (np.max, 1.6)}  # with the level that becomes white
BASELINES = {
    "detection": PeakDetector,
    "ridge": RidgeDensity,
    "MESA": MesaDensity,
    "global": GlobalRegression,
}
STEPS = 600

Scene = tuple[np.ndarray, np.ndarray]  # a grey image, and its dots


def draw(count: int, overlap: str, rng: np.random.Generator) -> Scene:
    dots, heights = rng.uniform(0, SIDE, (count, 2)), rng.uniform(0.7, 1.3, (count, 1, 1))
    across, down = np.exp(-((np.arange(SIDE) - dots.T[..., None]) ** 2) / (2 * SIGMA**2))
    blobs = heights * down[:, :, None] * across[:, None, :]
    return OVERLAPS[overlap][0](blobs, axis=0) + rng.normal(0.1, 0.05, (SIDE, SIDE)), dots


def scenes(overlap: str, seed: int) -> tuple[list[Scene], list[Scene]]:
    rng = np.random.default_rng(seed)
    training = [draw(count, overlap, rng) for _ in range(5) for count in COUNTS]
    return training, [draw(COUNTS[-1], overlap, rng) for _ in range(20)]


def baseline_error(counter: type, training: list[Scene], test: list[Scene]) -> float:
    fitted = counter(*zip(*training, strict=True))
    return float(np.mean([abs(fitted(image) - len(dots)) for image, dots in test]))


def network_error(training: list[Scene], test: list[Scene], white: float) -> float:
    with tempfile.TemporaryDirectory() as scratch:
        data, checkpoint, bundle = (Path(scratch, name) for name in ("data", "model", "bundle"))
        write_split(data / "train", training, white)
        write_split(data / "test", test, white)
        edgecount.train(data, checkpoint, arch="nano", steps=STEPS)
        edgecount.export(checkpoint, data, bundle, targets=["onnx"])
        return edgecount.evaluate(load(bundle, precision="int8"), data).summary["mae"]


def write_split(folder: Path, split: list[Scene], white: float) -> None:
    for name in ("images", "labels"):
        (folder / name).mkdir(parents=True)
    for index, (image, dots) in enumerate(split):
        levels = (image / white * 255).round().clip(0, 255).astype(np.uint8)
        cv2.imwrite(str(folder / "images" / f"{index}.png"), levels)
        write_points(folder / "labels" / f"{index}.csv", dots)


def main() -> None:
    for overlap, (_, white) in OVERLAPS.items():
        seeds = [scenes(overlap, seed) for seed in range(5)]
        for name, counter in BASELINES.items():
            errors = [baseline_error(counter, *split) for split in seeds]
            print(f"{overlap}, {name}: {min(errors):.1f} to {max(errors):.1f}", flush=True)
        print(f"{overlap}, nano in INT8: {network_error(*seeds[0], white):.1f}", flush=True)


if __name__ == "__main__":
    main()
