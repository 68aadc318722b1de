"""Files for DeepStream and the DLA, which take neither uint8 input nor Q/DQ. Made on request."""

import copy
import logging
import re
import statistics
import struct
import tempfile
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import msgspec
import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from edgecount_calibration import INPUT, Graph, image_digest, tensor_scales, with_outputs
from edgecount_export.box_parser import (
    NEAR_PREFIX,
    NEAR_SHRINK,
    PARSER_FILES,
    Size,
    near_size,
    parser_files,
    parser_settings,
    threshold_of,
)
from edgecount_export.bundle.write import variant_of
from edgecount_export.fitting import find_scales
from edgecount_export.inputs import Images, distinct, image_of, kept_apart, listed
from edgecount_export.network.licence import provenance_of, provenance_of_bundle, stamp
from edgecount_export.report.assess import judge
from edgecount_export.report.gate import GateError
from edgecount_export.report.measure import REFERENCE, open_variant
from edgecount_export.targets.base import FP32_FILE, UnsupportedError
from edgecount_export.targets.rewrites.half import body
from edgecount_export.targets.tensor_rt_rules import broken_rules
from edgecount_runtime.bundle import Boxes, Bundle, Manifest, open_bundle
from edgecount_runtime.detection import round_up
from edgecount_runtime.errors import EdgecountError
from edgecount_runtime.images import Scaling, open_image
from edgecount_runtime.system import PathName, Positive, checked, sha256, write_file

log = logging.getLogger(__name__)

_MODEL, _CACHE, _DLA_SETTINGS = "model.float.onnx", "calibration.cache", "nvinfer-dla.txt"
# nvinfer saves an engine under a name of its own making, and loads only the one that it is told.
_FP16 = {"network-mode": 2, "model-engine-file": f"{_MODEL}_b1_gpu0_fp16.engine"}
_FP32 = {"network-mode": 0, "model-engine-file": f"{_MODEL}_b1_gpu0_fp32.engine"}
_DLA = {
    "network-mode": 1,
    "model-engine-file": f"{_MODEL}_b1_dla0_int8.engine",
    "int8-calib-file": _CACHE,
    "enable-dla": 1,
    "use-dla-core": 0,
}


@checked
def write_deepstream(
    model: PathName,
    folder: PathName,
    frame: tuple[int, int],
    calibration: Images | None = None,
    tensorrt: str = "10.3.0",
    max_drift: Positive | None = None,
) -> list[Path]:
    """Write a model, a configuration and a box parser for DeepStream's nvinfer.

    It runs in FP16 if that passed the bundle's gate, and otherwise in FP32. The parser is source,
    which `make` builds on the device. A model that finds no positions has none.

    Args:
        model: A bundle's folder, or the name of a shipped model.
        folder: Where to write. What was built there for an earlier model is removed.
        frame: The camera's width and height.
        calibration: Images of the real scene. With them, the files for the DLA are added, if its
            simulated counts of some that are held out pass the gate.
        tensorrt: The device's version of TensorRT, which the DLA's calibration cache must name.
        max_drift: The limit of the DLA's gate, as a fraction. By default the bundle's own.

    Returns:
        The files' paths.

    Raises:
        GateError: The DLA's counts did not pass. Nothing was written.
    """
    bundle, header, folder = open_bundle(model), _cache_header(tensorrt), Path(folder)
    if bundle.manifest.fixed_input and calibration:
        raise EdgecountError(
            f"{bundle.name} holds a detector, which the DLA's gate cannot judge; drop `calibration`"
        )
    manifest, graph, gpu = bundle.manifest, _float_graph(bundle), _gpu_settings(bundle)
    scales, found = _fit_dla(graph, bundle, calibration, max_drift) if calibration else ({}, None)
    size, picture = _sizes(bundle, frame, found)
    files = {
        _MODEL: _with_float_input(graph, manifest, size).SerializeToString(),
        "nvinfer.txt": _configuration(manifest, size, gpu),
        "credits.json": msgspec.json.encode(provenance_of(graph.model)),
    }
    if threshold_of(manifest) is not None:
        files |= parser_files(manifest, size, picture)
    if scales:
        files[_DLA_SETTINGS] = _configuration(manifest, size, _DLA)
        files[_CACHE] = _cache(header, scales)
    for name, content in files.items():
        write_file(folder / name, content)
    # Or nvinfer would go on counting with an earlier model's engine, scales or parser.
    engines = {str(settings["model-engine-file"]) for settings in (_FP16, _FP32, _DLA)}
    for name in {*engines, _CACHE, _DLA_SETTINGS, *PARSER_FILES} - files.keys():
        (folder / name).unlink(missing_ok=True)
    return [folder / name for name in files]


