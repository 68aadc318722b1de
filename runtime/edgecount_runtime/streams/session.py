"""One run over a stream: each frame is judged, counted and passed through the stages."""

import logging
import math
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from typing import TYPE_CHECKING

from edgecount_runtime.analytics.stages import Event, FrameResult, Request, Stage
from edgecount_runtime.counting.counter import Counter
from edgecount_runtime.counting.pipeline import Wanted
from edgecount_runtime.counting.records import count_record
from edgecount_runtime.counting.stream import StreamCounter
from edgecount_runtime.detection.result import Record
from edgecount_runtime.errors import BudgetError, EdgecountError, ImageError
from edgecount_runtime.images.arrays import frame_size
from edgecount_runtime.system.memory import MIB, release_freed_memory
from edgecount_runtime.system.times import time_keys
from edgecount_runtime.video import Frame, Gap, Sampler, VideoSource

if TYPE_CHECKING:
    from edgecount_runtime.analytics.health import CameraHealth

log = logging.getLogger(__name__)

_CHECKS_MEMORY = 4 * MIB  # the samples that frames are judged on


class Session:
    """Turns a source's frames and gaps into records. Without `health`, no frame is a gap.

    `sampler` is told how many frames the stages need. The rest are as for `watch`.
    """

    def __init__(
        self,
        counter: Counter,
        feed: VideoSource,
        stages: Sequence[Stage],
        health: "CameraHealth | None",
        sampler: Sampler | None = None,
        every_frame: bool = False,
        reuse: bool = False,
    ) -> None:
        self._counter, self._stream = counter, StreamCounter(counter, feed.name)
        self._whole = every_frame or any(stage.every_frame for stage in stages)
        self._reuse, self._sampler = reuse or not self._whole, sampler or Sampler()
        self._feed, self._stages, self._health = feed, stages, health
        self._counted_any = self._in_gap = False
        self._number = 0  # of the last frame that was counted

    def records(self, items: Generator[Frame | Gap, None, None]) -> Generator[Record, None, None]:
        with ExitStack() as stack:
            for stage in self._stages:
                stack.callback(stage.close)
            engine = self._counter.engine
            stack.callback(setattr, engine, "streaming", engine.streaming)
            engine.streaming = True
            try:
                for item in stack.enter_context(closing(items)):
                    yield from self._gap(item) if isinstance(item, Gap) else self._frame(item)
            except EdgecountError:
                yield from self._finish()  # what was counted until then is not lost
                raise
            yield from self._finish()

    def _frame(self, frame: Frame) -> list[Record]:
        try:
            self._fit_to(frame)
            # With no room left, counting refuses at once, before the decoder fills the memory.
            has_room = self._stream.budget.room > 0
            reason = self._health.gap_reason(frame) if self._health and has_room else None
            seen = None if reason else self._count(frame)
        except (ImageError, BudgetError) as error:
            # At the start it is a mistake in the set-up. Later, the camera may yet change back.
            if not self._counted_any:
                raise
            seen, reason = None, str(error)
        if seen is None:
            return self._gap(Gap(str(reason), frame.elapsed, frame.time, frame.number))
        if self._in_gap:
            log.info("%s: counting again", self._feed.name)
        self._counted_any, self._in_gap = True, False
        events = [stage.update(seen) for stage in self._stages]
        self._sampler.needed = math.inf if self._whole else seen.rate or math.inf
        record = count_record(self._counter, self._feed.name, seen.result)
        record |= {"frame": frame.number, **self._times(frame)}
        record |= {"dropped": frame.dropped} | ({"fault": seen.fault} if seen.fault else {})
        record |= {"file": str(frame.origin.path)} if frame.origin else {}
        record |= {"decoder": frame.decoder} if frame.decoder else {}
        return [record | seen.keys, *_records(events)]

    def _count(self, frame: Frame) -> FrameResult:
        request, pixel_format = (
            Request(whole=self._whole, reuse=self._reuse),
            self._feed.pixel_format,
        )
        for stage in self._stages:
            stage.prepare(frame, request)
        wanted = Wanted(collectors=request.collectors, area=request.area)
        elapsed = frame.elapsed if request.reuse else None
        scale = (request.scale, request.gsd)
        result = self._stream.count(frame.pixels, pixel_format, wanted, *scale, elapsed)
        if self._reuse and result.reused is None:
            result = replace(result, reused=0.0)
        skipped = max(frame.number - self._number - 1, 0) if self._sampler.is_sparing else 0
        self._number = frame.number
        grey = self._health.grey if self._health else None
        return FrameResult(frame, pixel_format, result, grey=grey, skipped=skipped)

    def _fit_to(self, frame: Frame) -> None:
        name, size = self._feed.name, frame_size(frame.pixels, self._feed.pixel_format)
        # The frame in hand and the one arriving, and from a live source the newest as well.
        held = (9 if self._feed.live else 6) * size[0] * size[1] + frame.decoder_memory
        held += _CHECKS_MEMORY + sum(stage.memory(*size) for stage in self._stages)
        if (last := self._stream.size) and size != last:
            log.warning("%s: frames changed from %d×%d to %d×%d", name, *last, *size)
        self._stream.fit(size, held)

    def _gap(self, gap: Gap) -> list[Record]:
        name, zones = self._feed.name, self._counter.zones
        if not self._in_gap:
            log.warning("%s: %s", name, gap.reason.removeprefix(f"{name}: "))
        self._in_gap, self._sampler.needed = True, math.inf
        record: Record = {"type": "gap", "source": name, "count": None, "reason": gap.reason}
        record |= self._times(gap)
        if gap.until is not None:
            record["until"] = round(gap.until, 6)
        if gap.frame is None:
            release_freed_memory()  # what the last connection's decoder held
        else:
            record["frame"] = gap.frame
        if capacity := zones and sum(int(zone.capacity or 0) for zone in zones.zones):
            record["spaces"] = unknown_spaces(capacity)
        return [record, *_records(stage.reset(gap) for stage in self._stages)]

    def _times(self, item: Frame | Gap) -> Record:
        keys = time_keys(item.time, item.elapsed)
        keys |= self._feed.clock.to_record() if self._feed.clock else {}
        return keys | {"recorded": True} if self._feed.has_own_time else keys

    def _finish(self) -> Iterator[Record]:
        return _records(stage.finish() for stage in self._stages)


def unknown_spaces(capacity: int) -> Record:
    return {"capacity": capacity, "taken": 0, "free": 0, "unknown": capacity}


def _records(events: Iterable[Sequence[Event] | None]) -> Iterator[Record]:
    return (event.to_record() for some in events for event in some or ())
