"""Where a run owns its file of records or its store, a recording's count goes on after a kill."""

import hashlib
import json
import logging
import os
import sys
import threading
import time
from collections.abc import Callable, Generator, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import BinaryIO

import msgspec

from edgecount_runtime.analytics.stages import Stage
from edgecount_runtime.counting.counter import Counter
from edgecount_runtime.detection.result import Record
from edgecount_runtime.errors import EdgecountError
from edgecount_runtime.store import StoreReader
from edgecount_runtime.streams.checkpoints import Checkpoint, CheckpointFile, RunState, code_digest
from edgecount_runtime.streams.options import WatchOptions
from edgecount_runtime.streams.progress import duration
from edgecount_runtime.system.files import check_writable_file, writing
from edgecount_runtime.video import Frame, Gap, VideoSource

log = logging.getLogger(__name__)

Items = Generator[Frame | Gap, None, None]
Records = Generator[Record, None, None]

_EVERY = 10.0  # seconds of work between checkpoints
_STORE_LAG = 61.0  # seconds of a recording; a store notes how far it has come once a minute
_TAIL = 256  # bytes by which a file is known again
_SAMPLED_AT = 1 << 20  # bytes; past the header, and before any room that was never filled
_NOT_OF_THE_JOB = ("stop", "stages", "overwrite", "output", "timeout", "max_disk", "serve", "keep")


def _job_digest(counter: Counter, feed: VideoSource, options: WatchOptions) -> str:
    """The same for two runs that would give the same records, wherever the card is mounted."""
    chosen = msgspec.structs.asdict(options)
    job = (
        {name: value for name, value in chosen.items() if name not in _NOT_OF_THE_JOB},
        [type(stage).__name__ for stage in options.stages],
        [(path.name, path.stat().st_size) for path in feed.files if path.exists()],
        [_sample(path) for path in feed.files[:1] + feed.files[-1:]],
        feed.clock and feed.clock.start,
        counter.describe(),
        vars(counter.options) | {"zones": counter.zones and counter.zones.to_geojson()},
    )
    return hashlib.sha256(json.dumps(job, default=str).encode()).hexdigest()


