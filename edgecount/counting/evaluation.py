"""A bundle's count error against labels."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from edgecount.data import Sample, read_dataset
from edgecount.progress import progress_bar
from edgecount_runtime import Counter, EdgecountError
from edgecount_runtime.metrics import accuracy, counted_blocks, point_blocks

if TYPE_CHECKING:
    from edgecount.counting.detailed_metrics import Details


@dataclass(frozen=True)
class Evaluation:
    summary: dict[str, Any]  # what `evaluate --json` prints
    per_image: list[dict[str, Any]]  # source, labelled, count, error


def evaluate(
    counter: Counter,
    data: str | os.PathLike[str],
    split: str | None = None,
    classes: Sequence[str] | None = None,
    detailed: bool = False,
) -> Evaluation:
    """Count one split of a labelled folder: by default test, or else val, or else all of it."""
    return evaluate_samples(counter, *read_split(Path(data), split, classes), detailed)


def read_split(
    data: Path, split: str | None, classes: Sequence[str] | None
) -> tuple[str, list[Sample]]:
    dataset = read_dataset(data, classes)
    name = split or next(
        name for name in ("test", "val", *dataset.splits) if name in dataset.splits
    )
    return name, dataset.split(name)


def evaluate_samples(
    counter: Counter, split: str, samples: Sequence[Sample], detailed: bool = False
) -> Evaluation:
    if counter.zones:
        raise EdgecountError(
            "evaluate compares whole images with their labels; "
            "drop --zones, and put masks/ beside labels/ to leave parts out"
        )
    counted, labelled, rows, scales = [], [], [], set()
    details = _start_details(counter) if detailed else None
    with progress_bar("Evaluating", log_lines=False) as show:
        for index, sample in enumerate(samples):
            show(index / len(samples), "")
            result = counter.count(sample.image)
            scales.add(result.scale)
            counted.append(counted_blocks(result, sample.region()))
            labelled.append(point_blocks(sample.points, sample.width, sample.height))
            count, truth = float(counted[-1].sum()), len(sample.points)
            if details:
                details.add(sample, result, count)
            source = str(sample.image)
            rows.append(
                {"source": source, "labelled": truth, "count": count, "error": count - truth}
            )
    errors = msgspec.structs.asdict(accuracy(counted, labelled))
    summary = {"images": len(samples), "split": split, **errors, **counter.describe()}
    summary |= {"details": details.summary()} if details else {}
    # Drone photos each get a scale of their own.
    return Evaluation(summary | {"scale": scales.pop() if len(scales) == 1 else None}, rows)


def _start_details(counter: Counter) -> "Details":
    counter.load_opencv()
    from edgecount.counting.detailed_metrics import Details

    return Details()
