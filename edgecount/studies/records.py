"""What a study's folder holds. Reading it needs only the base install."""

from pathlib import Path
from typing import TypeVar

import msgspec

from edgecount_runtime.system import decode_versioned, replacing

FORMAT_VERSION = 2
STUDY_FILE = "study.json"

Stored = TypeVar("Stored")


class ClassScore(msgspec.Struct):
    mae: float
    f1: float | None


class Run(msgspec.Struct):
    """What one seed gave."""

    seed: int
    bundle: str
    passed: bool | None
    val_mae: float
    test_mae: float


class Point(msgspec.Struct, kw_only=True):
    """One variant of one model. What could not be measured is None, and `error` says why.

    With several seeds the errors are their means, and the rest is of the seed that did best on
    validation.
    """

    model: str
    macs: float
    scale: float | None  # None for a model that chooses its own
    backend: str
    precision: str
    bundle: str  # its folder, within the study's
    error: str | None = None
    measured: str | None = None  # whether the errors were executed or simulated
    passed: bool | None = None
    gmacs: float | None = None
    drift: float | None = None
    val_mae: float | None = None
    test_mae: float | None = None
    test_mae_low: float | None = None  # this and the next are its 95% interval
    test_mae_high: float | None = None
    test_rmse: float | None = None
    test_f1: float | None = None
    beats_guess: bool | None = None
    size_mb: float | None = None
    latency_ms: float | None = None
    p95_ms: float | None = None
    peak_memory_mb: float | None = None
    latency_front: bool = False
    memory_front: bool = False
    classes: dict[str, ClassScore] = {}  # on the test images
    runs: list[Run] = []  # empty if no seed bears on it

    @property
    def key(self) -> str:
        return f"{self.bundle} {self.backend} {self.precision}"

    @property
    def label(self) -> str:
        pruned = "" if self.macs == 1 else f" at {self.macs:g} of its MACs"
        scaled = "" if self.scale in (1, None) else f", scale {self.scale:g}"
        return f"{self.model}{pruned}{scaled}, {self.backend} {self.precision}"


class Setting(msgspec.Struct):
    """How every point is timed."""

    frame: tuple[int, int]
    threads: int
    seconds: float


class Study(msgspec.Struct, kw_only=True):
    format_version: int = FORMAT_VERSION
    splits: str  # which images chose, and which report
    baseline_mae: float  # on the test images, of always answering with the training mean
    baseline_val_mae: float | None = None  # likewise on validation; format 1 lacks it
    setting: Setting
    points: list[Point]
    machine: str = ""  # this and the next are filled in with the timings
    hardware: dict[str, str] = {}
    best: Point | None = None


class Cost(msgspec.Struct):
    latency_ms: float
    p95_ms: float
    peak_memory_mb: float


class Timings(msgspec.Struct, kw_only=True):
    format_version: int = 1
    hardware: dict[str, str]
    setting: Setting
    points: dict[str, Cost] = {}


def read_record(path: Path, kind: type[Stored]) -> Stored:
    return decode_versioned(path.read_bytes(), kind, FORMAT_VERSION, path)


def write_record(path: Path, record: object) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(msgspec.json.format(msgspec.json.encode(record)) + b"\n")
