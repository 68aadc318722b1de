"""Rounding weights so that the layer's output moves least, rather than the weights themselves."""

import numpy as np

_DAMPING = 0.01
_BLOCK = 64


def channel_scales(weight: np.ndarray, limit: int) -> np.ndarray:
    largest = np.abs(weight).reshape(len(weight), -1).max(axis=1)
    # A dead channel still needs a scale at which its bias fits in 32 bits.
    return (np.maximum(largest, max(1e-3 * largest.max(), 1e-12)) / limit).astype(np.float32)


class Rounder:
    """Rounds to the nearest integer, or by GPTQ if it has the covariance of the layer's inputs.

    GPTQ rounds one input's weights at a time, and those not yet rounded make up for each error.
    """

    def __init__(self, covariance: np.ndarray | None = None) -> None:
        self._lower: np.ndarray | None = None
        if covariance is not None and covariance.trace() > 0:
            self._order = np.argsort(covariance.diagonal())
            damped = covariance[self._order][:, self._order].astype(np.float64)
            damped[np.diag_indices_from(damped)] += _DAMPING * damped.diagonal().mean()
            lower = np.linalg.cholesky(damped)
            self._lower = (lower / lower.diagonal()).astype(np.float32)

    def __call__(
        self, weight: np.ndarray, limit: int, in_pairs: bool = False
    ) -> tuple[np.ndarray, np.ndarray]:
        """Integers within ±limit, and each output channel's scale.

        With `in_pairs`, the limit holds for the mean of each two neighbouring input channels.
        """
        scale, lent = _paired(weight, limit) if in_pairs else (channel_scales(weight, limit), 0)
        steps = ((weight.T / scale).T - lent).reshape(len(weight), -1).T.astype(np.float32, "C")
        if self._lower is not None:
            steps[self._order] = _round_in_turn(steps[self._order], self._lower, limit)
        rounded = steps.round().clip(-limit, limit).T.reshape(weight.shape)
        return (rounded + lent).astype(np.int8), scale


def _paired(weight: np.ndarray, limit: int) -> tuple[np.ndarray, np.ndarray]:
    """The scales, and the whole steps that each weight borrows from its neighbour's range."""
    even, odd = weight[:, ::2], weight[:, 1::2]
    scale = channel_scales(np.hstack([weight, even + odd]), 2 * limit)
    lent = np.rint((even - odd).T / (2 * scale)).T.clip(-limit, limit)
    return scale, np.stack([lent, -lent], axis=2).reshape(weight.shape)


def _round_in_turn(steps: np.ndarray, lower: np.ndarray, limit: int) -> np.ndarray:
    """From the last and strongest input back. This form needs no inverse of the covariance."""
    errors = np.zeros_like(steps)
    for stop in range(len(steps), 0, -_BLOCK):
        start = max(stop - _BLOCK, 0)
        wanted = steps[start:stop] - lower[stop:, start:stop].T @ errors[stop:]
        for row in reversed(range(start, stop)):
            rounded = np.rint(wanted[row - start] - lower[row:stop, row] @ errors[row:stop])
            errors[row] = np.minimum(np.maximum(rounded, -limit), limit) - steps[row]
    return steps + errors
