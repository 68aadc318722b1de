"""Activation ranges, from histograms that take the same memory for any number of tiles."""

from collections.abc import Callable, Sequence

import numpy as np

from edgecount_calibration.graph.graph import Graph, Runner

_BINS = 2048
_LEVELS = 256
_PERCENTILE = 0.9999

Range = tuple[float, float]  # lowest and highest; zero is always inside


class Histogram:
    """Of one tensor's magnitudes, zeros apart, between 0 and `limit`."""

    def __init__(self, low: float, high: float) -> None:
        self.low, self.high = low, high
        self.limit = max(-low, high, 1e-6)
        self.counts = np.zeros(_BINS)

    def add(self, values: np.ndarray) -> None:
        bins = np.abs(values[values != 0]) * np.float32(_BINS / self.limit)
        self.counts += np.bincount(np.minimum(bins.astype(np.intp), _BINS - 1), minlength=_BINS)

    def range(self, method: str) -> Range:
        kept_bins = METHODS[method](self.counts) if self.counts.any() else _BINS
        cut = self.limit * kept_bins / _BINS
        return max(self.low, -cut), min(self.high, cut)


def measure(
    graph: Graph, names: Sequence[str], tiles: Sequence[np.ndarray]
) -> dict[str, Histogram]:
    run = Runner(graph.model, names)
    lows, highs = dict.fromkeys(names, 0.0), dict.fromkeys(names, 0.0)
    for tile in tiles:
        for name, values in run(tile).items():
            lows[name] = min(lows[name], float(values.min()))
            highs[name] = max(highs[name], float(values.max()))
    histograms = {name: Histogram(lows[name], highs[name]) for name in names}
    for tile in tiles:
        for name, values in run(tile).items():
            # The extremes are known already, and a sample gives the shape.
            histograms[name].add(values.ravel()[:: 1 + 2 * (values.size // 100_000)])
    return histograms


def _percentile(counts: np.ndarray) -> int:
    return int(np.searchsorted(np.cumsum(counts), _PERCENTILE * counts.sum())) + 1


def _least_squares(counts: np.ndarray) -> int:
    """Rounding noise grows with the range, and clipping error shrinks with it."""
    cuts = np.arange(_LEVELS // 4, _BINS + 1, 16)
    clipped = np.maximum(np.arange(_BINS) + 0.5 - cuts[:, None], 0) ** 2 @ counts
    return int(cuts[(clipped + (cuts / _LEVELS) ** 2 / 12 * counts.sum()).argmin()])


def _least_divergence(counts: np.ndarray) -> int:
    """The cut at which the levels lose the least information (Kullback–Leibler)."""

    def divergence(cut: int) -> float:
        clipped = counts[:cut].copy()
        clipped[-1] += counts[cut:].sum()
        level, used = np.arange(cut) * _LEVELS // cut, clipped > 0
        merged = np.bincount(level, counts[:cut]) / np.maximum(np.bincount(level, used), 1)
        p, q = clipped[used], merged[level][used] + 1e-9
        return float((p / p.sum()) @ np.log(p / p.sum() / (q / q.sum())))

    return min(range(_LEVELS, _BINS + 1, 32), key=divergence)


METHODS: dict[str, Callable[[np.ndarray], int]] = {
    "minmax": len,
    "percentile": _percentile,
    "entropy": _least_divergence,
    "mse": _least_squares,
}
