"""One engine for several cameras, each of which counts in a thread of its own."""

import math
import threading
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from edgecount_runtime.backends.base import Engine, Fill, Outputs
from edgecount_runtime.counting.counter import Counter


@dataclass(eq=False)
class _Tile:
    pixels: np.ndarray
    is_near: bool
    outputs: "Future[Outputs]" = field(default_factory=Future)


class SharedEngine:
    """Runs the cameras' tiles in the order they come. Those of one shape go in a single run, which
    lets a GPU batch them.

    Attributes:
        room: The bytes that the engine may use for tiles.
    """

    def __init__(self, counter: Counter, room: float) -> None:
        self.counter, self.engine = counter, counter.engine
        grid, tile = counter.bundle.manifest.grid, self.engine.spec.tile
        shortest = min(grid.useful_sides(1 << 20).values())
        side = grid.fit(tile, tile) if tile else shortest
        least = self.memory(side, side)
        self._least = least if math.isfinite(least) else 0
        self.room = max(room, self._least)
        self._waiting: list[_Tile] = []
        self._changed, self._closed = threading.Condition(), False
        self._worker = threading.Thread(target=self._work, name="edgecount-engine", daemon=True)

    def __enter__(self) -> None:
        self.engine.alternating = True
        self._worker.start()

    def __exit__(self, *error: object) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify()
        self._worker.join()
        self.engine.alternating = False

    def memory(self, width: int, height: int) -> float:
        return self.engine.memory(width, height) + self.counter.model.pool.spare_memory

    def infer(self, pixels: np.ndarray, is_near: bool) -> Outputs:
        tile = _Tile(pixels, is_near)
        with self._changed:
            self._waiting.append(tile)
            self._changed.notify()
        return tile.outputs.result()

    def _work(self) -> None:
        while tiles := self._next_tiles():
            try:
                self._run(tiles)
            except Exception as error:  # raised again in each camera's thread
                for tile in tiles:
                    if not tile.outputs.done():
                        tile.outputs.set_exception(error)

    def _next_tiles(self) -> list[_Tile]:
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or self._closed)
            alike = [t for t in self._waiting if t.pixels.shape == self._waiting[0].pixels.shape]
            self._waiting = [tile for tile in self._waiting if tile not in alike]
        return alike

    def _run(self, tiles: list[_Tile]) -> None:
        height, width = tiles[0].pixels.shape[:2]
        fills = [partial(np.copyto, src=tile.pixels) for tile in tiles]
        with self.counter.model.lock:
            free = self.room - self.memory(width, height) - self._least
            companion = self.engine.companion(free) if tiles[0].is_near else None
            engine = companion[0] if companion else self.engine
            engine.expect(width, height, len(tiles))
            for tile, maps in zip(tiles, engine.run(width, height, fills), strict=True):
                tile.outputs.set_result({name: values.copy() for name, values in maps.items()})


class CameraEngine(Engine):
    """What one camera's counter takes for its engine."""

    def __init__(self, shared: SharedEngine, is_near: bool = False) -> None:
        super().__init__(shared.engine.spec)
        self._shared, self._is_near = shared, is_near

    def memory(self, width: int, height: int) -> float:
        if self._shared.memory(width, height) > self._shared.room:
            return math.inf
        manifest = self.spec.manifest
        return (3 + 4 * sum(manifest.channels.values()) / manifest.stride**2) * width * height

    def companion(self, room: float) -> tuple[Engine, float]:
        return CameraEngine(self._shared, is_near=True), 0

    def run(self, width: int, height: int, fills: Iterable[Fill]) -> Iterator[Outputs]:
        pixels = np.empty((height, width, 3), np.uint8)
        for fill in fills:
            fill(pixels)
            yield self._shared.infer(pixels, self._is_near)
