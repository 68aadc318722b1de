"""Chan, Liang and Vasconcelos, 2008: a Gaussian process on features of the crowd's segment.

The paper segments motion with a mixture of dynamic textures, which needs video at full rate.
The difference from the empty scene stands in for that, so all directions are counted together.
"""

import logging
import warnings
from collections.abc import Sequence

import cv2
import numpy as np
from scipy import ndimage, special
from skimage.feature import canny, graycomatrix
from skimage.measure import block_reduce
from sklearn.exceptions import ConvergenceWarning
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, DotProduct, WhiteKernel
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler

from edgecount.data import Sample
from edgecount.studies.methods import Estimate, Estimator, Task
from edgecount.studies.methods import fixed_camera as camera
from edgecount_runtime.errors import EdgecountError

log = logging.getLogger(__name__)

_WIDTH = 320
_THRESHOLDS = (0.2, 0.3, 0.4)  # of the distance between colours, whose channels go from 0 to 1
_ORIENTATIONS, _GREY_LEVELS = 6, 8
_BOX_SIDES = (1, 2, 4, 8)
_MOST_FRAMES = 1000  # the process takes time in the cube of this


def fit(task: Task) -> Estimator:
    if not camera.is_one_view([*task.train, *task.val, *task.unlabelled]):
        raise EdgecountError(
            "chan needs frames of one fixed camera, and these images differ in size; "
            "try lempitsky or idrees"
        )
    first = task.train[0]
    width = min(first.width, _WIDTH)
    background = camera.empty_scene(
        task.train, (width, max(first.height * width // first.width, 1))
    )
    train, val = (camera.evenly(samples, _MOST_FRAMES) for samples in (task.train, task.val))
    features = np.stack([_describe(sample, background, _THRESHOLDS) for sample in train + val], 1)
    counts, cut = np.array([len(sample.points) for sample in train + val]), len(train)
    errors = [
        np.abs(_regress(rows[:cut], counts[:cut]).predict(rows[cut:]) - counts[cut:]).mean()
        for rows in features
    ]
    best = int(np.argmin(errors))
    log.info("a threshold of %g has the least validation MAE, %.2f", _THRESHOLDS[best], min(errors))
    process = _regress(features[best], counts)

    def estimate(sample: Sample) -> Estimate:
        row = _describe(sample, background, [_THRESHOLDS[best]])
        (count,), (deviation,) = process.predict(row, return_std=True)
        return Estimate(count=max(float(count), 0.0), deviation=float(deviation))

    return estimate


def _regress(features: np.ndarray, counts: np.ndarray) -> Pipeline:
    """The linear term is the trend, and the RBF term what occlusion does to it."""
    kernel = 0.1 * DotProduct(1.0, "fixed") + 0.1 * RBF(5.0) + WhiteKernel(0.1)
    process = make_pipeline(StandardScaler(), GaussianProcessRegressor(kernel, normalize_y=True))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # a term that is not needed shrinks
        return process.fit(features, counts)


def _describe(sample: Sample, background: np.ndarray, thresholds: Sequence[float]) -> np.ndarray:
    """A row of features for the segment at each threshold."""
    size = background.shape[1], background.shape[0]
    frame, weights = camera.read_frame(sample, size), camera.area_weights(sample, size)
    change = cv2.GaussianBlur(camera.change_from(background, frame), (0, 0), 1)
    change *= camera.region_shares(sample, size)
    grey = cv2.cvtColor(frame, cv2.COLOR_RGB2GRAY)
    edges = canny(grey)
    return np.stack([segment_features(change > t, grey, edges, weights) for t in thresholds])


def segment_features(
    segment: np.ndarray, grey: np.ndarray, edges: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    """The paper's 29: area, perimeter (7) and their ratio, inner edges (8), and texture (12).

    Areas take the weights for perspective, and lengths their square roots.
    """
    area, lengths = weights[segment].sum(), np.sqrt(weights)
    outline, inner = segment & ~ndimage.binary_erosion(segment), edges & segment
    perimeter = _length_by_orientation(outline, segment.astype(np.float32), lengths)
    inside = _length_by_orientation(inner, grey, lengths)
    shape = [area, perimeter.sum(), *perimeter, perimeter.sum() / max(area, 1)]
    return np.array([*shape, inside.sum(), *inside, _minkowski(inner), *_texture(grey, segment)])


def _length_by_orientation(line: np.ndarray, image: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    down, across = (slope[line] for slope in np.gradient(cv2.GaussianBlur(image, (0, 0), 1)))
    bins = np.round(np.arctan2(down, across) / np.pi * _ORIENTATIONS).astype(int) % _ORIENTATIONS
    return np.bincount(bins, lengths[line], _ORIENTATIONS)


def _minkowski(edges: np.ndarray) -> float:
    """The edges' fractal dimension, by counting boxes: 1 for a line, and 2 if they fill space."""
    boxes = [max(block_reduce(edges, side, np.any).sum(), 1) for side in _BOX_SIDES]
    return -np.polyfit(np.log(_BOX_SIDES), np.log(boxes), 1)[0]


def _texture(grey: np.ndarray, segment: np.ndarray) -> np.ndarray:
    """Homogeneity, energy and entropy of the grey levels' co-occurrence, at four angles."""
    levels = np.minimum(grey * _GREY_LEVELS, _GREY_LEVELS - 1).astype(np.uint8)
    levels[~segment] = _GREY_LEVELS  # one more level, whose pairs are then left out
    pairs = graycomatrix(levels, [1], np.arange(4) * np.pi / 4, _GREY_LEVELS + 1)[:-1, :-1, 0]
    shares = pairs / np.maximum(pairs.sum(axis=(0, 1)), 1)
    gaps = np.abs(np.subtract(*np.indices(shares.shape)[:2]))
    measures = [shares / (1 + gaps), shares**2, special.entr(shares)]
    return np.sum(measures, axis=(1, 2)).ravel()
