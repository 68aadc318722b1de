"""A GeoTIFF's pixels on demand, resized exactly as any other image's would be."""

from collections.abc import Iterable

import numpy as np

from edgecount_runtime.geometry.tiling import Tile
from edgecount_runtime.images.base import Source
from edgecount_runtime.images.rasters import Raster, limit_cache
from edgecount_runtime.images.resizing import Resizer
from edgecount_runtime.system.memory import MIB

_PIECE = 2048  # the most stored columns that are read at once, so that their blocks stay cached
_LEAST_CACHE = 12 * MIB  # it holds the density file's blocks too
_CODECS = 12 * MIB
_LARGE_BLOCK = 512
_READ_AHEAD = 1 << 19  # pixels; each call of GDAL costs as much as 20,000 of them


class RasterSource(Source):
    def __init__(self, raster: Raster, scale: float, aspect: float) -> None:
        self.name, self.has_alpha = str(raster.path), raster.has_alpha
        super().__init__(raster.dataset.width, raster.dataset.height, scale, aspect)
        self._raster = raster = raster.overview(self.width, self.height)
        self._stored = (raster.dataset.width, raster.dataset.height)
        self._resizer = Resizer(self._stored, (self.width, self.height))
        self._block_height, self._block_width = raster.dataset.block_shapes[0]
        self._in_strips = self._block_width >= self._stored[0]
        self.advice = "save it as a tiled GeoTIFF" if self._in_strips else ""
        self._stored_strip = raster.strip_memory() if self._in_strips else 0
        self._piece_width = max(_PIECE * self.width // self._stored[0], 1)

    def memory(self, tile_width: int, tile_height: int) -> float:
        bytes_per_pixel, piece_width = (
            self._raster.bytes_per_pixel,
            min(tile_width, self._piece_width),
        )
        block = self._block_width * self._block_height * bytes_per_pixel
        # GDAL's cache takes up to a third more than it is allowed. Beside it, a block is held as
        # it is stored, and as it is decoded.
        decoding = 1.3 * self._cache(tile_width, tile_height) + 2 * block + self._stored_strip
        columns, rows = self._resizer.strip_size(piece_width)
        read = piece_width * tile_height
        if self._resizer.needed:
            most = columns * self._resizer.stored_size(piece_width, tile_height)[1]
            read = max(columns * rows, min(_READ_AHEAD, most))
        resizing = self._resizer.memory(piece_width, tile_height, 4)
        return (
            _CODECS
            + decoding
            + self._raster.sampling_memory()
            + read * (bytes_per_pixel + 10)
            + resizing
            + 4 * tile_width * tile_height
        )

    def in_order(self, tiles: Iterable[Tile]) -> list[Tile]:
        """Tiles that begin in the same large block come together, while it is cached."""
        if self._block_height <= _LARGE_BLOCK:
            return list(tiles)
        across = self._block_width * self.width / self._stored[0]
        down = self._block_height * self.height / self._stored[1]
        return sorted(tiles, key=lambda tile: (tile.y.start // down, tile.x.start // across))

    def window(self, left: int, top: int, width: int, height: int) -> np.ndarray:
        limit_cache(self._cache(width, height))
        pieces = [
            (x, min(self._piece_width, width - x)) for x in range(0, width, self._piece_width)
        ]
        if len(pieces) == 1:
            return self._piece(left, top, width, height)
        window = np.empty((height, width, 3 + self.has_alpha), np.uint8)
        for x, columns in pieces:
            window[:, x : x + columns] = self._piece(left + x, top, columns, height)
        return window

    def _piece(self, left: int, top: int, width: int, height: int) -> np.ndarray:
        reach = self._resizer.stored_size(width, height)[1]
        ahead, ahead_top, bottom = np.empty((0, 0, 3), np.uint8), 0, None

        def read(x: int, y: int, columns: int, rows: int) -> np.ndarray:
            """The resizer asks for a few rows at a time, from the top, of the same columns."""
            nonlocal ahead, ahead_top, bottom
            bottom = bottom or min(y + reach, self._stored[1])
            if y + rows > ahead_top + len(ahead):
                more = max(rows, min(_READ_AHEAD // columns, bottom - y))
                ahead, ahead_top = self._raster.read(x, y, columns, more), y
            return ahead[y - ahead_top :][:rows]

        return self._resizer.window(read, left, top, width, height)

    def _cache(self, tile_width: int, tile_height: int) -> int:
        """Strips are as wide as the image, and each tile of a row needs the same ones."""
        columns, rows = self._resizer.stored_size(min(tile_width, self._piece_width), tile_height)
        if self._in_strips:
            pixels = min(rows + 2 * self._block_height, self._stored[1]) * self._stored[0]
            return _LEAST_CACHE + pixels * self._raster.bytes_per_pixel
        blocks = 2 * (-(-columns // self._block_width) + 1)  # two rows of them
        pixels = blocks * self._block_width * self._block_height
        return max(_LEAST_CACHE, pixels * self._raster.bytes_per_pixel + MIB)
