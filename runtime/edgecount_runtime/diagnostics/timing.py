"""One variant's speed, peak memory and size, measured in a process that does nothing else."""

import math
import time
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

import msgspec
import numpy as np

from edgecount_runtime.backends.base import Engine, Fill, Outputs
from edgecount_runtime.bundle.manifest import Bundle, Variant
from edgecount_runtime.counting.counter import Counter
from edgecount_runtime.counting.loading import LoadOptions, load_variant
from edgecount_runtime.counting.options import CountOptions
from edgecount_runtime.images import open_image, read_image
from edgecount_runtime.metrics import FRAME
from edgecount_runtime.system.hardware import describe_hardware
from edgecount_runtime.system.memory import MIB, peak_resident_memory
from edgecount_runtime.system.processes import run_in_subprocess

_WARM_UP, _FEWEST_RUNS = 2, 5


class Timing(msgspec.Struct):
    """From a decoded frame to its count."""

    runs: int
    latency_ms: float  # median
    p95_ms: float
    stages_ms: dict[str, float]  # medians
    peak_memory_mb: float  # the whole process


def time_variant(bundle: Bundle, variant: Variant, threads: int) -> Timing:
    """As the drift report gives it: one unscaled frame, in one piece if the engine can."""
    return run_in_subprocess(f"timing {variant.label}", _time_for_report, bundle, variant, threads)


def sample_frame(bundle: Bundle, width: int, height: int) -> np.ndarray:
    """A self-test scene, repeated. Noise would give the read-out and the decoder other work."""
    for scene in bundle.manifest.self_test[:1]:
        pixels = read_image(bundle.checked_file(scene.file, scene.sha256))
        rows, columns = np.arange(height) % pixels.shape[0], np.arange(width) % pixels.shape[1]
        return pixels.take(rows, axis=0).take(columns, axis=1)
    return np.full((height, width, 3), 128, np.uint8)


def time_frames(
    counter: Counter,
    frame: np.ndarray,
    scale: float | None = None,
    seconds: float = 0.5,
    patience: float = math.inf,
) -> Timing:
    """Without `scale` the frame is left as it is, unless a detector would shrink it to fit."""
    if scale is None:
        with open_image(frame, counter.scaling) as opened:
            scale = opened.scale.factor if counter.scaling.boxes else 1.0
    engine, was_streaming = counter.engine, counter.engine.streaming
    engine.streaming = True  # so that it settles on its shape during the warm-up
    spent: dict[str, float] = {}
    timed = Counter(counter.model.on(_Stopwatch(engine, spent)), counter.budget, CountOptions())

    def lap() -> tuple[float, ...]:
        spent.update(filling=0.0, running=0.0)
        started = time.perf_counter()
        timed.count(frame, scale=scale)
        total = time.perf_counter() - started
        filling, running = spent["filling"], spent["running"]
        return total, filling, running - filling, total - running

    try:
        laps = 1000 * np.array(repeat(lap, seconds, patience))
    finally:
        engine.streaming = was_streaming
    median, *stages = np.median(laps, axis=0).round(3).tolist()
    return Timing(
        runs=len(laps),
        latency_ms=median,
        p95_ms=round(float(np.percentile(laps[:, 0], 95)), 3),
        stages_ms=dict(zip(("resize", "inference", "readout"), stages, strict=True)),
        peak_memory_mb=round((peak_resident_memory() + engine.unseen_memory) / MIB, 1),
    )


def repeat(
    lap: Callable[[], tuple[float, ...]], seconds: float, patience: float = math.inf
) -> list[tuple[float, ...]]:
    """The results of `lap`, warm-up apart, for this long.

    A slow lap is steady, so after `patience` seconds of warm-up or of laps, one is enough.
    """
    _laps(lap, _WARM_UP, 0, patience)
    return _laps(lap, _FEWEST_RUNS, seconds, patience)


def _laps(
    lap: Callable[[], tuple[float, ...]], fewest: int, seconds: float, patience: float
) -> list[tuple[float, ...]]:
    started, laps = time.perf_counter(), [lap()]
    while time.perf_counter() - started < (patience if len(laps) < fewest else seconds):
        laps.append(lap())
    return laps


def hardware_of(counter: Counter) -> dict[str, str]:
    return describe_hardware() | counter.engine.hardware()


def size_mb(folder: Path, variant: Variant) -> float:
    return round(sum((folder / name).stat().st_size for name in variant.files) / MIB, 3)


def _time_for_report(bundle: Bundle, variant: Variant, threads: int) -> Timing:
    counter = load_variant(bundle, variant, LoadOptions(threads=threads, max_memory="8G"))
    return time_frames(counter, sample_frame(bundle, *FRAME), seconds=0.1, patience=0.15)


class _Stopwatch(Engine):
    """Adds up the time inside an engine, and the part of that which goes on filling its input."""

    def __init__(self, engine: Engine, seconds: dict[str, float]) -> None:
        super().__init__(engine.spec)
        self._engine, self._seconds = engine, seconds

    def memory(self, width: int, height: int) -> float:
        return self._engine.memory(width, height)

    def companion(self, room: float) -> tuple[Engine, float] | None:
        found = self._engine.companion(room)
        return found and (_Stopwatch(found[0], self._seconds), found[1])

    @property
    def companion_memory(self) -> float:
        return self._engine.companion_memory

    def close_companion(self) -> None:
        self._engine.close_companion()

    def expect(self, width: int, height: int, tiles: int) -> None:
        self._engine.expect(width, height, tiles)

    def run(self, width: int, height: int, fills: Iterable[Fill]) -> Iterator[Outputs]:
        started = time.perf_counter()
        for outputs in self._engine.run(width, height, (partial(self._fill, f) for f in fills)):
            self._seconds["running"] += time.perf_counter() - started
            yield outputs
            started = time.perf_counter()

    def _fill(self, fill: Fill, buffer: np.ndarray) -> None:
        started = time.perf_counter()
        fill(buffer)
        self._seconds["filling"] += time.perf_counter() - started
