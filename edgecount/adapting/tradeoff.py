"""A student beside the bundle that taught it: the speed gained, and the agreement lost."""

import time
from collections.abc import Sequence

import msgspec
import numpy as np

from edgecount.adapting.review import sides
from edgecount.data import Sample
from edgecount_runtime import Counter, Objects
from edgecount_runtime.images import read_image
from edgecount_runtime.metrics import drift, match_points

_TIMED_FRAMES, _LAPS = 5, 5
_LEAST_REACH = 8.0  # pixels between two finds of one object; or else half its size
_POOR_F1 = 0.7


class Speed(msgspec.Struct):
    variant: str
    ms: float  # for one decoded frame, on one thread


class ClassAgreement(msgspec.Struct):
    teacher: int
    student: int
    f1: float | None  # of objects in the same place and of the same class


class Tradeoff(msgspec.Struct):
    """On the held-out frames, with the teacher's objects as the reference."""

    model: str
    teacher: Speed
    student: Speed
    speedup: float
    f1: float | None  # of objects in the same place, whatever their classes
    drift: float  # each frame's difference in count, as a share of the teacher's count
    bias: float
    classes: dict[str, ClassAgreement]

    @property
    def verdict(self) -> str:
        speed = f"{self.speedup:.1f} times as fast as its teacher {self.model} on this machine"
        if self.f1 is None:
            return f"The new model is {speed}. Neither finds anything in the held-out frames."
        text = (
            f"The new model is {speed}. Their objects agree with an F1 of {self.f1:.2f}, and "
            f"their counts differ by {self.drift:.0%} a frame, and by {self.bias:+.0%} in all."
        )
        return text + " That is poor: give it more footage and more time." * (self.f1 < _POOR_F1)


def speeds(counters: Sequence[Counter], frames: Sequence[Sample]) -> list[Speed]:
    """On a CPU they are timed by its own clock, since a busy machine holds up the slower more."""
    on_gpu = any(counter.variant.backend == "tensorrt" for counter in counters)
    clock = time.perf_counter if on_gpu else time.process_time
    best = np.full((len(counters), min(len(frames), _TIMED_FRAMES)), np.inf)
    for column, frame in enumerate(frames[:_TIMED_FRAMES]):
        pixels = read_image(frame.image)
        scales = [counter.count(frame.image).scale for counter in counters]
        for row in [*range(len(counters))] * _LAPS:
            started = clock()
            counters[row].count(pixels, scale=scales[row])
            best[row, column] = min(best[row, column], clock() - started)
    times = (1000 * np.median(best, axis=1)).tolist()
    return [Speed(counter.variant.label, ms) for counter, ms in zip(counters, times, strict=True)]


def tradeoff(
    model: str,
    classes: Sequence[str],
    frames: Sequence[tuple[Objects, Objects]],
    teacher: Speed,
    student: Speed,
) -> Tradeoff:
    """`frames` holds the teacher's objects and the student's, whose ids both index `classes`."""
    matched, alike = 0, np.zeros(len(classes), int)
    for taught, found in frames:
        ours, theirs = match_points(found.xy, taught.xy, np.fmax(sides(taught) / 2, _LEAST_REACH))
        matched += len(ours)
        ids = found.class_id[ours]
        np.add.at(alike, ids[ids == taught.class_id[theirs]], 1)
    every = [Objects.concatenate(side) for side in zip(*frames, strict=True)]
    totals = np.array([np.bincount(side.class_id, minlength=len(classes)) for side in every]).T
    counts = drift([len(found) for _, found in frames], [len(taught) for taught, _ in frames])
    by_class = {
        name: ClassAgreement(int(total[0]), int(total[1]), _f1(same, total.sum()))
        for name, total, same in zip(classes, totals, alike, strict=True)
        if total.any()
    }
    speedup, f1 = teacher.ms / student.ms, _f1(matched, totals.sum())
    return Tradeoff(model, teacher, student, speedup, f1, counts.mean, counts.bias, by_class)


def _f1(matched: int, objects: int) -> float | None:
    return float(2 * matched / objects) if objects else None
