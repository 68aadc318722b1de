"""How far a candidate detector's objects on the calibration tiles lie from the float graph's."""

from collections.abc import Sequence

import numpy as np

from edgecount_calibration.drift_estimate import Estimate, net_flips
from edgecount_runtime import Objects
from edgecount_runtime.bundle import FAINTEST, Boxes, Maps, box_iou
from edgecount_runtime.metrics import match_boxes

_NEAR_THRESHOLD = 0.1
_SUREST = 0.6  # above it, an error in a score says little of those at the threshold
_SAME_PLACE = 0.6  # IoU
_SPLITS = 0.3  # objects that NMS adds or takes, for each one that crosses the threshold
_STRONGEST = 200  # candidates of a tile
_DRIFT_PER_ERROR = 0.4  # about, for a logit's error or a box's as a share of its size
_GAIN_LIMITS = (0.8, 1.25)
_FEWEST_IN_TILES = 30  # objects; with fewer, a class's drift or the share unmatched is only luck


class BoxDriftEstimator:
    """A few flipped objects are a noisy measure, so flips are predicted from the scores' errors.

    Objects are paired by place, since some detectors order their candidates by score.
    """

    def __init__(self, reference: Sequence[Maps], readout: Boxes, count_per_image: float) -> None:
        self._readout, threshold = readout, readout.threshold
        self._faint = [readout.objects(maps, FAINTEST) for maps in reference]
        self._doubtful = [each[each.score < _SUREST] for each in self._faint]
        self._before = self._logits(reference)
        everyone = Objects.concatenate(self._faint)
        self._counted = np.bincount(everyone.class_id[everyone.score > threshold], minlength=1)
        near = np.abs(everyone.score - threshold) < _NEAR_THRESHOLD
        self._near = np.bincount(everyone.class_id[near], minlength=len(self._counted))
        self._objects = max(int(self._counted.sum()), 1)
        self._images = max(self._objects / max(count_per_image, 1), 1)

    def __call__(self, maps: Sequence[Maps]) -> Estimate:
        threshold, errors = self._readout.threshold, self._logits(maps) - self._before
        bias = float(np.median(errors)) if len(errors) >= 5 else 0.0
        gain = float(np.clip(1 - bias * (1 - threshold), *_GAIN_LIMITS))
        # An object is lost or gained when its error exceeds its distance from the threshold.
        error = (
            np.abs(errors - bias).clip(max=1).sum()
            / max(len(errors), 1)
            * threshold
            * (1 - threshold)
        )
        chance = float(error) / (2 * _NEAR_THRESHOLD)
        found = [self._readout.objects(each, FAINTEST) for each in maps]
        seen, swaps, unmatched, size_change = self._compare(found, gain)
        # The tiles show too few splits to go by, unless a detector has far more than is usual.
        crossing = chance * self._near.sum()
        splits = max(_SPLITS * crossing, seen - 2 * np.sqrt(seen))
        drift = self._drift(crossing + splits, self._objects)
        by_class = [
            self._drift((chance * near + splits * count / self._objects) + swapped, count)
            for count, near, swapped in zip(self._counted, self._near, swaps, strict=False)
            if count >= _FEWEST_IN_TILES and len(maps[0]["scores"]) > 1
        ]
        return Estimate(gain, drift, max(by_class, default=0.0), unmatched, size_change)

    def _drift(self, flips: float, objects: int) -> float:
        return float(net_flips(flips / self._images) * self._images / objects)

    def _logits(self, maps: Sequence[Maps]) -> np.ndarray:
        """Of the best score at the place of each of the float graph's doubtful objects."""
        scores = []
        for each, objects in zip(maps, self._doubtful, strict=True):
            best = each["scores"].max(axis=0)
            picked = np.flatnonzero(best > FAINTEST / 4)
            corners = self._readout.corners(each["boxes"][:, picked])
            same = box_iou(objects.xyxy.T[..., None], corners[:, None]) > _SAME_PLACE
            scores.append((same * best[picked]).max(axis=1, initial=FAINTEST / 4))
        return _logit(np.concatenate(scores))

    def _compare(
        self, found: Sequence[Objects], gain: float
    ) -> tuple[int, np.ndarray, float, float]:
        """What the scores do not foretell: NMS that splits or merges, and changes of class."""
        threshold, splits, counted, pairs = self._readout.threshold, 0, 0, []
        for new, old in zip(found, self._faint, strict=True):
            i, j = match_boxes(new, old)
            is_new, is_old = new.score * gain > threshold, old.score > threshold
            splits += abs(int(is_new.sum() - is_new[i].sum()) - int(is_old.sum() - is_old[j].sum()))
            counted += int(is_new.sum() + is_old.sum())
            both = is_new[i] & is_old[j]
            pairs.append((new[i[both]], old[j[both]]))
        new, old = (Objects.concatenate(side) for side in zip(*pairs, strict=True))
        changed = new.class_id != old.class_id
        swapped = np.concatenate([new.class_id[changed], old.class_id[changed]])
        swaps = np.bincount(swapped, minlength=len(self._counted))
        if counted < 2 * _FEWEST_IN_TILES or not len(old):
            return splits, swaps, 0.0, 0.0
        size_change = float(np.abs(new.size / old.size - 1).mean())
        return splits, swaps, 1 - 2 * len(old) / counted, size_change


def candidate_drift(reference: Sequence[Maps], maps: Sequence[Maps]) -> float:
    """Roughly the drift, from the errors of the strongest candidates, of which a tile has many."""
    errors = []
    for both in zip(reference, maps, strict=True):
        (old, before), (new, after) = map(_strongest, both, (_STRONGEST, 4 * _STRONGEST))
        size = np.maximum(old[2:].mean(axis=0), 1)
        moved = np.abs(old[..., None] - new[:, None]).mean(axis=0) / size[:, None]
        rescored = np.abs(before[:, None] - after)
        # The boxes of one object are nearly the same, so the score helps to find the candidate.
        same = np.arange(len(size)), (moved + rescored / 20).argmin(axis=1)
        errors.append(np.hypot(moved[same], rescored[same]).clip(max=1))
    return _DRIFT_PER_ERROR * float(np.sqrt(np.mean(np.concatenate(errors) ** 2)))


def _strongest(maps: Maps, number: int) -> tuple[np.ndarray, np.ndarray]:
    best = maps["scores"].max(axis=0)
    picked = np.argsort(-best)[:number]
    return maps["boxes"][:4, picked], _logit(best[picked])


def _logit(scores: np.ndarray) -> np.ndarray:
    chances = scores.clip(1e-4, 0.99)
    return np.log(chances / (1 - chances))
