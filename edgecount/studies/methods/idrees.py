"""Idrees et al., 2013: several sources' counts, fused for each patch and reconciled by a field."""

import functools
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
from scipy import sparse
from scipy.sparse.linalg import spsolve
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVR

from edgecount.data import Sample
from edgecount.studies.methods import Estimate, Estimator, Task
from edgecount.studies.methods.fixed_camera import region_shares
from edgecount.studies.methods.patch_sources import PATCH, Heads, Measurements, Texture, measure
from edgecount_runtime.images import read_image

# These were chosen on ShanghaiTech A's training images, so that no fold of UCF_CC_50 steers them.
_SIDES = (1, 2, 4)  # of blocks, in patches
_SMOOTHNESS, _JUMP, _ROUNDS = 0.5, 10.0, 10
_FUSION = {"C": 100.0, "epsilon": 0.5, "gamma": 0.01}
_MOST_PATCHES = 16  # along a side; a larger image shrinks
_MOST_BLOCKS = 8000  # to fit each fusion on


def fit(task: Task) -> Estimator:
    samples = [*task.train, *task.val]
    images = [_remembered(s.image, s.image.stat().st_mtime_ns) for s in samples]
    dots = [_resized_points(*pair) for pair in zip(samples, images, strict=True)]
    sources = Heads(images, dots, task.seed), Texture(images, dots, task.seed)

    def describe(image: Measurements) -> np.ndarray:
        return np.hstack([image.frequency, *(source(image) for source in sources)])

    tables = [
        np.column_stack([describe(image), image.per_patch(points), _labelled(sample, image)])
        for sample, image, points in zip(samples, images, dots, strict=True)
    ]
    fusions = {side: _fuse(images, tables, side, task.seed) for side in _SIDES}

    def estimate(sample: Sample) -> Estimate:
        image = _measure(sample.image)
        features = describe(image)
        means = [(n, fusions[n].predict(pooling(image.shape, n) @ features)) for n in _SIDES]
        return Estimate(reconcile(image.shape, means, _SMOOTHNESS, _JUMP).clip(min=0))

    return estimate


def _measure(path: Path) -> Measurements:
    grey = cv2.cvtColor(read_image(path), cv2.COLOR_RGB2GRAY)
    patch = max(PATCH, max(grey.shape) / _MOST_PATCHES)
    height, width = (PATCH * max(round(length / patch), 1) for length in grey.shape)
    return measure(cv2.resize(grey, (width, height), interpolation=cv2.INTER_AREA))


@functools.lru_cache(maxsize=64)
def _remembered(path: Path, _changed: int) -> Measurements:
    """Folds share most of their training images. Counting skips this, so its time is true."""
    return _measure(path)


def _resized_points(sample: Sample, image: Measurements) -> np.ndarray:
    return sample.points / (sample.width, sample.height) * image.shape[::-1] * PATCH


def _labelled(sample: Sample, image: Measurements) -> np.ndarray:
    return region_shares(sample, (image.shape[1], image.shape[0])).ravel()


def _fuse(images: list[Measurements], tables: list[np.ndarray], side: int, seed: int) -> Pipeline:
    """A table's rows are patches: their features, their count, and the share that is labelled."""
    rows = np.concatenate([pooling(i.shape, side) @ t for i, t in zip(images, tables, strict=True)])
    rows = np.random.default_rng(seed).permutation(rows[rows[:, -1] >= rows[:, -1].max() / 2])
    rows = rows[:_MOST_BLOCKS]
    fusion = make_pipeline(StandardScaler(), SVR(**_FUSION))
    return fusion.fit(rows[:, :-2], rows[:, -2] / rows[:, -1])


def pooling(shape: tuple[int, int], side: int) -> sparse.csr_array:
    """Blocks × patches: takes the mean of each block of `side` × `side`, or fewer at the border."""
    rows, columns = np.indices(shape).reshape(2, -1) // side
    blocks = rows * (columns.max() + 1) + columns
    return sparse.csr_array((1 / np.bincount(blocks)[blocks], (blocks, np.arange(len(blocks)))))


def reconcile(
    shape: tuple[int, int],
    estimates: Sequence[tuple[int, np.ndarray]],
    smoothness: float,
    jump: float,
) -> np.ndarray:
    """Each patch's likeliest count, from estimates of the mean count in blocks of several sides.

    In this Markov random field, a block pays its squared error for each of its patches. Two
    neighbours pay `smoothness` times their squared difference, but no more beyond `jump`, since a
    crowd has edges. With the pairs that are so far apart left out, the least energy is a linear
    system; the two steps take turns.
    """
    spreads = [(pooling(shape, side), means) for side, means in estimates]
    fit = sum((pool > 0).T @ pool for pool, _ in spreads)
    evidence = sum((pool > 0).T @ means for pool, means in spreads)
    differences, counts = _neighbour_differences(shape), spsolve(sparse.csc_array(fit), evidence)
    for _ in range(_ROUNDS):
        near = differences[np.flatnonzero(np.abs(differences @ counts) < jump)]
        counts = spsolve(sparse.csc_array(fit + smoothness * near.T @ near), evidence)
    return counts.reshape(shape)


def _neighbour_differences(shape: tuple[int, int]) -> sparse.csr_array:
    index = np.arange(shape[0] * shape[1]).reshape(shape)
    pick = sparse.csr_array(sparse.identity(index.size))
    return pick[np.append(index[1:], index[:, 1:])] - pick[np.append(index[:-1], index[:, :-1])]
