"""Count-aware INT8 calibration of ONNX graphs, and the graph tools that it shares with export."""
# ruff: noqa: E402

from edgecount_runtime.errors import require

require("onnx", "export")

from edgecount_calibration.file import Calibration, Option, is_calibration_file, load_calibration
from edgecount_calibration.graph.geometry import analyse, peak_activations
from edgecount_calibration.graph.graph import INPUT, Graph, Runner, attribute, rebuilt, with_outputs
from edgecount_calibration.progress import Progress, Step, silent
from edgecount_calibration.quantize.placement import (
    after_activation,
    data_inputs,
    feeds_a_conv,
    quantizable_layers,
)
from edgecount_calibration.quantize.qdq import dequantized
from edgecount_calibration.quantize.schemes import CPU, CPU_UNFUSED, SCHEMES, TENSORRT, Scheme
from edgecount_calibration.search import calibrate_graph
from edgecount_calibration.tensor_scales import tensor_scales
from edgecount_calibration.tiles import (
    MOST_IMAGES,
    TileRecord,
    box_grid,
    box_tiles,
    image_digest,
    image_name,
    spread,
)

__all__ = [
    "CPU",
    "CPU_UNFUSED",
    "INPUT",
    "MOST_IMAGES",
    "SCHEMES",
    "TENSORRT",
    "Calibration",
    "Graph",
    "Option",
    "Progress",
    "Runner",
    "Scheme",
    "Step",
    "TileRecord",
    "after_activation",
    "analyse",
    "attribute",
    "box_grid",
    "box_tiles",
    "calibrate_graph",
    "data_inputs",
    "dequantized",
    "feeds_a_conv",
    "image_digest",
    "image_name",
    "is_calibration_file",
    "load_calibration",
    "peak_activations",
    "quantizable_layers",
    "rebuilt",
    "silent",
    "spread",
    "tensor_scales",
    "with_outputs",
]
