"""The papers' further measures: errors by density band, of the map, and of the positions."""

from typing import Any

import cv2
import numpy as np

from edgecount.data import Sample
from edgecount.data.targets import draw_targets, usual_sigmas
from edgecount_runtime import Result
from edgecount_runtime.detection import cell_coverage, points_within
from edgecount_runtime.metrics import match_points

BANDS = {"0-50": (0, 50), "51-500": (51, 500), "501+": (501, np.inf)}  # as JHU-CROWD++ has them
DISTANCES = np.arange(1, 101)  # pixels
_BEST_PSNR = 100.0  # for equal maps, since JSON has no infinity


class Details:
    """Collects each image's measures, and averages them."""

    def __init__(self) -> None:
        self._counts: list[tuple[int, float]] = []
        self._maps: list[tuple[float, float]] = []
        self._hits, self._found, self._labelled = np.zeros(len(DISTANCES)), 0, 0

    def add(self, sample: Sample, result: Result, count: float) -> None:
        self._counts.append((len(sample.points), count))
        region = sample.region()
        if (points := result.points) is not None:
            points = points_within(points, region)
            self._hits += np.searchsorted(
                matched_distances(points, sample.points), DISTANCES, "right"
            )
            self._found += len(points)
            self._labelled += len(sample.points)
        if not result.counts_objects and result.density is not None and len(sample.points):
            density, target = _maps_within(sample, result, region)
            self._maps.append((psnr(density, target), ssim(density, target)))

    def summary(self) -> dict[str, Any]:
        maps = np.mean(self._maps, axis=0).tolist() if self._maps else (None, None)
        return {
            "bands": {name: self._band(*limits) for name, limits in BANDS.items()},
            **dict(zip(("psnr", "ssim"), maps, strict=True)),
            **localisation(self._hits, self._found, self._labelled),
        }

    def _band(self, low: float, high: float) -> dict[str, float | None]:
        errors = np.array([count - truth for truth, count in self._counts if low <= truth <= high])
        if not len(errors):
            return {"images": 0, "mae": None, "rmse": None}
        rmse = float(np.sqrt((errors**2).mean()))
        return {"images": len(errors), "mae": float(np.abs(errors).mean()), "rmse": rmse}


def matched_distances(found: np.ndarray, labelled: np.ndarray) -> np.ndarray:
    """Of pairs matched one to one, the nearest first; so they come in rising order."""
    ours, theirs = match_points(found, labelled, DISTANCES[-1])
    return np.linalg.norm(found[ours] - labelled[theirs], axis=1)


def localisation(hits: np.ndarray, found: int, labelled: int) -> dict[str, float | None]:
    """`hits` is the number of matches within each of `DISTANCES`."""
    if not (found and labelled):
        return dict.fromkeys(("precision", "recall", "l_auc"))
    precision, recall = hits / found, hits / labelled
    area = np.diff(recall, prepend=0) @ precision
    return {
        "precision": float(precision.mean()),
        "recall": float(recall.mean()),
        "l_auc": float(area),
    }


def psnr(density: np.ndarray, target: np.ndarray) -> float:
    """In decibels, with the target's highest cell as the peak."""
    error = np.mean((density - target) ** 2) / target.max() ** 2
    return float(-10 * np.log10(error)) if error > 10 ** (-_BEST_PSNR / 10) else _BEST_PSNR


def ssim(density: np.ndarray, target: np.ndarray) -> float:
    """With the usual 11-cell Gaussian window, on maps divided by the target's highest cell."""

    def mean(values: np.ndarray) -> np.ndarray:
        return cv2.GaussianBlur(values, (11, 11), 1.5)

    a, b = (cells.astype(float) / target.max() for cells in (density, target))
    products, squares = mean(a) * mean(b), mean(a) ** 2 + mean(b) ** 2
    level = (2 * products + 0.01**2) / (squares + 0.01**2)
    structure = (2 * (mean(a * b) - products) + 0.03**2) / (mean(a * a + b * b) - squares + 0.03**2)
    return float((level * structure).mean())


def _maps_within(
    sample: Sample, result: Result, region: np.ndarray | None
) -> tuple[np.ndarray, np.ndarray]:
    """The result's density, and what training would draw on the same cells."""
    assert result.density is not None
    inside = np.ones_like(result.density)
    if region is not None:
        inside = cell_coverage(region, *result.cell_size)
    sizes = None if sample.sizes is None else sample.sizes / result.cell_size
    sigmas = usual_sigmas(len(sample.points), sizes, 1)
    return result.density * inside, draw_targets(
        sample.points / result.cell_size, sigmas, inside, 1
    )[0]
