"""What a list of samples holds, in a few figures."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from edgecount.data.samples import Sample


@dataclass(frozen=True)
class Summary:
    """How many images, objects and dropped labels there are, and how large the objects are."""

    images: int
    objects: int
    dropped: int
    # The 5th, 50th and 95th percentile of sqrt(width × height) in pixels; None without boxes.
    object_size: tuple[float, float, float] | None
    model_labelled: int = 0  # images whose labels a model made, and no person has reviewed

    def __str__(self) -> str:
        parts = [_counted(self.images, "image"), _counted(self.objects, "object")]
        if self.model_labelled:
            parts[0] += f" ({self.model_labelled:,} model-labelled)"
        if self.object_size:
            small, median, large = self.object_size
            parts.append(f"median size {median:.0f} px (90% from {small:.0f} to {large:.0f})")
        return ", ".join([*parts, f"{_counted(self.dropped, 'label')} dropped"])


def summarize(samples: Sequence[Sample]) -> Summary:
    """The figures of these `samples`, such as one split's. They print as one line."""
    return Summary(
        images=len(samples),
        objects=sum(len(sample.points) for sample in samples),
        dropped=sum(sample.dropped for sample in samples),
        object_size=_object_size(samples),
        model_labelled=sum(sample.model_labelled for sample in samples),
    )


def _object_size(samples: Sequence[Sample]) -> tuple[float, float, float] | None:
    sizes = [sample.sizes for sample in samples if sample.sizes is not None]
    sides = np.sqrt(np.concatenate([np.zeros((0, 2)), *sizes]).prod(axis=1))
    if np.isnan(sides).all():
        return None
    small, median, large = np.nanpercentile(sides, [5, 50, 95])
    return float(small), float(median), float(large)


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
