"""Where the studio keeps its work on a source, so that every command finds it."""

import hashlib
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from edgecount.data.folders import entries, set_folders, split_name
from edgecount.data.labelling import read_labelling
from edgecount.data.samples import Dataset
from edgecount_runtime.system import decode_versioned, write_file

_SUFFIX, _NOTES, _VERSION = ".studio", ".studio.json", 1


class StudioNotes(msgspec.Struct):
    """What the studio remembers of a folder, beside its labels and zones."""

    format_version: int = _VERSION
    classes: list[str] = []  # in the order of their keys and colours, with or without dots
    zones: str | None = None  # the file that was last opened, from the folder
    # By zones file: ground points that do not fit a plane yet, and would make commands refuse it.
    ground: dict[str, list[dict[str, Any]]] = {}
    # By zones file: its SHA-256 and its shapes' ids, which a page's unsaved commands refer to.
    shapes: dict[str, tuple[str, list[str]]] = {}
    videos: dict[str, str] = {}  # by a digest of each video, how its frames' names begin
    shows_adapted: bool = False
    copied: str | None = None  # the `fingerprint` of the labels that the folder began as

    @classmethod
    def read(cls, root: Path) -> "StudioNotes":
        path = root / _NOTES
        return decode_versioned(path.read_bytes(), cls, _VERSION, path) if path.is_file() else cls()

    def write(self, root: Path) -> None:
        write_file(root / _NOTES, msgspec.json.encode(self))


def studio_folder(source: Path) -> Path:
    """`NAME.studio`, whether or not it exists yet. It may be given itself."""
    source = source.resolve()
    if source.suffix != _SUFFIX or source.is_file():
        return source.parent / f"{source.name}{_SUFFIX}"
    return source


def studio_work(source: Path) -> Path:
    """The folder in which the studio has saved labels for `source`, or else `source` itself."""
    for whole in set_folders(source.resolve()) if source.exists() else ():
        if not (own := studio_folder(whole)).is_dir():
            continue
        _mend_links(own)
        if own == whole or not read_labelling(own, own):
            break
        if whole == source.resolve():
            return own
        for name in (source.name, split_name(source.name)):
            if name and (split := own / "images" / name).is_dir():
                return split
    return source


def is_studios(root: Path) -> bool:
    """Whether an image with no labels is merely one that nobody has come to yet."""
    return any(each.suffix == _SUFFIX or (each / _NOTES).is_file() for each in set_folders(root))


def fingerprint(dataset: Dataset) -> str:
    """It changes when a label does, and not when the folder is moved or copied."""
    digest = hashlib.sha256()
    for sample in (sample for split in dataset.splits.values() for sample in split):
        objects = sample.objects
        table = np.column_stack([objects.xy.round(1), objects.class_id]).astype("<f4")
        digest.update(table.tobytes() + b"\n")
    return digest.hexdigest()[:16]


def _mend_links(root: Path) -> None:
    """Its images may be links to the source by name, and the two may have been renamed together."""
    source, images = root.with_suffix(""), root / "images"
    if source.is_dir() and images.is_symlink():
        links = {images: Path("..", source.name)}
    elif source.is_file():
        links = dict.fromkeys(filter(Path.is_symlink, entries(images)), Path("../..", source.name))
    else:
        return
    for link, target in links.items():
        if (old := link.readlink()) != target and old.parent == target.parent:
            link.unlink()
            link.symlink_to(target)
