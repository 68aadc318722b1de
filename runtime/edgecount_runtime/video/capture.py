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

from edgecount_runtime.analytics.health import starts_badly
from edgecount_runtime.errors import EdgecountError
from edgecount_runtime.system.hardware import usable_cores
from edgecount_runtime.video.decoders import decoder_memory
from edgecount_runtime.video.frames import (
    ASSUMED_RATE,
    Frame,
    Grabbed,
    Sampler,
    SourceLost,
    warn_of_assumed_rate,
)
from edgecount_runtime.video.v4l2 import Format, current_format

log = logging.getLogger(__name__)

# Each decoder thread holds frames of its own, and delays the newest by one. On a single core, a
# second one only adds a tenth to the work.
_MOST_THREADS = 2
_LEAST_TIME_TO_OPEN = 10.0  # seconds; a stream cannot start before its next key frame
_LONGEST_TIMEOUT = 86_400.0  # OpenCV holds the milliseconds in 32 bits
_LONGEST_DAMAGE = 300  # frames; a stream that refreshes itself bit by bit has no next key frame
_EXTRADATA, _PIXEL_FORMAT = cv2.CAP_PROP_CODEC_EXTRADATA_INDEX, cv2.CAP_PROP_CODEC_PIXEL_FORMAT


def network_frames(url: str, timeout: float) -> Iterator[Grabbed]:
    timeout = min(timeout, _LONGEST_TIMEOUT)
    settings = (
        *(cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, round(1000 * max(timeout, _LEAST_TIME_TO_OPEN))),
        *(cv2.CAP_PROP_READ_TIMEOUT_MSEC, round(1000 * timeout)),
    )
    with _opened(url, cv2.CAP_FFMPEG, *settings, *_threads()) as capture:
        if not capture.isOpened():
            raise SourceLost("cannot connect; check the address, the login and the network")
        yield from _until_lost(capture, timeout)


def device_frames(path: str, timeout: float) -> Iterator[Grabbed]:
    wanted = current_format(path)
    with _opened(os.path.realpath(path), cv2.CAP_V4L2) as capture:
        if not capture.isOpened():
            raise SourceLost("cannot open it; check that it is plugged in, free, and readable")
        if wanted:
            _restore(capture, path, wanted)
        yield from _until_lost(capture, timeout)


def file_rate(path: Path) -> float | None:
    with _opened_file(path) as capture:
        rate = capture.get(cv2.CAP_PROP_FPS)
    return rate if 0 < rate <= 1000 else None


def file_frames(path: Path, rate: float | None, source_fps: float | None = None) -> Iterator[Frame]:
    """Every frame, or the first of each 1 / `rate` seconds of the file's own time.

    `source_fps` takes the place of the file's time stamps.
    """
    with _opened_file(path) as capture:
        decoder, sampler = _Decoder(capture), Sampler(rate)
        period = 1 / (capture.get(cv2.CAP_PROP_FPS) or ASSUMED_RATE)
        elapsed = -period
        for number in count():
            if not decoder.grab():
                break
            stamp = number / source_fps if source_fps else capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
            if number == 2 and stamp <= 0:  # a bare H.264 stream
                warn_of_assumed_rate(str(path), 1 / period)
            elapsed = stamp if stamp > elapsed else elapsed + period
            if sampler.takes(elapsed) and (frame := decoder.retrieve(number, elapsed, time.time())):
                yield frame
        if not number:
            raise EdgecountError(f"{path} holds no frame that can be decoded; save it as H.264")
        # Some containers only estimate their length.
        if number < 0.95 * (stated := capture.get(cv2.CAP_PROP_FRAME_COUNT)) - 1:
            log.warning("%s ended after %d of its %d frames; is it cut off?", path, number, stated)


class _Decoder:
    """Converts only the frames that are asked for, and remembers a damaged key frame.

    The frames after one are built on it, though their own changes soon hide the smear.
    """

    def __init__(self, capture: cv2.VideoCapture) -> None:
        self._capture = capture
        self._pixels: np.ndarray | None = None
        self._is_key, self._damaged_for = False, 0
        self._header = b""
        if capture.getBackendName() == "FFMPEG":
            _, header = capture.retrieve(flag=int(capture.get(_EXTRADATA)))
            self._header = b"" if header is None else header.tobytes()
        self._first = True

    def grab(self) -> bool:
        self._pixels = None
        if not self._capture.grab():
            return False
        was_key = self._is_key
        self._is_key = self._capture.get(cv2.CAP_PROP_FRAME_TYPE) == ord("I")
        self._damaged_for = 0 if self._is_key else max(self._damaged_for - 1, 0)
        # Motion JPEG has only key frames, and nothing is built on them.
        if self._first or (self._is_key and not was_key):
            pixels = self._converted()
            if pixels is not None and starts_badly(pixels, self._is_key):
                self._damaged_for = _LONGEST_DAMAGE
        self._first = False
        return True

    def retrieve(self, number: int, elapsed: float, time: float) -> Frame | None:
        if (pixels := self._converted()) is None:
            return None
        codec, pixel_format = self._code(cv2.CAP_PROP_FOURCC), self._code(_PIXEL_FORMAT)
        memory = decoder_memory(codec, pixel_format, self._header, pixels.size // 3)
        return Frame(pixels, number, elapsed, time, 0, self._damaged_for > 0, memory)

    def _converted(self) -> np.ndarray | None:
        if self._pixels is None:
            self._pixels = self._capture.retrieve()[1]
        return self._pixels

    def _code(self, name: int) -> bytes:
        return (int(self._capture.get(name)) & 0xFFFFFFFF).to_bytes(4, "little")


def _threads() -> tuple[int, int]:
    return cv2.CAP_PROP_N_THREADS, min(usable_cores(), _MOST_THREADS)


def _until_lost(capture: cv2.VideoCapture, timeout: float) -> Iterator[Grabbed]:
    decoder = _Decoder(capture)
    while True:
        asked = time.monotonic()
        # When a read times out, the decoder may still give up old frames that it was holding.
        if not decoder.grab() or time.monotonic() - asked >= timeout:
            raise SourceLost("the camera stopped sending")
        yield decoder


def _restore(capture: cv2.VideoCapture, path: str, wanted: Format) -> None:
    capture.set(cv2.CAP_PROP_FOURCC, wanted.fourcc)
    sides = {cv2.CAP_PROP_FRAME_WIDTH: wanted.width, cv2.CAP_PROP_FRAME_HEIGHT: wanted.height}
    for name, side in sides.items():
        capture.set(name, side)
    if (size := [capture.get(name) for name in sides]) != list(sides.values()):
        log.warning(
            "%s was set to %d×%d, and OpenCV can only read it at %d×%d; set it to MJPG or YUYV",
            *(path, *sides.values(), *size),
        )


@contextmanager
def _opened_file(path: Path) -> Iterator[cv2.VideoCapture]:
    # Absolute, or FFmpeg would take "12:30.mp4" for a protocol.
    name = str(path.absolute())
    if name != name.encode(errors="replace").decode():
        raise EdgecountError(f"{path}: OpenCV cannot open a name that is not UTF-8; rename it")
    with _opened(name, cv2.CAP_FFMPEG, *_threads()) as capture:
        if not capture.isOpened():
            raise EdgecountError(
                f"{path} is not a video that can be read; copy it again, "
                "or for raw frames give `raw=FORMAT:WIDTHxHEIGHT`"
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
