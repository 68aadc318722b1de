"""MP4 and FLV files that were joined byte by byte, of which FFmpeg would read only the first."""

import struct
from itertools import pairwise
from pathlib import Path
from typing import BinaryIO

_MP4, _FLV = b"ftyp", b"FLV\x01"
_FLV_HEADER = 4096  # bytes
_FLV_SIZE = b"\x08filesize\x00"  # before a double


def part_names(name: str) -> list[str]:
    """The name by which FFmpeg opens each part, or the file's own if it has only one."""
    size, starts = Path(name).stat().st_size, [0]
    with Path(name).open("rb") as file:
        while start := _next_mp4(file, starts[-1], size) or _next_flv(file, starts[-1], size):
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


def _next_flv(file: BinaryIO, start: int, size: int) -> int | None:
    head = _read(file, start, _FLV_HEADER)
    stated = head.partition(_FLV_SIZE)[2][:8]
    if not head.startswith(_FLV) or len(stated) < 8:
        return None
    (length,) = struct.unpack(">d", stated)
    if not 1 <= length < size - start:
        return None
    at = start + int(length)
    return at if _read(file, at, len(_FLV)) == _FLV else None


def _read(file: BinaryIO, at: int, count: int) -> bytes:
    file.seek(at)
    return file.read(count)
