"""Traffic flow: the stage that tracks objects, and reports crossings and their totals."""

import logging
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from edgecount_runtime.analytics import Crossing, LineCounter, Tracker, Tracks
from edgecount_runtime.analytics.intervals import Interval, Intervals
from edgecount_runtime.analytics.stages import Event, FrameResult, Request, Stage
from edgecount_runtime.analytics.tracker import LONGEST_STEP
from edgecount_runtime.counting.counter import Counter
from edgecount_runtime.detection.collectors import AllObjects
from edgecount_runtime.detection.result import Record
from edgecount_runtime.errors import EdgecountError
from edgecount_runtime.geometry.objects import Objects
from edgecount_runtime.images.arrays import frame_size
from edgecount_runtime.outputs.times import time_keys
from edgecount_runtime.video.frames import Frame, Gap, VideoSource
from edgecount_runtime.zones import Line

log = logging.getLogger(__name__)

WEAK_SHARE = 0.4  # of the model's threshold: the score from which a detection may carry a track on
_USUAL_SIZE = 32.0  # of the network's pixels, for a model that states no sizes at all
_LONGEST_BLINK = 0.5  # seconds of gap that tracks outlive
_CLOCK_STEP = 1.0  # seconds; more is the clock being set


@dataclass(frozen=True)
class LineCrossed:
    source: str
    line: Line
    crossing: Crossing
    class_name: str
    time: float

    def to_record(self) -> Record:
        line, crossing = self.line, self.crossing
        return {
            "type": "crossing",
            "source": self.source,
            "line": line.name,
            "direction": line.forward if crossing.direction > 0 else line.backward,
            "track": crossing.track,
            "class": self.class_name,
            "frame": crossing.frame,
            **time_keys(self.time, crossing.time),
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
        figures = self.interval.describe(self.lines, self.classes, self.feed.has_own_time)
        head = {"type": "flow", "source": self.feed.name}
        return head | figures | time_keys(self.time, self.elapsed)


class Flow(Stage):
    """Counts what crosses the lines of a counter's zones, for each `interval` seconds."""

    def __init__(self, counter: Counter, feed: VideoSource, interval: float) -> None:
        manifest = counter.bundle.manifest
        if manifest.object_locator is None:
            raise EdgecountError(
                f"{counter.bundle.name} sums a density map and finds no positions, so it cannot "
                "count lines; export it again, from its name or a checkpoint with a score map"
            )
        assert counter.zones
        self._zones, self._lines, self._size = counter.zones, counter.zones.lines, (0, 0)
        self._feed, self._classes = feed, counter.classes
        threshold = manifest.object_locator.threshold
        self._found = AllObjects(WEAK_SHARE * threshold)
        self._usual_size = manifest.object_size[1] if manifest.object_size else _USUAL_SIZE
        self._tracker = Tracker(threshold, len(self._classes), self._size)
        long = [index for index, row in enumerate(manifest.class_table) if row.long]
        self._counter = LineCounter([line.points for line in self._lines], long)
        self._intervals, self._pace = Intervals(interval, 0), _Pace(feed.name)
        self._time = self._elapsed = self._step = 0.0  # of the last frame or gap
        self._counted_at, self._in_gap = -math.inf, True
        self._recent: dict[int, tuple[float, float]] = {}  # by frame: its elapsed time and time
        self._events: list[Event] = []

    def prepare(self, frame: Frame, request: Request) -> None:
        request.collectors.append(self._found)
        size = frame_size(frame.pixels, self._feed.pixel_format)
        if size != self._size:
            self._zones = self._zones.drawn_on(size)
            self._lines, self._size = self._zones.lines_on(size, self._feed.name), size
            self._tracker.frame_size = size
            self._end_tracks()
            self._counter.move_lines([line.points for line in self._lines])

    def update(self, seen: FrameResult) -> list[Event]:
        frame, step = seen.frame, seen.frame.elapsed - self._counted_at
        self._reach(frame, seen=not self._in_gap and step <= LONGEST_STEP)
        self._recent[frame.number] = (frame.elapsed, frame.time)
        tracks = self._tracker.update(self._objects(seen.result.scale), frame.elapsed)
        self._report(self._counter.update(tracks, frame.number, frame.elapsed))
        if not self._in_gap:
            self._pace.check(tracks, frame.elapsed, step)
        self._counted_at, self._in_gap = frame.elapsed, False
        seen.lines, seen.totals, seen.tracks = self._lines, self._counter.totals.tolist(), tracks
        seen.keys["totals"] = {
            line.name: {"forward": forward, "backward": backward}
            | {"forward_name": line.forward, "backward_name": line.backward}
            for line, (forward, backward) in zip(self._lines, seen.totals, strict=True)
        }
        return self._settled()

    def reset(self, gap: Gap) -> list[Event]:
        self._reach(gap, seen=False)
        self._in_gap = True
        if gap.elapsed - self._counted_at > _LONGEST_BLINK:
            self._end_tracks()
        return self._settled()

    def finish(self) -> list[Event]:
        self._end_tracks()
        if self._feed.has_own_time:
            seen = not self._in_gap and self._step <= LONGEST_STEP
            self._intervals.cut(self._elapsed, self._step, seen)
        self._describe(self._intervals.close_all())
        return self._settled()

    def _objects(self, scale: float) -> Objects:
        objects = self._found.objects or Objects.of()
        size = np.where(objects.size > 0, objects.size, self._usual_size / scale)
        return replace(objects, size=size)

    def _reach(self, item: Frame | Gap, seen: bool) -> None:
        offset = 0 if self._feed.has_own_time else item.time - item.elapsed
        if abs(offset - self._intervals.offset) > _CLOCK_STEP:
            self._end_tracks()
            self._describe(self._intervals.close_all())
            self._intervals.offset = offset
        self._intervals.reach(item.elapsed, self._counted_at if seen else None)
        self._step = item.elapsed - self._elapsed or self._step
        self._time, self._elapsed = item.time, item.elapsed

    def _end_tracks(self) -> None:
        self._tracker.reset()
        self._report(self._counter.finish())

    def _report(self, crossings: list[Crossing]) -> None:
        for crossing in crossings:
            self._intervals.add(crossing)
            line, name = self._lines[crossing.line], self._classes[crossing.class_id]
            time = self._recent[crossing.frame][1]
            self._events.append(LineCrossed(self._feed.name, line, crossing, name, time))

    def _describe(self, intervals: list[Interval]) -> None:
        self._events += [
            IntervalEnded(self._feed, each, self._lines, self._classes, self._time, self._elapsed)
            for each in intervals
        ]

    def _settled(self) -> list[Event]:
        """An interval waits for the crossings that may yet be reported in it."""
        earliest = self._counter.earliest
        self._describe(self._intervals.close(min(earliest, self._elapsed)))
        self._recent = {frame: at for frame, at in self._recent.items() if at[0] >= earliest}
        events, self._events = self._events, []
        return events


class _Pace:
    """Warns, at most once an hour, when objects move too far from one frame to the next."""

    _SLOW_STEP = 0.3  # seconds; fast traffic is then never followed, and so never measured
    _FARTHEST, _FARTHEST_IF_SLOW = 1.3, 0.5  # of an object's sizes
    _ENOUGH = 5.0

    def __init__(self, name: str) -> None:
        self._name, self._evidence, self._quiet_until = name, 0.0, 0.0

    def check(self, tracks: Tracks, elapsed: float, step: float) -> None:
        found, slow = tracks.seen == elapsed, step > self._SLOW_STEP
        moves = tracks.speed[found & tracks.confirmed] * step
        too_far = (moves > (self._FARTHEST_IF_SLOW if slow else self._FARTHEST)).any()
        unrecognised = slow and (found & (tracks.hits == 1)).any()
        self._evidence = max(self._evidence + (1 if too_far or unrecognised else -0.25), 0)
        if self._evidence >= self._ENOUGH and elapsed >= self._quiet_until:
            self._evidence, self._quiet_until = 0.0, elapsed + 3600
            log.warning(
                "%s: the frame rate, %.2g a second, is too low for the speeds seen, so crossings "
                "may be missed; count more frames a second, or use a wider view",
                *(self._name, 1 / step),
            )
        self._evidence = min(self._evidence, self._ENOUGH)
