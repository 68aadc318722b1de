"""The MESA distance and its fit, against every box tried in turn."""

from itertools import combinations, product

import numpy as np
import pytest
from scipy.optimize import linprog

from edgecount.studies.methods.mesa_regression import fit_mesa
from edgecount.training.mesa import worst_box


def every_box(shape):
    spans = ([slice(*ends) for ends in combinations(range(side + 1), 2)] for side in shape)
    return list(product(*spans))


@pytest.mark.parametrize("shape", [(1, 1), (1, 7), (6, 1), (5, 8), (9, 4)])
def test_the_distance_equals_brute_force(shape):
    rng = np.random.default_rng(0)
    maps = [rng.normal(mean, 1, shape) for mean in np.linspace(-2, 2, 21)]
    for errors in [*maps, *np.round(maps), np.zeros(shape)]:
        expected = max(abs(errors[box].sum()) for box in every_box(shape))
        assert abs(errors[worst_box(errors)].sum()) == pytest.approx(expected)


@pytest.mark.parametrize("penalty", [0, 2])
def test_cutting_planes_reach_the_optimum_over_all_boxes(penalty):
    rng = np.random.default_rng(0)
    features = rng.exponential(size=(3, 4, 5, 6))
    targets = features @ rng.uniform(size=6) + rng.normal(0, 1, (3, 4, 5))
    rows, limits = [], []
    for image, box, sign in product(range(3), every_box((4, 5)), (1, -1)):
        rows.append([*sign * features[image][box].sum(axis=(0, 1)), *-np.eye(3)[image]])
        limits.append(sign * targets[image][box].sum())
    optimum = linprog([penalty] * 6 + [1 / 3] * 3, rows, limits).fun
    weights = fit_mesa(features.reshape(3, -1, 6), targets, penalty, tolerance=1e-9)
    distances = [abs(errors[worst_box(errors)].sum()) for errors in features @ weights - targets]
    assert np.mean(distances) + penalty * weights.sum() == pytest.approx(optimum)
