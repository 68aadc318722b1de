"""A file's pixels on demand: from one that decodes in order, or from one stored in blocks."""

import os
from abc import abstractmethod
from collections.abc import Iterable

import numpy as np
import pyvips

from edgecount_runtime.geometry.tiling import Tile
from edgecount_runtime.images.base import ArraySource, Image, Source
from edgecount_runtime.images.decoding import (
    Decoder,
    complaint,
    damaged,
    decoding,
    means_damage,
)
from edgecount_runtime.images.files import ImageFile
from edgecount_runtime.images.resizing import Resizer, halvings

_STRIP_ROWS = 16  # each stage of a libvips pipeline holds a copy of what is asked for
_CODEC = 8 << 20  # bytes of code and tables, paged in on first use
# What libvips keeps of a file that it reads in order, measured in rows of the image: so many for
# each row that has been read, until its caches are full.
_CACHE_GROWTH, _CACHE_START = 4.2, 300
_CACHED_ROWS = {"jpegload": 2400, "pngload": 2300, "tiffload": 1200}
_INK_ROWS = 1500  # and for turning CMYK into RGB
_MOST_STRAY_BYTES = 99  # some webcams leave a few before the end marker
_FILLER, _FILLER_PIXELS = 128, 32  # the grey with which libjpeg goes on when data runs out


