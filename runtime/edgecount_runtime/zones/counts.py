"""Each zone's count, reduced tile by tile."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from edgecount_runtime.bundle.manifest import Bundle
from edgecount_runtime.detection.detector import Collector, Detector, Geometry, TileResult
from edgecount_runtime.geometry.objects import Objects
from edgecount_runtime.geometry.tiling import Box, Tile
from edgecount_runtime.system.memory import MIB
from edgecount_runtime.zones.bay_reader import BayReader, Patches
from edgecount_runtime.zones.bays import FAINT_SCORE, Bays, Claims
from edgecount_runtime.zones.raster import ZoneRaster
from edgecount_runtime.zones.reports import Report, report_zone
from edgecount_runtime.zones.runs import Runs, ranges
from edgecount_runtime.zones.shapes import counted_classes, parking_classes

_MOST_REMEMBERED = 8 * MIB
# While a tile's zones are drawn: for each row that an edge crosses, and each cell of a zone's box.
_BYTES_PER_CROSSING, _BYTES_PER_CELL = 100, 80


class _Pixels:
    """Which pixels of a window the zones hold, as ranges of pixels numbered along the rows."""

    def __init__(self, runs: Runs, window: Box) -> None:
        self._window, self._width = window, window.right - window.left
        self._zone = runs.zone.astype(np.int32)
        self._ranges = (runs.row * self._width + np.stack([runs.start, runs.stop])).T.ravel()
        self.nbytes = self._zone.nbytes + self._ranges.nbytes

    def holds(self, xy: np.ndarray) -> np.ndarray:
        """For the runs of a single zone, whose ends rise."""
        return np.searchsorted(self._ranges, self._numbered(xy), "right") % 2 == 1

    def pairs(self, xy: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each zone and point that it holds."""
        numbers = self._numbered(xy)
        order = np.argsort(numbers)
        run, rank = ranges(*np.searchsorted(numbers[order], self._ranges).reshape(-1, 2).T)
        return self._zone[run], order[rank]

    def _numbered(self, xy: np.ndarray) -> np.ndarray:
        left, top, right, bottom = self._window
        x, y = xy.astype(int).clip((left, top), (right - 1, bottom - 1)).T
        return (y - top) * self._width + x - left


class _Cells:
    """How much of each cell of a core the zones hold."""

    def __init__(self, runs: Runs, window: Box, stride: int) -> None:
        widths, heights = (
            np.diff(np.arange(start, stop, stride), append=stop)
            for start, stop in (window[::2], window[1::2])
        )
        zone, rows, columns, pixels = runs.cell_pixels(stride)
        self._firsts = np.flatnonzero(np.diff(zone, prepend=-1))
        self.zones = zone[self._firsts]  # those that hold any
        self._cells = rows * len(widths) + columns
        self._weights = (pixels / (heights[rows] * widths[columns])).astype(np.float32)
        self._shape = (len(heights), len(widths))
        self.area = np.add.reduceat(self._weights, self._firsts, dtype=np.float64)
        self.nbytes = self._cells.nbytes + self._weights.nbytes + 3 * self._firsts.nbytes

    def sums(self, values: np.ndarray) -> np.ndarray:
        """A map's sum within each of `zones`."""
        weighted = values.ravel()[self._cells] * self._weights
        return np.add.reduceat(weighted, self._firsts, dtype=np.float64)

    def as_map(self) -> np.ndarray:
        """For the runs of a single zone."""
        weights = np.zeros(self._shape, np.float32)
        weights.ravel()[self._cells] = self._weights
        return weights


