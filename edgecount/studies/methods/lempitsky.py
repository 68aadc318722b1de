"""Lempitsky and Zisserman, 2010: a density that is linear in the leaves of a random forest.

`fit_ridge` has the same features and squared errors, so the two differ only in their objective.
"""

import logging
from collections.abc import Callable, Sequence

import cv2
import numpy as np
from scipy import sparse
from sklearn.ensemble import RandomForestRegressor

from edgecount.data import Sample, draw_targets
from edgecount.studies.methods import Estimate, Estimator, Task
from edgecount.studies.methods import fixed_camera as camera
from edgecount.studies.methods.mesa_regression import fit_mesa

log = logging.getLogger(__name__)

_CELL, _PIXELS_PER_CELL = 8, 4  # in the image, and in the copy that is filtered
_MOST_CELLS = 128  # along a side; a larger image gets larger cells
_SIGMA = 1.0  # cells
_BLURS = (1, 2, 4, 8)
_BELOW = (0, 2, 5)  # cells. A dot is on the head, and the evidence for it is mostly the body.
_TREES, _LEAVES, _FOREST_CELLS = 4, 64, 100_000
_MOST_IMAGES = 100
_MESA_PENALTIES, _RIDGE_PENALTIES = (0.3, 1.0, 3.0, 10.0, 30.0), (0.01, 0.1, 1.0, 10.0, 100.0)

Solver = Callable[[Sequence[sparse.csr_array], Sequence[np.ndarray], float], np.ndarray]


def fit(task: Task) -> Estimator:
    return _fit(task, fit_mesa, _MESA_PENALTIES)


def fit_ridge(task: Task) -> Estimator:
    return _fit(task, _least_squares, _RIDGE_PENALTIES)


def _fit(task: Task, solve: Solver, penalties: Sequence[float]) -> Estimator:
    train, val = (camera.evenly(samples, _MOST_IMAGES) for samples in (task.train, task.val))
    leaves = _Leaves(task.train, task.seed)
    features, targets = [leaves(s) for s in train], [_target(s) for s in train]
    totals, counts = np.stack([leaves(s).sum(axis=0) for s in val]), [len(s.points) for s in val]
    fits = {penalty: solve(features, targets, penalty) for penalty in penalties}
    errors = {penalty: np.abs(totals @ fits[penalty] - counts).mean() for penalty in penalties}
    chosen = min(errors, key=errors.__getitem__)
    log.info("a penalty of %g has the least validation MAE, %.2f", chosen, errors[chosen])
    return lambda sample: Estimate((leaves(sample) @ fits[chosen]).reshape(_grid(sample)[::-1]))


def _least_squares(
    features: Sequence[sparse.csr_array], targets: Sequence[np.ndarray], penalty: float
) -> np.ndarray:
    rows = sparse.vstack(features)
    moments = (rows.T @ rows).toarray() + penalty * np.eye(rows.shape[1])
    return np.linalg.solve(moments, rows.T @ np.concatenate(targets, axis=None))


def _grid(sample: Sample) -> camera.Size:
    cell = max(_CELL, max(sample.width, sample.height) / _MOST_CELLS)
    return max(round(sample.width / cell), 1), max(round(sample.height / cell), 1)


def _filtered_size(sample: Sample) -> camera.Size:
    columns, rows = _grid(sample)
    return columns * _PIXELS_PER_CELL, rows * _PIXELS_PER_CELL


def _target(sample: Sample) -> np.ndarray:
    grid = _grid(sample)
    points = sample.points * grid / (sample.width, sample.height)
    labelled = camera.region_shares(sample, grid)
    return draw_targets(points, np.full(len(points), _SIGMA), labelled, 1)[0]


class _Leaves:
    """Codes each cell by the leaves that it reaches in a forest, which is fitted to the density."""

    def __init__(self, samples: Sequence[Sample], seed: int) -> None:
        self._background = None
        if camera.is_one_view(samples):
            self._background = camera.empty_scene(samples, _filtered_size(samples[0]))
        samples, rng = camera.evenly(samples, _MOST_IMAGES), np.random.default_rng(seed)
        rows, densities = [], []
        for sample in samples:
            labelled = np.flatnonzero(camera.region_shares(sample, _grid(sample)))
            cells = rng.permutation(labelled)[: _FOREST_CELLS // len(samples)]
            density = _target(sample) / camera.area_weights(sample, _grid(sample))
            rows.append(self._responses(sample)[cells])
            densities.append(density.ravel()[cells])
        self._forest = RandomForestRegressor(
            _TREES, max_leaf_nodes=_LEAVES, min_samples_leaf=20, max_features=0.3, random_state=seed
        ).fit(np.concatenate(rows), np.concatenate(densities))

    def __call__(self, sample: Sample) -> sparse.csr_array:
        """Cells × leaves, with each cell's weight for perspective where it reaches a leaf."""
        nodes, grid = self._forest.apply(self._responses(sample)), _grid(sample)
        ranks = [np.cumsum(tree.tree_.children_left < 0) - 1 for tree in self._forest]
        leaves = np.column_stack([n * _LEAVES + ranks[n][nodes[:, n]] for n in range(_TREES)])
        weights = camera.area_weights(sample, grid) * (camera.region_shares(sample, grid) > 0)
        starts = np.arange(len(nodes) + 1) * _TREES
        values = weights.astype(float).repeat(_TREES)
        return sparse.csr_array((values, leaves.ravel(), starts), (len(nodes), _TREES * _LEAVES))

    def _responses(self, sample: Sample) -> np.ndarray:
        """Cells × filters, of brightness, edges, blobs, and the change from the empty scene."""
        grid, size = _grid(sample), _filtered_size(sample)
        frame = camera.read_frame(sample, size)
        grey = cv2.cvtColor(frame, cv2.COLOR_RGB2GRAY)
        channels = [grey, np.hypot(*np.gradient(grey))]
        if self._background is not None:
            channels.append(camera.change_from(camera.resized(self._background, size), frame))
        blurred = [cv2.GaussianBlur(c, (0, 0), blur) for c in channels for blur in _BLURS]
        maps = [camera.resized(m, grid) for b in blurred for m in (b, cv2.Laplacian(b, -1))]
        rows = np.arange(grid[1])
        shifted = [m[np.minimum(rows + below, rows[-1])] for m in maps for below in _BELOW]
        return (
            np.stack([*shifted, camera.area_weights(sample, grid)]).reshape(len(shifted) + 1, -1).T
        )
