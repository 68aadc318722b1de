"""The density map as a GeoTIFF, written tile by tile."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import rasterio
from rasterio.errors import RasterioError
from rasterio.transform import Affine
from rasterio.windows import Window

from edgecount_runtime.errors import EdgecountError, one_line
from edgecount_runtime.geo.rasters import Raster
from edgecount_runtime.inference.collectors import Collector, Core
from edgecount_runtime.system.files import replacing


class DensityFile(Collector):
    def __init__(self, dataset: Any) -> None:
        self._dataset = dataset

    def add(self, core: Core) -> None:
        rows, columns = core.cells.shape
        self._dataset.write(core.cells, 1, window=Window(core.column, core.row, columns, rows))


@contextmanager
def density_file(
    path: Path, raster: Raster, shape: tuple[int, int], cell_size: tuple[float, float]
) -> Iterator[DensityFile]:
    a, b, c, d, e, f = raster.dataset.transform[:6]
    across, down = cell_size
    profile = {
        "driver": "GTiff",
        "height": shape[0],
        "width": shape[1],
        "count": 1,
        "dtype": "float32",
        "crs": raster.dataset.crs,
        "transform": Affine(a * across, b * down, c, d * across, e * down, f),
        # Not compressed: a block that two tiles share would be stored twice.
        "tiled": True,
    }
    try:
        with (
            replacing(path) as scratch,
            rasterio.open(scratch.absolute(), "w", **profile) as dataset,
        ):
            dataset.set_band_description(1, "objects per cell")
            yield DensityFile(dataset)
    except RasterioError as error:
        raise EdgecountError(
            f"{path} cannot be written ({one_line(error)}); check the disk's free space"
        ) from error
