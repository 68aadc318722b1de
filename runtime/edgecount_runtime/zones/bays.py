"""Which bays are occupied: each vehicle takes the bay that it stands most centrally in.

From an oblique camera a vehicle rises above its bay, and its centre may lie over the next one. So
it is placed by its footprint, at the foot of its box. But some people draw bays around the vehicles
and not on the ground, and for those the centre is right. Each image is read in both ways, and the
one that puts its vehicles nearer to the middles of the bays is kept.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from edgecount_runtime.objects import Objects
from edgecount_runtime.tiling import Box
from edgecount_runtime.zones.runs import ranges
from edgecount_runtime.zones.shapes import Polygons, Zone

# Distances are in units of a bay: 0 at its centre and 1 on its outline, in any direction.
REACH = 1.3
FOOTPRINT = 0.8  # of a bay's height in the image: how much of it a vehicle's underside covers
MOST_DROP = 1.5  # likewise: how far below a vehicle's centre its footprint's may lie
_MOST_SIDES = 8


class Claims(NamedTuple):
    """Each pair of a vehicle and a bay that it may be standing in."""

    vehicle: np.ndarray
    bay: np.ndarray
    distance: np.ndarray  # N×2: from its footprint, and from its centre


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
        height, sides = self._height[bay], self._sides[bay]
        excess = np.nan_to_num(objects.size[vehicle, 1] - FOOTPRINT * height)
        drop = np.clip(excess / 2, 0, MOST_DROP * height)
        across, down = (objects.xy[vehicle] - self._centre[bay]).T
        centre = sides[..., 0] * across[:, None] + sides[..., 1] * down[:, None]
        footprint = centre + sides[..., 1] * drop[:, None]
        distance = np.column_stack([footprint.max(axis=1), centre.max(axis=1)])
        near = (distance <= REACH).any(axis=1)
        return Claims(vehicle[near], bay[near], distance[near])

    def assign(self, groups: Iterable[Claims]) -> dict[int, bool]:
        """Whether each bay is occupied, by its zone's number. Groups hold different vehicles."""
        taken = np.zeros(len(self.numbers), bool)
        if groups := [claims for claims in groups if len(claims.bay)]:
            vehicle = np.concatenate([c.vehicle * len(groups) + n for n, c in enumerate(groups)])
            bay = np.concatenate([claims.bay for claims in groups])
            ways = np.concatenate([claims.distance for claims in groups]).T
            readings = [(distance, _nearest_first(vehicle, bay, distance)) for distance in ways]
            _, pairs = max(readings, key=lambda way: (REACH - way[0][way[1]]).sum())
            taken[bay[pairs]] = True
        return dict(zip(self.numbers, taken.tolist(), strict=True))


def _nearest_first(vehicle: np.ndarray, bay: np.ndarray, distance: np.ndarray) -> np.ndarray:
    """The indices of the claims that stand, when each vehicle and each bay serves only one."""
    waiting = np.lexsort((bay, distance))[: np.count_nonzero(distance <= REACH)]
    granted = [waiting[:0]]
    parked, taken = np.zeros(vehicle.max() + 1, bool), np.zeros(bay.max() + 1, bool)
    while len(waiting):
        # A claim that is the best of its vehicle and of its bay would win when its turn came.
        granted.append(best := waiting[_is_first(vehicle[waiting]) & _is_first(bay[waiting])])
        parked[vehicle[best]] = taken[bay[best]] = True
        waiting = waiting[~(parked[vehicle[waiting]] | taken[bay[waiting]])]
    return np.concatenate(granted)


def _is_first(values: np.ndarray) -> np.ndarray:
    first = np.zeros(len(values), bool)
    first[np.unique(values, return_index=True)[1]] = True
    return first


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
