"""A bundle's errors on a study's images, and a point's over its seeds."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path

import msgspec
import numpy as np

from edgecount.counting import Evaluation, evaluate_samples
from edgecount.studies.records import FORMAT_VERSION, ClassScore, Point, Run, write_record
from edgecount.studies.stages import Splits, independent_units, split_data
from edgecount_export import Report, open_variant
from edgecount_runtime import Counter
from edgecount_runtime.bundle import Boxes, Bundle, Variant, open_bundle
from edgecount_runtime.diagnostics import size_mb

Variants = Sequence[tuple[str, str]]  # back end, precision

_RESAMPLINGS = 2000


class Score(msgspec.Struct, kw_only=True):
    """One variant's."""

    measured: str
    passed: bool | None
    size_mb: float
    gmacs: float | None = None  # this and the next need the bundle's report
    drift: float | None = None
    val_mae: float
    test_errors: list[float]  # each image's
    test_f1: float | None
    classes: dict[str, ClassScore]


class Scores(msgspec.Struct):
    variants: dict[str, Score]  # by label
    format_version: int = FORMAT_VERSION


def score_bundle(
    folder: Path,
    data: Path,
    output: Path,
    classes: Sequence[str] | None,
    wanted: Variants,
    counted: Sequence[str] | None = None,
) -> None:
    """`classes` choose among the labels, and `counted` among the bundle's own."""
    splits, bundle, scores = split_data(data, classes), open_bundle(folder), Scores({})
    for variant in bundle.manifest.variants:
        if (variant.backend, variant.precision) in wanted:
            with open_variant(bundle, variant, find_scale=True) as counter:
                scores.variants[variant.label] = _score(counter, splits, counted)
            _add_report(scores.variants[variant.label], bundle, variant)
    write_record(output, scores)


def _score(counter: Counter, splits: Splits, counted: Sequence[str] | None) -> Score:
    val, test = (
        evaluate_samples(counter, name, samples, labels=splits.classes, counted=counted)
        for name, samples in (("val", splits.val), ("test", splits.test))
    )
    variant, objects = counter.variant, test.summary["objects"]
    return Score(
        measured=variant.measured,
        passed=variant.passed,
        size_mb=size_mb(counter.bundle.folder, variant),
        val_mae=val.summary["mae"],
        test_errors=[row["error"] for row in test.per_image],
        test_f1=objects and objects["f1"],
        classes=_class_scores(test),
    )


def _class_scores(test: Evaluation) -> dict[str, ClassScore]:
    return {
        name: ClassScore(row["mae"], row["f1"])
        for name, row in test.summary["classes"].items()
        if row["labelled"] or row["count"]
    }


def _add_report(score: Score, bundle: Bundle, variant: Variant) -> None:
    if (path := bundle.folder / "report.json").is_file():
        report = msgspec.json.decode(path.read_bytes(), type=Report)
        score.gmacs = _gmacs(report)
        score.drift = next(
            (r.drift.mean for r in report.variants if r.label == variant.label), None
        )


def _gmacs(report: Report) -> float | None:
    """For the report's frame. A detector's work is known only where that frame is one tile."""
    readout = report.readout
    if not isinstance(readout, Boxes):
        return report.gmacs * report.scale**2
    if max(report.frame) > readout.shrinks_up_to:
        return None
    return report.gmacs * readout.width * readout.height / math.prod(report.frame)


def pooled(
    point: Point, runs: Mapping[int | None, tuple[str, Score]], scenes: Sequence[str]
) -> Point:
    """The point, given each seed's bundle and score. `scenes` has each test image's group."""
    scores = [score for _, score in runs.values()]
    errors = np.array([score.test_errors for score in scores])
    maes, (low, high) = np.abs(errors).mean(axis=1), interval(np.abs(errors), scenes)
    bundle, chosen = min(runs.values(), key=lambda run: (run[1].passed is False, run[1].val_mae))
    names = dict.fromkeys(name for score in scores for name in score.classes)
    return msgspec.structs.replace(
        point,
        bundle=bundle,
        **{
            key: getattr(chosen, key) for key in ("measured", "passed", "size_mb", "gmacs", "drift")
        },
        val_mae=_mean([score.val_mae for score in scores]),
        test_mae=float(maes.mean()),
        test_mae_low=low,
        test_mae_high=high,
        test_rmse=float(np.sqrt((errors**2).mean(axis=1)).mean()),
        test_f1=_mean([score.test_f1 for score in scores]),
        classes={name: _pooled_class([s.classes.get(name) for s in scores]) for name in names},
        runs=[
            Run(seed, folder, score.passed, score.val_mae, float(mae))
            for (seed, (folder, score)), mae in zip(runs.items(), maes, strict=True)
            if seed is not None
        ],
    )


def _pooled_class(scores: Sequence[ClassScore | None]) -> ClassScore:
    """A seed has none where the class was neither labelled nor found, and so made no error."""
    known = [score for score in scores if score]
    return ClassScore(sum(s.mae for s in known) / len(scores), _mean([s.f1 for s in known]))


def _mean(values: Sequence[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return float(np.mean(known)) if known else None


def interval(errors: np.ndarray, scenes: Sequence[str]) -> tuple[float | None, float | None]:
    """95% of the mean of seeds × images of errors, by a bootstrap over both.

    One scene's images err alike, so where there are enough scenes those are drawn whole.
    """
    units = independent_units(scenes)
    if len(units) < 2:
        return None, None
    rng, sizes = np.random.default_rng(0), np.array([len(unit) for unit in units])
    sums = np.column_stack([errors[:, unit].sum(axis=1) for unit in units])
    seeds, drawn = (rng.multinomial(n, np.full(n, 1 / n), _RESAMPLINGS) for n in sums.shape)
    means = (seeds @ sums * drawn).sum(axis=1) / (len(errors) * drawn @ sizes)
    low, high = np.percentile(means, [2.5, 97.5]).tolist()
    return low, high
