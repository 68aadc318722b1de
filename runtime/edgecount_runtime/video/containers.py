"""What a file's own structure says of its length, and of whether it is all there."""

import re
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, NamedTuple

FIRST_BOXES = (b"ftyp", b"moov", b"mdat", b"wide", b"free", b"skip")  # of MP4 and QuickTime
MATROSKA, FLV, ASF, AVI = b"\x1a\x45\xdf\xa3", b"FLV\x01", b"\x30\x26\xb2\x75", b"RIFF"
ASF_FILE = bytes.fromhex("a1dcab8c47a9cf118ee400c00c205365")  # before a WMV's properties

_HEADER = 1 << 16  # bytes
_SEGMENT, _CLUSTER = 0x18538067, 0x1F43B675
# Matroska's others, at the top and in a cluster
_ELEMENTS = {0x1A45DFA3, 0x114D9B74, 0x1549A966, 0x1654AE6B, 0x1C53BB6B, 0x1254C367, 0x1043A770}
_ELEMENTS |= {0x1941A469, 0xEC, 0xBF, 0xE7, 0xA7, 0xAB, 0xA3, 0xA0}
_PACK = b"\0\0\1\xba"  # of an MPEG program stream
_PACKET, _SECTOR = re.compile(rb"\0\0\x01([\xb9-\xff])"), 2048
_END, _PADDING, _VIDEO = 0xB9, 0xBE, range(0xE0, 0xF0)
_FIXED_LENGTHS = {_END: 4, _PACK[3]: 12}


class Box(NamedTuple):
    """A piece of an MP4 file, by its places in that."""

    name: bytes
    start: int
    body: int
    end: int


@dataclass(frozen=True)
class Part:
    """A file, or one of several that were joined byte by byte."""

    path: Path
    start: int
    end: int

    def head(self) -> bytes:
        with self.path.open("rb") as file:
            return read_at(file, self.start, min(_HEADER, self.end - self.start))

    def stated_length(self) -> float:
        """A WMV's seconds, which FFmpeg drops if the file has not the size that it states."""
        fields = self.head().partition(ASF_FILE)[2][48:76]
        if len(fields) < 28:
            return 0
        played, _, before, flags = struct.unpack("<QQQI", fields)
        return 0 if flags & 1 else max(played / 1e7 - before / 1e3, 0)  # 1 marks a broadcast

    def is_intact(self) -> bool:
        """Whether its pieces lead from its start to just its end, so that none is missing."""
        head = self.head()
        with self.path.open("rb") as file:
            if head[4:8] in FIRST_BOXES:
                ends = [box.end for box in boxes(file, self.start, self.end)]
                return ends[-1:] == [self.end] and any(read_at(file, self.end - 64, 64))
            if (stated_size(head) or self.end - self.start) != self.end - self.start:
                return False
            if head.startswith(MATROSKA):
                return _last_element(file, self.start, self.end) == self.end
            if head.startswith(FLV):
                return _last_tag(file, self.start + 13, self.end) == self.end
            return head.startswith(ASF) and any(read_at(file, self.end - 4096, 4096))

    def has_sound(self) -> bool:
        head = self.head()
        if head.startswith(FLV):
            return bool(head[4] & 4)
        marks = (b"\x83\x81\x02", b"\0\0\0\0soun", bytes.fromhex("409e69f84d5bcf11"))
        return any(mark in head for mark in marks)  # of Matroska, MP4 and WMV

    def transport_spacing(self) -> int:
        """The bytes from one packet to the next if it is a transport stream, or else 0."""
        head, layouts = self.head(), ((0, 188), (4, 192))  # a camcorder's have a prefix
        return next((size for first, size in layouts if head[first::size][:4] == b"GGGG"), 0)

    def ends_abruptly(self) -> bool:
        """Whether an MPEG stream, which states no length, ends within a packet or a frame."""
        if spacing := self.transport_spacing():
            return (self.end - self.start) % spacing > 0
        if not self.head().startswith(_PACK):
            return False
        with self.path.open("rb") as file:
            first = max(self.end - 16 * _HEADER, self.start)
            tail = read_at(file, first, self.end - first)
        at, goes_on = max(tail.find(_PACK), 0), False
        while found := _PACKET.search(tail, at):
            kind, body = found[1][0], found.end() + 2
            at = body + int.from_bytes(tail[body - 2 : body], "big")
            if kind in _FIXED_LENGTHS:
                at = found.start() + _FIXED_LENGTHS[kind]
            if kind in _VIDEO:  # a writer that fills whole sectors must pad the last one
                is_stuffed = b"\xff\xff" in tail[body : body + 16]
                goes_on = not (is_stuffed or (first + at - self.start) % _SECTOR)
            goes_on &= kind not in (_END, _PADDING)
        return goes_on or at > len(tail)


def stated_size(head: bytes) -> int | None:
    """The bytes that an FLV, a WMV or a Matroska file says that it has."""
    if head.startswith(MATROSKA):
        at = head.find(_SEGMENT.to_bytes(4, "big")) + 4
        size, width = _number(head[at : at + 8])
        return at + width + size if 0 < size < 2 ** (7 * width) - 1 else None  # all ones is unknown
    fields = {FLV: (b"\x08filesize\x00", ">d"), ASF: (ASF_FILE, "<24xQ")}
    if head[:4] not in fields:
        return None
    name, layout = fields[head[:4]]
    if len(field := head.partition(name)[2]) < struct.calcsize(layout):
        return None
    (length,) = struct.unpack_from(layout, field)
    return int(length) if 1 <= length < 2**62 else None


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


def read_at(file: BinaryIO, at: int, count: int) -> bytes:
    file.seek(max(at, 0))
    return file.read(count)


def _last_element(file: BinaryIO, at: int, end: int) -> int:
    while at < end:
        head = read_at(file, at, 16)
        named = _number(head)[1]
        name, (size, width) = int.from_bytes(head[:named], "big"), _number(head[named:])
        if name not in (_SEGMENT, _CLUSTER, *_ELEMENTS):
            break
        at += named + width + (size if name in _ELEMENTS else 0)
    return at


def _number(data: bytes) -> tuple[int, int]:
    """One of Matroska's, whose first set bit gives its width, and that width."""
    width = 9 - int.from_bytes(data[:1], "big").bit_length()
    return int.from_bytes(data[:width], "big") % 2 ** (7 * width), width


def _last_tag(file: BinaryIO, at: int, end: int) -> int:
    while at < end and (head := read_at(file, at, 4))[:1] in (b"\x08", b"\x09", b"\x12"):
        at += 15 + int.from_bytes(head[1:], "big")
    return at
