"""Real vehicles and real empty ground, cut from labelled images."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import cv2
import numpy as np

from edgecount.data import Sample
from edgecount.scenes.skins import Skins
from edgecount_runtime.bundle import Provenance
from edgecount_runtime.images import read_image

# A car's box is this long for its width only when the car lies along an axis, seen from above.
_ASPECTS = (1.9, 2.7)
_SHORTEST_CAR = 28
_PATCH_SIDES = (112, 420)
_DARKEST = 45
_LEAST_CONTRAST = 11  # below this, a car is lost in shade
_GRID = 8


@dataclass
class Library:
    """Add only training images: what is cut here ends up in training data."""

    cars: list[np.ndarray] = field(default_factory=list)  # RGB, lying along x, shortest first
    ground: list[np.ndarray] = field(default_factory=list)  # RGB squares, with whatever is there
    paving: list[np.ndarray] = field(default_factory=list)  # those of them that are bare
    skins: dict[int, Skins] = field(default_factory=dict)  # by class
    provenance: Provenance = field(default_factory=Provenance)

    def add_cars(self, samples: Sequence[Sample], provenance: Provenance) -> None:
        """Cut free-standing cars from those images that look straight down."""
        self.provenance |= provenance
        for sample in filter(_looks_down, samples):
            boxes = _whole_cars(sample)
            if not len(boxes):
                continue
            image = read_image(sample.image)
            if not _daylit(image):
                continue
            for x0, y0, x1, y1 in boxes:
                car = image[y0:y1, x0:x1]
                if car.std(axis=(0, 1)).max() > _LEAST_CONTRAST:
                    self.cars.append((np.rot90(car) if y1 - y0 > x1 - x0 else car).copy())
        self.cars.sort(key=lambda car: car.shape[1])

    def add_ground(self, samples: Sequence[Sample], provenance: Provenance) -> None:
        """Cut the largest vehicle-free square from each image."""
        self.provenance |= provenance
        for sample in samples:
            x, y, side = _largest_square(_free_cells(sample))
            if side < _PATCH_SIDES[0]:
                continue
            patch = read_image(sample.image)[y : y + side, x : x + side]
            if patch[::_GRID, ::_GRID].mean() < _DARKEST:
                continue
            kept = min(side, _PATCH_SIDES[1])
            self.ground.append(cv2.resize(patch, (kept, kept), interpolation=cv2.INTER_AREA))
            self.paving += _bare_parts(self.ground[-1])


def _daylit(image: np.ndarray) -> bool:
    """Neither dark, nor orange from street lamps."""
    red, green, blue = image[::_GRID, ::_GRID].mean(axis=(0, 1))
    return bool((red + green + blue) / 3 >= _DARKEST and red < 1.35 * blue)


def _looks_down(sample: Sample) -> bool:
    """A tilt foreshortens the cars that point up the image, and shrinks those near its top."""
    if sample.sizes is None:
        return False
    widths, heights = np.maximum(sample.sizes, 1).T
    upright = (heights / widths)[heights > widths]
    if len(upright) < 2 or np.quantile(upright, 0.7) < _ASPECTS[0]:
        return False
    rows = sample.points[:, 1] / sample.height
    growth = np.cov(rows, np.log(np.maximum(widths, heights)))[0, 1] / (rows.var() + 1e-3)
    return bool(growth < 0.5)


def _whole_cars(sample: Sample) -> np.ndarray:
    """x0, y0, x1, y1 of the boxes that hold one car each, and little else."""
    assert sample.sizes is not None
    points, sizes = sample.points, np.maximum(sample.sizes, 1)
    low, high, lengths = points - sizes / 2, points + sizes / 2, sizes.max(axis=1)
    aspects = lengths / sizes.min(axis=1)
    overlaps = np.maximum(np.minimum(high[:, None], high) - np.maximum(low[:, None], low), 0)
    good = overlaps.prod(axis=2).sum(axis=1) < 1.04 * sizes.prod(axis=1)
    good &= (aspects > _ASPECTS[0]) & (aspects < _ASPECTS[1])
    good &= (lengths >= _SHORTEST_CAR) & (lengths < 1.4 * np.median(lengths))
    good &= (low > 2).all(axis=1) & (high < (sample.width - 2, sample.height - 2)).all(axis=1)
    return np.column_stack([low, high])[good].round().astype(int)


def _free_cells(sample: Sample) -> np.ndarray:
    """A coarse grid, true where it is known that there is no vehicle."""
    free = np.ones((sample.height // _GRID, sample.width // _GRID), bool)
    if (region := sample.region()) is not None:
        rows, columns = free.shape
        free &= region[: rows * _GRID : _GRID, : columns * _GRID : _GRID]
    # A dot does not say how far its vehicle reaches, so keep well away from it.
    reach = np.nan_to_num(sample.objects.size * 0.6 + _GRID, nan=sample.width / 6)
    boxes = np.column_stack([sample.points - reach, sample.points + reach + _GRID]) / _GRID
    for x0, y0, x1, y1 in np.maximum(boxes, 0).astype(int):
        free[y0:y1, x0:x1] = False
    return free


def _largest_square(free: np.ndarray) -> tuple[int, int, int]:
    """Left, top and side in pixels. Of equals the lowest wins, being nearest to the camera."""
    room = cv2.distanceTransform(np.pad(free, 1).astype(np.uint8), cv2.DIST_C, 3)
    radius = int(room.max())
    row, column = np.argwhere(room == room.max())[-1].tolist()
    return (column - radius) * _GRID, (row - radius) * _GRID, (2 * radius - 1) * _GRID


def _bare_parts(patch: np.ndarray) -> list[np.ndarray]:
    """The quarters of a patch, or all of it if it is small, that are even and not green."""
    side = len(patch) // 2 if len(patch) > 2 * _PATCH_SIDES[0] else len(patch)
    starts = range(0, len(patch) - side + 1, side)
    bare = []
    for part in (patch[y : y + side, x : x + side] for y in starts for x in starts):
        mean, spread = cv2.meanStdDev(part)
        if spread.max() < 16 and np.ptp(mean) < 22 and _DARKEST < mean.mean() < 200:
            bare.append(part)
    return bare
