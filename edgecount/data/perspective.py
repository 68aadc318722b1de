"""Perspective maps, which give the pixels per metre at each place in a fixed camera's view."""

import functools
from pathlib import Path

import numpy as np

from edgecount.data.matlab import read_variable
from edgecount.data.samples import Sample
from edgecount_runtime.errors import EdgecountError, one_line

MALL_MAP = "perspective_roi.mat"
# Mall's map holds weights of area and no unit. Where it is 1, an adult is about 110 px tall.
_MALL_PIXELS_PER_METRE = 65.0


def own_map_paths(sample: Sample) -> list[Path]:
    """Where a user may put a map: for the image, or for its folder, which is a fixed camera's."""
    return [sample.image.with_suffix(".perspective.npy"), sample.image.with_name("perspective.npy")]


def read_perspective(sample: Sample) -> np.ndarray | None:
    """The user's map or else the benchmark's, which covers the image at any resolution."""
    path = next((path for path in own_map_paths(sample) if path.is_file()), sample.perspective)
    return _read_map(path, path.stat().st_mtime_ns) if path else None


@functools.lru_cache(maxsize=1)
def _read_map(path: Path, _changed: int) -> np.ndarray:
    try:
        scale = _values(path).astype(float)
    except (ValueError, TypeError, EOFError, AttributeError) as error:
        raise EdgecountError(f"{path} is unreadable ({one_line(error)}); use numpy.save") from error
    if scale.ndim != 2 or not scale.size or not (np.isfinite(scale) & (scale >= 0)).all():
        raise EdgecountError(f"{path} must hold rows × columns of pixels per metre; correct it")
    return scale


def _values(path: Path) -> np.ndarray:
    if path.suffix == ".npy":
        return np.load(path)
    if path.name.lower() == MALL_MAP:
        return _MALL_PIXELS_PER_METRE / np.sqrt(read_variable(path, "pMapN"))
    return read_variable(path, "pMap").clip(min=0)  # a fitted line, which may cross the horizon
