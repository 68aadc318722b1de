"""`baseline` gives a method only what it may see, and scores it as `evaluate` does."""

import json
import subprocess
import sys

import numpy as np
import pytest

import edgecount
from edgecount.data import read_dataset
from edgecount.studies.methods import METHODS, Estimate, Method
from edgecount_runtime import EdgecountError, load


@pytest.fixture
def register(monkeypatch):
    def add(fit):
        monkeypatch.setattr(Method, "load", lambda self: fit)
        monkeypatch.setitem(METHODS, "own", Method(""))

    return add


def test_a_bundles_density_gets_the_errors_that_evaluate_gives(register, bundle, lots):
    counter = load(bundle)
    register(lambda task: lambda sample: Estimate(counter.count(sample.image).density))
    ours, theirs = edgecount.baseline("own", lots), edgecount.evaluate(counter, lots)
    for key in ("mae", "rmse", "mean_error", "nae", "game"):
        assert ours.summary[key] == pytest.approx(theirs.summary[key], abs=1e-3)


@pytest.mark.parametrize("options", [{}, {"folds": 3}, {"split": "holdout"}])
def test_a_method_never_sees_the_labels_that_it_is_scored_on(register, lots, options):
    def fit(task):
        learnt = {sample.image for sample in (*task.train, *task.val)}
        assert task.train and task.val and not learnt & {s.image for s in task.unlabelled}
        return lambda sample: Estimate(count=len(sample.points))

    register(fit)
    rows = edgecount.baseline("own", lots, **options).per_image
    assert {row["count"] for row in rows} == {0}
    assert len({row["source"] for row in rows}) == len(rows) == (10 if "folds" in options else 4)


def test_coverage_is_the_share_of_labels_within_the_intervals(register, lots):
    counts = sorted(len(sample.points) for sample in read_dataset(lots).split("val"))
    register(lambda task: lambda sample: Estimate(deviation=(counts[0] + 0.5) / 1.96))
    summary = edgecount.baseline("own", lots).summary
    assert summary["uncertainty"]["coverage"] == counts.count(counts[0]) / 4
    assert summary["game"] is None


@pytest.mark.parametrize(
    ("method", "options", "message"),
    [
        ("mcnn", {}, "unknown method 'mcnn'; choose from: mean"),
        ("mean", {"split": "train"}, "would learn from"),
        ("mean", {"folds": 11}, "from 2 to the 10 images"),
        ("mean", {"folds": 2, "split": "val"}, "drop `test` and `split`"),
        ("mean", {"steps": 5}, "no use for `steps`"),
    ],
)
def test_mistakes_are_named(lots, method, options, message):
    with pytest.raises(EdgecountError, match=message):
        edgecount.baseline(method, lots, **options)


def test_the_command_scores_the_mean_on_another_folder(cli, lots, tmp_path):
    table = tmp_path / "counts.csv"
    done = cli(
        "baseline", "mean", lots / "train", "--test", lots / "val", "--per-image", table, "--json"
    )
    train, val = ([len(s.points) for s in split] for split in read_dataset(lots).splits.values())
    summary = json.loads(done.stdout)
    assert summary["mae"] == pytest.approx(np.abs(val - np.mean(train)).mean())
    assert summary["mae_of_mean"] == summary["mae"]
    assert len(table.read_text().splitlines()) == 5


def test_a_methods_libraries_load_only_when_it_is_asked_for():
    code = "import sys, edgecount; edgecount.baseline; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"torch", "sklearn", "skimage", "edgecount.studies.methods.chan"} & set(loaded)
