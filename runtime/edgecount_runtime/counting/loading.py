"""From a bundle to a counter: choose the variant, start its engine, and open the budget."""

import functools
import importlib.util
import logging
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

from edgecount_runtime.backends import BACKENDS, EngineSpec, candidates, start_engine
from edgecount_runtime.bundle.manifest import Bundle, Variant, open_bundle
from edgecount_runtime.bundle.provenance import is_non_commercial
from edgecount_runtime.bundle.shipped import DEFAULT_MODEL
from edgecount_runtime.counting.counter import Counter
from edgecount_runtime.counting.options import CountOptions, LoadOptions, ZoneSource
from edgecount_runtime.counting.self_test import run_self_test
from edgecount_runtime.detection.auto_scale import can_find_scale
from edgecount_runtime.detection.budget import Budget
from edgecount_runtime.detection.model import Model
from edgecount_runtime.errors import BundleError, EdgecountError
from edgecount_runtime.system.hardware import usable_cores
from edgecount_runtime.system.memory import (
    MIB,
    parse_size,
    release_freed_memory,
    resident_memory,
)
from edgecount_runtime.system.options import PathName, taking

log = logging.getLogger(__name__)

# What is left of a budget in which ONNX Runtime can count a file, and OpenVINO cannot.
_TOO_TIGHT_FOR_OPENVINO = range(60 * MIB, 108 * MIB)
_OPENVINO_TAKES_MORE = 56 * MIB


@taking(LoadOptions)
def load(
    model: PathName = DEFAULT_MODEL,
    *arguments: Any,
    zones: ZoneSource | None = None,
    zones_size: tuple[int, int] | None = None,
    whole_process: bool = False,
    **keywords: Any,
) -> Counter:
    """Open a model, ready to count. The other arguments are those of `LoadOptions`.

    Args:
        model: A bundle's folder, or the name of a shipped model.
        zones: Count only in these: a GeoJSON file, a mask image, or GeoJSON as a dict.
        zones_size: The width and height of the image that they were drawn on, if they name none.
        whole_process: Let `max_memory` bound the whole process, as on the command line.

    Raises:
        BundleError: The bundle is missing, damaged or too new.
        EdgecountError: An argument is wrong, or no variant can run here.
    """
    already = 0 if whole_process else _held_memory()
    options, bundle = LoadOptions(*arguments, **keywords), open_bundle(model)
    running, budget = _first_working(bundle, options, already)
    _warn(running, options)
    counting = CountOptions.of(bundle, options, can_find_scale(running.detector()))
    if zones is not None:
        with budget.charging("zones"):
            counting = counting.within(zones, zones_size)
            release_freed_memory()
    if counting.zones:
        counting.zones.check_classes([row.name for row in running.detector().classes])
    counter = Counter(running, budget, counting)
    counter.loaded_with = options
    return counter


def load_variant(
    bundle: Bundle,
    variant: Variant,
    options: LoadOptions,
    whole_process: bool = False,
    simulated: bool = False,
    find_scale: bool = False,
) -> Counter:
    """Exactly this variant, to be measured: with no fallback or warning.

    Args:
        bundle: From `edgecount_runtime.bundle.open_bundle`.
        variant: One of its manifest's.
        options: As for `load`. The variant decides the back end and the precision.
        whole_process: As for `load`.
        simulated: Run its file with ONNX Runtime, in place of a back end that is not here.
        find_scale: Look for each image's scale, as a counter from `load` does.
    """
    already = 0 if whole_process else _held_memory()
    model, budget = _start(bundle, variant, options, already, simulated)
    find_scale = find_scale and can_find_scale(model.detector())
    return Counter(model, budget, CountOptions.of(bundle, options, find_scale))


def _first_working(bundle: Bundle, options: LoadOptions, already: int) -> tuple[Model, Budget]:
    """Pass over a missing back end, and a simulated variant that does not work on this device.

    A damaged file is an error, never a fallback.
    """
    missing: list[EdgecountError] = []
    failures: list[EdgecountError] = []
    variants = candidates(bundle, options.backend, options.precision, options.device)
    left_to_us = not options.backend and not options.device
    if left_to_us and variants[0].backend != "tensorrt" and BACKENDS["tensorrt"].has_hardware:
        log.warning(
            "the GPU is not used, since %s has no passing TensorRT variant; "
            "export it for that target",
            bundle.name,
        )
    for variant in variants:
        backend = BACKENDS[variant.backend]
        if variant.backend == "openvino" and (lighter := _lighter(variants, options, already)):
            failures.append(EdgecountError("OpenVINO does not fit in `max_memory`"))
            model, budget = _start_proven(bundle, lighter, options, already, failures)
            return model, replace(budget, surcharge=_OPENVINO_TAKES_MORE)
        try:
            backend.check_usable()
        except EdgecountError as error:
            # Whoever has a GPU expects it to be used, and must hear why it is not.
            (failures if backend.needs_cuda and backend.has_hardware else missing).append(error)
            continue
        try:
            return _start_proven(bundle, variant, options, already, failures)
        except EdgecountError as error:
            if variant.measured == "executed" or isinstance(error, BundleError):
                raise
            # Without its traceback, which would keep the engine and its memory alive.
            failures.append(error.with_traceback(None))
    raise (failures or missing)[0]


