"""For the tests of video files."""

import json
import subprocess

from edgecount_runtime.video import Frame, Gap

CODECS = {
    "h264": "-c:v libx264 -preset veryfast",
    "h265": "-c:v libx265 -preset ultrafast -x265-params log-level=none:pools=none",
    "mpeg4": "-c:v mpeg4 -q 3",
    "mpeg2": "-c:v mpeg2video -q 3 -flags low_delay",
    "jpeg": "-c:v mjpeg -q 3",
}


def split(items):
    items = list(items)
    gaps = [item for item in items if isinstance(item, Gap)]
    return [item for item in items if isinstance(item, Frame)], gaps


def spans(gaps):
    return [(round(gap.elapsed, 2), round(gap.until, 2)) for gap in gaps]


def times(frames):
    return [round(frame.elapsed, 3) for frame in frames]


def tenths(*numbers):
    return [number / 10 for some in numbers for number in some]


def joined(*parts):
    path = parts[0].with_stem("joined")
    path.write_bytes(b"".join(part.read_bytes() for part in parts))
    return path


def packet_places(path):
    probe = ["ffprobe", "-v", "error", "-show_entries", "packet=pos,size", "-of", "json", path]
    found = json.loads(subprocess.check_output(probe))["packets"]
    return [(int(packet["pos"]), int(packet["size"])) for packet in found]
