"""Labelling the open imagery that has no labels, by the teacher and a student together.

What the student counts and the teacher rejects becomes background, and training comes back to
such places more often.
"""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from model_labels import Record, replace_stored, stored
from prepare import Picture, as_labelled, credits_of, write_folder

from edgecount.data import mark_model_labelled, read_dataset
from edgecount.networks import CountingNetwork
from edgecount.progress import progress_bar
from edgecount.scenes import CLASSES
from edgecount.teacher import Labels, Teacher, load_head, region_without
from edgecount_runtime import Objects
from edgecount_runtime.images import Scaling, list_images, read_image

# name: (its images in DATA, the zoom that brings cars to a size that the teacher knows, credits)
MINES = {
    "lots": ("unlabelled/lots", 2.5, "uc-merced"),
    "junctions": ("unlabelled/junctions", 2.5, "uc-merced"),
    "roofs": ("unlabelled/roofs", 2.5, "uc-merced"),
    "surveys": ("unlabelled/surveys", 1.0, "surveys"),
    "streets": ("car-parks/images", 1.5, "acpds detr"),
}


def mine(name: str, data: Path, student: CountingNetwork, teacher: Teacher) -> None:
    """Label all of a mine's images afresh. The labels are in the pixels of the zoomed image."""
    folder, zoom, _ = MINES[name]
    paths, records = list_images(data / folder), []

    def label(path: Path) -> Record:
        objects, doubts = teacher.label(read_image(path, Scaling(factor=zoom)), student)
        return Record.of(path.stem, objects, np.hstack([doubts.xy, doubts.size]))

    threads = 6 if student.device.type == "cuda" else 1  # so that a GPU need not wait for Python
    with progress_bar(f"Mining {name}") as show, ThreadPoolExecutor(threads) as pool:
        for record in pool.map(label, paths):
            records.append(record)
            show(len(records) / len(paths), record.image)
    replace_stored(name, records)


def write_mined(name: str, data: Path, root: Path) -> None:
    """The stored labels of a mine as a data set."""
    folder, zoom, sources = MINES[name]

    def labels(stem: str) -> Labels:
        record = stored(name)[stem]
        doubts = np.array(record.doubts, float).reshape(-1, 4)
        both = record.as_objects(), Objects.of(doubts[:, :2], doubts[:, 2:])
        return Labels(*(objects.scaled(1 / zoom) for objects in both))

    def pictures() -> Iterator[Picture]:
        if folder.startswith("unlabelled"):
            for path in list_images(data / folder):
                found, shape = labels(path.stem), read_image(path).shape[:2]
                yield Picture(path.stem, path, found.objects, found.region(shape))
        else:
            samples = read_dataset((data / folder).parent).split("all")
            yield from (_completed(own, labels(own.name)) for own in as_labelled(samples, CLASSES))

    if not root.exists():
        provenance = credits_of(*sources.split()) | load_head().provenance
        write_folder(root, pictures(), provenance)
        mark_model_labelled(root, "the open teacher", provenance)


def _completed(own: Picture, found: Labels) -> Picture:
    """A picture's own labels, and the teacher's wherever those say nothing."""
    assert own.region is not None
    sized = own.objects[np.isfinite(own.objects.size).all(axis=1)]
    free = ~own.region & region_without(own.region.shape, sized.xyxy)
    columns, rows = found.objects.xy.astype(int).T
    added, covered = found.objects[free[rows, columns]], found.objects[~free[rows, columns]]
    # A vehicle at the edge of the own region may be one that the own labels left out.
    trusted = found.region(free.shape) & region_without(free.shape, covered.xyxy)
    trusted[tuple(added.xy.astype(int).T[::-1])] = True
    objects = Objects.concatenate([own.objects, added])
    return Picture(own.name, own.image, objects, own.region | trusted)
