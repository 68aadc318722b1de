"""`watch`: from a source of frames to a record for each, with gaps reported and never counted."""

import importlib
import threading
from collections.abc import Generator, Sequence
from pathlib import Path
from typing import Any

from edgecount_runtime.analytics.aerial import aerial_stage
from edgecount_runtime.analytics.bays import BayDebouncer
from edgecount_runtime.analytics.flow import CropKeeper, Flow
from edgecount_runtime.analytics.home_view import HomeViewFile
from edgecount_runtime.analytics.smoothing import Smoother
from edgecount_runtime.analytics.stages import FrameResult, Stage
from edgecount_runtime.counting.counter import Counter
from edgecount_runtime.detection.result import Record
from edgecount_runtime.errors import EdgecountError
from edgecount_runtime.streams.delivery import Delivery
from edgecount_runtime.streams.options import WatchOptions
from edgecount_runtime.streams.progress import with_progress
from edgecount_runtime.streams.session import Session
from edgecount_runtime.system import parse_size
from edgecount_runtime.system.options import taking
from edgecount_runtime.telemetry import find_subtitles
from edgecount_runtime.video import (
    LONGEST_KEY_STEP,
    Decoding,
    FrameSource,
    Sampler,
    VideoSource,
    open_feed,
    read_feed,
)
from edgecount_runtime.zones import Zones


@taking(WatchOptions)
def watch(
    counter: Counter, source: FrameSource, pixel_format: str = "rgb", **keywords: Any
) -> Generator[Record, None, None]:
    """Count a stream, and yield the records that `edgecount watch --json` prints.

    Each frame that is counted gives a `count` record, and a camera that is lost or cannot see
    gives `gap` records. With lines among the counter's zones there are `crossing` and `flow`
    records too. The keywords are those of `WatchOptions`.

    Args:
        counter: From `load`.
        source: A video file, a list or a folder of videos or stills that are one recording, a
            device, an address, "-" for stdin, an iterable of arrays, or a function that connects
            and returns such an iterable, which is called again whenever that ends.
        pixel_format: Of the arrays: "rgb", "bgr", "grey", "nv12" or "i420".
    """
    if not isinstance(counter, Counter):
        raise EdgecountError("watch() takes a counter and then a source; call load() for one")
    options = WatchOptions(**keywords)
    delivery = Delivery(options, counter.budget)
    decoding = Decoding(counter.zones.size if counter.zones else None)
    with counter.budget.charging("video"):
        importlib.import_module("cv2")
        feed = open_feed(
            *(source, pixel_format, options.raw, options.timeout, options.source_fps, decoding),
            *(options.start, options.time_zone, options.video),
        )
    if options.output and feed.files:
        from edgecount_runtime.streams.resuming import as_first_named

        feed = as_first_named(counter, feed, options)
    live = feed.live and not options.source_fps if options.live is None else options.live
    has_lines = bool(counter.zones and counter.zones.lines)
    _check_times(feed, live, options.fps, has_lines or bool(options.tracks))
    if options.crops and not has_lines:
        raise EdgecountError("`crops` keeps a picture of each crossing; give `zones` with a line")

    files, crops = _file_stages(counter, feed, live, options)
    built_in = _built_in_stages(counter, feed, live, options, crops)
    camera = (options.focal_length, options.height, options.gimbal, options.gimbal_frame)
    aerial = aerial_stage(counter.scaling, counter.budget, feed, options.mavlink, *camera)
    if aerial:  # speeds need its pose
        built_in = sorted([*built_in, aerial], key=lambda stage: isinstance(stage, Flow))
    stages = [*built_in, *options.stages, *files, *delivery.stages(feed.name)]
    decoding.keys_only = _keys_will_do(stages, options)
    from edgecount_runtime.analytics.health import CameraHealth

    frozen_after = options.frozen_after if live or feed.reconnects else None
    health = None if options.count_blind else CameraHealth(feed.pixel_format, frozen_after)
    stop = options.stop or threading.Event()
    sampler = Sampler(options.fps)
    # Where frames carry no time, the choice among them would follow this machine's speed.
    told = sampler if live or feed.has_own_time else None
    session = Session(counter, feed, stages, health, told, options.every_frame, options.reuse)
    items = read_feed(feed, live, sampler, options.timeout, stop)
    items = with_progress(feed, items, wants_clock=bool(options.output))
    if not (options.output or (options.store and feed.files)):
        return delivery.of_one(feed.name, counter, session.records(items))
    from edgecount_runtime.streams.resuming import RecordFile, StoredRun

    kept = [session, sampler, feed.place, *built_in]
    run = (RecordFile if options.output else StoredRun)(counter, feed, options, kept, stages)
    records = run.records(session.records, items, stop)
    return delivery.of_one(feed.name, counter, records)


