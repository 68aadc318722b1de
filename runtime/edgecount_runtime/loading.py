"""From a bundle to a counter: choose the variant, start its engine, and open the budget."""

import functools
import logging
import os
from collections.abc import Callable
from pathlib import Path

from edgecount_runtime.backends import ENGINES, Engine, EngineSpec, candidates, start_engine
from edgecount_runtime.bundle.manifest import Bundle, Variant, open_bundle
from edgecount_runtime.bundle.provenance import is_non_commercial
from edgecount_runtime.bundle.shipped import DEFAULT_MODEL
from edgecount_runtime.counter import Counter
from edgecount_runtime.errors import BundleError, EdgecountError
from edgecount_runtime.images.sources import check_scale
from edgecount_runtime.inference.budget import Budget
from edgecount_runtime.self_test import run_self_test
from edgecount_runtime.system.hardware import usable_cores
from edgecount_runtime.system.memory import parse_size, resident_memory
from edgecount_runtime.tiling import Grid

log = logging.getLogger(__name__)

DEFAULT_MEMORY = "512M"
_DEFAULT_GPU_MEMORY = "2G"  # the libraries of CUDA and TensorRT count too


def load(
    model: str | os.PathLike[str] = DEFAULT_MODEL,
    backend: str | None = None,
    precision: str | None = None,
    threads: int | None = None,
    max_memory: int | str | None = None,
    *,
    tile: int | None = None,
    scale: float | None = None,
    gsd: float | None = None,
    zones: str | os.PathLike[str] | None = None,
    device: str | None = None,
    cache_dir: str | os.PathLike[str] | None = None,
    whole_process: bool = False,
) -> Counter:
    """Open a bundle, or a shipped model by name.

    `max_memory` bounds what the counter adds to this process. With `whole_process`, it bounds
    the process's resident memory, as on the command line. By default it is 512M, or 2G on a GPU.
    """
    already = 0 if whole_process else resident_memory()
    given_limit = None if max_memory is None else parse_size(max_memory)
    bundle = open_bundle(model)
    _check_options(bundle, threads, tile, scale)

    def start(variant: Variant) -> tuple[Engine, Budget]:
        default = _DEFAULT_GPU_MEMORY if variant.backend == "tensorrt" else DEFAULT_MEMORY
        limit = parse_size(default) if given_limit is None else given_limit
        spec = EngineSpec(
            bundle.model_file(variant),
            variant.precision,
            bundle.manifest,
            threads or usable_cores(),
            device,
            None if cache_dir is None else Path(cache_dir),
        )
        engine = start_engine(variant.backend, spec, limit, tile)
        budget = Budget(limit, spent=max(resident_memory() - already, 0))
        if variant.measured != "executed" and not (backend and precision):
            _prove(Counter(bundle, variant, engine, budget, None, None, None, None))
        return engine, budget

    variant, engine, budget = _first_working(candidates(bundle, backend, precision, device), start)
    _warn(bundle, variant)
    return Counter(bundle, variant, engine, budget, tile, scale, gsd, zones)


def _check_options(
    bundle: Bundle, threads: int | None, tile: int | None, scale: float | None
) -> None:
    if scale is not None:
        check_scale(scale)
    if threads is not None and threads < 1:
        raise EdgecountError(f"{threads} threads cannot count; give 1 or more")
    smallest = Grid(bundle.manifest.alignment, bundle.manifest.halo).smallest_tile
    if tile is not None and tile < smallest:
        raise EdgecountError(
            f"tiles of {tile} px are all halo for this model; the smallest is --tile {smallest}"
        )


def _first_working(
    variants: list[Variant], start: Callable[[Variant], tuple[Engine, Budget]]
) -> tuple[Variant, Engine, Budget]:
    """Pass over a missing back end, and a simulated variant that does not work on this device.

    A damaged file is an error, never a fallback.
    """
    missing, failures = [], []
    for variant in variants:
        try:
            ENGINES[variant.backend].check_usable()
        except EdgecountError as error:
            missing.append(error)
            continue
        try:
            engine, budget = start(variant)
        except EdgecountError as error:
            if variant.measured == "executed" or isinstance(error, BundleError):
                raise
            # Without its traceback, which would keep the engine and its memory alive.
            failures.append(error.with_traceback(None))
            continue
        if failures:
            log.warning("using %s, since %s", variant.label, failures[0])
        return variant, engine, budget
    raise (failures or missing)[0]


def _prove(counter: Counter) -> None:
    """Export only simulated this variant, so this is the first that is known of its counts."""
    test = run_self_test(counter)
    if not test.passed:
        raise EdgecountError(
            f"{counter.variant.label} fails on this device ({test.describe()}); "
            "run edgecount verify, and name a variant that passes"
        )


def _warn(bundle: Bundle, variant: Variant) -> None:
    if variant.passed is False:
        log.warning(
            "%s failed its drift gate; see %s", variant.label, bundle.folder / "report.html"
        )
    if is_non_commercial(bundle.manifest.licence):
        _warn_of_licence(bundle.name)


@functools.cache  # once in a process is enough
def _warn_of_licence(name: str) -> None:
    log.warning("%s learnt from non-commercial data, so it is for non-commercial use only", name)
