"""Pareto fronts and the best point, by validation error.

Test errors rank nothing. They only rule out a point that is no better than guessing the mean.
"""

import math
from collections.abc import Sequence

from edgecount.studies.records import Point, Study

# Engines round one model a little differently, and that must not make a slower one the answer.
_EQUAL_WITHIN = 0.001


def usable(points: Sequence[Point]) -> list[Point]:
    return [point for point in points if not point.error and point.passed is not False]


def mark_guessers(study: Study) -> None:
    val_limit = math.inf if study.baseline_val_mae is None else study.baseline_val_mae
    for point in study.points:
        if point.val_mae is not None and point.test_mae is not None:
            # The mean over the seeds must beat it, and so must the bundle that would be named.
            errors = [
                (run.val_mae, run.test_mae) for run in point.runs if run.bundle == point.bundle
            ]
            errors.append((point.val_mae, point.test_mae))
            point.beats_guess = all(v < val_limit and t < study.baseline_mae for v, t in errors)


def front(points: Sequence[Point], cost: str) -> list[Point]:
    """Those that no other beats on both error and `cost`, cheapest first."""
    kept, lowest = [], math.inf
    learnt = [point for point in usable(points) if point.beats_guess is not False]
    for point in sorted(learnt, key=lambda p: (getattr(p, cost), p.val_mae)):
        if point.val_mae is not None and point.val_mae < lowest * (1 - _EQUAL_WITHIN):
            kept.append(point)
            lowest = point.val_mae
    return kept


def mark_fronts(points: Sequence[Point]) -> None:
    for point in front(points, "latency_ms"):
        point.latency_front = True
    for point in front(points, "peak_memory_mb"):
        point.memory_front = True


def fitting(points: Sequence[Point], latency_ms: float, memory_mb: float) -> list[Point]:
    return [
        point
        for point in usable(points)
        if (point.latency_ms or 0) <= latency_ms and (point.peak_memory_mb or 0) <= memory_mb
    ]


def best(points: Sequence[Point], latency_ms: float, memory_mb: float) -> Point | None:
    """The most accurate within both limits, and of equals the fastest."""
    return next(reversed(front(fitting(points, latency_ms, memory_mb), "latency_ms")), None)
