"""The back ends, and which of a bundle's variants runs by default."""

import platform

from edgecount_runtime.backends.base import Engine, EngineSpec
from edgecount_runtime.backends.onnx_runtime import OnnxRuntimeEngine
from edgecount_runtime.backends.open_vino import OpenVinoEngine
from edgecount_runtime.backends.tensor_rt.engine import TensorRtEngine
from edgecount_runtime.bundle.manifest import Bundle, Variant
from edgecount_runtime.errors import BundleError, EdgecountError

# Each module imports its library only when it is used.
ENGINES: dict[str, type[Engine]] = {
    "tensorrt": TensorRtEngine,
    "openvino": OpenVinoEngine,
    "onnxruntime": OnnxRuntimeEngine,
}
PRECISIONS = ("int8", "fp16", "fp32")


def preferred_backends() -> list[str]:
    """The GPU first. Of the others OpenVINO is the faster on x86, but on Arm it runs in float."""
    if platform.machine().lower() in ("x86_64", "amd64"):
        return ["tensorrt", "openvino", "onnxruntime"]
    return ["tensorrt", "onnxruntime", "openvino"]


def candidates(
    bundle: Bundle, backend: str | None, precision: str | None, device: str | None = None
) -> list[Variant]:
    """The variants that may run, best first. A failed one needs its precision named."""
    backends = [backend] if backend else preferred_backends()
    if not backend and (device or "").upper() == "CPU":
        backends.remove("tensorrt")
    precisions = [precision] if precision else list(PRECISIONS)
    if backend not in (None, *ENGINES):
        raise EdgecountError(f"unknown back end '{backend}'; choose from: {', '.join(ENGINES)}")
    found = [
        variant
        for variant in bundle.manifest.variants
        if variant.backend in backends
        and variant.precision in precisions
        and (precision or variant.passed is not False)
    ]
    if not found:
        wanted = " ".join(filter(None, (backend, precision))) or "passing"
        held = ", ".join(variant.label for variant in bundle.manifest.variants)
        raise BundleError(f"{bundle.folder} has no {wanted} variant; name one of: {held}")
    return sorted(found, key=lambda v: (v.passed is False, backends.index(v.backend), _rank(v)))


def _rank(variant: Variant) -> int:
    """FP16 makes a GPU faster. On a CPU it only makes the file smaller."""
    on_gpu = variant.backend == "tensorrt"
    return (PRECISIONS if on_gpu else ("int8", "fp32", "fp16")).index(variant.precision)


def start_engine(backend: str, spec: EngineSpec, max_memory: int, tile: int | None) -> Engine:
    """A TensorRT engine is built for its shapes beforehand; the others take them as they come."""
    if backend == "tensorrt":
        return TensorRtEngine(spec, max_memory, tile)
    return ENGINES[backend](spec)


__all__ = ["ENGINES", "PRECISIONS", "Engine", "EngineSpec", "candidates", "start_engine"]
