"""The small family: plain convolutions at strides 4, 8 and 16, merged at stride 8."""

from collections.abc import Sequence
from itertools import pairwise

import torch
from torch import nn

from edgecount.networks.base import CountingNetwork, TwinHead, conv_block


class Pyramid(CountingNetwork):
    """Each argument lists the widths of one stride's layers.

    The stride-16 stage buys the context that tells a car from a roof, at a quarter of the cost
    per layer. Nothing pools globally or interpolates, so tiling is exact.
    """

    def __init__(self, fine: Sequence[int], middle: Sequence[int], coarse: Sequence[int]) -> None:
        super().__init__()
        # Going straight to stride 4 skips the largest activation, which costs more in memory
        # traffic than in arithmetic.
        self.fine = _stage(conv_block(3, fine[0], kernel=6, stride=4, padding=1), fine)
        self.middle = _stage(conv_block(fine[-1], middle[0], stride=2), middle)
        self.coarse = _stage(conv_block(middle[-1], coarse[0], stride=2), coarse)
        width = middle[-1]
        self.lift = nn.Sequential(conv_block(coarse[-1], width, 1), nn.Upsample(scale_factor=2))
        self.merge = nn.Sequential(conv_block(width, width), conv_block(width, 32, 1))
        self.head = TwinHead(32)

    def features(self, image: torch.Tensor) -> torch.Tensor:
        middle = self.middle(self.fine(image))
        return self.merge(middle + self.lift(self.coarse(middle)))


class ContextPyramid(Pyramid):
    """Adds a stage at stride 32, which sees a whole bus, or what a car-like shape is part of.

    Its weights are used at few cells, so they add much capacity for little time. The halo grows
    from 96 to 128 px.
    """

    alignment = 32

    def __init__(self, context: Sequence[int], merged: int, **widths: Sequence[int]) -> None:
        super().__init__(**widths)
        middle, coarse = widths["middle"][-1], widths["coarse"][-1]
        self.context = nn.Sequential(
            *_stage(conv_block(coarse, context[0], stride=2), context),
            conv_block(context[-1], coarse, 1),
            nn.Upsample(scale_factor=2),
        )
        self.refine = conv_block(coarse, coarse)
        self.merge = nn.Sequential(conv_block(middle, merged), conv_block(merged, 32, 1))

    def features(self, image: torch.Tensor) -> torch.Tensor:
        middle = self.middle(self.fine(image))
        coarse = self.coarse(middle)
        return self.merge(middle + self.lift(self.refine(coarse + self.context(coarse))))


class ClippedPyramid(ContextPyramid):
    """With ReLU6. A few strong edges no longer set INT8's step, which halves the scores' noise."""

    def __init__(self, context: Sequence[int], merged: int, **widths: Sequence[int]) -> None:
        super().__init__(context, merged, **widths)
        for block in list(self.modules()):
            if isinstance(block, nn.Sequential) and isinstance(block[-1], nn.ReLU):
                block[-1] = nn.ReLU6(inplace=True)


def _stage(first: nn.Module, widths: Sequence[int]) -> nn.Sequential:
    return nn.Sequential(first, *(conv_block(a, b) for a, b in pairwise(widths)))
