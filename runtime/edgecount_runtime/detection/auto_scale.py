"""Finding an image's scale from its detail, and from the objects that the model sees in it.

A model works over a wide range of sizes, so most images are left as they are, at no cost, and so is
any whose evidence is mixed. One with no fine detail is shrunk, since a model takes its blur and its
blocks for small objects. Where the objects lie beyond the model's range, or none is clear, the
image is looked at again at another scale, which wins only if it is plainly better and loses next to
nothing. Every factor here is relative to the image's default.
"""

import math
from collections.abc import Callable
from functools import cache

import numpy as np

from edgecount_runtime.detection.detail import Detail
from edgecount_runtime.detection.detector import Detector, Geometry, TileResult
from edgecount_runtime.geometry.objects import Objects

# Sizes, as multiples of the median that the model learnt. Near the ends of its range a model takes
# objects for more usual than they are, so these lie well within that range.
_SMALL, _LARGE, _PLAINLY_LARGE = 0.55, 1.7, 2.6
_SMALL_IS_UNDER = 1.25  # times the least size that it learnt, whatever its median
_LEAST_PLAINLY_LARGE = 80  # pixels; at a third, that is still three cells
_SHRUNK, _MOST_SHRUNK, _ENLARGED = 1 / 3, 1 / 9, 2.0
_SHORTEST_SIDE = 64  # pixels that a shrunk image must keep
# On a larger image the small copy is counted first, since it may save nine tenths of the work.
_COARSE_FIRST_PIXELS = 2_400_000
# Sharpness under which an image is halved, and shrunk to a third. Cameras give 0.14 and more.
_SOFT, _VERY_SOFT = 0.11, 0.065

# An object's weight runs from 0 at the model's threshold to 1 at a score of 1.
_ONE_OBJECT, _SEVERAL, _MANY = 0.35, 1.0, 3.0
# At a wrong scale a model spreads its count over parts of objects, and is sure of none of them.
_LEAST_CLARITY, _SURE = 0.13, 0.4  # the weight for each one of the count
# Times as much weight, which another scale needs to win; and the share of it that may be lost. A
# near vehicle or two must not cost a road camera its far ones.
_MARGIN, _MARGIN_OF_FEW = 1.3, 1.8
_MOST_LOST, _MOST_LOST_OF_FEW = 1 / 3, 1 / 10
_LEAST_KEPT = 0.25  # of the weight, when a soft image is shrunk
_FEWEST_TO_ENLARGE = 3  # of the count
_SHARE_TO_ENLARGE = 0.7  # of the weight

_BIN_EDGES = 2.0 ** np.arange(0, 14, 1 / 16)
_FRAMES_REMEMBERED = 200
_FRAMES_PER_LOOK = 30  # for each frame's worth of work, so that looking takes about 3% of the time


def can_find_scale(detector: Detector) -> bool:
    return detector.threshold is not None and detector.has_sizes and bool(detector.usual_size)


