"""Telling a fourth channel that is transparency from one that is infrared, or mere padding."""

import numpy as np

_STEP = 7  # between the pixels that are looked at; a prime keeps them off any pattern of blocks
_HARMLESS = 0.001  # of the image


class AlphaCheck:
    """Looks at a sample of each window, and in the end says whether alpha hid real pixels."""

    def __init__(self) -> None:
        self._levels = np.zeros(256, np.int64)
        self._hidden, self._any_opaque = 0, False

    def see(self, window: np.ndarray) -> None:
        sample = window[::_STEP, ::_STEP]
        self._levels += np.bincount(sample[..., 3].ravel(), minlength=256)
        self._any_opaque = self._any_opaque or bool(window[..., 3].any())
        # Missing data is black or white beneath, so nothing is lost by hiding it.
        beneath = sample[sample[..., 3] == 0, :3]
        self._hidden += int((beneath.any(axis=1) & (beneath < 255).any(axis=1)).sum())

    def fault(self) -> str:
        """Why the channel cannot be transparency; empty if it can."""
        if self._hidden <= _HARMLESS * self._levels.sum():
            return ""
        if not self._any_opaque:
            return "all of it is transparent, though there is a picture beneath"
        shown = self._levels[1:]  # real alpha has one level for most of these
        if 2 * shown.max() < shown.sum():
            return "its alpha looks like a picture, and hides part of the image"
        return ""
