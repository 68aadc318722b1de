"""Video files, with every second of them given as a frame or as a gap."""

import logging
import math
import time
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from itertools import dropwhile, islice
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from edgecount_runtime.errors import EdgecountError
from edgecount_runtime.video.capture import decode, opened, stored_size, turn_of
from edgecount_runtime.video.containers import ASF, AVI, MATROSKA, Part
from edgecount_runtime.video.flaws import torn_frames
from edgecount_runtime.video.frames import (
    LONGEST_KEY_STEP,
    Decoding,
    Frame,
    Gap,
    Picture,
    Sampler,
    Size,
    Timed,
    sampled,
)
from edgecount_runtime.video.holes import Holes
from edgecount_runtime.video.keys import KeysWillNotDo, key_pictures
from edgecount_runtime.video.packets import LONGEST_SPOILING, Packets
from edgecount_runtime.video.parts import parts_of
from edgecount_runtime.video.timeline import Timeline

log = logging.getLogger(__name__)

_USUAL_RATE = 25.0  # frames a second, which FFmpeg gives a stream that does not say
_BARE_CLOCKS = (1_200_000, 25)  # ticks a second, which it gives bare streams and series of pictures
_LEAST_PATIENCE, _MOST_PATIENCE = 1_000, 100_000  # damaged frames in a row
_ENDLESS = 2**30  # frames, which an AVI states if it was written to a pipe
_MPEG_CLOCK = 90_000
_MPEG_WRAP = 2**33 / _MPEG_CLOCK  # seconds after which an MPEG-TS's stamps start again
_LONGEST_HOLD = 2.0  # seconds for which the last frame of a file that is whole may be shown
_LEAST_LEAP = 100  # frames; it is as quick to decode fewer as to seek past them
_LONGEST_GROUP = 300  # frames from one key frame to the next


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
    return sampled(timed_pictures(path, source_fps, Decoding(drawn_on)), Sampler(rate))


def timed_pictures(
    path: Path, source_fps: float | None = None, decoding: Decoding | None = None
) -> Generator[Timed | Gap, None, None]:
    """As `read_video`, but with every picture, and none converted."""
    parts, start, number = parts_of(path), 0.0, 0
    for part in parts:
        end = start
        try:
            with _opened_part(part, cv2.CAP_PROP_FORMAT, -1) as capture:
                file = _File(part, capture, decoding or Decoding())
                timeline = Timeline(1 / (source_fps or file.rate))
                with closing(file.pictures(source_fps)) as pictures:
                    for item in timeline.timed(pictures):
                        if isinstance(item, Gap):
                            until = start + (item.until or 0)
                            yield item._replace(elapsed=start + item.elapsed, until=until)
                            continue
                        number, end = number + item[0].lost + 1, start + timeline.end
                        yield Timed(item[0], number - 1, start + item[1], end)
                missing, reason = file.missing_end()
                missing *= file.rate / source_fps if source_fps else 1
        except NotAVideo:
            if len(parts) == 1:
                raise
            missing = _guessed_length(part, parts)
            reason = "a file that was joined into this one cannot be read; it is about"
            reason += f" {missing:.1f} s long"
        if missing and (number or part is not parts[-1]):
            yield Gap(reason, end, time.time(), until=end + missing)
        start = end + missing
    if not number:
        raise NotAVideo(f"{path} holds no frame that can be decoded; save it as H.264")


def recorded_frames(path: Path, rate: float | None = None) -> Iterator[Frame]:
    """The frames of `read_video` that are whole, with a warning of the first thing missing."""
    warned = False
    for item in read_video(path, rate):
        if isinstance(item, Frame) and not item.damaged:
            yield item
        elif not warned:
            warned = True
            log.warning("%s: %s", path, item.reason if isinstance(item, Gap) else "it is damaged")


def sought_frames(path: Path, most: int) -> Iterator[Frame]:
    """Whole key frames from all over a long file, without decoding what lies between them.

    There are none if the file is short, states no length, or is several that were joined.
    """
    part, *others = parts_of(path)
    with _opened_part(part) as capture:
        leap, number = _stated_frames(capture) // most, -1
        if others or leap < _LEAST_LEAP:
            return
        for start in range(0, leap * most, leap):
            if start <= number:
                continue
            capture.set(cv2.CAP_PROP_POS_FRAMES, start)
            # Some containers land between key frames, where the pictures are grey.
            pictures = islice(decode(capture, _LEAST_LEAP, turn=turn_of(capture)), _LONGEST_GROUP)
            key = next((each for each in pictures if each.is_key and not each.damaged), None)
            number = int(capture.get(cv2.CAP_PROP_POS_FRAMES)) - 1
            if key and (frame := key.frame(number, key.stamp, time.time())):
                yield frame


