"""Telling what kind of source was given, and reading it."""

import os
import stat
import threading
import time
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from functools import partial
from itertools import dropwhile, takewhile
from pathlib import Path
from typing import TypeVar, cast

import numpy as np

from edgecount_runtime.errors import EdgecountError
from edgecount_runtime.video.addresses import is_url, without_secrets
from edgecount_runtime.video.clocks import LocalTime
from edgecount_runtime.video.frames import (
    Decoding,
    Frame,
    Gap,
    Sampler,
    SourceLost,
    Timed,
    VideoSource,
    sampled,
    sampled_frames,
)
from edgecount_runtime.video.live import Receiver
from edgecount_runtime.video.raw import RawFormat, parse_raw, raw_frames

Frames = Iterable[np.ndarray]
Name = str | os.PathLike[str]
FrameSource = Name | Sequence[Name] | Frames | Callable[[], Frames]
_Item = TypeVar("_Item", bound=Frame | Timed | Gap)

_SCHEMES = ("rtsp", "rtsps", "rtmp", "rtmps", "http", "https", "udp", "tcp")


def open_feed(
    source: FrameSource,
    pixel_format: str,
    raw: str | None,
    timeout: float,
    source_fps: float | None = None,
    decoding: Decoding | None = None,
    start: str | datetime | None = None,
    time_zone: str | None = None,
    written: Name | None = None,
) -> VideoSource:
    """`written` is a video that the run writes, and so is no part of a folder's recording."""
    local, decoding = LocalTime(time_zone, start), decoding or Decoding()
    names = _names(source)
    if len(names) > 1 and raw:
        raise EdgecountError("`raw` frames come from one file or pipe; pipe the files in with cat")
    if names and raw:
        feed = _raw_feed(names[0], parse_raw(raw))
    elif len(names) == 1 and _is_camera(names[0]):
        feed = _camera_feed(names[0], timeout, decoding)
    elif names:
        from edgecount_runtime.video.recordings import recording_feed  # it loads OpenCV

        paths = [Path(_existing(name)) for name in names]
        feed = recording_feed(names[0], paths, local, source_fps, decoding, written)
    elif callable(source):
        feed = VideoSource(
            "frames", pixel_format, lambda: _copies(source()), live=True, reconnects=True
        )
    elif hasattr(source, "__iter__") or hasattr(source, "__getitem__"):
        feed = VideoSource("frames", pixel_format, partial(_copies, cast(Frames, source)))
    else:
        raise EdgecountError(
            f"the source cannot be {type(source).__name__}; give a path such as /dev/video0, "
            "an address, an iterable of arrays, or a function that returns one"
        )
    if source_fps and feed.reconnects:
        raise EdgecountError(f"{feed.name} is a camera, timed by the clock; drop `source_fps`")
    feed = replace(feed, rate=source_fps or feed.rate, clock=local.given or feed.clock)
    if local.given and not feed.has_own_time:
        remedy = "drop it" if feed.reconnects else "give its frame rate too, as `source_fps`"
        raise EdgecountError(f"`start` is for a recording, and {feed.name} has no times; {remedy}")
    return feed


def read_feed(
    feed: VideoSource, live: bool, sampler: Sampler, timeout: float, stop: threading.Event
) -> Generator[Frame | Gap, None, None]:
    """A sampler that has taken frames before goes on after the last of them."""
    items: Iterable[Frame | Gap]
    if live:
        items = Receiver(feed, timeout, drop=True, sampler=sampler).items(stop)
    elif feed.recorded:
        items = sampled(_wanted(feed.recorded(), sampler.last, stop), sampler, feed.length)
    else:
        every = Receiver(feed, timeout, drop=False).items(stop) if feed.live else _numbered(feed)
        items = sampled_frames(_wanted(every, sampler.last, stop), sampler)
    for item in items:
        yield item._replace(time=feed.clock.start + item.elapsed) if feed.clock else item


