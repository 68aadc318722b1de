"""ONNX files for TensorRT, which builds its engines from them on the device."""

from pathlib import Path

import onnx

from edgecount_calibration import TENSORRT, Graph
from edgecount_export.targets.base import FP16_FILE, FP32_FILE, Target, UnsupportedError, Written
from edgecount_export.targets.rewrites.half import float_layers_to_half, to_half
from edgecount_export.targets.tensor_rt_rules import broken_rules, int8_convolutions
from edgecount_runtime.backends import import_onnxruntime

_FILES = {"fp32": FP32_FILE, "fp16": FP16_FILE, "int8": "tensorrt.int8.onnx"}


class TensorRtTarget(Target):
    """INT8 weights are stored as int8 before a DequantizeLinear, at a quarter of the size.

    Float weights behind a Q/DQ pair would build the same engine; only TensorRT before 8.6, which
    cannot take our uint8 input anyway, needs them.
    """

    backend, scheme, measured = "tensorrt", TENSORRT, "simulated"

    def check_usable(self) -> None:
        import_onnxruntime()  # which simulates it; no GPU is needed

    def write(self, folder: Path, fp32: Graph, int8: onnx.ModelProto) -> list[Written]:
        models = {"fp16": to_half(fp32), "int8": float_layers_to_half(int8, fp32)}
        for model in (fp32.model, *models.values()):
            if faults := broken_rules(model):
                raise UnsupportedError(
                    f"TensorRT cannot run this network ({'; '.join(faults[:3])}); "
                    "change those layers, or name other targets"
                )
        for precision, model in models.items():
            onnx.save(model, folder / _FILES[precision])
        return [Written(precision, [file]) for precision, file in _FILES.items()]

    def int8_layers(self, file: Path, fp32: Graph) -> set[str]:
        return int8_convolutions(Graph(onnx.load(file))) & fp32.macs.keys()
