"""ResNet-18, named so that ImageNet weights load as they are, and a teacher on it."""

from itertools import pairwise

import torch
from torch import nn

from edgecount.networks.base import PretrainedNetwork, TwinHead, conv_block

_WIDTHS = (64, 64, 128, 256, 512)


class ResNet18(PretrainedNetwork):
    """The first `stages` of the classifier's four, for a subclass to decode."""

    repository = "timm/resnet18.a1_in1k"

    def __init__(self, stages: int) -> None:
        names = [f"layer{number + 1}" for number in range(stages)]
        super().__init__("conv1", "bn1", *names)
        self.conv1 = nn.Conv2d(3, 64, 7, 2, 3, bias=False)
        self.bn1 = nn.BatchNorm2d(64)
        self.maxpool = nn.MaxPool2d(3, 2, 1)
        self._stages = names
        for name, (inputs, width) in zip(self._stages, pairwise(_WIDTHS), strict=False):
            self.add_module(name, nn.Sequential(_Residual(inputs, width), _Residual(width, width)))

    def levels(self, image: torch.Tensor) -> list[torch.Tensor]:
        """Each stage's features, from stride 4 down."""
        levels = [self.maxpool(self.bn1(self.conv1(self.normalised(image))).relu())]
        for name in self._stages:
            levels.append(getattr(self, name)(levels[-1]))
        return levels[1:]


class ResNetTeacher(ResNet18):
    def __init__(self) -> None:
        super().__init__(stages=3)
        self.lift = nn.Sequential(conv_block(256, 128, 1), nn.Upsample(scale_factor=2))
        self.merge = nn.Sequential(conv_block(128, 64), conv_block(64, 32, 1))
        self.head = TwinHead(32)

    def features(self, image: torch.Tensor) -> torch.Tensor:
        _, middle, coarse = self.levels(image)
        return self.merge(middle + self.lift(coarse))


class _Residual(nn.Module):
    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        stride = outputs // inputs
        self.conv1 = nn.Conv2d(inputs, outputs, 3, stride, 1, bias=False)
        self.bn1 = nn.BatchNorm2d(outputs)
        self.conv2 = nn.Conv2d(outputs, outputs, 3, 1, 1, bias=False)
        self.bn2 = nn.BatchNorm2d(outputs)
        self.downsample = (
            conv_block(inputs, outputs, 1, stride)[:2] if stride > 1 else nn.Identity()
        )

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return (self.bn2(self.conv2(self.bn1(self.conv1(x)).relu())) + self.downsample(x)).relu()
