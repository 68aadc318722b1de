"""Fitting each layer's INT8 weights and bias, in order, to what the layers before it now give.

Most of an image is background, where an error changes nothing. So the statistics are taken at
places drawn mostly from around the objects.
"""

from collections.abc import Mapping, Sequence

import cv2
import numpy as np
import onnx

from edgecount_calibration.graph.graph import Graph, Runner, attribute
from edgecount_calibration.quantize.placement import quantizable_layers
from edgecount_calibration.quantize.qdq import Layer, dequantized, write_qdq
from edgecount_calibration.quantize.ranges import Range
from edgecount_calibration.quantize.rounding import channel_scales, round_weights
from edgecount_calibration.quantize.schemes import Scheme

_PLACES = 12_000  # over all tiles
_BACKGROUND_SHARE = 0.25


def rounded_layers(graph: Graph, scheme: Scheme) -> dict[str, Layer]:
    """Plain rounding to the nearest, which needs no data."""
    layers = {}
    for conv in quantizable_layers(graph):
        weight, bias = graph.weight_and_bias(conv)
        scale = channel_scales(weight, scheme.weight_limit)
        layers[conv.name] = Layer(round_weights(weight, scale, scheme.weight_limit), scale, bias)
    return layers


class LayerFitter:
    def __init__(self, graph: Graph, tiles: Sequence[np.ndarray]) -> None:
        self._graph, self._tiles = graph, tiles
        self._convs = quantizable_layers(graph)
        run = Runner(graph.model)
        self._places = _draw_places([run.maps(tile)["density"][0] for tile in tiles])
        self._float_means = self._mean_outputs()

    def fit(self, scheme: Scheme, ranges: Mapping[str, Range]) -> dict[str, Layer]:
        layers = rounded_layers(self._graph, scheme)
        for conv in self._convs:
            model = write_qdq(self._graph, scheme, ranges, layers)
            layers[conv.name] = self._fit_layer(conv, model, layers[conv.name].scale, scheme)
        return layers

    def _fit_layer(
        self, conv: onnx.NodeProto, model: onnx.ModelProto, scale: np.ndarray, scheme: Scheme
    ) -> Layer:
        weight, groups = self._graph.constants[conv.input[1]], attribute(conv, "group", 1)
        source = dequantized(conv.input[0])
        run = Runner(model, [source])
        patches = np.concatenate(
            [
                _patches(run(tile)[source][0], conv, weight.shape[2:], places)
                for tile, places in zip(self._tiles, self._places, strict=True)
                if len(places)
            ]
        )
        mean = patches.mean(axis=0, dtype=np.float64)
        patches -= mean  # the bias takes care of the mean, so rounding need not
        covariance = (patches.T @ patches).astype(np.float64) if groups == 1 else None
        steps = round_weights(weight, scale, scheme.weight_limit, covariance)
        grouped = steps.reshape(groups, len(steps) // groups, -1)
        response = (grouped @ mean.reshape(groups, -1, 1)).ravel() * scale
        return Layer(steps, scale, (self._float_means[conv.name] - response).astype(np.float32))

    def _mean_outputs(self) -> dict[str, np.ndarray]:
        if not self._convs:
            return {}
        run = Runner(self._graph.model, [conv.output[0] for conv in self._convs])
        sums = {conv.name: np.zeros(1) for conv in self._convs}
        for tile, places in zip(self._tiles, self._places, strict=True):
            for name, values in zip(sums, run(tile).values(), strict=True):
                rows, columns = _cells(places, values.shape[2:])
                sums[name] = sums[name] + values[0][:, rows, columns].sum(axis=1, dtype=np.float64)
        return {name: total / _PLACES for name, total in sums.items()}


def _draw_places(densities: Sequence[np.ndarray]) -> list[np.ndarray]:
    """For each tile, N×2 places as shares of its height and width."""
    rng = np.random.default_rng(0)
    near = [cv2.GaussianBlur(np.abs(density), (0, 0), 1.0).ravel() for density in densities]
    chance = np.concatenate(near).astype(np.float64)
    chance += max(chance.mean(), 1e-12) * _BACKGROUND_SHARE / (1 - _BACKGROUND_SHARE)
    draws = rng.multinomial(_PLACES, chance / chance.sum())
    by_tile = np.split(draws, np.cumsum([len(cells) for cells in near])[:-1])
    places = []
    for density, hits in zip(densities, by_tile, strict=True):
        cells = np.stack(np.divmod(np.repeat(np.arange(len(hits)), hits), density.shape[1]), axis=1)
        places.append((cells + rng.random(cells.shape)) / density.shape)
    return places


def _cells(places: np.ndarray, shape: Sequence[int]) -> np.ndarray:
    return (places * shape).astype(int).T


def _patches(
    values: np.ndarray, conv: onnx.NodeProto, kernel: Sequence[int], places: np.ndarray
) -> np.ndarray:
    """What the convolution sees at each place, flattened as its weights are."""
    top, left, bottom, right = attribute(conv, "pads", (0, 0, 0, 0))
    padded = np.pad(values, ((0, 0), (top, bottom), (left, right)))
    down, across = attribute(conv, "dilations", (1, 1))
    extent = ((kernel[0] - 1) * down + 1, (kernel[1] - 1) * across + 1)
    windows = np.lib.stride_tricks.sliding_window_view(padded, extent, axis=(1, 2))
    row_step, column_step = attribute(conv, "strides", (1, 1))
    windows = windows[:, ::row_step, ::column_step, ::down, ::across]
    rows, columns = _cells(places, windows.shape[1:3])
    return windows.transpose(1, 2, 0, 3, 4)[rows, columns].reshape(len(places), -1)
