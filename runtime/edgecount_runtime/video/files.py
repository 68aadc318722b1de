"""Video files, with every second of them given as a frame or as a gap."""

import logging
import time
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

import cv2

from edgecount_runtime.errors import EdgecountError
from edgecount_runtime.video.capture import decode, opened, stored_size, turn_of
from edgecount_runtime.video.frames import Frame, Gap, Picture, Sampler, Size, Timed, sampled
from edgecount_runtime.video.packets import Packets
from edgecount_runtime.video.parts import part_names
from edgecount_runtime.video.timeline import Timeline

log = logging.getLogger(__name__)

_USUAL_RATE = 25.0  # frames a second, which FFmpeg gives a stream that does not say
_BARE_CLOCKS = (1_200_000, 25)  # ticks a second, which it gives bare streams and series of pictures
_LEAST_PATIENCE, _MOST_PATIENCE = 1_000, 100_000  # damaged frames in a row
_ENDLESS = 2**30  # frames, which an AVI states if it was written to a pipe
_MPEG_CLOCK = 90_000
_MPEG_WRAP = 2**33 / _MPEG_CLOCK  # seconds after which an MPEG-TS's stamps start again
_SEGMENT = b"\x18\x53\x80\x67\x01"  # in a Matroska file, before seven bytes that give its size
_LONGEST_SOUND = 2.0  # seconds by which it may outlast the pictures of a file that is whole


class NotAVideo(EdgecountError):
    """FFmpeg finds no video in a file."""


def read_video(
    path: Path,
    rate: float | None = None,
    *,
    source_fps: float | None = None,
    drawn_on: Size | None = None,
) -> Iterator[Frame | Gap]:
    """A video file's frames in BGR, and a gap for each pause, undecodable part or missing end.

    Args:
        rate: Give only the first frame of each 1 / `rate` seconds of the file's own time.
        source_fps: Takes the place of the file's time stamps.
        drawn_on: If this size has the shape in which the frames are stored, they are left in that
            shape. Otherwise their pixels are made square.
    """
    return sampled(timed_pictures(path, source_fps, drawn_on), Sampler(rate))


def timed_pictures(
    path: Path, source_fps: float | None = None, drawn_on: Size | None = None
) -> Generator[Timed | Gap, None, None]:
    """As `read_video`, but with every picture, and none converted."""
    number, missing = 0, 0.0
    timeline = Timeline(1 / (source_fps or file_timing(path).rate or _USUAL_RATE))

    def every_picture() -> Generator[Picture, None, None]:
        nonlocal missing
        for name in part_names(_full_name(path)):
            with _opened_file(path, name, cv2.CAP_PROP_FORMAT, -1) as capture:
                file = _File(path, name, capture, drawn_on)
                yield from file.pictures(source_fps)
                missing += file.missing_end() * (file.rate / source_fps if source_fps else 1)

    with closing(every_picture()) as pictures:
        for item in timeline.timed(pictures):
            if isinstance(item, Gap):
                yield item
                continue
            picture, elapsed = item
            number += picture.lost
            yield Timed(picture, number, elapsed, timeline.end)
            number += 1
    if not number:
        raise NotAVideo(f"{path} holds no frame that can be decoded; save it as H.264")
    if missing:
        end, length = timeline.end, timeline.end + missing
        reason = f"the frames end after {end:.1f} of the file's {length:.1f} s; is it cut off?"
        yield Gap(reason, end, time.time(), until=length)


def recorded_frames(path: Path, rate: float | None = None) -> Iterator[Frame]:
    """The frames of `read_video` that are whole, with a warning of the first thing missing."""
    warned = False
    for item in read_video(path, rate):
        if isinstance(item, Frame) and not item.damaged:
            yield item
        elif not warned:
            warned = True
            log.warning("%s: %s", path, item.reason if isinstance(item, Gap) else "it is damaged")


class Timing(NamedTuple):
    """What a file states."""

    rate: float | None
    frames: int  # 0 if it does not say
    size: Size
    has_stamps: bool


def file_timing(path: Path) -> Timing:
    with _opened_file(path, _full_name(path), cv2.CAP_PROP_FORMAT, -1) as capture:
        # An AVI that was never closed has no length either.
        has_length = _stated_frames(capture) > 0
        is_bare = _clock(capture) in _BARE_CLOCKS and not (has_length or _head(path)[:4] == b"RIFF")
        # A single picture needs none.
        has_stamps = not (is_bare and capture.grab() and capture.grab())
        frames = _stated_frames(capture)
        return Timing(_stated_rate(capture), frames, stored_size(capture), has_stamps)


