"""VisDrone-DET: `images/` and `annotations/`, with regions to ignore."""

from pathlib import Path

from edgecount.data.folders import child, labels_images, paired, split_folders
from edgecount.data.labels import Annotations, Contents, Ignored, Labels
from edgecount.data.text import read_numbers

VEHICLES = ("car", "van", "truck", "bus")

_CLASSES = {
    "1": "pedestrian",
    "2": "people",
    "3": "bicycle",
    "4": "car",
    "5": "van",
    "6": "truck",
    "7": "tricycle",
    "8": "awning-tricycle",
    "9": "bus",
    "10": "motor",
    "11": "others",
}
_IGNORED_REGION = 0
_ROW = "'left,top,width,height,score,class,truncation,occlusion' with a class from 0 to 11"


def read(root: Path) -> Contents | None:
    folders = split_folders(root, _holds_data)
    if not folders:
        return None
    return Contents({name: _read_split(folder) for name, folder in folders.items()}, _CLASSES)


def _holds_data(folder: Path) -> bool:
    return labels_images(child(folder, "annotations"), {".txt"}, child(folder, "images"))


def _read_split(folder: Path) -> list[Labels]:
    pairs = paired(child(folder, "images"), child(folder, "annotations"), ".txt")
    return [_read_labels(image, path) for image, path in pairs]


def _read_labels(image: Path, path: Path) -> Labels:
    rows = read_numbers(path, 8, _ROW, lambda row: min(row[2:4]) >= 0 and row[5] in range(12))
    objects = rows[rows[:, 5] != _IGNORED_REGION]
    return Labels(
        image,
        Annotations.boxes(objects[:, :4], [str(int(key)) for key in objects[:, 5]]),
        ignored=[Ignored(row[:4]) for row in rows if row[5] == _IGNORED_REGION],
        group=image.stem.partition("_")[0],  # the flight
    )
