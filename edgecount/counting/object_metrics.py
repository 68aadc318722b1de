"""What `evaluate` needs beyond a total: each class's part of a count, and objects that match."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from edgecount.data import Sample
from edgecount.data.classes import UNKNOWN_CLASS
from edgecount_runtime import Collector, Objects, Result
from edgecount_runtime.detection import Geometry, TileResult, points_within
from edgecount_runtime.metrics import match_points

MATCH_DISTANCE = 20.0  # pixels; half a car's length at the shipped models' scale
_SCORES = ("precision", "recall", "f1")


class ClassMaps(Collector):
    """A density map for each class, so that a mask can cut its count as it cuts the total."""

    def start(self, geometry: Geometry) -> None:
        self._maps = np.zeros((len(geometry.detector.classes), *geometry.shape), np.float32)
        self.memory = self._maps.nbytes

    def add(self, core: TileResult) -> None:
        rows, columns = core.cells.shape
        window = self._maps[:, core.row :, core.column :][:, :rows, :columns]
        if core.objects is not None and core.object_cells is not None:
            np.add.at(window, (core.objects.class_id, *core.object_cells.T), 1)
        else:
            window[:] = core.cells * (1 if core.shares is None else core.shares)

    def part(self, result: Result, class_ids: Sequence[int]) -> Result:
        """The last image's result, as if the model counted only these classes."""
        density, objects = self._maps[list(class_ids)].sum(axis=0), result.objects
        if objects is not None:
            objects = objects[np.isin(objects.class_id, class_ids)]
        count = len(objects or ()) if result.counts_objects else float(density.sum())
        return replace(result, count=count, density=density, objects=objects)


class Matches:
    """Pairs the objects that were found with labels, one to one and whatever their classes."""

    def __init__(self, classes: int, distance: float | None = None) -> None:
        self._distance, self._located = distance, True
        # Labelled class × found class. Two more of each: a label of no class, and no partner.
        self._table = np.zeros((classes + 2, classes + 2), int)
        self._unclassed, self._alone = classes, classes + 1

    def add(self, found: Objects | None, sample: Sample, region: np.ndarray | None) -> None:
        if found is None:
            self._located = False
            return
        found, truth = points_within(found, region), sample.objects
        half_sizes = np.nan_to_num(np.sqrt(truth.size.prod(axis=1))) / 2
        reach = self._distance or np.maximum(half_sizes, MATCH_DISTANCE)
        ours, theirs = match_points(found.xy, truth.xy, reach)
        unclassed = (sample.class_ids is None) | (truth.class_id == UNKNOWN_CLASS)
        labelled = np.where(unclassed, self._unclassed, truth.class_id)
        np.add.at(self._table, (labelled[theirs], found.class_id[ours]), 1)
        np.add.at(self._table[:, self._alone], np.delete(labelled, theirs), 1)
        np.add.at(self._table[self._alone], np.delete(found.class_id, ours), 1)

    def overall(self) -> dict[str, Any] | None:
        """None if the model gives no positions."""
        if not self._located:
            return None
        matched = int(self._table[:-1, :-1].sum())
        found, labelled = int(self._table[:, :-1].sum()), int(self._table[:-1].sum())
        totals = {"labelled": labelled, "found": found, "matched": matched}
        return totals | _scores(matched, found, labelled)

    def of_class(self, number: int) -> dict[str, float | None]:
        """An object is right if its label has its class. One on a label of no class is left out."""
        if not self._located:
            return dict.fromkeys(_SCORES)
        found = self._table[:, number].sum() - self._table[self._unclassed, number]
        return _scores(self._table[number, number], found, self._table[number].sum())


def _scores(matched: int, found: int, labelled: int) -> dict[str, float | None]:
    wholes = (found, labelled, (found + labelled) / 2)
    return {
        name: float(matched / whole) if whole else None
        for name, whole in zip(_SCORES, wholes, strict=True)
    }
