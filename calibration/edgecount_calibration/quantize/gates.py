"""Equalization for networks whose layers end in SiLU, and that split and join their channels.

Such a gate does not pass a scale through, so each channel is divided after it, which engines fuse
with the convolution. The layers that read the channel multiply it again in their weights.
"""

from collections.abc import Mapping

import numpy as np
import onnx

from edgecount_calibration.graph.graph import Graph, attribute
from edgecount_calibration.quantize.equalization import owns_its_weights
from edgecount_calibration.quantize.placement import copies_values, data_inputs, sharing_a_range
from edgecount_calibration.quantize.ranges import Range

_STRENGTH = 0.8  # at 1 the channels get equal ranges, at the cost of the weights that read them
_QUIETEST = 2.0  # a channel that was quiet here may be as loud as this on other images
_SLIGHTEST = 0.01
_SHUT = -7.0  # below it a gate lets nothing through, so no levels are spent there


def gate_factors(graph: Graph, largest: Mapping[str, np.ndarray]) -> dict[str, list[float]]:
    """`largest` has each channel's largest magnitude, for the tensors that will be quantized."""
    channels, pinned = _channels(graph)
    peaks, tops = np.zeros((2, len(pinned)))
    for name in largest.keys() & channels.keys():
        np.maximum.at(peaks, channels[name], np.maximum(largest[name], _QUIETEST))
    pulls = _pulls(graph, channels, len(pinned))
    # A depthwise layer has a scale for each channel, so there it costs nothing to go all the way.
    strength = np.where(pulls > 0, _STRENGTH, 1)
    wanted = peaks**strength / pulls ** (1 - strength)
    for group in sharing_a_range(graph):
        ids = np.concatenate([channels.get(name, np.empty(0, int)) for name in group])
        # The group keeps its range, which the channels that cannot be scaled have too.
        if peaks[ids].any():
            np.maximum.at(tops, ids, _level(peaks[ids], wanted[ids]))
    factors = np.where(pinned | (peaks == 0), 1, wanted * tops).astype(np.float32)
    return {
        name: factors[ids].tolist() for name, ids in channels.items() if (factors[ids] != 1).any()
    }


def _level(peaks: np.ndarray, wanted: np.ndarray) -> float:
    measured = peaks > 0
    return float((peaks[measured] / wanted[measured]).max() / peaks.max())


def _pulls(graph: Graph, channels: Mapping[str, np.ndarray], number: int) -> np.ndarray:
    """How large each channel's weights are, beside the others' in the filters that read it."""
    pulls = np.zeros(number)
    for conv in (node for node in graph.nodes if owns_its_weights(graph, node)):
        weight = np.abs(graph.constants[conv.input[1]]).max(axis=(2, 3))
        if conv.input[0] in channels and attribute(conv, "group", 1) == 1:
            shares = weight / np.maximum(weight.max(axis=1, keepdims=True), 1e-12)
            np.maximum.at(
                pulls, channels[conv.input[0]], np.sqrt((shares**2).mean(axis=0)) + _SLIGHTEST
            )
    return pulls


def gate_ranges(graph: Graph, ranges: Mapping[str, Range]) -> dict[str, Range]:
    """Tensors that are joined get one range, so that joining them rounds nothing again."""
    shared = dict(ranges)
    for name in graph.gates.values():
        if name in ranges:
            shared[name] = (max(ranges[name][0], _SHUT), ranges[name][1])
    for group in sharing_a_range(graph):
        if members := [name for name in group if name in ranges]:
            lows, highs = zip(*(shared[name] for name in members), strict=True)
            shared |= dict.fromkeys(members, (min(lows), max(highs)))
    return shared


def _channels(graph: Graph) -> tuple[dict[str, np.ndarray], np.ndarray]:
    """A number for each channel of each map, the same for those that must share a factor.

    With them comes, by number, whether anything but a gate makes it or a convolution reads it.
    """
    ids: dict[str, np.ndarray] = {}
    pinned, same, made = [], [], 0
    for node in graph.nodes:
        inputs = [ids[name] for name in data_inputs(node) if name in ids]
        if _passes(graph, node) and len(inputs) == len(data_inputs(node)):
            if node.op_type == "Add":
                same.append(inputs)
            joined = np.concatenate(inputs) if node.op_type == "Concat" else inputs[0]
            stops = np.cumsum([graph.shapes[name][1] for name in node.output])
            ids |= zip(node.output, np.split(joined, stops[:-1]), strict=True)
            continue
        if not owns_its_weights(graph, node):
            pinned += [ids[name] for name in node.input if name in ids]
        for name in (name for name in node.output if len(graph.shapes.get(name, ())) == 4):
            ids[name] = made + np.arange(graph.shapes[name][1])
            made += len(ids[name])
            pinned += [] if name in graph.gates else [ids[name]]
    first = np.arange(made)
    while any((first[one] != first[other]).any() for one, other in same):
        for one, other in same:
            first[one] = first[other] = np.minimum(first[one], first[other])
    is_pinned = np.zeros(made, bool)
    is_pinned[first[np.concatenate(pinned)]] = True
    return {name: first[numbers] for name, numbers in ids.items()}, is_pinned


def _passes(graph: Graph, node: onnx.NodeProto) -> bool:
    if node.op_type == "Add":
        return len({graph.shapes.get(name) for name in node.input}) == 1
    return copies_values(graph, node)
