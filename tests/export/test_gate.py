"""The gate cannot be passed by accident, and it sees classes and positions."""

import shutil
from dataclasses import replace

import numpy as np
import pytest

from edgecount_calibration import image_digest
from edgecount_export import DriftError, ModelInfo, Network, PeakDecoder, Peaks, calibrate, export
from edgecount_export.bundle.write import write_float_bundle
from edgecount_export.inputs import distinct, kept_apart, not_calibrated_on
from edgecount_export.report.checks import label_warnings
from edgecount_export.report.gate import Gate
from edgecount_runtime import EdgecountError, LoadOptions, Objects, load, verify
from edgecount_runtime.counting.self_test import run_self_test
from edgecount_runtime.metrics.agreement import Prediction, compare
from squares import CLASSES, OUTPUTS, SPACED, assert_same_objects, build_bundle, draw_squares
from support import save_image

GRID = np.mgrid[:20, :20].reshape(2, -1).T * 50.0


def findings(cars=200, buses=200, xy=GRID, size=30):
    objects = Objects.of(xy, np.full((len(xy), 2), size))
    return [Prediction(cars + buses, {"car": cars, "bus": buses}, objects, cell=8)]


def gate(found, reference=None, labelled=None, calibrated_on=0, on_blank=0, limit=0.01):
    agreement = compare(found, reference or findings())
    return Gate({"int8": agreement}, {"int8": on_blank}, limit, labelled, calibrated_on)


@pytest.mark.parametrize(
    ("found", "fault"),
    [
        (findings(204, 204), "drifts 2.00%, over the limit of 1%"),
        (findings(220, 180), "drifts 10.00% in the class car"),
        (findings(xy=GRID + 20), "loses or adds 100.0% of the objects"),
        (findings(xy=GRID[:300]), "loses or adds 14.3% of the objects"),
        (findings(size=36), "changes the objects' sizes by 20.0%"),
        (findings(size=np.nan), "changes the objects' sizes by nan%"),
    ],
)
def test_each_limit_fails_the_gate_alone(found, fault):
    assert gate(found).passed is False and fault in gate(found).verdict


@pytest.mark.parametrize(
    ("count", "interval", "passed", "words"),
    [
        (202, (0.005, 0.019), True, "Passed"),
        (202, (0.002, 0.03), None, "about 190 more images"),  # half the width takes 4 × 50 images
        (206, (0.01, 0.05), None, "about 190 more images"),
        (206, (0.021, 0.04), False, "drifts 3.00%, over the limit of 2%"),
    ],
)
def test_a_detector_is_judged_by_the_interval(count, interval, passed, words):
    judged = gate(findings(count, count), limit=0.02)
    judged = replace(judged, intervals={"int8": interval}, images=50)
    assert judged.passed is passed and words in judged.verdict


def test_f1_wants_the_same_box():
    moved = np.vstack([GRID[:300], GRID[300:] + 8])  # an IoU of 0.37
    assert gate(findings(xy=moved)).agreements["int8"].objects.f1 == 0.75


def test_a_users_detector_is_not_told_to_train_for_what_rounding_adds():
    verdict = replace(gate(findings(), on_blank=2), intervals={"int8": (0, 0)}).verdict
    assert "2.0 more objects than FP32" in verdict and "Train" not in verdict


@pytest.mark.parametrize(("on_blank", "passed"), [(0.4, True), (1, False), (np.nan, False)])
def test_an_object_on_a_blank_frame_fails_the_gate(on_blank, passed):
    judged = gate(findings(), on_blank=on_blank)
    assert judged.passed is passed and ("blank frame" in judged.verdict) is not passed


def test_a_small_shift_passes_and_is_reported():
    judged = gate(findings(201, 200, GRID + np.array([3, 4])))
    assert judged.passed and judged.agreements["int8"].objects.distance == pytest.approx(5)


def test_a_rare_class_is_reported_and_not_gated():
    judged = gate(findings(392, 8), findings(390, 10))
    assert judged.passed and judged.agreements["int8"].classes["bus"].drift.mean == 0.2


def test_agreement_that_proves_nothing_does_not_pass():
    nothing = findings(0, 0, GRID[:0])
    for judged, doubt in [
        (gate(nothing, nothing), "fewer than 100"),
        (gate(nothing, nothing, labelled=237), "the labels have 237"),
        (gate(findings(), labelled=5000), "the labels have 5000"),
        (gate(findings(), calibrated_on=1), "also calibrated on"),
        (gate(findings(), limit=2), "200% lets anything pass"),
    ]:
        assert judged.passed is None and doubt in judged.verdict


@pytest.fixture
def photos(tmp_path):
    pixels = np.random.default_rng(0).integers(0, 256, (10, 8, 8, 3), np.uint8)
    return [save_image(tmp_path / f"{number}.png", each) for number, each in enumerate(pixels)]


