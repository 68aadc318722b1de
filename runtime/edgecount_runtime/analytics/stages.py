"""What passes through a stream: each frame's result goes through a list of stages, in order."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np

from edgecount_runtime.analytics.speeds import Paths
from edgecount_runtime.analytics.tracker import Tracks
from edgecount_runtime.detection.detector import Collector
from edgecount_runtime.detection.result import Record, Result
from edgecount_runtime.geometry.tiling import Box
from edgecount_runtime.video import Frame, Gap
from edgecount_runtime.zones import Line

# The values of a record's `fault`.
CAMERA_MOVED = "camera moved"
TOO_FEW_FRAMES = "too few frames"


@dataclass
class Request:
    """How a frame is to be counted.

    Attributes:
        gsd, scale, collectors: As for `Counter.count`.
        whole: Whether some stage or option needs all of every frame.
        area: The part that the lines need. Without zones, no more is counted.
        reuse: Whether an earlier result will do, if the picture has not changed.
    """

    gsd: float | None = None
    scale: float | None = None
    collectors: list[Collector] = field(default_factory=list)
    whole: bool = True
    area: Box | None = None
    reuse: bool = False


@dataclass
class FrameResult:
    """One counted frame. A stage may replace its `result`, and add to its `keys`.

    Attributes:
        frame: The pixels, and their number and times.
        pixel_format: That of the pixels.
        result: The count, as the earlier stages have left it.
        keys: Added to the frame's record.
        fault: Why its lines or zones cannot be trusted, if they cannot.
        shift: The pixels by which the view has drifted since the start, or None if it is lost.
        is_roving: Whether the camera has moved from the start, so that lines lie in the picture.
        lines: The counting lines, in this frame's pixels.
        totals: Each line's crossings so far, forward and backward.
        tracks: What the tracker holds, with lines or `tracks`. Valid until the next frame.
        paths: Their last few seconds, which give their places and speeds on the ground.
        grey: A sample of its brightness, if the check for a blind camera has taken one.
        skipped: How many frames before it were left out, since no stage needed them.
        rate: The frames a second that are enough from now on, if a stage knows.
    """

    frame: Frame
    pixel_format: str
    result: Result
    keys: Record = field(default_factory=dict)
    fault: str | None = None
    shift: np.ndarray | None = field(default_factory=lambda: np.zeros(2))
    is_roving: bool = False
    lines: Sequence[Line] = ()
    totals: Sequence[Sequence[int]] = ()
    tracks: Tracks | None = None
    paths: Paths | None = None
    grey: np.ndarray | None = None
    skipped: int = 0
    rate: float | None = None


class Event(Protocol):
    """Something that a stage reports in a record of its own, after the frame's."""

    def to_record(self) -> Record: ...


class Stage:
    """One step of `watch`. Override what you need; those that return events may return None.

    Attributes:
        every_frame: Whether it needs every frame, counted whole. If no stage does, lines and bays
            get only the frames and the parts that they need, and still frames are not counted.
    """

    every_frame = True

    def memory(self, width: int, height: int) -> int:
        """The bytes that it holds for frames of this size, which come out of the budget."""
        return 0

    def prepare(self, frame: Frame, request: Request) -> None:
        """A frame is about to be counted."""

    def update(self, seen: FrameResult) -> Sequence[Event] | None:
        """A frame has been counted."""
        return None

    def reset(self, gap: Gap) -> Sequence[Event] | None:
        """The camera is lost or cannot see. This repeats for as long as that lasts."""
        return None

    def finish(self) -> Sequence[Event] | None:
        """The source has ended, or the run was told to stop."""
        return None

    def checkpoint(self) -> object:
        """What it needs to go on from the last frame after a kill, as data that can be pickled."""
        return None

    def resume(self, saved: Any) -> None:
        """The run goes on from that `checkpoint`, and the frames since then will come again."""

    def close(self) -> None:
        """Let go of files. This is called however the run ends."""
