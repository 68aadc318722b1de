"""Rounding weights so that the layer's output moves least, rather than the weights themselves."""

import numpy as np

_DAMPING = 0.01
_BLOCK = 64


def channel_scales(weight: np.ndarray, limit: int) -> np.ndarray:
    largest = np.abs(weight).reshape(len(weight), -1).max(axis=1)
    # A dead channel still needs a scale at which its bias fits in 32 bits.
    return (np.maximum(largest, max(1e-3 * largest.max(), 1e-12)) / limit).astype(np.float32)


def round_weights(
    weight: np.ndarray, scale: np.ndarray, limit: int, covariance: np.ndarray | None = None
) -> np.ndarray:
    """Integers within ±limit.

    Given the covariance of the layer's input patches, weights are rounded one input at a time,
    and those not yet rounded make up for each error (optimal brain quantization, as in GPTQ).
    """
    steps = (weight.reshape(len(weight), -1) / scale[:, None]).T.copy()
    if covariance is not None and covariance.trace() > 0:
        order = np.argsort(-covariance.diagonal())  # the strongest inputs first
        steps[order] = _round_in_turn(steps[order], covariance[np.ix_(order, order)], limit)
    return steps.round().clip(-limit, limit).T.reshape(weight.shape).astype(np.int8)


def _round_in_turn(steps: np.ndarray, covariance: np.ndarray, limit: int) -> np.ndarray:
    damped = covariance + np.eye(len(steps)) * _DAMPING * covariance.diagonal().mean()
    factor = np.linalg.cholesky(np.linalg.inv(damped)).T
    effect = (factor / factor.diagonal()[:, None]).astype(np.float32)
    for start in range(0, len(steps), _BLOCK):
        stop = min(start + _BLOCK, len(steps))
        errors = np.empty_like(steps[start:stop])
        for row in range(start, stop):
            errors[row - start] = steps[row] - steps[row].round().clip(-limit, limit)
            steps[row:stop] -= np.outer(effect[row, row:stop], errors[row - start])
        steps[stop:] -= effect[start:stop, stop:].T @ errors
    return steps
