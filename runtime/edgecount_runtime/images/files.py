"""Image files, opened through libvips as 8-bit sRGB without decoding them yet."""

import os
import struct
from collections.abc import Iterator
from functools import cached_property
from itertools import groupby, product
from pathlib import Path
from typing import Any

import numpy as np
import pyvips

from edgecount_runtime.errors import ImageError
from edgecount_runtime.images.bitmaps import read_bitmap_header
from edgecount_runtime.images.decoding import Decoder, damaged, decoding, jpeg_damage, start_decoder
from edgecount_runtime.images.exif import Photo
from edgecount_runtime.images.formats import RAW, other_kind, refusal
from edgecount_runtime.images.levels import LEVELS, Patch, eight_bit_table
from edgecount_runtime.images.orientation import BY_EXIF_TAG, Orientation
from edgecount_runtime.images.tiff import main_page
from edgecount_runtime.images.webp import has_surplus

MAX_PIXELS = 20_000_000_000
_LONGEST_SIDE = 10_000_000  # pixels; older releases of libvips take no more
_OPENCV = 20 << 20  # bytes that importing it takes
_SAMPLED_SIDE = 512  # pixels; the blocks of such a square take a few MiB
_WHOLE_COPIES = {"pngload": 1.25, "webpload": 3}  # of the pixels, as measured
_FIELDS = ("orientation", "vips-loader", "interlaced", "tile-width", "tile-height")
_GUESSED = {
    (True, "uchar"): "srgb",
    (True, "ushort"): "rgb16",
    (False, "uchar"): "b-w",
    (False, "ushort"): "grey16",
}
# libvips 8.17 began to refuse strips above 50 MB. Our own check of the memory comes first.
_ANY_STRIP = {"unlimited": True} if pyvips.at_least_libvips(8, 17) else {}

# Cached operations would keep decoders and their buffers alive from one image to the next.
pyvips.cache_set_max(0)
# Its row caches grow with its number of threads, and tiles are pulled by one thread anyway.
pyvips.concurrency_set(1)


