"""The one way to open an image and decide its scale, before any pixel is decoded."""

import importlib.util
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
from edgecount_runtime.images.base import ArraySource, Image, Source
from edgecount_runtime.images.exif import PhotoPose
from edgecount_runtime.images.files import ImageFile
from edgecount_runtime.images.scale import Scale, Scaling, StatedGsd
from edgecount_runtime.images.sidecars import Sidecar, read_sidecar
from edgecount_runtime.images.sources import file_source
from edgecount_runtime.images.tiff import TiffPage, main_page

if TYPE_CHECKING:
    from edgecount_runtime.images.placement import Placement

AS_STORED = Scaling()


@dataclass(frozen=True)
class OpenedImage:
    """An image whose header has been read. `width` and `height` are the upright original's."""

    name: str
    width: int
    height: int
    scale: Scale
    make_source: Callable[[float], Source]
    measured: StatedGsd = field(default_factory=StatedGsd)
    photo: dict[str, float | str] = field(default_factory=dict)  # keys of the JSON record
    pose: PhotoPose = field(default_factory=PhotoPose)
    tags: Mapping[str, str] = field(default_factory=dict)
    raster: "Placement | None" = None  # where it lies on a map

    def source(self, factor: float | None = None) -> Source:
        """Its pixels on demand, from the top: at the decided scale, or else at `factor`."""
        return self.make_source(self.scale.factor if factor is None else factor)

    def pixels(self) -> np.ndarray:
        """All of it at the decided scale, as H×W×3 uint8 RGB, with transparent areas black."""
        source = self.source()
        pixels = source.whole()
        if source.has_alpha:
            return pixels[..., :3] * (pixels[..., 3:] > 0)
        return np.ascontiguousarray(pixels)


@contextmanager
def open_image(
    image: Image, scaling: Scaling = AS_STORED, pixel_format: str = "rgb", name: str = "array"
) -> Iterator[OpenedImage]:
    """Open an image, and decide its scale.

    Args:
        image: A file's path, or a uint8 array.
        scaling: The rule that decides. By default the image is left as it is stored.
        pixel_format: An array's: rgb, bgr, grey, nv12 or i420.
        name: What messages call an array.
    """
    if not isinstance(image, str | os.PathLike):
        size = frame_size(image, pixel_format)
        scale = scaling.choose(name, StatedGsd(), size)
        source = partial(ArraySource, image, pixel_format=pixel_format, name=name)
        yield OpenedImage(name, *size, scale, source)
    elif page := _geotiff_page(Path(image)):
        with _open_geotiff(Path(image), page, scaling) as opened:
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
    """Whether it opens with a place on a map, from its own tags or from the files beside it."""
    if not isinstance(image, str | os.PathLike):
        return False
    return bool(_geotiff_page(Path(image))) or _places(read_sidecar(Path(image)))


def _geotiff_page(path: Path) -> TiffPage | None:
    page = main_page(path) if os.path.isfile(path) else None  # noqa: PTH113, which can raise
    return page if page and page.is_georeferenced else None


def _places(sidecar: Sidecar | None) -> bool:
    complete = sidecar is not None and sidecar.transform and sidecar.projection
    return bool(complete and importlib.util.find_spec("rasterio"))


def _open_file(file: ImageFile, scaling: Scaling) -> OpenedImage:
    name, size, photo = str(file.path), (file.width, file.height), file.photo
    measured, placement, sidecar = photo.measure(scaling.nadir), None, read_sidecar(file.path)
    if sidecar and _places(sidecar):
        from edgecount_runtime.images.placement import Placement

        placement = Placement.beside(name, size, sidecar, file.orientation)
        measured = placement.measure("sidecar")
    elif sidecar and measured.gsd is None:
        measured = StatedGsd(warning=sidecar.warning())
    scale = scaling.choose(name, measured, size)
    source = partial(file_source, file, aspect=scale.aspect)
    return OpenedImage(
        name, *size, scale, source, measured, photo.facts(), photo.pose, photo.tags, placement
    )


@contextmanager
def _open_geotiff(path: Path, page: TiffPage, scaling: Scaling) -> Iterator[OpenedImage]:
    try:
        require("rasterio", "geo")
    except EdgecountError as error:
        raise ImageError(f"{path} is a GeoTIFF, and {error}") from error
    from edgecount_runtime.images.raster_source import RasterSource
    from edgecount_runtime.images.rasters import open_raster

    with open_raster(path, page) as raster:
        placement = raster.placement()
        measured = placement.measure("geotiff")
        size = (raster.dataset.width, raster.dataset.height)
        scale = scaling.choose(str(path), measured, size)
        source = partial(RasterSource, raster, aspect=scale.aspect)
        yield OpenedImage(str(path), *size, scale, source, measured, raster=placement)
