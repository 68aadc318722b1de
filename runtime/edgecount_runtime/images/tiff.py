"""The few facts of a TIFF that libvips does not tell, and that rasterio is too slow to load for."""

import struct
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import BinaryIO

_GEO_TAGS = {33550, 33922, 34264, 34735}  # pixel scale, tie points, transformation, projection
_SUBFILE_TYPE, _COMPRESSION, _COLOURS, _ROWS_PER_STRIP, _PLANES = 254, 259, 262, 278, 284
_OLD_SUBFILE_TYPE, _WIDTH, _HEIGHT, _BITS = 255, 256, 257, 258
_SUBDIRECTORIES, _EXTRA_SAMPLES, _DNG_VERSION = 330, 338, 50706
_THUMBNAIL_OR_MASK, _OLD_THUMBNAIL = 0b101, 2
_UNCOMPRESSED, _YCBCR, _SEPARATE_PLANES, _UNSPECIFIED = 1, 6, 2, 0
_WHOLE_NUMBERS = {1: "B", 3: "H", 4: "I", 16: "Q"}  # by TIFF's type
# By version: where the first directory's offset is, and the formats of an offset,
# of the number of entries, and of one entry.
_VERSIONS = {42: (4, "I", "H", "HHI4s"), 43: (8, "Q", "Q", "HHQ8s")}
_MOST_PAGES, _MOST_TAGS = 16, 1000


@dataclass(frozen=True)
class TiffPage:
    """One image of a TIFF. Each tag has its first value if that is a whole number, or else 0."""

    index: int
    tags: dict[int, int]

    @property
    def is_thumbnail(self) -> bool:
        marked = self.tags.get(_SUBFILE_TYPE, 0) & _THUMBNAIL_OR_MASK
        return bool(marked) or self.tags.get(_OLD_SUBFILE_TYPE) == _OLD_THUMBNAIL

    @property
    def bits(self) -> int:
        return self.tags.get(_BITS, 1)

    def is_dwarfed_by(self, other: "TiffPage") -> bool:
        """Not every program marks the thumbnail that it puts first."""
        return all(other.tags.get(s, 0) >= 2 * self.tags.get(s, 0) > 0 for s in (_WIDTH, _HEIGHT))

    @property
    def has_subimages(self) -> bool:
        return _SUBDIRECTORIES in self.tags

    @property
    def is_dng(self) -> bool:
        return _DNG_VERSION in self.tags

    @property
    def is_georeferenced(self) -> bool:
        return not _GEO_TAGS.isdisjoint(self.tags)

    @property
    def denies_alpha(self) -> bool:
        """OpenCV leaves the tag out of RGBA files, so only its presence says anything."""
        return self.tags.get(_EXTRA_SAMPLES) == _UNSPECIFIED

    def strip_memory(self, file_size: int, rows: int, bytes_per_row: int) -> int:
        """A compressed strip is read in one piece, and may be the whole image."""
        strip_rows = min(self.tags.get(_ROWS_PER_STRIP) or rows, rows)
        compressed = self.tags.get(_COMPRESSION, _UNCOMPRESSED) != _UNCOMPRESSED
        whole = self.tags.get(_PLANES) == _SEPARATE_PLANES or self.tags.get(_COLOURS) == _YCBCR
        stored = file_size * strip_rows // rows * compressed
        return 2 * (
            stored + strip_rows * bytes_per_row * whole
        )  # libtiff's buffer grows by copying


def main_page(path: Path) -> TiffPage | None:
    """The first page that is no thumbnail, or else the first. None for any other kind of file."""
    main = None
    try:
        with path.open("rb") as file:
            for index, tags in enumerate(islice(_directories(file), _MOST_PAGES)):
                page = TiffPage(index, tags)
                if page.is_dng:
                    return page
                if main is None or (
                    not page.is_thumbnail and (main.is_thumbnail or main.is_dwarfed_by(page))
                ):
                    main = page
    except (OSError, KeyError, ValueError, OverflowError, struct.error):
        pass  # the decoder will say what is wrong
    return main


def _directories(file: BinaryIO) -> Iterator[dict[int, int]]:
    order = {b"II": "<", b"MM": ">"}[file.read(2)]

    def read(code: str) -> tuple:
        return struct.unpack(order + code, file.read(struct.calcsize(order + code)))

    def first_value(kind: int, count: int, field: bytes) -> int:
        code = _WHOLE_NUMBERS.get(kind)
        if code is None:
            return 0
        if max(count, 1) * struct.calcsize(order + code) <= len(field):
            return struct.unpack_from(order + code, field)[0]
        file.seek(struct.unpack(order + offset, field)[0])  # too many to fit, so it points to them
        return read(code)[0]

    start, offset, length, entry = _VERSIONS[read("H")[0]]
    file.seek(start)
    position = read(offset)[0]
    while position:
        file.seek(position)
        entries = [read(entry) for _ in range(min(read(length)[0], _MOST_TAGS))]
        position = read(offset)[0]
        yield {tag: first_value(*value) for tag, *value in entries}
