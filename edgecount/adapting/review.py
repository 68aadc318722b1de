"""The teacher's review of what the starting model finds, which changes it only on good evidence.

A doubt is masked, and there the student is held to the starting model. So whatever is not
decided here stays as it was.
"""

from dataclasses import dataclass, replace

import numpy as np

from edgecount.adapting.persistence import distinct
from edgecount.networks.base import PEAK_SPACING
from edgecount.teacher.backbone import STRIDE
from edgecount.teacher.labelling import DOUBTFUL, SURE, Labels, Maps, overlaps
from edgecount_runtime import Objects
from edgecount_runtime.bundle import PeakDecoder, objects_at

_SURE_OF_IT = 0.6  # the starting model's score for a find that the teacher can hardly veto
_FIRM_VETO = 0.06  # the teacher's score under which even that one goes
_PART = 0.35  # of a vehicle's size: a peak so near its centre is not a half-hidden neighbour
_SHARED = 0.6  # of the smaller box
_REACH = 0.25  # of an object's size: how far apart two models may put its centre


@dataclass(frozen=True)
class Review:
    threshold: float  # above which the starting model counts a peak
    least_size: float  # smaller objects are too far away to be added, in the student's pixels
    zoom: float  # how many times larger the teacher sees an image than the student does

    def __call__(self, start: Objects, teacher: Maps) -> Labels:
        """`start` are the starting model's peaks, with those too weak to count."""
        start = self._completed(start, teacher)
        objects, doubts = self._judged(start[start.score > self.threshold], teacher)
        # The teacher's box is added, since a missed vehicle has several weak peaks with poor ones.
        decoder = PeakDecoder(DOUBTFUL, spacing=PEAK_SPACING if "log_size" in teacher else None)
        own = distinct(decoder.objects(teacher, STRIDE).scaled(1 / self.zoom))
        kept = Objects.concatenate([objects, doubts])
        own = own[np.flatnonzero(~(_on(own, kept) | _on(kept, own).T).any(axis=1))]
        is_suspected, is_far = _on(start, own).any(axis=0), sides(own) < self.least_size
        added = (own.score > SURE) & is_suspected & ~is_far & ~_parts(own, kept)
        return Labels(
            Objects.concatenate([objects, own[added]]), Objects.concatenate([doubts, own[~added]])
        )

    def _judged(self, counted: Objects, teacher: Maps) -> Labels:
        """What the teacher backs, and what it neither backs nor vetoes."""
        support = _support(counted.scaled(self.zoom), teacher["score"][0])
        sure_of_it = max(_SURE_OF_IT, self.threshold + 0.1)
        veto = np.interp(counted.score, (self.threshold, sure_of_it), (DOUBTFUL, _FIRM_VETO))
        sure, both = support > SURE, np.sqrt(counted.score * support)
        judged = replace(counted, score=np.maximum(both, np.where(sure, 1.01 * SURE, DOUBTFUL)))
        return Labels(judged[sure], judged[~sure & (support > veto)])

    def _completed(self, found: Objects, teacher: Maps) -> Objects:
        """With the teacher's sizes and classes, where the starting model gives none."""
        columns, rows = _cells(found.scaled(self.zoom), teacher["score"][0]).T
        seen = objects_at(teacher, rows, columns, STRIDE).scaled(1 / self.zoom)
        size = np.where(np.isnan(found.size), seen.size, found.size)
        class_id = np.where(found.class_id < 0, seen.class_id, found.class_id)
        return Objects(found.xy, size, class_id, found.score)


def _parts(found: Objects, kept: Objects) -> np.ndarray:
    """The finds that mostly share a box with a kept object or a surer find, as a bus's ends do."""
    others = Objects.concatenate([kept, found])
    outranks = (np.arange(len(others)) < len(kept)) | (others.score > found.score[:, None])
    shared = overlaps(found, others, of_smaller=True) > _SHARED
    return np.asarray((shared & outranks).any(axis=1))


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


def _on(found: Objects, others: Objects) -> np.ndarray:
    """For each pair, whether the first's centre is in the middle of the other's box."""
    reach = np.fmax(others.size * _PART, STRIDE)
    return (np.abs(found.xy[:, None] - others.xy) <= reach).all(axis=2)
