"""Cross-layer equalization: rescaling channels so that each uses more of its tensor's 8 bits.

A tensor has one step for all its channels, so a faint channel gets few levels. Dividing a channel
in the layer that makes it, and multiplying it in those that read it, changes no output.
"""

from collections.abc import Mapping, Sequence

import numpy as np
import onnx
from onnx import helper, numpy_helper

from edgecount_calibration.graph.graph import Graph, attribute, rebuilt
from edgecount_calibration.quantize.placement import data_inputs

# For these, scaling a channel of the input by a positive factor scales the output alike.
_SCALE_FREE = ("Add", "AveragePool", "LeakyRelu", "MaxPool", "Relu", "Resize")
_STRENGTH = 0.6  # at 1 the channels get equal ranges, at the cost of the weights that read them
_FAINTEST = 1 / 16  # of the strongest; a channel that was quiet here may be loud on other images

Factors = Mapping[str, Sequence[float]]  # by tensor: what each channel is divided by


def channel_factors(graph: Graph, largest: Mapping[str, np.ndarray]) -> dict[str, list[float]]:
    """`largest` has each channel's largest magnitude, for the tensors that will be quantized."""
    factors: dict[str, list[float]] = {}
    for group in _groups(graph):
        if measured := [largest[name] for name in group if name in largest]:
            peak = np.max(measured, axis=0)
            share = np.maximum(peak / max(peak.max(), 1e-12), _FAINTEST)
            factors |= dict.fromkeys(group, (share**_STRENGTH).round(4).tolist())
    return factors


def equalized(graph: Graph, factors: Factors) -> Graph:
    """The same function, with the same names."""
    if not factors:
        return graph
    constants = dict(graph.constants)
    for conv in (node for node in graph.nodes if node.op_type == "Conv"):
        if conv.input[0] in factors:
            read = np.array(factors[conv.input[0]], np.float32)
            weight, groups = constants[conv.input[1]], attribute(conv, "group", 1)
            by_filter = np.repeat(read.reshape(groups, -1), len(weight) // groups, axis=0)
            constants[conv.input[1]] = weight * by_filter[:, :, None, None]
        if conv.output[0] in factors:
            made = np.array(factors[conv.output[0]], np.float32)
            for name in filter(None, conv.input[1:]):
                constants[name] = (constants[name].T / made).T
    nodes = []
    for node in graph.nodes:
        if (name := node.output[0]) in graph.gates and name in factors:
            whole, inverse = f"{name}/whole", f"{name}/inverse"
            constants[inverse] = 1 / np.array(factors[name], np.float32)[None, :, None, None]
            nodes.append(helper.make_node("Mul", node.input, [whole], node.name))
            nodes.append(helper.make_node("Mul", [whole, inverse], [name], inverse))
        else:
            nodes.append(node)
    tensors = (numpy_helper.from_array(values, name) for name, values in constants.items())
    same = Graph(rebuilt(graph.model, nodes, tensors))
    same.gates = graph.gates
    same.shapes = graph.shapes  # which would take a run to find again
    return same


def _groups(graph: Graph) -> list[list[str]]:
    """Tensors that must share their factors, where only convolutions make and read them."""
    groups = {name: [name] for name in graph.activations}
    for node in graph.nodes:
        if _passes_scale(graph, node):
            names = (*data_inputs(node), node.output[0])
            joined = list(dict.fromkeys(member for name in names for member in groups[name]))
            groups |= dict.fromkeys(joined, joined)

    def is_free(name: str) -> bool:
        users = (node for node in graph.consumers[name] if node.op_type != "Shape")
        return name not in graph.outputs and all(
            _passes_scale(graph, node) or owns_its_weights(graph, node)
            for node in (graph.producer[name], *users)
        )

    distinct = {group[0]: group for group in groups.values()}.values()
    return [group for group in distinct if all(map(is_free, group))]


def _passes_scale(graph: Graph, node: onnx.NodeProto) -> bool:
    if node.op_type not in _SCALE_FREE or not all(
        name in graph.shapes for name in data_inputs(node)
    ):
        return False
    shapes = [graph.shapes[name] for name in (*data_inputs(node), node.output[0])]
    return all(len(shape) == 4 and shape[1] == shapes[0][1] for shape in shapes)


def owns_its_weights(graph: Graph, node: onnx.NodeProto) -> bool:
    return node.op_type == "Conv" and all(
        name in graph.constants and len(graph.consumers[name]) == 1
        for name in filter(None, node.input[1:])
    )
