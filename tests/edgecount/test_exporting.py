"""`export` for checkpoints and data sets."""

import logging
import shutil

import pytest

import edgecount
from edgecount import progress
from edgecount.checkpoint import load_checkpoint, peak_decoder
from edgecount.data import read_dataset, training_split
from edgecount.exporting import network_of
from edgecount.networks import build
from edgecount_export import PeakDecoder
from edgecount_runtime import EdgecountError, load
from edgecount_runtime.bundle import NearPass, open_bundle

QUICK = {"targets": ["onnx"], "ranges": "minmax", "max_drift": 0.2, "timed": False}


def test_one_folder_is_split_and_scored_on_the_classes_that_were_learnt(checkpoint, lots, tmp_path):
    data, steps = shutil.copytree(lots / "train", tmp_path / "lot"), []
    for labels in (data / "labels").iterdir():
        labels.rename(labels.with_suffix(".csv")).write_text(
            "x,y,class\n10,10,car\n40,40,car\n90,90,person\n"
        )
    model = load_checkpoint(checkpoint)
    model.metadata.chosen_classes = ("car",)
    model.save(tmp_path / "cars")
    report = edgecount.export(
        *(tmp_path / "cars", data, tmp_path / "b"),
        validation=data,
        self_test=[read_dataset(data).split("all")[0].image],
        progress=lambda *step: steps.append(step),
        **QUICK,
    )
    assert report.labelled_counts == [2] and len(report.images) == 2
    assert report.images[0] == training_split(read_dataset(data))[1][0].image.name
    assert not {tile.image for tile in report.calibration_tiles} & set(report.images)
    assert ("Measuring drift", 1.0) in steps
    counter = load(tmp_path / "b", scale=1)
    assert len(counter.bundle.manifest.self_test) == 1
    # It counts by sum, and gives objects all the same.
    results = [counter.count(sample.image) for sample in read_dataset(lots).split("train")]
    total = sum(result.count for result in results)
    assert total > 200 and sum(len(r.objects) for r in results) == pytest.approx(total, rel=0.03)


def test_without_validation_it_measures_on_the_set_s_own_and_keeps_its_terms(
    checkpoint, lots, tmp_path
):
    data = shutil.copytree(lots, tmp_path / "lots")
    (data / "credits.json").write_text('{"licences": ["CC-BY-NC-4.0"]}')
    report = edgecount.export(checkpoint, data, tmp_path / "b", **QUICK)
    assert report.labelled_counts == [len(s.points) for s in read_dataset(lots).split("val")]
    assert "CC-BY-NC-4.0" in report.licence


def test_a_network_that_counts_nothing_does_not_pass(checkpoint, lots, tmp_path):
    model = load_checkpoint(checkpoint)
    model.network.head.gain.zero_()
    model.save(tmp_path / "dead")
    report = edgecount.export(tmp_path / "dead", lots, tmp_path / "b", validation=lots, **QUICK)
    assert report.passed is None and "check the network's weights" in report.verdict


def test_a_long_step_logs_the_time_left(monkeypatch, caplog):
    clock = iter([0, 0, 5, 20])
    monkeypatch.setattr(progress, "monotonic", lambda: next(clock))
    monkeypatch.setattr(logging.getLogger("edgecount"), "propagate", True)
    with caplog.at_level(logging.INFO, "edgecount"), progress.step_bars() as show:
        for done in (0, 0.1, 0.25):
            show("Fitting", done)
    assert caplog.messages == ["Fitting: 25%, about 60 s left"]


def test_a_near_pass_is_inherited_and_exported_with_the_peaks_readout(lots, tmp_path):
    first, second = tmp_path / "first", tmp_path / "second"
    with pytest.raises(EdgecountError, match="drop `near_pass`"):
        edgecount.train(lots, first, arch="nano", steps=1, readout="sum", near_pass=True)
    edgecount.train(lots, first, arch="nano", steps=1, near_pass=True)
    edgecount.train(lots, second, init=first, steps=1)
    edgecount.export(second, lots, tmp_path / "b", **QUICK)
    manifest = open_bundle(tmp_path / "b").manifest
    assert manifest.near_pass == NearPass(manifest.readout.threshold + 0.08, 130)


@pytest.mark.parametrize("readout", ["sum", "peaks"])
def test_a_checkpoint_passes_its_spacing_on(readout):
    network = network_of("vehicles-open", readout)
    assert network.object_locator.spacing == network.locator.spacing == 0.35
    assert peak_decoder(build("mcnn"), 0.3) == PeakDecoder(0.3)
