"""What is reported for each zone, and for the spaces of all zones together."""

import math
from typing import Any

Report = dict[str, Any]
_SLIGHTLY_HIDDEN = 0.1  # outlines are often drawn a little past the edge of the image


def occupancy(count: float, capacity: float | None) -> dict[str, float]:
    """A zone's count, and with a capacity how much of it is free. These are fractions."""
    count = max(count, 0)
    if capacity is None:
        return {"count": count}
    free = capacity - min(count, capacity)
    return {"count": count, "capacity": capacity, "free": free, "occupancy": count / capacity}


def report_zone(
    capacity: float | None, count: float, hidden: float = 0.0, occupied: bool | None = None
) -> Report:
    """`hidden` is the zone's share that is out of view, and `occupied` a bay's state if known."""
    if occupied is not None and not hidden:  # most zones of a large file, on every frame
        return {
            "count": count,
            "capacity": capacity,
            "free": 1 - count if count < 1 else 0,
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


def _rounded(count: float) -> int:
    return math.floor(count + 0.5)
