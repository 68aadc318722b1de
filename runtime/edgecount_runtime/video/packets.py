"""A file's packets, read just ahead of its decoder, for what the decoder does not tell.

That is where the frames change size, which are flawed, and whether any are left at the end.
"""

import re
import struct
import tempfile
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, groupby
from pathlib import Path
from typing import NamedTuple

import cv2

from edgecount_runtime.system.files import writing
from edgecount_runtime.video.capture import codec_of, decode, grabs, opened, shown_size, stamp_of
from edgecount_runtime.video.flaws import UNESCAPED, is_flawed
from edgecount_runtime.video.frames import Picture, Size

LONGEST_SPOILING = 300  # frames that are built on a damaged one, if no key frame comes

_AHEAD = 64  # packets; more than any decoder holds back
_HEADERS = 8192  # bytes at the start of a key frame
# What states a key frame's size. It is only compared, and FFmpeg is asked what it means.
_SIZE_HEADER = re.compile(
    # The sequence headers of H.264, H.265, MPEG-4 and MPEG-2
    rb"\0\0\x01(?:[\x27\x47\x67]|\x42\x01|\x20|\xb3)(?:(?!\0\0\x01).){8,}"
    rb"|\xff[\xc0-\xc2]\0[\x0b\x11]\x08.{4}"  # JPEG
    rb"|(?<=\A...)\x9d\x01\x2a.{4}|\A.\x49\x83\x42.{5}|\A(?:\x12\0)?\x0a.{9}",  # VP8, VP9 and AV1
    re.DOTALL,
)
_IVF_CODECS = (b"VP80", b"VP90", b"AV01")  # their packets cannot be told apart without a container
# Others match it by chance.
_SIZED_CODECS = (b"h264", b"hevc", b"FMP4", b"mpg1", b"mpg2", b"MJPG", *_IVF_CODECS)


class _Packet(NamedTuple):
    number: int
    stamp: float
    key: int  # the number of the key frame that it is built on
    data: bytes


