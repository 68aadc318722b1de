"""Counting frame after frame: from video files, cameras, pipes, or any iterable of arrays."""

from edgecount_runtime.analytics.bays import DEFAULT_HOLD
from edgecount_runtime.analytics.intervals import DEFAULT_INTERVAL, flow_rows
from edgecount_runtime.analytics.stages import FrameResult, Request, Stage
from edgecount_runtime.streams.cameras import Camera, read_cameras
from edgecount_runtime.streams.fleet import watch_cameras
from edgecount_runtime.streams.options import DEFAULT_FROZEN_AFTER, DEFAULT_TIMEOUT, WatchOptions
from edgecount_runtime.streams.plans import check_cameras
from edgecount_runtime.video import Frame, Gap

__all__ = [
    "DEFAULT_FROZEN_AFTER",
    "DEFAULT_HOLD",
    "DEFAULT_INTERVAL",
    "DEFAULT_TIMEOUT",
    "Camera",
    "Frame",
    "FrameResult",
    "Gap",
    "Request",
    "Stage",
    "WatchOptions",
    "check_cameras",
    "flow_rows",
    "read_cameras",
    "watch_cameras",
]
