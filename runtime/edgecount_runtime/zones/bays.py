"""Which bays are occupied: each vehicle takes the bay that it stands most centrally in."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from edgecount_runtime.objects import Objects
from edgecount_runtime.tiling import Box
from edgecount_runtime.zones.runs import ranges
from edgecount_runtime.zones.shapes import Polygons, Zone

# Distances are in units of a bay: 0 at its centre and 1 on its outline, in any direction.
REACH = 1.1
MOST_DROP = 0.5  # of a bay's height in the image: how far below its centre a vehicle may stand
_MOST_SIDES = 8


class Claims(NamedTuple):
    """Each pair of a vehicle and a bay that it may be standing in."""

    vehicle: np.ndarray
    bay: np.ndarray
    distance: np.ndarray


class Bays:
    """The zones of capacity 1 that are a single polygon."""

    def __init__(self, zones: Sequence[Zone]) -> None:
        outlines = {
            number: zone.shape.parts[0][0]
            for number, zone in enumerate(zones)
            if zone.capacity == 1
            and isinstance(zone.shape, Polygons)
            and len(zone.shape.parts) == 1
        }
        self.numbers = list(outlines)  # of the bays, among the zones
        measured = [_measure(outline) for outline in outlines.values()]
        self._centre, low, high = (
            np.array([bay[part] for bay in measured]).reshape(-1, 2) for part in range(3)
        )
        self._sides = np.array([bay[3] for bay in measured]).reshape(-1, _MOST_SIDES, 2)
        self._height = (high - low)[:, 1]
        # Where the centre of a vehicle that takes each bay can lie.
        self._low = self._centre + REACH * (low - self._centre)
        self._low[:, 1] -= MOST_DROP * self._height
        self._high = self._centre + REACH * (high - self._centre)

    def extent(self) -> Box:
        low, high = np.floor(self._low.min(axis=0)), np.ceil(self._high.max(axis=0))
        return Box(*map(int, (*low, *high)))

    def near(self, window: Box) -> bool:
        return bool(((self._low < window[2:]) & (self._high >= window[:2])).all(axis=1).any())

    def claims(self, objects: Objects) -> Claims:
        by_x = np.argsort(objects.xy[:, 0])
        xs, ys = objects.xy[by_x].T
        bay, rank = ranges(
            np.searchsorted(xs, self._low[:, 0]), np.searchsorted(xs, self._high[:, 0], "right")
        )
        near = (ys[rank] >= self._low[:, 1][bay]) & (ys[rank] <= self._high[:, 1][bay])
        bay, vehicle = bay[near], by_x[rank[near]]
        # From an oblique camera a vehicle rises above its bay, and stands on the foot of its box.
        excess = np.nan_to_num(objects.size[vehicle, 1] - self._height[bay])
        offset = objects.xy[vehicle] - self._centre[bay]
        offset[:, 1] += np.clip(excess / 2, 0, MOST_DROP * self._height[bay])
        distance = np.einsum("nsd,nd->ns", self._sides[bay], offset).max(axis=1)
        near = distance <= REACH
        return Claims(vehicle[near], bay[near], distance[near])

    def assign(self, groups: Iterable[Claims]) -> dict[int, bool]:
        """Whether each bay is occupied, by its zone's number. Groups hold different vehicles."""
        pairs = sorted(
            (distance, bay, (group, vehicle))
            for group, claims in enumerate(groups)
            for vehicle, bay, distance in zip(*(part.tolist() for part in claims), strict=True)
        )
        taken, parked = set(), set()
        for _, bay, vehicle in pairs:
            if bay not in taken and vehicle not in parked:
                taken.add(bay)
                parked.add(vehicle)
        return {number: bay in taken for bay, number in enumerate(self.numbers)}


def _measure(outline: np.ndarray) -> tuple[np.ndarray, ...]:
    """A bay's centre, the corners of its box, and for each side a vector that gives distances."""
    corners = outline[(outline != np.roll(outline, 1, axis=0)).any(axis=1)]
    centre = corners.mean(axis=0)
    chosen = corners[np.arange(_MOST_SIDES) * len(corners) // _MOST_SIDES]
    along = np.roll(chosen, -1, axis=0) - chosen
    normals = along[:, ::-1] * (1, -1)
    normals *= np.where(((chosen - centre) * normals).sum(axis=1) < 0, -1, 1)[:, None]
    farthest = (normals @ (corners - centre).T).max(axis=1)
    sides = normals / np.maximum(farthest, 1e-300)[:, None]
    return centre, corners.min(axis=0), corners.max(axis=0), sides
