"""What the review page needs of the things that it corrects."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Protocol

import msgspec

from edgecount.apps.reports import Correction
from edgecount.apps.studio.history import Change

Json = dict[str, Any]


class Judge(msgspec.Struct, tag=True):
    """With no verdict, it takes a correction back."""

    key: str
    verdict: Literal["accepted", "rejected"] | None
    class_name: str | None = msgspec.field(name="class", default=None)

    @property
    def correction(self) -> Correction | None:
        return self.verdict and Correction(self.verdict, self.class_name)

    def title(self, what: str) -> str:
        if self.verdict == "accepted":
            return f"accepting {what}" + (f" as {self.class_name}" if self.class_name else "")
        return f"rejecting {what}" if self.verdict else f"taking back the correction of {what}"


@dataclass(frozen=True)
class OneCorrection:
    """The `Part` that a command changes. The whole file would be too large to keep at each step."""

    snapshot: Callable[[], Any]
    restore: Callable[[Any], Any]


class Subject(Protocol):
    work: str  # names what is corrected
    output: Path  # the folder of the files that follow the corrections
    pause: float  # the seconds without a change after which they are written

    def listing(self) -> Json:
        """What no command changes. Its `items` come with the doubtful first."""

    def state(self) -> Json:
        """The `marks` of the corrected items, the totals, and the `edition` of the listing."""

    def change(self, command: Json) -> Change: ...

    def picture(self, name: str) -> bytes | None: ...

    def is_stale(self) -> bool:
        """Whether the files are behind the corrections, as after a kill."""

    def write(self) -> None:
        """Write the files. Commands go on meanwhile, in other threads."""
