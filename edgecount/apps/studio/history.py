"""Commands that change stored work, one at a time, and the one history that undoes them."""

import threading
from collections import OrderedDict, deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Protocol

from edgecount_runtime import EdgecountError

Place = dict[str, Any]  # where a page must look to see a change

_MOST_STEPS, _MOST_RECEIPTS = 500, 2000


class StaleError(EdgecountError):
    """Something else has changed what a command was meant for."""


class Part(Protocol):
    """A piece of stored work, such as one image's labels."""

    def snapshot(self) -> Any:
        """All that is stored now. Snapshots are equal if nothing has changed between them."""

    def restore(self, snapshot: Any) -> None:
        """Store that again."""


@dataclass(frozen=True)
class Change:
    """What a command does. `make` alters `part` alone, and an EdgecountError refuses it."""

    title: str  # completes "Undo …"
    part: Part
    make: Callable[[], object]
    place: Place


@dataclass(frozen=True)
class _Step:
    change: Change
    before: Any
    after: Any


class History:
    """Every change is on the disk before its call returns. Hold `lock` to read between changes."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self._past: deque[_Step] = deque(maxlen=_MOST_STEPS)
        self._future: deque[_Step] = deque()
        self._receipts: OrderedDict[str, Place] = OrderedDict()

    def once(self, receipt: str, action: Callable[[], Place]) -> Place:
        """A page that got no answer sends its command again, and it must not be done twice."""
        with self.lock:
            if receipt not in self._receipts:
                self._receipts[receipt] = action()
                if len(self._receipts) > _MOST_RECEIPTS:
                    self._receipts.popitem(last=False)
            return self._receipts[receipt]

    def do(self, change: Change) -> Place:
        with self.lock:
            before = change.part.snapshot()
            _wholly(change.part, before, change.make)
            if (after := change.part.snapshot()) != before:
                self._past.append(_Step(change, before, after))
                self._future.clear()
            return change.place

    def undo(self) -> Place:
        return self._step(self._past, self._future, "undo")

    def redo(self) -> Place:
        return self._step(self._future, self._past, "redo")

    def describe(self) -> dict[str, str | None]:
        """The titles of what `undo` and `redo` would act on."""
        ways = {"undo": self._past, "redo": self._future}
        return {way: steps[-1].change.title if steps else None for way, steps in ways.items()}

    def _step(self, source: deque[_Step], target: deque[_Step], way: str) -> Place:
        with self.lock:
            if not source:
                raise EdgecountError(f"there is nothing to {way}")
            step = source[-1]
            now, wanted = (step.after, step.before) if way == "undo" else (step.before, step.after)
            part = step.change.part
            if part.snapshot() != now:
                source.pop()  # or it would bar the way to the steps behind it
                raise StaleError(
                    f"cannot {way} {step.change.title}, since another program has changed the "
                    "file; its version stays"
                )
            _wholly(part, now, lambda: part.restore(wanted))
            target.append(source.pop())
            return step.change.place


def _wholly(part: Part, before: Any, action: Callable[[], object]) -> None:
    """A part may be several files, and the disk may fill up between them."""
    try:
        action()
    except Exception:
        with suppress(OSError, EdgecountError):
            if part.snapshot() != before:
                part.restore(before)
        raise
