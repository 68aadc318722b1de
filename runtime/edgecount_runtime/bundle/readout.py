"""From a network's output maps to counts and to objects. How to count and how to locate differ."""

from collections.abc import Container, Mapping
from typing import Annotated, ClassVar

import msgspec
import numpy as np

from edgecount_runtime.bundle.boxes import Boxes
from edgecount_runtime.geometry.objects import Objects

Maps = Mapping[str, np.ndarray]  # output name → channels × rows × columns
# In cells. An object stays near its peak, so that a tile knows which zones its objects can reach.
MAX_OFFSET = 1.49
Spacing = Annotated[float, msgspec.Meta(gt=0, le=64)]  # a share of an object's size


class Sum(msgspec.Struct, frozen=True, tag="sum", tag_field="kind"):
    """Counts by adding up `density`."""

    kind: ClassVar[str] = "sum"
    output: ClassVar[str] = "density"  # the graph output that the count comes from
    radius: ClassVar[int] = 0
    max_drift: ClassVar[float] = 0.01  # the gate's default limit
    # A share of the count, and at least so many objects: rounding differs between processors.
    self_test_tolerance: ClassVar[tuple[float, float]] = (0.01, 0.1)

    def cells(self, maps: Maps, stride: int) -> np.ndarray:
        """Objects per cell, so that a count, a zone's count or a heat map is a plain sum."""
        return _plane(maps["density"])


class Peaks(msgspec.Struct, frozen=True, omit_defaults=True, tag="peaks", tag_field="kind"):
    """Counts the local maxima of `score` above `threshold`."""

    threshold: float = 0.0
    radius: Annotated[int, msgspec.Meta(ge=0, le=64)] = 0  # cells on each side to beat
    spacing: Spacing | None = None  # as `PeakDecoder` has it

    kind: ClassVar[str] = "peaks"
    output: ClassVar[str] = "score"
    # Both are wider than a sum's, since a peak on the threshold comes or goes as a whole object.
    max_drift: ClassVar[float] = 0.02
    self_test_tolerance: ClassVar[tuple[float, float]] = (0.02, 1.0)

    @property
    def decoder(self) -> "PeakDecoder":
        return PeakDecoder(self.threshold, self.radius, self.spacing)

    def cells(self, maps: Maps, stride: int) -> np.ndarray:
        return self.decoder.peaks(maps, stride).astype(np.float32)


Readout = Sum | Peaks | Boxes
KINDS = (Sum.kind, Peaks.kind)  # of our own networks
SUM = Sum()


class PeakDecoder(msgspec.Struct, frozen=True):
    """An object is a cell of `score` that is above `threshold` and beats its neighbours.

    With a `spacing`, it need beat only those that describe the same object: whose centre is nearer
    to its own than that share of their size, on both axes. That takes `offset` and `log_size`.
    """

    threshold: float
    radius: Annotated[int, msgspec.Meta(ge=1, le=64)] = 1  # cells on each side to beat
    spacing: Spacing | None = None

    def above(self, threshold: float) -> "PeakDecoder":
        """The same rule at another threshold."""
        return PeakDecoder(threshold, self.radius, self.spacing)

    def fits(self, outputs: Container[str]) -> bool:
        """Whether these outputs have what its `spacing` needs."""
        return self.spacing is None or ("offset" in outputs and "log_size" in outputs)

    def peaks(self, maps: Maps, stride: int) -> np.ndarray:
        """Booleans that mark the objects' cells."""
        if self.spacing is None:
            return find_peaks(_plane(maps["score"]), self.threshold, self.radius)
        return _spaced_peaks(maps, self.threshold, self.radius, self.spacing / stride)

    def objects(self, maps: Maps, stride: int) -> Objects:
        """In the network's pixels, and in the order of their cells."""
        rows, columns = np.nonzero(self.peaks(maps, stride))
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


def _spaced_peaks(maps: Maps, threshold: float, radius: int, reach: float) -> np.ndarray:
    """`reach` is how far a cell hides weaker ones, in cells for each pixel of its size."""
    score, side = _plane(maps["score"]), 2 * radius + 1
    peaks = score > threshold
    cells, middle = np.flatnonzero(peaks), side**2 // 2
    windows = _windows(score, *np.divmod(cells, score.shape[1]), radius, outside=-np.inf)
    beats = windows > windows[:, middle, None]
    beats[:, :middle] = windows[:, :middle] >= windows[:, middle, None]
    beaten, places = np.divmod(np.flatnonzero(beats), side**2)
    down, right = np.divmod(np.arange(side**2), side)
    steps = np.stack([right, down]) - radius
    losers = cells.take(beaten)
    winners = losers + (steps[1] * score.shape[1] + steps[0]).take(places)

    def at(name: str, cells: np.ndarray) -> np.ndarray:
        return maps[name].reshape(2, -1).take(cells, axis=1)

    theirs, own = (at("offset", each).clip(-MAX_OFFSET, MAX_OFFSET) for each in (winners, losers))
    # From the loser's cell, and not the tile's corner, so that rounding is the same in any tile.
    apart = np.abs(theirs + steps.astype(np.float32).take(places, axis=1) - own)
    close = apart < np.exp(at("log_size", winners)) * reach
    peaks.put(losers[close[0] & close[1]], False)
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


def _windows(
    score: np.ndarray, rows: np.ndarray, columns: np.ndarray, radius: int, outside: float = 0
) -> np.ndarray:
    height, width = score.shape
    padded = np.full((height + 2 * radius, width + 2 * radius), outside, score.dtype)
    padded[radius : radius + height, radius : radius + width] = score
    down, right = np.divmod(np.arange((2 * radius + 1) ** 2), 2 * radius + 1)
    step = padded.shape[1]
    return padded.take((rows * step + columns)[:, None] + (down * step + right))
