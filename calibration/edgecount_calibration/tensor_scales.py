"""One scale for each tensor, for an engine that rounds the float weights by itself."""

from collections.abc import Mapping, Sequence

import onnx

from edgecount_calibration.graph.graph import Graph, Runner
from edgecount_calibration.quantize.placement import range_owner
from edgecount_calibration.quantize.qdq import write_qdq
from edgecount_calibration.quantize.ranges import METHODS, choose_range
from edgecount_calibration.quantize.schemes import PIXEL_RANGE, TENSORRT
from edgecount_calibration.quantize.weights import rounded_layers
from edgecount_calibration.reference import run_reference
from edgecount_calibration.tiles import choose_tiles
from edgecount_runtime.bundle import Readout
from edgecount_runtime.images import Image, Scaling
from edgecount_runtime.metrics import drift


def tensor_scales(
    graph: Graph,
    readout: Readout,
    images: Sequence[Image],
    scaling: Scaling,
    found_scales: Mapping[int, float],
    names: Sequence[str],
) -> tuple[dict[str, float], onnx.ModelProto]:
    """Symmetric scales for the pixels and for `names`, by the method that moves the count least.

    Also returns a graph that rounds as an engine with those scales would.
    """
    tiles = choose_tiles(graph, readout, images, scaling, found_scales)
    reference, layers = run_reference(graph, readout, tiles, names), rounded_layers(graph, TENSORRT)
    tried = []
    for method in METHODS:
        ranges = {graph.pixels: PIXEL_RANGE}
        for name, values in reference.samples.items():
            ranges[name] = choose_range(values, reference.extremes(name), method, symmetric=True)
        run = Runner(write_qdq(graph, TENSORRT, ranges, layers))
        counts = [float(readout.cells(run.maps(tile), tiles.stride).sum()) for tile in tiles.pixels]
        tried.append((drift(counts, [record.count for record in tiles.records]).mean, ranges))
    _, ranges = min(tried, key=lambda attempt: attempt[0])
    owned = {name: ranges[range_owner(graph, name)] for name in ranges}
    scales = {name: float(TENSORRT.activation(*owned[name])[0]) for name in owned}
    return scales, write_qdq(graph, TENSORRT, ranges, layers)
