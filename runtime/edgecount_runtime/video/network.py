"""Network cameras: streams, HLS playlists, and addresses that give one picture."""

import math
import time
import zlib
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from functools import cache, partial

import cv2
import numpy as np

from edgecount_runtime.video.capture import codec_of, decode, opened, turn_of
from edgecount_runtime.video.frames import Decoding, Picture, SourceLost
from edgecount_runtime.video.keys import KeysWillNotDo, key_pictures
from edgecount_runtime.video.tls import Trust

_LEAST_TIME_TO_OPEN = 10.0  # seconds; a stream cannot start before its next key frame
_LONGEST_SEGMENT = 30.0  # seconds for which a playlist may have nothing new
_LONGEST_TIMEOUT = 86_400.0  # OpenCV holds the milliseconds in 32 bits
_PATIENCE = 300  # damaged frames in a row
_STOPPED = "the camera stopped sending"
_TOO_FEW_KEYS = (
    "its key frames are too rare or have changed, so it connects again to decode every frame; "
    "to save that work, have it send a key frame every 2 s"
)
_CATCHING_UP = 1.25  # times the pace at which the frames were filmed
_REMEMBERED_KEYS = 1000
_SUDDEN_DROP = 0.6  # of the correlation between one frame's detail and the next's
_NOISE = 60.0  # the detail of a tile that varies by five grey levels, more than the night's noise


class Camera:
    """An address, with what must be remembered from one connection to the next."""

    def __init__(self, url: str, timeout: float, decoding: Decoding) -> None:
        self._url, self._timeout, self._decoding = url, min(timeout, _LONGEST_TIMEOUT), decoding
        self._is_http, self._is_playlist = url.startswith("http"), ".m3u" in url.lower()
        self._played: deque[tuple[float, int]] = deque(maxlen=_REMEMBERED_KEYS)
        self._trust, self._keys_failed = Trust(url, self._is_playlist), False

    def pictures(self) -> Iterator[Picture | None]:
        """Until it is lost. An address that gives a single picture is asked again."""
        # If key frames will not do, it must connect again, which other senders may not survive.
        if self._decoding.keys_only and self._url.startswith("rtsp") and not self._keys_failed:
            yield from self._keys()
        self._keys_failed = False
        while (yield from self._connection()) == 1 and self._is_http:
            yield None
        raise SourceLost(_STOPPED)

    def _keys(self) -> Iterator[Picture]:
        """If they will not do after all, the time that it takes to connect again is a gap."""
        picture = None
        try:
            with self._opened(cv2.CAP_PROP_FORMAT, -1) as capture:
                for picture in key_pictures(capture, self._timeout, 0, self._decoding.drawn_on):
                    yield picture
        except KeysWillNotDo:
            if picture is None:
                return
            self._keys_failed = True
            raise SourceLost(_TOO_FEW_KEYS) from None
        raise SourceLost(_STOPPED)

    @property
    def _longest_wait(self) -> float:
        return max(self._timeout, _LONGEST_SEGMENT) if self._is_playlist else self._timeout

    @contextmanager
    def _opened(self, *settings: int) -> Iterator[cv2.VideoCapture]:
        self._trust.check(max(self._timeout, _LEAST_TIME_TO_OPEN))
        timeout = self._longest_wait
        settings += (
            *(cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, round(1000 * max(timeout, _LEAST_TIME_TO_OPEN))),
            *(cv2.CAP_PROP_READ_TIMEOUT_MSEC, round(1000 * timeout)),
        )
        with opened(self._url, *settings) as capture:
            if not capture.isOpened():
                raise SourceLost(
                    self._trust.fault(self._timeout)
                    or "cannot connect; check the address, the login and the network"
                )
            yield capture

    def _connection(self) -> Generator[Picture, None, int]:
        with self._opened() as capture:
            drawn_on = self._decoding.drawn_on
            pictures = decode(capture, _PATIENCE, self._longest_wait, turn_of(capture), drawn_on)
            pictures = map(_View().watched, pictures)
            if self._is_playlist:
                pictures = self._marked(pictures, capture)
            # Motion JPEG has no stamps, and FFmpeg makes some up.
            if self._is_http and codec_of(capture) != b"MJPG":
                pictures = _paced(pictures, self._timeout)
            count = 0
            for picture in pictures:
                count += 1
                yield picture
            return count

    def _marked(self, pictures: Iterable[Picture], capture: cv2.VideoCapture) -> Iterator[Picture]:
        """A playlist starts some segments back, and their traffic must not be counted twice."""
        is_new = False
        for picture in pictures:
            if picture.starts_group:
                key = capture.get(cv2.CAP_PROP_PTS), _checksum(picture.convert())
                is_new = is_new or key not in self._played
                if is_new:
                    self._played.append(key)
            picture.repeated = not is_new
            yield picture


