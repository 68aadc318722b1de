"""From a bundle to a counter: choose the variant, start its engine, and open the budget."""

import functools
import importlib.util
import logging
import sys
from dataclasses import dataclass, replace
from pathlib import Path

from edgecount_runtime.backends import BACKENDS, Engine, EngineSpec, candidates, start_engine
from edgecount_runtime.bundle.gate import FEWEST_OBJECTS
from edgecount_runtime.bundle.manifest import Bundle, Variant, open_bundle
from edgecount_runtime.bundle.provenance import is_non_commercial
from edgecount_runtime.bundle.shipped import DEFAULT_MODEL
from edgecount_runtime.counting.counter import Counter, ZoneSource
from edgecount_runtime.counting.self_test import run_self_test
from edgecount_runtime.detection.budget import Budget
from edgecount_runtime.errors import BundleError, EdgecountError
from edgecount_runtime.geometry.tiling import Grid
from edgecount_runtime.system.arguments import (
    PathName,
    check_count,
    check_fraction,
    check_path,
    check_positive,
    check_text,
)
from edgecount_runtime.system.hardware import usable_cores
from edgecount_runtime.system.memory import (
    MIB,
    parse_size,
    release_freed_memory,
    resident_memory,
)

log = logging.getLogger(__name__)

# What is left of a budget in which ONNX Runtime can count a file, and OpenVINO cannot.
_TOO_TIGHT_FOR_OPENVINO = range(60 * MIB, 108 * MIB)
_OPENVINO_TAKES_MORE = 56 * MIB


@dataclass(frozen=True)
class LoadOptions:
    """The arguments of `load` that say how a model is run, which `load` describes."""

    backend: str | None = None
    precision: str | None = None
    threads: int | None = None
    max_memory: int | str | None = None
    tile: int | None = None
    scale: float | None = None
    device: str | None = None
    cache_dir: PathName | None = None

    def __post_init__(self) -> None:
        for name in ("backend", "precision", "device"):
            check_text(name, getattr(self, name))
        check_count("threads", self.threads)
        check_count("tile", self.tile)
        check_positive("scale", self.scale)
        check_path("cache_dir", self.cache_dir)
        if self.max_memory is not None:
            parse_size(self.max_memory)


def load(
    model: PathName = DEFAULT_MODEL,
    backend: str | None = None,
    precision: str | None = None,
    threads: int | None = None,
    max_memory: int | str | None = None,
    *,
    tile: int | None = None,
    scale: float | None = None,
    gsd: float | None = None,
    zones: ZoneSource | None = None,
    device: str | None = None,
    cache_dir: PathName | None = None,
    whole_process: bool = False,
    min_score: float | None = None,
    nadir: bool = False,
) -> Counter:
    """Open a model, ready to count.

    Args:
        model: A bundle's folder, or the name of a shipped model.
        backend: "tensorrt", "openvino" or "onnxruntime". By default the best one that works here.
            One that is named never falls back to another.
        precision: "int8", "fp16" or "fp32". By default the fastest that did not fail its gate.
        threads: How many the engine uses. By default one for each physical core.
        max_memory: The most that the counter adds to this process, in bytes or as text such as
            "256M". By default 512M, or 2G with TensorRT.
        tile: The tiles' side in pixels, halo included. By default the best that fits the budget.
        scale: Resize each image by this factor. By default it comes from the file's metres per
            pixel, or else from the sizes of the objects that the model finds.
        gsd: The images' metres per pixel, in place of `scale`.
        zones: Count only in these: a GeoJSON file, a mask image, or GeoJSON as a dict.
        device: The back end's device, such as "GPU".
        cache_dir: Where the back end keeps compiled models.
        whole_process: Let `max_memory` bound the whole process, as on the command line.
        min_score: Leave weaker objects out of a result's `objects` and `points`.
        nadir: Take drone photos that do not say where the camera pointed to look straight down.

    Raises:
        BundleError: The bundle is missing, damaged or too new.
        EdgecountError: An argument is wrong, or no variant can run here.
    """
    already = 0 if whole_process else _held_memory()
    options = LoadOptions(backend, precision, threads, max_memory, tile, scale, device, cache_dir)
    check_positive("gsd", gsd)
    check_fraction("min_score", min_score)
    bundle = open_bundle(model)
    variant, engine, budget = _first_working(bundle, options, already)
    _warn(bundle, variant, min_score)
    counter = Counter(bundle, variant, engine, budget, tile, scale, gsd, zones, min_score)
    if nadir:
        counter.scaling = replace(counter.scaling, nadir=True)
    return counter


