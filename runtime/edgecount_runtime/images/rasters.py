"""A GeoTIFF's windows as 8-bit RGB, with no-data as transparency."""

import logging
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import rasterio
from rasterio.env import get_gdal_config, set_gdal_config
from rasterio.errors import NotGeoreferencedWarning, RasterioError
from rasterio.windows import Window

from edgecount_runtime.errors import ImageError, one_line
from edgecount_runtime.images.decoding import means_damage
from edgecount_runtime.images.files import check_size
from edgecount_runtime.images.levels import Patch, eight_bit_table
from edgecount_runtime.images.placement import Placement, parse_projection
from edgecount_runtime.images.sidecars import read_projection
from edgecount_runtime.images.tiff import TiffPage

_SHORTFALL = 1.01  # an overview that is this much too small will do

_remarks = threading.local()


def _note_remark(record: logging.LogRecord) -> bool:
    """GDAL fills in the lost part of a JPEG block, and only logs what libjpeg said of it."""
    if record.levelno == logging.WARNING and means_damage(record.getMessage()):
        _remarks.damage = record.getMessage().rpartition("JPEGLib:")[2]
    return True


for _name in ("rasterio._err", "rasterio._env"):  # which of them depends on its version
    logging.getLogger(_name).setLevel(logging.WARNING)
    logging.getLogger(_name).addFilter(_note_remark)


