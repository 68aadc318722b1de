"""A Markov random field that makes patches' counts agree with neighbours and across scales."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import spsolve

_ROUNDS = 10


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

    A block pays its squared error for each of its patches. Two neighbours pay `smoothness` times
    their squared difference, but no more beyond `jump`, since a crowd has edges. With the pairs
    that are so far apart left out, the least energy is a linear system; the two steps take turns.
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
