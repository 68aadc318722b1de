"""From an image to its objects within a memory budget, and the collectors that reduce them."""

from edgecount_runtime.detection.budget import Budget
from edgecount_runtime.detection.coverage import cell_coverage, points_within
from edgecount_runtime.detection.detector import Detector, Geometry, TileResult
from edgecount_runtime.detection.model import Model
from edgecount_runtime.detection.slicing import letterbox, spans_of
from edgecount_runtime.geometry.tiling import Box, Grid, Tile, round_up

__all__ = [
    "Box",
    "Budget",
    "Detector",
    "Geometry",
    "Grid",
    "Model",
    "Tile",
    "TileResult",
    "cell_coverage",
    "letterbox",
    "points_within",
    "round_up",
    "spans_of",
]
