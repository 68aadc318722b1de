"""Files for DeepStream and the DLA, which take neither uint8 input nor Q/DQ. Made on request."""

import logging
import os
import re
import struct
from collections.abc import Mapping
from pathlib import Path

import onnx
from onnx import TensorProto, helper

from edgecount_calibration.graph.geometry import analyse
from edgecount_calibration.graph.graph import INPUT, Graph, Runner, with_outputs
from edgecount_calibration.quantize.placement import range_owner
from edgecount_calibration.quantize.qdq import write_qdq
from edgecount_calibration.quantize.ranges import METHODS, Range, measure
from edgecount_calibration.quantize.schemes import PIXEL_RANGE, TENSORRT
from edgecount_calibration.quantize.weights import rounded_layers
from edgecount_calibration.tiles import choose_tiles
from edgecount_export.inputs import image_of, listed
from edgecount_export.targets.base import FP32_FILE, UnsupportedError
from edgecount_export.targets.rewrites.half import body
from edgecount_export.targets.tensor_rt_rules import broken_rules
from edgecount_runtime.bundle import Bundle, Manifest, open_bundle
from edgecount_runtime.errors import EdgecountError
from edgecount_runtime.inference import round_up
from edgecount_runtime.metrics import drift
from edgecount_runtime.system import replacing, sha256

log = logging.getLogger(__name__)

_MODEL, _CACHE = "model.float.onnx", "calibration.cache"
_FP16_MODE, _INT8_MODE, _NO_POSTPROCESSING = 2, 1, 100


def write_deepstream(
    model: str | os.PathLike[str],
    folder: Path,
    frame: tuple[int, int],
    calibration: Path | None = None,
    tensorrt: str = "10.3.0",
) -> list[Path]:
    """`frame` is the camera's size. With `calibration` images, the DLA's files are added."""
    bundle, header = open_bundle(model), _cache_header(tensorrt)
    manifest, graph = bundle.manifest, _float_graph(bundle)
    width, height = (round_up(max(round(n * manifest.scale), 1), manifest.alignment) for n in frame)
    files = {
        _MODEL: _with_float_input(graph, width, height, manifest.stride).SerializeToString(),
        "nvinfer.txt": _configuration(width, height, {"network-mode": _FP16_MODE}),
    }
    if calibration:
        dla = {"network-mode": _INT8_MODE, "int8-calib-file": _CACHE, "enable-dla": 1}
        files["nvinfer-dla.txt"] = _configuration(width, height, dla | {"use-dla-core": 0})
        files[_CACHE] = _cache(header, graph, _ranges(graph, manifest, calibration))
    for name, content in files.items():
        with replacing(folder / name) as scratch:
            scratch.write_bytes(content)
    return [folder / name for name in files]


def _float_graph(bundle: Bundle) -> Graph:
    path = bundle.folder / FP32_FILE
    listed_in = (v.files[FP32_FILE] for v in bundle.manifest.variants if FP32_FILE in v.files)
    model = onnx.load(bundle.checked_file(FP32_FILE, next(listed_in, "") or sha256(path)))
    if faults := broken_rules(model):
        raise UnsupportedError(f"TensorRT cannot run {path} ({faults[0]}); change that layer")
    return Graph(model)


def _with_float_input(graph: Graph, width: int, height: int, stride: int) -> onnx.ModelProto:
    """Cut off the cast and the transpose. The DLA needs fixed sizes."""
    model = with_outputs(graph.model, graph.outputs)
    pixels, cells = (1, 3, height, width), (height // stride, width // stride)
    front = [graph.consumers[INPUT][0].name, graph.producer[graph.pixels].name]
    for node in [node for node in model.graph.node if node.name in front]:
        model.graph.node.remove(node)
    for value, name, shape in (
        (model.graph.input[0], graph.pixels, pixels),
        *((out, out.name, (1, graph.channels[out.name], *cells)) for out in model.graph.output),
    ):
        value.CopyFrom(helper.make_tensor_value_info(name, TensorProto.FLOAT, shape))
    return model


def _configuration(width: int, height: int, precision: Mapping[str, object]) -> bytes:
    settings = {
        "gie-unique-id": 1,
        "onnx-file": _MODEL,
        "infer-dims": f"3;{height};{width}",
        "batch-size": 1,
        "process-mode": 1,  # whole frames
        "model-color-format": 0,  # RGB
        "net-scale-factor": 1,  # the model normalises
        "maintain-aspect-ratio": 1,  # pad rather than stretch
        "network-type": _NO_POSTPROCESSING,
        "output-tensor-meta": 1,
        **precision,
    }
    return "".join(["[property]\n", *(f"{k}={v}\n" for k, v in settings.items())]).encode()


def _ranges(graph: Graph, manifest: Manifest, images: Path) -> dict[str, Range]:
    """For every tensor before the head, by the method that moves the count least.

    The head gets none, so TensorRT leaves it in float, and faint density is not rounded away.
    """
    readout = manifest.readout
    with listed(images) as items:
        pictures = [image_of(item) for item in items]
        tiles = choose_tiles(graph, analyse(graph), readout, pictures, manifest.scale)
    made = {name for node in body(graph) for name in node.output}
    after_pixels = graph.activations[graph.activations.index(graph.pixels) + 1 :]
    names = [name for name in after_pixels if name in made]
    histograms, layers = measure(graph, names, tiles.pixels), rounded_layers(graph, TENSORRT)
    options = []
    for method in METHODS:
        ranges = {graph.pixels: PIXEL_RANGE} | {n: h.range(method) for n, h in histograms.items()}
        run = Runner(write_qdq(graph, TENSORRT, ranges, layers))
        counts = [float(readout.cells(run.maps(tile)).sum()) for tile in tiles.pixels]
        options.append((drift(counts, [record.count for record in tiles.records]).mean, ranges))
    least, ranges = min(options, key=lambda option: option[0])
    log.info(
        "Simulated drift on the calibration tiles is %.2f%%. The DLA rounds in more places, "
        "so measure it on the device.",
        100 * least,
    )
    return ranges


def _cache_header(version: str) -> str:
    match = re.fullmatch(r"(8|10)\.(\d+)(?:\.(\d+))?(?:\.\d+)?", version)
    if not match:
        raise EdgecountError(
            f"TensorRT '{version}' reads no calibration cache; give an 8 or a 10, as in 10.3.0"
        )
    major, minor, patch = (int(part or 0) for part in match.groups())
    number = major * (1000 if major < 10 else 10000) + minor * 100 + patch
    return f"TRT-{number}-EntropyCalibration2"


def _cache(header: str, graph: Graph, ranges: Mapping[str, Range]) -> bytes:
    scales = {name: TENSORRT.activation(*ranges[range_owner(graph, name)])[0] for name in ranges}
    lines = [f"{name}: {struct.pack('>f', scale).hex()}" for name, scale in scales.items()]
    return "\n".join([header, *lines, ""]).encode()
