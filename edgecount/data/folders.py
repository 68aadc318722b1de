"""Finding splits and label files, whatever the case of their names."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from decimal import Decimal
from pathlib import Path

from edgecount_runtime.errors import EdgecountError
from edgecount_runtime.images import IMAGE_SUFFIXES, list_images

_SPLIT = re.compile(
    r"(?:visdrone\d*-det-|obj_)?(train|val|test)(?:ing|id|idation)?(?:[_-]data|-dev|\d{4})?"
)


def split_name(name: str) -> str | None:
    """`train`, `val` or `test`, if a folder or file of this name holds that split."""
    match = _SPLIT.fullmatch(name.lower())
    return match[1] if match else None


def split_in_name(name: str) -> str | None:
    """The split that a name such as `instances_val2017` or `autosplit_train` mentions."""
    return next(filter(None, map(split_name, re.split(r"[_. -]", name))), None)


def absolute(path: Path) -> Path:
    """Splits are known by name, so "." needs its own, and a link must not take its target's."""
    return Path(os.path.abspath(path))  # noqa: PTH100


def entries(folder: Path) -> list[Path]:
    """What a folder holds, without hidden entries; nothing if it is no folder."""
    if not folder.is_dir():
        return []
    return sorted(path for path in folder.iterdir() if not path.name.startswith("."))


def child(folder: Path, *names: str) -> Path:
    """The first of these entries that exists in any case, or else where the first would be."""
    present = {path.name.lower(): path for path in entries(folder)}
    found = (present[name.lower()] for name in names if name.lower() in present)
    return next(found, folder / names[0])


def has_file(folder: Path, suffix: str) -> bool:
    return any(path.suffix.lower() == suffix for path in entries(folder))


def labels_images(labels: Path, suffixes: Collection[str], images: Path) -> bool:
    """Whether a file in `labels` is named after an image, which a stray file is not."""
    stems = {path.stem for path in entries(labels) if path.suffix.lower() in suffixes}
    return bool(stems) and any(
        path.stem in stems and path.suffix.lower() in IMAGE_SUFFIXES for path in entries(images)
    )


def by_split(paths: Iterable[tuple[str | None, Path]]) -> dict[str, Path]:
    """The paths that belong to a split. Two for one split would hide one of them."""
    splits: dict[str, Path] = {}
    for name, path in paths:
        if name and splits.setdefault(name, path) != path:
            raise EdgecountError(
                f"{splits[name]} and {path} both hold the split '{name}'; keep only one"
            )
    return splits


def own_split(folder: Path) -> str:
    return split_name(folder.name) or "all"


def split_folders(root: Path, holds_data: Callable[[Path], bool]) -> dict[str, Path]:
    """The split folders in `root` that hold data, or else `root` itself if it does."""
    named = [path for path in entries(root) if split_name(path.name) and holds_data(path)]
    if named:
        return by_split((split_name(path.name), path) for path in named)
    return {own_split(root): root} if holds_data(root) else {}


def set_folders(root: Path) -> list[Path]:
    """Where files about the whole set may lie: in `root`, and above it if it is one split."""
    if not split_name(root.name):
        return [root]
    return [root, root.parents[1] if root.parent.name.lower() == "images" else root.parent]


def notes_about(root: Path, folder: Path, name: str) -> list[Path]:
    """The files of this name that speak of a folder's images, the nearest first.

    They lie in it or above it, or likewise among its labels, where `count --points` writes them.
    """
    images = labels = top = set_folders(absolute(root))[-1]
    folders, folder = [top], absolute(folder)
    for part in folder.relative_to(top).parts if folder.is_relative_to(top) else ():
        images /= part
        labels = child(labels, "labels") if part.lower() == "images" else labels / part
        folders += [images, labels]
    # Not by listing each folder, which a set of many flights would do very often.
    spellings = name, name.capitalize(), name.upper()
    paths = (each / spelt for each in dict.fromkeys(reversed(folders)) for spelt in spellings)
    return list(filter(os.path.isfile, paths))


def natural_order(path: Path) -> list[str | Decimal]:
    """Sorts frame 9 before frame 10, so that neighbouring frames stay neighbours."""
    parts = re.split(r"(\d+)", path.as_posix())
    return [Decimal(part) if index % 2 else part for index, part in enumerate(parts)]


def images_in(folder: Path) -> dict[str, Path]:
    """The images in and below a folder, by their path from it without the suffix."""
    images: dict[str, Path] = {}
    for path in sorted(list_images(folder), key=natural_order):
        if (other := images.setdefault(_stem(path, folder), path)) != path:
            raise EdgecountError(f"{other} and {path.name} would share a label file; rename one")
    return images


class Companions:
    """A folder of files that each belong to the image of the same name."""

    def __init__(self, folder: Path, suffixes: Collection[str], kind: str = "label file") -> None:
        self._folder, self._suffixes, self._kind = folder, sorted(suffixes), kind
        self._files: defaultdict[str, list[Path]] = defaultdict(list)
        for path in sorted(folder.rglob("*")):
            if path.suffix.lower() in suffixes:
                self._files[_stem(path, folder).lower()].append(path)

    def get(self, stem: str) -> Path | None:
        found = self._files.get(stem.lower(), [])
        found = [path for path in found if path.stem == Path(stem).name] or found
        if len(found) > 1:
            raise EdgecountError(f"{found[0]} and {found[1].name} are for one image; remove one")
        return found[0] if found else None

    def find(self, stem: str, image: Path, remedy: str = "add one, or remove the image") -> Path:
        if (path := self.get(stem)) is None:
            raise EdgecountError(f"{image} has no {self.expected(stem)}; {remedy}")
        return path

    def expected(self, stem: str) -> str:
        return f"{self._kind} ({self._folder / stem}{' or '.join(self._suffixes)})"


def paired(images: Path, labels: Path, suffix: str, name: str = "{}") -> list[tuple[Path, Path]]:
    """Each image with the label file that it must have. `name` makes that of the image's."""
    files = Companions(labels, {suffix})
    return [(path, files.find(name.format(stem), path)) for stem, path in images_in(images).items()]


def _stem(path: Path, folder: Path) -> str:
    return path.relative_to(folder).with_suffix("").as_posix()
