"""Asking a V4L2 device for its format, which OpenCV would replace with 640×480."""

import os
import struct
from typing import NamedTuple

# struct v4l2_format of linux/videodev2.h: a type, and then a union that holds a pointer.
FORMAT_AT = struct.calcsize("P")
_SIZE = FORMAT_AT + 200
VIDIOC_G_FMT = 3 << 30 | _SIZE << 16 | ord("V") << 8 | 4
_VIDEO_CAPTURE = 1


class Format(NamedTuple):
    width: int
    height: int
    fourcc: int


def current_format(path: str) -> Format | None:
    """None if the device cannot be opened, or is no camera."""
    import fcntl

    request = bytearray(struct.pack("I", _VIDEO_CAPTURE).ljust(_SIZE, b"\0"))
    try:
        device = os.open(path, os.O_RDWR | os.O_NONBLOCK)
        try:
            fcntl.ioctl(device, VIDIOC_G_FMT, request)
        finally:
            os.close(device)
    except OSError:
        return None
    return Format(*struct.unpack_from("3I", request, FORMAT_AT))