def _sizes(bundle: Bundle, frame: Size, found_scale: float | None) -> tuple[Size, Size]:
    """The model's input, and the part of that which nvinfer fills with the frame."""
    manifest = bundle.manifest
    if largest := manifest.fixed_input:
        with open_image(np.zeros(frame[::-1], np.uint8), Scaling.of(bundle)) as opened:
            source = opened.source()
        if source.width > largest[0] or source.height > largest[1]:
            raise EdgecountError(
                f"{bundle.name} slices frames of {frame[0]}×{frame[1]}, and nvinfer looks at each "
                "once; give a smaller `frame`, which may lose small objects, or run edgecount watch"
            )
        return (source.width, source.height), (source.width, source.height)
    scale = found_scale or manifest.found_scale or manifest.scale
    width, height = (round_up(max(round(n * scale), 1), manifest.alignment) for n in frame)
    picture = min(width, height * frame[0] // frame[1]), min(height, width * frame[1] // frame[0])
    return (width, height), picture


def _gpu_settings(bundle: Bundle) -> Mapping[str, object]:
    """Only ONNX Runtime's FP16 is the graph that TensorRT's is. OpenVINO's computes in FP32."""
    variants = bundle.manifest.variants
    if not any(variant.loads_by_default for variant in variants):
        raise GateError(f"{bundle.folder} has no passing variant; its report.html says why")
    if any(v.passed and v.precision == "fp16" and v.backend != "openvino" for v in variants):
        return _FP16
    log.info("FP16 has not passed the gate of %s, so nvinfer will run FP32", bundle.name)
    return _FP32


def _float_graph(bundle: Bundle) -> Graph:
    path = bundle.folder / FP32_FILE
    listed_in = (v.files[FP32_FILE] for v in bundle.manifest.variants if FP32_FILE in v.files)
    model = onnx.load(bundle.checked_file(FP32_FILE, next(listed_in, "") or sha256(path)))
    if faults := broken_rules(model):
        raise UnsupportedError(f"TensorRT cannot run {path} ({faults[0]}); change that layer")
    stamp(model, provenance_of_bundle(bundle))
    return Graph(model)


def _with_float_input(graph: Graph, manifest: Manifest, size: Size) -> onnx.ModelProto:
    """Cut off the cast and the transpose. The DLA needs fixed sizes."""
    model, name = with_outputs(graph.model, graph.outputs), graph.pixels
    front = {graph.consumers[INPUT][0].output[0], graph.pixels}
    nodes = [node for node in model.graph.node if node.output[0] not in front]
    outputs = manifest.output_shapes(*size)
    if isinstance(boxes := manifest.readout, Boxes):  # nvinfer's own padding is always black
        name, padded = "picture", (boxes.width, boxes.height)
        left, top = boxes.corner(*size)
        margins = (left, top, padded[0] - size[0] - left, padded[1] - size[1] - top)
        nodes = [*_padding(name, graph.pixels, margins, boxes.padding), *nodes]
    elif manifest.near_pass:
        nodes += _near_pass(nodes, name, size, small := near_size(manifest, size))
        outputs |= {NEAR_PREFIX + n: shape for n, shape in manifest.output_shapes(*small).items()}

    def declared(tensor: str, shape: tuple[int, ...]) -> onnx.ValueInfoProto:
        return helper.make_tensor_value_info(tensor, TensorProto.FLOAT, (1, *shape))

    inputs, results = [declared(name, (3, *size[::-1]))], map(declared, outputs, outputs.values())
    model.graph.CopyFrom(
        helper.make_graph(nodes, model.graph.name, inputs, list(results), model.graph.initializer)
    )
    return model


def _padding(
    source: str, result: str, margins: tuple[int, ...], level: int
) -> list[onnx.NodeProto]:
    left, top, right, bottom = margins
    constants: dict[str, np.ndarray] = {
        f"{result}/margins": np.array([0, 0, top, left, 0, 0, bottom, right], np.int64),
        f"{result}/level": np.array(level, np.float32),
    }
    return [
        *(
            helper.make_node("Constant", [], [name], value=numpy_helper.from_array(value))
            for name, value in constants.items()
        ),
        helper.make_node("Pad", [source, *constants], [result]),
    ]


def _near_pass(
    nodes: list[onnx.NodeProto], pixels: str, size: Size, padded: Size
) -> list[onnx.NodeProto]:
    """The network once more, with the same weights, on a smaller picture."""
    window, shrunk = [NEAR_SHRINK] * 2, f"{NEAR_PREFIX}shrunk"
    margins = (0, 0, padded[0] - size[0] // NEAR_SHRINK, padded[1] - size[1] // NEAR_SHRINK)
    near = [
        helper.make_node("AveragePool", [pixels], [shrunk], kernel_shape=window, strides=window),
        *_padding(shrunk, NEAR_PREFIX + pixels, margins, 0),
    ]
    own = {pixels, *(name for node in nodes for name in node.output)}
    for node in map(copy.deepcopy, nodes):
        node.name = NEAR_PREFIX + node.output[0]
        for names in (node.input, node.output):
            names[:] = [NEAR_PREFIX + name if name in own else name for name in names]
        near.append(node)
    return near


def _configuration(manifest: Manifest, size: Size, precision: Mapping[str, object]) -> bytes:
    threshold = threshold_of(manifest)
    settings = {
        "gie-unique-id": 1,
        "onnx-file": _MODEL,
        "infer-dims": f"3;{size[1]};{size[0]}",
        "batch-size": 1,
        "process-mode": 1,  # whole frames
        "model-color-format": 0,  # RGB
        "net-scale-factor": 1,  # the model normalises
        # Pad rather than stretch. A detector's input has the frame's shape already.
        "maintain-aspect-ratio": int(not manifest.fixed_input),
        "scaling-filter": 1,  # bilinear; by default it takes the nearest pixel
        "network-type": 100,  # no post-processing, unless there is a parser
        "output-tensor-meta": 1,
        **precision,
        **({} if threshold is None else parser_settings(manifest)),
    }
    lines = ["[property]", *(f"{key}={value}" for key, value in settings.items())]
    if threshold is not None:
        lines += ["", "[class-attrs-all]", f"pre-cluster-threshold={threshold}"]
    return "\n".join([*lines, ""]).encode()


def _fit_dla(
    graph: Graph, bundle: Bundle, images: Images, max_drift: float | None
) -> tuple[dict[str, float], float | None]:
    """The tensors' scales, once they have passed the gate, and the images' commonest scale."""
    manifest, reference = (
        bundle.manifest,
        variant_of(bundle.folder, "onnxruntime", "fp32", [FP32_FILE]),
    )
    limit = max_drift or manifest.max_drift or manifest.readout.max_drift
    counter = open_variant(bundle, reference, find_scale=True)
    with listed(images) as items, tempfile.TemporaryDirectory() as scratch:
        if len(items) < 2:
            raise EdgecountError("the DLA's gate needs images to hold out; give more than one")
        fitting, judged = kept_apart(items, None)
        pictures = [image_of(item) for item in fitting]
        found = find_scales(counter, pictures)
        scales, rounded = tensor_scales(
            graph, manifest.readout, pictures, counter.scaling, found, _before_head(graph)
        )
        onnx.save(rounded, Path(scratch, _MODEL))
        variant = variant_of(Path(scratch), "tensorrt", "int8", [_MODEL], "simulated")
        dla = open_variant(replace(bundle, folder=Path(scratch)), variant)
        counters, seen = {REFERENCE: counter, "the DLA": dla}, set(map(image_digest, pictures))
        _, gate = judge(counters, ["the DLA"], distinct(judged), limit, seen)
    if not gate.passed:
        raise GateError(gate.verdict)
    log.info("%s That was simulated; measure the DLA on the device too.", gate.verdict)
    return scales, statistics.mode(found.values()) if found else None


def _before_head(graph: Graph) -> list[str]:
    """The head gets no scales, so it stays in float, and faint density is not rounded away."""
    made = {name for node in body(graph) for name in node.output}
    after_pixels = graph.activations[graph.activations.index(graph.pixels) + 1 :]
    return [name for name in after_pixels if name in made]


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
