"""Each zone's count, reduced tile by tile."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from edgecount_runtime.inference.coverage import cell_coverage
from edgecount_runtime.result import Core
from edgecount_runtime.system.memory import MIB
from edgecount_runtime.tiling import Tile
from edgecount_runtime.zones.placed import Box, Layout, pixels_of

BYTES_PER_PIXEL = 4  # of a tile, while its zones are drawn
_MOST_REMEMBERED = 8 * MIB


class _Patch(NamedTuple):
    """Part of a tile: which pixels are inside for points, or how much of each cell for a sum."""

    box: Box
    weights: np.ndarray


class _Cover(NamedTuple):
    zones: dict[str, _Patch]
    union: _Patch


class Tally:
    """Serves every image that shares a layout, so a camera's zones are drawn only once."""

    def __init__(self, layout: Layout, stride: int, by_points: bool) -> None:
        self.layout, self._stride, self._by_points = layout, stride, by_points
        self._counts: defaultdict[str, float] = defaultdict(float)
        self._covers: dict[Box, _Cover] = {}
        boxes = (layout.image, *layout.boxes.values())
        pixels = sum((box.right - box.left) * (box.bottom - box.top) for box in boxes)
        # Pixels take a byte, and cells four.
        self.memory = min(pixels if by_points else 4 * pixels // stride**2, _MOST_REMEMBERED)
        self._remembered = 0

    def start(self) -> None:
        self._counts.clear()

    def report(self) -> dict[str, dict[str, float]]:
        return self.layout.report(self._counts)

    def touches(self, tile: Tile) -> bool:
        return _core_box(tile) in self._covers or self.layout.touches(_core_box(tile))

    def keep_inside(self, tile: Tile, core: Core, pixel_size: np.ndarray) -> Core:
        """Add a core to its zones' counts, and return it with all that lies outside removed.

        `pixel_size` is that of the network's pixels, in pixels of the original.
        """
        window = _core_box(tile)
        cover = self._cover(window)
        if core.points is None:
            for name, patch in cover.zones.items():
                self._counts[name] += self._sum(core.cells, window, patch)
            return core._replace(cells=core.cells * cover.union.weights)
        pixels = (core.points / pixel_size).astype(int)
        pixels = pixels.clip(window[:2], (window.right - 1, window.bottom - 1))
        for name, patch in cover.zones.items():
            self._counts[name] += float(_inside(pixels, patch).sum())
        kept, cells = _inside(pixels, cover.union), core.cells.copy()
        cells[np.nonzero(cells)] *= kept  # the points come in the order of their cells
        return core._replace(cells=cells, points=core.points[kept])

    def _sum(self, cells: np.ndarray, window: Box, patch: _Patch) -> float:
        row = (patch.box.top - window.top) // self._stride
        column = (patch.box.left - window.left) // self._stride
        rows, columns = patch.weights.shape
        return float((cells[row:, column:][:rows, :columns] * patch.weights).sum(dtype=np.float64))

    def _cover(self, window: Box) -> _Cover:
        if window in self._covers:
            return self._covers[window]
        union = np.zeros((window.bottom - window.top, window.right - window.left), bool)
        patches = {}
        for zone, part in self.layout.near(window):
            box = part.grown(0, self._stride).within(window) or part
            inside = pixels_of(zone, box)
            union[box.slices(window)] |= inside
            patches[zone.name] = self._patch(box, inside)
        cover = _Cover(patches, self._patch(window, union))
        size = sum(patch.weights.nbytes for patch in (cover.union, *patches.values()))
        if self._remembered + size <= _MOST_REMEMBERED:
            self._covers[window] = cover
            self._remembered += size
        return cover

    def _patch(self, box: Box, inside: np.ndarray) -> _Patch:
        return _Patch(box, inside if self._by_points else cell_coverage(inside, self._stride))


def _core_box(tile: Tile) -> Box:
    return Box(tile.x.core_start, tile.y.core_start, tile.x.core_stop, tile.y.core_stop)


def _inside(pixels: np.ndarray, patch: _Patch) -> np.ndarray:
    inside = np.logical_and.reduce((pixels >= patch.box[:2]) & (pixels < patch.box[2:]), axis=1)
    columns, rows = (pixels[inside] - patch.box[:2]).T
    inside[inside] = patch.weights[rows, columns]
    return inside