def _wanted(items: Iterable[_Item], after: float, stop: threading.Event) -> Iterator[_Item]:
    until_stopped = takewhile(lambda _: not stop.is_set(), items)
    return dropwhile(lambda item: item.elapsed <= after, until_stopped)


def _names(source: object) -> list[str]:
    """The paths or the address that a source consists of, if it does."""
    if isinstance(source, str | os.PathLike):
        return [os.fspath(source)]
    if isinstance(source, list | tuple | set) and all(
        isinstance(each, str | os.PathLike) for each in source
    ):
        return [os.fspath(each) for each in source]
    return []


def _raw_feed(source: str, raw: RawFormat) -> VideoSource:
    file = 0 if source == "-" else _existing(source)
    if file == 0 and os.isatty(0):
        raise EdgecountError("nothing is piped in; pipe raw frames into this command")
    if Path(source).is_dir():
        raise EdgecountError(f"{source} is a folder, and `raw` frames come from one file or pipe")
    is_pipe = not stat.S_ISREG(os.stat(file).st_mode)  # noqa: PTH116 - it may be a descriptor
    return VideoSource(source, raw.pixel_format, partial(raw_frames, file, raw), live=is_pipe)


def _is_camera(source: str) -> bool:
    is_device = source.startswith(("/dev/video", "/dev/v4l/"))
    return source == "-" or is_url(source) or is_device or Path(source).is_char_device()


def _camera_feed(source: str, timeout: float, decoding: Decoding) -> VideoSource:
    if source == "-":
        raise EdgecountError("frames on stdin need their format; add, say, `raw=nv12:1920x1080`")
    if is_url(source):
        name, (scheme, rest) = without_secrets(source), source.split("://", 1)
        if scheme.lower() == "srt":
            raise EdgecountError(
                f"{name}: OpenCV's FFmpeg is built without SRT; let your own ffmpeg receive it, "
                "and pipe its raw frames in with `raw`"
            )
        if scheme.lower() not in _SCHEMES:
            raise EdgecountError(f"{name}: unknown kind of address; use {', '.join(_SCHEMES)}")
        from edgecount_runtime.video.network import Camera  # it loads OpenSSL

        connect = Camera(f"{scheme.lower()}://{rest}", timeout, decoding).pictures
    else:
        from edgecount_runtime.video.v4l2 import device_pictures

        name, connect = source, partial(device_pictures, source, timeout)
    return VideoSource(name, "bgr", connect, live=True, reconnects=True)


def _existing(source: str) -> str:
    if not Path(source).exists():
        # It may be a camera's address with a slip in it.
        raise EdgecountError(
            f"{without_secrets(source)}: no such file; "
            "give a video, a device such as /dev/video0, an rtsp:// address, or - for stdin"
        )
    return source


def _copies(frames: Frames) -> Iterator[np.ndarray]:
    """A camera's library may write the next frame into the same buffer."""
    # One picture is iterable too, and each of its rows would pass for a grey frame.
    shape: tuple[int, ...] = getattr(frames, "shape", ())
    if len(shape) == 2 or (len(shape) == 3 and shape[2] in (1, 3, 4)):
        raise EdgecountError(
            f"shape {tuple(shape)} is one picture, and the source must give a series of them; "
            "give a list or a generator of frames, or call count()"
        )
    for frame in frames:
        if isinstance(frame, str | os.PathLike):
            raise EdgecountError("a recording's files must come as a list; put list() around them")
        if frame is None:  # what OpenCV's read gives when it fails
            raise SourceLost("the source gave None for a frame")
        yield np.array(frame)


def _numbered(feed: VideoSource) -> Iterator[Frame]:
    assert feed.connect
    started = time.monotonic()
    for number, pixels in enumerate(feed.connect()):
        elapsed = number / feed.rate if feed.rate else time.monotonic() - started
        yield Frame(np.asarray(pixels), number, elapsed, time.time())
