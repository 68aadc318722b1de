"""Holes in an AVI. Its frames have no stamps, so FFmpeg closes up those that are left."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import BinaryIO

from edgecount_runtime.video.containers import Part, read_at
from edgecount_runtime.video.parts import find

_CHUNK = rb"\d\d\w\w|ix\d\d|idx1|JUNK|LIST|RIFF"
_FRAME = rb"\d\dd[bc]...\0"
_LEAST_LOSS = 0.3  # of a frame's usual bytes; less is a writer's padding


class Holes:
    """Follows the chunks, no further ahead than it is asked, until it meets a hole.

    Args:
        stated: The frames that the header claims, or 0.

    Attributes:
        ends_abruptly: Whether the last chunk that was reached is cut off.
    """

    def __init__(self, part: Part, file: BinaryIO, stated: int) -> None:
        self._part, self._stated, self._chunks = part, stated, self._walk(file)
        self._found, self._bytes = 0, 0
        self._holes: dict[int, int] = {}  # frames lost, by the number of the next that is left
        self._is_indexed = self.ends_abruptly = False

    def lost_before(self, number: int) -> int:
        """How many frames are missing before the one that FFmpeg gives this number."""
        while self._found <= number + 1 and (skipped := next(self._chunks, None)) is not None:
            if skipped:
                self._measure(skipped)
            else:
                self._found += 1
        return sum(lost for after, lost in self._holes.items() if after <= number)

    def _measure(self, first: int) -> None:
        """What the header says is missing is shared out by the holes' sizes."""
        sizes: dict[int, int] = {}
        for skipped in chain([first], self._chunks):
            if skipped:
                sizes[self._found] = sizes.get(self._found, 0) + skipped
            else:
                self._found += 1
        total, usual = sum(sizes.values()), max(self._bytes / max(self._found, 1), 1)
        if self._stated and self._is_indexed:
            missing = max(self._stated - self._found, 0)
            self._holes = {at: round(missing * size / total) for at, size in sizes.items()}
        else:
            lost = {at: size / usual for at, size in sizes.items()}
            self._holes = {at: max(round(n), 1) for at, n in lost.items() if n > _LEAST_LOSS}

    def _walk(self, file: BinaryIO) -> Iterator[int]:
        """Yields 0 for each frame, and for each hole its bytes."""
        at, end, video = find(file, b"movi", self._part.start, self._part.end), self._part.end, b""
        at = end if at is None else at + 4
        while at + 8 <= end:
            head = read_at(file, at, 8)
            name, size = head[:4], int.from_bytes(head[4:], "little")
            if not re.fullmatch(_CHUNK, name) or (size > end - at and name[:1].isdigit()):
                following = find(file, _FRAME, at + 1, end)
                self.ends_abruptly = following is None and name[:2].isdigit()
                if following is None:
                    return
                yield following - at
                at = following
            elif name in (b"LIST", b"RIFF"):
                at += 12
            else:
                if name[2:] in (b"db", b"dc") and (video := video or name[:2]) == name[:2]:
                    yield 0
                self._is_indexed = name == b"idx1" or b"ix" in name
                self._bytes += 0 if self._is_indexed else 8 + size
                at += 8 + size + size % 2
                self.ends_abruptly = at > end + 1 and not self._is_indexed
