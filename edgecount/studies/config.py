"""A sweep's TOML file."""

from pathlib import Path
from typing import Annotated, Literal

import msgspec

from edgecount.data import read_text
from edgecount_runtime.errors import EdgecountError, one_line
from edgecount_runtime.metrics import FRAME
from edgecount_runtime.system import Count, Whole

Positive = Annotated[float, msgspec.Meta(gt=0, le=1e6)]
Share = Annotated[float, msgspec.Meta(gt=0, le=1)]
Backend = Literal["onnxruntime", "openvino", "tensorrt"]
Precision = Literal["fp32", "fp16", "int8"]
_SOME = msgspec.Meta(min_length=1)


class Budget(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    minutes: Positive | None = None
    steps: Whole | None = None
    rate: Positive | None = None

    def __post_init__(self) -> None:
        if self.minutes is not None and self.steps is not None:
            raise ValueError("give minutes or steps, not both")


class Training(Budget):
    init: Literal["random", "imagenet"] | None = None
    batch: Count | None = None
    loss: str | None = None
    kernel: str | None = None


class Pruning(Budget):
    round_to: Count | None = None


class Exporting(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    readout: Literal["sum", "peaks"] | None = None
    ranges: Literal["auto", "minmax", "percentile", "entropy", "mse"] = "auto"
    max_drift: Annotated[str, msgspec.Meta(pattern=r"^\d*\.?\d+%$")] | None = None


class Model(msgspec.Struct, forbid_unknown_fields=True):
    """A bundle or an ONNX file."""

    path: str
    detector: str | None = None  # as for `export`
    classes: Annotated[list[str], _SOME] | None = None  # those of its own that count


class Config(msgspec.Struct, forbid_unknown_fields=True):
    """Strict, since a misspelt key would cost hours of training."""

    data: str | Annotated[list[str], _SOME]
    output: str = ""
    architectures: list[str] = []
    checkpoints: list[str] = []
    models: list[str | Model] = []
    macs: Annotated[tuple[Share, ...], _SOME] = (1.0,)
    scales: Annotated[tuple[Positive, ...], _SOME] = (1.0,)
    backends: Annotated[tuple[Backend, ...], _SOME] = ("onnxruntime",)
    precisions: Annotated[tuple[Precision, ...], _SOME] = ("int8",)
    classes: list[str] | None = None
    seed: Whole | None = None
    seeds: Annotated[list[Whole], _SOME] | None = None
    frame: tuple[Count, Count] = FRAME
    threads: Count = 1
    seconds: Positive = 2.0
    train: Training = msgspec.field(default_factory=Training)
    prune: Pruning = msgspec.field(default_factory=Pruning)
    export: Exporting = msgspec.field(default_factory=Exporting)

    def __post_init__(self) -> None:
        if not (self.architectures or self.checkpoints or self.models):
            raise ValueError("give some architectures, checkpoints or models")
        if self.seeds and self.seed is not None:
            raise ValueError("give seed or seeds, not both")


def read_config(path: Path) -> Config:
    try:
        return msgspec.toml.decode(read_text(path), type=Config)
    except msgspec.DecodeError as error:
        raise EdgecountError(f"{path}: {one_line(error)}; correct the file") from error
