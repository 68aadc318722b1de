"""Collectors reduce each tile's result as it arrives, so that no whole map need be held."""

import numpy as np

from edgecount_runtime.detection.detector import Collector, Geometry, TileResult
from edgecount_runtime.errors import EdgecountError, ImageTooLargeError
from edgecount_runtime.geometry.objects import Objects
from edgecount_runtime.system.memory import format_size
from edgecount_runtime.system.options import Share, checked

# Shares of the room in the budget. More would squeeze the tiles.
_DENSITY_SHARE, _OBJECTS_SHARE = 0.1, 0.25
_BYTES_PER_OBJECT = 80  # 32 to hold it, and the rest while the objects are joined and sorted
_PIXELS_PER_OBJECT = 512  # denser than a full car park
_ALWAYS_KEPT = 4096  # objects, which fit in the margin of any estimate
_PARTS_JOINED = 256  # at a time, since the arrays of one tile cost as much as twenty objects


class MinScore(Collector):
    """Hands on only the objects that have at least this score."""

    def __init__(self, min_score: float) -> None:
        self._min_score = min_score

    def add(self, core: TileResult) -> TileResult:
        return core if core.objects is None else core.keeping(core.objects.score >= self._min_score)


class Totals(Collector):
    """The count, and each class's part of it. Objects are counted in whole numbers."""

    def start(self, geometry: Geometry) -> None:
        self._names = [row.name for row in geometry.detector.classes]
        self._whole = geometry.detector.counts_objects
        self._classes = np.zeros(len(self._names), int if self._whole else float)
        self._sum = 0.0

    def add(self, core: TileResult) -> None:
        if self._whole:
            assert core.objects is not None
            self._classes += np.bincount(core.objects.class_id, minlength=len(self._names))
            return
        self._sum += float(core.cells.sum(dtype=np.float64))
        if core.shares is not None:
            self._classes += (core.cells * core.shares).sum(axis=(1, 2), dtype=np.float64)

    @property
    def count(self) -> float:
        """Never below zero, though a user's network may give negative density."""
        return int(self._classes.sum()) if self._whole else max(self._sum, 0.0)

    @property
    def classes(self) -> dict[str, float]:
        """They add up to `count`, which rounding or a negative density would otherwise spoil."""
        if len(self._names) == 1:
            return {self._names[0]: self.count}
        parts = self._classes.clip(0)
        if not self._whole and parts.any():
            parts = parts / parts.sum() * self.count
        return dict(zip(self._names, parts.tolist(), strict=True))


class DensityMap(Collector):
    """The whole map of objects per cell, if there is room for it."""

    density: np.ndarray | None = None

    def start(self, geometry: Geometry) -> None:
        self._shape, self.density = geometry.shape, None
        self._size = 4 * self._shape[0] * self._shape[1]

    def optional_memory(self, room: int) -> float:
        return self._size if self._size <= _DENSITY_SHARE * room else 0

    def grant(self, memory: float) -> None:
        if memory >= self._size:
            self.density = np.zeros(self._shape, np.float32)

    def add(self, core: TileResult) -> None:
        if self.density is not None:
            rows, columns = core.cells.shape
            self.density[core.row :, core.column :][:rows, :columns] = core.cells


class ObjectList(Collector):
    """The objects that reach it, for as long as the budget holds them."""

    def __init__(self) -> None:
        self.found = self._capacity = self._joined = 0
        self._parts: list[Objects] = []
        self._sorted: Objects | None = None

    def start(self, geometry: Geometry) -> None:
        self._source, self._parts, self._sorted = geometry.source, [], None
        self.found, self._capacity, self._joined = 0, _ALWAYS_KEPT, 0

    def optional_memory(self, room: int) -> float:
        expected = self._source.width * self._source.height / _PIXELS_PER_OBJECT
        return min(expected * _BYTES_PER_OBJECT, _OBJECTS_SHARE * room)

    def grant(self, memory: float) -> None:
        self._capacity = _ALWAYS_KEPT + int(memory // _BYTES_PER_OBJECT)

    def add(self, core: TileResult) -> None:
        if core.objects is not None:
            self._keep(core.objects)

    def finish(self) -> None:
        if self.found > self._capacity:
            lacking = format_size(self.found * _BYTES_PER_OBJECT / _OBJECTS_SHARE)
            raise ImageTooLargeError(
                f"{self._source.name}: the positions of its {self.found} objects do not fit in the "
                f"memory budget; raise `max_memory` by {lacking}, or ask only for the counts"
            )

    @property
    def objects(self) -> Objects:
        """Sorted by y and then x, so that the order does not show the tiling."""
        if self._sorted is None:
            joined = Objects.concatenate(self._parts)
            self._parts.clear()
            self._sorted = joined[np.lexsort(joined.xy.T)]
        return self._sorted

    def _keep(self, objects: Objects) -> None:
        self.found += len(objects)
        if self.found > self._capacity:
            self._parts.clear()
        elif len(objects):
            self._parts.append(objects)
        if len(self._parts) >= self._joined + _PARTS_JOINED:
            self._parts[self._joined :] = [Objects.concatenate(self._parts[self._joined :])]
            self._joined += 1


class AllObjects(ObjectList):
    """Every object whose score is above `min_score`, which may be below the model's threshold.

    Given to `Counter.count`, it comes before the zones, and so sees the whole image.
    """

    @checked
    def __init__(self, min_score: Share = 0.0) -> None:
        super().__init__()
        self.min_score = min_score

    def start(self, geometry: Geometry) -> None:
        if geometry.detector.threshold is None:
            raise EdgecountError("this model finds no positions; export it again")
        super().start(geometry)

    def add(self, core: TileResult) -> None:
        self._keep(core.locate(self.min_score))
