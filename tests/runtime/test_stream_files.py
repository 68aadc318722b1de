"""A stream's video, heat maps and points: through kills, second runs and full disks."""

import os
import resource
import shutil
import signal
import subprocess
import sys
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from edgecount_runtime import EdgecountError, load, watch
from edgecount_runtime.outputs import disk
from edgecount_runtime.outputs.frame_files import PointFiles
from edgecount_runtime.outputs.video import AnnotatedVideo
from edgecount_runtime.outputs.video_files import VideoFiles
from squares import passing, picture

FRAMES = passing()[4:10]
FILE = 32 << 10  # what a small one is taken to need
_KILLED = """
import os, pathlib, signal, sys, numpy
from edgecount_runtime.outputs.video_files import VideoFiles
videos = [VideoFiles(pathlib.Path(name), 10, None) for name in sys.argv[1:]]
for picture in numpy.random.default_rng(0).integers(0, 256, (60, 240, 320, 3), numpy.uint8):
    for video in videos:
        video.write(picture)
os.kill(os.getpid(), signal.SIGKILL)
"""


@pytest.fixture(scope="module")
def counter(squares):
    return load(squares, "onnxruntime", scale=1, threads=1)


def frames_in(path):
    video = cv2.VideoCapture(str(path))
    return sum(1 for _ in iter(video.grab, False))


