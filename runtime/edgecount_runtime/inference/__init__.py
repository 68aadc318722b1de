"""Tiled inference within a memory budget, and the collectors that reduce its results."""

from edgecount_runtime.inference.budget import Budget
from edgecount_runtime.inference.collectors import Core, Geometry
from edgecount_runtime.inference.coverage import cell_coverage, points_within
from edgecount_runtime.tiling import Box, Grid, Tile, round_up

__all__ = [
    "Box",
    "Budget",
    "Core",
    "Geometry",
    "Grid",
    "Tile",
    "cell_coverage",
    "points_within",
    "round_up",
]
