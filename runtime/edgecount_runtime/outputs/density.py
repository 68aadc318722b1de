"""The density map as a GeoTIFF, written tile by tile."""

import errno
import math
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import rasterio
from rasterio.errors import RasterioError
from rasterio.transform import Affine
from rasterio.windows import Window

from edgecount_runtime.detection.detector import Collector, Geometry, TileResult
from edgecount_runtime.errors import one_line
from edgecount_runtime.images.placement import Placement
from edgecount_runtime.system.files import WriteError, replacing

_BLOCK = 256
_CACHE = 4 << 20
_HEADER = 1 << 16  # bytes, at most


class DensityFile(Collector):
    def __init__(self, dataset: Any) -> None:
        self._dataset, self.total = dataset, 0.0

    def add(self, core: TileResult) -> None:
        rows, columns = core.cells.shape
        window = Window(core.column, core.row, columns, rows)
        self._dataset.write(core.cells, 1, window=window)
        # A mask, since a value for no data would spoil a plain sum.
        seen = np.ones_like(core.cells) if core.visible is None else core.visible
        self._dataset.write_mask((seen > 0) | (core.cells != 0), window=window)
        self.total += float(core.cells.sum(dtype=float))


@contextmanager
def density_file(
    path: Path, raster: Placement, geometry: Geometry, licence: str
) -> Iterator[DensityFile]:
    a, b, c, d, e, f = raster.transform[:6]
    shape, (across, down) = geometry.shape, geometry.cell_size
    profile = {
        "driver": "GTiff",
        "height": shape[0],
        "width": shape[1],
        "count": 1,
        "dtype": "float32",
        "crs": raster.crs,
        "transform": Affine(a * across, b * down, c, d * across, e * down, f),
        # Not compressed: a block that two tiles share would be stored twice.
        "tiled": True,
        "blockxsize": _BLOCK,
        "blockysize": _BLOCK,
    }
    blocks = math.prod(-(-side // _BLOCK) for side in shape)
    full = OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
    # Inside an Env, GDAL does not print its errors, and its cache stays small.
    with (
        replacing(path) as scratch,
        rasterio.Env(GDAL_CACHEMAX=_CACHE, GDAL_TIFF_INTERNAL_MASK=True),
    ):
        if shutil.disk_usage(scratch.parent).free < blocks * (4 * _BLOCK**2 + 16) + _HEADER:
            raise full
        try:
            with rasterio.open(scratch.absolute(), "w", **profile) as dataset:
                dataset.set_band_description(1, "objects per cell")
                dataset.update_tags(licence=licence)
                file = DensityFile(dataset)
                yield file
            # GDAL writes its last blocks as it closes, and then has no way to report a failure.
            if not math.isclose(_stored_total(scratch), file.total, abs_tol=1e-3):
                raise full
        except RasterioError as error:
            raise WriteError(
                f"{path} cannot be written ({one_line(error)}); check the disk's free space"
            ) from error


def _stored_total(path: Path) -> float:
    with rasterio.open(path.absolute()) as dataset:
        windows = (window for _, window in dataset.block_windows(1))
        return sum(float(dataset.read(1, window=each).sum(dtype=float)) for each in windows)
