"""A float ONNX graph: looking things up in it, and running it."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

from edgecount_runtime.backends import open_session
from edgecount_runtime.system import usable_cores

INPUT = "image"
# Not square, so that a map which follows the image's size can be told from one of a fixed size.
_PROBE_ROWS, _PROBE_COLUMNS = 128, 256


class Graph:
    """Read-only. Its input is `image`, 1×H×W×3 uint8, and its nodes have unique names."""

    def __init__(self, model: onnx.ModelProto) -> None:
        self.model = model
        self.nodes = list(model.graph.node)
        self.outputs = [output.name for output in model.graph.output]
        self.constants = {t.name: numpy_helper.to_array(t) for t in model.graph.initializer}
        self.producer = {name: node for node in self.nodes for name in node.output}
        self.consumers: dict[str, list[onnx.NodeProto]] = defaultdict(list)
        for node in self.nodes:
            for name in node.input:
                self.consumers[name].append(node)

    @cached_property
    def activations(self) -> list[str]:
        """The tensors whose values depend on the pixels, in the order that they are made."""
        found = {INPUT: None}
        for node in self.nodes:
            if node.op_type not in ("Shape", "Size") and found.keys() & node.input:
                found |= dict.fromkeys(filter(None, node.output))
        return list(found)[1:]

    @cached_property
    def pixels(self) -> str:
        """The image as 1×3×H×W floats from 0 to 255, where the network proper begins."""
        return next(node for node in self.nodes if node.op_type == "Transpose").output[0]

    @cached_property
    def gates(self) -> dict[str, str]:
        """The products of a convolution's result and its own sigmoid, each with that result."""
        gates = {}
        for conv in (node for node in self.nodes if node.op_type == "Conv"):
            users = self.consumers[result := conv.output[0]]
            kinds = [user.op_type for user in users]
            if kinds == ["Sigmoid", "Mul"] and users[0].output[0] in users[1].input:
                gates[users[1].output[0]] = result
        return gates

    @cached_property
    def before_convolutions(self) -> set[str]:
        """The tensors whose values reach one."""
        found: set[str] = set()
        for node in reversed(self.nodes):
            is_convolution = node.op_type in ("Conv", "ConvTranspose")
            if is_convolution or (node.op_type != "Shape" and found.intersection(node.output)):
                found.update(node.input)
        return found

    @cached_property
    def is_gated(self) -> bool:
        """Whether it is a detector with SiLU. Its INT8 is laid out in a way of its own."""
        return "boxes" in self.outputs and bool(self.gates)

    @cached_property
    def probe(self) -> tuple[int, int]:
        """The rows and columns of an image that it takes."""
        rows, columns = self.model.graph.input[0].type.tensor_type.shape.dim[1:3]
        return rows.dim_value or _PROBE_ROWS, columns.dim_value or _PROBE_COLUMNS

    @cached_property
    def shapes(self) -> dict[str, tuple[int, ...]]:
        """The activations' shapes for one probe image."""
        shapes = _inferred_shapes(self.model)  # a detector's would take gigabytes to hold at once
        if unknown := [name for name in self.activations if name not in shapes]:
            values = Runner(self.model, unknown)(np.zeros((*self.probe, 3), np.uint8))
            shapes |= {name: value.shape for name, value in values.items()}
        return {name: shapes[name] for name in self.activations}

    @property
    def channels(self) -> dict[str, int]:
        """Of each output."""
        return {name: self.shapes[name][1] for name in self.outputs}

    def is_map(self, name: str) -> bool:
        """Whether an activation has rows and columns that follow the image's."""
        shape = self.shapes[name]
        return len(shape) == 4 and 1.5 < shape[3] / shape[2] < 3

    def stride(self, name: str) -> float:
        """Pixels per cell of a 1×C×H×W activation."""
        return self.probe[0] / self.shapes[name][2]

    def values_per_pixel(self, name: str) -> float:
        return float(np.prod(self.shapes[name]) / np.prod(self.probe))

    @cached_property
    def macs(self) -> dict[str, float]:
        """Multiply-accumulates per input pixel, by convolution."""
        macs = {}
        for node in self.nodes:
            if node.op_type in ("Conv", "ConvTranspose") and node.input[1] in self.constants:
                cells = node.output[0] if node.op_type == "Conv" else node.input[0]
                positions = self.values_per_pixel(cells) / self.shapes[cells][1]
                macs[node.name] = self.constants[node.input[1]].size * positions
        return macs

    def mac_share(self, layers: Iterable[str]) -> float:
        return sum(self.macs[name] for name in layers) / (sum(self.macs.values()) or 1)

    def weight_and_bias(self, conv: onnx.NodeProto) -> tuple[np.ndarray, np.ndarray]:
        weight = self.constants[conv.input[1]]
        has_bias = len(conv.input) > 2 and conv.input[2]
        return weight, self.constants[conv.input[2]] if has_bias else np.zeros(len(weight), "f4")


