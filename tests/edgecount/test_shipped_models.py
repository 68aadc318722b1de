import json
from pathlib import Path

import numpy as np
import pytest

from edgecount.checkpoint import load_checkpoint
from edgecount.scenes import draw_scene
from edgecount_runtime import load
from edgecount_runtime.bundle.shipped import CHECKPOINT_NAME, shipped_folder, shipped_names
from edgecount_runtime.metrics import match_points

MOST_GMACS = {"vehicles": 4, "vehicles-nano": 1, "vehicles-open": 4}
each_model = pytest.mark.parametrize("name", MOST_GMACS)


def test_three_models_fit_in_25_megabytes():
    assert shipped_names() == list(MOST_GMACS)
    files = [file for name in MOST_GMACS for file in shipped_folder(name).iterdir()]
    assert sum(file.stat().st_size for file in files) <= 25e6


@each_model
def test_every_target_passed_its_gate_within_the_compute_budget(name):
    report = json.loads((shipped_folder(name) / "report.json").read_bytes())
    passed = {(v["backend"], v["precision"]) for v in report["variants"] if v["passed"]}
    assert report["passed"] and report["gmacs"] <= MOST_GMACS[name]
    assert passed >= {(backend, "int8") for backend in ("onnxruntime", "openvino", "tensorrt")}


@each_model
def test_no_layer_is_kept_in_float_on_the_cpu(name):
    variants = json.loads((shipped_folder(name) / "report.json").read_bytes())["variants"]
    on_cpu = [v for v in variants if v["precision"] == "int8" and v["backend"] != "tensorrt"]
    assert [v["float_layers"] for v in on_cpu] == [[], []]


@each_model
def test_scenes_are_counted_and_a_blank_frame_is_not(name):
    """A plain car park, and cluttered towns from above and from the side."""
    counter, rng = load(name, "onnxruntime", threads=1), np.random.default_rng(11)
    plain = draw_scene(rng, 512, 512, 45, easy=True)
    assert counter.count(plain.image).count == pytest.approx(len(plain.boxes), rel=0.2)
    errors = matched = drawn = found = 0
    towns = [draw_scene(rng, 512, 512, 45, oblique=share) for share in (0, 0, 0, 1, 1, 1)]
    for scene in (plain, *towns):
        result = counter.count(scene.image)
        assert result.count == len(result.objects) == sum(result.classes.values())
        errors += abs(result.count - len(scene.boxes))
        matched += len(match_points(result.objects.xy, scene.boxes[:, :2], 20)[0])
        drawn, found = drawn + len(scene.boxes), found + len(result.objects)
    slack = 1.3 if name == "vehicles-nano" else 1
    assert errors / drawn < 0.1 * slack and 1 - 2 * matched / (drawn + found) < 0.12 * slack
    for level in (0, 128, 255):
        assert counter.count(np.full((500, 500, 3), level, np.uint8)).count < 0.01


@each_model
def test_the_trained_scale_is_recorded(name):
    manifest = load(name, "onnxruntime").bundle.manifest
    assert 0.05 < manifest.gsd < 0.15 and 20 < manifest.object_size[1] < 50


@each_model
def test_only_the_open_models_are_free_of_visdrone(name):
    provenance = load_checkpoint(shipped_folder(name) / CHECKPOINT_NAME).metadata.provenance
    is_open = name != "vehicles"
    assert any("VisDrone" in credit for credit in provenance.credits) != is_open
    assert ("-NC-" in load(name, "onnxruntime").describe()["licence"]) != is_open


@pytest.mark.parametrize("name", ["vehicles-open", "vehicles-nano"])
def test_the_bay_reader_is_shipped_and_passes_to_what_is_trained_from_a_model(name):
    pictures = Path(__file__).parents[2] / "docs" / "pictures"
    counter = load(name, "onnxruntime", zones=pictures / "car-park.json")
    assert counter.bundle.manifest.bay_reader
    assert counter.count(pictures / "car-park.jpg").spaces["free"] == 25
    assert load_checkpoint(shipped_folder(name) / CHECKPOINT_NAME).metadata.reads_bays
