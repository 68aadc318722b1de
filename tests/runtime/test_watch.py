import itertools
import threading
import time
from contextlib import closing
from datetime import datetime, timedelta

import cv2
import numpy as np
import pytest

from edgecount_runtime import EdgecountError, ImageError, Stage, load, watch
from scenery import box, trained_at, write_video, write_zones
from support import car_park

IMAGE = car_park().image


@pytest.fixture(scope="module")
def counter(bundle):
    return load(bundle, "onnxruntime")


def test_any_iterable_of_frames(counter):
    frames = [IMAGE, IMAGE[:200, :300]]
    records = list(watch(counter, (frame[..., ::-1] for frame in frames), "bgr"))
    assert [record["count"] for record in records] == [counter.count(f).count for f in frames]
    assert [(r["frame"], r["width"], r["dropped"]) for r in records] == [(0, 400, 0), (1, 300, 0)]
    assert datetime.fromisoformat(records[0]["time"]).utcoffset() == timedelta(0)


def test_a_live_source_gives_its_newest_frame_and_reports_stalls(counter):
    go, sent, end = threading.Event(), threading.Event(), threading.Event()

    def camera():
        buffer = IMAGE.copy()
        yield buffer
        go.wait()
        yield from [buffer] * 10
        buffer[:] = 0  # as a driver that reuses its buffer would
        sent.set()
        end.wait()

    records = watch(counter, camera(), live=True, timeout=0.1)
    counts = (record for record in records if record["type"] == "count")
    first = next(counts)
    go.set()
    assert sent.wait(60)
    newest, gap = next(counts), next(records)
    assert (newest["frame"], newest["dropped"], newest["count"]) == (10, 9, first["count"])
    assert (gap["type"], gap["count"]) == ("gap", None) and gap["elapsed"] > newest["elapsed"]
    end.set()
    assert not list(counts)


def test_reconnecting_backs_off(counter, caplog):
    attempts = []

    def connect():
        attempts.append(time.monotonic())
        if len(attempts) < 3:
            raise ConnectionError("no route to admin:hunter2@camera")
        return [IMAGE, None]

    with closing(watch(counter, connect, timeout=60)) as records:
        gaps = list(itertools.takewhile(lambda record: record["type"] == "gap", records))
    assert gaps and "hunter2" not in str(gaps) + caplog.text
    assert attempts[1] - attempts[0] >= 0.49 and attempts[2] - attempts[1] >= 0.99


def test_zones_and_scale_follow_a_change_of_size(bundle, tmp_path):
    zones = write_zones(tmp_path, {"left": box(0, 0, 200, 304)})
    frames = [IMAGE, cv2.resize(IMAGE, None, fx=2, fy=2), IMAGE[:150], IMAGE]
    first, doubled, cropped, back = watch(load(bundle, "onnxruntime", zones=zones, scale=1), frames)
    assert doubled["scale"] == 0.5 and doubled["count"] == pytest.approx(first["count"], rel=0.15)
    assert cropped["count"] is None and "draw the zones again" in cropped["reason"]
    assert back["zones"] == first["zones"]


def test_the_default_scale_follows_a_change_of_size(counter):
    first, tripled, halved = watch(
        counter, [cv2.resize(IMAGE, None, fx=zoom, fy=zoom) for zoom in (1, 3, 0.5)]
    )
    assert (tripled["scale"], halved["scale"]) == pytest.approx((1 / 3, 2))
    assert [tripled["count"], halved["count"]] == pytest.approx([first["count"]] * 2, rel=0.25)


def test_a_frame_that_cannot_be_counted_is_a_gap_once_the_stream_runs(bundle, tmp_path):
    counter = load(trained_at(bundle, 0.1, tmp_path), "onnxruntime", gsd=0.25)
    small = IMAGE[:152, :200]
    frames = [small, np.zeros((0, 0, 3), np.uint8), cv2.pyrDown(cv2.pyrDown(small)), small]
    first, empty, coarse, back = watch(counter, frames)
    assert "shape" in empty["reason"] and "enlarged" in coarse["reason"]
    assert back["count"] == first["count"] and (empty["frame"], coarse["frame"]) == (1, 2)


