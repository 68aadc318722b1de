"""How fast each variant counts frames of one size on this device."""

import time
from collections.abc import Iterator
from numbers import Integral

import msgspec
import numpy as np
import pyvips

from edgecount_runtime.bundle.manifest import Bundle, Variant, open_bundle
from edgecount_runtime.bundle.shipped import DEFAULT_MODEL
from edgecount_runtime.counting.loading import LoadOptions
from edgecount_runtime.diagnostics.timing import (
    FRAME,
    Timing,
    hardware_of,
    repeat,
    sample_frame,
    size_mb,
    time_frames,
)
from edgecount_runtime.diagnostics.variants import VariantRunner, load_as_count_does
from edgecount_runtime.errors import BudgetError, EdgecountError
from edgecount_runtime.system.memory import physical_memory
from edgecount_runtime.system.options import PathName, Positive, checked, wrong_argument
from edgecount_runtime.system.processes import DEFAULT_TIMEOUT


class Benchmark(Timing, tag="bench"):
    model: str
    backend: str
    precision: str
    measured: str
    frame: tuple[int, int]
    scale: float
    tiles: int
    threads: int
    fps: float
    megapixels_per_second: float
    startup_ms: float  # from starting Python to the first count
    size_mb: float
    hardware: dict[str, str]


class Failure(msgspec.Struct, tag="error"):
    backend: str
    precision: str
    error: str


@checked
def bench(
    model: PathName = DEFAULT_MODEL,
    options: LoadOptions | None = None,
    frame: tuple[int, int] = FRAME,
    seconds: Positive = 3,
    timeout: Positive = DEFAULT_TIMEOUT,
) -> Iterator[Benchmark | Failure]:
    """Time a bundle's variants on this device, each in a new process, and yield each outcome.

    Args:
        model: A bundle's folder, or the name of a shipped model.
        options: As for `load`. A back end or a precision left out means each one that is here.
        frame: The width and height of the frame that is counted.
        seconds: How long to time each variant.
        timeout: The seconds that one step may take, after which a back end counts as hung.
    """
    sides = frame if isinstance(frame, tuple | list) else ()
    if len(sides) != 2 or not all(isinstance(side, Integral) and side > 0 for side in sides):
        raise wrong_argument("frame", "a width and a height in whole pixels", frame)
    runner = VariantRunner(open_bundle(model), options, timeout)
    if 3 * frame[0] * frame[1] > physical_memory() / 4:
        raise BudgetError(
            f"a {frame[0]}×{frame[1]} frame does not fit in memory; give a smaller one"
        )
    steps = 2 * seconds / timeout + frame[0] * frame[1] / 1e6
    for variant in runner.variants():
        try:
            runner.build(variant, runner.options)
            arguments = (runner.bundle, variant, runner.options, frame, seconds, time.time())
            yield runner.run(variant, _measure, *arguments, steps=steps)
        except EdgecountError as error:
            yield Failure(variant.backend, variant.precision, str(error))


def _measure(
    bundle: Bundle,
    variant: Variant,
    options: LoadOptions,
    size: tuple[int, int],
    seconds: float,
    launched: float,
) -> Benchmark:
    imported = time.time()
    frame = sample_frame(bundle, *size)  # before loading, so that the budget allows for it
    loading = time.time()
    counter = load_as_count_does(bundle, variant, options)
    first = counter.count(frame)
    startup = imported - launched + time.time() - loading
    timing = time_frames(counter, frame, first.scale, seconds)
    timing.stages_ms = {"decode": _decoding_ms(frame, seconds / 10), **timing.stages_ms}
    return Benchmark(
        **msgspec.structs.asdict(timing),
        model=bundle.name,
        backend=variant.backend,
        precision=variant.precision,
        measured="executed",
        frame=size,
        scale=first.scale,
        tiles=first.tiles,
        threads=counter.engine.spec.threads,
        fps=round(1000 / timing.latency_ms, 2),
        megapixels_per_second=round(size[0] * size[1] / 1000 / timing.latency_ms, 2),
        startup_ms=round(1000 * startup, 1),
        size_mb=size_mb(bundle.folder, variant),
        hardware=hardware_of(counter),
    )


def _decoding_ms(frame: np.ndarray, seconds: float) -> float:
    """What the frame would cost as a JPEG. A camera's frames arrive decoded, so it stands apart."""
    jpeg = pyvips.Image.new_from_array(frame).jpegsave_buffer(Q=90)

    def lap() -> tuple[float]:
        started = time.perf_counter()
        pyvips.Image.jpegload_buffer(jpeg, access="sequential").write_to_memory()
        return (time.perf_counter() - started,)

    return round(1000 * float(np.median(repeat(lap, seconds))), 3)
