"""The read-out of a detector that gives boxes: its one input size, and its objects after NMS."""

from collections.abc import Mapping
from typing import Annotated, ClassVar

import msgspec
import numpy as np

from edgecount_runtime.geometry.objects import Objects

BOX_STRIDE = 8  # pixels; such a detector has no map, so this is only how finely its count is mapped
FAINTEST = 0.05  # the score under which a candidate is of no use even to a tracker
_BLOCK = 64  # boxes that are compared with the rest at once, which bounds the memory

Side = Annotated[int, msgspec.Meta(ge=32, le=16384)]
Share = Annotated[float, msgspec.Meta(ge=0, le=1)]


class Boxes(msgspec.Struct, frozen=True, tag="boxes", tag_field="kind"):
    """The graph takes one size of image, and gives two outputs with a column for each candidate.

    `boxes` has the centre's x and y, the width and the height in pixels, and in a fifth row the
    angle of an oriented box in radians. `scores` has a row for each class.
    """

    width: Side
    height: Side
    candidates: Annotated[int, msgspec.Meta(ge=1, le=1 << 22)]
    threshold: Share = 0.25
    iou: Share = 0.45  # over which the weaker of two boxes of different classes goes
    same_class_iou: Share = 0.45  # 1 for a detector that needs no NMS
    padding: Annotated[int, msgspec.Meta(ge=0, le=255)] = 114  # the grey around a smaller image
    centred: bool = True  # otherwise a smaller image lies at the top left
    shrinks_up_to: Annotated[int, msgspec.Meta(ge=0)] = 0  # an image with a longer side is sliced

    kind: ClassVar[str] = "boxes"
    output: ClassVar[str] = "scores"
    max_drift: ClassVar[float] = 0.02
    self_test_tolerance: ClassVar[tuple[float, float]] = (0.02, 1.0)

    def corner(self, width: int, height: int) -> tuple[int, int]:
        """Where in the input an image of this size lies."""
        if not self.centred:
            return 0, 0
        return max(self.width - width, 0) // 2, max(self.height - height, 0) // 2

    def objects(self, maps: Mapping[str, np.ndarray], threshold: float | None = None) -> Objects:
        """The strongest first, in the input's pixels. An oriented box gives its upright hull."""
        scores = maps["scores"]
        best = scores.max(axis=0)
        picked = np.flatnonzero(best > (self.threshold if threshold is None else threshold))
        picked = picked[np.argsort(-best[picked], kind="stable")]
        boxes, class_id = maps["boxes"][:, picked], scores[:, picked].argmax(axis=0)
        kept = self._survivors(boxes, class_id)
        boxes = boxes[:, kept]
        score = np.minimum(best[picked[kept]], 1)  # INT8's correction may take it a little over
        return Objects(boxes[:2].T, _hull(boxes).T, class_id[kept].astype(np.int32), score)

    @staticmethod
    def corners(boxes: np.ndarray) -> np.ndarray:
        """The left, top, right and bottom of each column of `boxes`."""
        half = _hull(boxes) / 2
        return np.concatenate([boxes[:2] - half, boxes[:2] + half])

    def cells(
        self, maps: Mapping[str, np.ndarray], stride: int, threshold: float | None = None
    ) -> np.ndarray:
        """The number of objects in each cell of the input."""
        shape = np.array([self.height, self.width]) // stride
        found = self.objects(maps, threshold)
        places = (found.xy[:, ::-1] // stride).clip(0, shape - 1).astype(int)
        cells = np.zeros(shape, np.float32)
        np.add.at(cells, tuple(places.T), 1)
        return cells

    def _survivors(self, boxes: np.ndarray, class_id: np.ndarray) -> np.ndarray:
        """Greedy NMS. Oriented detectors' makers let a box that is gone suppress others too."""
        oriented, numbers = len(boxes) == 5, np.arange(len(class_id))
        shapes = _gaussians(boxes) if oriented else self.corners(boxes)
        overlap = _prob_iou if oriented else box_iou
        alive = np.ones(len(numbers), bool)
        for start in range(0, len(numbers), _BLOCK):
            rows = numbers[start : start + _BLOCK]
            rows = rows if oriented else rows[alive[rows]]
            limits = np.where(
                class_id[rows, None] == class_id[start:], self.same_class_iou, self.iou
            )
            spared = overlap(shapes[:, rows, None], shapes[:, None, start:]) <= limits
            spared |= numbers[start:] <= rows[:, None]
            for row, others in zip(rows.tolist(), spared, strict=True):
                if oriented or alive[row]:
                    alive[start:] &= others
        return alive


def box_iou(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The first axis of each is left, top, right and bottom. The other axes broadcast."""
    shared = shared_area(first, second)
    return shared / np.maximum(box_area(first) + box_area(second) - shared, 1e-9)


def shared_area(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    sides = np.maximum(np.minimum(first[2:], second[2:]) - np.maximum(first[:2], second[:2]), 0)
    return sides[0] * sides[1]


def box_area(boxes: np.ndarray) -> np.ndarray:
    return (boxes[2] - boxes[0]) * (boxes[3] - boxes[1])


def _hull(boxes: np.ndarray) -> np.ndarray:
    if len(boxes) == 4:
        return boxes[2:]
    width, height, angle = boxes[2:]
    cos, sin = np.abs(np.cos(angle)), np.abs(np.sin(angle))
    return np.stack([width * cos + height * sin, width * sin + height * cos])


def _gaussians(boxes: np.ndarray) -> np.ndarray:
    """The mean x and y of each box's area, and its covariance as xx, yy and xy."""
    x, y, width, height, angle = boxes.astype(float)
    along, across, cos, sin = width**2 / 12, height**2 / 12, np.cos(angle), np.sin(angle)
    xx, yy = along * cos**2 + across * sin**2, along * sin**2 + across * cos**2
    return np.stack([x, y, xx, yy, (along - across) * cos * sin])


def _prob_iou(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """One less the Hellinger distance between two Gaussians (Llerena et al., 2021)."""

    def determinant(each: np.ndarray) -> np.ndarray:
        return np.maximum(each[2] * each[3] - each[4] ** 2, 1e-12)

    (dx, dy), mean = first[:2] - second[:2], (first + second) / 2
    apart = (mean[3] * dx**2 + mean[2] * dy**2 - 2 * mean[4] * dx * dy) / determinant(mean)
    unlike = determinant(mean) / np.sqrt(determinant(first) * determinant(second))
    bhattacharyya = np.maximum(apart / 8 + np.log(unlike) / 2, 0)
    return 1 - np.sqrt(1 - np.exp(-bhattacharyya))
