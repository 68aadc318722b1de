"""Idrees et al., 2013: several sources' counts, fused for each patch and reconciled by a field."""

import functools
from pathlib import Path

import cv2
import numpy as np
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVR

from edgecount.data import Sample
from edgecount.studies.methods.fixed_camera import region_shares
from edgecount.studies.methods.patch_field import pooling, reconcile
from edgecount.studies.methods.patch_sources import PATCH, Heads, Measurements, Texture, measure
from edgecount.studies.methods.task import Estimate, Estimator, Task
from edgecount_runtime.images import read_image

# These were chosen on ShanghaiTech A's training images, so that no fold of UCF_CC_50 steers them.
_SIDES = (1, 2, 4)  # of blocks, in patches
_SMOOTHNESS, _JUMP = 0.5, 10.0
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
