"""Pixels on demand: from an array, a file that decodes in order, or a file stored in tiles."""

import os
from abc import ABC, abstractmethod
from collections.abc import Iterable

import numpy as np
import pyvips

from edgecount_runtime.errors import ImageError
from edgecount_runtime.images.arrays import PLANAR_FORMATS, as_rgb, checked_frame, frame_size
from edgecount_runtime.images.files import MAX_PIXELS, ImageFile
from edgecount_runtime.images.orientation import Orientation
from edgecount_runtime.images.scale import check_scale, snapped
from edgecount_runtime.tiling import Tile

Image = str | os.PathLike[str] | np.ndarray

_STRIP_ROWS = 16
_CODEC = 6 << 20  # bytes of code and tables, paged in on first use
_CACHED_ROWS = 1150  # measured, for each stage of a libvips pipeline that reads in order


class Source(ABC):
    """An upright image, rescaled as a whole so that its pixels do not depend on the tiling."""

    name = "array"
    advice = ""  # how to make the image need less memory
    has_alpha = False

    def __init__(self, width: int, height: int, scale: float, aspect: float = 1.0) -> None:
        """`aspect` stretches the height further, for pixels that are not square."""
        check_scale(scale)
        scale = snapped(scale)
        self.original_width, self.original_height, self.scale = width, height, scale
        self.width, self.height = (
            max(round(width * scale), 1),
            max(round(height * scale * aspect), 1),
        )
        if self.width * self.height > MAX_PIXELS:
            raise ImageError(f"{self.name}: too many pixels at scale {scale:g}; lower the scale")

    @abstractmethod
    def memory(self, tile_width: int, tile_height: int) -> float:
        """The bytes that reading tiles of this shape takes."""

    @abstractmethod
    def window(self, left: int, top: int, width: int, height: int) -> np.ndarray:
        """RGB or RGBA pixels, valid until the next call."""

    def in_order(self, tiles: Iterable[Tile]) -> list[Tile]:
        """The order in which the tiles must be read."""
        return list(tiles)

    def tile_pixels(self, tile: Tile) -> np.ndarray:
        """The tile's window, without the padding beyond the image's edge."""
        width = min(tile.x.stop, self.width) - tile.x.start
        height = min(tile.y.stop, self.height) - tile.y.start
        return self.window(tile.x.start, tile.y.start, width, height)

    def fill(self, tile: Tile, buffer: np.ndarray) -> np.ndarray | None:
        """Write a tile into the engine's input, and return its opaque pixels if any are not.

        Padding and transparent pixels are black, as the network's own padding is.
        """
        pixels = self.tile_pixels(tile)
        height, width = pixels.shape[:2]
        buffer[:height, :width] = pixels[..., :3]
        buffer[height:] = 0
        buffer[:, width:] = 0
        if not self.has_alpha or pixels[..., 3].all():
            return None
        opaque = pixels[..., 3] > 0
        buffer[:height, :width] *= opaque[..., None]
        return opaque


class ArraySource(Source):
    """Turns one window at a time into RGB, so that a large array is never copied for it."""

    def __init__(self, frame: object, scale: float, pixel_format: str, name: str = "array") -> None:
        self.name, self._pixels = name, checked_frame(frame, pixel_format)
        super().__init__(*frame_size(self._pixels, pixel_format), scale)
        self._format, self.has_alpha = pixel_format, self._pixels.shape[2] == 4
        self._resized: pyvips.Image | None = None

    def memory(self, tile_width: int, tile_height: int) -> float:
        planar, resized = self._format in PLANAR_FORMATS, self.scale != 1
        copied = resized and not self._pixels.flags.c_contiguous
        whole = self._pixels.size * (2 if planar else copied)
        converted = 0 if self._format == "rgb" else 8 * tile_width * tile_height
        return whole + converted + resized * _resizing_memory(tile_width, tile_height, self.scale)

    def window(self, left: int, top: int, width: int, height: int) -> np.ndarray:
        if self._format in PLANAR_FORMATS:  # its planes cannot be cut or resized as one
            self._pixels, self._format = as_rgb(self._pixels, self._format), "rgb"
        if self.scale == 1:
            return as_rgb(self._pixels[top : top + height, left : left + width], self._format)
        if self._resized is None:
            self._pixels = np.ascontiguousarray(self._pixels)
            rows, columns, bands = self._pixels.shape
            whole = pyvips.Image.new_from_memory(self._pixels.data, columns, rows, bands, "uchar")
            self._resized = resize(whole, self.width, self.height)
        return as_rgb(fetch_window(self._resized, left, top, width, height), self._format)


class FileSource(Source):
    """Reads in the file's stored orientation, and turns each window upright."""

    def __init__(self, file: ImageFile, scale: float) -> None:
        self.name, self.has_alpha, self._file = str(file.path), file.has_alpha, file
        super().__init__(file.width, file.height, scale)
        self._turn: Orientation = file.orientation
        self._columns, self._rows = self._turn.swap(self.width, self.height)
        self._bands = 4 if file.has_alpha else 3
        self._shrink = _jpeg_shrink(file, scale)

    def in_order(self, tiles: Iterable[Tile]) -> list[Tile]:
        def stored_row(tile: Tile) -> int:
            return self._turn.swap(tile.x.start, tile.y.start)[1]

        return sorted(tiles, key=stored_row, reverse=self._turn.flip_rows)

    def window(self, left: int, top: int, width: int, height: int) -> np.ndarray:
        (left, top), (width, height) = self._turn.swap(left, top), self._turn.swap(width, height)
        left = self._columns - left - width if self._turn.flip_columns else left
        top = self._rows - top - height if self._turn.flip_rows else top
        with self._file.decoding():
            return self._turn.upright(self._stored_window(left, top, width, height))

    def _open(self, access: str) -> pyvips.Image:
        return resize(self._file.pixels(access, self._shrink), self._columns, self._rows)

    @abstractmethod
    def _stored_window(self, left: int, top: int, width: int, height: int) -> np.ndarray: ...