class _File:
    """Takes a capture that was opened for raw packets."""

    def __init__(
        self, path: Path, name: str, capture: cv2.VideoCapture, drawn_on: Size | None
    ) -> None:
        self._path, self._name, self._drawn_on = path, name, drawn_on
        self.rate = _stated_rate(capture) or _USUAL_RATE
        self._stated = _stated_frames(capture)
        self._length = self._stated / (capture.get(cv2.CAP_PROP_FPS) or _USUAL_RATE)
        self._patience = min(max(self._stated, _LEAST_PATIENCE), _MOST_PATIENCE)
        self._packets = Packets(capture, self._patience)
        self._origin = self._last = self._latest = 0.0
        self._restarted = False
        head = _head(path)
        self._is_mp4 = head[4:8] == b"ftyp"
        self._wraps = _clock(capture) == _MPEG_CLOCK and not self._is_mp4
        # An MPEG-TS's length is measured, and so cannot exceed what it holds.
        self._is_whole = self._wraps or _matroska_size(head) == path.stat().st_size

    def pictures(self, source_fps: float | None) -> Generator[Picture, None, None]:
        number = 0
        for picture in self._decoded():
            # FFmpeg takes a step back to before the start for a wrap, and so for a day's pause.
            if self._wraps and self._origin + picture.stamp > _MPEG_WRAP:
                picture.stamp -= _MPEG_WRAP
            self._restarted |= 0 != picture.stamp < self._last - 1
            self._last, self._latest = picture.stamp, max(self._latest, picture.stamp)
            number += picture.lost
            if source_fps:
                picture.stamp = number / source_fps
            number += 1
            yield picture

    def missing_end(self) -> float:
        """Seconds that follow the last picture, by the packets or by the stated length."""
        packets, period = self._packets, 1 / self.rate
        # A length may be an estimate, and frames are not stored in their order.
        slack = max(2.5 * period, min(0.05 * self._length, 1))
        unread = self._length - self._latest - period
        if self._origin <= unread + slack:  # some containers measure it from a stamp of 0
            unread -= self._origin
        is_short = unread > max(slack, _LONGEST_SOUND if self._is_whole else 0)
        if packets.count < self._stated and is_short and not self._restarted:
            return unread
        if self._is_mp4:  # its edit list may leave packets unshown
            return 0
        undecoded = (packets.count - packets.decoded) * period
        return undecoded if min(undecoded, abs(packets.stamp - self._last)) > slack else 0

    def _decoded(self) -> Iterator[Picture]:
        with _opened_file(self._path, self._name) as capture:
            turn = turn_of(capture)
            pictures = decode(capture, self._patience, turn=turn, drawn_on=self._drawn_on)
            for picture in self._packets.until_resized(pictures):
                self._origin = capture.get(cv2.CAP_PROP_PTS) / self.rate - picture.stamp
                yield picture
        yield from self._packets.after_resizing(turn, self._drawn_on)


def _head(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(128)


def _matroska_size(head: bytes) -> int | None:
    at = head.find(_SEGMENT) + len(_SEGMENT)
    return at + 7 + int.from_bytes(head[at : at + 7], "big") if _SEGMENT in head else None


def _clock(capture: cv2.VideoCapture) -> int:
    """Ticks a second."""
    return round(1 / (capture.get(cv2.CAP_PROP_POS_AVI_RATIO) or 1))


def _stated_frames(capture: cv2.VideoCapture) -> int:
    """Often only the length times the rate. It is 0 if that is not known."""
    frames = int(capture.get(cv2.CAP_PROP_FRAME_COUNT))
    return frames if 0 < frames < _ENDLESS else 0


def _stated_rate(capture: cv2.VideoCapture) -> float | None:
    rate = capture.get(cv2.CAP_PROP_FPS)
    return rate if 0 < rate <= 1000 else None


def _full_name(path: Path) -> str:
    # Absolute, or FFmpeg would take "12:30.mp4" for a protocol.
    name = str(path.absolute())
    if name != name.encode(errors="replace").decode():
        raise EdgecountError(f"{path}: OpenCV cannot open a name that is not UTF-8; rename it")
    return name


@contextmanager
def _opened_file(path: Path, name: str, *settings: int) -> Iterator[cv2.VideoCapture]:
    with opened(name, *settings) as capture:
        if not capture.isOpened():
            raise NotAVideo(f"{path} is not a video that can be read; copy it again")
        yield capture
