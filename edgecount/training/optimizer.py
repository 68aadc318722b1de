"""Orthogonalised momentum (Muon) for hidden convolutions, Adam for everything else.

torch.optim.Muon takes only matrices and always works in bfloat16, which most CPUs emulate slowly.
"""

from collections.abc import Iterable

import torch

from edgecount.networks import CountingNetwork
from edgecount.training.devices import has_fast_bfloat16

_MOMENTUM = 0.9
_ADAM_SHARE = 0.5  # Adam's rate, as a share of the relative step


def make_optimizers(network: CountingNetwork) -> list[torch.optim.Optimizer]:
    last = {id(p) for layer in network.output_layers() for p in layer.parameters()}
    matrices = [p for p in network.parameters() if p.ndim == 4 and min(p.shape[:2]) > 1]
    hidden = [p for p in matrices if id(p) not in last]
    rest = [p for p in network.parameters() if not any(p is other for other in hidden)]
    on_gpu = network.device.type == "cuda"
    adam = torch.optim.Adam(rest, betas=(0.9, 0.99), foreach=True, capturable=on_gpu)
    optimizers = [RelativeMuon(hidden), adam]
    if on_gpu:  # a CUDA graph would keep a plain number as it was when it was recorded
        for optimizer in optimizers:
            optimizer.param_groups[0]["lr"] = torch.zeros((), device=network.device)
    return optimizers


def set_learning_rate(optimizers: list[torch.optim.Optimizer], rate: float) -> None:
    for optimizer, share in zip(optimizers, (1.0, _ADAM_SHARE), strict=True):
        (group,) = optimizer.param_groups
        if isinstance(group["lr"], torch.Tensor):
            group["lr"].fill_(rate * share)
        else:
            group["lr"] = rate * share


class RelativeMuon(torch.optim.Optimizer):
    """Turns each weight by a share `lr` of its norm, and keeps that norm.

    Batch norm makes the norm meaningless, so one rate suits new, pruned and ImageNet weights.
    """

    def __init__(self, weights: Iterable[torch.Tensor]) -> None:
        super().__init__(weights, {"lr": 0.0})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        (group,) = self.param_groups
        for weight in (weight for weight in group["params"] if weight.grad is not None):
            momentum = self.state[weight].setdefault("momentum", torch.zeros_like(weight))
            momentum.lerp_(weight.grad, 1 - _MOMENTUM)
            direction = weight.grad.lerp(momentum, _MOMENTUM).flatten(1)
            precision = torch.bfloat16 if has_fast_bfloat16(weight.device) else torch.float32
            update = _orthogonalise(direction.to(precision)).float()
            norm = weight.norm()
            weight -= update.view(weight.shape) * (group["lr"] * norm / (update.norm() + 1e-12))
            weight *= norm / weight.norm()


def _orthogonalise(matrix: torch.Tensor) -> torch.Tensor:
    """Push all singular values towards 1, by five Newton–Schulz steps."""
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonalise(matrix.T).T.contiguous()
    matrix = matrix / (matrix.norm() + 1e-12)
    for _ in range(5):
        gram = matrix @ matrix.T
        polynomial = torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315)
        matrix = torch.addmm(matrix, polynomial, matrix, beta=3.4445)
    return matrix
