"""Models from elsewhere, seeds, intervals, and the guess that a point must beat."""

import csv
import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import edgecount
from detectors import build_detector_bundle, draw, write_detector
from edgecount.data import Sample, write_sample
from edgecount.studies import choosing, planning, scoring, stages
from edgecount.studies.records import ClassScore, Point, Setting, Study
from edgecount_runtime import EdgecountError, Objects
from edgecount_runtime.bundle import open_bundle
from edgecount_runtime.outputs.pages import Axis

PLACES = [(x, y) for x in (40, 125, 210) for y in (45, 140)]
NAMES = {"model": "m", "macs": 1, "scale": 1, "backend": "b", "precision": "p", "bundle": ""}
TIMING = 'precisions = ["fp32"]\nframe = [256, 192]\nseconds = 0.01\n'
NETWORK = """
from torch import nn

class Net(nn.Sequential):
    def __init__(self):
        super().__init__(nn.Conv2d(3, 4, 8, 8), nn.ReLU(), nn.Conv2d(4, 1, 1))
"""


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """Cars and trucks are labelled. Each image also shows a person, who is not."""
    home = tmp_path_factory.mktemp("study")
    for split, images in (("train", 4), ("val", 8)):
        for number in range(images):
            places = PLACES[: 1 + number % 5]
            ids = [index % 2 for index in range(len(places))]
            squares = [(*place, 2 * kind) for place, kind in zip(places, ids, strict=True)]
            pixels, objects = (
                draw(256, 192, *squares, (*PLACES[5], 1)),
                Objects.of(places, None, ids),
            )
            pixels[0, 0] = 10 * number + 100 * (split == "val")  # so that none is another's copy
            write_sample(home / "data" / split, f"{number}", pixels, objects, ["car", "lorry"])
    build_detector_bundle(home / "good")
    build_detector_bundle(home / "blind", threshold=0.999)
    return home


def sweep(home, name, text):
    (home / f"{name}.toml").write_text(f'data = "data"\n{TIMING}{text}')
    return edgecount.sweep(home / f"{name}.toml")


@pytest.fixture(scope="module")
def bundles(home):
    return sweep(home, "bundles", 'models = ["blind", "good", {path = "good", classes = ["car"]}]')


def test_a_detectors_bundle_is_scored_on_the_labelled_classes(bundles):
    blind, good, cars = bundles.study.points
    assert (good.val_mae, good.test_mae, good.test_mae_high, good.test_f1) == (0, 0, 0, 1)
    assert good.classes == {"car": ClassScore(0, 1), "truck": ClassScore(0, 1)}
    assert cars.test_mae > 0 and list(cars.classes) == ["car"]
    assert blind.test_mae_low < blind.test_mae < blind.test_mae_high
    assert bundles.study.best == good and good.latency_ms > 0
    assert (bundles.folder / good.bundle / "manifest.json").is_file()
    rows = list(csv.DictReader((bundles.folder / "results.csv").read_text().splitlines()))
    assert float(rows[1]["classes.truck.f1"]) == 1


def test_a_detectors_file_is_exported_for_the_labelled_classes(home):
    write_detector(home / "yolo.onnx")
    folder, study, _ = sweep(home, "file", 'models = ["yolo.onnx"]\n[export]\nranges = "minmax"')
    assert (study.best.model, study.best.test_mae, study.best.test_f1) == ("yolo.onnx", 0, 1)
    assert open_bundle(folder / study.best.bundle).manifest.class_names == ["car", "truck"]
    write_detector(home / "pets.onnx", names={0: "cat", 1: "dog", 2: "bird"})
    with pytest.raises(EdgecountError, match=r"labels name none of pets\.onnx's 3 classes"):
        sweep(home, "pets", 'models = ["pets.onnx"]')


def test_a_point_that_is_no_better_than_guessing_is_never_best(bundles, tmp_path):
    folder, study, _ = bundles
    assert study.points[0].beats_guess is False and not study.points[0].latency_front
    assert "guessing the mean" in (folder / "pareto.svg").read_text()
    copy = shutil.copytree(folder, tmp_path / "copy")
    record = json.loads((copy / "study.json").read_text())
    (copy / "study.json").write_text(json.dumps(record | {"points": record["points"][:1]}))
    _, alone, answer = edgecount.sweep(copy, machine=study.machine)
    assert alone.best is None and "No point" in answer and "beats guessing the mean" in answer


