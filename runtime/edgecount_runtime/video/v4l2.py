"""V4L2 devices, at the format that they were set to, which OpenCV would replace with 640×480."""

import logging
import os
import struct
from collections.abc import Iterator

import cv2

from edgecount_runtime.video.capture import decode, opened
from edgecount_runtime.video.frames import Picture, SourceLost

log = logging.getLogger(__name__)

# struct v4l2_format of linux/videodev2.h: a type, and then a union that holds a pointer.
FORMAT_AT = struct.calcsize("P")
_SIZE = FORMAT_AT + 200
VIDIOC_G_FMT = 3 << 30 | _SIZE << 16 | ord("V") << 8 | 4
_VIDEO_CAPTURE = 1


def device_pictures(path: str, timeout: float) -> Iterator[Picture]:
    wanted = current_format(path)
    with opened(os.path.realpath(path), library=cv2.CAP_V4L2) as capture:
        if not capture.isOpened():
            raise SourceLost("cannot open it; check that it is plugged in, free, and readable")
        if wanted:
            _restore(capture, path, *wanted)
        yield from decode(capture, patience=0, timeout=timeout)
    raise SourceLost("the camera stopped sending")


def current_format(path: str) -> tuple[int, ...] | None:
    """Its width, height and FOURCC. None if the device cannot be opened, or is no camera."""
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
    return struct.unpack_from("3I", request, FORMAT_AT)


def _restore(capture: cv2.VideoCapture, path: str, width: int, height: int, fourcc: int) -> None:
    capture.set(cv2.CAP_PROP_FOURCC, fourcc)
    sides = {cv2.CAP_PROP_FRAME_WIDTH: width, cv2.CAP_PROP_FRAME_HEIGHT: height}
    for name, side in sides.items():
        capture.set(name, side)
    if (size := [capture.get(name) for name in sides]) != list(sides.values()):
        log.warning(
            "%s was set to %d×%d, and OpenCV can only read it at %d×%d; set it to MJPG or YUYV",
            *(path, *sides.values(), *size),
        )
