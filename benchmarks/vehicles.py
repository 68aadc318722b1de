"""The figures on a vehicle model's card.

    python benchmarks/vehicles.py VISDRONE JUNKYARD MODEL...

False vehicles are those counted in the 128 px blocks of VisDrone val that touch no vehicle's box
and no ignored region.
"""

import json
import sys
from pathlib import Path

import cv2
import numpy as np

from edgecount.data import Sample, read_dataset
from edgecount_export.report.measure import empty_scene_count
from edgecount_runtime import Counter, load
from edgecount_runtime.images import read_image
from edgecount_runtime.metrics import counted_blocks

BLOCK = 128
JUNKYARD_SIZE = (740, 416)


def vehicle_free(sample: Sample) -> np.ndarray:
    region = sample.region()
    busy = np.zeros((sample.height, sample.width), bool) if region is None else ~region
    corners = np.hstack([sample.points - sample.sizes / 2, sample.points + sample.sizes / 2])
    for left, top, right, bottom in corners.clip(0).astype(int):
        busy[top : bottom + 1, left : right + 1] = True
    for axis, side in enumerate(busy.shape):
        blocks = np.logical_or.reduceat(busy, np.arange(0, side, BLOCK), axis=axis)
        busy = blocks.take(np.arange(side) // BLOCK, axis=axis)
    return ~busy


def on_visdrone(counter: Counter, samples: list[Sample]) -> dict[str, float]:
    errors, false, pixels = [], 0.0, 0
    for sample in samples:
        result, free = counter.count(sample.image), vehicle_free(sample)
        errors.append(counted_blocks(result, sample.region()).sum() - len(sample.points))
        false, pixels = false + counted_blocks(result, free).sum(), pixels + free.sum()
    return {
        "visdrone_mae": np.abs(errors).mean(),
        "visdrone_mean_error": np.mean(errors),
        "false_per_megapixel": false / pixels * 1e6,
    }


def on_junkyard(counter: Counter, samples: list[Sample]) -> dict[str, float]:
    images = (cv2.resize(read_image(sample.image), JUNKYARD_SIZE) for sample in samples)
    truth = np.array([len(sample.points) for sample in samples])
    errors = np.array([counter.count(image).count for image in images]) - truth
    return {
        "junkyard_error": np.abs(errors).sum() / truth.sum(),
        "junkyard_bias": errors.sum() / truth.sum(),
    }


def main(visdrone: str, junkyard: str, *models: str) -> None:
    val = read_dataset(Path(visdrone)).split("val")
    lot = [sample for split in read_dataset(Path(junkyard)).splits.values() for sample in split]
    for model in models:
        counter = load(model, max_memory="1G")
        figures = on_visdrone(counter, val) | on_junkyard(counter, lot)
        figures["blank_per_megapixel"] = empty_scene_count(counter)
        print(json.dumps(counter.describe() | {k: round(float(v), 4) for k, v in figures.items()}))


if __name__ == "__main__":
    main(*sys.argv[1:])
