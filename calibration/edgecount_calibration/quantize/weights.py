"""Fitting each layer's INT8 weights and bias, in order, to what the layers before it now give."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
import onnx

from edgecount_calibration.graph.graph import Graph, attribute
from edgecount_calibration.graph.stepping import Stepper
from edgecount_calibration.quantize.placement import quantizable_layers, range_owner
from edgecount_calibration.quantize.qdq import Layer, quantized, write_qdq
from edgecount_calibration.quantize.ranges import Range
from edgecount_calibration.quantize.rounding import Rounder
from edgecount_calibration.quantize.schemes import CPU, PIXEL_RANGE, Scheme
from edgecount_calibration.reference import Reference
from edgecount_runtime.bundle import Maps


def rounded_layers(graph: Graph, scheme: Scheme) -> dict[str, Layer]:
    """Plain rounding to the nearest, which needs no data."""
    layers = {}
    for conv in quantizable_layers(graph):
        weight, bias = graph.weight_and_bias(conv)
        layers[conv.name] = Layer(*Rounder()(weight, scheme.weight_limit), bias)
    return layers


def is_rounded(graph: Graph) -> bool:
    """Whether the weights lie on the CPU's grid already. A dead channel need not."""
    errors = [
        np.abs(graph.constants[conv.input[1]].T / layer.scale - layer.weight.T).ravel()
        for conv, layer in zip(
            quantizable_layers(graph), rounded_layers(graph, CPU).values(), strict=True
        )
    ]
    return bool(np.percentile(np.concatenate(errors), 90) < 0.01)


class LayerFitter:
    """A layer's inputs hardly depend on the ranges, so its weights are rounded only once."""

    def __init__(
        self,
        graph: Graph,
        tiles: Sequence[np.ndarray],
        reference: Reference,
        schemes: Sequence[Scheme],
    ) -> None:
        self._graph, self._tiles, self._reference = graph, tiles, reference
        self.layers = {conv.name: conv for conv in quantizable_layers(graph)}
        self._limits = {scheme.weight_limit for scheme in schemes}
        self._rounded: dict[str, dict[int, tuple[np.ndarray, np.ndarray]]] = {}

    def fit(
        self, scheme: Scheme, ranges: Mapping[str, Range], layer_done: Callable[[str], None]
    ) -> tuple[dict[str, Layer], list[Maps]]:
        """The fitted layers, and the quantized graph's maps of each tile. Each layer runs once."""
        graph, stepper = self._graph, Stepper(self._tiles)
        layers, ranges = rounded_layers(graph, scheme), {**ranges, graph.pixels: PIXEL_RANGE}
        for name, conv in self.layers.items():
            step, zero = scheme.activation(*ranges[range_owner(graph, conv.input[0])])
            model = write_qdq(graph, scheme, ranges, layers)
            patches = self._input_patches(stepper, model, conv, int(zero))
            layers[name] = self._layer(conv, scheme, patches, step, zero)
            layer_done(name)
        outputs = stepper.advance(write_qdq(graph, scheme, ranges, layers), graph.outputs)
        return layers, [{name: value[0] for name, value in tile.items()} for tile in outputs]

    def fit_apart(
        self, scheme: Scheme, ranges: Mapping[str, Range], layer_done: Callable[[str], None]
    ) -> dict[str, Layer]:
        """Each to what the float layers before it give, so that any of those may stay in float."""
        graph, stepper, layers = self._graph, Stepper(self._tiles), {}
        ranges = {**ranges, graph.pixels: PIXEL_RANGE}
        for name, conv in self.layers.items():
            source, kernel = conv.input[0], graph.constants[conv.input[1]].shape[2:]
            step, zero = scheme.activation(*ranges[range_owner(graph, source)])
            inputs = (values[source][0] for values in stepper.advance(graph.model, [source]))
            tiles = zip(inputs, self._reference.places, strict=True)
            patches = np.concatenate(
                [_patches(_levels(x, step, zero), int(zero), conv, kernel, at) for x, at in tiles]
            )
            layers[name] = self._layer(conv, scheme, patches, step, zero)
            layer_done(name)
        return layers

    def _layer(
        self,
        conv: onnx.NodeProto,
        scheme: Scheme,
        patches: np.ndarray,
        step: np.ndarray,
        zero: np.ndarray,
    ) -> Layer:
        """With the bias that gives the float layer's mean for these patches of levels."""
        mean = (patches.mean(axis=0, dtype=np.float32).astype(float) - zero) * step
        weight, scale = self._round(conv, patches)[scheme.weight_limit]
        groups = attribute(conv, "group", 1)
        grouped = weight.reshape(groups, len(weight) // groups, -1)
        response = (grouped @ mean.reshape(groups, -1, 1)).ravel() * scale
        bias = self._reference.means[conv.output[0]] - response
        return Layer(weight, scale, bias.astype(np.float32))

    def _input_patches(
        self, stepper: Stepper, model: onnx.ModelProto, conv: onnx.NodeProto, zero: int
    ) -> np.ndarray:
        source, kernel = quantized(conv.input[0]), self._graph.constants[conv.input[1]].shape[2:]
        tiles = zip(stepper.advance(model, [source]), self._reference.places, strict=True)
        return np.concatenate(
            [_patches(values[source][0], zero, conv, kernel, places) for values, places in tiles]
        )

    def _round(
        self, conv: onnx.NodeProto, patches: np.ndarray
    ) -> dict[int, tuple[np.ndarray, np.ndarray]]:
        if conv.name not in self._rounded:
            rounder, weight = Rounder(), self._graph.constants[conv.input[1]]
            if is_dense := attribute(conv, "group", 1) == 1:
                # The bias takes care of the mean, so rounding need not.
                centred = patches - patches.mean(axis=0, dtype=np.float32)
                rounder = Rounder(centred.T @ centred)
            # Only the sum of a pair of products can overflow, and a detector needs the spare bit.
            can_pair = self._graph.is_gated and is_dense and weight.shape[1] % 4 == 0
            self._rounded[conv.name] = {
                limit: rounder(weight, limit, can_pair and limit == CPU.weight_limit)
                for limit in self._limits
            }
        return self._rounded[conv.name]


def _levels(values: np.ndarray, step: np.ndarray, zero: np.ndarray) -> np.ndarray:
    bounds = np.iinfo(zero.dtype)
    return (np.rint(values / step) + zero).clip(bounds.min, bounds.max).astype(zero.dtype)


def _patches(
    levels: np.ndarray, zero: int, conv: onnx.NodeProto, kernel: Sequence[int], places: np.ndarray
) -> np.ndarray:
    """What the convolution sees at each place, flattened as its weights are."""
    down, across = attribute(conv, "dilations", (1, 1))
    extent = ((kernel[0] - 1) * down + 1, (kernel[1] - 1) * across + 1)
    row_step, column_step = attribute(conv, "strides", (1, 1))
    top, left, bottom, right = attribute(conv, "pads", (0, 0, 0, 0))
    padded = np.pad(levels, ((0, 0), (top, bottom), (left, right)), constant_values=zero)
    windows = np.lib.stride_tricks.sliding_window_view(padded, extent, axis=(1, 2))
    windows = windows[:, ::row_step, ::column_step, ::down, ::across]
    rows, columns = (places * windows.shape[1:3]).astype(int).T
    seen = windows.transpose(1, 2, 0, 3, 4)[rows, columns]
    return seen.reshape(len(places), len(levels) * kernel[0] * kernel[1])
