import msgspec
import numpy as np
import pytest

import edgecount
from detectors import build_detector_bundle, draw
from edgecount.adapting.tradeoff import Speed, tradeoff
from edgecount.data import read_dataset, write_sample
from edgecount_runtime import EdgecountError, Objects, load
from edgecount_runtime.bundle import open_bundle
from squares import build_bundle

CLASSES = ["motorcycle", "car", "bicycle"]  # red, green and blue
PLACES = [(x, y) for x in (40, 125, 210) for y in (45, 140)]


def scene(seed):
    rng = np.random.default_rng(seed)
    places = rng.permutation(PLACES)[: rng.integers(3, 6)]
    squares = [(*(place + rng.integers(-5, 6, 2)), rng.integers(3)) for place in places]
    return draw(256, 192, *squares), sorted(squares)


@pytest.fixture(scope="module")
def teacher(tmp_path_factory):
    folder = build_detector_bundle(tmp_path_factory.mktemp("teacher") / "<i>yolo", classes=CLASSES)
    terms = {"licence": "AGPL-3.0", "credits": ["Its maker"]}
    msgspec.structs.replace(open_bundle(folder).manifest, **terms).write(folder)
    return folder


@pytest.fixture(scope="module")
def footage(tmp_path_factory):
    root = tmp_path_factory.mktemp("footage")
    for seed in range(16):
        write_sample(root, f"{seed:02}", scene(seed)[0], Objects.of())
    return (root / "images").rename(tmp_path_factory.mktemp("frames") / "frames")


def test_a_bundle_labels_what_it_counts(teacher, footage, checkpoint, tmp_path):
    result = edgecount.label(footage, tmp_path, teacher=teacher, init=checkpoint)
    made = read_dataset(tmp_path)
    assert made.classes == tuple(CLASSES) and "yolo" in made.labelled_by and not result.doubts
    assert "AGPL-3.0" in made.provenance.licences and "Its maker" in made.provenance.credits
    for seed, sample in enumerate(made.split("all")):
        found = sorted(np.column_stack([sample.points.round(), sample.class_ids]).tolist())
        assert np.array(found) == pytest.approx(np.array(scene(seed)[1]), abs=0.5)
    other = build_bundle(tmp_path / ".other")
    with pytest.raises(EdgecountError, match=r"labelled by .*yolo.*write to a new folder"):
        edgecount.label(footage, tmp_path, teacher=other, init=checkpoint)


def test_the_student_gets_the_chosen_classes_and_the_licence(
    teacher, footage, checkpoint, tmp_path
):
    options = {"init": checkpoint, "targets": ["onnx"], "steps": 100}
    chosen = ["bicycle", "Motorcycle"]
    result = edgecount.adapt(footage, tmp_path / "new", teacher=teacher, classes=chosen, **options)
    assert result.passed and "AGPL-3.0" in result.report.licence
    with load(result.bundle) as counter:
        counted = counter.count(
            draw(256, 192, (60, 50, 0), (190, 60, 1), (120, 130, 2), (40, 140, 2))
        )
    assert counted.classes == {"motorcycle": 1, "bicycle": 2}
    traded, page = result.record()["tradeoff"], result.page.read_text()
    assert traded["f1"] > 0.9 and set(traded["classes"]) == {"motorcycle", "bicycle"}
    assert traded["speedup"] == traded["teacher"]["ms"] / traded["student"]["ms"]
    assert result.comparison.outcome == "undecided" and "times as fast" in result.comparison.verdict
    assert "Speed gained" in page and "&lt;i&gt;yolo" in page and "<i>" not in page


def test_agreement_is_of_places_and_of_classes():
    taught = Objects.of([[10, 10], [100, 10], [200, 10]], [[20, 20]] * 3, [0, 0, 1])
    found = Objects.of([[13, 10], [100, 12], [300, 10], [400, 10]], None, [0, 1, 1, 1])
    result = tradeoff("big", ["a", "b", "c"], [(taught, found)], Speed("", 8), Speed("", 2))
    assert (result.speedup, result.f1, result.bias) == pytest.approx((4, 4 / 7, 1 / 3))
    assert {name: row.f1 for name, row in result.classes.items()} == {"a": 2 / 3, "b": 0}
    assert "That is poor" in result.verdict


def test_what_cannot_teach_is_refused_at_once(teacher, footage, checkpoint, lots, tmp_path):
    cases = {
        "run edgecount export": {"teacher": "yolo.onnx"},
        "is not a bundle": {"teacher": tmp_path / "absent"},
        "finds no objects": {"teacher": build_bundle(tmp_path / "sums", locator=None)},
        "no class 'bus'.*motorcycle": {"classes": ["bus"]},
        "give only one": {"examples": lots},
        "would be replaced": {"output": teacher},
        "no image without labels": {"source": lots},
    }
    usual = {"source": footage, "output": tmp_path / "new", "teacher": teacher, "init": checkpoint}
    for message, changes in cases.items():
        with pytest.raises(EdgecountError, match=message):
            edgecount.adapt(**usual | changes)
