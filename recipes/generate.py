"""The generated scenes among the models' data."""

import shutil
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from outlines import outlined

from edgecount.data import read_dataset
from edgecount.scenes import Library, write_scenes
from edgecount.scenes.skins import Skins
from edgecount_runtime.images import read_image

SCENES_AT_ONCE = 50
GROUNDS = ("roads", "expressways", "car-parks", "empty-photos", "shopping-streets")
# The folders whose vehicles are cut out, and the step through their images: some are of videos.
SKINS = {"car-parks": 2, "expressways": 1, "border": 1, "near-views": 1, "roads": 12, "overhead": 5}


def generate_scenes(data: Path) -> None:
    """Scenes of drawn and pasted vehicles, and of clutter, on real ground from the open sets."""
    kinds = {
        "scenes": (1200, {"oblique": 0.75, "car_length": (20, 115)}),
        "close-ups": (350, {"oblique": 0.65, "car_length": (60, 150)}),
        "clutter": (500, {"clutter": 1.0}),
        "roadsides": (850, {"roadside": True, "car_length": (26, 130)}),
    }
    for number, (name, (count, kind)) in enumerate(kinds.items()):
        if not (data / name).exists():
            _library(data)  # read before the workers fork, so that they share it
            seeds = [100 * number + part for part in range(count // SCENES_AT_ONCE)]
            _write_in_parts(data / name, partial(_write_part, data, **kind), seeds)


@cache
def _library(data: Path) -> Library:
    library, overhead = Library(), read_dataset(data / "overhead")
    library.add_cars(overhead.split("all"), overhead.provenance)
    others = (read_dataset(data / name) for name in GROUNDS)
    for dataset in (overhead, *others):
        library.add_ground(dataset.split("all"), dataset.provenance)
    for name, step in SKINS.items():
        dataset = read_dataset(data / name)
        library.provenance |= dataset.provenance
        for sample, outlines in outlined(name, dataset.split("all")[::step]):
            image = read_image(sample.image)
            for class_id, *corners in outlines:
                library.skins.setdefault(class_id, Skins()).add(image, np.reshape(corners, (-1, 2)))
    return library


def _write_part(data: Path, root: Path, **kind: Any) -> Path:
    return write_scenes(
        root, count=SCENES_AT_ONCE, dense=0.55, hard=True, library=_library(data), **kind
    )


def _write_in_parts(root: Path, write: Callable[..., Path], seeds: list[int]) -> None:
    unfinished = root.with_name(f".{root.name}")
    shutil.rmtree(unfinished, ignore_errors=True)
    with ProcessPoolExecutor(initializer=cv2.setNumThreads, initargs=(0,)) as pool:
        jobs = [pool.submit(write, unfinished / str(seed), seed=seed) for seed in seeds]
    for part in (job.result() for job in jobs):
        for name in ("images", "labels"):
            (unfinished / name).mkdir(exist_ok=True)
            (part / name).rename(unfinished / name / part.name)
        shutil.copytree(part, unfinished, dirs_exist_ok=True)
        shutil.rmtree(part)
    unfinished.rename(root)
