"""Which variant `load` picks, with a GPU and without."""

import json
import subprocess
import sys

import pytest

from edgecount_runtime import EdgecountError, load
from edgecount_runtime.system import hardware
from support import car_park, save_image


def test_a_gpu_comes_first_unless_the_cpu_is_named(gpu, gpu_bundle):
    assert load(gpu_bundle).variant.label == "tensorrt int8"
    assert load(gpu_bundle, device="cpu").variant.label == "onnxruntime int8"


@pytest.mark.parametrize(
    ("fault", "chosen", "reason"),
    [
        ("miscount:int8", "tensorrt fp16", "in the self-test"),
        ("unbuildable", "onnxruntime int8", "(no tactic for this layer)"),
    ],
)
def test_a_simulated_variant_must_work_here(
    gpu, gpu_bundle, monkeypatch, caplog, fault, chosen, reason
):
    monkeypatch.setenv("DOUBLE_FAULT", fault)
    assert load(gpu_bundle).variant.label == chosen
    assert f"using {chosen}" in caplog.text and reason in caplog.text


def test_a_named_back_end_never_falls_back(gpu, gpu_bundle, monkeypatch):
    monkeypatch.setenv("DOUBLE_FAULT", "miscount")
    with pytest.raises(EdgecountError, match="tensorrt int8 fails on this device"):
        load(gpu_bundle, "tensorrt")
    assert load(gpu_bundle, "tensorrt", "int8").variant.label == "tensorrt int8"


def test_without_a_driver_nothing_of_nvidias_is_imported(gpu, gpu_bundle, monkeypatch, caplog):
    monkeypatch.setattr(hardware, "has_nvidia_driver", lambda: False)
    assert load(gpu_bundle).variant.backend == "onnxruntime" and not caplog.text
    with pytest.raises(EdgecountError, match="needs an NVIDIA driver"):
        load(gpu_bundle, "tensorrt")
    assert not gpu.calls and "tensorrt" not in sys.modules


def test_a_driver_without_a_gpu_is_found_out_before_tensorrt_is_imported(gpu, gpu_bundle):
    errors = sys.modules["cuda.bindings.runtime"].cudaError_t
    gpu.failures["cudaGetDeviceCount"] = errors.cudaErrorInsufficientDriver
    with pytest.raises(EdgecountError, match=r"no GPU \(cudaErrorInsufficientDriver\)"):
        load(gpu_bundle, "tensorrt")
    assert "tensorrt" not in sys.modules


def test_a_gpu_that_cannot_start_is_not_passed_over_in_silence(gpu, gpu_bundle, caplog):
    errors = sys.modules["cuda.bindings.runtime"].cudaError_t
    gpu.failures["cudaGetDeviceCount"] = errors.cudaErrorInsufficientDriver
    assert load(gpu_bundle).variant.backend == "onnxruntime"
    assert "using onnxruntime int8, since CUDA finds no GPU" in caplog.text


def test_nor_is_a_jetson_without_its_driver(gpu, gpu_bundle, monkeypatch, caplog):
    monkeypatch.setattr(hardware, "has_nvidia_driver", lambda: False)
    monkeypatch.setattr(hardware, "has_nvidia_gpu", lambda: True)
    assert load(gpu_bundle).variant.backend == "onnxruntime"
    assert "since TensorRT needs an NVIDIA driver" in caplog.text


def test_nor_is_a_gpu_for_which_the_bundle_has_nothing(gpu, squares, gpu_squares, caplog):
    load(gpu_squares)
    load(squares, "onnxruntime")
    load(squares, device="CPU")
    assert "the GPU is not used" not in caplog.text
    load(squares)
    assert "has no passing TensorRT variant" in caplog.text


def test_a_crash_of_the_builder_is_an_error(gpu_bundle, gpu_environment, cli, tmp_path):
    image = save_image(tmp_path / "cars.png", car_park().image)
    options = ("-m", gpu_bundle, "--backend", "tensorrt", "--precision", "int8")
    done = cli("count", image, *options, env=gpu_environment | {"DOUBLE_FAULT": "crash"})
    assert done.returncode == 1 and "builder crashed (Segmentation fault)" in done.stderr


def test_verify_builds_the_engine_that_counting_finds(gpu_bundle, gpu_environment, cli, tmp_path):
    options = ("--backend", "tensorrt", "--precision", "int8", "--cache-dir", tmp_path / "kept")
    done = cli("verify", gpu_bundle, *options, "--json", env=gpu_environment)
    check = json.loads(done.stdout.splitlines()[1])
    assert done.returncode == 0 and check["measured"] == "executed" and check["latency_ms"] > 0
    assert check["hardware"]["gpu"] == "Orin (SM 8.7)"
    script = f"""
import sys, numpy, tensorrt
tensorrt._onnxruntime()  # the double's own copy; from here on, importing it fails
sys.modules["onnxruntime"] = None
import edgecount_runtime
counter = edgecount_runtime.load({str(gpu_bundle)!r}, cache_dir={str(tmp_path / "kept")!r})
print(counter.variant.label, counter.count(numpy.zeros((9, 9, 3), "u1")).tiles)
"""
    unable_to_build = gpu_environment | {"DOUBLE_FAULT": "crash"}
    output = subprocess.check_output([sys.executable, "-c", script], env=unable_to_build, text=True)
    assert output == "tensorrt int8 1\n"
