"""A GeoTIFF's pixels on demand, resized exactly as any other image's would be."""

import math
from itertools import product

import numpy as np
import pyvips

from edgecount_runtime.geo.rasters import Raster, limit_cache
from edgecount_runtime.images.sources import Source, fetch_window, resize
from edgecount_runtime.system.memory import MIB

_PIECE = 1024  # the side of the stored pixels that are read at once
_LEAST_CACHE = 12 * MIB  # it holds the density file's blocks too
_CODECS = 12 * MIB


class RasterSource(Source):
    def __init__(self, raster: Raster, scale: float, aspect: float) -> None:
        self.name, self.has_alpha, self._raster = str(raster.path), raster.has_alpha, raster
        super().__init__(raster.dataset.width, raster.dataset.height, scale, aspect)
        self._block_height, self._block_width = raster.dataset.block_shapes[0]
        self._in_strips = self._block_width >= self.original_width
        self.advice = "save it as a tiled GeoTIFF" if self._in_strips else ""
        # Stored pixels to one of ours, and how far beyond a window the resizer looks.
        self._step = (self.original_width / self.width, self.original_height / self.height)
        self._reach = 2 * math.ceil(max(self._step)) + 2

    def memory(self, tile_width: int, tile_height: int) -> float:
        side = _PIECE + 2 * self._reach
        piece = min(side, self.original_width) * min(side, self.original_height)
        block = self._block_width * self._block_height
        # GDAL's cache takes up to a third more than it is allowed; a block is decoded beside it.
        decoding = 1.3 * self._cache(tile_height) + 2 * block * self._raster.bytes_per_pixel
        converting = piece * (self._raster.bytes_per_pixel + 14)
        return _CODECS + decoding + converting + 4 * tile_width * tile_height

    def window(self, left: int, top: int, width: int, height: int) -> np.ndarray:
        limit_cache(self._cache(height))
        window = np.empty((height, width, 3 + self.has_alpha), np.uint8)
        side = max(int(_PIECE / max(*self._step, 1)), 1)
        for row, column in product(range(0, height, side), range(0, width, side)):
            piece = window[row : row + side, column : column + side]
            piece[:] = self._piece(left + column, top + row, piece.shape[1], piece.shape[0])
        return window

    def _cache(self, tile_height: int) -> int:
        """Strips are as wide as the image, and each tile of a row needs the same ones."""
        rows = tile_height * self._step[1] + 2 * (self._reach + self._block_height)
        band = min(rows, self.original_height) * self.original_width * self._raster.bytes_per_pixel
        return _LEAST_CACHE + int(band) * self._in_strips

    def _piece(self, left: int, top: int, width: int, height: int) -> np.ndarray:
        if self._step == (1, 1):
            return self._raster.read(left, top, width, height)
        x, columns = self._stored(left, width, self._step[0], self.original_width)
        y, rows = self._stored(top, height, self._step[1], self.original_height)
        stored = self._raster.read(x, y, columns, rows)
        piece = pyvips.Image.new_from_memory(stored.data, columns, rows, stored.shape[2], "uchar")
        # Set in its place on an empty canvas, which is never drawn, it is resized as the whole is.
        whole = piece.embed(x, y, self.original_width, self.original_height)
        return fetch_window(resize(whole, self.width, self.height), left, top, width, height)

    def _stored(self, start: int, length: int, step: float, limit: int) -> tuple[int, int]:
        first = max(int(start * step) - self._reach, 0)
        return first, min(int((start + length) * step) + self._reach, limit) - first
