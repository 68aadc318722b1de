"""Pixels that decode well, and still cannot be what the camera saw."""

from collections.abc import Iterator

import numpy as np

_STEP = 7  # between the pixels that are looked at; a prime keeps them off any pattern of blocks
_NARROW = 64  # levels of 255; 14-bit values in a 16-bit file reach 63
_HALF = 128  # levels; some speck of any ordinary picture is darker or brighter than this allows
_OUTLIERS = 0.005


class PixelCheck:
    """Looks at a sample of each window, and in the end says what is doubtful about them all."""

    def __init__(self, deep: bool, has_alpha: bool) -> None:
        """`deep` is for pixels that had 16 bits before they were scaled to 8."""
        self._deep, self._has_alpha = deep, has_alpha
        self._levels, self._alphas = np.zeros((2, 256), np.int64)
        self._any_opaque = False

    def see(self, window: np.ndarray) -> None:
        if not (self._deep or self._has_alpha):
            return
        sample = window[::_STEP, ::_STEP]
        if self._has_alpha:
            self._alphas += np.bincount(sample[..., 3].ravel(), minlength=256)
            self._any_opaque = self._any_opaque or bool(window[..., 3].any())
            sample = sample[sample[..., 3] > 0]
        if self._deep:
            self._levels += np.bincount(sample[..., :3].ravel(), minlength=256)

    def doubts(self) -> Iterator[str]:
        clear, partial, solid = self._alphas[0], self._alphas[1:-1].sum(), self._alphas[-1]
        remedy = "if the fourth channel is not alpha, drop it"
        if clear and not self._any_opaque:
            yield f"all of it is transparent, and so counts nothing; {remedy}"
        elif partial > solid and clear > _OUTLIERS * self._alphas.sum():
            yield f"its alpha looks like a picture, and hides part of the image; {remedy}"
        if self._levels.any() and (self._span(_OUTLIERS) < _NARROW or self._span(0) < _HALF):
            yield (
                "its 16-bit values fill under half of their range, so the model sees little "
                "contrast and the count may be far too low; stretch them, or save it with 8 bits"
            )

    def _span(self, outliers: float) -> int:
        # The two ends are left out, since borders and missing data are written there.
        below = np.cumsum(self._levels[1:-1])
        low = np.searchsorted(below, below[-1] * outliers, "right") if below[-1] else 0
        high = np.searchsorted(below, below[-1] * (1 - outliers))
        return int(high - low)
