"""The one resizing filter: halve by 2×2 means while that is not too far, and then bilinear.

Each output pixel depends on its place in the whole image alone, so any window of the result can
be made by itself, and the tiling cannot change it. docs/images.md has the arithmetic.
"""

from collections.abc import Callable

import numpy as np

Size = tuple[int, int]
Read = Callable[[int, int, int, int], np.ndarray]  # left, top, width, height → H×W×channels

_STEPS = 256  # positions between two pixels; so few that float32 arithmetic on them is exact
_STRIP_PIXELS = 1 << 16  # OpenCV works on so few without starting threads, and they stay in cache
_FEWEST_ROWS = 8
_WIDEST = 8192  # cv2.remap takes sides below 32,767


class Resizer:
    """Makes windows of an image of size `target` from windows of one of size `stored`."""

    def __init__(self, stored: Size, target: Size) -> None:
        self.needed, self._target = stored != target, target
        self._shrink = 2 ** halvings(stored, target)
        self._halved = (stored[0] // self._shrink, stored[1] // self._shrink)

    def window(self, read: Read, left: int, top: int, width: int, height: int) -> np.ndarray:
        """Reads in strips from the top. Each may begin a little above the end of the last."""
        if not self.needed:
            return read(left, top, width, height)
        across = _Axis(self._halved[0], self._target[0], left, width)
        down = _Axis(self._halved[1], self._target[1], top, height)
        rows, window = self._strip_rows(width), None
        for row in range(0, height, rows):
            x, columns = across.span(0, width)
            y, lines = down.span(row, min(row + rows, height))
            strip = read(*(self._shrink * each for each in (x, y, columns, lines)))
            if window is None:
                window = np.empty((height, width, strip.shape[2]), np.uint8)
            self._resize(strip, across, down.positions[row : row + rows] - y, window[row:][:rows])
        assert window is not None
        return window

    def stored_size(self, width: int, height: int) -> Size:
        """The most that a window of this size reads."""
        if not self.needed:
            return width, height
        sides = zip((width, height), self._halved, self._target, strict=True)
        across, down = (min(side * halved // target + 3, halved) for side, halved, target in sides)
        return self._shrink * across, self._shrink * down

    def strip_size(self, width: int) -> Size:
        """The most that is read at once."""
        return self.stored_size(width, self._strip_rows(width))

    def memory(self, width: int, height: int, channels: int) -> float:
        """The window, one stored strip with a copy and its halves, and the strip's positions."""
        if not self.needed:
            return 0
        columns, rows = self.strip_size(width)
        positions = 8 * min(width, _WIDEST) * self._strip_rows(width)
        return channels * (width * height + 2.5 * columns * rows) + positions

    def _strip_rows(self, width: int) -> int:
        halving = max(self._shrink // 2, 1)  # the first halving's result is the largest
        return max(_STRIP_PIXELS // (width * halving**2), _FEWEST_ROWS // halving, 1)

    def _resize(self, strip: np.ndarray, across: "_Axis", y: np.ndarray, out: np.ndarray) -> None:
        import cv2  # slow to import, and most images are not resized

        exact = self._halved == self._target
        for left in reversed(range(self._shrink.bit_length() - 1)):
            half = (strip.shape[1] // 2, strip.shape[0] // 2)
            into = out if exact and not left else None
            strip = cv2.resize(strip, half, into, interpolation=cv2.INTER_AREA)
        if exact:
            return
        origin = across.span(0, out.shape[1])[0]
        for start in range(0, out.shape[1], _WIDEST):
            part = out[:, start : start + _WIDEST]
            first, columns = across.span(start, start + part.shape[1])
            places = np.empty((2, *part.shape[:2]), np.float32)
            places[0] = (across.positions[start : start + _WIDEST] - first).astype(np.float32)
            places[1] = y.astype(np.float32)[:, None]
            piece = strip[:, first - origin :][:, :columns]
            cv2.remap(piece, places[0], places[1], cv2.INTER_LINEAR, part, cv2.BORDER_REPLICATE)


class _Axis:
    """Where the centres of a run of output pixels lie among the input's."""

    def __init__(self, stored: int, target: int, start: int, length: int) -> None:
        centres = (np.arange(start, start + length) + 0.5) * (stored / target) - 0.5
        self.positions = np.rint(centres.clip(0, stored - 1) * _STEPS) / _STEPS

    def span(self, start: int, stop: int) -> tuple[int, int]:
        """The first input pixel that these outputs need, and how many."""
        first = int(self.positions[start])
        return first, int(np.ceil(self.positions[stop - 1])) + 1 - first


def halvings(stored: Size, target: Size) -> int:
    """How often an image can be halved without getting smaller than `target`."""
    return max(min(stored[0] // target[0], stored[1] // target[1]).bit_length() - 1, 0)