def _sample(path: Path) -> bytes:
    """Some recorders give each card's files the same names and sizes."""
    with suppress(OSError), path.open("rb") as file:
        return _tail(file, min(path.stat().st_size // 2, _SAMPLED_AT))
    return b""


def as_first_named(counter: Counter, feed: VideoSource, options: WatchOptions) -> VideoSource:
    """A count that goes on keeps its records' `source`, or a report would show two cameras."""
    last = CheckpointFile(Path(options.output or ""), "").read()
    goes_on = last and last.state and last.job == _job_digest(counter, feed, options)
    return replace(feed, name=os.fsdecode(last.source)) if last and goes_on else feed


class _Resumable:
    """`kept` are the objects that remember earlier frames, as `RunState` takes them."""

    def __init__(
        self,
        counter: Counter,
        feed: VideoSource,
        options: WatchOptions,
        kept: Sequence[object],
        stages: Sequence[Stage],
    ) -> None:
        self._path = Path(options.output or options.store or "")
        self._feed, self._overwrite = feed, options.overwrite
        self._job, self._code = _job_digest(counter, feed, options), code_digest()
        model = counter.model, counter.detector, counter.engine, counter.bundle, counter.budget
        self._state = RunState(kept, stages, (counter, *model, feed, options, options.stop))
        # A store may hold several recordings.
        self._checkpoints = CheckpointFile(self._path, "" if options.output else feed.name)

    def _restore(self, last: Checkpoint) -> bool:
        """Returns whether it could."""
        if not (last.state and last.job == self._job and last.code == self._code):
            return False
        log.info("%s: going on from %s", self._feed.name, duration(last.elapsed))
        self._state.restore(last.state)
        return True

    def _checkpointed(
        self, items: Items, stop: threading.Event, save: Callable[[bytes, float], None]
    ) -> Items:
        """When the next item is asked for, all the records of the last one have been written."""
        due = time.monotonic() + _EVERY
        with closing(items):
            for item in items:
                yield item
                is_due = time.monotonic() >= due or stop.is_set()
                if is_due and isinstance(item, Frame) and self._feed.files:
                    save(self._state.dump(), item.elapsed)
                    due = time.monotonic() + _EVERY


class StoredRun(_Resumable):
    """A recording's count whose records go only to a store, which replaces what comes again."""

    def records(
        self, count: Callable[[Items], Records], items: Items, stop: threading.Event
    ) -> Records:
        last, is_whole = self._checkpoints.read(), True

        def save(state: bytes = b"", elapsed: float = 0.0) -> None:
            if is_whole:
                new = Checkpoint(job=self._job, code=self._code, elapsed=elapsed, state=state)
                self._checkpoints.write(new)

        if self._overwrite or not (last and self._is_stored(last.elapsed) and self._restore(last)):
            save()
        with closing(count(self._checkpointed(items, stop, save))) as records:
            for record in records:
                yield record
                is_whole &= "store" not in record.get("unwritten", ())
        if not stop.is_set():
            save()

    def _is_stored(self, elapsed: float) -> bool:
        """The store may have been deleted since."""
        at = elapsed + (self._feed.clock.start if self._feed.clock else 0)
        with StoreReader(self._path) as store:
            streams = [each for each in store.streams() if each.name == self._feed.name]
        return any(each.start <= at + 1 and at <= each.end + _STORE_LAG for each in streams)


class RecordFile(_Resumable):
    """Writes a run's records as JSON Lines. A camera's are added to those of earlier runs."""

    def records(
        self, count: Callable[[Items], Records], items: Items, stop: threading.Event
    ) -> Records:
        """What `count` makes of the items that the file does not hold yet."""
        if self._path.suffix.lower() in (".csv", ".xlsx", ".html", ".mp4", ".mkv", ".avi"):
            raise EdgecountError(f"`output` holds JSON Lines; name it like {self._path.stem}.jsonl")
        check_writable_file(self._path)
        with writing(self._path, self._path):
            file = self._path.open("a+b", buffering=0)
        with file:
            self._lock(file)
            if not self._prepare(file):
                return
            items = self._checkpointed(items, stop, partial(self._save, file))
            with closing(count(items)) as records:
                for record in records:
                    self._write(file, json.dumps(record).encode() + b"\n")
                    yield record
            if self._feed.files and stop.is_set():
                log.info("%s: stopped; the same command goes on from here", self._feed.name)
            elif self._feed.files:
                self._save(file, finished=True)

    def _prepare(self, file: BinaryIO) -> bool:
        """Bring the file and the run to the last checkpoint. Returns whether anything is left."""
        path, length = self._path, file.seek(0, os.SEEK_END)
        if self._feed.reconnects and not self._overwrite:
            self._write(file, b"" if _tail(file, length)[-1:] in b"\n" else b"\n")  # after a kill
            return True
        last = self._checkpoints.read()
        is_ours = last and last.job == self._job and _tail(file, last.length) == last.tail
        if not (last and is_ours and self._feed.files):
            if length and not self._overwrite:
                raise EdgecountError(
                    f"{path} holds records of other files or settings; to go on with them, repeat "
                    "their command, or else name another file, or give `overwrite` to replace it"
                )
        elif last.finished and not self._overwrite:
            log.info("%s already holds the whole count; `overwrite` counts it again", path)
            return False
        elif self._restore(last):
            file.truncate(last.length)
            return True
        file.truncate(0)
        if self._feed.files:
            self._save(file)
        return True

    def _save(
        self, file: BinaryIO, state: bytes = b"", elapsed: float = 0.0, finished: bool = False
    ) -> None:
        with writing(self._path):
            os.fsync(file.fileno())  # or after a power cut the checkpoint could be ahead of it
        length = file.seek(0, os.SEEK_END)
        self._checkpoints.write(
            Checkpoint(
                job=self._job,
                code=self._code,
                source=os.fsencode(self._feed.name),
                length=length,
                tail=_tail(file, length),
                elapsed=elapsed,
                state=state,
                finished=finished,
            )
        )

    def _write(self, file: BinaryIO, data: bytes) -> None:
        with writing(self._path):
            while data:
                data = data[file.write(data) :]

    def _lock(self, file: BinaryIO) -> None:
        if sys.platform != "win32":
            import fcntl

            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise EdgecountError(
                    f"another run is writing {self._path}; wait for it, or name another file"
                ) from None


def _tail(file: BinaryIO, length: int) -> bytes:
    file.seek(max(length - _TAIL, 0))
    return file.read(min(length, _TAIL))