def test_no_image_both_calibrates_and_judges(photos, tmp_path):
    assert kept_apart(photos, None) == kept_apart(photos, photos) == (photos[:7], photos[7:])
    assert kept_apart(photos, photos[:2]) == (photos[2:], photos[:2])
    assert kept_apart(photos[:2], photos) == (photos[:2], photos[2:])
    copy = shutil.copy(photos[0], tmp_path / "copy.png")
    assert kept_apart(photos, [copy]) == (photos[1:], [copy])
    assert not_calibrated_on([copy, photos[1]], [image_digest(photos[0])]) == [photos[1]]


def test_copies_of_a_validation_image_count_once(photos, tmp_path):
    copy = shutil.copy(photos[0], tmp_path / "copy.png")
    assert distinct([*photos, copy, photos[3]]) == photos


def test_a_forgotten_output_scale_is_warned_of():
    labelled = [np.ones((8, 8))]
    (warning,) = label_warnings([100 * labelled[0]], labelled)
    assert "6400 objects where the labels have 64" in warning and "`output_scale`" in warning
    assert not label_warnings([2 * labelled[0]], labelled) and not label_warnings([], [])


def test_classes_and_sizes_reach_the_bundle_its_report_and_its_self_test(squares, tmp_path):
    network = Network(squares / "model.fp32.onnx", outputs=[*OUTPUTS], classes=CLASSES)
    images = [draw_squares(320, 240, seed)[0] for seed in range(4)]
    with pytest.raises(DriftError, match="blank frame") as failure:  # white is all squares
        export(
            replace(network, locator=PeakDecoder(0.3)),
            images,
            tmp_path / "b",
            targets=["onnx"],
            ranges="minmax",
            self_test=images[:1],
            timed=False,
        )
    report = failure.value.report
    image, truth = draw_squares(320, 240, 3)
    for row in report.variants:
        counts = [row.classes[name].count for name in CLASSES]
        assert counts == pytest.approx(np.bincount(truth.class_id, minlength=3), abs=0.01)
        assert row.objects.count == len(truth) and row.objects.distance < 1
    assert "<h2>Classes" in (tmp_path / "b" / "report.html").read_text()
    counter = load(tmp_path / "b", "onnxruntime", "int8", scale=1)
    assert_same_objects(counter.count(image).objects, truth, pixels=1)
    assert len(counter.variant.self_test_results[0].objects) == 10
    assert run_self_test(counter).passed


def test_a_spacing_needs_offsets_and_sizes(squares, tmp_path):
    file = squares / "model.fp32.onnx"
    with pytest.raises(EdgecountError, match="`spacing` needs offset and log_size"):
        Network(file, readout=SPACED)
    network = Network(file, readout=SPACED, outputs=[*OUTPUTS], classes=CLASSES)
    count_only = Network(file, readout=Peaks(0.3, 1)).graph()  # as a calibration file may hold
    for graph, spacing in ((network.graph(), SPACED.spacing), (count_only, None)):
        manifest = write_float_bundle(tmp_path / "b", network, graph, None).manifest
        assert manifest.readout.spacing == manifest.locator.spacing == spacing


def test_it_fits_and_gates_at_the_scale_that_counting_finds(tmp_path):
    sized = build_bundle(tmp_path / "sized", surest_side=12) / "model.fp32.onnx"
    facts, quick = ModelInfo(object_size=(6, 8.4, 12)), {"targets": ["onnx"], "timed": False}
    network = Network(
        sized, readout=Peaks(0.3, 1), facts=facts, outputs=[*OUTPUTS], classes=CLASSES
    )
    far = [draw_squares(320, 240, seed, (8, 10), 220)[0] for seed in range(3)]
    near = [image.repeat(3, axis=0).repeat(3, axis=1) for image in far]
    judged = save_image(tmp_path / "near.png", near[2])
    calibrate(network, near[:2], tmp_path / "c", ranges="minmax")
    report = export(network, tmp_path / "c", tmp_path / "b", validation=[judged], **quick)
    assert {(tile.width, tile.height) for tile in report.calibration_tiles} == {(320, 240)}
    assert report.reference_counts == [12] and all(row.counts == [12] for row in report.variants)
    counter = load(tmp_path / "b")
    assert counter.bundle.manifest.found_scale == report.found_scale == pytest.approx(1 / 3)
    assert counter.count(judged).scale == report.found_scale
    _, check = verify(tmp_path / "b", LoadOptions("onnxruntime", "int8"), judged)
    assert check.objects.count == 12 and check.objects.unmatched == 0
    with pytest.raises(EdgecountError, match=r"at scale 0\.333"):
        export(network, tmp_path / "c", tmp_path / "b", validation=[judged], scale=1)
