"""CG-DRCN (Sindagi et al., 2019): a coarse density, refined by residuals that a confidence gates.

Ours is on ResNet-18, refines from stride 32 to stride 8, and has no branch for the weather.
"""

import torch
from torch import nn
from torch.nn import functional

from edgecount.networks.base import Head, Maps, conv_block
from edgecount.networks.resnet import ResNet18

_WIDTH = 32
_OUTPUT_SCALE = 100.0  # objects per cell are far smaller than a layer's natural output
_SQUARES_WEIGHT = 10.0  # as in the pixel loss
_DOUBT_COST = 0.02  # the paper's λ: with it, confidence falls where a cell is out by over 0.03


class CgDrcn(ResNet18):
    alignment = 32

    def __init__(self) -> None:
        super().__init__(stages=4)
        self.coarse = nn.Sequential(_hidden(512), _map(start=0.5))
        self.refinements = nn.ModuleList([_Refinement(256), _Refinement(128)])
        self.upsample = nn.Upsample(scale_factor=2, mode="bilinear")
        self.head = ConfidenceHead()

    def forward(self, image: torch.Tensor) -> Maps:
        *finer, coarsest = self.levels(image)[1:]
        densities, logits = [self.coarse(coarsest).float()], []
        for refinement, features in zip(self.refinements, reversed(finer), strict=True):
            residual, logit = refinement(features)
            densities.append(self.upsample(densities[-1]) + residual * logit.sigmoid())
            logits.append(logit)
        return self.head(densities[::-1], logits[::-1])


class ConfidenceHead(Head):
    """In training it gives every level's density, finest first, and then the confidences' logits.

    Each level's density is in objects per cell of the finest level.
    """

    def forward(self, densities: list[torch.Tensor], logits: list[torch.Tensor]) -> Maps:
        if not self.training:
            return (densities[0] * (self.gain / _OUTPUT_SCALE),)
        return (*(density / _OUTPUT_SCALE for density in densities), *logits)

    def own_loss(self, maps: Maps, target: torch.Tensor, labelled: torch.Tensor) -> torch.Tensor:
        """Confidence weighs each level's errors, and has a price so that it does not vanish."""
        levels = len(maps) // 2 + 1
        # The coarsest level has no residual to doubt.
        logs = [*map(functional.logsigmoid, maps[levels:]), target.new_zeros(())]
        loss = target.new_zeros(())
        for level, (density, log_confidence) in enumerate(zip(maps[:levels], logs, strict=True)):
            wanted = functional.avg_pool2d(target, 2**level)
            whole = -functional.max_pool2d(-labelled, 2**level)
            squares = (log_confidence.exp() * (density - wanted)) ** 2
            cells = _SQUARES_WEIGHT * squares - _DOUBT_COST * log_confidence
            loss = loss + 4**level * (cells * whole).sum()
        return loss


class _Refinement(nn.Module):
    """The confidence reads the layer before the residual, so that INT8 never rounds a density."""

    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.hidden, self.reduced = _hidden(inputs), conv_block(inputs, _WIDTH, 1)
        self.residual = _map(start=0.0)
        self.confidence = nn.Sequential(conv_block(2 * _WIDTH, _WIDTH // 2), _map(2.0, _WIDTH // 2))

    def forward(self, features: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        hidden = self.hidden(features)
        logit = self.confidence(torch.cat([hidden, self.reduced(features)], dim=1))
        return self.residual(hidden).float(), logit.float()


def _hidden(inputs: int) -> nn.Sequential:
    return nn.Sequential(conv_block(inputs, _WIDTH, 1), conv_block(_WIDTH, _WIDTH))


def _map(start: float, inputs: int = _WIDTH) -> nn.Conv2d:
    conv = nn.Conv2d(inputs, 1, 3, padding=1)
    conv.bias = nn.Parameter(torch.full((1,), start))
    return conv
