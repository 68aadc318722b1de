"""The FP16 graph. From TensorRT 11 on, the types in the file are the only way to ask for FP16."""

import copy
from collections.abc import Collection

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from edgecount_calibration import Graph, after_activation, quantizable_layers, rebuilt, with_outputs

# Operators whose inputs all have the type of their output, and those where only the first has.
_UNIFORM = {"Add", "Clip", "Concat", "Conv", "ConvTranspose", "Mul", "PRelu", "Sub"}
_FIRST_ONLY = {"AveragePool", "HardSigmoid", "LeakyRelu", "MaxPool", "Relu", "Resize", "Sigmoid"}
_FIRST_ONLY |= {"Split"}
_LARGEST = float(np.finfo(np.float16).max)


def body(graph: Graph) -> list[onnx.NodeProto]:
    """The layers that INT8 would take, and all before them. The head's sums stay in FP32."""
    needed = {after_activation(graph, conv.output[0]) for conv in quantizable_layers(graph)}
    nodes = []
    for node in reversed(graph.nodes):
        if needed.intersection(node.output):
            nodes.append(node)
            needed.update(node.input)
    return nodes[::-1]


def to_half(graph: Graph) -> onnx.ModelProto:
    """The input and outputs keep their types."""
    activations = set(graph.activations)
    halved = {
        node.name
        for node in body(graph)
        if node.op_type in _UNIFORM | _FIRST_ONLY and activations.issuperset(node.output)
    }
    return _halve(graph, halved)


def float_layers_to_half(int8: onnx.ModelProto, fp32: Graph) -> onnx.ModelProto:
    """The convolutions that an INT8 graph leaves in float, so that they get tensor cores too.

    Its scales stay FP32, since some versions of TensorRT fail on FP16 ones.
    """
    graph, halved = Graph(int8), set()
    before_head = {node.name for node in body(fp32)}.intersection(fp32.macs)
    for conv in graph.nodes:
        if conv.name in before_head and conv.input[1] in graph.constants:
            halved |= {conv.name, graph.producer[after_activation(graph, conv.output[0])].name}
    return _halve(graph, halved) if halved else int8


def _halve(graph: Graph, halved: Collection[str]) -> onnx.ModelProto:
    nodes, constants = [], list(graph.model.graph.initializer)
    made: set[str] = set()

    def half(name: str) -> str:
        if name not in made and name in graph.constants:
            values = graph.constants[name].clip(-_LARGEST, _LARGEST).astype(np.float16)
            constants.append(numpy_helper.from_array(values, _half_name(name)))
        elif name not in made:
            nodes.append(_cast(name, _half_name(name), TensorProto.FLOAT16))
        made.add(name)
        return _half_name(name)

    for node in map(copy.deepcopy, graph.nodes):
        if node.name not in halved:
            nodes.append(node)
            continue
        for index in range(len(node.input) if node.op_type in _UNIFORM else 1):
            node.input[index] = node.input[index] and half(node.input[index])
        results = list(node.output)
        node.output[:] = map(_half_name, results)
        made.update(results)
        # Casts and constants that nothing reads are dropped at the end.
        nodes += [node, *(_cast(_half_name(name), name, TensorProto.FLOAT) for name in results)]
    return with_outputs(rebuilt(graph.model, nodes, constants), graph.outputs)


def _half_name(name: str) -> str:
    return f"{name}/half"


def _cast(source: str, target: str, kind: int) -> onnx.NodeProto:
    return helper.make_node("Cast", [source], [target], f"{target}/Cast", to=kind)
