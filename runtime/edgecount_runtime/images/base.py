"""Pixels on demand: what every kind of image offers, and frames that are in memory."""

import os
from abc import ABC, abstractmethod
from collections.abc import Iterable
from functools import partial

import numpy as np

from edgecount_runtime.errors import ImageError
from edgecount_runtime.geometry.tiling import Tile
from edgecount_runtime.images.alpha import AlphaCheck
from edgecount_runtime.images.arrays import (
    PLANAR_FORMATS,
    as_rgb,
    bgr_to_rgb,
    checked_frame,
    frame_size,
    planes,
    planes_to_rgb,
)
from edgecount_runtime.images.files import MAX_PIXELS
from edgecount_runtime.images.resizing import Resizer, colour_size
from edgecount_runtime.images.scale import check_scale, snapped

Image = str | os.PathLike[str] | np.ndarray


class Source(ABC):
    """An upright image, rescaled as a whole so that its pixels do not depend on the tiling."""

    name = "array"
    advice = ""  # how to make the image need less memory
    has_alpha = False

    def __init__(self, width: int, height: int, scale: float, aspect: float = 1.0) -> None:
        """`aspect` stretches the height further, for pixels that are not square."""
        check_scale(scale)
        scale = snapped(scale)
        if width * scale * height * scale * aspect > MAX_PIXELS:
            raise ImageError(f"{self.name}: too many pixels at scale {scale:g}; lower the scale")
        self.original_width, self.original_height, self.scale = width, height, scale
        self.width = max(round(width * scale), 1)
        self.height = max(round(height * scale * aspect), 1)
        self._alpha = AlphaCheck()

    @property
    def is_resized(self) -> bool:
        return (self.width, self.height) != (self.original_width, self.original_height)

    @property
    def needs_opencv(self) -> bool:
        """Whether reading it loads OpenCV, whose memory the budget must know of beforehand."""
        return self.is_resized

    @abstractmethod
    def memory(self, tile_width: int, tile_height: int) -> float:
        """The bytes that reading tiles of this shape takes."""

    @abstractmethod
    def window(self, left: int, top: int, width: int, height: int) -> np.ndarray:
        """RGB or RGBA pixels, valid until the next call."""

    def in_order(self, tiles: Iterable[Tile]) -> list[Tile]:
        """The order in which the tiles must be read."""
        return list(tiles)

    def nv12_planes(self) -> list[np.ndarray] | None:
        """The original's brightness and colours, if it is an NV12 frame, which a GPU can take."""
        return None

    def whole(self) -> np.ndarray:
        """All the pixels as one window, checked as `finish` checks them."""
        pixels = self.window(0, 0, self.width, self.height)
        if self.has_alpha:
            self._alpha.see(pixels)
        self.finish()
        return pixels

    def finish(self) -> None:
        """After the last tile: raise if the pixels cannot be those that the camera saw."""
        if self.has_alpha and (fault := self._alpha.fault()):
            raise ImageError(f"{self.name}: {fault}; if the fourth channel is not alpha, drop it")

    def tile_pixels(self, tile: Tile) -> np.ndarray:
        """The tile's window, without the padding beyond the image's edge."""
        return self.window(*self._box(tile))

    def fill(self, tile: Tile, buffer: np.ndarray) -> np.ndarray | None:
        """Write a tile into the engine's input, and return its opaque pixels if any are not.

        Padding and transparent pixels are black, as the network's own padding is.
        """
        left, top, width, height = self._box(tile)
        pixels = self._write_window(left, top, buffer[:height, :width])
        buffer[height:] = 0
        buffer[:, width:] = 0
        if not self.has_alpha:
            return None
        self._alpha.see(pixels)
        if pixels[..., 3].all():
            return None
        opaque = pixels[..., 3] > 0
        buffer[:height, :width] *= opaque[..., None]
        return opaque

    def _box(self, tile: Tile) -> tuple[int, int, int, int]:
        width = min(tile.x.stop, self.width) - tile.x.start
        height = min(tile.y.stop, self.height) - tile.y.start
        return tile.x.start, tile.y.start, width, height

    def _write_window(self, left: int, top: int, out: np.ndarray) -> np.ndarray:
        """Put a window's colours in `out`, and return it with its alpha."""
        pixels = self.window(left, top, out.shape[1], out.shape[0])
        out[:] = pixels[..., :3]
        return pixels


