"""Raw frames, one after another with no header, from a pipe or a file."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from edgecount_runtime.errors import EdgecountError
from edgecount_runtime.images.arrays import PIXEL_FORMATS, PLANAR_FORMATS

_LONGEST_SIDE = 16384


class RawFormat(NamedTuple):
    pixel_format: str
    width: int
    height: int

    @property
    def shape(self) -> tuple[int, ...]:
        if self.pixel_format in PLANAR_FORMATS:
            return self.height * 3 // 2, self.width
        return self.height, self.width, 1 if self.pixel_format == "grey" else 3


def parse_raw(text: str) -> RawFormat:
    match = re.fullmatch(r"(\w+):(\d+)[x×](\d+)", text.strip().lower().replace("gray", "grey"))
    if not match or match[1] not in PIXEL_FORMATS:
        raise EdgecountError(
            f"'{text}' is not a raw format; write it like nv12:1920x1080, "
            f"with one of: {', '.join(PIXEL_FORMATS)}"
        )
    raw = RawFormat(match[1], int(match[2]), int(match[3]))
    if not all(0 < side <= _LONGEST_SIDE for side in raw[1:]):
        raise EdgecountError(f"'{text}' is no frame size; give sides of 1 to {_LONGEST_SIDE}")
    if raw.pixel_format in PLANAR_FORMATS and (raw.width % 2 or raw.height % 2):
        raise EdgecountError(f"{raw.pixel_format} frames have even sides; check '{text}'")
    return raw


def raw_frames(file: str | int, raw: RawFormat) -> Iterator[np.ndarray]:
    size, whole_frames = math.prod(raw.shape), 0
    # Unbuffered: a thread that waits inside a buffered read would stop Python from exiting.
    with open(file, "rb", buffering=0, closefd=isinstance(file, str)) as stream:
        while True:
            frame, filled = np.empty(size, np.uint8), 0
            while filled < size and (received := stream.readinto(frame.data[filled:])):
                filled += received
            if filled < size:
                break
            whole_frames += 1
            yield frame.reshape(raw.shape)
    if filled:
        raise EdgecountError(
            f"the input ended {filled} bytes into a frame of {size}; "
            "check that `raw` gives its format and size"
        )
    if not whole_frames:
        raise EdgecountError("the input ended before its first frame; check what feeds it")
