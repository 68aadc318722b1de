"""The drift report, as `report.json` holds it."""

from pathlib import Path

import msgspec

from edgecount_calibration import TileRecord
from edgecount_runtime.bundle import Readout
from edgecount_runtime.diagnostics import OUTCOMES
from edgecount_runtime.metrics import ClassDrift, Drift, ObjectDrift

FORMAT_VERSION = 1


class Row(msgspec.Struct, kw_only=True):
    """One model's counts of the validation images, against a reference and against labels."""

    images: int
    drift: Drift
    mean_interval: tuple[float, float]  # 95%, by bootstrap over the images
    bias_interval: tuple[float, float]
    counts: list[float]
    mae: float | None = None
    rmse: float | None = None
    game: list[float] | None = None


class VariantRow(Row, kw_only=True):
    backend: str
    precision: str
    measured: str
    passed: bool | None
    int8_mac_share: float
    float_layers: list[str]
    latency_ms: float | None = None
    peak_memory_mb: float | None = None
    size_mb: float
    empty_scene_count: float  # the most, per megapixel, over black, white and grey noise
    classes: dict[str, ClassDrift] = {}  # empty for a model with one class
    objects: ObjectDrift | None = None  # None for a model that finds no positions

    @property
    def label(self) -> str:
        return f"{self.backend} {self.precision}"

    @property
    def outcome(self) -> str:
        outcome = OUTCOMES[self.passed]
        return outcome if self.measured == "executed" else f"{outcome} ({self.measured})"


class Pruning(msgspec.Struct):
    """`pruned` drifts from `unpruned`, both in FP32. That is reported, and not gated."""

    unpruned_gmacs: float
    unpruned: Row
    pruned: Row


class LayerRow(msgspec.Struct):
    name: str
    mac_share: float
    drift: dict[str, float]  # by scheme, with only this layer in INT8, on the calibration tiles


class Report(msgspec.Struct, kw_only=True, dict=True):
    """What `export` measured. `passed` is the gate's outcome, and `verdict` says it in words."""

    format_version: int = FORMAT_VERSION
    passed: bool | None
    verdict: str
    warnings: list[str]
    notes: list[str] = []  # of a user's detector: what was read from its file, and what assumed
    max_drift: float
    attempts: int = 1  # 2 if INT8 failed at first, and the search went on
    variants: list[VariantRow]
    pruning: Pruning | None
    gmacs: float  # per frame, or per input of a detector
    frame: tuple[int, int]  # the width and height that gmacs, latency and memory refer to
    threads: int
    readout: Readout
    scale: float
    found_scale: float | None = None  # the commonest that `count` finds for the calibration images
    exact: bool
    seam_error: Drift | None  # tiled against whole, where tiling is not exact and it was measured
    licence: str
    credits: list[str]
    images: list[str]
    reference_counts: list[float]
    labelled_counts: list[int] | None  # of those of `images` that have labels, which come first
    calibration_tiles: list[TileRecord]
    range_methods: dict[str, str]  # by scheme
    layers: list[LayerRow]
    hardware: dict[str, str]
    versions: dict[str, str]
    classes: list[str] = []
    max_class_drift: float | None = None
    max_unmatched: float | None = None
    max_size_change: float | None = None
    sensitivity_tiles: dict[str, int] = {}  # by scheme: how many tiles `layers` was measured on

    @property
    def folder(self) -> Path:
        """Where the bundle went. It is no field, since a stored report must be free to move."""
        return self.__dict__["folder"]

    @folder.setter
    def folder(self, folder: Path) -> None:
        self.__dict__["folder"] = folder
