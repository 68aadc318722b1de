"""No part of a camera's address that may be a secret is shown."""

import re
import subprocess
import sys

import pytest

from edgecount_runtime.video import without_secrets


@pytest.mark.parametrize(
    ("address", "shown"),
    [
        ("rtsp://cam:554/", "rtsp://cam:554"),
        ("rtsp://admin:p@ss@[::1]:554/1?channel=2", "rtsp://***@[::1]:554/***"),
        ("rtsp://admin:p@ss/w#rd@cam:554/1", "rtsp://***"),
        ("rtsp://admin:key=hunter2@cam/1", "rtsp://***@cam/***"),
        ("rtsp://admin:hunter2", "rtsp://***"),
        ("rtmp://host/live/hunter2", "rtmp://host/***"),
        ("rtmp:/host/live/hunter2", "rtmp:/host/***"),
        ("http://cam/videostream.cgi?loginuse=a&loginpas=hunter2", "http://cam/***"),
        ("http://cam?p=hunter2", "http://cam/***"),
        ("http://cam/video?pwd=my@hunter2", "http://***"),
        ("admin:hunter2@cam/1", "***@cam/***"),
        ("cam/video?p=hunter2", "cam/***"),
        ("videos/12:30.mp4", "videos/12:30.mp4"),
    ],
)
def test_only_the_scheme_and_host_are_shown(address, shown):
    assert re.sub(r"(?<=\*\*\*)[0-9a-f]{6}$", "", without_secrets(address)) == shown


def test_streams_of_one_host_have_their_own_names_whatever_the_password():
    def name(password, channel):
        return without_secrets(f"rtsp://a:{password}@cam/live?pwd={password}&channel={channel}")

    assert name("old", 1) == name("new", 1) != name("new", 2)
    old, new, other = (
        without_secrets(f"rtsp://cam/user=a_password={rest}_stream=0.sdp")
        for rest in ("old_channel=1", "new_channel=1", "new_channel=2")
    )
    assert old == new != other


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_the_title_of_the_process_shows_no_password():
    code = "from edgecount_runtime.video import hide_addresses; hide_addresses()"
    code += "; print(open('/proc/self/cmdline').read())"
    words = ["watch", "rtsp://admin:hunter2@cam", "--mqtt=mqtt://a:hunter2@broker"]
    title = subprocess.check_output([sys.executable, "-c", code, *words], text=True)
    assert "watch rtsp://***@cam --mqtt=mqtt://***@broker" in title and "hunter2" not in title
