"""Fitting labels to their image: the one place where points are clipped or dropped."""

from collections.abc import Mapping, Set
from dataclasses import replace

import numpy as np

from edgecount.data.classes import UNKNOWN_CLASS
from edgecount.data.labels import Labels
from edgecount.data.masks import read_mask
from edgecount.data.samples import Sample
from edgecount_runtime.errors import EdgecountError
from edgecount_runtime.images import image_size

# Rounding and 1-based tools put a dot at the border up to a pixel outside it.
_EDGE_TOLERANCE = 1.0
# Keeps a clipped point below the width or height, even once it is cast to float32.
_INSET = 0.01


def place(labels: Labels, classes: Set[str] | None, numbers: Mapping[str, int]) -> Sample:
    """The sample that holds the objects of these classes, or of all. `numbers` gives their ids."""
    width, height = size = _image_size(labels)
    given = labels.annotations
    objects = given.objects.scaled(size if given.relative else 1)
    _check_in_pixels(objects.xy, labels)
    points = np.clip(objects.xy, 0, (width - _INSET, height - _INSET))
    pixels = points.astype(int)
    ignored = _ignored_boxes(labels, classes)

    wanted = np.array([classes is None or key in classes for key in given.keys], bool)
    near = (objects.xy >= -_EDGE_TOLERANCE) & (objects.xy <= np.add(size, _EDGE_TOLERANCE))
    keep = wanted & near.all(axis=1) & ~_in_boxes(pixels, ignored) & _in_mask(pixels, labels, size)
    class_ids = np.array([numbers.get(key, UNKNOWN_CLASS) for key in given.keys], int)
    return Sample(
        labels.image,
        width,
        height,
        points[keep],
        sizes=objects.size[keep] if given.sized else None,
        mask=labels.mask,
        ignored=ignored,
        group=labels.group,
        dropped=int(wanted.sum() - keep.sum()),
        outside=int((wanted & ~near.all(axis=1)).sum()),
        class_ids=class_ids[keep] if numbers else None,
        scores=objects.score[keep] if (objects.score != 1).any() else None,
        exemplars=np.array(labels.exemplars, float).reshape(-1, 4),
        perspective=labels.perspective,
    )


def without_repeats(sample: Sample) -> Sample:
    """A box that is written twice is one object. Two dots on one pixel may be two."""
    objects = sample.objects
    rows = np.column_stack([objects.xy, np.nan_to_num(objects.size), objects.class_id])
    keep = ~(objects.size.max(axis=1) > 0)
    keep[np.unique(rows, axis=0, return_index=True)[1]] = True
    arrays = {name: getattr(sample, name) for name in ("points", "sizes", "class_ids", "scores")}
    kept = {name: array[keep] for name, array in arrays.items() if array is not None}
    return replace(sample, dropped=sample.dropped + int((~keep).sum()), **kept)


def _check_in_pixels(points: np.ndarray, labels: Labels) -> None:
    if len(points) > 2 and ((points > 0) & (points < 1)).all():
        raise EdgecountError(
            f"{labels.image}: all of its labels lie in its first pixel; "
            "give them in pixels, not in fractions of the image"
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
