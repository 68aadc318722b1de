"""What a fixed camera adds: a place that looks the same in two frames holds the same thing."""

from collections.abc import Sequence

import cv2
import numpy as np

from edgecount.teacher.labelling import DOUBTFUL, SURE, Labels
from edgecount_runtime import Objects

_FEWEST_FRAMES = 4
_STILL = 0.5  # how well a usual frame's edges match the median frame's
_ALIKE = 0.85  # the correlation of two views of a place in which nothing has moved
_MOST_FOR_AN_OBJECT = 2 * SURE
_SAME = 0.25  # of the smaller box: centres as close as this belong to one object
_DOT_SIZE, _PATCH = 24.0, 12  # pixels: of an object of unknown size, and of a compared view


def is_fixed(frames: Sequence[np.ndarray]) -> bool:
    """Whether these grey frames come from a camera that does not move."""
    if len(frames) < _FEWEST_FRAMES or len({frame.shape for frame in frames}) > 1:
        return False
    small = [cv2.resize(frame, (160, 120), interpolation=cv2.INTER_AREA) for frame in frames]
    edges = _standard(np.array([cv2.Laplacian(frame, cv2.CV_32F, ksize=3) for frame in small]))
    usual = np.median(edges, axis=0)
    # The median of a few unrelated frames resembles each of them, but it is faint.
    return bool(np.median(edges @ usual) > _STILL * np.sqrt(usual @ usual).clip(0.75))


def reconcile(labels: Sequence[Labels], frames: Sequence[np.ndarray]) -> list[Labels]:
    """Give each object the mean of its scores over the frames in which it looks the same.

    A parked car that was missed once is put back, and a road marking that was taken for a car
    once is taken out. Standing still never counts against an object.
    """
    found = [Objects.concatenate(pair) for pair in labels]
    scores = [_scores(pair) for pair in labels]
    settled = [np.zeros(len(objects), bool) for objects in found]
    pooled: list[list[Objects]] = [[] for _ in frames]
    every = [(frame, row) for frame, own in enumerate(scores) for row in range(len(own))]
    for frame, row in sorted(every, key=lambda place: -scores[place[0]][place[1]]):
        if settled[frame][row]:
            continue
        thing = found[frame][row]
        views = _standard(np.array([_view(image, thing) for image in frames]))
        votes = {frame: scores[frame][row]}
        settled[frame][row] = True
        for other in np.flatnonzero(views @ views[frame] > _ALIKE).tolist():
            if other == frame or any(_near(thing, kept).any() for kept in pooled[other]):
                continue
            same = np.flatnonzero(_near(thing, found[other]) & ~settled[other])
            best = same[scores[other][same].argsort()[-1:]]
            votes[other] = scores[other][best].sum()
            settled[other][best] = True
        thing.score[:] = np.mean(list(votes.values()))
        for other in votes:
            pooled[other].append(thing)
    return [_divided(Objects.concatenate(objects)) for objects in pooled]


def distinct(objects: Objects) -> Objects:
    """Of several boxes on one vehicle, the surest. Dots are left alone, as crowds are close."""
    kept: list[int] = []
    for row in np.argsort(-objects.score, kind="stable").tolist():
        reach = _SAME * np.minimum(objects.size[kept], objects.size[row])
        if not (np.abs(objects.xy[kept] - objects.xy[row]) < reach).all(axis=1).any():
            kept.append(row)
    return objects[np.sort(np.array(kept, int))]


def _scores(labels: Labels) -> np.ndarray:
    """Limited, so that neither one model nor a few frames can make an object of a doubt."""
    objects, doubts = labels.objects.score.clip(max=_MOST_FOR_AN_OBJECT), labels.doubts.score
    return np.concatenate([objects, doubts.clip(max=DOUBTFUL)])


def _divided(objects: Objects) -> Labels:
    sure = objects.score > SURE
    return Labels(objects[sure], objects[~sure & (objects.score > DOUBTFUL / 2)])


def _size(thing: Objects) -> np.ndarray:
    return np.nan_to_num(thing.size[0], nan=_DOT_SIZE).clip(8)


def _near(thing: Objects, others: Objects) -> np.ndarray:
    return (np.abs(others.xy - thing.xy) < 0.35 * _size(thing)).all(axis=1)


def _view(image: np.ndarray, thing: Objects) -> np.ndarray:
    width, height = _size(thing).astype(int)
    patch = cv2.getRectSubPix(image, (width, height), thing.xy[0].tolist())
    return cv2.resize(patch, (_PATCH, _PATCH), interpolation=cv2.INTER_AREA)


def _standard(pictures: np.ndarray) -> np.ndarray:
    """As rows whose dot products are correlations, which the light does not change."""
    rows = pictures.reshape(len(pictures), -1).astype(np.float32)
    rows -= rows.mean(axis=1, keepdims=True)
    return rows / np.linalg.norm(rows, axis=1, keepdims=True).clip(1e-6)
