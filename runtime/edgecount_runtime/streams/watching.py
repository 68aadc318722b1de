"""`watch`: from a source of frames to a record for each, with gaps reported and never counted."""

import importlib
import logging
import os
import threading
from collections.abc import Generator, Sequence
from dataclasses import replace
from pathlib import Path

from edgecount_runtime.analytics.aerial import aerial_stage
from edgecount_runtime.analytics.bays import DEFAULT_HOLD, BayDebouncer
from edgecount_runtime.analytics.flow import Flow
from edgecount_runtime.analytics.intervals import DEFAULT_INTERVAL
from edgecount_runtime.analytics.smoothing import Smoother
from edgecount_runtime.analytics.stages import Stage
from edgecount_runtime.counting.counter import Counter
from edgecount_runtime.detection.result import Record
from edgecount_runtime.errors import EdgecountError
from edgecount_runtime.outputs.positions import PointKey
from edgecount_runtime.streams.session import Session
from edgecount_runtime.system.arguments import check_event, check_path, check_positive, check_text
from edgecount_runtime.video.feeds import FrameSource, open_feed, read_feed
from edgecount_runtime.video.frames import ASSUMED_RATE, VideoSource, warn_of_assumed_rate

log = logging.getLogger(__name__)

DEFAULT_TIMEOUT = 5.0
DEFAULT_FROZEN_AFTER = 30.0
_SHORTEST_INTERVAL = 0.1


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
    source_fps: float | None = None,
    interval: float = DEFAULT_INTERVAL,
    hold: float = DEFAULT_HOLD,
    count_blind: bool = False,
    frozen_after: float = DEFAULT_FROZEN_AFTER,
    reuse: bool = False,
    stages: Sequence[Stage] = (),
    mavlink: str | None = None,
    focal_length: float | None = None,
) -> Generator[Record, None, None]:
    """Count a stream, and yield the records that `edgecount watch --json` prints.

    Each frame gives a `count` record, and a camera that is lost or cannot see gives `gap` records.
    With lines among the counter's zones there are `crossing` and `flow` records too.

    Args:
        counter: From `load`.
        source: A video file, a device, an address, "-" for stdin, an iterable of arrays, or a
            function that connects and returns such an iterable, which is called again whenever
            that ends.
        pixel_format: Of the arrays: "rgb", "bgr", "grey", "nv12" or "i420".
        raw: The source is raw frames of this format and size, such as "nv12:1920x1080".
        live: Whether frames that come too fast are dropped. By default they are for cameras, pipes
            and functions.
        fps: Count at most this many frames a second.
        smooth: Average the counts over this many seconds.
        timeout: Report a gap when no frame comes for this many seconds.
        points: Add each frame's positions to its record, as `points`.
        heatmaps: A folder to write a picture of each frame to.
        video: An annotated video to write: .mp4, .mkv or .avi.
        stop: Set it to end the run after the frame in hand, with the last `flow` record.
        source_fps: The frame rate of a recording that has no time stamps, or wrong ones.
        interval: The seconds that each `flow` record covers.
        hold: The seconds that a space must look taken or free before it is reported so.
        count_blind: Count frames that are black, covered, garbled or frozen, like any other.
        frozen_after: The seconds after which a live picture that never changes is a gap.
        reuse: For a fixed camera: run the network only where the picture has changed.
        stages: Your own, which see each frame after the built-in ones and before the video.
        mavlink: An autopilot's address, such as "udpin:127.0.0.1:14550". Its pose gives each frame
            a scale and a place, and it is sent the count. A video's .SRT file gives the same.
        focal_length: That camera's lens in millimetres, as a 35 mm equivalent.
    """
    if not isinstance(counter, Counter):
        raise EdgecountError("watch() takes a counter and then a source; call load() for one")
    numbers = {"fps": fps, "smooth": smooth, "timeout": timeout, "source_fps": source_fps}
    numbers |= {"interval": interval, "hold": hold or None, "frozen_after": frozen_after}
    for name, value in numbers.items():
        check_positive(name, value)
    if interval < _SHORTEST_INTERVAL:
        raise EdgecountError(f"`interval` must be at least {_SHORTEST_INTERVAL} s, not {interval}")
    check_positive("focal_length", focal_length)
    check_text("raw", raw)
    check_text("mavlink", mavlink)
    check_path("heatmaps", heatmaps)
    check_path("video", video)
    check_event("stop", stop)
    with counter.charging("video"):
        importlib.import_module("cv2")
        feed = open_feed(source, pixel_format, raw, timeout, source_fps)
    live = feed.live and not source_fps if live is None else live
    feed = _checked_times(feed, live, fps, has_lines=bool(counter.zones and counter.zones.lines))

    steps = _built_in_stages(counter, feed, smooth, points, interval, hold)
    last = [_start_video(Path(video), feed, fps)] if video else []
    aerial = aerial_stage(counter, feed, mavlink, focal_length)
    steps += [*filter(None, [aerial]), *stages, *last]
    from edgecount_runtime.analytics.health import CameraHealth

    may_freeze = live or feed.reconnects
    sight = (
        None
        if count_blind
        else CameraHealth(feed.pixel_format, frozen_after if may_freeze else None)
    )
    pictures = None if heatmaps is None else Path(heatmaps)
    session = Session(counter, feed, steps, sight, pictures, reuse)
    return session.records(read_feed(feed, live, fps, timeout, stop or threading.Event()))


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


def _built_in_stages(
    counter: Counter,
    feed: VideoSource,
    smooth: float | None,
    points: bool,
    interval: float,
    hold: float,
) -> list[Stage]:
    from edgecount_runtime.analytics.movement import MovementCheck

    zones = counter.zones
    has_lines = bool(zones and zones.lines)
    has_spaces = bool(zones and any(zone.capacity for zone in zones.zones))
    stages: list[Stage] = []
    if has_lines:
        stages.append(Flow(counter, feed, interval))
    if has_spaces:
        stages.append(BayDebouncer(hold, feed.has_own_time))
    if has_lines or has_spaces:
        stages.append(MovementCheck(feed.name))
    if smooth:
        stages.append(Smoother(smooth))
    if points:
        counter.check_finds_points()
        stages.append(PointKey())
    return stages


def _start_video(path: Path, feed: VideoSource, fps: float | None) -> Stage:
    from edgecount_runtime.outputs.video import AnnotatedVideo

    if path.exists() and Path(feed.name).exists() and path.samefile(feed.name):
        raise EdgecountError(f"{path} is the source itself; write the video to another file")
    return AnnotatedVideo(path, min(filter(None, (fps, feed.rate)), default=None))
