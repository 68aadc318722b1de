"""How much fine detail an image has. One that was enlarged from a small picture has none."""

from collections.abc import Callable

import numpy as np

from edgecount_runtime.detection.detector import Collector, Geometry, TileResult
from edgecount_runtime.geometry.tiling import Tile

_ROW_STEP = 32  # pixels between the rows that are looked at
_FINE, _COARSE = 2, 8  # pixels; noise and compression would hide the lack of detail at 1


class Detail(Collector):
    """Compares how much the brightness bends over a short distance and over a longer one."""

    def __init__(self) -> None:
        self.energy = np.zeros(2)  # fine and coarse
        self._waiting: dict[Tile, tuple[np.ndarray, np.ndarray, np.ndarray]] = {}
        # Pixels that a GPU made are read only if the sharpness is wanted, which is seldom.
        self._offered: dict[Tile, Callable[[], np.ndarray]] = {}
        self._visible: dict[Tile, np.ndarray | None] = {}

    @property
    def sharpness(self) -> float:
        """A quarter for sharp edges, more for texture, and under a tenth for an enlarged photo."""
        self.read_offered()
        fine, coarse = self.energy
        return float(fine / coarse) if coarse else 1.0

    def start(self, geometry: Geometry) -> None:
        self._width, self._stride = geometry.source.width, geometry.detector.stride

    def add_pixels(self, tile: Tile, pixels: np.ndarray) -> None:
        """The rows are those of the whole image, so that the result does not show the tiling."""
        x, y = tile
        rows = np.arange(-y.core_start % _ROW_STEP, y.core_stop - y.core_start, _ROW_STEP)
        first = max(x.core_start - x.start, _COARSE)
        last = max(min(x.core_stop, min(x.stop, self._width) - _COARSE) - x.start, first)
        green = pixels[rows + y.core_start - y.start, :, 1].astype(np.float32)

        def bends(lag: int) -> np.ndarray:
            sides = green[:, first - lag : last - lag] + green[:, first + lag : last + lag]
            return np.square(sides - 2 * green[:, first:last])

        columns = np.arange(first, last) + x.start - x.core_start
        self._waiting[tile] = (rows, columns, np.stack([bends(_FINE), bends(_COARSE)]))

    def offer_pixels(self, tile: Tile, read: Callable[[], np.ndarray]) -> None:
        self._offered[tile] = read

    def read_offered(self) -> None:
        """After this it no longer refers to the frame."""
        for tile in list(self._offered):
            self.add_pixels(tile, self._offered.pop(tile)())
            self._add_bends(tile, self._visible.pop(tile))

    def add(self, core: TileResult) -> None:
        if core.tile in self._offered:
            self._visible[core.tile] = core.visible
        else:
            self._add_bends(core.tile, core.visible)

    def _add_bends(self, tile: Tile, visible: np.ndarray | None) -> None:
        rows, columns, bends = self._waiting.pop(tile)
        if visible is not None:
            bends *= visible[np.ix_(rows // self._stride, columns // self._stride)]
        self.energy += bends.sum(axis=(1, 2), dtype=np.float64)
