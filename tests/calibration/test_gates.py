"""INT8 for a detector whose layers end in SiLU, and that splits, adds and joins its channels."""

import numpy as np
import onnx
import pytest

from edgecount_calibration import CPU, CPU_UNFUSED, TENSORRT, Graph, Runner
from edgecount_calibration.quantize.equalization import equalized
from edgecount_calibration.quantize.gates import gate_factors, gate_ranges
from edgecount_calibration.quantize.placement import quantizable_layers, quantized_tensors
from edgecount_calibration.quantize.qdq import write_qdq
from edgecount_calibration.quantize.weights import rounded_layers
from edgecount_export.targets.rewrites.flattening import flattened_by_transposing
from edgecount_export.targets.rewrites.rounding_once import rounding_once

IMAGE = np.random.default_rng(0).integers(0, 256, (16, 16, 3), np.uint8)


@pytest.fixture(scope="module")
def graph():
    def layer(name, source):
        return f"""{name}_sum = Conv ({source}, {name}_weight)
            {name}_gate = Sigmoid ({name}_sum)
            {name} = Mul ({name}_sum, {name}_gate)"""

    model = onnx.parser.parse_model(f"""
        <ir_version: 8, opset_import: ["": 13]>
        block (uint8[1, 16, 16, 3] image) => (float[1, 4, 16, 16] boxes) {{
            floats = Cast <to = 1> (image)
            pixels = Transpose <perm = [0, 3, 1, 2]> (floats)
            {layer("stem", "pixels")}
            left, right = Split <axis = 1> (stem)
            {layer("inner", "right")}
            both = Add (right, inner)
            joined = Concat <axis = 1> (left, right, both)
            {layer("mixed", "joined")}
            boxes = Conv (mixed, last_weight)
        }}""")
    rng, sizes = np.random.default_rng(0), {"stem": (8, 3), "inner": (4, 4), "mixed": (4, 12)}
    for name, size in (sizes | {"last": (4, 4)}).items():
        weight = (
            rng.normal(size=size)
            * rng.uniform(0.1, 1, (size[0], 1))
            / (50 if name == "stem" else 1)
        )
        tensor = weight.astype(np.float32)[..., None, None]
        model.graph.initializer.append(onnx.numpy_helper.from_array(tensor, f"{name}_weight"))
    for node in model.graph.node:
        node.name = node.output[0]
    return Graph(model)


def test_equalizing_lifts_faint_channels_and_changes_no_output(graph):
    before = Runner(graph.model, graph.activations[1:]).maps(IMAGE)
    factors = gate_factors(graph, {k: np.abs(v).max(axis=(1, 2)) for k, v in before.items()})
    after = Runner(equalized(graph, factors).model, ["boxes", "joined"]).maps(IMAGE)
    np.testing.assert_allclose(after["boxes"], before["boxes"], atol=1e-4)
    faintest = [np.abs(each["joined"]).max(axis=(1, 2)).min() for each in (before, after)]
    assert faintest[1] > faintest[0] and factors["right"] == factors["inner"]
    np.testing.assert_allclose(after["joined"].T * factors["joined"], before["joined"].T, atol=1e-4)


def test_only_onnx_runtime_rounds_before_a_gate(graph):
    layers = [conv.name for conv in quantizable_layers(graph)]
    rounded = {s: quantized_tensors(graph, s, layers) for s in (CPU, TENSORRT, CPU_UNFUSED)}
    assert (
        rounded[CPU] == rounded[TENSORRT] == {"pixels", "stem", "left", "right", "both", "joined"}
    )
    assert rounded[CPU_UNFUSED] - rounded[CPU] == {"stem_sum", "inner_sum", "mixed_sum"}


def test_joined_tensors_share_a_range_and_are_rounded_once(graph):
    ranges = gate_ranges(graph, {"stem": (-0.3, 5.0), "both": (-0.6, 4.0), "joined": (-0.5, 4.0)})
    assert set(ranges.values()) == {(-0.6, 5.0)}
    twice = write_qdq(graph, CPU, ranges, rounded_layers(graph, CPU), as_floats=True)
    once = rounding_once(twice)
    kept = [node.input[0] for node in once.graph.node if node.op_type == "QuantizeLinear"]
    assert kept == ["pixels", "stem", "both"]
    np.testing.assert_allclose(*(Runner(m).maps(IMAGE)["boxes"] for m in (once, twice)), atol=1e-4)


def test_a_float_layer_reads_unrounded_what_another_branch_rounds(graph):
    model = onnx.ModelProto.FromString(graph.model.SerializeToString())
    model.graph.node.append(
        onnx.helper.make_node("Conv", ["joined", "mixed_weight"], ["side"], "side")
    )
    model.graph.output.append(onnx.ValueInfoProto(name="side"))
    forked = Graph(model)
    layers = {"mixed_sum": rounded_layers(forked, CPU)["mixed_sum"]}
    ranges = dict.fromkeys(forked.activations, (-1.0, 20.0))
    written = Graph(write_qdq(forked, CPU, ranges, layers))
    assert written.producer["side"].input[0] == "joined"
    assert written.producer["mixed_sum"].input[0] == "joined/dq"


def test_flattening_by_transposing_changes_no_value():
    model = onnx.parser.parse_model("""
        <ir_version: 8, opset_import: ["": 13]>
        head (uint8[1, 16, 16, 3] image) => (float[1, 64, 128] boxes)
        <int64[3] shape = {0, 0, -1}> {
            floats = Cast <to = 1> (image)
            pixels = Transpose <perm = [0, 3, 1, 2]> (floats)
            sides = Conv <strides = [2, 1]> (pixels, weight)
            boxes = Reshape (sides, shape)
        }""")
    weight = np.random.default_rng(0).normal(size=(64, 3, 1, 1)).astype(np.float32)
    model.graph.initializer.append(onnx.numpy_helper.from_array(weight, "weight"))
    turned = flattened_by_transposing(model, Graph(model))
    assert [node.op_type for node in turned.graph.node].count("Transpose") == 3
    np.testing.assert_array_equal(*(Runner(each).maps(IMAGE)["boxes"] for each in (model, turned)))
