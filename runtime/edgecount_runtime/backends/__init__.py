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

__all__ = [
    "BACKENDS",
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
