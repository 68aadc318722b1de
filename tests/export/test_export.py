import errno
import json
import shutil

import cv2
import numpy as np
import onnx
import pytest

from edgecount_calibration.file import load_calibration
from edgecount_export import (
    DriftError,
    ModelInfo,
    Network,
    Provenance,
    calibrate,
    export,
    pipeline,
    write_deepstream,
)
from edgecount_export.bundle.publish import staging
from edgecount_export.fitting import Fitter
from edgecount_export.network.licence import provenance_of
from edgecount_runtime import EdgecountError, load
from networks import INEXACT, around, build
from support import FIXTURES, car_park, save_image

MODEL, CALIBRATION = FIXTURES / "bundle" / "model.fp32.onnx", FIXTURES / "model.calibration"
QUICK = {"targets": ["onnx"], "ranges": "minmax", "timed": False}
HOSTILE = "<img src=x onerror=alert(1)>&.png"


def scenes(count):
    return [car_park(seed=seed).image for seed in range(count)]


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def earlier(bundle, tmp_path):
    return shutil.copytree(bundle, tmp_path / "out")


def test_export_measures_what_it_wrote(earlier, tmp_path):
    (earlier / "notes.txt").write_text("mine")
    validation = [save_image(tmp_path / HOSTILE, car_park(656, 560).image)]
    export(MODEL, CALIBRATION, earlier, validation=validation, targets=["onnx", "openvino"])
    report = json.loads((earlier / "report.json").read_text())
    assert report["passed"] and "accuracy was not" in report["verdict"]
    rows = {(row["backend"], row["precision"]): row for row in report["variants"]}
    assert rows.keys() >= {(b, p) for b in ("onnxruntime", "openvino") for p in ("fp32", "int8")}
    reference = report["reference_counts"][0]
    for (backend, precision), row in rows.items():
        count = load(earlier, backend, precision).count(validation[0]).count
        assert row["drift"]["bias"] == pytest.approx(count / reference - 1, abs=1e-4)
        assert row["measured"] == "executed" and row["latency_ms"] > 0 < row["peak_memory_mb"]
        # From the graph that the engine executes: all but the tiny last layer.
        assert row["int8_mac_share"] > 0.99 if precision == "int8" else not row["int8_mac_share"]
    page = (earlier / "report.html").read_text()
    assert "&lt;img src=x" in page and HOSTILE not in page and 'src="http' not in page
    assert (earlier / "notes.txt").read_text() == "mine"
    assert sorted(path.name for path in tmp_path.iterdir()) == [HOSTILE, "out"]


def test_calibrating_on_black_frames_fails_the_gate_and_spares_the_good_bundle(earlier):
    before, black = contents(earlier), [np.zeros((128, 128, 3), np.uint8)] * 2
    with pytest.raises(DriftError, match="onnxruntime int8 drifts") as failure:
        export(
            MODEL,
            black,
            earlier,
            validation=scenes(4),
            targets=["onnx"],
            ranges="minmax",
            timed=False,
        )
    assert contents(earlier) == before
    report = json.loads((earlier.with_name("out.failed") / "report.json").read_text())
    assert report["passed"] is False and "unlike" in report["warnings"][0]
    assert load(failure.value.report.folder).describe()["precision"] == "fp32"


