"""Stages that write a file for each frame, and never over those of an earlier run."""

import logging
from collections.abc import Sequence
from pathlib import Path

from edgecount_runtime.analytics.stages import FrameResult, Request, Stage
from edgecount_runtime.bundle import Bundle
from edgecount_runtime.outputs.disk import Storage, dates
from edgecount_runtime.outputs.points import PointsWriter
from edgecount_runtime.system import MIB
from edgecount_runtime.video.frames import Frame

log = logging.getLogger(__name__)


class FileStage(Stage):
    """Writes under the disk policy. A frame that it leaves out has its `name` in `unwritten`."""

    name: str

    def __init__(self, storage: Storage) -> None:
        self._storage, self._ready = storage, False

    def memory(self, width: int, height: int) -> int:
        return MIB  # the storage's ledger

    def prepare(self, frame: Frame, request: Request) -> None:
        self._ready = self._storage.is_ready()

    def update(self, seen: FrameResult) -> None:
        if not (self._ready and self._storage.store(lambda: self.write(seen))):
            seen.keys.setdefault("unwritten", []).append(self.name)

    def write(self, seen: FrameResult) -> Sequence[Path]:
        """Returns the files that it has made or added to."""
        raise NotImplementedError

    def close(self) -> None:
        self._storage.close()


class HeatMapFiles(FileStage):
    """Has each frame's heat map written as it is counted. `cap` is as for `Storage`."""

    name = "heatmap"

    def __init__(self, folder: Path, cap: int | None = None) -> None:
        super().__init__(Storage(folder, self.name, cap))
        self._folder, self._names = folder, _FrameNames(folder, ".heatmap.jpg")
        self._path = folder

    def prepare(self, frame: Frame, request: Request) -> None:
        super().prepare(frame, request)
        if self._ready:
            request.heatmap = self._path = self._folder / f"{self._names.of(frame)}.heatmap.jpg"

    def write(self, seen: FrameResult) -> list[Path]:
        return [self._path]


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
