import importlib
import os
import shutil
import sys
from pathlib import Path

import msgspec
import psutil
import pytest

from edgecount_runtime.backends.tensor_rt import cache
from edgecount_runtime.bundle.manifest import open_bundle
from edgecount_runtime.system import hardware
from edgecount_runtime.system.files import sha256

DOUBLES = Path(__file__).parent / "doubles"
# An ONNX doc_string field, by which the double tells this copy of the FP32 file for FP16.
_FP16_NOTE = b"\x32\x05/half"


def _with_gpu_variants(source, folder):
    """The double runs any ONNX file, so the CPU's files can stand for TensorRT's."""
    shutil.copytree(source, folder)
    (folder / "half.onnx").write_bytes((folder / "model.fp32.onnx").read_bytes() + _FP16_NOTE)
    manifest = open_bundle(folder).manifest
    cpu = {v.precision: v for v in manifest.variants if v.backend == "onnxruntime"}
    half = {"precision": "fp16", "files": {"half.onnx": sha256(folder / "half.onnx")}}
    manifest.variants = [*cpu.values()] + [
        msgspec.structs.replace(variant, backend="tensorrt", measured="simulated")
        for variant in (*cpu.values(), msgspec.structs.replace(cpu["fp32"], **half))
    ]
    for variant in manifest.variants:
        variant.passed = True
    manifest.write(folder)
    return folder


@pytest.fixture(scope="session")
def gpu_bundle(bundle, tmp_path_factory):
    return _with_gpu_variants(bundle, tmp_path_factory.mktemp("gpu") / "sum")


@pytest.fixture(scope="session")
def gpu_peaks_bundle(peaks_bundle, tmp_path_factory):
    return _with_gpu_variants(peaks_bundle, tmp_path_factory.mktemp("gpu") / "peaks")


@pytest.fixture(scope="session")
def gpu_squares(squares, tmp_path_factory):
    return _with_gpu_variants(squares, tmp_path_factory.mktemp("gpu") / "squares")


def _take_modules():
    names = [name for name in sys.modules if name.partition(".")[0] in ("cuda", "tensorrt")]
    return {name: sys.modules.pop(name) for name in names}


@pytest.fixture
def gpu(monkeypatch, tmp_path):
    """The doubles in this process, where the builder then runs too. Gives the CUDA state."""
    real = _take_modules()
    monkeypatch.syspath_prepend(DOUBLES)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr(hardware, "has_nvidia_driver", lambda: True)
    state = importlib.import_module("cuda.bindings.runtime").state
    state.builds = 0

    def build_here(task, function, *arguments):
        state.builds += 1
        return function(*arguments)

    monkeypatch.setattr(cache, "run_in_subprocess", build_here)
    monkeypatch.setattr(cache, "_end_process_above", lambda limit: None)

    def remove_doubles():
        if str(DOUBLES) in sys.path:
            sys.path.remove(str(DOUBLES))
            _take_modules()
            sys.modules.update(real)

    state.remove_doubles = remove_doubles
    yield state
    remove_doubles()


@pytest.fixture
def gpu_environment(tmp_path):
    """For other processes: the doubles, and any library at all under the driver's name."""
    if sys.platform != "linux":
        pytest.skip("the stand-in driver needs Linux")
    maths = next(m.path for m in psutil.Process().memory_maps() if "/libm." in m.path)
    (tmp_path / "libcuda.so.1").symlink_to(maths)
    paths = {"PYTHONPATH": DOUBLES, "LD_LIBRARY_PATH": tmp_path}
    return os.environ | {
        "XDG_CACHE_HOME": str(tmp_path / "cache"),
        **{k: os.pathsep.join(filter(None, [str(v), os.getenv(k)])) for k, v in paths.items()},
    }
