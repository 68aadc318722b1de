"""OpenVINO's own IR, which loads faster and in less memory than ONNX."""

import tempfile
from pathlib import Path

import onnx

from edgecount_calibration import CPU, Graph
from edgecount_export.targets.base import FP16_FILE, FP32_FILE, Target, Written
from edgecount_export.targets.rewrites.flattening import flattened_by_transposing
from edgecount_export.targets.rewrites.half import to_half
from edgecount_export.targets.rewrites.rounding_once import rounding_once
from edgecount_runtime.backends import import_openvino
from edgecount_runtime.errors import EdgecountError, one_line


class OpenVinoTarget(Target):
    backend, scheme = "openvino", CPU

    def check_usable(self) -> None:
        import_openvino()

    def write(self, folder: Path, fp32: Graph, int8: onnx.ModelProto) -> list[Written]:
        if self.compact:
            onnx.save(to_half(fp32), folder / FP16_FILE)
            floats = [Written("fp32", [FP32_FILE]), Written("fp16", [FP16_FILE])]
        else:
            floats = [_write_ir(folder, precision, fp32.model) for precision in ("fp32", "fp16")]
        int8 = flattened_by_transposing(rounding_once(int8), fp32) if fp32.is_gated else int8
        return [*floats, _write_ir(folder, "int8", int8)]

    def int8_layers(self, file: Path, fp32: Graph) -> set[str]:
        core = import_openvino().Core()
        model = core.read_model(file)
        if model.is_dynamic():
            model.reshape([1, 256, 256, 3])
        compiled = core.compile_model(model, "CPU", {"INFERENCE_PRECISION_HINT": "f32"})
        fused: set[str] = set()
        for operation in compiled.get_runtime_model().get_ops():
            info = {key: value.astype(str) for key, value in operation.get_rt_info().items()}
            if "Convolution" in info["layerType"] and info["runtimePrecision"] in ("u8", "i8"):
                fused.update(info["originalLayersNames"].split(","))
        return {
            name for name in fp32.macs if any(f == name or f.startswith(f"{name}/") for f in fused)
        }


def _write_ir(folder: Path, precision: str, model: onnx.ModelProto) -> Written:
    openvino = import_openvino()
    files = [f"openvino.{precision}.{suffix}" for suffix in ("xml", "bin")]
    converted = openvino.Core().read_model(model.SerializeToString())
    for entry in model.metadata_props:  # the licence and the credits
        converted.set_rt_info(entry.value, entry.key)
    with tempfile.TemporaryDirectory() as scratch:
        # OpenVINO does not say why a write failed, so Python makes the copy that counts.
        try:
            openvino.save_model(converted, Path(scratch, files[0]), precision == "fp16")
        except RuntimeError as error:
            raise EdgecountError(
                f"OpenVINO cannot write to {scratch} ({one_line(error)}); free some space there"
            ) from error
        for name in files:
            (folder / name).write_bytes(Path(scratch, name).read_bytes())
    return Written(precision, files)
