"""A survey's zones: which objects each holds, and how much of it the photos show."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from edgecount.apps.surveys.findings import StoredZone
from edgecount.apps.surveys.positions import to_degrees
from edgecount.apps.surveys.sites import Site
from edgecount_runtime import EdgecountError, Objects
from edgecount_runtime.bundle import ObjectClass
from edgecount_runtime.ground import LocalFrame
from edgecount_runtime.zones import (
    Bays,
    Polygons,
    Zone,
    Zones,
    counted_classes,
    parking_claims,
    parking_classes,
    report_zone,
)

_SAMPLES = 48  # along each side of a part of a zone, to find how much of it was seen


class GroundZones:
    """Zones in longitude and latitude."""

    def __init__(self, zones: Zones) -> None:
        self._name = zones.path or Path("zones")
        self.shapes: dict[str, Polygons] = {}
        for zone in zones.zones:
            if zones.size or not isinstance(zone.shape, Polygons):
                raise EdgecountError(
                    f"{self._name} is in pixels; a survey's zones are in longitude and latitude"
                )
            self.shapes[zone.name] = zone.shape.moved(
                lambda ring: to_degrees(ring, zones.crs or "EPSG:4326", self._name)
            )
        self._zones = zones.zones

    @classmethod
    def of(cls, stored: Sequence[StoredZone]) -> "GroundZones | None":
        zones = [
            Zone(name, Polygons([list(map(np.array, part)) for part in parts]), capacity, classes)
            for name, parts, capacity, classes, _ in stored
        ]
        return cls(Zones(None, zones)) if zones else None

    def check_near(self, degrees: np.ndarray) -> None:
        """Refuse zones that are nowhere near these places, before the slow work."""
        for shape in self.shapes.values():
            west, south, east, north = shape.bounds()
            gaps = np.abs(degrees - degrees.clip((west, south), (east, north)))
            if gaps.max(axis=1).min() < 0.05:
                return
        raise self._elsewhere()

    def around(self, degrees: np.ndarray) -> list[tuple[int, ...]]:
        """The numbers of the zones around each place."""
        numbers: list[tuple[int, ...]] = [()] * len(degrees)
        for number, shape in enumerate(self.shapes.values()):
            bounds = shape.bounds()
            near = ((degrees >= bounds[:2]) & (degrees <= bounds[2:])).all(axis=1)
            for index in np.flatnonzero(near):
                if shape.holds(degrees[index, :1], degrees[index, 1:]).item():
                    numbers[index] += (number,)
        return numbers

    def holding(
        self, around: Sequence[tuple[int, ...]], kinds: Sequence[str], classes: Sequence[str]
    ) -> list[list[str]]:
        """Of the zones around each object, the names of those that count its kind."""
        counted = dict(zip(classes, counted_classes(self._zones, classes), strict=True))
        return [
            [self._zones[number].name for number in numbers if counted[kind][number]]
            for numbers, kind in zip(around, kinds, strict=True)
        ]

    def stored(self, coverage: np.ndarray) -> list[StoredZone]:
        """Zones of which nothing was seen are refused."""
        if not coverage.any():
            raise self._elsewhere()
        shares = coverage.clip(0, 1).round(3).tolist()
        rings = (
            [[ring.tolist() for ring in part] for part in s.parts] for s in self.shapes.values()
        )
        return [
            StoredZone(zone.name, parts, zone.capacity, zone.classes, share)
            for zone, parts, share in zip(self._zones, rings, shares, strict=True)
        ]

    def coverage(self, site: Site, views: np.ndarray) -> np.ndarray:
        """The share of each zone that this site's photos show."""
        shares = []
        for shape in self.shapes.values():
            samples, areas = map(np.concatenate, zip(*map(_samples, shape.parts), strict=True))
            pixels = np.floor(site.grid.pixels(site.frame.metres(samples))).astype(int)
            seen = ((pixels >= 0) & (pixels < views.shape[::-1])).all(axis=1)
            seen[seen] = views[pixels[seen, 1], pixels[seen, 0]] > 0
            shares.append(areas[seen].sum() / (areas.sum() or 1))
        return np.array(shares)

    def report(
        self,
        objects: Objects,
        doubtful: Objects,
        holders: Sequence[Sequence[str]],
        classes: Sequence[ObjectClass],
        coverage: Sequence[float],
    ) -> dict[str, dict[str, Any]]:
        """The zones' records, from objects in longitude and latitude, and their `holding`.

        A bay that only a doubtful object would take is unknown.
        """
        shares = dict(zip(self.shapes, coverage, strict=True))
        inside: dict[str, Counter[str]] = {name: Counter() for name in self.shapes}
        for names, class_id in zip(holders, objects.class_id, strict=True):
            for name in names:
                inside[name][classes[class_id].name] += 1
        frame = LocalFrame(*next(iter(self.shapes.values())).bounds()[:2])
        bays = Bays([self._in_metres(zone, frame) for zone in self._zones])
        parks = parking_classes(self._zones, classes)
        occupied, doubted = (
            bays.assign([parking_claims(bays, replace(some, xy=frame.metres(some.xy)), parks)])
            for some in (objects, doubtful)
        )
        records = {}
        for number, zone in enumerate(self._zones):
            found, share = inside[zone.name], shares[zone.name]
            hidden = 1 if doubted.get(number) and not occupied[number] else 1 - share
            passers = np.flatnonzero(~parks[:, number]).tolist()
            passing = sum(found[classes[n].name] for n in passers)
            record = report_zone(
                zone.capacity, found.total(), hidden, occupied.get(number), passing
            )
            record.pop("in_view", None)  # `coverage` says it, of every zone
            if record["count"] is not None:
                record["classes"] = {row.name: found[row.name] for row in classes}
            records[zone.name] = record | {"coverage": share}
        return records

    def _in_metres(self, zone: Zone, frame: LocalFrame) -> Zone:
        return replace(zone, shape=self.shapes[zone.name].moved(frame.metres))

    def _elsewhere(self) -> EdgecountError:
        return EdgecountError(
            f"no zone of {self._name} lies in the surveyed ground; "
            "give its corners as longitude and then latitude"
        )


def _samples(part: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """Points spread evenly over one polygon, and the area that each stands for."""
    low, high = part[0].min(axis=0), part[0].max(axis=0)
    xs, ys = (low + (np.arange(_SAMPLES)[:, None] + 0.5) / _SAMPLES * (high - low)).T
    rows, columns = np.nonzero(Polygons([part]).holds(xs, ys))
    return np.column_stack([xs[columns], ys[rows]]), np.full(len(rows), np.prod(high - low))
