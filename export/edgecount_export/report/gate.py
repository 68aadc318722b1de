"""The gate: whether each variant passes, and the verdict on the bundle in words."""

from collections.abc import Mapping
from dataclasses import dataclass

from edgecount_runtime.bundle import FEWEST_OBJECTS
from edgecount_runtime.errors import EdgecountError
from edgecount_runtime.metrics import Agreement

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

    def outcome(self, label: str) -> bool | None:
        """Doubts keep a variant from passing, but not from failing."""
        if self.agreements[label].faults(self.max_drift) or self._fails_on_blank(label):
            return False
        return None if self.doubt else True

    @property
    def passed(self) -> bool | None:
        outcomes = {self.outcome(label) for label in self.agreements}
        return False if False in outcomes else outcomes.pop()

    @property
    def doubt(self) -> str | None:
        """Why agreement with FP32 on these images would prove nothing, with the remedy."""
        agreement = next(iter(self.agreements.values()))
        counted = f"FP32 counts {agreement.count:.0f} objects in the validation images"
        if self.labelled and agreement.count < _NEXT_TO_NOTHING * self.labelled:
            return (
                f"{counted}, and the labels have {self.labelled}; "
                "check the network's weights, its normalisation and the scale"
            )
        if not agreement.can_be_judged:
            return f"{counted}, fewer than {FEWEST_OBJECTS}; validate on more"
        if self.calibrated_on:
            return "the validation images were also calibrated on; validate on others"
        if self.max_drift >= 1:
            return f"a limit of {self.max_drift:.0%} lets anything pass; 1% is `max_drift=0.01`"
        return None

    @property
    def verdict(self) -> str:
        faults = [
            f"{label} {fault}"
            for label, agreement in self.agreements.items()
            for fault in agreement.faults(self.max_drift)
        ]
        failures = []
        if failing := [label for label in self.agreements if self._fails_on_blank(label)]:
            which = "the model" if len(failing) == len(self.agreements) else ", ".join(failing)
            failures.append(
                f"{which} counts {max(self.on_blank.values()):.1f} objects on a blank frame, as a "
                "covered camera sends. Train on some black and white frames with empty labels too."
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

    def _fails_on_blank(self, label: str) -> bool:
        return not self.on_blank[label] < _MOST_ON_BLANK  # so that a NaN fails too
