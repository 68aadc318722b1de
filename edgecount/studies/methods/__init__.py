"""Published methods that are not `--arch` networks. To add one, give its `fit` a row here."""

import importlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from edgecount.data import Sample
from edgecount_runtime.errors import EdgecountError, require

__all__ = ["METHODS", "Estimate", "Estimator", "Fit", "Method", "Task", "find_method"]


@dataclass(frozen=True)
class Task:
    """All that a method may learn from."""

    train: Sequence[Sample]
    val: Sequence[Sample]  # to choose settings on; a method may then fit on these as well
    unlabelled: Sequence[Sample] = ()  # the images that will be scored, without their labels
    examples: Sequence[Sample] = ()  # a few labelled images of what is to be counted
    minutes: float | None = None
    steps: int | None = None
    seed: int = 0


@dataclass(frozen=True, eq=False)
class Estimate:
    """Give a `density`, or else a `count` of the sample's `region()`."""

    density: np.ndarray | None = None  # objects per cell, in equal cells that span the image
    count: float = 0.0
    deviation: float | None = None  # the standard deviation that the method expects of its error


Estimator = Callable[[Sample], Estimate]
Fit = Callable[[Task], Estimator]


class Method(NamedTuple):
    home: str  # MODULE:FUNCTION in this package, which is imported only when it is asked for
    needs: tuple[str, ...] = ()  # optional modules, all of which the extra `methods` installs
    options: tuple[str, ...] = ()  # those of `examples`, `minutes` and `steps` that it takes

    def load(self) -> Fit:
        for dependency in self.needs:
            require(dependency, "methods")
        module, _, function = self.home.partition(":")
        return getattr(importlib.import_module(f"{__name__}.{module}"), function)


_BUDGET = ("minutes", "steps")
_MATCHING = ("examples", *_BUDGET)

METHODS = {
    "mean": Method("scoring:fit_mean"),
    "lempitsky": Method("lempitsky:fit", ("sklearn",)),
    "ridge": Method("lempitsky:fit_ridge", ("sklearn",)),
    "chan": Method("chan:fit", ("sklearn", "skimage")),
    "idrees": Method("idrees:fit", ("sklearn", "skimage")),
    "zhang": Method("zhang:fit", ("torch",), _BUDGET),
    "zhang-unadapted": Method("zhang:fit_unadapted", ("torch",), _BUDGET),
    "famnet": Method("exemplars.famnet:fit", ("torch",), _MATCHING),
    "famnet-unadapted": Method("exemplars.famnet:fit_unadapted", ("torch",), _MATCHING),
    "gmn": Method("exemplars.gmn:fit", ("torch",), _MATCHING),
    "gmn-unadapted": Method("exemplars.gmn:fit_unadapted", ("torch",), _MATCHING),
}


def find_method(name: str) -> Method:
    if not isinstance(name, str) or name not in METHODS:
        raise EdgecountError(f"unknown method {name!r:.60}; choose from: {', '.join(METHODS)}")
    return METHODS[name]
