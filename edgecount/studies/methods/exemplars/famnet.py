"""FamNet (Ranjan et al., 2021): a density from nothing but the correlations with exemplars."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from edgecount.networks import conv_block
from edgecount.studies.methods.descent import descend
from edgecount.studies.methods.exemplars import matcher
from edgecount.studies.methods.exemplars.views import BOX, SCALES, SIGMA, STRIDE, Levels, View
from edgecount.training import Schedule

# Its losses say nothing of the background, so a higher rate only inflates the count.
_ADAPTATION = Schedule(minutes=0, steps=100, rate=1e-6)
_MIN_COUNT_WEIGHT = 1e-2  # beside the perturbation loss


class FamNet(matcher.Matcher):
    def __init__(self) -> None:
        super().__init__()
        self.regressor = nn.Sequential(
            conv_block(2 * len(SCALES), 32, 7),
            conv_block(32, 32, 5),
            conv_block(32, 16, 3),
            conv_block(16, 16, 1),
            matcher.density_layer(16),
        )

    def forward(self, levels: Levels, templates: Levels) -> torch.Tensor:
        return self.regressor(correlations(levels, templates))

    def adapt(self, views: Sequence[View], templates: Levels) -> None:
        maps = [correlations(view.levels, templates) for view in views]

        def loss_at(step: int) -> torch.Tensor:
            turn = step % len(views)
            return adaptation_loss(self.regressor(maps[turn])[0, 0], views[turn].exemplars)

        descend(self.parameters(), loss_at, _ADAPTATION)


def correlations(levels: Levels, templates: Levels) -> torch.Tensor:
    """One map for each level and scale, each image with its own template."""
    maps = []
    for features, template in zip(levels, templates, strict=True):
        kernels = template.flatten(0, 1)
        # A mean of unlike exemplars is faint, and its matches should not be.
        kernels = functional.normalize(kernels.flatten(1)).view(kernels.shape)
        cells = functional.conv2d(features.flatten(0, 1), kernels, padding=1, groups=len(features))
        cells = cells.unflatten(0, template.shape[:2])
        maps.append(functional.interpolate(cells, levels[0].shape[2:], mode="bilinear"))
    return torch.cat(maps, dim=1)


def adaptation_loss(density: torch.Tensor, exemplars: np.ndarray) -> torch.Tensor:
    """Each exemplar's box should hold at least one object, spread like a Gaussian."""
    loss, side = 0 * density.sum(), BOX // STRIDE
    for x, y in exemplars / STRIDE:
        rows, columns = (
            torch.arange(max(first, 0), min(first + side, length))
            for first, length in zip(
                np.round([y, x]).astype(int) - side // 2, density.shape, strict=True
            )
        )
        squares = (rows[:, None] + 0.5 - y) ** 2 + (columns + 0.5 - x) ** 2
        bell, box = (-squares / (2 * (SIGMA / STRIDE) ** 2)).exp(), density[rows[:, None], columns]
        perturbation = ((box - bell / bell.sum()) ** 2).sum()
        loss = loss + perturbation + _MIN_COUNT_WEIGHT * functional.relu(1 - box.sum())
    return loss


fit = partial(matcher.fit, FamNet, adapts=True)
fit_unadapted = partial(matcher.fit, FamNet, adapts=False)
