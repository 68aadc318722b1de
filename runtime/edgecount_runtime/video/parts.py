"""MP4, FLV and WMV files that were joined byte by byte, of which FFmpeg reads only the first."""

import struct
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import BinaryIO, NamedTuple

FIRST_BOXES = (b"ftyp", b"moov", b"mdat", b"wide", b"free", b"skip")  # of MP4 and QuickTime
MATROSKA, FLV, ASF = b"\x1a\x45\xdf\xa3", b"FLV\x01", b"\x30\x26\xb2\x75"
ASF_FILE = bytes.fromhex("a1dcab8c47a9cf118ee400c00c205365")  # before a WMV's properties

_MP4 = b"ftyp"
_HEADER = 4096  # bytes
# By a file's first bytes: what comes before the size that it states, and how that is stored.
_SIZE_FIELDS = {FLV: (b"\x08filesize\x00", ">d"), ASF: (ASF_FILE, "<24xQ")}


class Box(NamedTuple):
    """A piece of an MP4 file, by its places in that."""

    name: bytes
    start: int
    body: int
    end: int


def boxes(file: BinaryIO, at: int, end: int) -> Iterator[Box]:
    """Those that follow each other from `at`. The last may claim to go on beyond `end`."""
    while at + 8 <= end:
        head = read_at(file, at, 16)
        length, body = int.from_bytes(head[:4], "big") or end - at, at + 8
        if length == 1:  # the box is long, and states that after its name
            length, body = int.from_bytes(head[8:], "big"), at + 16
        if at + length < body or not head[4:8].strip(b"\0"):
            return
        yield Box(head[4:8], at, body, at + length)
        at += length


def part_names(name: str) -> list[str]:
    """The name by which FFmpeg opens each part, or the file's own if it has only one."""
    size, starts = Path(name).stat().st_size, [0]
    with Path(name).open("rb") as file:
        while start := _next_mp4(file, starts[-1], size) or _next_sized(file, starts[-1], size):
            starts.append(start)
    if len(starts) == 1:
        return [name]
    return [f"subfile,,start,{a},end,{b},,:{name}" for a, b in pairwise([*starts, size])]


def _next_mp4(file: BinaryIO, start: int, size: int) -> int | None:
    if read_at(file, start + 4, 4) != _MP4:
        return None
    later = (box.start for box in boxes(file, start, size) if box.name == _MP4)
    return next((at for at in later if at > start), None)


def _next_sized(file: BinaryIO, start: int, size: int) -> int | None:
    head = read_at(file, start, _HEADER)
    if head[:4] not in _SIZE_FIELDS:
        return None
    name, layout = _SIZE_FIELDS[head[:4]]
    if len(field := head.partition(name)[2]) < struct.calcsize(layout):
        return None
    (length,) = struct.unpack_from(layout, field)
    if not 1 <= length < size - start:
        return None
    at = start + int(length)
    return at if read_at(file, at, 4) == head[:4] else None


def read_at(file: BinaryIO, at: int, count: int) -> bytes:
    file.seek(at)
    return file.read(count)
