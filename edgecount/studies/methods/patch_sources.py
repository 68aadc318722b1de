"""Three sources of evidence for each patch's count in a dense crowd: heads, texture, frequency.

Each source gives patches × features, with the patches in reading order.
"""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import fft, ndimage, special, stats
from scipy.spatial import KDTree
from skimage.feature import hog
from sklearn.cluster import MiniBatchKMeans
from sklearn.linear_model import Ridge
from sklearn.svm import LinearSVC

from edgecount_runtime.errors import EdgecountError

PATCH = 64
_HOG_CELL, _HOG_WINDOW = 4, 4  # pixels, and blocks of 2×2 cells
_HEAD_SCALES = (1, 2, 4)  # by which the image shrinks
_HEAD_THRESHOLDS = (0.0, 0.3, 0.6)  # low, since a missed head costs more than a false one
_WINDOWS = 20_000  # of heads and of background, to learn from
_WORDS, _WORD_EXAMPLES = 256, 50_000
_CUT_OFFS = (0.06, 0.12, 0.24)  # cycles per pixel


class Measurements(NamedTuple):
    """What is measured without labels, on a grey image of whole patches."""

    shape: tuple[int, int]  # in patches
    blocks: list[np.ndarray]  # HOG, at each scale
    key_points: np.ndarray  # N×2
    descriptors: np.ndarray  # N×128 of SIFT
    frequency: np.ndarray

    def per_patch(self, points: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
        return np.bincount(self.patch_of(points), weights, self.shape[0] * self.shape[1])

    def patch_of(self, points: np.ndarray) -> np.ndarray:
        columns, rows = (points // PATCH).astype(int).T
        return np.ravel_multi_index((rows, columns), self.shape, "clip")


def measure(grey: np.ndarray) -> Measurements:
    found, descriptors = cv2.SIFT.create(contrastThreshold=0.02).detectAndCompute(grey, None)
    copies = (cv2.resize(grey, None, None, 1 / n, 1 / n, cv2.INTER_AREA) for n in _HEAD_SCALES)
    return Measurements(
        (grey.shape[0] // PATCH, grey.shape[1] // PATCH),
        [_hog_blocks(copy) for copy in copies],
        np.array([point.pt for point in found]).reshape(-1, 2),
        descriptors.astype(np.uint8) if found else np.zeros((0, 128), np.uint8),
        _frequency(grey),
    )


def _hog_blocks(grey: np.ndarray) -> np.ndarray:
    """Padded so that window (r, c) is centred on the corner at r and c cells."""
    padded = np.pad(grey, _HOG_CELL * (_HOG_WINDOW + 1) // 2, "reflect")
    blocks = hog(padded, 9, (_HOG_CELL, _HOG_CELL), (2, 2), "L2", feature_vector=False)
    return blocks.reshape(*blocks.shape[:2], -1).astype(np.float16)


def _frequency(grey: np.ndarray) -> np.ndarray:
    """Heads repeat, so each is a peak of the low-passed gradient. Statistics show how surely."""
    slopes = np.hypot(*np.gradient(grey.astype(np.float32)))
    patches = sliding_window_view(slopes, (PATCH, PATCH))[::PATCH, ::PATCH].reshape(
        -1, PATCH, PATCH
    )
    spectra, radii = fft.rfft2(patches), np.hypot(fft.fftfreq(PATCH)[:, None], fft.rfftfreq(PATCH))
    columns = []
    for cut_off in _CUT_OFFS:
        smooth = fft.irfft2(spectra * (radii <= cut_off))
        strong = smooth > 1 + smooth.mean(axis=(1, 2), keepdims=True)
        peaks = strong & (smooth == ndimage.maximum_filter(smooth, (1, 3, 3)))
        columns += [peaks.sum(axis=(1, 2)), *_statistics(smooth), *_statistics(patches - smooth)]
    return np.column_stack(columns)


def _statistics(patches: np.ndarray) -> list[np.ndarray]:
    """Entropy, mean, deviation, and the roots of skewness and kurtosis, which have long tails."""
    values = np.abs(patches).reshape(len(patches), -1) + 1e-3
    mean, deviation = values.mean(axis=1), values.std(axis=1)
    scores = (values - mean[:, None]) / (deviation[:, None] + 1e-3)
    squares = scores * scores
    moments = (squares * scores).mean(axis=1), (squares * squares).mean(axis=1)
    return [stats.entropy(values, axis=1), mean, deviation, *np.cbrt(moments)]


class Heads:
    """A linear detector on HOG. It gives the number of detections and their mean confidence."""

    def __init__(
        self, images: Sequence[Measurements], dots: Sequence[np.ndarray], seed: int
    ) -> None:
        rng, share = np.random.default_rng(seed), max(_WINDOWS // len(images), 1)
        heads, others = [], []
        for image, points in zip(images, dots, strict=True):
            windows = _windows(image.blocks[0])
            corners = np.indices(windows.shape[:2]).reshape(2, -1).T
            own = points[:, ::-1] / _HOG_CELL
            tried = rng.permutation(corners)[:share]
            clear = tried[KDTree(own).query(tried)[0] > 1.5]
            heads += [
                windows[r, c].ravel() for r, c in rng.permutation(own)[:share].round().astype(int)
            ]
            others += [windows[r, c].ravel() for r, c in clear]
        if not (heads and others):
            raise EdgecountError("the training images need both objects and background; add others")
        model = LinearSVC(C=0.01, dual=False, class_weight="balanced")
        model.fit(np.array(heads + others, np.float32), [1] * len(heads) + [0] * len(others))
        self._filter, self._bias = model.coef_.reshape(windows.shape[2:]), model.intercept_[0]

    def __call__(self, image: Measurements) -> np.ndarray:
        columns = []
        for scale, blocks in zip(_HEAD_SCALES, image.blocks, strict=True):
            windows = _windows(blocks.astype(np.float32))
            scores = np.einsum("rcfyx,fyx->rc", windows, self._filter) + self._bias
            peaks = scores == ndimage.maximum_filter(scores, 3)
            points, scores = np.argwhere(peaks)[:, ::-1] * _HOG_CELL * scale, scores[peaks]
            columns += [image.per_patch(points[scores > least]) for least in _HEAD_THRESHOLDS]
            columns.append(image.per_patch(points, scores) / np.maximum(image.per_patch(points), 1))
        return np.column_stack(columns)


def _windows(blocks: np.ndarray) -> np.ndarray:
    return sliding_window_view(blocks, (_HOG_WINDOW, _HOG_WINDOW), (0, 1))


class Texture:
    """Words of SIFT. They give a count, and the log odds that a patch holds a crowd at all."""

    def __init__(
        self, images: Sequence[Measurements], dots: Sequence[np.ndarray], seed: int
    ) -> None:
        descriptors = np.concatenate([image.descriptors for image in images])
        if not len(descriptors):
            raise EdgecountError("the training images have no texture to count by; add others")
        examples = np.random.default_rng(seed).permutation(descriptors)[:_WORD_EXAMPLES]
        self._words = MiniBatchKMeans(min(_WORDS, len(examples)), n_init=1, random_state=seed)
        self._words.fit(np.sqrt(examples, dtype=np.float32))
        words = np.concatenate([self._histograms(image) for image in images])
        counts = np.concatenate([i.per_patch(d) for i, d in zip(images, dots, strict=True)])
        self._count = Ridge(alpha=1000).fit(words, counts)
        self._rates = [
            (words[k].sum(axis=0) + 1) / (k.sum() + 1) for k in (counts > 0, counts == 0)
        ]

    def __call__(self, image: Measurements) -> np.ndarray:
        words = self._histograms(image)
        # Each word's number is taken as Poisson, at one rate in crowds and another elsewhere.
        crowd, other = ((special.xlogy(words, rate) - rate).sum(axis=1) for rate in self._rates)
        return np.column_stack([self._count.predict(words), crowd - other, words.sum(axis=1)])

    def _histograms(self, image: Measurements) -> np.ndarray:
        words = np.zeros((len(image.frequency), self._words.n_clusters))
        if len(image.descriptors):
            found = self._words.predict(np.sqrt(image.descriptors, dtype=np.float32))
            np.add.at(words, (image.patch_of(image.key_points), found), 1)
        return words
