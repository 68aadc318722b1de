"""Completing the labels of the open sets that see vehicles from the side, with DETR's.

ACPDS has dots on bays and no sizes or classes. topview-traffic has one class, and it and Open
Images leave many vehicles out. A person's label is never removed. The stills of road cameras have
no labels but DETR's.
"""

import cv2
import numpy as np
from scipy.optimize import linear_sum_assignment

from edgecount.data import Sample
from edgecount.data.classes import UNKNOWN_CLASS
from edgecount.teacher import overlaps, region_without
from edgecount_runtime import Objects

_SURE, _SURE_ON_ROADS = 0.9, 0.8
_DETR_WIDTH = 1200  # pixels; it saw wider stills reduced
_SMALLEST = 16  # pixels; below this DETR doubles and misses vehicles
_BERTH = np.array([100, 50])  # pixels
_HEAVY = 1.45  # times the size of the cars at that distance. COCO calls vans trucks, and we do not.


def boxes_for_dots(sample: Sample, guesses: Objects) -> tuple[Objects, np.ndarray]:
    """The objects and labelled region of a car park whose occupied bays have dots."""
    guesses, dots, bays = distinct(guesses[guesses.score > 0.5]), sample.objects, sample.region()
    assert bays is not None
    distances = np.linalg.norm((dots.xy[:, None] - guesses.xy) / guesses.size, axis=2)
    own, theirs = _pairs(np.where(distances < 0.35, distances + 0.3 * (1 - guesses.score), np.inf))
    rest = _without(guesses, theirs)
    columns, rows = rest.xy.clip(0, (sample.width - 1, sample.height - 1)).astype(int).T
    # A guess on the bays that has no dot is a double, or belongs to a dot that it missed.
    added = rest[_trusted(rest) & ~bays[rows, columns] & (overlaps(rest, guesses).sum(1) < 1.25)]
    boxed = Objects.concatenate([guesses[theirs], added])
    boxed.class_id[boxed.class_id > 0] = UNKNOWN_CLASS
    bare = _without(dots, own)
    bare.class_id[:] = UNKNOWN_CLASS
    return Objects.concatenate([boxed, bare]), bays | middles_of(boxed, bays.shape, 0.75)


def clear_ground(objects: Objects, guesses: Objects, shape: tuple[int, int]) -> np.ndarray:
    """Where a car park has no vehicle but its `objects`: far from every other guess of DETR's.

    Distant vehicles that it misses stand beside small ones that it finds.
    """
    small = np.sqrt(guesses.size.prod(axis=1)) < 2 * _SMALLEST
    labelled = np.nan_to_num(overlaps(guesses, objects)).max(1, initial=0) > 0.6
    doubted = guesses[small | ~labelled]
    return region_without(shape, Objects.of(doubted.xy, doubted.size + _BERTH).xyxy)


def classes_for_boxes(
    boxes: Objects, guesses: Objects, shape: tuple[int, int]
) -> tuple[Objects, np.ndarray]:
    """The objects and labelled region of a road whose nearer vehicles have boxes."""
    guesses = distinct(guesses)
    shared = overlaps(boxes, guesses)
    own, theirs = _pairs(np.where(shared > 0.4, 2 - shared - guesses.score, np.inf))
    boxes.class_id[:] = UNKNOWN_CLASS
    boxes.class_id[own] = guesses.class_id[theirs]
    rest = _without(guesses, theirs)
    new = _trusted(rest) & (overlaps(rest, boxes, of_smaller=True).max(1, initial=0) < 0.5)
    objects = Objects.concatenate([boxes, rest[new]])
    objects.class_id[(objects.class_id > 0) & ~_heavy(objects)] = UNKNOWN_CLASS
    doubted = rest[~new]
    doubted = doubted[overlaps(doubted, objects).max(1, initial=0) < 0.3]
    # Where DETR doubts a distant vehicle, it has missed others nearby.
    region = region_without(shape, Objects.of(doubted.xy, doubted.size + 24).xyxy)
    for x, y in objects.xy.astype(int):
        cv2.circle(region.view(np.uint8), (x, y), 7, (1,), -1)
    return objects, region


def from_guesses(guesses: Objects, shape: tuple[int, int]) -> tuple[Objects, np.ndarray]:
    """The objects and labelled region of a road camera's still."""
    sides = np.sqrt(guesses.size.prod(axis=1))
    small = sides < _SMALLEST * max(shape[1] / _DETR_WIDTH, 1)
    objects = distinct(guesses[(guesses.score > _SURE_ON_ROADS) & ~small | (guesses.score == 1)])
    # A score of 1 marks a class that was checked on a contact sheet.
    objects.class_id[(objects.class_id > 0) & (objects.score < 1)] = UNKNOWN_CLASS
    # DETR misses the far end of a queue, so much is masked around a small guess.
    wide = Objects.of(guesses.xy, guesses.size * np.where(small, 4, 1.2)[:, None])
    doubted = wide[overlaps(guesses, objects).max(1, initial=0) < 0.5]
    return objects, region_without(shape, doubted.xyxy) | middles_of(objects, shape)


def with_doubts(
    boxes: Objects, guesses: Objects, shape: tuple[int, int]
) -> tuple[Objects, np.ndarray]:
    """The objects and labelled region of a photo in which only some vehicles have boxes."""
    guesses = distinct(guesses)
    rest = guesses[overlaps(guesses, boxes).max(1, initial=0) < 0.45]
    new = _trusted(rest) & (overlaps(rest, boxes, of_smaller=True).max(1, initial=0) < 0.5)
    rest.class_id[rest.class_id > 0] = UNKNOWN_CLASS
    objects, doubted = Objects.concatenate([boxes, rest[new]]), rest[~new]
    region = region_without(shape, Objects.of(doubted.xy, doubted.size + 16).xyxy)
    return objects, region | middles_of(objects, shape)


def middles_of(objects: Objects, shape: tuple[int, int], share: float = 0.6) -> np.ndarray:
    """True in the middle of each box. Its corners may hold a neighbour that has no label."""
    return ~region_without(shape, Objects.of(objects.xy, objects.size * share).xyxy)


def _trusted(guesses: Objects) -> np.ndarray:
    return (guesses.score > _SURE) & (np.sqrt(guesses.size.prod(axis=1)) > _SMALLEST)


def _heavy(objects: Objects) -> np.ndarray:
    sides, cars = np.sqrt(objects.size.prod(axis=1)), objects.class_id == 0
    if cars.sum() < 2:
        return np.zeros(len(objects), bool)
    feet = objects.xyxy[:, 3]
    nearest = np.abs(feet[:, None] - feet[cars]).argsort(axis=1)[:, :3]
    return sides > _HEAVY * np.median(sides[cars][nearest], axis=1)


def distinct(guesses: Objects) -> Objects:
    """Drop a guess that mostly repeats a surer one."""
    surer = guesses.score[:, None] + 1e-6 * np.arange(len(guesses))[:, None]
    return guesses[~((overlaps(guesses, guesses) > 0.6) & (surer < surer.T)).any(axis=1)]


def _pairs(costs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    rows, columns = linear_sum_assignment(np.minimum(costs, 1e3))
    allowed = np.isfinite(costs[rows, columns])
    return rows[allowed], columns[allowed]


def _without(objects: Objects, indices: np.ndarray) -> Objects:
    return objects[np.delete(np.arange(len(objects)), indices)]
