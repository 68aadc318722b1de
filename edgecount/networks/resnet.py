"""ResNet-18, named so that ImageNet weights load as they are, and a teacher on it."""

from itertools import pairwise
from pathlib import Path

import torch
from torch import nn

from edgecount.networks.base import CountingNetwork, TwinHead, conv_block
from edgecount.networks.weights import IMAGENET_MEAN, IMAGENET_STD, load_trunk

IMAGENET_WEIGHTS = "timm/resnet18.a1_in1k"
_WIDTHS = (64, 64, 128, 256, 512)


class ResNet18(CountingNetwork):
    """The first `stages` of the classifier's four, for a subclass to decode."""

    mean: torch.Tensor
    variance: torch.Tensor

    def __init__(self, stages: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.tensor(IMAGENET_MEAN))
        self.register_buffer("variance", torch.tensor(IMAGENET_STD) ** 2)
        self.conv1 = nn.Conv2d(3, 64, 7, 2, 3, bias=False)
        self.bn1 = nn.BatchNorm2d(64)
        self.maxpool = nn.MaxPool2d(3, 2, 1)
        self._stages = [f"layer{number + 1}" for number in range(stages)]
        for name, (inputs, width) in zip(self._stages, pairwise(_WIDTHS), strict=False):
            self.add_module(name, nn.Sequential(_Residual(inputs, width), _Residual(width, width)))

    def levels(self, image: torch.Tensor) -> list[torch.Tensor]:
        """Each stage's features, from stride 4 down."""
        # One BatchNormalization node runs much faster in the engines than Sub and Div.
        image = nn.functional.batch_norm(image, self.mean, self.variance)
        levels = [self.maxpool(self.bn1(self.conv1(image)).relu())]
        for name in self._stages:
            levels.append(getattr(self, name)(levels[-1]))
        return levels[1:]

    def load_imagenet(self, file: Path | None = None) -> None:
        names = ("conv1", "bn1", *self._stages)
        trunk = nn.ModuleDict({name: self.get_submodule(name) for name in names})
        load_trunk(trunk, "", IMAGENET_WEIGHTS, file)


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
