"""A bundle's errors against labels: of the count, of each class's count, and of the positions."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import msgspec
import numpy as np

from edgecount.counting.object_metrics import ClassMaps, Matches
from edgecount.data import Dataset, MissingLabels, Sample, read_dataset
from edgecount.data.classes import UNKNOWN_CLASS, translate_classes
from edgecount.progress import progress_bar
from edgecount_runtime import Counter, EdgecountError, Result
from edgecount_runtime.metrics import accuracy, counted_blocks, point_blocks
from edgecount_runtime.system import PathName, Positive, Text, checked

if TYPE_CHECKING:
    from edgecount.counting.detailed_metrics import Details

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Evaluation:
    """What `evaluate` measured.

    Attributes:
        summary: What `evaluate --json` prints. Its "objects" holds the precision and recall of the
            positions, and its "classes" each class's errors.
        per_image: Each image's "source", "labelled", "count" and "error", and those last three for
            each class, under keys such as "car.error".
    """

    summary: dict[str, Any]
    per_image: list[dict[str, Any]]


@checked
def evaluate(
    counter: Counter,
    data: PathName,
    split: Text | None = None,
    classes: Sequence[str] | None = None,
    detailed: bool = False,
    *,
    match_distance: Positive | None = None,
    missing_labels: MissingLabels = "error",
) -> Evaluation:
    """Count one split of a labelled folder, and compare the result with its labels.

    Args:
        counter: From `edgecount_runtime.load`, without zones.
        data: A folder of labelled images, in any layout that `read_dataset` knows.
        split: By default test, or else val, or else all of it.
        classes: The labels to compare with, by name or number. By default those that the model
            counts. Where they name only some of the model's classes, only those are counted.
        detailed: Add errors by density band, and the papers' measures of maps and positions.
        match_distance: How many pixels an object may lie from its label. By default 20, or half
            the size of the label's box where that is more.
        missing_labels: An image with no labels is an "error", "empty" of objects, or to "skip".
    """
    if not isinstance(counter, Counter):
        raise EdgecountError(f"`counter` must be what load() returns, not {counter!r:.60}")
    model = counter.classes if counter.detector.names_classes else []
    dataset = read_dataset(data, classes, missing_labels=missing_labels, default_classes=model)
    name = split or next(n for n in ("test", "val", *dataset.splits) if n in dataset.splits)
    samples = [_in_model_terms(sample, dataset.classes, model) for sample in dataset.split(name)]
    ids = translate_classes(np.arange(len(dataset.classes)), dataset.classes, model)
    chosen = sorted(set(ids.tolist())) if classes and UNKNOWN_CLASS not in ids else None
    result = _measure(counter, name, samples, detailed, match_distance, chosen)
    return replace(result, summary=result.summary | _about_labels(dataset, samples))


def evaluate_samples(
    counter: Counter,
    split: str,
    samples: Sequence[Sample],
    detailed: bool = False,
    *,
    labels: Sequence[str] = (),
    counted: Sequence[str] | None = None,
) -> Evaluation:
    """`evaluate`, for samples that were read already.

    `labels` name their class ids, and `counted` are the model's classes to count, if not all.
    """
    model = counter.classes if counter.detector.names_classes else []
    samples = [_in_model_terms(sample, labels, model) for sample in samples]
    chosen = [counter.classes.index(name) for name in counted or ()]
    return _measure(counter, split, samples, detailed, None, chosen or None)


def _in_model_terms(sample: Sample, labels: Sequence[str], model: Sequence[str]) -> Sample:
    if sample.class_ids is None or not labels:
        return replace(sample, class_ids=None)
    return replace(sample, class_ids=translate_classes(sample.class_ids, labels, model))


def _about_labels(dataset: Dataset, samples: Sequence[Sample]) -> dict[str, Any]:
    guessed = sum(sample.model_labelled for sample in samples)
    if guessed:
        log.warning(
            "%d of these %d images were labelled by %s and not reviewed, so the errors show "
            "agreement with that model",
            *(guessed, len(samples), dataset.labelled_by),
        )
    return {"label_classes": list(dataset.classes), "model_labelled": guessed}


def _measure(
    counter: Counter,
    split: str,
    samples: Sequence[Sample],
    detailed: bool,
    match_distance: float | None = None,
    chosen: Sequence[int] | None = None,
) -> Evaluation:
    """The samples' class ids are the model's. `chosen` are those that count; None for all."""
    if counter.zones:
        raise EdgecountError(
            "evaluate compares whole images with their labels; "
            "drop `zones`, and put masks/ beside labels/ to leave parts out"
        )
    every = range(len(counter.classes))
    named = any((s.class_ids >= 0).any() for s in samples if s.class_ids is not None)
    listed = {counter.classes[n]: n for n in chosen or every} if named or chosen else {}
    maps = ClassMaps() if listed and len(every) > 1 else None
    total, each = _Counts(), {name: _Counts() for name in listed}
    matches, rows, scales = Matches(len(every), match_distance), [], set()
    details = _start_details(counter) if detailed else None
    with progress_bar("Evaluating", log_lines=False) as show:
        for index, sample in enumerate(samples):
            show(index / len(samples), "")
            whole = counter.count(sample.image, collectors=[maps] if maps else [])
            result, region = maps.part(whole, chosen) if maps and chosen else whole, sample.region()
            row = {"source": str(sample.image), **total.add(result, sample.points, region)}
            for name, number in listed.items():
                part = maps.part(whole, [number]) if maps else whole
                points = sample.points[sample.objects.class_id == number]
                figures = each[name].add(part, points, region)
                row |= {f"{name}.{key}": value for key, value in figures.items()}
            matches.add(result.objects, sample, region)
            if details:
                details.add(sample, result, float(total.counted[-1].sum()))
            scales.add(result.scale)
            rows.append(row)
    summary = {"images": len(samples), "split": split, **total.errors(), **counter.describe()}
    summary |= {"details": details.summary()} if details else {}
    summary["scale"] = scales.pop() if len(scales) == 1 else None  # photos may each have their own
    summary["objects"] = matches.overall()
    summary["classes"] = {
        name: each[name].brief() | matches.of_class(number) for name, number in listed.items()
    }
    return Evaluation(summary, rows)


class _Counts:
    """What was counted and what is labelled, in each block of each image."""

    def __init__(self) -> None:
        self.counted: list[np.ndarray] = []
        self.labelled: list[np.ndarray] = []

    def add(self, result: Result, points: np.ndarray, region: np.ndarray | None) -> dict[str, Any]:
        self.counted.append(counted_blocks(result, region))
        self.labelled.append(point_blocks(points, result.width, result.height))
        count = float(self.counted[-1].sum())
        return {"labelled": len(points), "count": count, "error": count - len(points)}

    def errors(self) -> dict[str, Any]:
        return msgspec.structs.asdict(accuracy(self.counted, self.labelled))

    def brief(self) -> dict[str, Any]:
        errors = self.errors()
        totals = {"labelled": int(np.sum(self.labelled)), "count": float(np.sum(self.counted))}
        return totals | {key: errors[key] for key in ("mae", "rmse", "mean_error")}


def _start_details(counter: Counter) -> "Details":
    counter.budget.load_opencv()
    from edgecount.counting.detailed_metrics import Details

    return Details()
