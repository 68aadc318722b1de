"""The options of `watch`."""

import threading
from collections.abc import Sequence
from datetime import datetime
from typing import Annotated

from msgspec import Meta

from edgecount_runtime.analytics.bays import DEFAULT_HOLD
from edgecount_runtime.analytics.intervals import DEFAULT_INTERVAL
from edgecount_runtime.analytics.stages import Stage
from edgecount_runtime.store import DEFAULT_KEEP
from edgecount_runtime.system.options import (
    FileName,
    NotNegative,
    Options,
    PathName,
    Positive,
    Text,
    Whole,
    wrong_argument,
)
from edgecount_runtime.telemetry import GimbalFrame

DEFAULT_TIMEOUT = 5.0
DEFAULT_FROZEN_AFTER = 30.0

_Interval = Annotated[float, Meta(ge=0.1, le=1e9, description="at least 0.1 s, and under 30 years")]


class WatchOptions(Options, frozen=True, kw_only=True):
    """How a stream is read, and what is made of it.

    Attributes:
        raw: The source is raw frames of this format and size, such as "nv12:1920x1080".
        live: Whether frames that come too fast are dropped. By default they are for cameras, pipes
            and functions.
        fps: Count at most this many frames a second.
        smooth: Average the counts over this many seconds.
        timeout: Report a gap when no frame comes for this many seconds.
        points: Add each frame's positions to its record, as `points`.
        heatmaps: A folder to write a picture of each frame to.
        video: An annotated video to write: .mp4, .mkv or .avi. If it exists, the new one is dated.
        point_files: A folder to write each frame's objects to, as labels.
        tracks: A CSV file to write each track's boxes, places and speeds to. If it exists, the new
            one is dated.
        crops: A folder to write a picture of each crossing to.
        overwrite: Let those and `output` replace an earlier run's, even if somebody has corrected
            them.
        max_disk: What each of those outputs may take, such as "500M"; its oldest files then
            go. By default that is 4G for a camera or a pipe, and a recording's are all kept.
        stop: Set it to end the run after the frame in hand, with the last `flow` record.
        source_fps: The frame rate of a recording that has no time stamps, or wrong ones.
        start: When a recording began, in ISO 8601. By default its tag or its name says.
        time_zone: Such as "Europe/London", for times that state none. By default this machine's.
        output: A file to write the records to, as JSON Lines. If a recording's count was killed or
            stopped, the same call goes on with it, and yields only what the file still lacks.
        interval: The seconds that each `flow` record covers.
        hold: The seconds that a space must look taken or free before it is reported so.
        count_blind: Count frames that are black, covered, garbled or frozen, like any other.
            Without spaces or ground points, zones and lines count wherever the camera points.
        frozen_after: The seconds after which a live picture that never changes is a gap.
        every_frame: Count all of every frame. By default lines and bays get only the frames and
            the parts that they need, and a frame that shows no change repeats the last result.
            `points`, `heatmaps`, `video`, `point_files` and your own `stages` imply it.
        reuse: Repeat the last result for a frame that shows no change, even then.
        stages: Your own, which see each frame after the built-in ones and before the video.
        store: An SQLite file that keeps the history: changes of state, crossings, flows and gaps.
        keep: The days for which it does.
        serve: A port, or "HOST:PORT", for the live page, /state, /health and /metrics. Any host but
            loopback needs a token in EDGECOUNT_TOKEN.
        mqtt: A broker to publish to, such as "mqtts://host:8883/topic".
        mqtt_changes, home_assistant: As `changes_only` and `home_assistant` of `MqttPublisher`.
        mavlink: An autopilot's address, such as "udpin:127.0.0.1:14550". Its pose gives each frame
            a scale and a place, and it is sent the count. A video's .SRT file gives the same.
        focal_length: That camera's lens in millimetres, as a 35 mm equivalent.
        height: Its metres above the ground, in place of the height in the telemetry.
        gimbal: Which of several gimbals carries it: a MAVLink device id.
        gimbal_frame: What that gimbal's angles are measured from, if its messages say it wrongly.
    """

    raw: Text | None = None
    live: bool | None = None
    fps: Positive | None = None
    smooth: Positive | None = None
    timeout: Positive = DEFAULT_TIMEOUT
    points: bool = False
    heatmaps: PathName | None = None
    video: PathName | None = None
    point_files: PathName | None = None
    tracks: PathName | None = None
    crops: PathName | None = None
    overwrite: bool = False
    max_disk: int | Text | None = None
    stop: threading.Event | None = None
    source_fps: Positive | None = None
    start: str | datetime | None = None
    time_zone: Text | None = None
    output: FileName | None = None
    interval: _Interval = DEFAULT_INTERVAL
    hold: NotNegative = DEFAULT_HOLD
    count_blind: bool = False
    frozen_after: Positive = DEFAULT_FROZEN_AFTER
    every_frame: bool = False
    reuse: bool = False
    stages: Sequence[Stage] = ()
    store: FileName | None = None
    keep: Positive = DEFAULT_KEEP
    serve: int | str | None = None
    mqtt: Text | None = None
    mqtt_changes: bool = False
    home_assistant: bool = False
    mavlink: Text | None = None
    focal_length: Positive | None = None
    height: Positive | None = None
    gimbal: Whole | None = None
    gimbal_frame: GimbalFrame | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.stop is not None and not hasattr(self.stop, "is_set"):  # multiprocessing's will do
            raise wrong_argument("stop", "a threading.Event", self.stop)
