"""`labelling.json`, which says that a model made a set's labels, and which a person reviewed."""

import os
from dataclasses import dataclass
from pathlib import Path

import msgspec

from edgecount.data.credits import add_credits
from edgecount.data.folders import child, set_folders
from edgecount.data.text import read_text
from edgecount_runtime.bundle import Provenance
from edgecount_runtime.errors import EdgecountError, one_line
from edgecount_runtime.system import write_file

_NAME = "labelling.json"


class _Stored(msgspec.Struct):
    labelled_by: str
    reviewed: list[str] = []  # paths of images, from the file's folder


@dataclass(frozen=True)
class Labelling:
    path: Path
    labelled_by: str
    reviewed: frozenset[str]

    def name_of(self, image: str | os.PathLike[str]) -> str:
        return Path(os.path.relpath(image, self.path.parent)).as_posix()

    def covers(self, image: Path) -> bool:
        """Whether an image's labels are still the model's word alone."""
        return self.name_of(image) not in self.reviewed


def read_labelling(root: Path) -> Labelling | None:
    path = next(filter(Path.is_file, (child(folder, _NAME) for folder in set_folders(root))), None)
    if path is None:
        return None
    try:
        stored = msgspec.json.decode(read_text(path), type=_Stored)
    except (msgspec.DecodeError, RecursionError) as error:
        raise EdgecountError(
            f'{path}: {one_line(error)}; expected {{"labelled_by": "...", "reviewed": [...]}}'
        ) from error
    return Labelling(path, stored.labelled_by, frozenset(stored.reviewed))


def mark_model_labelled(
    root: str | os.PathLike[str], labelled_by: str, provenance: Provenance | None = None
) -> None:
    """Record that a model made a data set's labels. Images that were reviewed stay so.

    Args:
        root: The data set's folder.
        labelled_by: The model's name, for summaries and `evaluate` to show.
        provenance: The model's licences and credits, which pass to what is trained on its labels.
    """
    if not labelled_by:
        raise EdgecountError("`labelled_by` is empty; give the name of the model")
    earlier = read_labelling(Path(root))
    path = earlier.path if earlier else Path(root, _NAME)
    _write(path, labelled_by, earlier.reviewed if earlier else frozenset())
    if provenance is not None:
        add_credits(Path(root), provenance)


def mark_reviewed(
    root: str | os.PathLike[str], image: str | os.PathLike[str], reviewed: bool = True
) -> None:
    """Record that a person has checked one image's labels. A set that people labelled needs none.

    Args:
        root: The data set's folder.
        image: The image's path, as `Sample.image` gives it.
        reviewed: False takes the mark away again.
    """
    if not Path(image).is_file():
        raise EdgecountError(f"{image}: no such file; give `image` as the path of an image")
    if labelling := read_labelling(Path(root)):
        name = {labelling.name_of(image)}
        names = labelling.reviewed | name if reviewed else labelling.reviewed - name
        _write(labelling.path, labelling.labelled_by, names)


def _write(path: Path, labelled_by: str, reviewed: frozenset[str]) -> None:
    text = msgspec.json.encode(_Stored(labelled_by, sorted(reviewed)))
    write_file(path, msgspec.json.format(text) + b"\n")
