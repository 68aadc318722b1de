"""Our INT8 beside ONNX Runtime's and NNCF's, from one FP32 graph and the same images.

    pip install nncf
    python benchmarks/quantizers.py CHECKPOINT DATA FOLDER [--readout peaks] [--max-drift 0.005]

Every file is run by our runtime. Files and drifts are kept in FOLDER, so a second run only times.
"""

import argparse
import contextlib
import json
import os
from functools import partial
from pathlib import Path

import msgspec
import numpy as np
from interleaved import frame, race, streaming

from edgecount.data import Sample
from edgecount.exporting import network_of
from edgecount.studies.stages import split_data
from edgecount_calibration.tiles import spread
from edgecount_export import DriftError, export
from edgecount_export.report.measure import REFERENCE, measure
from edgecount_runtime import Counter, CountOptions, load
from edgecount_runtime.backends import EngineSpec
from edgecount_runtime.backends.onnx_runtime import OnnxRuntimeEngine, import_onnxruntime
from edgecount_runtime.backends.open_vino import OpenVinoEngine, import_openvino
from edgecount_runtime.bundle.manifest import open_bundle
from edgecount_runtime.detection import Budget, Model
from edgecount_runtime.images import read_image

CALIBRATION_IMAGES = 40
STOCK = {
    "quantize_static, defaults": "defaults.onnx",
    "quantize_static, uint8 per channel": "8-bit.onnx",
    "quantize_static, the same with 7-bit weights": "7-bit.onnx",
    "nncf.quantize, defaults": "nncf.xml",
}


def feeds(samples: list[Sample], alignment: int) -> list[dict[str, np.ndarray]]:
    def padded(image: np.ndarray) -> np.ndarray:
        return np.pad(image, [(0, -side % alignment) for side in image.shape[:2]] + [(0, 0)])

    return [{"image": padded(read_image(sample.image))[None]} for sample in samples]


def quantize_by_onnxruntime(source: Path, inputs: list[dict], folder: Path) -> None:
    import_onnxruntime()
    from onnxruntime.quantization import CalibrationDataReader, QuantType, quantize_static

    class Reader(CalibrationDataReader):
        def __init__(self) -> None:
            self._left = iter(inputs)

        def get_next(self) -> dict | None:
            return next(self._left, None)

    # The tuned settings also leave the output layers in float, as ours are.
    tuned = {
        "activation_type": QuantType.QUInt8,
        "per_channel": True,
        "nodes_to_exclude": output_layers(source),
    }
    settings = {"defaults": {}, "8-bit": tuned, "7-bit": tuned | {"reduce_range": True}}
    for name, options in settings.items():
        quantize_static(source, folder / f"{name}.onnx", Reader(), **options)


def output_layers(source: Path) -> list[str]:
    """The nodes after which no convolution comes."""
    import onnx

    before_conv, last = set(), []
    for node in reversed(onnx.load(source).graph.node):
        feeds_conv = bool(before_conv & set(node.output))
        if feeds_conv or node.op_type == "Conv":
            before_conv.update(node.input)
        if not feeds_conv:
            last.append(node.name)
    return last


def quantize_by_nncf(source: Path, inputs: list[dict], folder: Path) -> None:
    openvino = import_openvino()  # first, since it keeps the telemetry package from loading
    os.environ["NNCF_CI"] = "1"
    import nncf

    model = nncf.quantize(openvino.Core().read_model(source), nncf.Dataset(inputs))
    openvino.save_model(model, folder / "nncf.xml", compress_to_fp16=False)


def make_files(arguments: argparse.Namespace, training: list[Sample]) -> None:
    chosen, folder = spread(training, CALIBRATION_IMAGES), arguments.folder
    network = network_of(arguments.checkpoint, arguments.readout)
    options = {"targets": ["onnx", "openvino"], "max_drift": arguments.max_drift, "timed": False}
    with contextlib.suppress(DriftError):  # drift is measured below, on other images
        export(network, chosen, folder / "bundle", validation=chosen[:1], **options)
    if not arguments.ours_only:
        inputs = feeds(chosen, open_bundle(folder / "bundle").manifest.alignment)
        for quantize in (quantize_by_onnxruntime, quantize_by_nncf):
            quantize(folder / "bundle/model.fp32.onnx", inputs, folder)


def open_counters(folder: Path) -> dict[str, Counter]:
    ours = partial(load, folder / "bundle", threads=1, max_memory="4G")
    counters = {REFERENCE: ours("onnxruntime", "fp32")}
    counters |= {f"ours, {name}": ours(name, "int8") for name in ("onnxruntime", "openvino")}
    bundle, variant = counters[REFERENCE].bundle, counters[REFERENCE].variant
    for name, file in STOCK.items():
        if (folder / file).exists():
            kind = OpenVinoEngine if file.endswith(".xml") else OnnxRuntimeEngine
            engine = kind(EngineSpec(folder / file, "int8", bundle.manifest, 1))
            counters[name] = Counter(
                Model(bundle, variant, engine), Budget(4 << 30), CountOptions()
            )
    return counters


def print_table(rows: dict[str, dict], latencies: dict[str, float]) -> None:
    for name, row in rows.items():
        low, high = row["bias_interval"]
        print(
            f"| {name} | {row['drift']['mean']:.2%} | {row['drift']['bias']:+.2%} "
            f"({low:+.2%} to {high:+.2%}) | {row['mae']:.2f} | {latencies[name]:.1f} ms |"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    for name in ("checkpoint", "data", "folder"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--readout")
    parser.add_argument("--max-drift", type=float)
    parser.add_argument("--images", type=int, default=1000, help="at most this many are measured")
    parser.add_argument("--ours-only", action="store_true")
    arguments = parser.parse_args()

    splits, drifts = split_data(arguments.data, None), arguments.folder / "drifts.json"
    if not drifts.exists():
        make_files(arguments, splits.train)
    counters = open_counters(arguments.folder)
    if not drifts.exists():
        found = measure(counters, list(counters), spread(splits.test, arguments.images))
        drifts.write_bytes(msgspec.json.encode({name: found.row(name) for name in counters}))
    image = frame()
    latencies = race({name: streaming(c, image) for name, c in counters.items()}, rounds=5)
    print_table(json.loads(drifts.read_bytes()), latencies)
    for row in json.loads((arguments.folder / "bundle/report.json").read_bytes())["variants"]:
        if row["precision"] == "int8":
            print(f"{row['backend']}: {row['int8_mac_share']:.1%} of our MACs run in INT8")


if __name__ == "__main__":
    main()
