"""Stages that write a file for each frame, and never over those of an earlier run."""

import logging
from collections.abc import Sequence
from pathlib import Path

from edgecount_runtime.analytics.stages import FrameResult, Stage
from edgecount_runtime.bundle import Bundle
from edgecount_runtime.images import as_bgr
from edgecount_runtime.outputs.disk import Storage, dates
from edgecount_runtime.outputs.heatmap import MOST_PIXELS, HeatMap
from edgecount_runtime.outputs.points import PointsWriter
from edgecount_runtime.system import MIB
from edgecount_runtime.video.frames import Frame

log = logging.getLogger(__name__)


class FileStage(Stage):
    """Writes under the disk policy. A frame that it leaves out has its `name` in `unwritten`."""

    name: str

    def __init__(self, storage: Storage) -> None:
        self._storage = storage

    def memory(self, width: int, height: int) -> int:
        return MIB  # the storage's ledger

    def update(self, seen: FrameResult) -> None:
        if not (self._storage.is_ready() and self._storage.store(lambda: self.write(seen))):
            seen.keys.setdefault("unwritten", []).append(self.name)
            self.pause()

    def pause(self) -> None:
        """A frame has been left out, and more may be."""

    def write(self, seen: FrameResult) -> Sequence[Path]:
        """Returns the files that it has made or added to."""
        raise NotImplementedError

    def close(self) -> None:
        self._storage.close()


class HeatMapFiles(FileStage):
    """Writes a heat map of each frame. `cap` is as for `Storage`."""

    name = "heatmap"

    def __init__(self, folder: Path, cap: int | None, licence: str) -> None:
        super().__init__(Storage(folder, self.name, cap))
        self._folder, self._names = folder, _FrameNames(folder, ".heatmap.jpg")
        self._licence = licence

    def memory(self, width: int, height: int) -> int:
        return 3 * width * height + 8 * min(width * height, MOST_PIXELS) + 2 * MIB

    def write(self, seen: FrameResult) -> list[Path]:
        path = self._folder / f"{self._names.of(seen.frame)}.heatmap.jpg"
        heatmap = HeatMap.of_frame(as_bgr(seen.frame.pixels, seen.pixel_format), seen.result)
        heatmap.save(path, seen.result, self._licence, seen.lines)
        return [path]


class PointFiles(FileStage):
    """Writes each frame's objects as labels. `overwrite` lets it replace an earlier run's."""

    name = "points"

    def __init__(
        self, folder: Path, bundle: Bundle, overwrite: bool = False, cap: int | None = None
    ) -> None:
        super().__init__(Storage(folder, self.name, cap))
        self._writer = PointsWriter(folder, bundle, overwrite)
        self._names = _FrameNames(folder, ".csv", overwrite)

    def write(self, seen: FrameResult) -> list[Path]:
        return self._writer.write(self._names.of(seen.frame), seen.result)


class _FrameNames:
    """Frames' numbers, in the folder itself, or in a dated one if another run has used that."""

    def __init__(self, folder: Path, suffix: str, overwrite: bool = False) -> None:
        self._folder, self._suffix, self._overwrite, self._run = folder, suffix, overwrite, ""
        self._is_used = any(folder.glob("[0-9]" * 6 + "*" + suffix))

    def of(self, frame: Frame) -> str:
        name = f"{frame.number:06d}"
        taken = self._is_used or (self._folder / (self._run + name + self._suffix)).exists()
        if taken and not self._overwrite:
            run = next(date for date in dates() if not (self._folder / date).exists())
            self._run, self._is_used = f"{run}/", False
            log.info("%s holds another run's files, so these go to %s in it", self._folder, run)
        return self._run + name
