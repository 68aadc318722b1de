"""INT8 on an emulated Haswell, whose 16-bit sums overflow on full-range weights."""

import json
import subprocess
import sys

import numpy as np
import pytest

from edgecount_calibration.file import load_calibration
from edgecount_calibration.quantize.qdq import write_qdq
from edgecount_calibration.quantize.schemes import CPU, Scheme
from edgecount_calibration.quantize.weights import rounded_layers
from edgecount_runtime import load
from support import FIXTURES, car_park

_SCRIPT = """
import json, sys
import numpy as np
from edgecount_runtime import load
from edgecount_runtime.backends.onnx_runtime import import_onnxruntime, open_session
bundle, image, control = sys.argv[1], np.load(sys.argv[2]), sys.argv[3]
counts = {
    backend: load(bundle, backend, "int8", threads=1, max_memory="4G").count(image).count
    for backend in ("onnxruntime", "openvino")
}
levels = import_onnxruntime().GraphOptimizationLevel
for name, level in (("fused", levels.ORT_ENABLE_ALL), ("exact", levels.ORT_ENABLE_BASIC)):
    session = open_session(control, 1, graph_optimization_level=level)
    counts[name] = float(session.run(["density"], {"image": image[None]})[0].sum())
print(json.dumps(counts))
"""


@pytest.fixture(scope="module")
def counts(platforms, bundle, tmp_path_factory):
    folder = tmp_path_factory.mktemp("haswell")
    np.save(folder / "image.npy", car_park().image)
    stored, full = load_calibration(FIXTURES / "model.calibration"), Scheme("full", 127, False)
    ranges, layers = stored.record.fits[CPU.name].ranges, rounded_layers(stored.graph, full)
    control = write_qdq(stored.graph, full, ranges, layers)
    (folder / "control.onnx").write_bytes(control.SerializeToString())
    python = [platforms / "emulator/qemu-x86_64-static", "-cpu", "Haswell", sys.executable]
    command = [*python, "-c", _SCRIPT, bundle, folder / "image.npy", folder / "control.onnx"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    print(f"On Haswell: {done.stdout}")
    return json.loads(done.stdout)


@pytest.mark.parametrize("backend", ["onnxruntime", "openvino"])
def test_our_int8_keeps_the_count(counts, bundle, backend):
    fp32 = load(bundle, "onnxruntime", "fp32").count(car_park().image).count
    assert fp32 > 10 and counts[backend] == pytest.approx(fp32, rel=0.005)


def test_full_range_weights_do_overflow_there(counts):
    assert counts["fused"] != pytest.approx(counts["exact"], rel=0.005)
