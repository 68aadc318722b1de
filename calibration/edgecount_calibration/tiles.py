"""Choosing calibration tiles: empty to dense and dark to bright, cut as the runtime cuts them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import NamedTuple, TypeVar

import msgspec
import numpy as np

from edgecount_calibration.graph.geometry import Geometry
from edgecount_calibration.graph.graph import Graph, Runner
from edgecount_runtime.bundle import Readout
from edgecount_runtime.errors import EdgecountError
from edgecount_runtime.images import Image, open_source
from edgecount_runtime.inference import Grid, Tile

Item = TypeVar("Item")

# These three caps keep memory and time flat, however many images there are.
MOST_IMAGES = 120
_MOST_TILES_PER_IMAGE = 4
MOST_TILES = 48
_TILE_SIDE = 384


class TileRecord(msgspec.Struct):
    image: str
    x: int
    y: int
    width: int
    height: int
    count: float  # in FP32
    brightness: float


@dataclass(frozen=True)
class Candidate:
    image: int
    tile: Tile
    count: float
    brightness: float


class CalibrationSet(NamedTuple):
    pixels: list[np.ndarray]
    records: list[TileRecord]
    count_per_image: float


def choose_tiles(
    graph: Graph, geometry: Geometry, readout: Readout, images: Sequence[Image], scale: float
) -> CalibrationSet:
    """Survey the images, then read the chosen tiles again; no other pixels are kept."""
    if not len(images):
        raise EdgecountError("there are no calibration images; give some from the real scene")
    run, grid = Runner(graph.model), Grid(geometry.alignment, halo=0)
    surveyed: list[Candidate] = []
    counts = []
    for index in spread(range(len(images)), MOST_IMAGES):
        source = open_source(images[index], scale)
        shape = grid.fit(source.width, _TILE_SIDE), grid.fit(source.height, _TILE_SIDE)
        tiles = grid.tiles(source.width, source.height, *shape)
        sampled = np.random.default_rng(index).permutation(len(tiles))[:_MOST_TILES_PER_IMAGE]
        found = [
            Candidate(index, tile, float(readout.cells(run.maps(pixels)).sum()), pixels.mean())
            for tile, pixels in read_tiles(images[index], scale, [tiles[i] for i in sampled])
        ]
        area = source.width * source.height / (shape[0] * shape[1])
        counts.append(np.mean([candidate.count for candidate in found]) * area)
        surveyed += found
    chosen = CalibrationSet([], [], float(np.mean(counts)))
    for index, group in groupby(_select(surveyed), key=lambda candidate: candidate.image):
        by_tile = {candidate.tile: candidate for candidate in group}
        for tile, pixels in read_tiles(images[index], scale, list(by_tile)):
            chosen.pixels.append(pixels)
            chosen.records.append(_record(image_name(images, index), by_tile[tile]))
    return chosen


def read_tiles(image: Image, scale: float, tiles: list[Tile]) -> Iterator[tuple[Tile, np.ndarray]]:
    source = open_source(image, scale)
    for tile in source.in_order(tiles):
        pixels = np.empty((tile.y.stop - tile.y.start, tile.x.stop - tile.x.start, 3), np.uint8)
        source.fill(tile, pixels)
        yield tile, pixels


def image_name(images: Sequence[Image], index: int) -> str:
    """Without its folder: calibration files and reports travel, and paths are private."""
    image = images[index]
    return f"array {index}" if isinstance(image, np.ndarray) else Path(image).name


def spread(items: Sequence[Item], most: int) -> list[Item]:
    """Up to `most` items, evenly spaced, the first and last among them."""
    places = np.linspace(0, len(items) - 1, min(most, len(items)))
    return [items[round(place)] for place in places]


def _select(candidates: list[Candidate]) -> list[Candidate]:
    """A quarter span the brightness and a quarter the count. The rest follow the objects."""
    everyone = range(len(candidates))
    chosen = set(spread(sorted(everyone, key=lambda i: candidates[i].brightness), MOST_TILES // 4))
    chosen.update(spread(sorted(everyone, key=lambda i: candidates[i].count), MOST_TILES // 4))
    # A weighted shuffle: a tile's chance of coming early is in proportion to its count.
    weights = np.array([max(candidate.count, 0) + 0.01 for candidate in candidates])
    order = np.argsort(np.random.default_rng(0).exponential(size=len(weights)) / weights)
    rest = [int(index) for index in order if index not in chosen]
    return [candidates[index] for index in sorted([*chosen, *rest[: MOST_TILES - len(chosen)]])]


def _record(name: str, candidate: Candidate) -> TileRecord:
    x, y = candidate.tile
    box = (x.start, y.start, x.stop - x.start, y.stop - y.start)
    return TileRecord(name, *box, round(candidate.count, 3), round(float(candidate.brightness), 1))
