"""What a source yields."""

import math
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np

from edgecount_runtime.errors import EdgecountError
from edgecount_runtime.video.clocks import Clock

Size = tuple[int, int]  # width and height

LONGEST_KEY_STEP = 2.5  # seconds between key frames, if no others are to be decoded


@dataclass
class Decoding:
    """How a video's pictures are wanted. It may be changed until the first is read.

    Attributes:
        drawn_on: The size of the picture that zones were drawn on. Where that has the shape in
            which a video is stored, its pixels are not made square.
        keys_only: Whether key frames will do, as long as they come often enough.
    """

    drawn_on: Size | None = None
    keys_only: bool = False


class Origin(NamedTuple):
    """One of a recording's files."""

    path: Path
    elapsed: float  # where it begins


class Frame(NamedTuple):
    pixels: np.ndarray
    number: int  # among all that the source gave, counted or not
    elapsed: float
    time: float  # since the epoch, when it arrived, or by a recording's clock when it was filmed
    dropped: int = 0  # newer frames replaced this many since the last one that was counted
    damaged: bool = False  # it was decoded from a key frame that did not arrive whole
    decoder_memory: int = 0  # bytes that its decoder holds in this process
    origin: Origin | None = None  # if the recording is several files, or a folder
    decoder: str | None = None  # "software", or the interface to the hardware that decoded it


class Gap(NamedTuple):
    reason: str
    elapsed: float
    time: float
    frame: int | None = None  # the number of a frame that arrived, but showed nothing
    until: float | None = None  # where a recording goes on, or should have ended


@dataclass
class Picture:
    """A frame that is decoded, but whose colours are converted only if it is wanted.

    That must happen before its decoder is asked for the next one.
    """

    convert: Callable[[], np.ndarray | None]  # gives the same array when it is called again
    stamp: float  # seconds, as the stream states them
    is_key: bool
    lost: int = 0  # frames that could not be decoded since the one before
    starts_group: bool = False  # a key frame that others are built on, unlike Motion JPEG's
    damaged: bool = False
    decoder_memory: int = 0
    decoder: str | None = None
    late: float = 0.0  # seconds by which it comes after its turn in a stream that is paced
    repeated: bool = False  # an earlier connection gave it
    skipped: bool = False  # it arrived, but was not decoded, since key frames will do

    def frame(self, number: int, elapsed: float, time: float) -> Frame | None:
        if (pixels := self.convert()) is None:
            return None
        frame = Frame(pixels, number, elapsed, time, 0, self.damaged, self.decoder_memory)
        return frame._replace(decoder=self.decoder)


class Timed(NamedTuple):
    """A picture at its place in a recording."""

    picture: Picture
    number: int
    elapsed: float
    end: float  # when the next one is due
    origin: Origin | None = None


@dataclass
class Place:
    """Where the reader of several files is, so that a later run need not read the earlier ones."""

    file: int = 0
    elapsed: float = 0.0  # where that file begins
    number: int = 0  # of its first new frame
    repeated: float = 0.0  # seconds at its start that the file before it showed


class SourceLost(EdgecountError):
    """A camera cannot be opened, or has stopped. The message never holds its address."""


@dataclass(frozen=True)
class VideoSource:
    """A source of frames that has not been opened yet.

    Attributes:
        connect: Opens it. A source that must be asked for each frame yields None before it asks.
        recorded: Reads a file that has its own times.
        length: About how many seconds a recording lasts.
        files: Those of a recording, in their order.
    """

    name: str  # safe to print
    pixel_format: str
    connect: Callable[[], Iterable[np.ndarray | Picture | None]] | None = None
    recorded: Callable[[], Iterable[Timed | Gap]] | None = None
    live: bool = False
    reconnects: bool = False
    rate: float | None = None  # frames per second, where it is known
    clock: Clock | None = None
    length: float | None = None
    files: tuple[Path, ...] = ()
    place: Place = field(default_factory=Place)

    @property
    def has_own_time(self) -> bool:
        """Whether `elapsed` is a recording's time, and not the clock's."""
        return bool(self.recorded or self.rate)

    @property
    def has_no_clock(self) -> bool:
        """Whether it is a recording whose time of day is not known."""
        return self.has_own_time and not self.clock


@dataclass
class Sampler:
    """Picks the first frame of each 1 / `rate` seconds, or with no rate every frame.

    Whoever takes the frames may say between any two that fewer a second are `needed`. The last
    frame of a recording is then still taken, for what happened since the one before.
    """

    rate: float | None = None
    needed: float = math.inf
    last: float = -math.inf  # the elapsed seconds of the frame that it took last

    @property
    def is_sparing(self) -> bool:
        return self.needed < (self.rate or math.inf)

    def is_due(self, elapsed: float) -> bool:
        rate = min(self.rate or math.inf, self.needed)
        return (
            rate == math.inf or elapsed * rate + 1e-6 >= int(max(self.last * rate + 1e-6, -1)) + 1
        )

    def takes(self, elapsed: float, ends: bool = False) -> bool:
        if not (ends or self.is_due(elapsed)):
            return False
        self.last = elapsed
        return True


def sampled(
    items: Iterable[Timed | Gap], sampler: Sampler, length: float | None = None
) -> Iterator[Frame | Gap]:
    """Converts only the pictures that the sampler takes.

    Once the decoder has found the end, its last picture is gone. So that is told by the `length`.
    """
    for item in items:
        if isinstance(item, Gap):
            yield item
            continue
        half = (item.end - item.elapsed) / 2
        ends = sampler.is_sparing and -half <= item.end - (length or math.inf) < half
        if not item.picture.skipped and sampler.takes(item.elapsed, ends):
            if frame := item.picture.frame(item.number, item.elapsed, time.time()):
                yield frame._replace(origin=item.origin)
            else:
                yield Gap("a picture cannot be read", item.elapsed, time.time(), until=item.end)


def sampled_frames(items: Iterable[Frame | Gap], sampler: Sampler) -> Iterator[Frame | Gap]:
    """The same for frames that are already in memory."""
    skipped = None
    for item in items:
        if isinstance(item, Gap) or sampler.takes(item.elapsed):
            skipped = None
            yield item
        else:
            skipped = item
    if skipped and sampler.is_sparing and sampler.takes(skipped.elapsed, ends=True):
        yield skipped
