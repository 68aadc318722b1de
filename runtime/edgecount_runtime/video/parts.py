"""Files that were joined byte by byte, of which FFmpeg would read only the first."""

import re
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import BinaryIO

from edgecount_runtime.video.containers import (
    ASF,
    AVI,
    FLV,
    MATROSKA,
    Part,
    boxes,
    read_at,
    stated_size,
)

_HEADER, _BLOCK = 4096, 1 << 20  # bytes
# How each kind begins, at such length that frames do not match it by chance.
_MP4 = rb"\0\0\0[\x10-\x80]ftyp[ -~]{4}"
_BEGINNINGS = {
    FLV: rb"FLV\x01[\x01\x05]\0\0\0\x09\0\0\0\0",
    ASF: re.escape(ASF + bytes.fromhex("8e66cf11a6d900aa0062ce6c")),
    MATROSKA: MATROSKA + rb".{1,8}\x42\x86\x81\x01",
    AVI: rb"RIFF....AVI LIST",
}


def parts_of(path: Path) -> list[Part]:
    status = path.stat()
    return _parts(path.absolute(), path, status.st_size, status.st_mtime_ns)


@lru_cache(maxsize=1024)  # a file that was cut off is searched from end to end
def _parts(_full_path: Path, path: Path, size: int, _changed: int) -> list[Part]:
    starts = [0]
    with path.open("rb") as file:
        while start := _next_start(file, starts[-1], size):
            starts.append(start)
    return [Part(path, *ends) for ends in pairwise([*starts, size])]


def find(file: BinaryIO, pattern: bytes, start: int, end: int) -> int | None:
    """Where a short pattern first matches."""
    for at in range(start, end, _BLOCK):
        if found := re.search(pattern, read_at(file, at, min(_BLOCK + 64, end - at)), re.DOTALL):
            return at + found.start()
    return None


def _next_start(file: BinaryIO, start: int, size: int) -> int | None:
    """Where this one says that it ends. If it was cut off, the next begins before that."""
    head = read_at(file, start, _HEADER)
    if head[4:8] == b"ftyp":
        beginning, end = _MP4, _mp4_end(file, start, size)
    elif head[:4] == AVI:
        beginning, end = _BEGINNINGS[AVI], _avi_end(file, start)
    elif head[:4] in _BEGINNINGS and (length := stated_size(head)):
        beginning, end = _BEGINNINGS[head[:4]], start + length
    else:
        return None
    if end == size:
        return None
    if end < size and re.match(beginning, read_at(file, end, 64), re.DOTALL):
        return end
    return find(file, beginning, start + 1, size)


def _mp4_end(file: BinaryIO, start: int, size: int) -> int:
    """One that was never closed has no index, and claims all that follows."""
    end, has_index = start, False
    for box in boxes(file, start, size):
        if box.name == b"ftyp" and box.start > start:
            return box.start
        end, has_index = box.end, has_index or box.name == b"moov"
    return end if has_index else size + 1


def _avi_end(file: BinaryIO, at: int) -> int:
    """A long one goes on in further chunks."""
    while True:
        at += 8 + int.from_bytes(read_at(file, at + 4, 4), "little")
        if not re.fullmatch(rb"RIFF....AVIX", read_at(file, at, 12), re.DOTALL):
            return at
