"""Counting a list of files, where each small one is decoded while the one before is counted."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Protocol

import numpy as np

from edgecount_runtime.counter import Counter
from edgecount_runtime.errors import ImageError
from edgecount_runtime.images.opening import OpenedImage, is_geotiff, open_image
from edgecount_runtime.images.scale import Scale
from edgecount_runtime.images.sources import Source
from edgecount_runtime.result import Result


class CountFile(Protocol):
    """Counts one file, or raises its ImageError."""

    def __call__(self, *, heatmap: Path | None, density: Path | None) -> Result: ...


class _Decoded(Source):
    """All of another source's pixels, so that no libvips region outlives its thread's work."""

    def __init__(self, source: Source) -> None:
        self.name, self.has_alpha = source.name, source.has_alpha
        super().__init__(source.original_width, source.original_height, source.scale)
        self._pixels = source.whole()

    def finish(self) -> None:
        """The other source has said what there was to say."""

    def memory(self, tile_width: int, tile_height: int) -> float:
        return self._pixels.nbytes

    def window(self, left: int, top: int, width: int, height: int) -> np.ndarray:
        return self._pixels[top : top + height, left : left + width]


def prefetched(counter: Counter, paths: Sequence[Path]) -> Iterator[CountFile]:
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
        if source.is_resized:
            counter.load_opencv()
        decoded = _Decoded(source)

        def make_source(factor: float) -> Source:
            return decoded if factor == scale.factor else opened.source(factor)

        return replace(opened, make_source=make_source), scale, True


def _raise(error: ImageError, *, heatmap: Path | None, density: Path | None) -> Result:
    raise error
