"""The options of `label` and `adapt`."""

from collections.abc import Sequence

from edgecount.training.mix import PathLike
from edgecount_runtime import EdgecountError
from edgecount_runtime.bundle import DEFAULT_MODEL, KINDS
from edgecount_runtime.system import Count, NotNegative, Options, PathName, Positive, Whole

_DEFAULT_MINUTES = 5.0


class LabelOptions(Options, frozen=True, kw_only=True):
    """Options:
    init: The starting model: a checkpoint, a shipped model, or a bundle that `adapt` made. The
        teacher corrects the vehicles that it finds.
    examples: A few images in which every object is marked. Those objects take the place of
        vehicles.
    frames: The most frames for the teacher to label. The most varied ones are chosen. By default
        `label` takes 60, and `adapt` as many as suit its `minutes`.
    zones: A zones file. What lies outside its zones is masked.
    scale: The factor to resize images by. By default it is the one at which `init` counts them,
        unless the objects that a person marked call for another.
    teacher: A bundle, such as your own detector's, which then labels alone and gives the classes.
        Or a file that holds another head for vehicles, in place of the shipped one.
    backbone: A file of DINOv2's weights. By default they are downloaded, once.
    """

    init: PathLike = DEFAULT_MODEL
    examples: PathName | None = None
    frames: Count | None = None
    zones: PathName | None = None
    scale: Positive | None = None
    teacher: PathName | None = None
    backbone: PathName | None = None


class AdaptOptions(LabelOptions, frozen=True, kw_only=True):
    __doc__ = f"""{str(LabelOptions.__doc__).rstrip()}
    minutes: The time to train; 5 by default. Labelling and export come on top.
    steps: A number of steps, in place of `minutes`.
    classes: Those of the given labels' or the teacher's classes to count, by name or number.
    macs: Prune the network to this share of its work.
    readout: "sum" or "peaks": how the model will count. By default as `init` does, but by
        peaks if that is a model of vehicles, and by the sum for a data set of crowds.
    targets: The back ends to export for. By default, all that can be.
    max_drift: The gate, as a fraction.
    seed: For the crops.
    """

    minutes: Positive | None = None
    steps: Whole | None = None
    classes: Sequence[str] | None = None
    macs: float | None = None
    readout: str | None = None
    targets: Sequence[str] | None = None
    max_drift: NotNegative | None = None
    seed: Whole = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.readout not in (None, *KINDS):
            kinds = ", ".join(KINDS)
            raise EdgecountError(f"unknown read-out '{self.readout}'; choose from: {kinds}")

    def budget(self, share: float = 1.0) -> tuple[float, int | None]:
        """The minutes and the steps for this share of the training."""
        steps = None if self.steps is None else round(self.steps * share)
        return (self.minutes or _DEFAULT_MINUTES) * share, steps
