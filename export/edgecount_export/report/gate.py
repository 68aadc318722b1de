"""The gate: whether each variant passes, and the verdict on the bundle in words."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

from edgecount_runtime.bundle import FEWEST_OBJECTS
from edgecount_runtime.errors import EdgecountError
from edgecount_runtime.metrics import Agreement

UNSEEN_FLIPS = 3  # at 95%, so many may be the mean where none were seen
_MOST_TIMES, _TO_BE_SAFE = 50, 1.2
_NEXT_TO_NOTHING = 0.1  # of the labels' count
_MOST_ON_BLANK = 1  # objects in a frame; a sum is never quite zero, so only a whole one is false


class GateError(EdgecountError):
    """Something that was made failed the gate. The message is the verdict."""


@dataclass(frozen=True)
class Gate:
    """`agreements` has each variant's with FP32, and `on_blank` its count of a blank frame."""

    agreements: Mapping[str, Agreement]
    on_blank: Mapping[str, float]
    max_drift: float
    labelled: int | None  # how many objects the labels have, if there are labels
    calibrated_on: int  # how many of the validation images
    # Of each mean drift, where the gate goes by that, and the number of images that gave them.
    intervals: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    images: int = 0

    def outcome(self, label: str) -> bool | None:
        """Doubts keep a variant from passing, but not from failing."""
        if self._faults(label) or self._fails_on_blank(label):
            return False
        return None if self._common_doubt or self._straddles(label) else True

    @property
    def passed(self) -> bool | None:
        outcomes = {self.outcome(label) for label in self.agreements}
        return next(outcome for outcome in (False, None, True) if outcome in outcomes)

    @property
    def doubt(self) -> str | None:
        """Why these images do not decide for every variant, with the remedy."""
        if self._common_doubt or not (unsure := list(filter(self._straddles, self.intervals))):
            return self._common_doubt
        figures = " and ".join(
            f"{label} drifts {self.agreements[label].drift.mean:.2%} "
            f"({self.intervals[label][0]:.2%} to {self.intervals[label][1]:.2%})"
            for label in unsure
        )
        return (
            f"{figures}, which {self.images} images cannot tell from the limit of "
            f"{self.max_drift * 100:g}%; {self._more(max(map(self._times_as_many, unsure)))}"
        )

    @property
    def _common_doubt(self) -> str | None:
        """Why agreement with FP32 on these images would prove nothing."""
        agreement = next(iter(self.agreements.values()))
        counted = f"FP32 counts {agreement.count:.0f} objects in the validation images"
        if self.labelled and agreement.count < _NEXT_TO_NOTHING * self.labelled:
            return (
                f"{counted}, and the labels have {self.labelled}; "
                "check the network's weights, its normalisation and the scale"
            )
        if not agreement.can_be_judged:
            remedy = "validate on more"
            if self.intervals and agreement.count:
                remedy = self._more(max(FEWEST_OBJECTS, self._fewest_to_pass) / agreement.count)
            return f"{counted}, fewer than {FEWEST_OBJECTS}; {remedy}"
        if self.calibrated_on:
            return "the validation images were also calibrated on; validate on others"
        if self.max_drift >= 1:
            return f"a limit of {self.max_drift:.0%} lets anything pass; 1% is `max_drift=0.01`"
        return None

    @property
    def verdict(self) -> str:
        faults = [f"{label} {fault}" for label in self.agreements for fault in self._faults(label)]
        failures = []
        if failing := [label for label in self.agreements if self._fails_on_blank(label)]:
            which = "the model" if len(failing) == len(self.agreements) else ", ".join(failing)
            objects, remedy = (
                "objects",
                "Train on some black and white frames with empty labels too.",
            )
            if self.intervals:  # a user's detector, which is only compared with its FP32
                objects, remedy = "more objects than FP32", "Count with another variant."
            failures.append(
                f"{which} counts {max(self.on_blank.values()):.1f} {objects} on a blank frame, as "
                f"a covered camera sends. {remedy}"
            )
        if faults:
            remedy = "Calibrate on more images of the real scene, or raise `max_drift`."
            failures.append(f"{'; '.join(faults)}. {remedy}")
        if failures:
            return f"Failed: {' Also, '.join(failures)}"
        basis = " Agreement with FP32 was measured; accuracy was not, for lack of labels."
        basis = basis if self.labelled is None else ""
        if self.doubt:
            return f"Undecided: {self.doubt}.{basis}"
        worst = max(agreement.drift.mean for agreement in self.agreements.values())
        limit = f"{self.max_drift * 100:g}%"
        return f"Passed: no variant drifts more than {worst:.2%} from FP32 (limit {limit}).{basis}"

    def _faults(self, label: str) -> list[str]:
        least, _ = self.intervals.get(label, (None, None))
        return self.agreements[label].faults(self.max_drift, least)

    def _straddles(self, label: str) -> bool:
        low, high = self.intervals.get(label, (0, 0))
        return low <= self.max_drift < high

    def _times_as_many(self, label: str) -> float:
        """The images that would decide. An interval narrows with the root of their number."""
        agreement, (low, high) = self.agreements[label], self.intervals[label]
        mean = agreement.drift.mean
        reach, gap = (high if mean <= self.max_drift else low) - mean, self.max_drift - mean
        if not mean:
            return self._fewest_to_pass / agreement.count
        return (reach / gap) ** 2 if gap else math.inf

    @property
    def _fewest_to_pass(self) -> float:
        return UNSEEN_FLIPS / self.max_drift if self.max_drift else math.inf

    def _more(self, times: float) -> str:
        more = max(round(self.images * (min(times, _MOST_TIMES) * _TO_BE_SAFE - 1)), 1)
        amount = "over" if times > _MOST_TIMES else "about"
        return f"give `validation` {amount} {more} more images like these"

    def _fails_on_blank(self, label: str) -> bool:
        return not self.on_blank[label] < _MOST_ON_BLANK  # so that a NaN fails too
