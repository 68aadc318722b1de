"""Labels that a large model made. They are kept in recipes/labels, so that they are made once."""

import functools
from collections.abc import Callable, Iterable
from pathlib import Path

import msgspec
import numpy as np

from edgecount.teacher import Labels
from edgecount_runtime import Objects

FOLDER = Path(__file__).parent / "labels"


class Record(msgspec.Struct, omit_defaults=True):
    """One picture's labels, in its own pixels."""

    image: str
    objects: list[list[float]]  # x, y, width, height, class, score in hundredths
    doubts: list[list[int]] = []  # x, y, width, height: neither object nor background
    outlines: list[list[int]] = []  # class, and then x and y of each corner

    @classmethod
    def of(cls, image: str, objects: Objects, doubts: np.ndarray | None = None) -> "Record":
        rows = np.column_stack([objects.xy, objects.size, objects.class_id, objects.score * 100])
        boxes = [] if doubts is None else doubts.round().astype(int).tolist()
        return cls(image, rows.round().astype(int).tolist(), boxes)

    def as_objects(self) -> Objects:
        rows = np.array(self.objects, float).reshape(-1, 6)
        return Objects.of(rows[:, :2], rows[:, 2:4], rows[:, 4], rows[:, 5] / 100)

    def as_labels(self) -> Labels:
        doubts = np.array(self.doubts, float).reshape(-1, 4)
        return Labels(self.as_objects(), Objects.of(doubts[:, :2], doubts[:, 2:]))


@functools.cache
def stored(name: str) -> dict[str, Record]:
    path = FOLDER / f"{name}.jsonl"
    records = msgspec.json.Decoder(Record).decode_lines(path.read_bytes()) if path.exists() else []
    return {record.image: record for record in records}


def label_once(
    name: str, images: Iterable[str], label: Callable[[str], Record]
) -> dict[str, Record]:
    """Label the images that the file lacks, adding each as it is done."""
    known = stored(name)
    for image in (image for image in images if image not in known):
        known[image] = label(image)
        with (FOLDER / f"{name}.jsonl").open("ab") as file:
            file.write(msgspec.json.encode(known[image]) + b"\n")
    return known
