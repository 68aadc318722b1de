"""From a network's output maps to objects per cell, and to positions where there are any."""

from collections.abc import Mapping

import msgspec
import numpy as np

KINDS = ("sum", "peaks")


class Readout(msgspec.Struct, frozen=True, omit_defaults=True):
    """`sum` adds up `density`. `peaks` counts the local maxima of `score` above `threshold`."""

    kind: str
    threshold: float = 0.0
    radius: int = 0  # cells on each side that a peak must beat

    @property
    def output(self) -> str:
        """The graph output that the count comes from."""
        return "score" if self.kind == "peaks" else "density"

    def cells(self, outputs: Mapping[str, np.ndarray]) -> np.ndarray:
        """Objects per cell, so that a count, a zone's count or a heat map is a plain sum."""
        if self.kind == "peaks":
            return find_peaks(outputs["score"], self.threshold, self.radius).astype(np.float32)
        return outputs["density"]


SUM = Readout("sum")


def find_peaks(score: np.ndarray, threshold: float, radius: int) -> np.ndarray:
    """Mark the cells above `threshold` that beat their window. A tie goes to the first cell."""
    rows, columns = np.divmod(np.flatnonzero(score > threshold), score.shape[1])
    windows = _windows(score, rows, columns, radius)
    wins = windows.argmax(axis=1) == windows.shape[1] // 2
    peaks = np.zeros(score.shape, bool)
    peaks[rows[wins], columns[wins]] = True
    return peaks


def locate_peaks(score: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """N×2 positions (x, y) in cells: the centre of mass around each peak, kept in its cell."""
    weights = _windows(score, rows, columns, 1)
    steps = np.stack(np.meshgrid([-1, 0, 1], [-1, 0, 1]), axis=-1).reshape(9, 2)
    shift = weights @ steps / weights.sum(axis=1, keepdims=True)
    return np.stack([columns, rows], axis=1) + 0.5 + shift.clip(-0.49, 0.49)


def _windows(score: np.ndarray, rows: np.ndarray, columns: np.ndarray, radius: int) -> np.ndarray:
    height, width = score.shape
    padded = np.zeros((height + 2 * radius, width + 2 * radius), score.dtype)
    padded[radius : radius + height, radius : radius + width] = score
    down, right = np.divmod(np.arange((2 * radius + 1) ** 2), 2 * radius + 1)
    return padded[rows[:, None] + down, columns[:, None] + right]
