"""How far a variant's totals, classes and objects lie from FP32's, and what the gate says to it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import msgspec
import numpy as np

from edgecount_runtime.bundle.gate import (
    FEWEST_OBJECTS,
    MATCH_DISTANCE,
    class_limit,
    size_limit,
    unmatched_limit,
)
from edgecount_runtime.detection.result import Result
from edgecount_runtime.geometry.objects import Objects
from edgecount_runtime.metrics.counts import Drift, drift, match_boxes, match_points


class Prediction(NamedTuple):
    """What is compared of one image's result, without its maps."""

    total: float
    classes: dict[str, float]
    objects: Objects | None
    cell: float  # a cell's side, in the image's pixels

    @classmethod
    def of(cls, result: Result) -> "Prediction":
        return cls(result.count, result.classes, result.objects, max(result.cell_size))


class ClassDrift(msgspec.Struct):
    count: float  # in FP32, over all images
    drift: Drift


class ObjectDrift(msgspec.Struct):
    """Each object is paired with the nearest of FP32's. The next three are means over the pairs."""

    count: int  # in FP32, over all images
    unmatched: float  # the share of both sides' objects that have no pair
    distance: float | None  # between the centres, in the image's pixels
    size_change: float | None  # of width and height, as a fraction; None without sizes
    class_changed: float | None  # a share; None with one class
    f1: float | None = None  # of boxes that share a class and an IoU over 0.5; None without sizes


@dataclass(frozen=True)
class Agreement:
    count: float  # in FP32, over all images
    drift: Drift
    classes: dict[str, ClassDrift]  # empty for a model with one class
    objects: ObjectDrift | None  # None for a model that finds no positions

    @property
    def can_be_judged(self) -> bool:
        return self.count >= FEWEST_OBJECTS

    def faults(self, max_drift: float, least: float | None = None) -> list[str]:
        """Each limit that is broken. One is applied only where there are enough objects.

        `least` is the lower end of the total drift's interval, if that is what is judged.
        """
        total = self.drift.mean if least is None else least
        figures = [(f"drifts {self.drift.mean:.2%}", self.count, total, max_drift)]
        for name, row in self.classes.items():
            text = f"drifts {row.drift.mean:.2%} in the class {name}"
            figures.append((text, row.count, row.drift.mean, class_limit(max_drift)))
        if objects := self.objects:
            text = f"loses or adds {objects.unmatched:.1%} of the objects"
            figures.append((text, objects.count, objects.unmatched, unmatched_limit(max_drift)))
            if (change := objects.size_change) is not None:
                text = f"changes the objects' sizes by {change:.1%}"
                figures.append((text, objects.count, change, size_limit(max_drift)))
        return [
            f"{text}, over the limit of {100 * limit:g}%"
            for text, count, value, limit in figures
            if count >= FEWEST_OBJECTS and not value <= limit  # so that a NaN fails too
        ]


def compare(found: Sequence[Prediction], reference: Sequence[Prediction]) -> Agreement:
    """Two variants' findings in the same images. `reference` is FP32's."""
    names = list(reference[0].classes) if len(reference[0].classes) > 1 else []
    classes = {}
    for name in names:
        counts, expected = ([each.classes[name] for each in side] for side in (found, reference))
        classes[name] = ClassDrift(sum(expected), drift(counts, expected))
    counts, expected = ([each.total for each in side] for side in (found, reference))
    objects = _object_drift(found, reference, has_classes=bool(names))
    return Agreement(sum(expected), drift(counts, expected), classes, objects)


def _object_drift(
    found: Sequence[Prediction], reference: Sequence[Prediction], has_classes: bool
) -> ObjectDrift | None:
    pairs, ours, theirs, same_boxes = [], 0, 0, 0
    for one, other in zip(found, reference, strict=True):
        if one.objects is not None and other.objects is not None:
            i, j = match_points(one.objects.xy, other.objects.xy, MATCH_DISTANCE * other.cell)
            pairs.append((one.objects[i], other.objects[j]))
            ours, theirs = ours + len(one.objects), theirs + len(other.objects)
            same_boxes += _same_boxes(one.objects, other.objects)
    if not pairs:
        return None
    new, old = (Objects.concatenate(side) for side in zip(*pairs, strict=True))
    has_sizes = np.isfinite(old.size).all()
    return ObjectDrift(
        count=theirs,
        unmatched=(ours + theirs - 2 * len(old)) / max(ours + theirs, 1),
        distance=_mean(np.linalg.norm(new.xy - old.xy, axis=1)),
        size_change=_mean(np.abs(new.size / old.size - 1)) if has_sizes else None,
        class_changed=_mean(new.class_id != old.class_id) if has_classes else None,
        f1=2 * same_boxes / (ours + theirs) if has_sizes and ours + theirs else None,
    )


def _same_boxes(found: Objects, reference: Objects) -> int:
    if not np.isfinite(reference.size).all():
        return 0
    i, j = match_boxes(found, reference)
    return int((found.class_id[i] == reference.class_id[j]).sum())


def _mean(values: np.ndarray) -> float | None:
    return float(values.mean()) if values.size else None
