"""CSRNet (Li et al., 2018), and the VGG-19 network of the Bayesian-loss and DM-Count papers."""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch import nn

from edgecount.networks.density import DensityNetwork
from edgecount.networks.published.plain import plain_convs, start_training
from edgecount.networks.weights import load_trunk

_VGG16 = ((64,) * 2, (128,) * 2, (256,) * 3, (512,) * 3)
_VGG19 = ((64,) * 2, (128,) * 2, (256,) * 4, (512,) * 4, (512,) * 4)


class CsrNet(DensityNetwork):
    """`dilations` are those of the back end's first three layers, and of its last three."""

    def __init__(self, dilations: tuple[int, int]) -> None:
        body = nn.Sequential()
        body.frontend = _trunk(_VGG16)
        body.backend = nn.Sequential(
            *plain_convs(512, (512, 512, 512), dilation=dilations[0]),
            *plain_convs(512, (256, 128, 64), dilation=dilations[1]),
        )
        body.output_layer = nn.Conv2d(64, 1, 1)
        super().__init__(body, stride=8, alignment=8)
        start_training(self)

    def load_imagenet(self, file: Path | None = None) -> None:
        load_trunk(self.body.get_submodule("frontend"), "features.", "timm/vgg16.tv_in1k", file)


class Vgg19(DensityNetwork):
    """The Bayesian-loss release ends in an absolute value, and DM-Count's in a named ReLU layer."""

    def __init__(self, dm_count: bool) -> None:
        body, last = nn.Sequential(), nn.Conv2d(128, 1, 1)
        body.features = _trunk(_VGG19)
        # The releases align the corners, which shifts cells by the image's size and breaks tiling.
        body.upsample = nn.Upsample(scale_factor=2, mode="bilinear", align_corners=False)
        body.reg_layer = nn.Sequential(*plain_convs(512, (256, 128)))
        if dm_count:
            body.density_layer = nn.Sequential(last, nn.ReLU())
        else:
            body.reg_layer.extend([last, _Absolute()])
        super().__init__(body, stride=8, alignment=16)
        start_training(self)

    def load_imagenet(self, file: Path | None = None) -> None:
        load_trunk(self.body.get_submodule("features"), "features.", "timm/vgg19.tv_in1k", file)


class _Absolute(nn.Module):
    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return x.abs()


def _trunk(stages: Sequence[Sequence[int]]) -> nn.Sequential:
    layers, inputs = [], 3
    for widths in stages:
        layers += [*plain_convs(inputs, widths), nn.MaxPool2d(2)]
        inputs = widths[-1]
    return nn.Sequential(*layers[:-1])
