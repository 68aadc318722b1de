"""Telling what a recording is, and how far its count has come."""

import logging
import time
from collections.abc import Generator
from contextlib import closing

from edgecount_runtime.video import Frame, Gap, VideoSource

log = logging.getLogger(__name__)

_FIRST, _EVERY = 10.0, 30.0  # seconds until a line
_SOURCES = {"start": "`start`", "tag": "its own tag", "name": "its name"}


def with_progress(
    feed: VideoSource, items: Generator[Frame | Gap, None, None], wants_clock: bool
) -> Generator[Frame | Gap, None, None]:
    """The items as they are. If the run `wants_clock`, it is told when there is none."""
    if feed.clock or len(feed.files) > 1 or (feed.files and wants_clock):
        log.info("%s: %s", feed.name, _describe(feed))
    began, first, due = 0.0, 0.0, 0.0
    with closing(items):
        for number, item in enumerate(items):
            now = time.monotonic()
            if number < 2:  # the first frame takes far longer than the others
                began, first, due = now, item.elapsed, now + _FIRST
            if feed.files and now >= due and item.elapsed > first:
                pace, due = (now - began) / (item.elapsed - first), now + _EVERY
                log.info("%s: %s", feed.name, _how_far(item.elapsed, feed.length, pace))
            yield item


def duration(seconds: float) -> str:
    minutes, seconds = divmod(round(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"


def _describe(feed: VideoSource) -> str:
    parts = [f"{len(feed.files)} files"] * (len(feed.files) > 1)
    parts += [f"{duration(feed.length)} long"] if feed.length else []
    if clock := feed.clock:
        start = clock.local_start.isoformat(" ", "seconds")
        parts.append(f"from {start} by {_SOURCES[clock.source]}")
    else:
        parts.append("with no clock in a tag or a name; for times of day, give `start`")
    return ", ".join(parts)


def _how_far(elapsed: float, length: float | None, pace: float) -> str:
    if not length or elapsed > length:
        return f"{duration(elapsed)} counted"
    left = duration((length - elapsed) * pace)
    return f"{duration(elapsed)} of {duration(length)} ({elapsed / length:.0%}), about {left} to go"
