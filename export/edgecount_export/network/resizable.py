"""Freeing a graph from the one image size that it was exported at.

Its exporter turned each use of that size into a constant. Those that can be told for what they
are follow the image again; any other is refused, since it would count wrongly at other sizes.
"""

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from edgecount_calibration import Graph, attribute, rebuilt, with_outputs
from edgecount_runtime.backends import open_session
from edgecount_runtime.errors import EdgecountError

Shape = tuple[int, ...]

FIXED_SIZE_REMEDY = (
    "export it with a dynamic height and width (dynamic_shapes or dynamic_axes in "
    "torch.onnx.export), or give edgecount import its weights"
)
# An adaptive pool, whose window follows the image, is written as an ordinary one. It is known by
# a long stride, or by a middling one that leaves only a small grid.
_WIDEST_POOL, _USUAL_POOL, _LARGEST_GRID = 4, 2, 8


def fixed_shape(model: onnx.ModelProto) -> Shape | None:
    """The input's shape, if its height or width is fixed. A free side is given a usual length."""
    batch, channels, *sides = (d.dim_value for d in model.graph.input[0].type.tensor_type.shape.dim)
    return (batch or 1, channels, *(side or 256 for side in sides)) if any(sides) else None


def resizable(model: onnx.ModelProto) -> onnx.ModelProto:
    """The same function at the size that it had, for one image of any size."""
    graph, source = Graph(model), model.graph.input[0]
    nodes, constants = graph.nodes, dict(graph.constants)
    if shape := fixed_shape(model):
        shapes = _shapes(graph, shape)
        nodes = [new for node in nodes for new in _freed(node, shapes, constants)]
    channels = source.type.tensor_type.shape.dim[1].dim_value
    tensors = (numpy_helper.from_array(values, name) for name, values in constants.items())
    freed = rebuilt(model, nodes, tensors, [onnx.ValueInfoProto(name=n) for n in graph.outputs])
    free = helper.make_tensor_value_info(source.name, TensorProto.FLOAT, [1, channels, "h", "w"])
    freed.graph.input[0].CopyFrom(free)
    return with_outputs(freed, graph.outputs)


def _shapes(graph: Graph, shape: Shape) -> dict[str, Shape]:
    """Of the input and of every node's results, in the order that they are made."""
    source, names = graph.model.graph.input[0].name, list(filter(None, graph.producer))
    session = open_session(with_outputs(graph.model, names).SerializeToString())
    values = session.run(names, {source: np.zeros(shape, np.float32)})
    return {source: shape} | {name: v.shape for name, v in zip(names, values, strict=True)}


def _freed(
    node: onnx.NodeProto, shapes: dict[str, Shape], constants: dict[str, np.ndarray]
) -> list[onnx.NodeProto]:
    before, after = shapes.get(node.input[0], ()), shapes[node.output[0]]
    if len(after) != 4 or not before:
        return [node]
    if node.op_type in ("AveragePool", "MaxPool"):
        return [_freed_pool(node, before, after)]
    if node.op_type == "Slice" and before[2:] != after[2:]:
        raise _refusal(node, "crops to it")
    size = {"Resize": 3, "Reshape": 1, "Expand": 1}.get(node.op_type)
    if size is None or size >= len(node.input) or node.input[size] not in constants:
        return [node]
    name = f"{node.output[0]}/size"
    if after[2:] == (1, 1):
        return [node]
    if node.op_type == "Resize" and _is_whole_zoom(before, after):
        constants[name] = np.divide(after, before).astype(np.float32)
        node.input[2:] = [name]
        return [node]
    earlier = list(shapes)[: list(shapes).index(node.output[0])]
    alike = next((other for other in earlier if shapes[other][2:] == after[2:]), None)
    if alike is None:
        raise _refusal(node, "holds it as a constant")
    node.input[size] = name
    return [*_size_like(alike, after[1], name, constants), node]


def _is_whole_zoom(before: Shape, after: Shape) -> bool:
    """From a map, and not from the one cell of a global pool."""
    zoom = after[2] / before[2]
    whole = zoom.is_integer() or (before[2] / after[2]).is_integer()
    return whole and zoom == after[3] / before[3] and before[2:] != (1, 1)


def _freed_pool(node: onnx.NodeProto, before: Shape, after: Shape) -> onnx.NodeProto:
    window = tuple(attribute(node, "kernel_shape"))
    if window == before[2:] and after[2:] == (1, 1):
        return helper.make_node(f"Global{node.op_type}", node.input, node.output, node.name)
    widest = _USUAL_POOL if max(after[2:]) <= _LARGEST_GRID else _WIDEST_POOL
    if max(attribute(node, "strides", [1])) > widest:
        raise _refusal(node, "pools to a grid of it")
    return node


def _size_like(
    tensor: str, channels: int, name: str, constants: dict[str, np.ndarray]
) -> list[onnx.NodeProto]:
    """Nodes that give (1, channels, the tensor's height, its width) under `name`."""
    constants[f"{name}/front"] = np.array([1, channels], np.int64)
    constants[f"{name}/axes"] = np.array([2, 3], np.int64)
    return [
        helper.make_node("Shape", [tensor], [f"{name}/all"]),
        helper.make_node("Gather", [f"{name}/all", f"{name}/axes"], [f"{name}/sides"]),
        helper.make_node("Concat", [f"{name}/front", f"{name}/sides"], [name], axis=0),
    ]


def _refusal(node: onnx.NodeProto, fault: str) -> EdgecountError:
    return EdgecountError(
        f"the ONNX file has a fixed image size, and its {node.op_type} {fault}; {FIXED_SIZE_REMEDY}"
    )
