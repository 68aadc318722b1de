"""The one resizing filter: halve by 2×2 means while that is not too far, and then bilinear.

Each output pixel depends on its place in the whole image alone, so any window of the result can
be made by itself, and the tiling cannot change it. docs/reference.md has the arithmetic.
"""

import sys
from collections.abc import Callable
from functools import cache, lru_cache

import numpy as np

from edgecount_runtime.geometry.tiling import Box

Size = tuple[int, int]
Pixels = np.ndarray  # height × width × channels, uint8
Read = Callable[[int, int, int, int], Pixels]  # left, top, width, height

_STEPS = 32  # positions between two pixels: all that OpenCV's fixed point has
_STRIP_PIXELS = 1 << 16  # OpenCV works on so few without starting threads, and they stay in cache
_FEWEST_ROWS = 8
_WIDEST = 8192  # cv2.remap takes sides below 32,767
_MOST_WITHOUT_OPENCV = 1_500_000  # pixels, which take NumPy about as long as OpenCV takes to load


class Resizer:
    """Makes windows of an image of size `target` from windows of one of size `stored`.

    OpenCV takes 15 MiB, so an image that is resized only `once`, to a small size, does not load it.
    """

    def __init__(self, stored: Size, target: Size, once: bool = False) -> None:
        self.needed, self._target = stored != target, target
        self._shrink = 2 ** halvings(stored, target)
        self._halved = (stored[0] // self._shrink, stored[1] // self._shrink)
        is_light = once and self._shrink == 1 and target[0] * target[1] <= _MOST_WITHOUT_OPENCV
        self.needs_opencv = self.needed and (not is_light or "cv2" in sys.modules)

    def window(
        self, read: Read, left: int, top: int, width: int, height: int, out: Pixels | None = None
    ) -> Pixels:
        """Reads in strips from the top. Each may begin a little above the end of the last.

        The result is written to `out`, unless there is nothing to resize.
        """
        if not self.needed:
            return read(left, top, width, height)
        rows, x, columns = self._strip_rows(width), left, width
        bilinear: _Bilinear | _NumpyBilinear | None = None
        if self._halved != self._target:
            across = _Axis(self._halved[0], self._target[0], left, width)
            down = _Axis(self._halved[1], self._target[1], top, height)
            x, columns = across.span(0, width)
            bilinear = (
                _Bilinear(across, down, rows) if self.needs_opencv else _NumpyBilinear(across)
            )
        for row in range(0, height, rows):
            stop = min(row + rows, height)
            y, lines = down.span(row, stop) if bilinear else (top + row, stop - row)
            strip = read(*(self._shrink * each for each in (x, y, columns, lines)))
            if out is None:
                out = np.empty((height, width, strip.shape[2]), np.uint8)
            part = out[row : row + rows]
            if bilinear:
                bilinear.sample(self._halve(strip), down.positions[row : row + rows] - y, part)
            else:
                self._halve(strip, part)
        assert out is not None
        return out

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
        """The window, one stored strip with a copy and its halves, and the strip's workspace."""
        if not self.needed:
            return 0
        columns, rows = self.strip_size(width)
        workspace = (6 if self.needs_opencv else 16 * channels) * width * self._strip_rows(width)
        return channels * (width * height + 2.5 * columns * rows) + workspace

    def _strip_rows(self, width: int) -> int:
        halving = max(self._shrink // 2, 1)  # the first halving's result is the largest
        return max(_STRIP_PIXELS // (width * halving**2), _FEWEST_ROWS // halving, 1)

    def _halve(self, strip: Pixels, out: Pixels | None = None) -> Pixels:
        for to_come in reversed(range(self._shrink.bit_length() - 1)):
            import cv2  # slow to import, and most images are not halved

            half = (strip.shape[1] // 2, strip.shape[0] // 2)
            strip = cv2.resize(strip, half, None if to_come else out, interpolation=cv2.INTER_AREA)
        return strip


class _Axis:
    """Where the centres of a run of output pixels lie among the input's."""

    def __init__(self, stored: int, target: int, start: int, length: int) -> None:
        centres = (np.arange(start, start + length) + 0.5) * (stored / target) - 0.5
        self.positions = np.rint(centres.clip(0, stored - 1) * _STEPS) / _STEPS
        # At such ratios as 3 to 2 no position is rounded, and so all are equally far apart.
        is_even = stored >= target and stored * _STEPS % (2 * target) == 0
        self.step = stored / target if is_even else None

    def span(self, start: int, stop: int) -> tuple[int, int]:
        """The first input pixel that these outputs need, and how many."""
        first = int(self.positions[start])
        return first, int(np.ceil(self.positions[stop - 1])) + 1 - first


class _Bilinear:
    """Interpolates the strips of one window, which all have the same columns."""

    def __init__(self, across: _Axis, down: _Axis, rows: int) -> None:
        self._across, width = across, len(across.positions)
        self._steps = None
        if across.step and down.step and _warp_rounds_up():
            self._steps = (across.step, down.step)
        self._starts = range(0, width, _WIDEST)
        if self._steps is None:
            # In fixed point, since with floats OpenCV 5 rounds a half to even, and not up.
            shape = (min(rows, len(down.positions)), width)
            self._pixels, self._parts = np.empty(shape, np.int32), np.empty(shape, np.uint16)
            firsts = across.positions[::_WIDEST].astype(int).repeat(_WIDEST)[:width]
            self._x = _fixed_point(across.positions - firsts, axis=0)

    def sample(self, strip: Pixels, y: np.ndarray, out: Pixels) -> None:
        import cv2

        origin, edges = int(self._across.positions[0]), cv2.BORDER_REPLICATE
        if self._steps is None:
            tables: list[np.ndarray] = [self._pixels[: len(y)], self._parts[: len(y)]]
            for of_y, of_x, table in zip(_fixed_point(y, axis=1), self._x, tables, strict=True):
                np.add.outer(of_y, of_x, out=table)
        for start in self._starts:
            part = out[:, start : start + _WIDEST]
            first, columns = self._across.span(start, start + part.shape[1])
            piece = strip[:, first - origin :][:, :columns]
            if self._steps:  # the same arithmetic, with no table of positions to read
                x, (across, down) = self._across.positions[start] - first, self._steps
                _warp(piece, np.array([[across, 0, x], [0, down, y[0]]]), part)
            else:
                where = np.s_[: len(y), start : start + _WIDEST]
                pixels = self._pixels[..., None].view(np.int16)[where]
                cv2.remap(piece, pixels, self._parts[where], cv2.INTER_LINEAR, part, edges)


def _warp(pixels: Pixels, matrix: np.ndarray, out: Pixels) -> None:
    import cv2

    flags, size = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, out.shape[1::-1]
    if pixels.shape[2:] != (3,):
        cv2.warpAffine(pixels, matrix, size, out, flags, cv2.BORDER_REPLICATE)
        return
    # Four channels fill a register's lanes, which saves more than the two conversions take.
    wide = cv2.cvtColor(pixels, cv2.COLOR_RGB2RGBA)
    warped = cv2.warpAffine(wide, matrix, size, None, flags, cv2.BORDER_REPLICATE)
    cv2.cvtColor(warped, cv2.COLOR_RGBA2RGB, out)


@cache
def _warp_rounds_up() -> bool:
    """Without Intel's IPP, as on Arm, OpenCV 5 rounds a half to even."""
    for channels in (1, 4):
        columns = np.zeros((64, 64, channels), np.uint8)
        columns[:, ::2], halves = 1, np.empty((32, 32, channels), np.uint8)
        _warp(columns, np.array([[1, 0, 0.5], [0, 1, 0]]), halves)
        if not halves.all():
            return False
    return True


class _NumpyBilinear:
    """The same pixels as `_Bilinear` gives, several times more slowly."""

    def __init__(self, across: _Axis) -> None:
        self._x = across.positions - int(across.positions[0])

    def sample(self, strip: Pixels, y: np.ndarray, out: Pixels) -> None:
        rows = _blend(strip, y, np.uint16)
        sums = _blend(rows.swapaxes(0, 1), self._x, np.uint32).swapaxes(0, 1)
        sums += _STEPS**2 // 2
        sums //= _STEPS**2
        out[:] = sums


def _blend(lines: np.ndarray, positions: np.ndarray, kind: type) -> np.ndarray:
    """The lines at these positions along the first axis, `_STEPS` times as bright."""
    before, steps = np.divmod((positions * _STEPS).astype(int), _STEPS)
    weights = steps.astype(kind)[:, None, None]
    blended: np.ndarray = lines.take(before, axis=0) * (_STEPS - weights)
    blended += lines.take(before + 1, axis=0, mode="clip") * weights
    return blended


def _fixed_point(positions: np.ndarray, axis: int) -> tuple[np.ndarray, np.ndarray]:
    """One axis's terms of cv2.remap's two tables: the pixel's x and y, and the steps beyond it.

    The two int16 of a pixel come as one int32, which numpy adds several times as fast.
    """
    pixels = np.zeros((len(positions), 2), np.int16)
    pixels[:, axis], parts = np.divmod((positions * _STEPS).astype(int), _STEPS)
    return pixels.view(np.int32)[:, 0], (parts * _STEPS**axis).astype(np.uint16)


def halvings(stored: Size, target: Size) -> int:
    """How often an image can be halved without getting smaller than `target`."""
    return max(min(stored[0] // target[0], stored[1] // target[1]).bit_length() - 1, 0)


def colour_size(size: Size) -> Size:
    """Of a planar frame's colours, which have one sample for each 2×2 pixels."""
    return (size[0] + 1) // 2, (size[1] + 1) // 2


def nv12_halvings(stored: Size, target: Size) -> tuple[int, int]:
    """Of the brightness, and of the colours."""
    return halvings(stored, target), halvings(colour_size(stored), colour_size(target))


@lru_cache(maxsize=16)  # a stream asks the same of every frame
def nv12_taps(stored: Size, target: Size, window: Box, seen: Box) -> tuple[np.ndarray, np.ndarray]:
    """For each row and each column of `window`, how it is blended from the halved planes.

    Each has two indices and their weights for the brightness, and then for the colours. Outside
    `seen`, which lies in the resized image, the weights are 0.
    """

    def taps(axis: int) -> np.ndarray:
        places = np.arange(window[axis], window[axis + 2])
        inside = (places >= seen[axis]) & (places < seen[axis + 2])
        sizes = ((stored, target, 1), (colour_size(stored), colour_size(target), 2))
        rows = []
        for source, result, step in sizes:
            halved = source[axis] >> halvings(source, result)
            positions = _Axis(halved, result[axis], 0, result[axis]).positions
            first, share = np.divmod(positions[places * inside // step], 1)
            rows += [first, np.minimum(first + 1, halved - 1), (1 - share) * inside, share * inside]
        return np.array(rows, np.float32)

    return taps(1), taps(0)
