"""Labelled images, whatever layout they were read from, and which of them train a model."""

import hashlib
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from edgecount.data.masks import read_mask
from edgecount_runtime import Objects
from edgecount_runtime.bundle import Provenance
from edgecount_runtime.errors import EdgecountError
from edgecount_runtime.images import hold_out


@dataclass(frozen=True, eq=False)
class Sample:
    """One image and its objects.

    Coordinates are pixels of the upright image, with (0, 0) at the top-left corner of the
    first pixel. Every point lies in [0, width) × [0, height), and inside `region()`.
    """

    image: Path
    width: int
    height: int
    points: np.ndarray  # N×2: x, y
    sizes: np.ndarray | None = None  # N×2: width, height. None for dots; NaN for a dot among boxes
    mask: Path | None = None  # white where objects are labelled; read it through region()
    ignored: np.ndarray = field(default_factory=lambda: np.zeros((0, 4)))  # x, y, width, height
    group: str = ""  # images of one flight or scene share it; empty when unknown
    dropped: int = 0  # labels that lay outside the image or its region, or were repeats
    # N indices into `Dataset.classes`, -1 for a label that has no class; None without classes.
    class_ids: np.ndarray | None = None
    scores: np.ndarray | None = None  # N confidences; None if the labels give none
    model_labelled: bool = False  # by a model, and not reviewed by a person since
    outside: int = 0  # those of `dropped` that lay outside the image
    # K×4 of x, y, width, height: a few of the objects, shown to a class-agnostic counter.
    exemplars: np.ndarray = field(default_factory=lambda: np.zeros((0, 4)))
    perspective: Path | None = None  # a benchmark's map; read it through read_perspective()

    @property
    def objects(self) -> Objects:
        return Objects.of(self.points, self.sizes, self.class_ids, self.scores)

    def region(self) -> np.ndarray | None:
        """H×W booleans, true where objects are labelled; None when that is everywhere."""
        if self.mask is None and not len(self.ignored):
            return None
        region = np.ones((self.height, self.width), bool)
        if self.mask is not None:
            region &= read_mask(self.mask)
        for x, y, width, height in self.ignored.astype(int):
            region[max(y, 0) : max(y + height, 0), max(x, 0) : max(x + width, 0)] = False
        return region


@dataclass(frozen=True)
class HoldoutRule:
    share: float = 0.125  # of the training images, where they must supply the validation
    val_is_for_reporting: bool = False  # a benchmark's score must not steer training


@dataclass(frozen=True)
class Dataset:
    """A folder of labelled images. Its splits are among train, val and test, or just `all`."""

    root: Path
    layout: str
    splits: dict[str, list[Sample]]
    provenance: Provenance = field(default_factory=Provenance)
    holdout_rule: HoldoutRule = field(default_factory=HoldoutRule)
    crowds: bool = False  # whether it is one of the crowd benchmarks
    classes: tuple[str, ...] = ()  # names of those that were read; empty if labels have none
    labelled_by: str = ""  # the model that made the labels; empty if people did

    def split(self, name: str) -> list[Sample]:
        """One of `splits`, or `holdout`: the images that training validates on."""
        if name == "holdout":
            return training_split(self)[1]
        if name not in self.splits:
            choices = ", ".join([*self.splits, "holdout"])
            raise EdgecountError(f"{self.root} has no split '{name}'; choose from: {choices}")
        return self.splits[name]


def training_split(dataset: Dataset) -> tuple[list[Sample], list[Sample]]:
    """The images of `dataset` to train on, and others to validate on. `test` is in neither."""
    rule, splits = dataset.holdout_rule, dataset.splits
    train, val = splits.get("train") or splits.get("all") or [], splits.get("val", [])
    if rule.val_is_for_reporting:
        reported = {sample.group for sample in val} - {""}
        train, val = [sample for sample in train if sample.group not in reported], []
    elif not (train := _without_copies(train, val)):
        train, val = val, []
    if not train:
        raise EdgecountError(
            f"{dataset.root} has only images that are kept for reporting; "
            "give the folder that holds the train split"
        )
    if not val:
        train, val = hold_out(train, rule.share)
        train = _without_copies(train, val)
    if not train:
        raise EdgecountError(
            f"{dataset.root} has only one image to learn from, and no other to validate on; "
            "label at least two that differ"
        )
    return train, list(val)


def _without_copies(samples: list[Sample], others: list[Sample]) -> list[Sample]:
    """Files are read only where their sizes agree, which is seldom."""
    sizes = {sample: sample.image.stat().st_size for sample in (*samples, *others)}
    shared = {sizes[sample] for sample in samples} & {sizes[other] for other in others}
    digests = {
        sample: hashlib.sha1(sample.image.read_bytes()).digest()
        for sample, size in sizes.items()
        if size in shared
    }
    taken = {digests[other] for other in others if other in digests}
    return [sample for sample in samples if digests.get(sample) not in taken]
