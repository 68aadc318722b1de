"""From pixels to metres on the ground, and from those to the Earth.

A `GroundPlane` is all that its users know. A map, a camera's pose or ground points give one.
Only `MapPlane` and `reproject` need rasterio.
"""

from typing import TYPE_CHECKING

from edgecount_runtime.ground.camera import (
    LOWEST,
    MOST_TILT,
    Attitude,
    CameraPlane,
    Pose,
    focal_pixels,
    rays,
    rotations,
)
from edgecount_runtime.ground.earth import LocalFrame
from edgecount_runtime.ground.plane import GroundPlane, size_error
from edgecount_runtime.ground.points import Grid, GroundPointError, PointsPlane
from edgecount_runtime.system.lazy import lazy_names

if TYPE_CHECKING:
    from edgecount_runtime.ground.maps import MapPlane, reproject

__all__ = [
    "LOWEST",
    "MOST_TILT",
    "Attitude",
    "CameraPlane",
    "Grid",
    "GroundPlane",
    "GroundPointError",
    "LocalFrame",
    "MapPlane",
    "PointsPlane",
    "Pose",
    "focal_pixels",
    "rays",
    "reproject",
    "rotations",
    "size_error",
]

__getattr__ = lazy_names(__name__, {"MapPlane": "maps", "reproject": "maps"})
