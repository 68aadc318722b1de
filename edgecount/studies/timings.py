"""Timing a study's points on this machine, or taking another machine's timings."""

import logging
import re
from pathlib import Path

import msgspec

from edgecount.studies.records import Cost, Point, Study, Timings, read_record, write_record
from edgecount_runtime import LoadOptions
from edgecount_runtime.diagnostics import Failure, bench
from edgecount_runtime.errors import EdgecountError
from edgecount_runtime.system import describe_hardware

log = logging.getLogger(__name__)


def add_timings(study: Study, folder: Path, machine: str | None) -> None:
    """From `timings/MACHINE.json`. If that is this machine's, what it lacks is timed first."""
    here = describe_hardware()
    study.machine = _file_name(machine or here.get("board") or here["cpu"])
    path = folder / "timings" / f"{study.machine}.json"
    timings = Timings(hardware=here, setting=study.setting)
    if machine and not path.exists():
        names = ", ".join(sorted(file.stem for file in path.parent.glob("*.json"))) or "none"
        raise EdgecountError(
            f"there is no {path} (there are: {names}); "
            "run edgecount sweep on a copy of the folder on that machine, and copy its file back"
        )
    if path.exists() and (stored := read_record(path, Timings)).setting == study.setting:
        timings = stored
    study.hardware = timings.hardware
    for point in (point for point in study.points if not point.error):
        if point.key not in timings.points and not machine:
            try:
                timings.points[point.key] = _time(point, study, folder)
                write_record(path, timings)
            except EdgecountError as error:
                point.error = f"not timed: {error}"
        if timing := timings.points.get(point.key):
            point.latency_ms, point.p95_ms, point.peak_memory_mb = msgspec.structs.astuple(timing)
        elif not point.error:
            point.error = f"not timed on {study.machine} at this setting; run the sweep there"


def _time(point: Point, study: Study, folder: Path) -> Cost:
    log.info("Timing %s", point.label)
    setting = study.setting
    trial = LoadOptions(point.backend, point.precision, setting.threads)
    (result,) = bench(folder / point.bundle, trial, setting.frame, setting.seconds)
    if isinstance(result, Failure):
        raise EdgecountError(result.error)
    return Cost(result.latency_ms, result.p95_ms, result.peak_memory_mb)


def _file_name(text: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", text.lower()).strip("-") or "machine"
