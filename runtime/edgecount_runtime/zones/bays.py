"""Which bays are occupied: each vehicle takes the bay that it stands most centrally in.

From an oblique camera a vehicle rises above its bay, and its centre may lie over the next one. So
it is placed by its footprint, at the foot of its box. But some people draw bays around the vehicles
and not on the ground, and for those the centre is right. Each image is read in both ways, and the
one that puts its vehicles nearer to the middles of the bays is kept.

A bay that no vehicle takes is free, unless one stands before it and would hide a vehicle in it.
Where the bundle has a bay reader, that has a say in all but the plain cases.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from edgecount_runtime.geometry.objects import Objects
from edgecount_runtime.geometry.tiling import Box
from edgecount_runtime.zones.runs import ranges
from edgecount_runtime.zones.shapes import Polygons, Zone

# Distances are in units of a bay: 0 at its centre and 1 on its outline, in any direction.
REACH = 1.3
FOOTPRINT = 0.8  # of a bay's height in the image: how much of it a vehicle's underside covers
MOST_DROP = 1.5  # likewise: how far below a vehicle's centre its footprint's may lie
# A large or half-hidden vehicle has a faint peak, and still adds up in the density. So a peak with
# this share of the model's threshold takes a bay that it lies inside, if the bay counts so much.
FAINT_SCORE, FAINT_COUNT = 0.5, 0.35
# A vehicle hides a bay if its box covers the bay's middle, and reaches about as high above the bay
# as the parked vehicles do above theirs. These too are in units of a bay, or of its height.
MIDDLE, HIDING_SLACK = 0.6, 0.25
HIDING_REACH = 2  # of its longer side: how far beyond a bay's box that vehicle's centre may lie
# A vehicle is plainly in a bay if it lies so near to the middle in both ways, or if its box is so
# small a share of the bay's. No reader is sure enough to free that bay, or to see through a vehicle
# that rises so far above the usual.
PLAIN_DISTANCE, PLAIN_SHARE, TOWERING = 0.6, 0.35, 1.0
# The reader's log-odds above which a bay is taken, if a vehicle has claimed it and if none has;
# and those beyond which, either way, it decides one that is hidden.
CLAIMED_ODDS, UNCLAIMED_ODDS, HIDDEN_ODDS = -1.5, 1.0, 1.5
_FEWEST_PARKED = 3  # to tell how high they reach, which is otherwise taken to be not at all
_MOST_SIDES = 8


class Claims(NamedTuple):
    """Each pair of a vehicle and a bay that it may be standing in, or hiding."""

    vehicle: np.ndarray
    bay: np.ndarray
    distance: np.ndarray  # 2×N: from its footprint, and from its centre
    faint: np.ndarray  # whether the vehicle's score is under the model's threshold
    rise: np.ndarray  # how far its box reaches above the bay's, in heights of the bay
    covers: np.ndarray  # whether its box covers the bay's middle
    plain: np.ndarray  # whether it is plainly in the bay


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
        sides = np.array([bay[3] for bay in measured]).reshape(-1, _MOST_SIDES, 2)
        self._across, self._down = sides.T.copy()  # sides × bays, which reduces fastest
        self._top, self._height = low[:, 1], (high - low)[:, 1]
        self._area = (high - low).prod(axis=1)
        self._middle = np.hstack(
            [self._centre + MIDDLE * (end - self._centre) for end in (low, high)]
        )
        self._by_left = np.argsort(self._middle[:, 0])
        margin = HIDING_REACH * (high - low).max(axis=1, keepdims=True)
        self._around = np.hstack([low - margin, high + margin])  # which holds `_low` to `_high`
        # Where the centre of a vehicle that takes each bay can lie.
        self._low = self._centre + REACH * (low - self._centre)
        self._low[:, 1] -= MOST_DROP * self._height
        self._high = self._centre + REACH * (high - self._centre)

    def extent(self) -> Box:
        low, high = np.floor(self._around.min(axis=0)[:2]), np.ceil(self._around.max(axis=0)[2:])
        return Box(*map(int, (*low, *high)))

    def near(self, window: Box) -> bool:
        low, high = np.hsplit(self._around, 2)
        return bool(((low < window[2:]) & (high >= window[:2])).all(axis=1).any())

    def claims(self, objects: Objects, threshold: float = -1) -> Claims:
        """Objects whose score does not pass `threshold` are faint."""
        boxes, faint = objects.xyxy, objects.score <= threshold
        vehicle, bay = self._within_reach(objects.xy)
        distance = self._distances(objects.xy[vehicle], objects.size[vehicle, 1], bay)
        distance[distance > np.where(faint[vehicle], 1, REACH)] = np.inf
        covering, covered = self._covering(objects.xy, boxes)
        covers = np.concatenate([np.zeros(len(bay), bool), ~faint[covering]])
        vehicle, bay = np.concatenate([vehicle, covering]), np.concatenate([bay, covered])
        distance = np.hstack([distance, np.full((2, len(covered)), np.inf)])
        rise = (self._top[bay] - boxes[vehicle, 1]) / self._height[bay]
        small = objects.size[vehicle].prod(axis=1) < PLAIN_SHARE * self._area[bay]
        plain = small | (distance.max(axis=0) < PLAIN_DISTANCE)
        return Claims(vehicle, bay, distance, faint[vehicle], rise, covers, plain)

    def assign(
        self,
        groups: Iterable[Claims],
        counts: np.ndarray | None = None,
        odds: np.ndarray | None = None,
    ) -> dict[int, bool | None]:
        """Whether each bay is occupied, by its zone's number. None for one that is hidden.

        Groups hold different vehicles. `counts` are those of all zones, to bear out faint claims.
        `odds` are the reader's for each bay, or NaN.
        """
        taken, hidden, plain, towered = np.zeros((4, len(self.numbers)), bool)
        if groups := [claims for claims in groups if len(claims.bay)]:
            apart = (c._replace(vehicle=c.vehicle * len(groups) + n) for n, c in enumerate(groups))
            claims = Claims(*map(np.hstack, zip(*apart, strict=True)))
            bay, ways = claims.bay, claims.distance
            if counts is not None:
                ways[:, claims.faint & (counts[self.numbers][bay] < FAINT_COUNT)] = np.inf
            readings = [(way, _nearest_first(claims._replace(distance=way))) for way in ways]
            _, granted = max(readings, key=lambda read: (REACH - read[0][read[1]]).sum())
            usual = np.median(claims.rise[granted]) if len(granted) >= _FEWEST_PARKED else 0
            hidden[bay[claims.covers & (claims.rise >= usual - HIDING_SLACK)]] = True
            towered[bay[claims.covers & (claims.rise >= usual + TOWERING)]] = True
            taken[bay[granted]], plain[bay[granted]] = True, claims.plain[granted]
            hidden &= ~taken
        if odds is not None:
            hidden &= towered | ~(abs(odds) > HIDDEN_ODDS)
            read = odds > np.where(taken, CLAIMED_ODDS, UNCLAIMED_ODDS)
            taken = np.where(plain | np.isnan(odds), taken, read)
        states = np.where(hidden, np.array(None), taken)
        return dict(zip(self.numbers, states.tolist(), strict=True))

    def _within_reach(self, xy: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each vehicle and bay that it may be standing in."""
        by_x = np.argsort(xy[:, 0])
        xs, ys = xy[by_x].T
        bay, rank = ranges(
            np.searchsorted(xs, self._low[:, 0]), np.searchsorted(xs, self._high[:, 0], "right")
        )
        near = (ys[rank] >= self._low[:, 1][bay]) & (ys[rank] <= self._high[:, 1][bay])
        return by_x[rank[near]], bay[near]

    def _covering(self, xy: np.ndarray, boxes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each vehicle and bay whose middle lies within its box."""
        lefts, tops = self._middle[self._by_left, :2].T
        vehicle, rank = ranges(
            np.searchsorted(lefts, boxes[:, 0]), np.searchsorted(lefts, boxes[:, 2], "right")
        )
        near = (tops[rank] >= boxes[:, 1][vehicle]) & (tops[rank] <= boxes[:, 3][vehicle])
        vehicle, bay = vehicle[near], self._by_left[rank[near]]
        low, high = np.hsplit(self._around[bay], 2)
        holds = (
            (boxes[vehicle, 2:] >= self._middle[bay, 2:])
            & (xy[vehicle] >= low)
            & (xy[vehicle] <= high)
        )
        kept = holds[:, 0] & holds[:, 1]
        return vehicle[kept], bay[kept]

    def _distances(self, xy: np.ndarray, tall: np.ndarray, bay: np.ndarray) -> np.ndarray:
        """2×N: of each vehicle's footprint from its bay, and of its centre."""
        height, downwards = self._height[bay], self._down.take(bay, axis=1)
        excess = np.nan_to_num(tall - FOOTPRINT * height)
        drop = np.clip(excess / 2, 0, MOST_DROP * height)
        x, y = (xy - self._centre[bay]).T
        centre = self._across.take(bay, axis=1) * x + downwards * y
        return np.stack([(centre + downwards * drop).max(axis=0), centre.max(axis=0)])


def _nearest_first(claims: Claims) -> np.ndarray:
    """The indices of the claims that stand, when each vehicle and each bay serves only one."""
    vehicle, bay, distance, faint, *_ = claims
    waiting = np.flatnonzero(np.isfinite(distance))
    waiting = waiting[np.lexsort((bay[waiting], (distance + 2 * REACH * faint)[waiting]))]
    granted = [waiting[:0]]
    parked, taken = np.zeros(vehicle.max() + 1, bool), np.zeros(bay.max() + 1, bool)
    while len(waiting):
        # A claim that is the best of its vehicle and of its bay would win when its turn came.
        granted.append(best := waiting[_is_first(vehicle[waiting]) & _is_first(bay[waiting])])
        parked[vehicle[best]] = taken[bay[best]] = True
        waiting = waiting[~(parked[vehicle[waiting]] | taken[bay[waiting]])]
    return np.concatenate(granted)


def _is_first(values: np.ndarray) -> np.ndarray:
    places = np.arange(len(values))
    first = np.full(values.max() + 1, len(values))
    np.minimum.at(first, values, places)
    return first[values] == places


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
