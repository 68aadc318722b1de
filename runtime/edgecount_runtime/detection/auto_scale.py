"""Finding an image's scale from the sizes of the objects that the model sees in it.

A model works over a wide range of sizes, so most images are left as they are, at no cost. Where
the objects lie beyond that range, or none is clear, the image is looked at again at another scale,
and the scale with the better evidence wins. Every factor here is relative to the image's default.
"""

from collections.abc import Callable
from functools import cache

import numpy as np

from edgecount_runtime.detection.detector import Collector, Detector, Geometry, TileResult
from edgecount_runtime.geometry.objects import Objects

# Sizes, as multiples of the median that the model learnt. Near the ends of its range a model takes
# objects for more usual than they are, so these lie well within that range.
_SMALL, _LOST_IF_SHRUNK, _LARGE, _PLAINLY_LARGE = 0.55, 1.2, 1.7, 2.2
_LEAST_PLAINLY_LARGE = 80  # pixels; at a third, that is still three cells
_SHRINKS, _ENLARGED = (1 / 3, 1 / 9), 2.0
_SHORTEST_SIDE = 64  # pixels that a shrunk image must keep
# On a larger image the small copy is counted first, since it may save nine tenths of the work.
_COARSE_FIRST_PIXELS = 2_400_000

# An object's weight runs from 0 at the model's threshold to 1 at a score of 1.
_ONE_OBJECT, _SEVERAL, _MANY = 0.35, 1.0, 3.0
# At a wrong scale a model spreads its count over parts of objects, and is sure of none of them.
_LEAST_CLARITY = 0.13  # the weight for each one of the count
_MARGIN = 1.3  # times as much weight, which a shrunk copy needs to win
_FEWEST_TO_ENLARGE = 3  # of the count
_SHARE_TO_ENLARGE = 0.7  # of the weight

_BIN_EDGES = 2.0 ** np.arange(0, 14, 1 / 16)
_FRAMES_REMEMBERED = 200
_FRAMES_PER_LOOK = 30  # for each frame's worth of work, so that looking takes about 3% of the time


def can_find_scale(detector: Detector) -> bool:
    return detector.threshold is not None and detector.has_sizes and bool(detector.usual_size)


class Sizes(Collector):
    """A histogram of the objects' sizes in pixels of the original, in which weak ones weigh little.

    Its memory is the same for any image.
    """

    def __init__(self, threshold: float = 0.0) -> None:
        self.weights, self._threshold = np.zeros(len(_BIN_EDGES)), threshold
        self.count = 0.0

    def start(self, geometry: Geometry) -> None:
        assert geometry.detector.threshold is not None
        self._threshold = geometry.detector.threshold

    def add(self, core: TileResult) -> None:
        assert core.objects is not None
        self.include(core.objects, float(core.cells.sum(dtype=np.float64)))

    def include(self, objects: Objects, count: float) -> None:
        self.count += count
        sides = np.sqrt(objects.size.prod(axis=1))
        weights = (objects.score - self._threshold) / (1 - self._threshold)
        bins = np.searchsorted(_BIN_EDGES[1:], sides)
        self.weights += np.bincount(bins, weights, len(self.weights))

    def follow(self, frame: "Sizes") -> None:
        """Add a stream's next frame, and forget a little of the earlier ones."""
        kept = 1 - 1 / _FRAMES_REMEMBERED
        self.weights = kept * self.weights + frame.weights
        self.count = kept * self.count + frame.count

    def are_clear(self, least: float = _SEVERAL) -> bool:
        return self.total >= max(least, _LEAST_CLARITY * self.count)

    @property
    def total(self) -> float:
        return float(self.weights.sum())

    def under(self, size: float) -> float:
        return float(self.weights[size > _BIN_EDGES].sum())

    def over(self, size: float) -> float:
        return self.total - self.under(size)


Measure = Callable[[float], Sizes]  # counts the image at a factor


