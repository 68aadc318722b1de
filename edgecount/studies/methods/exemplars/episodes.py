"""What a matcher learns from: crops, each with the template of the objects that count in it."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np
import torch

from edgecount.data import Sample
from edgecount.networks import ResNet18
from edgecount.progress import progress_bar
from edgecount.studies.methods.exemplars.views import (
    BOX,
    STRIDE,
    Levels,
    scale_of,
    templates_of,
    view_of,
)
from edgecount.training import CropSampler, Example, random_view, relight
from edgecount_runtime import EdgecountError

_SIDE, _ZOOM = 192, (0.6, 1.3)
_FEWEST = 3  # objects in a crop, which is as many exemplars as FSC-147 gives
_PASTED = 0.5  # of the crops that have enough objects of their own


class Episodes(NamedTuple):
    levels: Levels
    templates: Levels
    density: torch.Tensor
    labelled: torch.Tensor


def draw_episodes(trunk: ResNet18, samples: Sequence[Sample], count: int, seed: int) -> Episodes:
    """Pasted objects stand in for the many kinds that a set of one kind lacks."""
    scaled = [Example.of(s, scale=scale_of([s]), zoom=_ZOOM) for s in samples if len(s.points)]
    if not scaled:
        raise EdgecountError("no training image has an object to learn from; check the labels")
    rng, views = np.random.default_rng(seed), []
    sampler = CropSampler(scaled, _SIDE, STRIDE, rng)
    with progress_bar("Reading crops", log_lines=False) as show:
        for number in range(count):
            show(number / count, "")
            crops = sampler.batch(3)
            pixels, points, labelled = crops.pixels[0], crops.points[0], crops.labelled[0, 0]
            if len(points) < _FEWEST or rng.random() < _PASTED:
                points, labelled = _paste(pixels, crops.pixels[1:], rng), np.ones_like(labelled)
            view = view_of(trunk, pixels, points, labelled)
            shown = rng.permutation(points)[: rng.integers(_FEWEST, len(points) + 1)]
            views.append(view._replace(exemplars=shown))
    return Episodes(
        _joined([view.levels for view in views]),
        _joined([templates_of([view]) for view in views]),
        torch.cat([view.density for view in views]),
        torch.cat([view.labelled for view in views]),
    )


def _joined(many: Sequence[Levels]) -> Levels:
    return [torch.cat(level) for level in zip(*many, strict=True)]


def _paste(pixels: np.ndarray, sources: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Scatter copies of a piece of each source, and return where those of the first lie."""
    spacing = rng.uniform(0.8, 1.3) * BOX
    grid = np.mgrid[BOX / 2 : _SIDE - 4 : spacing, BOX / 2 : _SIDE - 4 : spacing].reshape(2, -1).T
    places = rng.permutation(grid + rng.uniform(-0.12, 0.12, grid.shape) * BOX)
    wanted = rng.integers(_FEWEST, len(places) * 2 // 3)
    kinds = places[:wanted], places[wanted:][: rng.integers(wanted)]
    for source, centres in zip(sources, kinds, strict=True):
        piece, outline = _piece(source, rng)
        for centre in centres:
            view = random_view(rng, zooms=(0.8, 1.2))
            matrix = np.column_stack([view, centre - view @ (BOX / 2, BOX / 2)])
            copy, cover = (
                cv2.warpAffine(layer, matrix, (_SIDE, _SIDE))
                for layer in (relight(piece, rng), outline)
            )
            pixels[:] = cv2.blendLinear(copy, pixels, cover, 1 - cover)
    return kinds[0]


def _piece(source: np.ndarray, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    top, left = rng.integers(_SIDE - BOX, size=2)
    piece = source[top : top + BOX, left : left + BOX] * rng.uniform(0.5, 1.5, 3)
    outline = np.zeros((BOX, BOX), np.float32)
    corners = BOX / 2 + rng.uniform(-0.5, 0.5, (10, 2)) * BOX * rng.uniform(0.6, 1)
    cv2.fillConvexPoly(outline, cv2.convexHull(corners.astype(np.int32)), (1.0,))
    return piece.clip(0, 255).astype(np.uint8), outline
