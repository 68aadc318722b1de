"""The teacher's review of what the starting model finds, which changes it only on good evidence.

A doubt is masked, and there the student is held to the starting model. So whatever is not
decided here stays as it was.
"""

from dataclasses import dataclass

import numpy as np

from edgecount.teacher.backbone import STRIDE
from edgecount.teacher.labelling import DOUBTFUL, SURE, Labels, Maps
from edgecount_runtime import Objects
from edgecount_runtime.bundle import PeakDecoder, objects_at

_STRONG = 0.4  # the teacher's score for an object that the starting model does not count
_SURE_OF_IT = 0.6  # the starting model's score for a find that the teacher can hardly veto
_FIRM_VETO = 0.06  # the teacher's score under which even that one goes
_PART = 0.35  # of a vehicle's size: a weak peak so near its centre is not a half-hidden neighbour
_REACH = 0.25  # of an object's size: how far apart two models may put its centre


@dataclass(frozen=True)
class Review:
    threshold: float  # above which the starting model counts a peak
    least_size: float  # smaller objects are too far away to be added, in the student's pixels
    zoom: float  # how many times larger the teacher sees an image than the student does

    def __call__(self, start: Objects, teacher: Maps) -> Labels:
        """`start` are the starting model's peaks, with those too weak to count."""
        start = self._completed(start, teacher)
        support = _support(start.scaled(self.zoom), teacher["score"][0])
        counted = start.score > self.threshold
        sure = np.where(counted, support > SURE, self._may_add(start, support))
        sure_of_it = max(_SURE_OF_IT, self.threshold + 0.1)
        veto = np.interp(start.score, (self.threshold, sure_of_it), (DOUBTFUL, _FIRM_VETO))
        doubted = ~sure & (support > veto)
        both = Objects(start.xy, start.size, start.class_id, np.sqrt(start.score * support))
        parts = _parts(both, counted, sure | (counted & doubted))
        objects, doubts = both[sure & ~parts], both[doubted & ~parts]
        own = PeakDecoder(DOUBTFUL).objects(teacher, STRIDE).scaled(1 / self.zoom)
        own = own[~_within(own.xy, Objects.concatenate([objects, doubts]), 0.5)]
        objects.score.clip(1.01 * SURE, out=objects.score)
        doubts.score.clip(DOUBTFUL, out=doubts.score)
        return Labels(objects, Objects.concatenate([doubts, own]))

    def _completed(self, found: Objects, teacher: Maps) -> Objects:
        """With the teacher's sizes and classes, where the starting model gives none."""
        columns, rows = _cells(found.scaled(self.zoom), teacher["score"][0]).T
        seen = objects_at(teacher, rows, columns, STRIDE).scaled(1 / self.zoom)
        size = np.where(np.isnan(found.size), seen.size, found.size)
        class_id = np.where(found.class_id < 0, seen.class_id, found.class_id)
        return Objects(found.xy, size, class_id, found.score)

    def _may_add(self, objects: Objects, support: np.ndarray) -> np.ndarray:
        return (support > _STRONG) & ~(sides(objects) < self.least_size)


def _parts(peaks: Objects, counted: np.ndarray, kept: np.ndarray) -> np.ndarray:
    """The weak peaks that lie on a vehicle which is counted already, or which a surer one adds."""
    parts, wholes = np.zeros(len(peaks), bool), counted & kept
    for row in np.argsort(-peaks.score):
        if not counted[row]:
            parts[row] = _within(peaks.xy[[row]], peaks[wholes], _PART)[0]
            wholes[row] = kept[row] and not parts[row]
    return parts


def sides(objects: Objects) -> np.ndarray:
    """The side of the square that is as large as each box."""
    return np.sqrt(objects.size.prod(axis=1))


def _cells(objects: Objects, score: np.ndarray) -> np.ndarray:
    return (objects.xy // STRIDE).astype(int).clip(0, np.array(score.shape[::-1]) - 1)


def _support(objects: Objects, score: np.ndarray) -> np.ndarray:
    """The teacher's highest score around each object's centre."""
    cells = _cells(objects, score)
    reach = np.fmax(_REACH * objects.size / STRIDE, 1).round().astype(int)
    windows = np.hstack([(cells - reach).clip(0), cells + reach + 1])
    return np.array([score[top:bottom, left:right].max() for left, top, right, bottom in windows])


def _within(points: np.ndarray, objects: Objects, share: float) -> np.ndarray:
    reach = np.fmax(objects.size * share, STRIDE)
    return (np.abs(points[:, None] - objects.xy) <= reach).all(axis=2).any(axis=1)
