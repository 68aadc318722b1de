"""Batches of augmented crops, with their targets."""

import math
from collections import deque
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import cv2
import numpy as np

from edgecount.data import Sample
from edgecount.data.classes import UNKNOWN_CLASS
from edgecount.data.targets import LEAST_SHOWN, draw_attributes, draw_targets, usual_sigmas
from edgecount.training.augment import (
    augment_strongly,
    blank,
    degrade,
    paste,
    random_view,
    relight,
    touches,
    with_distractors,
)
from edgecount.training.distributed import processes_here
from edgecount.training.kernels import Kernel
from edgecount.training.mix import Decoded, Example
from edgecount_runtime import Objects
from edgecount_runtime.system import available_memory

# The rest of the crops are uniform: a network that mostly sees objects finds them everywhere.
_BLANK, _ON_OBJECT = 0.03, 0.35
REPLAYED = 0.15
_DISTRACTED, _PASTED = 0.3, 0.3  # of the rough crops
_PASTED_SIZES = (20, 130)  # pixels
_SURROUND = 1.25  # times a pasted object's box, so that the fading spares the object
_DOT_SIZE = 96  # pixels that are kept clear for an object of unknown size
# The composition loss's levels raise σ to these powers, and end in the bare dots.
_SHARPENINGS = (1 / 2, 0.0)
_CACHE_SHARE = 0.4  # of the memory that is free
_CACHE_OVERHEAD = 1.1  # for the masks
_MOST_CLASS_WEIGHT = 2.0
_LEAST_ZOOM = 0.5  # below this a warp skips pixels, which no camera does
_MOST_SKEW = 0.2  # radians from a quarter turn, beyond which a turned box's size is unknown


class Spot(NamedTuple):
    sample: int
    centre: np.ndarray


class Crop(NamedTuple):
    pixels: np.ndarray
    labelled: np.ndarray  # cells
    objects: Objects
    sigmas: np.ndarray  # each object's kernel width


class Batch(NamedTuple):
    pixels: np.ndarray  # N×side×side×3, uint8
    density: np.ndarray  # this and the next two: N×1×cells×cells
    score: np.ndarray
    labelled: np.ndarray
    sharper: np.ndarray  # N×levels×cells×cells: the density with narrower kernels, if asked for
    attributes: np.ndarray  # N×6×cells×cells, as `draw_attributes` gives them
    points: Sequence[np.ndarray]  # each crop's x, y
    spots: Sequence[Spot | None]

    @classmethod
    def concatenate(cls, batches: Sequence["Batch"]) -> "Batch":
        *arrays, points, spots = zip(*batches, strict=True)
        lists = ([item for part in parts for item in part] for parts in (points, spots))
        return cls._make([*map(np.concatenate, arrays), *lists])


