"""Images as frozen ImageNet features, at the scale that brings their objects to one size."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np
import torch
from scipy.spatial import KDTree
from torch.nn import functional

from edgecount.data import Sample, draw_targets, summarize
from edgecount.networks import Head, ResNet18
from edgecount.training import as_input
from edgecount_runtime import EdgecountError
from edgecount_runtime.detection import cell_coverage, round_up
from edgecount_runtime.images import read_image

BOX, STRIDE = 32, 8  # pixels: an object once it is resized, and a cell of the density
SIGMA = BOX / 4
SCALES = (0.9, 1.0, 1.1)  # of an exemplar
_LEVEL_STRIDES = (8, 16)
_MOST_FACTOR, _MOST_PIXELS = 4.0, 4e6

Levels = list[torch.Tensor]  # one for each of `_LEVEL_STRIDES`, each with a batch axis


class View(NamedTuple):
    levels: Levels
    exemplars: np.ndarray  # K×2: x, y of their centres
    density: torch.Tensor  # 1×1×rows×columns, like the next
    labelled: torch.Tensor


def load_trunk() -> ResNet18:
    trunk = ResNet18(stages=3)
    trunk.head = Head()
    try:
        trunk.load_imagenet()
    except EdgecountError as error:
        raise EdgecountError(
            f"cannot load {trunk.repository}; go online once, or fill the Hugging Face cache"
        ) from error
    return trunk.eval().requires_grad_(False)


def scale_of(samples: Sequence[Sample]) -> float:
    """Dots have no size, so an object is taken to reach as far as a close neighbour's dot."""
    shown = np.concatenate([np.sqrt(s.exemplars[:, 2:].prod(axis=1)) for s in samples])
    if len(shown):
        size = float(np.median(shown))
    elif boxes := summarize(samples).object_size:
        size = boxes[1]
    else:
        gaps = np.concatenate([KDTree(s.points).query(s.points, [2])[0] for s in samples])
        size = float(np.percentile(gaps.clip(max=min(s.height for s in samples) / 4), 30))
    return BOX / max(size, BOX / _MOST_FACTOR)


def view_of(trunk: ResNet18, pixels: np.ndarray, points: np.ndarray, labelled: np.ndarray) -> View:
    """Features of length 1 about the image's mean, so that likeness means the same in any scene."""
    levels = trunk.levels(as_input(pixels[None], trunk.device))[1:]
    levels = [functional.normalize(x - x.mean(dim=(2, 3), keepdim=True)) for x in levels]
    density, _ = draw_targets(points, np.full(len(points), SIGMA), labelled, STRIDE)
    return View(levels, points, *(torch.tensor(x)[None, None].float() for x in (density, labelled)))


def whole_view(trunk: ResNet18, sample: Sample, factor: float) -> View:
    """Its exemplars are the sample's own, or else all of its labelled objects."""
    factor = min(factor, np.sqrt(_MOST_PIXELS / (sample.width * sample.height)))
    sides = np.array([sample.width, sample.height])
    size = [round_up(max(round(side * factor), BOX), _LEVEL_STRIDES[-1]) for side in sides]
    how = cv2.INTER_AREA if factor < 1 else cv2.INTER_LINEAR
    pixels = cv2.resize(read_image(sample.image), size, interpolation=how)
    region = np.ones((1, 1), bool) if (own := sample.region()) is None else own
    labelled = cell_coverage(cv2.resize(region.view(np.uint8), size).view(bool), STRIDE)
    view = view_of(trunk, pixels, sample.points * size / sides, labelled)
    centres = sample.exemplars[:, :2] + sample.exemplars[:, 2:] / 2
    return view._replace(exemplars=centres * size / sides) if len(centres) else view


def templates_of(views: Sequence[View]) -> Levels:
    """At each level, the mean of the exemplars' features: 1 × scales × channels × 3 × 3."""
    marked = [view for view in views if len(view.exemplars)]
    levels = (
        torch.cat([_pooled(view.levels[n], stride, view.exemplars) for view in marked])
        for n, stride in enumerate(_LEVEL_STRIDES)
    )
    return [level.mean(0, keepdim=True) for level in levels]


def _pooled(features: torch.Tensor, stride: int, centres: np.ndarray) -> torch.Tensor:
    around = np.stack(np.meshgrid([-1, 0, 1], [-1, 0, 1]), axis=-1)
    places = centres[:, None, None, None] / stride + around / np.reshape(SCALES, (-1, 1, 1, 1))
    grid = torch.tensor(2 * places / features.shape[:1:-1] - 1).float().view(1, -1, 9, 2)
    pooled = functional.grid_sample(features, grid, align_corners=False)
    return pooled.view(-1, len(centres), len(SCALES), 3, 3).permute(1, 2, 0, 3, 4)
