"""From a network's output maps to counts and to objects. How to count and how to locate differ."""

from collections.abc import Mapping
from typing import Annotated, ClassVar

import msgspec
import numpy as np

from edgecount_runtime.bundle.boxes import Boxes
from edgecount_runtime.geometry.objects import Objects

Maps = Mapping[str, np.ndarray]  # output name → channels × rows × columns
# In cells. An object stays near its peak, so that a tile knows which zones its objects can reach.
MAX_OFFSET = 1.49


class Sum(msgspec.Struct, frozen=True, tag="sum", tag_field="kind"):
    """Counts by adding up `density`."""

    kind: ClassVar[str] = "sum"
    output: ClassVar[str] = "density"  # the graph output that the count comes from
    radius: ClassVar[int] = 0
    max_drift: ClassVar[float] = 0.01  # the gate's default limit
    # A share of the count, and at least so many objects: rounding differs between processors.
    self_test_tolerance: ClassVar[tuple[float, float]] = (0.01, 0.1)

    def cells(self, maps: Maps) -> np.ndarray:
        """Objects per cell, so that a count, a zone's count or a heat map is a plain sum."""
        return _plane(maps["density"])


class Peaks(msgspec.Struct, frozen=True, omit_defaults=True, tag="peaks", tag_field="kind"):
    """Counts the local maxima of `score` above `threshold`."""

    threshold: float = 0.0
    radius: Annotated[int, msgspec.Meta(ge=0, le=64)] = 0  # cells on each side to beat

    kind: ClassVar[str] = "peaks"
    output: ClassVar[str] = "score"
    # Both are wider than a sum's, since a peak on the threshold comes or goes as a whole object.
    max_drift: ClassVar[float] = 0.02
    self_test_tolerance: ClassVar[tuple[float, float]] = (0.02, 1.0)

    def cells(self, maps: Maps) -> np.ndarray:
        return find_peaks(_plane(maps["score"]), self.threshold, self.radius).astype(np.float32)


Readout = Sum | Peaks | Boxes
KINDS = (Sum.kind, Peaks.kind)  # of our own networks
SUM = Sum()


class PeakDecoder(msgspec.Struct, frozen=True):
    """An object is a cell of `score` that is above `threshold` and beats its neighbours."""

    threshold: float
    radius: Annotated[int, msgspec.Meta(ge=1, le=64)] = 1  # cells on each side to beat

    def peaks(self, maps: Maps) -> np.ndarray:
        """Booleans that mark the objects' cells."""
        return find_peaks(_plane(maps["score"]), self.threshold, self.radius)

    def objects(self, maps: Maps, stride: int) -> Objects:
        """In the network's pixels, and in the order of their cells."""
        rows, columns = np.nonzero(self.peaks(maps))
        return objects_at(maps, rows, columns, stride)


class NearPass(msgspec.Struct, frozen=True):
    """Which objects to take from a second pass over the image, at a quarter of its size."""

    threshold: Annotated[float, msgspec.Meta(ge=0, le=1)]
    least_size: Annotated[float, msgspec.Meta(gt=0)]  # longer side, in pixels of the full pass


def objects_at(maps: Maps, rows: np.ndarray, columns: np.ndarray, stride: int) -> Objects:
    """The objects that the maps describe at these cells, in the network's pixels."""
    score = _plane(maps["score"])
    if "offset" in maps:
        offset = maps["offset"][:, rows, columns].T.clip(-MAX_OFFSET, MAX_OFFSET)
        centres = np.stack([columns, rows], axis=1) + 0.5 + offset
    else:
        centres = locate_peaks(score, rows, columns)
    size = np.full((len(rows), 2), np.nan, np.float32)
    if "log_size" in maps:
        size = np.exp(maps["log_size"][:, rows, columns].T)
    class_id = np.zeros(len(rows), np.int32)
    if "class_logits" in maps:
        class_id[:] = maps["class_logits"][:, rows, columns].argmax(axis=0)
    return Objects(centres * stride, size, class_id, score[rows, columns])


def class_shares(maps: Maps) -> np.ndarray | None:
    """Classes × rows × columns: how each cell's count divides. None without `class_logits`."""
    if "class_logits" not in maps:
        return None
    shares = np.exp(maps["class_logits"] - maps["class_logits"].max(axis=0))
    shares /= shares.sum(axis=0)
    return shares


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


def _plane(values: np.ndarray) -> np.ndarray:
    """A map of one channel, as rows × columns."""
    return values.reshape(values.shape[-2:])


def _windows(score: np.ndarray, rows: np.ndarray, columns: np.ndarray, radius: int) -> np.ndarray:
    height, width = score.shape
    padded = np.zeros((height + 2 * radius, width + 2 * radius), score.dtype)
    padded[radius : radius + height, radius : radius + width] = score
    down, right = np.divmod(np.arange((2 * radius + 1) ** 2), 2 * radius + 1)
    step = padded.shape[1]
    return padded.take((rows * step + columns)[:, None] + (down * step + right))
