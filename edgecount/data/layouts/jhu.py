"""JHU-CROWD++: in each split, `images/` and `gt/`, with one row for each head."""

from pathlib import Path

from edgecount.data.folders import child, labels_images, paired, split_folders
from edgecount.data.labels import PERSON, Annotations, Contents, Labels
from edgecount.data.text import read_numbers
from edgecount_runtime import Objects
from edgecount_runtime.bundle import Provenance

PROVENANCE = Provenance(
    ("LicenseRef-JHU-CROWD-NC",), ("JHU-CROWD++: Sindagi, Yasarla and Patel, 2020",)
)


def read(root: Path) -> Contents | None:
    folders = split_folders(
        root, lambda folder: labels_images(child(folder, "gt"), {".txt"}, child(folder, "images"))
    )
    return Contents.crowd({name: _read_split(folder) for name, folder in folders.items()})


def _read_split(folder: Path) -> list[Labels]:
    pairs = paired(child(folder, "images"), child(folder, "gt"), ".txt")
    return [Labels(image, _read_heads(path)) for image, path in pairs]


def _read_heads(path: Path) -> Annotations:
    heads = read_numbers(path, 6, "x y width height occlusion blur", lambda row: min(row[2:4]) >= 0)
    return Annotations(Objects.of(heads[:, :2], heads[:, 2:4]), [PERSON] * len(heads), sized=True)