class CropSampler:
    """Draws crops by the pixels' weights, and comes back to places that fooled the network."""

    def __init__(
        self,
        samples: Sequence[Sample],
        side: int,
        stride: int,
        rng: np.random.Generator,
        kernel: Kernel = Kernel(),  # noqa: B008
        sharper: bool = False,
    ) -> None:
        self._samples = [Example.of(sample) for sample in samples]
        self._side, self._stride, self._rng = side, stride, rng
        self._sigmas = [kernel.sigmas(sample) for sample in samples]
        self._sharpenings = _SHARPENINGS if sharper else ()
        self._chances = np.cumsum([s.width * s.height * s.weight for s in self._samples])
        self._rarities = _rarities(self._samples)
        self._lent = {view: _lent(self._samples, view, self._rarities) for view in (False, True)}
        self._cache_room = available_memory() * _CACHE_SHARE / processes_here()
        self._hard: deque[Spot] = deque(maxlen=1000)
        self._ground: np.ndarray | None = None  # the latest crop known to hold no object

    def batch(self, size: int) -> Batch:
        spots = [self._choose() for _ in range(size)]
        crops = [self._crop(spot) if spot else self._blank() for spot in spots]
        maps = np.stack([self._maps(crop) for crop in crops])
        density, score, sharper = np.split(maps, [1, 2], axis=1)
        return Batch(
            np.stack([crop.pixels for crop in crops]),
            density,
            score,
            np.stack([crop.labelled for crop in crops])[:, None],
            sharper,
            np.stack([self._attributes(crop) for crop in crops]),
            [crop.objects.xy for crop in crops],
            spots,
        )

    def decode_all(self) -> bool:
        """Decode every image now, if all will fit in the cache, and say whether they did."""
        if sum(3.3 * s.width * s.height * s.scale**2 for s in self._samples) < self._cache_room:
            with ThreadPoolExecutor() as pool:
                list(pool.map(self._decode, range(len(self._samples))))
        return all((sample.scale, 0) in sample.decoded for sample in self._samples)

    def branch(self, number: int) -> None:
        """Draw other crops than the copies of this sampler that were given other numbers."""
        self._rng = np.random.default_rng([int(self._rng.integers(1 << 62)), number])

    def replay_worst(self, batch: Batch, false_counts: np.ndarray) -> None:
        """Remember the crop with the most false objects, as a hard negative."""
        if spot := batch.spots[int(false_counts.argmax())]:
            self._hard.append(spot)

    def _choose(self) -> Spot | None:
        rng, draw = self._rng, self._rng.random()
        if draw < _BLANK:
            return None
        if draw > 1 - REPLAYED and len(self._hard) > 50:
            return self._hard[rng.integers(len(self._hard))]
        index = int(np.searchsorted(self._chances, rng.random() * self._chances[-1]))
        sample = self._samples[index]
        if draw < _BLANK + _ON_OBJECT and len(sample.points):
            rarity = self._rarities[_class_ids(sample) - UNKNOWN_CLASS]
            point = rng.choice(sample.points, p=rarity / rarity.sum())
            return Spot(index, point + rng.uniform(-0.3, 0.3, 2) * self._side / sample.scale)
        return Spot(index, rng.random(2) * (sample.width, sample.height))

    def _crop(self, spot: Spot) -> Crop:
        sample, side, stride = self._samples[spot.sample], self._side, self._stride
        view = random_view(self._rng, sample.overhead, sample.zoom) * sample.scale
        zoom = np.sqrt(abs(np.linalg.det(view)))
        size = np.array([sample.width, sample.height])
        # A crop may hang over the edge a little, as the runtime's padding does.
        margin = np.minimum(0.46 * side / zoom, size / 2)
        shift = side / 2 - view @ spot.centre.clip(margin, size - margin)

        halvings = max(math.ceil(math.log2(_LEAST_ZOOM * sample.scale / zoom)), 0)
        image, region = self._decode(spot.sample, halvings)
        pixels = _warp(image, view * (size / image.shape[1::-1]), shift, side, cv2.INTER_LINEAR)
        objects, extents = _viewed(sample, view, shift)
        if region is None:
            region = np.ones((1, 1), np.uint8)
        cell_view = view * (size / region.shape[::-1]) / stride
        labelled = _warp(region, cell_view, shift / stride, side // stride, cv2.INTER_NEAREST)

        sizes = None if sample.sizes is None else sample.sizes * zoom
        chosen = self._sigmas[spot.sample]
        sigmas = usual_sigmas(len(objects), sizes, stride) if chosen is None else chosen * zoom
        shown, inside = _cut_by_edges(objects, extents, side)
        crop = Crop(pixels, labelled.astype(np.float32), shown[inside], sigmas[inside])
        if sample.rough:
            longest = np.nan if sizes is None else sizes.max(axis=1, keepdims=True)
            reach = np.nan_to_num(longest, nan=_DOT_SIZE * zoom) / 2
            crop = self._augment_strongly(
                crop, np.hstack([objects.xy - reach, objects.xy + reach]), sample
            )
        return crop._replace(pixels=degrade(relight(crop.pixels, self._rng), self._rng))

    def _augment_strongly(self, crop: Crop, boxes: np.ndarray, sample: Example) -> Crop:
        """`boxes` hold the sample's objects, which must stay in view."""
        rng, ground = self._rng, self._ground
        if sample.mask is None and not len(sample.ignored) and not len(sample.points):
            self._ground = crop.pixels.copy()
        if ground is not None and rng.random() < _DISTRACTED:
            crop = crop._replace(pixels=with_distractors(crop.pixels, ground, boxes, rng))
        if len(self._lent[sample.overhead][0]) and rng.random() < _PASTED:
            for _ in range(3):
                crop, boxes = self._paste(crop, boxes, sample.overhead)
        return crop._replace(pixels=augment_strongly(crop.pixels, ground, rng))

    def _paste(self, crop: Crop, boxes: np.ndarray, overhead: bool) -> tuple[Crop, np.ndarray]:
        """Add a lent object, if the place that is drawn for it is free."""
        rng, (places, chances) = self._rng, self._lent[overhead]
        index, row = places[np.searchsorted(chances, rng.random() * chances[-1])]
        sample = self._samples[index]
        own = sample.objects[row]
        zoom = min(np.exp(rng.uniform(*np.log(_PASTED_SIZES))) / np.sqrt(own.size.prod()), 1.0)
        size = np.ceil(own.size[0] * zoom * _SURROUND).astype(int)
        corner = rng.integers(np.maximum(self._side - size, 1))
        if size.max() >= self._side or touches(boxes, corner, size):
            return crop, boxes
        image = self._decode(index)[0]
        cut = np.ceil(own.size[0] * _SURROUND * sample.scale).astype(int).tolist()
        patch = cv2.getRectSubPix(image, cut, (own.xy[0] * sample.scale - 0.5).tolist())
        patch = cv2.resize(patch, size.tolist(), interpolation=cv2.INTER_AREA)
        paste(crop.pixels, np.ascontiguousarray(patch[:, :: rng.choice([-1, 1])]), corner)
        added = Objects.of(corner + size / 2, own.size * zoom, _class_ids(sample)[row])
        left, top, right, bottom = (added.xyxy[0] // self._stride).astype(int)
        crop.labelled[top : bottom + 1, left : right + 1] = 1
        sigmas = np.append(crop.sigmas, usual_sigmas(1, added.size, self._stride))
        crop = crop._replace(objects=Objects.concatenate([crop.objects, added]), sigmas=sigmas)
        return crop, np.vstack([boxes, [*corner, *(corner + size)]])

    def _blank(self) -> Crop:
        labelled = np.ones((self._side // self._stride,) * 2, np.float32)
        return Crop(blank(self._side, self._rng), labelled, Objects.of(), np.zeros(0))

    def _maps(self, crop: Crop) -> np.ndarray:
        points, sigmas, labelled = crop.objects.xy, crop.sigmas, crop.labelled
        sharper = (
            draw_targets(points, sigmas**power, labelled, self._stride)[0]
            for power in self._sharpenings
        )
        return np.stack([*draw_targets(points, sigmas, labelled, self._stride), *sharper])

    def _attributes(self, crop: Crop) -> np.ndarray:
        """Rare classes weigh more, or the network would never dare to name them."""
        maps = draw_attributes(crop.objects, crop.sigmas, crop.labelled, self._stride)
        rarity = self._rarities[maps[5].astype(int) - UNKNOWN_CLASS]
        maps[0] *= np.sqrt(rarity).clip(max=_MOST_CLASS_WEIGHT)
        return maps

    def _decode(self, index: int, halvings: int = 0) -> Decoded:
        sample = self._samples[index]
        if decoded := sample.decoded.get((sample.scale, halvings)):
            return decoded
        if halvings:
            image, region = self._decode(index, halvings - 1)
            size = [-(-side // 2) for side in image.shape[1::-1]]
            decoded = cv2.resize(image, size, interpolation=cv2.INTER_AREA), region
        else:
            region = sample.region()
            # Cells are coarser than this, so a thinned mask loses nothing.
            decoded = sample.pixels(), None if region is None else region[::2, ::2].astype(np.uint8)
        if (room := self._cache_room - _CACHE_OVERHEAD * decoded[0].nbytes) > 0:
            self._cache_room, sample.decoded[sample.scale, halvings] = room, decoded
        return decoded


def _class_ids(sample: Sample) -> np.ndarray:
    unknown = np.full(len(sample.points), UNKNOWN_CLASS)
    return unknown if sample.class_ids is None else sample.class_ids


def _rarities(samples: Sequence[Sample]) -> np.ndarray:
    """How many times rarer than the commonest each class is, after 1 for the unknown class."""
    ids = [_class_ids(sample) - UNKNOWN_CLASS for sample in samples]
    counts = np.bincount(np.concatenate(ids), minlength=2).clip(1)
    counts[0] = counts[1:].max()
    return counts[0] / counts


def _lent(
    samples: Sequence[Example], overhead: bool, rarities: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Sample and row of each object that is whole, and clear of others; and cumulative chances."""
    places, chances = [], []
    for index, sample in enumerate(samples):
        if sample.lend and sample.overhead == overhead and sample.sizes is not None:
            boxes, sizes = sample.objects.xyxy, sample.sizes
            whole = (boxes[:, :2] > 2) & (boxes[:, 2:] < (sample.width - 2, sample.height - 2))
            for row in np.flatnonzero((whole & (sizes >= _PASTED_SIZES[0])).all(axis=1)):
                if not touches(np.delete(boxes, row, axis=0), boxes[row, :2], sizes[row]):
                    places.append((index, row))
                    chances.append(rarities[_class_ids(sample)[row] - UNKNOWN_CLASS])
    return np.array(places, int), np.cumsum(chances)


def _viewed(sample: Sample, view: np.ndarray, shift: np.ndarray) -> tuple[Objects, np.ndarray]:
    """The objects, and their extents, which are rough where the turn leaves a size unknown."""
    skew = abs((np.arctan2(view[0, 1], view[1, 1]) + np.pi / 4) % (np.pi / 2) - np.pi / 4)
    extents = np.sqrt(sample.objects.size**2 @ view.T**2)  # of the turned inscribed ellipse
    sizes = extents if skew < _MOST_SKEW else None
    return Objects.of(sample.points @ view.T + shift, sizes, _class_ids(sample)), extents


def _cut_by_edges(objects: Objects, extents: np.ndarray, side: int) -> tuple[Objects, np.ndarray]:
    """Each box cut to the crop, as people draw it at a picture's edge; and which ones count."""
    half = np.nan_to_num(extents) / 2
    low, high = (np.clip(objects.xy + sign * half, 0, side - 1e-3) for sign in (-1, 1))
    shares = (high - low) / np.maximum(2 * half, 1e-6)
    within = ((objects.xy >= 0) & (objects.xy < side - 1e-3)).all(axis=1)
    shown = Objects.of((low + high) / 2, objects.size * shares, objects.class_id)
    return shown, np.where(half.all(axis=1), shares.prod(axis=1) > LEAST_SHOWN, within)


def _warp(
    image: np.ndarray, view: np.ndarray, shift: np.ndarray, side: int, interpolation: int
) -> np.ndarray:
    # Our coordinates start at a pixel's corner, OpenCV's at its centre.
    matrix = np.column_stack([view, shift + view @ (0.5, 0.5) - 0.5])
    return cv2.warpAffine(image, matrix, (side, side), flags=interpolation)
