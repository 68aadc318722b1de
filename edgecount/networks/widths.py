"""Layer widths and their cost, which pruning changes and checkpoints record."""

import torch
from torch import nn

from edgecount_runtime.metrics import FRAME


def widths_of(network: nn.Module) -> dict[str, list[int]]:
    """Inputs, outputs and groups of each convolution; the one width of each batch norm."""
    widths = {}
    for name, layer in network.named_modules():
        if isinstance(layer, nn.Conv2d):
            widths[name] = [layer.in_channels, layer.out_channels, layer.groups]
        elif isinstance(layer, nn.BatchNorm2d):
            widths[name] = [layer.num_features]
    return widths


def set_widths(network: nn.Module, widths: dict[str, list[int]]) -> None:
    """Swap in untrained layers of the given widths, ready to take pruned weights."""
    for name, sizes in widths.items():
        parent, _, child = name.rpartition(".")
        setattr(network.get_submodule(parent), child, _resized(network.get_submodule(name), sizes))


def _resized(layer: nn.Module, sizes: list[int]) -> nn.Module:
    if isinstance(layer, nn.BatchNorm2d):
        return nn.BatchNorm2d(sizes[0], layer.eps, layer.momentum, layer.affine)
    inputs, outputs, groups = sizes
    shape = {key: getattr(layer, key) for key in ("kernel_size", "stride", "padding", "dilation")}
    return nn.Conv2d(inputs, outputs, groups=groups, bias=layer.bias is not None, **shape)


def gmacs(network: nn.Module) -> float:
    """Billions of multiply-accumulates in the convolutions, per 1280×720 frame."""
    return sum(layer_macs(network).values()) * FRAME[0] * FRAME[1] / 1e9


def layer_macs(network: nn.Module) -> dict[nn.Module, float]:
    """Each convolution's multiply-accumulates per input pixel."""
    side, macs = 64, {}

    def record(layer: nn.Module, _: object, output: torch.Tensor) -> None:
        macs[layer] = layer.get_parameter("weight").numel() * output[0, 0].numel() / side**2

    convs = [layer for layer in network.modules() if isinstance(layer, nn.Conv2d)]
    hooks = [conv.register_forward_hook(record) for conv in convs]
    training = network.training
    with torch.no_grad():
        network.eval()(torch.zeros(1, 3, side, side, device=convs[0].weight.device))
    network.train(training)
    for hook in hooks:
        hook.remove()
    return macs
