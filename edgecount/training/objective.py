"""What a training step minimises."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch

from edgecount.networks import CountingNetwork
from edgecount.networks.base import Head, Maps
from edgecount.training.consistency import consistency_loss, twins_of
from edgecount.training.crops import Batch
from edgecount.training.devices import as_input, fast_arithmetic
from edgecount.training.kernels import Kernel
from edgecount.training.losses import (
    LOSSES,
    Truth,
    attribute_loss,
    distillation_loss,
    matched_peak_loss,
    peak_loss,
)
from edgecount.training.qat import rounding_loss
from edgecount_runtime.errors import EdgecountError

_BY_PEAKS = (0.2, 2.0)  # the weights of the density and the score, where peaks will be counted
# Of a masked cell. Labels raise the scores of all that is like them, and so of the doubts too.
_HOLD = 6.0


@dataclass(frozen=True)
class Objective:
    loss: str = "poisson"
    kernel: Kernel = Kernel()  # noqa: RUF009
    quantization_aware: bool = False
    consistency: float = 0.0  # the weight of `consistency_loss`
    by_peaks: bool = False  # whether the count will come from the score, so that it matters most
    hold: bool = False  # whether a teacher has a say only in masked cells, and not half in all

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
        return self.on_device(network, image, truth_of(batch, network.stride, device), teacher)

    def on_device(
        self,
        network: CountingNetwork,
        image: torch.Tensor,
        truth: Truth,
        teacher: CountingNetwork | None,
    ) -> tuple[torch.Tensor, torch.Tensor]:
        with fast_arithmetic(image.device):
            with torch.no_grad():
                taught = None if teacher is None else teacher(image)
            output, unsteadiness = self._run(network, image, truth)
        fit = self.against_labels(output, network.head, truth)
        if teacher is not None and taught is not None:
            shared = _shared_maps(network.head, teacher.head, taught)
            weight = truth.emphasis * (_HOLD * (1 - truth.labelled) if self.hold else 1)
            fit = fit + distillation_loss(network.head.named(output), shared, weight)
            fit = fit if self.hold else fit / 2
        background = truth.labelled * (truth.density == 0)
        return (fit + unsteadiness) / len(image), (output[0].detach() * background).sum(
            dim=(1, 2, 3)
        )

    def _run(
        self, network: CountingNetwork, image: torch.Tensor, truth: Truth
    ) -> tuple[Maps, torch.Tensor | float]:
        if not self.consistency:
            return network(image), 0.0
        twins, shift = twins_of(image, network.stride)
        twins = twins.contiguous(memory_format=torch.channels_last)
        both, count = network(torch.cat([image, twins])), len(image)
        density, moved = both[0].split([count, len(twins)])
        loss = consistency_loss(density, moved, shift / network.stride, truth.emphasis)
        return tuple(maps[:count] for maps in both), self.consistency * loss

    def against_labels(self, output: Maps, head: Head, truth: Truth) -> torch.Tensor:
        maps, weight = head.named(output), truth.labelled * truth.emphasis
        loss = LOSSES[self.loss](maps["density"], truth)
        if self.by_peaks:
            peaks = matched_peak_loss(maps, truth, weight)
            loss = _BY_PEAKS[0] * loss + _BY_PEAKS[1] * peaks
        elif "score" in maps:
            loss = loss + peak_loss(maps["score"], truth.score, weight)
        loss = loss + head.own_loss(output, truth.density, truth.labelled)
        return loss + attribute_loss(maps, truth.attributes, weight)


def _shared_maps(student: Head, teacher: Head, taught: Maps) -> dict[str, torch.Tensor]:
    """Those of a teacher's maps that mean the same to the student."""
    maps = {name: cells for name, cells in teacher.named(taught).items() if name in student.outputs}
    if student.classes != teacher.classes:
        maps.pop("class_logits", None)
    return maps


def truth_of(batch: Batch, stride: int, device: torch.device) -> Truth:
    def tensor(values: np.ndarray) -> torch.Tensor:
        return torch.from_numpy(values).to(device, torch.float32)

    return truth_from(tensor(stack_maps(batch)), [tensor(xy) for xy in batch.points], stride)


def stack_maps(batch: Batch) -> np.ndarray:
    maps = batch.density, batch.score, batch.labelled, batch.attributes, batch.sharper
    return np.concatenate(maps, axis=1, dtype=np.float32)


def truth_from(maps: torch.Tensor, points: Sequence[torch.Tensor], stride: int) -> Truth:
    """`maps` are as `stack_maps` gives them."""
    density, score, labelled, attributes, sharper = maps.tensor_split([1, 2, 3, 9], dim=1)
    # Unchecked, one packed car park would drown out the rest of its batch.
    emphasis = (1 + density.sum(dim=(1, 2, 3), keepdim=True) / 3).rsqrt()
    return Truth(density, sharper, points, stride, labelled, emphasis, score, attributes)
