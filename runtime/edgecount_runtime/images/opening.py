"""The one way to open an image and decide its scale, before any pixel is decoded."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from edgecount_runtime.errors import EdgecountError, ImageError, require
from edgecount_runtime.images.arrays import frame_size
from edgecount_runtime.images.exif import Pose
from edgecount_runtime.images.files import ImageFile
from edgecount_runtime.images.scale import Measured, Scale, Scaling
from edgecount_runtime.images.sources import ArraySource, Image, Source, file_source
from edgecount_runtime.images.tiff import has_geo_tags

if TYPE_CHECKING:
    from edgecount_runtime.geo.rasters import Raster

AS_STORED = Scaling()


@dataclass(frozen=True)
class Opened:
    """An image whose header has been read. `width` and `height` are the upright original's."""

    name: str
    width: int
    height: int
    scale: Scale
    make_source: Callable[[float], Source]
    measured: Measured = field(default_factory=Measured)
    photo: dict[str, float | str] = field(default_factory=dict)  # keys of the JSON record
    pose: Pose = field(default_factory=Pose)
    tags: Mapping[str, str] = field(default_factory=dict)
    raster: "Raster | None" = None

    def source(self, factor: float | None = None) -> Source:
        """Its pixels on demand, from the top: at the decided scale, or else at `factor`."""
        return self.make_source(self.scale.factor if factor is None else factor)

    def pixels(self) -> np.ndarray:
        """All of it at the decided scale, as H×W×3 uint8 RGB, with transparent areas black."""
        source = self.source()
        pixels = source.window(0, 0, source.width, source.height)
        if source.has_alpha:
            return pixels[..., :3] * (pixels[..., 3:] > 0)
        return np.ascontiguousarray(pixels)


@contextmanager
def open_image(
    image: Image, scaling: Scaling = AS_STORED, pixel_format: str = "rgb", name: str = "array"
) -> Iterator[Opened]:
    """Open an image, and decide its scale.

    Args:
        image: A file's path, or a uint8 array.
        scaling: The rule that decides. By default the image is left as it is stored.
        pixel_format: An array's: rgb, bgr, grey, nv12 or i420.
        name: What messages call an array.
    """
    if not isinstance(image, str | os.PathLike):
        size, scale = frame_size(image, pixel_format), scaling.choose(name, Measured())
        source = partial(ArraySource, image, pixel_format=pixel_format, name=name)
        yield Opened(name, *size, scale, source)
    elif is_geotiff(image):
        with _open_geotiff(Path(image), scaling) as opened:
            yield opened
    else:
        yield _open_file(ImageFile(image), scaling)


def read_image(path: Image, scaling: Scaling = AS_STORED) -> np.ndarray:
    """The whole upright image as H×W×3 uint8 RGB, resized as `scaling` decides."""
    with open_image(path, scaling) as opened:
        return opened.pixels()


def image_size(path: str | os.PathLike[str]) -> tuple[int, int]:
    """The upright width and height, from the header alone."""
    with open_image(path) as opened:
        return opened.width, opened.height


def image_gsd(path: str | os.PathLike[str]) -> float | None:
    """The file's own metres per pixel, if it gives them, from the header alone."""
    with open_image(path) as opened:
        return opened.measured.gsd


def is_geotiff(image: Image) -> bool:
    if not isinstance(image, str | os.PathLike):
        return False
    return Path(image).is_file() and has_geo_tags(Path(image))


def _open_file(file: ImageFile, scaling: Scaling) -> Opened:
    name, photo = str(file.path), file.photo
    measured = photo.measure(scaling.nadir)
    return Opened(
        *(name, file.width, file.height, scaling.choose(name, measured)),
        make_source=partial(file_source, file),
        measured=measured,
        photo=photo.facts(),
        pose=photo.pose,
        tags=photo.tags,
    )


@contextmanager
def _open_geotiff(path: Path, scaling: Scaling) -> Iterator[Opened]:
    try:
        require("rasterio", "geo")
    except EdgecountError as error:
        raise ImageError(f"{path} is a GeoTIFF, and {error}") from error
    from edgecount_runtime.geo.rasters import open_raster
    from edgecount_runtime.geo.source import RasterSource

    with open_raster(path) as raster:
        measured = raster.measure()
        scale = scaling.choose(str(path), measured)
        source = partial(RasterSource, raster, aspect=scale.aspect)
        size = (raster.dataset.width, raster.dataset.height)
        yield Opened(str(path), *size, scale, source, measured, raster=raster)
