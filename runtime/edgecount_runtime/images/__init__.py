"""Still images: finding them, opening them at the right scale, and pulling their pixels."""

from typing import TYPE_CHECKING

from edgecount_runtime.images.arrays import PIXEL_FORMATS, as_bgr, frame_size
from edgecount_runtime.images.base import Image, Source
from edgecount_runtime.images.exif import PhotoPose
from edgecount_runtime.images.formats import IMAGE_SUFFIXES, list_images
from edgecount_runtime.images.holdout import hold_out
from edgecount_runtime.images.opening import (
    OpenedImage,
    image_gsd,
    image_size,
    is_geotiff,
    open_image,
    read_image,
)
from edgecount_runtime.images.scale import Scale, Scaling, shrunk_to_fit
from edgecount_runtime.images.sources import open_source
from edgecount_runtime.system.lazy import lazy_names

if TYPE_CHECKING:
    from edgecount_runtime.images.blank import blankness

__getattr__ = lazy_names(__name__, {"blankness": "blank"})

__all__ = [
    "IMAGE_SUFFIXES",
    "PIXEL_FORMATS",
    "Image",
    "OpenedImage",
    "PhotoPose",
    "Scale",
    "Scaling",
    "Source",
    "as_bgr",
    "blankness",
    "frame_size",
    "hold_out",
    "image_gsd",
    "image_size",
    "is_geotiff",
    "list_images",
    "open_image",
    "open_source",
    "read_image",
    "shrunk_to_fit",
]
