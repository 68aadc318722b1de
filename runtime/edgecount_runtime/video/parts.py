"""MP4, FLV and WMV files that were joined byte by byte, of which FFmpeg reads only the first."""

import struct
from itertools import pairwise
from pathlib import Path
from typing import BinaryIO

_MP4 = b"ftyp"
_HEADER = 4096  # bytes
# By a file's first bytes: what comes before the size that it states, and how that is stored.
_SIZE_FIELDS = {
    b"FLV\x01": (b"\x08filesize\x00", ">d"),
    b"\x30\x26\xb2\x75": (bytes.fromhex("a1dcab8c47a9cf118ee400c00c205365"), "<24xQ"),  # WMV
}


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
    at, head = start, _read(file, start, 16)
    if head[4:8] != _MP4:
        return None
    while True:
        length = int.from_bytes(head[:4], "big")
        if length == 1:  # the box is long, and states that after its name
            length = int.from_bytes(head[8:], "big")
        if not 8 <= length < size - at:
            return None
        at += length
        if (head := _read(file, at, 16))[4:8] == _MP4:
            return at


def _next_sized(file: BinaryIO, start: int, size: int) -> int | None:
    head = _read(file, start, _HEADER)
    if head[:4] not in _SIZE_FIELDS:
        return None
    name, layout = _SIZE_FIELDS[head[:4]]
    if len(field := head.partition(name)[2]) < struct.calcsize(layout):
        return None
    (length,) = struct.unpack_from(layout, field)
    if not 1 <= length < size - start:
        return None
    at = start + int(length)
    return at if _read(file, at, 4) == head[:4] else None


def _read(file: BinaryIO, at: int, count: int) -> bytes:
    file.seek(at)
    return file.read(count)
