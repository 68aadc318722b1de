"""TensorRT's rules for a graph, as far back as 8.6.

Newer parsers let some of these faults through with a warning and then count wrongly, so a
successful build is no substitute.
"""

from collections.abc import Iterator

import numpy as np
import onnx
from onnx import TensorProto

from edgecount_calibration import INPUT, Graph, attribute

_NEWEST_OPSET = 17
# Of the operators that NVIDIA's parser lists for 8.6, those that our networks may have.
_OPERATORS = frozenset(
    """Abs Add And ArgMax ArgMin Atan AveragePool BatchNormalization Cast Ceil Celu Clip Concat
    Constant ConstantOfShape Conv ConvTranspose Cos CumSum DepthToSpace DequantizeLinear Div Dropout
    Einsum Elu Equal Erf Exp Expand Flatten Floor Gather GatherElements GatherND Gemm
    GlobalAveragePool GlobalLpPool GlobalMaxPool Greater GreaterOrEqual GridSample HardSigmoid
    Identity If InstanceNormalization LRN LeakyRelu Less LessOrEqual Log LogSoftmax
    LpNormalization LpPool MatMul Max MaxPool Mean Min Mod Mul Neg Not Or PRelu Pad Pow
    QuantizeLinear Range Reciprocal
    ReduceL1 ReduceL2 ReduceLogSum ReduceLogSumExp ReduceMax ReduceMean ReduceMin ReduceProd
    ReduceSum ReduceSumSquare Relu Reshape Resize Round ScatterElements ScatterND Selu Shape Shrink
    Sigmoid Sign Sin Size Slice Softmax Softplus Softsign SpaceToDepth Split Sqrt Squeeze Sub Sum
    Tanh ThresholdedRelu Tile TopK Transpose Unsqueeze Where Xor""".split()  # noqa: SIM905
)


def broken_rules(model: onnx.ModelProto) -> list[str]:
    graph = Graph(model)
    faults = [
        f"opset {opset.version} is newer than {_NEWEST_OPSET}"
        for opset in model.opset_import
        if not opset.domain and opset.version > _NEWEST_OPSET
    ]
    if any(node.op_type != "Cast" for node in graph.consumers[INPUT]):
        faults.append("the uint8 image must be cast before anything else")
    faults += [
        f"output {output.name} is not FP32"
        for output in model.graph.output
        if output.type.tensor_type.elem_type != TensorProto.FLOAT
    ]
    return faults + [
        f"{node.name} {fault}" for node in graph.nodes for fault in _check(graph, node)
    ]


def int8_convolutions(graph: Graph) -> set[str]:
    """Those whose input and weights are both dequantized, which is what TensorRT fuses."""
    convs = (node for node in graph.nodes if node.op_type == "Conv")
    return {c.name for c in convs if all(_is_dequantized(graph, name) for name in c.input[:2])}


def _check(graph: Graph, node: onnx.NodeProto) -> Iterator[str]:
    if node.op_type not in _OPERATORS or node.domain:
        yield f"is the unsupported operator {node.op_type}"
    elif node.op_type == "Resize" and attribute(node, "mode") == "cubic":
        yield "resizes cubically"
    elif node.op_type == "Conv":
        yield from _check_convolution(graph, node)
    elif node.op_type in ("QuantizeLinear", "DequantizeLinear"):
        yield from _check_quantizer(graph, node)


def _check_convolution(graph: Graph, conv: onnx.NodeProto) -> Iterator[str]:
    data, weight, *bias = (_is_dequantized(graph, name) for name in conv.input)
    if any(bias):
        yield "has a quantized bias"
    if weight and not data:
        yield "has INT8 weights and a float input"


def _check_quantizer(graph: Graph, node: onnx.NodeProto) -> Iterator[str]:
    if len(node.input) < 3 or not all(name in graph.constants for name in node.input[1:]):
        yield "needs a constant scale and zero point"
        return
    source, (scale, zero) = node.input[0], (graph.constants[name] for name in node.input[1:])
    if zero.dtype != np.int8 or zero.any():
        yield "is not symmetric int8"
    if scale.dtype != np.float32 or not (np.isfinite(scale) & (scale > 0)).all():
        yield "needs a positive FP32 scale"
    if scale.size > 1 and (source not in graph.constants or attribute(node, "axis", 1) != 0):
        yield "has several scales, which only the output channels of weights may have"
    users = graph.consumers[node.output[0]]
    if node.op_type == "QuantizeLinear" and any(u.op_type != "DequantizeLinear" for u in users):
        yield "is not followed by DequantizeLinear"
    readers = [reader.op_type for user in users for reader in graph.consumers[user.output[0]]]
    if _made_by(graph, source, "Conv") and readers == ["Relu"] and node.op_type == "QuantizeLinear":
        yield "parts a convolution from its ReLU"


def _is_dequantized(graph: Graph, name: str) -> bool:
    return _made_by(graph, name, "DequantizeLinear")


def _made_by(graph: Graph, name: str, operator: str) -> bool:
    return name in graph.producer and graph.producer[name].op_type == operator