def load_variant(
    bundle: Bundle,
    variant: Variant,
    options: LoadOptions,
    whole_process: bool = False,
    simulated: bool = False,
) -> Counter:
    """Exactly this variant, to be measured: with no fallback, warning or search for a scale.

    Args:
        bundle: From `edgecount_runtime.bundle.open_bundle`.
        variant: One of its manifest's.
        options: As for `load`. The variant decides the back end and the precision.
        whole_process: As for `load`.
        simulated: Run its file with ONNX Runtime, in place of a back end that is not here.
    """
    already = 0 if whole_process else _held_memory()
    engine, budget = _start(bundle, variant, options, already, simulated)
    return Counter(bundle, variant, engine, budget, options.tile, options.scale).at_fixed_scale()


def _first_working(
    bundle: Bundle, options: LoadOptions, already: int
) -> tuple[Variant, Engine, Budget]:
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
            lighter, engine, budget = _start_proven(bundle, lighter, options, already, failures)
            return lighter, engine, replace(budget, surcharge=_OPENVINO_TAKES_MORE)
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
) -> tuple[Variant, Engine, Budget]:
    """A variant that export only simulated must first pass its self-test here."""
    engine, budget = _start(bundle, variant, options, already)
    if variant.measured != "executed" and not (options.backend and options.precision):
        test = run_self_test(Counter(bundle, variant, engine, budget))
        if not test.passed:
            raise EdgecountError(
                f"{variant.label} fails on this device ({test.describe()}); "
                "run edgecount verify, and name a variant that passes"
            )
    if failures:
        log.warning("using %s, since %s", variant.label, failures[0])
    return variant, engine, budget


def _start(
    bundle: Bundle, variant: Variant, options: LoadOptions, already: int, simulated: bool = False
) -> tuple[Engine, Budget]:
    """`already` is the part of the process's memory that is not charged to the budget."""
    manifest, backend = bundle.manifest, BACKENDS[variant.backend]
    smallest = Grid(manifest.alignment, manifest.halo).smallest_tile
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
    )
    engine = start_engine(
        "onnxruntime" if simulated else variant.backend, spec, limit, options.tile
    )
    return engine, Budget(limit, spent=max(resident_memory() - already, 0))


def _warn(bundle: Bundle, variant: Variant, min_score: float | None) -> None:
    manifest, report = bundle.manifest, bundle.folder / "report.html"
    if variant.passed is False:
        log.warning("%s failed its drift gate; see %s", variant.label, report)
    if variant.passed is None and variant.precision == "int8":
        log.warning(
            "the drift gate left %s of %s undecided, so it may count otherwise than FP32; export "
            'it again with images of at least %d objects, or give `precision="fp32"`',
            *(variant.label, bundle.name, FEWEST_OBJECTS),
        )
    if not manifest.exact:
        log.warning(
            "tiling is not exact for %s, so its counts change with `max_memory` and `tile`; see %s",
            *(bundle.name, report),
        )
    locator = manifest.object_locator
    if min_score and locator and min_score < locator.threshold:
        log.warning(
            "`min_score` leaves nothing out: %s finds only objects that score over %.3g",
            *(bundle.name, locator.threshold),
        )
    if is_non_commercial(manifest.licence):
        _warn_of_licence(bundle.name)


@functools.cache  # once in a process is enough
def _warn_of_licence(name: str) -> None:
    log.warning("%s learnt from non-commercial data, so it is for non-commercial use only", name)
