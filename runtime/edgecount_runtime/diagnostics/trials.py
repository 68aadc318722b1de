"""What `verify` and `bench` share: the variants to try on this device, and how to load one."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass

from edgecount_runtime.backends import ENGINES, candidates
from edgecount_runtime.backends.tensor_rt.cuda import has_driver
from edgecount_runtime.backends.tensor_rt.engine import TensorRtEngine
from edgecount_runtime.bundle.manifest import Bundle, Variant
from edgecount_runtime.counter import Counter
from edgecount_runtime.errors import EdgecountError
from edgecount_runtime.loading import load
from edgecount_runtime.system.hardware import describe_hardware
from edgecount_runtime.system.processes import CrashError, call_apart

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Trial:
    """Arguments of `load`. A back end or a precision left out means each one."""

    backend: str | None = None
    precision: str | None = None
    threads: int | None = None
    max_memory: int | str | None = None
    tile: int | None = None
    scale: float | None = None
    device: str | None = None
    cache_dir: str | None = None

    def variants(self, bundle: Bundle) -> Iterator[Variant]:
        """Those whose back end is here. It is an error if there are none."""
        wanted = candidates(bundle, self.backend, self.precision, self.device)
        absent = {b: e for b in dict.fromkeys(v.backend for v in wanted) if (e := _absence(b))}
        if all(variant.backend in absent for variant in wanted):
            raise next(iter(absent.values()))
        for backend, error in absent.items():
            log.info("Leaving out %s: %s", backend, error)
        for variant in wanted:
            if variant.backend in absent:
                continue
            if variant.backend == "tensorrt":
                log.info("Starting %s; building its engine can take minutes, once", variant.label)
            yield variant

    def load(self, bundle: Bundle, variant: Variant) -> Counter:
        """As `count` would, so that an engine built now is the one that it finds."""
        return load(
            bundle.folder,
            variant.backend,
            variant.precision,
            self.threads,
            self.max_memory,
            tile=self.tile,
            scale=self.scale,
            device=self.device,
            cache_dir=self.cache_dir,
            whole_process=True,
        )


def hardware_of(counter: Counter) -> dict[str, str]:
    engine = counter.engine
    gpu = {"gpu": engine.gpu.name} if isinstance(engine, TensorRtEngine) else {}
    return describe_hardware() | gpu


def _absence(backend: str) -> EdgecountError | None:
    try:
        if backend == "tensorrt" and not has_driver():
            ENGINES[backend].check_usable()  # fails at once, with no need of a process
        call_apart(f"importing {backend}", ENGINES[backend].check_usable)
    except CrashError:
        return None  # it is here and broken, which its variants' trials will report
    except EdgecountError as error:
        return error
    return None
