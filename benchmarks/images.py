"""What reading and resizing cost beside the network, as ratios of CPU time on one thread.

    python benchmarks/images.py MODEL SCRATCH_FOLDER [frames|mosaic|blocks ...]

The images repeat one generated car park, and are kept in the folder for the next run.
"""

import logging
import re
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import cv2
import numpy as np
import pyvips
import rasterio
from interleaved import frame, keep_to_one_core, streaming

from edgecount_runtime import BudgetError, load


def ratio(
    title: str, call: Callable[[], object], baseline: Callable[[], object], rounds: int
) -> None:
    times = np.empty((rounds + 1, 2))
    for row in times:
        for column, each in enumerate((call, baseline)):
            started = time.process_time()
            each()
            row[column] = 1000 * (time.process_time() - started)
    taken, usual = np.median(times[1:], axis=0)
    print(f"{title}: {taken:.1f} ms against {usual:.1f} ms, {taken / usual:.2f}×", flush=True)


def as_nv12(rgb: np.ndarray) -> np.ndarray:
    height, width = rgb.shape[:2]
    i420 = cv2.cvtColor(rgb, cv2.COLOR_RGB2YUV_I420)
    return np.vstack([i420[:height], i420[height:].reshape(2, -1).T.reshape(-1, width)])


def frames_at(model: str, scale: float) -> None:
    large = frame(1920, 1080)
    small = cv2.resize(large, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    counter = load(model, threads=1, scale=1)
    streaming(counter, small)
    for name, convert in (("rgb", np.asarray), ("nv12", as_nv12)):
        resized = partial(counter.count, convert(large), name, scale=scale)
        sized = partial(counter.count, convert(small), name)
        ratio(f"1080p {name} at {scale:.2f}, against a frame of that size", resized, sized, 100)


def frames(model: str, scratch: Path) -> None:
    for scale in (1 / 2, 2 / 3, 0.6):
        frames_at(model, scale)


def write_mosaic(path: Path, pixels: np.ndarray, gsd: float, overviews: list[int]) -> None:
    place = rasterio.Affine(gsd, 0, 500_000, 0, -gsd, 5_000_000)
    shape = (pixels.shape[1], pixels.shape[0], 3, "EPSG:32633", place, "uint8")
    packing = {"tiled": True, "compress": "jpeg", "photometric": "ycbcr"}
    with rasterio.open(path, "w", "GTiff", *shape, **packing) as file:
        file.write(pixels.transpose(2, 0, 1))
        file.build_overviews(overviews, rasterio.enums.Resampling.average)


def mosaic(model: str, scratch: Path) -> None:
    counter = load(model, threads=1)
    gsd = counter.bundle.manifest.gsd
    fine, coarse = scratch / "2cm.tif", scratch / f"{gsd}m.tif"
    if not coarse.exists():
        pixels = np.tile(frame(1280, 1280), (2, 2, 1))
        write_mosaic(fine, cv2.resize(pixels, None, fx=gsd / 0.02, fy=gsd / 0.02), 0.02, [2, 4, 8])
        write_mosaic(coarse, pixels, gsd, [])
    title = "a 2 cm mosaic with overviews, against one at the model's resolution"
    ratio(title, partial(counter.count, fine), partial(counter.count, coarse), 15)


def large_blocks(model: str, scratch: Path) -> None:
    tiff, jpeg = scratch / "blocks.tif", scratch / "same.jpg"
    if not jpeg.exists():
        scene = pyvips.Image.new_from_array(frame(2000, 2000)).replicate(3, 2)
        scene.tiffsave(tiff, tile=True, tile_width=2048, tile_height=2048, compression="jpeg")
        scene.jpegsave(jpeg)

    def at_smallest_budget(path: Path) -> Callable[[], object]:
        try:
            load(model, threads=1, scale=1, max_memory="1M").count(path)
        except BudgetError as error:
            budget = re.search(r'"(\d+M)"', str(error))[1]
        return partial(load(model, threads=1, scale=1, max_memory=budget).count, path)

    title = "a TIFF of 2048 px JPEG blocks, against a JPEG, each at its smallest budget"
    ratio(title, at_smallest_budget(tiff), at_smallest_budget(jpeg), 3)


CASES = {"frames": frames, "mosaic": mosaic, "blocks": large_blocks}


def main(model: str, scratch: Path, cases: list[str]) -> None:
    logging.disable(logging.WARNING)
    keep_to_one_core()
    scratch.mkdir(parents=True, exist_ok=True)
    for case in cases or CASES:
        CASES[case](model, scratch)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), sys.argv[3:])
