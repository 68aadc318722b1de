"""Recomputing only what changed, for a camera that does not move.

A cell's outputs depend on no pixel beyond its halo. So a tile's maps are kept from frame to frame,
and where pixels changed, small windows are run and patched in. What is patched is exact. The rest
is as it was for pixels that differed by less than `_TOLERANCE`.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial

import cv2
import numpy as np

from edgecount_runtime.backends.base import Engine, Fill, Outputs, Shape
from edgecount_runtime.backends.pool import EnginePool
from edgecount_runtime.bundle.manifest import Manifest
from edgecount_runtime.detection.near import NEAR_SCALE
from edgecount_runtime.errors import EdgecountError
from edgecount_runtime.geometry.tiling import Grid, Span, Tile, round_up

_BLOCK = 8  # pixels a side whose mean is compared, which takes the noise down eight times
# Levels of 255 in Y, Cr and Cb. Video stores colour coarsely, so a block's is the noisier.
_TOLERANCE = (10, 15, 15)
_REFRESH_FRAMES = 60  # so that what creeps below the tolerance cannot leave a stale count
_CHANGE_SIDE = 128  # pixels: a change of this size needs one window
_MOST_PATCHED = 0.7  # of a tile's pixels; beyond it, the whole tile is less work
_MOST_OVERLAP = 2  # pixels in tiles for each one in the frame, up to which all tiles are kept


@dataclass
class _KeptTile:
    blocks: np.ndarray  # each block's mean, when the cells around it were last computed
    maps: Outputs
    age: int = 0


class KeptTiles:
    """One camera's last maps. They take at most `memory` bytes, for frames of this many pixels."""

    def __init__(self, manifest: Manifest, pixels: float, is_near: bool = False) -> None:
        if not manifest.exact:
            raise EdgecountError(
                "tiling is not exact for this model, so no part of a frame can be kept; "
                "drop `reuse`"
            )
        self._per_pixel = 3 / _BLOCK**2 + 4 * sum(manifest.channels.values()) / manifest.stride**2
        self._room = self.memory = int(self._per_pixel * _MOST_OVERLAP * max(pixels, 512**2))
        self.near: KeptTiles | None = None
        if manifest.near_pass and not is_near:
            self.near = KeptTiles(manifest, pixels * NEAR_SCALE**2, is_near=True)
            self.memory += self.near.memory + int(3 * pixels * NEAR_SCALE**2)  # its tile in hand
        # The near pass's tile is hardly larger than a window, so any change runs all of it.
        self.most_patched = 0 if is_near else _MOST_PATCHED
        self.tiles: list[_KeptTile] = []
        self.pixels = np.empty((0, 0, 3), np.uint8)  # the tile in hand
        # It only grows until a tile is run whole, since a change of shape costs an engine much.
        self.window: Shape = (0, 0)

    def before(self, pool: EnginePool) -> "ReusingEngine":
        return ReusingEngine(pool, self)

    def fit(self, width: int, height: int) -> int:
        """Get ready for tiles of this shape, and return how many can be kept."""
        if self.pixels.shape[:2] != (height, width):
            self.tiles, self.pixels = [], np.empty((height, width, 3), np.uint8)
        return int(self._room / (self._per_pixel * width * height))


