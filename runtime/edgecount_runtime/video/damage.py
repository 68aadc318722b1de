"""Telling a garbled picture. A decoder makes up what it lacks, and OpenCV does not say when."""

import cv2
import numpy as np

_WIDEST = 640  # frames are judged on a sample of their pixels
_SMALLEST = 32  # pixels a side; less shows too little to judge
_SMEARED_SHARE = 0.12  # of the height
_WILDEST_HUES = 50  # the usual change of a colour difference from one sample to the next
_BLOCK = 32  # pixels a side
_UNDECODED_GREY = 130  # what a decoder starts from, once it is converted
_LARGEST_MASK = 0.9  # of the picture; a privacy mask may have that very grey


def is_garbled(frame: np.ndarray, grey: np.ndarray) -> bool:
    """`grey` is the brightness of every so many of the frame's pixels, with none averaged."""
    return _is_smeared(grey) or _has_false_colours(frame)


def starts_badly(frame: np.ndarray, is_key: bool) -> bool:
    """Whether a decoder's BGR frame, which the next ones are built on, was damaged on its way."""
    step = -(-frame.shape[1] // _WIDEST)
    size = (-(-frame.shape[1] // step), -(-frame.shape[0] // step))
    grey = cv2.cvtColor(
        cv2.resize(frame, size, interpolation=cv2.INTER_NEAREST), cv2.COLOR_BGR2GRAY
    )
    if not is_key and abs(np.median(grey) - _UNDECODED_GREY) <= 2:  # it had nothing to build on
        return True
    if np.mean(grey == _UNDECODED_GREY) > _LARGEST_MASK:
        return True
    return is_garbled(frame, grey) or _is_patchwork(frame[..., 1])


def _is_patchwork(green: np.ndarray) -> bool:
    """An H.265 decoder reads on past a hole, and makes up blocks that do not meet each other."""

    def breaks(plane: np.ndarray, first: int) -> float:
        after = plane[first::_BLOCK, ::4].astype(np.int16)
        return float(np.mean(np.abs(after - plane[first - 1 :: _BLOCK, ::4][: len(after)]) > 24))

    return min(green.shape) >= 4 * _BLOCK and all(
        breaks(plane, _BLOCK) > 0.05 + 1.5 * breaks(plane, _BLOCK + 8) for plane in (green, green.T)
    )


def _has_false_colours(frame: np.ndarray) -> bool:
    """Whether it ends in the green of memory never written, or has a band of random hues."""
    if frame.shape[2:] != (3,) or min(frame.shape[:2]) < _SMALLEST:
        return False
    if (np.abs(frame[-8:, -32:] - np.array([0, 135, 0])) <= 1).all():
        return True
    grid = cv2.resize(frame, (32, 32), interpolation=cv2.INTER_NEAREST).astype(int)
    jumps = np.abs(np.diff(grid[..., :2] - grid[..., 1:], axis=1)).reshape(4, -1)
    if jumps.sum(axis=1).max() <= _WILDEST_HUES * jumps.shape[1] / 2:  # medians are slow
        return False
    return bool(np.median(jumps, axis=1).max() > _WILDEST_HUES)


def _is_smeared(grey: np.ndarray) -> bool:
    """Whether the last good row is drawn out to the bottom. A plain band is a mask or a border."""
    band = grey[-round(_SMEARED_SHARE * len(grey)) :]
    if min(grey.shape) < 2 * _SMALLEST:
        return False
    if (down := cv2.mean(cv2.absdiff(band[:-4], band[4:]))[0]) > 1:
        return False
    row = band[-1].astype(int)
    across = np.abs(row[4:] - row[:-4])
    if down > max(0.08 * across.mean(), 0.25):
        return False
    return bool(np.mean(across >= 2) > 0.3)
