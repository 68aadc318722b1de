import csv
import io
import json
import re
import shutil
import subprocess
import sys

import numpy as np
import pytest

from edgecount.data import read_dataset
from edgecount_runtime import load
from support import car_park, save_image

COUNT_KEYS = {"type", "source", "count", "width", "height", "model", "model_sha256", "licence"}
COUNT_KEYS |= {"backend", "precision", "scale", "tiles", "seconds"}


@pytest.fixture
def photo(tmp_path):
    return save_image(tmp_path / "in" / "lot.png", car_park().image)


def test_one_bad_file_does_not_stop_the_others(cli, bundle, photo, tmp_path):
    (photo.parent / "broken.jpg").write_bytes(b"\xff\xd8\xff not really")
    (photo.parent / "notes.txt").write_text("stray")
    save_image(photo.with_suffix(".jpg"), car_park(seed=1).image)
    done = cli(
        "count", photo.parent, "absent.jpg", "-m", bundle, "--json", "--heatmap", tmp_path / "h"
    )
    records = [json.loads(line) for line in done.stdout.splitlines()]
    assert done.returncode == 1 and len(done.stderr.splitlines()) == 2
    assert [record["type"] for record in records] == ["error", "count", "count", "error"]
    assert records[0].keys() == {"type", "source", "error"} and records[2].keys() >= COUNT_KEYS
    assert records[2]["count"] == pytest.approx(load(bundle).count(photo).count)
    assert {p.name for p in (tmp_path / "h").iterdir()} == {"lot.heatmap.jpg", "lot-2.heatmap.jpg"}


def test_a_name_stays_text_in_csv(cli, bundle, photo):
    photo.rename(photo.with_name("=1+1,x.png"))
    done = cli("count", "=1+1,x.png", "-m", bundle, "--csv", cwd=photo.parent)
    (row,) = csv.DictReader(io.StringIO(done.stdout))
    assert row["source"] == "'=1+1,x.png" and float(row["count"]) > 10


def test_points_can_be_trained_on(cli, peaks_bundle, photo, tmp_path):
    images = photo.parent.rename(tmp_path / "images")
    assert cli("count", images, "-m", peaks_bundle, "--points", tmp_path / "labels").returncode == 0
    (sample,) = read_dataset(tmp_path).split("all")
    np.testing.assert_allclose(
        sample.points, load(peaks_bundle).count(sample.image).points, atol=0.06
    )


def test_a_budget_too_small_names_one_that_works(cli, bundle, photo):
    done = cli("count", photo, photo, "-m", bundle, "--max-memory", "20M")
    (line,) = done.stderr.splitlines()
    assert done.returncode == 1 and not done.stdout
    advised = re.search(r"--max-memory (\d+M)", line)[1]
    assert cli("count", photo, "-m", bundle, "--max-memory", advised).returncode == 0


def test_a_newer_bundle_is_one_line(cli, bundle, photo, tmp_path):
    newer = shutil.copytree(bundle, tmp_path / "newer")
    (newer / "manifest.json").write_text('{"format_version": 4}')
    done = cli("count", photo, "-m", newer)
    assert done.returncode == 1 and re.fullmatch(r"error: .*version 4.*upgrade.*\n", done.stderr)


@pytest.mark.parametrize(
    "flags", [["--max-memory", "big"], ["--scale", "nan"], ["--json", "--csv"]]
)
def test_wrong_usage(cli, bundle, photo, flags):
    assert cli("count", photo, "-m", bundle, *flags).returncode == 2


def test_evaluate(cli, bundle, lots, tmp_path):
    done = cli("evaluate", lots, "-m", bundle, "--json", "--per-image", tmp_path / "each.csv")
    summary, counter = json.loads(done.stdout), load(bundle)
    errors = [counter.count(s.image).count - len(s.points) for s in read_dataset(lots).split("val")]
    assert (summary["images"], summary["split"], summary["model"]) == (4, "val", "bundle")
    assert summary["mae"] == pytest.approx(np.abs(errors).mean(), abs=1e-3)
    assert summary["game"][0] == pytest.approx(summary["mae"]) and len(summary["game"]) == 4
    rows = csv.DictReader((tmp_path / "each.csv").read_text().splitlines())
    assert [float(row["error"]) for row in rows] == pytest.approx(errors, abs=1e-3)


@pytest.mark.slow
def test_the_device_commands_need_neither_torch_nor_onnx(bundle, lots):
    script = "import sys; sys.modules.update(torch=None, onnx=None); import edgecount.__main__"

    def run(*arguments):
        command = [sys.executable, "-c", script, *map(str, arguments)]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    assert "MAE" in run("evaluate", lots, "-m", bundle).stdout
    for command, extra in [(["train", lots], "train"), (["calibrate", "a.onnx", lots], "export")]:
        done = run(*command, "-o", "unused")
        assert done.returncode == 1 and done.stderr.endswith(f'pip install ".[{extra}]"\n')
