"""Four counters from before neural networks, as baselines. They take grey images of floats.

Each is made from training images and their N×2 dots, and is then called on an image.
"""

from collections.abc import Sequence
from itertools import product

import numpy as np
from scipy import ndimage

from edgecount.studies.methods.mesa_regression import fit_mesa

Arrays = Sequence[np.ndarray]

_SMOOTHINGS, _SQUARE_SMOOTHINGS = (1, 2, 4, 8), (2, 4)
_PENALTY = 1e-3


class PeakDetector:
    """Counts the maxima of the smoothed image, with the spacing and threshold that err least."""

    def __init__(self, images: Arrays, dots: Arrays, object_sigma: float = 2.5) -> None:
        self._sigma, truth = object_sigma, np.array([len(points) for points in dots])
        smooth = [ndimage.gaussian_filter(image, object_sigma) for image in images]
        levels = np.quantile(np.concatenate(smooth, axis=None), np.linspace(0.5, 0.999, 25))
        heights = {reach: [_peak_heights(s, reach) for s in smooth] for reach in range(1, 7)}

        def error(choice: tuple[int, float]) -> float:
            counts = [(peaks > choice[1]).sum() for peaks in heights[choice[0]]]
            return np.abs(counts - truth).mean()

        self.reach, self.threshold = min(product(heights, levels), key=error)

    def __call__(self, image: np.ndarray) -> float:
        smooth = ndimage.gaussian_filter(image, self._sigma)
        return float((_peak_heights(smooth, self.reach) > self.threshold).sum())


class RidgeDensity:
    """Fits each pixel's density to its features, and sums the map.

    As in the method that it stands for, a dot near the border loses part of its mass.
    """

    def __init__(self, images: Arrays, dots: Arrays, dot_sigma: float = 2.0) -> None:
        moments, matches, pixels = np.zeros((7, 7)), np.zeros(7), 0
        for image, points in zip(images, dots, strict=True):
            rows, target = _features(image), _target(image, points, dot_sigma)
            moments, matches = moments + rows @ rows.T, matches + rows @ target.ravel()
            pixels += image.size
        self._weights = _ridge(moments / pixels, matches / pixels)

    def __call__(self, image: np.ndarray) -> float:
        return float(self._weights @ _features(image).sum(axis=1))


class MesaDensity(RidgeDensity):
    """The same features and target, fitted to the count in every box instead of every pixel."""

    def __init__(self, images: Arrays, dots: Arrays, dot_sigma: float = 2.0) -> None:
        targets = [_target(*pair, dot_sigma) for pair in zip(images, dots, strict=True)]
        # The fit gives no negative weights, so each feature comes with both signs.
        signed = [np.vstack([rows, -rows]).T for rows in map(_features, images)]
        self._weights = np.subtract(*fit_mesa(signed, targets).reshape(2, -1))


class GlobalRegression:
    """Fits the count to the features' means, so it suits images of one size."""

    def __init__(self, images: Arrays, dots: Arrays) -> None:
        means = np.stack([_features(image).mean(axis=1) for image in images], axis=1)
        self._weights = _ridge(means @ means.T, means @ [len(points) for points in dots])

    def __call__(self, image: np.ndarray) -> float:
        return float(self._weights @ _features(image).mean(axis=1))


def _peak_heights(smooth: np.ndarray, reach: int) -> np.ndarray:
    return smooth[smooth == ndimage.maximum_filter(smooth, 2 * reach + 1)]


def _target(image: np.ndarray, points: np.ndarray, sigma: float) -> np.ndarray:
    edges = [np.arange(side + 1) for side in image.shape]
    marks = np.histogram2d(points[:, 1], points[:, 0], edges)[0]
    return ndimage.gaussian_filter(marks, sigma, mode="constant")


def _features(image: np.ndarray) -> np.ndarray:
    """7 × pixels: a constant, and the image and its square at several blurs."""
    blurs = [*product([image], _SMOOTHINGS), *product([image**2], _SQUARE_SMOOTHINGS)]
    maps = [ndimage.gaussian_filter(source, sigma) for source, sigma in blurs]
    return np.stack([np.ones_like(image), *maps]).reshape(len(maps) + 1, -1)


def _ridge(moments: np.ndarray, matches: np.ndarray) -> np.ndarray:
    return np.linalg.solve(moments + _PENALTY * np.eye(len(matches)), matches)