class _Cover:
    """What the zones hold of one tile: of its core's cells, and of where its objects can lie.

    `counted` is classes × zones, where some zone counts only some classes.
    """

    def __init__(
        self,
        raster: ZoneRaster,
        core: Box,
        reach: Box,
        stride: int,
        whole: bool,
        counted: np.ndarray | None,
    ) -> None:
        runs = raster.runs(reach)
        union = runs.union()
        inner = Box(*np.subtract(core, (reach.left, reach.top) * 2))
        self.cells = _Cells(runs.cut_to(inner), core, stride)
        alone = len(self.cells.zones) == 1
        self.weights = (self.cells if alone else _Cells(union.cut_to(inner), core, stride)).as_map()
        self.union = _Pixels(union, reach)
        self.pixels = _Pixels(runs, reach) if whole else None
        self.class_unions: list[_Pixels] = []  # of the zones that count each class
        self.class_weights: list[np.ndarray] = []
        if counted is not None and not whole:
            for zones in counted:
                union = Runs(*(column[zones[runs.zone]] for column in runs)).union()
                self.class_unions.append(_Pixels(union, reach))
                self.class_weights.append(_Cells(union.cut_to(inner), core, stride).as_map())
        parts = (
            self.cells,
            self.weights,
            self.union,
            self.pixels,
            *self.class_unions,
            *self.class_weights,
        )
        self.nbytes = sum(part.nbytes for part in parts if part is not None)

    def counts(self, objects: Objects, counted: np.ndarray | None) -> np.ndarray:
        """Whether each object lies in a zone that counts its class."""
        if counted is None:
            return self.union.holds(objects.xy)
        if self.pixels is None:
            each = np.array([union.holds(objects.xy) for union in self.class_unions])
            return each[objects.class_id, np.arange(len(objects))]
        zones, held = self.pixels.pairs(objects.xy)
        return np.isin(np.arange(len(objects)), held[counted[objects.class_id[held], zones]])


