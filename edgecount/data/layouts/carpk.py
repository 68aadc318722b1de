"""CARPK and PUCPR+, which share a layout: `Images/`, `Annotations/` and `ImageSets/`."""

import re
from pathlib import Path

from edgecount.data.folders import Companions, child, images_in, labels_images
from edgecount.data.image_lists import listed_splits
from edgecount.data.labels import Annotations, Contents, Labels
from edgecount.data.text import read_numbers

_ROW = "'left top right bottom class'"
# CARPK's names give the day and the car park. PUCPR+ has one fixed camera, and so no groups.
_FLIGHT = re.compile(r"\d{8}_[^_]+")


def read(root: Path) -> Contents | None:
    folder = next(filter(_holds_data, (root, child(root, "data"))), None)
    if folder is None:
        return None
    images = images_in(child(folder, "Images"))
    files = Companions(child(folder, "Annotations"), {".txt"})
    splits = {
        name: [_read_labels(images[stem], files.find(stem, images[stem])) for stem in stems]
        for name, stems in listed_splits(child(folder, "ImageSets"), images).items()
    }
    return Contents(splits, {"1": "car"})


def _holds_data(folder: Path) -> bool:
    return child(folder, "ImageSets").is_dir() and labels_images(
        child(folder, "Annotations"), {".txt"}, child(folder, "Images")
    )


def _read_labels(image: Path, path: Path) -> Labels:
    rows = read_numbers(path, 5, _ROW, lambda row: row[0] <= row[2] and row[1] <= row[3])
    rows[:, 2:4] -= rows[:, :2]
    cars, flight = Annotations.boxes(rows[:, :4], ["1"] * len(rows)), _FLIGHT.match(image.stem)
    return Labels(image, cars, group=flight[0] if flight else "")
