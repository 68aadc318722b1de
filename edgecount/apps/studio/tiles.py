"""An image as a pyramid of JPEG tiles, so that one of any size pans and zooms smoothly."""

import threading
from collections import defaultdict
from itertools import product
from pathlib import Path

import cv2
import numpy as np

from edgecount.adapting import save_jpeg, windows_of
from edgecount_runtime.images import Scaling, image_size, open_image, read_image

TILE = 512
_BEYOND = (20, 24, 31)  # the colour of the page around the image
_THUMBNAIL_WIDTH = 128


class Pyramids:
    """Tiles are made when they are first asked for, and kept in `folder`."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._locks: defaultdict[int, threading.Lock] = defaultdict(threading.Lock)

    def tile(self, number: int, image: Path, level: int, column: int, row: int) -> Path | None:
        """Level 0 is the image itself, and each next one half of the last. None if outside."""
        folder = self._folder / str(number)
        with self._locks[number]:
            if not (folder / "cut").exists():
                _cut(image, folder)
            return _tile(folder, image_size(image), level, column, row)

    def thumbnail(self, number: int, image: Path) -> Path:
        path = self._folder / f"{number}.jpg"
        with self._locks[number]:
            if not path.is_file():
                factor = min(1.0, _THUMBNAIL_WIDTH / image_size(image)[0])
                save_jpeg(path, read_image(image, Scaling(factor=factor))[..., ::-1])
        return path


def _cut(image: Path, folder: Path) -> None:
    """All at once, since most files can be decoded only from the top."""
    with open_image(image) as opened:
        for box, pixels in windows_of(opened, (TILE, TILE)):
            whole = np.full((TILE, TILE, 3), _BEYOND, np.uint8)
            whole[: pixels.shape[0], : pixels.shape[1]] = pixels
            save_jpeg(folder / f"0-{box.left // TILE}-{box.top // TILE}.jpg", whole[..., ::-1])
    (folder / "cut").touch()


def _tile(folder: Path, size: tuple[int, int], level: int, column: int, row: int) -> Path | None:
    path, side = folder / f"{level}-{column}-{row}.jpg", TILE << level
    if column * side >= size[0] or row * side >= size[1]:
        return None
    if not path.is_file():
        whole = np.full((2 * TILE, 2 * TILE, 3), _BEYOND, np.uint8)
        for x, y in product((0, 1), repeat=2):
            if part := _tile(folder, size, level - 1, 2 * column + x, 2 * row + y):
                whole[y * TILE : (y + 1) * TILE, x * TILE : (x + 1) * TILE] = read_image(part)
        half = cv2.resize(whole, (TILE, TILE), interpolation=cv2.INTER_AREA)
        save_jpeg(path, half[..., ::-1])
    return path
