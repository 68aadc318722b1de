"""Running many images through a graph one stretch at a time, so that no layer runs twice."""

from collections.abc import Collection, Sequence

import numpy as np
import onnx
from onnx import helper

from edgecount_calibration.graph.graph import INPUT
from edgecount_runtime.backends import open_session
from edgecount_runtime.system import usable_cores


class Stepper:
    """Holds, for each image, the tensors that the rest of the graph still needs.

    The graph may change between steps, as long as the part that has run stays the same.
    """

    def __init__(self, images: Sequence[np.ndarray]) -> None:
        self._held = [{INPUT: image[None]} for image in images]

    def advance(self, model: onnx.ModelProto, names: Sequence[str]) -> list[dict[str, np.ndarray]]:
        """Run as far as the named tensors, and return them for each image."""
        held = self._held[0].keys()
        nodes, read = _needed(model, names, held)
        # A tensor is held as 8 bits, which also lets the next layer fuse with its dequantizer.
        made = {name for n in nodes if n.op_type != "DequantizeLinear" for name in n.output}
        outputs = [output.name for output in model.graph.output]
        kept = {*names, *_needed(model, outputs, held | made)[1]}
        results = sorted(kept & made)
        if results:
            inputs = {name: self._held[0][name] for name in read}
            session = open_session(_stretch(model, nodes, inputs, results), usable_cores())
        for index, values in enumerate(self._held):
            if results:
                found = session.run(results, {name: values[name] for name in read})
                values |= dict(zip(results, found, strict=True))
            self._held[index] = {name: values[name] for name in kept}
        return [{name: values[name] for name in names} for values in self._held]


def _needed(
    model: onnx.ModelProto, names: Sequence[str], known: Collection[str]
) -> tuple[list[onnx.NodeProto], set[str]]:
    """The nodes that make `names` from the `known` tensors, and which of those they read."""
    wanted, nodes = set(names), []
    for node in reversed(model.graph.node):
        if any(name in wanted and name not in known for name in node.output):
            nodes.append(node)
            wanted.update(node.input)
    return nodes[::-1], wanted.intersection(known)


def _stretch(
    model: onnx.ModelProto,
    nodes: list[onnx.NodeProto],
    inputs: dict[str, np.ndarray],
    outputs: list[str],
) -> bytes:
    read = {name for node in nodes for name in node.input}
    declared = [
        helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(v.dtype), _free(v))
        for name, v in inputs.items()
    ]
    results = [onnx.ValueInfoProto(name=name) for name in outputs]
    constants = [tensor for tensor in model.graph.initializer if tensor.name in read]
    graph = helper.make_graph(nodes, "stretch", declared, results, constants)
    versions = {"opset_imports": model.opset_import, "ir_version": model.ir_version}
    return helper.make_model(graph, **versions).SerializeToString()


def _free(values: np.ndarray) -> list[None]:
    return [None] * values.ndim
