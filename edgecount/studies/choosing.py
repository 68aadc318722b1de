"""Pareto fronts and the best point, by validation error. Test errors never choose anything."""

import math
from collections.abc import Sequence

from edgecount.studies.records import Point

# Engines round one model a little differently, and that must not make a slower one the answer.
_EQUAL_WITHIN = 0.001


def usable(points: Sequence[Point]) -> list[Point]:
    return [point for point in points if not point.error and point.passed is not False]


def front(points: Sequence[Point], cost: str) -> list[Point]:
    """Those that no other beats on both error and `cost`, cheapest first."""
    kept, lowest = [], math.inf
    for point in sorted(usable(points), key=lambda p: (getattr(p, cost), p.val_mae)):
        if point.val_mae is not None and point.val_mae < lowest * (1 - _EQUAL_WITHIN):
            kept.append(point)
            lowest = point.val_mae
    return kept


def mark_fronts(points: Sequence[Point]) -> None:
    for point in front(points, "latency_ms"):
        point.latency_front = True
    for point in front(points, "peak_memory_mb"):
        point.memory_front = True


def best(points: Sequence[Point], latency_ms: float, memory_mb: float) -> Point | None:
    """The most accurate within both limits, and of equals the fastest."""
    within = [
        point
        for point in usable(points)
        if (point.latency_ms or 0) <= latency_ms and (point.peak_memory_mb or 0) <= memory_mb
    ]
    return next(reversed(front(within, "latency_ms")), None)