class Timing(NamedTuple):
    """What a file states."""

    rate: float | None
    frames: int  # 0 if it does not say
    size: Size
    has_stamps: bool


def file_timing(path: Path) -> Timing:
    """Of all the parts that can be read, if it is several files that were joined."""
    timings = [timing for part in parts_of(path) if (timing := _timing(part))]
    if not timings:
        raise _unreadable(path)
    return timings[0]._replace(frames=sum(timing.frames for timing in timings))


def _timing(part: Part) -> Timing | None:
    with suppress(NotAVideo), _opened_part(part, cv2.CAP_PROP_FORMAT, -1) as capture:
        frames = _stated_frames(capture)
        # An AVI that was never closed has no length either.
        is_bare = _clock(capture) in _BARE_CLOCKS and not (frames or part.head()[:4] == AVI)
        # A single picture needs none.
        has_stamps = not (is_bare and capture.grab() and capture.grab())
        return Timing(_stated_rate(capture), frames, stored_size(capture), has_stamps)
    return None


def _guessed_length(part: Part, parts: list[Part]) -> float:
    """By its size, and the seconds that a byte of another part holds."""
    for other in parts:
        if (timing := _timing(other)) and timing.frames:
            seconds = timing.frames / (timing.rate or _USUAL_RATE)
            return seconds * (part.end - part.start) / (other.end - other.start)
    return 1.0


