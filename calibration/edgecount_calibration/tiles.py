"""Choosing calibration tiles: empty to dense and dark to bright, cut as the runtime cuts them."""

import hashlib
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

import msgspec
import numpy as np

from edgecount_calibration.graph.geometry import alignment_of
from edgecount_calibration.graph.graph import Graph, Runner
from edgecount_calibration.progress import Progress, Step, silent
from edgecount_runtime.bundle import BOX_STRIDE, Boxes, Readout
from edgecount_runtime.detection import Grid, Tile, letterbox, spans_of
from edgecount_runtime.errors import EdgecountError
from edgecount_runtime.images import Image, Scaling, Source, open_image
from edgecount_runtime.system import sha256

Item = TypeVar("Item")

# These caps keep memory and time flat, however many images there are.
MOST_IMAGES = 120
_USUAL_TILES_PER_IMAGE = 4
_TILES_SURVEYED = 120
MOST_TILES = 48
_BOX_TILES = (24, 64)  # the most that are kept, and that are surveyed
_TILE_SIDE = 384
_SLICE_OVERLAP = 0.2


class TileRecord(msgspec.Struct):
    image: str
    x: int
    y: int
    width: int
    height: int
    count: float  # in FP32
    brightness: float


class CalibrationSet(NamedTuple):
    pixels: list[np.ndarray]
    records: list[TileRecord]
    count_per_image: float
    spare: list[np.ndarray]  # the tiles that were surveyed and not chosen
    stride: int  # of the cells that the read-out counts in


def choose_tiles(
    graph: Graph,
    readout: Readout,
    images: Sequence[Image],
    scaling: Scaling,
    found_scales: Mapping[int, float] | None = None,
    progress: Progress = silent,
) -> CalibrationSet:
    """Count a few tiles of each image, and keep those that span the scene.

    `found_scales` has, by index, the images for which the runtime finds a scale of their own.
    """
    if not len(images):
        raise EdgecountError("there are no calibration images; give some from the real scene")
    run = Runner(graph.model)
    if isinstance(readout, Boxes):
        draw, stride = partial(box_tiles, readout=readout), BOX_STRIDE
    else:
        draw = partial(_draw_tiles, grid=Grid(alignment_of(graph), halo=0))
        stride = int(graph.stride(graph.outputs[0]))
    # A detector's tile is its whole input, which is several times as large.
    most, looked_at = _BOX_TILES if isinstance(readout, Boxes) else (MOST_TILES, _TILES_SURVEYED)
    surveyed = spread(range(len(images)), min(looked_at, MOST_IMAGES))
    per_image = min(-(-looked_at // len(surveyed)), _USUAL_TILES_PER_IMAGE)
    # A few large images give more tiles each, or most of their objects would go unseen.
    per_image = max(per_image, most // len(surveyed))
    step = Step(progress, "Choosing calibration tiles", len(surveyed))
    pixels, records, counts = [], [], []
    for index in surveyed:
        with open_image(images[index], scaling) as opened:
            source = opened.source((found_scales or {}).get(index))
            tiles, tiles_in_image = draw(source, number=per_image, seed=index)
        for tile, values in tiles.items():
            count = float(readout.cells(run.maps(values), stride).sum())
            pixels.append(values)
            seen = _unpadded(values, readout, source)
            records.append(_record(image_name(images, index), tile, count, float(seen.mean())))
        counts.append(np.mean([record.count for record in records[-len(tiles) :]]) * tiles_in_image)
        step.advance()
    if not np.isfinite(counts).all():
        raise EdgecountError("the network's output is not finite; check its weights")
    chosen = _select(records, most)
    spare = [values for index, values in enumerate(pixels) if index not in chosen]
    return CalibrationSet(
        [pixels[i] for i in chosen],
        [records[i] for i in chosen],
        float(np.mean(counts)),
        spare,
        stride,
    )


def _unpadded(pixels: np.ndarray, readout: Readout, source: Source) -> np.ndarray:
    """A detector's padding may be half of its input, and says nothing of the scene's light."""
    if not isinstance(readout, Boxes):
        return pixels
    left, top = readout.corner(source.width, source.height)
    return pixels[top : top + source.height, left : left + source.width]


def _draw_tiles(
    source: Source, grid: Grid, number: int, seed: int
) -> tuple[dict[Tile, np.ndarray], float]:
    """Some tiles with their pixels, and the whole image's area in tiles."""
    width, height = grid.fit(source.width, _TILE_SIDE), grid.fit(source.height, _TILE_SIDE)
    tiles, drawn = grid.tiles(source.width, source.height, width, height), {}
    picks = np.random.default_rng(seed).permutation(len(tiles))[:number]
    for tile in source.in_order([tiles[pick] for pick in picks]):
        drawn[tile] = np.empty((height, width, 3), np.uint8)
        source.fill(tile, drawn[tile])
    return drawn, source.width * source.height / (width * height)


def box_tiles(
    source: Source, readout: Boxes, number: int, seed: int
) -> tuple[dict[Tile, np.ndarray], float]:
    """Likewise for a detector, each as its whole input."""
    columns, rows = spans_of(readout, box_grid(readout), source)
    tiles, drawn = [Tile(x, y) for y in rows for x in columns], {}
    picks = np.random.default_rng(seed).permutation(len(tiles))[:number]
    for tile in source.in_order([tiles[pick] for pick in picks]):
        drawn[tile] = np.empty((readout.height, readout.width, 3), np.uint8)
        letterbox(readout, source, tile, drawn[tile])
    return drawn, max(source.width / readout.width, 1) * max(source.height / readout.height, 1)


def box_grid(readout: Boxes) -> Grid:
    """Slices overlap by about a fifth, as is usual."""
    halo = round(_SLICE_OVERLAP * min(readout.width, readout.height) / 2 / BOX_STRIDE)
    return Grid(BOX_STRIDE, max(halo, 1) * BOX_STRIDE)


def image_digest(image: Image) -> str:
    """Of its content, so that a copy under another name is known for the same image."""
    if isinstance(image, np.ndarray):
        return hashlib.sha256(image.tobytes()).hexdigest()[:16]
    return sha256(Path(image))[:16]


def image_name(images: Sequence[Image], index: int) -> str:
    """Without its folder: calibration files and reports travel, and paths are private."""
    image = images[index]
    return f"array {index}" if isinstance(image, np.ndarray) else Path(image).name


def spread(items: Sequence[Item], most: int) -> list[Item]:
    """Up to `most` items, evenly spaced, the first and last among them."""
    places = np.linspace(0, len(items) - 1, min(most, len(items)))
    return [items[round(place)] for place in places]


def _select(candidates: list[TileRecord], most: int) -> list[int]:
    """A quarter span the brightness and a quarter the count. The rest follow the objects."""
    everyone = range(len(candidates))
    chosen = set(spread(sorted(everyone, key=lambda i: candidates[i].brightness), most // 4))
    chosen.update(spread(sorted(everyone, key=lambda i: candidates[i].count), most // 4))
    # A weighted shuffle: a tile's chance of coming early is in proportion to its count.
    weights = np.array([max(candidate.count, 0) + 0.01 for candidate in candidates])
    order = np.argsort(np.random.default_rng(0).exponential(size=len(weights)) / weights)
    rest = [int(index) for index in order if index not in chosen]
    return sorted([*chosen, *rest[: most - len(chosen)]])


def _record(name: str, tile: Tile, count: float, brightness: float) -> TileRecord:
    x, y = tile
    box = (x.start, y.start, x.stop - x.start, y.stop - y.start)
    return TileRecord(name, *box, round(count, 3), round(brightness, 1))
