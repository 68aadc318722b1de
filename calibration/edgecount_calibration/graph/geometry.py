"""How far a graph looks: its stride, alignment and halo, derived and then tried."""

import math
from dataclasses import dataclass

import numpy as np
import onnx

from edgecount_calibration.graph.graph import Graph, Runner, attribute
from edgecount_runtime.detection import round_up
from edgecount_runtime.errors import EdgecountError

_WINDOWED = ("Conv", "MaxPool", "AveragePool", "LpPool")
_INTERPOLATION_REACH = {"nearest": 0, "linear": 1, "cubic": 2}

Interval = tuple[int, int]  # first and last cell


@dataclass(frozen=True)
class Geometry:
    stride: int
    alignment: int
    halo: int
    exact: bool
    activations_per_pixel: float


def analyse(graph: Graph, readout_radius: int = 0) -> Geometry:
    """`readout_radius` is how many output cells the read-out looks to each side."""
    alignment = alignment_of(graph)
    strides = {name: graph.stride(name) for name in _maps(graph)}
    stride = strides[graph.outputs[0]]
    reach = max(_reach(graph, strides, alignment, readout_radius, axis) for axis in (0, 1))
    halo = round_up(reach, alignment)
    exact = _tiles_agree(graph, int(stride), alignment, halo, readout_radius)
    return Geometry(
        int(stride), alignment, halo, exact and not _pools_globally(graph), peak_activations(graph)
    )


def alignment_of(graph: Graph) -> int:
    """The number that an input's sides must be multiples of."""
    if not graph.stride(graph.outputs[0]).is_integer():
        raise EdgecountError(
            "the output's size is not the input's divided by a whole number; "
            "pad the network's convolutions so that it is"
        )
    strides = (graph.stride(name) for name in _maps(graph))
    return math.lcm(*(int(stride) for stride in strides if stride.is_integer()))


def _maps(graph: Graph) -> list[str]:
    """The activations that still have rows and columns."""
    from_pixels = graph.activations[graph.activations.index(graph.pixels) :]
    return [name for name in from_pixels if graph.is_map(name)]


def _pools_globally(graph: Graph) -> bool:
    """To one cell or to a fixed grid, which is as square for a wide image as for any other."""
    shapes = (graph.shapes[name] for name in graph.activations)
    return any(len(shape) == 4 and shape[2] == shape[3] for shape in shapes)


def _reach(graph: Graph, strides: dict[str, float], alignment: int, radius: int, axis: int) -> int:
    """Walk back from one aligned block of output, to the pixels outside it that it needs."""
    cells = round(alignment / strides[graph.outputs[0]])
    needs = dict.fromkeys(graph.outputs, (-radius, cells - 1 + radius))
    for node in reversed(graph.nodes):
        for output in needs.keys() & node.output:
            for name in strides.keys() & node.input:
                zoom = strides[name] / strides[output]
                first, last = _inputs_needed(graph, node, needs[output], zoom, axis)
                known = needs.get(name, (first, last))
                needs[name] = (min(first, known[0]), max(last, known[1]))
    first, last = needs.get(graph.pixels, (0, 0))
    return max(-first, last + 1 - alignment, radius * round(strides[graph.outputs[0]]))


def _inputs_needed(
    graph: Graph, node: onnx.NodeProto, cells: Interval, zoom: float, axis: int
) -> Interval:
    first, last = cells
    if node.op_type in (*_WINDOWED, "ConvTranspose"):
        kernel = attribute(node, "kernel_shape") or graph.constants[node.input[1]].shape[2:]
        extent = (kernel[axis] - 1) * attribute(node, "dilations", (1, 1))[axis]
        step, pad = attribute(node, "strides", (1, 1))[axis], attribute(node, "pads", (0, 0))[axis]
        # Padding that is automatic, or a node of its own, may lie on either side.
        slack = extent if attribute(node, "auto_pad", "NOTSET").startswith("SAME") else 0
        if node.op_type == "ConvTranspose":
            return -((extent - first - pad) // step), (last + pad + slack) // step
        return first * step - pad - slack, last * step - pad + extent
    if node.op_type == "Pad" and node.input[1] in graph.constants:
        before = int(graph.constants[node.input[1]][2 + axis])
        return first - before, last - before
    margin = (
        _INTERPOLATION_REACH[attribute(node, "mode", "nearest")] if node.op_type == "Resize" else 0
    )
    zoom = 2 ** round(math.log2(zoom)) if node.op_type != "Resize" else zoom
    return math.floor(first / zoom) - margin, math.ceil((last + 1) / zoom) - 1 + margin


def _tiles_agree(graph: Graph, stride: int, alignment: int, halo: int, radius: int) -> bool:
    """The rules above know common layers only, so a tile of noise has the last word."""
    side, start = 2 * halo + 2 * alignment, alignment
    rng = np.random.default_rng(0)
    image = rng.integers(0, 256, (side + 3 * alignment, side + 2 * alignment, 3), np.uint8)
    image[:start] = 255  # unlike the tile, so that anything global shows
    # A dead output would agree whatever the halo; the last hidden layer is never all zero.
    last_conv = graph.producer[graph.outputs[0]]
    while last_conv.op_type != "Conv" and last_conv.input[0] in graph.producer:
        last_conv = graph.producer[last_conv.input[0]]
    hidden = [
        name for name in last_conv.output if name in _maps(graph) and graph.stride(name) == stride
    ]
    run = Runner(graph.model, graph.outputs + hidden)
    whole, tile = run(image), run(np.ascontiguousarray(image[start:, start:][:side, :side]))
    core = np.arange(halo // stride - radius, (side - halo) // stride + radius)
    for name, values in tile.items():
        expected = whole[name][..., core[:, None] + start // stride, core + start // stride]
        if (
            np.abs(values[..., core[:, None], core] - expected).max()
            > 1e-5 * np.abs(expected).max()
        ):
            return False
    return True


def peak_activations(graph: Graph) -> float:
    """The most values per pixel that are alive at once, which sets an engine's memory."""
    last_use = {name: index for index, node in enumerate(graph.nodes) for name in node.input}
    alive: dict[str, float] = {}
    peak = 0.0
    for index, node in enumerate(graph.nodes):
        alive |= {
            name: graph.values_per_pixel(name) for name in node.output if name in graph.shapes
        }
        if node.op_type not in ("Relu", "Clip"):  # they work in place
            peak = max(peak, sum(alive.values()))
        alive = {name: size for name, size in alive.items() if last_use.get(name, math.inf) > index}
    return peak
