"""Image files, opened through libvips as 8-bit sRGB without decoding them yet."""

import functools
import logging
import os
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import pyvips

from edgecount_runtime.errors import ImageError, one_line
from edgecount_runtime.images.bitmaps import read_bitmap_header
from edgecount_runtime.images.exif import Photo
from edgecount_runtime.images.orientation import BY_EXIF_TAG, Orientation
from edgecount_runtime.images.tiff import strip_memory

IMAGE_SUFFIXES = frozenset({".jpg", ".jpeg", ".png", ".tif", ".tiff", ".webp", ".bmp"})
MAX_PIXELS = 20_000_000_000
_OPENCV = 20 << 20  # bytes that importing it takes

# Cached operations would keep decoders and their buffers alive from one image to the next.
pyvips.cache_set_max(0)
# Its row caches grow with its number of threads, and tiles are pulled by one thread anyway.
pyvips.concurrency_set(1)
# pyvips logs every libvips remark, such as an unknown TIFF tag. Real faults raise.
logging.getLogger("pyvips").setLevel(logging.ERROR)


class ImageFile:
    """A file's header. `width` and `height` are those of the upright image."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path)
        if not self.path.is_file():
            raise ImageError(f"{self.path}: no such file; check the path")
        with self.decoding():
            self._bitmap = read_bitmap_header(self.path)
            header = self._header()
        fields = {name: header.get(name) for name in _FIELDS if header.get_typeof(name)}
        self.orientation = BY_EXIF_TAG.get(fields.get("orientation", 1), Orientation())
        self.width, self.height = self.orientation.swap(header.width, header.height)
        check_size(self.path, self.width, self.height)
        self.photo = Photo.read(header)
        self.has_alpha = (
            header.bands > (4 if header.interpretation == "cmyk" else 3) or header.bands == 2
        )
        self.loader: str = fields.get("vips-loader", "bmp").removesuffix("_source")
        self.interlaced = bool(fields.get("interlaced"))
        self.tile_size = (fields.get("tile-width", 0), fields.get("tile-height", 0))
        self.bytes_per_pixel = header.bands * (1 if header.format == "uchar" else 2)
        self._check(header)

    def pixels(self, access: str = "sequential", shrink: int = 1) -> pyvips.Image:
        """A lazy RGB or RGBA pipeline, in the stored orientation. Only JPEG can `shrink`."""
        if self._bitmap:
            return self._bitmap.decode()
        image = self._load(access, **({"shrink": shrink} if shrink > 1 else {}))
        if image.interpretation == "cmyk" and not image.get_typeof("icc-profile-data"):
            image = _plain_inks_to_rgb(image)
        if image.interpretation == "multiband":
            image = image.copy(interpretation=_GUESSED[image.bands >= 3, image.format])
        if image.interpretation != "srgb":
            image = image.colourspace("srgb")
        return image[:4] if image.bands > 4 else image

    def unstreamed_memory(self) -> int:
        """The bytes that the decoder takes if this file can only be decoded whole."""
        pixels = self.width * self.height
        if self.loader == "jpegload":
            # A progressive JPEG keeps a 16-bit coefficient for every sample.
            return 2 * self.bytes_per_pixel * pixels * self.interlaced
        if self.loader == "tiffload":
            columns, rows = self.orientation.swap(self.width, self.height)
            return strip_memory(self.path, rows, columns * self.bytes_per_pixel)
        if self.loader == "pngload" and not self.interlaced:
            return 0
        if self._bitmap:
            return _OPENCV + self.bytes_per_pixel * pixels + self.path.stat().st_size
        copies = 3 if self.loader == "webpload" else 1.25
        return int(copies * max(self.bytes_per_pixel, 4) * pixels) + self.path.stat().st_size

    @contextmanager
    def decoding(self) -> Iterator[None]:
        """Report a decoder's failure as this file's."""
        try:
            yield
        except pyvips.Error as error:
            cause = one_line((error.detail or error.message).strip().splitlines()[0])
            raise ImageError(
                f"{self.path}: unreadable or truncated image ({cause}); "
                "copy it again, or save it as JPEG, PNG, TIFF or WebP"
            ) from error
        except OSError as error:
            raise ImageError(f"{self.path}: {error.strerror}; check the file") from error

    def _header(self) -> pyvips.Image:
        if self._bitmap is None:
            return self._load("sequential")
        _, width, height, bands = self._bitmap
        check_size(self.path, width, height)
        return pyvips.Image.black(width, height, bands=bands)

    def _load(self, access: str, **options: int) -> pyvips.Image:
        """Through our own file object, for two reasons.

        libvips would map a JPEG, and all of its bytes would end up resident. It would also read
        "[...]" in a file's name as options.
        """
        file = self.path.open("rb")
        source = pyvips.SourceCustom()
        source.on_read(file.read)
        source.on_seek(functools.partial(_seek, file))
        weakref.finalize(source, file.close)
        return pyvips.Image.new_from_source(source, "", access=access, fail_on="error", **options)

    def _check(self, header: pyvips.Image) -> None:
        if header.format not in ("uchar", "ushort"):
            raise ImageError(
                f"{self.path}: {header.format} samples have no fixed range; "
                "save the image with 8 or 16 unsigned bits per channel"
            )


_FIELDS = ("orientation", "vips-loader", "interlaced", "tile-width", "tile-height")
_GUESSED = {
    (True, "uchar"): "srgb",
    (True, "ushort"): "rgb16",
    (False, "uchar"): "b-w",
    (False, "ushort"): "grey16",
}


def check_size(path: Path, width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise ImageError(
            f"{path}: {width}×{height} is past the limit of "
            f"{MAX_PIXELS // 10**9} gigapixels; cut it into parts"
        )


def _plain_inks_to_rgb(image: pyvips.Image) -> pyvips.Image:
    """Programs that embed no profile just invert RGB. libvips would assume a printing press."""
    if image.format == "ushort":
        image = image.cast("uchar", shift=True)
    paper = image.invert()
    rgb = (paper[:3] * paper[3] / 255).cast("uchar")
    return (rgb.bandjoin(image[4]) if image.bands > 4 else rgb).copy(interpretation="srgb")


def _seek(file: BinaryIO, offset: int, whence: int) -> int:
    try:
        return file.seek(offset, whence)
    except OSError:  # a damaged file points before its own start
        return -1


def list_images(folder: Path) -> list[Path]:
    """The images in and below a folder, sorted, without hidden files and folders."""
    return sorted(
        path
        for path in folder.rglob("*")
        if path.suffix.lower() in IMAGE_SUFFIXES
        and not any(part.startswith(".") for part in path.relative_to(folder).parts)
        and not path.is_dir()
    )
