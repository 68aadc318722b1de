"""Labelling much imagery cheaply: a student proposes, and the teacher looks only where it does."""

import numpy as np
import torch

from edgecount.checkpoint import peak_decoder
from edgecount.networks import CountingNetwork
from edgecount.teacher.backbone import STRIDE
from edgecount.teacher.head import run_head
from edgecount.teacher.labelling import Labels, Teacher
from edgecount.training.devices import as_input, fast_arithmetic
from edgecount.training.validation import predict_maps
from edgecount_runtime import Objects

# The student's mean score. On contact sheets nearly all peaks above the last are objects, and
# nearly none below the first, so the teacher is asked only about those between.
_POSSIBLE, _LIKELY, _CERTAIN = 0.28, 0.42, 0.55
_REJECTED, _BACKED = 0.05, 0.13  # the teacher's score, which is low where it sees only a chip
_CHIP, _CHIPS_AT_ONCE = 80, 8  # pixels; it holds an object of up to about 60
_VIEWS = ((), (0,), (1,), (0, 1))  # the axes to mirror


def mine(teacher: Teacher, student: CountingNetwork, image: np.ndarray) -> Labels:
    """Label a view from above, in which objects measure up to about 60 px.

    It takes a small part of the time of `Teacher.label`, but finds only what the student suspects.
    """
    found = _propose(student, image)
    support, unsure = np.ones(len(found)), found.score < _CERTAIN
    support[unsure] = _support(teacher, image, found.xy[unsure])
    return _judged(found, support)


def _judged(found: Objects, support: np.ndarray) -> Labels:
    likely: np.ndarray = found.score >= _LIKELY
    sure: np.ndarray = likely & (support >= _BACKED)
    return Labels(found[sure], found[~sure & (likely | (support >= _REJECTED))])


def _propose(student: CountingNetwork, image: np.ndarray) -> Objects:
    """Whatever may be an object seen from above. Scores are the mean over four mirrorings."""
    padding = [(0, -length % student.alignment) for length in image.shape[:2]]
    padded = np.pad(image, [*padding, (0, 0)])
    with fast_arithmetic(student.device):
        views = [predict_maps(student, np.flip(padded, axes)) for axes in _VIEWS]
    scores = [np.flip(maps["score"][0], axes) for maps, axes in zip(views, _VIEWS, strict=True)]
    maps = views[0] | {"score": np.mean(scores, axis=0, keepdims=True)}
    found = peak_decoder(student, _POSSIBLE).objects(maps, student.stride)
    inside = (found.xy >= 0) & (found.xy < np.array(image.shape[1::-1]))
    return found[inside[:, 0] & inside[:, 1]]


@torch.no_grad()
def _support(teacher: Teacher, image: np.ndarray, points: np.ndarray) -> np.ndarray:
    """The teacher's score at each point, from a chip around it."""
    half, middle = _CHIP // 2, _CHIP // 2 // STRIDE
    padded = np.pad(image, ((half, half), (half, half), (0, 0)))
    chips = [padded[y : y + _CHIP, x : x + _CHIP] for x, y in points.astype(int)]
    scores = [np.zeros(0)]
    for start in range(0, len(chips), _CHIPS_AT_ONCE):
        batch = as_input(np.stack(chips[start : start + _CHIPS_AT_ONCE]), teacher.backbone.device)
        maps = teacher.head.head.named(run_head(teacher.head, teacher.backbone.read(batch)))
        around = maps["score"][:, 0, middle - 1 : middle + 1, middle - 1 : middle + 1]
        scores.append(around.amax(dim=(1, 2)).cpu().numpy())
    return np.concatenate(scores)
