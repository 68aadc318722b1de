"""Frames whose bytes were wiped or lost. A decoder reads on through those without a word."""

import re
from collections.abc import Iterator

from edgecount_runtime.video.containers import Part, read_at

# An H.264 or H.265 encoder escapes every third zero in a row, so these were wiped or never
# written. Erased flash memory reads as ones.
_WIPED = re.compile(rb"\0\0\0(?:[^\0\1]|\0{61}\Z)")
_ERASED = b"\xff" * 256
_BLOCK = 1 << 18  # bytes
_STAMPED_VIDEO = re.compile(rb"(?s)\0\0\x01[\xe0-\xef]...[\x80-\xff]")
# These escape nothing, but their coders do not give most of a sector of zeros, unless as padding.
UNESCAPED, _ZEROED = (b"VP80", b"VP90", b"AV01", b"FMP4"), bytes(384)
_SLICES = {
    b"h264": lambda first: first & 0x1F in (1, 5),
    b"hevc": lambda first: first >> 1 < 32,
}


def is_flawed(codec: bytes, packet: bytes) -> bool:
    """Only the slices are judged, since cameras put what they like into their other units."""
    if codec not in _SLICES:
        return codec in UNESCAPED and _ZEROED in packet.rstrip(b"\0")
    units = (unit for unit in packet.split(b"\0\0\1")[1:] if unit and _SLICES[codec](unit[0]))
    return any(_WIPED.search(unit) or _ERASED in unit for unit in units)


def torn_frames(part: Part) -> Iterator[bool]:
    """For each frame of a transport stream, whether packets are missing from within it."""
    video, counter, is_torn = b"", 0, False
    for packet in _transport_packets(part):
        stream, is_first = bytes([packet[1] & 0x1F, packet[2]]), packet[1] & 0x40
        if not packet[3] & 0x10 or (stream != video and (video or not is_first)):
            continue
        body = packet[5 + packet[4] :] if packet[3] & 0x20 else packet[4:]
        # Joined files count afresh, so a break just before a frame's start tells nothing.
        if is_first and _STAMPED_VIDEO.match(body):
            if video:
                yield is_torn
            video, is_torn = stream, False
        elif (packet[3] - counter) % 16 > 1:
            is_torn = True
        counter = packet[3]
    yield is_torn


def _transport_packets(part: Part) -> Iterator[bytes]:
    if not (spacing := part.transport_spacing()):
        return
    at = part.start
    with part.path.open("rb") as file:
        while at + 188 <= part.end:
            block, end = read_at(file, at, min(_BLOCK, part.end - at)), 0
            for found in re.finditer(rb"(?s)G.{187}(?=.{%d}G|\Z)" % (spacing - 188), block):
                end = found.end()
                yield found[0]
            at += end or _BLOCK - spacing