class _File:
    """Takes a capture that was opened for raw packets."""

    def __init__(self, part: Part, capture: cv2.VideoCapture, decoding: Decoding) -> None:
        self._part, self._drawn_on, head = part, decoding.drawn_on, part.head()
        self.rate = _stated_rate(capture) or _USUAL_RATE
        stated = part.stated_length() if head[:4] == ASF else 0
        self._stated = round(stated * self.rate) or _stated_frames(capture)
        self._length = stated or self._stated / (capture.get(cv2.CAP_PROP_FPS) or _USUAL_RATE)
        self._patience = min(max(self._stated, _LEAST_PATIENCE), _MOST_PATIENCE)
        self._packets = Packets(capture, self._patience, torn_frames(part))
        self._origin = self._last = self._latest = 0.0
        self._restarted = self._ends_abruptly = False
        self._is_mp4, self._is_avi = head[4:8] == b"ftyp", head[:4] == AVI
        self._is_mpeg = _clock(capture) == _MPEG_CLOCK and not self._is_mp4
        # If key frames will not do, it must seek, which other containers do badly.
        self._keys_only = decoding.keys_only and (self._is_mp4 or head[:4] == MATROSKA)
        self._turn = 0  # only a decoder tells

    def pictures(self, source_fps: float | None) -> Generator[Picture, None, None]:
        number = 0
        for picture in self._past_holes(self._decoded()) if self._is_avi else self._decoded():
            # FFmpeg takes a step back to before the start for a wrap, and so for a day's pause.
            if self._is_mpeg and self._origin + picture.stamp > _MPEG_WRAP:
                picture.stamp -= _MPEG_WRAP
            self._restarted |= 0 != picture.stamp < self._last - 1
            self._last, self._latest = picture.stamp, max(self._latest, picture.stamp)
            number += picture.lost
            if source_fps:
                picture.stamp = number / source_fps
            number += 1
            yield picture

    def missing_end(self) -> tuple[float, str]:
        """Seconds that follow the last picture, and the reason for that gap."""
        end = self._latest + 1 / self.rate
        if seconds := self._unread():
            found = f"the frames end after {end:.1f} of the file's {end + seconds:.1f} s"
            return seconds, f"{found}; is it cut off?"
        if self._ends_abruptly or (self._is_mpeg and self._part.ends_abruptly()):
            return 1 / self.rate, f"the file is cut off after {end:.1f} s, and states no length"
        return 0, ""

    def _unread(self) -> float:
        """By the stated length, or by the packets."""
        packets, period = self._packets, 1 / self.rate
        # A length may be an estimate, and frames are not stored in their order.
        slack = max(2.5 * period, min(0.05 * self._length, 1))
        unread = self._length - self._latest - period
        if self._origin <= unread + slack:  # some containers measure it from a stamp of 0
            unread -= self._origin
        # An MPEG stream's length is measured, and so cannot exceed what it holds.
        is_short = unread > slack and not (self._is_mpeg or self._restarted)
        # The length of a file that is all there may be that of its sound.
        if is_short and packets.count < self._stated and not self._only_sound_is_left(unread):
            return unread
        if self._is_mp4:  # its edit list may leave packets unshown
            return 0
        undecoded = (packets.count - packets.decoded) * period
        return undecoded if min(undecoded, abs(packets.stamp - self._last)) > slack else 0

    def _only_sound_is_left(self, seconds: float) -> bool:
        """Or a last frame that is held for a moment. A plain MP4 states its frames exactly."""
        head = self._part.head()
        if self._is_avi or (self._is_mp4 and b"mvex" not in head):
            return False
        may_be = self._part.has_sound() or (seconds < _LONGEST_HOLD and not self._is_mp4)
        return may_be and self._part.is_intact()

    def _past_holes(self, pictures: Iterable[Picture]) -> Iterator[Picture]:
        with self._part.path.open("rb") as file:
            holes, before, spoilt_for = Holes(self._part, file, self._stated), 0, 0
            for picture in pictures:
                lost = holes.lost_before(round(picture.stamp * self.rate))
                spoilt_for = LONGEST_SPOILING if lost > before else spoilt_for - 1
                spoilt_for *= not picture.is_key
                picture.damaged |= spoilt_for > 0
                picture.lost += max(lost - before, 0)
                before = max(lost, before)
                picture.stamp += before / self.rate if picture.stamp else 0
                yield picture
            holes.lost_before(_ENDLESS)
            self._ends_abruptly = holes.ends_abruptly

    def _decoded(self) -> Iterator[Picture]:
        with closing(self._keys() if self._keys_only else self._all()) as pictures:
            yield from self._packets.until_resized(pictures)
        yield from self._packets.after_resizing(self._turn, self._drawn_on)

    def _keys(self) -> Generator[Picture, None, None]:
        with closing(self._all()) as pictures:
            first = next((each.convert() for each in islice(pictures, 1) if each.is_key), None)
        last = None
        with suppress(KeysWillNotDo), _opened_part(self._part, cv2.CAP_PROP_FORMAT, -1) as capture:
            for picture in key_pictures(capture, math.inf, self._turn, self._drawn_on):
                # Packets do not show that an edit list hides the start, as the decoder does.
                if last is None and not _are_equal(first, picture.convert()):
                    raise KeysWillNotDo
                last = picture.stamp
                yield picture
            return
        yield from self._all(last)

    def _all(self, after: float | None = None) -> Generator[Picture, None, None]:
        with _opened_part(self._part) as capture:
            self._turn = turn_of(capture)
            pictures = decode(capture, self._patience, turn=self._turn, drawn_on=self._drawn_on)
            if after is not None:
                if after > LONGEST_KEY_STEP:
                    capture.set(cv2.CAP_PROP_POS_MSEC, 1000 * (after - LONGEST_KEY_STEP))
                pictures = dropwhile(lambda picture: picture.stamp <= after, pictures)
            for picture in pictures:
                self._origin = capture.get(cv2.CAP_PROP_PTS) / self.rate - picture.stamp
                yield picture


def _are_equal(first: np.ndarray | None, second: np.ndarray | None) -> bool:
    return first is not None and second is not None and np.array_equal(first, second)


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
def _opened_part(part: Part, *settings: int) -> Iterator[cv2.VideoCapture]:
    name = _full_name(part.path)
    if part.end - part.start < part.path.stat().st_size:
        name = f"subfile,,start,{part.start},end,{part.end},,:{name}"
    with opened(name, *settings) as capture:
        if not capture.isOpened():
            raise _unreadable(part.path)
        yield capture


def _unreadable(path: Path) -> NotAVideo:
    return NotAVideo(f"{path} is not a video that can be read; copy it again")