class FileSource(Source):
    """Reads in the file's stored orientation, and turns each window upright."""

    _access: str

    def __init__(self, file: ImageFile, scale: float, aspect: float) -> None:
        self.name, self._file, self._turn = str(file.path), file, file.orientation
        self.has_alpha = file.has_alpha
        super().__init__(file.width, file.height, scale, aspect)
        self._columns, self._rows = target = self._turn.swap(self.width, self.height)
        self._bands = 4 if file.has_alpha else 3
        stored = self._turn.swap(file.width, file.height)
        # The JPEG decoder does up to three of the halvings, at no cost.
        self._shrink = 2 ** min(halvings(stored, target), 3) if file.loader == "jpegload" else 1
        self._decoded = (stored[0] // self._shrink, stored[1] // self._shrink)
        self._resizer = Resizer(self._decoded, target, once=True)
        self._decoder: Decoder | None = None
        self._region: pyvips.Region | None = None
        self._strict = file.loader == "jpegload"

    @property
    def needs_opencv(self) -> bool:
        return self._resizer.needs_opencv

    def window(self, left: int, top: int, width: int, height: int) -> np.ndarray:
        with decoding(self._file.path):
            stored = self._stored_window(*self._stored_box(left, top, width, height))
        return self._turn.upright(stored)

    def finish(self) -> None:
        self._region = self._decoder = None
        super().finish()

    def _stored_box(self, left: int, top: int, width: int, height: int) -> tuple[int, ...]:
        (left, top), (width, height) = self._turn.swap(left, top), self._turn.swap(width, height)
        left = self._columns - left - width if self._turn.flip_columns else left
        top = self._rows - top - height if self._turn.flip_rows else top
        return left, top, width, height

    def _read(self, left: int, top: int, width: int, height: int) -> np.ndarray:
        """A window as the decoder gives it, before any resizing of ours."""
        if height <= _STRIP_ROWS:
            return self._fetch(left, top, width, height)
        window = np.empty((height, width, self._bands), np.uint8)
        for row in range(0, height, _STRIP_ROWS):
            rows = min(_STRIP_ROWS, height - row)
            window[row : row + rows] = self._fetch(left, top + row, width, rows)
        return window

    def _fetch(self, left: int, top: int, width: int, height: int) -> np.ndarray:
        """Strictly at first, since libjpeg only remarks on a hole, and goes on with grey.

        It makes only one remark. After a harmless one, a baseline JPEG's end still shows a hole,
        and a progressive one's does not.
        """
        try:
            if self._region is None:
                self._decoder = self._file.decoder(self._access, self._shrink, self._strict)
                self._region = pyvips.Region.new(self._decoder.image)
            pixels = self._region.fetch(left, top, width, height)
        except pyvips.Error as error:
            remark = complaint(error)
            can_go_on = self._file.is_baseline_jpeg or "before marker 0xd9" in remark
            if not (self._strict and can_go_on) or means_damage(remark):
                raise
            self._strict, self._region, self._decoder = False, None, None
            return self._fetch(left, top, width, height)
        return np.frombuffer(pixels, np.uint8).reshape(height, width, -1)

    @abstractmethod
    def _stored_window(self, left: int, top: int, width: int, height: int) -> np.ndarray: ...


class BandSource(FileSource):
    """JPEG, PNG and strip TIFF decode from the top, so one band of full-width rows is kept."""

    advice = "save it as a tiled TIFF"
    _access = "sequential"

    def __init__(self, file: ImageFile, scale: float, aspect: float) -> None:
        super().__init__(file, scale, aspect)
        self._band = np.empty((0, self._columns, self._bands), np.uint8)
        self._top = self._bottom = 0
        self._unstreamed = file.unstreamed_memory()

    def memory(self, tile_width: int, tile_height: int) -> float:
        band = self._turn.swap(tile_width, tile_height)[1] * self._columns * self._bands
        columns, rows = self._decoded
        full = _CACHED_ROWS.get(self._file.loader, _CACHE_START)
        cached_rows = (
            min(_CACHE_START + _CACHE_GROWTH * rows, full) + _INK_ROWS * self._file.is_cmyk
        )
        cached = cached_rows * columns * max(self._file.bytes_per_pixel, self._bands)
        resizing = self._resizer.memory(self._columns, self._step, self._bands)
        return _CODEC + band + cached + resizing + self._unstreamed

    def in_order(self, tiles: Iterable[Tile]) -> list[Tile]:
        def stored_row(tile: Tile) -> int:
            return self._turn.swap(tile.x.start, tile.y.start)[1]

        return sorted(tiles, key=stored_row, reverse=self._turn.flip_rows)

    def finish(self) -> None:
        if self._file.is_baseline_jpeg and self._decoder:
            with decoding(self._file.path):
                self._check_jpeg_to_its_end()
        super().finish()

    @property
    def _step(self) -> int:
        return 4 * _STRIP_ROWS if self._resizer.needed else _STRIP_ROWS

    def _check_jpeg_to_its_end(self) -> None:
        """A hole shifts all that follows it, and often shows only when the data runs out."""
        path, rows = self._file.path, self._turn.swap(self._file.width, self._file.height)[1]
        width = min(_FILLER_PIXELS, self._decoded[0])
        last = self._fetch(self._decoded[0] - width, self._decoded[1] - 1, width, 1)
        if not self._strict and (last == _FILLER).all():
            raise damaged(path, "its data ends before the last row")
        assert self._decoder
        surplus = self._decoder.surplus()
        if 0 < rows % 8 < self._shrink:  # shrinking drops these rows, and their blocks stay unread
            surplus -= 3 * path.stat().st_size * 16 // rows
        if surplus > _MOST_STRAY_BYTES:
            raise damaged(path, "its data goes on after the last row")

    def _stored_window(self, left: int, top: int, width: int, height: int) -> np.ndarray:
        if height > len(self._band):
            self._grow(height)
        self._slide_to(top)
        while self._bottom < top + height:
            rows = min(self._step, top + height - self._bottom)
            strip = self._resizer.window(self._read, 0, self._bottom, self._columns, rows)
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
    """A tiled TIFF. libvips would cache full-width rows of blocks, so it is opened anew often.

    Tiles that begin in the same block are read one after another, and share what is decoded.
    """

    _access = "random"
    _block = (-1, -1)

    def memory(self, tile_width: int, tile_height: int) -> float:
        size = self._turn.swap(tile_width, tile_height)
        reach, blocks = self._resizer.stored_size(*size), self._file.tile_size
        across, down = (
            min(-(-side // block) + 1, -(-whole // block))
            for side, block, whole in zip(reach, blocks, self._decoded, strict=True)
        )
        # The decoder keeps two full-width rows of blocks at most, and works on two more blocks.
        kept = min(across * down, 2 * (1 + self._decoded[0] // blocks[0])) + 2
        cached = kept * blocks[0] * blocks[1] * self._file.bytes_per_pixel
        window = self._resizer.memory(*size, self._bands) or self._bands * size[0] * size[1]
        return _CODEC + 1.1 * cached + window

    def in_order(self, tiles: Iterable[Tile]) -> list[Tile]:
        def first_block(tile: Tile) -> tuple[int, int]:
            return self._block_at(*self._stored_box(*self._box(tile))[:2])

        return sorted(tiles, key=first_block)

    def _read(self, left: int, top: int, width: int, height: int) -> np.ndarray:
        self._file.check_blocks(left, top, width, height)
        return super()._read(left, top, width, height)

    def _block_at(self, left: int, top: int) -> tuple[int, int]:
        width, height = self._file.tile_size
        x, y = left * self._decoded[0] // self._columns, top * self._decoded[1] // self._rows
        return y // height, x // width

    def _stored_window(self, left: int, top: int, width: int, height: int) -> np.ndarray:
        if self._block != (block := self._block_at(left, top)):
            self._block, self._region, self._decoder = block, None, None
        return self._resizer.window(self._read, left, top, width, height)


def open_source(image: Image, scale: float = 1.0, pixel_format: str = "rgb") -> Source:
    """At a fixed scale, whatever the file says. `open_image` is for all that is counted."""
    if not isinstance(image, str | os.PathLike):
        return ArraySource(image, scale, pixel_format)
    return file_source(ImageFile(image), scale)


def file_source(file: ImageFile, scale: float, aspect: float = 1.0) -> Source:
    return (TiledSource if all(file.tile_size) else BandSource)(file, scale, aspect)