class Sizes(Detail):
    """A histogram of the objects' sizes in pixels of the original, in which weak ones weigh little.

    With the sharpness, that is the evidence for a scale. Its memory is the same for any image.
    """

    def __init__(self, threshold: float = 0.0) -> None:
        super().__init__()
        self.weights, self._threshold = np.zeros(len(_BIN_EDGES)), threshold
        self.count = 0.0

    def start(self, geometry: Geometry) -> None:
        super().start(geometry)
        assert geometry.detector.threshold is not None
        self._threshold = geometry.detector.threshold

    def add(self, core: TileResult) -> None:
        super().add(core)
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

    def are_sure(self) -> bool:
        return self.total >= max(_SEVERAL, _SURE * self.count)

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

    `usual` is the size that suits the model best, and `least` the least that it learnt, in pixels
    of the original at the factor 1.
    """

    def __init__(self, usual: float, width: float, height: float, least: float = math.inf) -> None:
        self._usual, self._small = usual, min(_SMALL * usual, _SMALL_IS_UNDER * least)
        self._least_factor = 0.999 * max(_MOST_SHRUNK, _SHORTEST_SIDE / min(width, height))
        self._coarse_first = width * height > _COARSE_FIRST_PIXELS
        self.factor = 1.0
        self._recent: Sizes | None = None  # what the last frames showed at `factor`
        self._most_seen = self._frames_to_wait = 0.0

    @classmethod
    def of(cls, detector: Detector, size: tuple[int, int], default: float) -> "ScaleFinder":
        """For originals of this width and height, which the factor 1 resizes by `default`."""
        assert detector.usual_size and detector.least_size is not None
        usual, least = detector.usual_size / default, detector.least_size / default
        return cls(usual, size[0] * default, size[1] * default, least)

    def choose(self, measure: Measure, glance: Measure | None = None) -> float:
        """The factor for the next image. It is measured once at most at each factor.

        `glance` measures only a part of it, which is enough to tell whether to search again.
        """
        work = 0.0  # in images at the factor that was in use

        @cache
        def sizes_at(factor: float) -> Sizes:
            nonlocal work
            work += (factor / self.factor) ** 2 * (factor != self.factor or bool(glance))
            return measure(factor)

        if self._recent is not None:
            self._recent.follow((glance or sizes_at)(self.factor))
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
            sizes.read_offered()
        if sizes.total >= _ONE_OBJECT:
            self._most_seen = self._recent.total
        return self.factor

    def _search(self, sizes_at: Measure) -> float:
        can_shrink = self._least_factor <= _SHRUNK
        if self._coarse_first and can_shrink and self._is_plainly_close(sizes_at(_SHRUNK)):
            factor = _SHRUNK
        elif self._are_small(sizes := sizes_at(1.0)) and sizes.sharpness >= _SOFT:
            least = max(_SEVERAL, _MARGIN * sizes.total)
            return _ENLARGED if sizes_at(_ENLARGED).are_clear(least) else 1.0
        else:
            factor = 1.0
        while coarser := self._sharper(sizes_at, factor) or self._farther(sizes_at, factor):
            factor = coarser
        return factor

    def _sharper(self, sizes_at: Measure, factor: float) -> float | None:
        """The factor that undoes an enlargement, unless the model is sure of its objects anyway.

        A stream that has been shrunk does not go back for one frame of which it is.
        """
        sizes = sizes_at(factor)
        if sizes.sharpness >= _SOFT or (sizes.are_sure() and factor <= self.factor):
            return None
        found = None
        for step in (1 / 2, _SHRUNK) if sizes.sharpness < _VERY_SOFT else (1 / 2,):
            coarser = factor * step
            if coarser < self._least_factor or not self._keeps(sizes, sizes_at(coarser), coarser):
                break
            found = coarser
        return found

    def _keeps(self, fine: Sizes, coarse: Sizes, factor: float) -> bool:
        """False where shrinking to this factor costs small objects that were only out of focus."""
        if fine.are_clear(_MANY) and coarse.total < _LEAST_KEPT * fine.total:
            return False
        return coarse.total < _SEVERAL or coarse.under(self._small / factor) < coarse.total / 2

    def _farther(self, sizes_at: Measure, factor: float) -> float | None:
        """The factor for objects that are too large at this one."""
        sizes, coarser = sizes_at(factor), factor * _SHRUNK
        if coarser < self._least_factor or self._suit(sizes, factor):
            return None
        return coarser if self._gains(sizes, sizes_at(coarser), factor) else None

    def _suit(self, sizes: Sizes, factor: float) -> bool:
        """Whether several objects are clear at this factor, and most are not large for it."""
        return sizes.are_clear() and sizes.over(_LARGE * self._usual / factor) < sizes.total / 2

    def _are_small(self, sizes: Sizes) -> bool:
        """Well over half must be, since most views along a road have some distant vehicles."""
        small = sizes.under(self._small)
        return sizes.count >= _FEWEST_TO_ENLARGE and small > _SHARE_TO_ENLARGE * sizes.total

    def _is_plainly_close(self, coarse: Sizes) -> bool:
        """Many objects, and hardly any near the least size that the small copy can show."""
        bound = max(_PLAINLY_LARGE * self._usual, _LEAST_PLAINLY_LARGE)
        return coarse.are_clear(_MANY) and coarse.over(bound) >= 0.95 * coarse.total

    def _gains(self, fine: Sizes, coarse: Sizes, factor: float) -> bool:
        """Whether shrinking from this factor makes the objects clearer, and loses few for it."""
        few = coarse.total < _MANY
        margin, lost = (_MARGIN_OF_FEW, _MOST_LOST_OF_FEW) if few else (_MARGIN, _MOST_LOST)
        if coarse.total < max(_ONE_OBJECT, margin * fine.total, _LEAST_CLARITY / 2 * coarse.count):
            return False
        # One or two may be false. A true one shows at both scales, and nothing else is there.
        if coarse.total < _SEVERAL and not coarse.count / 4 <= fine.count <= coarse.count:
            return False
        usual = self._usual / factor
        are_large = coarse.over(_PLAINLY_LARGE * usual) >= 0.75 * coarse.total
        return are_large and fine.under(_LARGE * usual) <= lost * coarse.total

    def _is_settled(self, recent: Sizes) -> bool:
        """With some slack, so that sizes near a limit do not make the scale come and go."""
        if recent.total < self._most_seen / 4:  # they have gone, or the camera has zoomed
            return False
        if self.factor == 1:
            return self._suit(recent, 1.0) and not self._are_small(recent)
        if self.factor > 1:
            return recent.are_clear() and recent.under(self._small) >= recent.total / 2
        still_large = recent.over(_LARGE * self._usual / (3 * self.factor)) >= recent.total / 2
        return still_large and self._suit(recent, self.factor)
