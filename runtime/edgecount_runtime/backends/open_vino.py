"""OpenVINO, on the CPU unless another device is named."""

import itertools
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType
from typing import Any

import numpy as np

from edgecount_runtime.backends.base import CpuEngine, EngineSpec, Outputs, Shape
from edgecount_runtime.backends.disk_cache import trim_cache
from edgecount_runtime.errors import BundleError, EdgecountError, one_line, require
from edgecount_runtime.system.files import make_folder
from edgecount_runtime.system.memory import MIB, release_freed_memory

_SPARE_BUFFERS = 12 * MIB
# Compiling for one shape takes about as long as it saves on this many pixels.
_PIXELS_BEFORE_FIXING = 50_000_000
_KERNEL_CACHE = "ONEDNN_PRIMITIVE_CACHE_CAPACITY"
_COMPILATIONS = itertools.count()


def import_openvino() -> ModuleType:
    # Importing openvino reports to Google Analytics, unless its telemetry package is missing.
    sys.modules.setdefault("openvino_telemetry", None)  # type: ignore[arg-type]
    return require("openvino", "openvino")


@contextmanager
def _small_kernel_cache() -> Iterator[None]:
    """oneDNN would keep 60 MiB of kernels for past shapes. It reads this setting only once.

    The variable goes again afterwards, since PyTorch's copy of oneDNN needs its own cache.
    """
    # Only the first time, since changing the environment is not safe beside other threads.
    ours = next(_COMPILATIONS) == 0 and _KERNEL_CACHE not in os.environ
    if ours:
        os.environ[_KERNEL_CACHE] = "32"
    try:
        yield
    finally:
        if ours:
            os.environ.pop(_KERNEL_CACHE, None)


class OpenVinoEngine(CpuEngine):
    """Compiled for any shape, so that a new size costs little, until one shape keeps coming.

    Only for a fixed shape does OpenVINO see that INT8 layers can read the pixels as they lie.
    Otherwise it transposes them twice, which takes 2 ms per megapixel. The counts are the same.
    A stream says so with `streaming`. A loop over photos cannot, so the pixels are added up too.
    """

    def __init__(self, spec: EngineSpec) -> None:
        super().__init__(spec)
        self._openvino = import_openvino()
        self._core = self._openvino.Core()
        self._device = (spec.device or "CPU").upper()
        if self._device != "CPU" and self._device not in self._core.available_devices:
            raise EdgecountError(
                f"OpenVINO has no device '{spec.device}' here; "
                f"choose from: {', '.join(self._core.available_devices)}"
            )
        try:
            self._model = self._core.read_model(spec.file)
        except RuntimeError as error:
            raise BundleError(
                f"OpenVINO cannot load {spec.file} ({one_line(error)}); upgrade openvino"
            ) from error
        self._check_outputs(name for output in self._model.outputs for name in output.names)
        if spec.cache_dir and not spec.cache_dir.is_dir():  # one that is read-only may still serve
            make_folder(spec.cache_dir)
        self._request: Any = None
        self._input: object = None  # where the request reads from, and in what shape
        self._most_pixels = 0
        self._fixed: Shape | None = None
        self._last_shape, self._pixels_in_shape, self._patience = (0, 0), 0, _PIXELS_BEFORE_FIXING
        self._compile(spec.manifest.fixed_input)

    @staticmethod
    def check_usable() -> None:
        import_openvino()

    def expect(self, width: int, height: int, tiles: int) -> None:
        if self._last_shape != (width, height):
            self._last_shape, self._pixels_in_shape = (width, height), 0
        self._pixels_in_shape += tiles * width * height
        pays = self.streaming or self._pixels_in_shape >= self._patience
        if pays and self.spec.precision == "int8" and self._fixed != self._last_shape:
            self._compile(self._last_shape)

    def _memory(self, width: int, height: int) -> float:
        return 10 * MIB + _SPARE_BUFFERS + self._bytes_per_pixel * width * height

    @property
    def _bytes_per_pixel(self) -> float:
        per_value = 2.5 if self.spec.precision == "int8" else 6
        return 6 + per_value * self.spec.manifest.activations_per_pixel

    def _compile(self, fixed: Shape | None = None) -> None:
        self._request, self._input, self._most_pixels, self._fixed = None, None, 0, fixed
        release_freed_memory()
        model, side = self._model, self.spec.manifest.alignment
        if fixed:
            model = model.clone()
            model.reshape([1, fixed[1], fixed[0], 3])
        with _small_kernel_cache():
            compiled = self._core.compile_model(model, self._device, self._settings())
            self._request = compiled.create_infer_request()
            if not fixed:
                self._request.infer([np.zeros((1, side, side, 3), np.uint8)])
        if self.spec.cache_dir:
            trim_cache(self.spec.cache_dir, "*.blob")

    def _reshape(self, width: int, height: int) -> None:
        pixels = width * height
        if self._fixed not in (None, (width, height)):
            self._patience *= 2  # so that sizes which come in runs do not keep it compiling
            self._compile()
        # Buffers never shrink, and this image may need their room for something else.
        spare = (self._most_pixels - pixels) * self._bytes_per_pixel
        if spare > _SPARE_BUFFERS and not self.alternating:
            self._compile()
        self._most_pixels = max(self._most_pixels, pixels)

    def _settings(self) -> dict[str, object]:
        settings: dict[str, object] = {"PERFORMANCE_HINT": "LATENCY"}
        if self.spec.cache_dir:
            settings["CACHE_DIR"] = str(self.spec.cache_dir)
        if self._device == "CPU":
            # Left alone, it computes in bfloat16 or float16 where it can, and the count moves.
            settings["INFERENCE_PRECISION_HINT"] = "f32"
            settings["INFERENCE_NUM_THREADS"] = self.spec.threads
            # Pinned threads would fight another counter for the same cores.
            settings["ENABLE_CPU_PINNING"] = False
            settings["CPU_RUNTIME_CACHE_CAPACITY"] = 0
        return settings

    def _infer(self, image: np.ndarray) -> Outputs:
        if (place := (image.ctypes.data, image.shape)) != self._input:
            self._request.set_input_tensor(self._openvino.Tensor(image, shared_memory=True))
            self._input = place
        self._request.infer(share_outputs=True)  # what it returns is slow to look up by name
        tensor = self._request.get_tensor
        return {name: tensor(name).data[0] for name in self.spec.manifest.channels}
