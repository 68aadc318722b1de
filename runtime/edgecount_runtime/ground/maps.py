"""The ground of a raster that lies on a map, whatever its projection."""

import re
from functools import cached_property
from typing import Any

import numpy as np
import rasterio
from rasterio.crs import CRS
from rasterio.warp import transform

from edgecount_runtime.errors import ImageError, one_line
from edgecount_runtime.ground.earth import LocalFrame
from edgecount_runtime.ground.plane import GroundPlane

_DEGREES = "EPSG:4326"  # rasterio always puts longitude first
_BATCH = 10_000


class MapPlane(GroundPlane):
    """Its metres are true ones, from the raster's middle. Web Mercator's own are longer.

    Args:
        name: What messages call the raster.
        crs: Its projection.
        to_map: The affine transform from its pixels to the coordinates of `crs`.
        size: Its width and height.
    """

    def __init__(self, name: str, crs: Any, to_map: Any, size: tuple[int, int]) -> None:
        self._name, self._crs, self._size = name, crs, size
        self._to_map = np.reshape(to_map[:6], (2, 3))

    @cached_property
    def frame(self) -> LocalFrame:  # type: ignore[override]
        return LocalFrame(*self.degrees(np.divide([self._size], 2))[0].tolist())

    def to_ground(self, pixels: np.ndarray) -> np.ndarray:
        return self.frame.metres(self.degrees(pixels))

    def to_pixels(self, ground: np.ndarray) -> np.ndarray:
        return self._from_map(self.frame.degrees(ground), None)

    def degrees(self, pixels: np.ndarray) -> np.ndarray:
        on_map = pixels @ self._to_map[:, :2].T + self._to_map[:, 2]
        return self._convert(on_map, self._crs, _DEGREES)

    def _from_map(self, points: np.ndarray, crs: str | None) -> np.ndarray:
        on_map = self._convert(points, crs or _DEGREES, self._crs)
        return np.linalg.solve(self._to_map[:, :2], (on_map - self._to_map[:, 2]).T).T

    def _convert(self, points: np.ndarray, source: Any, target: Any) -> np.ndarray:
        try:
            return reproject(points, source, target)
        except ValueError as error:
            raise ImageError(
                f"{self._name}: coordinates cannot be converted ({error}); "
                "check its projection, and that zones give longitude before latitude"
            ) from error


def reproject(points: np.ndarray, source: Any, target: Any = _DEGREES) -> np.ndarray:
    """N×2 coordinates in another projection, by default as longitude and latitude.

    A projection is rasterio's, or a name like EPSG:32616, WGS84 UTM 16N or +proj=utm +zone=16.

    Raises:
        ValueError: A projection is unknown, or a point is off its map.
    """
    moved = np.empty((len(points), 2))
    try:
        with rasterio.Env():  # or GDAL would print its errors too
            source, target = _crs(source), _crs(target)
            for start in range(0, len(points), _BATCH):  # rasterio makes a float of each number
                batch = slice(start, start + _BATCH)
                moved[batch] = np.column_stack(transform(source, target, *points[batch].T))
    except Exception as error:  # GDAL's errors share no public base class
        raise ValueError(one_line(error, 120)) from error
    if not np.isfinite(moved).all():
        raise ValueError("a point is off the map")
    return moved


def _crs(name: Any) -> Any:
    """Never from any text: GDAL would take that as a file or URL to open."""
    if not isinstance(name, str):
        return name
    if name.startswith("+proj"):
        return CRS.from_proj4(name)
    if name.upper().endswith("CRS84"):
        return CRS.from_epsg(4326)
    if utm := re.fullmatch(r"WGS ?84 UTM (\d\d?) ?([NS])", name.upper()):
        return CRS.from_epsg((32600 if utm[2] == "N" else 32700) + int(utm[1]))
    if code := re.fullmatch(r"(?:.*:)?(\d+)", name):
        return CRS.from_epsg(int(code[1]))
    raise ValueError("not a projection")