def labels_in(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*.csv"))


def run(counter, stage, frames=FRAMES):
    return watch(counter, frames, source_fps=10, count_blind=True, stages=[stage])


def test_a_kill_leaves_video_that_plays(tmp_path):
    names = [tmp_path / name for name in ("a.mp4", "b.mkv", "c.avi")]
    assert subprocess.call([sys.executable, "-c", _KILLED, *names]) == -signal.SIGKILL
    for name in ("a.unfinished.mkv", "b.mkv", "c.avi"):
        assert frames_in(tmp_path / name) >= 36, name


@pytest.mark.parametrize("name", ["out.mp4", "out.mkv", "out.avi"])
def test_no_run_replaces_the_video_of_another(counter, tmp_path, name):
    runs = [watch(counter, FRAMES[:n], count_blind=True, video=tmp_path / name) for n in (3, 5)]
    next(runs[0]), next(runs[1]), list(runs[0]), list(runs[1])
    list(watch(counter, FRAMES[:2], count_blind=True, video=tmp_path / name))
    assert frames_in(tmp_path / name) == 3
    assert [frames_in(path) for path in sorted(tmp_path.iterdir())] == [5, 2, 3]


def test_a_second_runs_points_go_to_a_folder_of_their_own(counter, tmp_path):
    for frames in (FRAMES[:1], FRAMES[3:5]):
        list(run(counter, PointFiles(tmp_path, counter.bundle), frames))
    first, second, _ = labels_in(tmp_path)
    assert first == "000000.csv" and second.endswith("Z/000000.csv")
    assert (tmp_path / first).read_text() != (tmp_path / second).read_text()


def test_watch_caps_a_cameras_heat_maps_and_replaces_none(counter, tmp_path):
    list(watch(counter, FRAMES[:2], count_blind=True, heatmaps=tmp_path))
    earlier = {path: path.read_bytes() for path in tmp_path.iterdir()}
    list(watch(counter, FRAMES[::-1], count_blind=True, heatmaps=tmp_path, max_disk="32K"))
    later = sorted(path.name for path in tmp_path.glob("*/*.jpg"))
    assert later == ["000004.heatmap.jpg", "000005.heatmap.jpg"]
    assert len(earlier) == 2 and earlier == {path: path.read_bytes() for path in earlier}


@pytest.mark.parametrize("scale", [1, 0.77])
def test_a_frames_heat_lies_on_its_object_whatever_the_scale(squares, tmp_path, scale):
    counter = load(squares, "onnxruntime", scale=scale)
    list(watch(counter, [picture((140, 150, 0))], count_blind=True, heatmaps=tmp_path))
    heatmap = cv2.imread(str(tmp_path / "000000.heatmap.jpg"))
    rows, columns = np.nonzero(heatmap[100:].max(axis=2) > 50)
    assert heatmap.shape == (192, 192, 3) and heatmap[150, 140, 2] > 150
    assert (columns.mean(), rows.mean() + 100) == pytest.approx((140, 150), abs=3)
    assert len(rows) > 24 * 24  # more than the square and its box


def test_the_cap_holds_over_runs_and_deletes_only_our_unchanged_files(counter, tmp_path):
    list(run(counter, PointFiles(tmp_path, counter.bundle, cap=3 * FILE)))
    assert labels_in(tmp_path) == [f"00000{number}.csv" for number in (2, 3, 4, 5)]
    (tmp_path / "000003.csv").write_text("x,y\n1,2\n")
    (tmp_path / "000000.csv").write_text("x,y\n3,4\n")
    list(run(counter, PointFiles(tmp_path, counter.bundle, cap=3 * FILE)))
    names = labels_in(tmp_path)
    assert names[:2] == ["000000.csv", "000003.csv"] and len(names) == 6
    assert all("/" in name for name in names[2:])


def test_capped_video_is_in_parts_of_which_the_newest_stay(tmp_path):
    (tmp_path / "out.mp4").write_bytes(b"a stranger's")
    cap, pictures = 2 << 20, np.random.default_rng(0).integers(0, 256, (120, 240, 320, 3), np.uint8)
    storage, video = disk.Storage(tmp_path, "out", cap), VideoFiles(tmp_path / "out.mp4", 10, cap)
    for each in pictures:
        assert storage.is_ready() and storage.store(lambda each=each: video.write(each))
    assert storage.store(video.finish_part)
    storage.close()
    parts = list(tmp_path.glob("out.*Z*.mp4"))
    assert cap / 4 < sum(part.stat().st_size for part in parts) < 1.25 * cap
    assert len(parts) > 1 and all(map(frames_in, parts)) and sum(map(frames_in, parts)) < 120
    assert (tmp_path / "out.mp4").read_bytes() == b"a stranger's"
    assert not list(tmp_path.glob("*.mkv"))


@pytest.mark.parametrize(("later", "stays"), [(30, False), (86400, True)])
def test_video_that_a_power_cut_left_open_is_still_under_the_cap(counter, tmp_path, later, stays):
    part = tmp_path / "out.mkv"
    list(run(counter, AnnotatedVideo(part, 10, cap=1 << 30)))
    changed = part.stat().st_mtime + later
    os.truncate(part, 100)
    os.utime(part, (changed, changed))
    list(run(counter, AnnotatedVideo(part, 10, cap=1), FRAMES[:1]))
    assert any(path.stat().st_size == 100 for path in tmp_path.glob("*.mkv")) == stays


def disk_with(monkeypatch, spare):
    def usage(_folder):
        return SimpleNamespace(total=1 << 40, free=(512 << 20) + spare())

    monkeypatch.setattr(shutil, "disk_usage", usage)


def test_a_disk_that_is_smaller_than_the_cap_keeps_the_newest(counter, tmp_path, monkeypatch):
    disk_with(monkeypatch, lambda: FILE * (2 - len(labels_in(tmp_path))))
    records = list(run(counter, PointFiles(tmp_path, counter.bundle, cap=1 << 30)))
    assert labels_in(tmp_path) == ["000003.csv", "000004.csv", "000005.csv"]
    assert not any("unwritten" in record for record in records)


def test_writing_pauses_while_others_fill_the_disk(counter, tmp_path, monkeypatch, caplog):
    records = []
    disk_with(monkeypatch, lambda: -(400 << 20) if len(records) in (2, 3) else 1 << 30)
    monkeypatch.setattr(disk, "_PAUSE", 0)
    for record in run(counter, AnnotatedVideo(tmp_path / "out.mp4", 10, cap=1 << 30)):
        records.append(record)
    assert [r.get("unwritten") for r in records] == [None] * 2 + [["video"]] * 2 + [None] * 2
    assert [frames_in(path) for path in tmp_path.glob("*.mp4")] == [2, 2]
    assert caplog.text.count("nearly full") == 1


@pytest.mark.parametrize(
    ("option", "name"),
    [*(("video", f"out.{kind}") for kind in ("mp4", "mkv", "avi")), ("heatmaps", "h")],
)
def test_a_recording_whose_files_do_not_fit_is_counted_and_then_fails(
    counter, tmp_path, option, name
):
    records, limits = [], resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (2000, limits[1]))
    try:
        with pytest.raises(EdgecountError, match=f"{name}.* cannot be written"):
            records.extend(watch(counter, FRAMES, count_blind=True, **{option: tmp_path / name}))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert len(records) == len(FRAMES)