class Packets:
    """Takes a capture that was opened for raw packets, and which of those its container shows torn.

    Attributes:
        count: How many have been read.
        stamp: That of the last one.
        decoded: How many of them the decoder has passed.
    """

    def __init__(self, capture: cv2.VideoCapture, patience: int, torn: Iterator[bool]) -> None:
        self._torn = torn
        self.count, self.stamp, self.decoded = 0, 0.0, 0
        self._packets = self._read(capture, patience)
        self._codec = codec_of(capture)
        self._states_size = self._codec in _SIZED_CODECS
        self._flawed: deque[int] = deque()  # the numbers of those that the decoder has yet to reach
        self._flaws = self._sound_keys = 0
        self._keys: deque[_Packet] = deque()  # that the decoder has yet to reach
        self._first: _Packet | None = None
        self._headers: set[bytes] = set()  # that give the first size
        self._change: _Packet | None = None

    def until_resized(self, pictures: Iterable[Picture]) -> Iterator[Picture]:
        """The decoder's pictures, for as long as they have the size of the first."""
        spoilt_for = 0
        for picture in pictures:
            self.decoded += picture.lost
            self._read_ahead(self.decoded + _AHEAD)
            # A decoder drops some frames without a word, so the count is set right at key frames.
            if picture.is_key and any(key.stamp == picture.stamp for key in self._keys):
                while (key := self._keys.popleft()).stamp != picture.stamp:
                    pass
                self.decoded = max(self.decoded, key.number)
            if self._change and self.decoded >= self._change.number:
                return
            spoilt_for = 0 if picture.is_key else spoilt_for - 1
            while self._flawed and self._flawed[0] <= self.decoded:
                is_behind = self._flawed.popleft() < self.decoded and picture.is_key
                # If most are so, or every key frame, it is this camera's way of padding them.
                is_unusual = self._sound_keys or self._codec in UNESCAPED
                if not is_behind and is_unusual and self._flaws <= max(self.count / 4, 2):
                    spoilt_for = LONGEST_SPOILING
            picture.damaged |= spoilt_for > 0
            self.decoded += 1
            yield picture

    def after_resizing(self, turn: int, drawn_on: Size | None) -> Iterator[Picture]:
        """The rest. Each key frame gets a new decoder, which gives the frames their true size."""
        while not self._change and self._read_one():
            self._keys.clear()
        if not self._change:
            return
        for _, group in groupby(chain([self._change], self._packets), lambda packet: packet.key):
            with _opened_alone(group, self._codec) as (capture, stamps):
                if not capture.isOpened():
                    continue
                # Frames that are shown before the key frame are built on the one before it.
                shown = sorted((stamp for stamp in stamps if stamp >= stamps[0]), reverse=True)
                for picture in decode(capture, len(shown), turn=turn, drawn_on=drawn_on):
                    del shown[max(len(shown) - picture.lost, 1) :]
                    picture.stamp = shown.pop() if len(shown) > 1 else shown[0]
                    self.decoded = self.count
                    yield picture

    def _read(self, capture: cv2.VideoCapture, patience: int) -> Iterator[_Packet]:
        number = key = -1
        for lost in grabs(capture, patience):
            number += lost + 1
            key = number if capture.get(cv2.CAP_PROP_LRF_HAS_KEY_FRAME) else key
            _, array = capture.retrieve()
            data = b"" if array is None else array.tobytes()
            if any(data[:_HEADERS]):  # or it is room that was set aside, and never written
                self.count, self.stamp = number + 1, stamp_of(capture)
                yield _Packet(number, self.stamp, key, data)

    def _read_ahead(self, count: int) -> None:
        while self._keys and self._keys[0].number < self.decoded - _AHEAD:
            self._keys.popleft()
        while not self._change and (self.count < count or len(self._keys) < 2) and self._read_one():
            pass

    def _read_one(self) -> bool:
        packet = next(self._packets, None)
        is_torn = next(self._torn, False)
        if flawed := packet is not None and (is_torn or is_flawed(self._codec, packet.data)):
            self._flawed.append(self.count - 1)
            self._flaws += 1
        if packet and packet.key == packet.number:
            self._sound_keys += not flawed
            self._keys.append(packet._replace(data=b""))
            if self._states_size and self._is_resized(packet):
                self._change = packet
        return packet is not None

    def _is_resized(self, key: _Packet) -> bool:
        header = size_header(key.data)
        if not header or header in self._headers:
            return False
        self._headers.add(header)
        self._first = self._first or key
        return key is not self._first and self._size(key) not in (None, self._size(self._first))

    def _size(self, key: _Packet) -> Size | None:
        with _opened_alone([key], self._codec) as (capture, _):
            return size if min(size := shown_size(capture)) > 0 else None


def size_header(key: bytes) -> bytes | None:
    found = _SIZE_HEADER.search(key, 0, _HEADERS)
    return found[0] if found else None


def ivf_head(codec: bytes, size: Size = (0, 0), frames: int = 25, seconds: int = 1) -> bytes:
    """Of the plainest container there is, for a rate of so many frames in so many seconds."""
    return struct.pack("<4s2H4s2H2I8x", b"DKIF", 0, 32, codec, *size, frames, seconds)


def ivf_frame(number: int, data: bytes) -> bytes:
    return struct.pack("<IQ", len(data), number) + data


@contextmanager
def _opened_alone(
    packets: Iterable[_Packet], codec: bytes
) -> Iterator[tuple[cv2.VideoCapture, list[float]]]:
    """Packets as a bare stream of their own, and the stamps that it lacks."""
    with tempfile.TemporaryDirectory(prefix="edgecount-") as folder:
        path, stamps = Path(folder, "stream"), list[float]()
        with writing(path), path.open("wb") as file:
            if codec in _IVF_CODECS:
                file.write(ivf_head(codec))
            for number, packet in enumerate(packets):
                file.write(ivf_frame(number, packet.data) if codec in _IVF_CODECS else packet.data)
                stamps.append(packet.stamp)
        with opened(str(path)) as capture:
            yield capture, stamps
