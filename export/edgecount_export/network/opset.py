"""Writing a graph in opset 13, the newest that every JetPack reads.

ONNX's own converter goes up from any version, but down only for a few operators.
"""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper, version_converter

from edgecount_calibration import attribute
from edgecount_runtime.errors import EdgecountError, one_line

OPSET, IR_VERSION = 13, 7

Constants = dict[str, np.ndarray]
Nodes = Iterator[onnx.NodeProto]

# Attributes of later opsets that change nothing here, whatever their value.
_IDLE = {"allowzero", "num_outputs", "noop_with_empty_axes", "saturate", "stash_type"}
_NEUTRAL = {"dilations": [1, 1]}  # a default that the schema does not state


def at_opset(model: onnx.ModelProto, opset: int = OPSET) -> onnx.ModelProto:
    """`model` has had its constants folded, so that they are all initializers."""
    version = opset_of(model)
    if version < OPSET:
        try:
            return new_model(version_converter.convert_version(model, OPSET).graph)
        except (RuntimeError, version_converter.ConvertError) as error:
            raise _refusal(one_line(error)) from error
    constants = {t.name: numpy_helper.to_array(t) for t in model.graph.initializer}
    nodes = [new for node in model.graph.node for new in _lowered(node, version, opset, constants)]
    read = {name for node in nodes for name in node.input}
    tensors = [numpy_helper.from_array(v, name) for name, v in constants.items() if name in read]
    graph = model.graph
    return new_model(
        helper.make_graph(nodes, graph.name, graph.input, graph.output, tensors), opset
    )


def opset_of(model: onnx.ModelProto) -> int:
    return next((o.version for o in model.opset_import if o.domain in ("", "ai.onnx")), OPSET)


def new_model(graph: onnx.GraphProto, opset: int = OPSET) -> onnx.ModelProto:
    opsets = [helper.make_opsetid("", opset)]
    return helper.make_model(graph, opset_imports=opsets, ir_version=IR_VERSION + (opset > OPSET))


def _lowered(node: onnx.NodeProto, version: int, opset: int, constants: Constants) -> Nodes:
    if node.op_type in _FORMULAS:
        yield from _FORMULAS[node.op_type](_Formula(node, constants))
    elif node.op_type == "Shape" and node.attribute:
        yield from _part_of_shape(_Formula(node, constants))
    elif node.domain or not onnx.defs.has(node.op_type, opset):
        raise _refusal(f"it has no operator {node.op_type}")
    else:
        yield _with_older_signature(node, version, opset, constants)


def _with_older_signature(
    node: onnx.NodeProto, version: int, opset: int, constants: Constants
) -> onnx.NodeProto:
    old, new = (onnx.defs.get_schema(node.op_type, number) for number in (opset, version))
    inputs, kept = list(node.input), []
    while inputs and not inputs[-1]:
        inputs.pop()
    if "axes" in old.attributes and len(inputs) == 2 and inputs[1] in constants:
        kept.append(helper.make_attribute("axes", constants[inputs.pop()].ravel().tolist()))
    if len(inputs) > old.max_input:
        raise _refusal(f"its {node.op_type} has no input '{new.inputs[old.max_input].name}'")
    for found in node.attribute:
        if (node.op_type, found.name, found.s) == ("GridSample", "mode", b"linear"):
            continue  # the default, which was called "bilinear" then
        if found.name in old.attributes:
            kept.append(found)
        elif found.name not in _IDLE and not _is_default(found, new):
            raise _refusal(f"its {node.op_type} has no '{found.name}'")
    older = helper.make_node(node.op_type, inputs, node.output, node.name)
    older.attribute.extend(kept)
    return older


def _is_default(found: onnx.AttributeProto, schema: onnx.defs.OpSchema) -> bool:
    default = schema.attributes[found.name].default_value
    usual = helper.get_attribute_value(default) if default.type else _NEUTRAL.get(found.name)
    return bool(helper.get_attribute_value(found) == usual)


def _refusal(reason: str) -> EdgecountError:
    return EdgecountError(
        f"the graph cannot be written in ONNX opset {OPSET}, which Jetsons need ({reason}); "
        f"export it with torch.onnx.export(..., opset_version={OPSET}, dynamo=False)"
    )


class _Formula:
    """Builds the older nodes that stand for one newer one."""

    def __init__(self, node: onnx.NodeProto, constants: Constants) -> None:
        self.node, self.x, self._constants = node, node.input[0], constants
        self._nodes: list[onnx.NodeProto] = []

    def __call__(self, operator: str, *inputs: str | float | list[int], **settings: Any) -> str:
        name = f"{self.node.output[0]}/{len(self._nodes)}"
        names = [self._named(f"{name}/{index}", value) for index, value in enumerate(inputs)]
        self._nodes.append(helper.make_node(operator, names, [name], name, **settings))
        return name

    def nodes(self) -> Nodes:
        self._nodes[-1].output[0] = self.node.output[0]
        return iter(self._nodes)

    def _named(self, name: str, value: str | float | list[int]) -> str:
        if isinstance(value, str):
            return value
        self._constants[name] = np.array(value, np.int64 if isinstance(value, list) else np.float32)
        return name


def _part_of_shape(make: _Formula) -> Nodes:
    start, end = attribute(make.node, "start", 0), attribute(make.node, "end", 2**31)
    make("Slice", make("Shape", make.x), [start], [end])
    return make.nodes()


def _hard_swish(make: _Formula) -> Nodes:
    make("Mul", make.x, make("HardSigmoid", make.x, alpha=1 / 6, beta=0.5))
    return make.nodes()


def _mish(make: _Formula) -> Nodes:
    make("Mul", make.x, make("Tanh", make("Softplus", make.x)))
    return make.nodes()


def _gelu(make: _Formula) -> Nodes:
    x = make.x
    if attribute(make.node, "approximate") == "tanh":
        cubic = make("Add", x, make("Mul", make("Pow", x, 3.0), 0.044715))
        step = make("Tanh", make("Mul", cubic, math.sqrt(2 / math.pi)))
    else:
        step = make("Erf", make("Mul", x, math.sqrt(0.5)))
    make("Mul", make("Mul", x, 0.5), make("Add", step, 1.0))
    return make.nodes()


def _layer_norm(make: _Formula) -> Nodes:
    gain, *bias = filter(None, make.node.input[1:])
    axis = attribute(make.node, "axis", -1)
    axes = list(range(axis, 0 if axis < 0 else 4))
    centred = make("Sub", make.x, make("ReduceMean", make.x, axes=axes))
    variance = make("ReduceMean", make("Mul", centred, centred), axes=axes)
    deviation = make("Sqrt", make("Add", variance, attribute(make.node, "epsilon", 1e-5)))
    scaled = make("Mul", make("Div", centred, deviation), gain)
    if bias:
        make("Add", scaled, *bias)
    return make.nodes()


_FORMULAS = {
    "Gelu": _gelu,
    "HardSwish": _hard_swish,
    "LayerNormalization": _layer_norm,
    "Mish": _mish,
}