class ScaleFinder:
    """Chooses the factor for one photo, or for each frame of one stream in turn.

    `usual` is the size that suits the model best, in pixels of the original at the factor 1.
    """

    def __init__(self, usual: float, width: float, height: float) -> None:
        self._usual = usual
        self._shrinks = [each for each in _SHRINKS if each * min(width, height) >= _SHORTEST_SIDE]
        self._coarse_first = width * height > _COARSE_FIRST_PIXELS
        self.factor = 1.0
        self._recent: Sizes | None = None  # what the last frames showed at `factor`
        self._most_seen = self._frames_to_wait = 0.0

    @classmethod
    def of(cls, detector: Detector, size: tuple[int, int], default: float) -> "ScaleFinder":
        """For originals of this width and height, which the factor 1 resizes by `default`."""
        assert detector.usual_size
        return cls(detector.usual_size / default, size[0] * default, size[1] * default)

    def choose(self, measure: Measure) -> float:
        """The factor for the next image. It is measured once at most at each factor."""
        work = 0.0  # in images at the factor that was in use

        @cache
        def sizes_at(factor: float) -> Sizes:
            nonlocal work
            work += (factor / self.factor) ** 2 * (factor != self.factor)
            return measure(factor)

        if self._recent is not None:
            self._recent.follow(sizes_at(self.factor))
            self._most_seen = max(self._most_seen, self._recent.total)
            self._frames_to_wait -= 1
            if self._frames_to_wait > 0 or self._is_settled(self._recent):
                return self.factor
        found = self._search(sizes_at)
        sizes = sizes_at(found)
        # Resizing is work too, however small its result.
        self._frames_to_wait = _FRAMES_PER_LOOK * (1 + work)
        # An empty road says nothing against the scale at which its last cars were seen.
        if self._recent is None or (found != self.factor and sizes.total >= _ONE_OBJECT):
            self.factor, self._recent = found, sizes
        if sizes.total >= _ONE_OBJECT:
            self._most_seen = self._recent.total
        return self.factor

    def _search(self, sizes_at: Measure) -> float:
        shrinks = self._shrinks
        if self._coarse_first and shrinks and self._is_plainly_close(sizes_at(shrinks[0])):
            factor, shrinks = shrinks[0], shrinks[1:]
        elif self._are_small(sizes_at(1.0)):
            least = max(_SEVERAL, sizes_at(1.0).total)
            return _ENLARGED if sizes_at(_ENLARGED).are_clear(least) else 1.0
        else:
            factor = 1.0
        for coarser in shrinks:
            sizes = sizes_at(factor)
            if self._suit(sizes, factor) or not self._gains(sizes, sizes_at(coarser), factor):
                break
            factor = coarser
        return factor

    def _suit(self, sizes: Sizes, factor: float) -> bool:
        """Whether several objects are clear at this factor, and most are not large for it."""
        return sizes.are_clear() and sizes.over(_LARGE * self._usual / factor) < sizes.total / 2

    def _are_small(self, sizes: Sizes) -> bool:
        """Well over half must be, since most views along a road have some distant vehicles."""
        small = sizes.under(_SMALL * self._usual)
        return sizes.count >= _FEWEST_TO_ENLARGE and small > _SHARE_TO_ENLARGE * sizes.total

    def _is_plainly_close(self, coarse: Sizes) -> bool:
        """Many objects, and hardly any near the least size that the small copy can show."""
        bound = max(_PLAINLY_LARGE * self._usual, _LEAST_PLAINLY_LARGE)
        return coarse.are_clear(_MANY) and coarse.over(bound) >= 0.9 * coarse.total

    def _gains(self, fine: Sizes, coarse: Sizes, factor: float) -> bool:
        """Whether shrinking from this factor makes the objects clearer, and loses few for it."""
        if coarse.total < max(_ONE_OBJECT, _MARGIN * fine.total, _LEAST_CLARITY / 2 * coarse.count):
            return False
        # One or two may be false. A true one shows at both scales, and nothing else is there.
        if coarse.total < _SEVERAL and not coarse.count / 4 <= fine.count <= coarse.count:
            return False
        bound = _LOST_IF_SHRUNK * self._usual / factor
        return fine.under(bound) <= coarse.total / 3 and coarse.under(bound) <= coarse.total / 2

    def _is_settled(self, recent: Sizes) -> bool:
        """With some slack, so that sizes near a limit do not make the scale come and go."""
        if recent.total < self._most_seen / 4:  # they have gone, or the camera has zoomed
            return False
        if self.factor == 1:
            return self._suit(recent, 1.0) and not self._are_small(recent)
        if self.factor > 1:
            return recent.are_clear() and recent.under(_SMALL * self._usual) >= recent.total / 2
        still_large = recent.over(_LARGE * self._usual / (3 * self.factor)) >= recent.total / 2
        return still_large and self._suit(recent, self.factor)
