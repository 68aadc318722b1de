"""From a source of frames to a record for each, with gaps reported and never counted."""

import importlib
import logging
import math
import os
import threading
from collections.abc import Generator
from contextlib import ExitStack, closing
from datetime import datetime, timezone
from pathlib import Path
from typing import TYPE_CHECKING

from edgecount_runtime.counter import Counter
from edgecount_runtime.errors import BudgetError, EdgecountError, ImageError
from edgecount_runtime.images.arrays import frame_size
from edgecount_runtime.records import Record, count_record
from edgecount_runtime.streams.feeds import FrameSource, open_feed, read_feed
from edgecount_runtime.streams.frames import Feed, Frame, Gap
from edgecount_runtime.streams.smoothing import Smoother
from edgecount_runtime.system.memory import MIB, release_freed_memory

if TYPE_CHECKING:
    from edgecount_runtime.outputs.video import AnnotatedVideo

log = logging.getLogger(__name__)

DEFAULT_TIMEOUT = 5.0
# Bytes held outside the counter: for each pixel of a frame, and whatever its size.
_FRAMES = (9, 0)  # the one being counted, the newest, and the one arriving
_DECODER = (24, 16 * MIB)
_ENCODER = (24, 8 * MIB)


def watch(
    counter: Counter,
    source: FrameSource,
    pixel_format: str = "rgb",
    *,
    raw: str | None = None,
    live: bool | None = None,
    fps: float | None = None,
    smooth: float | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    points: bool = False,
    heatmaps: str | os.PathLike[str] | None = None,
    video: str | os.PathLike[str] | None = None,
    stop: threading.Event | None = None,
) -> Generator[Record, None, None]:
    """Yield a `count` record for each frame and a `gap` record for each loss, as `--json` prints.

    `source` is what the command takes, an iterable of arrays in `pixel_format`, or a function
    that connects and returns such an iterable, which is called again whenever that ends.
    Cameras, pipes and functions are `live` by default: frames that come too fast are dropped.
    """
    for name, value in (("fps", fps), ("smooth", smooth), ("timeout", timeout)):
        if value is not None and not (math.isfinite(value) and value > 0):
            raise EdgecountError(f"{name} must be above zero, not {value}")
    if points:
        counter.check_finds_points()
    with counter.charging("video"):
        importlib.import_module("cv2")
        feed = open_feed(source, pixel_format, raw, timeout)
    live = feed.live if live is None else live
    if live and feed.recorded:
        raise EdgecountError(f"{feed.name} is a file and cannot be live; give fps to skip frames")
    if fps and not (live or feed.recorded):
        raise EdgecountError("frames that carry no time cannot be taken at a rate; drop --fps")
    recorder = _start_video(Path(video), feed, fps) if video else None
    items = read_feed(feed, live, fps, timeout, stop or threading.Event())
    watcher = _Watcher(counter, feed, smooth, points, heatmaps, recorder)
    return watcher.records(items)


class _Watcher:
    def __init__(
        self,
        counter: Counter,
        feed: Feed,
        smooth: float | None,
        points: bool,
        heatmaps: str | os.PathLike[str] | None,
        video: "AnnotatedVideo | None",
    ) -> None:
        self._original = self._counter = counter
        self._feed, self._points, self._video = feed, points, video
        self._heatmaps = None if heatmaps is None else Path(heatmaps)
        self._smoother = Smoother(smooth) if smooth else None
        self._first_size: tuple[int, int] | None = None
        self._size: tuple[int, int] | None = None
        self._counted_any = self._in_gap = False

    def records(self, items: Generator[Frame | Gap, None, None]) -> Generator[Record, None, None]:
        with ExitStack() as stack:
            if self._video:
                stack.enter_context(closing(self._video))
            for item in stack.enter_context(closing(items)):
                yield self._gap(item) if isinstance(item, Gap) else self._count_or_gap(item)

    def _count_or_gap(self, frame: Frame) -> Record:
        size = frame_size(frame.pixels, self._feed.pixel_format)
        try:
            return self._count(frame, size)
        except (ImageError, BudgetError) as error:
            # At the start it is a mistake in the set-up. Later, the camera may yet change back.
            if not self._counted_any:
                raise
            return self._gap(Gap(str(error), frame.elapsed, frame.time))

    def _count(self, frame: Frame, size: tuple[int, int]) -> Record:
        if size != self._size:
            self._fit_to(size)
        heatmap = self._heatmaps and self._heatmaps / f"{frame.number:06d}.heatmap.jpg"
        result = self._counter.count(frame.pixels, self._feed.pixel_format, heatmap=heatmap)
        if self._in_gap:
            log.info("%s: counting again", self._feed.name)
        self._counted_any, self._in_gap = True, False
        record = count_record(self._counter, self._feed.name, result)
        record |= {"frame": frame.number, **_times(frame), "dropped": frame.dropped}
        if self._smoother:
            record = self._smoother.smoothed(record)
        if self._points and result.points is not None:
            record["points"] = result.points.round(2).tolist()
        if self._video:
            self._video.add(frame.pixels, self._feed.pixel_format, result, record)
        return record

    def _fit_to(self, size: tuple[int, int]) -> None:
        if self._size:
            log.warning(
                "%s: frames changed from %d×%d to %d×%d", self._feed.name, *self._size, *size
            )
        self._first_size = self._first_size or size
        holders = [_FRAMES] + [_DECODER] * self._feed.decoded + [_ENCODER] * bool(self._video)
        held = sum(per_pixel * size[0] * size[1] + fixed for per_pixel, fixed in holders)
        self._counter = self._original.for_frames(self._feed.name, self._first_size, size, held)
        self._size = size

    def _gap(self, gap: Gap) -> Record:
        if not self._in_gap:
            log.warning("%s: %s", self._feed.name, gap.reason.removeprefix(f"{self._feed.name}: "))
        self._in_gap = True
        release_freed_memory()  # what the last connection's decoder held
        if self._smoother:
            self._smoother.forget()
        if self._video:
            self._video.add_gap()
        head = {"type": "gap", "source": self._feed.name, "count": None}
        return head | {"reason": gap.reason, **_times(gap)}


def _times(item: Frame | Gap) -> Record:
    moment = datetime.fromtimestamp(item.time, timezone.utc).isoformat(timespec="milliseconds")
    return {"time": moment, "elapsed": round(item.elapsed, 6)}


def _start_video(path: Path, feed: Feed, fps: float | None) -> "AnnotatedVideo":
    from edgecount_runtime.outputs.video import AnnotatedVideo

    if path.exists() and Path(feed.name).exists() and path.samefile(feed.name):
        raise EdgecountError(f"{path} is the source itself; write the video to another file")
    return AnnotatedVideo(path, min(filter(None, (fps, feed.rate)), default=None))
