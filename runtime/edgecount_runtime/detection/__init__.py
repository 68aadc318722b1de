"""Tiled inference within a memory budget, and the collectors that reduce its results."""

from edgecount_runtime.detection.budget import Budget
from edgecount_runtime.detection.collectors import Geometry, TileResult
from edgecount_runtime.detection.coverage import cell_coverage, points_within
from edgecount_runtime.geometry.tiling import Box, Grid, Tile, round_up

__all__ = [
    "Box",
    "Budget",
    "Geometry",
    "Grid",
    "Tile",
    "TileResult",
    "cell_coverage",
    "points_within",
    "round_up",
]
