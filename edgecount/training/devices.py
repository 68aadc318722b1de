"""Where training runs, and in what number format."""

import numpy as np
import torch

from edgecount.networks import CountingNetwork


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def place(network: CountingNetwork) -> CountingNetwork:
    return network.to(best_device(), memory_format=torch.channels_last)  # type: ignore[call-overload]


def as_input(pixels: np.ndarray | torch.Tensor, device: torch.device) -> torch.Tensor:
    """N×H×W×3 uint8 as what the networks take."""
    return torch.as_tensor(pixels).to(device).float().div_(255).permute(0, 3, 1, 2)


def has_fast_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.cpu._is_avx512_bf16_supported()


def fast_arithmetic(device: torch.device) -> torch.autocast:
    return torch.autocast(device.type, torch.bfloat16, enabled=has_fast_bfloat16(device))
