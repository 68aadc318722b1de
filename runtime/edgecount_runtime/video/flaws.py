"""Bytes that no H.264 or H.265 encoder writes. A decoder reads on through them without a word."""

import re

# An encoder escapes every third zero in a row, so these were wiped or never written. Erased flash
# memory reads as ones.
_WIPED = re.compile(rb"\0\0\0(?:[^\0\1]|\0{61}\Z)")
_ERASED = b"\xff" * 256
_SLICES = {
    b"h264": lambda first: first & 0x1F in (1, 5),
    b"hevc": lambda first: first >> 1 < 32,
}


def is_flawed(codec: bytes, packet: bytes) -> bool:
    """Only the slices are judged, since cameras put what they like into their other units."""
    if codec not in _SLICES:
        return False
    units = (unit for unit in packet.split(b"\0\0\1")[1:] if unit and _SLICES[codec](unit[0]))
    return any(_WIPED.search(unit) or _ERASED in unit for unit in units)
