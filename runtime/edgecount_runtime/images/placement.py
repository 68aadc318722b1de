"""Where an image lies on a map, whether it says so itself or a file beside it does."""

from typing import Any

import rasterio
from rasterio.crs import CRS
from rasterio.errors import CRSError
from rasterio.transform import Affine

from edgecount_runtime.errors import ImageError
from edgecount_runtime.ground.maps import MapPlane
from edgecount_runtime.images.orientation import Orientation
from edgecount_runtime.images.scale import StatedGsd
from edgecount_runtime.images.sidecars import Sidecar

_SQUARE_ENOUGH = 0.01
_FARTHEST = 1e12  # map units; the Earth is smaller in any of them


class Placement:
    """`ground` is None where the projection is missing, or does not lie on the Earth."""

    def __init__(self, name: str, size: tuple[int, int], crs: Any, transform: Any) -> None:
        self.crs, self.transform, self._size = crs, transform, size
        is_sound = all(abs(term) < _FARTHEST for term in transform) and not transform.is_identity
        placed = is_sound and crs and (crs.is_geographic or crs.is_projected)
        self.ground = MapPlane(name, crs, transform, size) if placed else None

    @classmethod
    def beside(
        cls, name: str, size: tuple[int, int], sidecar: Sidecar, turn: Orientation
    ) -> "Placement":
        """A GIS places the pixels as they are stored, and we count them upright."""
        assert sidecar.transform
        columns, rows = turn.swap(*size)
        transform = Affine(*sidecar.transform)
        if turn.flip_columns:
            transform *= Affine(-1, 0, columns, 0, 1, 0)
        if turn.flip_rows:
            transform *= Affine(1, 0, 0, 0, -1, rows)
        if turn.transposed:
            transform *= Affine(0, 1, 0, 1, 0, 0)
        return cls(name, size, parse_projection(sidecar.projection), transform)

    def measure(self, origin: str) -> StatedGsd:
        if self.ground is None:
            return StatedGsd(warning="its projection is missing or local")
        try:
            width, height = self.ground.pixel_size(self._size[0] / 2, self._size[1] / 2)
        except ImageError:
            return StatedGsd(warning="its coordinates lie outside its projection")
        if not (width > 0 and height > 0):
            return StatedGsd(warning="its pixels have no size on the map")
        # Pixels that are square in degrees are narrow on the ground.
        aspect = height / width
        return StatedGsd(width, origin, 1.0 if abs(aspect - 1) < _SQUARE_ENOUGH else aspect)


def parse_projection(wkt: str) -> Any:
    try:
        with rasterio.Env():  # or GDAL would print its errors too
            crs = CRS.from_wkt(wkt)
            return crs if crs.to_wkt() else None  # it reads some that it cannot use
    except (CRSError, ValueError):
        return None
