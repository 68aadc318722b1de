"""`labelling.json`, which says that a model made a set's labels, and which a person reviewed."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec

from edgecount.data.credits import add_credits
from edgecount.data.folders import notes_about
from edgecount.data.text import read_json, write_json
from edgecount_runtime.bundle import Provenance
from edgecount_runtime.errors import EdgecountError

_NAME, _EXPECTED = "labelling.json", 'expected {"labelled_by": "...", "reviewed": [...]}'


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


def read_labelling(root: Path, folder: Path | None = None) -> Labelling | None:
    """The nearest that speaks of a folder of images, which by default is the set's `images`."""
    paths = notes_about(root, folder or root / "images", _NAME)
    if not paths:
        return None
    stored = read_json(paths[0], _Stored, "not valid", _EXPECTED)
    return Labelling(paths[0], stored.labelled_by, frozenset(stored.reviewed))


def model_labelled(root: Path, images: Sequence[Path]) -> tuple[set[Path], str]:
    """The images whose labels are a model's word alone, and the names of the models."""
    found = {folder: read_labelling(root, folder) for folder in {image.parent for image in images}}
    covered = {image for image in images if (own := found[image.parent]) and own.covers(image)}
    return covered, ", ".join(sorted({own.labelled_by for own in found.values() if own}))


def mark_model_labelled(
    root: str | os.PathLike[str],
    labelled_by: str,
    provenance: Provenance | None = None,
    reviewed: Sequence[Path] = (),
) -> None:
    """Record that a model made a data set's labels. Images that were reviewed stay so.

    Args:
        root: The data set's folder.
        labelled_by: The model's name, for summaries and `evaluate` to show.
        provenance: The model's licences and credits, which pass to what is trained on its labels.
        reviewed: Images whose labels are a person's all the same.
    """
    if not labelled_by:
        raise EdgecountError("`labelled_by` is empty; give the name of the model")
    earlier = read_labelling(Path(root), Path(root))
    path = earlier.path if earlier else Path(root, _NAME)
    known = earlier or Labelling(path, labelled_by, frozenset())
    write_json(path, _Stored(labelled_by, sorted({*known.reviewed, *map(known.name_of, reviewed)})))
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
    if labelling := read_labelling(Path(root), Path(image).parent):
        name = {labelling.name_of(image)}
        names = labelling.reviewed | name if reviewed else labelling.reviewed - name
        write_json(labelling.path, _Stored(labelling.labelled_by, sorted(names)))
