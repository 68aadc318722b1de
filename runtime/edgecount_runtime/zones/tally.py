"""Each zone's count, reduced tile by tile."""

from collections import defaultdict
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from edgecount_runtime.bundle.manifest import Manifest
from edgecount_runtime.bundle.readout import MAX_OFFSET, Peaks
from edgecount_runtime.inference.collectors import (
    Collector,
    Core,
    Geometry,
    class_sums,
    divide_among,
)
from edgecount_runtime.inference.coverage import cell_coverage
from edgecount_runtime.system.memory import MIB
from edgecount_runtime.tiling import Box, Tile
from edgecount_runtime.zones.placed import Layout, pixels_of

_MOST_REMEMBERED = 8 * MIB


class _Patch(NamedTuple):
    """What a zone holds of one tile."""

    box: Box
    bits: np.ndarray  # for objects: the pixels of `box` that are inside, eight to a byte
    cells: tuple[slice, slice]  # for a sum: some of the core's cells,
    weights: np.ndarray  # and how much of each is inside

    def holds(self, pixels: np.ndarray) -> np.ndarray:
        inside = np.logical_and.reduce((pixels >= self.box[:2]) & (pixels < self.box[2:]), axis=1)
        columns, rows = (pixels[inside] - self.box[:2]).T
        inside[inside] = (self.bits[rows, columns // 8] >> (7 - columns % 8)) & 1
        return inside


class _Cover(NamedTuple):
    zones: dict[str, _Patch]
    union: _Patch


class Tally(Collector):
    """Counts each zone, and hands on only what lies in one.

    It serves every image that shares a layout, so a camera's zones are drawn only once.
    """

    bytes_per_pixel = 4  # while a tile's zones are drawn

    def __init__(self, layout: Layout, manifest: Manifest) -> None:
        self.layout, self._stride, self._names = layout, manifest.stride, manifest.classes
        self._by_peaks = isinstance(manifest.readout, Peaks)
        self._locates = manifest.object_locator is not None
        # An offset may carry an object out of its tile's core, and into a zone beside it.
        self._margin = round(MAX_OFFSET) * manifest.stride if "offset" in manifest.channels else 0
        self._counts: defaultdict[str, float] = defaultdict(float)
        self._classes: dict[str, np.ndarray] = {}
        self._covers: dict[Box, _Cover] = {}
        self._remembered = 0
        boxes = (layout.image, *layout.boxes.values())
        pixels = sum((box.right - box.left) * (box.bottom - box.top) for box in boxes)
        per_pixel = self._locates / 8 + (not self._by_peaks) * 4 / manifest.stride**2
        self.memory = min(per_pixel * pixels, _MOST_REMEMBERED)

    def start(self, geometry: Geometry) -> None:
        self._pixel_size = geometry.pixel_size
        self._counts.clear()
        self._classes.clear()

    def extent(self) -> Box:
        return self.layout.extent().grown(self._margin, 1)

    def accepts(self, tile: Tile) -> bool:
        return tile.core_box in self._covers or self.layout.touches(self._reach(tile.core_box))

    def add(self, core: Core) -> Core:
        cover = self._cover(core.tile.core_box)
        if self._by_peaks:
            return self._add_peaks(core, cover)
        for name, patch in cover.zones.items():
            rows, columns = patch.cells
            shares = None if core.shares is None else core.shares[:, rows, columns]
            self._add_to(name, core.cells[patch.cells] * patch.weights, shares)
        core = replace(core, cells=core.cells * cover.union.weights)
        if core.objects is None:
            return core
        return _with_objects(core, cover.union.holds(self._pixels(core)))

    def report(self) -> dict[str, dict[str, Any]]:
        """Each zone's figures. Only a model that names its classes gives `classes`."""
        zones: dict[str, dict[str, Any]] = self.layout.report(self._counts)
        if self._names:
            nothing = np.zeros(len(self._names))
            for name, zone in zones.items():
                sums = self._classes.get(name, nothing)
                zone["classes"] = divide_among(self._names, sums, zone["count"])
        return zones

    def _add_peaks(self, core: Core, cover: _Cover) -> Core:
        """A peak belongs wholly to the zones that its object lies in."""
        assert core.object_cells is not None
        pixels = self._pixels(core)
        for name, patch in cover.zones.items():
            rows, columns = core.object_cells[patch.holds(pixels)].T
            shares = None if core.shares is None else core.shares[:, rows, columns]
            self._add_to(name, core.cells[rows, columns], shares)
        kept, cells = cover.union.holds(pixels), core.cells.copy()
        cells[tuple(core.object_cells[~kept].T)] = 0
        return _with_objects(replace(core, cells=cells), kept)

    def _add_to(self, name: str, cells: np.ndarray, shares: np.ndarray | None) -> None:
        self._counts[name] += float(cells.sum(dtype=np.float64))
        if self._names:
            self._classes[name] = self._classes.get(name, 0) + class_sums(cells, shares)

    def _pixels(self, core: Core) -> np.ndarray:
        """The network's pixel that each object lies in."""
        assert core.objects is not None
        reach = self._reach(core.tile.core_box)
        pixels = (core.objects.xy / self._pixel_size).astype(int)
        return pixels.clip(reach[:2], (reach.right - 1, reach.bottom - 1))

    def _reach(self, window: Box) -> Box:
        """Where the objects of a core can lie."""
        return window.grown(self._margin, 1).within(self.layout.image) or window

    def _cover(self, window: Box) -> _Cover:
        if window in self._covers:
            return self._covers[window]
        reach = self._reach(window)
        union = np.zeros((reach.bottom - reach.top, reach.right - reach.left), bool)
        patches = {}
        for zone, part in self.layout.near(reach):
            box = part.grown(0, self._stride).within(reach) or part
            inside = pixels_of(zone, box)
            union[box.slices(reach)] |= inside
            patches[zone.name] = self._patch(window, box, inside)
        cover = _Cover(patches, self._patch(window, reach, union))
        size = sum(p.bits.nbytes + p.weights.nbytes for p in (cover.union, *patches.values()))
        if self._remembered + size <= _MOST_REMEMBERED:
            self._covers[window] = cover
            self._remembered += size
        return cover

    def _patch(self, window: Box, box: Box, inside: np.ndarray) -> _Patch:
        bits = np.packbits(inside if self._locates else inside[:0], axis=1)
        counted = box.within(window)
        if self._by_peaks or counted is None:
            return _Patch(box, bits, (slice(0), slice(0)), np.zeros((0, 0), np.float32))
        weights = cell_coverage(inside[counted.slices(box)], self._stride)
        row = (counted.top - window.top) // self._stride
        column = (counted.left - window.left) // self._stride
        cells = (slice(row, row + weights.shape[0]), slice(column, column + weights.shape[1]))
        return _Patch(box, bits, cells, weights)


def _with_objects(core: Core, kept: np.ndarray) -> Core:
    assert core.objects is not None and core.object_cells is not None
    return replace(core, objects=core.objects[kept], object_cells=core.object_cells[kept])
