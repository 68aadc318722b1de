"""`watch`: from a source of frames to a record for each, with gaps reported and never counted."""

import importlib
import logging
import threading
from collections.abc import Generator
from dataclasses import replace
from pathlib import Path
from typing import Any

from edgecount_runtime.analytics.aerial import aerial_stage
from edgecount_runtime.analytics.bays import BayDebouncer
from edgecount_runtime.analytics.flow import Flow
from edgecount_runtime.analytics.smoothing import Smoother
from edgecount_runtime.analytics.stages import Stage
from edgecount_runtime.counting.counter import Counter
from edgecount_runtime.detection.result import Record
from edgecount_runtime.errors import EdgecountError
from edgecount_runtime.outputs.positions import PointKey
from edgecount_runtime.streams.options import WatchOptions
from edgecount_runtime.streams.session import Session
from edgecount_runtime.system.options import taking
from edgecount_runtime.video.feeds import FrameSource, open_feed, read_feed
from edgecount_runtime.video.frames import ASSUMED_RATE, VideoSource, warn_of_assumed_rate

log = logging.getLogger(__name__)


@taking(WatchOptions)
def watch(
    counter: Counter, source: FrameSource, pixel_format: str = "rgb", **keywords: Any
) -> Generator[Record, None, None]:
    """Count a stream, and yield the records that `edgecount watch --json` prints.

    Each frame gives a `count` record, and a camera that is lost or cannot see gives `gap` records.
    With lines among the counter's zones there are `crossing` and `flow` records too. The keywords
    are those of `WatchOptions`.

    Args:
        counter: From `load`.
        source: A video file, a device, an address, "-" for stdin, an iterable of arrays, or a
            function that connects and returns such an iterable, which is called again whenever
            that ends.
        pixel_format: Of the arrays: "rgb", "bgr", "grey", "nv12" or "i420".
    """
    if not isinstance(counter, Counter):
        raise EdgecountError("watch() takes a counter and then a source; call load() for one")
    options = WatchOptions(**keywords)
    with counter.budget.charging("video"):
        importlib.import_module("cv2")
        feed = open_feed(source, pixel_format, options.raw, options.timeout, options.source_fps)
    live = feed.live and not options.source_fps if options.live is None else options.live
    has_lines = bool(counter.zones and counter.zones.lines)
    feed = _checked_times(feed, live, options.fps, has_lines)

    stages = _built_in_stages(counter, feed, options)
    last = [_start_video(Path(options.video), feed, options.fps)] if options.video else []
    aerial = aerial_stage(counter, feed, options.mavlink, options.focal_length)
    stages += [*filter(None, [aerial]), *options.stages, *last]
    from edgecount_runtime.analytics.health import CameraHealth

    frozen_after = options.frozen_after if live or feed.reconnects else None
    health = None if options.count_blind else CameraHealth(feed.pixel_format, frozen_after)
    pictures = None if options.heatmaps is None else Path(options.heatmaps)
    session = Session(counter, feed, stages, health, pictures, options.reuse)
    stop = options.stop or threading.Event()
    return session.records(read_feed(feed, live, options.fps, options.timeout, stop))


def _checked_times(
    feed: VideoSource, live: bool, fps: float | None, has_lines: bool
) -> VideoSource:
    if live and feed.recorded:
        raise EdgecountError(f"{feed.name} is a file and cannot be live; give `fps` to skip frames")
    if live or feed.has_own_time:
        return feed
    if fps:
        raise EdgecountError(
            "frames that carry no time cannot be taken at a rate; give `source_fps`, or drop `fps`"
        )
    if has_lines and not feed.live:  # or the crossings would depend on this machine's speed
        warn_of_assumed_rate(feed.name, ASSUMED_RATE)
        return replace(feed, rate=ASSUMED_RATE)
    if has_lines and not feed.reconnects:
        log.warning("%s is timed by the clock; for a recording, give `source_fps`", feed.name)
    return feed


def _built_in_stages(counter: Counter, feed: VideoSource, options: WatchOptions) -> list[Stage]:
    from edgecount_runtime.analytics.movement import MovementCheck

    zones = counter.zones
    has_lines = bool(zones and zones.lines)
    has_spaces = bool(zones and any(zone.capacity for zone in zones.zones))
    stages: list[Stage] = []
    if has_lines:
        stages.append(Flow(counter, feed, options.interval))
    if has_spaces:
        stages.append(BayDebouncer(options.hold, feed.has_own_time))
    if has_lines or has_spaces:
        stages.append(MovementCheck(feed.name))
    if options.smooth:
        stages.append(Smoother(options.smooth))
    if options.points:
        counter.check_finds_points()
        stages.append(PointKey())
    return stages


def _start_video(path: Path, feed: VideoSource, fps: float | None) -> Stage:
    from edgecount_runtime.outputs.video import AnnotatedVideo

    if path.exists() and Path(feed.name).exists() and path.samefile(feed.name):
        raise EdgecountError(f"{path} is the source itself; write the video to another file")
    return AnnotatedVideo(path, min(filter(None, (fps, feed.rate)), default=None))
