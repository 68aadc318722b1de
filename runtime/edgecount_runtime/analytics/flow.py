"""Traffic flow: the stage that tracks objects, and reports crossings and their totals."""

import hashlib
import logging
import math
import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Protocol

import numpy as np

from edgecount_runtime.analytics.crossings import Crossing, LineCounter
from edgecount_runtime.analytics.frame_rate import NEAR_A_LINE, FrameRateCheck
from edgecount_runtime.analytics.intervals import Interval, Intervals
from edgecount_runtime.analytics.lookout import Lookout
from edgecount_runtime.analytics.speeds import Paths, Projections
from edgecount_runtime.analytics.stages import (
    CAMERA_MOVED,
    TOO_FEW_FRAMES,
    Event,
    FrameResult,
    Request,
    Stage,
)
from edgecount_runtime.analytics.tracker import LONGEST_STEP, Tracker, Tracks
from edgecount_runtime.analytics.vehicles import Vehicles
from edgecount_runtime.analytics.view import View
from edgecount_runtime.detection.detector import Detector
from edgecount_runtime.detection.result import Record
from edgecount_runtime.errors import EdgecountError
from edgecount_runtime.geometry.objects import Objects
from edgecount_runtime.images.arrays import frame_size
from edgecount_runtime.system.times import time_keys
from edgecount_runtime.video import Frame, Gap, VideoSource
from edgecount_runtime.zones import Line, Zones, counted_classes

log = logging.getLogger(__name__)

WEAK_SHARE = 0.4  # of the model's threshold: the score from which a detection may carry a track on
_USUAL_SIZE = 32.0  # of the network's pixels, for a model that states no sizes at all
_LONGEST_BLINK = 0.5  # seconds of gap that tracks outlive
_CLOCK_STEP = 1.0  # seconds; more is the clock being set
_QUIET = 3600.0  # seconds between warnings
_VIEW_EVERY = 3600.0  # seconds; the first picture may be of the night


class CropKeeper(Protocol):
    def keep(self, seen: FrameResult, near: Tracks, wanted: set[tuple[int, int]]) -> None: ...

    def write(self, key: tuple[int, int], name: str) -> str | None: ...


class _Moment(NamedTuple):
    """What a crossing's record needs of the frame in which it happened."""

    elapsed: float
    time: float
    fault: str | None
    mark: str  # which no other frame has, and a rerun gives again
    named: Counter[tuple[str, int]]  # its crossings so far, by line and direction

    def name(self, line: Line, direction: int) -> str:
        """An id for its next crossing. It begins with a letter, or a spreadsheet would round it."""
        self.named[line.name, direction] += 1
        text = ascii((self.mark, line.name, direction, self.named[line.name, direction]))
        return "c" + hashlib.blake2b(text.encode(), digest_size=8).hexdigest()


@dataclass(frozen=True)
class LineCrossed:
    source: str
    line: Line
    crossing: Crossing
    class_name: str
    moment: _Moment
    names: Record  # its own, its vehicle's and its picture's

    def to_record(self) -> Record:
        line, crossing = self.line, self.crossing
        return {
            "type": "crossing",
            "source": self.source,
            "line": line.name,
            "direction": line.forward if crossing.direction > 0 else line.backward,
            "track": crossing.track,
            "class": self.class_name,
            "speed": crossing.speed,
            **self.names,
            "frame": crossing.frame,
            **time_keys(self.moment.time, crossing.time),
            **({"fault": self.moment.fault} if self.moment.fault else {}),
        }


@dataclass(frozen=True)
class IntervalEnded:
    feed: VideoSource
    interval: Interval
    lines: Sequence[Line]
    classes: Sequence[str]
    time: float
    elapsed: float

    def to_record(self) -> Record:
        figures = self.interval.describe(self.lines, self.classes, self.feed.has_no_clock)
        head = {"type": "flow", "source": self.feed.name}
        figures |= self.feed.clock.to_record() if self.feed.clock else {}
        return head | figures | time_keys(self.time, self.elapsed)


