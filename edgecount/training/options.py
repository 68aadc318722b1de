"""How to train: the options of `train`, and the settings file that can hold them with the data."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import msgspec

from edgecount.data import MissingLabels
from edgecount.training.kernels import Kernel
from edgecount.training.loop import Schedule
from edgecount.training.mix import MixPart, PathLike
from edgecount_runtime.errors import EdgecountError
from edgecount_runtime.system import Count, NotNegative, Options, PathName, Positive, Text, Whole

Crop = Annotated[int, msgspec.Meta(ge=64, le=2048, description="from 64 to 2048 pixels")]


class Round(Options, frozen=True):
    """One stretch of training, which starts from the round before.

    Attributes:
        minutes: The time of each run.
        steps: A number of steps, in place of `minutes`.
        rate: The peak learning rate; by default the one that `train` has.
        runs: So many runs are made on different crops, and their weights are averaged.
        gentle: Whether to zoom less and leave out the rough changes, which teach a model to hedge.
    """

    minutes: NotNegative | None = None
    steps: Whole | None = None
    rate: NotNegative | None = None
    runs: Count = 1
    gentle: bool = False


class TrainingOptions(Options, frozen=True, kw_only=True):
    """Options:
    arch: The architecture of a new network; `small` by default. Or your own, as `module:Class`.
    init: "random", "imagenet", a checkpoint, or the name of a shipped model.
    minutes: The time to train; 10 by default.
    steps: A number of steps, in place of `minutes`.
    rounds: Several `Round`s, in place of `minutes`.
    seed: For the weights and the crops.
    rate: The peak learning rate. The default suits `init`.
    batch: Crops in each step.
    crop: The side of each crop, in pixels.
    readout: "sum" or "peaks": how the model will count. A new network counts peaks if its labels
        are boxes, and any other keeps the read-out of `init`.
    near_pass: Whether the model will also look for objects of over 130 px, in a copy of a quarter
        of the size. It needs the peaks read-out and boxes. By default it is as in `init`.
    fit_on: Labelled folders to fit the read-out on, each with an equal say. By default it is
        fitted on the first folder's training images.
    gsd: The images' metres per pixel. By default it comes from the images, or from `init`.
    classes: The labels to learn from, by name or number. By default, those that `init` was told
        to learn from, or else all.
    missing_labels: An image with no labels is an "error", "empty" of objects, or to "skip".
    teacher: A checkpoint or shipped model to distil from as well.
    unlabelled: Folders of images that only `teacher` labels.
    loss: The density's loss, such as "poisson", "bayesian" or "dm-count".
    kernel: How widely each dot is spread, as "KIND" or "KIND:NUMBER".
    consistency: The weight of a loss for counting otherwise after a small shift, in less light or
        through noise. It makes a step a quarter longer.
    quantization_aware: Tune `init` to drift less in INT8, leaving its counts as they are.
    imagenet_weights: A file for `init="imagenet"`, in place of a download.
    """

    arch: Text | None = None
    init: PathLike = "random"
    minutes: NotNegative | None = None
    steps: Whole | None = None
    rounds: Sequence[Round] = ()
    seed: Whole = 0
    rate: NotNegative | None = None
    batch: Count = Schedule.batch
    crop: Crop = Schedule.crop
    readout: str | None = None
    near_pass: bool | None = None
    fit_on: Sequence[PathLike] = ()
    gsd: Positive | None = None
    classes: Sequence[str] | None = None
    missing_labels: MissingLabels = "error"
    teacher: PathLike | None = None
    unlabelled: Sequence[PathLike] = ()
    loss: Text | None = None
    kernel: Text = Kernel.kind
    consistency: NotNegative = 0.0
    quantization_aware: bool = False
    imagenet_weights: PathName | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        aware, taught = self.quantization_aware, self.teacher is not None
        if self.rounds and (self.minutes is not None or self.steps is not None):
            raise EdgecountError(
                "each of the `rounds` has its own length; drop `minutes` or `steps`"
            )
        if aware and taught:
            raise EdgecountError(
                "quantization-aware tuning learns from `init` itself; drop `teacher`"
            )
        if self.unlabelled and not (taught or aware):
            raise EdgecountError("unlabelled images teach nothing by themselves; add `teacher`")
        if aware and self.init in ("random", "imagenet"):
            raise EdgecountError(
                "quantization-aware tuning needs a trained model; give it as `init`"
            )


def settings_file(data: object) -> Path | None:
    """The TOML file that was given in place of the data, if one was."""
    only = data[0] if isinstance(data, list | tuple) and len(data) == 1 else data
    named = isinstance(only, str | os.PathLike) and Path(only).suffix.lower() == ".toml"
    return Path(only) if named else None  # type: ignore[arg-type]


def read_settings(path: Path, given: dict[str, Any]) -> tuple[list[MixPart], TrainingOptions]:
    """The mix and the options of a file. Options that are `given` take the place of the file's."""
    try:
        settings = msgspec.toml.decode(path.read_text("utf-8-sig"))
        mix = [MixPart(**part) for part in settings.pop("data", [])]
        settings["rounds"] = [Round(**own) for own in settings.get("rounds", [])]
        return mix, TrainingOptions(**settings | given)
    except (OSError, TypeError, ValueError, msgspec.DecodeError, EdgecountError) as error:
        raise EdgecountError(f"{path}: {error}; correct the settings file") from None
