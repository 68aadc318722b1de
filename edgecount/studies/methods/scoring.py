"""Fitting a method, and measuring it as `evaluate` measures a bundle."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from time import perf_counter
from typing import Any

import msgspec
import numpy as np

from edgecount.counting import Evaluation
from edgecount.data import Dataset, MissingLabels, Sample, read_dataset, training_split
from edgecount.progress import progress_bar
from edgecount.studies.methods import Estimate, Estimator, Fit, Task, find_method
from edgecount_runtime import EdgecountError, Result
from edgecount_runtime.images import hold_out
from edgecount_runtime.metrics import accuracy, counted_blocks, point_blocks
from edgecount_runtime.system import Count, PathName, Positive, Text, Whole, checked

_DEVIATIONS_95 = 1.96

Division = tuple[Sequence[Sample], Sequence[Sample], Sequence[Sample]]  # train, val, scored


@checked
def baseline(
    method: str,
    data: PathName,
    split: Text | None = None,
    classes: Sequence[str] | None = None,
    *,
    test: PathName | None = None,
    folds: Count | None = None,
    examples: PathName | None = None,
    minutes: Positive | None = None,
    steps: Whole | None = None,
    seed: Whole = 0,
    missing_labels: MissingLabels = "error",
) -> Evaluation:
    """Fit a published method that is not one of the networks, and measure its errors.

    Args:
        method: One of `edgecount.studies.methods.METHODS`.
        data: A folder of labelled images, whose training split the method learns from.
        split: The one to score. By default test, or else val, or else holdout.
        classes: The labels to count, by name or number. By default all.
        test: Another folder of labelled images, to score instead.
        folds: Cross-validate over all of `data`: fold N scores every `folds`th image from the Nth.
        examples: A few labelled images of what to count, for a method that matches examples.
        minutes: Time to train, for a method that trains by steps.
        steps: Steps, in place of minutes.
        seed: For whatever the method draws at random.
        missing_labels: An image with no labels is an "error", "empty" of objects, or to "skip".
    """
    if folds and (test or split):
        raise EdgecountError("`folds` scores every image of the data; drop `test` and `split`")
    fit = _load(method, examples=examples, minutes=minutes, steps=steps)

    def read(folder: PathName) -> Dataset:
        return read_dataset(folder, classes, missing_labels=missing_labels)

    dataset = read(data)
    if folds:
        name, divisions = f"{folds} folds", _folds(dataset, folds)
    else:
        name, divisions = _one_division(dataset, read(test) if test else None, split)
    shown = _every_image(read(examples)) if examples else []
    if any(_files(shown) & _files(scored) for *_, scored in divisions):
        raise EdgecountError(
            f"{examples} holds images that are to be scored; give other `examples`"
        )
    scores, guesses = _Scores(), _Scores()
    for train, val, scored in divisions:
        task = Task(train, val, [_without_labels(s) for s in scored], shown, minutes, steps, seed)
        scores.add(fit, task, scored)
        guesses.add(fit_mean, task, scored)
    summary = {"method": method, "split": name, **scores.summary()}
    return Evaluation(summary | {"mae_of_mean": guesses.summary()["mae"]}, scores.rows)


def fit_mean(task: Task) -> Estimator:
    """The training images' mean count, which any method must beat."""
    mean = float(np.mean([len(sample.points) for sample in (*task.train, *task.val)]))
    return lambda sample: Estimate(count=mean)


def _load(name: str, **options: object) -> Fit:
    method = find_method(name)
    given = [option for option, value in options.items() if value is not None]
    if unused := [option for option in given if option not in method.options]:
        raise EdgecountError(f"{name} has no use for `{unused[0]}`; drop it")
    if "minutes" in given and "steps" in given:
        raise EdgecountError("give `minutes` or `steps`, not both")
    return method.load()


