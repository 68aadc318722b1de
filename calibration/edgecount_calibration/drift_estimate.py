"""How far a candidate graph moves the counts of the calibration tiles."""

from typing import NamedTuple

import numpy as np
import onnx

from edgecount_calibration.graph.graph import Graph, Runner
from edgecount_calibration.tiles import CalibrationSet
from edgecount_runtime.bundle import Peaks, Readout, find_peaks
from edgecount_runtime.metrics import drift

_GAIN_LIMITS = (0.8, 1.25)
_NEAR_THRESHOLD = 0.1
_POOLINGS = 50


class Score(NamedTuple):
    gain: float  # the factor on the output that removes the bias
    drift: float  # mean, with that gain, expected of whole images


class Scorer:
    def __init__(self, graph: Graph, readout: Readout, tiles: CalibrationSet) -> None:
        self._readout, self._tiles = readout, tiles
        self._reference = self._maps(graph.model)
        self._counts = np.array([record.count for record in tiles.records])
        # Errors partly cancel within an image, so tiles are pooled into images' worth of objects.
        # That makes only a few pools, so it is done in many orders, lest luck choose for us.
        rng, size = np.random.default_rng(0), max(tiles.count_per_image, 1.0)
        orders = (rng.permutation(len(self._counts)) for _ in range(_POOLINGS))
        self._poolings = [_pools(self._counts, order, size) for order in orders]

    def __call__(self, model: onnx.ModelProto) -> Score:
        maps = self._maps(model)
        gain, errors = self._peaks(maps) if self._readout.kind == "peaks" else self._sums(maps)
        return Score(gain, errors)

    def _sums(self, maps: list[np.ndarray]) -> tuple[float, float]:
        counts, reference = (np.array([m.sum() for m in side]) for side in (maps, self._reference))
        gain = _gain(reference.sum(), counts.sum())
        drifts = [
            drift(np.bincount(pools, counts * gain), np.bincount(pools, reference)).mean
            for pools in self._poolings
        ]
        return gain, float(np.mean(drifts))

    def _peaks(self, maps: list[np.ndarray]) -> tuple[float, float]:
        """A few flipped peaks are a noisy measure, so the flips are predicted from the scores.

        A peak is lost or gained when its error exceeds its distance from the threshold, and the
        flips within an image add up like a random walk.
        """
        assert isinstance(self._readout, Peaks)
        threshold, radius = self._readout.threshold, self._readout.radius
        low = threshold - _NEAR_THRESHOLD
        near = [
            find_peaks(m, low, radius) & (m < threshold + _NEAR_THRESHOLD) for m in self._reference
        ]
        before, after = (
            np.concatenate([m[cells] for m, cells in zip(side, near, strict=True)])
            for side in (self._reference, maps)
        )
        gain = _gain(before.sum(), after.sum())
        flips = np.abs(after * gain - before).sum() / (2 * _NEAR_THRESHOLD)
        # Two neighbouring cells can also swap places, and split or merge a peak.
        for old, new in zip(self._reference, maps, strict=True):
            sure = threshold + _NEAR_THRESHOLD
            found, expected = (
                find_peaks(m, threshold, radius) & (old > sure) for m in (new * gain, old)
            )
            flips += abs(int(found.sum()) - int(expected.sum()))
        objects, images = max(self._counts.sum(), 1.0), len(np.unique(self._poolings[0]))
        per_image = flips / images
        net = min(per_image, np.sqrt(2 * per_image / np.pi))
        return gain, float(net * images / objects)

    def _maps(self, model: onnx.ModelProto) -> list[np.ndarray]:
        run = Runner(model, [self._readout.output])
        return [run.maps(tile)[self._readout.output][0] for tile in self._tiles.pixels]


def _pools(counts: np.ndarray, order: np.ndarray, size: float) -> np.ndarray:
    """Each tile's pool, when pools of `size` objects are filled in this order."""
    before = np.empty_like(counts)
    before[order] = np.cumsum(counts[order]) - counts[order]
    return (before.clip(0) / size).astype(int)


def _gain(wanted: float, got: float) -> float:
    """With hardly any objects there is nothing to fit a gain on."""
    return float(np.clip(wanted / got, *_GAIN_LIMITS)) if min(wanted, got) >= 5 else 1.0
