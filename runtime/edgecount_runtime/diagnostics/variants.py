"""Which variants `verify` and `bench` try on this device."""

import logging
from collections.abc import Iterator

from edgecount_runtime.backends import BACKENDS, candidates
from edgecount_runtime.bundle.manifest import Bundle, Variant
from edgecount_runtime.errors import EdgecountError
from edgecount_runtime.loading import LoadOptions
from edgecount_runtime.system.processes import CrashError, run_in_subprocess

log = logging.getLogger(__name__)


def variants_here(bundle: Bundle, options: LoadOptions) -> Iterator[Variant]:
    """Those whose back end is here. A back end or a precision left out means each one."""
    wanted = candidates(bundle, options.backend, options.precision, options.device)
    backends = dict.fromkeys(variant.backend for variant in wanted)
    absent = {name: error for name in backends if (error := _absence(name))}
    if absent.keys() == backends.keys():
        raise next(iter(absent.values()))
    for name, error in absent.items():
        log.info("Leaving out %s: %s", name, error)
    for variant in wanted:
        if variant.backend in absent:
            continue
        if BACKENDS[variant.backend].builds:
            log.info("Starting %s; building its engine can take minutes, once", variant.label)
        yield variant


def _absence(name: str) -> EdgecountError | None:
    backend = BACKENDS[name]
    try:
        if not backend.has_hardware:
            backend.check_usable()  # fails at once, with no need of a process
        run_in_subprocess(f"importing {name}", backend.check_usable)
    except CrashError:
        return None  # it is here and broken, which its variants will report
    except EdgecountError as error:
        return error
    return None