class BandSource(FileSource):
    """JPEG, PNG and strip TIFF decode from the top, so one band of full-width rows is kept."""

    advice = "save it as a tiled TIFF"

    def __init__(self, file: ImageFile, scale: float) -> None:
        super().__init__(file, scale)
        self._band = np.empty((0, self._columns, self._bands), np.uint8)
        self._image: pyvips.Image | None = None
        self._region: pyvips.Region | None = None
        self._top = self._bottom = 0
        self._unstreamed = file.unstreamed_memory()

    def memory(self, tile_width: int, tile_height: int) -> float:
        file = self._file
        band = self._turn.swap(tile_width, tile_height)[1] * self._columns * self._bands
        columns, rows = self._turn.swap(file.width // self._shrink, file.height // self._shrink)
        caches = (2 if file.loader == "jpegload" else 1) + (0 if self.scale == 1 else 2)
        cached = caches * min(_CACHED_ROWS, rows) * columns * max(file.bytes_per_pixel, self._bands)
        return _CODEC + band + cached * max(self.scale, 1) + self._unstreamed

    def _stored_window(self, left: int, top: int, width: int, height: int) -> np.ndarray:
        if self._region is None:
            self._image = self._open("sequential")  # a region does not keep its file open
            self._region = pyvips.Region.new(self._image)
        if height > len(self._band):
            self._grow(height)
        self._slide_to(top)
        while self._bottom < top + height:
            rows = min(_STRIP_ROWS, top + height - self._bottom)
            strip = _fetch(self._region, 0, self._bottom, self._columns, rows)
            self._band[self._bottom - top :][:rows] = strip
            self._bottom += rows
        return self._band[:height, left : left + width]

    def _grow(self, rows: int) -> None:
        # A flipped image starts with its padded tile, which holds a few rows less than the rest.
        # Spare rows make sure that the band is allocated once.
        old, self._band = self._band, np.empty((rows + 64, self._columns, self._bands), np.uint8)
        self._band[: len(old)] = old

    def _slide_to(self, top: int) -> None:
        shift, kept = top - self._top, max(self._bottom - top, 0)
        assert shift >= 0, "tiles must be read in the order that in_order gives"
        if shift:
            # In steps, since numpy would copy overlapping rows to a temporary band first.
            for row in range(0, kept, shift):
                rows = min(shift, kept - row)
                self._band[row : row + rows] = self._band[row + shift : row + shift + rows]
        self._top, self._bottom = top, top + kept


class TiledSource(FileSource):
    """A tiled TIFF is opened anew for each window, or libvips would cache full-width rows."""

    def memory(self, tile_width: int, tile_height: int) -> float:
        block_width, block_height = self._turn.swap(*self._file.tile_size)
        width = min(tile_width / self.scale, self._file.width) + 2 * block_width
        height = min(tile_height / self.scale, self._file.height) + 2 * block_height
        # The decoder keeps only a few rows of blocks, however tall the window is.
        cached = width * min(height, 4 * block_height + _CACHED_ROWS) * self._file.bytes_per_pixel
        return _CODEC + cached + _resizing_memory(tile_width, tile_height, self.scale)

    def _stored_window(self, left: int, top: int, width: int, height: int) -> np.ndarray:
        return fetch_window(self._open("random"), left, top, width, height)


def open_source(image: Image, scale: float = 1.0, pixel_format: str = "rgb") -> Source:
    if not isinstance(image, str | os.PathLike):
        return ArraySource(image, scale, pixel_format)
    return file_source(ImageFile(image), scale)


def file_source(file: ImageFile, scale: float) -> Source:
    return TiledSource(file, scale) if all(file.tile_size) else BandSource(file, scale)


def _jpeg_shrink(file: ImageFile, scale: float) -> int:
    """How much of the shrinking the decoder does. It leaves some, since its filter is cruder."""
    most = min(0.9 / scale, file.width, file.height) if file.loader == "jpegload" else 1
    return next((factor for factor in (8, 4, 2) if factor <= most), 1)


def resize(image: pyvips.Image, width: int, height: int) -> pyvips.Image:
    if (width, height) == (image.width, image.height):
        return image
    return image.resize(width / image.width, vscale=height / image.height, kernel="linear")


def _resizing_memory(width: int, height: int, scale: float) -> float:
    """One window, and the strips of the larger image that it is made from."""
    return 4 * width * (height + 4 * _STRIP_ROWS * max(1 / scale, 1))


def _fetch(region: pyvips.Region, left: int, top: int, width: int, height: int) -> np.ndarray:
    pixels = region.fetch(left, top, width, height)
    return np.frombuffer(pixels, np.uint8).reshape(height, width, -1)


def fetch_window(image: pyvips.Image, left: int, top: int, width: int, height: int) -> np.ndarray:
    """In strips, since each stage of the pipeline holds a copy of what is asked for."""
    region = pyvips.Region.new(image)
    window = np.empty((height, width, image.bands), np.uint8)
    for row in range(0, height, _STRIP_ROWS):
        rows = min(_STRIP_ROWS, height - row)
        window[row : row + rows] = _fetch(region, left, top + row, width, rows)
    return window
