"""COCO: one JSON file for each split, in `annotations/` or beside the images."""

import logging
import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from edgecount.data.folders import (
    by_split,
    child,
    entries,
    natural_order,
    own_split,
    set_folders,
    split_folders,
    split_in_name,
    split_name,
)
from edgecount.data.image_index import ImageIndex
from edgecount.data.labels import NO_CLASS, Annotation, Annotations, Contents, Ignored, Labels
from edgecount.data.text import Coordinate, finite_number, read_json
from edgecount_runtime.errors import EdgecountError
from edgecount_runtime.images import list_images
from edgecount_runtime.zones.annotation_tools import stated_size

log = logging.getLogger(__name__)

# COCO's own download keeps these beside the boxes.
_OTHER_TASKS = ("captions_", "person_keypoints_", "image_info_", "panoptic_", "stuff_")
_Id = int | float | str


class _Image(msgspec.Struct):
    id: _Id
    file_name: str
    width: Coordinate | None = None
    height: Coordinate | None = None


class _Annotation(msgspec.Struct):
    image_id: _Id
    category_id: _Id | None = None  # VIA leaves it out where nobody chose a class
    bbox: list[Coordinate] | None = None
    segmentation: msgspec.Raw = msgspec.Raw(b"null")  # large, and needed only without a box
    iscrowd: int | bool | None = 0
    score: Coordinate | None = None
    attributes: Any = None

    @property
    def cvat_attributes(self) -> dict[str, Any]:
        given = self.attributes
        return given if isinstance(given, dict) and "occluded" in given else {}

    @property
    def is_crowd(self) -> bool:
        """CVAT marks each painted mask as a crowd, since only those may be run-length coded."""
        return bool(self.iscrowd) and not self.cvat_attributes

    @property
    def key(self) -> str:
        return NO_CLASS if self.category_id is None else _key(self.category_id)


class _Category(msgspec.Struct):
    id: _Id
    name: str
    supercategory: str | None = None

    def __post_init__(self) -> None:
        """A stray space would hide the class from `--classes`, and from a model's own names."""
        self.name = self.name.strip()
        self.supercategory = self.supercategory and self.supercategory.strip()


class _Document(msgspec.Struct):
    images: list[_Image]
    annotations: list[_Annotation]
    categories: list[_Category]


def read(root: Path) -> Contents | None:
    splits, classes, parents, used = {}, dict[str, str](), set(), set()
    for split, path in _find(root).items():
        document = read_json(path, _Document, "not valid COCO", "correct it")
        for category in document.categories:
            if classes.setdefault(key := _key(category.id), category.name) != category.name:
                raise EdgecountError(
                    f"{path}: category {key} is '{category.name}' here and "
                    f"'{classes[key]}' elsewhere; export the splits together"
                )
        parents |= {category.supercategory for category in document.categories}
        used |= {item.key for item in document.annotations}
        splits[split] = _read_split(path, document, split)
    # Roboflow lists the project itself as category 0, the parent of the real ones.
    if len(classes) > 1 and "0" not in used and classes.get("0", "") in parents - {""}:
        del classes["0"]
    return Contents(splits, classes) if splits else None


def _key(given: _Id) -> str:
    """One spelling for 1, 1.0 and "1"."""
    return str(int(given)) if isinstance(given, float) and given.is_integer() else str(given)


def _find(root: Path) -> dict[str, Path]:
    found = by_split(
        (split_in_name(path.stem) or name, path)
        for name, folder in split_folders(root, lambda folder: bool(_documents(folder))).items()
        for path in _documents(folder)
    )
    if found or (split := own_split(root)) == "all":
        return found
    above = _documents(set_folders(root)[-1])
    return by_split((split, path) for path in above if split_in_name(path.stem) == split)


