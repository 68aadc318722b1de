"""Telling what kind of source was given, and reading it."""

import os
import stat
import threading
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from edgecount_runtime.errors import EdgecountError
from edgecount_runtime.video.addresses import is_url, without_secrets
from edgecount_runtime.video.frames import Frame, Gap, Sampler, Size, SourceLost, VideoSource
from edgecount_runtime.video.live import Receiver
from edgecount_runtime.video.raw import RawFormat, parse_raw, raw_frames

Frames = Iterable[np.ndarray]
FrameSource = str | os.PathLike[str] | Frames | Callable[[], Frames]

_SCHEMES = ("rtsp", "rtsps", "rtmp", "rtmps", "http", "https", "udp", "tcp")


def open_feed(
    source: FrameSource,
    pixel_format: str,
    raw: str | None,
    timeout: float,
    source_fps: float | None = None,
    drawn_on: Size | None = None,
) -> VideoSource:
    """`drawn_on` is the size of the picture that zones were drawn on. Where that has the shape in
    which a video is stored, its pixels are not made square."""
    if isinstance(source, str | os.PathLike) and raw:
        feed = _raw_feed(os.fspath(source), parse_raw(raw))
    elif isinstance(source, str | os.PathLike):
        feed = _video_feed(os.fspath(source), timeout, source_fps, drawn_on)
    elif callable(source):
        feed = VideoSource(
            "frames", pixel_format, lambda: _copies(source()), live=True, reconnects=True
        )
    elif hasattr(source, "__iter__") or hasattr(source, "__getitem__"):
        feed = VideoSource("frames", pixel_format, partial(_copies, source))
    else:
        raise EdgecountError(
            f"the source cannot be {type(source).__name__}; give a path such as /dev/video0, "
            "an address, an iterable of arrays, or a function that returns one"
        )
    if source_fps and feed.reconnects:
        raise EdgecountError(f"{feed.name} is a camera, timed by the clock; drop `source_fps`")
    return replace(feed, rate=source_fps or feed.rate)


def read_feed(
    feed: VideoSource, live: bool, rate: float | None, timeout: float, stop: threading.Event
) -> Generator[Frame | Gap, None, None]:
    if live:
        yield from Receiver(feed, timeout, drop=True, rate=rate).items(stop)
        return
    items: Iterable[Frame | Gap]
    if feed.live:
        items = Receiver(feed, timeout, drop=False).items(stop)
    else:
        items = feed.recorded(rate) if feed.recorded else _numbered(feed)
    sampler = Sampler(None if feed.recorded else rate)
    for item in items:
        if stop.is_set():
            return
        if isinstance(item, Gap) or sampler.takes(item.elapsed):
            yield item


def _raw_feed(source: str, raw: RawFormat) -> VideoSource:
    file = 0 if source == "-" else _existing(source)
    if file == 0 and os.isatty(0):
        raise EdgecountError("nothing is piped in; pipe raw frames into this command")
    is_pipe = not stat.S_ISREG(os.stat(file).st_mode)  # noqa: PTH116 - it may be a descriptor
    return VideoSource(source, raw.pixel_format, partial(raw_frames, file, raw), live=is_pipe)


def _video_feed(
    source: str, timeout: float, source_fps: float | None, drawn_on: Size | None
) -> VideoSource:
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

        connect = Camera(f"{scheme.lower()}://{rest}", timeout, drawn_on).pictures
    elif source.startswith(("/dev/video", "/dev/v4l/")) or Path(source).is_char_device():
        from edgecount_runtime.video.v4l2 import device_pictures

        name, connect = source, partial(device_pictures, source, timeout)
    else:
        return _file_feed(source, source_fps, drawn_on)
    return VideoSource(name, "bgr", connect, live=True, reconnects=True)


def _file_feed(source: str, source_fps: float | None, drawn_on: Size | None) -> VideoSource:
    from edgecount_runtime.video import files

    path = Path(_existing(source))
    if not path.is_file():
        raise EdgecountError(f"{path} is not a video file; for a pipe, give `raw`")
    try:
        rate, has_stamps = files.file_timing(path)
    except files.NotAVideo as error:
        raise EdgecountError(f"{error}, or for raw frames give `raw=FORMAT:WIDTHxHEIGHT`") from None
    if not (has_stamps or source_fps):
        raise EdgecountError(f"{path} has no time stamps; give its frame rate as `source_fps`")
    read = partial(files.read_video, path, source_fps=source_fps, drawn_on=drawn_on)
    return VideoSource(source, "bgr", recorded=read, rate=rate)


def _existing(source: str) -> str:
    if not Path(source).exists():
        # It may be a camera's address with a slip in it.
        raise EdgecountError(
            f"{without_secrets(source)}: no such file; "
            "give a video, a device such as /dev/video0, an rtsp:// address, or - for stdin"
        )
    if Path(source).is_dir():
        raise EdgecountError(f"{source} is a folder; `edgecount count` takes folders of images")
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
        if frame is None:  # what OpenCV's read gives when it fails
            raise SourceLost("the source gave None for a frame")
        yield np.array(frame)


def _numbered(feed: VideoSource) -> Iterator[Frame]:
    assert feed.connect
    started = time.monotonic()
    for number, pixels in enumerate(feed.connect()):
        elapsed = number / feed.rate if feed.rate else time.monotonic() - started
        yield Frame(np.asarray(pixels), number, elapsed, time.time())
