import csv
import json
from dataclasses import replace

import numpy as np
import pytest

import edgecount
from edgecount.data import mark_model_labelled, write_sample
from edgecount_runtime import EdgecountError, Objects, load
from edgecount_runtime.bundle.readout import Peaks
from squares import CLASSES, build_bundle, draw_squares
from support import save_image

IMAGE, TRUTH = draw_squares()
RED, GREEN, BLUE = np.bincount(TRUTH.class_id).tolist()


@pytest.fixture(scope="module", params=["sum", "peaks"])
def counter(request, squares, tmp_path_factory):
    if request.param == "peaks":
        squares = build_bundle(tmp_path_factory.mktemp("peaks"), readout=Peaks(0.3, 1))
    return load(squares, "onnxruntime")


@pytest.fixture
def labelled(tmp_path):
    def write(objects=TRUTH, classes=CLASSES, **options):
        image = save_image(tmp_path / "a.png", IMAGE)
        write_sample(tmp_path / "set", "a", image, objects, classes, **options)
        return tmp_path / "set"

    return write


def test_errors_for_each_class_and_of_the_positions(counter, labelled):
    """One red square is labelled green, one blue is not labelled, and two greens are not there."""
    class_id = TRUTH.class_id.copy()
    class_id[np.argmax(class_id == 0)] = 1
    kept = replace(TRUTH, class_id=class_id)[np.arange(24) != np.argmax(class_id == 2)]
    absent = Objects.of([[80, 80], [160, 160]], class_id=[1, 1])
    result = edgecount.evaluate(counter, labelled(Objects.concatenate([kept, absent])))

    assert result.summary["objects"] == pytest.approx(
        {"labelled": 25, "found": 24, "matched": 23}
        | {"precision": 23 / 24, "recall": 23 / 25, "f1": 46 / 49}
    )
    expected = {
        "red": (1, (RED - 1) / RED, 1),
        "green": (-3, 1, GREEN / (GREEN + 3)),
        "blue": (1, (BLUE - 1) / BLUE, 1),
    }
    for name, figures in result.summary["classes"].items():
        measured = [figures[key] for key in ("mean_error", "precision", "recall")]
        assert measured == pytest.approx(expected.pop(name), abs=0.01)
        assert result.per_image[0][f"{name}.error"] == pytest.approx(figures["mean_error"])
    assert not expected and result.summary["mean_error"] == pytest.approx(-1, abs=0.01)


def test_classes_are_matched_by_name_and_those_of_other_things_left_out(counter, labelled):
    others = Objects.of([[80, 80]], class_id=[3])
    objects = Objects.concatenate([replace(TRUTH, class_id=2 - TRUTH.class_id), others])
    summary = edgecount.evaluate(
        counter, labelled(objects, ["Blue", "green", "red", "dog"])
    ).summary
    assert summary["label_classes"] == ["Blue", "green", "red"] and summary["mae"] < 0.01
    assert [figures["f1"] for figures in summary["classes"].values()] == [1, 1, 1]


def test_choosing_a_class_chooses_it_in_the_model_too(counter, labelled):
    result = edgecount.evaluate(counter, labelled(), classes=["green"])
    assert result.per_image[0]["count"] == pytest.approx(GREEN, abs=0.01)
    assert list(result.summary["classes"]) == ["green"] and result.summary["objects"]["f1"] == 1


def test_a_mask_cuts_every_figure(counter, labelled):
    region = np.zeros(IMAGE.shape[:2], bool)
    region[:, :240] = True
    summary = edgecount.evaluate(counter, labelled(region=region)).summary
    assert summary["objects"]["found"] == summary["objects"]["matched"] == 12
    assert max(figures["mae"] for figures in summary["classes"].values()) < 0.01


def test_dots_give_positions_but_no_classes(counter, labelled):
    root = labelled(Objects.of(TRUTH.xy + np.array([0, 10])), ())
    summary = edgecount.evaluate(counter, root).summary
    assert (summary["classes"], summary["objects"]["f1"]) == ({}, 1)
    assert edgecount.evaluate(counter, root, match_distance=9).summary["objects"]["f1"] == 0


def test_a_large_box_reaches_further(counter, labelled):
    far = Objects.of(TRUTH.xy[:2] + np.array([0, 25]), [[60, 60], [30, 30]])
    assert edgecount.evaluate(counter, labelled(far, ())).summary["objects"]["matched"] == 1


def test_a_model_without_positions_has_no_precision(bundle, lots):
    summary = edgecount.evaluate(load(bundle), lots).summary
    assert (summary["objects"], summary["classes"]) == (None, {})


def test_labels_that_a_model_made_are_said_to_be(counter, labelled, caplog):
    mark_model_labelled(root := labelled(), "a teacher")
    assert edgecount.evaluate(counter, root).summary["model_labelled"] == 1
    assert "labelled by a teacher" in caplog.text


def test_wrong_arguments_are_named(counter, labelled):
    with pytest.raises(EdgecountError, match="`counter` must be"):
        edgecount.evaluate("vehicles", labelled())
    with pytest.raises(EdgecountError, match="`match_distance` must be"):
        edgecount.evaluate(counter, "set", match_distance="20")


def test_the_command(cli, squares, labelled, tmp_path):
    root = labelled()
    save_image(root / "images/background.png", np.zeros_like(IMAGE))
    command = ["evaluate", root, "-m", squares, "--backend", "onnxruntime"]
    assert "--missing-labels empty" in cli(*command).stderr
    command += ["--missing-labels", "empty"]
    text = cli(*command, "--per-image", tmp_path / "each.csv").stdout
    assert "positions   precision 1.000, recall 1.000" in text
    assert text.splitlines()[-1].split()[:3] == ["blue", str(BLUE), f"{BLUE}.0"]
    rows = csv.DictReader((tmp_path / "each.csv").read_text().splitlines())
    assert [json.loads(row["red.labelled"]) for row in rows] == [RED, 0]
    (row,) = csv.DictReader(cli(*command, "--csv").stdout.splitlines())
    assert (row["objects.found"], row["classes.green.recall"]) == ("24", "1.0")
