"""MobileNetV4-Conv-Small (Qin et al., 2024) up to stride 16, under a plain decoder.

The trunk's layers are named so that timm's ImageNet weights load as they are.
"""

from collections import OrderedDict

import torch
from torch import nn

from edgecount.networks.base import PretrainedNetwork, TwinHead, conv_block


class MobileNetV4(PretrainedNetwork):
    """The stride-32 stage is left out, since it would treble the halo.

    So is the last block at stride 16: a few of its channels are far louder than the rest, and
    would leave them few of INT8's levels.
    """

    repository = "timm/mobilenetv4_conv_small.e2400_r224_in1k"

    def __init__(self) -> None:
        super().__init__("conv_stem", "bn1", "blocks")
        self.conv_stem = nn.Conv2d(3, 32, 3, 2, 1, bias=False)
        self.bn1 = nn.BatchNorm2d(32)
        self.blocks = nn.Sequential(
            nn.Sequential(_plain(32, 32, 3, stride=2), _plain(32, 32, 1)),
            nn.Sequential(_plain(32, 96, 3, stride=2), _plain(96, 64, 1)),
            nn.Sequential(_halving(64, 192, 96), *(_Bottleneck(96, 192) for _ in range(4))),
        )
        self.lift = nn.Sequential(
            conv_block(96, 128),
            conv_block(128, 128),
            conv_block(128, 96, 1),
            nn.Upsample(scale_factor=2),
        )
        # The trunk is shallow at stride 8, and a distant head is no larger than one such cell.
        self.lateral = conv_block(64, 96)
        self.merge = nn.Sequential(conv_block(96, 96), conv_block(96, 64), conv_block(64, 32, 1))
        self.head = TwinHead(32)

    def features(self, image: torch.Tensor) -> torch.Tensor:
        fine, middle, coarse = self.blocks
        cells = middle(fine(self.bn1(self.conv_stem(self.normalised(image))).relu()))
        return self.merge(self.lateral(cells) + self.lift(coarse(cells)))


class _Bottleneck(nn.Module):
    def __init__(self, width: int, expanded: int) -> None:
        super().__init__()
        self.pw_exp = _unit(width, expanded, 1)
        self.dw_mid = _unit(expanded, expanded, 3, groups=expanded)
        self.pw_proj = _unit(expanded, width, 1, linear=True)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return x + self.pw_proj(self.dw_mid(self.pw_exp(x)))


def _halving(inputs: int, expanded: int, outputs: int) -> nn.Sequential:
    layers = OrderedDict[str, nn.Module](
        dw_start=_unit(inputs, inputs, 5, groups=inputs, linear=True),
        pw_exp=_unit(inputs, expanded, 1),
        dw_mid=_unit(expanded, expanded, 5, stride=2, groups=expanded),
        pw_proj=_unit(expanded, outputs, 1, linear=True),
    )
    return nn.Sequential(layers)


def _plain(inputs: int, outputs: int, kernel: int, stride: int = 1) -> nn.Sequential:
    conv, norm, relu = conv_block(inputs, outputs, kernel, stride)
    return nn.Sequential(OrderedDict(conv=conv, bn1=norm, relu=relu))


def _unit(
    inputs: int, outputs: int, kernel: int, stride: int = 1, groups: int = 1, linear: bool = False
) -> nn.Sequential:
    conv = nn.Conv2d(inputs, outputs, kernel, stride, kernel // 2, groups=groups, bias=False)
    activation = nn.Identity() if linear else nn.ReLU(inplace=True)
    return nn.Sequential(OrderedDict(conv=conv, bn=nn.BatchNorm2d(outputs), relu=activation))
