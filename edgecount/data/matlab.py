"""MATLAB files, in which older benchmarks keep their dots and masks."""

from pathlib import Path

import numpy as np

from edgecount.data.labels import Annotations
from edgecount_runtime.errors import EdgecountError, one_line, require


def read_variable(path: Path, name: str) -> np.ndarray:
    scipy_io = require("scipy.io", "train")
    try:
        variables = scipy_io.loadmat(path, variable_names=[name])
    except Exception as error:  # a damaged file raises whatever the parser trips over
        raise EdgecountError(
            f"{path}: unreadable MATLAB file ({one_line(error)}); copy it again"
        ) from error
    if name not in variables:
        raise EdgecountError(f"{path}: holds no variable '{name}'; copy it again")
    return variables[name]


def read_dots(path: Path, locations: np.ndarray) -> Annotations:
    """People, from a variable of that file with rows of x, y."""
    if locations.dtype.kind not in "fiu" or (locations.size and locations.shape[1:] != (2,)):
        raise EdgecountError(f"{path}: the locations are not rows of x, y; copy it again")
    if len(bad := np.argwhere(~np.isfinite(locations))):
        raise EdgecountError(f"{path}, location {bad[0, 0] + 1}: not a number; correct it")
    return Annotations.dots(locations, "person")


def read_region(path: Path) -> np.ndarray:
    """UCSD's `roi.mask`, or else TRANCOS's `BW`."""
    if "_roi_" not in path.name:
        return read_variable(path, "BW") != 0
    try:
        return read_variable(path, "roi")["mask"][0, 0] != 0
    except (IndexError, ValueError) as error:
        raise EdgecountError(f"{path}: roi holds no mask; copy it again") from error
