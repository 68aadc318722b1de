"""The self-test, `verify` and `bench`, on the CPU."""

import json
import shutil

import pytest

from edgecount_runtime import EdgecountError, load
from edgecount_runtime.bundle.manifest import SelfTestInput, open_bundle
from edgecount_runtime.counting.loading import LoadOptions
from edgecount_runtime.counting.self_test import count_scenes, run_self_test
from edgecount_runtime.diagnostics import variants as here
from edgecount_runtime.diagnostics import verification as checks
from edgecount_runtime.metrics import drift
from edgecount_runtime.system.files import sha256
from edgecount_runtime.system.processes import CrashError
from squares import build_bundle, draw_squares
from support import car_park, save_image

INT8 = ("--backend", "onnxruntime", "--precision", "int8")
REPORT_KEYS = {
    *("backend", "precision", "measured", "images", "drift", "passed", "int8_mac_share"),
    *("latency_ms", "peak_memory_mb", "size_mb"),
}


@pytest.fixture
def copy(bundle, tmp_path):
    return shutil.copytree(bundle, tmp_path / "copy")


@pytest.fixture
def in_this_process(monkeypatch):
    """Starting a process for each step is most of the time that these tests would take."""
    monkeypatch.setattr(here, "run_in_subprocess", lambda _, call, *given, timeout: call(*given))
    monkeypatch.setattr(checks, "FRAME", (64, 64))


@pytest.fixture
def tested(tmp_path):
    """A format 2 counter, with the results that export would have recorded."""
    scene = save_image(tmp_path / "scene.png", draw_squares()[0])
    build_bundle(tmp_path, self_test=[SelfTestInput(scene.name, sha256(scene), 24)])
    counter = load(tmp_path, min_score=0.99)  # a user's filter must not reach the self-test
    counter.variant.self_test_results = count_scenes(counter)
    return counter


def records(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


@pytest.mark.parametrize(("change", "passed"), [(0, True), (-1, True), (1, True), (9, False)])
def test_one_peak_may_flip(peaks_bundle, change, passed):
    counter = load(peaks_bundle, "onnxruntime", "fp32")
    counter.variant.self_test_counts = [count + change for count in run_self_test(counter).counts]
    assert run_self_test(counter).passed is passed


def test_a_bundle_without_a_self_test_proves_nothing(bundle):
    counter = load(bundle, "onnxruntime", "fp32")
    counter.bundle.manifest.self_test, counter.variant.self_test_counts = [], []
    assert not run_self_test(counter).passed


@pytest.mark.parametrize(
    ("column", "change", "fault"),
    [(0, 0, None), (0, 8, "objects differ"), (2, 10, "objects differ"), (4, 1, "objects differ")],
)
def test_the_self_test_notices_other_positions_sizes_and_classes(tested, column, change, fault):
    (scene,) = tested.variant.self_test_results
    scene.objects = [
        tuple(value + change * (index == column) for index, value in enumerate(row))
        for row in scene.objects
    ]
    test = run_self_test(tested)
    assert test.passed if fault is None else not test.passed and fault in test.describe()


def test_the_self_test_notices_swapped_class_counts(tested):
    tested.variant.self_test_results[0].classes.reverse()
    test = run_self_test(tested)
    assert not test.passed and "of the class red" in test.describe()


def test_wrong_counts_exit_3(copy, cli):
    manifest = open_bundle(copy).manifest
    for variant in manifest.variants:
        variant.self_test_counts = [1.1 * count for count in variant.self_test_counts]
    manifest.write(copy)
    done = cli("verify", copy, *INT8)
    assert done.returncode == 3 and "onnxruntime int8  FAILED" in done.stdout
    assert "in the self-test, against" in done.stderr


@pytest.mark.parametrize(
    ("at_export", "word", "status"), [(None, "undecided", 0), (False, "FAILED", 3)]
)
def test_a_variant_that_has_not_passed_its_gate_is_not_said_to(copy, cli, at_export, word, status):
    manifest = open_bundle(copy).manifest
    for variant in manifest.variants:
        variant.passed = at_export
    manifest.write(copy)
    done = cli("verify", copy, *INT8)
    assert done.returncode == status and f"int8  {word}" in done.stdout
    assert "passed" not in done.stdout


@pytest.mark.usefixtures("in_this_process")
def test_images_with_too_few_objects_decide_nothing(bundle):
    options = LoadOptions("onnxruntime", "int8", max_memory="16G")
    _, check = checks.verify(bundle, options, bundle / "self-test-1.png")
    assert check.passed is None and "fewer than 100 objects" in check.error


def test_every_damaged_file_is_named(copy, cli):
    (copy / "self-test-1.png").unlink()
    (copy / "model.fp32.onnx").write_bytes(b"?")
    done = cli("verify", copy, *INT8, "--json")
    (files,) = records(done)
    assert done.returncode == 3 and not files["passed"] and len(files["errors"]) == 2


@pytest.mark.usefixtures("in_this_process")
def test_drift_on_images_is_against_fp32_and_gated(bundle, tmp_path):
    fp32, int8 = (load(bundle, "onnxruntime", precision) for precision in ("fp32", "int8"))
    paths, reference = [], []
    while sum(reference) < 100:
        paths.append(save_image(tmp_path / f"{len(paths)}.png", car_park(seed=len(paths)).image))
        reference.append(fp32.count(paths[-1]).count)
    expected = drift([int8.count(path).count for path in paths], reference).mean
    trial = LoadOptions("onnxruntime", "int8", max_memory="16G")
    for limit, passed in ((1.1 * expected, True), (0.9 * expected, False)):
        _, check = checks.verify(bundle, trial, tmp_path, limit)
        assert check.drift.mean == pytest.approx(expected) and check.passed is passed
    assert check.reference == "onnxruntime fp32" and check.images == len(paths)
    assert set(check.__struct_fields__) >= REPORT_KEYS


@pytest.mark.usefixtures("in_this_process")
def test_a_crash_fails_one_variant_and_the_rest_are_checked(bundle, monkeypatch):
    def crash_on_int8(task, function, *arguments, timeout):
        if "int8" in task:
            raise CrashError(f"{task} crashed")
        return function(*arguments)

    monkeypatch.setattr(here, "run_in_subprocess", crash_on_int8)
    _, *variants = checks.verify(bundle, LoadOptions("onnxruntime", max_memory="16G"))
    assert {check.precision: check.passed for check in variants} == {"int8": False, "fp32": True}


def test_no_images_is_an_error(bundle, tmp_path):
    with pytest.raises(EdgecountError, match="no images"):
        next(checks.verify(bundle, LoadOptions(), tmp_path))


def test_bench_figures_agree_with_each_other(bundle, cli):
    done = cli("bench", bundle, *INT8, "--frame", "400x200", "--seconds", "0.1", "--json")
    (row,) = records(done)
    assert done.returncode == 0 and row["frame"] == [400, 200] and row["hardware"]["cpu"]
    assert row["latency_ms"] <= row["p95_ms"] < row["startup_ms"]
    assert row["fps"] == pytest.approx(1000 / row["latency_ms"], rel=0.01)
    assert row["megapixels_per_second"] == pytest.approx(0.08 * row["fps"], rel=0.02)
    assert list(row["stages_ms"]) == ["decode", "resize", "inference", "readout"]
    assert min(row["stages_ms"].values()) > 0 and row["stages_ms"]["inference"] < row["latency_ms"]
    assert 20 < row["peak_memory_mb"] < 512


def test_a_bad_frame_size_is_wrong_usage(bundle, cli):
    assert cli("bench", bundle, "--frame", "720p").returncode == 2
