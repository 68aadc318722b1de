"""The commands that check a device, and `deepstream`, which prepares one."""

import re
from pathlib import Path
from typing import Annotated

import msgspec
import typer

from edgecount.cli.options import EngineOptions, Json, percentage, positive, with_counter_options
from edgecount.cli.output import (
    EXIT_CHECK_FAILED,
    EXIT_FAILED,
    fail,
    print_error,
    print_json,
    print_written,
)
from edgecount.tables import printable
from edgecount_runtime import diagnostics
from edgecount_runtime.bundle import DEFAULT_MODEL
from edgecount_runtime.diagnostics import DEFAULT_TIMEOUT, Benchmark, VariantCheck

BundleName = Annotated[
    str, typer.Argument(metavar="[BUNDLE]", help="A bundle, or a shipped model's name.")
]
Timeout = Annotated[
    float,
    typer.Option(
        metavar="SECONDS", callback=positive, help="How long a back end may take over one step."
    ),
]
Frame = Annotated[str, typer.Option(metavar="WxH", help="The frame's size in pixels.")]


@with_counter_options
def verify(
    options: EngineOptions,
    bundle: BundleName = DEFAULT_MODEL,
    images: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Also measure drift from FP32 on these.")
    ] = None,
    max_drift: Annotated[
        str | None, typer.Option(metavar="N%", help="By default, the limit that export used.")
    ] = None,
    timeout: Timeout = DEFAULT_TIMEOUT,
    as_json: Json = False,
) -> None:
    """Check a bundle's files and counts on this device, and build its TensorRT engines."""
    limit = _drift_limit(max_drift, images)
    problems = []
    for check in diagnostics.verify(bundle, options.load_options(), images, limit, timeout):
        if isinstance(check, diagnostics.FileCheck):
            problems += check.errors
            line = f"{check.files - len(check.errors)} of {check.files} files are intact"
        else:
            problems += [check.describe()] if check.passed is False else []
            line = _verify_line(check)
        _show(check, line, as_json)
    for problem in problems:
        print_error(problem)
    if problems:
        raise typer.Exit(EXIT_CHECK_FAILED)


@with_counter_options
def bench(
    options: EngineOptions,
    bundle: BundleName = DEFAULT_MODEL,
    frame: Frame = "1280x720",
    seconds: Annotated[
        float, typer.Option(metavar="N", callback=positive, help="How long to time each variant.")
    ] = 3,
    timeout: Timeout = DEFAULT_TIMEOUT,
    as_json: Json = False,
) -> None:
    """Measure each variant's latency, memory and start-up time on this device."""
    results = diagnostics.bench(
        bundle, options.load_options(), _frame_size(frame), seconds, timeout
    )
    failed, last_heading = False, ""
    for result in results:
        if as_json:
            print_json(msgspec.to_builtins(result))
        if isinstance(result, diagnostics.Failure):
            failed = True
            print_error(f"{result.backend} {result.precision}: {result.error}")
        elif not as_json:
            if (heading := _bench_heading(result)) != last_heading:
                print(last_heading := heading)
            print(_bench_line(result), flush=True)
    if failed:
        raise typer.Exit(EXIT_FAILED)


def doctor(timeout: Timeout = DEFAULT_TIMEOUT, as_json: Json = False) -> None:
    """Show the board, the back ends that work on it, and what to install."""
    found = diagnostics.diagnose(timeout)
    advice = [f"- {advice}" for advice in found.advice or ["nothing needs fixing"]]
    _show(found, "\n".join(map(printable, [*found.lines(), "", *advice])), as_json)
    if not found.can_count:
        fail("no back end works; in the edgecount folder, run: pip install .")


@with_counter_options
def checkup(
    options: EngineOptions,
    bundle: BundleName = DEFAULT_MODEL,
    output: Annotated[Path, typer.Option("--output", "-o", help="The report to write.")] = Path(
        "edgecount-checkup.txt"
    ),
    images: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Measure drift from FP32 on these.")
    ] = None,
    timeout: Timeout = DEFAULT_TIMEOUT,
    as_json: Json = False,
) -> None:
    """Check everything on a new device, and write a short report that you can send on."""
    found = diagnostics.checkup(bundle, options.load_options(), images, output, timeout)
    _show(found, found.describe(), as_json)
    if not as_json:
        print_written(output)
    if found.problems:
        raise typer.Exit(EXIT_CHECK_FAILED)


def deepstream(
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder to fill.")],
    bundle: BundleName = DEFAULT_MODEL,
    frame: Frame = "1280x720",
    calibration: Annotated[
        Path | None,
        typer.Option(metavar="IMAGES", help="Also write an INT8 cache for the DLA, from these."),
    ] = None,
    tensorrt: Annotated[
        str, typer.Option(metavar="VERSION", help="The TensorRT that will read that cache.")
    ] = "10.3.0",
    max_drift: Annotated[
        str | None, typer.Option(metavar="N%", help="The DLA's gate. By default, the bundle's.")
    ] = None,
) -> None:
    """Write a model, a configuration and a box parser, for DeepStream and for the DLA."""
    size, limit = _frame_size(frame), percentage(max_drift)
    from edgecount_export import GateError, write_deepstream

    try:
        paths = write_deepstream(bundle, output, size, calibration, tensorrt, limit)
    except GateError as error:
        fail(str(error), EXIT_CHECK_FAILED)
    for path in paths:
        print_written(path)


def _frame_size(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"([1-9]\d*)[x×]([1-9]\d*)", text.lower())
    if not match:
        raise typer.BadParameter(f"give --frame as width x height, as in 1280x720, not '{text}'")
    return int(match[1]), int(match[2])


def _drift_limit(text: str | None, images: Path | None) -> float | None:
    if text is not None and not images:
        raise typer.BadParameter("--max-drift needs --images to measure on")
    return percentage(text)


def _show(record: msgspec.Struct, text: str, as_json: bool) -> None:
    if as_json:
        print_json(msgspec.to_builtins(record))
    else:
        print(text, flush=True)


def _label(result: VariantCheck | Benchmark) -> str:
    return f"{result.backend} {result.precision}"


def _verify_line(check: VariantCheck) -> str:
    line = f"{_label(check):18}{check.outcome}"
    if check.drift is None:
        return line
    basis = f"{check.images} {'images' if check.reference else 'self-test scenes'}"
    drift = f"drift {check.drift.mean:.2%}, bias {check.drift.bias:+.2%} on {basis}"
    line = f"{line}  {drift}; {check.latency_ms:.1f} ms, {check.peak_memory_mb:.0f} MiB"
    return f"{line}; {check.error}" if check.passed is None else line


def _bench_heading(result: Benchmark) -> str:
    machine = ", ".join(filter(None, result.hardware.values()))
    setting = f"{result.frame[0]}x{result.frame[1]} at scale {result.scale:g}"
    columns = ("median", "p95", "fps", "MP/s", *result.stages_ms, "peak MiB", "start-up")
    return (
        f"{printable(result.model)}, {setting}, threads: {result.threads}, on {machine}\n"
        f"{'times in ms':17}{''.join(f'{column:>10}' for column in columns)}"
    )


def _bench_line(result: Benchmark) -> str:
    speed = (result.latency_ms, result.p95_ms, result.fps, result.megapixels_per_second)
    cells = "".join(f"{value:10.2f}" for value in (*speed, *result.stages_ms.values()))
    return f"{_label(result):17}{cells}{result.peak_memory_mb:10.0f}{result.startup_ms:10.0f}"


COMMANDS = (verify, bench, doctor, checkup, deepstream)
