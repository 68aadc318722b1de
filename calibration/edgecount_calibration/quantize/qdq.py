"""Writing a quantized graph: QuantizeLinear and DequantizeLinear around the float one's layers."""

import copy
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import onnx
from onnx import helper, numpy_helper

from edgecount_calibration.graph.graph import Graph, rebuilt, with_outputs
from edgecount_calibration.quantize.placement import quantized_tensors, range_owner
from edgecount_calibration.quantize.ranges import Range
from edgecount_calibration.quantize.schemes import PIXEL_RANGE, Scheme


class Layer(NamedTuple):
    """One convolution in INT8."""

    weight: np.ndarray  # int8
    scale: np.ndarray  # per output channel
    bias: np.ndarray  # float, corrected


def write_qdq(
    graph: Graph,
    scheme: Scheme,
    ranges: Mapping[str, Range],
    layers: Mapping[str, Layer],
    gain: tuple[str, float] | None = None,
    as_floats: bool = False,
) -> onnx.ModelProto:
    """Convolutions not in `layers` stay float. `gain` names an output and a factor for it.

    `as_floats` writes the rounded weights as floats, which imitates another engine sooner.
    """
    writer = _Writer(graph, scheme, {**ranges, graph.pixels: PIXEL_RANGE})
    tensors = quantized_tensors(graph, scheme, layers)
    for node in map(copy.deepcopy, graph.nodes):
        if node.name in layers and as_floats:
            writer.round_parameters(node, layers[node.name])
        elif node.name in layers:
            writer.quantize_parameters(node, layers[node.name])
        # A detector's branches share their inputs. One that stays in float would gain little
        # by that if it read them as they are rounded for another.
        is_spared = graph.is_gated and node.op_type == "Conv" and node.name not in layers
        if node.op_type != "Shape" and not is_spared:
            node.input[:] = [dequantized(name) if name in tensors else name for name in node.input]
        writer.nodes.append(node)
        for name in tensors.intersection(node.output):
            writer.quantize_activation(name)
    if gain:
        writer.scale_output(*gain)
    model = rebuilt(graph.model, writer.nodes, writer.constants)
    return with_outputs(model, graph.outputs)


def quantized(name: str) -> str:
    """The name of a tensor's 8-bit levels."""
    return f"{name}/q"


def dequantized(name: str) -> str:
    """The name of a tensor after its trip through 8 bits."""
    return f"{name}/dq"


class _Writer:
    def __init__(self, graph: Graph, scheme: Scheme, ranges: Mapping[str, Range]) -> None:
        self._graph, self._scheme, self._ranges = graph, scheme, ranges
        self.nodes: list[onnx.NodeProto] = []
        self.constants = list(graph.model.graph.initializer)

    def quantize_activation(self, name: str) -> None:
        grid = self._grid(name, *self._activation(name))
        self._dequantize(name, self._node("QuantizeLinear", [name, *grid], quantized(name)), grid)

    def quantize_parameters(self, conv: onnx.NodeProto, layer: Layer) -> None:
        weight = self._per_channel(f"{conv.name}/weight", layer.weight, layer.scale)
        if self._scheme.symmetric:  # TensorRT refuses an INT32 DequantizeLinear
            bias = self._constant(f"{conv.name}/bias", layer.bias)
        else:
            step = layer.scale * self._activation(conv.input[0])[0]
            steps = (layer.bias / step).round().clip(-(2**30), 2**30).astype(np.int32)
            bias = self._per_channel(f"{conv.name}/bias", steps, step)
        conv.input[1:] = [weight, bias]

    def round_parameters(self, conv: onnx.NodeProto, layer: Layer) -> None:
        parts = {"weight": (layer.weight.T * layer.scale).T, "bias": layer.bias}
        conv.input[1:] = [self._constant(f"{conv.name}/{k}", v) for k, v in parts.items()]

    def scale_output(self, name: str, factor: float) -> None:
        raw = f"{name}/uncorrected"
        for node in self.nodes:
            for names in (node.input, node.output):
                names[:] = [raw if other == name else other for other in names]
        self._node("Mul", [raw, self._constant(f"{name}/gain", np.array(factor, "f4"))], name)

    def _activation(self, name: str) -> tuple[np.ndarray, np.ndarray]:
        return self._scheme.activation(*self._ranges[range_owner(self._graph, name)])

    def _per_channel(self, name: str, values: np.ndarray, scale: np.ndarray) -> str:
        grid = self._grid(name, scale, np.zeros(len(scale), values.dtype))
        return self._dequantize(name, self._constant(f"{name}/q", values), grid, axis=0)

    def _grid(self, name: str, scale: np.ndarray, zero: np.ndarray) -> list[str]:
        return [self._constant(f"{name}/scale", scale), self._constant(f"{name}/zero", zero)]

    def _dequantize(self, name: str, source: str, grid: list[str], axis: int | None = None) -> str:
        return self._node("DequantizeLinear", [source, *grid], dequantized(name), axis)

    def _node(self, kind: str, inputs: list[str], output: str, axis: int | None = None) -> str:
        self.nodes.append(helper.make_node(kind, inputs, [output], f"{output}/{kind}", axis=axis))
        return output

    def _constant(self, name: str, value: np.ndarray) -> str:
        self.constants.append(numpy_helper.from_array(value, name))
        return name
