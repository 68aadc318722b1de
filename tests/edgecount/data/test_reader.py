import subprocess
import sys

import numpy as np
import pytest

from edgecount.data import read_dataset
from edgecount.data.classes import translate_classes
from edgecount_runtime.errors import EdgecountError

ROWS = "0 .1 .5 .1 .1\n1 .2 .5 .1 .1\n1 .3 .5 .1 .1\n"
ONE_IMAGE = {"images/a.png": None, "labels/a.txt": ROWS}


def counts(dataset):
    return {name: [len(s.points) for s in split] for name, split in dataset.splits.items()}


@pytest.mark.parametrize(
    ("images", "labels", "one_split"),
    [
        ("{}/images", "{}/labels", "valid"),
        ("{}/Images", "{}/LABELS", "valid"),
        ("images/{}", "labels/{}", "images/valid"),
        ("{}", "{}", "valid"),
    ],
)
def test_arrangements_of_splits(build, images, labels, one_split):
    files = {"data.yaml": "names: [car, bus]", f"{images.format('test')}/a.png": None}
    for split in ("train", "valid"):
        files |= {f"{images.format(split)}/a.png": None, f"{labels.format(split)}/a.txt": ROWS}
    root = build(files)
    assert counts(read_dataset(root)) == {"train": [3], "val": [3]}
    assert counts(read_dataset(root / one_split, ["bus"])) == {"val": [2]}


def test_relative_path_to_a_split(build, monkeypatch):
    monkeypatch.chdir(build({"val/images/a.png": None, "val/labels/a.txt": ROWS}) / "val")
    assert counts(read_dataset(".")) == {"val": [3]}


def test_stray_files_and_upper_case_suffixes(build):
    strays = ["images/Thumbs.db", "images/._a.JPG", "labels/b.txt", "annotations/notes.txt"]
    root = build({"images/a.1.JPG": None, "labels/a.1.TXT": ROWS} | dict.fromkeys(strays, "junk"))
    assert counts(read_dataset(root)) == {"all": [3]}


def test_folders_are_groups_and_frames_are_in_order(build):
    stems = ["east/f9", "east/f10", "west/f1"]
    root = build({f"images/{s}.png": None for s in stems} | {f"labels/{s}.csv": "" for s in stems})
    assert [f"{s.group}/{s.image.stem}" for s in read_dataset(root).split("all")] == stems


@pytest.mark.parametrize(
    "names",
    [
        {"data.yaml": "nc: 2\nnames: ['car', no]"},
        {"data.yaml": "names:\n  1: no\n  0: car"},
        {"classes.txt": "\ufeffcar\r\nno\r\n"},
        {"labels/classes.txt": "car\nno"},
    ],
)
def test_classes_by_name_or_number(build, refusal, names):
    root = build(ONE_IMAGE | names)
    (sample,) = read_dataset(root, ["No"]).split("all")
    assert (len(sample.points), len(sample.sizes), sample.dropped) == (2, 2, 0)
    assert counts(read_dataset(root, ["car", "1"])) == {"all": [3]}
    assert "no class 'van'; choose from: 0 (car), 1 (no)" in refusal(root, ["van"])


@pytest.mark.parametrize(
    ("known", "model", "numbers"),
    [
        (["Lorry", "van", "tree"], ["car", "truck"], [1, 0, -1]),
        (["truck", "motor"], ["Lorry", "motorbike"], [0, 1]),
        (["car", "van"], ["van"], [-1, 0]),
        (["taxi", "van"], ["van", "car"], [1, 0]),
    ],
)
def test_classes_meet_a_models_by_their_usual_names(known, model, numbers):
    assert translate_classes(np.arange(len(known)), known, model).tolist() == numbers


def test_dots_have_no_classes(build, refusal):
    root = build({"images/a.png": None, "labels/a.csv": "1,2", "classes.txt": "car"})
    assert "no classes" in refusal(root, ["car"])


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({}, "no such folder"),
        ({"a.png": None, "notes.json": "{}"}, "expected images/ and labels/"),
        ({"images/a.txt": "", "labels/a.txt": ""}, "has no images"),
        (ONE_IMAGE | {"images/b.png": None}, "b.png has no label file"),
        (ONE_IMAGE | {"images/a.jpg": None}, "would share a label file"),
        (ONE_IMAGE | {"labels/a.csv": ""}, "are for one image"),
        (ONE_IMAGE | {"images/a.png": "junk"}, "unreadable or truncated"),
        (ONE_IMAGE | {"data.yaml": "names: [car"}, "not valid YAML"),
        (ONE_IMAGE | {"data.yaml": "names: car"}, "expected a list of classes"),
        (ONE_IMAGE | {"data.yaml": "kpt_shape: [2, 2]"}, "key points"),
        (ONE_IMAGE | {"credits.json": '{"licenses": ["MIT"]}'}, "unknown field 'licenses'"),
        ({"val/images/a.png": None, "valid/images/a.png": None}, "both hold the split 'val'"),
        (
            {"train/images/a.png": None, "val/images/a.png": None, "val/labels/a.txt": ""},
            "a.png has no label file",
        ),
    ],
)
def test_refusals(build, refusal, files, cause):
    assert cause in refusal(build(files))


def test_unknown_split(build):
    with pytest.raises(EdgecountError, match="choose from: all, holdout"):
        read_dataset(build(ONE_IMAGE)).split("val")


def test_imports_nothing_that_a_device_lacks():
    code = "import sys, edgecount.data; print({'torch', 'onnx', 'scipy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
