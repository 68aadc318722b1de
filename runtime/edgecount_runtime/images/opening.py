"""An image whose header has been read, so that its scale can be chosen before any pixel is."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from edgecount_runtime.errors import EdgecountError, ImageError, require
from edgecount_runtime.images.files import ImageFile
from edgecount_runtime.images.scale import Measured, Scale
from edgecount_runtime.images.sources import ArraySource, Image, Source, file_source
from edgecount_runtime.images.tiff import has_geo_tags

if TYPE_CHECKING:
    from edgecount_runtime.geo.rasters import Raster


@dataclass(frozen=True)
class Opened:
    name: str
    source: Callable[[Scale], Source]
    measured: Measured = field(default_factory=Measured)
    photo: dict[str, float | str] = field(default_factory=dict)
    raster: "Raster | None" = None


@contextmanager
def open_image(image: Image, pixel_format: str, array_name: str) -> Iterator[Opened]:
    if not isinstance(image, str | os.PathLike):
        yield Opened(
            array_name, lambda scale: ArraySource(image, scale.factor, pixel_format, array_name)
        )
    elif is_geotiff(image):
        with _open_geotiff(Path(image)) as opened:
            yield opened
    else:
        file = ImageFile(image)
        yield Opened(
            str(file.path),
            lambda scale: file_source(file, scale.factor),
            file.photo.measure(),
            file.photo.facts(),
        )


def is_geotiff(image: Image) -> bool:
    if not isinstance(image, str | os.PathLike):
        return False
    return Path(image).is_file() and has_geo_tags(Path(image))


@contextmanager
def _open_geotiff(path: Path) -> Iterator[Opened]:
    try:
        require("rasterio", "geo")
    except EdgecountError as error:
        raise ImageError(f"{path} is a GeoTIFF, and {error}") from error
    from edgecount_runtime.geo.rasters import open_raster
    from edgecount_runtime.geo.source import RasterSource

    with open_raster(path) as raster:
        yield Opened(
            str(path),
            lambda scale: RasterSource(raster, scale.factor, scale.aspect),
            raster.measure(),
            raster=raster,
        )
