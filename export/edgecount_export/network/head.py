"""Merging the convolutions of a head, so that its input is read once and not once for each map."""

import numpy as np
import onnx
from onnx import helper, numpy_helper

from edgecount_calibration import Graph, attribute, feeds_a_conv, rebuilt, with_outputs


def merge_head(graph: Graph) -> onnx.ModelProto:
    """Final 1×1 convolutions of one tensor become one, and a Split. No value changes."""
    convs = [node for node in graph.nodes if _is_final_pointwise(graph, node)]
    convs = [conv for conv in convs if conv.input[0] == convs[0].input[0]]
    if len(convs) < 2:
        return graph.model
    weights, biases = zip(*map(graph.weight_and_bias, convs), strict=True)
    constants = {
        "maps/weight": np.concatenate(weights),
        "maps/bias": np.concatenate(biases),
        "maps/channels": np.array([len(weight) for weight in weights], np.int64),
    }
    inputs, outputs = [convs[0].input[0], "maps/weight", "maps/bias"], [c.output[0] for c in convs]
    merged = [
        helper.make_node("Conv", inputs, ["maps"], "maps/Conv", kernel_shape=[1, 1]),
        helper.make_node("Split", ["maps", "maps/channels"], outputs, "maps/Split", axis=1),
    ]
    first = graph.nodes.index(convs[0])
    rest = [node for node in graph.nodes[first:] if node not in convs]
    tensors = [numpy_helper.from_array(values, name) for name, values in constants.items()]
    model = rebuilt(
        graph.model,
        [*graph.nodes[:first], *merged, *rest],
        [*graph.model.graph.initializer, *tensors],
    )
    return with_outputs(model, graph.outputs)


def _is_final_pointwise(graph: Graph, node: onnx.NodeProto) -> bool:
    return (
        node.op_type == "Conv"
        and all(name in graph.constants for name in filter(None, node.input[1:]))
        and graph.constants[node.input[1]].shape[2:] == (1, 1)
        and attribute(node, "strides", [1, 1]) == [1, 1]
        and attribute(node, "group", 1) == 1
        and not any(attribute(node, "pads", []))
        and not feeds_a_conv(graph, node.output[0])
    )
