"""The time that a video file states in its header, which OpenCV does not pass on."""

import re
from contextlib import suppress
from datetime import datetime, timedelta, timezone
from pathlib import Path
from typing import BinaryIO, NamedTuple

from edgecount_runtime.video.clocks import written_time
from edgecount_runtime.video.containers import (
    ASF,
    ASF_FILE,
    AVI,
    FIRST_BOXES,
    MATROSKA,
    boxes,
    read_at,
)

_HEADER = 1 << 17  # bytes
_SECONDS_TO_1970 = 2_082_844_800  # from 1904, where MP4 starts to count


class Tag(NamedTuple):
    time: datetime | None = None  # with no zone if it is the camera's local time
    marks_end: bool = False


def read_tag(path: Path) -> Tag:
    with path.open("rb") as file, suppress(OverflowError, ValueError):  # it is no time
        head = file.read(_HEADER)
        return _mp4_tag(file, path.stat().st_size) if head[4:8] in FIRST_BOXES else Tag(_time(head))
    return Tag()


def _mp4_tag(file: BinaryIO, size: int) -> Tag:
    movie = next((box for box in boxes(file, 0, size) if box.name == b"moov"), None)
    inside = {
        box.name: read_at(file, box.body, min(box.end - box.body, _HEADER))
        for box in (boxes(file, movie.body, min(movie.end, size)) if movie else ())
        if box.name in (b"mvhd", b"meta", b"udta")
    }
    header, notes = inside.get(b"mvhd", b""), inside.get(b"meta", b"") + inside.get(b"udta", b"")
    # An iPhone's is when it was filmed, and the header's when it was last saved.
    if filmed := re.search(rb"(?s)creationdate.*?([\d-]{10}T[\d:]{8}[-+][\d:]{4,5})", notes):
        return Tag(datetime.strptime(filmed[1].decode(), "%Y-%m-%dT%H:%M:%S%z"))
    seconds = int.from_bytes(header[4:12] if header[:1] == b"\1" else header[4:8], "big")
    # Some writers count from 1970 instead.
    moment = _since(1904 if seconds >= _SECONDS_TO_1970 else 1970, seconds)
    if b"FIRM" in notes and b"TZON" not in notes:  # a GoPro that knows no zone
        return Tag(moment.replace(tzinfo=None))
    return Tag(moment, marks_end=b"com.android.version" in notes)


def _time(head: bytes) -> datetime | None:
    if head.startswith(MATROSKA):
        before_frames = head.partition(b"\x1f\x43\xb6\x75\x01")[0][:8192]
        nanoseconds = before_frames.partition(b"\x44\x61\x88")[2][:8]
        return _since(2001, int.from_bytes(nanoseconds, "big", signed=True) / 1e9)
    if head.startswith(ASF):
        return _since(1601, int.from_bytes(head.partition(ASF_FILE)[2][32:40], "little") / 1e7)
    found = re.search(rb"(?:IDIT|ICRD).\0\0\0([ -~]+)", head.partition(b"movi")[0], re.DOTALL)
    if not (found and head.startswith(AVI)):
        return None
    text = found[1].decode().strip()
    return written_time(text) or datetime.strptime(text[4:], "%b %d %H:%M:%S %Y")


def _since(year: int, seconds: float) -> datetime:
    return datetime(year, 1, 1, tzinfo=timezone.utc) + timedelta(seconds=seconds)
