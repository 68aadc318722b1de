"""What a method is given, and what it gives back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from edgecount.data import Sample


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
