"""Flattening a detector's maps by a route that OpenVINO runs faster. No value changes."""

import numpy as np
import onnx
from onnx import helper, numpy_helper

from edgecount_calibration import Graph, rebuilt

# To put so many channels first, OpenVINO has a plain loop that is slower than its Transpose.
_SLOW_CHANNELS = range(16, 65)


def flattened_by_transposing(int8: onnx.ModelProto, fp32: Graph) -> onnx.ModelProto:
    """A convolution's result lies with its channels last, so the first two steps move nothing."""
    nodes, constants = [], list(int8.graph.initializer)
    for node in int8.graph.node:
        if not _flattens_slowly(fp32, node):
            nodes.append(node)
            continue
        source, output = node.input[0], node.output[0]
        last, shape, row, first = (f"{output}/{step}" for step in ("last", "shape", "row", "first"))
        constants.append(numpy_helper.from_array(np.array([1, 1, -1, 0], np.int64), shape))
        nodes += [
            helper.make_node("Transpose", [source], [last], last, perm=[0, 2, 3, 1]),
            helper.make_node("Reshape", [last, shape], [row], row),
            helper.make_node("Transpose", [row], [first], first, perm=[0, 3, 1, 2]),
            helper.make_node("Reshape", [first, node.input[1]], [output], node.name),
        ]
    return rebuilt(int8, nodes, constants)


def _flattens_slowly(graph: Graph, node: onnx.NodeProto) -> bool:
    source = graph.producer.get(node.input[0]) if node.op_type == "Reshape" else None
    if source is None or source.op_type != "Conv":
        return False
    before, after = (graph.shapes.get(name, ()) for name in (node.input[0], node.output[0]))
    is_flattened = (len(before), len(after)) == (4, 3) and after[:2] == before[:2]
    return is_flattened and before[1] in _SLOW_CHANNELS