def _one_division(
    dataset: Dataset, other: Dataset | None, split: str | None
) -> tuple[str, list[Division]]:
    train, val = training_split(dataset)
    source = other or dataset
    usual = [name for name in ("test", "val") if name in source.splits]
    name = split or next(iter([*usual, *(other.splits if other else ["holdout"])]))
    scored = source.split(name)
    if _files(scored) == _files(val):  # so they must not steer the method
        train, val = hold_out(train, dataset.holdout_rule.share)
    if _files(scored) & _files([*train, *val]):
        raise EdgecountError(
            f"the method would learn from the images of split '{name}' of {source.root}; "
            "score others with `split` or `test`, or cross-validate with `folds`"
        )
    return name, [(train, val, scored)]


def _folds(dataset: Dataset, folds: int) -> list[Division]:
    samples = _every_image(dataset)
    if not 2 <= folds <= len(samples):
        raise EdgecountError(f"`folds` must be from 2 to the {len(samples)} images, not {folds}")
    rests = ([s for n, s in enumerate(samples) if n % folds != fold] for fold in range(folds))
    share = dataset.holdout_rule.share
    return [(*hold_out(rest, share), samples[fold::folds]) for fold, rest in enumerate(rests)]


def _every_image(dataset: Dataset) -> list[Sample]:
    return [sample for samples in dataset.splits.values() for sample in samples]


def _files(samples: Sequence[Sample]) -> set[Path]:
    return {sample.image.resolve() for sample in samples}


def _without_labels(sample: Sample) -> Sample:
    return replace(sample, points=np.zeros((0, 2)), sizes=None, class_ids=None, scores=None)


@dataclass
class _Scores:
    counted: list[np.ndarray] = field(default_factory=list)
    labelled: list[np.ndarray] = field(default_factory=list)
    rows: list[dict[str, Any]] = field(default_factory=list)
    fitting: float = 0.0  # seconds
    counting: float = 0.0
    has_maps: bool = True

    def add(self, fit: Fit, task: Task, scored: Sequence[Sample]) -> None:
        start = perf_counter()
        estimator = fit(task)
        self.fitting += perf_counter() - start
        with progress_bar("Evaluating", log_lines=False) as show:
            for index, (sample, bare) in enumerate(zip(scored, task.unlabelled, strict=True)):
                show(index / len(scored), "")
                start = perf_counter()
                estimate = estimator(bare)
                self.counting += perf_counter() - start
                self._compare(estimate, sample)

    def _compare(self, estimate: Estimate, sample: Sample) -> None:
        self.has_maps &= estimate.density is not None
        self.counted.append(_blocks(estimate, sample))
        self.labelled.append(point_blocks(sample.points, sample.width, sample.height))
        count, labelled = float(self.counted[-1].sum()), len(sample.points)
        row = {"source": str(sample.image), "labelled": labelled, "count": count}
        row["error"] = count - labelled
        self.rows.append(row | ({"deviation": estimate.deviation} if estimate.deviation else {}))

    def summary(self) -> dict[str, Any]:
        errors = msgspec.structs.asdict(accuracy(self.counted, self.labelled))
        summary = {"images": len(self.rows), **errors, "uncertainty": _uncertainty(self.rows)}
        summary["game"] = errors["game"] if self.has_maps else None
        times = {"fit_seconds": self.fitting, "seconds_per_image": self.counting / len(self.rows)}
        return summary | times


def _blocks(estimate: Estimate, sample: Sample) -> np.ndarray:
    has_map = estimate.density is not None
    density = np.full((1, 1), estimate.count) if estimate.density is None else estimate.density
    cell = (sample.width / density.shape[1], sample.height / density.shape[0])
    result = Result(float(density.sum()), sample.width, sample.height, 1, 1, 0, cell, density, None)
    return counted_blocks(result, sample.region() if has_map else None)


def _uncertainty(rows: Sequence[dict[str, Any]]) -> dict[str, float] | None:
    """The mean stated deviation, and the share of labels that lie in the 95% intervals."""
    if not all("deviation" in row for row in rows):
        return None
    errors, deviations = np.array([(row["error"], row["deviation"]) for row in rows]).T
    covered = np.abs(errors) <= _DEVIATIONS_95 * deviations
    return {"deviation": float(deviations.mean()), "coverage": float(covered.mean())}
