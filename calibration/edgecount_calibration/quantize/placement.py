"""Which layers run in INT8, and which tensors must be quantized for the engines to fuse them."""

from collections.abc import Collection, Sequence

import onnx

from edgecount_calibration.graph.graph import Graph, attribute
from edgecount_calibration.quantize.schemes import Scheme

_CHEAP_HEAD = 0.02  # of all MACs
_JOINS = ("Add", "Concat")


def quantizable_layers(graph: Graph) -> list[onnx.NodeProto]:
    """All convolutions but cheap final ones, whose rounding would go straight into the count."""
    return [
        node
        for node in graph.nodes
        if node.op_type == "Conv"
        and node.name in graph.macs
        and all(name in graph.constants for name in filter(None, node.input[1:]))
        and (feeds_a_conv(graph, node.output[0]) or not _is_cheap(graph, node))
    ]


def _is_cheap(graph: Graph, conv: onnx.NodeProto) -> bool:
    pointwise = graph.constants[conv.input[1]].shape[2:] == (1, 1)
    return pointwise or graph.mac_share([conv.name]) <= _CHEAP_HEAD


def quantized_tensors(graph: Graph, scheme: Scheme, layers: Collection[str]) -> set[str]:
    """Tensors that are rounded to 8 bits. Those that only copy values are implied."""
    convs = [node for node in graph.nodes if node.name in layers]
    tensors = {conv.input[0] for conv in convs}
    if not scheme.symmetric and (scheme.rounds_before_gates or not graph.is_gated):
        # ONNX Runtime fuses a convolution only when its result is quantized too. TensorRT
        # gives float results for free, and fuses an Add better from one.
        results = (after_activation(graph, conv.output[0]) for conv in convs)
        tensors.update(name for name in results if feeds_a_conv(graph, name))
    for node in reversed(graph.nodes):
        if copies_values(graph, node) and tensors.intersection(node.output):
            tensors.update(data_inputs(node))
    for node in graph.nodes:
        if copies_values(graph, node) and tensors.issuperset(data_inputs(node)):
            tensors.update(node.output)
        elif node.op_type in _JOINS and not scheme.symmetric and tensors.issuperset(node.input):
            result = after_activation(graph, node.output[0])
            tensors.update([result] if feeds_a_conv(graph, result) else [])
    return tensors


def range_owner(graph: Graph, name: str) -> str:
    """Pooling and nearest resizing keep their input's scale, so they cost no second rounding."""
    while name in graph.producer and copies_values(graph, graph.producer[name]):
        name = graph.producer[name].input[0]
    return name


def sharing_a_range(graph: Graph) -> list[list[str]]:
    """The tensors that are copied into one another, in groups."""
    groups = {name: [name] for name in graph.activations}
    for node in graph.nodes:
        if copies_values(graph, node) and node.output[0] in groups:
            names = (*data_inputs(node), *node.output)
            joined = list(dict.fromkeys(member for name in names for member in groups[name]))
            groups |= dict.fromkeys(joined, joined)
    return list({id(group): group for group in groups.values()}.values())


def data_inputs(node: onnx.NodeProto) -> Sequence[str]:
    return node.input if node.op_type in _JOINS else node.input[:1]


def copies_values(graph: Graph, node: onnx.NodeProto) -> bool:
    if node.op_type in ("Concat", "Split") and graph.is_gated:
        are_maps = all(len(graph.shapes.get(name, ())) == 4 for name in data_inputs(node))
        return are_maps and attribute(node, "axis") == 1
    nearest = node.op_type == "Resize" and attribute(node, "mode", "nearest") == "nearest"
    return nearest or node.op_type == "MaxPool"


def after_activation(graph: Graph, name: str) -> str:
    users = graph.consumers[name]
    return users[0].output[0] if [user.op_type for user in users] in (["Relu"], ["Clip"]) else name


def feeds_a_conv(graph: Graph, name: str) -> bool:
    return name in graph.before_convolutions
