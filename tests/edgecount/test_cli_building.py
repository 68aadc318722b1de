import json
import shutil
import signal
import subprocess
import sys
import time

import numpy as np
import pytest

from support import FIXTURES, save_image


def test_from_a_killed_training_run_to_a_count(cli, checkpoint, lots, tmp_path):
    trained, pruned, bundle = (tmp_path / name for name in ("trained", "pruned", "bundle"))
    lots = shutil.copytree(lots, tmp_path / "lots")
    for number in range(4):  # or it would count on blank frames, and fail the gate
        black = np.full((128, 128, 3), number, np.uint8)
        save_image(lots / "train" / "images" / f"black-{number}.png", black)
        (lots / "train" / "labels" / f"black-{number}.txt").touch()
    training = ["train", lots, "--init", checkpoint, "--gsd", "0.2", "-o", trained]
    script = (
        "import edgecount.training.loop as l; l.SAVE_EVERY_SECONDS = 0; import edgecount.__main__"
    )
    with subprocess.Popen([sys.executable, "-c", script, *map(str, training)]) as process:
        while process.poll() is None and not (tmp_path / "trained.resume").exists():
            time.sleep(0.05)
        process.send_signal(signal.SIGKILL)
    assert not trained.exists()
    assert "Resuming from step" in cli(*training, "--steps", 5).stderr

    cli("prune", trained, lots, "--macs", 0.9, "--round-to", 4, "--steps", 60, "-o", pruned)
    options = ["--validation", lots, "--target", "onnx", "--ranges", "minmax", "--max-drift", "2%"]
    done = cli("export", pruned, "--calibration", lots, "-o", bundle, *options)
    assert done.returncode == 0, done.stderr
    report = json.loads((bundle / "report.json").read_text())
    assert report["gmacs"] <= 0.9 * report["pruning"]["unpruned_gmacs"] + 0.001
    assert report["max_drift"] == 0.02 and report["pruning"]["unpruned"]["mae"] > 0
    assert json.loads((bundle / "manifest.json").read_text())["gsd"] == 0.2

    summary = json.loads(cli("evaluate", lots, "-m", bundle, "--json").stdout)
    (row,) = (row for row in report["variants"] if row["precision"] == "int8")
    assert summary["mae"] == pytest.approx(row["mae"], abs=1e-3)
    assert summary["nae"] < 0.25


def test_a_failed_gate_exits_3_with_its_report(cli, bundle, lots, tmp_path):
    options = ["--calibration", FIXTURES / "model.calibration", "--validation", lots / "val"]
    options += ["--target", "onnx", "--max-drift", "0.0001%", "-o", tmp_path / "b"]
    done = cli("export", bundle / "model.fp32.onnx", *options)
    assert done.returncode == 3 and "FAILED" in done.stdout
    assert done.stderr.splitlines()[-1].startswith("error: Failed")
    assert "Failed" in (tmp_path / "b" / "report.html").read_text()


def test_an_empty_calibration_folder_is_one_line(cli, bundle, tmp_path):
    done = cli("calibrate", bundle / "model.fp32.onnx", tmp_path, "-o", tmp_path / "c")
    assert done.returncode == 1 and done.stderr.count("\n") == 1 and "no images" in done.stderr


@pytest.mark.parametrize(
    "arguments",
    [
        ["export", "m", "--calibration", "c", "--max-drift", "1"],
        ["export", "m", "--calibration", "c", "--scale", "1", "--gsd", "0.1"],
        ["prune", "m", "data", "--macs", "50"],
        ["train", "data", "--minutes", "1", "--steps", "1"],
    ],
)
def test_wrong_usage(cli, arguments):
    assert cli(*arguments, "-o", "unused").returncode == 2
