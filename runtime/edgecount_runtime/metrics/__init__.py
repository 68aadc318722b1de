"""Count error against labels, and drift against FP32."""

from edgecount_runtime.metrics.agreement import (
    Agreement,
    ClassDrift,
    ObjectDrift,
    Prediction,
    compare,
)
from edgecount_runtime.metrics.counts import (
    FRAME,
    GAME_LEVELS,
    Accuracy,
    Drift,
    accuracy,
    counted_blocks,
    drift,
    match_boxes,
    match_points,
    point_blocks,
)

__all__ = [
    "FRAME",
    "GAME_LEVELS",
    "Accuracy",
    "Agreement",
    "ClassDrift",
    "Drift",
    "ObjectDrift",
    "Prediction",
    "accuracy",
    "compare",
    "counted_blocks",
    "drift",
    "match_boxes",
    "match_points",
    "point_blocks",
]
