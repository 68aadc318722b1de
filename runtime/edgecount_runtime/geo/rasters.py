"""A GeoTIFF's windows as 8-bit RGB, with no-data as transparency."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import rasterio
from rasterio.env import get_gdal_config, set_gdal_config
from rasterio.errors import NotGeoreferencedWarning, RasterioError
from rasterio.windows import Window

from edgecount_runtime.errors import ImageError, one_line
from edgecount_runtime.geo.ground import Ground
from edgecount_runtime.images.files import check_size
from edgecount_runtime.images.scale import Measured

_SQUARE_ENOUGH = 0.01


class Raster:
    def __init__(self, path: Path, dataset: Any) -> None:
        self.path, self.dataset = path, dataset
        check_size(path, dataset.width, dataset.height)
        if dataset.dtypes[0] not in ("uint8", "uint16"):
            raise ImageError(
                f"{path}: {dataset.dtypes[0]} samples have no fixed range; "
                "give the orthomosaic, with 8 or 16 unsigned bits per channel"
            )
        sample = np.dtype(dataset.dtypes[0]).itemsize
        self.bytes_per_pixel = dataset.count * sample + 1  # and one of mask
        self._bits = int(dataset.tags(1, "IMAGE_STRUCTURE").get("NBITS", 8 * sample))
        roles = [role.name for role in dataset.colorinterp]
        self._bands = _colour_bands(roles)
        self._palette = _palette(dataset) if roles[0] == "palette" else None
        self._alpha = roles.index("alpha") + 1 if "alpha" in roles else None
        flags = {flag.name for flag in dataset.mask_flag_enums[0]}
        self._has_mask = "per_dataset" in flags and "alpha" not in flags
        self.has_alpha = bool(self._alpha or self._has_mask or dataset.nodata is not None)
        crs = dataset.crs
        placed = (
            crs and (crs.is_geographic or crs.is_projected) and not dataset.transform.is_identity
        )
        self.ground = Ground(str(path), crs, dataset.transform) if placed else None

    def measure(self) -> Measured:
        if self.ground is None:
            return Measured(doubt="its projection is missing or local")
        width, height = self.ground.pixel_size(self.dataset.width / 2, self.dataset.height / 2)
        if not (width > 0 and height > 0):
            return Measured(doubt="its pixels have no size on the map")
        # Pixels that are square in degrees are narrow on the ground.
        aspect = height / width
        return Measured(width, "geotiff", 1.0 if abs(aspect - 1) < _SQUARE_ENOUGH else aspect)

    def read(self, left: int, top: int, width: int, height: int) -> np.ndarray:
        """RGB, or RGBA if `has_alpha`."""
        window = Window(left, top, width, height)
        with _reading(self.path):
            bands = self.dataset.read(
                self._bands + [self._alpha] * bool(self._alpha), window=window
            )
            mask = self.dataset.read_masks(1, window=window) if self._has_mask else None
        colours = bands[: len(self._bands)]
        pixels = np.empty((height, width, 3 + self.has_alpha), np.uint8)
        if self._palette is not None:
            pixels[..., :3] = self._palette[colours[0]]
        else:
            for channel in range(3):
                pixels[..., channel] = self._eight_bits(colours[channel % len(colours)])
        if self.has_alpha:
            opaque = np.ones((height, width), bool) if mask is None else mask > 0
            if self._alpha:
                opaque &= bands[-1] > 0
            if self.dataset.nodata is not None:  # a red car has no blue, and is still there
                opaque &= (colours != int(self.dataset.nodata)).any(axis=0)
            pixels[..., 3] = opaque * np.uint8(255)
        return pixels

    def _eight_bits(self, band: np.ndarray) -> np.ndarray:
        if self._bits >= 8:
            return band >> (self._bits - 8)
        return band * (255 // (2**self._bits - 1))


@contextmanager
def open_raster(path: Path) -> Iterator[Raster]:
    cache = get_gdal_config("GDAL_CACHEMAX")
    # Inside an Env, GDAL raises its errors and does not print them as well.
    with rasterio.Env():
        with _reading(path), warnings.catch_warnings():
            warnings.simplefilter("ignore", NotGeoreferencedWarning)
            # No other driver, since some of them would fetch what the file points to.
            dataset = rasterio.open(path.absolute(), driver="GTiff")
        try:
            yield Raster(path, dataset)
        finally:
            dataset.close()
            limit_cache(cache)


def limit_cache(size: int) -> None:
    """Left alone, GDAL keeps decoded blocks until they fill 5% of the machine's memory."""
    set_gdal_config("GDAL_CACHEMAX", size)


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except UnicodeError as error:
        raise ImageError(f"{path}: GDAL cannot open a name that is not UTF-8; rename it") from error
    except RasterioError as error:
        cause = one_line(error.__cause__ or error, 160)
        raise ImageError(
            f"{path}: unreadable or truncated GeoTIFF ({cause}); copy or export it again"
        ) from error


def _colour_bands(roles: list[str]) -> list[int]:
    """A multispectral camera may store blue first."""
    if {"red", "green", "blue"} <= set(roles):
        return [roles.index(colour) + 1 for colour in ("red", "green", "blue")]
    return [1, 2, 3] if len(roles) - roles.count("alpha") >= 3 else [1]


def _palette(dataset: Any) -> np.ndarray:
    table = np.zeros((np.iinfo(dataset.dtypes[0]).max + 1, 3), np.uint8)
    for index, colour in dataset.colormap(1).items():
        table[index] = colour[:3]
    return table
