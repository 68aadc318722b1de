"""Video files, V4L2 devices and network cameras, decoded by OpenCV into BGR."""

import logging
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import cv2
import numpy as np

from edgecount_runtime.errors import EdgecountError
from edgecount_runtime.streams.frames import Frame, SourceLost

log = logging.getLogger(__name__)

# Each decoder thread holds frames of its own, and delays the newest by one.
_DECODER = (cv2.CAP_PROP_N_THREADS, 2)
_LEAST_TIME_TO_OPEN = 10.0  # seconds; a stream cannot start before its next key frame
_LONGEST_TIMEOUT = 86_400.0  # OpenCV holds the milliseconds in 32 bits


def network_frames(url: str, timeout: float) -> Iterator[np.ndarray]:
    timeout = min(timeout, _LONGEST_TIMEOUT)
    settings = (
        *(cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, round(1000 * max(timeout, _LEAST_TIME_TO_OPEN))),
        *(cv2.CAP_PROP_READ_TIMEOUT_MSEC, round(1000 * timeout)),
    )
    with _opened(url, cv2.CAP_FFMPEG, *settings, *_DECODER) as capture:
        if not capture.isOpened():
            raise SourceLost("cannot connect; check the address, the login and the network")
        yield from _until_lost(capture, timeout)


def device_frames(path: str, timeout: float) -> Iterator[np.ndarray]:
    with _opened(os.path.realpath(path), cv2.CAP_V4L2) as capture:
        if not capture.isOpened():
            raise SourceLost("cannot open it; check that it is plugged in, free, and readable")
        yield from _until_lost(capture, timeout)


def file_rate(path: Path) -> float | None:
    with _opened_file(path) as capture:
        rate = capture.get(cv2.CAP_PROP_FPS)
    return rate if 0 < rate <= 1000 else None


def file_frames(path: Path, rate: float | None) -> Iterator[Frame]:
    """Every frame, or the first of each 1 / `rate` seconds of the file's own time."""
    with _opened_file(path) as capture:
        period = 1 / (capture.get(cv2.CAP_PROP_FPS) or 25)
        elapsed, last_slot = -period, -1
        for number in count():
            if not capture.grab():
                break
            stamp = capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
            # A bare H.264 stream has no time stamps.
            elapsed = stamp if stamp > elapsed else elapsed + period
            slot = int(elapsed * rate + 1e-6) if rate else number
            if slot > last_slot:
                last_slot, (decoded, pixels) = slot, capture.retrieve()
                if decoded:
                    yield Frame(pixels, number, elapsed, time.time())
        if not number:
            raise EdgecountError(f"{path} holds no frame that can be decoded; save it as H.264")
        # Some containers only estimate their length.
        if number < 0.95 * (stated := capture.get(cv2.CAP_PROP_FRAME_COUNT)) - 1:
            log.warning("%s ended after %d of its %d frames; is it cut off?", path, number, stated)


def _until_lost(capture: cv2.VideoCapture, timeout: float) -> Iterator[np.ndarray]:
    while True:
        asked = time.monotonic()
        received, pixels = capture.read()
        # When a read times out, the decoder may still give up old frames that it was holding.
        if not received or time.monotonic() - asked >= timeout:
            raise SourceLost("the camera stopped sending")
        yield pixels


@contextmanager
def _opened_file(path: Path) -> Iterator[cv2.VideoCapture]:
    # Absolute, or FFmpeg would take "12:30.mp4" for a protocol.
    name = str(path.absolute())
    if name != name.encode(errors="replace").decode():
        raise EdgecountError(f"{path}: OpenCV cannot open a name that is not UTF-8; rename it")
    with _opened(name, cv2.CAP_FFMPEG, *_DECODER) as capture:
        if not capture.isOpened():
            raise EdgecountError(
                f"{path} is not a video that can be read; copy it again, "
                "or for raw frames give --raw FORMAT:WIDTHxHEIGHT"
            )
        capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
        yield capture


@contextmanager
def _opened(name: str, library: int, *settings: int) -> Iterator[cv2.VideoCapture]:
    capture = cv2.VideoCapture(name, library, settings)
    try:
        yield capture
    finally:
        capture.release()
