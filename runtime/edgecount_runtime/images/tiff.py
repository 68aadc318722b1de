"""The few facts of a TIFF that libvips does not tell, and that rasterio is too slow to load for."""

import struct
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import BinaryIO, NamedTuple

_GEO_TAGS = {33550, 33922, 34264, 34735}  # pixel scale, tie points, transformation, projection
_SUBFILE_TYPE, _COMPRESSION, _COLOURS, _ROWS_PER_STRIP, _PLANES = 254, 259, 262, 278, 284
_OLD_SUBFILE_TYPE, _WIDTH, _HEIGHT, _BITS = 255, 256, 257, 258
_SUBDIRECTORIES, _EXTRA_SAMPLES, _DNG_VERSION = 330, 338, 50706
_BLOCK_STARTS, _BLOCK_SIZES, _JPEG_TABLES = 324, 325, 347
_THUMBNAIL_OR_MASK, _OLD_THUMBNAIL = 0b101, 2
_UNCOMPRESSED, _JPEG, _YCBCR, _SEPARATE_PLANES, _UNSPECIFIED = 1, 7, 6, 2, 0
_WHOLE_NUMBERS = {1: "B", 3: "H", 4: "I", 7: "B", 16: "Q"}  # by TIFF's type
# By version: where the first directory's offset is, and the formats of an offset,
# of the number of entries, and of one entry.
_VERSIONS = {42: (4, "I", "H", "HHI4s"), 43: (8, "Q", "Q", "HHQ8s")}
_MOST_PAGES, _MOST_TAGS, _LARGEST_TABLES = 16, 1000, 1 << 16


class _Values(NamedTuple):
    """Where a tag's whole numbers lie in the file, and the format of one."""

    start: int
    length: int
    code: str

    def read(self, file: BinaryIO, number: int) -> int:
        size = struct.calcsize(self.code)
        file.seek(self.start + number * size)
        return int(struct.unpack(self.code, file.read(size))[0])


@dataclass(frozen=True)
class TiffPage:
    """One image of a TIFF. Each tag has its first value if that is a whole number, or else 0."""

    index: int
    tags: dict[int, int]
    values: dict[int, _Values]

    @property
    def size(self) -> tuple[int, int]:
        return self.tags.get(_WIDTH, 0), self.tags.get(_HEIGHT, 0)

    @property
    def has_jpeg_blocks(self) -> bool:
        is_tiled = {_BLOCK_STARTS, _BLOCK_SIZES} <= self.values.keys()
        return is_tiled and self.tags.get(_COMPRESSION) == _JPEG

    def jpeg_block(self, file: BinaryIO, number: int) -> bytes:
        """As a file of its own, with the tables that all blocks share."""
        start, size = (self.values[tag].read(file, number) for tag in (_BLOCK_STARTS, _BLOCK_SIZES))
        head = b"\xff\xd8"
        if tables := self.values.get(_JPEG_TABLES):
            file.seek(tables.start)
            head = file.read(min(tables.length, _LARGEST_TABLES))[:-2]
        if start + size > file.seek(0, 2):
            raise ValueError
        file.seek(start)
        return head + file.read(size)[2:]

    @property
    def is_thumbnail(self) -> bool:
        marked = self.tags.get(_SUBFILE_TYPE, 0) & _THUMBNAIL_OR_MASK
        return bool(marked) or self.tags.get(_OLD_SUBFILE_TYPE) == _OLD_THUMBNAIL

    @property
    def bits(self) -> int:
        return self.tags.get(_BITS, 1)

    def is_dwarfed_by(self, other: "TiffPage") -> bool:
        """Not every program marks the thumbnail that it puts first."""
        return all(theirs >= 2 * own > 0 for own, theirs in zip(self.size, other.size, strict=True))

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
            for index, directory in enumerate(islice(_directories(file), _MOST_PAGES)):
                page = TiffPage(index, *directory)
                if page.is_dng:
                    return page
                if main is None or (
                    not page.is_thumbnail and (main.is_thumbnail or main.is_dwarfed_by(page))
                ):
                    main = page
    except (OSError, KeyError, ValueError, OverflowError, struct.error):
        pass  # the decoder will say what is wrong
    return main


def _directories(file: BinaryIO) -> Iterator[tuple[dict[int, int], dict[int, _Values]]]:
    order = {b"II": "<", b"MM": ">"}[file.read(2)]

    def read(code: str) -> tuple:
        return struct.unpack(order + code, file.read(struct.calcsize(order + code)))

    def located(kind: int, count: int, field: bytes, end: int) -> _Values:
        code = order + _WHOLE_NUMBERS[kind]
        fits = count * struct.calcsize(code) <= len(field)  # or else the field points to them
        at = end - len(field) if fits else struct.unpack(order + offset, field)[0]
        return _Values(at, count, code)

    def first(values: _Values | None) -> int:
        with suppress(OSError, ValueError, OverflowError, struct.error):  # it points to nowhere
            return values.read(file, 0) if values else 0
        return 0

    start, offset, length, entry = _VERSIONS[read("H")[0]]
    file.seek(start)
    position = read(offset)[0]
    while position:
        file.seek(position)
        entries: list[tuple] = [
            (*read(entry), file.tell()) for _ in range(min(read(length)[0], _MOST_TAGS))
        ]
        position = read(offset)[0]
        values = {each[0]: located(*each[1:]) for each in entries if each[1] in _WHOLE_NUMBERS}
        yield {tag: first(values.get(tag)) for tag, *_ in entries}, values
