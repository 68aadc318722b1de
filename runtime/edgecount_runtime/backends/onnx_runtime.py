"""ONNX Runtime on the CPU."""

import os
import platform
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from edgecount_runtime.backends.base import CpuEngine, EngineSpec, Outputs
from edgecount_runtime.errors import BundleError, EdgecountError, one_line, require
from edgecount_runtime.system.memory import MIB

_CPUS = Path("/sys/devices/system/cpu")
_ALLOWS_OFFLINE_CORES = (1, 27)


def import_onnxruntime() -> ModuleType:
    _check_cores()
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    module = require("onnxruntime")
    module.disable_telemetry_events()
    return module


@cache  # once it has started, it does not look at the cores again
def _check_cores() -> None:
    """On Arm, older releases abort the whole process if a power mode has switched cores off."""
    if platform.machine() != "aarch64" or not (_CPUS / "online").exists():
        return
    if (_CPUS / "online").read_text() == (_CPUS / "present").read_text():
        return
    from importlib import metadata  # it is slow to import, and seldom needed

    for name in ("onnxruntime", "onnxruntime-gpu"):
        for found in metadata.distributions(name=name):
            if tuple(map(int, found.version.split(".")[:2])) < _ALLOWS_OFFLINE_CORES:
                raise EdgecountError(
                    f"onnxruntime {found.version} crashes while some cores are switched off; "
                    "choose a power mode with every core on (nvpmodel), or another `backend`"
                )


def open_session(
    model: Path | bytes, threads: int = 0, int8_kernels: bool = True, **settings: object
) -> Any:
    """Without `int8_kernels`, quantized layers compute in float on the rounded values.

    `settings` are attributes of SessionOptions.
    """
    runtime = import_onnxruntime()
    options = runtime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 4  # failures raise; nothing need be printed as well
    # Idle workers would otherwise spin on the cores that decode the next tile.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    options.add_session_config_entry("session.disable_quant_qdq", str(int(not int8_kernels)))
    for name, value in settings.items():
        setattr(options, name, value)
    return runtime.InferenceSession(
        model,
        options,
        providers=["CPUExecutionProvider"],
        # It would quantize the layers that calibration chose to keep in float.
        disabled_optimizers=["WeightBiasQuantization"],
    )


class OnnxRuntimeEngine(CpuEngine):
    def __init__(self, spec: EngineSpec) -> None:
        super().__init__(spec)
        if spec.device and spec.device.upper() != "CPU":
            raise EdgecountError(f"onnxruntime runs on the CPU, not '{spec.device}'; drop `device`")
        self._session = self._open()
        self._check_outputs(output.name for output in self._session.get_outputs())
        self._binding: Any = None
        self._outputs: Outputs = {}
        self._most_pixels = 0  # of a tile, since the session was opened

    @staticmethod
    def check_usable() -> None:
        import_onnxruntime()

    def _memory(self, width: int, height: int) -> float:
        per_value = 4 if self.spec.precision == "int8" else 10
        per_pixel = 16 + per_value * self.spec.manifest.activations_per_pixel
        return 8 * MIB + per_pixel * width * height

    def _open(self) -> Any:
        # x86's INT8 kernels saturate on full-range weights, and those of a simulated GPU do not.
        file, threads, int8_kernels = self.spec.file, self.spec.threads, not self.spec.simulated
        try:
            # A memory pattern is a second copy of the activations, and is kept for each shape.
            return open_session(file, threads, int8_kernels, enable_mem_pattern=False)
        except Exception as error:  # ONNX Runtime's errors share no base class
            raise BundleError(
                f"onnxruntime cannot load {self.spec.file} ({one_line(error)}); export it again"
            ) from error

    def _reshape(self, width: int, height: int) -> None:
        fits = self.alternating and width * height <= self._most_pixels
        self._most_pixels = self._most_pixels if fits else width * height
        if self._binding is not None and not fits:
            # The arena keeps the blocks of every shape that it has seen, so it goes too.
            self._binding = self._session = None
            self._session = self._open()
        self._binding = self._session.io_binding()
        self._outputs = {}
        for name, shape in self.spec.manifest.output_shapes(width, height).items():
            buffer = self._outputs[name] = np.empty(shape, np.float32)
            self._binding.bind_output(name, "cpu", 0, np.float32, (1, *shape), buffer.ctypes.data)

    def _infer(self, image: np.ndarray) -> Outputs:
        self._binding.bind_input("image", "cpu", 0, np.uint8, image.shape, image.ctypes.data)
        try:
            self._session.run_with_iobinding(self._binding)
        except Exception as error:  # as when the manifest does not describe the outputs
            raise BundleError(
                f"onnxruntime cannot run {self.spec.file} ({one_line(error)}); export it again"
            ) from error
        return self._outputs
