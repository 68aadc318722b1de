"""The near pass: objects too large for the network to see whole, found at a quarter of the size."""

from dataclasses import replace

import numpy as np

from edgecount_runtime.detection.detector import Geometry, TileResult
from edgecount_runtime.geometry.objects import Objects
from edgecount_runtime.images.sources import Source

NEAR_SCALE = 0.25
_LONGEST_SIDE = 4096  # pixels of the original; a larger image is a map, and is not decoded twice
_COVERED = 0.4  # of a near object's width and height, on each side of its centre


def suits_near_pass(source: Source) -> bool:
    return max(source.original_width, source.original_height) <= _LONGEST_SIDE


def with_near(core: TileResult, near: Objects, geometry: Geometry) -> TileResult:
    """The core without the parts of any `near` object, and with those whose centres it holds."""
    assert core.objects is not None

    def uncovered(objects: Objects) -> np.ndarray:
        kept = np.ones(len(objects), bool)
        for centre, size in zip(near.xy, near.size, strict=True):
            kept &= (np.abs(objects.xy - centre) >= _COVERED * size).any(axis=1)
        return kept

    def locate(threshold: float) -> Objects:
        found = core.locate(threshold)
        return Objects.concatenate([found[uncovered(found)], own[own.score > threshold]])

    places = (near.xy // geometry.cell_size)[:, ::-1].astype(int) - (core.row, core.column)
    held = ((places >= 0) & (places < core.cells.shape)).all(axis=1)
    own, rest = near[held], core.keeping(uncovered(core.objects))
    assert rest.objects is not None and rest.object_cells is not None
    np.add.at(rest.cells, tuple(places[held].T), 1)
    return replace(
        rest,
        objects=Objects.concatenate([rest.objects, own]),
        object_cells=np.concatenate([rest.object_cells, places[held]]),
        locate=locate,
    )