def _checksum(pixels: np.ndarray | None) -> int:
    return 0 if pixels is None else zlib.crc32(pixels[::16].tobytes())


def _paced(pictures: Iterable[Picture], timeout: float) -> Iterator[Picture]:
    """At the pace of their stamps. HTTP delivers whole segments, of which a counter that takes
    the newest frame would see only the last."""
    stamp, turn, given = math.inf, 0.0, 0.0
    for picture in pictures:
        now = time.monotonic()
        # A jump is waited out only until it has been reported as a gap.
        step = min(max(picture.stamp - stamp, 0), 1.1 * timeout)
        if picture.repeated or not step or now - turn - step > timeout:
            turn = given = now
        else:
            turn += step
            given = max(turn, given + step / _CATCHING_UP, now)
            time.sleep(given - now)
        stamp, picture.late = picture.stamp, time.monotonic() - turn
        yield picture


class _View:
    """Ends a connection when a steady view changes all at once, at a key frame.

    The frames may then have another shape, and OpenCV would stretch them to the first one. Only a
    new connection tells.
    """

    def __init__(self) -> None:
        self._edges, self._likeness = np.zeros((36, 64), np.float32), 0.0

    def watched(self, picture: Picture) -> Picture:
        picture.convert = cache(partial(self._checked, picture.convert, picture.is_key))
        if picture.starts_group:
            picture.convert()
        return picture

    def _checked(self, convert: Callable[[], np.ndarray | None], is_key: bool) -> np.ndarray | None:
        if (pixels := convert()) is None:
            return None
        sample = cv2.resize(pixels, (192, 108), interpolation=cv2.INTER_NEAREST)[..., 1]
        small = cv2.resize(sample.astype(np.float32), (64, 36), interpolation=cv2.INTER_AREA)
        edges = small - cv2.blur(small, (5, 5))
        likeness, least = _likeness(self._edges, edges), self._likeness - _SUDDEN_DROP
        if is_key and likeness < least:
            # A camera that has only started to move shows the same view, shifted.
            shift = np.round(cv2.phaseCorrelate(self._edges, edges)[0]).astype(int)
            if _likeness(np.roll(self._edges, shift, (1, 0)), edges) < least:
                raise SourceLost("the view changed all at once, so its size is asked for again")
        self._edges, self._likeness = edges, likeness
        return pixels


def _likeness(first: np.ndarray, second: np.ndarray) -> float:
    """The median over the tiles, since a large vehicle changes only some of them."""
    return float(np.median((_tiles(first) * _tiles(second)).sum(axis=1)))


def _tiles(edges: np.ndarray) -> np.ndarray:
    """4 × 4 of them, as unit vectors. Noise is left shorter, since each key frame renews it."""
    tiles = edges.reshape(4, 9, 4, 16).swapaxes(1, 2).reshape(16, -1)
    return tiles / np.maximum(np.linalg.norm(tiles, axis=1, keepdims=True), _NOISE)