class Flow(Stage):
    """Counts what crosses the lines among `zones`, for each `interval` seconds.

    With no lines it only tracks. `has_gsd` says that speeds can be measured with no ground points.
    """

    every_frame = False

    def __init__(
        self,
        detector: Detector,
        zones: Zones,
        feed: VideoSource,
        interval: float,
        has_gsd: bool = False,
        crops: CropKeeper | None = None,
    ) -> None:
        if detector.threshold is None:
            raise EdgecountError(
                f"{detector.name} sums a density map and finds no positions, so it cannot "
                "count lines or follow tracks; "
                "export it again, from its name or a checkpoint with a score map"
            )
        self._zones, self._lines, self._size = zones, zones.lines, (0, 0)
        self._feed, self._classes = feed, [row.name for row in detector.classes]
        self._lookout = Lookout(
            WEAK_SHARE * detector.threshold,
            feed.pixel_format,
            for_speeds=bool(zones.ground) or has_gsd,
        )
        self._usual_size = detector.usual_size or _USUAL_SIZE
        self._tracker = Tracker(detector.threshold, len(self._classes), self._size)
        long = [index for index, row in enumerate(detector.classes) if row.long]
        counted = counted_classes(self._lines, self._classes)
        self._counter = LineCounter([line.points for line in self._lines], long, counted)
        self._paths, self._projections, self._crops = Paths(), Projections(), crops
        self._vehicles = Vehicles()
        self._viewed_at, self._shift = -math.inf, np.zeros(2)
        start, phase = (feed.clock.start, feed.clock.utc_offset) if feed.clock else (0, 0)
        self._intervals, self._frame_rate = Intervals(interval, start, phase), FrameRateCheck()
        self._time = self._elapsed = self._step = 0.0  # of the last frame or gap
        self._counted_at, self._warned_at, self._in_gap = -math.inf, -math.inf, True
        self._sees = False  # whether the time up to the last frame or gap was seen
        self._moments: dict[int, _Moment] = {}  # by frame
        self._events: list[Event] = []

    def prepare(self, frame: Frame, request: Request) -> None:
        size = frame_size(frame.pixels, self._feed.pixel_format)
        if size != self._size:
            self._zones = self._zones.drawn_on(size)
            projection = self._zones.projection_on(size, self._feed.name)
            self._lines, self._size = self._zones.lines_on(size, self._feed.name), size
            self._projections.fixed, self._viewed_at = projection, -math.inf
            self._tracker.frame_size, self._shift = size, np.zeros(2)
            self._end_tracks()
            self._counter.move_lines([line.points for line in self._lines])
        self._lookout.prepare(frame, request, self._lines)

    def update(self, seen: FrameResult) -> list[Event]:
        if seen.shift is not None:
            self._drift(seen.shift)
        if self._lines and (seen.shift is None or self._has_lost_a_line()):
            seen.fault = CAMERA_MOVED
            none = self._tracker.tracks[np.zeros(0, int)]
            self._lookout.update(seen, none, none, period=0)
            self._events = self.reset(Gap(CAMERA_MOVED, seen.frame.elapsed, seen.frame.time))
        else:
            # Zones do not go with a drift, and lines do.
            of_zones, seen.fault = seen.fault, CAMERA_MOVED if seen.is_roving else None
            self._follow(seen)
            seen.fault = of_zones or seen.fault
        seen.lines, seen.totals = self._lines, self._counter.totals.tolist()
        if self._lines:
            seen.keys["totals"] = {
                line.name: {"forward": forward, "backward": backward}
                | {"forward_name": line.forward, "backward_name": line.backward}
                for line, (forward, backward) in zip(self._lines, seen.totals, strict=True)
            }
        if self._zones.size_assumed and (self._lines or self._zones.ground):
            seen.keys["zones_size_assumed"] = True
        return self._settled()

    def _drift(self, shift: np.ndarray) -> None:
        """Keep the lines and the tracks on their ground."""
        offset, self._shift = shift - self._shift, shift
        if offset.any():
            self._lines = [replace(line, points=line.points + offset) for line in self._lines]
            self._tracker.shift(offset)
            self._counter.shift(offset)

    def _has_lost_a_line(self) -> bool:
        """Whether the middle of what was in the picture of any line has drifted out of it."""
        if not self._shift.any():
            return False
        drawn = ((line.points - self._shift).clip(0, self._size) for line in self._lines)
        middles = np.array([points.mean(axis=0) for points in drawn]) + self._shift
        return bool(((middles < 0) | (middles > self._size)).any())

    def _follow(self, seen: FrameResult) -> None:
        frame = seen.frame
        self._follow_clock(frame)
        tracks = self._tracker.update(self._objects(seen.result.scale), frame.elapsed)
        near = self._counter.near(tracks[tracks.seen == frame.elapsed], NEAR_A_LINE)
        if self._has_too_few_frames(near, frame):
            seen.fault = seen.fault or TOO_FEW_FRAMES
        self._reach(frame.elapsed, frame.time, sees=not (self._in_gap or seen.fault))
        self._step /= seen.skipped + 1
        self._lookout.update(seen, tracks, near, period=0 if self._in_gap else self._step)
        self._counted_at, self._in_gap = frame.elapsed, False
        seen.tracks, seen.paths = tracks, self._paths
        projection = self._projections.of(seen.result, bool(self._lines), self._shift)
        if projection is not None and seen.shift is not None and not seen.is_roving:
            self._paths.add(tracks, frame.elapsed, self._size, projection)
        if self._lines and frame.elapsed - self._viewed_at >= _VIEW_EVERY:
            self._viewed_at = frame.elapsed
            view = View.of(self._feed.name, seen, self._lines, self._classes, projection)
            self._events.append(view)
        self._moments[frame.number] = self._moment(seen)
        unshifted = replace(tracks, xy=tracks.xy - self._shift, origin=tracks.origin - self._shift)
        origins = self._vehicles.update(unshifted, frame.elapsed)
        settled = self._counter.update(tracks, frame.number, frame.elapsed)
        self._tracker.trace_back({track: xy + self._shift for track, xy in origins.items()})
        if self._crops:
            wanted = self._counter.pending | {(each.track, each.frame) for each in settled}
            self._crops.keep(seen, self._counter.near(tracks, 1), wanted)
        self._report(settled)

    def _moment(self, seen: FrameResult) -> _Moment:
        """A recording's frame is known by its pixels, since its name and its clock may change."""
        frame = seen.frame
        when = frame.elapsed if self._feed.has_own_time else frame.time
        mark = f"{when:.3f} {zlib.crc32(frame.pixels[::16, ::16].tobytes())}"
        return _Moment(frame.elapsed, frame.time, seen.fault, mark, Counter())

    def reset(self, gap: Gap) -> list[Event]:
        self._follow_clock(gap)
        # A part that a recording lacks begins where the frame before it ends.
        self._reach(gap.elapsed, gap.time, sees=self._sees and gap.until is not None)
        if gap.until is not None:
            self._reach(gap.until, gap.time, sees=False)
            self._step = 0.0  # no frame follows, if the recording ends here
        self._in_gap = True
        if self._elapsed - self._counted_at > _LONGEST_BLINK:
            self._end_tracks()
        return self._settled()

    def finish(self) -> list[Event]:
        self._end_tracks()
        if self._feed.has_own_time:
            self._intervals.cut(self._elapsed, self._step, self._sees, self._feed.has_no_clock)
        self._describe(self._intervals.close_all())
        return self._settled()

    def _objects(self, scale: float) -> Objects:
        objects = self._lookout.objects
        size = np.where(objects.size > 0, objects.size, self._usual_size / scale)
        return replace(objects, size=size)

    def _has_too_few_frames(self, near: Tracks, frame: Frame) -> bool:
        elapsed = frame.elapsed
        if not self._lines:
            return False
        if self._in_gap:  # every track may be new, through no fault of the rate
            return self._frame_rate.too_low
        if (step := elapsed - self._counted_at) <= LONGEST_STEP:
            self._frame_rate.update(near, step, frame.dropped)
        too_few = step > LONGEST_STEP or self._frame_rate.too_low
        if too_few and step > 0 and elapsed - self._warned_at > _QUIET:
            self._warned_at = elapsed
            log.warning(
                "%s: the frame rate, %.2g a second, is too low for the speeds seen, so crossings "
                "are missed; count more frames a second, or give a piped recording `source_fps`",
                *(self._feed.name, 1 / step),
            )
        return too_few

    def _follow_clock(self, item: Frame | Gap) -> None:
        offset = item.time - item.elapsed
        if not self._feed.has_own_time and abs(offset - self._intervals.offset) > _CLOCK_STEP:
            self._end_tracks()
            self._describe(self._intervals.close_all())
            self._intervals.offset = offset

    def _reach(self, elapsed: float, time: float, sees: bool) -> None:
        self._intervals.reach(elapsed, self._counted_at if sees else None)
        self._step = elapsed - self._elapsed or self._step
        self._time, self._elapsed, self._sees = time, elapsed, sees

    def _end_tracks(self) -> None:
        self._tracker.reset()
        self._report(self._counter.finish())
        self._vehicles.reset()

    def _report(self, crossings: list[Crossing]) -> None:
        for crossing in crossings:
            crossing.speed = self._paths.speed(crossing.track, crossing.time)
            line, name = self._lines[crossing.line], self._classes[crossing.class_id]
            moment = self._moments[crossing.frame]
            if moment.fault != CAMERA_MOVED:  # or it may well be a parked car
                self._intervals.add(crossing)
            own = moment.name(line, crossing.direction)
            names: Record = {"id": own, "vehicle": self._vehicles.name(crossing, own)}
            if self._crops:
                names["crop"] = self._crops.write((crossing.track, crossing.frame), own)
            self._events.append(LineCrossed(self._feed.name, line, crossing, name, moment, names))

    def _describe(self, intervals: list[Interval]) -> None:
        self._events += [
            IntervalEnded(self._feed, each, self._lines, self._classes, self._time, self._elapsed)
            for each in intervals
            if self._lines
        ]

    def _settled(self) -> list[Event]:
        """An interval waits for the crossings that may yet be reported in it."""
        earliest = self._counter.earliest
        self._describe(self._intervals.close(min(earliest, self._elapsed)))
        self._moments = {n: at for n, at in self._moments.items() if at.elapsed >= earliest}
        events, self._events = self._events, []
        return events