class ReusingEngine(Engine):
    """Stands before an engine for one frame, and runs it only where the pixels have changed."""

    def __init__(self, pool: EnginePool, kept: KeptTiles) -> None:
        super().__init__(pool.engine.spec)
        self._pool, self._engine, self._kept = pool, pool.engine, kept
        self._grid, self._stride = self.spec.manifest.grid, self.spec.manifest.stride
        self._shares: list[float] = []

    @property
    def reused(self) -> float:
        """The share of the cells that were not computed again."""
        return float(np.mean(self._shares)) if self._shares else 0.0

    def memory(self, width: int, height: int) -> float:
        in_hand = 4.5 * width * height  # the tile, and its halvings
        if not self._kept.most_patched:
            return in_hand + self._engine.memory(width, height)
        window = self._largest(width, height)
        return in_hand + self._pool.memory_with_secondary((width, height), window)

    def companion(self, room: float) -> tuple[Engine, float]:
        assert self._kept.near
        engine, overhead = self._engine.companion(room) or (self._engine, 0)
        return self._kept.near.before(EnginePool(engine)), overhead + self._kept.pixels.nbytes

    def run(self, width: int, height: int, fills: Iterable[Fill]) -> Iterator[Outputs]:
        room = self._kept.fit(width, height)
        tiles, pixels = self._kept.tiles, self._kept.pixels
        for index, fill in enumerate(fills):
            fill(pixels)
            blocks = _block_means(pixels)
            if index < len(tiles) and self._patch(tiles[index], pixels, blocks):
                yield tiles[index].maps
                continue
            self._kept.window = (0, 0)
            self._engine.expect(width, height, 1)
            (maps,) = self._engine.run(width, height, [partial(_copy, pixels)])
            if index < room:
                copies = {name: values.copy() for name, values in maps.items()}
                tiles[index : index + 1] = [_KeptTile(blocks, copies)]
            self._shares.append(0.0)
            yield maps

    def _largest(self, width: int, height: int) -> Shape:
        """The largest window. A change reaches cells within a halo, which see one halo further."""
        side = round_up(4 * self._grid.halo + _CHANGE_SIDE, self._grid.alignment)
        return min(side, width), min(side, height)

    def _patch(self, kept: _KeptTile, pixels: np.ndarray, blocks: np.ndarray) -> bool:
        """Bring a tile's maps up to date, unless it is time or less work to run all of it."""
        kept.age += 1
        if kept.age >= _REFRESH_FRAMES:
            return False
        height, width = pixels.shape[:2]
        changed = cv2.inRange(cv2.absdiff(blocks, kept.blocks), (0, 0, 0), _TOLERANCE) == 0
        windows = self._windows(changed, (width, height))
        if windows is None:
            return False
        fresh = np.zeros((height // self._stride, width // self._stride), bool)
        for window, maps in zip(windows, self._run_windows(pixels, windows), strict=True):
            within = (window.y.core(self._stride), window.x.core(self._stride))
            target = tuple(
                slice(span.core_start // self._stride, span.core_stop // self._stride)
                for span in (window.y, window.x)
            )
            fresh[target] = True
            for name, values in maps.items():
                kept.maps[name][:, target[0], target[1]] = values[:, within[0], within[1]]
        if windows:
            kept.blocks[changed] = blocks[changed]
        self._shares.append(1 - np.count_nonzero(fresh) / fresh.size)
        return True

    def _windows(self, changed: np.ndarray, size: Shape) -> list[Tile] | None:
        """All of one shape, or None if they would be more work than they save."""
        grid, shape, windows = self._grid, self._kept.window, []
        for start, stop in _reaches(changed, grid, size, self._largest(*size)):
            first = (start - grid.halo).clip(0) // grid.alignment * grid.alignment
            needed = np.minimum(stop + grid.halo, size) - first
            sides = np.maximum(shape, needed).tolist()
            shape = (round_up(sides[0], grid.alignment), round_up(sides[1], grid.alignment))
            windows.append(start)
            if len(windows) * shape[0] * shape[1] > self._kept.most_patched * size[0] * size[1]:
                return None
        self._kept.window = shape
        return [
            Tile(_span(x, grid, size[0], shape[0]), _span(y, grid, size[1], shape[1]))
            for x, y in windows
        ]

    def _run_windows(self, pixels: np.ndarray, windows: list[Tile]) -> Iterator[Outputs]:
        if windows:
            engine, shape = self._pool.secondary(), self._kept.window
            engine.expect(*shape, len(windows))
            parts = (pixels[y.start : y.stop, x.start : x.stop] for x, y in windows)
            yield from engine.run(*shape, (partial(_copy, part) for part in parts))


def _copy(pixels: np.ndarray, buffer: np.ndarray) -> None:
    buffer[:] = pixels


def _block_means(pixels: np.ndarray) -> np.ndarray:
    """By halving, for which OpenCV has a path that is several times as fast."""
    for _ in range(_BLOCK.bit_length() - 1):
        half = (-(-pixels.shape[1] // 2), -(-pixels.shape[0] // 2))
        pixels = cv2.resize(pixels, half, interpolation=cv2.INTER_AREA)
    return cv2.cvtColor(pixels, cv2.COLOR_RGB2YCrCb)


def _reaches(
    changed: np.ndarray, grid: Grid, size: Shape, shape: Shape
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The corners of boxes that hold all pixels within a halo of the changed blocks.

    Each fits the core of a window of `shape`. It takes the highest change that is left, and the
    leftmost one that it can hold with that.
    """
    top, left = np.divmod(np.flatnonzero(changed), changed.shape[1])
    starts = np.stack([left, top], axis=1) * _BLOCK - grid.halo
    starts, stops = starts.clip(0), np.minimum(starts + _BLOCK + 2 * grid.halo, size)
    while len(starts):
        y = _span(starts[0, 1], grid, size[1], shape[1])
        level = stops[:, 1] <= y.core_stop
        x = _span(starts[level, 0].min(), grid, size[0], shape[0])
        held = level & (stops[:, 0] <= x.core_stop)
        yield starts[held].min(axis=0), stops[held].max(axis=0)
        starts, stops = starts[~held], stops[~held]


def _span(first: int, grid: Grid, length: int, side: int) -> Span:
    """A window whose core begins at `first` or just before. At the tile's edge it needs no halo."""
    start = int(np.clip((first - grid.halo) // grid.alignment * grid.alignment, 0, length - side))
    stop = start + side
    return Span(start, stop, start + grid.halo * (start > 0), stop - grid.halo * (stop < length))