def test_a_study_of_format_1_opens_and_its_lucky_point_is_not_best(tmp_path):
    setting = {"frame": [64, 64], "threads": 1, "seconds": 1}
    points = [
        NAMES | {"backend": "openvino", "bundle": name, "val_mae": val, "test_mae": test}
        for name, val, test in (("lucky", 1.0, 6.13), ("sound", 2.0, 1.1))
    ]
    cost = {"latency_ms": 2, "p95_ms": 3, "peak_memory_mb": 90}
    costs = {f"{name} openvino p": cost for name in ("lucky", "sound")}
    shared = {"format_version": 1, "setting": setting, "hardware": {}}
    study = shared | {"splits": "", "baseline_mae": 4.98, "points": points}
    (tmp_path / "study.json").write_text(json.dumps(study))
    (tmp_path / "timings").mkdir()
    (tmp_path / "timings" / "board.json").write_text(json.dumps(shared | {"points": costs}))
    assert edgecount.sweep(tmp_path, machine="board").study.best.bundle == "sound"


def test_ones_own_network_is_trained_once_for_each_seed(home):
    (home / "own_counter.py").write_text(NETWORK)
    text = 'architectures = ["own_counter:Net"]\nseeds = [3, 4]\n[train]\nsteps = 2\n'
    folder, study, _ = sweep(home, "own", f'{text}[export]\nranges = "minmax"')
    (point,) = study.points
    assert not point.error and len(list(folder.glob("checkpoints/*.safetensors"))) == 2
    errors = {run.seed: run.test_mae for run in point.runs}
    assert errors[3] != errors[4] and point.test_mae == pytest.approx((errors[3] + errors[4]) / 2)
    assert "seeds.4.test_mae" in (folder / "results.csv").read_text()


def test_the_named_seed_passed_its_gate_and_beats_the_guess_itself():
    def score(passed, val_mae, error):
        facts = {"measured": "executed", "size_mb": 1, "test_f1": None, "classes": {}}
        return scoring.Score(**facts, passed=passed, val_mae=val_mae, test_errors=[error] * 2)

    runs = {0: ("a", score(False, 1, 1)), 1: ("b", score(True, 2, -7)), 2: ("c", score(True, 3, 1))}
    point = scoring.pooled(Point(**NAMES), runs, ["", ""])
    assert (point.bundle, point.passed, point.val_mae, point.test_mae) == ("b", True, 2, 3)
    setting = Setting((1, 1), 1, 1)
    choosing.mark_guessers(Study(splits="", baseline_mae=5, setting=setting, points=[point]))
    assert point.beats_guess is False


def test_an_interval_allows_for_images_seeds_and_scenes():
    errors = np.random.default_rng(0).normal(10, 2, (1, 400))
    low, high = scoring.interval(errors, [""] * 400)
    assert (high - low, (low + high) / 2) == pytest.approx((4 * 2 / 20, errors.mean()), rel=0.1)
    low, high = scoring.interval(errors + np.array([[-3], [0], [3]]), [""] * 400)
    assert high - low > 4
    ten_scenes = errors[:, :10].repeat(40, axis=1), [f"{n // 40}" for n in range(400)]
    assert scoring.interval(*ten_scenes) == pytest.approx(
        scoring.interval(errors[:, :10], [""] * 10)
    )


@pytest.mark.parametrize("scenes", [0, 2, 8])
def test_validation_is_halved_into_like_halves(scenes):
    """The images get busier, and two cameras take turns."""
    samples = [
        Sample(Path(), 9, 9, np.zeros((n + n % 2 * 50, 2)), group=f"{n * scenes // 32 or ''}x")
        for n in range(32)
    ]
    first, second = stages.halves(samples)
    assert len({*first, *second}) == 32 == len(first) + len(second)
    assert sum(len(s.points) for s in first) == sum(len(s.points) for s in second)
    assert ({s.group for s in first}.isdisjoint(s.group for s in second)) == (scenes == 8)


@pytest.mark.parametrize(
    ("values", "ticks"),
    [
        ([15, 60], "15 20 30 50"),
        ([0.7, 300], "1 10 100"),
        ([1.3, 12], "2 5 10"),
        ([97], "90 95 100"),
    ],
)
def test_ticks_are_round(values, ticks):
    assert " ".join(Axis.logarithmic("", values).ticks.values()) == ticks


@pytest.mark.parametrize(
    ("model", "message"),
    [
        ("absent.onnx", "no such file"),
        ("data", "is not a bundle"),
        ("good/manifest.json", "no bundle or ONNX file"),
        ("good", "has only onnxruntime fp32"),
    ],
)
def test_a_misnamed_model_stops_a_study_before_any_work(home, model, message):
    with pytest.raises(EdgecountError, match=message):
        planning.Plan(planning.Config("data", models=[model]), home, home / "results")
