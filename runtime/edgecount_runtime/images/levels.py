"""From 16 bits to 8, for cameras that fill only part of the range: 12-bit and thermal ones.

The mapping is fitted to fixed patches of the stored image before any tile is read, so neither the
tiling, the scale nor the file's format changes it.
"""

from collections.abc import Callable, Iterable
from itertools import islice

import numpy as np

Patch = tuple[int, int, int, int]  # left, top, width, height

LEVELS = 1 << 16
_SIDE = 32  # of a patch, in pixels
_ACROSS, _MOST = 16, 256  # patches along a side
_BATCH = 32  # patches
_ENOUGH = 4096  # samples; a mosaic that is mostly empty needs more patches to give them
_DEFECTS = 0.0001  # dead and hot pixels, at each end
_OBJECTS = 0.005  # what may be far brighter or darker than the ground, at each end
_NARROWEST = 64  # levels; any less is the noise of a flat scene, and is not blown up


def eight_bit_table(
    width: int, height: int, read: Callable[[list[Patch]], Iterable[np.ndarray]]
) -> np.ndarray:
    """The 8-bit level of each 16-bit one. `read` gives the patches' visible colour samples."""
    across = _ACROSS
    while True:
        patches = [
            (left, top, min(_SIDE, width - left), min(_SIDE, height - top))
            for top in _starts(height, across)
            for left in _starts(width, across)
        ]
        counts = _histogram(read(patches))
        if counts.sum() >= _ENOUGH or across * _SIDE >= max(width, height) or across >= _MOST:
            break
        across *= 4
    low, high = _range(counts)
    return ((np.arange(LEVELS) - low) * 256 // (high - low)).clip(0, 255).astype(np.uint8)


def _starts(length: int, most: int) -> list[int]:
    if length <= most * _SIDE:
        return list(range(0, length, _SIDE))
    return [number * (length - _SIDE) // (most - 1) for number in range(most)]


def _histogram(samples: Iterable[np.ndarray]) -> np.ndarray:
    counts = np.zeros(LEVELS, np.int64)
    remaining = iter(samples)
    while batch := list(islice(remaining, _BATCH)):
        counts += np.bincount(np.concatenate(batch, axis=None), minlength=LEVELS)
    counts[[0, -1]] = 0  # borders and missing data are written there
    return counts


def _range(counts: np.ndarray) -> tuple[int, int]:
    """The level that becomes black, and the first one past white."""
    used = np.flatnonzero(counts)
    if not len(used) or np.gcd.reduce(used) in (256, 257):  # 8 bits, widened
        return 0, LEVELS
    below = np.cumsum(counts) / counts.sum()
    shares = (_DEFECTS, _OBJECTS, 1 - _OBJECTS, 1 - _DEFECTS)
    low, dark, bright, high = map(int, np.searchsorted(below, shares))
    depth, bulk = 1 << max(high.bit_length(), 8), bright - dark
    fills = 2 * (high - low) >= depth and 16 * bulk >= depth
    if fills or depth == 256 or low == high:
        return 0, depth  # the camera's own bits, so its exposure is kept
    # A fire or an engine must not squeeze the rest of a thermal picture into a few levels.
    low, high = max(low, dark - bulk), min(high, bright + bulk) + 1
    margin = max(_NARROWEST - (high - low), 0) // 2
    return low - margin, high + margin
