import csv
import json
import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np
import pytest

from edgecount_runtime import load
from scenery import box, write_video, write_zones
from support import car_park


def test_a_video_as_csv_with_zones_and_an_annotated_copy(cli, peaks_bundle, tmp_path):
    video = write_video(tmp_path / "vidéo 12:30.avi", [car_park().image] * 6)
    zones = write_zones(tmp_path, {"=left": box(0, 0, 200, 304)}, capacity=90)
    flags = ["--zones", zones, "--fps", 5, "--video", "out.mp4", "--points", "dots", "--csv"]
    done = cli("watch", video.name, "-m", peaks_bundle, *flags, cwd=tmp_path)
    rows = list(csv.DictReader(done.stdout.splitlines()))
    assert [(row["frame"], row["elapsed"]) for row in rows] == [
        ("0", "0.0"),
        ("2", "0.2"),
        ("4", "0.4"),
    ]
    count = float(rows[0]["'=left.count"])
    assert count > 5 and float(rows[0]["'=left.free"]) == 90 - count
    labels = tmp_path / "dots" / "000000.csv"
    points = np.loadtxt(labels, delimiter=",", skiprows=1, usecols=(0, 1)).astype(int)
    copy = cv2.VideoCapture(str(tmp_path / "out.mp4"))
    blue, _, red = np.median(copy.read()[1][points[:, 1], points[:, 0]], axis=0)
    assert len(points) == count and copy.get(cv2.CAP_PROP_FRAME_COUNT) == 3 and red > blue + 100


def test_a_pipe_that_stalls_and_then_sigterm(watching, bundle):
    planes = cv2.cvtColor(car_park().image, cv2.COLOR_RGB2YUV_I420)
    run = watching("-", "--raw", "i420:400x304", "-m", bundle, "--timeout", 0.2, "--every-frame")
    run.send(planes.tobytes() * 4)
    record = run.next("count", frame=3)
    assert record["count"] == pytest.approx(load(bundle).count(planes, "i420").count, rel=0.03)
    assert [seen["frame"] for seen in run.seen if seen["type"] == "count"] == [0, 1, 2, 3]
    assert run.next("gap")["count"] is None
    assert "Traceback" not in run.stop()


@pytest.mark.parametrize("command", [["count"], ["watch", "first.mp4"]])
def test_wrong_usage_does_not_repeat_a_password(cli, command):
    done = cli(*command, "rtsp://admin:hunter2@127.0.0.1/lot")
    assert done.returncode == 2 and "watch" in done.stderr and "hunter2" not in done.stderr


def test_a_short_soak():
    script = Path(__file__).parents[2] / "benchmarks" / "soak.py"
    command = [sys.executable, script, "--frames", "600", "--reconnects", "6"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    result = json.loads(done.stdout)
    assert result["frames"] >= 600 and result["reconnects"] >= 6 and result["growth_mb"] < 5


def test_a_csv_says_how_much_was_reused(cli, peaks_bundle, tmp_path):
    video = write_video(tmp_path / "still.avi", [car_park().image] * 3)
    done = cli("watch", video, "-m", peaks_bundle, "--reuse", "--csv")
    shares = [float(row["reused"]) for row in csv.DictReader(done.stdout.splitlines())]
    assert shares[0] == 0 and shares[-1] > 0.5
