"""From the teacher's maps to labels that say what they doubt."""

import os
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import cv2
import numpy as np
import torch

from edgecount.teacher.backbone import STRIDE, Backbone, load_backbone
from edgecount.teacher.head import VEHICLES, TeacherHead, load_head, run_head
from edgecount.training.devices import as_input
from edgecount_runtime import Objects
from edgecount_runtime.bundle import PeakDecoder
from edgecount_runtime.errors import EdgecountError

Maps = dict[str, np.ndarray]

# In cells. Attention costs the square of a window's area.
_WINDOW, _MARGIN = 32, 2
_GPU_BATCH = 48  # windows
SURE, DOUBTFUL = 0.3, 0.13
_DOT_SIZE = 24.0  # pixels that a doubt covers, where there are no sizes


class Labels(NamedTuple):
    objects: Objects
    doubts: Objects  # may or may not be objects, so they must not be taught as background

    def region(self, shape: tuple[int, int]) -> np.ndarray:
        """Rows × columns of booleans: true where the labels can be trusted."""
        sizes = np.nan_to_num(self.doubts.size, nan=_DOT_SIZE).clip(2 * STRIDE)
        region = region_without(shape, Objects.of(self.doubts.xy, sizes).xyxy)
        for x, y in self.objects.xy.astype(int):
            cv2.circle(region.view(np.uint8), (x, y), STRIDE, (1,), -1)
        return region


def region_without(shape: tuple[int, ...], boxes: np.ndarray) -> np.ndarray:
    """Rows × columns of booleans, false inside these boxes of left, top, right and bottom."""
    region = np.ones(shape, bool)
    for left, top, right, bottom in boxes.clip(0).round().astype(int):
        region[top:bottom, left:right] = False
    return region


def overlaps(first: Objects, second: Objects, of_smaller: bool = False) -> np.ndarray:
    """Each pair's intersection, over its union or over the smaller box."""
    a, b = first.xyxy[:, None], second.xyxy
    shared = (np.minimum(a[..., 2:], b[:, 2:]) - np.maximum(a[..., :2], b[:, :2])).clip(0).prod(2)
    areas = first.size.prod(axis=1)[:, None], second.size.prod(axis=1)
    return shared / (np.minimum(*areas) if of_smaller else np.add(*areas) - shared).clip(1)


class Teacher:
    """It sees objects of about 14 to 150 px best; resize images to suit it."""

    def __init__(self, backbone: Backbone, head: TeacherHead) -> None:
        if backbone.channels != head.channels:
            raise EdgecountError(
                f"the backbone gives {backbone.channels} features and the head takes "
                f"{head.channels}; give the `backbone` that the head was fitted on"
            )
        self.backbone, self.head = backbone, head.eval()

    @property
    def classes(self) -> tuple[str, ...]:
        return self.head.head.classes

    def label(self, image: np.ndarray) -> Labels:
        """Label an H×W×3 uint8 RGB image."""
        found = PeakDecoder(DOUBTFUL).objects(self.maps(image), STRIDE)
        found.xy.clip(0, np.array(image.shape[1::-1]) - 0.01, out=found.xy)
        return Labels(found[found.score > SURE], found[found.score <= SURE])

    @torch.no_grad()
    def maps(self, image: np.ndarray) -> Maps:
        """Each output as channels × H/8 × W/8, computed window by window."""
        height, width = image.shape[:2]
        unit = self.head.alignment
        padded = np.pad(image, ((0, -height % unit), (0, -width % unit), (0, 0)))
        shape = padded.shape[0] // STRIDE, padded.shape[1] // STRIDE
        maps: Maps = {}
        windows = list(product(_windows(shape[0]), _windows(shape[1])))
        at_once = _GPU_BATCH if self.backbone.device.type == "cuda" else 1
        for start in range(0, len(windows), at_once):
            batch = windows[start : start + at_once]
            crops = np.stack(
                [padded[_pixels(down[0]), _pixels(across[0])] for down, across in batch]
            )
            features = self.backbone.read(as_input(crops, self.backbone.device))
            for name, output in self.head.head.named(run_head(self.head, features)).items():
                whole = maps.setdefault(name, np.zeros((output.shape[1], *shape), np.float32))
                for cells, (down, across) in zip(output.cpu().numpy(), batch, strict=True):
                    kept = cells[:, down[1], across[1]]
                    whole[:, down[0], across[0]][:, down[1], across[1]] = kept
        return {n: m[:, : -(-height // STRIDE), : -(-width // STRIDE)] for n, m in maps.items()}


def _windows(length: int) -> Iterator[tuple[slice, slice]]:
    """Even, overlapping windows, each with the part of it that it sees best."""
    count = max(-(-(length - 2 * _MARGIN) // (_WINDOW - 2 * _MARGIN)), 1)
    # No larger than the overlap needs, and of even length, as the head halves it.
    side = 2 * -(-(length + 2 * _MARGIN * (count - 1)) // (2 * count))
    starts = np.linspace(0, length - side, count).round().astype(int)
    seams = [0, *((starts[:-1] + starts[1:] + side) // 2), length]
    for index, start in enumerate(starts):
        yield slice(start, start + side), slice(seams[index] - start, seams[index + 1] - start)


def _pixels(cells: slice) -> slice:
    return slice(cells.start * STRIDE, cells.stop * STRIDE)


def load_teacher(
    head: str | os.PathLike[str] = VEHICLES, backbone: str | os.PathLike[str] | None = None
) -> Teacher:
    """The teacher for vehicles, which learnt from open data only, or another.

    Args:
        head: A file that `TeacherHead.save` wrote.
        backbone: A file of DINOv2's weights. By default they are downloaded, once.
    """
    return Teacher(load_backbone(backbone), load_head(head))
