"""Zones and counting lines, and which points a zone holds."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from edgecount_runtime.bundle.classes import ObjectClass
from edgecount_runtime.errors import EdgecountError
from edgecount_runtime.zones.runs import Edges

Size = tuple[int, int]
Move = Callable[[np.ndarray], np.ndarray]  # N×2 of x, y, into another frame
Bounds = tuple[float, float, float, float]  # left, top, right, bottom


@dataclass(frozen=True, eq=False)
class Polygons:
    parts: list[list[np.ndarray]]  # each an outline and then its holes, as N×2 corners

    def moved(self, move: Move) -> "Polygons":
        return Polygons([[move(ring) for ring in part] for part in self.parts])

    def stretched(self, across: float, down: float) -> "Polygons":
        return self.moved(lambda ring: ring * (across, down))

    def bounds(self) -> Bounds:
        corners = np.concatenate([ring for part in self.parts for ring in part])
        (left, top), (right, bottom) = corners.min(axis=0), corners.max(axis=0)
        return left, top, right, bottom

    def holds(self, xs: np.ndarray, ys: np.ndarray) -> np.ndarray:
        """Booleans for the grid of points at these ascending coordinates, a row for each y."""
        return Edges([(0, self.parts)]).runs(xs, ys).mask(len(ys), len(xs))


@dataclass(frozen=True, eq=False)
class Painted:
    """The pixels of one colour in a mask."""

    colours: np.ndarray  # H×W, shared by the mask's zones
    colour: int
    pixel_size: tuple[float, float] = (1.0, 1.0)

    def stretched(self, across: float, down: float) -> "Painted":
        width, height = self.pixel_size
        return Painted(self.colours, self.colour, (width * across, height * down))

    def bounds(self) -> Bounds:
        painted, (width, height) = self.colours == self.colour, self.pixel_size
        columns, rows = np.flatnonzero(painted.any(axis=0)), np.flatnonzero(painted.any(axis=1))
        return (
            columns[0] * width,
            rows[0] * height,
            (columns[-1] + 1) * width,
            (rows[-1] + 1) * height,
        )

    def holds(self, xs: np.ndarray, ys: np.ndarray) -> np.ndarray:
        width, height = self.pixel_size
        rows = self.colours.take((ys / height).astype(int), axis=0, mode="clip")
        return rows.take((xs / width).astype(int), axis=1, mode="clip") == self.colour


Shape = Polygons | Painted


@dataclass(frozen=True)
class Zone:
    name: str
    shape: Shape
    capacity: float | None = None
    classes: tuple[str, ...] | None = None  # the only ones that it counts
    truth: str = ""  # a bay's real state in one image, for `evaluate`


@dataclass(frozen=True, eq=False)
class Line:
    """A counting line. Forward is towards (−Δy, Δx): downwards, for one drawn left to right."""

    name: str
    points: np.ndarray  # K×2 corners
    forward: str = "forward"  # the directions' names
    backward: str = "backward"
    classes: tuple[str, ...] | None = None  # the only ones that it counts


def counted_classes(items: Sequence[Zone | Line], names: Sequence[str]) -> np.ndarray:
    """Classes × items: whether each zone or line counts each of a model's classes."""
    counted, known = np.ones((len(names), len(items)), bool), [name.casefold() for name in names]
    for number, item in enumerate(items):
        if item.classes is None:
            continue
        if unknown := [name for name in item.classes if name.casefold() not in known]:
            raise EdgecountError(
                f"the {type(item).__name__.lower()} {item.name!r} counts {unknown[0]!r}, which is "
                f"no class of this model; choose from: {', '.join(names)}"
            )
        counted[:, number] = np.isin(known, [name.casefold() for name in item.classes])
    return counted


def parking_classes(zones: Sequence[Zone], classes: Sequence[ObjectClass]) -> np.ndarray:
    """Classes × zones: which take its spaces. Those that park do, unless it names its own."""
    parks = np.array([row.parks for row in classes])[:, None]
    names_its_own = np.array([zone.classes is not None for zone in zones], bool)
    return np.where(names_its_own, counted_classes(zones, [row.name for row in classes]), parks)
