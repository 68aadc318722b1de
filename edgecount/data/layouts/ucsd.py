"""UCSD pedestrians: ten clips of 200 frames, with dots and a walkway mask in MATLAB files."""

import re
from pathlib import Path

from edgecount.data.folders import images_in
from edgecount.data.labels import Contents, Labels
from edgecount.data.matlab import read_frames
from edgecount_runtime.bundle import Provenance
from edgecount_runtime.errors import EdgecountError

PROVENANCE = Provenance(
    ("LicenseRef-UCSD",), ("UCSD pedestrians: Chan, Liang and Vasconcelos, CVPR 2008",)
)
IMAGE_NAMES = re.compile(r"vidf1_33_\d{3}_f\d{3}")
_TRAINING_CLIPS = range(3, 7)  # frames 601 to 1400


def read(root: Path) -> Contents | None:
    """The frames and the labels come in two archives, so each is looked for a few levels down."""
    mask = _find(root, "vidf1_33_roi_mainwalkway.mat")
    if mask is None:
        return None
    splits: dict[str, list[Labels]] = {"train": [], "test": []}
    for clip in range(10):
        name = f"vidf1_33_{clip:03}"
        folder = _find(root, f"{name}.y")
        if folder is None:
            raise EdgecountError(f"{root} has no folder {name}.y; unpack UCSD's frames into it")
        labels = _read_clip(folder, mask.with_name(f"{name}_frame_full.mat"), mask)
        splits["train" if clip in _TRAINING_CLIPS else "test"] += labels
    return Contents.crowd(splits)


def _find(root: Path, name: str) -> Path | None:
    return next((path for depth in range(4) for path in root.glob("*/" * depth + name)), None)


def _read_clip(folder: Path, path: Path, mask: Path) -> list[Labels]:
    images = list(images_in(folder).values())
    return [
        Labels(image, dots, mask, group=folder.name)
        for image, dots in zip(images, read_frames(path, folder, len(images)), strict=True)
    ]
