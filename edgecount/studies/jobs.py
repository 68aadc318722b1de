"""Running a sweep's jobs, here or on a Ray cluster, so that one failure spares the rest."""

import logging
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from edgecount_runtime.errors import EdgecountError, one_line, require

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Job:
    output: Path
    call: Callable[[], object]
    needs: Path | None = None  # another job's output
    trains: bool = False


Runner = Callable[[Sequence[Job]], list[str | None]]  # each job's error


def run_stages(stages: Sequence[Sequence[Job]], run: Runner) -> dict[Path, str]:
    """Run what is not done yet, and return the errors by output. They pass on to later stages."""
    errors: dict[Path, str] = {}
    for stage in stages:
        waiting = [job for job in stage if not job.output.exists()]
        errors |= {job.output: errors[job.needs] for job in waiting if job.needs in errors}
        ready = [job for job in waiting if job.output not in errors]
        for job, error in zip(ready, run(ready), strict=True):
            if error:
                log.warning("%s failed: %s", job.output.name, error)
                errors[job.output] = error
    return errors


def run_here(jobs: Sequence[Job]) -> list[str | None]:
    return [_attempt(job) for job in jobs]


def _attempt(job: Job) -> str | None:
    log.info("Making %s", job.output)
    try:
        job.call()
    except EdgecountError as error:
        return str(error)
    except Exception as error:  # such as running out of memory, which a smaller point may not
        return f"{type(error).__name__}: {one_line(error)}"
    return None


@contextmanager
def ray_runner(address: str) -> Iterator[Runner]:
    """The cluster's nodes need edgecount, and must see the data and the study at the same paths."""
    if address in ("", "local"):  # Ray would start a cluster, which calls cloud metadata services
        raise EdgecountError("`ray` takes a running cluster's address, or auto")
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    ray = require("ray", "ray")
    try:
        ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
    except (ConnectionError, ValueError, RuntimeError) as error:
        raise EdgecountError(
            f"no Ray cluster at {address} ({one_line(error)}); start it"
        ) from error
    nodes = [node["Resources"] for node in ray.nodes() if node["Alive"]]

    def outcome(task: object) -> str | None:
        try:
            return ray.get(task)
        except ray.exceptions.RayError as error:  # its worker or node died
            return one_line(error)

    def run(jobs: Sequence[Job]) -> list[str | None]:
        attempt = ray.remote(max_calls=1)(_attempt)  # a worker holds its GPU's memory until it ends
        tasks = [attempt.options(**resources(nodes, job.trains)).remote(job) for job in jobs]
        log.info("Handed %d jobs to Ray", len(tasks))
        return [outcome(task) for task in tasks]

    try:
        yield run
    finally:
        ray.shutdown()


def resources(nodes: Sequence[Mapping[str, float]], trains: bool) -> dict[str, int]:
    """A job gets a whole node, or one GPU and its share of a node's CPUs.

    Ray gives a job as many threads as it asks for CPUs. With fewer than it would have here, a run
    that is limited in minutes would learn less.
    """
    with_gpus = [node for node in nodes if node.get("GPU", 0) >= 1]
    if trains and with_gpus:
        share = min(node.get("CPU", 0) / node["GPU"] for node in with_gpus)
        return {"num_cpus": int(share), "num_gpus": 1}
    cpus = min((node["CPU"] for node in nodes if node.get("CPU", 0) >= 1), default=1)
    return {"num_cpus": int(cpus), "num_gpus": 0}
