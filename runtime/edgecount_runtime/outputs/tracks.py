"""Each track's detections as CSV, in pixels and in metres."""

import csv
import logging
import math
import os
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from edgecount_runtime.analytics import Paths, Tracks
from edgecount_runtime.analytics.speeds import REACH, RecentMotions
from edgecount_runtime.analytics.stages import FrameResult
from edgecount_runtime.outputs.disk import Storage, dates
from edgecount_runtime.outputs.frame_files import FileStage
from edgecount_runtime.outputs.text import spreadsheet_text
from edgecount_runtime.system import check_writable_file, flush
from edgecount_runtime.system.times import iso_time
from edgecount_runtime.video import Gap

log = logging.getLogger(__name__)

COLUMNS = (
    *("frame", "time", "elapsed", "track", "class", "x", "y", "width", "height"),
    *("east", "north", "speed"),
)
_PARTS_IN_CAP = 16


class _Held(NamedTuple):
    number: int
    time: float
    elapsed: float
    found: Tracks


class TrackFile(FileStage):
    """Writes a frame's rows once the frames after it have had their say in its speeds.

    If `path` exists, and is not to be replaced, the file has a date in its name. So has each
    further part under a `cap`, which is as for `Storage`.
    """

    name, every_frame = "tracks", True

    def __init__(
        self, path: Path, classes: Sequence[str], overwrite: bool, cap: int | None
    ) -> None:
        check_writable_file(path)
        super().__init__(Storage(path.parent, path.name, cap, grows=True))
        self._path, self._overwrite, self._cap = path, overwrite, cap
        self._classes = [spreadsheet_text(name) for name in classes]
        self._part: Path | None = None
        self._held: deque[_Held] = deque()
        self._confirmed: dict[int, tuple[float, int]] = {}  # each track's last time, and its class
        self._paths, self._motions = Paths(), RecentMotions()

    def update(self, seen: FrameResult) -> None:
        frame = seen.frame
        if (tracks := seen.tracks) is not None and seen.paths is not None:
            found = tracks[np.isfinite(tracks.box[:, 0])]
            self._held.append(_Held(frame.number, frame.time, frame.elapsed, found))
            self._paths, found = seen.paths, found[found.confirmed]
            for track, class_id in zip(found.id.tolist(), found.class_id.tolist(), strict=True):
                self._confirmed[track] = frame.elapsed, class_id
        super().update(seen)
        self._drop(frame.elapsed - REACH)  # those that could not be written

    def write(self, seen: FrameResult) -> list[Path]:
        return self._write(seen.frame.elapsed - REACH)

    def reset(self, gap: Gap) -> None:
        self.finish()

    def finish(self) -> None:
        if self._held and self._storage.is_ready():
            self._storage.store(lambda: self._write(math.inf))

    def checkpoint(self) -> object:
        length = 0
        if self._part and self._part.exists():
            flush(self._part)
            length = self._part.stat().st_size
        return self._part, length, self._held, self._confirmed, self._paths, self._motions

    def resume(self, saved: Any) -> None:
        self._part, length, self._held, self._confirmed, self._paths, self._motions = saved
        if self._part and self._part.exists():
            os.truncate(self._part, length)

    def _write(self, until: float) -> list[Path]:
        part = self._part = self._next_part()
        with part.open("a", newline="", encoding="utf-8") as file:
            writer = csv.writer(file, lineterminator="\n")
            if not file.tell():
                writer.writerow(COLUMNS)
            while self._held and self._held[0].elapsed <= until:
                writer.writerows(self._rows(self._held.popleft()))
        return [part]

    def _drop(self, until: float) -> None:
        while self._held and self._held[0].elapsed <= until:
            self._held.popleft()
        self._confirmed = {n: last for n, last in self._confirmed.items() if last[0] > until}

    def _next_part(self) -> Path:
        path, part = self._path, self._part
        if part is None and self._overwrite:
            path.unlink(missing_ok=True)
        is_full = (
            part and self._cap and part.exists() and part.stat().st_size > self._cap / _PARTS_IN_CAP
        )
        if part and not is_full:
            return part
        names = chain([] if part else [path], (path.with_stem(f"{path.stem}.{d}") for d in dates()))
        new = next(name for name in names if not name.exists())
        if part is None and new != path:
            log.info("%s exists, so the tracks go to %s", path, new.name)
        return new

    def _rows(self, held: _Held) -> Iterator[list[object]]:
        found = held.found[np.isin(held.found.id, list(self._confirmed))]
        head = [held.number, iso_time(held.time), round(held.elapsed, 6)]
        low, high = found.box[:, :2], found.box[:, 2:]
        boxes = np.hstack([(low + high) / 2, high - low]).round(1).tolist()
        motions = self._motions.at(self._paths, found.id.tolist(), held.elapsed)
        for track, box, motion in zip(found.id.tolist(), boxes, motions, strict=True):
            ground: list[float | None] = [None] * 3
            if motion:
                place = motion.place + motion.velocity * (held.elapsed - motion.time)
                ground = [*place.round(2).tolist(), motion.speed]
            yield [*head, track, self._classes[self._confirmed[track][1]], *box, *ground]
