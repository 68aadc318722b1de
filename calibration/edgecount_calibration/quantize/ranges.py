"""Activation ranges: where to clip a tensor, so that its 8 bits are well spent."""

from collections.abc import Callable

import numpy as np

_BINS = 2048
_PERCENTILE = 0.9999

Range = tuple[float, float]  # lowest and highest; zero is always inside


def choose_range(samples: np.ndarray, extremes: Range, method: str, symmetric: bool) -> Range:
    """From some of a tensor's values, and the extremes of all of them."""
    low, high = extremes
    limit = max(-low, high, 1e-6)
    bins = (np.abs(samples.ravel()) * np.float32(_BINS / limit)).astype(np.intp)
    counts = np.bincount(np.minimum(bins, _BINS - 1), minlength=_BINS).astype(float)
    counts[0] -= np.count_nonzero(samples == 0)  # which any range holds exactly
    levels = 128 if symmetric or low < 0 else 256  # from zero to the limit
    cut = limit * (METHODS[method](counts, levels) / _BINS if counts.any() else 1)
    return max(low, -cut), min(high, cut)


def _everything(counts: np.ndarray, levels: int) -> int:
    return _BINS


def _percentile(counts: np.ndarray, levels: int) -> int:
    return int(np.searchsorted(np.cumsum(counts), _PERCENTILE * counts.sum())) + 1


def _least_squares(counts: np.ndarray, levels: int) -> int:
    """Rounding noise grows with the range, and clipping error shrinks with it."""
    cuts = np.arange(64, _BINS + 1, 16)
    clipped = np.maximum(np.arange(_BINS) + 0.5 - cuts[:, None], 0) ** 2 @ counts
    return int(cuts[(clipped + (cuts / levels) ** 2 / 12 * counts.sum()).argmin()])


def _least_divergence(counts: np.ndarray, levels: int) -> int:
    """The cut at which the levels lose the least information (Kullback–Leibler)."""

    def divergence(cut: int) -> float:
        clipped = counts[:cut].copy()
        clipped[-1] += counts[cut:].sum()
        level, used = np.arange(cut) * levels // cut, clipped > 0
        merged = np.bincount(level, counts[:cut]) / np.maximum(np.bincount(level, used), 1)
        p, q = clipped[used], merged[level][used] + 1e-9
        return float((p / p.sum()) @ np.log(p / p.sum() / (q / q.sum())))

    return min(range(256, _BINS + 1, 32), key=divergence)


# Each takes a histogram of magnitudes, and returns how many bins to keep. The likeliest is first.
METHODS: dict[str, Callable[[np.ndarray, int], int]] = {
    "mse": _least_squares,
    "percentile": _percentile,
    "minmax": _everything,
    "entropy": _least_divergence,
}
