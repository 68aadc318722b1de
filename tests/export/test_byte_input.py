import numpy as np
import onnx
import pytest
from torch import nn

from edgecount_calibration.graph.graph import Runner
from edgecount_calibration.quantize.schemes import CPU
from edgecount_calibration.search import calibrate_graph
from edgecount_export.targets.rewrites.byte_input import reading_bytes
from edgecount_runtime.bundle.readout import SUM
from networks import build, graph_of

NOISE = np.random.default_rng(0).integers(0, 256, (64, 96, 3), np.uint8)


def quantized(*first, floats=0):
    def network():
        layers = [nn.Conv2d(3, 8, *first), nn.ReLU(), nn.Conv2d(8, 8, 3, 1, 1), nn.ReLU()]
        return nn.Sequential(*layers, nn.Conv2d(8, 1, 1), nn.Softplus())

    calibration = calibrate_graph(graph_of(build(network)), SUM, [NOISE], None, "minmax", [CPU])
    fit = calibration.record.fits[CPU.name]
    fit.options[0].float_layers = fit.layers[:floats]
    return calibration.quantize(CPU, fit.options[0])


@pytest.mark.parametrize(
    "kernel, stride, padding",
    [(6, 4, 1), (4, 4, 0), (7, 4, 3), (11, 4, 5), (3, 4, 1), (8, 4, 2), (3, 2, 1), (3, 1, 1)],
)
def test_reading_bytes_changes_no_cell(kernel, stride, padding):
    model = quantized(kernel, stride, padding)
    fast = reading_bytes(model)
    onnx.checker.check_model(fast, full_check=True)
    kinds = {node.op_type for node in fast.graph.node}
    assert "Cast" not in kinds and ("Reshape" in kinds) == (stride == 4)
    expected = Runner(model)(NOISE)["density"]
    assert expected.std() > 0
    np.testing.assert_array_equal(Runner(fast)(NOISE)["density"], expected)


def test_a_first_layer_in_float_is_left_alone():
    model = quantized(6, 4, 1, floats=1)
    assert reading_bytes(model) == model
