"""Importing TensorRT, and hearing why a call of it failed."""

import importlib
from types import ModuleType
from typing import Any

from edgecount_runtime.errors import EdgecountError, one_line


def import_tensorrt() -> ModuleType:
    try:
        trt = importlib.import_module("tensorrt")
    except (ImportError, OSError) as error:
        if "libnvdla_compiler" in str(error):
            raise EdgecountError(
                f"tensorrt cannot be imported ({one_line(error)}); "
                "run: sudo apt install nvidia-l4t-dla-compiler"
            ) from error
        raise EdgecountError(
            f"tensorrt cannot be imported ({one_line(error)}); on a Jetson, make the environment "
            'with --system-site-packages; elsewhere, run: pip install ".[tensorrt]"'
        ) from error
    # The optimisation level came with 8.6, whose parser is the first to cast uint8 pixels.
    if not hasattr(trt.IBuilderConfig, "builder_optimization_level"):
        raise EdgecountError(
            f"TensorRT {trt.__version__} is too old; install 8.6 or later, as JetPack 6 has"
        )
    return trt


_loggers: dict[ModuleType, Any] = {}


def shared_logger(trt: ModuleType) -> Any:
    """TensorRT keeps the first logger that it is given, so one must last as long as the process.

    Its calls fail by returning None or False, and give the reason only to this logger.
    """
    if trt in _loggers:
        return _loggers[trt]

    class Logger(trt.ILogger):  # type: ignore[name-defined]
        def __init__(self) -> None:
            trt.ILogger.__init__(self)
            self._first_error = ""  # later ones are mostly its echoes

        def log(self, severity: Any, message: str) -> None:
            if int(severity) <= int(trt.ILogger.Severity.ERROR):
                self._first_error = self._first_error or message

        def take_reason(self) -> str:
            reason, self._first_error = self._first_error, ""
            return one_line(reason) or "no reason given"

    return _loggers.setdefault(trt, Logger())
