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
from edgecount.data.key_points import key_point_values
from edgecount.data.labels import NO_CLASS, Annotations, Contents, Labels, used_keys
from edgecount.data.point_files import read_points
from edgecount.data.yolo_files import Description, describe, read_yolo
from edgecount.data.yolo_splits import described_places, regrouped
from edgecount_runtime.images import IMAGE_SUFFIXES

_SUFFIXES = {".csv", ".txt"}


class _Folders(NamedTuple):
    images: Path
    labels: Path
    masks: Path | None = None


def read(root: Path) -> Contents | None:
    return _contents(root, list(_find(root).items()) or _described(root))


def read_side_by_side(root: Path) -> Contents | None:
    """Darknet's form, with each label file next to its image."""

    def holds_data(folder: Path) -> bool:
        return labels_images(folder, _SUFFIXES, folder)

    found = split_folders(root, holds_data) or split_folders(child(root, "obj"), holds_data)
    return _contents(root, [(name, _Folders(path, path)) for name, path in found.items()])


def _contents(root: Path, found: list[tuple[str, _Folders]]) -> Contents | None:
    if not found:
        return None
    near = [folder for _, item in found for folder in (item.labels, item.labels.parent)]
    inside = [folder for folder in near if folder.is_relative_to(root)]
    description = describe([root, *inside, *set_folders(root)[1:]])
    splits: dict[str, list[Labels]] = {}
    for name, folders in found:
        splits.setdefault(name, []).extend(_read_split(folders, description))
    splits = regrouped(root, splits, description.splits)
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


def _described(root: Path) -> list[tuple[str, _Folders]]:
    """Folders of any name, such as `monday/images`, that `data.yaml` gives to the splits."""
    places = described_places(root, describe([root]).splits)
    folders = dict.fromkeys(place for found in places.values() for place in found)
    named = [folder for folder in folders if folder.name.lower() == "images"]
    return [("all", _inside(folder.parent)) for folder in named]


def _candidates(root: Path) -> dict[str, _Folders]:
    if (name := split_name(root.name)) and root.parent.name.lower() == "images":
        return {name: _inside(root.parents[1], root.name)}
    above = split_folders(root, lambda folder: child(folder, "images").is_dir())
    below = split_folders(child(root, "images"), Path.is_dir)
    if root in above.values() and "all" not in below:
        return {name: _inside(root, folder.name) for name, folder in below.items()}
    return {name: _inside(folder) for name, folder in above.items()}


def _holds_labels(folder: Path) -> bool:
    is_labelme = has_file(folder, ".json") and not any(has_file(folder, s) for s in _SUFFIXES)
    return folder.is_dir() and not is_labelme and not has_file(folder, ".xml")  # that is VOC


def _inside(folder: Path, split: str = "") -> _Folders:
    parts = [child(folder, name) for name in _Folders._fields]
    return _Folders(*(child(part, split) if split else part for part in parts))


def _read_split(folders: _Folders, description: Description) -> list[Labels]:
    files = Companions(folders.labels, _SUFFIXES)
    images, masks = images_in(folders.images), None
    if description.key_point_values is None:
        found = (path for path in map(files.get, images) if path and path.suffix.lower() != ".csv")
        description = replace(description, key_point_values=key_point_values(found))
    if folders.masks and entries(folders.masks):
        masks = Companions(folders.masks, IMAGE_SUFFIXES, "mask")

    def labels(stem: str, image: Path) -> Labels:
        path = files.get(stem)
        mask = masks.get(stem) if masks else None
        if masks and path:  # an image that nobody has labelled yet needs none
            mask = masks.find(stem, image, "add a white one to count everywhere")
        return Labels(
            image,
            _read_annotations(path, description) if path else Annotations(),
            mask,
            group="/".join(PurePosixPath(stem).parts[:-1]),
            missing="" if path else files.expected(stem),
        )

    return [labels(stem, image) for stem, image in images.items()]


def _read_annotations(path: Path, description: Description) -> Annotations:
    if path.suffix.lower() != ".csv":
        return read_yolo(path, description.key_point_values or 0)
    given, numbers = read_points(path), {name: key for key, name in description.names.items()}
    return replace(given, keys=[numbers.get(name, name) for name in given.keys])
