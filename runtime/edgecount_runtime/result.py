"""What a count returns, and the collectors that build it up as tiles arrive."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple, Protocol

import numpy as np

if TYPE_CHECKING:
    from edgecount_runtime.zones import Layout


@dataclass(frozen=True, eq=False)
class Result:
    """Sizes and positions are in pixels of the upright original, whatever the scale."""

    count: float
    width: int
    height: int
    scale: float
    tiles: int
    seconds: float
    cell_size: tuple[float, float]  # the width and height of one cell of `density`
    density: np.ndarray | None  # objects per cell; None when it would not fit the budget
    points: np.ndarray | None  # N×2 of x, y; None unless the read-out is peaks
    zones: dict[str, dict[str, float]] = field(default_factory=dict)
    gsd: float | None = None  # metres per pixel, where it is known
    gsd_source: str | None = None  # given, geotiff or photo
    photo: dict[str, float | str] = field(default_factory=dict)  # latitude, longitude, time
    map_points: np.ndarray | None = None  # `points` as longitude, latitude, for a GeoTIFF
    _layout: "Layout | None" = field(default=None, repr=False)  # for drawing the zones


class Core(NamedTuple):
    """The part of one tile's result that is kept."""

    row: int  # of its first cell, in the whole map
    column: int
    cells: np.ndarray  # objects per cell
    points: np.ndarray | None  # N×2 of x, y, in the upright original


class Collector(Protocol):
    """Reduces cores as they arrive, in whatever order the file gives them."""

    def add(self, core: Core) -> None: ...


class Totals:
    def __init__(self, shape: tuple[int, int] | None) -> None:
        """`shape` is that of the whole density map, if it is to be kept."""
        self.count = 0.0
        self.density = None if shape is None else np.zeros(shape, np.float32)
        self._points: list[np.ndarray] = []

    def add(self, core: Core) -> None:
        self.count += float(core.cells.sum(dtype=np.float64))
        if self.density is not None:
            rows, columns = core.cells.shape
            self.density[core.row :, core.column :][:rows, :columns] = core.cells
        if core.points is not None:
            self._points.append(core.points)

    def points(self) -> np.ndarray:
        """Sorted by y and then x, so that the order does not show the tiling."""
        points = np.concatenate([np.zeros((0, 2)), *self._points])
        return points[np.lexsort(points.T)]
