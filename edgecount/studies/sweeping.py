"""`sweep`: make every point of a study, time them, and choose."""

import logging
import math
from contextlib import nullcontext
from pathlib import Path
from typing import NamedTuple

from edgecount.studies.choosing import best, fitting, mark_fronts, mark_guessers
from edgecount.studies.config import read_config
from edgecount.studies.jobs import ray_runner, run_here
from edgecount.studies.records import STUDY_FILE, Study, read_record, write_record
from edgecount.studies.results import write_results
from edgecount.studies.timings import add_timings
from edgecount_runtime.errors import EdgecountError
from edgecount_runtime.system import MIB, PathName, Positive, checked, parse_size

log = logging.getLogger(__name__)


class SweepResult(NamedTuple):
    folder: Path
    study: Study  # what results.json holds
    answer: str


@checked
def sweep(
    config: PathName,
    *,
    max_latency: Positive | None = None,
    max_memory: int | str | None = None,
    machine: str | None = None,
    ray: str | None = None,
) -> SweepResult:
    """Train, prune, export, score and time every combination, and choose the most accurate.

    After a kill or a changed setting, the same call makes only what is missing.

    Args:
        config: A TOML file, or the folder of a study that is only to be timed or asked again.
        max_latency: Choose among the points that take at most this many milliseconds a frame.
        max_memory: Choose among those whose process stays within this: bytes, or text as "200M".
        machine: Take the timings from `timings/MACHINE.json` in the folder, and time nothing.
        ray: The address of a running Ray cluster that is to train, export and score.
    """
    memory = math.inf if max_memory is None else parse_size(max_memory) / MIB
    path = Path(config).resolve()
    folder = path if path.is_dir() else _make_points(path, ray)
    if not (folder / STUDY_FILE).is_file():
        raise EdgecountError(f"{folder} has no {STUDY_FILE}; give the sweep's TOML file first")
    study = read_record(folder / STUDY_FILE, Study)
    add_timings(study, folder, machine)  # only now, so that none of our own work runs beside them
    mark_guessers(study)
    for point in study.points:
        if point.passed is False:
            log.warning("%s failed its drift gate, so it is not drawn or chosen", point.label)
        elif point.beats_guess is False:
            log.warning("%s is no better than guessing the mean, so it is not chosen", point.label)
    mark_fronts(study.points)
    study.best = best(study.points, max_latency or math.inf, memory)
    answer = _answer(study, max_latency or math.inf, memory)
    write_results(study, folder, answer)
    return SweepResult(folder, study, answer)


def _make_points(path: Path, ray: str | None) -> Path:
    config = read_config(path)
    from edgecount.studies.planning import Plan  # which needs more than the base install

    folder = path.parent / (config.output or f"{path.stem}-results")
    plan = Plan(config, path.parent, folder)
    with nullcontext(run_here) if ray is None else ray_runner(ray) as runner:
        write_record(folder / STUDY_FILE, plan.run(runner))
    return folder


def _answer(study: Study, latency_ms: float, memory_mb: float) -> str:
    limits = ((latency_ms, "ms"), (memory_mb, "MiB"))
    within = " and ".join(f"{limit:g} {unit}" for limit, unit in limits if limit < math.inf)
    within, point = within and f" within {within}", study.best
    guess = f"guessing the mean (test MAE {study.baseline_mae:.2f})"
    if point is None and fitting(study.points, latency_ms, memory_mb):
        return (
            f"No point{within} on {study.machine} beats {guess} on both validation and test; "
            "train longer, or label images whose counts vary more."
        )
    if point is None:
        return f"No point{within} works on {study.machine}."
    error, doubt = f"Test MAE {point.test_mae:.2f}", ""
    if point.test_mae_high is not None:
        seeds = f", over {len(point.runs)} seeds" * (len(point.runs) > 1)
        error += f" ({point.test_mae_low:.2f} to {point.test_mae_high:.2f}{seeds})"
        if point.test_mae_high >= study.baseline_mae:
            doubt = f" Its lead over {guess} may be chance."
    return (
        f"Most accurate{within} on {study.machine}: {point.label}, in {point.bundle}. "
        f"{error}, {point.latency_ms:.1f} ms, {point.peak_memory_mb:.0f} MiB.{doubt}"
    )
