"""What a source yields."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from edgecount_runtime.errors import EdgecountError

Size = tuple[int, int]  # width and height


class Frame(NamedTuple):
    pixels: np.ndarray
    number: int  # among all that the source gave, counted or not
    elapsed: float
    time: float  # since the epoch, when it arrived
    dropped: int = 0  # newer frames replaced this many since the last one that was counted
    damaged: bool = False  # it was decoded from a key frame that did not arrive whole
    decoder_memory: int = 0  # bytes that its decoder holds in this process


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
    late: float = 0.0  # seconds by which it comes after its turn in a stream that is paced
    repeated: bool = False  # an earlier connection gave it

    def frame(self, number: int, elapsed: float, time: float) -> Frame | None:
        if (pixels := self.convert()) is None:
            return None
        return Frame(pixels, number, elapsed, time, 0, self.damaged, self.decoder_memory)


class SourceLost(EdgecountError):
    """A camera cannot be opened, or has stopped. The message never holds its address."""


@dataclass(frozen=True)
class VideoSource:
    """A source of frames that has not been opened yet.

    Attributes:
        connect: Opens it. A source that must be asked for each frame yields None before it asks.
        recorded: Reads a file that has its own times, at the chosen rate.
    """

    name: str  # safe to print
    pixel_format: str
    connect: Callable[[], Iterable[np.ndarray | Picture | None]] | None = None
    recorded: Callable[[float | None], Iterable[Frame | Gap]] | None = None
    live: bool = False
    reconnects: bool = False
    rate: float | None = None  # frames per second, where it is known

    @property
    def has_own_time(self) -> bool:
        """Whether `elapsed` is a recording's time, and not the clock's."""
        return bool(self.recorded or self.rate)


class Sampler:
    """Picks the first frame of each 1 / `rate` seconds, or with no rate every frame."""

    def __init__(self, rate: float | None) -> None:
        self._rate, self._slot = rate, -1

    def takes(self, elapsed: float) -> bool:
        slot = int(elapsed * self._rate + 1e-6) if self._rate else self._slot + 1
        taken, self._slot = slot > self._slot, slot
        return taken
