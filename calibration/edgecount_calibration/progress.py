"""Telling a caller how far a long step has come. How to show that is the caller's business."""

from collections.abc import Callable

Progress = Callable[[str, float], None]  # takes a step's title, and the share of it that is done


def silent(title: str, done: float) -> None:
    """For a caller that does not ask."""


class Step:
    """One long step, whose work is `total` in any unit."""

    def __init__(self, progress: Progress, title: str, total: float) -> None:
        self._progress, self._title, self._total, self._done = progress, title, total, 0.0
        progress(title, 0.0)

    def advance(self, work: float = 1) -> None:
        self._done += work
        self._progress(self._title, min(self._done / self._total, 1.0))
