"""Several cameras with one engine and one budget."""

import json
import os
import re
import threading
import time
from contextlib import closing

import numpy as np
import pytest

from edgecount_runtime import BudgetError, Camera, EdgecountError, load, watch, watch_cameras
from edgecount_runtime.streams import read_cameras
from scenery import box, write_video, write_zones
from support import car_park

IMAGE = car_park().image


@pytest.fixture(scope="module")
def counter(bundle):
    return load(bundle, "onnxruntime")


def counts(records, camera=None):
    return [r["count"] for r in records if r.get("camera") == camera and r["type"] == "count"]


@pytest.mark.parametrize("backend", ["onnxruntime", "openvino"])
@pytest.mark.slow
def test_each_camera_counts_as_it_does_alone(bundle, backend, tmp_path):
    pytest.importorskip(backend)
    zones = write_zones(tmp_path, {"left": box(0, 0, 200, 304)})
    frames = [IMAGE, IMAGE[::-1], IMAGE[:, ::-1]]
    options = {"whole": {}, "twin": {}, "zoned": {"zones": zones}, "small": {"scale": 0.7}}
    cameras = [Camera(name, frames, **own) for name, own in options.items()]
    records = list(watch_cameras(load(bundle, backend), cameras))
    for name, own in options.items():
        alone = counts(watch(load(bundle, backend, **own), frames))
        assert counts(records, name) == pytest.approx(alone, rel=1e-4)


def test_a_camera_that_is_stuck_or_lost_holds_up_no_other(counter):
    free = threading.Event()

    def stuck():
        free.wait()
        yield IMAGE

    def lost():
        raise ConnectionError

    cameras = [Camera("stuck", stuck()), Camera("lost", lost), Camera("good", [IMAGE] * 20)]
    seen = []
    with closing(watch_cameras(counter, cameras)) as records:
        while len(counts(seen, "good")) < 20 or not any(r["camera"] == "lost" for r in seen):
            seen.append(next(records))
        free.set()
    assert {(r["camera"], r["type"]) for r in seen} == {("good", "count"), ("lost", "gap")}
    assert counter.count(IMAGE).count == pytest.approx(counts(seen, "good")[0])


def test_tiles_that_wait_together_run_together(counter, monkeypatch):
    runs, run = [], counter.engine.run

    def slow_run(width, height, fills):
        if not runs:  # until the other cameras have their tiles ready
            time.sleep(1)
        runs.append(len(fills))
        return run(width, height, fills)

    monkeypatch.setattr(counter.engine, "run", slow_run)
    list(watch_cameras(counter, [Camera(name, [IMAGE[:96, :96]]) for name in "abcd"]))
    assert sum(runs) == 4 and max(runs) > 1


def test_one_that_fails_ends_alone_and_is_named_at_the_end(counter, tmp_path):
    (tmp_path / "cut").write_bytes(IMAGE.tobytes() + b"rest")
    cameras = [Camera("cut", tmp_path / "cut", raw="rgb:400x304"), Camera("good", [IMAGE] * 9)]
    records = []
    with pytest.raises(EdgecountError, match="camera 'cut': the input ended 4 bytes"):
        records.extend(watch_cameras(counter, cameras))
    assert [r["type"] for r in records if r["camera"] == "cut"] == ["count", "gap"]
    assert len(counts(records, "good")) == 9
    cameras = [Camera("wrong", [IMAGE / 255]), Camera("good", [IMAGE] * 9)]
    with pytest.raises(EdgecountError, match=r"camera 'wrong'.*uint8"):
        records.extend(watch_cameras(counter, cameras))
    assert len(counts(records, "good")) == 18


def test_cameras_cannot_share_a_source_that_gives_each_frame_once(counter, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "link").symlink_to(tmp_path / "pipe")
    frames = iter([IMAGE])
    for sources in [("-", "-"), (tmp_path / "pipe", tmp_path / "link"), (frames, frames)]:
        with pytest.raises(EdgecountError, match="'a' and 'b' have one source"):
            watch_cameras(counter, list(map(Camera, "ab", sources)), raw="rgb:400x304")


def test_the_spaces_of_a_camera_that_has_failed_are_unknown(counter, tmp_path):
    (tmp_path / "cut").write_bytes(IMAGE.tobytes() + b"rest")
    zones = write_zones(tmp_path, {"left": box(0, 0, 200, 304)}, capacity=90)
    records, camera = [], Camera("cut", tmp_path / "cut", zones, raw="rgb:400x304", source_fps=5)
    with pytest.raises(EdgecountError, match="ended 4 bytes"):
        records += watch_cameras(counter, [camera])
    assert records[-1]["spaces"]["unknown"] == 90 and records[-1]["recorded"]


def test_the_advised_budget_serves_all_the_cameras(bundle):
    class LargeAndLate:
        def __iter__(self):
            time.sleep(0.3)
            yield np.tile(IMAGE, (5, 4, 1))

    cameras = [Camera(str(number), [np.tile(IMAGE, (3, 3, 1))]) for number in range(11)]
    cameras.append(Camera("late", LargeAndLate()))
    with pytest.raises(BudgetError, match="camera 'late'") as error:
        list(watch_cameras(load(bundle, "onnxruntime", max_memory="150M"), cameras))
    advice = re.search(r'max_memory="(\w+)"', str(error.value))[1]
    assert len(list(watch_cameras(load(bundle, "onnxruntime", max_memory=advice), cameras))) == 12


def test_a_file_of_cameras_on_the_command_line(cli, bundle, tmp_path):
    write_video(tmp_path / "a.avi", [IMAGE] * 4)
    write_zones(tmp_path, {"left": box(0, 0, 200, 304)})
    tables = 'name = "nörth"\nsource = "a.avi"\nfps = 5', 'name = "b"\nsource = "a.avi"'
    text = f'[[camera]]\n{tables[0]}\nzones = "zones.geojson"\n[[camera]]\n{tables[1]}\n'
    (tmp_path / "site.toml").write_text(text, encoding="utf-8-sig", newline="\r\n")
    done = cli("watch", "--cameras", tmp_path / "site.toml", "-m", bundle, "--json")
    records = [json.loads(line) for line in done.stdout.splitlines()]
    north, whole = counts(records, "nörth"), counts(records, "b")
    assert (len(north), len(whole)) == (2, 4) and 0 < north[0] < whole[0]


def test_a_file_of_cameras_is_not_taken_for_a_video(cli, tmp_path):
    done = cli("watch", tmp_path / "site.toml")
    assert done.returncode == 2 and "give it as --cameras FILE" in done.stderr
    assert "Usage: edgecount watch [OPTIONS] [SOURCE...]\n" in done.stderr


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "camera"),
        ('[[camera]]\nname = "a"\nsource = rtsp://me:hunter2@cam', "line 3"),
        ('[[camera]]\nname = "a"\nsource = "a"\nzone = "z"', "unknown field 'zone'.*any of: zones"),
        ('[[camera]]\nname = "a"\nsource = 0', "must be text"),
        ('[[camera]]\nname = "a"\nsource = "a"\n' * 2, "rename 'a'"),
        ('[[camera]]\nname = "a\\nb"\nsource = "a"', "in one line"),
        ("format_version = 2\ncamera = []", "upgrade"),
    ],
)
def test_mistakes_in_the_file(tmp_path, text, cause):
    (tmp_path / "site.toml").write_text(text)
    with pytest.raises(EdgecountError, match=cause) as error:
        read_cameras(tmp_path / "site.toml")
    assert "hunter2" not in str(error.value)
