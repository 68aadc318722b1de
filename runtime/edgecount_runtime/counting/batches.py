"""Counting a list of files with every thread at work.

Threads that share one small image wait for each other at every layer, and stand idle while it is
read out. So for a long list of small files each thread gets an engine and files of its own.
Otherwise the next file is prefetched: decoded while the one before is counted.
"""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from queue import SimpleQueue
from typing import NamedTuple

import numpy as np

from edgecount_runtime.counting.counter import Counter
from edgecount_runtime.counting.pipeline import Pipeline, State, Wanted
from edgecount_runtime.detection.budget import ROOMY
from edgecount_runtime.detection.result import Result
from edgecount_runtime.errors import BudgetError, ImageError
from edgecount_runtime.images.opening import OpenedImage, is_geotiff, open_image
from edgecount_runtime.images.sources import Source
from edgecount_runtime.system.memory import MIB
from edgecount_runtime.system.options import PathName, wrong_argument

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
    counter: Counter, files: Sequence[PathName | FileJob], objects: bool = True
) -> Iterator[Result | ImageError]:
    """Yield each file's result in order, or the error that kept it from being counted.

    Args:
        counter: From `load`. All of its threads are kept at work.
        files: Each image's path, or a FileJob where a picture or a density map is to be written.
        objects: As for `Counter.count`.
    """
    if not isinstance(files, list | tuple) or not all(
        isinstance(file, str | os.PathLike | FileJob) for file in files
    ):
        raise wrong_argument("files", "a list of paths", files)
    jobs = [file if isinstance(file, FileJob) else FileJob(Path(file)) for file in files]
    done = 0
    if (workers := _workers(counter, jobs)) > 1:
        done = yield from _side_by_side(counter, jobs, workers, objects)
    rest = jobs[done:]
    for job, count in zip(rest, _prefetched(counter, [job.path for job in rest]), strict=True):
        try:
            yield count(Wanted(job.heatmap, job.density, objects=objects))
        except ImageError as error:
            yield error


def _workers(counter: Counter, jobs: Sequence[FileJob]) -> int:
    """As many as the budget holds and the threads divide among."""
    pool, threads = counter.model.pool, counter.engine.spec.threads
    if threads == 1 or len(jobs) < _FEWEST_FILES or not all(map(_is_small, jobs)):
        return 1
    divisors = (parts for parts in range(threads, 1, -1) if threads % parts == 0)
    room = counter.budget.room
    return next((n for n in divisors if room - pool.split_overhead(n) >= n * _LEAST_SHARE), 1)


def _is_small(job: FileJob) -> bool:
    path = job.path
    if not path.is_file():
        return True  # its error takes no time
    return path.suffix.lower() in _SMALL_FORMATS and path.stat().st_size <= _LARGEST_FILE


@contextmanager
def _split(counter: Counter, parts: int) -> Iterator[list[Counter]]:
    """Counters like this one, each with an engine and a share of the budget to itself."""
    model, budget, zones = counter.model, counter.budget, counter.zones
    others = budget.room - int((budget.room - model.pool.split_overhead(parts)) / parts)
    with model.pool.split(parts) as engines:
        # Zones remember how they last lay on an image, so each thread needs its own.
        options = [replace(counter.options, zones=zones and replace(zones)) for _ in engines]
        yield [
            Counter(model.on(engine), budget.holding(others), own)
            for engine, own in zip(engines, options, strict=True)
        ]


def _side_by_side(
    counter: Counter, jobs: Sequence[FileJob], workers: int, objects: bool
) -> Generator[Result | ImageError, None, int]:
    """Stops at a file that needs more than a worker's share, and returns how many were done."""
    idle: SimpleQueue[Counter] = SimpleQueue()

    def count(job: FileJob) -> Result | ImageError | None:
        worker = idle.get()
        try:
            return worker.count(job.path, heatmap=job.heatmap, objects=objects)
        except BudgetError:
            return None
        except ImageError as error:
            return error
        finally:
            idle.put(worker)

    done, waiting = 0, iter(jobs)
    with _split(counter, workers) as counters, ThreadPoolExecutor(workers) as pool:
        for each in counters:
            idle.put(each)
        running: deque[Future[Result | ImageError | None]] = deque()
        try:
            while done < len(jobs):
                # The first goes alone, since zones that name no size take on that image's.
                more = islice(waiting, 2 * workers - len(running) if done else 1)
                running.extend(pool.submit(count, job) for job in more)
                if (outcome := running.popleft().result()) is None:
                    break
                done += 1
                yield outcome
        finally:
            for future in running:
                future.cancel()
    return done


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


def _prefetched(counter: Counter, paths: Sequence[Path]) -> Iterator[Callable[[Wanted], Result]]:
    """A call that counts each file, or raises its ImageError. Make each before taking the next."""
    pipeline = Pipeline(counter.model, counter.budget, counter.options, State())
    room = _room_to_prefetch(counter)
    if len(paths) < 2 or not room or any(map(is_geotiff, paths)):
        yield from (partial(pipeline.count, path, "rgb", str(path)) for path in paths)
        return
    with ThreadPoolExecutor(1) as reader:
        upcoming: Future[tuple[OpenedImage, bool]] | None = None
        for index, path in enumerate(paths):
            reading, upcoming = upcoming or reader.submit(_read, counter, path, room), None
            try:
                opened, decoded = reading.result()
            except ImageError as error:
                yield partial(_raise, error)
                continue
            # A large image gets the whole budget, so nothing is read beside it.
            if decoded and index + 1 < len(paths):
                upcoming = reader.submit(_read, counter, paths[index + 1], room)
            budget = counter.budget.holding(room if upcoming else 0)
            yield partial(replace(pipeline, budget=budget).count_opened, opened)


def _room_to_prefetch(counter: Counter) -> int:
    """What may go to reading the next image meanwhile, and still leave room for good tiles."""
    spec, room = counter.engine.spec, counter.budget.room
    return room // 5 if spec.tile is None and spec.threads > 1 and room >= ROOMY else 0


def _read(counter: Counter, path: Path, room: int) -> tuple[OpenedImage, bool]:
    with open_image(path, counter.scaling) as opened:
        source = opened.source()
        if source.memory(source.width, source.height) > room:
            return opened, False
        if source.needs_opencv:
            counter.budget.load_opencv()
        decoded = _Decoded(source)

        def make_source(factor: float) -> Source:
            return decoded if factor == opened.scale.factor else opened.source(factor)

        return replace(opened, make_source=make_source), True


def _raise(error: ImageError, wanted: Wanted) -> Result:
    raise error