def _lighter(variants: list[Variant], options: LoadOptions, already: int) -> Variant | None:
    """What runs in OpenVINO's place. Once imported, its libraries would stay in memory."""
    if options.max_memory is None or options.device or "openvino" in sys.modules:
        return None
    room = parse_size(options.max_memory) - (resident_memory() - already)
    if room not in _TOO_TIGHT_FOR_OPENVINO or not importlib.util.find_spec("openvino"):
        return None
    return next((variant for variant in variants if variant.backend == "onnxruntime"), None)


def _held_memory() -> int:
    """Without freed pages, whose release would make the engine seem smaller than it is."""
    release_freed_memory()
    return resident_memory()


def _start_proven(
    bundle: Bundle,
    variant: Variant,
    options: LoadOptions,
    already: int,
    failures: list[EdgecountError],
) -> tuple[Model, Budget]:
    """A variant that export only simulated must first pass its self-test here."""
    model, budget = _start(bundle, variant, options, already)
    if variant.measured != "executed" and not (options.backend and options.precision):
        test = run_self_test(Counter(model, budget, CountOptions()))
        if not test.passed:
            raise EdgecountError(
                f"{variant.label} fails on this device ({test.describe()}); "
                "run edgecount verify, and name a variant that passes"
            )
    if failures:
        log.warning("using %s, since %s", variant.label, failures[0])
    return model, budget


def _start(
    bundle: Bundle, variant: Variant, options: LoadOptions, already: int, simulated: bool = False
) -> tuple[Model, Budget]:
    """`already` is the part of the process's memory that is not charged to the budget."""
    manifest, backend = bundle.manifest, BACKENDS[variant.backend]
    smallest = manifest.grid.smallest_tile
    if options.tile is not None and (size := manifest.fixed_input):
        raise EdgecountError(
            f"{bundle.name} takes only tiles of {size[0]}×{size[1]} px; "
            "drop `tile`, and give `scale` to see more or less of an image in each"
        )
    if options.tile is not None and options.tile < smallest:
        raise EdgecountError(
            f"tiles of {options.tile} px are all halo for this model; "
            f"the smallest is `tile={smallest}`"
        )
    limit = parse_size(backend.default_memory if options.max_memory is None else options.max_memory)
    spec = EngineSpec(
        bundle.model_file(variant),
        variant.precision,
        manifest,
        options.threads or usable_cores(),
        options.device,
        None if options.cache_dir is None else Path(options.cache_dir),
        simulated,
        build_memory=None if options.max_memory is None else limit,
    )
    tile = options.tile or manifest.tile
    engine = start_engine("onnxruntime" if simulated else variant.backend, spec, limit, tile)
    return Model(bundle, variant, engine), Budget(limit, spent=max(resident_memory() - already, 0))


def _warn(model: Model, options: LoadOptions) -> None:
    bundle, variant, threshold = model.bundle, model.variant, model.detector().threshold
    manifest, report = bundle.manifest, bundle.folder / "report.html"
    if variant.passed is False:
        log.warning("%s failed its drift gate; see %s", variant.label, report)
    if variant.passed is None and not variant.loads_by_default:
        log.warning(
            "the drift gate left %s of %s undecided, so it may count otherwise than FP32; export "
            'it again with more images, as %s says, or give `precision="fp32"`',
            *(variant.label, bundle.name, report),
        )
    if not manifest.exact and options.tile not in (None, manifest.tile):
        log.warning(
            "tiling is not exact for %s, so `tile` changes its counts; its gate used %d",
            *(bundle.name, manifest.tile),
        )
    if options.min_score and threshold and options.min_score < threshold:
        log.warning(
            "`min_score` leaves nothing out: %s finds only objects that score over %.3g",
            *(bundle.name, threshold),
        )
    if is_non_commercial(manifest.licence):
        _warn_of_licence(bundle.name)


@functools.cache  # once in a process is enough
def _warn_of_licence(name: str) -> None:
    log.warning("%s learnt from non-commercial data, so it is for non-commercial use only", name)
