"""What is reported for each zone, and for the spaces of all zones together."""

import math
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from edgecount_runtime.geometry.objects import Objects
from edgecount_runtime.zones.bays import Bays
from edgecount_runtime.zones.shapes import Zone

Report = dict[str, Any]
_SLIGHTLY_HIDDEN = 0.1  # outlines are often drawn a little past the edge of the image


def occupancy(count: float, capacity: float | None) -> dict[str, float]:
    """A zone's count, and with a capacity how much of it is free. These are fractions."""
    count = max(count, 0.0)
    if capacity is None:
        return {"count": count}
    free = max(capacity - count, 0.0)
    return {"count": count, "capacity": capacity, "free": free, "occupancy": count / capacity}


def report_zone(
    capacity: float | None, count: float, hidden: float = 0.0, occupied: bool | None = None
) -> Report:
    """`hidden` is the zone's share that is out of view, and `occupied` a bay's state if known."""
    if occupied is not None and not hidden:  # most zones of a large file, on every frame
        return {
            "count": count,
            "capacity": capacity,
            "free": 1 - count if count < 1 else 0.0,
            "occupancy": count,
            "taken": 1 if occupied else 0,
            "occupied": occupied,
        }
    # A zone out of view has no free spaces to report: nobody looked.
    report: Report = {"count": 0.0} if hidden >= 1 else occupancy(count, capacity)
    if capacity is None:
        return report
    whole = int(capacity)
    taken = int(occupied) if occupied is not None and hidden < 1 else _rounded(report["count"])
    report["taken"] = taken = min(taken, whole)
    unknown = min(_rounded(whole * hidden), whole - taken) if hidden > _SLIGHTLY_HIDDEN else 0
    if unknown:
        report["unknown"] = unknown
    if whole == 1:
        report["occupied"] = None if unknown else bool(taken)
    return report


def report_zones(
    zones: Sequence[Zone],
    counts: Mapping[str, float],
    unseen: Collection[str] = (),
    objects: Objects | None = None,
) -> dict[str, Report]:
    """Each zone's figures by name, as `Result.zones` has them.

    Args:
        zones: As in `Zones.zones`.
        counts: By name. A zone that is left out holds nothing.
        unseen: The names of the zones that are out of view.
        objects: The vehicles, in the zones' coordinates, to assign to bays. Without them a bay is
            occupied when its count is a half or more.
    """
    states: dict[int, bool] = {}
    if objects is not None:
        bays = Bays(zones)
        states = bays.assign([bays.claims(objects)])
    return {
        zone.name: report_zone(
            zone.capacity, counts.get(zone.name, 0.0), zone.name in unseen, states.get(number)
        )
        for number, zone in enumerate(zones)
    }


def spaces(zones: Mapping[str, Mapping[str, Any]]) -> dict[str, int] | None:
    """The capacity of all zones, as taken, free and unknown. None if no zone has a capacity.

    Args:
        zones: Each zone's figures, as in `Result.zones` or a record.
    """
    capacity = taken = unknown = 0
    for zone in zones.values():
        if "taken" not in zone:
            continue
        if "occupied" in zone:
            capacity += 1
            taken += zone["occupied"] is True
            unknown += zone["occupied"] is None
        else:
            capacity += int(zone.get("capacity") or zone["unknown"])
            taken += zone["taken"]
            unknown += zone.get("unknown", 0)
    free = capacity - taken - unknown
    return (
        {"capacity": capacity, "taken": taken, "free": free, "unknown": unknown}
        if capacity
        else None
    )


def _rounded(count: float) -> int:
    return math.floor(count + 0.5)
