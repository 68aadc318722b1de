"""Batches of augmented crops, with their targets."""

from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from edgecount.data import Sample
from edgecount.data.targets import draw_targets, usual_sigmas
from edgecount.training.augment import blank, random_view, relight
from edgecount.training.kernels import Kernel
from edgecount_runtime.images import read_image
from edgecount_runtime.system.memory import physical_memory

# The rest of the crops are uniform: a network that mostly sees objects finds them everywhere.
_BLANK, _ON_OBJECT, _REPLAYED = 0.015, 0.3, 0.15
# The composition loss's levels raise σ to these powers, and end in the bare dots.
_SHARPENINGS = (1 / 2, 0.0)


class Spot(NamedTuple):
    sample: int
    centre: np.ndarray


class Batch(NamedTuple):
    pixels: np.ndarray  # N×side×side×3, uint8
    density: np.ndarray  # this and the next two: N×1×cells×cells
    score: np.ndarray
    labelled: np.ndarray
    sharper: np.ndarray  # N×levels×cells×cells: the density with narrower kernels, if asked for
    points: Sequence[np.ndarray]  # each crop's x, y
    spots: Sequence[Spot | None]


class CropSampler:
    """Draws crops evenly over all pixels, and comes back to places that fooled the network."""

    def __init__(
        self,
        samples: Sequence[Sample],
        side: int,
        stride: int,
        rng: np.random.Generator,
        kernel: Kernel = Kernel(),  # noqa: B008
        sharper: bool = False,
    ) -> None:
        self._samples, self._side, self._stride, self._rng = samples, side, stride, rng
        self._sigmas = [kernel.sigmas(sample) for sample in samples]
        self._sharpenings = _SHARPENINGS if sharper else ()
        self._areas = np.cumsum([sample.width * sample.height for sample in samples])
        self._decoded: dict[int, tuple[np.ndarray, np.ndarray | None]] = {}
        self._cache_room = physical_memory() * 2 // 5
        self._hard: deque[Spot] = deque(maxlen=1000)

    def batch(self, size: int) -> Batch:
        spots = [self._choose() for _ in range(size)]
        crops = [self._crop(spot) if spot else self._blank() for spot in spots]
        pixels, labelled, points, sigmas = zip(*crops, strict=True)
        maps = np.stack(list(map(self._maps, points, sigmas, labelled)))
        density, score, sharper = np.split(maps, [1, 2], axis=1)
        known = np.stack(labelled)[:, None]
        return Batch(np.stack(pixels), density, score, known, sharper, points, spots)

    def replay_worst(self, batch: Batch, false_counts: np.ndarray) -> None:
        """Remember the crop with the most false objects, as a hard negative."""
        if spot := batch.spots[int(false_counts.argmax())]:
            self._hard.append(spot)

    def _choose(self) -> Spot | None:
        rng, draw = self._rng, self._rng.random()
        if draw < _BLANK:
            return None
        if draw > 1 - _REPLAYED and len(self._hard) > 50:
            return self._hard[rng.integers(len(self._hard))]
        index = int(np.searchsorted(self._areas, rng.integers(self._areas[-1]), side="right"))
        sample = self._samples[index]
        if draw < _BLANK + _ON_OBJECT and len(sample.points):
            return Spot(index, rng.choice(sample.points) + rng.uniform(-0.4, 0.4, 2) * self._side)
        return Spot(index, rng.random(2) * (sample.width, sample.height))

    def _crop(self, spot: Spot) -> tuple[np.ndarray, ...]:
        """Pixels, labelled cells, points, and the points' kernel widths."""
        sample, side, stride = self._samples[spot.sample], self._side, self._stride
        image, region = self._decode(spot.sample)
        view = random_view(self._rng)
        zoom = np.sqrt(abs(np.linalg.det(view)))
        size = np.array([sample.width, sample.height])
        # A crop may hang over the edge a little, as the runtime's padding does.
        margin = np.minimum(0.46 * side / zoom, size / 2)
        shift = side / 2 - view @ spot.centre.clip(margin, size - margin)

        pixels = relight(_warp(image, view, shift, side, cv2.INTER_LINEAR), self._rng)
        if region is None:
            region = np.ones((1, 1), np.uint8)
        cell_view = view * (size / region.shape[::-1]) / stride
        labelled = _warp(region, cell_view, shift / stride, side // stride, cv2.INTER_NEAREST)

        points = sample.points @ view.T + shift
        inside = ((points >= 0) & (points < side - 1e-3)).all(axis=1)
        sizes = None if sample.sizes is None else sample.sizes * zoom
        chosen = self._sigmas[spot.sample]
        sigmas = usual_sigmas(len(points), sizes, stride) if chosen is None else chosen * zoom
        return pixels, labelled.astype(np.float32), points[inside], sigmas[inside]

    def _blank(self) -> tuple[np.ndarray, ...]:
        labelled = np.ones((self._side // self._stride,) * 2, np.float32)
        return blank(self._side, self._rng), labelled, np.zeros((0, 2)), np.zeros(0)

    def _maps(self, points: np.ndarray, sigmas: np.ndarray, labelled: np.ndarray) -> np.ndarray:
        sharper = (
            draw_targets(points, sigmas**power, labelled, self._stride)[0]
            for power in self._sharpenings
        )
        return np.stack([*draw_targets(points, sigmas, labelled, self._stride), *sharper])

    def _decode(self, index: int) -> tuple[np.ndarray, np.ndarray | None]:
        if index in self._decoded:
            return self._decoded[index]
        sample = self._samples[index]
        image, region = read_image(sample.image), sample.region()
        # Cells are coarser than this, so a thinned mask loses nothing.
        decoded = image, None if region is None else region[::2, ::2].astype(np.uint8)
        if image.nbytes < self._cache_room:
            self._cache_room -= image.nbytes
            self._decoded[index] = decoded
        return decoded


def _warp(
    image: np.ndarray, view: np.ndarray, shift: np.ndarray, side: int, interpolation: int
) -> np.ndarray:
    # Our coordinates start at a pixel's corner, OpenCV's at its centre.
    matrix = np.column_stack([view, shift + view @ (0.5, 0.5) - 0.5])
    return cv2.warpAffine(image, matrix, (side, side), flags=interpolation)