class Raster:
    def __init__(self, path: Path, page: TiffPage, dataset: Any, open_more: Callable) -> None:
        """`open_more` opens the file again with further options, until this one is closed."""
        self.path, self._page, self.dataset, self._open = path, page, dataset, open_more
        check_size(path, dataset.width, dataset.height)
        if dataset.dtypes[0] not in ("uint8", "uint16"):
            raise ImageError(
                f"{path}: {dataset.dtypes[0]} samples have no fixed range; "
                "give the orthomosaic, with 8 or 16 unsigned bits per channel"
            )
        sample = np.dtype(dataset.dtypes[0]).itemsize
        self.bytes_per_pixel = dataset.count * sample + 1  # and one of mask
        self._bits = int(dataset.tags(1, "IMAGE_STRUCTURE").get("NBITS", 8 * sample))
        self._original = self  # of an overview, the full-size raster
        roles = [role.name for role in dataset.colorinterp]
        self._bands = _colour_bands(roles)
        self._palette = _palette(dataset) if roles[0] == "palette" else None
        self._white_is_zero = "MINISWHITE" in dataset.tags(ns="IMAGE_STRUCTURE")
        self._alpha = roles.index("alpha") + 1 if "alpha" in roles else None
        flags = {flag.name for flag in dataset.mask_flag_enums[0]}
        self._has_mask = "per_dataset" in flags and "alpha" not in flags
        self.has_alpha = bool(self._alpha or self._has_mask or dataset.nodata is not None)
        eight_bits = (sample, self._bits) == (1, 8)
        self._is_plain_rgb = eight_bits and len(self._bands) == 3 and not self.has_alpha

    def placement(self) -> Placement:
        dataset = self.dataset
        crs = dataset.crs or parse_projection(read_projection(self.path))
        return Placement(str(self.path), (dataset.width, dataset.height), crs, dataset.transform)

    def overview(self, width: int, height: int) -> "Raster":
        """The smallest copy in the file that has at least this size, or else this raster."""
        most = min(self.dataset.width / width, self.dataset.height / height)
        if most < 2 / _SHORTFALL:
            return self
        with _reading(self.path):
            factors = self.dataset.overviews(1)
        usable = [factor for factor in factors if factor <= most * _SHORTFALL]
        if not usable:
            return self
        dataset = self._open(overview_level=factors.index(max(usable)))
        if dataset.tags(1).get("RESAMPLING") == "NEAREST":
            # GDAL's default is jagged. From one that is twice as fine, our halving averages.
            usable = [factor for factor in usable if 2 * factor <= most * _SHORTFALL]
            if not usable:
                return self
            dataset = self._open(overview_level=factors.index(max(usable)))
        overview = Raster(self.path, self._page, dataset, self._open)
        overview._original = self
        return overview

    def strip_memory(self) -> int:
        """GDAL shows one large strip as many rows, and yet holds all of it as it is stored."""
        return self._page.strip_memory(self.path.stat().st_size, self.dataset.height, 0)

    def sampling_memory(self) -> int:
        """An overview's 16 bits are stretched as the full size's are, whose blocks may be large.

        One is held as it is stored, as it is decoded, and in the cache.
        """
        if self._original is self or self._bits <= 8:
            return 0
        rows, columns = self._original.dataset.block_shapes[0]
        return 3 * rows * columns * self.bytes_per_pixel

    def read(self, left: int, top: int, width: int, height: int) -> np.ndarray:
        """RGB, or RGBA if `has_alpha`."""
        window = Window(left, top, width, height)
        pixels = np.empty((height, width, 3 + self.has_alpha), np.uint8)
        if self._is_plain_rgb:
            with _reading(self.path):
                self.dataset.read(self._bands, pixels.transpose(2, 0, 1), window=window)
            return pixels
        colours, alpha = self._stored(window)
        if self._palette is not None:
            pixels[..., :3] = self._palette[colours[0]]
        else:
            convert = self._original._table.__getitem__ if self._bits > 8 else self._eight_bits
            for channel in range(3):
                pixels[..., channel] = convert(colours[channel % len(colours)])
            if self._white_is_zero:
                np.invert(pixels, pixels)
        if self.has_alpha:
            pixels[..., 3] = alpha
        return pixels

    def _stored(self, window: Window) -> tuple[np.ndarray, np.ndarray]:
        """The colour bands as they are stored, and 8-bit alpha."""
        with _reading(self.path):
            bands = self.dataset.read(
                self._bands + [self._alpha] * bool(self._alpha), window=window
            )
            mask = self.dataset.read_masks(1, window=window) if self._has_mask else None
        colours = bands[: len(self._bands)]
        opaque = np.ones(bands.shape[1:], bool) if mask is None else mask > 0
        if self._alpha:
            opaque &= bands[-1] > 0
        if self.dataset.nodata is not None:  # a red car has no blue, and is still there
            opaque &= (colours != int(self.dataset.nodata)).any(axis=0)
        # GDAL marks any fourth band as alpha by default, so the check must see its levels.
        levels = np.maximum(self._eight_bits(bands[-1]), 1) if self._alpha else np.uint8(255)
        return colours, opaque * levels

    @cached_property
    def _table(self) -> np.ndarray:
        def samples(patches: list[Patch]) -> Iterator[np.ndarray]:
            down, across = self.dataset.block_shapes[0]
            for patch in sorted(patches, key=lambda at: (at[1] // down, at[0] // across)):
                colours, alpha = self._stored(Window(*patch))
                yield colours[:, alpha > 0]

        return eight_bit_table(self.dataset.width, self.dataset.height, samples)

    def _eight_bits(self, band: np.ndarray) -> np.ndarray:
        if self._bits >= 8:
            return band >> (self._bits - 8)
        return band * (255 // (2**self._bits - 1))


@contextmanager
def open_raster(path: Path, page: TiffPage) -> Iterator[Raster]:
    name = f"GTIFF_DIR:{page.index + 1}:{path.absolute()}" if page.index else path.absolute()

    def open_dataset(**options: int) -> Any:
        with _reading(path), warnings.catch_warnings():
            warnings.simplefilter("ignore", NotGeoreferencedWarning)
            # No other driver, since some of them would fetch what the file points to.
            return stack.enter_context(rasterio.open(name, driver="GTiff", **options))

    with ExitStack() as stack:
        # Inside an Env, GDAL raises its errors and does not print them as well.
        stack.callback(limit_cache, get_gdal_config("GDAL_CACHEMAX"))
        stack.enter_context(rasterio.Env())
        yield Raster(path, page, open_dataset(), open_dataset)


def limit_cache(size: int) -> None:
    """Left alone, GDAL keeps decoded blocks until they fill 5% of the machine's memory."""
    set_gdal_config("GDAL_CACHEMAX", size)


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        _remarks.damage = ""
        yield
        if _remarks.damage:
            raise RasterioError(_remarks.damage)
    except UnicodeError as error:
        raise ImageError(f"{path}: GDAL cannot open a name that is not UTF-8; rename it") from error
    except RasterioError as error:
        cause = one_line(error.__cause__ or error, 160)
        raise ImageError(
            f"{path}: damaged, unreadable or truncated GeoTIFF ({cause}); copy or export it again"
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
