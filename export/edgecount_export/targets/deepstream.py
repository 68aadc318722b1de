"""Files for DeepStream and the DLA, which take neither uint8 input nor Q/DQ. Made on request."""

import logging
import re
import struct
from collections.abc import Mapping
from pathlib import Path

import onnx
from onnx import TensorProto, helper

from edgecount_calibration import INPUT, Graph, tensor_scales, with_outputs
from edgecount_export.inputs import Images, image_of, listed
from edgecount_export.targets.base import FP32_FILE, UnsupportedError
from edgecount_export.targets.rewrites.half import body
from edgecount_export.targets.tensor_rt_rules import broken_rules
from edgecount_runtime.bundle import Bundle, open_bundle
from edgecount_runtime.detection import round_up
from edgecount_runtime.errors import EdgecountError
from edgecount_runtime.images import Scaling
from edgecount_runtime.system import sha256, write_file
from edgecount_runtime.system.arguments import PathName

log = logging.getLogger(__name__)

_MODEL, _CACHE = "model.float.onnx", "calibration.cache"
# nvinfer saves an engine under a name of its own making, and loads only the one that it is told.
_GPU = {"network-mode": 2, "model-engine-file": f"{_MODEL}_b1_gpu0_fp16.engine"}
_DLA = {
    "network-mode": 1,
    "model-engine-file": f"{_MODEL}_b1_dla0_int8.engine",
    "int8-calib-file": _CACHE,
    "enable-dla": 1,
    "use-dla-core": 0,
}


def write_deepstream(
    model: PathName,
    folder: PathName,
    frame: tuple[int, int],
    calibration: Images | None = None,
    tensorrt: str = "10.3.0",
) -> list[Path]:
    """Write a model and a configuration for DeepStream's nvinfer, and return the files' paths.

    Args:
        model: A bundle's folder, or the name of a shipped model.
        folder: Where to write. Engines that nvinfer built there from an earlier model are removed.
        frame: The camera's width and height.
        calibration: Images of the real scene. With them, the files for the DLA are added.
        tensorrt: The device's version of TensorRT, which the DLA's calibration cache must name.
    """
    bundle, header, folder = open_bundle(model), _cache_header(tensorrt), Path(folder)
    manifest, graph = bundle.manifest, _float_graph(bundle)
    width, height = (round_up(max(round(n * manifest.scale), 1), manifest.alignment) for n in frame)
    files = {
        _MODEL: _with_float_input(graph, width, height, manifest.stride).SerializeToString(),
        "nvinfer.txt": _configuration(width, height, _GPU),
    }
    if calibration:
        files["nvinfer-dla.txt"] = _configuration(width, height, _DLA)
        files[_CACHE] = _cache(header, _scales(graph, bundle, calibration))
    for name, content in files.items():
        write_file(folder / name, content)
    for settings in (_GPU, _DLA):  # or nvinfer would go on counting with the earlier model
        (folder / str(settings["model-engine-file"])).unlink(missing_ok=True)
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
        "scaling-filter": 1,  # bilinear; by default it takes the nearest pixel
        "network-type": 100,  # no post-processing
        "output-tensor-meta": 1,
        **precision,
    }
    return "".join(["[property]\n", *(f"{k}={v}\n" for k, v in settings.items())]).encode()


def _scales(graph: Graph, bundle: Bundle, images: Images) -> dict[str, float]:
    """For every tensor before the head.

    The head gets none, so TensorRT leaves it in float, and faint density is not rounded away.
    """
    made = {name for node in body(graph) for name in node.output}
    after_pixels = graph.activations[graph.activations.index(graph.pixels) + 1 :]
    names = [name for name in after_pixels if name in made]
    with listed(images) as items:
        pictures, readout = [image_of(item) for item in items], bundle.manifest.readout
        scales, drift = tensor_scales(graph, readout, pictures, Scaling.of(bundle), names)
    log.info(
        "Simulated drift on the calibration tiles is %.2f%%. The DLA rounds in more places, "
        "so measure it on the device.",
        100 * drift,
    )
    return scales


def _cache_header(version: str) -> str:
    match = re.fullmatch(r"(8|10)\.(\d+)(?:\.(\d+))?(?:\.\d+)?", version)
    if not match:
        raise EdgecountError(
            f"TensorRT '{version}' reads no calibration cache; give an 8 or a 10, as in 10.3.0"
        )
    major, minor, patch = (int(part or 0) for part in match.groups())
    number = major * (1000 if major < 10 else 10000) + minor * 100 + patch
    return f"TRT-{number}-EntropyCalibration2"


def _cache(header: str, scales: Mapping[str, float]) -> bytes:
    lines = [f"{name}: {struct.pack('>f', scale).hex()}" for name, scale in scales.items()]
    return "\n".join([header, *lines, ""]).encode()
