"""Which variants `verify` and `bench` try on this device, each in a process of its own."""

import logging
from collections.abc import Callable, Iterator
from typing import TypeVar

from edgecount_runtime.backends import BACKENDS, candidates
from edgecount_runtime.bundle.manifest import Bundle, Variant
from edgecount_runtime.counting.counter import Counter
from edgecount_runtime.counting.loading import LoadOptions, load_variant
from edgecount_runtime.errors import EdgecountError
from edgecount_runtime.metrics import FRAME
from edgecount_runtime.system.options import wrong_argument
from edgecount_runtime.system.processes import CrashError, run_in_subprocess

log = logging.getLogger(__name__)

Value = TypeVar("Value")

_STEPS_TO_START = 3  # importing, loading, and the first counts


class VariantRunner:
    """`timeout` is the seconds that one step may take, after which a back end counts as hung."""

    def __init__(self, bundle: Bundle, options: LoadOptions | None, timeout: float) -> None:
        if not isinstance(options, LoadOptions | None):
            raise wrong_argument("options", "a LoadOptions", options)
        self.bundle, self.options, self._timeout = bundle, options or LoadOptions(), timeout
        self._faults: dict[str, EdgecountError | None] = {}  # by back end

    def variants(self) -> Iterator[Variant]:
        """Those whose back end is here. A back end or a precision left out means each one."""
        options = self.options
        wanted = candidates(
            self.bundle, options.backend, options.precision, options.device, undecided=True
        )
        faults = {variant.backend: self._fault(variant.backend) for variant in wanted}
        # One that crashes or hangs is here and broken, which its variants must report.
        absent = {name: e for name, e in faults.items() if e and not isinstance(e, CrashError)}
        if absent.keys() == faults.keys():
            raise next(iter(absent.values()))
        for name, error in absent.items():
            log.info("Leaving out %s: %s", name, error)
        yield from (variant for variant in wanted if variant.backend not in absent)

    def build(self, variant: Variant, options: LoadOptions) -> None:
        """Let a back end build its engine, which is no part of a step or of start-up."""
        if fault := self._fault(variant.backend):
            raise fault
        if BACKENDS[variant.backend].builds:
            log.info("Starting %s; building its engine can take minutes, once", variant.label)
            run_in_subprocess(variant.label, _build, self.bundle, variant, options)

    def run(
        self, variant: Variant, function: Callable[..., Value], *arguments: object, steps: float
    ) -> Value:
        """Call a function that loads the variant, and then has so many steps of work."""
        timeout = self._timeout * (_STEPS_TO_START + steps)
        return run_in_subprocess(variant.label, function, *arguments, timeout=timeout)

    def _fault(self, name: str) -> EdgecountError | None:
        if name not in self._faults:
            backend, self._faults[name] = BACKENDS[name], None
            try:
                if not backend.has_hardware:
                    backend.check_usable()  # fails at once, with no need of a process
                run_in_subprocess(f"importing {name}", backend.check_usable, timeout=self._timeout)
            except EdgecountError as error:
                self._faults[name] = error
        return self._faults[name]


def load_as_count_does(
    bundle: Bundle, variant: Variant, options: LoadOptions, find_scale: bool = False
) -> Counter:
    """With the command line's budget, so that an engine built now is the one that it finds."""
    return load_variant(bundle, variant, options, whole_process=True, find_scale=find_scale)


def _build(bundle: Bundle, variant: Variant, options: LoadOptions) -> None:
    counter = load_as_count_does(bundle, variant, options)
    counter.engine.frames(FRAME, counter.budget.room)
