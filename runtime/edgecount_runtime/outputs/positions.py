"""Stages that hand out each frame's positions."""

import os
from pathlib import Path

from edgecount_runtime.analytics.stages import FrameResult, Stage
from edgecount_runtime.counting.counter import Counter
from edgecount_runtime.outputs.points import PointsWriter


class PointKey(Stage):
    """Adds `points`, a list of x and y, to each record."""

    def update(self, seen: FrameResult) -> None:
        if seen.result.points is not None:
            seen.keys["points"] = seen.result.points.round(2).tolist()


class PointFiles(Stage):
    """Writes each frame's objects to a label file that is named after its number.

    Args:
        counter: The one that `watch` is given.
        folder: Where the files go.
        overwrite: Replace files that somebody may have corrected.
    """

    def __init__(
        self, counter: Counter, folder: str | os.PathLike[str], overwrite: bool = False
    ) -> None:
        counter.check_finds_points()
        self._writer = PointsWriter(Path(folder), counter.bundle, overwrite)

    def update(self, seen: FrameResult) -> None:
        self._writer.write(f"{seen.frame.number:06d}", seen.result)
