"""A density that is linear in each cell's features, at the least MESA distance from its target."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.optimize import linprog

from edgecount.training import worst_box
from edgecount_runtime.errors import EdgecountError

_ROUNDS = 30
_IDLE_ROUNDS = 4  # a box that has not bound the solution for so long is dropped, to save time


def fit_mesa(
    features: Sequence[np.ndarray | sparse.csr_array],
    targets: Sequence[np.ndarray],
    penalty: float = 0.0,
    tolerance: float = 0.02,
) -> np.ndarray:
    """Weights of zero or more that minimise the mean distance plus `penalty` times their sum.

    Each image has cells × K features and an H×W target. The linear programme has a constraint for
    every box, so it is solved by cutting planes: each round adds each image's worst box. It ends
    within `tolerance` of the optimum, as a share of it, or else with the best of its rounds.
    """
    count = features[0].shape[1]
    weights = best = np.zeros(count)
    cuts, owners, idle = np.zeros((0, count + 1)), np.zeros(0, int), np.zeros(0, int)
    least, bound = np.inf, 0.0
    for _ in range(_ROUNDS):
        new = np.stack([_cut(*image, weights) for image in zip(features, targets, strict=True)])
        cost = (new @ np.append(weights, -1)).mean() + penalty * weights.sum()
        if cost < least:
            least, best = cost, weights
        if least - bound <= tolerance * least:
            break
        kept = idle < _IDLE_ROUNDS
        cuts, owners = np.vstack([cuts[kept], new]), np.append(owners[kept], range(len(new)))
        weights, bound, binding = _solve(cuts, owners, len(targets), penalty)
        idle = np.where(binding, 0, np.append(idle[kept], [0] * len(new)) + 1)
    return best


def _cut(
    features: np.ndarray | sparse.csr_array, target: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    """The features' sums and the target's in the worst box, negated if it is undercounted."""
    errors = (features @ weights).reshape(target.shape) - target
    box, inside = worst_box(errors), np.zeros(target.shape)
    inside[box] = np.sign(errors[box].sum())
    return np.append(features.T @ inside.ravel(), (inside * target).sum())


def _solve(
    cuts: np.ndarray, owners: np.ndarray, images: int, penalty: float
) -> tuple[np.ndarray, float, np.ndarray]:
    """The weights, their cost and the boxes that bind. Each image has one slack variable."""
    count = cuts.shape[1] - 1
    rows = sparse.hstack(
        [sparse.csr_array(cuts[:, :-1]), -sparse.identity(images, format="csr")[owners]]
    )
    costs = np.append(np.full(count, penalty), np.full(images, 1 / images))
    found = linprog(costs, rows, cuts[:, -1], options={"presolve": False})
    if not found.success:
        raise EdgecountError(f"the MESA fit failed ({found.message}); try another `seed`")
    return found.x[:count], found.fun, found.slack < 1e-6
