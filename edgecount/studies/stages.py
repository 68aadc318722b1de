"""A sweep's images, and the jobs that make its bundles. A job's output, once there, is whole."""

import contextlib
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from edgecount.data import Sample, read_dataset, training_split
from edgecount.exporting import export
from edgecount.studies.config import Exporting
from edgecount_export import TARGETS, DriftError
from edgecount_runtime.bundle import MANIFEST_NAME, Bundle
from edgecount_runtime.errors import EdgecountError
from edgecount_runtime.system import make_folder

_ENOUGH_SCENES = 8


class Splits(NamedTuple):
    train: list[Sample]
    val: list[Sample]
    test: list[Sample]
    described: str
    classes: tuple[str, ...]


def split_data(root: Path, classes: Sequence[str] | None) -> Splits:
    dataset = read_dataset(root, classes)
    train, val = training_split(dataset)
    kept = "test" if "test" in dataset.splits else "val"
    if kept == "test" or (dataset.holdout_rule.val_is_for_reporting and kept in dataset.splits):
        described = f"{len(val)} validation images; the {kept} split"
        return Splits(train, val, dataset.splits[kept], described, dataset.classes)
    if len(val) < 2:
        raise EdgecountError(f"{root} has too few images to choose on some and report on others")
    val, test = halves(val)
    described = f"{len(val)} of the validation images; the other {len(test)}"
    return Splits(train, val, test, described, dataset.classes)


def halves(samples: Sequence[Sample]) -> tuple[list[Sample], list[Sample]]:
    """Two like halves: whole scenes from the emptiest up, or else single images in their order.

    They are dealt as A, B, B, A, so that neither a trend nor alternating cameras set them apart.
    """
    units = independent_units([sample.group for sample in samples])
    if len(units) < len(samples):
        units.sort(key=lambda unit: np.mean([len(samples[index].points) for index in unit]))
    first = {index for place, unit in enumerate(units) if place % 4 in (0, 3) for index in unit}
    rest = set(range(len(samples))) - first
    return [samples[index] for index in sorted(first)], [samples[index] for index in sorted(rest)]


def independent_units(scenes: Sequence[str]) -> list[list[int]]:
    """The indices of each scene's images, or of each image if there are only a few scenes."""
    whole = len(set(scenes)) >= _ENOUGH_SCENES
    units: dict[str | int, list[int]] = {}
    for index, scene in enumerate(scenes):
        units.setdefault(scene if whole and scene else index, []).append(index)
    return list(units.values())


def export_bundle(
    model: Path,
    data: Path,
    output: Path,
    labels: Sequence[str] | None,
    scale: float | None,
    backends: Sequence[str],
    options: Exporting,
    **more: Any,
) -> None:
    splits, limit = split_data(data, labels), options.max_drift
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
            **more,
        )


def copy_bundle(bundle: Bundle, output: Path) -> None:
    """Into the study's folder, which must hold all that a device needs to time it."""
    manifest, unfinished = bundle.manifest, output.with_name(f".{output.name}")
    files = {name: digest for each in manifest.variants for name, digest in each.files.items()}
    files |= {scene.file: scene.sha256 for scene in manifest.self_test}
    paths = [bundle.checked_file(name, digest) for name, digest in files.items()]
    make_folder(unfinished)
    for path in (*paths, bundle.folder / MANIFEST_NAME, *bundle.folder.glob("report.*")):
        shutil.copyfile(path, unfinished / path.name)
    unfinished.rename(output)
