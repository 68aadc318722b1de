"""Rewriting an INT8 graph's first steps for ONNX Runtime's speed. No count changes."""

import copy

import numpy as np
import onnx
from onnx import helper, numpy_helper

from edgecount_calibration import INPUT, Graph, attribute, dequantized, rebuilt, with_outputs

_GROUP = 4  # pixels
_GROUPED = "image/grouped"


def reading_bytes(int8: onnx.ModelProto) -> onnx.ModelProto:
    """The pixels' levels are their own values, so their trip through float can go."""
    graph = Graph(copy.deepcopy(int8))
    dequantize = graph.producer.get(dequantized(graph.pixels))
    if dequantize is None:
        return int8
    nodes, source, constants = [], INPUT, dict(graph.constants)
    first, *others = graph.consumers[dequantize.output[0]]
    if not others and _steps_by_groups(graph, first):
        source, weights = _GROUPED, graph.producer[first.input[1]].input[0]
        constants[weights] = _regroup(first, constants[weights])
        constants[f"{_GROUPED}/shape"] = np.array([0, 0, -1, 3 * _GROUP], np.int64)
        nodes.append(helper.make_node("Reshape", [INPUT, f"{_GROUPED}/shape"], [source], source))
    dequantize.input[0] = levels = "image/levels"
    nodes.append(helper.make_node("Transpose", [source], [levels], levels, perm=[0, 3, 1, 2]))
    tensors = (numpy_helper.from_array(values, name) for name, values in constants.items())
    return with_outputs(rebuilt(int8, [*nodes, *graph.nodes], tensors), graph.outputs)


def _steps_by_groups(graph: Graph, node: onnx.NodeProto) -> bool:
    return (
        node.op_type == "Conv"
        and node.input[1] in graph.producer  # its weights are INT8
        and attribute(node, "strides", [1, 1])[1] == _GROUP
        and attribute(node, "dilations", [1, 1])[1] == attribute(node, "group", 1) == 1
        and attribute(node, "auto_pad", "NOTSET") == "NOTSET"
    )


def _regroup(conv: onnx.NodeProto, weight: np.ndarray) -> np.ndarray:
    """Make `conv` read each four pixels of a row as one of 12 channels, and return its weights.

    The fast INT8 kernels need channels in fours, and gain more than the added zeros cost.
    """
    outputs, _, rows, columns = weight.shape
    top, left, bottom, right = attribute(conv, "pads", [0, 0, 0, 0])
    lead = -left % _GROUP
    padded = np.pad(weight, [(0, 0)] * 3 + [(lead, -(lead + columns) % _GROUP)])
    groups, before = padded.shape[3] // _GROUP, (left + lead) // _GROUP
    after = groups - before + (left + right - columns) // _GROUP  # keeps the output's width
    down, spacing = (attribute(conv, name, [1, 1])[0] for name in ("strides", "dilations"))
    settings = {"strides": [down, 1], "dilations": [spacing, 1]}
    settings["pads"] = [top, before, bottom, after]
    del conv.attribute[:]
    conv.attribute.extend(helper.make_attribute(*setting) for setting in settings.items())
    split = padded.reshape(outputs, 3, rows, groups, _GROUP)
    return split.transpose(0, 4, 1, 2, 3).reshape(outputs, 3 * _GROUP, rows, groups)
