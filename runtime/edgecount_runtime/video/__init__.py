"""Sources of frames: video files, cameras, pipes, or any iterable of arrays."""

from typing import TYPE_CHECKING

from edgecount_runtime.system.lazy import lazy_names
from edgecount_runtime.video.addresses import hide_addresses, is_url, without_secrets
from edgecount_runtime.video.decoders import DECODER_CODE
from edgecount_runtime.video.feeds import FrameSource, open_feed, read_feed
from edgecount_runtime.video.frames import (
    LONGEST_KEY_STEP,
    Decoding,
    Frame,
    Gap,
    Sampler,
    VideoSource,
)
from edgecount_runtime.video.raw import parse_raw

if TYPE_CHECKING:
    from edgecount_runtime.video.damage import is_garbled
    from edgecount_runtime.video.files import read_video, recorded_frames, sought_frames

__getattr__ = lazy_names(
    __name__,
    {"is_garbled": "damage"}
    | dict.fromkeys(("read_video", "recorded_frames", "sought_frames"), "files"),
)

__all__ = [
    "DECODER_CODE",
    "LONGEST_KEY_STEP",
    "Decoding",
    "Frame",
    "FrameSource",
    "Gap",
    "Sampler",
    "VideoSource",
    "hide_addresses",
    "is_garbled",
    "is_url",
    "open_feed",
    "parse_raw",
    "read_feed",
    "read_video",
    "recorded_frames",
    "sought_frames",
    "without_secrets",
]
