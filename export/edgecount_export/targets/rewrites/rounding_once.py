"""Dropping the quantizers that round what is rounded already, which OpenVINO would run."""

import copy

import onnx

from edgecount_calibration import Graph, data_inputs, rebuilt, with_outputs

_COPIES = ("Concat", "MaxPool", "Resize", "Split")


def rounding_once(int8: onnx.ModelProto) -> onnx.ModelProto:
    """For a graph with gates, in which all that a copying layer reads and makes has one range."""
    graph, instead = Graph(int8), dict[str, str]()
    for node in graph.nodes:
        source = graph.producer.get(node.input[0]) if node.op_type == "QuantizeLinear" else None
        if source is not None and source.op_type in _COPIES and _reads_grid(graph, source, node):
            instead |= {user.output[0]: node.input[0] for user in graph.consumers[node.output[0]]}
    nodes = list(map(copy.deepcopy, graph.nodes))
    for node in nodes:
        node.input[:] = [instead.get(name, name) for name in node.input]
    return with_outputs(rebuilt(int8, nodes, int8.graph.initializer), graph.outputs)


def _reads_grid(graph: Graph, node: onnx.NodeProto, quantizer: onnx.NodeProto) -> bool:
    def grid(each: onnx.NodeProto) -> list[object]:
        return [graph.constants[name].tolist() for name in each.input[1:]]

    is_exact = all(each.s == b"nearest" for each in node.attribute if each.name == "mode")
    sources = (graph.producer.get(name) for name in data_inputs(node))
    return is_exact and all(
        each is not None and each.op_type == "DequantizeLinear" and grid(each) == grid(quantizer)
        for each in sources
    )
