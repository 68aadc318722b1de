"""ONNX files for ONNX Runtime. Any caller that reads ONNX can run them too."""

import tempfile
from pathlib import Path

import onnx

from edgecount_calibration import CPU, CPU_UNFUSED, Graph
from edgecount_export.targets.base import FP16_FILE, FP32_FILE, Target, Written
from edgecount_export.targets.rewrites.byte_input import reading_bytes
from edgecount_export.targets.rewrites.half import to_half
from edgecount_runtime.backends import import_onnxruntime, open_session

INT8_FILE = "model.int8.onnx"


class OnnxTarget(Target):
    backend, scheme = "onnxruntime", CPU

    def suit(self, fp32: Graph) -> None:
        self.scheme = CPU_UNFUSED if fp32.is_gated else CPU

    def check_usable(self) -> None:
        import_onnxruntime()

    def write(self, folder: Path, fp32: Graph, int8: onnx.ModelProto) -> list[Written]:
        onnx.save(reading_bytes(int8), folder / INT8_FILE)
        onnx.save(to_half(fp32), folder / FP16_FILE)
        files = {"fp32": FP32_FILE, "fp16": FP16_FILE, "int8": INT8_FILE}
        return [Written(precision, [file]) for precision, file in files.items()]

    def int8_layers(self, file: Path, fp32: Graph) -> set[str]:
        with tempfile.TemporaryDirectory() as folder:
            executed = str(Path(folder, "executed.onnx"))
            open_session(file, optimized_model_filepath=executed)
            nodes = onnx.load(executed).graph.node
        # Fusion renames the nodes, but their weights' scales keep the layer's name.
        inputs = {name for node in nodes if node.op_type == "QLinearConv" for name in node.input}
        return {name for name in fp32.macs if f"{name}/weight/scale" in inputs}
