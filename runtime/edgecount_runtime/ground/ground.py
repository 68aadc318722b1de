"""Between a raster's pixels and the Earth, whatever its projection."""

import math
from typing import Any

import numpy as np
import rasterio
from rasterio.crs import CRS
from rasterio.warp import transform

from edgecount_runtime.errors import ImageError, one_line

_DEGREES = "EPSG:4326"  # rasterio always puts longitude first
_EQUATOR_RADIUS, _ECCENTRICITY_SQUARED = 6378137.0, 0.00669437999014  # WGS 84
_STEPS_PER_EDGE, _MOST_CORNERS = 16, 1024
_BATCH = 10_000


class Ground:
    def __init__(self, name: str, crs: Any, to_map: Any) -> None:
        """`to_map` is the affine transform from pixels to the coordinates of `crs`."""
        self._name, self._crs = name, crs
        self._to_map = np.reshape(to_map[:6], (2, 3))

    def degrees(self, points: np.ndarray) -> np.ndarray:
        """N×2 of longitude and latitude, from x and y in pixels."""
        on_map = points @ self._to_map[:, :2].T + self._to_map[:, 2]
        for start in range(0, len(on_map), _BATCH):  # rasterio makes a Python float of each number
            batch = on_map[start : start + _BATCH]
            batch[:] = self._convert(batch, self._crs, _DEGREES)
        return on_map

    def ring_pixels(self, ring: np.ndarray, crs: str | None) -> np.ndarray:
        """A polygon's corners in pixels. A straight edge may bend on the way, so it is cut up."""
        steps = _STEPS_PER_EDGE if len(ring) < _MOST_CORNERS else 1
        shares = np.arange(steps)[:, None] / steps
        # Weighted alike from either end, so that neighbours get the same points on their border.
        cut = ring[:, None] * (1 - shares) + np.roll(ring, -1, axis=0)[:, None] * shares
        on_map = self._convert(cut.reshape(-1, 2), crs or _DEGREES, self._crs)
        return np.linalg.solve(self._to_map[:, :2], (on_map - self._to_map[:, 2]).T).T

    def pixel_size(self, x: float, y: float) -> tuple[float, float]:
        """A pixel's width and height in true metres. Web Mercator's own are longer."""
        here, *neighbours = np.radians(self.degrees(np.array([[x, y], [x + 1, y], [x, y + 1]])))
        bend = 1 - _ECCENTRICITY_SQUARED * math.sin(here[1]) ** 2
        east = _EQUATOR_RADIUS / bend**0.5 * math.cos(here[1])
        north = _EQUATOR_RADIUS * (1 - _ECCENTRICITY_SQUARED) / bend**1.5
        width, height = (math.hypot(*((step - here) * (east, north))) for step in neighbours)
        return width, height

    def _convert(self, points: np.ndarray, source: Any, target: Any) -> np.ndarray:
        try:
            with rasterio.Env():  # or GDAL would print its errors too
                moved = np.column_stack(transform(_crs(source), _crs(target), *points.T))
            if not np.isfinite(moved).all():
                raise ValueError("a point is off the map")
        except Exception as error:  # GDAL's errors share no public base class
            raise ImageError(
                f"{self._name}: coordinates cannot be converted ({one_line(error, 120)}); "
                "check its projection, and that zones give longitude before latitude"
            ) from error
        return moved


def _crs(name: Any) -> Any:
    """By authority and code only: GDAL would also take a name as a file or URL to open."""
    if not isinstance(name, str):
        return name
    if name.upper().endswith("CRS84"):
        return CRS.from_epsg(4326)
    return CRS.from_epsg(int(name.rpartition(":")[2]))
