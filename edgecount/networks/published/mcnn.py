"""MCNN (Zhang et al., 2016): three columns, each with filters for one size of head."""

from collections.abc import Callable, Sequence

import torch
from torch import nn

from edgecount.networks.density import DensityNetwork
from edgecount.networks.published.plain import plain_convs, start_training

# Each column's first kernel, its later kernels, and its four widths.
_COLUMNS = ((9, 7, (16, 32, 16, 8)), (7, 5, (20, 40, 20, 10)), (5, 3, (24, 48, 24, 12)))


class Mcnn(DensityNetwork):
    body: "_Fused"

    def __init__(self) -> None:
        super().__init__(_Fused(), stride=4, alignment=4)
        start_training(self)

    def pretrain(self, fit: Callable[[DensityNetwork], nn.Module]) -> None:
        """Train each column to give a density map alone, as the paper does before fusing them."""
        apart = DensityNetwork(_InTurn(self.body.columns), self.stride, self.alignment)
        start_training(apart)
        trained = fit(apart).body
        assert isinstance(trained, _InTurn)
        for column, source in zip(self.body.columns, trained.columns, strict=True):
            column.load_state_dict(source.state_dict())
        # Fusion starts as the mean of the columns' own maps.
        heads = [head.state_dict() for head in trained.heads]
        weight = torch.cat([head["weight"] for head in heads], dim=1) / len(heads)
        bias = torch.stack([head["bias"] for head in heads]).mean(dim=0)
        self.body.fuse[0].load_state_dict({"weight": weight, "bias": bias})


class _Fused(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.branch1, self.branch2, self.branch3 = (_column(*column) for column in _COLUMNS)
        self.fuse = nn.Sequential(nn.Conv2d(sum(widths[-1] for *_, widths in _COLUMNS), 1, 1))

    @property
    def columns(self) -> list[nn.Module]:
        return [self.branch1, self.branch2, self.branch3]

    def forward(self, image: torch.Tensor) -> torch.Tensor:
        return self.fuse(torch.cat([column(image) for column in self.columns], dim=1))


class _InTurn(nn.Module):
    """Each call runs the next column, through an output layer of its own."""

    def __init__(self, columns: Sequence[nn.Module]) -> None:
        super().__init__()
        self.columns = nn.ModuleList(columns)
        self.heads = nn.ModuleList(nn.Conv2d(widths[-1], 1, 1) for *_, widths in _COLUMNS)
        self._turn = 0

    def forward(self, image: torch.Tensor) -> torch.Tensor:
        self._turn = (self._turn + 1) % len(self.columns)
        return self.heads[self._turn](self.columns[self._turn](image))


def _column(first: int, later: int, widths: Sequence[int]) -> nn.Sequential:
    return nn.Sequential(
        *plain_convs(3, widths[:1], first),
        nn.MaxPool2d(2),
        *plain_convs(widths[0], widths[1:2], later),
        nn.MaxPool2d(2),
        *plain_convs(widths[1], widths[2:], later),
    )
