"""How far a candidate graph's maps of the calibration tiles lie from the float graph's."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from edgecount_runtime.bundle import (
    FEWEST_OBJECTS,
    MATCH_DISTANCE,
    Maps,
    PeakDecoder,
    Peaks,
    Readout,
    class_shares,
)
from edgecount_runtime.metrics import drift, match_points

_GAIN_LIMITS = (0.8, 1.25)
_NEAR_THRESHOLD = 0.1
_POOLINGS = 50
_WITH_SPLITS = 1.3  # objects that come or go, for each one that crosses the threshold
_FEWEST_IN_TILES = 30  # objects; with fewer, a class's drift or the share unmatched is only luck


class Estimate(NamedTuple):
    gain: float  # the factor on the output that removes the bias
    drift: float  # mean, with that gain, expected of whole images
    class_drift: float  # likewise, of the class that drifts most
    unmatched: float  # the share of objects that only one of the two graphs finds
    size_change: float  # mean, of the widths and heights of the objects that both find


class DriftEstimator:
    def __init__(
        self,
        reference: Sequence[Maps],
        readout: Readout,
        locator: PeakDecoder | None,
        count_per_image: float,
        stride: int,
    ) -> None:
        self._reference, self._readout, self._locator = reference, readout, locator
        self._stride = stride
        self._counts = np.array([readout.cells(maps, stride).sum() for maps in reference], float)
        # Errors partly cancel within an image, so tiles are pooled into images' worth of objects.
        # That makes only a few pools, so it is done in many orders, lest luck choose for us.
        rng, size = np.random.default_rng(0), max(count_per_image, 1.0)
        orders = (rng.permutation(len(self._counts)) for _ in range(_POOLINGS))
        self._poolings = [_pools(self._counts, order, size) for order in orders]

    def __call__(self, maps: Sequence[Maps]) -> Estimate:
        readout = self._readout
        gain, total = self._peaks(maps, readout) if isinstance(readout, Peaks) else self._sums(maps)
        maps = [{**each, readout.output: each[readout.output] * gain} for each in maps]
        return Estimate(gain, total, self._worst_class(maps), *self._objects(maps))

    def _sums(self, maps: Sequence[Maps]) -> tuple[float, float]:
        counts = np.array([each["density"].sum() for each in maps], float)
        gain = _gain(self._counts.sum(), counts.sum())
        return gain, self._pooled_drift(counts * gain, self._counts)

    def _pooled_drift(self, counts: np.ndarray, reference: np.ndarray) -> float:
        drifts = [
            drift(np.bincount(pools, counts), np.bincount(pools, reference)).mean
            for pools in self._poolings
        ]
        return float(np.mean(drifts))

    def _peaks(self, maps: Sequence[Maps], readout: Peaks) -> tuple[float, float]:
        """A few flipped peaks are a noisy measure, so the flips are predicted from the scores.

        A peak is lost or gained when its error exceeds its distance from the threshold, and the
        flips within an image add up like a random walk.
        """
        reference, scores = ([m["score"][0] for m in side] for side in (self._reference, maps))
        decoder, stride = readout.decoder, self._stride
        doubtful = decoder.above(readout.threshold - _NEAR_THRESHOLD)
        sure = readout.threshold + _NEAR_THRESHOLD
        near = [doubtful.peaks(old, stride) & (old["score"][0] < sure) for old in self._reference]
        before, after = (
            np.concatenate([score[cells] for score, cells in zip(side, near, strict=True)])
            for side in (reference, scores)
        )
        gain = _gain(before.sum(), after.sum())
        flips = np.abs(after * gain - before).sum() / (2 * _NEAR_THRESHOLD)
        # Two neighbouring cells can also swap places, and split or merge a peak. The tiles show
        # too few of those to go by, unless a network has far more than is usual.
        splits = 0
        for old, new in zip(self._reference, maps, strict=True):
            both, is_sure = ({**new, "score": new["score"] * gain}, old), old["score"][0] > sure
            found, expected = (decoder.peaks(each, stride) & is_sure for each in both)
            splits += abs(int(found.sum()) - int(expected.sum()))
        objects, images = max(self._counts.sum(), 1.0), len(np.unique(self._poolings[0]))
        beyond_chance = splits - 2 * np.sqrt(splits)
        per_image = max(_WITH_SPLITS * flips, flips + beyond_chance) / images
        return gain, float(net_flips(per_image) * images / objects)

    def _worst_class(self, maps: Sequence[Maps]) -> float:
        if "class_logits" not in maps[0]:
            return 0.0
        by_class = zip(self._class_counts(maps), self._class_counts(self._reference), strict=True)
        # Peaks change class whole, and one of 30 would already be most of the limit.
        fewest = FEWEST_OBJECTS if isinstance(self._readout, Peaks) else _FEWEST_IN_TILES
        drifts = [self._pooled_drift(c, r) for c, r in by_class if r.sum() >= fewest]
        return max(drifts, default=0.0)

    def _class_counts(self, maps: Sequence[Maps]) -> np.ndarray:
        """Classes × tiles."""
        counts = []
        for each in maps:
            cells, logits = self._readout.cells(each, self._stride), each["class_logits"]
            if isinstance(self._readout, Peaks):  # an object is wholly of its likeliest class
                counts.append(np.bincount(logits[:, cells > 0].argmax(0), minlength=len(logits)))
            else:
                counts.append((cells * class_shares(each)).sum(axis=(1, 2)))
        return np.transpose(counts)

    def _objects(self, maps: Sequence[Maps]) -> tuple[float, float]:
        """The share that is unmatched, and the others' change of size."""
        if self._locator is None:
            return 0.0, 0.0
        objects, ratios = 0, []
        for both in zip(maps, self._reference, strict=True):
            found, expected = (self._locator.objects(each, self._stride) for each in both)
            objects += len(found) + len(expected)
            i, j = match_points(found.xy, expected.xy, MATCH_DISTANCE * self._stride)
            ratios.append(found.size[i] / expected.size[j])
        if objects < 2 * _FEWEST_IN_TILES:
            return 0.0, 0.0
        changes = np.abs(np.concatenate(ratios) - 1)
        has_sizes = "log_size" in maps[0] and len(changes)
        return 1 - 2 * len(changes) / objects, float(changes.mean()) if has_sizes else 0.0


def net_flips(flips: float) -> float:
    """The mean change of a count that has so many flips on average, each as likely up as down.

    That is the mean size of a Skellam variable, with its Bessel functions written as an integral.
    """
    cosines = np.cos((np.arange(256) + 0.5) * np.pi / 256)
    return float(flips * np.mean(np.exp(flips * (cosines - 1)) * (1 + cosines)))


def _pools(counts: np.ndarray, order: np.ndarray, size: float) -> np.ndarray:
    """Each tile's pool, when pools of `size` objects are filled in this order."""
    before = np.empty_like(counts)
    before[order] = np.cumsum(counts[order]) - counts[order]
    return (before.clip(0) / size).astype(int)


def _gain(wanted: float, got: float) -> float:
    """With hardly any objects there is nothing to fit a gain on."""
    return float(np.clip(wanted / got, *_GAIN_LIMITS)) if min(wanted, got) >= 5 else 1.0