class Runner:
    """Runs a graph as far as the named tensors, or else to its own outputs."""

    def __init__(self, model: onnx.ModelProto, names: Iterable[str] | None = None) -> None:
        if names is not None:
            model = with_outputs(model, names)
        self._names = [output.name for output in model.graph.output]
        self._session = open_session(model.SerializeToString(), usable_cores())

    def __call__(self, image: np.ndarray) -> dict[str, np.ndarray]:
        return dict(zip(self._names, self._session.run(None, {INPUT: image[None]}), strict=True))

    def maps(self, image: np.ndarray) -> dict[str, np.ndarray]:
        """The outputs as channels × rows × columns, as a read-out takes them."""
        return {name: value[0] for name, value in self(image).items()}


def _inferred_shapes(model: onnx.ModelProto) -> dict[str, tuple[int, ...]]:
    """Those that follow from the size of the input, if that is fixed."""
    if not all(dim.dim_value for dim in model.graph.input[0].type.tensor_type.shape.dim):
        return {}
    shapes = {
        value.name: tuple(dim.dim_value for dim in value.type.tensor_type.shape.dim)
        for value in onnx.shape_inference.infer_shapes(model).graph.value_info
    }
    return {name: shape for name, shape in shapes.items() if shape and all(shape)}


def with_outputs(model: onnx.ModelProto, names: Iterable[str]) -> onnx.ModelProto:
    """A copy that gives these tensors, and holds nothing that they do not need."""
    declared = {output.name: output for output in model.graph.output}
    outputs = [
        declared.get(name) or onnx.ValueInfoProto(name=name) for name in dict.fromkeys(names)
    ]
    needed = {output.name for output in outputs}
    nodes = []
    for node in reversed(model.graph.node):
        if needed.intersection(node.output):
            nodes.append(node)
            needed.update(node.input)
    constants = [tensor for tensor in model.graph.initializer if tensor.name in needed]
    return rebuilt(model, nodes[::-1], constants, outputs)


def rebuilt(
    model: onnx.ModelProto,
    nodes: Iterable[onnx.NodeProto],
    constants: Iterable[onnx.TensorProto],
    outputs: Iterable[onnx.ValueInfoProto] | None = None,
) -> onnx.ModelProto:
    """A model with the same input, versions and metadata, and a new inside."""
    outputs = model.graph.output if outputs is None else outputs
    graph = helper.make_graph(
        list(nodes), model.graph.name, model.graph.input, list(outputs), list(constants)
    )
    new = helper.make_model(
        graph,
        opset_imports=model.opset_import,
        ir_version=model.ir_version,
        producer_name="edgecount",
    )
    new.metadata_props.extend(model.metadata_props)
    return new


def attribute(node: onnx.NodeProto, name: str, default: Any = None) -> Any:
    for found in node.attribute:
        if found.name == name:
            value = helper.get_attribute_value(found)
            return value.decode() if isinstance(value, bytes) else value
    return default
