"""Which images train a model and which validate it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from edgecount_runtime.errors import EdgecountError
from edgecount_runtime.images.holdout import hold_out

if TYPE_CHECKING:
    from edgecount.data.samples import Dataset, Sample


@dataclass(frozen=True)
class HoldoutRule:
    share: float = 0.125  # of the training images, where they must supply the validation
    val_is_for_reporting: bool = False  # a benchmark's score must not steer training


def training_split(dataset: Dataset) -> tuple[list[Sample], list[Sample]]:
    """The images of `dataset` to train on, and those to validate on. `test` is in neither.

    Neither list is empty, so a set of one image has that image in both.
    """
    rule, splits = dataset.holdout_rule, dataset.splits
    train, val = splits.get("train") or splits.get("all") or [], splits.get("val", [])
    if rule.val_is_for_reporting:
        reported = {sample.group for sample in val} - {""}
        train, val = [sample for sample in train if sample.group not in reported], []
    elif not train:
        train, val = val, []
    if not train:
        raise EdgecountError(
            f"{dataset.root} has only images that are kept for reporting; "
            "give the folder that holds the train split"
        )
    return (list(train), list(val)) if val else hold_out(train, rule.share)
