"""MATLAB files, in which older benchmarks keep their dots and masks."""

from pathlib import Path

import numpy as np

from edgecount.data.labels import PERSON, Annotations
from edgecount_runtime.errors import EdgecountError, one_line, require

_WORLDEXPO_FRAME = (576, 720)


def read_variable(path: Path, name: str) -> np.ndarray:
    scipy_io = require("scipy.io", "train")
    try:
        try:
            variables = scipy_io.loadmat(path, variable_names=[name])
        except NotImplementedError:  # MATLAB 7.3, as some of WorldExpo'10's files are
            variables = _read_hdf5(path, name)
    except EdgecountError:
        raise
    except Exception as error:  # a damaged file raises whatever the parser trips over
        raise EdgecountError(
            f"{path}: unreadable MATLAB file ({one_line(error)}); copy it again"
        ) from error
    if name not in variables:
        raise EdgecountError(f"{path}: holds no variable '{name}'; copy it again")
    return variables[name]


def _read_hdf5(path: Path, name: str) -> dict[str, np.ndarray]:
    with require("h5py", "train").File(path) as file:
        if name not in file:
            return {}
        is_empty = file[name].attrs.get("MATLAB_empty")  # it then holds its shape
        return {name: np.zeros((0, 0)) if is_empty else file[name][()].T}


def read_dots(path: Path, name: str) -> Annotations:
    return as_dots(path, read_variable(path, name))


def as_dots(path: Path, locations: np.ndarray) -> Annotations:
    """People, from a variable of that file with rows of x, y."""
    if locations.dtype.kind not in "fiu" or (locations.size and locations.shape[1:] != (2,)):
        raise EdgecountError(f"{path}: the locations are not rows of x, y; copy it again")
    if len(bad := np.argwhere(~np.isfinite(locations))):
        raise EdgecountError(f"{path}, location {bad[0, 0] + 1}: not a number; correct it")
    return Annotations.dots(locations, PERSON)


def read_frames(path: Path, folder: Path, images: int) -> list[Annotations]:
    """The people in each frame of a clip of UCSD's or Mall's, whose images are in `folder`."""
    try:
        # Each row is x, y and, in UCSD, the frame's number.
        frames = [np.atleast_2d(f["loc"][0, 0])[:, :2] for f in read_variable(path, "frame").flat]
    except (IndexError, TypeError, ValueError) as error:
        raise EdgecountError(f"{path}: its frames have no locations; copy it again") from error
    if len(frames) != images:
        raise EdgecountError(
            f"{path} labels {len(frames)} frames, and {folder} holds {images}; copy both again"
        )
    return [as_dots(path, points) for points in frames]


def read_region(path: Path) -> np.ndarray:
    """WorldExpo'10's outline, UCSD's `roi.mask`, or else TRANCOS's `BW`."""
    if path.name.lower() == "roi.mat":
        return _fill_outline(path)
    if "_roi_" not in path.name:
        return read_variable(path, "BW") != 0
    try:
        return read_variable(path, "roi")["mask"][0, 0] != 0
    except (IndexError, ValueError) as error:
        raise EdgecountError(f"{path}: roi holds no mask; copy it again") from error


def _fill_outline(path: Path) -> np.ndarray:
    import cv2  # slow to import, and most data sets have no outline

    xs, ys = (read_variable(path, f"maskVertices{axis}Coordinates").ravel() for axis in "XY")
    numeric = {xs.dtype.kind, ys.dtype.kind} <= set("fiu")
    if not (numeric and len(xs) == len(ys) >= 3 and np.isfinite([xs, ys]).all()):
        raise EdgecountError(f"{path}: its vertices are no outline; copy it again")
    corners = np.column_stack([xs, ys]).round().astype(np.int32)
    return cv2.fillPoly(np.zeros(_WORLDEXPO_FRAME, np.uint8), [corners], (1,)) != 0
