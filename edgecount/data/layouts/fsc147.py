"""FSC-147: one kind of object in each image, with a dot on each and a box around three."""

from pathlib import Path
from typing import Annotated

import msgspec
import numpy as np

from edgecount.data.folders import child, images_in
from edgecount.data.labels import NO_CLASS, Annotations, Contents, Labels
from edgecount.data.text import Coordinate, read_json, read_lines
from edgecount_runtime.errors import EdgecountError

Point = tuple[Coordinate, Coordinate]


class _Entry(msgspec.Struct):
    points: list[Point]
    box_examples_coordinates: list[Annotated[list[Point], msgspec.Meta(min_length=2)]]  # corners


def read(root: Path) -> Contents | None:
    truth = child(root, "annotation_FSC147_384.json")
    if not truth.is_file():
        return None
    entries = read_json(truth, dict[str, _Entry])
    listed = read_json(child(root, "Train_Test_Val_FSC_147.json"), dict[str, list[str]])
    folder = child(root, "images_384_VarV2")
    images = images_in(folder) if folder.is_dir() else {}
    kinds = _kinds(child(root, "ImageClasses_FSC147.txt"))

    def labels(name: str) -> Labels:
        if (image := images.get(Path(name).stem)) is None:
            raise EdgecountError(f"{folder} has no image {name}; unpack FSC-147's images into it")
        if name not in entries:
            return Labels(image, missing=f"entry in {truth.name}")
        boxes = entries[name].box_examples_coordinates
        exemplars = [(*np.min(corners, axis=0), *np.ptp(corners, axis=0)) for corners in boxes]
        # The kind is a group and no class: other kinds in the image are not labelled.
        dots = Annotations.dots(entries[name].points, NO_CLASS)
        return Labels(image, dots, group=kinds.get(name, ""), exemplars=exemplars)

    splits = [split for split in ("train", "val", "test") if split in listed]
    return Contents({split: [labels(name) for name in listed[split]] for split in splits})


def _kinds(path: Path) -> dict[str, str]:
    rows = (line.text.partition("\t") for line in (read_lines(path) if path.is_file() else []))
    return {name: kind.strip() for name, _, kind in rows}
