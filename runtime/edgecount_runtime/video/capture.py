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
_TURNS = {90: cv2.ROTATE_90_CLOCKWISE, 180: cv2.ROTATE_180, 270: cv2.ROTATE_90_COUNTERCLOCKWISE}


@contextmanager
def opened(name: str, *settings: int, library: int = cv2.CAP_FFMPEG) -> Iterator[cv2.VideoCapture]:
    silence_opencv()
    # Or OpenCV holds one lock while it connects, and a silent camera keeps the others waiting.
    os.environ.setdefault("OPENCV_FFMPEG_IS_THREAD_SAFE", "1")
    if library == cv2.CAP_FFMPEG:
        settings += (cv2.CAP_PROP_N_THREADS, min(usable_cores(), _MOST_THREADS))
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


class Decoder:
    """A capture's pictures. OpenCV gives them all the size of the first.

    Args:
        turn: Degrees by which to turn them clockwise.
        drawn_on: If this has the shape in which they are stored, they are left in that shape.
    """

    def __init__(
        self, capture: cv2.VideoCapture, turn: int = 0, drawn_on: Size | None = None
    ) -> None:
        self._capture, self._turn = capture, _TURNS.get(turn)
        stored, shown = stored_size(capture), shown_size(capture)
        kept = shown == stored or _has_shape(drawn_on, stored[::-1] if turn % 180 else stored)
        self._size = None if kept else shown
        header = None
        if capture.getBackendName() == "FFMPEG":
            _, header = capture.retrieve(flag=int(capture.get(cv2.CAP_PROP_CODEC_EXTRADATA_INDEX)))
        self._memory = decoder_memory(
            codec_of(capture),
            _code(capture, cv2.CAP_PROP_CODEC_PIXEL_FORMAT),
            b"" if header is None else header.tobytes(),
            math.prod(stored),
        )

    def pictures(self, patience: int, timeout: float = math.inf) -> Iterator[Picture]:
        """Those after a damaged key frame are damaged too, though their changes soon hide it."""
        was_key, damaged_for = False, 0
        for number, lost in enumerate(grabs(self._capture, patience, timeout)):
            is_key = self._capture.get(cv2.CAP_PROP_FRAME_TYPE) == ord("I")
            damaged_for = 0 if is_key else max(damaged_for - 1, 0)
            picture = Picture(cache(self._convert), stamp_of(self._capture), is_key, lost)
            # Motion JPEG has only key frames, and nothing is built on them.
            if (not number or (is_key and not was_key)) and self._starts_badly(picture):
                damaged_for = _LONGEST_DAMAGE
            picture.damaged, picture.decoder_memory = damaged_for > 0, self._memory
            was_key = is_key
            yield picture

    def _starts_badly(self, picture: Picture) -> bool:
        # Damage runs along the rows and blocks as they are stored.
        as_stored = self._turn is None and self._size is None
        pixels = picture.convert() if as_stored else self._capture.retrieve()[1]
        return pixels is not None and starts_badly(pixels, picture.is_key)

    def _convert(self) -> np.ndarray | None:
        found, pixels = self._capture.retrieve()
        if not found:
            return None
        if self._size:
            pixels = cv2.resize(pixels, self._size, interpolation=cv2.INTER_CUBIC)
        return pixels if self._turn is None else cv2.rotate(pixels, self._turn)


def _has_shape(size: Size | None, other: Size) -> bool:
    return size is not None and math.isclose(size[0] * other[1], size[1] * other[0], rel_tol=0.005)


def _code(capture: cv2.VideoCapture, name: int) -> bytes:
    return (int(capture.get(name)) & 0xFFFFFFFF).to_bytes(4, "little")
