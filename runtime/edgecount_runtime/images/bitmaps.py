"""BMP, for which the libvips wheel has no loader. OpenCV decodes it, whole."""

import struct
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyvips

_OLD_HEADER, _HEADER_WITH_ALPHA, _BIT_FIELDS = 12, 56, 3


class Bitmap(NamedTuple):
    path: Path
    width: int
    height: int
    bands: int

    def decode(self) -> pyvips.Image:
        import cv2  # slow to import, and few images are bitmaps

        from edgecount_runtime.system.opencv import silence_opencv

        silence_opencv()
        # Unchanged, a grey or 32-bit file would not have the bands that its header promised.
        flags = cv2.IMREAD_UNCHANGED if self.bands == 4 else cv2.IMREAD_COLOR
        try:
            pixels = cv2.imdecode(np.fromfile(self.path, np.uint8), flags)
        except cv2.error:
            pixels = None
        if pixels is None or pixels.shape != (self.height, self.width, self.bands):
            raise pyvips.Error("BMP", "the BMP cannot be decoded")
        cv2.cvtColor(pixels, cv2.COLOR_BGRA2RGBA if self.bands == 4 else cv2.COLOR_BGR2RGB, pixels)
        image = pyvips.Image.new_from_memory(pixels.data, *self[1:], "uchar")
        return image.copy(interpretation="srgb")


def read_bitmap_header(path: Path) -> Bitmap | None:
    """None for any other kind of file."""
    with path.open("rb") as file:
        header = file.read(70).ljust(70, b"\0")
    if not header.startswith(b"BM"):
        return None
    size, width, height, _, bits, packing = struct.unpack_from("<IiiHHI", header, 14)
    if size == _OLD_HEADER:
        width, height = struct.unpack_from("<HH", header, 18)
    if width <= 0 or height == 0:
        return None
    alpha = size >= _HEADER_WITH_ALPHA and (bits, packing) == (32, _BIT_FIELDS) and any(header[66:])
    return Bitmap(path, width, abs(height), 3 + alpha)  # a negative height means top row first
