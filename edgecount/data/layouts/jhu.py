"""JHU-CROWD++: in each split, `images/` and `gt/`, with one row for each head."""

from pathlib import Path

import numpy as np

from edgecount.data.folders import Companions, child, images_in, labels_images, split_folders
from edgecount.data.labels import Annotations, Contents, Labels
from edgecount.data.text import read_lines
from edgecount_runtime import Objects
from edgecount_runtime.bundle import Provenance

PROVENANCE = Provenance(
    ("LicenseRef-JHU-CROWD-NC",), ("JHU-CROWD++: Sindagi, Yasarla and Patel, 2020",)
)
_ROW = "x y width height occlusion blur"


def read(root: Path) -> Contents | None:
    folders = split_folders(
        root, lambda folder: labels_images(child(folder, "gt"), {".txt"}, child(folder, "images"))
    )
    splits = {name: _read_split(folder) for name, folder in folders.items()}
    return Contents(splits, {"person": "person"}) if splits else None


def _read_split(folder: Path) -> list[Labels]:
    files = Companions(child(folder, "gt"), {".txt"})
    return [
        Labels(image, _read_heads(files.find(stem, image)))
        for stem, image in images_in(child(folder, "images")).items()
    ]


def _read_heads(path: Path) -> Annotations:
    rows = []
    for line in read_lines(path):
        rows.append(line.numbers(line.text.split(), _ROW))
        if len(rows[-1]) != 6 or min(rows[-1][2:4]) < 0:
            raise line.unexpected(_ROW)
    heads = np.array(rows).reshape(-1, 6)
    return Annotations(Objects.of(heads[:, :2], heads[:, 2:4]), ["person"] * len(heads), sized=True)
