"""Our own layout and YOLO's: `images/`, `labels/` and, optionally, `masks/`."""

from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from edgecount.data.folders import (
    Companions,
    child,
    entries,
    has_file,
    images_in,
    labels_images,
    natural_order,
    set_folders,
    split_folders,
    split_name,
)
from edgecount.data.labels import NO_CLASS, Annotations, Contents, Labels, used_keys
from edgecount.data.point_files import read_points
from edgecount.data.yolo_files import Description, describe, read_yolo
from edgecount_runtime.images import IMAGE_SUFFIXES

_SUFFIXES = {".csv", ".txt"}


class _Folders(NamedTuple):
    images: Path
    labels: Path
    masks: Path | None = None


def read(root: Path) -> Contents | None:
    return _contents(root, _find(root))


def read_side_by_side(root: Path) -> Contents | None:
    """Darknet's form, with each label file next to its image."""
    found = split_folders(root, lambda folder: labels_images(folder, _SUFFIXES, folder))
    return _contents(root, {name: _Folders(path, path) for name, path in found.items()})


def _contents(root: Path, found: dict[str, _Folders]) -> Contents | None:
    if not found:
        return None
    near = [folder for item in found.values() for folder in (item.labels, item.labels.parent)]
    inside = [folder for folder in near if folder.is_relative_to(root)]
    description = describe([root, *inside, *set_folders(root)[1:]])
    splits = {name: _read_split(folders, description) for name, folders in found.items()}
    return Contents(splits, _classes(used_keys(splits), description.names))


def _classes(used: set[str], names: dict[str, str]) -> dict[str, str]:
    """YOLO rows give a class's number, and CSV rows its name or nothing."""
    if used == {NO_CLASS}:
        return {}
    keys = sorted({*used, *names} - {NO_CLASS}, key=lambda key: natural_order(Path(key)))
    return {key: names.get(key, key) for key in keys}


def _find(root: Path) -> dict[str, _Folders]:
    found = _candidates(root)
    if not any(_holds_labels(folders.labels) for folders in found.values()):
        return {}
    if "test" in found and not entries(found["test"].labels) and len(found) > 1:
        del found["test"]  # it is often handed out without its labels
    return found


def _candidates(root: Path) -> dict[str, _Folders]:
    if (name := split_name(root.name)) and root.parent.name.lower() == "images":
        return {name: _inside(root.parents[1], root.name)}
    above = split_folders(root, lambda folder: child(folder, "images").is_dir())
    below = split_folders(child(root, "images"), Path.is_dir)
    if root in above.values() and "all" not in below:
        return {name: _inside(root, folder.name) for name, folder in below.items()}
    return {name: _inside(folder) for name, folder in above.items()}


def _holds_labels(folder: Path) -> bool:
    return folder.is_dir() and not has_file(folder, ".xml")  # that would be VOC


def _inside(folder: Path, split: str = "") -> _Folders:
    parts = [child(folder, name) for name in _Folders._fields]
    return _Folders(*(child(part, split) if split else part for part in parts))


def _read_split(folders: _Folders, description: Description) -> list[Labels]:
    files = Companions(folders.labels, _SUFFIXES)
    masks = None
    if folders.masks and entries(folders.masks):
        masks = Companions(folders.masks, IMAGE_SUFFIXES, "mask")

    def labels(stem: str, image: Path) -> Labels:
        path = files.get(stem)
        return Labels(
            image,
            _read_annotations(path, description) if path else Annotations(),
            masks.find(stem, image, "add a white one to count everywhere") if masks else None,
            group="/".join(PurePosixPath(stem).parts[:-1]),
            missing="" if path else files.expected(stem),
        )

    return [labels(stem, image) for stem, image in images_in(folders.images).items()]


def _read_annotations(path: Path, description: Description) -> Annotations:
    if path.suffix.lower() != ".csv":
        return read_yolo(path, description.key_point_values)
    given, numbers = read_points(path), {name: key for key, name in description.names.items()}
    return replace(given, keys=[numbers.get(name, name) for name in given.keys])
