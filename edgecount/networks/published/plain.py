"""Parts of the published networks, which have no batch norm."""

from collections.abc import Sequence
from itertools import pairwise

from torch import nn

from edgecount.networks.density import DensityNetwork
from edgecount.networks.weights import IMAGENET_MEAN, IMAGENET_STD

# Objects per cell are far smaller than a layer's natural output, so a new network gives more.
_OUTPUT_SCALE = 100.0


def plain_convs(
    inputs: int, widths: Sequence[int], kernel: int = 3, dilation: int = 1
) -> list[nn.Module]:
    padding = dilation * (kernel // 2)
    convs = (nn.Conv2d(a, b, kernel, 1, padding, dilation) for a, b in pairwise([inputs, *widths]))
    return [layer for conv in convs for layer in (conv, nn.ReLU(inplace=True))]


def start_training(network: DensityNetwork) -> None:
    """He's initialisation, since the optimizer keeps each layer's norm."""
    network.set_convention(IMAGENET_MEAN, IMAGENET_STD, "rgb", _OUTPUT_SCALE)
    for layer in network.modules():
        if isinstance(layer, nn.Conv2d) and layer.bias is not None:
            is_output = layer.out_channels == 1
            nn.init.kaiming_normal_(layer.weight, a=10 if is_output else 0)
            # Above zero, or a final ReLU could start dead.
            nn.init.constant_(layer.bias, 0.5 if is_output else 0)
