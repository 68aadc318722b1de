"""A network from elsewhere, which gives only a density map and has conventions of its own."""

from collections.abc import Sequence

import torch
from torch import nn

from edgecount.networks.base import CountingNetwork, Head, Maps


class ScaledHead(Head):
    output_scale: torch.Tensor  # what the body's density sums to for one object

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("output_scale", torch.ones(()))

    def forward(self, density: torch.Tensor) -> Maps:
        return (density.float() * ((1 if self.training else self.gain) / self.output_scale),)


class DensityNetwork(CountingNetwork):
    """`body` keeps its authors' layer names. The conventions are buffers, saved with it."""

    head: ScaledHead
    mean: torch.Tensor  # this and the variance are in RGB order
    variance: torch.Tensor
    bgr: torch.Tensor

    def __init__(self, body: nn.Module, stride: int, alignment: int) -> None:
        super().__init__()
        self.body, self.head = body, ScaledHead()
        self.stride, self.alignment = stride, alignment
        self.fixed_graph = type(self) is not DensityNetwork  # nothing is known of any other body
        self.register_buffer("mean", torch.zeros(3))
        self.register_buffer("variance", torch.ones(3))
        self.register_buffer("bgr", torch.tensor(False))
        self._swaps = False
        self.register_load_state_dict_post_hook(DensityNetwork._note_order)

    def _note_order(self, _: object = None) -> None:
        """Reading `bgr` in `forward` would wait for the GPU, which a CUDA graph forbids."""
        self._swaps = bool(self.bgr)

    def set_convention(
        self, mean: Sequence[float], std: Sequence[float], channels: str, output_scale: float
    ) -> None:
        """`mean` and `std` are in the order of `channels`."""
        order = slice(None, None, -1 if channels == "bgr" else 1)
        self.mean.copy_(torch.tensor(mean[order]))
        self.variance.copy_(torch.tensor(std[order]) ** 2)
        self._swaps = channels == "bgr"
        self.bgr.fill_(self._swaps)
        self.head.output_scale.fill_(output_scale)

    def features(self, image: torch.Tensor) -> torch.Tensor:
        # One BatchNormalization node runs much faster in the engines than Sub and Div.
        image = nn.functional.batch_norm(image, self.mean, self.variance, eps=1e-12)
        return self.body(image[:, [2, 1, 0]] if self._swaps else image)
