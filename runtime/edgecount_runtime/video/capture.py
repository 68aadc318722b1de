"""OpenCV's captures, read past damage, as upright BGR pictures with square pixels."""

import math
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import cv2
import numpy as np

from edgecount_runtime.system.hardware import usable_cores
from edgecount_runtime.system.opencv import silence_opencv
from edgecount_runtime.video.damage import starts_badly
from edgecount_runtime.video.decoders import decoder_memory
from edgecount_runtime.video.frames import Picture, Size, SourceLost

# Each decoder thread holds frames of its own, and delays the newest by one. On a single core, a
# second one only adds a tenth to the work.
_MOST_THREADS = 2
_LONGEST_DAMAGE = 300  # frames; a stream that refreshes itself bit by bit has no next key frame
_WIDEST_PIXEL = 4  # times its height, or the other way; more is a mistake in the header
_HARDWARE = {
    cv2.VIDEO_ACCELERATION_D3D11: "d3d11",
    cv2.VIDEO_ACCELERATION_VAAPI: "vaapi",
    cv2.VIDEO_ACCELERATION_MFX: "mfx",
}
_TURNS = {90: cv2.ROTATE_90_CLOCKWISE, 180: cv2.ROTATE_180, 270: cv2.ROTATE_90_COUNTERCLOCKWISE}


@contextmanager
def opened(name: str, *settings: int, library: int = cv2.CAP_FFMPEG) -> Iterator[cv2.VideoCapture]:
    silence_opencv()
    # Or OpenCV holds one lock while it connects, and a silent camera keeps the others waiting.
    os.environ.setdefault("OPENCV_FFMPEG_IS_THREAD_SAFE", "1")
    if library == cv2.CAP_FFMPEG:
        settings += (cv2.CAP_PROP_N_THREADS, min(usable_cores(), _MOST_THREADS))
        if cv2.CAP_PROP_FORMAT not in settings[::2]:  # packets alone need no decoder
            settings += (cv2.CAP_PROP_HW_ACCELERATION, cv2.VIDEO_ACCELERATION_ANY)
    capture = cv2.VideoCapture(name, library, settings)
    try:
        capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 0)
        yield capture
    finally:
        capture.release()


def grabs(capture: cv2.VideoCapture, patience: int, timeout: float = math.inf) -> Iterator[int]:
    """Grab each frame, and yield the number of failures before it.

    A grab fails alike at a damaged frame and at the end, so more than `patience` in a row are
    taken for the end.
    """
    failed, asked = 0, time.monotonic()
    while failed <= patience:
        found = capture.grab()
        # When a read times out, the decoder may still give up old frames that it was holding.
        if time.monotonic() - asked >= timeout:
            raise SourceLost("the camera stopped sending")
        if found:
            yield failed
            failed, asked = 0, time.monotonic()
        else:
            failed += 1


def stamp_of(capture: cv2.VideoCapture) -> float:
    """Seconds from the stream's start to what was grabbed last, or 0 if that has no stamp."""
    return capture.get(cv2.CAP_PROP_POS_MSEC) / 1000


def codec_of(capture: cv2.VideoCapture) -> bytes:
    return _code(capture, cv2.CAP_PROP_FOURCC)


def header_of(capture: cv2.VideoCapture) -> bytes:
    """What FFmpeg calls the stream's extradata."""
    if capture.getBackendName() != "FFMPEG":
        return b""
    _, header = capture.retrieve(flag=int(capture.get(cv2.CAP_PROP_CODEC_EXTRADATA_INDEX)))
    return b"" if header is None else header.tobytes()


def decoder_of(capture: cv2.VideoCapture) -> str:
    """OpenCV decodes in software where it finds no hardware for the codec."""
    kind = int(capture.get(cv2.CAP_PROP_HW_ACCELERATION))
    return _HARDWARE.get(kind, "hardware") if kind > cv2.VIDEO_ACCELERATION_ANY else "software"


def stored_size(capture: cv2.VideoCapture) -> Size:
    return int(capture.get(cv2.CAP_PROP_FRAME_WIDTH)), int(capture.get(cv2.CAP_PROP_FRAME_HEIGHT))


def shown_size(capture: cv2.VideoCapture) -> Size:
    """With square pixels, as a player shows it, but before any turn."""
    width, height = stored_size(capture)
    across, down = capture.get(cv2.CAP_PROP_SAR_NUM), capture.get(cv2.CAP_PROP_SAR_DEN)
    if 0 < max(across, down) <= _WIDEST_PIXEL * min(across, down):
        return max(round(width * across / down), 1), height
    return width, height


def turn_of(capture: cv2.VideoCapture) -> int:
    """Degrees clockwise."""
    return int(capture.get(cv2.CAP_PROP_ORIENTATION_META)) % 360


def decode(
    capture: cv2.VideoCapture,
    patience: int,
    timeout: float = math.inf,
    turn: int = 0,
    drawn_on: Size | None = None,
    source: cv2.VideoCapture | None = None,
) -> Iterator[Picture]:
    """A capture's pictures, turned clockwise by `turn` degrees, all at the size of the first.

    If `drawn_on` has the shape in which they are stored, they are left in that shape. If
    the packets were taken from another capture, that `source` states their shape.
    """
    source = source or capture
    stored, size, memory = stored_size(source), shown_size(source), _memory(source)
    kept = size == stored or _has_shape(drawn_on, stored[::-1] if turn % 180 else stored)

    def convert() -> np.ndarray | None:
        found, pixels = capture.retrieve()
        if not found:
            return None
        if not kept:
            pixels = cv2.resize(pixels, size, interpolation=cv2.INTER_CUBIC)
        return cv2.rotate(pixels, _TURNS[turn]) if turn in _TURNS else pixels

    def is_damaged(picture: Picture) -> bool:
        # Damage runs along the rows and blocks as they are stored.
        pixels = picture.convert() if kept and not turn else capture.retrieve()[1]
        return pixels is not None and starts_badly(pixels, picture.is_key)

    was_key, damaged_for, decoder = False, 0, decoder_of(capture)
    for number, lost in enumerate(grabs(capture, patience, timeout)):
        is_key = capture.get(cv2.CAP_PROP_FRAME_TYPE) == ord("I")
        picture = Picture(cache(convert), stamp_of(capture), is_key, lost, decoder_memory=memory)
        picture.starts_group, was_key = is_key and not was_key, is_key
        # Those after a damaged key frame are damaged too, though their changes soon hide it.
        damaged_for = 0 if is_key else max(damaged_for - 1, 0)
        if (picture.starts_group or not number) and is_damaged(picture):
            damaged_for = _LONGEST_DAMAGE
        picture.damaged, picture.decoder = damaged_for > 0, decoder
        yield picture


def _memory(capture: cv2.VideoCapture) -> int:
    return decoder_memory(
        codec_of(capture),
        _code(capture, cv2.CAP_PROP_CODEC_PIXEL_FORMAT),
        header_of(capture),
        math.prod(stored_size(capture)),
    )


def _has_shape(size: Size | None, other: Size) -> bool:
    return size is not None and math.isclose(size[0] * other[1], size[1] * other[0], rel_tol=0.005)


def _code(capture: cv2.VideoCapture, name: int) -> bytes:
    return (int(capture.get(name)) & 0xFFFFFFFF).to_bytes(4, "little")
