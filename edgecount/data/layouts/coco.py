"""COCO: one JSON file for each split, in `annotations/` or beside the images."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import msgspec

from edgecount.data.folders import (
    by_split,
    child,
    entries,
    natural_order,
    own_split,
    set_folders,
    split_folders,
    split_name,
)
from edgecount.data.labels import Annotations, Contents, Ignored, Labels
from edgecount.data.text import read_text
from edgecount_runtime.errors import EdgecountError, one_line

# COCO's own download keeps these beside the boxes.
_OTHER_TASKS = ("captions_", "person_keypoints_", "image_info_", "panoptic_", "stuff_")
_Length = Annotated[float, msgspec.Meta(ge=0)]


class _Image(msgspec.Struct):
    id: int | str
    file_name: str
    width: float = 0
    height: float = 0


class _Annotation(msgspec.Struct):
    image_id: int | str
    category_id: int
    bbox: tuple[float, float, _Length, _Length]
    iscrowd: int | bool = 0


class _Category(msgspec.Struct):
    id: int
    name: str


class _Document(msgspec.Struct):
    images: list[_Image]
    annotations: list[_Annotation]
    categories: list[_Category]


def read(root: Path) -> Contents | None:
    splits, classes = {}, dict[str, str]()
    for split, path in _find(root).items():
        document = _decode(path)
        for category in document.categories:
            if classes.setdefault(str(category.id), category.name) != category.name:
                raise EdgecountError(
                    f"{path}: category {category.id} is '{category.name}' here and "
                    f"'{classes[str(category.id)]}' elsewhere; export the splits together"
                )
        splits[split] = _read_split(path, document, _image_folders(path, split))
    return Contents(splits, classes) if splits else None


def _find(root: Path) -> dict[str, Path]:
    found = by_split(
        (_split_of(path) or name, path)
        for name, folder in split_folders(root, lambda folder: bool(_documents(folder))).items()
        for path in _documents(folder)
    )
    if found or (split := own_split(root)) == "all":
        return found
    above = _documents(set_folders(root)[-1])
    return by_split((split, path) for path in above if _split_of(path) == split)


def _documents(folder: Path) -> list[Path]:
    return [
        path
        for path in entries(folder) + entries(child(folder, "annotations"))
        if path.suffix.lower() == ".json"
        and not path.name.startswith(_OTHER_TASKS)
        and b'"images"' in (content := path.read_bytes())
        and (b'"annotations"' in content or b'"categories"' in content)
    ]


def _split_of(path: Path) -> str | None:
    return next(filter(None, map(split_name, re.split(r"[_.-]", path.stem))), None)


def _decode(path: Path) -> _Document:
    try:
        return msgspec.json.decode(read_text(path), type=_Document)
    except msgspec.DecodeError as error:
        raise EdgecountError(f"{path}: not valid COCO ({one_line(error)}); correct it") from error


def _image_folders(path: Path, split: str) -> list[Path]:
    """The folders that file names may start from, the split's own first."""
    top = path.parents[1] if path.parent.name.lower() == "annotations" else path.parent
    bases = [top, child(top, "images", "data")]
    own = [item for base in bases for item in entries(base) if split_name(item.name) == split]
    return [*own, *(child(folder, "images") for folder in own), *bases]


def _read_split(path: Path, document: _Document, folders: Sequence[Path]) -> list[Labels]:
    by_image: dict[str, list[_Annotation]] = {str(image.id): [] for image in document.images}
    if len(by_image) < len(document.images):
        raise EdgecountError(f"{path}: two images have the same id; export it again")
    categories = {category.id for category in document.categories}
    for index, item in enumerate(document.annotations):
        if str(item.image_id) not in by_image or item.category_id not in categories:
            raise EdgecountError(
                f"{path}, annotations[{index}]: image {item.image_id} or category "
                f"{item.category_id} is not listed; add it, or remove the annotation"
            )
        by_image[str(item.image_id)].append(item)
    split = [
        _labels(_locate(image.file_name, folders, path), image, by_image[str(image.id)])
        for image in document.images
    ]
    return sorted(split, key=lambda labels: natural_order(labels.image))


def _locate(name: str, folders: Sequence[Path], path: Path) -> Path:
    for folder in folders:
        if (image := folder / name.replace("\\", "/")).is_file():
            return image
    raise EdgecountError(f"{path}: its image '{name}' is missing; put it in {folders[0]}")


def _labels(path: Path, image: _Image, annotations: Sequence[_Annotation]) -> Labels:
    single = [item for item in annotations if not item.iscrowd]
    crowds = [item for item in annotations if item.iscrowd]
    return Labels(
        path,
        Annotations.boxes(
            [item.bbox for item in single], [str(item.category_id) for item in single]
        ),
        ignored=[Ignored(item.bbox, str(item.category_id)) for item in crowds],
        stated_size=(int(image.width), int(image.height)) if image.width and image.height else None,
    )