def test_an_interrupted_export_leaves_the_earlier_bundle(earlier, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    before = contents(earlier)
    monkeypatch.setattr(pipeline, "assess", interrupt)
    with pytest.raises(KeyboardInterrupt):
        export(MODEL, CALIBRATION, earlier, validation=scenes(1), targets=["onnx"])
    assert contents(earlier) == before and list(earlier.parent.iterdir()) == [earlier]


def test_an_undecided_export_goes_beside_one_that_passed(earlier):
    before, few = contents(earlier), [np.ascontiguousarray(scenes(1)[0][:128, :128])]
    report = export(MODEL, CALIBRATION, earlier, validation=few, targets=["onnx"], timed=False)
    assert report.passed is None and {row.passed for row in report.variants} == {None}
    assert "fewer than 100" in report.verdict
    assert contents(earlier) == before and report.folder == earlier.with_name("out.undecided")
    assert load(report.folder).variant.precision == "fp32"
    assert load(report.folder, precision="int8").variant.precision == "int8"


def untrained_report(images, folder):
    """Random weights count on blank frames too."""
    with pytest.raises(DriftError, match="blank frame") as failure:
        export(build(INEXACT["global pooling"]), images, folder, **QUICK)
    return failure.value.report


def test_a_module_with_global_pooling_has_its_tile_fixed_and_reports_its_seams(tmp_path):
    report = untrained_report(scenes(3), tmp_path / "b")
    assert json.loads((tmp_path / "b" / "manifest.json").read_text())["tile"] >= 1024
    assert not report.exact and report.seam_error.mean > 0
    assert len(report.images) == 1  # the last was held out, and so never calibrated on
    assert {tile.image for tile in report.calibration_tiles} == {"array 0", "array 1"}


def test_a_seam_error_that_was_not_measured_is_null(tmp_path):
    tiny = [np.ascontiguousarray(image[:16, :16]) for image in scenes(3)]
    report = untrained_report(tiny, tmp_path / "b")
    assert not report.exact and report.seam_error is None
    assert "could not measure" in (tmp_path / "b" / "report.html").read_text()


def test_a_full_disk_names_the_bundle_and_leaves_the_earlier_one(earlier, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = contents(earlier)
    monkeypatch.setattr(onnx, "save", full)
    with pytest.raises(EdgecountError, match=r"out cannot be written .*free some space"):
        export(MODEL, CALIBRATION, earlier, validation=scenes(1), targets=["onnx"])
    assert contents(earlier) == before and list(earlier.parent.iterdir()) == [earlier]


def test_what_a_killed_export_left_is_cleared_and_a_running_one_s_is_not(tmp_path):
    (tmp_path / ".out.abc.staging").mkdir()
    with staging(tmp_path / "out") as first, staging(tmp_path / "out") as second:
        assert set(tmp_path.iterdir()) == {first.parent, second.parent}


def test_calibrating_from_a_video(tmp_path):
    video = cv2.VideoWriter(str(tmp_path / "lot.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 5, (96, 64))
    for image in scenes(3):
        video.write(np.ascontiguousarray(image[:64, :96]))
    video.release()
    calibrate(build(around), tmp_path / "lot.avi", tmp_path / "c", ranges="minmax")
    names = [tile.image for tile in load_calibration(tmp_path / "c").record.tiles]
    assert names == [f"lot-frame-{number}.png" for number in range(3)]


def test_bad_input_is_refused_and_writes_nothing(tmp_path):
    (tmp_path / "empty").mkdir()
    output, images = tmp_path / "out", scenes(1)
    for message, model, calibration, options in [
        ("holds no images", MODEL, tmp_path / "empty", {}),
        ("no such file", MODEL, tmp_path / "absent", {}),
        ("add `validation`", MODEL, CALIBRATION, {}),
        ("another model", build(around), CALIBRATION, {"validation": images}),
        ("at scale 1", MODEL, CALIBRATION, {"validation": images, "scale": 0.5}),
        ("unknown target", MODEL, images, {"targets": ["tflite"]}),
    ]:
        with pytest.raises(EdgecountError, match=message):
            export(model, calibration, output, **options)
    assert [path.name for path in tmp_path.iterdir()] == ["empty"]


def test_a_folder_of_other_things_is_never_replaced(tmp_path):
    (tmp_path / "thesis.txt").write_text("precious")
    with pytest.raises(EdgecountError, match="not a bundle"):
        export(MODEL, CALIBRATION, tmp_path, validation=scenes(1))
    assert contents(tmp_path) == {"thesis.txt": b"precious"}


def test_a_model_that_counts_on_blank_frames_fails_and_loads_only_by_name(tmp_path):
    with pytest.raises(DriftError, match=r"the model counts .* on a blank frame") as failure:
        export(build(around), scenes(2), tmp_path / "b", max_drift=0.5, **QUICK)
    assert failure.value.report.attempts == 1
    with pytest.raises(EdgecountError, match="no passing variant"):
        load(tmp_path / "b")
    assert load(tmp_path / "b", precision="fp32").variant.passed is False


def test_a_fit_that_only_looked_good_on_its_tiles_is_searched_on(tmp_path, monkeypatch):
    fit = Fitter.fit

    def flattered(fitter, schemes, max_drift):
        calibration = fit(fitter, schemes, max_drift)
        for option in calibration.record.fits["cpu"].options if max_drift else ():
            option.gain *= 1.05
        return calibration

    monkeypatch.setattr(Fitter, "fit", flattered)
    images = scenes(4)
    report = export(MODEL, images[:1], tmp_path / "b", validation=images[1:], **QUICK)
    assert report.passed and report.attempts == 2
    int8 = load(tmp_path / "b")
    assert int8.variant.precision == "int8"
    assert report.variants[2].counts[0] == pytest.approx(int8.count(images[1]).count, abs=1e-3)


def test_the_licence_is_in_every_model_file_and_passes_to_what_is_made_of_one(tmp_path):
    terms = Provenance(("CC-BY-NC-4.0", "MIT"), ("Photos by A & B", "Labels by C"))
    network, options = Network(MODEL, facts=ModelInfo(provenance=terms)), {"timed": False}
    export(network, CALIBRATION, tmp_path / "b", validation=scenes(2), **options)
    calibrate(network, scenes(1), tmp_path / "c", ranges="minmax")
    write_deepstream(tmp_path / "b", tmp_path / "d", (64, 64))
    files = [*tmp_path.glob("?/*.onnx"), *tmp_path.glob("?/*.xml"), *tmp_path.glob("?/*.json")]
    assert len(files) >= 11 and all(b"CC-BY-NC-4.0" in file.read_bytes() for file in files)
    assert all(b"Labels by C" in file.read_bytes() for file in files)
    alone = shutil.copy(tmp_path / "b" / "model.fp32.onnx", tmp_path / "alone.onnx")
    for model, calibration in ((alone, CALIBRATION), (MODEL, tmp_path / "c")):
        report = export(model, calibration, tmp_path / "again", validation=scenes(3), **QUICK)
        assert (report.licence, tuple(report.credits)) == (terms.licence, terms.credits)


def test_an_onnx_file_of_an_older_bundle_keeps_its_manifest_s_licence():
    graph = Network(FIXTURES.with_name("v2") / "bundle" / "model.fp32.onnx").graph()
    assert provenance_of(graph.model).licence == "Apache-2.0"
