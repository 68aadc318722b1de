"""What a training step minimises."""

from dataclasses import dataclass

import numpy as np
import torch

from edgecount.networks import CountingNetwork
from edgecount.training.crops import Batch
from edgecount.training.devices import as_input, has_fast_bfloat16
from edgecount.training.kernels import Kernel
from edgecount.training.losses import LOSSES, Truth, distillation_loss, peak_loss
from edgecount.training.qat import rounding_loss
from edgecount_runtime.errors import EdgecountError


@dataclass(frozen=True)
class Objective:
    loss: str = "poisson"
    kernel: Kernel = Kernel()  # noqa: RUF009
    quantization_aware: bool = False

    def __post_init__(self) -> None:
        if self.loss not in LOSSES:
            raise EdgecountError(f"unknown loss '{self.loss}'; choose from: {', '.join(LOSSES)}")

    def __call__(
        self, network: CountingNetwork, batch: Batch, teacher: CountingNetwork | None = None
    ) -> tuple[torch.Tensor, torch.Tensor]:
        """The mean loss per crop, and each crop's count on labelled background."""
        device = network.device
        image = as_input(batch.pixels, device)
        if self.quantization_aware:
            assert teacher is not None
            return rounding_loss(network, teacher, image) / len(image), image.new_zeros(len(image))
        truth = _truth(batch, network)
        with _fast_arithmetic(device):
            with torch.no_grad():
                taught = None if teacher is None else teacher(image)
            output = network(image)
        fit = LOSSES[self.loss](output[0], truth)
        if network.head.has_score:
            score = torch.from_numpy(batch.score).to(device)
            fit = fit + peak_loss(output[1], score, truth.labelled * truth.emphasis)
        if taught is not None:
            fit = (fit + distillation_loss(output, taught, truth.emphasis)) / 2
        background = truth.labelled * (truth.density == 0)
        return fit / len(image), (output[0].detach() * background).sum(dim=(1, 2, 3))


def _fast_arithmetic(device: torch.device) -> torch.autocast:
    return torch.autocast(device.type, torch.bfloat16, enabled=has_fast_bfloat16(device))


def _truth(batch: Batch, network: CountingNetwork) -> Truth:
    def tensor(values: np.ndarray) -> torch.Tensor:
        return torch.from_numpy(values).to(network.device, torch.float32)

    density, points = tensor(batch.density), [tensor(points) for points in batch.points]
    # Unchecked, one packed car park would drown out the rest of its batch.
    emphasis = (1 + density.sum(dim=(1, 2, 3), keepdim=True) / 3).rsqrt()
    labelled = tensor(batch.labelled)
    return Truth(density, tensor(batch.sharper), points, network.stride, labelled, emphasis)