class ZoneCounter(Collector):
    """Counts each zone, and hands on only what lies in one.

    It serves every image that shares a raster, so a camera's zones are drawn only once.
    """

    def __init__(
        self,
        raster: ZoneRaster,
        detector: Detector,
        min_score: float | None,
        bundle: Bundle | None = None,
    ) -> None:
        """Objects under `min_score` are handed on, but where objects are the count, not counted.

        If `bundle` has a bay reader, that is asked too.
        """
        self.raster, self.min_score = raster, min_score
        self._stride, self._margin = detector.stride, detector.reach
        self._names = [row.name for row in detector.classes if detector.names_classes]
        self._counted = counted_classes(raster.zones, [row.name for row in detector.classes])
        self._filter = None if self._counted.all() else self._counted
        self._parks = parking_classes(raster.zones, detector.classes)
        self._whole, self._threshold = detector.counts_objects, detector.threshold
        self._bays = Bays([] if detector.threshold is None else raster.zones)
        self._covers: dict[Box, _Cover] = {}
        self._remembered, self._outside = 0, np.array(raster.outside)
        self._extent = self._find_extent()
        area, crossings = _area(raster.extent()), raster.edges.rows_crossed(raster.image.bottom)
        cells = (area + sum(map(_area, raster.boxes.values()))) / detector.stride**2
        self.memory = min(20 * crossings + 12 * cells, _MOST_REMEMBERED)
        self._patches: Patches | None = None
        if bundle and bundle.manifest.bay_reader and self._bays.numbers:
            reader = BayReader(bundle.checked_file(*min(bundle.manifest.bay_reader.items())))
            self._patches = Patches(reader, [raster.zones[n] for n in self._bays.numbers])
            self.memory += self._patches.memory
        # A mask's zones are drawn pixel by pixel first.
        drawing = _BYTES_PER_CROSSING * crossings + _BYTES_PER_CELL * cells
        self.bytes_per_pixel = 4 if not crossings else min(drawing / area, 64)

    def start(self, geometry: Geometry) -> None:
        self._pixel_size, zones = geometry.pixel_size, len(self.raster.zones)
        self._counts = np.zeros(
            (len(self._parks), zones), int if self._whole else float
        )  # by class
        self._area, self._transparent = np.zeros((2, zones))  # in cells
        self._claims: list[Claims] = []
        if self._patches:
            self._patches.start()

    def extent(self) -> Box:
        return self._extent

    def accepts(self, tile: Tile) -> bool:
        reach = self._reach(tile.core_box)
        return tile.core_box in self._covers or self._bays.near(reach) or self.raster.touches(reach)

    def add_pixels(self, tile: Tile, pixels: np.ndarray) -> None:
        if self._patches:
            self._patches.add(tile, pixels)

    def offer_pixels(self, tile: Tile, read: Callable[[], np.ndarray]) -> None:
        if self._patches:
            self._patches.add(tile, read())

    def add(self, core: TileResult) -> TileResult:
        cover = self._cover(core.tile.core_box)
        self._area[cover.cells.zones] += cover.cells.area
        if core.visible is not None:
            self._transparent[cover.cells.zones] += cover.cells.sums(1 - core.visible)
        visible = cover.weights if core.visible is None else cover.weights * core.visible
        core = replace(core, visible=visible)
        if not self._whole:
            by_class = core.cells[None] if core.shares is None else core.cells * core.shares
            self._counts[:, cover.cells.zones] += [cover.cells.sums(cells) for cells in by_class]
            core = _weighted(core, by_class, cover)
        if core.objects is None:
            return core
        objects = core.objects.scaled(tuple(1 / self._pixel_size))
        if cover.pixels is not None:
            self._count_objects(cover.pixels, objects[objects.score >= (self.min_score or 0)])
        elif self._bays.numbers:  # the density can bear out a faint peak
            assert self._threshold is not None
            faint = core.locate(FAINT_SCORE * self._threshold).scaled(tuple(1 / self._pixel_size))
            self._claim_bays(faint, self._threshold)
        return core.keeping(cover.counts(objects, self._filter))

    def report(self) -> dict[str, Report]:
        """Each zone's figures. Only a model that names its classes gives `classes`."""
        self._counts *= self._counted
        counts, parts = self._counts.sum(axis=0).clip(0), self._counts.clip(0)
        if not self._whole:  # they must add up, though a user's network may give negative density
            parts *= counts / np.maximum(parts.sum(axis=0), 1e-300)
        outside = self._outside
        blank = self._transparent / np.maximum(self._area, 1e-9)
        hidden = np.maximum(outside, (outside + (1 - outside) * blank).clip(max=0.999))
        odds = self._patches.log_odds() if self._patches else None
        states = self._bays.assign(self._claims, counts, odds)
        hidden[blank > 1 - 1e-6] = 1
        hidden[[number for number, state in states.items() if state is None]] = 1
        passing = (parts * ~self._parks).sum(axis=0).tolist()
        figures = zip(self.raster.zones, counts.tolist(), hidden.tolist(), strict=True)
        zones = {
            zone.name: report_zone(zone.capacity, count, share, states.get(number), passing[number])
            for number, (zone, count, share) in enumerate(figures)
        }
        if self._names:
            # Filled class by class, which is faster than zone by zone.
            shares: list[dict[str, float]] = [{} for _ in zones]
            for name, column in zip(self._names, parts.tolist(), strict=True):
                for classes, count in zip(shares, column, strict=True):
                    classes[name] = count
            for zone, classes in zip(zones.values(), shares, strict=True):
                if zone["count"] is not None:
                    zone["classes"] = classes
        return zones

    def _count_objects(self, pixels: _Pixels, objects: Objects) -> None:
        """Each belongs wholly to the zones that its centre lies in."""
        zones, held = pixels.pairs(objects.xy)
        np.add.at(self._counts, (objects.class_id[held], zones), 1)
        if self._bays.numbers:
            self._claim_bays(objects)

    def _claim_bays(self, objects: Objects, threshold: float = -1) -> None:
        self._claims.append(parking_claims(self._bays, objects, self._parks, threshold))

    def _find_extent(self) -> Box:
        boxes = [self.raster.extent(), *([self._bays.extent()] if self._bays.numbers else [])]
        left, top, right, bottom = zip(*boxes, strict=True)
        return self._reach(Box(min(left), min(top), max(right), max(bottom)))

    def _reach(self, window: Box) -> Box:
        """Where the objects of a core can lie."""
        return window.grown(self._margin, 1).within(self.raster.image) or window

    def _cover(self, window: Box) -> _Cover:
        if window in self._covers:
            return self._covers[window]
        cover = _Cover(
            self.raster, window, self._reach(window), self._stride, self._whole, self._filter
        )
        if self._remembered + cover.nbytes <= _MOST_REMEMBERED:
            self._covers[window] = cover
            self._remembered += cover.nbytes
        return cover


def parking_claims(
    bays: Bays, objects: Objects, parks: np.ndarray, threshold: float = -1
) -> Claims:
    """Those of objects on the bays that their classes take. `parks` is classes × zones."""
    objects = objects[parks.sum(axis=1)[objects.class_id] > 0]
    claims = bays.claims(objects, threshold)
    kept = parks[objects.class_id[claims.vehicle], np.array(bays.numbers, int)[claims.bay]]
    return claims if kept.all() else Claims(*(column[..., kept] for column in claims))


def _weighted(core: TileResult, by_class: np.ndarray, cover: _Cover) -> TileResult:
    """With only the density that lies in a zone which counts its class."""
    if not cover.class_weights:
        return replace(core, cells=core.cells * cover.weights)
    by_class = by_class * cover.class_weights
    cells = by_class.sum(axis=0)
    return replace(core, cells=cells, shares=by_class / np.where(cells, cells, 1))


def _area(box: Box) -> int:
    return (box.right - box.left) * (box.bottom - box.top)
