"""What is reported for each zone, and for the spaces of all zones together."""

import math
from typing import Any

Report = dict[str, Any]
_SLIGHTLY_HIDDEN = 0.1  # outlines are often drawn a little past the edge of the image


def occupancy(count: float, capacity: float | None, unknown: int = 0) -> dict[str, float]:
    """A zone's count, and with a capacity how much of it is seen to be free."""
    count = max(count, 0)
    if capacity is None:
        return {"count": count}
    free = capacity - min(count + unknown, capacity)
    return {"count": count, "capacity": capacity, "free": free, "occupancy": count / capacity}


def report_zone(
    capacity: float | None,
    count: float,
    hidden: float = 0.0,
    occupied: bool | None = None,
    passing: float = 0,
) -> Report:
    """`hidden` is the zone's share that is out of view, and `occupied` a bay's state if known.

    Where nobody could look, the count is None, and no space is free. `passing` is the part
    of the count that takes no space, as people in a car park do not.
    """
    if passing and capacity is not None:
        parked = report_zone(capacity, count - passing, hidden, occupied)
        return parked if parked["count"] is None else parked | {"count": count}
    if occupied is not None and not hidden:  # most zones of a large file, on every frame
        return occupancy(count, capacity) | {"taken": int(occupied), "occupied": occupied}
    hidden = hidden if hidden > _SLIGHTLY_HIDDEN else 0
    in_view = {"in_view": round(1 - hidden, 3)} if hidden else {}
    if capacity is None:
        return {"count": None if hidden >= 1 else max(count, 0)} | in_view
    whole = int(capacity)
    taken = 0 if hidden >= 1 else min(_rounded(count) if occupied is None else int(occupied), whole)
    unknown = min(_rounded(whole * hidden), whole - taken)
    report: Report = {"count": None, "capacity": capacity}
    if unknown < whole:
        report = occupancy(count, capacity, unknown)
    report |= {"taken": taken} | ({"unknown": unknown} if unknown else {}) | in_view
    return report | ({"occupied": None if unknown else bool(taken)} if whole == 1 else {})


def _rounded(count: float) -> int:
    return math.floor(max(count, 0) + 0.5)
