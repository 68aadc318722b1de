"""The jobs of a sweep. Each writes one file or folder whole, which marks it as done."""

import contextlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from edgecount.counting import evaluate_samples
from edgecount.data import Sample, read_dataset, training_split
from edgecount.exporting import export
from edgecount.studies.config import Exporting
from edgecount.studies.records import FORMAT_VERSION, write_record
from edgecount_export import TARGETS, DriftError, Report, open_variant
from edgecount_runtime.bundle import open_bundle
from edgecount_runtime.errors import EdgecountError

Variants = Sequence[tuple[str, str]]  # back end, precision


class Splits(NamedTuple):
    train: list[Sample]
    val: list[Sample]
    test: list[Sample]
    described: str


class Scores(msgspec.Struct):
    variants: dict[str, dict[str, Any]]  # by label: fields of a Point
    format_version: int = FORMAT_VERSION


def split_data(root: Path, classes: Sequence[str] | None) -> Splits:
    dataset = read_dataset(root, classes)
    train, val = training_split(dataset)
    kept = "test" if "test" in dataset.splits else "val"
    if kept == "test" or (dataset.holdout_rule.val_is_for_reporting and kept in dataset.splits):
        test = dataset.splits[kept]
        return Splits(train, val, test, f"{len(val)} validation images; the {kept} split")
    if len(val) < 2:
        raise EdgecountError(f"{root} has too few images to choose on some and report on others")
    half = len(val) // 2
    described = f"the first {half} validation images; the other {len(val) - half}"
    return Splits(train, val[:half], val[half:], described)


def export_bundle(
    model: str | Path,
    data: Path,
    output: Path,
    classes: Sequence[str] | None,
    scale: float,
    backends: Sequence[str],
    options: Exporting,
) -> None:
    splits, limit = split_data(data, classes), options.max_drift
    with contextlib.suppress(DriftError):  # the bundle says which variants failed
        export(
            model,
            splits.train,
            output,
            validation=splits.val,
            targets=[name for name, target in TARGETS.items() if target.backend in backends],
            max_drift=None if limit is None else float(limit[:-1]) / 100,
            scale=scale,
            ranges=options.ranges,
            readout=options.readout,
            timed=False,
        )


def score_bundle(
    bundle: Path, data: Path, output: Path, classes: Sequence[str] | None, wanted: Variants
) -> None:
    test, scores = split_data(data, classes).test, Scores({})
    report = msgspec.json.decode((bundle / "report.json").read_bytes(), type=Report)
    opened = open_bundle(bundle)
    for variant, row in zip(opened.manifest.variants, report.variants, strict=True):
        if (variant.backend, variant.precision) in wanted:
            summary = evaluate_samples(open_variant(opened, variant), "test", test).summary
            scores.variants[variant.label] = {
                **{key: getattr(row, key) for key in ("measured", "passed", "size_mb")},
                "gmacs": report.gmacs * report.scale**2,
                "drift": row.drift.mean,
                "val_mae": row.mae,
                "test_mae": summary["mae"],
                "test_rmse": summary["rmse"],
            }
    write_record(output, scores)
