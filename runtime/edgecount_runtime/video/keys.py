"""Decoding the key frames of H.264 or H.265 and no others, which is enough for a car park's bays.

OpenCV's decoder cannot be told to skip. So the packets are read raw, and each key frame is given to
a decoder of its own.
"""

import base64
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

import cv2

from edgecount_runtime.video.capture import (
    codec_of,
    decode,
    grabs,
    header_of,
    opened,
    stamp_of,
    stored_size,
)
from edgecount_runtime.video.frames import LONGEST_KEY_STEP, Picture, Size
from edgecount_runtime.video.packets import LONGEST_SPOILING, ivf_frame, ivf_head, size_header

_LEAST_STEP = 0.9  # seconds; a new decoder for each of more key frames would save nothing
# The slices of an IDR picture. A container's flag is not enough, since it also marks where a stream
# begins to refresh itself bit by bit.
_STANDS_ALONE = {
    b"h264": re.compile(rb"\0\0\x01[\x25\x45\x65]"),
    b"hevc": re.compile(rb"\0\0\x01[\x26\x28]\x01"),
}
_START_CODES = (b"\0\0\x01", b"\0\0\0\x01")
_EMPTY_PACKETS = [b"\0\0\0\x01\x09\xf0"] * 3  # H.264's access unit delimiter


class KeysWillNotDo(Exception):
    """They are too far apart, or do not decode alone. Nothing was given after the last one."""


def key_pictures(
    capture: cv2.VideoCapture, timeout: float, turn: int, drawn_on: Size | None
) -> Iterator[Picture]:
    """A picture for each packet of a raw capture. All are `skipped` but key frames and the last."""
    stands_alone, sizes = _STANDS_ALONE.get(codec_of(capture)), set()
    last_of = partial(_last_picture, capture, turn, drawn_on)
    group: list[bytes] = []  # the packets from the last key frame that was decoded
    passed: list[float] = []  # the stamps of those after it
    since = math.inf
    for lost in grabs(capture, LONGEST_SPOILING, timeout):
        stamp, array = stamp_of(capture), capture.retrieve()[1]
        if lost or array is None or not stands_alone:
            raise KeysWillNotDo
        data, since = array.tobytes(), min(since, stamp)
        if stands_alone.search(data) and (not group or stamp - since >= _LEAST_STEP):
            sizes.add(size_header(data))
            if len(sizes - {None}) > 1:
                raise KeysWillNotDo
            key = last_of([data], stamp)
            yield from [*_skipped(passed), key]
            group, passed, since = [data], [], stamp
        elif stamp - since > LONGEST_KEY_STEP or len(passed) > LONGEST_SPOILING:
            raise KeysWillNotDo
        else:
            group += [data] if group else []
            passed.append(stamp)
    if passed:  # the last frame shows what has happened since the key frame
        yield from [*_skipped(passed)[:-1], last_of(group, max(passed))]


def _skipped(stamps: list[float]) -> list[Picture]:
    return [Picture(lambda: None, stamp, False, skipped=True) for stamp in sorted(stamps)]


def _last_picture(
    source: cv2.VideoCapture, turn: int, drawn_on: Size | None, packets: list[bytes], stamp: float
) -> Picture:
    if not packets:
        raise KeysWillNotDo
    if (header := header_of(source)).startswith(_START_CODES):  # RTSP may state it only once
        packets = [header + packets[0], *packets[1:]]
    is_h264 = codec_of(source) == b"h264"
    stream = _unprobed(packets, stored_size(source)) if is_h264 else b"".join(packets)
    with opened(f"data:video/x;base64,{base64.b64encode(stream).decode()}") as decoder:
        pictures = decode(decoder, len(_EMPTY_PACKETS), math.inf, turn, drawn_on, source)
        last = next(islice(pictures, len(packets) - 1, None), None)
        if last is None or last.convert() is None:
            raise KeysWillNotDo
        return replace(last, stamp=stamp, lost=0)


def _unprobed(packets: Sequence[bytes], size: Size) -> bytes:
    """As an IVF file that starts with minutes of nothing.

    FFmpeg decodes the first seconds of H.264 once more just to describe it, which doubles the work.
    """
    frames = (ivf_frame(number, data) for number, data in enumerate([*_EMPTY_PACKETS, *packets]))
    return ivf_head(b"H264", size, frames=1, seconds=100) + b"".join(frames)
