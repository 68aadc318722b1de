"""Masks: a picture of the scene in black, with each zone painted in a pure colour."""

from pathlib import Path

import numpy as np

from edgecount_runtime.errors import EdgecountError
from edgecount_runtime.geometry.tiling import Grid, Tile
from edgecount_runtime.images import image_size
from edgecount_runtime.images.sources import open_source
from edgecount_runtime.zones.shapes import Painted, Size

# One bit for each channel that is bright, so JPEG noise and soft edges make no zones of their own.
_COLOURS = {1: "red", 2: "green", 4: "blue", 3: "yellow", 5: "magenta", 6: "cyan", 7: "white"}
_MOST_PIXELS = 9_000_000  # a larger mask is shrunk, since it is held for the whole run
_BLOCK = 256


def read_painted(path: Path) -> tuple[dict[str, Painted], Size]:
    """Each colour's shape, and the mask's size."""
    width, height = image_size(path)
    source = open_source(path, min(1, (_MOST_PIXELS / width / height) ** 0.5))
    colours = np.empty((source.height, source.width), np.uint8)
    solid, unclear = np.zeros(8, int), 0
    for tile in source.in_order(_blocks(source.width, source.height)):
        x, y = tile
        pixels = source.window(x.start, y.start, x.stop - x.start, y.stop - y.start)
        if source.has_alpha:
            pixels = pixels[..., :3] * (pixels[..., 3:] > 127)
        block = colours[y.start : y.stop, x.start : x.stop]
        block[:] = np.packbits(pixels > 127, axis=2, bitorder="little")[..., 0]
        solid += np.bincount(block[1:-1, 1:-1][_interior(block)], minlength=8)
        dull = np.logical_or.reduce((pixels > 40) & (pixels < 215), axis=2)
        unclear += int(dull[1:-1, 1:-1][_interior(dull)].sum())
    if unclear > 0.05 * solid[1:].sum() or not solid[1:].any():
        raise EdgecountError(
            f"{path}: it holds no zones, or greys and mixed colours; "
            f"paint zones on black, in pure {', '.join(_COLOURS.values())}"
        )
    pixel_size = (width / source.width, height / source.height)
    # Where two colours blend at a border, a third may appear in a thin line.
    shapes = {
        name: Painted(colours, bits, pixel_size) for bits, name in _COLOURS.items() if solid[bits]
    }
    return shapes, (width, height)


def _blocks(width: int, height: int) -> list[Tile]:
    return Grid(alignment=1, halo=0).tiles(width, height, min(width, _BLOCK), min(height, _BLOCK))


def _interior(values: np.ndarray) -> np.ndarray:
    """Where a pixel equals its four neighbours."""
    centre = values[1:-1, 1:-1]
    sides = (values[:-2, 1:-1], values[2:, 1:-1], values[1:-1, :-2], values[1:-1, 2:])
    return np.logical_and.reduce([side == centre for side in sides])
