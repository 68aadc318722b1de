"""Videos as encoders write them, and the annotated video when things go wrong."""

import json
import re
import shutil
import signal
import subprocess
import sys

import cv2
import pytest

from edgecount_runtime import load, watch
from edgecount_runtime.video import v4l2
from support import car_park, save_image

IMAGE = car_park().image
_WITH_PEAK = """
import atexit, pathlib, sys
atexit.register(lambda: print(pathlib.Path("/proc/self/status").read_text(), file=sys.stderr))
from edgecount.cli import main
main()
"""


@pytest.fixture(scope="module")
def counter(bundle):
    return load(bundle, "onnxruntime")


@pytest.fixture
def encode(ffmpeg, tmp_path):
    """Ten frames a second of a car park with a sensor's noise, in H.264."""

    def run(name, frames, options="", filters="noise=alls=6:allf=t"):
        source = ["-loop", "1", "-framerate", "10", "-i", save_image(tmp_path / "a.png", IMAGE)]
        settings = f"-vf {filters} -frames:v {frames} -c:v libx264 -preset ultrafast -threads 1"
        settings += f" -pix_fmt yuv420p {options}"
        subprocess.run([*ffmpeg, *source, *settings.split(), tmp_path / name], check=True)
        return tmp_path / name

    return run


def frames_in(path):
    return cv2.VideoCapture(str(path)).get(cv2.CAP_PROP_FRAME_COUNT)


@pytest.mark.parametrize("lost", [(30, 150), (6, 60)])
def test_frames_built_on_a_damaged_key_frame_are_gaps(counter, encode, lost):
    video = encode("loss.ts", 16, "-g 8")
    whole = list(watch(counter, video, every_frame=True))
    data = video.read_bytes()
    video.write_bytes(data[: 188 * lost[0]] + data[188 * lost[1] :])
    records = list(watch(counter, video, every_frame=True))
    counts = [record["count"] for record in records if record["type"] == "count"]
    assert counts == [record["count"] for record in whole[8:]]
    assert "key frame" in records[0]["reason"]


def test_skipped_frames_are_not_converted(counter, encode, monkeypatch):
    converted, real = [], cv2.VideoCapture

    class Spy:
        def __init__(self, *arguments):
            self._capture = real(*arguments)

        def __getattr__(self, name):
            gives_packets = self._capture.get(cv2.CAP_PROP_FORMAT) == -1
            converted.extend([name] * (name in ("read", "retrieve") and not gives_packets))
            return getattr(self._capture, name)

    video = encode("a.mp4", 20)
    monkeypatch.setattr(cv2, "VideoCapture", Spy)
    assert [record["frame"] for record in watch(counter, video, fps=1)] == [0, 10]
    assert len(converted) == 3  # and the stream's header


@pytest.mark.parametrize(
    ("backend", "encoding", "more"),
    [
        ("onnxruntime", "-x264-params ref=16 -pix_fmt yuv422p10le", "--fps 1"),
        ("openvino", "", "--fps 1 --video out.mp4"),
    ],
)
def test_the_real_peak_is_within_the_advised_budget(encode, bundle, backend, encoding, more):
    pytest.importorskip(backend)
    video = encode("large.mp4", 21, encoding, "scale=1920:1080")

    def run(budget):
        flags = ["-m", bundle, "--backend", backend, "--max-memory", budget, *more.split()]
        command = [sys.executable, "-c", _WITH_PEAK, "watch", video, *flags]
        return subprocess.run(
            command, capture_output=True, text=True, cwd=video.parent, check=False
        )

    advised = int(re.search(r"--max-memory (\d+)M", run("120M").stderr)[1])
    done = run(f"{advised}M")
    assert done.returncode == 0 and done.stdout.count("frame") == 3, done.stderr
    assert 0.6 * advised < int(re.search(r"VmHWM:\s*(\d+)", done.stderr)[1]) / 1024 <= advised


@pytest.mark.parametrize("ending", [signal.SIGHUP, signal.SIGINT])
def test_a_signal_leaves_the_video_whole(watching, bundle, tmp_path, ending):
    video = tmp_path / "out.mp4"
    run = watching("-", "--raw", "rgb:400x304", "-m", bundle, "--video", video, "--every-frame")
    run.send(IMAGE.tobytes() * 2)
    run.next("count", frame=1)
    run.process.send_signal(ending)
    assert run.process.wait(60) == 0 and frames_in(video) == 2 and "Traceback" not in run.stop()


def test_the_v4l2_request_is_the_kernels(tmp_path):
    if not shutil.which("cc"):
        pytest.skip("no C compiler")
    fields = ", ".join(
        f"offsetof(struct v4l2_format, fmt.pix.{f})" for f in ("width", "pixelformat")
    )
    (tmp_path / "a.c").write_text(
        "#include <stddef.h>\n#include <stdio.h>\n#include <linux/videodev2.h>\n"
        f'int main(void) {{ printf("[%lu,%zu,%zu]", (unsigned long)VIDIOC_G_FMT, {fields}); }}'
    )
    subprocess.run(["cc", "a.c"], cwd=tmp_path, check=True)
    request, width, fourcc = json.loads(subprocess.check_output(tmp_path / "a.out"))
    assert (request, width, fourcc) == (v4l2.VIDIOC_G_FMT, v4l2.FORMAT_AT, v4l2.FORMAT_AT + 8)


def test_a_simulated_v4l2_camera_keeps_the_size_that_it_was_set_to(monkeypatch, caplog):
    class Device:
        """As OpenCV leaves one that it has opened."""

        def __init__(self, *arguments):
            settings.update({cv2.CAP_PROP_FRAME_WIDTH: 640, cv2.CAP_PROP_FRAME_HEIGHT: 480})
            self.set, self.getBackendName = settings.__setitem__, str
            self.get = lambda name: settings.get(name, 0)
            self.isOpened = self.grab = self.release = lambda: True
            self.retrieve = lambda: (True, IMAGE)

    settings, mjpg = {}, cv2.VideoWriter.fourcc(*"MJPG")
    monkeypatch.setattr(cv2, "VideoCapture", Device)
    monkeypatch.setattr(v4l2, "current_format", lambda path: (1920, 1080, mjpg))
    next(v4l2.device_pictures("camera", 60))
    assert sorted(filter(None, settings.values())) == [1080, 1920, mjpg] and not caplog.text
