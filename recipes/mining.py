"""Finding where a student counts in unlabelled open imagery, for the teacher to judge."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from model_labels import Record, label_once, stored
from prepare import HELD_OUT_LOTS, PHOTO_SCALE, Picture, credits_of, write_folder

from edgecount.data import mark_model_labelled
from edgecount.networks import CountingNetwork
from edgecount.progress import progress_bar
from edgecount.teacher import Labels, Teacher, load_head
from edgecount.training.validation import predict
from edgecount_runtime import Objects
from edgecount_runtime.images import Scaling, list_images, read_image

SIDE = 256
_LEAST_COUNT = 0.4  # in a crop that is worth the teacher's time


@dataclass(frozen=True)
class Mine:
    folders: tuple[str, ...]
    scale: float  # brings cars to a size that the teacher knows well
    credits: str
    labelled: str = ""  # the prepared folder whose masks say what has labels already


def _land(*kinds: str) -> Mine:
    return Mine(tuple(f"uc-merced/{kind}" for kind in kinds), 2.0, "uc-merced")


MINES = {
    "lots": _land("parkinglot"),
    "junctions": _land("intersection", "freeway", "overpass"),
    "roofs": _land(
        *("buildings", "denseresidential", "mediumresidential", "sparseresidential"),
        *("mobilehomepark", "storagetanks", "tenniscourt", "airplane"),
    ),
    "surveys": Mine(("caliterra/images", "lewis/images"), PHOTO_SCALE, "surveys"),
    "streets": Mine(("acpds/train/images",), 1.0, "acpds", "car-parks"),
}


def mine(
    name: str, downloads: Path, data: Path, student: CountingNetwork, teacher: Teacher, crops: int
) -> None:
    """Label so many more crops of this mine, where the student counts and no crop lies yet."""
    source, rng = MINES[name], np.random.default_rng(len(stored(name)))
    paths = [path for folder in source.folders for path in list_images(downloads / folder)]
    paths = [path for path in paths if not path.name.startswith(HELD_OUT_LOTS)]
    wanted, each = len(stored(name)) + crops, -(-crops // len(paths))
    with progress_bar(f"Mining {name}") as show:
        for index in rng.permutation(len(paths)):
            image = paths[index].relative_to(downloads).as_posix()
            pixels = read_image(paths[index], Scaling(factor=source.scale))
            known = _known(name, image, pixels, data / source.labelled / "masks")
            for left, top in _busiest(predict(student, pixels)[0], known, each):
                labels = teacher.label(pixels[top : top + SIDE, left : left + SIDE], student)
                record = _record(f"{image}#{left},{top}", labels)
                label_once(name, [record.image], lambda _: record)  # noqa: B023
            show(1 - (wanted - len(stored(name))) / crops, image)
            if len(stored(name)) >= wanted:
                break


def _record(key: str, labels: Labels) -> Record:
    return Record.of(key, labels.objects, np.hstack([labels.doubts.xy, labels.doubts.size]))


def _place(key: str) -> tuple[str, int, int]:
    image, _, corner = key.partition("#")
    left, top = map(int, corner.split(","))
    return image, left, top


def _known(name: str, image: str, pixels: np.ndarray, masks: Path) -> np.ndarray:
    """Where the image has labels already: 1, or else 0."""
    known, mask = np.zeros(pixels.shape[:2], np.float32), masks / f"{Path(image).stem}.png"
    if mask.is_file():
        known[read_image(mask)[..., 0] > 0] = 1
    for _, left, top in (place for place in map(_place, stored(name)) if place[0] == image):
        known[top : top + SIDE, left : left + SIDE] = 1
    return known


def _busiest(density: np.ndarray, known: np.ndarray, most: int) -> Iterator[tuple[int, int]]:
    stride = round(len(known) / len(density))
    cells, rest = SIDE // stride, density * (1 - cv2.resize(known, density.shape[::-1]))
    rest = rest[: known.shape[0] // stride, : known.shape[1] // stride]
    # The teacher judges the middle of a crop best.
    window = np.outer(*[np.hanning(cells + 2)[1:-1] ** 0.5] * 2).astype(np.float32)
    for _ in range(most):
        counts = cv2.matchTemplate(rest, window, cv2.TM_CCORR)
        row, column = np.unravel_index(counts.argmax(), counts.shape)
        if counts[row, column] < _LEAST_COUNT:
            return
        rest[row : row + cells, column : column + cells] = 0
        yield int(column) * stride, int(row) * stride


def write_mined(name: str, downloads: Path, root: Path) -> None:
    """The stored labels of a mine as a data set."""
    source = MINES[name]

    def pictures() -> Iterator[Picture]:
        current, pixels = "", np.zeros(0)
        for key, record in sorted(stored(name).items()):
            image, left, top = _place(key)
            if image != current:
                current, pixels = image, read_image(downloads / image, Scaling(factor=source.scale))
            doubts = np.array(record.doubts, float).reshape(-1, 4)
            labels = Labels(record.as_objects(), Objects.of(doubts[:, :2], doubts[:, 2:]))
            crop = np.ascontiguousarray(pixels[top : top + SIDE, left : left + SIDE])
            stem = f"{Path(image).stem}-{left}-{top}"
            yield Picture(stem, crop, labels.objects, labels.region((SIDE, SIDE)))

    provenance = credits_of(source.credits) | load_head().provenance
    write_folder(root, pictures(), provenance)
    mark_model_labelled(root, "the open teacher", provenance)
