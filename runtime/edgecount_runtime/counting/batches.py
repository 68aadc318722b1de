"""Counting a list of files with every thread at work.

Threads that share one small image wait for each other at every layer, and stand idle while it is
read out. So for a long list of small files each thread gets an engine and files of its own.
Otherwise the next file is prefetched: decoded while the one before is counted.
"""

import os
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from queue import SimpleQueue
from typing import NamedTuple, Protocol

import numpy as np

from edgecount_runtime.counting.counter import Counter
from edgecount_runtime.detection.result import Result
from edgecount_runtime.errors import BudgetError, EdgecountError, ImageError
from edgecount_runtime.images.opening import OpenedImage, is_geotiff, open_image
from edgecount_runtime.images.scale import Scale
from edgecount_runtime.images.sources import Source
from edgecount_runtime.system.arguments import PathName
from edgecount_runtime.system.memory import MIB

_FEWEST_FILES = 24  # with fewer, starting the engines takes longer than they save
_LARGEST_FILE = 12 * MIB
_SMALL_FORMATS = (".jpg", ".jpeg", ".png", ".webp")
_LEAST_SHARE = 96 * MIB  # room for a Full HD frame in a tile or two


class FileJob(NamedTuple):
    """An image's `path`, and the `heatmap` and `density` that `Counter.count` is to write."""

    path: Path
    heatmap: Path | None = None
    density: Path | None = None


def count_each(
    counter: Counter, files: Sequence[PathName | FileJob]
) -> Iterator[Result | ImageError]:
    """Yield each file's result in order, or the error that kept it from being counted.

    Args:
        counter: From `load`. All of its threads are kept at work.
        files: Each image's path, or a FileJob where a picture or a density map is to be written.
    """
    if not isinstance(files, list | tuple) or not all(
        isinstance(file, str | os.PathLike | FileJob) for file in files
    ):
        raise EdgecountError(f"`files` must be a list of paths, not {files!r:.60}")
    jobs = [file if isinstance(file, FileJob) else FileJob(Path(file)) for file in files]
    done = 0
    if (workers := _workers(counter, jobs)) > 1:
        done = yield from _side_by_side(counter, jobs, workers)
    rest = jobs[done:]
    for job, count in zip(rest, _prefetched(counter, [job.path for job in rest]), strict=True):
        try:
            yield count(heatmap=job.heatmap, density=job.density)
        except ImageError as error:
            yield error


def _workers(counter: Counter, jobs: Sequence[FileJob]) -> int:
    """As many as the budget holds and the threads divide among."""
    engine, threads = counter.engine, counter.engine.spec.threads
    # A share of the budget may mean other tiles, which an inexact model would show in its counts.
    exact = counter.bundle.manifest.exact
    if threads == 1 or not exact or len(jobs) < _FEWEST_FILES or not all(map(_is_small, jobs)):
        return 1
    divisors = (parts for parts in range(threads, 1, -1) if threads % parts == 0)
    room = counter.budget.room
    return next((n for n in divisors if room - engine.split_overhead(n) >= n * _LEAST_SHARE), 1)


def _is_small(job: FileJob) -> bool:
    path = job.path
    if not path.is_file():
        return True  # its error takes no time
    return path.suffix.lower() in _SMALL_FORMATS and path.stat().st_size <= _LARGEST_FILE


@contextmanager
def _split(counter: Counter, parts: int) -> Iterator[list[Counter]]:
    """Counters like this one, each with an engine and a share of the budget to itself."""
    engine, budget = counter.engine, counter.budget
    share = int((budget.room - engine.split_overhead(parts)) / parts)
    with engine.split(parts) as engines:
        yield [counter.on(part, budget.holding(budget.room - share)) for part in engines]


def _side_by_side(
    counter: Counter, jobs: Sequence[FileJob], workers: int
) -> Generator[Result | ImageError, None, int]:
    """Stops at a file that needs more than a worker's share, and returns how many were done."""
    idle: SimpleQueue[Counter] = SimpleQueue()

    def count(job: FileJob) -> Result | ImageError | None:
        worker = idle.get()
        try:
            return worker.count(job.path, heatmap=job.heatmap)
        except BudgetError:
            return None
        except ImageError as error:
            return error
        finally:
            idle.put(worker)

    done, waiting = 0, iter(jobs)
    with _split(counter, workers) as views, ThreadPoolExecutor(workers) as pool:
        for view in views:
            idle.put(view)
        running: deque[Future[Result | ImageError | None]] = deque()
        try:
            while done < len(jobs):
                more = islice(waiting, 2 * workers - len(running))
                running.extend(pool.submit(count, job) for job in more)
                if (outcome := running.popleft().result()) is None:
                    break
                done += 1
                yield outcome
        finally:
            for future in running:
                future.cancel()
    return done


class _CountFile(Protocol):
    """Counts one file, or raises its ImageError."""

    def __call__(self, *, heatmap: Path | None, density: Path | None) -> Result: ...


class _Decoded(Source):
    """All of another source's pixels, so that no libvips region outlives its thread's work."""

    def __init__(self, source: Source) -> None:
        self.name, self.has_alpha = source.name, source.has_alpha
        super().__init__(source.original_width, source.original_height, source.scale)
        self._pixels = source.whole()

    @property
    def needs_opencv(self) -> bool:
        return False

    def finish(self) -> None:
        """The other source has said what there was to say."""

    def memory(self, tile_width: int, tile_height: int) -> float:
        return self._pixels.nbytes

    def window(self, left: int, top: int, width: int, height: int) -> np.ndarray:
        return self._pixels[top : top + height, left : left + width]


def _prefetched(counter: Counter, paths: Sequence[Path]) -> Iterator[_CountFile]:
    """A call that counts each file. Make each before taking the next."""
    room = counter.spare_memory
    if len(paths) < 2 or not room or any(map(is_geotiff, paths)):
        yield from (partial(counter.count, path) for path in paths)
        return
    with ThreadPoolExecutor(1) as reader:
        upcoming: Future[tuple[OpenedImage, Scale, bool]] | None = None
        for index, path in enumerate(paths):
            reading, upcoming = upcoming or reader.submit(_read, counter, path, room), None
            try:
                opened, scale, decoded = reading.result()
            except ImageError as error:
                yield partial(_raise, error)
                continue
            # A large image gets the whole budget, so nothing is read beside it.
            if decoded and index + 1 < len(paths):
                upcoming = reader.submit(_read, counter, paths[index + 1], room)
            yield partial(counter.holding(room if upcoming else 0).count_opened, opened, scale)


def _read(counter: Counter, path: Path, room: int) -> tuple[OpenedImage, Scale, bool]:
    with open_image(path, counter.scaling) as opened:
        scale = opened.scale
        source = opened.source()
        if source.memory(source.width, source.height) > room:
            return opened, scale, False
        if source.needs_opencv:
            counter.load_opencv()
        decoded = _Decoded(source)

        def make_source(factor: float) -> Source:
            return decoded if factor == scale.factor else opened.source(factor)

        return replace(opened, make_source=make_source), scale, True


def _raise(error: ImageError, *, heatmap: Path | None, density: Path | None) -> Result:
    raise error
