"""VisDrone-DET: `images/` and `annotations/`, with regions to ignore."""

from pathlib import Path

from edgecount.data.folders import Companions, child, images_in, labels_images, split_folders
from edgecount.data.labels import Annotations, Contents, Ignored, Labels
from edgecount.data.text import read_lines
from edgecount_runtime.bundle import Provenance

PROVENANCE = Provenance(
    ("CC-BY-NC-SA-3.0",), ("VisDrone2019-DET: AISKYEYE team, Tianjin University",)
)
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
    files = Companions(child(folder, "annotations"), {".txt"})
    images = images_in(child(folder, "images"))
    return [_read_labels(image, files.find(stem, image)) for stem, image in images.items()]


def _read_labels(image: Path, path: Path) -> Labels:
    boxes, classes, ignored = [], [], []
    for line in read_lines(path):
        # Some rows of the training set end in a comma.
        row = line.numbers(line.text.strip().rstrip(",").split(","), _ROW)
        if len(row) != 8 or min(row[2:4]) < 0 or row[5] not in range(12):
            raise line.unexpected(_ROW)
        if row[5] == _IGNORED_REGION:
            ignored.append(Ignored(row[:4]))
        else:
            boxes.append(row[:4])
            classes.append(str(int(row[5])))
    flight = image.stem.partition("_")[0]
    return Labels(image, Annotations.boxes(boxes, classes), ignored=ignored, group=flight)
