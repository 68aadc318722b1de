"""Still images: finding them, opening them at the right scale, and pulling their pixels."""

from edgecount_runtime.images.base import Image, Source
from edgecount_runtime.images.exif import PhotoPose
from edgecount_runtime.images.files import ImageFile
from edgecount_runtime.images.formats import IMAGE_SUFFIXES, list_images
from edgecount_runtime.images.opening import (
    OpenedImage,
    image_gsd,
    image_size,
    is_geotiff,
    open_image,
    read_image,
)
from edgecount_runtime.images.scale import Scale, Scaling, check_scale
from edgecount_runtime.images.sources import open_source

__all__ = [
    "IMAGE_SUFFIXES",
    "Image",
    "ImageFile",
    "OpenedImage",
    "PhotoPose",
    "Scale",
    "Scaling",
    "Source",
    "check_scale",
    "image_gsd",
    "image_size",
    "is_geotiff",
    "list_images",
    "open_image",
    "open_source",
    "read_image",
]
