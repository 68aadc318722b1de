"""A second opinion on each bay, from a small network that sees the bay straightened.

In a low view, parked cars hide most of each other and lean over their neighbours' bays, so a
detector merges or misplaces them. Straightened, every bay looks alike, however far away it is.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from edgecount_runtime.errors import BundleError
from edgecount_runtime.geometry.tiling import Tile
from edgecount_runtime.zones.shapes import Polygons, Zone

SIDE = 32  # samples along each side of a patch, which is two bays wide and two long
# Each convolution's kernel, stride and outputs. A kernel of 3 is padded with zeros.
LAYERS = ((3, 2, 16), (3, 2, 32), (3, 1, 32), (3, 2, 48), (3, 1, 48), (4, 1, 64), (1, 1, 1))
_STEPS = (np.arange(SIDE) + 0.5) * 2 / SIDE - 1
_LEAST_AREA = 36  # pixels
_AT_ONCE, _WORKING_MEMORY = 16, 3 << 20  # bays, and the bytes that they take


class BayReader:
    """Its file is float16: for each layer, rows × columns × inputs × outputs, then the biases."""

    def __init__(self, path: Path) -> None:
        values, inputs = np.fromfile(path, "<f2").astype(np.float32), 3
        self._layers = []
        for kernel, stride, outputs in LAYERS:
            own, values = np.split(values, [size := (kernel**2 * inputs + 1) * outputs])
            if len(own) < size:
                raise BundleError(f"{path} is too short for a bay reader; export the model again")
            self._layers.append((kernel, stride, own.reshape(-1, inputs := outputs)))

    def log_odds(self, patches: np.ndarray) -> np.ndarray:
        """That each bay is taken, from N×SIDE×SIDE×3 RGB bytes."""
        maps = patches * np.float32(1 / 255)
        for kernel, stride, weights in self._layers:
            edge = (int(kernel == 3),) * 2
            padded = np.pad(maps.clip(0), ((0, 0), edge, edge, (0, 0)))
            windows = sliding_window_view(padded, (kernel, kernel), (1, 2))[:, ::stride, ::stride]
            # Row by row, since for a larger product BLAS starts threads, which then wait busily.
            columns = np.moveaxis(windows, 3, -1).reshape(*windows.shape[:3], -1)
            maps = columns @ weights[:-1] + weights[-1]
        return maps.ravel()


class Patches:
    """The bays that have four corners, straightened from an image's tiles as they pass."""

    def __init__(self, reader: BayReader, zones: Sequence[Zone]) -> None:
        corners = [_corners(zone) for zone in zones]
        frames = frames_of(np.array(corners).reshape(-1, 4, 2))
        self._readable = abs(np.linalg.det(frames[:, 1:])) >= _LEAST_AREA
        self._reader, self._frames = reader, frames[self._readable]
        self.memory = _WORKING_MEMORY + 3 * SIDE**2 * len(self._frames)

    def start(self) -> None:
        self._patches = np.zeros((len(self._frames), SIDE, SIDE, 3), np.uint8)

    def add(self, tile: Tile, pixels: np.ndarray) -> None:
        sample(self._frames, pixels, tile, self._patches)

    def log_odds(self) -> np.ndarray:
        """For each of the zones, and NaN where the reader has no opinion."""
        odds = np.full(len(self._readable), np.nan)
        numbers = np.flatnonzero(self._readable)
        for some in _batches(np.arange(len(numbers))):
            odds[numbers[some]] = self._reader.log_odds(self._patches[some])
        return odds


def frames_of(corners: np.ndarray) -> np.ndarray:
    """N×3×2 for N×4×2 corners: each bay's centre, and its sides, with the steeper one downwards."""
    first, second, third, fourth = corners.transpose(1, 0, 2)
    one, other = (second - first + third - fourth) / 2, (fourth - first + third - second) / 2
    steeper = abs(one[:, 1]) * np.hypot(*other.T) > abs(other[:, 1]) * np.hypot(*one.T)
    across, down = np.where(steeper[:, None], [other, one], [one, other])
    down *= np.where(down[:, 1:] < 0, -1, 1)
    across *= np.where(across[:, 0] * down[:, 1] < across[:, 1] * down[:, 0], -1, 1)[:, None]
    return np.stack([corners.mean(axis=1), across, down], axis=1)


def sample(frames: np.ndarray, pixels: np.ndarray, tile: Tile, patches: np.ndarray) -> None:
    """Fill in what the tile's core shows of each patch. Whole pixels leave no seam."""
    left, top, right, bottom = tile.core_box
    centres, reach = frames[:, 0], abs(frames[:, 1:]).sum(axis=1)
    near = (centres + reach >= (left, top)) & (centres - reach < (right, bottom))
    for some in _batches(np.flatnonzero(near.all(axis=1))):
        centre, across, down = frames[some].transpose(1, 2, 0)[..., None, None]
        x, y = np.floor(centre + across * _STEPS + down * _STEPS[:, None]).astype(np.int32)
        x, y = x - tile.x.start, y - tile.y.start
        rows, columns = tile.y.core(), tile.x.core()
        held = (x >= columns.start) & (x < min(columns.stop, pixels.shape[1]))
        held &= (y >= rows.start) & (y < min(rows.stop, pixels.shape[0]))
        patches[some] = np.where(held[..., None], pixels[y * held, x * held], patches[some])


def _batches(numbers: np.ndarray) -> Iterator[np.ndarray]:
    return (numbers[start : start + _AT_ONCE] for start in range(0, len(numbers), _AT_ONCE))


def _corners(zone: Zone) -> np.ndarray:
    """All zero for a bay of another shape, or for some classes only, which it cannot tell."""
    assert isinstance(zone.shape, Polygons)
    outline = zone.shape.parts[0][0]
    corners = outline[(outline != np.roll(outline, 1, axis=0)).any(axis=1)]
    return corners if len(corners) == 4 and not zone.classes else np.zeros((4, 2))
