"""A wheel holds the models that its builder asked for, and states their licences alone."""

import json
import os
import runpy
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder

from edgecount_runtime.bundle import open_bundle, shipped_names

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


@pytest.fixture
def checkout(tmp_path):
    """The licences are not those that the names suggest."""
    for name, licence in {"a-open": "CC-BY-NC-4.0", "b": "MIT", "c": "MIT AND unspecified"}.items():
        folder = tmp_path / "checkout/runtime/edgecount_runtime/models" / name
        folder.mkdir(parents=True)
        (folder / "manifest.json").write_text(json.dumps({"licence": licence}))
    return tmp_path / "checkout"


def chosen(root, models, monkeypatch):
    monkeypatch.setenv("EDGECOUNT_MODELS", models)
    chosen_models = runpy.run_path(str(REPOSITORY / "hatch_build.py"))["chosen_models"]
    return [folder.name for folder in chosen_models(str(root))]


def test_without_the_non_commercial_model_the_wheel_is_open(tmp_path, monkeypatch):
    names, licence = install(tmp_path, "vehicles-open,vehicles-nano", monkeypatch)
    assert (
        names == ["vehicles-nano", "vehicles-open"]
        and "-NC" not in licence
        and "CC-BY-4.0" in licence
    )
    assert json.loads(count(tmp_path).stdout)["model"] == "vehicles-open"


def test_by_default_the_wheel_has_every_model_and_licence(tmp_path, monkeypatch):
    names, licence = install(tmp_path, "", monkeypatch)
    stated = {term for name in names for term in open_bundle(name).manifest.licence.split(" AND ")}
    assert names == shipped_names() and set(licence.split(" AND ")) == stated | {"Apache-2.0"}


def test_a_wheel_from_a_checkout_holds_what_is_named(checkout, monkeypatch):
    assert chosen(checkout, "", monkeypatch) == ["a-open", "b", "c"]
    assert chosen(checkout, "a-open, c", monkeypatch) == ["a-open", "c"]


def test_a_wheel_that_pip_would_cache_holds_only_open_models(checkout, monkeypatch):
    fetched = checkout.rename(checkout.with_name("pip-req-build-x1y2"))
    assert chosen(fetched, "", monkeypatch) == chosen(fetched, "b", monkeypatch) == ["b"]
    with pytest.raises(ValueError, match=r"a-open is not for commercial use.*clone"):
        chosen(fetched, "all", monkeypatch)


def test_with_no_model_one_must_be_named(tmp_path, monkeypatch):
    assert install(tmp_path, "none", monkeypatch) == ([], "Apache-2.0")
    done = count(tmp_path)
    assert done.returncode == 1 and "installed without models" in done.stderr


def test_a_misspelt_model_is_refused(tmp_path, monkeypatch):
    with pytest.raises(ValueError, match=r"'vehicle-open'.*vehicles-open"):
        install(tmp_path, "vehicle-open", monkeypatch)
