"""The Generic Matching Network (Lu, Xie and Zisserman, 2018): a learnt likeness to an exemplar."""

from collections.abc import Sequence
from functools import partial

import torch
from torch import nn
from torch.nn import functional

from edgecount.networks import conv_block
from edgecount.studies.methods.descent import descend
from edgecount.studies.methods.exemplars import matcher
from edgecount.studies.methods.exemplars.views import SCALES, Levels, View
from edgecount.training import Schedule, density_loss

_CHANNELS, _EMBEDDING = 128 + 256, 48
_ADAPTATION = Schedule(minutes=0, steps=100, rate=0.001)


class Gmn(matcher.Matcher):
    def __init__(self) -> None:
        super().__init__()
        self.adapter = nn.Conv2d(_CHANNELS, _EMBEDDING, 1)
        self.matching = nn.Sequential(
            conv_block(3 * _EMBEDDING, 24), conv_block(24, 24), matcher.density_layer(24)
        )

    def forward(self, levels: Levels, templates: Levels) -> torch.Tensor:
        size = levels[0].shape[2:]
        cells = torch.cat([functional.interpolate(x, size, mode="bilinear") for x in levels], dim=1)
        pooled = torch.cat([x[:, SCALES.index(1), :, 1:2, 1:2] for x in templates], dim=1)
        image, exemplar = (
            functional.normalize(self.adapter(functional.normalize(x))) for x in (cells, pooled)
        )
        # Without the product, learning to compare the two takes far more steps.
        likeness = image * exemplar * _EMBEDDING**0.5
        return self.matching(torch.cat([image, exemplar.expand_as(image), likeness], dim=1))

    def adapt(self, views: Sequence[View], templates: Levels) -> None:
        """Only the adapter and the batch norms learn, from the images that are fully marked."""
        marked = [view for view in views if view.density.any()]
        norms = [layer for layer in self.modules() if isinstance(layer, nn.BatchNorm2d)]

        def loss_at(step: int) -> torch.Tensor:
            view = marked[step % len(marked)]
            return density_loss(self(view.levels, templates), view.density, view.labelled)

        if marked:
            descend(nn.ModuleList([self.adapter, *norms]).parameters(), loss_at, _ADAPTATION)


fit = partial(matcher.fit, Gmn, adapts=True)
fit_unadapted = partial(matcher.fit, Gmn, adapts=False)