def _documents(folder: Path) -> list[Path]:
    return [
        path
        for path in entries(folder) + entries(child(folder, "annotations"))
        if path.suffix.lower() == ".json"
        and not path.name.startswith(_OTHER_TASKS)
        and b'"images"' in (content := path.read_bytes())
        and (b'"annotations"' in content or b'"categories"' in content)
    ]


def _read_split(path: Path, document: _Document, split: str) -> list[Labels]:
    by_image: dict[str, list[tuple[Annotation, bool]]] = {_key(i.id): [] for i in document.images}
    if len(by_image) < len(document.images):
        raise EdgecountError(f"{path}: two images have the same id; export it again")
    categories = {NO_CLASS, *(_key(category.id) for category in document.categories)}
    for index, item in enumerate(document.annotations):
        place = f"{path}, annotations[{index}]"
        if _key(item.image_id) not in by_image or item.key not in categories:
            raise EdgecountError(
                f"{place}: image {item.image_id} or category {item.category_id} is not listed; "
                "add it, or remove the annotation"
            )
        by_image[_key(item.image_id)].append((_annotation(item, place), item.is_crowd))
    crowds = sum(item.is_crowd for item in document.annotations)
    if crowds > len(document.annotations) / 2:
        log.warning(
            "%s: %d of its annotations have iscrowd set, so they are regions to ignore; "
            "set it to 0 where one is a single object",
            *(path, crowds),
        )
    images = zip(_locate(path, document.images, split), document.images, strict=True)
    labels = [_labels(file, image, by_image[_key(image.id)]) for file, image in images]
    return sorted(labels, key=lambda item: natural_order(item.image))


def _annotation(item: _Annotation, place: str) -> Annotation:
    score = 1.0 if item.score is None else item.score
    if item.bbox is None or not any(item.bbox):  # some write four zeros for no box
        try:
            outlines = msgspec.json.decode(item.segmentation, type=list[list[Coordinate]])
            return Annotation.around(item.key, np.concatenate(outlines), score)
        except (msgspec.DecodeError, ValueError):
            raise EdgecountError(f"{place} has no bbox and no outline; add one") from None
    if len(item.bbox) != 4 or min(item.bbox[2:]) < 0:
        raise EdgecountError(f"{place}.bbox is not [left, top, width, height]; correct it")
    left, top, width, height = item.bbox
    box = Annotation(item.key, left + width / 2, top + height / 2, width, height, score)
    return box.turned(finite_number(str(item.cvat_attributes.get("rotation"))) or 0.0)


def _locate(path: Path, images: Sequence[_Image], split: str) -> list[Path]:
    """File names may start from one of the usual folders, or from one that is long gone."""
    top = path.parents[1] if path.parent.name.lower() == "annotations" else path.parent
    bases = [top, child(top, "images", "data")]
    own = [item for base in bases for item in entries(base) if split_name(item.name) == split]
    folders = [*own, *(child(folder, "images") for folder in own), *bases]
    found, index = [], None
    for name in (image.file_name.replace("\\", "/") for image in images):
        file = next(filter(os.path.isfile, (folder / name for folder in folders)), None)
        if file is None:
            index = index or ImageIndex(
                image for folder in own or [top] for image in list_images(folder)
            )
            file = index.find(name, split)
        if file is None:
            raise EdgecountError(f"{path}: its image '{name}' is missing; put it in {folders[0]}")
        found.append(file)
    if len(set(found)) < len(found):
        ((file, _),) = Counter(found).most_common(1)
        raise EdgecountError(f"{path}: it lists {file} twice; keep one set of its labels")
    return found


def _labels(path: Path, image: _Image, annotations: Sequence[tuple[Annotation, bool]]) -> Labels:
    crowds = [
        Ignored((box.x - box.width / 2, box.y - box.height / 2, box.width, box.height), box.key)
        for box, is_crowd in annotations
        if is_crowd
    ]
    return Labels(
        path,
        Annotations.of([box for box, is_crowd in annotations if not is_crowd]),
        ignored=crowds,
        stated_size=stated_size(image.width, image.height),
    )
