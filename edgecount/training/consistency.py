"""Teaching a network to count the same after a small shift, in less light and through noise."""

import torch
from torch.nn import functional

_TWINNED = 4  # one crop in so many gets a twin
_BLOCK = 4  # cells
_MOST_NOISE = 10 / 255


def twins_of(images: torch.Tensor, stride: int) -> tuple[torch.Tensor, torch.Tensor]:
    """Changed copies of the first crops, and how many pixels down and across they were moved."""
    twins = images[: -(-len(images) // _TWINNED)]
    shift = torch.randint(stride, (2,), device=images.device)
    for axis, pixels in zip((2, 3), shift, strict=True):
        sources = torch.arange(twins.shape[axis], device=images.device) - pixels
        twins = twins.index_select(axis, sources.clamp(min=0))
    dimming, noise = torch.rand(2, len(twins), 1, 1, 1, device=images.device) ** 2
    changed = twins * (1 - dimming / 2) + torch.randn_like(twins) * noise * _MOST_NOISE
    return changed.clamp(0, 1), shift


def consistency_loss(
    density: torch.Tensor, twins: torch.Tensor, shift: torch.Tensor, emphasis: torch.Tensor
) -> torch.Tensor:
    """How far the twins' counts are from their crops', block by block. `shift` is in cells."""
    moved = density[: len(twins)]
    for axis, part in zip((2, 3), shift, strict=True):
        moved = moved + (moved.roll(1, axis) - moved) * part
    # Objects enter and leave at the edges.
    errors = (twins - moved)[..., 1:-1, 1:-1] * emphasis[: len(twins)]
    blocks = functional.avg_pool2d(errors, _BLOCK, _BLOCK // 2, divisor_override=4)
    return blocks.abs().sum() * len(density) / len(twins)