def _keys_will_do(stages: Sequence[Stage], options: WatchOptions) -> bool:
    """For spaces alone, where several key frames must agree before a change is believed."""
    if options.fps or options.source_fps or options.every_frame:
        return False
    if any(stage.every_frame or isinstance(stage, Flow) for stage in stages):
        return False
    has_spaces = any(isinstance(stage, BayDebouncer) for stage in stages)
    return has_spaces and options.hold >= 2 * LONGEST_KEY_STEP


def _check_times(feed: VideoSource, live: bool, fps: float | None, has_lines: bool) -> None:
    if live and feed.recorded:
        raise EdgecountError(f"{feed.name} is a file and cannot be live; give `fps` to skip frames")
    if live or feed.has_own_time:
        return
    if fps:
        raise EdgecountError(
            "frames that carry no time cannot be taken at a rate; give `source_fps`, or drop `fps`"
        )
    if has_lines and not feed.reconnects:  # or the crossings would depend on this machine's speed
        raise EdgecountError(
            "frames that carry no time cannot be tracked; give their rate, `source_fps`"
        )


def _built_in_stages(
    counter: Counter, feed: VideoSource, live: bool, options: WatchOptions, crops: CropKeeper | None
) -> list[Stage]:
    from edgecount_runtime.analytics.movement import MovementCheck  # it imports OpenCV

    stages: list[Stage] = []
    if zones := counter.zones or (Zones(None, []) if options.tracks else None):
        has_spaces, has_gsd = any(zone.capacity for zone in zones.zones), bool(counter.scaling.gsd)
        in_flight = options.mavlink or any(map(find_subtitles, feed.files))
        # A plain zone or a line may be meant as a part of the picture, wherever the camera points.
        lines_stay = zones.lines and (zones.ground or not options.count_blind)
        plain_zones_stay = zones.zones and not (in_flight or options.count_blind)
        in_metres = options.tracks and (zones.ground or has_gsd)
        if lines_stay or has_spaces or plain_zones_stay or in_metres:
            follows = bool(zones.lines or in_metres)
            # A program's frames have no name, so only a zones file tells which camera they are.
            is_known = zones.path or (counter.zones and feed.name != "frames")
            is_fixed = (live or feed.reconnects) and is_known and not in_flight
            home = HomeViewFile(feed.name, zones) if is_fixed else None
            stages.append(MovementCheck(feed.name, zones.zones, follows, home))
        if zones.lines or options.tracks:
            stages.append(Flow(counter.detector, zones, feed, options.interval, has_gsd, crops))
        if has_spaces:
            stages.append(BayDebouncer(options.hold, feed.has_no_clock))
    if options.smooth:
        stages.append(Smoother(options.smooth))
    if options.points:
        counter.check_finds_points()
        stages.append(_PointKey())
    return stages


class _PointKey(Stage):
    """Adds `points`, a list of x and y, to each record."""

    def update(self, seen: FrameResult) -> None:
        if seen.result.points is not None:
            seen.keys["points"] = seen.result.points.round(2).tolist()


def _file_stages(
    counter: Counter, feed: VideoSource, live: bool, options: WatchOptions
) -> tuple[list[Stage], CropKeeper | None]:
    """With the one among them that keeps crops."""
    if not any(
        (options.video, options.heatmaps, options.point_files, options.tracks, options.crops)
    ):
        return [], None
    from edgecount_runtime.outputs import (
        DEFAULT_MAX_DISK,
        AnnotatedVideo,
        Crops,
        HeatMapFiles,
        PointFiles,
        TrackFile,
    )

    size = options.max_disk or (DEFAULT_MAX_DISK if live or feed.live else None)
    cap, bundle = None if size is None else parse_size(size), counter.bundle
    stages: list[Stage] = []
    if options.heatmaps:
        stages.append(HeatMapFiles(Path(options.heatmaps), cap, bundle.manifest.licence))
    if options.point_files:
        counter.check_finds_points()
        stages.append(PointFiles(Path(options.point_files), bundle, options.overwrite, cap))
    if options.video:
        rate = min(filter(None, (options.fps, feed.rate)), default=None)
        stages.append(AnnotatedVideo(Path(options.video), rate, bundle.manifest.licence, cap))
    if options.tracks:
        stages.append(TrackFile(Path(options.tracks), counter.classes, options.overwrite, cap))
    crops = Crops(Path(options.crops), cap) if options.crops else None
    return [*stages, *filter(None, [crops])], crops
