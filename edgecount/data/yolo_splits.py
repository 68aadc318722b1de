"""YOLO's splits where folders do not show them: named in `data.yaml`, or in lists of images."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path, PurePosixPath

from edgecount.data.folders import by_split, entries, split_name
from edgecount.data.image_index import ImageIndex
from edgecount.data.labels import Labels
from edgecount.data.text import read_lines
from edgecount_runtime.errors import EdgecountError

Splits = dict[str, list[Labels]]


def described_places(root: Path, described: Mapping[str, Sequence[str]]) -> dict[str, list[Path]]:
    """Each split's folders and lists that are there. Without a description, the usual lists."""
    if not described:
        lists = (path for path in entries(root) if path.suffix.lower() == ".txt")
        named = by_split((split_name(p.stem.removeprefix("autosplit_")), p) for p in lists)
        return {split: [path] for split, path in named.items()}
    places = {
        split: [place for name in names if (place := _resolve(root, name))]
        for split, names in described.items()
    }
    return {split: found for split, found in places.items() if found}


def _resolve(root: Path, name: str) -> Path | None:
    """The longest ending of a path that lies in `root`: its start is often another machine's."""
    parts = [
        part for part in PurePosixPath(name.replace("\\", "/")).parts if part not in ("/", "..")
    ]
    paths = (root.joinpath(*parts[start:]) for start in range(len(parts)))
    return next(filter(os.path.exists, paths), None)


def regrouped(root: Path, splits: Splits, described: Mapping[str, Sequence[str]]) -> Splits:
    """Folders that are named as splits stand, unless the description names lists in their place."""
    names_lists = any(name.endswith(".txt") for names in described.values() for name in names)
    if split_name(root.name) or not (names_lists or list(splits) == ["all"]):
        return splits
    every = [labels for split in splits.values() for labels in split]
    index = ImageIndex(labels.image for labels in every)
    places = described_places(root, described)
    lost = sorted({"train", "val"} & described.keys() - places.keys())
    if lost and any(place.is_file() for found in places.values() for place in found):
        raise EdgecountError(
            f"{root}: its {lost[0]} split, {described[lost[0]][0]}, is missing; "
            "add it, or take it out of the description"
        )
    members = {
        split: {image for place in places[split] for image in _images(place, index)}
        for split in ("train", "val", "test")
        if split in places
    }
    # People often name one folder for every split. Otherwise, no image that is judged is learnt.
    distinct = {split: s for split, s in members.items() if s and s != members.get("train")}
    if train := members.get("train", set()).difference(*distinct.values()):
        distinct["train"] = train
    if all(len(images) == len(every) for images in distinct.values()):
        return splits
    return {
        split: [labels for labels in every if labels.image in images]
        for split, images in distinct.items()
    }


def _images(place: Path, index: ImageIndex) -> list[Path]:
    if place.is_dir():
        return [image for image in index.images if image.is_relative_to(place)]
    images = []
    for line in read_lines(place):
        if (image := index.find(line.text)) is None:
            raise line.error(f"there is no image {line.text.strip()!r}; add it, or remove the line")
        images.append(image)
    return images