def test_a_stage_of_ones_own(counter):
    class Ended:
        def to_record(self):
            return {"type": "ended"}

    class Halving(Stage):
        closed = False

        def prepare(self, frame, request):
            request.scale = 0.5

        def update(self, seen):
            seen.keys["cells"] = seen.result.density.shape

        def finish(self):
            return [Ended()]

        def close(self):
            self.closed = True

    stage = Halving()
    record, last = watch(counter, [IMAGE], stages=[stage])
    assert (record["scale"], record["cells"], last) == (0.5, (19, 25), {"type": "ended"})
    assert stage.closed


def test_a_recording_without_times_takes_its_rate(counter, tmp_path):
    (tmp_path / "raw").write_bytes(IMAGE.tobytes() * 5)
    records = watch(counter, tmp_path / "raw", raw="rgb:400x304", source_fps=4, fps=2)
    assert [(r["frame"], r["elapsed"]) for r in records] == [(0, 0), (2, 0.5), (4, 1)]
    with pytest.raises(EdgecountError, match="source_fps"):
        watch(counter, [IMAGE], fps=2)


def test_smoothing_follows_the_files_own_time(bundle, tmp_path):
    video = write_video(tmp_path / "a.avi", [IMAGE] + [np.zeros_like(IMAGE)] * 3)
    zones = write_zones(tmp_path, {"all": box(0, 0, 400, 304)}, capacity=500)
    counter = load(bundle, "onnxruntime", zones=zones)
    first, *_, last = watch(counter, video, smooth=0.3, count_blind=True)
    assert sum(last["classes"].values()) == pytest.approx(last["count"])
    assert last["elapsed"] == pytest.approx(0.3) and last["raw_count"] < 0.5 < first["count"]
    assert last["count"] == pytest.approx(first["count"] / np.e, abs=0.5)
    assert last["zones"]["all"]["free"] == pytest.approx(500 - last["count"])


def test_stop_ends_the_run_and_closes_the_video(counter, tmp_path):
    stop = threading.Event()
    for record in watch(counter, itertools.repeat(IMAGE), stop=stop, video=tmp_path / "out.mp4"):
        if record["frame"] == 1:
            stop.set()
    assert cv2.VideoCapture(str(tmp_path / "out.mp4")).get(cv2.CAP_PROP_FRAME_COUNT) == 2


def test_raw_frames_that_end_early(counter, tmp_path):
    (tmp_path / "raw").write_bytes(IMAGE.tobytes() + b"rest")
    records = watch(counter, tmp_path / "raw", raw="RGB:400x304")
    assert next(records)["count"] == counter.count(IMAGE).count
    with pytest.raises(EdgecountError, match="ended 4 bytes into a frame"):
        next(records)


def test_a_device_that_gives_no_video_is_a_gap(counter):
    with closing(watch(counter, "/dev/null", timeout=60)) as records:
        assert "plugged in" in next(records)["reason"]


def test_mistakes_are_errors_and_not_gaps(counter, tmp_path):
    (tmp_path / "a.mp4").write_text("not a video")
    for source, cause in [
        (tmp_path / "a.mp4", "not a video"),
        (tmp_path, "not a video"),
        ("-", "raw=nv12"),
        (0, "/dev/video0"),
        ("srt://127.0.0.1:9", "without SRT"),
        ("rtsp:/admin:hunter2@camera/1", r"^rtsp:/\*\*\*@camera/\*\*\*\w+: no such file"),
    ]:
        with pytest.raises(EdgecountError, match=cause):
            watch(counter, source)
    with pytest.raises(ImageError, match="uint8"):
        next(watch(counter, [IMAGE / 255], live=True))
    with pytest.raises(EdgecountError, match="`stop` must be"):
        watch(counter, [IMAGE], stop=True)


def test_the_rows_of_one_picture_are_not_counted_as_frames(counter):
    for source in (IMAGE, IMAGE[..., 0], lambda: IMAGE):
        with pytest.raises(EdgecountError, match="is one picture"):
            next(watch(counter, source))
    for stack in (np.stack([IMAGE] * 2), np.stack([IMAGE[..., 0]] * 2)):
        counts = [record["count"] for record in watch(counter, stack)]
        assert counts == [counter.count(stack[0]).count] * 2


def test_a_real_video(real_data, counter):
    records = list(watch(counter, real_data / "samples/video/car-detection.mp4", fps=0.2))
    assert [record["elapsed"] for record in records] == pytest.approx(range(0, 31, 5), abs=0.08)
