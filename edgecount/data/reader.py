"""From a folder to a Dataset."""

import os
from collections.abc import Sequence
from pathlib import Path

from edgecount.data.classes import choose_classes
from edgecount.data.credits import read_credits
from edgecount.data.labels import Contents
from edgecount.data.layouts import LAYOUTS, Layout
from edgecount.data.placement import place
from edgecount.data.samples import Dataset
from edgecount_runtime.errors import EdgecountError


class UnlabelledFolderError(EdgecountError):
    """A folder is in no known layout, as opposed to being a faulty data set."""


def read_dataset(root: str | Path, classes: Sequence[str] | None = None) -> Dataset:
    """Read a folder of labelled images, or one of its splits, in any recognised layout.

    `classes` are names or numbers. The default is all of them; for VisDrone, its vehicles.
    """
    # Splits are known by name, so "." needs its own, and a link must not take its target's.
    root = Path(os.path.abspath(root))  # noqa: PTH100
    layout, contents = _recognise(root)
    asked = [classes] if isinstance(classes, str) else classes or layout.default_classes
    chosen = choose_classes(root, contents.classes, asked) if asked else None
    keys = [key for key in contents.classes if chosen is None or key in chosen]
    splits = {
        name: [place(labels, chosen, keys) for labels in contents.splits[name]]
        for name in ("train", "val", "test", "all")
        if contents.splits.get(name)
    }
    if not splits:
        raise EdgecountError(f"{root} has no images; add JPEG, PNG, TIFF or WebP files")
    provenance = layout.provenance | read_credits(root)
    names = tuple(contents.classes[key] for key in keys)
    return Dataset(root, layout.name, splits, provenance, layout.holdout_rule, layout.crowds, names)


def _recognise(root: Path) -> tuple[Layout, Contents]:
    exists = root.is_dir()
    try:
        for layout in (layout for layout in LAYOUTS if exists or layout.has_folds):
            if (contents := layout.read(root)) is not None:
                return layout, contents
    except OSError as error:
        raise EdgecountError(
            f"{error.filename}: cannot be read ({error.strerror}); check it"
        ) from error
    if not exists:
        raise EdgecountError(f"{root}: no such folder; give a folder of labelled images")
    names = ", ".join(layout.name for layout in LAYOUTS)
    raise UnlabelledFolderError(
        f"{root}: no labelled images recognised; expected images/ and labels/ (x,y CSV or YOLO "
        f"text), here or in train/, val/ and test/, or another known layout ({names})"
    )
