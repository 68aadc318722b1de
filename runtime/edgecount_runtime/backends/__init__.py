"""The back ends, and which of a bundle's variants runs by default."""

from edgecount_runtime.backends.base import Engine, EngineSpec
from edgecount_runtime.backends.onnx_runtime import (
    OnnxRuntimeEngine,
    import_onnxruntime,
    open_session,
)
from edgecount_runtime.backends.open_vino import import_openvino
from edgecount_runtime.backends.selection import (
    BACKENDS,
    PRECISIONS,
    candidates,
    start_engine,
)

ENGINES: dict[str, type[Engine]]  # made on first use, since it imports every back end

__all__ = [
    "BACKENDS",
    "ENGINES",
    "PRECISIONS",
    "Engine",
    "EngineSpec",
    "OnnxRuntimeEngine",
    "candidates",
    "import_onnxruntime",
    "import_openvino",
    "open_session",
    "start_engine",
]


def __getattr__(name: str) -> dict[str, type[Engine]]:
    if name != "ENGINES":
        raise AttributeError(f"module '{__name__}' has no attribute '{name}'")
    return {name: backend.engine_class() for name, backend in BACKENDS.items()}
