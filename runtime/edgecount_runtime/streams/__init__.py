"""Counting frame after frame: from video files, cameras, pipes, or any iterable of arrays."""

from edgecount_runtime.streams.raw import parse_raw
from edgecount_runtime.streams.watching import DEFAULT_TIMEOUT

__all__ = ["DEFAULT_TIMEOUT", "parse_raw"]
