"""Quantization-aware tuning: teaching a network to count the same with and without rounding."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import torch
from torch import nn
from torch.nn import functional

from edgecount.networks import CountingNetwork
from edgecount.networks.base import Maps

# The coarser of the export schemes on each count: the CPU's weights, and TensorRT's activations.
_WEIGHT_STEPS, _ACTIVATION_STEPS = 63, 127
_BLOCK = 8  # cells


def rounding_loss(
    network: CountingNetwork, original: CountingNetwork, image: torch.Tensor
) -> torch.Tensor:
    """How far the network is from its untuned self, both with and without rounding.

    Asked only to agree with itself, it would learn to count less. All of this is in FP32, since
    bfloat16 rounds as coarsely as INT8.
    """
    with torch.no_grad():
        wanted = original(image)
    with frozen_statistics(network):
        exact, rounded = network(image), run_rounded(network, image)
    exact, rounded = exact[: len(wanted)], rounded[: len(wanted)]  # the rest are not exported
    return disagreement(rounded, exact) + disagreement(exact, wanted)


def run_rounded(network: CountingNetwork, image: torch.Tensor) -> Maps:
    """With rounded weights and inputs in each convolution but the last, which export keeps float.

    Batch norm scales whole channels, so folding it in later leaves the weights' rounding as is.
    """
    convs = {
        name: layer
        for name, layer in network.named_modules()
        if isinstance(layer, nn.Conv2d) and layer not in network.output_layers()
    }
    weights = {
        f"{name}.weight": _rounded(conv.weight, _WEIGHT_STEPS, (1, 2, 3))
        for name, conv in convs.items()
    }
    with ExitStack() as hooks:
        for conv in convs.values():
            hooks.enter_context(conv.register_forward_pre_hook(_round_input))
        return torch.func.functional_call(network, weights, image)


def disagreement(rounded: Maps, exact: Maps) -> torch.Tensor:
    """What would show as drift: block sums of the density, and the score cell by cell."""
    blocks = functional.avg_pool2d(rounded[0] - exact[0], _BLOCK, divisor_override=1)
    errors = [(a - b).abs() for a, b in zip(rounded[1:], exact[1:], strict=True)]
    scores = sum(error.sum() for error in errors[:1])
    # Offsets, sizes and classes matter only where there are objects.
    attributes = sum((error * exact[0].detach()).sum() for error in errors[1:])
    return blocks.abs().sum() + (scores + attributes) / _BLOCK


@contextmanager
def frozen_statistics(network: nn.Module) -> Iterator[None]:
    """Batch statistics would hide the shifts that rounding causes in the exported network."""
    norms = [layer for layer in network.modules() if isinstance(layer, nn.BatchNorm2d)]
    for norm in norms:
        norm.eval()
    try:
        yield
    finally:
        for norm in norms:
            norm.train(network.training)


def _round_input(_: nn.Module, inputs: tuple[torch.Tensor, ...]) -> torch.Tensor:
    return _rounded(inputs[0], _ACTIVATION_STEPS, (0, 1, 2, 3))


def _rounded(values: torch.Tensor, steps: int, over: tuple[int, ...]) -> torch.Tensor:
    """Gradients pass straight through, and also reach the largest value, which sets the step."""
    step = values.abs().amax(over, keepdim=True).clamp(min=1e-9) / steps
    with torch.no_grad():
        exact = values / step
        error = exact.round() - exact
    return values + error * step