class ArraySource(Source):
    """Turns one window at a time into RGB, so that a large array is never copied for it."""

    def __init__(self, frame: object, scale: float, pixel_format: str, name: str = "array") -> None:
        self.name, self._pixels = name, checked_frame(frame, pixel_format)
        self._format, self.has_alpha = pixel_format, self._pixels.shape[2] == 4
        size = frame_size(self._pixels, pixel_format)
        super().__init__(*size, scale)
        self._resizer = Resizer(size, (self.width, self.height))

    def memory(self, tile_width: int, tile_height: int) -> float:
        converted = 0 if self._format == "rgb" else 8 * tile_width * tile_height
        return converted + self._resizer.memory(tile_width, tile_height, 3 + self.has_alpha)

    def nv12_planes(self) -> list[np.ndarray] | None:
        return planes(self._pixels, "nv12") if self._format == "nv12" else None

    def window(self, left: int, top: int, width: int, height: int) -> np.ndarray:
        if self._format in PLANAR_FORMATS:
            return self._planar_window(left, top, width, height)
        pixels = self._resizer.window(partial(_cut, self._pixels), left, top, width, height)
        return as_rgb(pixels, self._format)

    def _write_window(self, left: int, top: int, out: np.ndarray) -> np.ndarray:
        """A camera's frames go straight into the engine's input, since a copy takes as long."""
        height, width, _ = out.shape
        if not out[0].flags.c_contiguous:
            return super()._write_window(left, top, out)
        if self._format in PLANAR_FORMATS and not (left | top | width | height) % 2:
            return self._planar_window(left, top, width, height, out)
        if self._pixels.shape[2] != 3:
            return super()._write_window(left, top, out)
        pixels = self._resizer.window(partial(_cut, self._pixels), left, top, width, height, out)
        if self._format != "rgb":
            return bgr_to_rgb(pixels, out)
        if not self.is_resized:
            out[:] = pixels
        return out

    def _planar_window(
        self, left: int, top: int, width: int, height: int, out: np.ndarray | None = None
    ) -> np.ndarray:
        """Each plane is resized by itself, so that only the smaller picture is converted."""
        x, y = left // 2, top // 2  # colour has one sample for each 2×2 pixels
        columns, rows = (left + width + 1) // 2 - x, (top + height + 1) // 2 - y
        brightness, *colours = planes(self._pixels, self._format)
        size = min(2 * columns, self.width - 2 * x), min(2 * rows, self.height - 2 * y)
        brightness = self._resizer.window(partial(_cut, brightness), 2 * x, 2 * y, *size)
        stored = (self.original_width, self.original_height)
        halves = Resizer(colour_size(stored), colour_size((self.width, self.height)))
        reads = [partial(_cut, plane) for plane in colours]
        if self._format == "nv12" and halves.needed:
            # OpenCV resizes two channels more slowly than two planes, and less exactly.
            reads = [partial(_cut_channel, colours[0], channel) for channel in (0, 1)]
        colours = [halves.window(read, x, y, columns, rows) for read in reads]
        return planes_to_rgb(brightness, colours, out)[top % 2 :, left % 2 :][:height, :width]


def _cut(pixels: np.ndarray, left: int, top: int, width: int, height: int) -> np.ndarray:
    return pixels[top : top + height, left : left + width]


def _cut_channel(pixels: np.ndarray, channel: int, *box: int) -> np.ndarray:
    import cv2

    return cv2.extractChannel(_cut(pixels, *box), channel)[..., None]
