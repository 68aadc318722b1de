"""A wheel holds the models that its builder asked for, and states their licences alone."""

import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder

REPOSITORY = Path(__file__).parents[1]
SCENE = REPOSITORY / "tests/fixtures/v1/bundle/self-test-1.png"


def install(folder, models, monkeypatch):
    """The names of the wheel's models, and its licence."""
    monkeypatch.setenv("EDGECOUNT_MODELS", models)
    (wheel,) = WheelBuilder(str(REPOSITORY)).build(directory=str(folder), versions=["standard"])
    zipfile.ZipFile(wheel).extractall(folder)
    metadata = next(folder.glob("*.dist-info/METADATA")).read_text().splitlines()
    licence = next(line for line in metadata if line.startswith("License-Expression"))
    names = sorted(path.name for path in folder.glob("edgecount_runtime/models/*"))
    return names, licence.partition(": ")[2]


def count(folder):
    command = [sys.executable, "-m", "edgecount", "count", SCENE, "--json"]
    environment = os.environ | {"PYTHONPATH": str(folder)}
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


def test_by_default_every_model_is_there(tmp_path, monkeypatch):
    names, licence = install(tmp_path, "", monkeypatch)
    assert {"vehicles", "vehicles-open"} <= set(names) and "-NC" in licence


def test_with_only_the_open_model_it_is_the_default(tmp_path, monkeypatch):
    names, licence = install(tmp_path, "vehicles-open", monkeypatch)
    assert names == ["vehicles-open"] and "-NC" not in licence and "CC-BY-4.0" in licence
    assert json.loads(count(tmp_path).stdout)["model"] == "vehicles-open"


def test_with_no_model_one_must_be_named(tmp_path, monkeypatch):
    assert install(tmp_path, "none", monkeypatch) == ([], "Apache-2.0")
    done = count(tmp_path)
    assert done.returncode == 1 and "installed without models" in done.stderr


def test_a_misspelt_model_is_refused(tmp_path, monkeypatch):
    with pytest.raises(ValueError, match=r"'vehicle-open'.*vehicles-open"):
        install(tmp_path, "vehicle-open", monkeypatch)
