"""The drift report, as `report.json` holds it."""

from pathlib import Path

import msgspec

from edgecount_calibration.tiles import TileRecord
from edgecount_runtime.bundle import Readout
from edgecount_runtime.metrics import Drift

FORMAT_VERSION = 1
FEWEST_OBJECTS = 100  # with fewer, a drift of 1% is less than one object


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
    latency_ms: float | None
    peak_memory_mb: float | None
    size_mb: float
    empty_scene_count: float  # the most, per megapixel, over black, white and grey noise

    @property
    def label(self) -> str:
        return f"{self.backend} {self.precision}"

    @property
    def outcome(self) -> str:
        outcome = {True: "passed", False: "FAILED", None: "undecided"}[self.passed]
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
    format_version: int = FORMAT_VERSION
    passed: bool | None
    verdict: str
    warnings: list[str]
    max_drift: float
    variants: list[VariantRow]
    pruning: Pruning | None
    gmacs: float  # per frame
    frame: tuple[int, int]  # the width and height that gmacs, latency and memory refer to
    threads: int
    readout: Readout
    scale: float
    exact: bool
    seam_error: Drift | None  # tiled against whole, where tiling is not exact
    licence: str
    credits: list[str]
    images: list[str]
    reference_counts: list[float]
    labelled_counts: list[int] | None
    calibration_tiles: list[TileRecord]
    range_methods: dict[str, str]  # by scheme
    layers: list[LayerRow]
    hardware: dict[str, str]
    versions: dict[str, str]

    @property
    def folder(self) -> Path:
        """Where the bundle went. It is no field, since a stored report must be free to move."""
        return self.__dict__["folder"]

    @folder.setter
    def folder(self, folder: Path) -> None:
        self.__dict__["folder"] = folder


def verdict(
    variants: list[VariantRow], max_drift: float, objects: float, labelled: bool
) -> tuple[bool | None, str]:
    limit = f"{max_drift * 100:g}%"
    if failed := [row for row in variants if row.passed is False]:
        drifts = ", ".join(f"{row.label} drifts {row.drift.mean:.2%}" for row in failed)
        return False, (
            f"Failed: {drifts}, over the limit of {limit}. "
            "Calibrate on more images of the real scene, or raise --max-drift."
        )
    basis = (
        ""
        if labelled
        else " Agreement with FP32 was measured; accuracy was not, for lack of labels."
    )
    if any(row.passed is None for row in variants):
        return None, (
            f"Undecided: the validation images hold {objects:.0f} objects, "
            f"and the gate needs {FEWEST_OBJECTS}.{basis}"
        )
    worst = max(row.drift.mean for row in variants)
    return (
        True,
        f"Passed: no variant drifts more than {worst:.2%} from FP32 (limit {limit}).{basis}",
    )