class ImageFile:
    """A file's header. `width` and `height` are those of the upright image."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path)
        with decoding(self.path):
            if self.path.is_dir():
                raise ImageError(f"{self.path} is a folder; give one of its images")
            if not self.path.is_file():
                raise ImageError(f"{self.path}: no such file; check the path")
            self._bitmap, self._page = read_bitmap_header(self.path), main_page(self.path)
            header = self._header()
        fields = {name: header.get(name) for name in _FIELDS if header.get_typeof(name)}
        self.orientation = BY_EXIF_TAG.get(fields.get("orientation", 1), Orientation())
        self.width, self.height = self.orientation.swap(header.width, header.height)
        check_size(self.path, self.width, self.height)
        if header.format not in ("uchar", "ushort"):
            raise ImageError(
                f"{self.path}: {header.format} samples have no fixed range; "
                "save the image with 8 or 16 unsigned bits per channel"
            )
        self.photo = Photo.read(header)
        self.is_cmyk = header.interpretation == "cmyk"
        extra_band = header.bands > (4 if self.is_cmyk else 3)
        denied = self._page is not None and self._page.denies_alpha
        self.has_alpha = (extra_band or header.bands == 2) and not denied
        self.loader: str = fields.get("vips-loader", "bmp").removesuffix("_source")
        self.interlaced = bool(fields.get("interlaced"))
        self.tile_size = (fields.get("tile-width", 0), fields.get("tile-height", 0))
        deep = header.format == "ushort"
        self.bytes_per_pixel = header.bands * (2 if deep else 1)
        self._needs_table = deep and header.interpretation in ("rgb16", "grey16", "multiband")
        self._colours = 3 if header.bands >= 3 else 1
        self._checked: dict[int, int] = {}  # for each row of blocks, a bit for each

    @property
    def is_baseline_jpeg(self) -> bool:
        return self.loader == "jpegload" and not self.interlaced

    def decoder(self, access: str, shrink: int = 1, strict: bool = False) -> Decoder:
        """A lazy RGB or RGBA pipeline, in the stored orientation. Only JPEG can `shrink`.

        With `strict`, it stops at what it would otherwise only remark on.
        """
        if self._bitmap:
            return Decoder(self._bitmap.decode(), None)
        if self.loader == "webpload" and self._has_surplus:
            raise damaged(self.path, "its data goes on after the last row")
        # First, so that the file is never open in two decoders at once.
        table = self._table if self._needs_table else None
        options: dict[str, Any] = {"shrink": shrink} if shrink > 1 else {}
        if strict or all(self.tile_size):  # libvips would fill a bad block with black
            options["fail_on"] = "warning"
        image, file = self._start(access=access, checked_jpeg=self.is_baseline_jpeg, **options)
        if table is not None:
            image = image[: table.bands].maplut(table).copy(interpretation="multiband")
        return Decoder(_as_srgb(image, self.has_alpha), file)

    def check_blocks(self, left: int, top: int, width: int, height: int) -> None:
        """Those under a window as it is stored. libvips hides what libjpeg says of a TIFF's."""
        if not (self._page and self._page.has_jpeg_blocks):
            return
        across, down = self.tile_size
        in_a_row = -(-self._page.size[0] // across)
        for row, column in product(
            range(top // down, -(-(top + height) // down)),
            range(left // across, -(-(left + width) // across)),
        ):
            if (checked := self._checked.get(row, 0)) >> column & 1:
                continue
            try:
                with self.path.open("rb") as file:
                    block = self._page.jpeg_block(file, row * in_a_row + column)
            except (struct.error, ValueError, OverflowError) as error:
                raise damaged(self.path, "a block lies outside the file") from error
            if cause := jpeg_damage(block):
                raise damaged(self.path, cause)
            self._checked[row] = checked | 1 << column

    def unstreamed_memory(self) -> int:
        """The bytes that the decoder takes if this file can only be decoded whole."""
        pixels, size = self.width * self.height, self.path.stat().st_size
        if self.loader == "jpegload":
            # A progressive JPEG keeps a 16-bit coefficient for every sample.
            return 2 * self.bytes_per_pixel * pixels * self.interlaced
        if self._page:
            columns, rows = self.orientation.swap(self.width, self.height)
            return self._page.strip_memory(size, rows, columns * self.bytes_per_pixel)
        if self.loader == "pngload" and not self.interlaced:
            return 0
        if self._bitmap:
            return _OPENCV + self.bytes_per_pixel * pixels + size
        copies = _WHOLE_COPIES.get(self.loader, 4.5)
        return int(copies * max(self.bytes_per_pixel, 4) * pixels) + size

    @cached_property
    def _has_surplus(self) -> bool:
        return has_surplus(self.path.read_bytes())

    @cached_property
    def _table(self) -> pyvips.Image:
        """Each band's 8-bit levels."""
        size = self.orientation.swap(self.width, self.height)
        bands = [eight_bit_table(*size, self._samples)] * self._colours
        if self.has_alpha:  # GDAL writes 255 for opaque, even among 16 bits
            levels = np.arange(LEVELS)
            bands.append(np.maximum(levels >> 8, levels > 0).astype(np.uint8))
        return pyvips.Image.new_from_array(np.dstack(bands))

    def _samples(self, patches: list[Patch]) -> Iterator[np.ndarray]:
        """libvips would keep whole rows of blocks, so a tiled file is opened anew often."""
        is_tiled = all(self.tile_size)
        side = max(*self.tile_size, _SAMPLED_SIDE) if is_tiled else MAX_PIXELS

        def part(patch: Patch) -> tuple[int, int]:
            return patch[1] // side, patch[0] // side

        for _, group in groupby(sorted(patches, key=part), part):
            decoder = self._start(access="random" if is_tiled else "sequential")
            region, bands = pyvips.Region.new(decoder.image), decoder.image.bands
            for patch in group:
                pixels = np.frombuffer(region.fetch(*patch), np.uint16).reshape(-1, bands)
                shown = pixels[pixels[:, self._colours] > 0] if self.has_alpha else pixels
                yield shown[:, : self._colours]
            del decoder, region

    def _header(self) -> pyvips.Image:
        if self._bitmap:
            _, width, height, bands = self._bitmap
            check_size(self.path, width, height)
            return pyvips.Image.black(width, height, bands=bands)
        kind, page = other_kind(self.path), self._page
        if page and (page.is_dng or (page.is_thumbnail and page.has_subimages)):
            kind = "DNG" if page.is_dng else RAW
        if page and kind in ("DNG", RAW):  # libvips would take its preview for the picture
            raise ImageError(refusal(self.path, kind))
        if page and page.is_thumbnail:
            raise ImageError(
                f"{self.path}: it is marked as a thumbnail, and the file holds no other picture; "
                "give the full-size image"
            )
        if page and page.bits > 8 and page.bits % 8:
            raise ImageError(
                f"{self.path}: packed {page.bits}-bit samples cannot be read; "
                "save the image with 8 or 16 bits per channel"
            )
        try:
            header = self._start(access="sequential").image
        except pyvips.Error:
            if kind:
                raise ImageError(refusal(self.path, kind)) from None
            raise
        if header.get_typeof("heif-compression") and header.get("heif-compression") == "hevc":
            raise ImageError(refusal(self.path, "HEIC"))  # the wheel has no decoder for it
        return header

    def _start(self, **options: Any) -> Decoder:
        if self._page:
            options |= {"page": self._page.index, **_ANY_STRIP}
        return start_decoder(self.path.open("rb"), **{"fail_on": "error", **options})


def check_size(path: Path, width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise ImageError(
            f"{path}: {width}×{height} is past the limit of "
            f"{MAX_PIXELS // 10**9} gigapixels; cut it into parts"
        )
    if not 0 < min(width, height) <= max(width, height) <= _LONGEST_SIDE:
        raise damaged(path, f"it states a size of {width}×{height}")


def _as_srgb(image: pyvips.Image, has_alpha: bool) -> pyvips.Image:
    if image.interpretation == "cmyk" and not image.get_typeof("icc-profile-data"):
        image = _plain_inks_to_rgb(image)
    if image.interpretation in ("multiband", "b-w", "grey16"):
        image = image.copy(interpretation=_GUESSED[image.bands >= 3, image.format])
    if image.interpretation != "srgb":
        image = image.colourspace("srgb")
    bands = 4 if has_alpha else 3
    return image[:bands] if image.bands > bands else image


def _plain_inks_to_rgb(image: pyvips.Image) -> pyvips.Image:
    """Programs that embed no profile just invert RGB. libvips would assume a printing press."""
    if image.format == "ushort":
        image = image.cast("uchar", shift=True)
    paper = image.invert()
    rgb = (paper[:3] * paper[3] / 255).cast("uchar")
    return (rgb.bandjoin(image[4]) if image.bands > 4 else rgb).copy(interpretation="srgb")
