"""Fitting labels to their image: the one place where points are clipped or dropped."""

from collections.abc import Sequence, Set

import numpy as np

from edgecount.data.labels import Labels
from edgecount.data.masks import read_mask
from edgecount.data.samples import Sample
from edgecount_runtime.errors import EdgecountError
from edgecount_runtime.images import image_size

# Rounding and 1-based tools put a dot at the border up to a pixel outside it.
_EDGE_TOLERANCE = 1.0
# Keeps a clipped point below the width or height, even once it is cast to float32.
_INSET = 0.01


def place(labels: Labels, classes: Set[str] | None, keys: Sequence[str] = ()) -> Sample:
    """The sample that holds the objects of these classes, or of all, numbered as in `keys`."""
    width, height = size = _image_size(labels)
    objects = labels.objects
    scale = size if objects.relative else (1, 1)
    centres = objects.centres * scale
    points = np.clip(centres, 0, (width - _INSET, height - _INSET))
    pixels = points.astype(int)
    ignored = _ignored_boxes(labels, classes)

    wanted = np.array([classes is None or key in classes for key in objects.classes], bool)
    near = (centres >= -_EDGE_TOLERANCE) & (centres <= np.add(size, _EDGE_TOLERANCE))
    keep = wanted & near.all(axis=1) & ~_in_boxes(pixels, ignored) & _in_mask(pixels, labels, size)
    sizes = None if objects.sizes is None else objects.sizes[keep] * scale
    dropped = int(wanted.sum() - keep.sum())
    numbers = {key: number for number, key in enumerate(keys)}
    class_ids = np.array([numbers.get(key, -1) for key in objects.classes], int)[keep]
    return Sample(
        labels.image,
        width,
        height,
        points[keep],
        sizes,
        labels.mask,
        ignored,
        labels.group,
        dropped,
        class_ids if keys else None,
    )


def _image_size(labels: Labels) -> tuple[int, int]:
    size = image_size(labels.image)
    if labels.stated_size and labels.stated_size != size:
        raise EdgecountError(
            f"{labels.image} is {_spelled(size)} when upright, but its labels were made for "
            f"{_spelled(labels.stated_size)}; export images and labels again together"
        )
    return size


def _ignored_boxes(labels: Labels, classes: Set[str] | None) -> np.ndarray:
    boxes = [box for box, key in labels.ignored if classes is None or key is None or key in classes]
    return np.array(boxes, float).reshape(-1, 4)


def _in_boxes(pixels: np.ndarray, boxes: np.ndarray) -> np.ndarray:
    # The same pixels as in Sample.region(), without the time that a full-size map takes.
    boxes = boxes.astype(int)
    offsets = pixels[:, None] - boxes[:, :2]
    return ((offsets >= 0) & (offsets < boxes[:, 2:])).all(axis=2).any(axis=1)


def _in_mask(pixels: np.ndarray, labels: Labels, size: tuple[int, int]) -> np.ndarray:
    if labels.mask is None:
        return np.ones(len(pixels), bool)
    mask = read_mask(labels.mask)
    if mask.shape[::-1] != size:
        raise EdgecountError(
            f"{labels.mask} is {_spelled(mask.shape[::-1])}, but {labels.image.name} is "
            f"{_spelled(size)}; save the mask at the size of its image"
        )
    return mask[pixels[:, 1], pixels[:, 0]]


def _spelled(size: tuple[int, ...]) -> str:
    return "×".join(map(str, size))
