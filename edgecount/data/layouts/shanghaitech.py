"""ShanghaiTech parts A and B: one dot for each head, in MATLAB files."""

from pathlib import Path

import numpy as np

from edgecount.data.folders import child, has_file, paired, split_folders
from edgecount.data.labels import Annotations, Contents, Labels
from edgecount.data.matlab import as_dots, read_variable
from edgecount_runtime.bundle import Provenance
from edgecount_runtime.errors import EdgecountError

PROVENANCE = Provenance(("LicenseRef-ShanghaiTech",), ("ShanghaiTech: Zhang et al., CVPR 2016",))


def read(root: Path) -> Contents | None:
    folders = split_folders(root, lambda folder: has_file(_truth(folder), ".mat"))
    return Contents.crowd({name: _read_split(folder) for name, folder in folders.items()})


def _truth(folder: Path) -> Path:
    return child(folder, "ground_truth", "ground-truth")


def _read_split(folder: Path) -> list[Labels]:
    pairs = paired(child(folder, "images"), _truth(folder), ".mat", "GT_{}")
    return [Labels(image, _read_heads(path)) for image, path in pairs]


def _read_heads(path: Path) -> Annotations:
    try:
        points = np.asarray(read_variable(path, "image_info")[0, 0][0, 0][0], float)
    except (IndexError, TypeError, ValueError) as error:
        raise EdgecountError(f"{path}: image_info has no locations; copy it again") from error
    return as_dots(path, points)
