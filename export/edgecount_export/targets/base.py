"""What every export target provides."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path

import onnx

from edgecount_calibration import Graph, Scheme
from edgecount_runtime.errors import EdgecountError

FP32_FILE = "model.fp32.onnx"  # in every bundle: the reference, and what others are rebuilt from
FP16_FILE = "model.fp16.onnx"


class UnsupportedError(EdgecountError):
    """The target cannot run this network. Nothing was written for it."""


@dataclass(frozen=True)
class Written:
    precision: str
    files: list[str]  # the first is the one that the engine opens


class Target(ABC):
    backend: str
    scheme: Scheme
    measured = "executed"  # or "simulated": ONNX Runtime stands in for the engine at export

    def __init__(self, named: bool = True, compact: bool = False) -> None:
        self.named = named  # if the user did not ask for it, it may be left out
        self.compact = compact  # share other targets' files where that changes no count

    def suit(self, fp32: Graph) -> None:  # noqa: B027
        """Choose the scheme for this graph, where the usual one will not do."""

    @abstractmethod
    def check_usable(self) -> None:
        """Raise an EdgecountError if this machine cannot write the target."""

    @abstractmethod
    def write(self, folder: Path, fp32: Graph, int8: onnx.ModelProto) -> list[Written]: ...

    @abstractmethod
    def int8_layers(self, file: Path, fp32: Graph) -> set[str]:
        """The convolutions that the engine's executed graph runs in INT8."""
